//! Converts faces and curves to vertex arrays, one for each material.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};
use hammerite_map::{GroupId, Mapping, Plane};
use rustc_hash::FxHashMap;

use crate::curves::Curved;
use crate::drawn_face::Origin;
use crate::faces::Facet;
use crate::rules::Draw;
use crate::{Context, DrawnFace, Faces, Space, TextureId};

/// What decides a surface's material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MaterialKey {
    pub texture: TextureId,
    pub draw: Draw,
    /// Percent.
    pub opacity: u8,
    pub flows: bool,
}

/// What the faces of one surface have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SurfaceKey {
    /// Set only when the model is split by group.
    pub group: Option<GroupId>,
    pub shadow_only: bool,
    pub casts_shadow: bool,
    pub material_key: MaterialKey,
}

/// The vertex arrays of one material. Positions are relative to the model's pivot.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub surface_key: SurfaceKey,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// `w` holds the sign of the binormal.
    pub tangents: Vec<Vec4>,
    pub uvs: Vec<Vec2>,
    /// Lightmap UVs. The list is empty if there is no lightmap.
    pub uv2s: Vec<Vec2>,
    /// Displacement blend, 0 to 1, for each vertex; empty if nothing in the surface blends.
    pub blends: Vec<f32>,
    /// Clockwise triangles.
    pub indices: Vec<i32>,
}

impl Surface {
    /// Divides it into surfaces of at most `max_triangles`, which have its triangles in the same order.
    pub fn split(self, max_triangles: usize) -> Vec<Self> {
        if self.indices.len() <= max_triangles * 3 {
            return vec![self];
        }
        fn part<T: Clone>(all: &[T], range: &RangeInclusive<usize>) -> Vec<T> {
            all.get(range.clone()).unwrap_or_default().to_vec()
        }
        // The vertices of a face are stored together, so a run of triangles uses one short range of them.
        let piece = |indices: &[i32]| {
            let (first, last) = indices.iter().fold((i32::MAX, 0), |(first, last), &it| (first.min(it), last.max(it)));
            let range = first as usize..=last as usize;
            Self {
                surface_key: self.surface_key,
                positions: part(&self.positions, &range),
                normals: part(&self.normals, &range),
                tangents: part(&self.tangents, &range),
                uvs: part(&self.uvs, &range),
                uv2s: part(&self.uv2s, &range),
                blends: part(&self.blends, &range),
                indices: indices.iter().map(|index| index - first).collect(),
            }
        };
        self.indices.chunks(max_triangles * 3).map(piece).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Occluder {
    pub positions: Vec<Vec3>,
    pub indices: Vec<i32>,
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

/// Returns whole repeats to subtract, so that UVs far from the origin keep their precision as `f32`.
fn far_repeats(uv: DVec2) -> DVec2 {
    const STEP: f64 = 256.0;
    (uv / STEP).trunc() * STEP
}

fn to_uv(uv: DVec2) -> Vec2 {
    Some(uv.as_vec2()).filter(|uv| uv.is_finite()).unwrap_or_default()
}

/// Points, their normals unless they are shaded flat, and triangles.
type Flat<'a> = (&'a [DVec3], &'a [DVec3], &'a [[u32; 3]]);

impl Surface {
    pub(crate) fn new(surface_key: SurfaceKey, count: usize) -> Self {
        Self {
            surface_key,
            positions: Vec::with_capacity(count),
            normals: Vec::with_capacity(count),
            tangents: Vec::with_capacity(count),
            uvs: Vec::with_capacity(count),
            uv2s: Vec::new(),
            blends: Vec::new(),
            indices: Vec::with_capacity(count * 3),
        }
    }

    fn finish(mut self, context: &Context) -> Self {
        if !self.blends.is_empty() || context.textures.infos[self.surface_key.material_key.texture].has_second_image {
            self.blends.resize(self.positions.len(), 0.0);
        }
        self
    }

    fn add_flat(&mut self, facet: &Facet, (corners, normals, triangles): Flat, pivot: DVec3, space: Space) {
        let first = self.positions.len();
        let repeats = far_repeats(facet.mapping.uv(corners[0]));
        self.positions.extend(corners.iter().map(|&corner| space.position(corner - pivot)));
        self.uvs.extend(corners.iter().map(|&corner| to_uv(facet.mapping.uv(corner) - repeats)));
        let flat = facet.plane.normal;
        if normals.is_empty() {
            self.normals.resize(self.positions.len(), Space::direction(flat));
            self.tangents.resize(self.positions.len(), tangent(&facet.mapping, flat, flat));
        } else {
            self.normals.extend(normals.iter().map(|&normal| Space::direction(normal)));
            self.tangents.extend(normals.iter().map(|&normal| tangent(&facet.mapping, flat, normal)));
        }
        self.indices.extend(triangles.iter().flatten().map(|&corner| first as i32 + corner as i32));
    }

    fn add_curve(&mut self, curve: &Curved, pivot: DVec3, space: Space) {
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

/// Sorts the surfaces so that those which can share a mesh are adjacent.
fn in_order<T>(
    by_surface_key: FxHashMap<SurfaceKey, T>,
    context: &Context,
) -> impl Iterator<Item = (SurfaceKey, T)> + use<T> {
    let mut sorted: Vec<(SurfaceKey, T)> = by_surface_key.into_iter().collect();
    // Textures sort by name, because their ids depend on earlier edits.
    sorted.sort_unstable_by_key(|&(SurfaceKey { group, shadow_only, casts_shadow, material_key }, _)| {
        (
            group,
            shadow_only,
            casts_shadow,
            &context.textures.infos[material_key.texture].name,
            material_key.draw,
            material_key.opacity,
        )
    });
    sorted.into_iter()
}

pub(crate) fn surfaces(chunks: &[Arc<Faces>], pivot: DVec3, context: &Context) -> Vec<Surface> {
    type Parts<'a> = (Vec<(&'a Faces, &'a Facet)>, Vec<&'a Curved>);
    let (mut by_surface_key, space): (FxHashMap<SurfaceKey, Parts>, _) = (FxHashMap::default(), context.space);
    for faces in chunks {
        faces
            .facets
            .iter()
            .for_each(|facet| by_surface_key.entry(facet.surface_key).or_default().0.push((faces, facet)));
        faces
            .curves
            .iter()
            .for_each(|(surface_key, curve)| by_surface_key.entry(*surface_key).or_default().1.push(curve));
    }
    let fill = |(surface_key, (facets, curves)): (SurfaceKey, Parts)| {
        let of_curves = curves.iter().map(|curve| curve.sheet.positions.len());
        let mut surface =
            Surface::new(surface_key, facets.iter().map(|(_, facet)| facet.points.len()).chain(of_curves).sum());
        for (faces, facet) in facets {
            let (points, normals) = (&faces.points[facet.points.clone()], &faces.normals[facet.normals.clone()]);
            surface.add_flat(facet, (points, normals, &faces.triangles[facet.triangles.clone()]), pivot, space);
        }
        curves.iter().for_each(|curve| surface.add_curve(curve, pivot, space));
        surface.finish(context)
    };
    in_order(by_surface_key, context).map(fill).collect()
}

impl Surface {
    /// Makes one surface for each material. Each face comes with a UV2 for each of its points.
    pub fn from_drawn_faces<'a>(
        drawn_faces: impl Iterator<Item = (&'a DrawnFace<'a>, impl Iterator<Item = Vec2>)>,
        pivot: DVec3,
        context: &Context,
    ) -> Vec<Self> {
        let mut by_surface_key: FxHashMap<SurfaceKey, Self> = FxHashMap::default();
        for (drawn_face, uv2s) in drawn_faces {
            let surface =
                by_surface_key.entry(drawn_face.surface_key).or_insert_with(|| Self::new(drawn_face.surface_key, 0));
            match drawn_face.origin {
                Origin::Facet(facet) => {
                    surface.add_flat(
                        facet,
                        (&drawn_face.points, &drawn_face.normals, &drawn_face.triangles),
                        pivot,
                        context.space,
                    );
                }
                Origin::Curve(curve) => surface.add_curve(curve, pivot, context.space),
            }
            surface.uv2s.extend(uv2s);
        }
        in_order(by_surface_key, context).map(|(_, surface)| surface.finish(context)).collect()
    }
}
