//! Pauses a node whose script has no code for that, by its process mode.

use std::cell::Cell;

use godot::classes::collision_object_3d::DisableMode;
use godot::classes::node::ProcessMode;
use godot::classes::{CollisionObject3D, RigidBody3D};
use godot::prelude::*;

use super::motion::{self, Velocity};
use crate::engine::convert::alive;
use crate::engine::frames::is_in_physics_callback;

/// What a paused node gets back when it resumes.
#[derive(Clone, Copy)]
struct Running {
    mode: ProcessMode,
    disable_mode: Option<DisableMode>,
    velocity: Velocity,
}

#[derive(Default)]
pub struct Pause(Cell<Option<Running>>);

/// A disabled body leaves the physics world, which it may not do while contacts are reported.
fn set_process_mode(mut node: Gd<Node>, mode: ProcessMode) {
    if is_in_physics_callback(&node) {
        node.set_deferred("process_mode", &mode.to_variant());
    } else {
        node.set_process_mode(mode);
    }
}

impl Pause {
    /// A node that processes always is left alone. A body stays solid.
    pub fn begin(&self, node: &Gd<Node>) {
        let mode = node.get_process_mode();
        if self.0.get().is_some() || mode == ProcessMode::ALWAYS {
            return;
        }
        let velocity = node.clone().try_cast().map(|node| motion::velocity(&node)).unwrap_or_default();
        let body = node.clone().try_cast::<CollisionObject3D>().ok().filter(|_| mode != ProcessMode::DISABLED);
        self.0.set(Some(Running { mode, disable_mode: body.as_ref().map(|body| body.get_disable_mode()), velocity }));
        if let Some(mut body) = body {
            let is_rigid = body.clone().try_cast::<RigidBody3D>().is_ok();
            body.set_disable_mode(if is_rigid { DisableMode::MAKE_STATIC } else { DisableMode::KEEP_ACTIVE });
        }
        set_process_mode(node.clone(), ProcessMode::DISABLED);
    }

    pub fn end(&self, node: &Gd<Node>) {
        let Some(running) = self.0.take() else { return };
        set_process_mode(node.clone(), running.mode);
        let Some(mut body) = alive(node).and_then(|node| node.try_cast::<CollisionObject3D>().ok()) else { return };
        if let Some(disable_mode) = running.disable_mode {
            body.set_disable_mode(disable_mode);
        }
        if body.is_class("RigidBody3D") {
            motion::set_velocity(&body.upcast(), running.velocity);
        }
    }

    /// The mode that the node has while it is not paused.
    pub fn process_mode(&self, node: &Gd<Node>) -> ProcessMode {
        self.0.get().map_or_else(|| node.get_process_mode(), |running| running.mode)
    }

    pub fn set_process_mode(&self, node: Gd<Node>, mode: ProcessMode) {
        match self.0.get() {
            Some(running) => self.0.set(Some(Running { mode, ..running })),
            None => set_process_mode(node, mode),
        }
    }

    /// The velocity that the node has while it is not paused.
    pub fn velocity(&self, node: &Gd<Node3D>) -> Velocity {
        let held = self.0.get().filter(|_| node.is_class("RigidBody3D"));
        held.map_or_else(|| motion::velocity(node), |running| running.velocity)
    }

    pub fn set_velocity(&self, node: &Gd<Node3D>, velocity: Velocity) {
        self.0.set(self.0.get().map(|running| Running { velocity, ..running }));
        motion::set_velocity(node, velocity);
    }
}
