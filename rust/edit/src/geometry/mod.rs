//! Makes, cuts and reshapes single brushes and patches. A brush that comes out of it is valid.

mod carve;
mod hull;
pub mod patches;
mod primitive;
pub mod terrain;
pub mod transform;
pub mod uv;
pub mod wrap;

pub use carve::{clip, extrude, hollow, intersect, move_face, subtract};
use glam::DVec3;
use hammerite_map::{Brush, limits};
use hammerite_world::{Solid, SolidError};
pub use hull::{delete_vertices, is_among, merge, move_vertices, snap_vertices};
pub use primitive::{Primitive, PrimitiveShape};

use crate::Refusal;

/// Map units. Nothing thinner is made.
const MIN_THICKNESS: f64 = 1.0 / 64.0;

/// Takes the rounding out of a length that has been an `f32` in metres.
pub fn tidy(units: f64) -> f64 {
    let eighths = (units * 8.0).round() / 8.0;
    let is_on_grid = (eighths - units).abs() <= (units.abs() * 2e-7).max(1e-3);
    if is_on_grid { eighths + 0.0 } else { (units * 1e4).round() / 1e4 }
}

fn is_within_limits(point: DVec3) -> bool {
    point.abs().cmple(DVec3::splat(limits::COORDINATE)).all()
}

fn solid(brush: &Brush) -> Result<Solid, Refusal> {
    if brush.faces.len() > limits::FACES_PER_BRUSH {
        return Err(Refusal::TooManyFaces);
    }
    let solid = Solid::new(brush).map_err(|error| match error {
        SolidError::Empty => Refusal::Flat,
        SolidError::Open => Refusal::TooFar,
    })?;
    // For a slab, this is its thickness.
    if 2.0 * solid.volume() / solid.area() < MIN_THICKNESS { Err(Refusal::Flat) } else { Ok(solid) }
}

/// The solid of a brush that is about to get other faces.
fn solid_to_reshape(brush: &Brush) -> Result<Solid, Refusal> {
    if brush.faces.iter().any(|face| face.displacement.is_some()) {
        return Err(Refusal::Displacement);
    }
    Solid::new(brush).map_err(|_| Refusal::Invalid)
}

/// The brush without the faces that bound nothing, if it is valid.
fn validated(mut brush: Brush) -> Result<Brush, Refusal> {
    let bounding = solid(&brush)?.polygons;
    if bounding.len() < brush.faces.len() {
        brush.faces = bounding.iter().map(|polygon| brush.faces[polygon.face].clone()).collect();
        solid(&brush)?;
    }
    Ok(brush)
}
