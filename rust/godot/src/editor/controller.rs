//! Runs the editor's commands in the session of the level's present map, and tells of what came of them.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use hammerite_edit::commands::Command;
use hammerite_edit::{Object, Refusal};

use super::clipboard::LastCopy;
use super::leak_search::LeakSearch;
use super::map_files::{self, MapFiles};
use super::notifier::Notifier;
use super::open_file::OpenFile;
use super::session::Session;
use crate::engine::check_main_thread;
use crate::engine::script::name;
use crate::map_3d::HammeriteMap3D;

pub struct Controller {
    pub notifier: Rc<Notifier>,
    pub files: MapFiles,
    pub last_copy: LastCopy,
    pub leak_search: LeakSearch,
    session: RefCell<Option<Rc<Session>>>,
    /// How things stood at the last `edited`.
    announced: RefCell<Option<Status>>,
}

/// What the panels show besides the document.
#[derive(PartialEq)]
struct Status {
    map: InstanceId,
    builds: u64,
    is_loading: bool,
    saves: u64,
    has_open_step: bool,
}

impl Controller {
    pub fn new(node: Gd<Node>) -> Self {
        let notifier = Rc::new(Notifier::new(node));
        let (last_copy, leak_search, session, announced) = Default::default();
        Self { files: MapFiles::new(notifier.clone()), notifier, last_copy, leak_search, session, announced }
    }

    /// The session of the level's present map. There is none on any thread but the main one.
    pub fn session(&self) -> Option<Rc<Session>> {
        let editor = self.notifier.editor().filter(|_| godot::init::is_main_thread())?;
        let level = editor.bind().get_map_3d()?;
        let store = level.bind().map.as_ref()?.bind().store();
        if let Some(known) = self.session.borrow().as_ref().filter(|session| session.is_of(&level, &store)) {
            return Some(known.clone());
        }
        let session = Rc::new(Session::new(editor, level, store));
        drop(self.session.replace(Some(session.clone())));
        self.leak_search.cancel();
        if let Some(file) = self.files.current() {
            file.is_in_editor.set(true);
        }
        Some(session)
    }

    /// The same, but a level that has no map gets an empty one.
    pub fn session_to_edit(&self) -> Result<Rc<Session>, Refusal> {
        let editor = self.notifier.editor().filter(|_| godot::init::is_main_thread());
        let level = editor.and_then(|editor| editor.bind().get_map_3d());
        if let Some(level) = level.filter(|level| level.bind().map.is_none()) {
            if HammeriteMap3D::is_building_in_background(&level) {
                return Err("The level is still loading".into());
            }
            map_files::give_empty_map(&level);
        }
        self.session().ok_or_else(|| "There is no level to edit".into())
    }

    /// Runs one of `hammerite_edit`'s commands as a step of undo.
    pub fn command<T>(
        &self,
        title: &str,
        work: impl FnOnce(&Session, &mut Command) -> Result<T, Refusal>,
    ) -> Option<T> {
        self.step(title, |session| session.run(|command| work(session, command)))
    }

    /// Runs `work` as one step called `title`, or as a part of the step that is open. It must fail before it edits.
    pub fn step<T>(&self, title: &str, work: impl FnOnce(&Session) -> Result<T, Refusal>) -> Option<T> {
        self.act(|session| {
            session.begin_step(title);
            let outcome = work(session);
            session.end_step();
            outcome
        })
    }

    /// Runs what may change the map, the selection or the history, and then emits the signals for that.
    pub fn act<T>(&self, work: impl FnOnce(&Session) -> Result<T, Refusal>) -> Option<T> {
        if !check_main_thread() {
            return None;
        }
        let session = self.session_to_edit();
        let selection_before = session.as_ref().ok().map(|session| (session.clone(), session.selection()));
        let outcome = session.and_then(|session| session.exclusively(work));
        self.notifier.editor()?;
        self.notifier.set_error(GString::new());
        if self.has_other_selection(selection_before) {
            self.notifier.emit(name!(c"selection_changed"), &[]);
        }
        let value = outcome.inspect_err(|refusal| self.notifier.refuse(refusal)).ok()?;
        if let Some(file) = self.files.current() {
            file.drop_needless_autosave();
        }
        // A handler that saves or copies must not set itself off again.
        if self.take_has_changed() || !self.notifier.is_emitting() {
            self.notifier.emit(name!(c"edited"), &[]);
        }
        // A handler's own command may have been refused.
        self.notifier.set_error(GString::new());
        Some(value)
    }

    fn has_other_selection(&self, before: Option<(Rc<Session>, Vec<Object>)>) -> bool {
        match (before, self.session()) {
            (Some((former, selection)), Some(session)) if Rc::ptr_eq(&former, &session) => {
                selection != session.selection()
            }
            (Some((_, selection)), Some(_)) => !selection.is_empty(),
            (before, session) => before.is_some() != session.is_some(),
        }
    }

    /// Whether the map, the level or the file has changed since this was last called.
    pub fn take_has_changed(&self) -> bool {
        let session = self.session();
        let status = session.as_ref().and_then(|session| {
            let file = self.files.current()?;
            let node = session.map_3d()?;
            Some(Status {
                map: file.map.instance_id(),
                builds: HammeriteMap3D::build_count(&node),
                is_loading: HammeriteMap3D::is_building_in_background(&node),
                saves: file.saves.get(),
                has_open_step: session.has_open_step(),
            })
        });
        let is_edited = session.is_some_and(|session| session.take_is_edited());
        self.announced.replace(status) != *self.announced.borrow() || is_edited
    }

    /// Emits the signals for what the game has done to the map. Call it in each frame while the editor is open.
    pub fn announce_outside_edits(&self) {
        let announced_map = || self.announced.borrow().as_ref().map(|status| status.map);
        let former_map = announced_map();
        if !self.take_has_changed() {
            return;
        }
        if self.session().is_none_or(|session| session.prune_selection() || announced_map() != former_map) {
            self.notifier.emit(name!(c"selection_changed"), &[]);
        }
        self.notifier.emit(name!(c"edited"), &[]);
    }

    /// Call it in each frame.
    pub fn advance_leak_search(&self) {
        if let Some(path) = self.leak_search.advance() {
            self.notifier.emit(name!(c"leak_searched"), &[path.to_variant()]);
        }
    }

    /// Autosaves the map if it has unsaved edits, and returns its file.
    pub fn autosave(&self) -> Option<Rc<OpenFile>> {
        self.files.current().inspect(|file| self.files.autosave(file))
    }

    /// Call it in each frame. It goes by the wall clock, whatever `Engine.time_scale` is.
    pub fn autosave_if_due(&self) {
        let (Some(file), Some(editor)) = (self.files.current(), self.notifier.editor()) else { return };
        let is_in_step = self.session.borrow().as_ref().is_some_and(|session| session.has_open_step());
        // A drag is not interrupted, unless it seems never to end.
        let seconds = editor.bind().autosave_seconds * if is_in_step { 2.0 } else { 1.0 };
        if file.checked.get().elapsed().as_secs_f64() >= seconds {
            self.files.autosave(&file);
        }
    }
}
