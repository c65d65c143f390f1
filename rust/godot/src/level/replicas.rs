//! Keeps the entities of a co-op client from running their own logic. They still process, and so go on animating.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::classes::RigidBody3D;
use godot::prelude::*;

use crate::entity::Host;

/// What has been turned off in a node.
#[derive(Default)]
struct Held {
    physics_process: bool,
    rigid_motion: bool,
}

#[derive(Default)]
pub(super) struct Replicas(RefCell<HashMap<InstanceId, Held>>);

impl Replicas {
    pub fn hold(&self, host: &Host) {
        let Some(mut node) = host.active_node() else { return };
        let moves = host.entity_type().is_some_and(|it| it.factory.class.has_velocity());
        let rigid = moves
            .then(|| node.clone().try_cast::<RigidBody3D>().ok())
            .flatten()
            .filter(|body| !body.is_freeze_enabled());
        let is_processing = node.is_physics_processing();
        if (!is_processing && rigid.is_none()) || host.runs_on_clients() || !node.is_instance_valid() {
            return;
        }
        let mut all = self.0.borrow_mut();
        if all.len().is_power_of_two() {
            all.retain(|id, _| id.lookup_validity());
        }
        let held = all.entry(node.instance_id()).or_default();
        held.physics_process |= is_processing;
        held.rigid_motion |= rigid.is_some();
        drop(all);
        node.set_physics_process(false);
        if let Some(mut body) = rigid {
            body.set_freeze_enabled(true);
        }
    }

    pub fn release(&self) {
        for (id, held) in self.0.take() {
            let Ok(mut node) = Gd::<Node>::try_from_instance_id(id) else { continue };
            if held.physics_process {
                node.set_physics_process(true);
            }
            if let Some(mut body) = node.try_cast::<RigidBody3D>().ok().filter(|_| held.rigid_motion) {
                body.set_freeze_enabled(false);
            }
        }
    }
}
