//! Applies an entity's properties to its node, its components and its script.

use std::borrow::Cow;
use std::sync::Arc;

use godot::prelude::*;
use hammerite_map::orientation;
use hammerite_world::Space;

use super::{HammeriteEntityComponent, Host, ResolvedType};
use crate::document::{HammeriteEntity, keys};
use crate::engine::convert;
use crate::engine::script::{self, name};
use crate::types::{self, COMPONENTS_KEY, HammeriteEntityType, NodeClass, Property, SCALE_KEYS};

/// Where a value comes from.
#[derive(Clone, Copy)]
pub(super) enum ValueOrigin<'a> {
    /// The entity's text, read as this property of its type, if it has one.
    Entity(Option<&'a Property>),
    Script,
}

fn is_any(key: &str, names: &[&str]) -> bool {
    names.iter().any(|name| key.eq_ignore_ascii_case(name))
}

impl Host {
    /// Returns the value that the map gives the property, or else the type's default.
    pub(super) fn map_value(&self, entity: &Gd<HammeriteEntity>, property: &Property) -> Variant {
        let translated = self.translation.borrow().get(&property.key).map(|text| text.map(str::to_owned));
        let (value, warning) = match translated {
            Some(text) => keys::read_text(entity, property, text.as_deref()),
            None if self.has_key(&property.key) => keys::read(entity, property),
            None => (None, None),
        };
        if let Some(warning) = warning
            && self.key_warnings.borrow().is_some()
        {
            self.warn(warning);
        }
        match &*self.body.borrow() {
            Some(body) if property.key == "origin" => body.pivot().to_variant(),
            _ => value.unwrap_or_else(|| property.default.clone()),
        }
    }

    fn map_value_of_key(&self, key: &str) -> Option<Variant> {
        let (entity, entity_type) = (self.entity()?, self.entity_type()?);
        let of_component = || self.components().iter().find_map(|component| component.bind().property(key));
        match entity_type.schema.get(key).map(Cow::Borrowed).or_else(|| of_component().map(Cow::Owned)) {
            Some(property) => Some(self.map_value(&entity, &property)),
            None => keys::read_undeclared(&entity.bind(), key),
        }
    }

    pub fn update_properties(&self) {
        let entity_type = self.entity_type().filter(|it| !it.definition.is_spawned_scene);
        if let (Some(entity), Some(entity_type)) = (self.entity(), entity_type) {
            self.translate();
            self.rotate_and_scale(&entity_type, None, None);
            let skips_defaults = !entity_type.definition.applies_all_defaults && !self.components_need_properties.get();
            for property in &entity_type.schema.properties {
                // Each key is read just before it is applied, because a hook may have changed it.
                let is_default = property.key != "origin" && !self.has_key(&property.key);
                if is_default && skips_defaults && property.variable.is_none() {
                    continue;
                }
                let is_default = is_default && self.translation.borrow().get(&property.key).is_none();
                let value = if is_default { self.default_of(property) } else { self.map_value(&entity, property) };
                self.apply(&property.name, Some(property), &value, ValueOrigin::Entity(Some(property)));
            }
        }
        self.hook(name!(c"_update_properties"), &[]);
    }

    /// Applies the game's rules to the entity's keys as they are now. Returns the keys for which that makes a difference.
    fn translate(&self) -> Vec<&'static str> {
        let (Some(entity), Some(entity_type)) = (self.entity(), self.entity_type()) else { return Vec::new() };
        let Some(data) = self.data() else { return Vec::new() };
        let find_world = || entity.bind().store().document().entities().next().map(|(_, world)| world.clone());
        let former = self.translation.replace(entity_type.translate(&data, find_world));
        former.differences(&self.translation.borrow())
    }

    /// A resource that the script or the scene makes for each node stays the node's own.
    fn default_of(&self, property: &Property) -> Variant {
        let is_own = |resource: Gd<Resource>| resource.is_local_to_scene() || resource.get_path().is_empty();
        let own = || {
            let present = self.node()?.get(property.variable.as_ref()?);
            convert::object_of(&present).is_some_and(is_own).then_some(present)
        };
        convert::object_of(&property.default)
            .is_some_and(is_own)
            .then(own)
            .flatten()
            .unwrap_or_else(|| property.default.clone())
    }

    /// Called when `key` has changed in the map.
    pub(super) fn on_key_changed(&self, key: &str) {
        if self.active_node().is_none() {
            return;
        }
        if is_any(key, &["classname", COMPONENTS_KEY]) {
            return self.request_rebuild();
        }
        self.only_when_picked.set(None);
        let (moves, turns) = (is_any(key, &["origin"]), is_any(key, &orientation::KEYS) || is_any(key, &SCALE_KEYS));
        if moves || turns {
            self.end_drag();
        }
        self.overrides.borrow_mut().retain(|(other, _)| !other.eq_ignore_ascii_case(key));
        let following = self.translate();
        let apply = || {
            for key in [key].into_iter().chain(following.into_iter().filter(|other| !other.eq_ignore_ascii_case(key))) {
                self.apply_map_value(key);
            }
        };
        let built = self.built_state.borrow().clone();
        match built {
            Some(built) => _ = self.built_state.replace(Some(built.after_edit(self, apply).into())),
            None => apply(),
        }
        let (Some(node), mut rest) = (self.node_3d(), self.rest.get()) else { return };
        rest.origin = if moves { node.get_position() } else { rest.origin };
        rest.basis = if turns { node.get_basis() } else { rest.basis };
        self.rest.set(rest);
    }

    /// Reads the key again, because the node's type may differ from the entity's, and brushes have their own origin.
    fn apply_map_value(&self, key: &str) {
        let Some(entity_type) = self.entity().and(self.entity_type()) else { return };
        self.rotate_and_scale(&entity_type, Some(key), None);
        let (property, value) = (entity_type.schema.get(key), self.map_value_of_key(key).unwrap_or_default());
        let name = property.map_or_else(|| key.into(), |property| property.name.clone());
        self.apply(&name, property, &value, ValueOrigin::Entity(property));
    }

    pub fn apply_entity_property(&self, name: &StringName, value: &Variant) {
        let (key, entity_type) = (convert::string(name), self.entity_type());
        if is_any(&key, &["classname"]) {
            return;
        }
        if let Some(entity_type) = &entity_type {
            self.rotate_and_scale(entity_type, Some(&key), Some(value));
        }
        // Before `set_entity` there is no type, so the schema comes from the script's exported variables.
        let schema = entity_type.map_or_else(|| types::schema_of(self.script_type().as_ref()), |b| b.schema.clone());
        let property = schema.get(&key);
        let value = property.and_then(|property| property.coerce(value)).unwrap_or_else(|| value.clone());
        self.apply(property.map_or(name, |property| &property.name), property, &value, ValueOrigin::Script);
    }

    fn script_type(&self) -> Option<Gd<HammeriteEntityType>> {
        let script = script::script_of(&self.node()?).filter(|script| NodeClass::of_script(script).is_some());
        HammeriteEntityType::from_script(Some(script?))
    }

    fn apply(&self, name: &StringName, property: Option<&Property>, value: &Variant, origin: ValueOrigin) {
        self.has_news.set(true);
        if property.is_some_and(|property| property.key == "origin")
            && let (Some(mut node), Ok(position)) = (self.node_3d(), value.try_to::<Vector3>())
            && position.is_finite()
        {
            node.set_position(position);
        }
        if let Some(variable) = property.and_then(|property| property.variable.as_ref()) {
            self.set_variable(variable, value);
        }
        if self.components_need_properties.get() {
            for component in self.components() {
                HammeriteEntityComponent::on_property_applied(component, self, name, value, origin);
            }
        }
        self.hook(name!(c"_apply_entity_property"), &[name.to_variant(), value.clone()]);
        self.update_look(name);
    }

    /// Scales and rotates the node by its entity's keys. With a `key`, it does only what that key affects. With a
    /// `value` too, it acts as if the key had that value.
    fn rotate_and_scale(&self, entity_type: &ResolvedType, key: Option<&str>, value: Option<&Variant>) {
        let concerns = |keys: &[&str]| key.is_none_or(|key| is_any(key, keys));
        let (sizes, turns) = (
            entity_type.definition.sizes && concerns(&SCALE_KEYS),
            entity_type.definition.turns && concerns(&orientation::KEYS),
        );
        let Some(mut data) = self.data().filter(|_| sizes || turns) else { return };
        if let Some((key, value)) = key.zip(value) {
            let mut properties = data.properties.clone();
            properties.set(key, types::to_map_text(value));
            data = Arc::new(hammerite_map::Entity { properties, ..Default::default() });
        }
        let data = entity_type.defaults.fill_placement(&data);
        if let Some(mut node) = self.node_3d().filter(|_| sizes) {
            node.set_scale(keys::scale_of(&data));
        }
        if turns {
            self.turn_to(convert::basis(Space::basis(data.orientation())));
            self.counter_rotate_body();
        }
    }

    pub fn counter_rotate_body(&self) {
        let turns =
            self.body.borrow().is_some() && self.entity_type().is_some_and(|entity_type| entity_type.definition.turns);
        let Some(node) = self.node_3d().filter(|_| turns) else { return };
        let rotation = Basis::from_euler(node.get_rotation_order(), node.get_rotation());
        let transforms = self.body.borrow_mut().as_mut().map(|body| body.counter_rotate(rotation));
        for (part, transform) in transforms.into_iter().flatten() {
            if let Some(mut part) = convert::alive(&part) {
                part.set_transform(transform);
            }
        }
    }

    /// Called when the brushes have changed, which may have moved their pivot.
    pub fn follow_pivot(&self) {
        self.counter_rotate_body();
        self.on_key_changed("origin");
    }

    /// Returns the running entity's current value of a property.
    pub fn current_value(&self, name: &StringName) -> Option<Variant> {
        let (key, entity_type) = (convert::string(name), self.entity_type()?);
        let property = entity_type.schema.get(&key);
        if property.is_some_and(|property| property.key == "origin") {
            return Some(self.node_3d()?.get_position().to_variant());
        }
        // In the Godot editor, a script without `@tool` leaves its node with no variables.
        let variable = property.and_then(|property| property.variable.as_ref());
        if let Some(variable) = variable.filter(|_| !entity_type.factory.lacks_script()) {
            let node = self.node()?;
            return script::nested(|| node.get(variable));
        }
        let has_key = |(other, _): &&(String, Variant)| other.eq_ignore_ascii_case(&key);
        let set = self.overrides.borrow().iter().find(has_key).map(|(_, value)| value.clone());
        set.or_else(|| self.map_value_of_key(&key))
    }

    /// The same, but a node that has no entity has its script's default.
    pub fn value_or_default(&self, name: &StringName) -> Option<Variant> {
        match self.entity() {
            Some(_) => self.current_value(name),
            None => Some(types::schema_of(self.script_type().as_ref()).get(&convert::string(name))?.default.clone()),
        }
    }

    pub fn override_value(&self, name: &StringName, value: &Variant) {
        let key = name.to_string();
        if is_any(&key, &["classname"]) {
            return;
        }
        let mut values = self.overrides.take();
        values.retain(|(other, _)| !other.eq_ignore_ascii_case(&key));
        values.push((key, value.clone()));
        self.overrides.replace(values);
        self.apply_entity_property(name, value);
    }

    /// The values that components and inputs have set, by key.
    pub fn overrides(&self) -> Vec<(String, Variant)> {
        self.overrides.borrow().clone()
    }

    pub(super) fn clear_overrides(&self) {
        for (key, _) in self.overrides.take() {
            self.apply_map_value(&key);
        }
    }
}
