//! Frees the nodes that a level no longer needs.

use godot::classes::PhysicsBody3D;
use godot::prelude::*;

use crate::engine::convert::alive;
use crate::engine::frames::is_in_physics_callback;
use crate::engine::scheduler::Scheduler;

/// Frees a node safely, whatever is calling. It leaves the tree at once where Godot allows that.
pub(super) fn retire<T: Inherits<Node>>(node: &Gd<T>) {
    if let Some(node) = alive(node) {
        queue_free(&node.upcast(), false);
    }
}

/// A new body in the same place would be pushed out of it.
fn make_passable(node: &Gd<Node>) {
    if let Ok(mut body) = node.clone().try_cast::<PhysicsBody3D>() {
        body.set_collision_layer(0);
        body.set_collision_mask(0);
    }
    for child in node.get_children().iter_shared() {
        make_passable(&child);
    }
}

fn queue_free(node: &Gd<Node>, must_stay_in_tree: bool) {
    let Some(mut node) = alive(node) else { return };
    node.queue_free();
    let Some(mut parent) = node.get_parent() else { return };
    if is_in_physics_callback(&parent) {
        make_passable(&node);
    }
    if must_stay_in_tree || is_in_physics_callback(&parent) || (parent.is_inside_tree() && !parent.is_node_ready()) {
        // The node that replaces it needs its name.
        let name = format!("retired_{}", node.instance_id());
        node.set_name(&name);
        if let Some(mut node) = alive(&node).and_then(|node| node.try_cast::<Node3D>().ok()) {
            node.hide();
        }
    } else {
        parent.remove_child(&node);
    }
}

/// The nodes of a level that has ended. Those that are left when this is dropped are freed then.
pub struct RetiredNodes {
    nodes: Vec<Gd<Node>>,
    /// Whether one of them may be entering the tree just now.
    is_busy: bool,
}

impl RetiredNodes {
    pub(super) fn new(nodes: Vec<Gd<Node>>, is_busy: bool) -> Self {
        Self { nodes, is_busy }
    }

    /// Frees a few in each frame.
    pub async fn free_gradually(mut self, scheduler: &Scheduler) {
        /// A node with more children than this loses them one by one.
        const MANY: i32 = 8;
        self.is_busy = false;
        while let Some(node) = self.nodes.last().map(alive) {
            let large = node.as_ref().filter(|node| node.get_child_count() > MANY && node.get_script().is_none());
            if let Some(child) = large.and_then(|node| node.get_child(-1)) {
                child.free();
            } else {
                self.nodes.pop();
                if let Some(node) = node {
                    node.free();
                }
            }
            scheduler.yield_if_due().await;
        }
    }
}

impl Drop for RetiredNodes {
    fn drop(&mut self) {
        // Godot renumbers the children that come after one that is removed, so the last goes first.
        for node in self.nodes.iter().rev() {
            queue_free(node, self.is_busy);
        }
    }
}
