//! Welds the corners in and around a chunk, and finds those that lie on an edge. Each decision depends only on nearby
//! points, so neighbouring chunks agree along their borders.

use glam::{DVec3, IVec3};
use hammerite_map::steps;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::merge::{Ring, rank, within};
use super::triangulate::Outline;
use super::{MergedChunk, NEAR};

/// A point within this many lattice steps of an edge is on it, apart from rounding.
const EXACT: f64 = 2.0;
/// The furthest that an edge may be bent from its line, in lattice steps.
const MAX_BEND: i32 = NEAR * 2;
/// With more points beside an edge than this, bending it to each in turn would take quadratic time.
const MAX_BENDS: usize = 64;

pub struct Points {
    pub all: Vec<IVec3>,
    indices: FxHashMap<IVec3, u32>,
    /// For each axis, every point with its index, sorted along that axis and then along the next.
    sorted: [Vec<(IVec3, u32)>; 3],
    /// For each point, the range of each list in `sorted` that is within `MAX_BEND` of it.
    spans: Vec<[[u32; 2]; 3]>,
    /// For each point, the index of the point that it is welded to.
    welded: Vec<u32>,
    /// For each point, whether any point is welded to it.
    is_used: Vec<bool>,
}

/// The sort is stable.
fn sorted_along(points: &[(IVec3, u32)], axis: usize) -> Vec<(IVec3, u32)> {
    let mut keys: Vec<i64> = points.iter().zip(0..).map(|((point, _), at)| i64::from(point[axis]) << 32 | at).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| points[key as u32 as usize]).collect()
}

impl Points {
    /// Collects `all`, and the corners of `chunks` that are inside any of `edge_boxes`.
    pub fn new<'a>(
        mut all: Vec<[i32; 3]>,
        edge_boxes: &[[IVec3; 2]],
        chunks: impl Iterator<Item = &'a MergedChunk>,
    ) -> Self {
        chunks.for_each(|chunk| all.extend(within(edge_boxes, &chunk.corners, Some(chunk.bounds))));
        all.sort_by_key(rank);
        all.dedup();
        let all: Vec<IVec3> = all.into_iter().map(IVec3::from_array).collect();
        let by_x: Vec<(IVec3, u32)> = all.iter().copied().zip(0..).collect();
        let (indices, by_z) = (by_x.iter().copied().collect(), sorted_along(&by_x, 2));
        let (sorted, mut spans) = ([by_x, sorted_along(&by_z, 1), by_z], vec![[[0; 2]; 3]; all.len()]);
        for (axis, sorted) in sorted.iter().enumerate() {
            let (mut low, mut high) = (0, 0);
            for run in sorted.chunk_by(|a, b| a.0[axis] == b.0[axis]) {
                let at = run[0].0[axis];
                low += sorted[low..].iter().take_while(|(other, _)| other[axis] < at - MAX_BEND).count();
                high += sorted[high..].iter().take_while(|(other, _)| other[axis] <= at + MAX_BEND).count();
                run.iter().for_each(|&(_, index)| spans[index as usize][axis] = [low as u32, high as u32]);
            }
        }
        let mut points = Self { is_used: vec![false; all.len()], all, indices, sorted, spans, welded: Vec::new() };
        let first_near = |index: u32| {
            let mut first = index;
            points.in_box(index, index, NEAR, |_, other| first = first.min(other));
            first
        };
        points.welded = (0..points.all.len() as u32).map(first_near).collect();
        points.welded.iter().for_each(|&index| points.is_used[index as usize] = true);
        points
    }

    /// Visits the points within `margin` of the box that two points span. `margin` must not exceed `MAX_BEND`.
    fn in_box(&self, a: u32, b: u32, margin: i32, mut visit: impl FnMut(IVec3, u32)) {
        /// Up to this many points, a linear scan is quicker than a binary search.
        const FEW: usize = 16;
        const NEXT: [usize; 3] = [1, 2, 0];
        let [(a, of_a), (b, of_b)] = [a, b].map(|index| (self.all[index as usize], &self.spans[index as usize]));
        let span = |axis: usize| {
            &self.sorted[axis][of_a[axis][0].min(of_b[axis][0]) as usize..of_a[axis][1].max(of_b[axis][1]) as usize]
        };
        let (min, max, spans) = (a.min(b) - margin, a.max(b) + margin, [span(0), span(1), span(2)]);
        let is_uniform = |span: &[(IVec3, u32)], axis: usize| span[0].0[axis] == span[span.len() - 1].0[axis];
        // If the edge is parallel to an axis, one span is already sorted so that a binary search finds its points.
        let of_line = (0..3).find(|&at| a[at] == b[at] && a[NEXT[at]] == b[NEXT[at]] && is_uniform(spans[at], at));
        let axis = of_line.or_else(|| (0..3).min_by_key(|&axis| spans[axis].len())).unwrap_or_default();
        let (mut rest, next, size) = (spans[axis], NEXT[axis], max.wrapping_sub(min).as_uvec3());
        while let Some((first, _)) = rest.first() {
            let mut run;
            if rest.get(FEW).is_some_and(|(point, _)| point[axis] == first[axis]) {
                let level = |(point, _): &(IVec3, u32)| point[axis] == first[axis];
                (run, rest) =
                    rest.split_at(if is_uniform(rest, axis) { rest.len() } else { rest.partition_point(level) });
                run = &run[run.partition_point(|(point, _)| point[next] < min[next])..];
                run = &run[..run.iter().take_while(|(point, _)| point[next] <= max[next]).count()];
            } else {
                (run, rest) = rest.split_at(rest.len().min(FEW));
            }
            steps::add(run.len());
            for &(point, index) in run {
                // Values below `min` wrap around, so each axis needs one comparison, and all three need only one
                // branch.
                let offset = point.wrapping_sub(min).as_uvec3();
                if (offset.x <= size.x) & (offset.y <= size.y) & (offset.z <= size.z) {
                    visit(point, index);
                }
            }
        }
    }

    /// Returns an unscaled position of `point` along an edge, its squared distance from the line, and whether it is
    /// between the ends.
    fn beside(&self, ends: [u32; 2], point: DVec3) -> (f64, f64, bool) {
        // The neighbouring polygon has this edge reversed, and must get the same rounding.
        let [start, end] = [ends[0].min(ends[1]), ends[0].max(ends[1])].map(|at| self.all[at as usize].as_dvec3());
        let (offset, direction) = (point - start, end - start);
        let squared = direction.length_squared();
        let is_between = offset.length_squared() < squared && point.distance_squared(end) < squared;
        (offset.dot(direction), offset.cross(direction).length_squared() / squared, is_between)
    }

    /// Adds the welded points that lie along an edge, in order, and then its end. The search uses the edge from before
    /// welding, because welding can move points further than `NEAR` from it.
    fn add_edge(&self, from: u32, to: u32, outline: &mut Outline) {
        let [first, end] = [from, to].map(|index| self.welded[index as usize]);
        if first == end {
            return;
        }
        let (mut on, mut near) = (SmallVec::<[(f64, u32); 8]>::new(), SmallVec::<[u32; 8]>::new());
        self.in_box(from, to, MAX_BEND, |point, index| {
            let welded = self.welded[index as usize];
            if welded != first && welded != end {
                let is_near = |squared| squared <= f64::from(MAX_BEND.pow(2)) && self.is_used[index as usize];
                match self.beside([from, to], point.as_dvec3()) {
                    (along, squared, true) if squared <= EXACT * EXACT => on.push((along, welded)),
                    (_, squared, _) if is_near(squared) => near.push(index),
                    _ => {}
                }
            }
        });
        if !(on.is_empty() && near.is_empty()) {
            on.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            on.dedup_by_key(|(_, index)| *index);
            if from > to {
                on.reverse();
            }
            let (near, mut last) = (if near.len() > MAX_BENDS { &[] } else { &near[..] }, first);
            for &(_, index) in &on {
                self.bend([last, index], near, outline);
                outline.push((index, false));
                last = index;
            }
            self.bend([last, end], near, outline);
        }
        outline.push((end, true));
    }

    /// Bends an edge through the nearest point, and then repeats that on both halves. This makes part of a long edge
    /// bend in the same way as a short edge beside it.
    fn bend(&self, ends: [u32; 2], near: &[u32], outline: &mut Outline) {
        steps::add(near.len());
        let within = near.iter().filter_map(|&index| {
            let (_, squared, is_between) = self.beside(ends, self.all[index as usize].as_dvec3());
            (is_between && squared <= f64::from(NEAR * NEAR)).then_some((squared, index))
        });
        if let Some((_, index)) = within.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))) {
            let rest: SmallVec<[u32; 8]> = near.iter().copied().filter(|&other| other != index).collect();
            self.bend([ends[0], index], &rest, outline);
            outline.push((index, false));
            self.bend([index, ends[1]], &rest, outline);
        }
    }

    /// Replaces `outline` with the ring's welded corners and the points on its edges.
    pub fn trace(&self, ring: &Ring, outline: &mut Outline) {
        let index = |corner: &IVec3| self.indices.get(corner).copied();
        outline.clear();
        let Some(mut from) = ring.last().and_then(index) else { return };
        for to in ring.iter().filter_map(index) {
            self.add_edge(std::mem::replace(&mut from, to), to, outline);
        }
    }
}
