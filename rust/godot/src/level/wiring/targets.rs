//! Finds the nodes that a target names, and says which of them a map may call.

use std::rc::Rc;

use godot::prelude::*;
use hammerite_wiring::Target;

use crate::document::UNTRUSTED_KEY;
use crate::engine::convert::active;
use crate::level::Nodes;
use crate::level::players::{self, PLAYER_GROUP};
use crate::level::target_names::TargetNames;

/// Who makes a call.
#[derive(Clone, Copy, Default)]
pub struct Caller {
    pub sender: Option<InstanceId>,
    /// What the sender's entity was when the call was made, for when the sender has been freed since.
    pub is_entity_trusted: Option<bool>,
    pub activator: Option<InstanceId>,
    /// Whether the call is a script's request that a saved game holds.
    pub is_from_save: bool,
}

/// What a map may call on a node.
#[derive(PartialEq)]
pub(super) enum Access {
    /// Anything, since the map is trusted.
    Full,
    /// The public methods of its scripts, and the built-in inputs.
    Inputs,
    /// Only the inputs that its `_get_inputs()` lists.
    Listed,
    None,
}

pub struct Targets {
    nodes: Rc<Nodes>,
    pub(super) names: TargetNames,
}

/// `None` if the node has been freed.
pub(super) fn node_of(id: Option<InstanceId>) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(id?).ok()
}

impl Targets {
    pub(super) fn new(nodes: Rc<Nodes>) -> Self {
        Self { names: TargetNames::new(nodes.clone()), nodes }
    }

    fn root_in_tree(&self) -> Option<Gd<Node3D>> {
        self.nodes.context.root().filter(|root| root.is_inside_tree())
    }

    fn tree(&self) -> Option<Gd<SceneTree>> {
        self.root_in_tree()?.get_tree_or_null()
    }

    fn is_trusted(&self, caller: Caller) -> bool {
        let is_marked = |node: Gd<Node>| {
            self.nodes.of_node(&node).is_some_and(|entity| entity.data().properties.flag(UNTRUSTED_KEY))
        };
        let is_sender_trusted = match node_of(caller.sender) {
            Some(sender) => !is_marked(sender),
            None => caller.sender.is_none() || caller.is_entity_trusted == Some(true),
        };
        self.nodes.context.store.trust().trusted && is_sender_trusted
    }

    pub(super) fn access(&self, node: &Gd<Node>, caller: Caller) -> Access {
        let is_trusted = self.is_trusted(caller);
        if is_trusted && !caller.is_from_save {
            return Access::Full;
        }
        // A player is no part of the map, even while it is the child of an entity.
        let ancestors = std::iter::successors(Some(node.clone()), |node| node.get_parent());
        if ancestors.take_while(|it| !it.is_in_group(PLAYER_GROUP)).any(|it| self.nodes.of_node(&it).is_some()) {
            Access::Inputs
        } else if is_trusted || caller.activator == Some(node.instance_id()) || node.is_in_group(PLAYER_GROUP) {
            Access::Listed
        } else {
            Access::None
        }
    }

    /// The nodes that have this targetname.
    pub fn find_named(&self, name: &str) -> Vec<Gd<Node>> {
        self.names.find(name)
    }

    /// The nodes of `target`, whether or not the map may call them.
    pub(super) fn find_all(
        &self,
        target: &str,
        sender: Option<InstanceId>,
        activator: Option<InstanceId>,
    ) -> Vec<Gd<Node>> {
        let named = || self.names.find(target);
        let found = match Target::parse(target) {
            Target::Name(_) => return named(),
            Target::Group(_) | Target::Path(_) if !named().is_empty() => return named(),
            Target::Sender => Vec::from_iter(node_of(sender)),
            Target::Activator => Vec::from_iter(node_of(activator)),
            Target::Player => players::all(&self.nodes.context),
            Target::Group(group) => {
                self.tree().map(|tree| tree.get_nodes_in_group(group).iter_shared().collect()).unwrap_or_default()
            }
            Target::Path(path) => Vec::from_iter(self.root_in_tree().and_then(|root| root.get_node_or_null(path))),
        };
        found.iter().filter_map(active).collect()
    }

    /// The same, less the nodes that the map may call nothing on.
    pub fn find(&self, target: &str, sender: Option<InstanceId>, activator: Option<InstanceId>) -> Vec<Gd<Node>> {
        let mut found = self.find_all(target, sender, activator);
        if matches!(Target::parse(target), Target::Group(_) | Target::Path(_)) {
            found.retain(|node| self.access(node, Caller { sender, activator, ..Caller::default() }) != Access::None);
        }
        found
    }
}
