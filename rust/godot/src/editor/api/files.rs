//! The editor's methods for starting, opening, saving and recovering maps.

use godot::prelude::*;

use super::HammeriteEditor;
use crate::disk::{resolve, versions};
use crate::editor::autosave::Autosave;
use crate::editor::map_files::{check, give_empty_map, idle_level};
use crate::editor::open_file::Saved;
use crate::files::source;
use crate::map_3d::HammeriteMap3D;

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Gives the level an empty map. Like `open_map`, this does not ask about unsaved work, so check `is_modified`
    /// first.
    #[func(gd_self)]
    fn new_map(this: Gd<Self>) -> bool {
        Self::controller(&this).act(|session| idle_level(session).map(|level| give_empty_map(&level))).is_some()
    }

    /// Loads a `.map`, a `.vmf` or an `.hmap` into the level.
    #[func(gd_self)]
    fn open_map(this: Gd<Self>, path: GString) -> bool {
        Self::controller(&this)
            .act(|session| check(session, HammeriteMap3D::load_map(idle_level(session)?, path)))
            .is_some()
    }

    /// Saves the map as an `.hmap`, or as a `.map` with its baked light beside it, and makes `path` the map's path. If a
    /// `.map` cannot hold all of the map, the level's `warnings` say what is left out, and the map stays modified.
    ///
    /// The save is refused if `has_changed_on_disk` returns true, unless `overwrite` is true.
    #[func(gd_self)]
    fn save_map(this: Gd<Self>, path: GString, #[opt(default = false)] overwrite: bool) -> bool {
        let controller = Self::controller(&this);
        controller.act(|session| controller.files.save(session, &path, overwrite)).is_some()
    }

    /// Writes a copy of the map, as `HammeriteMap3D.save_map` does. The map's path stays as it is, and a `.map` gets no
    /// baked light.
    #[func(gd_self)]
    fn export_map(this: Gd<Self>, path: GString, #[opt(default = false)] overwrite: bool) -> bool {
        Self::controller(&this)
            .act(|session| check(session, HammeriteMap3D::save_map(idle_level(session)?, path, overwrite)))
            .is_some()
    }

    /// Returns whether something else has changed the file at `path` since the map was read from it or saved to it.
    #[func(gd_self)]
    fn has_changed_on_disk(this: Gd<Self>, path: GString) -> bool {
        let path = resolve(&path.to_string());
        Self::controller(&this)
            .files
            .current()
            .is_some_and(|file| versions::check(file.map.instance_id(), &path).is_err())
    }

    /// Returns the path that the map was read from or last saved to. It is empty for a new map.
    #[func(gd_self)]
    fn get_map_path(this: Gd<Self>) -> GString {
        Self::controller(&this).files.current().map(|file| GString::from(&*file.path.borrow())).unwrap_or_default()
    }

    /// Makes the editor treat `path` as the map's file. With "", the next save asks for a name.
    #[func(gd_self)]
    fn set_map_path(this: Gd<Self>, path: GString) {
        if let Some(file) = Self::controller(&this).files.current() {
            file.path.replace(path.to_string());
        }
    }

    /// Returns whether saving would change the map's file.
    ///
    /// Changes to brushes, entities, baked light, scale, `custom_data` and metadata all count, even if a script made
    /// them. A map that has no file is compared with its state when the editor first saw it.
    #[func(gd_self)]
    fn is_modified(this: Gd<Self>) -> bool {
        Self::controller(&this).files.current().is_some_and(|file| file.is_modified())
    }

    /// Treats the map's current state as saved. Call it after changes that the player need not keep, such as a bake
    /// that the game makes at each start.
    #[func(gd_self)]
    fn mark_saved(this: Gd<Self>) {
        if let Some(file) = Self::controller(&this).files.current() {
            file.saved.replace(Saved::State(source::saved_state(&file.map)));
            file.drop_needless_autosave();
        }
    }

    /// Autosaves the map now, if it has unsaved edits. Returns the path of the autosave, or "".
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn write_autosave(this: Gd<Self>) -> GString {
        let autosave = Self::controller(&this).autosave().and_then(|file| file.autosave.borrow().clone());
        autosave.map(|autosave| GString::from(&autosave.path)).unwrap_or_default()
    }

    /// Returns the newest autosave that does not belong to the current map. The dictionary has the autosave's `path`
    /// and the path of its `original` map, or is empty if there is no such autosave.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn find_autosave(this: Gd<Self>) -> VarDictionary {
        let entry = |it: Autosave| vdict! { "path" => it.path.as_str(), "original" => it.original().0.as_str() };
        Self::controller(&this).files.find_other_autosave().map(entry).unwrap_or_default()
    }

    /// Deletes the autosave at `path`.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn remove_autosave(this: Gd<Self>, path: GString) {
        if let Some(autosave) = Self::controller(&this).files.autosaves().iter().find(|it| path == it.path.as_str()) {
            autosave.remove();
        }
    }

    /// Opens the autosave at `path` as unsaved work on its original map. Textures are looked for beside the original.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn recover_autosave(this: Gd<Self>, path: GString) -> bool {
        let (controller, autosave) = (Self::controller(&this), Autosave { path: resolve(&path.to_string()) });
        controller.act(|session| controller.files.recover(session, autosave)).is_some()
    }
}
