//! An entity as it was once it had been built and was ready. A saved game holds only what differs from this, so that a
//! patch to the map can change the rest.

use godot::prelude::*;

use super::Host;
use super::built_variables::{BuiltVariables, copy};
use crate::engine::convert::active;
use crate::engine::script::{self, name};

#[derive(Default)]
pub struct BuiltState {
    pub variables: BuiltVariables,
    /// Its runtime properties.
    pub properties: Vec<(String, Variant)>,
    pub is_hidden: bool,
    /// Whether its `_ready` had run.
    pub is_ready: bool,
    /// For an actor, a hash of what neither a reset nor a load can restore.
    private_hash: Option<u32>,
    /// The nodes of entities that its exported variables held.
    held_nodes: Vec<Gd<Node>>,
}

/// Adds what a script commonly changes in the nodes under its own.
fn list_descendants(node: &Gd<Node>, values: &mut VarArray) {
    let properties =
        [name!(c"transform"), name!(c"visible"), name!(c"disabled"), name!(c"time_left"), name!(c"current_animation")];
    for child in
        node.get_children().iter_shared().filter(|child| child.is_instance_valid() && Host::of(child).is_none())
    {
        for property in properties.into_iter().take_while(|_| child.is_instance_valid()) {
            values.push(&child.get(property));
        }
        if child.is_instance_valid() {
            list_descendants(&child, values);
        }
    }
}

fn private_hash(host: &Host) -> Option<u32> {
    let (node, entity_type, mut values) =
        (host.node().filter(|_| host.is_actor())?, host.entity_type()?, VarArray::new());
    for variable in entity_type.schema.unexported.iter().take_while(|_| node.is_instance_valid()) {
        values.push(&script::nested(|| node.get(variable)).unwrap_or_default());
    }
    list_descendants(&host.node()?, &mut values);
    Some(values.to_variant().hash_u32())
}

impl BuiltState {
    pub(super) fn new(host: &Host) -> Self {
        let variables = BuiltVariables::new(host);
        Self {
            held_nodes: variables.entity_nodes(),
            variables,
            properties: host.runtime_properties().into_iter().map(|(key, value)| (key, copy(value))).collect(),
            is_hidden: !host.is_visible_to_players(),
            is_ready: host.node().is_some_and(|node| node.is_node_ready()),
            private_hash: private_hash(host),
        }
    }

    /// Runs `apply`, which applies an edit of the map, and returns the state with whatever that has changed.
    pub(super) fn after_edit(&self, host: &Host, apply: impl FnOnce()) -> Self {
        let (variables, before, was_hidden) =
            (self.variables.changes(), host.runtime_properties(), !host.is_visible_to_players());
        apply();
        let mut edited = Self { private_hash: self.private_hash, ..Self::new(host) };
        for variable in variables {
            edited.variables.keep(variable);
        }
        for property in edited.properties.iter_mut().filter(|property| before.contains(property)) {
            if let Some(built) = self.property(&property.0) {
                property.1 = built.clone();
            }
        }
        if edited.is_hidden == was_hidden {
            edited.is_hidden = self.is_hidden;
        }
        edited
    }

    pub fn property(&self, key: &str) -> Option<&Variant> {
        self.properties.iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }

    /// A copy of that, for a script to keep.
    pub fn fresh_property(&self, key: &str) -> Option<Variant> {
        self.property(key).cloned().map(copy)
    }

    /// Whether a variable cannot be restored, as the entity that it held has lost its node.
    pub fn holds_lost_node(&self) -> bool {
        self.held_nodes.iter().any(|node| active(node).is_none())
    }

    /// Whether only a new node can be as this one was built. A script that has a hook for that is left to do it itself.
    pub fn needs_new_node(&self, host: &Host) -> bool {
        let hooks = [name!(c"_reset_simulation"), name!(c"_reset_runtime_properties"), name!(c"_load_state")];
        let has_hook = || host.node().is_some_and(|node| hooks.into_iter().any(|hook| node.has_method(hook)));
        self.private_hash.is_some() && !has_hook() && private_hash(host) != self.private_hash
    }
}
