//! The values that an entity's exported variables had when it was built.

use std::sync::Arc;

use godot::prelude::*;

use super::Host;
use crate::engine::convert::{alive, object_of};
use crate::engine::script::{self, name};
use crate::types::Exported;

/// The engine's properties that a script commonly changes in its own body, as when it dies or is picked up.
const BODY_PROPERTIES: [(&str, &str, VariantType); 3] = [
    ("CollisionObject3D", "collision_layer", VariantType::INT),
    ("CollisionObject3D", "collision_mask", VariantType::INT),
    ("RigidBody3D", "freeze", VariantType::BOOL),
];

/// The variables of one object.
struct Group {
    /// The entity's node, or one of its components.
    owner: InstanceId,
    /// The owner itself, or a resource of its own.
    object: Gd<Object>,
    /// For a resource, the owner's variable that holds it, and a dot.
    prefix: String,
    exported: Arc<[Exported]>,
    values: Vec<Variant>,
}

/// A variable whose value is not the one that it was built with.
pub struct ChangedVariable {
    pub owner: InstanceId,
    /// With the prefix of its group.
    pub name: String,
    pub value: Variant,
    built: Variant,
}

#[derive(Default)]
pub struct BuiltVariables(Vec<Group>);

/// A collection is copied, as a script would change it in place.
pub(super) fn copy(value: Variant) -> Variant {
    match value.get_type() {
        VariantType::ARRAY | VariantType::DICTIONARY => value.call(name!(c"duplicate"), &[true.to_variant()]),
        packed if packed.ord() >= VariantType::PACKED_BYTE_ARRAY.ord() => value.call(name!(c"duplicate"), &[]),
        _ => value,
    }
}

/// A getter may have freed the object.
fn read(object: &Gd<Object>, variable: &Exported) -> Option<Variant> {
    object.is_instance_valid().then(|| script::nested(|| object.get(&variable.name)))?
}

impl BuiltVariables {
    pub(super) fn new(host: &Host) -> Self {
        let mut this = Self::default();
        let Some((node, entity_type)) = host.node().zip(host.entity_type()) else { return this };
        let (owner, node) = (node.instance_id(), node.upcast::<Object>());
        if entity_type.factory.is_actor {
            let own = BODY_PROPERTIES.into_iter().filter(|(class, ..)| node.is_class(*class));
            let own =
                own.map(|(_, name, variant_type)| Exported { name: name.into(), variant_type, class: String::new() });
            this.add(owner, node.clone(), String::new(), own.collect());
        }
        this.add(owner, node, String::new(), entity_type.schema.exported.clone());
        for component in host.components().into_iter().filter(Gd::is_instance_valid) {
            let definition = component.bind().definition();
            if let Some(definition) = definition {
                this.add(
                    component.instance_id(),
                    component.upcast(),
                    String::new(),
                    definition.schema.exported.clone(),
                );
            }
        }
        this
    }

    /// A resource that is no file of its own, such as an enemy's stats, is part of its owner's state.
    fn add(&mut self, owner: InstanceId, object: Gd<Object>, prefix: String, exported: Arc<[Exported]>) {
        let values: Vec<_> =
            exported.iter().map(|variable| copy(read(&object, variable).unwrap_or_default())).collect();
        for (variable, value) in exported.iter().zip(&values).filter(|_| prefix.is_empty()) {
            let own = object_of::<Resource>(value).filter(|resource| !is_file(resource));
            if let Some((script, resource)) = own.and_then(|resource| Some((script::script_of(&resource)?, resource))) {
                self.add(owner, resource.upcast(), format!("{}.", variable.name), Exported::all_of(&script).into());
            }
        }
        if !values.is_empty() {
            self.0.push(Group { owner, object, prefix, exported, values });
        }
    }

    /// The nodes of entities that the variables held.
    pub(super) fn entity_nodes(&self) -> Vec<Gd<Node>> {
        let nodes = self.0.iter().flat_map(|group| &group.values).filter_map(object_of::<Node>);
        nodes.filter(|node| Host::of(node).is_some()).collect()
    }

    /// The index of a variable's group, and its own index there.
    fn locate(&self, owner: InstanceId, name: &str) -> Option<(usize, usize)> {
        self.0.iter().enumerate().filter(|(_, group)| group.owner == owner).find_map(|(index, group)| {
            let name = name.strip_prefix(&group.prefix)?;
            Some((index, group.exported.iter().position(|variable| variable.name == name)?))
        })
    }

    /// The object that has the variable, and its description.
    pub fn find(&self, owner: InstanceId, name: &str) -> Option<(Gd<Object>, &Exported)> {
        let (group, index) = self.locate(owner, name)?;
        Some((alive(&self.0[group].object)?, &self.0[group].exported[index]))
    }

    /// Takes the variable as having been built as `former` says, if it still has the same value.
    pub(super) fn keep(&mut self, former: ChangedVariable) {
        if let Some((group, index)) = self.locate(former.owner, &former.name)
            && self.0[group].values[index] == former.value
        {
            self.0[group].values[index] = former.built;
        }
    }

    pub fn changes(&self) -> Vec<ChangedVariable> {
        let mut changes = Vec::new();
        for Group { owner, object, prefix, exported, values } in &self.0 {
            for (variable, built) in exported.iter().zip(values) {
                if let Some(value) = read(object, variable).filter(|value| value != built) {
                    let name = format!("{prefix}{}", variable.name);
                    changes.push(ChangedVariable { owner: *owner, name, value, built: built.clone() });
                }
            }
        }
        changes
    }

    /// Gives each variable its built value again, unless it is `kept`.
    pub fn restore(&self, is_kept: impl Fn(&ChangedVariable) -> bool) {
        for change in self.changes().into_iter().filter(|change| !is_kept(change)) {
            if let Some((object, variable)) = self.find(change.owner, &change.name) {
                script::set(object, &variable.name, &copy(change.built));
            }
        }
    }
}

/// Whether the resource is saved by itself, and not inside a scene or nowhere.
pub fn is_file(resource: &Gd<Resource>) -> bool {
    let path = resource.get_path();
    !path.is_empty() && !path.contains("::")
}
