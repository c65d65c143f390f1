use glam::DVec3;
use hammerite_map::{Plane, limits, steps};
use smallvec::SmallVec;

use crate::Bounds;

/// Map units. A point this near a plane is on it.
pub(crate) const ON_PLANE: f64 = 1e-4;
/// An edge shorter than this many map units is rounding error.
const SHORTEST_EDGE: f64 = 1e-3;
/// Adding this rounds a number to an integer. `round` and `floor` would be library calls on baseline x86-64.
pub(crate) const ROUNDING_BIAS: f64 = (3u64 << 51) as f64;

/// A convex polygon, clockwise seen from the front.
#[derive(Debug, Default, PartialEq)]
pub struct Winding(pub SmallVec<[DVec3; 4]>);

impl Clone for Winding {
    /// The derived `clone` would push the corners one by one, which is slower.
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

/// Where a winding lies with respect to a plane.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Front,
    Back,
    On,
    Across,
}

/// Whether an edge whose ends are at these heights passes through the plane.
fn crosses(from: f64, to: f64, tolerance: f64) -> bool {
    (from < -tolerance) & (to > tolerance) | (from > tolerance) & (to < -tolerance)
}

/// Every coordinate on a grid of eighths comes out exact.
pub fn snapped(point: DVec3) -> DVec3 {
    const GRID: f64 = 8.0;
    let snapped = (point * GRID + ROUNDING_BIAS - ROUNDING_BIAS) / GRID;
    DVec3::select((snapped - point).abs().cmplt(DVec3::splat(ON_PLANE / 10.0)), snapped, point)
}

impl Winding {
    /// Returns a square on `plane` that is larger than any map.
    pub(crate) fn whole(plane: Plane) -> Self {
        let (right, up) = plane.axes();
        let (right, up) = (right * limits::COORDINATE * 4.0, up * limits::COORDINATE * 4.0);
        let centre = plane.normal * plane.distance;
        Self(SmallVec::from_buf([centre - right + up, centre + right + up, centre + right - up, centre - right - up]))
    }

    #[inline]
    pub(crate) fn side(&self, plane: Plane, tolerance: f64) -> Side {
        steps::add(self.0.len());
        let (mut front, mut back) = (false, false);
        for &point in &self.0 {
            let height = plane.height(point);
            front |= height > tolerance;
            back |= height < -tolerance;
        }
        match (front, back) {
            (true, true) => Side::Across,
            (true, false) => Side::Front,
            (false, true) => Side::Back,
            (false, false) => Side::On,
        }
    }

    /// The part that is behind `plane`.
    pub(crate) fn clipped(&self, plane: Plane) -> Self {
        let mut kept = Self::default();
        self.clip_into(plane, &mut kept);
        kept
    }

    /// Like [`Self::clipped`], but reuses an existing allocation.
    pub(crate) fn clip_into(&self, plane: Plane, Self(kept): &mut Self) {
        kept.clear();
        let Some(&(mut from)) = self.0.last() else { return };
        let mut from_height = plane.height(from);
        for &to in &self.0 {
            let to_height = plane.height(to);
            if crosses(from_height, to_height, ON_PLANE) {
                kept.push(from + (to - from) * (from_height / (from_height - to_height)));
            }
            if to_height <= ON_PLANE {
                kept.push(to);
            }
            (from, from_height) = (to, to_height);
        }
    }

    /// The parts in front of `plane` and behind it, which share their new corners exactly.
    pub(crate) fn split(&self, plane: Plane, tolerance: f64) -> [Self; 2] {
        let [mut front, mut back] = [SmallVec::new(), SmallVec::new()];
        let mut from = self.0.last().copied().unwrap_or_default();
        let mut from_height = plane.height(from);
        for &to in &self.0 {
            let to_height = plane.height(to);
            if crosses(from_height, to_height, tolerance) {
                let crossing = from + (to - from) * (from_height / (from_height - to_height));
                front.push(crossing);
                back.push(crossing);
            }
            if to_height >= -tolerance {
                front.push(to);
            }
            if to_height <= tolerance {
                back.push(to);
            }
            (from, from_height) = (to, to_height);
        }
        [Self(front), Self(back)]
    }

    /// Whether it is no more than about `width` across at its narrowest.
    pub(crate) fn is_sliver(&self, width: f64) -> bool {
        let bounds = self.bounds();
        self.0.len() < 3
            || self.area_vector().length_squared() <= 4.0 * width * width * bounds.min.distance_squared(bounds.max)
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.0.iter().copied().collect()
    }

    /// Returns a normal whose length is twice the area.
    fn area_vector(&self) -> DVec3 {
        self.triangles().map(|[a, b, c]| (b - a).cross(c - a)).sum()
    }

    /// Snaps coordinates that are almost on the grid, and removes edges of zero length.
    pub(crate) fn snap_and_dedup(&mut self) {
        self.0.iter_mut().for_each(|point| *point = snapped(*point));
        let is_same = |a: DVec3, b: DVec3| a.distance_squared(b) < SHORTEST_EDGE * SHORTEST_EDGE;
        self.0.dedup_by(|a, b| is_same(*a, *b));
        while let [first, .., last] = self.0[..]
            && is_same(first, last)
        {
            self.0.pop();
        }
    }

    /// The smallest winding that holds `points`, which must lie on `plane`.
    pub(crate) fn around(mut points: Vec<DVec3>, plane: Plane) -> Self {
        let (right, up) = plane.axes();
        // Points that are in line with `up` must compare equal, whatever their rounding.
        let across = |point: &DVec3| (right.dot(*point) / SHORTEST_EDGE).round();
        points.sort_by(|a, b| across(a).total_cmp(&across(b)).then(up.dot(*a).total_cmp(&up.dot(*b))));
        let mut corners = SmallVec::<[DVec3; 4]>::new();
        for _ in 0..2 {
            let first = corners.len();
            for &point in &points {
                while let [.., a, b] = corners[first..]
                    && (b - a).cross(point - a).dot(plane.normal) >= -ON_PLANE
                {
                    corners.pop();
                }
                corners.push(point);
            }
            corners.pop();
            points.reverse();
        }
        Self(corners)
    }

    /// Each edge's plane, which faces outward. `normal` is that of the winding's front.
    pub(crate) fn edge_planes(&self, normal: DVec3) -> impl Iterator<Item = Plane> {
        let edges = self.0.iter().zip(self.0.iter().cycle().skip(1));
        edges.filter_map(move |(&from, &to)| {
            let outward = normal.cross(to - from).try_normalize()?;
            Some(Plane { normal: outward, distance: outward.dot(from) })
        })
    }

    /// Corner indices of a fan that covers it.
    pub fn fan(&self) -> impl Iterator<Item = [usize; 3]> + use<> {
        (2..self.0.len()).map(|corner| [0, corner - 1, corner])
    }

    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.fan().map(|corners| corners.map(|corner| self.0[corner]))
    }

    pub fn area(&self) -> f64 {
        self.area_vector().length() / 2.0
    }

    /// The mean of its corners.
    pub fn centre(&self) -> DVec3 {
        self.0.iter().sum::<DVec3>() / self.0.len().max(1) as f64
    }
}
