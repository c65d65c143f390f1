//! Makes Godot export resources that no selected file depends on.
//!
//! An export plugin can add only bytes, while a resource may need its import, a conversion or a library. But Godot
//! exports whatever the loaders name as a selected file's dependencies, and it asks every loader that knows the file.

use std::collections::BTreeSet;

use godot::classes::{IResourceFormatLoader, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;

use crate::disk::exists;
use crate::engine::convert;
use crate::godot_editor::project_files;

/// Adds `resources` to the dependencies of one of `selected`, and returns that file. Updating the file removes them.
pub fn add(selected: &[String], resources: &BTreeSet<String>) -> Option<String> {
    // Godot does not ask about a file whose imported form is gone.
    let file = selected.iter().find(|path| project_files::import_setting(path, "path").is_none_or(|it| exists(&it)))?;
    let loader = Gd::from_object(HammeriteExtraDependencies { file: file.clone(), resources: resources.clone() });
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    project_files::update(file);
    ResourceLoader::singleton().remove_resource_format_loader(&loader);
    Some(file.clone())
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatLoader)]
struct HammeriteExtraDependencies {
    file: String,
    resources: BTreeSet<String>,
}

#[godot_api]
impl IResourceFormatLoader for HammeriteExtraDependencies {
    fn recognize_path(&self, path: GString, _class: StringName) -> bool {
        path == self.file.as_str()
    }

    fn get_dependencies(&self, _path: GString, _add_types: bool) -> PackedStringArray {
        convert::packed(&self.resources)
    }

    fn load(&self, _path: GString, _original_path: GString, _use_sub_threads: bool, _cache_mode: i32) -> Variant {
        Error::ERR_FILE_UNRECOGNIZED.to_variant()
    }
}
