//! Puts the nodes that are made of an entity's brushes under its node, in the order of a full build.

use godot::prelude::*;
use rustc_hash::FxHashMap;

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

/// Names and orders them as they would be if they had all been made together. It touches only those that are new
/// or have another name, since a large world has a thousand.
pub(super) fn arrange(host: &Host) {
    let (mut counts, mut misplaced) = (FxHashMap::default(), Vec::new());
    host.with_body(|body| {
        for part in body.parts_mut().filter(|part| part.node.is_instance_valid()) {
            let count: &mut i32 = counts.entry(part.group).or_default();
            if part.arranged_as != part.name {
                part.arranged_as.clone_from(&part.name);
                misplaced.push((part.node.clone().upcast::<Node>(), part.name.clone(), *count));
            }
            *count += 1;
        }
    });
    let misnamed = misplaced.iter().filter(|(node, name, _)| convert::string(&node.get_name()) != *name);
    rename_all(&misnamed.map(|(node, name, _)| (node.clone(), name.clone())).collect::<Vec<_>>());
    for (node, index) in misplaced.iter().filter_map(|(node, _, index)| Some((alive(node)?, *index))) {
        if let Some(mut parent) = node.get_parent() {
            let last = parent.get_child_count() - 1;
            move_child(&mut parent, &node, index.min(last));
        }
    }
}
