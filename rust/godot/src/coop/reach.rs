//! Decides whether a player may use an entity.

use godot::classes::node::ProcessMode;
use godot::prelude::*;

use crate::document::HammeriteEntity;
use crate::engine::script::name;
use crate::level::wiring::{Parameter, Request};
use crate::level::{BuiltEntity, Level};

/// How far `point`, which is in global space, is from the entity's box where that is now.
fn distance(entity: &BuiltEntity, point: Vector3) -> Option<f32> {
    let host = entity.host()?;
    let node = host.active_node_3d().filter(|node| node.is_inside_tree())?;
    let (present, rest) = (node.get_global_transform(), host.rest_transform());
    if present.basis.determinant() == 0.0 || rest.basis.determinant() == 0.0 {
        return None;
    }
    // The box is where the map has the entity, so the point is taken there.
    let (aabb, to_rest) = (HammeriteEntity::get_aabb(entity.entity.clone()), rest * present.affine_inverse());
    let nearest = (to_rest * point).coord_max(aabb.position).coord_min(aabb.end());
    Some((to_rest.affine_inverse() * nearest).distance_to(point))
}

/// Calls the input `use`, if the entity's script has that method and the entity is within `reach` metres of the player.
/// Without such a method the input would mean `trigger`, which sets off relays and breaks walls.
pub fn try_to_use(level: &Level, entity: &BuiltEntity, player: &Gd<Node3D>, reach: f32) {
    let Some((host, node)) = entity.host().and_then(|host| Some((host.clone(), host.active_node()?))) else { return };
    let is_usable = node.has_method(name!(c"use")) && host.pause.process_mode(&node) != ProcessMode::DISABLED;
    let is_near = || distance(entity, player.get_global_position()).is_some_and(|distance| distance <= reach);
    if is_usable && level.simulation.is_running() && player.is_inside_tree() && is_near() {
        let request = Request {
            target: node.to_variant(),
            input: "use".to_owned(),
            parameter: Parameter::None,
            delay: 0.0,
            sender: None,
        };
        level.wiring.fire_input(request, Some(&player.clone().upcast()));
    }
}
