//! Sculpts displacements, and keeps the seams between them shut.

use glam::{DVec3, I64Vec3};
use hammerite_map::Displacement;
use hammerite_world::{Bounds, Polygon, flat_points};
use rustc_hash::FxHashMap;

use super::wrap::distance_to_segment;
use super::{Refusal, is_within_limits};

/// Map units. A point this near to another grid's edge is on a seam.
const ON_SEAM: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub enum Effect {
    /// Map units along the stroke's direction.
    Raise(f64),
    /// How far each point goes toward the height of its neighbours, from 0 to 1.
    Smooth(f64),
    /// How much more each point shows of the second texture, from -1 to 1.
    Blend(f64),
}

/// One touch of a round brush. Its effect is full at the centre, and fades to nothing at the radius.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    pub effect: Effect,
    pub centre: DVec3,
    pub radius: f64,
    /// The unit vector that counts as up.
    pub direction: DVec3,
}

#[derive(Clone, Copy, PartialEq)]
struct Point {
    position: DVec3,
    /// From 0 to 255.
    alpha: f64,
}

/// The points of one displacement, while they are edited.
pub struct Grid {
    displacement: Displacement,
    /// Where each point is with no offset.
    bases: Vec<DVec3>,
    before: Vec<Point>,
    points: Vec<Point>,
    /// Whether it must stay as it is. Its neighbours then hold on to its edge.
    pub is_fixed: bool,
}

impl Grid {
    pub fn new(displacement: &Displacement, polygon: &Polygon) -> Result<Self, Refusal> {
        let flat = flat_points(displacement, polygon).map_err(|_| "Terrain needs a face with four corners")?;
        let bases: Vec<DVec3> = flat.into_iter().map(|at| at + polygon.plane.normal * displacement.elevation).collect();
        let point = |(index, base): (usize, &DVec3)| Point {
            position: *base + displacement.offsets.get(index).copied().unwrap_or_default(),
            alpha: displacement.alphas.get(index).copied().unwrap_or_default(),
        };
        let points: Vec<Point> = bases.iter().enumerate().map(point).collect();
        Ok(Self { displacement: displacement.clone(), bases, before: points.clone(), points, is_fixed: false })
    }

    pub fn is_changed(&self) -> bool {
        self.points != self.before
    }

    /// Each point's position, and its blend from 0 to 1.
    pub fn points(&self) -> impl Iterator<Item = (DVec3, f64)> {
        self.points.iter().map(|point| (point.position, point.alpha / 255.0))
    }

    pub fn finish(self) -> Result<Displacement, Refusal> {
        if !self.points.iter().all(|point| is_within_limits(point.position)) {
            return Err(Refusal::TooFar);
        }
        let offsets = self.points.iter().zip(&self.bases).map(|(point, base)| point.position - *base).collect();
        Ok(Displacement { offsets, alphas: self.points.iter().map(|point| point.alpha).collect(), ..self.displacement })
    }

    /// The indices of the points round its edge, in order, with the first again at the end.
    fn outline(&self) -> Vec<usize> {
        let (side, last) = (self.displacement.side(), self.displacement.side() - 1);
        let down = (0..last).map(|row| row * side + last);
        let (back, up) = ((1..side).rev().map(|column| last * side + column), (0..side).rev().map(|row| row * side));
        (0..last).chain(down).chain(back).chain(up).collect()
    }

    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        let side = self.displacement.side();
        let (row, column) = (index / side, index % side);
        let all = [(row.wrapping_sub(1), column), (row + 1, column), (row, column.wrapping_sub(1)), (row, column + 1)];
        all.into_iter().filter(move |&(row, column)| row < side && column < side).map(move |(row, at)| row * side + at)
    }

    /// Puts each of its edge points that is on a seam with `leader` where the leader's edge is now. `anchor` gives the
    /// position by which a point is found to be on a seam.
    fn follow(&mut self, leader: &Self, anchor: Anchor) {
        let edge = leader.outline();
        for index in self.outline() {
            for ends in edge.windows(2) {
                let (distance, share) =
                    distance_to_segment(anchor(self, index), anchor(leader, ends[0]), anchor(leader, ends[1]));
                let [from, to] = [ends[0], ends[1]].map(|end| leader.points[end]);
                let position = from.position.lerp(to.position, share);
                let alpha = from.alpha + (to.alpha - from.alpha) * share;
                let own = &mut self.points[index];
                // Rounding alone must not make an edit of a grid that the stroke has not reached.
                if distance <= ON_SEAM
                    && (!own.position.abs_diff_eq(position, 1e-6) || (own.alpha - alpha).abs() > 1e-6)
                {
                    *own = Point { position, alpha };
                }
            }
        }
    }
}

type Anchor = fn(&Grid, usize) -> DVec3;

/// The points of a finer grid go on to the edge of a coarser one, which has no points there to meet them with.
fn shut_seams(grids: &mut [Grid], anchor: Anchor, leads: impl Fn(&Grid) -> bool) {
    let bounds = |grid: &Grid| (0..grid.bases.len()).map(|at| anchor(grid, at)).collect::<Bounds>().grown(ON_SEAM);
    let bounds: Vec<Bounds> = grids.iter().map(bounds).collect();
    let cell = |grid: &Grid| grid.bases[0].distance(grid.bases[grid.displacement.side() + 1]);
    let mut order: Vec<usize> = (0..grids.len()).collect();
    order.sort_by(|&a, &b| leads(&grids[b]).cmp(&leads(&grids[a])).then(cell(&grids[b]).total_cmp(&cell(&grids[a]))));
    for (rank, &follower) in order.iter().enumerate() {
        for &leader in order[..rank].iter().filter(|&&leader| bounds[leader].touches(bounds[follower])) {
            if let Ok([follower, leader]) = grids.get_disjoint_mut([follower, leader])
                && !follower.is_fixed
            {
                follower.follow(leader, anchor);
            }
        }
    }
}

/// Joins the last `new_count` of `grids`, which are flat, to the others wherever their faces share an edge.
pub fn join(grids: &mut [Grid], new_count: usize) {
    let anchor: Anchor = |grid, index| grid.bases[index];
    let (old, new) = grids.split_at_mut(grids.len() - new_count);
    let bounds = |grid: &Grid| grid.bases.iter().copied().collect::<Bounds>().grown(ON_SEAM);
    for leader in old.iter() {
        let near = bounds(leader);
        new.iter_mut().filter(|grid| bounds(grid).touches(near)).for_each(|grid| grid.follow(leader, anchor));
    }
    if grids.iter().any(Grid::is_changed) {
        shut_seams(grids, anchor, |grid| grid.is_fixed);
    }
}

impl Stroke {
    fn weight(&self, point: DVec3) -> f64 {
        let nearness = (1.0 - point.distance(self.centre) / self.radius).max(0.0);
        nearness * nearness * (3.0 - 2.0 * nearness)
    }

    pub fn apply(&self, grids: &mut [Grid]) -> Result<(), Refusal> {
        let (Effect::Raise(amount) | Effect::Smooth(amount) | Effect::Blend(amount)) = self.effect;
        if !(amount.is_finite() && self.centre.is_finite() && self.radius > 0.0 && self.direction.is_normalized()) {
            return Err(Refusal::Numbers);
        }
        let key = |point: DVec3| (point / ON_SEAM).round().as_i64vec3();
        // The sum and the count of the heights of each point's neighbours, on both sides of a seam.
        let mut heights: FxHashMap<I64Vec3, (f64, f64)> = FxHashMap::default();
        for grid in grids.iter().filter(|_| matches!(self.effect, Effect::Smooth(_))) {
            for (index, point) in grid.before.iter().enumerate() {
                let (sum, count) = heights.entry(key(point.position)).or_default();
                for neighbour in grid.neighbours(index) {
                    (*sum, *count) = (*sum + grid.before[neighbour].position.dot(self.direction), *count + 1.0);
                }
            }
        }
        for point in grids.iter_mut().filter(|grid| !grid.is_fixed).flat_map(|grid| &mut grid.points) {
            let weight = self.weight(point.position);
            match self.effect {
                _ if weight == 0.0 => {}
                Effect::Raise(height) => point.position += self.direction * height * weight,
                Effect::Blend(share) => point.alpha = (point.alpha + 255.0 * share * weight).clamp(0.0, 255.0),
                Effect::Smooth(share) => {
                    let (own, (sum, count)) = (point.position.dot(self.direction), heights[&key(point.position)]);
                    // With the point's own height in the mean, a full stroke cannot overshoot.
                    let mean = (sum / count + own) / 2.0;
                    point.position += self.direction * (mean - own) * share.clamp(0.0, 1.0) * weight;
                }
            }
        }
        shut_seams(grids, |grid, index| grid.before[index].position, |grid| grid.is_fixed);
        Ok(())
    }
}
