//! Merges a chunk's coplanar pieces that have the same material and alignment, wherever the result is convex.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::{DVec3, DVec4, IVec3};
use hammerite_map::{Mapping, Plane};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::smooth::Shading;
use super::{ClippedBrush, NEAR, from_lattice, to_lattice};
use crate::brush::BrushShape;
use crate::rules::Draw;
use crate::winding::ROUNDING_BIAS;
use crate::{Bounds, Context, FaceLighting, SurfaceKey, Winding};

/// A corner within this many lattice steps of the line between its neighbours is removed.
const STRAIGHT: f64 = 2.0;
/// How far a point can affect an edge, in lattice steps. An edge can be bent to a point `2 * NEAR` away, and welding
/// that point can depend on two more, each `NEAR` further.
const EDGE_MARGIN: i32 = NEAR * 4;

/// A convex polygon on the lattice.
pub(super) type Ring = SmallVec<[IVec3; 5]>;

#[derive(PartialEq)]
pub(super) enum Polygons {
    /// Polygons that are neither merged nor welded.
    Unmerged(Vec<Winding>),
    Rings(SmallVec<[Ring; 1]>),
}

/// Polygons that can share their corners.
#[derive(PartialEq)]
pub(super) struct FaceGroup {
    pub surface_key: SurfaceKey,
    pub lighting: FaceLighting,
    pub plane: Plane,
    pub mapping: Mapping,
    pub shading: Option<Arc<Shading>>,
    pub occludes: bool,
    pub polygons: Polygons,
}

/// A chunk's merged polygons, before they are stitched to those of other chunks.
pub struct MergedChunk {
    pub(super) groups: Vec<FaceGroup>,
    /// The distinct corners of the rings, sorted.
    pub corners: Vec<[i32; 3]>,
    /// Boxes that contain every point that could affect the stitching of the rings, in lattice steps.
    pub(super) edge_boxes: Vec<[IVec3; 2]>,
    /// The bounds of `edge_boxes`, in map units.
    pub bounds: Bounds,
    /// The chunk's part of the model's occluder. It is made on first use.
    pub occluder: std::sync::OnceLock<crate::Occluder>,
}

/// Faces have equal keys if they are coplanar and their textures continue from one to the other.
#[derive(PartialEq, Eq, Hash)]
struct Key(SurfaceKey, FaceLighting, [[u64; 3]; 4]);

impl Key {
    fn new(surface_key: SurfaceKey, lighting: FaceLighting, plane: Plane, Mapping { u, v }: Mapping) -> Self {
        // The odd offset keeps round numbers away from the rounding boundaries.
        let step = |value: DVec3, steps: f64| (value * steps - 0.13 + ROUNDING_BIAS).to_array().map(f64::to_bits);
        // The texture offset is wrapped to between -0.37 and 0.63 of a repeat.
        let phase = |row: DVec4| (row.w - (row.w - 0.13 + ROUNDING_BIAS - ROUNDING_BIAS)) * 16.0;
        let offsets = step(DVec3::new(plane.distance, phase(u), phase(v)), 256.0);
        Self(
            surface_key,
            lighting,
            [step(plane.normal, 1e5), step(u.truncate(), 1e9), step(v.truncate(), 1e9), offsets],
        )
    }
}

/// Returns a number that sorts like the corner, and can be compared without branches.
pub(super) fn rank(corner: &[i32; 3]) -> i128 {
    corner.iter().fold(0, |rank, &part| (rank << 32) + i128::from(part))
}

impl MergedChunk {
    pub fn new<'a>(
        clipped_brushes: impl Iterator<Item = (&'a BrushShape, &'a ClippedBrush)>,
        context: &Context,
    ) -> Self {
        let clipped_brushes: Vec<_> = clipped_brushes.collect();
        let most = clipped_brushes.iter().map(|(shape, clipped)| clipped.pieces.len().min(shape.materials.len())).sum();
        let (mut groups, mut group_indices): (Vec<FaceGroup>, _) =
            (Vec::with_capacity(most), FxHashMap::<Key, usize>::with_capacity_and_hasher(most, FxBuildHasher));
        for (shape, clipped) in clipped_brushes {
            for pieces in clipped.pieces.chunk_by(|a, b| a.side == b.side) {
                let side = pieces[0].side;
                let Some(surface_key) = shape.surface_key(side) else { continue };
                let (polygon, material) = (&shape.solid.polygons[side], shape.materials[side]);
                let (plane, shading) = (polygon.plane, clipped.shadings.get(side).cloned().flatten());
                let mapping =
                    shape.map_brush.faces[polygon.face].projection.mapping(plane.normal, context.size(material));
                let windings = pieces.iter().map(|piece| piece.winding(shape));
                let ring = |winding: &Winding| {
                    let mut ring = winding.0.iter().copied().map(to_lattice).collect();
                    remove_collinear(&mut ring);
                    (ring.len() >= 3).then_some(ring)
                };
                let lighting = shape.lighting(side);
                let can_join = !clipped.is_unmerged && shading.is_none() && shape.welded_windings.is_empty();
                match can_join.then(|| group_indices.entry(Key::new(surface_key, lighting, plane, mapping))) {
                    Some(Entry::Occupied(entry)) => {
                        if let Polygons::Rings(rings) = &mut groups[*entry.get()].polygons {
                            rings.extend(windings.filter_map(ring));
                        }
                        continue;
                    }
                    Some(Entry::Vacant(entry)) => drop(entry.insert(groups.len())),
                    None => {}
                }
                let polygons = match clipped.is_unmerged {
                    true => Polygons::Unmerged(windings.cloned().collect()),
                    false => Polygons::Rings(windings.filter_map(ring).collect()),
                };
                // A game may hide a group's node.
                let occludes =
                    material.is_opaque && material.traits.draw == Draw::Opaque && surface_key.group.is_none();
                groups.push(FaceGroup { surface_key, lighting, plane, mapping, shading, occludes, polygons });
            }
        }
        groups.shrink_to_fit();
        let mut edges = FxHashMap::default();
        for group in &mut groups {
            if let Polygons::Rings(rings) = &mut group.polygons {
                join_all(rings, group.plane.normal, &mut edges);
            }
        }
        let rings = || groups.iter().flat_map(FaceGroup::rings);
        let mut distinct = FxHashSet::with_capacity_and_hasher(groups.len() * 2, FxBuildHasher);
        rings().for_each(|ring| distinct.extend(ring.iter().copied()));
        let mut corners: Vec<[i32; 3]> = distinct.iter().map(IVec3::to_array).collect();
        corners.sort_unstable_by_key(rank);
        let edge_boxes = edge_boxes(rings());
        let bounds = edge_boxes.iter().flatten().copied().map(from_lattice).collect();
        Self { groups, corners, edge_boxes, bounds, occluder: Default::default() }
    }

    /// Returns a test of whether any of the sorted `corners` is close enough to an edge of a group to change it.
    /// Returns `None` if no corner is near the chunk.
    pub(super) fn affected_test(&self, corners: &[[i32; 3]]) -> Option<impl Fn(&FaceGroup) -> bool + use<>> {
        /// With more corners than this, stitching again is quicker than testing them.
        const MANY: usize = 256;
        let near: Vec<IVec3> =
            within(&self.edge_boxes, corners, None).take(MANY).map(|&corner| corner.into()).collect();
        let [least, most] = box_of(&near);
        (!near.is_empty()).then_some(move |group: &FaceGroup| {
            let is_by = |[from, to]: [IVec3; 2]| {
                let (min, max) = (from.min(to) - EDGE_MARGIN, from.max(to) + EDGE_MARGIN);
                min.cmple(most).all()
                    && max.cmpge(least).all()
                    && near.iter().any(|&corner| corner.max(min).min(max) == corner)
            };
            near.len() == MANY || group.rings().iter().flat_map(edges_of).any(is_by)
        })
    }

    /// Whether any of the sorted `corners` is close enough to an edge to change it.
    pub fn is_affected_by(&self, corners: &[[i32; 3]]) -> bool {
        self.affected_test(corners).is_some_and(|is_affected| self.groups.iter().any(is_affected))
    }

    /// The opaque polygons of at least `area`, in square map units.
    pub fn large_polygons(&self, area: f64) -> impl Iterator<Item = Winding> {
        let windings = self.groups.iter().filter(|group| group.occludes).flat_map(|group| {
            let raw = if let Polygons::Unmerged(windings) = &group.polygons { &windings[..] } else { &[] };
            let rings = group.rings().iter().map(|ring| Winding(ring.iter().copied().map(from_lattice).collect()));
            raw.iter().cloned().chain(rings)
        });
        windings.filter(move |winding| winding.area() >= area)
    }
}

impl FaceGroup {
    pub fn rings(&self) -> &[Ring] {
        if let Polygons::Rings(rings) = &self.polygons { rings } else { &[] }
    }
}

/// Returns the corner `steps` after `at`. `steps` must not exceed the ring's length, which avoids a slow division.
fn after(ring: &[IVec3], at: usize, steps: usize) -> IVec3 {
    ring[if at + steps < ring.len() { at + steps } else { at + steps - ring.len() }]
}

fn edges_of(ring: &Ring) -> impl Iterator<Item = [IVec3; 2]> {
    (0..ring.len()).map(|at| [ring[at], after(ring, at, 1)])
}

fn box_of(points: &[IVec3]) -> [IVec3; 2] {
    points.iter().fold([IVec3::MAX, IVec3::MIN], |[min, max], &point| [min.min(point), max.max(point)])
}

/// Returns those of the sorted `corners` that are inside any of `edge_boxes`. If `bounds` is given, it must contain all
/// the corners.
pub(super) fn within<'a>(
    edge_boxes: &[[IVec3; 2]],
    corners: &'a [[i32; 3]],
    bounds: Option<Bounds>,
) -> impl Iterator<Item = &'a [i32; 3]> + use<'a> {
    let is_near = move |&&[min, max]: &&[IVec3; 2]| {
        bounds.is_none_or(|bounds| bounds.touches(Bounds { min: from_lattice(min), max: from_lattice(max) }))
    };
    let near: SmallVec<[[IVec3; 2]; 16]> = edge_boxes.iter().filter(is_near).copied().collect();
    let all = box_of(near.as_flattened());
    let from = &corners[corners.partition_point(|corner| corner[0] < all[0].x)..];
    let holds = |&[min, max]: &[IVec3; 2], corner: IVec3| corner.max(min).min(max) == corner;
    let is_within =
        move |&&corner: &&[i32; 3]| holds(&all, corner.into()) && near.iter().any(|it| holds(it, corner.into()));
    from[..from.partition_point(|corner| corner[0] <= all[1].x)].iter().filter(is_within)
}

/// Returns a few boxes that together contain all the edges. For a chunk with sky in it, a single box would cover the
/// whole map.
pub(super) fn edge_boxes<'a>(rings: impl Iterator<Item = &'a Ring>) -> Vec<[IVec3; 2]> {
    /// Edges share a box if their ends share cells of 1024 map units.
    const CELL_BITS: i32 = 20;
    let mut boxes: FxHashMap<[IVec3; 2], [IVec3; 2]> = FxHashMap::default();
    let cells = |[min, max]: [IVec3; 2]| [min >> CELL_BITS, max >> CELL_BITS];
    let mut add = |[min, max]: [IVec3; 2]| {
        let held = boxes.entry(cells([min, max])).or_insert([min, max]);
        *held = [held[0].min(min), held[1].max(max)];
    };
    rings.for_each(|ring| {
        let whole = box_of(ring);
        match cells(whole) {
            [low, high] if low == high => add(whole),
            _ => edges_of(ring).for_each(|[from, to]| add([from.min(to), from.max(to)])),
        }
    });
    boxes.into_values().map(|[min, max]| [min - EDGE_MARGIN, max + EDGE_MARGIN]).collect()
}

/// Returns the area vector of the corner at `b`, and the squared distance from `a` to `c`.
fn turn(a: IVec3, b: IVec3, c: IVec3) -> (DVec3, f64) {
    let [a, b, c] = [a, b, c].map(|point| point.as_dvec3());
    ((c - a).cross(b - a), a.distance_squared(c))
}

/// Removes collinear corners.
fn remove_collinear(ring: &mut Ring) {
    let mut at = 0;
    while at < ring.len() && ring.len() >= 3 {
        let (area, squared) = turn(after(ring, at, ring.len() - 1), ring[at], after(ring, at, 1));
        if area.length_squared() <= STRAIGHT * STRAIGHT * squared {
            ring.remove(at);
        } else {
            at += 1;
        }
    }
}

/// Joins `a` and `b` if the result is convex. They share the edges that begin at the given corners.
fn join(a: &Ring, at_a: usize, b: &Ring, at_b: usize, normal: DVec3) -> Option<Ring> {
    let is_convex = |first: &Ring, at: usize, second: &Ring, on: usize| {
        let (area, squared) = turn(after(first, at, first.len() - 1), first[at], after(second, on, 2));
        let area = area.dot(normal);
        area >= 0.0 || area * area <= STRAIGHT * STRAIGHT * squared
    };
    (is_convex(a, at_a, b, at_b) && is_convex(b, at_b, a, at_a)).then(|| {
        let of_a = (1..=a.len()).map(|steps| after(a, at_a, steps));
        let mut ring: Ring = of_a.chain((2..b.len()).map(|steps| after(b, at_b, steps))).collect();
        remove_collinear(&mut ring);
        ring
    })
}

/// `edges` is scratch space.
fn join_all(rings: &mut SmallVec<[Ring; 1]>, normal: DVec3, edges: &mut FxHashMap<[IVec3; 2], (usize, usize)>) {
    if rings.len() < 2 {
        return;
    }
    edges.clear();
    edges.shrink_to(rings.len() * 64);
    for index in 0..rings.len() {
        let mut ring = std::mem::take(&mut rings[index]);
        loop {
            // A ring that has been joined to a later one is empty.
            let partner = |(at, [from, to]): (usize, [IVec3; 2])| {
                let &(other, on) = edges.get(&[to, from]).filter(|(other, _)| !rings[*other].is_empty())?;
                Some((other, join(&ring, at, &rings[other], on, normal)?))
            };
            let Some((other, joined)) = edges_of(&ring).enumerate().find_map(partner) else { break };
            (ring, rings[other]) = (joined, Ring::new());
        }
        edges.extend(edges_of(&ring).enumerate().map(|(at, edge)| (edge, (index, at))));
        rings[index] = ring;
    }
    rings.retain(|ring| ring.len() >= 3);
}
