//! Works out what it means to give a running entity a key, in the words of the map's game.

use godot::prelude::*;
use hammerite_map::Entity;
use hammerite_world::Look;

use super::Host;
use crate::trust::Trust;

pub const NAME_KEY: &str = "targetname";
/// Every entity has these keys and those of its look, although its type need not declare them.
const COMMON_KEYS: [&str; 2] = [NAME_KEY, "angles"];

impl Host {
    /// The values that the node would have if the map gave `key` this `text`, for each key that follows from that one.
    /// It is empty if the entity has no use for the key.
    pub fn values_for_key(&self, key: &str, text: &str, trust: &Trust) -> Result<Vec<(StringName, Variant)>, String> {
        let (Some(entity), Some(entity_type)) = (self.entity(), self.entity_type()) else { return Ok(Vec::new()) };
        let store = entity.bind().store();
        let mut data = Entity { properties: entity.bind().data().properties.clone(), ..Entity::default() };
        data.properties.set(key, text);
        let find_world = || store.document().entities().next().map(|(_, world)| world.clone());
        let translation = entity_type.translate(&data, find_world);

        let derived = entity_type.rules.iter().filter_map(|rule| rule.key_derived_from(key));
        let mut values = Vec::new();
        for property in derived.map(|it| it as &str).chain([key]).filter_map(|key| entity_type.schema.get(key)) {
            let text = translation.get(&property.key).unwrap_or_else(|| data.properties.get(&property.key));
            let value = match text.map(|text| property.read(text, store.space(), trust)) {
                Some((None, Some(complaint))) => return Err(complaint),
                Some((Some(value), _)) => value,
                _ => property.default.clone(),
            };
            values.push((property.name.clone(), value));
        }
        let common = COMMON_KEYS.into_iter().chain(Look::KEYS).find(|common| common.eq_ignore_ascii_case(key));
        if let Some(common) = common.filter(|_| entity_type.schema.get(key).is_none()) {
            values.push((common.into(), text.to_variant()));
        }
        Ok(values)
    }
}
