//! The values that an entity's exported variables had when it was built. A saved game holds only those that differ, so
//! that a patch to the map can change the rest.

use std::cell::RefCell;

use godot::prelude::*;

use super::Host;
use crate::engine::convert::alive;
use crate::engine::script::{self, name};
use crate::types::{Exported, Schema};

struct BuiltVariable {
    /// The entity's node, or one of its components.
    owner: InstanceId,
    /// The index of the variable in the owner's [`Schema::exported`].
    index: usize,
    value: Variant,
}

/// A variable whose value is not the one that it was built with.
pub struct ChangedVariable {
    pub owner: InstanceId,
    pub name: StringName,
    pub value: Variant,
}

#[derive(Default)]
pub struct BuiltVariables(RefCell<Vec<BuiltVariable>>);

/// A collection is copied, as a script would change it in place.
fn copy(value: Variant) -> Variant {
    match value.get_type() {
        VariantType::ARRAY | VariantType::DICTIONARY => value.call(name!(c"duplicate"), &[true.to_variant()]),
        packed if packed.ord() >= VariantType::PACKED_BYTE_ARRAY.ord() => value.call(name!(c"duplicate"), &[]),
        _ => value,
    }
}

fn read(owner: &Gd<Node>, variable: &Exported) -> Variant {
    alive(owner).and_then(|owner| script::nested(|| owner.get(&variable.name))).unwrap_or_default()
}

/// Calls `visit` with the node and each component, and the schema of its script.
fn for_each_owner(host: &Host, mut visit: impl FnMut(&Gd<Node>, &Schema)) {
    if let Some((node, entity_type)) = host.node().zip(host.entity_type()) {
        visit(&node, &entity_type.schema);
    }
    for component in host.components().iter().filter_map(alive) {
        let definition = component.bind().definition();
        if let Some(definition) = definition {
            visit(&component.upcast(), &definition.schema);
        }
    }
}

impl BuiltVariables {
    fn present(host: &Host) -> Vec<BuiltVariable> {
        let mut variables = Vec::new();
        for_each_owner(host, |node, schema| {
            let owner = node.instance_id();
            for (index, variable) in schema.exported.iter().enumerate() {
                variables.push(BuiltVariable { owner, index, value: copy(read(node, variable)) });
            }
        });
        variables
    }

    pub(super) fn record(&self, host: &Host) {
        self.0.replace(Self::present(host));
    }

    /// Runs `apply`, which applies an edit of the map, and takes whatever that changes as built.
    pub(super) fn follow_edit(&self, host: &Host, apply: impl FnOnce()) {
        let before = Self::present(host);
        apply();
        let after = Self::present(host);
        let mut built = self.0.take();
        for ((built, before), after) in built.iter_mut().zip(before).zip(after) {
            if built.owner == after.owner && before.value != after.value {
                built.value = after.value;
            }
        }
        self.0.replace(built);
    }

    /// Calls `visit` with each variable that has changed: its owner, its description, its value and its built value.
    fn for_each_change(&self, host: &Host, mut visit: impl FnMut(&Gd<Node>, &Exported, Variant, &Variant)) {
        // A getter may come back here.
        let all = self.0.take();
        for_each_owner(host, |node, schema| {
            let owner = node.instance_id();
            for built in all.iter().filter(|built| built.owner == owner) {
                let Some(variable) = schema.exported.get(built.index) else { continue };
                let value = read(node, variable);
                if value.get_type() != built.value.get_type() || value != built.value {
                    visit(node, variable, value, &built.value);
                }
            }
        });
        self.0.replace(all);
    }

    pub fn changes(&self, host: &Host) -> Vec<ChangedVariable> {
        let mut changes = Vec::new();
        self.for_each_change(host, |owner, variable, value, _| {
            changes.push(ChangedVariable { owner: owner.instance_id_unchecked(), name: variable.name.clone(), value });
        });
        changes
    }

    /// Gives each variable its built value again.
    pub fn restore(&self, host: &Host) {
        self.restore_unless(host, |_, _| false);
    }

    /// The same, less the variables that are `kept`.
    pub fn restore_unless(&self, host: &Host, is_kept: impl Fn(InstanceId, &StringName) -> bool) {
        self.for_each_change(host, |owner, variable, _, built| {
            if let Some(owner) = alive(owner).filter(|owner| !is_kept(owner.instance_id(), &variable.name)) {
                script::set(owner, &variable.name, &copy(built.clone()));
            }
        });
    }
}
