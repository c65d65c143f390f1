//! Finds the nodes that a target names, and says which of them a map may call.

use std::rc::Rc;

use godot::prelude::*;
use hammerite_wiring::Target;

use crate::document::UNTRUSTED_KEY;
use crate::engine::convert::active;
use crate::level::Nodes;
use crate::level::target_names::TargetNames;

const PLAYER_GROUP: &str = "player";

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

    pub(super) fn player(&self) -> Option<Gd<Node>> {
        self.tree()?.get_first_node_in_group(PLAYER_GROUP)
    }

    /// A sender that has been freed counts as untrusted, since nothing can be known of it.
    fn is_trusted(&self, sender: Option<InstanceId>) -> bool {
        let is_marked = |node: Gd<Node>| {
            self.nodes.of_node(&node).is_some_and(|entity| entity.data().properties.flag(UNTRUSTED_KEY))
        };
        self.nodes.context.store.trust().trusted && (sender.is_none() || !node_of(sender).is_none_or(is_marked))
    }

    pub(super) fn access(&self, node: &Gd<Node>, sender: Option<InstanceId>, activator: Option<InstanceId>) -> Access {
        if self.is_trusted(sender) {
            return Access::Full;
        }
        // A player is no part of the map, even while it is the child of an entity.
        let ancestors = std::iter::successors(Some(node.clone()), |node| node.get_parent());
        if ancestors.take_while(|it| !it.is_in_group(PLAYER_GROUP)).any(|it| self.nodes.of_node(&it).is_some()) {
            Access::Inputs
        } else if activator == Some(node.instance_id()) || node.is_in_group(PLAYER_GROUP) {
            Access::Listed
        } else {
            Access::None
        }
    }

    /// The nodes of `target`, whether or not the map may call them.
    pub(super) fn find_all(
        &self,
        target: &str,
        sender: Option<InstanceId>,
        activator: Option<InstanceId>,
    ) -> Vec<Gd<Node>> {
        let named = || self.names.find(target).into_iter().map(Gd::upcast).collect::<Vec<Gd<Node>>>();
        let found = match Target::parse(target) {
            Target::Name(_) => return named(),
            Target::Group(_) | Target::Path(_) if !named().is_empty() => return named(),
            Target::Sender => Vec::from_iter(node_of(sender)),
            Target::Activator => Vec::from_iter(node_of(activator)),
            Target::Player => Vec::from_iter(self.player()),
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
            found.retain(|node| self.access(node, sender, activator) != Access::None);
        }
        found
    }
}
