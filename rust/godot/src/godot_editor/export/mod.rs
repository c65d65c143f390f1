//! Adds to an export what its maps need, and the licences that a game has to ship.

mod contents;
mod extra_dependencies;
mod levels;
mod licences;
mod preset;
mod source_code;

use std::collections::HashSet;

use godot::classes::editor_export_platform::ExportMessageType;
use godot::classes::{EditorExportPlugin, IEditorExportPlugin};
use godot::prelude::*;
use hammerite_map::files::{self, Files};

use self::contents::Contents;
use self::preset::Preset;
use super::project_files;
use crate::disk::{GameFiles, exists};

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct HammeriteExportPlugin {
    /// The files that this plugin has packed in this export.
    packed: HashSet<String>,
    /// The selected file that has been given extra dependencies for this export.
    extended_file: Option<String>,
    base: Base<EditorExportPlugin>,
}

impl HammeriteExportPlugin {
    fn warn(&self, text: &str) {
        if let Some(mut platform) = self.base().get_export_platform() {
            platform.add_message(ExportMessageType::WARNING, "Hammerite", text);
        }
    }

    /// Packs the bytes of `source` under `path`.
    fn pack(&mut self, source: &str, path: &str) {
        if !self.packed.insert(path.to_owned()) {
            return;
        }
        match GameFiles.read(source, u64::MAX) {
            Ok(bytes) => self.base_mut().add_file(path, &bytes.into(), false),
            Err(error) => self.warn(&format!("{source} is not packed: {error}")),
        }
    }

    /// Puts the licences beside the library, and also in the pack, for a game that shows them.
    fn add_licences(&mut self, addon: &str, features: &PackedStringArray) {
        let sources = licences::FILES.map(|name| files::join(addon, name));
        for source in &sources {
            self.pack(source, source);
        }
        match licences::copy_to_folder(&sources) {
            Ok(folder) => {
                let target = if features.contains("macos") { "Contents/Resources" } else { "" };
                self.base_mut().add_shared_object(folder, &PackedStringArray::new(), target);
            }
            Err(error) => self.warn(&format!("The licences that the game has to ship are not beside it: {error}")),
        }
    }
}

/// Whether another addon's importer makes a resource of the file, which that addon may load in the game.
fn has_foreign_import(path: &str) -> bool {
    !project_files::is_map(path) && exists(&format!("{path}.import")) && project_files::resource_class(path).is_some()
}

#[godot_api]
impl IEditorExportPlugin for HammeriteExportPlugin {
    fn get_name(&self) -> GString {
        "Hammerite".into()
    }

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        self.packed.clear();
        let Some(preset) = self.base().get_export_preset().map(|preset| Preset::new(&preset)) else { return };
        let contents = Contents::gather(&preset);
        for warning in &contents.warnings {
            self.warn(warning);
        }
        for (path, source) in &contents.raw_files {
            self.pack(source, path);
        }
        if preset.follows_dependencies && !contents.resources.is_empty() {
            self.extended_file = extra_dependencies::add(&preset.selected, &contents.resources);
            if self.extended_file.is_none() {
                self.warn("The textures and scripts that the maps need are not packed: select a scene too");
            }
        }
    }

    fn export_file(&mut self, path: GString, _kind: GString, features: PackedStringArray) {
        let path = path.to_string();
        if (self.packed.contains(&path) && !has_foreign_import(&path)) || preset::is_trenchbroom_backup(&path) {
            self.base_mut().skip();
        } else if path.ends_with(".gdextension") && project_files::extension_file().as_ref() == Some(&path) {
            self.add_licences(&files::parent(&path), &features);
        }
    }

    fn export_end(&mut self) {
        if let Some(path) = self.extended_file.take() {
            project_files::update(&path);
        }
    }

    // gdext requires the next three, which Godot calls only for a plugin that asks to customise.

    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
