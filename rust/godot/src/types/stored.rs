//! Types that are saved as resources: what such a file stores, and how the project's are found.
//!
//! The file stores the type's script or scene, and only what differs from the type that those give. So a later change to
//! the script's `_define_type` reaches the saved type too.

use std::collections::{BTreeMap, HashMap};

use godot::classes::resource_loader::CacheMode;
use godot::classes::{ClassDb, DirAccess, ResourceLoader};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use hammerite_map::files;

use super::key_edit::Edit;
use super::{HammeriteEntityType, define};
use crate::disk::PROJECT;
use crate::engine::convert::{self, items, text_of};
use crate::engine::script::field;
use crate::trust::resources::ResourceFile;

const CLASS: &str = "HammeriteEntityType";
const KEYS: &str = "keys";
const COMPONENTS: &str = "components";
const INPUT_ALIASES: &str = "input_aliases";
const OUTPUT_ALIASES: &str = "output_aliases";

/// The names of the fields that the Inspector shows, less the script and the scene, which Godot stores itself.
fn field_names(this: &Gd<HammeriteEntityType>) -> Vec<StringName> {
    let properties =
        ClassDb::singleton().class_get_property_list_ex(&this.get_class().to_string()).no_inheritance(true).done();
    let is_field = |info: &VarDictionary| field::<i64>(info, "usage") as u64 == PropertyUsageFlags::EDITOR.ord();
    properties.iter_shared().filter(is_field).map(|info| field(&info, "name")).collect()
}

fn aliases_to_stored(aliases: &HashMap<String, String>) -> Variant {
    let sorted: BTreeMap<_, _> = aliases.iter().collect();
    sorted
        .into_iter()
        .map(|(alias, name)| (alias.to_variant(), name.to_variant()))
        .collect::<VarDictionary>()
        .to_variant()
}

fn aliases_from_stored(stored: &Variant) -> Vec<(String, String)> {
    let contents = convert::contents(stored);
    contents.as_chunks().0.iter().filter_map(|[alias, name]| text_of(alias).zip(text_of(name))).collect()
}

/// What differs between the type and the one that its script or scene gives.
pub(super) fn changes(this: &Gd<HammeriteEntityType>) -> VarDictionary {
    let own = this.bind().clone();
    let plain = define::of_source(own.entity_script.clone(), own.scene.clone());
    let mut changes = VarDictionary::new();
    for name in field_names(this).iter().filter(|name| this.get(*name) != plain.get(*name)) {
        changes.set(&name.to_string().to_variant(), &this.get(name));
    }
    let plain = plain.bind();
    let keys: VarArray = own.edits.iter().skip(plain.edits.len()).map(|edit| edit.to_stored().to_variant()).collect();
    if !keys.is_empty() {
        changes.set(KEYS, &keys);
    }
    if own.components != plain.components {
        changes.set(COMPONENTS, &convert::packed(&own.components));
    }
    if own.input_aliases != plain.input_aliases {
        changes.set(INPUT_ALIASES, &aliases_to_stored(&own.input_aliases));
    }
    if own.output_aliases != plain.output_aliases {
        changes.set(OUTPUT_ALIASES, &aliases_to_stored(&own.output_aliases));
    }
    changes
}

pub(super) fn apply(this: &mut Gd<HammeriteEntityType>, changes: &AnyDictionary) {
    let stored = |key: &str| changes.get(key).unwrap_or_default();
    {
        let mut own = this.bind_mut();
        for tag in convert::strings(&stored(COMPONENTS).try_to().unwrap_or_default()) {
            own.add_component((&tag).into());
        }
        for edit in items(&stored(KEYS)).iter().filter_map(Edit::from_stored) {
            own.edit(edit);
        }
        own.input_aliases.extend(aliases_from_stored(&stored(INPUT_ALIASES)));
        own.output_aliases.extend(aliases_from_stored(&stored(OUTPUT_ALIASES)));
    }
    for name in field_names(this) {
        if let Some(value) = changes.get(name.to_string().as_str()) {
            this.set(&name, &value);
        }
    }
}

/// The saved types under `res://`, in the order of their paths. No other resource is loaded.
pub(super) fn find_all() -> Vec<Gd<HammeriteEntityType>> {
    let (mut paths, mut folders) = (Vec::new(), vec![PROJECT.to_owned()]);
    while let Some(folder) = folders.pop() {
        let Some(mut access) = DirAccess::open(&folder) else { continue };
        if access.file_exists(".gdignore") {
            continue;
        }
        for name in convert::strings(&access.get_directories()) {
            if !name.starts_with('.') && !access.is_link(&name) {
                folders.push(files::join(&folder, &name));
            }
        }
        for name in convert::strings(&access.get_files()) {
            // An exported game has the file converted, and lists it under this suffix.
            let name = name.trim_end_matches(".remap");
            if ["tres", "res"].contains(&files::extension(name).as_str()) {
                paths.push(files::join(&folder, name));
            }
        }
    }
    paths.sort();
    paths.retain(|path| ResourceFile::at(path).is_a(CLASS));
    // The Godot editor may hold a type from before its script was changed.
    let mode = if godot::init::is_editor_hint() { CacheMode::IGNORE } else { CacheMode::REUSE };
    let load = |path: &String| ResourceLoader::singleton().load_ex(path).cache_mode(mode).done();
    paths.iter().filter_map(|path| load(path)?.try_cast().ok()).collect()
}
