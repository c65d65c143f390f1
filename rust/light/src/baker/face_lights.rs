//! The lights that faces give.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::{DVec3, Vec3A};
use hammerite_world::Space;
use rustc_hash::FxHashMap;

use super::face::{self, AreaLight, Face};
use super::faces::Faces;
use crate::keys::shaders::BACKSPLASH_SCALE;
use crate::stored::hash;
use crate::{Cone, Falloff, Light, Scene};

/// Map units between the copies of a light that is spread over a texture.
const COPY_SPACING: f64 = 128.0;
/// Map units between the lamps of a Quake 2 or Quake 3 face, and the distance within which they get no brighter.
const SURFACE_SPACING: f64 = 64.0;
const SURFACE_NEAREST: f32 = 16.0;
/// The limit on the lamps that are spread over faces.
const MAX_COPIES: usize = 200_000;

/// Returns the lights that faces give, by a key that is equal for those that are alike.
pub fn families(scene: &Scene, faces: &Faces) -> BTreeMap<u64, Vec<Light>> {
    let mut templates: FxHashMap<u64, Vec<_>> = FxHashMap::default();
    for (number, template) in scene.lights.surfaces.iter().enumerate() {
        templates.entry(face::texture_hash(&template.texture)).or_default().push((number, template));
    }
    let gives_light = |face: &&Face| {
        let source = face.source;
        let is_lamp = source.glow + source.surface_light != Vec3A::ZERO || templates.contains_key(&source.texture);
        (face.corners > 0 && is_lamp) || source.area_light.is_some()
    };
    let mut sources: Vec<&Face> = faces.iter().map(|(_, face)| face).filter(gives_light).collect();
    sources.sort_unstable_by_key(|face| face.hash);
    let (space, mut families, mut copies) = (scene.context.space, BTreeMap::<u64, Vec<Light>>::new(), 0);
    let units = space.units_per_meter as f32;
    for face in sources {
        let mut add_facing = |kind: (usize, u64), normal: Vec3A, light: Light| {
            families.entry(hash(&(kind, (normal * 2.0).round().as_ivec3()))).or_default().push(light);
        };
        if let Some(source) = face.source.area_light {
            let mut parts = Vec::new();
            for polygon in convex_polygons(face) {
                divide(polygon, SURFACE_SPACING, MAX_COPIES - copies, &mut parts);
            }
            copies += parts.len();
            for light in parts.iter().flat_map(|part| area_lamps(source, part, space)) {
                add_facing((usize::MAX, face.source.texture), light.cone.map_or(Vec3A::ZERO, |it| it.direction), light);
            }
        }
        if face.corners == 0 {
            continue;
        }
        let (corners, normal) = (&face.points[..face.corners], Vec3A::from(Space::direction(face.flat)));
        let mut add = |kind: (usize, u64), light: Light| add_facing(kind, normal, light);
        let centre = |part: &[DVec3]| Vec3A::from(space.position(part.iter().sum::<DVec3>() / part.len() as f64));
        let mut parts = |spacing: f64| {
            let mut parts = Vec::new();
            divide(corners.to_vec(), spacing, MAX_COPIES - copies, &mut parts);
            copies += parts.len();
            parts
        };
        for (number, template) in templates.get(&face.source.texture).into_iter().flatten() {
            let aim = |cone: Cone| if template.is_aimed { Cone { direction: normal, ..cone } } else { cone };
            for position in parts(COPY_SPACING).iter().map(|part| centre(part) + normal * template.offset) {
                add((number + 2, 0), Light { position, cone: template.light.cone.map(aim), ..template.light.clone() });
            }
        }
        for part in if face.source.surface_light == Vec3A::ZERO { Vec::new() } else { parts(SURFACE_SPACING) } {
            let fan: Vec<[u32; 3]> = (2..part.len() as u32).map(|last| [0, last - 1, last]).collect();
            let colour = face.source.surface_light * face::area(&part, &fan, space);
            let mut light = Light::new(centre(&part) + normal / units, colour, Falloff::Inverse([0.0, 0.0, 1.0]));
            light.effects.nearest = SURFACE_NEAREST / units;
            match face.is_sky {
                true => light.colour /= 2.0,
                false => (light.wrap, light.cone) = (0.5, Some(Cone { direction: normal, inner: 1.0, outer: -1.0 })),
            }
            add((0, face.source.texture), light);
        }
        if face.source.glow != Vec3A::ZERO {
            // The light models a disc of the same area.
            let area = face::area(&face.points, &face.triangles, space);
            let light =
                Light::new(centre(corners) + normal * 0.03, face.source.glow * area, Falloff::Inverse([area, 0.0, PI]));
            add(
                (1, face.source.texture),
                Light { cone: Some(Cone { direction: normal, inner: 1.0, outer: 0.0 }), ..light },
            );
        }
    }
    families
}

/// The polygon, or each triangle of a curve. They are clockwise.
fn convex_polygons(face: &Face) -> Vec<Vec<DVec3>> {
    if face.corners > 0 {
        return vec![face.points[..face.corners].to_vec()];
    }
    face.triangles.iter().map(|corners| corners.map(|corner| face.points[corner as usize]).into()).collect()
}

/// The lamps of one clockwise part of a Quake 3 shader's face: a disc on each side that is drawn, and the backsplash.
fn area_lamps(source: AreaLight, part: &[DVec3], space: Space) -> Vec<Light> {
    let fan = part.windows(2).map(|edge| (edge[1] - part[0]).cross(edge[0] - part[0]));
    let (normal, doubled) = fan.sum::<DVec3>().normalize_and_length();
    let (normal, units) = (Vec3A::from(Space::direction(normal)), space.units_per_meter as f32);
    let area = doubled as f32 / 2.0 / (units * units);
    if area < 1e-6 {
        return Vec::new();
    }
    let centre = Vec3A::from(space.position(part.iter().sum::<DVec3>() / part.len() as f64));
    let disc = |direction: Vec3A| Light {
        cone: Some(Cone { direction, inner: 1.0, outer: 0.0 }),
        ..Light::new(centre + direction / units, source.colour * area, Falloff::Inverse([area, 0.0, PI]))
    };
    let [share, distance] = source.backsplash.to_array();
    let colour = source.colour * area * share * BACKSPLASH_SCALE;
    let mut backsplash = Light::new(centre + normal * distance / units, colour, Falloff::Inverse([0.0, 0.0, 1.0]));
    backsplash.effects.nearest = SURFACE_NEAREST / units;
    let others = [source.is_two_sided.then(|| disc(-normal)), (share > 0.0).then_some(backsplash)];
    [disc(normal)].into_iter().chain(others.into_iter().flatten()).collect()
}

/// Cuts a polygon along the map's axes, until `parts` has `most`.
fn divide(corners: Vec<DVec3>, spacing: f64, most: usize, parts: &mut Vec<Vec<DVec3>>) {
    if corners.len() < 3 || parts.len() >= most {
        return;
    }
    let [min, max] = [DVec3::min, DVec3::max].map(|pick| corners.iter().copied().reduce(pick).unwrap_or_default());
    let cuts = (((min + max) / 2.0 / spacing) + 0.5).floor() * spacing;
    let Some(axis) = (0..3).find(|&axis| cuts[axis] - min[axis] > 8.0 && max[axis] - cuts[axis] > 8.0) else {
        return parts.push(corners);
    };
    for sign in [1.0, -1.0] {
        let mut half = Vec::new();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [a, b] = [from, to].map(|point| (point[axis] - cuts[axis]) * sign);
            half.extend((a >= 0.0).then_some(from));
            half.extend((a * b < 0.0).then(|| from.lerp(to, a / (a - b))));
        }
        divide(half, spacing, most, parts);
    }
}
