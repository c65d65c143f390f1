//! Which file the editor is working on, and starting, opening, saving and recovering maps.

use std::cell::RefCell;
use std::rc::Rc;

use godot::global::Error;
use godot::prelude::*;
use hammerite_edit::Refusal;

use super::autosave::{Autosave, Provenance};
use super::notifier::Notifier;
use super::open_file::{OpenFile, Saved};
use super::session::Session;
use crate::disk::{resolve, versions};
use crate::document::HammeriteMap;
use crate::engine::scheduler::{Scheduler, block_on};
use crate::engine::script::name;
use crate::files::data::{self, Access};
use crate::files::map_file;
use crate::map_3d::HammeriteMap3D;

pub struct MapFiles {
    notifier: Rc<Notifier>,
    current: RefCell<Option<Rc<OpenFile>>>,
}

pub fn give_empty_map(level: &Gd<HammeriteMap3D>) {
    let mut map = HammeriteMap::new_gd();
    map.bind_mut().has_own_scale = false;
    HammeriteMap3D::set_map(level.clone(), Some(map));
    HammeriteMap3D::build(level.clone());
}

/// The session's level, which may be saved or given another map only while no step is open.
pub fn idle_level(session: &Session) -> Result<Gd<HammeriteMap3D>, Refusal> {
    session.check_no_step_is_open()?;
    session.map_3d().ok_or_else(|| "There is no level to edit".into())
}

/// Turns the outcome of a load or a save into a refusal that has the level's `error`.
pub fn check(session: &Session, code: Error) -> Result<(), Refusal> {
    let reason = || session.map_3d().map(|level| level.bind().error.to_string()).unwrap_or_default();
    if code == Error::OK { Ok(()) } else { Err(reason().into()) }
}

impl MapFiles {
    pub fn new(notifier: Rc<Notifier>) -> Self {
        Self { notifier, current: RefCell::default() }
    }

    /// The file of the level's present map. If that is another map than before, unsaved work on the former is autosaved.
    pub fn current(&self) -> Option<Rc<OpenFile>> {
        let editor = self.notifier.editor().filter(|_| godot::init::is_main_thread())?;
        let map = editor.bind().get_map_3d().and_then(|level| level.bind().map.clone());
        let known = self.current.borrow().clone();
        if known.as_ref().zip(map.as_ref()).is_some_and(|(known, map)| known.is_of(map)) {
            return known;
        }
        let file = map.map(|map| Rc::new(OpenFile::new(map)));
        self.current.replace(file.clone());
        // A map that has been read again had no unsaved edits.
        if let Some(former) = known.filter(|former| file.as_ref().is_none_or(|file| file.map != former.map)) {
            self.autosave(&former);
        }
        file
    }

    pub fn save(&self, session: &Session, path: &GString, overwrite: bool) -> Result<(), Refusal> {
        let was_modified = self.current().is_some_and(|file| file.is_modified());
        let path = path.to_string();
        let is_whole = if data::is_data_path(&path) {
            check(session, HammeriteMap3D::save_map(idle_level(session)?, GString::from(&path), overwrite))?;
            true
        } else {
            check(session, HammeriteMap3D::save_map_with_light(&idle_level(session)?, &resolve(&path), overwrite))?;
            self.current().is_some_and(|file| file.is_as_in(&resolve(&path)))
        };
        if let Some(file) = self.current().filter(|_| is_whole) {
            file.saves.set(file.saves.get() + u64::from(was_modified));
            file.saved.replace(Saved::File(resolve(&path)));
            file.path.replace(path);
        }
        Ok(())
    }

    /// `None` once the editor has been freed.
    fn autosave_folder(&self) -> Option<String> {
        let maps_dir = self.notifier.editor()?.bind().maps_dir.to_string();
        Some(hammerite_map::files::join(&resolve(&maps_dir), "autosave"))
    }

    pub fn autosave(&self, file: &OpenFile) {
        let is_on = self.notifier.editor().is_some_and(|editor| editor.bind().autosave_seconds > 0.0);
        let Some(folder) = self.autosave_folder().filter(|_| is_on && !godot::init::is_editor_hint()) else { return };
        if let Err(error) = file.write_autosave(&folder) {
            godot_warn!("Hammerite: the autosave has failed: {error}");
            self.notifier.emit(name!(c"autosave_failed"), &[error.to_variant()]);
        }
    }

    /// The newest first.
    pub fn autosaves(&self) -> Vec<Autosave> {
        self.autosave_folder().map(|folder| Autosave::all_in(&folder)).unwrap_or_default()
    }

    /// The newest autosave that is not of the present map.
    pub fn find_other_autosave(&self) -> Option<Autosave> {
        let (folder, file) = (self.autosave_folder()?, self.current());
        let mut own: Vec<Autosave> = file.iter().filter_map(|file| file.autosave.borrow().clone()).collect();
        // The game has made its edits to this map again.
        own.extend(
            file.filter(|file| file.is_modified()).map(|file| Autosave::of_the_game(&folder, &file.path.borrow())),
        );
        self.autosaves().into_iter().find(|autosave| !own.contains(autosave))
    }

    /// Opens the autosave as unsaved work on the map that it is of.
    pub fn recover(&self, session: &Session, autosave: Autosave) -> Result<(), Refusal> {
        let provenance = autosave.provenance();
        let (access, mut budget) = (Access::new(provenance.is_some()), Default::default());
        let read = block_on(map_file::load(&autosave.path, access, &mut budget, &Scheduler::default()));
        let ((mut map, _), (original, version)) = (read.map_err(|failure| failure.text)?, autosave.original());
        map.bind_mut().source = None;
        let original_path = resolve(&original);
        map.bind().store().edit_trust(|trust| {
            trust.trusted = provenance == Some(Provenance::Trusted);
            // A map that is not trusted counts as made in code only if it has no path.
            if provenance == Some(Provenance::New) {
                trust.path.clear();
            } else if !original.is_empty() {
                trust.path = original_path;
            }
        });
        if let Some(version) = version {
            versions::note(map.instance_id(), &original, version);
        }
        HammeriteMap3D::set_map(idle_level(session)?, Some(map));
        let code = HammeriteMap3D::build(idle_level(session)?);
        if let Some(file) = self.current() {
            file.saved.replace(Saved::Nothing);
            file.path.replace(original);
            file.autosave.replace(Some(autosave));
        }
        check(session, code)
    }
}
