//! Finds the players, and moves them and other bodies at a jump.

use godot::prelude::*;

use super::LevelContext;
use crate::engine::convert::{active, alive};
use crate::engine::script::{self, name};
use crate::entity::motion::{self, Velocity};

pub const PLAYER_GROUP: &str = "player";

/// In the tree's order. A branch of the tree that has its own multiplayer API is another game, with its own players.
pub fn all(context: &LevelContext) -> Vec<Gd<Node>> {
    let Some(root) = context.root().filter(|root| root.is_inside_tree()) else { return Vec::new() };
    let group = root.get_tree_or_null().map(|tree| tree.get_nodes_in_group(PLAYER_GROUP)).unwrap_or_default();
    let multiplayer = root.get_multiplayer();
    group.iter_shared().filter(|node| active(node).is_some() && node.get_multiplayer() == multiplayer).collect()
}

pub fn all_3d(context: &LevelContext) -> Vec<Gd<Node3D>> {
    all(context).into_iter().filter_map(|node| node.try_cast().ok()).collect()
}

/// Moves `body` to `destination`, which is in global space and upright, and gives it `velocity`.
pub fn teleport(body: &Gd<Node3D>, destination: Transform3D, velocity: Vector3) {
    if script::hook(body, name!(c"_teleported_to"), &[destination.to_variant()]).is_none()
        && let Some(mut body) = alive(body).filter(|body| body.is_inside_tree())
    {
        let rotation = Vector3 { y: yaw(destination.basis), ..body.get_global_rotation() };
        body.set_global_position(destination.origin);
        body.set_global_rotation(rotation);
    }
    let Some(mut body) = alive(body) else { return };
    // A player need not be one of the engine's bodies.
    if body.get(name!(c"velocity")).get_type() == VariantType::VECTOR3 {
        script::set(body.clone(), name!(c"velocity"), &velocity.to_variant());
    } else {
        motion::set_velocity(&body, Velocity { linear: velocity, ..motion::velocity(&body) });
    }
    if body.is_instance_valid() {
        body.reset_physics_interpolation();
    }
}

pub fn announce_teleport(context: &LevelContext, body: &Gd<Node3D>, destination: Transform3D, velocity: Vector3) {
    if let Some((mut root, body)) = context.root().zip(alive(body)) {
        root.emit_signal(
            name!(c"body_teleported"),
            &[body.to_variant(), destination.to_variant(), velocity.to_variant()],
        );
    }
}

/// The angle about the vertical by which `basis` is turned, in radians.
pub fn yaw(basis: Basis) -> f32 {
    let back = basis.col_c();
    back.x.atan2(back.z)
}
