//! Converts between a transform with its velocity and the record that stores them.

use godot::prelude::*;
use hammerite_state::Place;

use crate::entity::motion::Velocity;

/// It leaves out the parts of `transform` that are as in `rest`.
pub fn capture(transform: Transform3D, rest: Option<Transform3D>, velocity: Velocity) -> Place {
    let Transform3D { origin, basis } = transform;
    Place {
        position: rest.is_none_or(|rest| rest.origin != origin).then(|| origin.to_array()),
        basis: rest.is_none_or(|rest| rest.basis != basis).then(|| basis.rows.map(|row| row.to_array())),
        velocity: velocity.linear.to_array(),
        angular_velocity: velocity.angular.to_array(),
        is_on_floor: false,
    }
}

/// `None` if no body can be there.
pub fn transform(place: &Place, rest: Transform3D) -> Option<Transform3D> {
    let basis = place.basis.map_or(rest.basis, |rows| Basis { rows: rows.map(Vector3::from_array) });
    let origin = place.position.map_or(rest.origin, Vector3::from_array);
    (place.is_possible() && basis.determinant() != 0.0).then_some(Transform3D { basis, origin })
}

pub fn velocity(place: &Place) -> Velocity {
    Velocity { linear: Vector3::from_array(place.velocity), angular: Vector3::from_array(place.angular_velocity) }
}
