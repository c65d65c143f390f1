//! Computes smooth normals across faces, including faces of different brushes.

use std::sync::Arc;

use glam::DVec3;
use hammerite_map::{Plane, steps};
use smallvec::SmallVec;

use super::{BrushCsg, Piece};
use crate::Winding;
use crate::brush::BrushShape;
use crate::weld::SAME_POINT;

/// A corner with more faces than this is not smoothed, because that would take quadratic time.
const MAX_FACES_AT_A_CORNER: usize = 256;

/// The smoothing settings of a face.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Smoothing {
    /// The cosines of the largest angles that are smoothed, for convex and for concave edges.
    pub cosines: Option<[f64; 2]>,
    /// VMF smoothing groups.
    pub groups: u32,
}

impl Smoothing {
    /// Angles are between normals, in degrees.
    pub fn by_angle(ridge: f64, valley: f64) -> Self {
        // The tolerance lets an angle of exactly the limit pass.
        Self {
            cosines: Some([ridge, valley].map(|angle| angle.clamp(0.0, 180.0).to_radians().cos() - 1e-6)),
            groups: 0,
        }
    }

    /// The angle for convex edges that it was made with.
    pub fn angle(self) -> Option<f64> {
        let degrees = (self.cosines?[0] + 1e-6).clamp(-1.0, 1.0).acos().to_degrees();
        Some((degrees * 1e4).round() / 1e4)
    }
}

/// The normals at the corners of a whole side, so that cutting it does not change how it is shaded.
#[derive(PartialEq)]
pub struct Shading {
    corners: Winding,
    normals: Vec<DVec3>,
}

impl Shading {
    pub fn at(&self, point: DVec3, flat: DVec3) -> DVec3 {
        let weigh = |corners: [usize; 3]| {
            let [a, b, c] = corners.map(|corner| self.corners.0[corner] - point);
            let areas = DVec3::from_array([c.cross(b), a.cross(c), b.cross(a)].map(|area| area.dot(flat)));
            Some((areas / areas.element_sum(), corners)).filter(|(weights, _)| weights.is_finite())
        };
        let best = self.corners.fan().filter_map(weigh).max_by(|a, b| a.0.min_element().total_cmp(&b.0.min_element()));
        let mix = |(weights, corners): (DVec3, [usize; 3])| {
            (0..3).map(|at| self.normals[corners[at]] * weights[at].max(0.0)).sum::<DVec3>()
        };
        best.map(mix).and_then(DVec3::try_normalize).unwrap_or(flat)
    }
}

/// One corner of a smoothed side.
struct Corner<'a> {
    point: DVec3,
    index: usize,
    winding: &'a Winding,
    plane: Plane,
    smoothing: Smoothing,
}

impl Corner<'_> {
    fn angle(&self) -> f64 {
        let corners = &self.winding.0;
        let [before, after] = [corners.len() - 1, 1]
            .map(|step| (corners[(self.index + step) % corners.len()] - self.point).normalize_or_zero());
        before.dot(after).clamp(-1.0, 1.0).acos()
    }

    fn joins(&self, other: &Self) -> bool {
        let by_angle = self.smoothing.cosines.zip(other.smoothing.cosines).is_some_and(|(mine, theirs)| {
            let is_valley = usize::from(self.plane.height(other.winding.centre()) > SAME_POINT);
            self.plane.normal.dot(other.plane.normal) >= mine[is_valley].max(theirs[is_valley])
        });
        by_angle || self.smoothing.groups & other.smoothing.groups != 0
    }

    /// Whether the two faces are back to back where two brushes meet. Such interior faces must not affect the normals.
    fn backs_onto(&self, other: &Self) -> bool {
        let corners = &self.winding.0;
        let holds = |point: DVec3| {
            let mut edges = corners.iter().zip(corners.iter().cycle().skip(1));
            edges.all(|(&from, &to)| (point - from).cross(to - from).dot(self.plane.normal) >= 0.0)
        };
        self.plane.normal.dot(other.plane.normal) < -0.9999 && holds(other.winding.centre())
    }
}

fn corners_of(shape: &BrushShape, side: usize) -> impl Iterator<Item = Corner<'_>> {
    let (winding, smoothing) = (shape.winding(side), shape.smoothing(side));
    let is_smoothed = smoothing != Smoothing::default() && shape.surface_key(side).is_some() && winding.0.len() >= 3;
    let (plane, count) = (shape.solid.polygons[side].plane, if is_smoothed { winding.0.len() } else { 0 });
    (0..count).map(move |index| Corner { point: winding.0[index], index, winding, plane, smoothing })
}

pub fn is_wanted(shape: &BrushShape, pieces: &[Piece]) -> bool {
    pieces.iter().any(|piece| shape.smoothing(piece.side) != Smoothing::default())
}

/// Returns the shading of each smoothed side of the brush that has `pieces`.
pub fn shadings(csg: &BrushCsg, pieces: &[Piece]) -> Vec<Option<Arc<Shading>>> {
    let brush = &csg.brushes[csg.owner];
    if !is_wanted(brush, pieces) {
        return Vec::new();
    }
    let (before, after) = csg.near.split_at(csg.near.partition_point(|&&(other, _)| other < csg.owner));
    let shapes = before
        .iter()
        .map(|it| it.0)
        .chain([csg.owner])
        .chain(after.iter().map(|it| it.0))
        .map(|index| &csg.brushes[index]);
    let (bounds, mut all) = (brush.bounds.grown(SAME_POINT), Vec::with_capacity(64));
    for shape in shapes {
        for side in 0..shape.materials.len() {
            all.extend(corners_of(shape, side).filter(|corner| bounds.contains(corner.point)));
        }
    }
    all.sort_by(|a, b| a.point.x.total_cmp(&b.point.x));

    let normal = |own: Corner| {
        let from = &all[all.partition_point(|corner| corner.point.x < own.point.x - SAME_POINT)..];
        let window = from.iter().take_while(|corner| corner.point.x <= own.point.x + SAME_POINT);
        let meeting = window.filter(|corner| corner.point.distance_squared(own.point) <= SAME_POINT * SAME_POINT);
        let meeting: SmallVec<[&Corner; 24]> = meeting.take(MAX_FACES_AT_A_CORNER + 1).collect();
        let is_inner = |corner: &Corner| {
            steps::add(meeting.len());
            meeting.iter().any(|other| corner.backs_onto(other))
        };
        if meeting.len() > MAX_FACES_AT_A_CORNER || is_inner(&own) {
            return own.plane.normal;
        }
        let joined = meeting.iter().filter(|other| std::ptr::eq(other.winding, own.winding) || own.joins(other));
        let sum: DVec3 = joined.filter(|other| !is_inner(other)).map(|other| other.plane.normal * other.angle()).sum();
        sum.normalize_or(own.plane.normal)
    };
    let mut shadings = vec![None; brush.materials.len()];
    for side in pieces.chunk_by(|a, b| a.side == b.side).map(|run| run[0].side) {
        let normals: Vec<DVec3> = corners_of(brush, side).map(normal).collect();
        let flat = brush.solid.polygons[side].plane.normal;
        if normals.iter().any(|normal| !normal.abs_diff_eq(flat, 1e-9)) {
            shadings[side] = Some(Arc::new(Shading { corners: brush.winding(side).clone(), normals }));
        }
    }
    shadings
}
