//! The check on a stranger's entity as it enters a trusted map, where nothing would stop it later.

use godot::prelude::*;
use hammerite_map::{Message, instance};

use super::HammeriteEntity;
use crate::trust::Trust;
use crate::types;

/// Keeps an entity's connections to what a stranger's may do, until the author erases it.
pub const UNTRUSTED_KEY: &str = "_untrusted";

/// Drops, with a warning, whatever a map of this `trust` would not get.
pub fn check(entity: &mut Gd<HammeriteEntity>, trust: &Trust) {
    let schema = types::schema_of(HammeriteEntity::get_type(entity.clone()).as_ref());
    let data = entity.bind().data.clone();
    for (key, text) in data.properties.iter().filter(|(_, text)| !text.trim().is_empty()) {
        let refusal = match schema.get(key) {
            Some(property) if property.is_resource() => trust.resource(text).err(),
            Some(property) if property.is_file() => trust.file(text).err(),
            _ if instance::is_instance(&data) && key.eq_ignore_ascii_case("file") => {
                Some("what a stranger's instance places would be trusted".to_owned())
            }
            _ => None,
        };
        if let Some(refusal) = refusal {
            godot_warn!("{}", data.message(data.line, format!("key {} is dropped: {refusal}", Message::quote(key))));
            entity.bind_mut().store(key, None, None);
        }
    }
    if !data.connections.is_empty() || data.properties.iter().any(|(_, text)| text.trim().starts_with(['!', '@', '/']))
    {
        entity.bind_mut().store(UNTRUSTED_KEY, Some("1".to_owned()), None);
    }
}
