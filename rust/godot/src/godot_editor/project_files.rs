//! What the Godot editor knows of the project's files.

use godot::classes::{ConfigFile, EditorFileSystem, EditorInterface, GDExtensionManager};
use godot::global::Error;
use godot::prelude::*;
use hammerite_map::files;

use crate::disk;
use crate::engine::convert;
use crate::files::data;
use crate::trust::data_files;

pub const MAP_CLASS: &str = "HammeriteMap";

pub fn file_system() -> Option<Gd<EditorFileSystem>> {
    EditorInterface::singleton().get_resource_filesystem()
}

/// The path and the class of each file in the FileSystem dock.
pub fn all() -> Vec<(String, StringName)> {
    let mut waiting = Vec::from_iter(file_system().and_then(|it| it.get_filesystem()));
    let mut found = Vec::new();
    while let Some(folder) = waiting.pop() {
        waiting.extend((0..folder.get_subdir_count()).filter_map(|index| folder.get_subdir(index)));
        for index in 0..folder.get_file_count() {
            found.push((folder.get_file_path(index).to_string(), folder.get_file_type(index)));
        }
    }
    found
}

/// Returns the class of the resource at `path`, or `None` if Godot does not treat the file as a resource.
pub fn resource_class(path: &str) -> Option<String> {
    let class = file_system()?.get_file_type(path).to_string();
    (!["", "TextFile", "OtherFile"].contains(&class.as_str())).then_some(class)
}

/// A value in the `remap` section of the file's `.import`, if it has one.
pub fn import_setting(path: &str, key: &str) -> Option<String> {
    let (import, mut config) = (format!("{path}.import"), ConfigFile::new_gd());
    if !disk::exists(&import) || config.load(&import) != Error::OK || !config.has_section_key("remap", key) {
        return None;
    }
    convert::text_of(&config.get_value("remap", key))
}

/// Makes the editor ask the loaders again for the file's class and dependencies.
pub fn update(path: &str) {
    if let Some(mut file_system) = file_system() {
        file_system.update_file(path);
    }
}

pub fn is_map(path: &str) -> bool {
    let extension = files::extension(path);
    data_files::SOURCE_EXTENSIONS.contains(&extension.as_str()) || extension == data::MAP_EXTENSION
}

/// The addon's `.gdextension` file. The addon may have been moved.
pub fn extension_file() -> Option<String> {
    let loaded = convert::strings(&GDExtensionManager::singleton().get_loaded_extensions());
    loaded.into_iter().find(|path| files::file_name(path) == "hammerite.gdextension")
}
