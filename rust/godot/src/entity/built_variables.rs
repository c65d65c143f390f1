//! The values that an entity's exported variables had when it was built. A saved game holds only those that differ, so
//! that a patch to the map can change the rest.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;

use super::Host;
use crate::engine::convert::alive;
use crate::engine::script::{self, name};
use crate::types::Exported;

/// The variables of the entity's node, or of one of its components.
struct Owner {
    node: Gd<Node>,
    exported: Arc<[Exported]>,
    values: Vec<Variant>,
}

/// A variable whose value is not the one that it was built with.
pub struct ChangedVariable {
    pub owner: InstanceId,
    pub name: StringName,
    pub value: Variant,
    built: Variant,
}

/// The list is shared, as a getter or a setter may come back here.
#[derive(Default)]
pub struct BuiltVariables(RefCell<Option<Rc<[Owner]>>>);

/// A collection is copied, as a script would change it in place.
fn copy(value: Variant) -> Variant {
    match value.get_type() {
        VariantType::ARRAY | VariantType::DICTIONARY => value.call(name!(c"duplicate"), &[true.to_variant()]),
        packed if packed.ord() >= VariantType::PACKED_BYTE_ARRAY.ord() => value.call(name!(c"duplicate"), &[]),
        _ => value,
    }
}

/// A getter may have freed the node.
fn read(node: &Gd<Node>, variable: &Exported) -> Option<Variant> {
    node.is_instance_valid().then(|| script::nested(|| node.get(&variable.name)))?
}

impl Owner {
    fn new(node: Gd<Node>, exported: &Arc<[Exported]>) -> Option<Self> {
        let values: Vec<_> = exported.iter().map(|variable| copy(read(&node, variable).unwrap_or_default())).collect();
        (!values.is_empty()).then(|| Self { node, exported: exported.clone(), values })
    }
}

impl BuiltVariables {
    pub(super) fn record(&self, host: &Host) {
        let own = host.node().zip(host.entity_type()).and_then(|(node, it)| Owner::new(node, &it.schema.exported));
        let of_components = host.components().into_iter().filter_map(|component| {
            let definition = alive(&component)?.bind().definition()?;
            Owner::new(component.upcast(), &definition.schema.exported)
        });
        self.0.replace(Some(own.into_iter().chain(of_components).collect()));
    }

    /// Runs `apply`, which applies an edit of the map, and takes whatever that changes as built.
    pub(super) fn follow_edit(&self, host: &Host, apply: impl FnOnce()) {
        let mut changed_by_game = self.changes();
        apply();
        changed_by_game.retain(|change| change.node().is_some_and(|node| node.get(&change.name) == change.value));
        self.record(host);
        let mut owners = self.0.take();
        for owner in owners.as_mut().and_then(Rc::get_mut).into_iter().flatten() {
            for change in changed_by_game.iter().filter(|change| change.owner == owner.node.instance_id_unchecked()) {
                if let Some(index) = owner.exported.iter().position(|variable| variable.name == change.name) {
                    owner.values[index] = change.built.clone();
                }
            }
        }
        self.0.replace(owners);
    }

    pub fn changes(&self) -> Vec<ChangedVariable> {
        let (owners, mut changes) = (self.0.borrow().clone(), Vec::new());
        for Owner { node, exported, values } in owners.as_deref().unwrap_or_default() {
            for (variable, built) in exported.iter().zip(values) {
                if let Some(value) = read(node, variable).filter(|value| value != built) {
                    let (owner, name) = (node.instance_id_unchecked(), variable.name.clone());
                    changes.push(ChangedVariable { owner, name, value, built: built.clone() });
                }
            }
        }
        changes
    }

    /// Gives each variable its built value again, unless it is `kept`.
    pub fn restore(&self, is_kept: impl Fn(&ChangedVariable) -> bool) {
        for change in self.changes().into_iter().filter(|change| !is_kept(change)) {
            if let Some(node) = change.node() {
                script::set(node, &change.name, &copy(change.built));
            }
        }
    }
}

impl ChangedVariable {
    fn node(&self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.owner).ok()
    }
}
