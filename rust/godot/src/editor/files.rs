//! Starting, opening and saving maps.

use godot::global::Error;
use godot::prelude::*;

use super::HammeriteEditor;
use super::open_file::Saved;
use super::session::{Outcome, Refused, Session};
use crate::document::HammeriteMap;
use crate::files::resolve;
use crate::map_3d::HammeriteMap3D;
use crate::saving::{Contents, versions};

impl Session {
    pub(super) fn node(&self) -> Outcome<Gd<HammeriteMap3D>> {
        let level = self.map_3d().filter(|_| self.open_step.borrow().is_none());
        level.ok_or("Another edit is under way".into())
    }

    pub(super) fn check(&self, code: Error) -> Outcome {
        let reason = || Refused(self.map_3d().map(|level| level.bind().error.to_string()).unwrap_or_default());
        if code == Error::OK { Ok(()) } else { Err(reason()) }
    }
}

impl HammeriteEditor {
    pub(super) fn give_empty_map(level: &Gd<HammeriteMap3D>) {
        let mut map = HammeriteMap::new_gd();
        map.bind_mut().has_own_scale = false;
        HammeriteMap3D::set_map(level.clone(), Some(map));
        HammeriteMap3D::build(level.clone());
    }
}

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Gives the level an empty map. Like `open_map`, it asks nobody about unsaved work: see `is_modified`.
    #[func(gd_self)]
    fn new_map(this: Gd<Self>) -> bool {
        Self::act(&this, |session| session.node().map(|level| Self::give_empty_map(&level))).is_some()
    }

    /// Has the level load a `.map`, a `.vmf` or an `.hmap`.
    #[func(gd_self)]
    fn open_map(this: Gd<Self>, path: GString) -> bool {
        Self::act(&this, |session| session.check(HammeriteMap3D::load_map(session.node()?, path))).is_some()
    }

    /// Saves the map as an `.hmap`, which becomes its path. A `.map` cannot hold everything, so that is only an export.
    /// It is refused if `has_changed_on_disk`, unless `overwrite` is true.
    #[func(gd_self)]
    fn save_map(this: Gd<Self>, path: GString, #[opt(default = false)] overwrite: bool) -> bool {
        let save = |session: &Session| {
            let was_modified = Self::is_modified(this.clone());
            session.check(HammeriteMap3D::save_map(session.node()?, path.clone(), overwrite))?;
            if let Some(file) = Self::open_file(&this).filter(|_| crate::data::is_data_path(&path.to_string())) {
                file.path.replace(path.to_string());
                file.saves.set(file.saves.get() + u64::from(was_modified));
                file.saved.replace(Saved::File(resolve(&path.to_string())));
            }
            Ok(())
        };
        Self::act(&this, save).is_some()
    }

    /// Whether something else has changed the file at `path` since the map was read from it or saved to it.
    #[func(gd_self)]
    fn has_changed_on_disk(this: Gd<Self>, path: GString) -> bool {
        let path = resolve(&path.to_string());
        Self::open_file(&this).is_some_and(|file| versions::check(file.map.instance_id(), &path).is_err())
    }

    /// The file that the map was read from or last saved to; empty for a new one.
    #[func(gd_self)]
    fn get_map_path(this: Gd<Self>) -> GString {
        Self::open_file(&this).map(|file| GString::from(&*file.path.borrow())).unwrap_or_default()
    }

    /// Has the editor take the map for the one at `path`; with "", saving asks for a name.
    #[func(gd_self)]
    fn set_map_path(this: Gd<Self>, path: GString) {
        if let Some(file) = Self::open_file(&this) {
            file.path.replace(path.to_string());
        }
    }

    /// Whether saving would change the map's file: its brushes, entities, baked light, scale, `custom_data` and
    /// metadata all count, whoever changed them. A map that has no file is compared with how the editor first saw it.
    #[func(gd_self)]
    fn is_modified(this: Gd<Self>) -> bool {
        Self::open_file(&this).is_some_and(|file| file.is_modified())
    }

    /// Takes the map as it is now for saved. Call it after changes that the player need not keep, such as a bake that
    /// the game makes at each start.
    #[func(gd_self)]
    fn mark_saved(this: Gd<Self>) {
        if let Some(file) = Self::open_file(&this) {
            file.saved.replace(Saved::Contents(Contents::of(&file.map)));
            file.drop_needless_autosave();
        }
    }
}
