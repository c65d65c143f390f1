//! The input of a bake.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{DVec3, UVec2, Vec2, Vec3A};
use hammerite_map::texture;
use hammerite_world::{Context, Drawing, DrawnFace, FaceShape};
use rustc_hash::FxHashMap;

use crate::{Cone, Falloff, Light, Lights};

/// An emissive face up to this many square metres becomes a spotlight. Gather rays find the larger ones.
const LARGEST_LAMP: f32 = 4.0;
/// Map units between the copies of a light that is spread over a texture.
const SURFACE_SPACING: f64 = 128.0;
/// The limit on lights that faces add. Further emissive faces are left to the gather rays.
const MAX_SURFACE_LIGHTS: usize = 20_000;

pub struct Scene {
    pub context: Arc<Context>,
    pub bodies: Vec<Body>,
    /// Further triangles that cast shadows.
    pub props: Vec<[Vec3A; 3]>,
    /// The materials are indexed by texture id.
    pub materials: Vec<Material>,
    pub lights: Lights,
}

pub struct Body {
    pub drawing: Arc<Drawing>,
    /// Whether each chunk has meshes of its own.
    pub is_chunked: bool,
    /// Whether it gets a lightmap.
    pub is_lit: bool,
    pub casts_shadow: bool,
}

/// The properties of a texture that affect light. Its colours are linear.
#[derive(Clone, Default)]
pub struct Material {
    pub albedo: Vec3A,
    pub emission: Vec3A,
    /// The alpha mask of a texture that has holes.
    pub mask: Option<Arc<Mask>>,
}

pub struct Mask {
    pub size: UVec2,
    /// Row by row.
    pub is_solid: Vec<bool>,
}

impl Mask {
    pub(crate) fn stops(&self, uv: Vec2) -> bool {
        let texel = ((uv - uv.floor()) * self.size.as_vec2()).as_uvec2().min(self.size.saturating_sub(UVec2::ONE));
        self.is_solid.get((texel.y * self.size.x + texel.x) as usize) != Some(&false)
    }
}

impl Scene {
    pub(crate) fn position(&self, point: DVec3) -> Vec3A {
        self.context.space.position(point).into()
    }

    pub(crate) fn material(&self, drawn_face: &DrawnFace) -> &Material {
        static GREY: Material = Material { albedo: Vec3A::splat(0.3), emission: Vec3A::ZERO, mask: None };
        self.materials.get(drawn_face.surface_key.material_key.texture).unwrap_or(&GREY)
    }

    /// Square metres.
    pub(crate) fn area(&self, drawn_face: &DrawnFace) -> f32 {
        let corners =
            drawn_face.triangles.iter().map(|corners| corners.map(|corner| drawn_face.points[corner as usize]));
        let area: f64 = corners.map(|[a, b, c]| (b - a).cross(c - a).length()).sum();
        (area / 2.0 / self.context.space.units_per_meter.powi(2)) as f32
    }

    /// Returns all lights, including those that faces add. Also returns each face's emission, which is zero if a light
    /// replaces it.
    pub(crate) fn all_lights(&self, drawn_faces: &[&DrawnFace], glows: bool) -> (Vec<Light>, Vec<Vec3A>) {
        let mut templates: FxHashMap<&str, Vec<_>> = FxHashMap::default();
        self.lights.surfaces.iter().for_each(|it| templates.entry(&it.texture).or_default().push(it));
        let of_textures: Vec<_> =
            self.context.textures.infos.iter().map(|it| templates.get(&*texture::key(&it.name))).collect();
        let (mut lights, mut rest) = (self.lights.all.clone(), Vec::new());
        let most = lights.len() + MAX_SURFACE_LIGHTS;
        for drawn_face in drawn_faces {
            let glow = if glows {
                self.lights.ambience.response.summed(self.material(drawn_face).emission)
            } else {
                Vec3A::ZERO
            };
            rest.push(glow);
            let FaceShape::Flat { plane, corners } = drawn_face.shape else { continue };
            let (corners, normal) =
                (&drawn_face.points[..corners], hammerite_world::Space::direction(plane.normal).into());
            for template in of_textures[drawn_face.surface_key.material_key.texture].into_iter().flatten() {
                spread(corners, &mut |point| {
                    let position = self.position(point) + normal * template.offset;
                    let aim = |cone: Cone| if template.is_aimed { Cone { direction: normal, ..cone } } else { cone };
                    lights.push(Light { position, cone: template.light.cone.map(aim), ..template.light.clone() });
                    lights.len() < most
                });
                lights.truncate(most);
            }
            let area = if glow == Vec3A::ZERO { f32::INFINITY } else { self.area(drawn_face) };
            if area <= LARGEST_LAMP && lights.len() < most {
                // The light models a disc of the same area.
                let centre = self.position(corners.iter().sum::<DVec3>() / corners.len().max(1) as f64) + normal * 0.03;
                let light = Light::new(centre, glow * area, Falloff::Inverse([area, 0.0, PI]));
                lights.push(Light { cone: Some(Cone { direction: normal, inner: 1.0, outer: 0.0 }), ..light });
                if let Some(glow) = rest.last_mut() {
                    *glow = Vec3A::ZERO;
                }
            }
        }
        (lights, rest)
    }
}

/// Cuts a polygon along the map's axes, and calls `add` with the centre of each part until it returns false.
fn spread(corners: &[DVec3], add: &mut impl FnMut(DVec3) -> bool) -> bool {
    let [min, max] = [DVec3::min, DVec3::max].map(|pick| corners.iter().copied().reduce(pick).unwrap_or_default());
    let cuts = (((min + max) / 2.0 / SURFACE_SPACING) + 0.5).floor() * SURFACE_SPACING;
    let Some(axis) = (0..3).find(|&axis| cuts[axis] - min[axis] > 8.0 && max[axis] - cuts[axis] > 8.0) else {
        return corners.len() < 3 || add(corners.iter().sum::<DVec3>() / corners.len() as f64);
    };
    [1.0, -1.0].into_iter().all(|sign: f64| {
        let mut half = Vec::new();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [a, b] = [from, to].map(|point| (point[axis] - cuts[axis]) * sign);
            half.extend((a >= 0.0).then_some(from));
            half.extend((a * b < 0.0).then(|| from.lerp(to, a / (a - b))));
        }
        spread(&half, add)
    })
}
