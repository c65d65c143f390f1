//! A type's defaults as map text, for the parts of a build that read an entity's keys directly.

use std::sync::Arc;

use hammerite_map::value::Kind;
use hammerite_map::{Entity, orientation};
use hammerite_world::Space;

use super::{SCALE_KEYS, Schema};

/// Keys that say the same thing. An entity that has one of a set takes no default for another.
const SYNONYMS: [&[&str]; 4] =
    [&orientation::KEYS, &SCALE_KEYS, &["light_size", "_deviance"], &["sun_angle", "SunSpreadAngle", "_deviance"]];

struct DefaultKey {
    key: String,
    text: String,
    /// Whether an empty key is a value of its own, and not one that was never filled in.
    may_be_empty: bool,
}

pub struct Defaults(Vec<DefaultKey>);

impl Defaults {
    pub fn new(schema: &Schema, space: Space) -> Self {
        Self::of_keys(schema, space, |_| true)
    }

    fn of_keys(schema: &Schema, space: Space, is_wanted: impl Fn(&str) -> bool) -> Self {
        let properties = schema.properties.iter().filter(|property| property.key != "origin");
        let defaults = properties
            .filter(|property| is_wanted(&property.key) && property.placeholder.as_ref() != Some(&property.default))
            .map(|property| DefaultKey {
                key: property.key.clone(),
                text: property.to_text(&property.default, space),
                may_be_empty: property.kind == Kind::Text,
            });
        Self(defaults.filter(|default| !default.text.is_empty()).collect())
    }

    /// Returns only the defaults that rotate and scale an entity.
    pub fn of_placement(schema: &Schema) -> Self {
        Self::of_keys(schema, Space::default(), is_placement_key)
    }

    /// The text of the entity's `key`, or else of its default.
    pub fn text<'a>(&'a self, entity: &'a Entity, key: &str) -> Option<&'a str> {
        let default = || self.0.iter().find(|default| default.key.eq_ignore_ascii_case(key));
        entity.properties.get(key).or_else(|| Some(&default()?.text))
    }

    /// Returns `entity` with a key for each wanted default that it lacks. The entity is copied only if it lacks one.
    pub fn fill(&self, entity: &Arc<Entity>, is_wanted: impl Fn(&str) -> bool) -> Arc<Entity> {
        let mut filled = entity.clone();
        for default in self.0.iter().filter(|default| is_wanted(&default.key)) {
            if default.applies_to(entity) {
                Arc::make_mut(&mut filled).properties.set(&default.key, &default.text);
            }
        }
        filled
    }

    /// Returns `entity` with the defaults that rotate and scale it.
    pub fn fill_placement(&self, entity: &Arc<Entity>) -> Arc<Entity> {
        self.fill(entity, is_placement_key)
    }
}

impl DefaultKey {
    fn applies_to(&self, entity: &Entity) -> bool {
        let is_set =
            |key: &&str| entity.properties.get(key).is_some_and(|text| self.may_be_empty || !text.trim().is_empty());
        match SYNONYMS.iter().find(|keys| is_any(&self.key, keys)) {
            Some(keys) => !keys.iter().any(is_set),
            None => !is_set(&self.key.as_str()),
        }
    }
}

fn is_any(key: &str, names: &[&str]) -> bool {
    names.iter().any(|name| key.eq_ignore_ascii_case(name))
}

fn is_placement_key(key: &str) -> bool {
    is_any(key, &orientation::KEYS) || is_any(key, &SCALE_KEYS)
}
