//! Lets `load()` read `.map` and `.vmf` files. They are not imported, so an export packs them as they are.

use std::sync::Mutex;

use godot::classes::{IResourceFormatLoader, ResourceFormatLoader, ResourceLoader};
use godot::prelude::*;

use crate::disk::{self, resolve};
use crate::document::{FileStamps, HammeriteMap};
use crate::engine::{Failure, convert};
use crate::files::{map_file, source};
use crate::trust::data_files;

const CLASS: &str = "HammeriteMap";

/// Only the id is kept here, because the engine owns the loader.
static REGISTERED: Mutex<Option<InstanceId>> = Mutex::new(None);

pub fn register() {
    let loader = HammeriteMapLoader::new_gd();
    // This goes before Godot's loader of imported files, which takes any file that has another addon's `.import`.
    ResourceLoader::singleton().add_resource_format_loader_ex(&loader).at_front(true).done();
    if let Ok(mut registered) = REGISTERED.lock() {
        *registered = Some(loader.instance_id());
    }
}

pub fn unregister() {
    let id = REGISTERED.lock().ok().and_then(|mut registered| registered.take());
    if let Some(loader) = id.and_then(|id| Gd::<ResourceFormatLoader>::try_from_instance_id(id).ok()) {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}

/// Returns an empty map for a broken file. Without it, the Godot editor would not open any scene that uses the map.
fn placeholder(path: &str, stamps: FileStamps, failure: Failure) -> Gd<HammeriteMap> {
    let mut map = HammeriteMap::new_gd();
    map.bind().store().edit_trust(|trust| trust.read_from(path));
    map.bind_mut().has_own_scale = false;
    source::attach(&map, path, stamps);
    if let Some(source) = &mut map.bind_mut().source {
        source.failure = Some(failure);
    }
    map
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatLoader)]
struct HammeriteMapLoader;

#[godot_api]
impl IResourceFormatLoader for HammeriteMapLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        convert::packed(data_files::SOURCE_EXTENSIONS)
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == "Resource" || class == CLASS
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if data_files::is_source_path(&path.to_string()) { CLASS.into() } else { GString::new() }
    }

    fn load(&self, path: GString, _original_path: GString, _use_sub_threads: bool, _cache_mode: i32) -> Variant {
        let path = resolve(&path.to_string());
        let stamps = source::stamps(&path);
        // During a reload, Godot would copy the placeholder over the good map.
        let may_use_placeholder = || godot::init::is_editor_hint() && !ResourceLoader::singleton().has_cached(&path);
        match map_file::read(&path, &mut Default::default()) {
            Ok((mut map, warnings)) => {
                if let Some(source) = &mut map.bind_mut().source {
                    source.warnings = warnings;
                }
                map.to_variant()
            }
            Err(failure) if disk::exists(&path) && may_use_placeholder() => {
                placeholder(&path, stamps, failure).to_variant()
            }
            Err(failure) => {
                godot_error!("{}", failure.text);
                failure.code.to_variant()
            }
        }
    }
}
