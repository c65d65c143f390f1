//! Lets `load()` and `ResourceSaver` handle data files.

use std::sync::Mutex;

use godot::classes::{
    IResourceFormatLoader, IResourceFormatSaver, ResourceFormatLoader, ResourceFormatSaver, ResourceLoader,
    ResourceSaver,
};
use godot::global::Error;
use godot::prelude::*;

use super::{Access, MAP_EXTENSION, PREFAB_SET_EXTENSION, WriteOptions, encode, survey};
use crate::disk::resolve;
use crate::engine::convert;
use crate::trust::data_files;

const CLASSES: [(&str, &str); 2] = [(MAP_EXTENSION, "HammeriteMap"), (PREFAB_SET_EXTENSION, "HammeritePrefabSet")];

/// Only the ids are kept here, because the engine owns the loaders and the saver.
static REGISTERED: Mutex<Option<([InstanceId; 2], InstanceId)>> = Mutex::new(None);

pub fn register() {
    // Our own extensions take priority over another addon's import. An extension that the game adds does not, because
    // it may also be one of Godot's.
    let loaders = [true, false].map(|is_for_own_extensions| {
        let loader = Gd::from_object(HammeriteDataLoader { is_for_own_extensions });
        ResourceLoader::singleton().add_resource_format_loader_ex(&loader).at_front(is_for_own_extensions).done();
        loader.instance_id()
    });
    let saver = HammeriteDataSaver::new_gd();
    ResourceSaver::singleton().add_resource_format_saver(&saver);
    if let Ok(mut registered) = REGISTERED.lock() {
        *registered = Some((loaders, saver.instance_id()));
    }
}

pub fn unregister() {
    let Some((loaders, saver)) = REGISTERED.lock().ok().and_then(|mut registered| registered.take()) else { return };
    // The engine has usually dropped them already.
    for loader in loaders.into_iter().filter_map(|id| Gd::<ResourceFormatLoader>::try_from_instance_id(id).ok()) {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
    if let Ok(saver) = Gd::<ResourceFormatSaver>::try_from_instance_id(saver) {
        ResourceSaver::singleton().remove_resource_format_saver(&saver);
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatLoader)]
struct HammeriteDataLoader {
    /// If false, this loader is for the extensions that the game has added.
    is_for_own_extensions: bool,
}

impl HammeriteDataLoader {
    /// Returns each extension that this loader handles, and the class of such a file.
    fn classes(&self) -> Vec<(String, &'static str)> {
        if self.is_for_own_extensions {
            return CLASSES.map(|(extension, class)| (extension.to_owned(), class)).into();
        }
        data_files::added_extensions().into_iter().map(|extension| (extension, "Resource")).collect()
    }
}

#[godot_api]
impl IResourceFormatLoader for HammeriteDataLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        convert::packed(self.classes().into_iter().map(|(extension, _)| extension))
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == "Resource" || CLASSES.iter().any(|(_, own)| class == *own)
    }

    fn get_resource_type(&self, path: GString) -> GString {
        let extension = hammerite_map::files::extension(&path.to_string());
        self.classes().into_iter().find(|(known, _)| *known == extension).map_or("", |(_, class)| class).into()
    }

    fn get_dependencies(&self, path: GString, _add_types: bool) -> PackedStringArray {
        convert::packed(survey::resources(&resolve(&path.to_string())))
    }

    /// This cannot rename. The error makes the Godot editor tell the author that the file still has the old path.
    fn rename_dependencies(&self, path: GString, renames: VarDictionary) -> Error {
        let resources = survey::resources(&resolve(&path.to_string()));
        let is_affected = resources.iter().any(|resource| renames.contains_key(resource.as_str()));
        if is_affected { Error::ERR_UNAVAILABLE } else { Error::OK }
    }

    fn load(&self, path: GString, _original_path: GString, _use_sub_threads: bool, _cache_mode: i32) -> Variant {
        match super::read(&resolve(&path.to_string()), Access::default()) {
            Ok((resource, warnings)) => {
                for warning in warnings.lines() {
                    godot_warn!("{warning}");
                }
                resource.to_variant()
            }
            Err(failure) => {
                godot_error!("{}", failure.text);
                failure.code.to_variant()
            }
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatSaver)]
struct HammeriteDataSaver;

#[godot_api]
impl IResourceFormatSaver for HammeriteDataSaver {
    #[func(gd_self)]
    fn save(_this: Gd<Self>, resource: Option<Gd<Resource>>, path: GString, _flags: u32) -> Error {
        let path = resolve(&path.to_string());
        let encoding = super::encoding_at(&path);
        let options = WriteOptions { encoding, keep_backup: false, overwrite: false, settings: None };
        match super::write_resource(resource.as_ref(), &path, options) {
            Ok(()) => Error::OK,
            Err(failure) => {
                godot_error!("{}", failure.text);
                failure.code
            }
        }
    }

    fn recognize(&self, resource: Option<Gd<Resource>>) -> bool {
        !self.get_recognized_extensions(resource).is_empty()
    }

    fn get_recognized_extensions(&self, resource: Option<Gd<Resource>>) -> PackedStringArray {
        let Some(resource) = resource else { return PackedStringArray::new() };
        let own =
            CLASSES.iter().filter(|(_, class)| resource.is_class(*class)).map(|(extension, _)| (*extension).to_owned());
        let is_allowed = data_files::is_allowed(&encode::class_of(&resource.clone().upcast()));
        convert::packed(own.chain(data_files::added_extensions().into_iter().filter(|_| is_allowed)))
    }
}
