//! Brings an entity's properties to its node, its components and its script.

use std::sync::Arc;

use godot::prelude::*;
use hammerite_map::orientation;
use hammerite_world::Space;

use super::{Blueprint, HammeriteEntityComponent, Host, NodeClass};
use crate::convert;
use crate::document::{COMPONENTS_KEY, HammeriteEntity, KeyList, SCALE_KEYS};
use crate::script::{self, name};
use crate::types::{self, HammeriteEntityType, Property};

/// Where a value comes from.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// The entity's text, read as this property of its type, if it has one.
    Entity(Option<&'a Property>),
    Script,
}

fn is_any(key: &str, names: &[&str]) -> bool {
    names.iter().any(|name| key.eq_ignore_ascii_case(name))
}

impl Host {
    /// The entity's value, or the type's default.
    pub(super) fn authored(&self, entity: &Gd<HammeriteEntity>, property: &Property) -> Variant {
        let (value, complaint) = HammeriteEntity::read(entity, property);
        complaint.filter(|_| self.complaints.borrow().is_some()).into_iter().for_each(|message| self.complain(message));
        match &*self.body.borrow() {
            Some(body) if property.key == "origin" => body.pivot().to_variant(),
            _ => value.unwrap_or_else(|| property.default.clone()),
        }
    }

    fn authored_value(&self, key: &str) -> Option<Variant> {
        let (entity, blueprint) = (self.entity()?, self.blueprint()?);
        let of_component = || self.components().iter().find_map(|component| component.bind().property(key));
        match blueprint.schema.get(key).cloned().or_else(of_component) {
            Some(property) => Some(self.authored(&entity, &property)),
            None => entity.bind().undeclared(key),
        }
    }

    pub fn update_properties(&self) {
        if let (Some(entity), Some(blueprint)) = (self.entity(), self.blueprint()) {
            self.place(&blueprint, &entity, None, None);
            let keys = KeyList::of(&entity);
            let skips_defaults = !blueprint.kind.applies_all_defaults && !self.has_listener.get();
            for property in &blueprint.schema.properties {
                // Read one by one, as a hook may have changed a later one.
                let is_default = property.key != "origin" && keys.lacks(&property.key);
                if is_default && skips_defaults && property.variable.is_none() {
                    continue;
                }
                let value = if is_default { property.default.clone() } else { self.authored(&entity, property) };
                self.apply(&property.name, Some(property), &value, Source::Entity(Some(property)));
            }
        }
        self.hook(name!(c"_update_properties"), &[]);
    }

    /// The author has changed `key`.
    pub(super) fn follow_key(&self, key: &str) {
        if self.standing().is_none() {
            return;
        }
        if is_any(key, &["classname", COMPONENTS_KEY]) {
            return self.request_rebuild();
        }
        self.shyness.set(None);
        let (moves, turns) = (is_any(key, &["origin"]), is_any(key, &orientation::KEYS) || is_any(key, &SCALE_KEYS));
        if moves || turns {
            self.end_drag();
        }
        self.running_values.borrow_mut().retain(|(held, _)| !held.eq_ignore_ascii_case(key));
        self.apply_authored(key);
        let (Some(node), mut rest) = (self.node(), self.rest.get()) else { return };
        rest.origin = if moves { node.get_position() } else { rest.origin };
        rest.basis = if turns { node.get_basis() } else { rest.basis };
        self.rest.set(rest);
    }

    /// Reads the key afresh: the node's type may not be the entity's, and brushes have their own origin.
    fn apply_authored(&self, key: &str) {
        let (Some(entity), Some(blueprint)) = (self.entity(), self.blueprint()) else { return };
        self.place(&blueprint, &entity, Some(key), None);
        let (property, value) = (blueprint.schema.get(key), self.authored_value(key).unwrap_or_default());
        let name = property.map_or_else(|| key.into(), |property| property.name.clone());
        self.apply(&name, property, &value, Source::Entity(property));
    }

    pub fn apply_entity_property(&self, name: &StringName, value: &Variant) {
        let (key, blueprint) = (convert::string(name), self.blueprint());
        if is_any(&key, &["classname"]) {
            return;
        }
        if let (Some(blueprint), Some(entity)) = (&blueprint, self.entity()) {
            self.place(blueprint, &entity, Some(&key), Some(value));
        }
        // Before `set_entity` there is no type, but a script's variables are plain to see.
        let schema = blueprint.map_or_else(|| types::schema_of(self.script_type().as_ref()), |b| b.schema.clone());
        let property = schema.get(&key);
        let value = property.and_then(|property| property.coerce(value)).unwrap_or_else(|| value.clone());
        self.apply(property.map_or(name, |property| &property.name), property, &value, Source::Script);
    }

    fn script_type(&self) -> Option<Gd<HammeriteEntityType>> {
        let script = script::script_of(&self.node()?).filter(|script| NodeClass::of_script(script).is_some());
        HammeriteEntityType::from_script(Some(script?))
    }

    fn apply(&self, name: &StringName, property: Option<&Property>, value: &Variant, source: Source) {
        if property.is_some_and(|property| property.key == "origin")
            && let (Some(mut node), Ok(position)) = (self.node(), value.try_to::<Vector3>())
            && position.is_finite()
        {
            node.set_position(position);
        }
        if let Some(variable) = property.and_then(|property| property.variable.as_ref()) {
            self.set_variable(variable, value);
        }
        if self.has_listener.get() {
            for component in self.components() {
                HammeriteEntityComponent::hear(component, self, name, value, source);
            }
        }
        self.hook(name!(c"_apply_entity_property"), &[name.to_variant(), value.clone()]);
    }

    /// Scales and turns the node as its entity's keys say. With a `key`, only as far as that one
    /// matters; with a `value` too, as if the key held it.
    fn place(&self, blueprint: &Blueprint, entity: &Gd<HammeriteEntity>, key: Option<&str>, value: Option<&Variant>) {
        let concerns = |keys: &[&str]| key.is_none_or(|key| is_any(key, keys));
        let (sizes, turns) =
            (blueprint.kind.sizes && concerns(&SCALE_KEYS), blueprint.kind.turns && concerns(&orientation::KEYS));
        if !sizes && !turns {
            return;
        }
        let mut data = entity.bind().data.clone();
        if let Some((key, value)) = key.zip(value) {
            let mut keys = data.properties.clone();
            keys.set(key, types::spell(value));
            data = Arc::new(hammerite_map::Entity { properties: keys, ..Default::default() });
        }
        let data = blueprint.defaults.fill_placement(&data);
        if let Some(mut node) = self.node().filter(|_| sizes) {
            node.set_scale(HammeriteEntity::scale_of(&data));
        }
        if turns {
            self.turn_to(convert::basis(Space::basis(data.orientation())));
            self.keep_body_as_drawn();
        }
    }

    pub fn keep_body_as_drawn(&self) {
        let turns = self.body.borrow().is_some() && self.blueprint().is_some_and(|blueprint| blueprint.kind.turns);
        let Some(node) = self.node().filter(|_| turns) else { return };
        let turn = Basis::from_euler(node.get_rotation_order(), node.get_rotation());
        let places = self.body.borrow_mut().as_mut().map(|body| body.stay_as_drawn(turn));
        for (part, transform) in places.into_iter().flatten() {
            convert::alive(&part).into_iter().for_each(|mut part| part.set_transform(transform));
        }
    }

    /// The brushes have changed, and their pivot with them.
    pub fn follow_pivot(&self) {
        self.keep_body_as_drawn();
        self.follow_key("origin");
    }

    /// A property as the running entity has it.
    pub fn running_value(&self, name: &StringName) -> Option<Variant> {
        let (key, blueprint) = (convert::string(name), self.blueprint()?);
        let property = blueprint.schema.get(&key);
        if property.is_some_and(|property| property.key == "origin") {
            return Some(self.node()?.get_position().to_variant());
        }
        // In the Godot editor, a script without `@tool` leaves its node with no variables.
        let variable = property.and_then(|property| property.variable.as_ref());
        if let Some(variable) = variable.filter(|_| !blueprint.maker.is_bare()) {
            let holder = self.variable_holder()?;
            return script::nested(|| holder.get(variable));
        }
        let is_it = |(held, _): &&(String, Variant)| held.eq_ignore_ascii_case(&key);
        let set = self.running_values.borrow().iter().find(is_it).map(|(_, value)| value.clone());
        set.or_else(|| self.authored_value(&key))
    }

    pub fn set_running_value(&self, name: &StringName, value: &Variant) {
        let key = name.to_string();
        if is_any(&key, &["classname"]) {
            return;
        }
        let mut values = self.running_values.take();
        values.retain(|(held, _)| !held.eq_ignore_ascii_case(&key));
        values.push((key, value.clone()));
        self.running_values.replace(values);
        self.apply_entity_property(name, value);
    }

    pub(super) fn forget_running_values(&self) {
        self.running_values.take().into_iter().for_each(|(key, _)| self.apply_authored(&key));
    }
}
