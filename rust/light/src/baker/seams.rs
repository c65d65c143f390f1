//! Finds the edges where two charts meet on a smooth surface, and makes their light agree.

use std::collections::BTreeMap;

use glam::{DVec3, I64Vec3, IVec2, Vec2, Vec3A};
use rustc_hash::{FxHashMap, FxHashSet};

use super::face::Face;
use super::faces::{Difference, Faces};
use super::luxels::NONE;
use super::sheets::Table;
use crate::bounds::Bounds;
use crate::chart::rounded;
use crate::colour;
use crate::layer::Layer;
use crate::sample::{Packed, Sample, SampleRef};

/// Closing one point of a seam opens its neighbours a little, so it takes several passes.
const PASSES: u32 = 8;

/// One face's side of an edge.
#[derive(Clone, Copy)]
struct Edge {
    face: u32,
    coords: [Vec2; 2],
    normals: [DVec3; 2],
}

/// Two faces, and for each the ends of the edge that they share.
#[derive(Clone, Copy)]
pub struct Seam([(u32, [Vec2; 2]); 2]);

#[derive(Default)]
pub struct Seams(Vec<Seam>);

/// Returns the edges on the outline of a face's chart, by their ends.
fn outline(slot: u32, face: &Face) -> Vec<([I64Vec3; 2], Edge)> {
    let Some(chart) = &face.chart else { return Vec::new() };
    let all = || face.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let mut sorted: Vec<[u32; 2]> = all().collect();
    sorted.sort_unstable();
    let edge = |ends: [u32; 2]| {
        let ends = ends.map(|end| end as usize);
        let normals = ends.map(|end| face.normals.get(end).copied().unwrap_or(face.flat));
        (
            ends.map(|end| rounded(face.points[end], 8.0)),
            Edge { face: slot, coords: ends.map(|end| chart.coords[end]), normals },
        )
    };
    all().filter(|&[a, b]| sorted.binary_search(&[b, a]).is_err()).map(edge).collect()
}

impl Seams {
    pub fn update(&mut self, faces: &Faces, difference: &Difference) {
        let gone: FxHashSet<u32> = difference.removed.iter().map(|(slot, _)| *slot).collect();
        self.0.retain(|Seam(sides)| !sides.iter().any(|(face, _)| gone.contains(face)));
        let new: FxHashSet<u32> = difference.added.iter().copied().collect();
        let around = new.iter().fold(Bounds::default(), |bounds, &slot| bounds.union(faces[slot].bounds)).grown(0.01);
        let near = || faces.iter().filter(|(_, face)| face.bounds.touches(around));
        let smooth = near().filter(|(_, face)| !face.normals.is_empty());
        let smooth: FxHashMap<_, Edge> = smooth.flat_map(|(slot, face)| outline(slot, face)).collect();
        let corners: FxHashSet<I64Vec3> = smooth.keys().map(|ends| ends[0]).collect();
        let meets_one =
            |face: &Face| !corners.is_empty() && face.points.iter().any(|&it| corners.contains(&rounded(it, 8.0)));
        for (slot, face) in near().filter(|(_, face)| meets_one(face)) {
            for ([from, to], own) in outline(slot, face) {
                // An edge between two smooth faces is found from both, and is used once.
                let is_first = face.normals.is_empty() || from.to_array() < to.to_array();
                let Some(other) = smooth.get(&[to, from]).filter(|_| is_first) else { continue };
                let is_inner = own.face == other.face && own.coords[0] == other.coords[1];
                let is_smooth = (0..2).all(|end| own.normals[end].dot(other.normals[1 - end]) > 0.98);
                if is_smooth && !is_inner && (new.contains(&own.face) || new.contains(&other.face)) {
                    self.0.push(Seam([(own.face, own.coords), (other.face, [other.coords[1], other.coords[0]])]));
                }
            }
        }
    }

    /// Returns each set of faces that seams join, with those seams. `end` is one more than the highest slot.
    pub fn components(&self, end: usize) -> Vec<(Vec<u32>, Vec<Seam>)> {
        fn root(parents: &mut [u32], mut face: u32) -> u32 {
            while parents[face as usize] != face {
                parents[face as usize] = parents[parents[face as usize] as usize];
                face = parents[face as usize];
            }
            face
        }
        let mut parents: Vec<u32> = (0..end as u32).collect();
        for Seam(sides) in &self.0 {
            let [a, b] = sides.map(|(face, _)| root(&mut parents, face));
            parents[a.max(b) as usize] = a.min(b);
        }
        let mut by_root: BTreeMap<u32, Vec<Seam>> = BTreeMap::new();
        for seam in &self.0 {
            by_root.entry(root(&mut parents, seam.0[0].0)).or_default().push(*seam);
        }
        let with_faces = |seams: Vec<Seam>| {
            let mut faces: Vec<u32> = seams.iter().flat_map(|seam| seam.0.map(|(face, _)| face)).collect();
            faces.sort_unstable();
            faces.dedup();
            (faces, seams)
        };
        by_root.into_values().map(with_faces).collect()
    }
}

impl Seam {
    /// For points along the seam, returns the luxels and bilinear weights of both sides. Those of the second side are
    /// negative.
    fn points(self, tables: &[Table]) -> impl Iterator<Item = [(u32, f32); 8]> {
        let count = (self.0[0].1[0].distance(self.0[0].1[1]) * 2.0).ceil().max(1.0);
        let terms = move |step: u32| {
            std::array::from_fn(|index| {
                let ((face, [from, to]), corner) =
                    (self.0[index / 4], IVec2::new(index as i32 & 1, index as i32 >> 1 & 1));
                let point = from.lerp(to, (step as f32 + 0.5) / count);
                let weight = (Vec2::ONE - (point - point.floor() - corner.as_vec2()).abs()).element_product();
                (tables[face as usize].at(point.floor().as_ivec2() + corner), if index < 4 { weight } else { -weight })
            })
        };
        (0..count as u32).map(terms).filter(|terms: &[(u32, f32); 8]| terms.iter().all(|&(luxel, _)| luxel != NONE))
    }
}

/// Makes the smallest changes that give both sides of each seam the same light. Returns the luxels that it changes.
pub fn close<'a>(seams: &[Seam], tables: &[Table], light: impl Fn(u32) -> SampleRef<'a>) -> FxHashMap<u32, Sample> {
    let (mut luxels, mut indices) = (Vec::new(), FxHashMap::default());
    let mut local = |(luxel, weight): (u32, f32)| {
        let add = || {
            luxels.push(luxel);
            luxels.len() - 1
        };
        (*indices.entry(luxel).or_insert_with(add), weight)
    };
    let points: Vec<[(usize, f32); 8]> =
        seams.iter().flat_map(|it| it.points(tables)).map(|it| it.map(&mut local)).collect();
    let mut layers: BTreeMap<Layer, Vec<(usize, Packed)>> = BTreeMap::new();
    for (index, sample) in luxels.iter().map(|&luxel| light(luxel)).enumerate() {
        for &(layer, packed) in [(Layer::STEADY, sample.steady)].iter().chain(sample.layers) {
            layers.entry(layer).or_default().push((index, packed));
        }
    }
    let mut closed: Vec<(Packed, Vec<(Layer, Packed)>)> = vec![Default::default(); luxels.len()];
    for (layer, entries) in layers {
        let (mut colours, mut slopes) = (vec![Vec3A::ZERO; luxels.len()], vec![0; luxels.len()]);
        for (index, packed) in entries {
            (colours[index], slopes[index]) = (colour::unpack(packed.colour), packed.slope);
        }
        let lit: Vec<_> = points.iter().filter(|terms| terms.iter().any(|it| colours[it.0] != Vec3A::ZERO)).collect();
        for terms in (0..PASSES).flat_map(|_| &lit) {
            let gap: Vec3A = terms.iter().map(|&(index, weight)| colours[index] * weight).sum();
            let step = gap / terms.iter().map(|(_, weight)| weight * weight).sum::<f32>();
            terms.iter().for_each(|&(index, weight)| colours[index] -= step * weight);
        }
        for (((steady, others), colour), slope) in closed.iter_mut().zip(colours).zip(slopes) {
            match (Packed { colour: colour::pack(colour), slope }) {
                packed if layer == Layer::STEADY => *steady = packed,
                packed => others.extend((packed.colour != 0).then_some((layer, packed))),
            }
        }
    }
    luxels
        .into_iter()
        .zip(closed)
        .map(|(luxel, (steady, layers))| (luxel, Sample { steady, layers: layers.into() }))
        .collect()
}
