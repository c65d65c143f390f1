//! The plugin that the Godot editor starts by itself. Its panels are scripts, in the addon's `godot_editor/`.

mod export;
mod map_editors;
mod project_files;

use godot::classes::{EditorPlugin, IEditorPlugin, ResourceLoader, Script};
use godot::prelude::*;
use hammerite_map::files;

use self::export::HammeriteExportPlugin;
use self::project_files::MAP_CLASS;
use crate::disk;
use crate::engine::connect::Connect;
use crate::engine::convert;
use crate::engine::script::{self, name};

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct HammeriteGodotEditorPlugin {
    export: Option<Gd<HammeriteExportPlugin>>,
    base: Base<EditorPlugin>,
}

/// Returns `None` if the addon was installed without its scripts.
fn panels() -> Option<Gd<Node>> {
    let addon = files::parent(&project_files::extension_file()?);
    let path = Some(files::join(&addon, "godot_editor/plugin.gd")).filter(|it| disk::exists(it))?;
    let script: Gd<Script> = ResourceLoader::singleton().load(&path)?.try_cast().ok()?;
    if !script.can_instantiate() {
        return None;
    }
    convert::object_of(&script::call(&script, name!(c"new"), &[]))
}

#[godot_api]
impl HammeriteGodotEditorPlugin {
    /// When another addon imports a map, the editor lists it under that importer's class. It would then be
    /// refused wherever a `HammeriteMap` is dragged or picked.
    #[func(gd_self)]
    fn correct_map_classes(_this: Gd<Self>) {
        for (path, class) in project_files::all() {
            if project_files::is_map(&path) && class != MAP_CLASS {
                project_files::update(&path);
            }
        }
    }
}

#[godot_api]
impl IEditorPlugin for HammeriteGodotEditorPlugin {
    fn enter_tree(&mut self) {
        let export = HammeriteExportPlugin::new_gd();
        self.base_mut().add_export_plugin(&export);
        self.export = Some(export);
        self.run_deferred_gd(|mut this: Gd<Self>| {
            if let Some(panels) = panels() {
                this.add_child(&panels);
            }
        });
    }

    fn ready(&mut self) {
        if let Some(mut file_system) = project_files::file_system() {
            file_system.connect_to(name!(c"filesystem_changed"), &self.base().callable("correct_map_classes"));
        }
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }
}
