//! Reads and sets the velocity and the place of a node, whichever kind of body it is.

use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{CharacterBody3D, PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use crate::engine::convert::alive;

/// In global space. Only a rigid body has an angular velocity.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Velocity {
    pub linear: Vector3,
    pub angular: Vector3,
}

pub fn velocity(node: &Gd<Node3D>) -> Velocity {
    if let Ok(body) = node.clone().try_cast::<RigidBody3D>() {
        return Velocity { linear: body.get_linear_velocity(), angular: body.get_angular_velocity() };
    }
    let linear = node.clone().try_cast::<CharacterBody3D>().map(|body| body.get_velocity()).unwrap_or_default();
    Velocity { linear, angular: Vector3::ZERO }
}

pub fn set_velocity(node: &Gd<Node3D>, velocity: Velocity) {
    let Some(node) = alive(node) else { return };
    if let Ok(mut body) = node.clone().try_cast::<RigidBody3D>() {
        body.set_linear_velocity(velocity.linear);
        body.set_angular_velocity(velocity.angular);
        body.set_sleeping(false);
    } else if let Ok(mut body) = node.try_cast::<CharacterBody3D>() {
        body.set_velocity(velocity.linear);
    }
}

/// Tells physics that the node has jumped to where it is. Otherwise a kinematic body would get there during the next
/// step, at a speed that throws whatever it touches, and areas would find it in its former place for one more frame.
pub fn finish_jump(node: &Gd<Node3D>) {
    let Some(mut node) = alive(node).filter(|node| node.is_inside_tree()) else { return };
    node.force_update_transform();
    node.reset_physics_interpolation();
    let Some(body) = alive(&node).and_then(|node| node.try_cast::<PhysicsBody3D>().ok()) else { return };
    let (mut server, rid) = (PhysicsServer3D::singleton(), body.get_rid());
    if server.body_get_mode(rid) == BodyMode::KINEMATIC {
        // A static body takes a transform at once. Godot Physics looks for its overlaps only after a kinematic one gets it.
        for mode in [BodyMode::STATIC, BodyMode::KINEMATIC] {
            server.body_set_mode(rid, mode);
            server.body_set_state(rid, BodyState::TRANSFORM, &body.get_global_transform().to_variant());
        }
    }
}

pub fn is_on_floor(node: &Gd<Node3D>) -> bool {
    node.clone().try_cast::<CharacterBody3D>().is_ok_and(|body| body.is_on_floor())
}

/// Brings a character's `is_on_floor`, and the platform that it rides, up to date after a jump, and leaves it where it
/// is. Only a move sets those.
pub fn find_floor(node: &Gd<Node3D>, was_on_floor: bool) {
    /// In metres. A lift that is going down is one step ahead of its rider.
    const MIN_SNAP_LENGTH: f32 = 1.0;
    let Some(mut body) = alive(node).and_then(|node| node.try_cast::<CharacterBody3D>().ok()) else { return };
    let (mut server, rid) = (PhysicsServer3D::singleton(), body.get_rid());
    if !server.body_get_space(rid).is_valid() {
        return;
    }
    let (transform, velocity, snap_length) = (body.get_transform(), body.get_velocity(), body.get_floor_snap_length());
    if body.is_on_floor() {
        // A move that hits nothing makes it forget its floor.
        server.body_set_collision_mask(rid, 0);
        body.move_and_slide();
        server.body_set_collision_mask(rid, body.get_collision_mask());
        body.set_transform(transform);
    }
    if was_on_floor {
        body.set_floor_snap_length(snap_length.max(MIN_SNAP_LENGTH));
        body.apply_floor_snap();
        body.set_floor_snap_length(snap_length);
        body.set_transform(transform);
    }
    body.set_velocity(velocity);
}
