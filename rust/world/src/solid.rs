use glam::DVec3;
use hammerite_map::{Brush, Plane, limits};
use smallvec::SmallVec;

use crate::Bounds;
use crate::winding::{ON_PLANE, Side, Winding, snapped};

/// With more faces than this, clipping in the file's order could take cubic time.
const MANY_FACES: usize = 64;

/// The closed shape that a brush's planes cut out.
#[derive(Clone, Debug)]
pub struct Solid {
    /// The polygons are in the order of the faces. A redundant face has no polygon.
    pub polygons: Vec<Polygon>,
    pub bounds: Bounds,
}

#[derive(Clone, Debug)]
pub struct Polygon {
    /// The index into the brush's faces.
    pub face: usize,
    pub plane: Plane,
    pub winding: Winding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolidError {
    #[error("its faces enclose nothing")]
    Empty,
    #[error("it is open on one side, or reaches past {} units", limits::COORDINATE)]
    Open,
}

impl Solid {
    pub fn new(brush: &Brush) -> Result<Self, SolidError> {
        let planes = distinct_planes(brush);
        match Self::axis_aligned_box(&planes) {
            Some(solid) => Ok(solid),
            None => Self::from_planes(&planes),
        }
    }

    /// Each plane comes with the index of its face.
    pub(crate) fn from_planes(planes: &[(usize, Plane)]) -> Result<Self, SolidError> {
        let mut polygons: Vec<Polygon> = Vec::with_capacity(planes.len());
        let (mut cutters, mut scratch) =
            (SmallVec::<[_; 8]>::from_slice(planes), [(); 2].map(|()| Winding(SmallVec::with_capacity(12))));
        for &(face, plane) in planes {
            if planes.len() > MANY_FACES {
                // Clipping by the most similar planes first keeps the others from adding hundreds of temporary corners.
                let turn = |cutter: &Plane| cutter.normal.distance_squared(plane.normal);
                cutters.sort_by(|a, b| turn(&a.1).total_cmp(&turn(&b.1)));
            }
            polygons.extend(face_winding(face, plane, &cutters, &mut scratch).map(|winding| Polygon {
                face,
                plane,
                winding,
            }));
        }
        let corners = || polygons.iter().flat_map(|polygon| &polygon.winding.0).copied();
        // Written so that a NaN fails it too.
        if !corners().all(|corner| corner.abs().cmple(DVec3::splat(limits::COORDINATE)).all()) {
            return Err(SolidError::Open);
        }
        let bounds = corners().collect();
        let solid = Self { polygons, bounds };
        if solid.polygons.len() < 4 || solid.volume() < 1e-9 {
            return Err(SolidError::Empty);
        }
        Ok(solid)
    }

    /// A fast path for axis-aligned boxes, which most brushes are.
    fn axis_aligned_box(planes: &[(usize, Plane)]) -> Option<Self> {
        let axis_of = |plane: Plane| DVec3::AXES.iter().position(|&axis| axis == plane.normal.abs());
        let mut ends = [DVec3::NAN; 2];
        for &(_, plane) in <&[_; 6]>::try_from(planes).ok()? {
            let axis = axis_of(plane)?;
            ends[usize::from(plane.normal[axis] > 0.0)][axis] = plane.distance * plane.normal[axis];
        }
        let [min, max] = ends.map(snapped);
        let most = DVec3::splat(limits::COORDINATE);
        // A side that is missing fails this too.
        if !((max - min).cmpge(DVec3::splat(0.125)).all() && min.cmpge(-most).all() && max.cmple(most).all()) {
            return None;
        }
        let polygon = |&(face, plane): &(usize, Plane)| {
            let axis = plane.normal.abs().max_position();
            let [u, v] = [1, 2].map(|step| DVec3::AXES[(axis + step) % 3].cmpeq(DVec3::ONE));
            let (first, last, u, v) = if plane.normal[axis] > 0.0 { (max, min, v, u) } else { (min, max, u, v) };
            let corners = [
                first,
                DVec3::select(u, last, first),
                DVec3::select(u | v, last, first),
                DVec3::select(v, last, first),
            ];
            Polygon { face, plane, winding: Winding(SmallVec::from_buf(corners)) }
        };
        Some(Self { polygons: planes.iter().map(polygon).collect(), bounds: Bounds { min, max } })
    }

    pub fn area(&self) -> f64 {
        self.polygons.iter().map(|polygon| polygon.winding.area()).sum()
    }

    pub fn volume(&self) -> f64 {
        let inside = self.bounds.centre();
        self.polygons.iter().map(|polygon| -polygon.plane.height(inside) * polygon.winding.area() / 3.0).sum()
    }
}

/// Returns each plane with the index of its face. Of several coplanar faces, only the first is kept.
fn distinct_planes(brush: &Brush) -> SmallVec<[(usize, Plane); 8]> {
    const SAME_NORMAL: f64 = 1e-6;
    let mut planes = SmallVec::new();
    for (index, face) in brush.faces.iter().enumerate() {
        let Some(plane) = face.plane() else { continue };
        let is_same = |(_, earlier): &(usize, Plane)| {
            earlier.normal.abs_diff_eq(plane.normal, SAME_NORMAL) && earlier.height(face.points[1]).abs() <= ON_PLANE
        };
        if !planes.iter().any(is_same) {
            planes.push((index, plane));
        }
    }
    planes
}

/// Returns the plane to clip with. Two nearly parallel faces are within the tolerance of each other over a wide band,
/// so each would end at a different line and leave a hole. Both are therefore clipped by one plane that is
/// perpendicular to them at their crease.
fn stable_clip_plane(cutter: Plane, plane: Plane) -> Plane {
    let turn = cutter.normal - plane.normal;
    if !(1e-24..1e-3).contains(&turn.length_squared()) {
        return cutter;
    }
    Plane { normal: turn / turn.length(), distance: (cutter.distance - plane.distance) / turn.length() }
}

fn face_winding(face: usize, plane: Plane, planes: &[(usize, Plane)], scratch: &mut [Winding; 2]) -> Option<Winding> {
    let [mut winding, mut spare] = scratch.each_mut();
    winding.0.clear();
    winding.0.extend_from_slice(&Winding::whole(plane).0);
    for &(_, cutter) in planes.iter().filter(|&&(other, _)| other != face) {
        let cutter = stable_clip_plane(cutter, plane);
        match winding.side(cutter, ON_PLANE) {
            Side::Across => {
                winding.clip_into(cutter, spare);
                (winding, spare) = (spare, winding);
            }
            Side::Front => return None,
            Side::On | Side::Back => {}
        }
    }
    winding.snap_and_dedup();
    (winding.0.len() >= 3).then(|| winding.clone())
}
