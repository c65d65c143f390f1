//! Puts the nodes that are made of an entity's brushes under its node, in the order of a full build.

use std::collections::HashMap;

use godot::prelude::*;

use super::Nodes;
use super::node_names::rename_all;
use crate::engine::convert::{self, alive};
use crate::entity::{BodyNode, Host};

pub(super) fn move_child(parent: &mut Gd<Node>, node: &Gd<Node>, index: i32) {
    // A parent refuses that while it enters the tree.
    if node.get_index() != index && (!parent.is_inside_tree() || parent.is_node_ready()) {
        parent.move_child(node, index);
    }
}

/// The world's go under the nodes of their groups, if there are such nodes.
pub(super) fn attach(nodes: &Nodes, host: &Host, parts: &[BodyNode]) {
    let is_world = host.with_body(|body| body.is_world) == Some(true);
    for part in parts {
        let Some(mut node) = alive(&part.node) else { continue };
        let group = part.group.filter(|_| is_world).and_then(|id| nodes.group_node(id));
        node.set_name(&part.name);
        match group.map(Gd::upcast).or_else(|| host.node()).filter(|_| nodes.context.is_shown()) {
            // An entity whose brushes are in several groups has a "Mesh" for each, and holds them all.
            Some(mut parent) => parent.add_child_ex(&node).force_readable_name(!is_world).done(),
            None => node.free(),
        }
    }
}

/// Names and orders them as they would be if they had all been made together.
pub(super) fn arrange(host: &Host) {
    let existing = |part: &BodyNode| Some((alive(&part.node)?.upcast::<Node>(), part.name.clone()));
    let parts: Vec<_> = host.with_body(|body| body.parts().filter_map(existing).collect()).unwrap_or_default();
    let misnamed = parts.iter().filter(|(node, name)| convert::string(&node.get_name()) != *name);
    rename_all(&misnamed.cloned().collect::<Vec<_>>());
    let mut counts: HashMap<InstanceId, i32> = HashMap::new();
    for node in parts.iter().filter_map(|(node, _)| alive(node)) {
        let Some(mut parent) = node.get_parent() else { continue };
        let count = counts.entry(parent.instance_id()).or_default();
        move_child(&mut parent, &node, *count);
        *count += 1;
    }
}
