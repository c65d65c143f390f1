//! An entity's keys as typed values. The document holds their text. Where that cannot stand for the value that a script
//! gave, the entity's handle keeps the value too.

use std::sync::Arc;

use godot::prelude::*;
use hammerite_edit::{Draft, EntityId, Object};
use hammerite_map::{Entity, Message, orientation};
use hammerite_world::Space;

use super::commit::edit_object;
use super::{GivenValue, HammeriteEntity, Store, commit, handles};
use crate::engine::convert::{self, text_of};
use crate::types::{self, Defaults, Property, SCALE_KEYS, Schema};

/// A key's new text, or `None` to erase the key. It has a value too if the text would not give that back.
pub struct NewKey {
    pub key: String,
    pub text: Option<String>,
    pub value: Option<Variant>,
}

impl NewKey {
    /// Sets the text in `draft`, and returns what [`commit`] needs besides.
    pub fn write(self, draft: &mut Draft, entity: EntityId) -> GivenValue {
        draft.edit_entity(entity, |record| match self.text {
            Some(text) => record.properties.set(&self.key, text),
            None => _ = record.properties.remove(&self.key),
        });
        GivenValue { entity, key: self.key, value: self.value }
    }
}

/// The properties that the entity's type declares.
pub fn schema(entity: &Entity) -> Arc<Schema> {
    types::schema_of(types::find(entity.classname()).as_ref())
}

/// Returns the entity's value of `property`, or `None` if the default applies, and what was wrong with its text.
pub fn read(entity: &Gd<HammeriteEntity>, property: &Property) -> (Option<Variant>, Option<Message>) {
    let (store, data, given) = {
        let entity = entity.bind();
        (entity.store(), entity.data(), entity.given_value(&property.key))
    };
    // Only these can be more than their text, and a file must not get round the checks on the rest.
    let given = given.filter(|_| property.is_resource() || property.variant_type == VariantType::COLOR);
    if let Some(value) = given.and_then(|given| property.coerce(&given)) {
        return (Some(value), None);
    }
    data.properties.get(&property.key).map_or((None, None), |text| parse(&store, &data, property, text))
}

/// The same, as if the entity's key had this text.
pub fn read_text(
    entity: &Gd<HammeriteEntity>,
    property: &Property,
    text: Option<&str>,
) -> (Option<Variant>, Option<Message>) {
    let Some(text) = text else { return (None, None) };
    let (store, data) = store_and_data(entity);
    parse(&store, &data, property, text)
}

/// Each binding of a handle costs a system call, so this takes both from one.
fn store_and_data(entity: &Gd<HammeriteEntity>) -> (Arc<Store>, Arc<Entity>) {
    let entity = entity.bind();
    (entity.store(), entity.data())
}

fn parse(store: &Store, data: &Entity, property: &Property, text: &str) -> (Option<Variant>, Option<Message>) {
    let (value, complaint) = property.read(text, store.space(), &store.trust());
    (value, complaint.map(|text| data.message(data.line, format!("key {}: {text}", Message::quote(&property.key)))))
}

/// The value of a key that the entity's type does not declare.
pub fn read_undeclared(entity: &HammeriteEntity, key: &str) -> Option<Variant> {
    entity.given_value(key).or_else(|| entity.data().properties.get(key).map(|text| text.to_variant()))
}

pub(super) fn get(entity: &Gd<HammeriteEntity>, key: &str) -> Option<Variant> {
    let data = entity.bind().data();
    match schema(&data).get(key) {
        Some(property) => Some(read(entity, property).0.unwrap_or_else(|| property.default.clone())),
        None => read_undeclared(&entity.bind(), key),
    }
}

/// The arguments of `property_changed`: the key as the entity's type spells it, and its value.
pub(super) fn as_announced(entity: &Gd<HammeriteEntity>, key: &str) -> (StringName, Variant) {
    let data = entity.bind().data();
    if key.eq_ignore_ascii_case("classname") {
        return (key.into(), data.classname().to_variant());
    }
    let name = schema(&data).get(key).map_or_else(|| key.into(), |property| StringName::from(&property.key));
    (name, get(entity, key).unwrap_or_default())
}

pub(super) fn text(entity: &Gd<HammeriteEntity>, key: &str) -> String {
    let (store, data) = store_and_data(entity);
    let default = || schema(&data).get(key).map(|property| property.to_text(&property.default, store.space()));
    data.properties.get(key).map(str::to_owned).or_else(default).unwrap_or_default()
}

/// The keys whose text depends on the map's scale, with their values.
pub(super) fn measured(entity: &Gd<HammeriteEntity>) -> Vec<(Property, Variant)> {
    let data = entity.bind().data();
    let schema = schema(&data);
    let scaled = schema.properties.iter().filter(|property| property.mark.scales());
    scaled.filter_map(|property| Some((property.clone(), read(entity, property).0?))).collect()
}

/// `None` if the property cannot have such a value.
fn encode(key: &str, property: Option<&Property>, value: &Variant, space: Space) -> Option<NewKey> {
    let (text, given) = match (property, text_of(value)) {
        _ if value.is_nil() => (None, None),
        (None, Some(text)) => (Some(text), (value.get_type() != VariantType::STRING).then(|| value.clone())),
        (None, None) => (Some(types::to_map_text(value)), Some(value.clone())),
        (Some(_), Some(text)) => (Some(text), None),
        (Some(property), None) => {
            let value = property.coerce(value)?;
            (Some(property.to_text(&value, space)), (!property.text_holds(&value)).then_some(value))
        }
    };
    Some(NewKey { key: key.to_owned(), text, value: given })
}

/// What setting `key` to `value` comes to, with that key first. `None` if the key cannot have such a value.
pub fn plan_setting(entity: &Gd<HammeriteEntity>, key: &str, value: &Variant) -> Option<Vec<NewKey>> {
    let (data, space) = (entity.bind().data(), entity.bind().store().space());
    if !key.eq_ignore_ascii_case("classname") {
        return Some(vec![encode(key, schema(&data).get(key), value, space)?]);
    }
    let classname = NewKey { value: None, ..encode(key, None, value, space)? };
    let values = entity.bind().values.clone();
    // Looking for the type could load scripts for nothing.
    if values.is_empty() {
        return Some(vec![classname]);
    }
    // Values that were given before the entity had its type are spelled again, in map units.
    let schema = schema(&Entity::new(classname.text.as_deref().unwrap_or_default()));
    let respelled = values.iter().filter_map(|(key, value)| encode(key, Some(schema.get(key)?), value, space));
    Some([classname].into_iter().chain(respelled).collect())
}

impl NewKey {
    /// Whether the entity already has just this.
    pub fn is_no_change(&self, entity: &HammeriteEntity) -> bool {
        entity.data().properties.get(&self.key) == self.text.as_deref()
            && self.value.is_none()
            && entity.given_value(&self.key).is_none()
    }
}

pub fn set(entity: &Gd<HammeriteEntity>, key: &str, value: &Variant) {
    let Some(new_keys) = plan_setting(entity, key, value) else {
        let data = entity.bind().data();
        let text =
            format!("key {} cannot be given {}", Message::quote(key), Message::quote(&types::to_map_text(value)));
        return godot_error!("{}", data.message(data.line, text));
    };
    let (store, id) = handles::locate(entity);
    let is_no_change = new_keys.first().is_some_and(|new| new.is_no_change(&entity.bind()));
    let Some(area) = store.area_of(Object::Entity(id)).filter(|_| !is_no_change) else { return };
    let (given, changes) = store.draft(area, |draft| new_keys.into_iter().map(|new| new.write(draft, id)).collect());
    commit(&store, area, changes, given);
    if !key.eq_ignore_ascii_case("classname") {
        let data = entity.bind().data();
        if let Some(complaint) = schema(&data).get(key).and_then(|property| read(entity, property).1) {
            godot_warn!("{complaint}");
        }
    }
}

pub(super) fn set_facing(entity: &Gd<HammeriteEntity>, facing: Basis) {
    let Some(rotation) = convert::rotation(facing) else {
        return godot_error!("Hammerite: {facing} is not a rotation");
    };
    let mut turned = Entity::clone(&entity.bind().data());
    turned.set_orientation(Space::map_rotation(rotation));
    let (store, id) = handles::locate(entity);
    edit_object(&store, Object::Entity(id), |draft| draft.edit_entity(id, |it| it.properties = turned.properties));
}

/// The entity with its type's default for the key that turns it.
pub fn with_default_facing(entity: &Arc<Entity>) -> Arc<Entity> {
    Defaults::of_placement(&schema(entity)).fill(entity, |key| orientation::KEYS.contains(&key))
}

/// The factors of the entity's `scale` key, along its own axes.
pub fn scale_of(entity: &Entity) -> Vector3 {
    let keys = &entity.properties;
    let factors = |key: &&str| keys.vector(key).or(keys.number(key).map(glam::DVec3::splat));
    // Editors write 0 for "not set".
    let factors = SCALE_KEYS.iter().find_map(factors).map(Space::direction);
    factors.filter(|f| f.is_finite() && f.abs().min_element() > 0.0).map_or(Vector3::ONE, convert::vector)
}
