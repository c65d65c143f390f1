//! An entity's keys as typed values. The text is the truth, but for what a script gave that text cannot hold.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::prelude::*;
use hammerite_map::{Entity, Message, instance, orientation};
use hammerite_world::Space;

use super::home::emit;
use super::{Change, HammeriteEntity};
use crate::convert::{self, text_of};
use crate::script::name;
use crate::types::{self, Property, Schema};

pub const COMPONENTS_KEY: &str = "components";
pub const SCALE_KEYS: [&str; 2] = ["scale", "modelscale"];

/// Edits of any entity so far.
static EDITS: AtomicU64 = AtomicU64::new(0);

pub(super) fn note_edit() {
    EDITS.fetch_add(1, Ordering::Relaxed);
}

/// Tells which keys an entity lacks without binding it, which costs a system call each time.
pub struct KeyList {
    /// `None` if it has values beside its text.
    data: Option<Arc<Entity>>,
    edits: u64,
}

impl KeyList {
    pub fn of(entity: &Gd<HammeriteEntity>) -> Self {
        let entity = entity.bind();
        Self { data: entity.values.is_empty().then(|| entity.data.clone()), edits: EDITS.load(Ordering::Relaxed) }
    }

    /// False when in doubt, as after any edit.
    pub fn lacks(&self, key: &str) -> bool {
        let data = self.data.as_ref().filter(|_| self.edits == EDITS.load(Ordering::Relaxed));
        data.is_some_and(|data| data.properties.get(key).is_none())
    }
}

fn schema(entity: &Gd<HammeriteEntity>) -> Arc<Schema> {
    types::schema_of(HammeriteEntity::get_type(entity.clone()).as_ref())
}

impl HammeriteEntity {
    fn given(&self, key: &str) -> Option<Variant> {
        self.values.iter().find(|(held, _)| held.eq_ignore_ascii_case(key)).map(|(_, value)| value.clone())
    }

    /// The entity's value of `property`, or `None` if the default stands; and what was wrong with its text.
    pub fn read(this: &Gd<Self>, property: &Property) -> (Option<Variant>, Option<Message>) {
        let (data, home, given) = {
            let entity = this.bind();
            (entity.data.clone(), entity.home.clone(), entity.given(&property.key))
        };
        // Only these can be more than their text, and a file must not get round the checks on the rest.
        let given = given.filter(|_| property.is_resource() || property.variant_type == VariantType::COLOR);
        if let Some(value) = given.and_then(|given| property.coerce(&given)) {
            return (Some(value), None);
        }
        let Some(text) = data.properties.get(&property.key) else { return (None, None) };
        let (value, complaint) = property.read(text, &home);
        (value, complaint.map(|text| data.message(data.line, format!("key {}: {text}", Message::quote(&property.key)))))
    }

    pub fn undeclared(&self, key: &str) -> Option<Variant> {
        self.given(key).or_else(|| self.data.properties.get(key).map(|text| text.to_variant()))
    }

    pub(super) fn store(&mut self, key: &str, text: Option<String>, given: Option<Variant>) {
        self.values.retain(|(held, _)| !held.eq_ignore_ascii_case(key));
        self.values.extend(given.map(|value| (key.to_ascii_lowercase(), value)));
        match text {
            Some(text) => self.data_mut().properties.set(key, text),
            None => drop(self.data_mut().properties.remove(key)),
        }
    }
}

pub fn get(entity: &Gd<HammeriteEntity>, key: &str) -> Option<Variant> {
    match schema(entity).get(key) {
        Some(property) => Some(HammeriteEntity::read(entity, property).0.unwrap_or_else(|| property.default.clone())),
        None => entity.bind().undeclared(key),
    }
}

pub fn text(entity: &Gd<HammeriteEntity>, key: &str) -> String {
    let own = entity.bind().data.properties.get(key).map(str::to_owned);
    let space = || entity.bind().home.space();
    own.or_else(|| schema(entity).get(key).map(|property| property.to_text(&property.default, space())))
        .unwrap_or_default()
}

/// The keys whose text depends on the map's scale, with their values.
pub fn measured(entity: &Gd<HammeriteEntity>) -> Vec<(Property, Variant)> {
    let schema = schema(entity);
    let scaled = schema.properties.iter().filter(|property| property.measure.scales());
    scaled.filter_map(|property| Some((property.clone(), HammeriteEntity::read(entity, property).0?))).collect()
}

/// The text for `value`, and the value too if the text would not give it back.
fn encode(property: Option<&Property>, value: &Variant, space: Space) -> Option<(String, Option<Variant>)> {
    match (property, text_of(value)) {
        (None, Some(text)) => Some((text, (value.get_type() != VariantType::STRING).then(|| value.clone()))),
        (None, None) => Some((types::spell(value), Some(value.clone()))),
        (Some(_), Some(text)) => Some((text, None)),
        (Some(property), None) => {
            let value = property.coerce(value)?;
            Some((property.to_text(&value, space), (!property.text_holds(&value)).then_some(value)))
        }
    }
}

pub fn set(mut entity: Gd<HammeriteEntity>, key: &str, value: &Variant) {
    let is_classname = key.eq_ignore_ascii_case("classname");
    // A classname is always text, and looking for its type could load scripts for nothing.
    let schema = if is_classname { types::schema_of(None) } else { schema(&entity) };
    let (property, space) = (schema.get(key), entity.bind().home.space());
    let (text, given) = match (!value.is_nil()).then(|| encode(property, value, space)) {
        None => (None, None),
        Some(Some((text, given))) => (Some(text), given.filter(|_| !is_classname)),
        Some(None) => {
            let data = entity.bind().data.clone();
            let text = format!("key {} cannot be given {}", Message::quote(key), Message::quote(&types::spell(value)));
            return godot_error!("{}", data.message(data.line, text));
        }
    };
    {
        let mut held = entity.bind_mut();
        if held.data.properties.get(key) == text.as_deref() && given.is_none() && held.given(key).is_none() {
            return;
        }
        held.store(key, text, given);
    }
    if is_classname {
        declare_given(&mut entity);
    } else if let Some(complaint) = property.and_then(|property| HammeriteEntity::read(&entity, property).1) {
        godot_warn!("{complaint}");
    }
    announce(&entity, property.map_or(key, |property| &property.key));
}

/// Values that were given before the entity had its type are spelled again, in map units.
fn declare_given(entity: &mut Gd<HammeriteEntity>) {
    let (values, space) = (entity.bind().values.clone(), entity.bind().home.space());
    if values.is_empty() {
        return;
    }
    let schema = schema(entity);
    for (key, value) in values {
        if let Some((text, given)) = schema.get(&key).and_then(|property| encode(Some(property), &value, space)) {
            entity.bind_mut().store(&key, Some(text), given);
        }
    }
}

pub fn turn(mut entity: Gd<HammeriteEntity>, facing: Basis) {
    let Some(rotation) = convert::rotation(facing) else {
        return godot_error!("Hammerite: {facing} is not a rotation");
    };
    let before = entity.bind().data.clone();
    entity.bind_mut().data_mut().set_orientation(Space::map_rotation(rotation));
    let after = entity.bind().data.clone();
    for key in orientation::KEYS.into_iter().filter(|key| before.properties.get(key) != after.properties.get(key)) {
        entity.bind_mut().values.retain(|(held, _)| held != key);
        announce(&entity, key);
    }
}

pub(super) fn announce(entity: &Gd<HammeriteEntity>, key: &str) {
    let (data, home) = (entity.bind().data.clone(), entity.bind().home.clone());
    let is = |name: &str| key.eq_ignore_ascii_case(name);
    if is("targetname") || is(super::UNTRUSTED_KEY) {
        home.note(Change::Name);
    }
    let shapes = data.has_geometry() || instance::is_instance(&data) || data.is("worldspawn");
    let change = if shapes || is("classname") { Change::Layout } else { Change::Value };
    let value = if is("classname") { Some(data.classname().to_variant()) } else { get(entity, key) };
    drop(data);
    emit(entity, name!(c"property_changed"), &[StringName::from(key).to_variant(), value.unwrap_or_default()]);
    home.announce(change);
}
