//! Puts the nodes made of an entity's brushes under its node, and keeps nodes in a full build's order.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use godot::prelude::*;

use super::Level;
use crate::convert::{self, alive};
use crate::entity::{Host, Part};

fn move_child(parent: &mut Gd<Node>, node: &Gd<Node3D>, place: i32) {
    // A parent refuses that while it enters the tree.
    if node.get_index() != place && (!parent.is_inside_tree() || parent.is_node_ready()) {
        parent.move_child(node, place);
    }
}

/// Each node may hold a name that another wants.
pub(super) fn rename(nodes: &[(Gd<Node3D>, impl AsRef<str>)]) {
    for mut node in nodes.iter().filter_map(|(node, _)| alive(node)) {
        let name = format!("unnamed_{}", node.instance_id());
        node.set_name(&name);
    }
    nodes.iter().for_each(|(node, name)| alive(node).into_iter().for_each(|mut node| node.set_name(name.as_ref())));
}

impl Level {
    pub(super) fn attach(&self, host: &Host, parts: &[Part]) {
        let is_world = host.with_body(|body| body.is_world) == Some(true);
        for part in parts {
            let Some(mut node) = alive(&part.node) else { continue };
            let group = part.group.filter(|_| is_world).and_then(|id| self.group_node(id));
            node.set_name(&part.name);
            match group.or_else(|| host.node()).filter(|_| self.owner().is_some()) {
                // An entity whose brushes are in several groups has a "Mesh" for each, and holds them all.
                Some(mut parent) => parent.add_child_ex(&node).force_readable_name(!is_world).done(),
                None => node.free(),
            }
        }
    }

    /// Names and orders the parts as they would be had they all been made together.
    pub(super) fn arrange(&self, host: &Host) {
        let is_alive = |part: &&Part| part.node.is_instance_valid();
        let parts: Vec<Part> =
            host.with_body(|body| body.parts().filter(is_alive).cloned().collect()).unwrap_or_default();
        let nodes = || parts.iter().filter_map(|part| Some((alive(&part.node)?, &part.name)));
        rename(&nodes().filter(|(node, name)| convert::string(&node.get_name()) != **name).collect::<Vec<_>>());
        let mut counts: HashMap<InstanceId, i32> = HashMap::new();
        for (node, mut parent) in nodes().filter_map(|(node, _)| Some((node.clone(), node.get_parent()?))) {
            let place = counts.entry(parent.instance_id()).or_default();
            move_child(&mut parent, &node, *place);
            *place += 1;
        }
    }

    /// Moves the groups' nodes, and those that an update has `made`, ahead of the ones that follow them in the map.
    pub(super) fn put_in_order(&self, made: &[Rc<Host>]) {
        let made: HashSet<_> = made.iter().map(Rc::as_ptr).collect();
        let groups = self.built.borrow().groups.clone();
        let groups = groups.iter().filter_map(|group| Some((self.group_node(group.id)?, true)));
        let entities = self.hosts().filter_map(|host| Some((host.node()?, made.contains(&Rc::as_ptr(&host)))));
        let nodes: Vec<_> = groups.chain(entities).collect();
        let mut following: HashMap<InstanceId, Gd<Node3D>> = HashMap::new();
        for (node, may_move) in nodes.iter().rev().filter_map(|(node, may_move)| Some((alive(node)?, *may_move))) {
            let Some(mut parent) = node.get_parent() else { continue };
            let next = following.insert(parent.instance_id(), node.clone()).as_ref().and_then(alive);
            if let Some(next) = next.filter(|next| may_move && next.get_index() < node.get_index()) {
                move_child(&mut parent, &node, next.get_index());
            }
        }
    }
}
