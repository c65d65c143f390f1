//! Lets `load()` read `.map` and `.vmf` files. They are not imported, so an export packs them as they are.

use std::sync::Mutex;

use godot::classes::{IResourceFormatLoader, ResourceFormatLoader, ResourceLoader};
use godot::prelude::*;
use hammerite_map::files;

use crate::document::HammeriteMap;
use crate::files::{Failure, resolve};
use crate::source::{Source, Stamps};

pub const EXTENSIONS: [&str; 2] = ["map", "vmf"];
const CLASS: &str = "HammeriteMap";

/// The engine holds the object.
static REGISTERED: Mutex<Option<InstanceId>> = Mutex::new(None);

pub fn register() {
    let loader = HammeriteMapLoader::new_gd();
    // Ahead of Godot's loader of imported files, which takes any file that has an `.import` from another addon.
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

/// Without one, the Godot editor would refuse to open each scene that uses the map.
fn stand_in(path: &str, stamps: Stamps, failure: Failure) -> Gd<HammeriteMap> {
    let mut map = HammeriteMap::new_gd();
    map.bind().home.lock().trust.read_from(path);
    map.bind_mut().has_own_scale = false;
    Source::attach(&map, path, stamps);
    map.bind_mut().source.iter_mut().for_each(|source| source.failure = Some(failure.clone()));
    map
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatLoader)]
struct HammeriteMapLoader;

#[godot_api]
impl IResourceFormatLoader for HammeriteMapLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        crate::convert::packed(EXTENSIONS)
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == "Resource" || class == CLASS
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if EXTENSIONS.contains(&files::extension(&path.to_string()).as_str()) { CLASS.into() } else { GString::new() }
    }

    fn load(&self, path: GString, _original_path: GString, _use_sub_threads: bool, _cache_mode: i32) -> Variant {
        let path = resolve(&path.to_string());
        let stamps = Stamps::of(&path);
        // Godot would copy a stand-in over the good map that it is reloading.
        let may_stand_in = || godot::init::is_editor_hint() && !ResourceLoader::singleton().has_cached(&path);
        match crate::map_file::read(&path, &mut Default::default()) {
            Ok((mut map, warnings)) => {
                map.bind_mut().source.iter_mut().for_each(|source| source.warnings = warnings.clone());
                map.to_variant()
            }
            Err(failure) if crate::files::exists(&path) && may_stand_in() => {
                stand_in(&path, stamps, failure).to_variant()
            }
            Err(failure) => {
                godot_error!("{}", failure.text);
                failure.code.to_variant()
            }
        }
    }
}
