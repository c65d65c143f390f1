//! What an entity's handle holds besides the document's data: a script, its variables, metadata and given values.

use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::{HammeriteEntity, HammeriteMap};
use crate::engine::convert::object_of;
use crate::engine::script::{self, field};

const SCRIPT: &str = "script";

/// Whether the entity has a script, a name or metadata. Few have, and listing an object's properties is slow.
pub fn has_resource_properties(entity: &Gd<HammeriteEntity>) -> bool {
    entity.get_script().is_some()
        || !entity.get_name().is_empty()
        || entity.is_local_to_scene()
        || !entity.get_meta_list().is_empty()
}

/// Whether the map or one of its entities holds anything that the text of its keys cannot bring back.
pub fn has_any(map: &Gd<HammeriteMap>) -> bool {
    let has_no_file = |value: &Variant| object_of::<Resource>(value).is_some_and(|it| it.get_path().is_empty());
    let has_extras = |entity: Gd<HammeriteEntity>| {
        has_resource_properties(&entity) || entity.bind().values.iter().any(|(_, value)| has_no_file(value))
    };
    let entities = map.bind().existing_handles();
    map.get_script().is_some() || !map.get_meta_list().is_empty() || entities.into_iter().flatten().any(has_extras)
}

/// Gives all of `from`'s extras to `to`.
pub fn copy(from: &Gd<HammeriteEntity>, to: &Gd<HammeriteEntity>) {
    copy_resource_properties(from, to);
    let (from, mut to) = (from.bind(), to.clone());
    to.bind_mut().values.clone_from(&from.values);
    to.bind_mut().unchecked_source.clone_from(&from.unchecked_source);
}

/// An array or a dictionary is copied one level deep. The script's setters run, and may change the keys of `to`.
pub(super) fn copy_resource_properties(from: &Gd<HammeriteEntity>, to: &Gd<HammeriteEntity>) {
    if !has_resource_properties(from) {
        return;
    }
    let is_stored = |info: &VarDictionary| field::<i64>(info, "usage") as u64 & PropertyUsageFlags::STORAGE.ord() != 0;
    let list = from.get_property_list();
    let names = list.iter_shared().filter(is_stored).map(|info| field::<GString>(&info, "name").to_string());
    let names = names.filter(|name| ![SCRIPT, "_data"].contains(&name.as_str()));
    for name in [SCRIPT.to_owned()].into_iter().chain(names).map(|name| StringName::from(&name)) {
        let value = script::nested(|| from.get(&name)).unwrap_or_default();
        let is_collection = matches!(value.get_type(), VariantType::ARRAY | VariantType::DICTIONARY);
        script::set(to.clone(), &name, &if is_collection { value.call("duplicate", &[]) } else { value });
    }
}
