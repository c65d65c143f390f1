//! Normals that run smoothly from face to face, across brushes too.

use glam::DVec3;
use smallvec::SmallVec;

use crate::mesh::Facet;
use crate::weld::{SAME_POINT, Welder};

/// More faces than this at one corner would take quadratic time, and only junk has them.
const MOST_FACES_AT_A_CORNER: usize = 256;

/// How a face asks to be smoothed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Smoothing {
    /// The cosines of the widest angles, over a ridge and in a valley.
    pub cosines: Option<[f64; 2]>,
    /// VMF smoothing groups.
    pub groups: u32,
}

impl Smoothing {
    /// Angles are between normals, in degrees.
    pub fn by_angle(ridge: f64, valley: f64) -> Self {
        // The slack lets an angle of exactly the limit pass.
        Self {
            cosines: Some([ridge, valley].map(|angle| angle.clamp(0.0, 180.0).to_radians().cos() - 1e-6)),
            groups: 0,
        }
    }
}

fn joins(a: &Facet, b: &Facet, b_centre: DVec3) -> bool {
    let by_angle = a.smoothing.cosines.zip(b.smoothing.cosines).is_some_and(|(mine, theirs)| {
        let is_valley = usize::from(a.plane.height(b_centre) > SAME_POINT);
        a.plane.normal.dot(b.plane.normal) >= mine[is_valley].max(theirs[is_valley])
    });
    by_angle || a.smoothing.groups & b.smoothing.groups != 0
}

/// Fills in `normals` of each facet that asks for smoothing.
pub fn smooth(facets: &mut [Facet]) {
    let mut welder = Welder::new(SAME_POINT);
    // At each point: the facet, its corner, and the angle that it spans there.
    let mut meetings: Vec<SmallVec<[(u32, u32, f64); 4]>> = Vec::new();
    let mut centres = vec![DVec3::ZERO; facets.len()];
    for (index, facet) in facets.iter_mut().enumerate().filter(|(_, facet)| facet.smoothing != Smoothing::default()) {
        let corners = &facet.winding.0;
        for (corner, &point) in corners.iter().enumerate() {
            let [before, after] = [corners.len() - 1, 1]
                .map(|step| (corners[(corner + step) % corners.len()] - point).normalize_or_zero());
            let place = welder.weld(point);
            meetings.resize_with(welder.points.len(), SmallVec::new);
            meetings[place].push((index as u32, corner as u32, before.dot(after).clamp(-1.0, 1.0).acos()));
        }
        centres[index] = facet.winding.centre();
        facet.normals = vec![facet.plane.normal; corners.len()];
    }
    for meeting in meetings.iter().filter(|meeting| (2..=MOST_FACES_AT_A_CORNER).contains(&meeting.len())) {
        // Where two brushes abut, their faces stand back to back inside the shape, and must not bend its outside.
        let normal = |facet: u32| facets[facet as usize].plane.normal;
        let is_inner = |facet: u32| {
            meeting.iter().any(|&(other, ..)| {
                normal(other).dot(normal(facet)) < -0.9999 && overlap(&facets[facet as usize], centres[other as usize])
            })
        };
        let outer: SmallVec<[_; 8]> = meeting.iter().copied().filter(|&(facet, ..)| !is_inner(facet)).collect();
        for &(index, corner, _) in &outer {
            let facet = &facets[index as usize];
            let joined = outer.iter().filter(|&&(other, ..)| {
                other == index || joins(facet, &facets[other as usize], centres[other as usize])
            });
            let sum: DVec3 = joined.map(|&(other, _, angle)| facets[other as usize].plane.normal * angle).sum();
            facets[index as usize].normals[corner as usize] = sum.normalize_or(facet.plane.normal);
        }
    }
}

/// Whether `point`, which is on the facet's plane, lies within the facet.
fn overlap(facet: &Facet, point: DVec3) -> bool {
    let corners = &facet.winding.0;
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    edges.into_iter().all(|(&from, &to)| (point - from).cross(to - from).dot(facet.plane.normal) >= 0.0)
}
