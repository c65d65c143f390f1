//! Finds the drawn triangles near each decal, in one pass over the meshes that any decal is near.

use std::cell::LazyCell;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2};

use super::Decal;
use super::triangle::Triangle;
use crate::rules::Draw;
use crate::{Bounds, BoundsTree, Context, DrawnFace, Faces, Surface};

/// How many triangles may be tested against a decal for each that may be kept.
const TESTS_PER_TRIANGLE: usize = 32;

/// Chunks that share their mesh nodes and their page of the lightmap.
#[derive(Clone)]
pub struct DecalReceiver {
    pub chunks: Vec<Arc<Faces>>,
    pub bounds: Bounds,
    /// The receivers of one model have the same number.
    pub model: usize,
    pub pivot: DVec3,
}

/// What one decal has become.
#[derive(Default)]
pub struct DecalMeshes {
    /// Each surface, with the index of its receiver. It has the key of a face under it.
    pub surfaces: Vec<(usize, Surface)>,
    /// How many triangles it has been cut from.
    pub cost: usize,
}

/// Projects `decals`, each of which comes with the size of its image in texels. Returns `None` if they would be cut from
/// more than `max_cost` triangles.
///
/// `uv2s` returns the lightmap UVs of a face's points, or none. It gets the index of the receiver, and that of the face
/// among the receiver's faces that take light.
pub fn project_decals(
    decals: &[(Decal, DVec2)],
    receivers: &[DecalReceiver],
    uv2s: impl Fn(usize, usize, &DrawnFace) -> Vec<Vec2>,
    context: &Context,
    max_cost: usize,
) -> Option<Vec<DecalMeshes>> {
    let bounds: Vec<Bounds> = decals.iter().map(|(decal, size)| decal.bounds(*size)).collect();
    let tree = BoundsTree::new(bounds.iter().copied().enumerate());
    let mut near: Vec<Vec<Triangle>> = vec![Vec::new(); decals.len()];
    let (mut triangles_left, mut tests_left) = (max_cost, max_cost.saturating_mul(TESTS_PER_TRIANGLE));
    for (index, receiver) in receivers.iter().enumerate().filter(|(_, receiver)| tree.touches_any(receiver.bounds)) {
        let lit = receiver.chunks.iter().flat_map(|chunk| chunk.drawn_faces()).filter(DrawnFace::takes_light);
        for (number, face) in lit.enumerate().filter(|(_, face)| face.surface_key.material_key.draw != Draw::Liquid) {
            let triangles = LazyCell::new(|| Triangle::of_face(&face, index, context));
            let uv2s = LazyCell::new(|| uv2s(index, number, &face));
            for decal in tree.touching(face.points.iter().copied().collect()) {
                tests_left = tests_left.checked_sub(triangles.len().max(1))?;
                let is_near = |it: &Triangle| decals[decal].0.may_go_on(it) && it.bounds().touches(bounds[decal]);
                for (triangle, corners) in triangles.iter().filter(|(triangle, _)| is_near(triangle)) {
                    triangles_left = triangles_left.checked_sub(1)?;
                    let uv2s = (uv2s.len() == face.points.len()).then(|| corners.map(|corner| uv2s[corner]));
                    near[decal].push(Triangle { uv2s, ..triangle.clone() });
                }
            }
        }
    }
    let paint = |((decal, size), triangles): (&(Decal, DVec2), Vec<Triangle>)| DecalMeshes {
        surfaces: decal.paint(*size, &triangles, receivers, context.space),
        cost: triangles.len(),
    };
    Some(decals.iter().zip(near).map(paint).collect())
}
