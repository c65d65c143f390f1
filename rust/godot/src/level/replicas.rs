//! Keeps the entities of a co-op client from running their own logic. They still process, and so go on animating.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::classes::RigidBody3D;
use godot::prelude::*;

use crate::entity::Host;

/// What has been turned off in a node.
struct Held {
    physics_process: bool,
    rigid_motion: bool,
}

#[derive(Default)]
pub(super) struct Replicas(RefCell<HashMap<InstanceId, Held>>);

impl Replicas {
    pub fn hold(&self, host: &Host) {
        let Some(mut node) = host.active_node() else { return };
        let rigid = node.clone().try_cast::<RigidBody3D>().ok().filter(|body| !body.is_freeze_enabled());
        let held = Held { physics_process: node.is_physics_processing(), rigid_motion: rigid.is_some() };
        if !held.physics_process && !held.rigid_motion {
            return;
        }
        let mut all = self.0.borrow_mut();
        if all.len().is_power_of_two() {
            all.retain(|id, _| id.lookup_validity());
        }
        all.insert(node.instance_id(), held);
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
