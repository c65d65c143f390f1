//! The check on a stranger's entity as it enters a trusted map, where nothing would stop it later.

use godot::prelude::*;
use hammerite_map::{Message, instance};

use super::{HammeriteEntity, HammeriteMap};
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
            Some(property) if property.is_resource() => trust.resource(text, &property.hint_text).err(),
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

impl HammeriteMap {
    /// Whether it is a map made in code, with entities from a stranger's file that have not been checked.
    pub fn has_unchecked_entities(&self) -> bool {
        let trust = self.home.trust();
        !trust.trusted && !trust.is_foreign() && self.list().iter().any(|it| it.bind().foreign_source.is_some())
    }

    /// Call it before the map is saved in the project, from where a map made in code is read as a trusted one.
    pub fn check_entities(this: &Gd<Self>) {
        if !this.bind().has_unchecked_entities() {
            return;
        }
        let (entities, home) = (this.bind().list().to_vec(), this.bind().home.clone());
        for mut entity in entities {
            let source = entity.bind_mut().foreign_source.take();
            if let Some(path) = source {
                check(&mut entity, &home.trust().of_stranger(path));
            }
        }
        home.note(super::Change::Name);
    }
}
