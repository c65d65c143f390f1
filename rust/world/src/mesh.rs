//! Faces and curves to vertex arrays, one for each material.

use std::borrow::Cow;
use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};
use hammerite_map::{GroupId, Mapping, Plane};
use rayon::prelude::*;

use crate::geometry::Curve;
use crate::rules::Draw;
use crate::smooth::Smoothing;
use crate::{Space, TextureId, Winding};

/// What decides a surface's material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Style {
    pub texture: TextureId,
    pub draw: Draw,
    /// Percent.
    pub opacity: u8,
}

/// What the faces of one surface have in common. Those that can share a mesh sort together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Look {
    /// Set only when the model is split by group.
    pub group: Option<GroupId>,
    pub shadow_only: bool,
    pub casts_shadow: bool,
    pub style: Style,
}

/// Relative to the model's pivot.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub look: Look,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// With the binormal's sign in `w`.
    pub tangents: Vec<Vec4>,
    pub uvs: Vec<Vec2>,
    /// Displacement blend, 0 to 1, for each vertex; empty if the surface has no displacement.
    pub blends: Vec<f32>,
    /// Clockwise triangles.
    pub indices: Vec<i32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Occluder {
    pub positions: Vec<Vec3>,
    pub indices: Vec<i32>,
}

/// A flat polygon that will be drawn.
pub(crate) struct Facet<'a> {
    pub look: Look,
    pub plane: Plane,
    pub winding: Cow<'a, Winding>,
    pub mapping: Mapping,
    pub smoothing: Smoothing,
    /// One for each corner, or none if it is shaded flat.
    pub normals: Vec<DVec3>,
    pub occludes: bool,
}

/// Godot's tangent for a surface on which u and v grow along the given directions.
fn tangent_along(normal: DVec3, along_u: DVec3, along_v: DVec3) -> Vec4 {
    let tangent = (along_u - normal * normal.dot(along_u))
        .try_normalize()
        .unwrap_or_else(|| Plane { normal, distance: 0.0 }.axes().0);
    // Godot's normal maps point green up the image, and v runs down it.
    Space::direction(tangent).extend(if normal.cross(tangent).dot(along_v) > 0.0 { -1.0 } else { 1.0 })
}

/// Godot's tangent on a face whose plane has the normal `flat`, at a corner shaded with `normal`.
pub fn tangent(mapping: &Mapping, flat: DVec3, normal: DVec3) -> Vec4 {
    let (u, v) = (mapping.u.truncate(), mapping.v.truncate());
    let sign = u.cross(v).dot(flat).signum();
    tangent_along(normal, v.cross(flat) * sign, flat.cross(u) * sign)
}

/// Whole repeats to take off, so that UVs far from the origin keep their precision as `f32`.
fn far_repeats(uv: DVec2) -> DVec2 {
    const STEP: f64 = 256.0;
    (uv / STEP).trunc() * STEP
}

fn to_uv(uv: DVec2) -> Vec2 {
    Some(uv.as_vec2()).filter(|uv| uv.is_finite()).unwrap_or_default()
}

impl Surface {
    fn add_facet(&mut self, facet: &Facet, pivot: DVec3, space: Space) {
        let (first, corners) = (self.positions.len(), &facet.winding.0);
        let repeats = far_repeats(facet.mapping.uv(corners[0]));
        self.positions.extend(corners.iter().map(|&corner| space.position(corner - pivot)));
        self.uvs.extend(corners.iter().map(|&corner| to_uv(facet.mapping.uv(corner) - repeats)));
        let flat = facet.plane.normal;
        if facet.normals.is_empty() {
            self.normals.resize(self.positions.len(), Space::direction(flat));
            self.tangents.resize(self.positions.len(), tangent(&facet.mapping, flat, flat));
        } else {
            self.normals.extend(facet.normals.iter().map(|&normal| Space::direction(normal)));
            self.tangents.extend(facet.normals.iter().map(|&normal| tangent(&facet.mapping, flat, normal)));
        }
        self.indices.extend(facet.winding.fan().flatten().map(|corner| (first + corner) as i32));
    }

    fn add_curve(&mut self, curve: &Curve, pivot: DVec3, space: Space) {
        let (first, sheet) = (self.positions.len(), &curve.sheet);
        let repeats = far_repeats(sheet.uvs[0]);
        if !sheet.blends.is_empty() {
            self.blends.resize(first, 0.0);
            self.blends.extend(&sheet.blends);
        }
        self.positions.extend(sheet.positions.iter().map(|&point| space.position(point - pivot)));
        self.uvs.extend(sheet.uvs.iter().map(|&uv| to_uv(uv - repeats)));
        self.normals.extend(sheet.normals.iter().map(|&normal| Space::direction(normal)));
        self.tangents.extend(
            sheet.normals.iter().zip(sheet.uv_directions()).map(|(&normal, [u, v])| tangent_along(normal, u, v)),
        );
        self.indices.extend(sheet.triangles.iter().flatten().map(|&corner| first as i32 + corner as i32));
    }
}

pub(crate) fn surfaces(facets: &[Facet], curves: &[(Look, &Curve)], pivot: DVec3, space: Space) -> Vec<Surface> {
    let mut sorted: BTreeMap<Look, (Vec<&Facet>, Vec<&Curve>)> = BTreeMap::new();
    for run in facets.chunk_by(|a, b| a.look == b.look) {
        sorted.entry(run[0].look).or_default().0.extend(run);
    }
    curves.iter().for_each(|&(look, curve)| sorted.entry(look).or_default().1.push(curve));
    let fill = |(look, (facets, curves)): (Look, (Vec<&Facet>, Vec<&Curve>))| {
        let count =
            facets.iter().map(|f| f.winding.0.len()).chain(curves.iter().map(|c| c.sheet.positions.len())).sum();
        let mut surface = Surface {
            look,
            positions: Vec::with_capacity(count),
            normals: Vec::with_capacity(count),
            tangents: Vec::with_capacity(count),
            uvs: Vec::with_capacity(count),
            blends: Vec::new(),
            indices: Vec::with_capacity(count * 3 / 2),
        };
        facets.iter().for_each(|facet| surface.add_facet(facet, pivot, space));
        curves.iter().for_each(|curve| surface.add_curve(curve, pivot, space));
        if !surface.blends.is_empty() {
            surface.blends.resize(count, 0.0);
        }
        surface
    };
    sorted.into_iter().collect::<Vec<_>>().into_par_iter().map(fill).collect()
}

/// The large opaque faces. Small ones hide little, and cost as much to test.
pub(crate) fn occluder(facets: &[Facet], pivot: DVec3, space: Space) -> Occluder {
    const SMALLEST_SQUARE_METERS: f64 = 2.0;
    let smallest = SMALLEST_SQUARE_METERS * space.units_per_meter.powi(2);
    let mut occluder = Occluder::default();
    for facet in facets.iter().filter(|facet| facet.occludes && facet.winding.area() >= smallest) {
        let first = occluder.positions.len();
        occluder.positions.extend(facet.winding.0.iter().map(|&corner| space.position(corner - pivot)));
        occluder.indices.extend(facet.winding.fan().flatten().map(|corner| (first + corner) as i32));
    }
    occluder
}
