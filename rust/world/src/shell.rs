//! Shapes that let a box or a cylinder character slide over brushes under Godot Physics.
//!
//! That engine has no exact test of a cylinder against a convex hull, and often returns a wrong normal. Its tests
//! against boxes and triangles are exact. So a brush that is not a box gets a shell of triangles, and its hull is
//! shrunk to lie behind the shell, where it still makes the brush solid inside.
//!
//! The engine also treats any edge as a wall if it lies within a character's safe margin, level with its feet. On the
//! way up a ramp, that is the lower edge of the next brush. So each slope gets a second polygon, which reaches its full
//! height a little early and lifts the character over that edge.

use glam::DVec3;
use hammerite_map::Plane;

use crate::{Polygon, Solid, Space, Winding};

/// Metres between a shell and its hull: well over a character's default safe margin, which is 0.001.
const HULL_INSET: f64 = 0.004;
/// Metres by which the top of a slope is brought forward: just over the default safe margin, as rays hit it too.
const SLOPE_LEAD: f64 = 0.00125;
/// The upward part of the normal of a slope of 60 degrees, which is steeper than characters walk up.
const STEEPEST_SLOPE: f64 = 0.5;

/// Returns the solid shrunk to fit behind its shell, or `None` if too little would be left.
pub(crate) fn inset(solid: &Solid, space: Space) -> Option<Solid> {
    let thickness = solid.volume() / solid.area();
    let depth = (HULL_INSET * space.units_per_meter).min(thickness / 2.0);
    let moved = |polygon: &Polygon| (polygon.face, Plane { distance: polygon.plane.distance - depth, ..polygon.plane });
    Solid::from_planes(&Vec::from_iter(solid.polygons.iter().map(moved))).ok()
}

/// The second polygon of a slope. Its lowest corner stays, and the others move downhill at their own height.
pub(crate) fn lead_in(polygon: &Polygon, space: Space) -> Option<Winding> {
    let normal = polygon.plane.normal;
    if normal.z < STEEPEST_SLOPE {
        return None;
    }
    let downhill = normal.with_z(0.0).try_normalize()?;
    let bounds = polygon.winding.bounds();
    let (rise, lead) = (bounds.max.z - bounds.min.z, SLOPE_LEAD * space.units_per_meter);
    let run = rise * normal.z / normal.dot(downhill);
    if rise < lead || run < lead * 2.0 {
        return None;
    }
    let moved = |&corner: &DVec3| corner + downhill * lead * (corner.z - bounds.min.z) / rise;
    Some(Winding(polygon.winding.0.iter().map(moved).collect()))
}
