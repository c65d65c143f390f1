use hammerite_map::{Brush, Plane, limits};
use smallvec::SmallVec;

use crate::Bounds;
use crate::winding::{ON_PLANE, Side, Winding};

/// Past this, cutting in the order of the file could take cubic time.
const MANY_FACES: usize = 64;

/// The closed shape that a brush's planes cut out.
#[derive(Clone, Debug)]
pub struct Solid {
    /// In the order of the faces. A face that bounds nothing has none.
    pub polygons: Vec<Polygon>,
    pub bounds: Bounds,
}

#[derive(Clone, Debug)]
pub struct Polygon {
    /// Its place among the brush's faces.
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
        let planes: SmallVec<[(usize, Plane); 8]> =
            brush.faces.iter().enumerate().filter_map(|(i, face)| Some((i, face.plane()?))).collect();
        let mut polygons: Vec<Polygon> = Vec::with_capacity(planes.len());
        let mut cutters = planes.clone();
        for &(face, plane) in &planes {
            if planes.len() > MANY_FACES {
                if polygons.iter().any(|earlier| earlier.plane == plane) {
                    continue;
                }
                // A face's neighbours cut it to size, or away, before far planes can give it corners by the hundred.
                let turn = |cutter: &Plane| cutter.normal.distance_squared(plane.normal);
                cutters.sort_by(|a, b| turn(&a.1).total_cmp(&turn(&b.1)));
            }
            let Some(winding) = cut_out(face, plane, &cutters) else { continue };
            let repeats = |earlier: &Polygon| {
                earlier.plane.normal.dot(plane.normal) > 0.999
                    && winding.side(earlier.plane, ON_PLANE) == Side::On
                    && earlier.winding.side(plane, ON_PLANE) == Side::On
            };
            if !polygons.iter().any(repeats) {
                polygons.push(Polygon { face, plane, winding });
            }
        }
        let corners = || polygons.iter().flat_map(|polygon| &polygon.winding.0).copied();
        // Written so that a NaN fails it too.
        if !corners().all(|corner| corner.abs().cmple(glam::DVec3::splat(limits::COORDINATE)).all()) {
            return Err(SolidError::Open);
        }
        let bounds = corners().collect();
        let solid = Self { polygons, bounds };
        if solid.polygons.len() < 4 || solid.volume() < 1e-9 {
            return Err(SolidError::Empty);
        }
        Ok(solid)
    }

    pub fn area(&self) -> f64 {
        self.polygons.iter().map(|polygon| polygon.winding.area()).sum()
    }

    pub fn volume(&self) -> f64 {
        let inside = self.bounds.centre();
        self.polygons.iter().map(|polygon| -polygon.plane.height(inside) * polygon.winding.area() / 3.0).sum()
    }
}

fn cut_out(face: usize, plane: Plane, planes: &[(usize, Plane)]) -> Option<Winding> {
    let mut winding = Winding::whole(plane);
    for &(_, cutter) in planes.iter().filter(|&&(other, _)| other != face) {
        match winding.side(cutter, ON_PLANE) {
            Side::Across => winding = winding.clipped(cutter),
            Side::Front => return None,
            Side::On | Side::Back => {}
        }
    }
    winding.tidy();
    (winding.0.len() >= 3).then_some(winding)
}
