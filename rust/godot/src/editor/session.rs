//! The editing of one map: its selection and history, and the frame that every command runs in.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use glam::DVec3;
use godot::prelude::*;
use hammerite_map::GroupId;
use hammerite_world::Space;
use hammerite_world::edit::{self, History, Refusal};

use super::HammeriteEditor;
use super::objects::Object;
use super::steps::{Action, Step};
use super::view::View;
use crate::convert::{self, alive};
use crate::document::{Change, HammeriteEntity, HammeriteMap, Home, Side, Snapshot};
use crate::level::Level;
use crate::map_3d::HammeriteMap3D;
use crate::script::name;

/// Why a command changes nothing.
pub struct Refused(pub String);

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.to_string())
    }
}

impl From<&str> for Refused {
    fn from(reason: &str) -> Self {
        Self(reason.to_owned())
    }
}

pub type Outcome<T = ()> = Result<T, Refused>;

pub struct Session {
    editor: Gd<HammeriteEditor>,
    map_3d: Gd<HammeriteMap3D>,
    pub map: Gd<HammeriteMap>,
    generation: u64,
    pub home: Arc<Home>,
    snapshot: RefCell<Snapshot>,
    pub history: RefCell<History<Rc<Step>>>,
    /// The step that is being gathered, and how many times it has been begun.
    pub open_step: RefCell<Option<(Step, u32)>>,
    pub selection: RefCell<Vec<Object>>,
    /// Set while scripts may hear of an edit that is not complete.
    pub is_busy: Cell<bool>,
    pub view: RefCell<View>,
}

/// A reload fills the same map with other objects, of which the history knows nothing.
pub(super) fn generation(map: &Gd<HammeriteMap>) -> u64 {
    map.bind().source.as_ref().map_or(0, |source| source.generation)
}

impl Session {
    fn new(editor: Gd<HammeriteEditor>, map_3d: Gd<HammeriteMap3D>, map: Gd<HammeriteMap>) -> Self {
        let (home, mut snapshot) = (map.bind().home.clone(), Snapshot::default());
        snapshot.advance(&map);
        Self {
            editor,
            map_3d,
            generation: generation(&map),
            map,
            home,
            snapshot: snapshot.into(),
            history: RefCell::default(),
            open_step: RefCell::default(),
            selection: RefCell::default(),
            is_busy: Cell::default(),
            view: RefCell::default(),
        }
    }

    pub fn map_3d(&self) -> Option<Gd<HammeriteMap3D>> {
        alive(&self.map_3d)
    }

    /// With every edit so far built.
    pub fn level(&self) -> Option<Rc<Level>> {
        HammeriteMap3D::follow_now(&self.map_3d()?);
        HammeriteMap3D::level(&self.map_3d).filter(|level| level.map == self.map)
    }

    pub fn option<T: Default>(&self, read: impl FnOnce(&HammeriteEditor) -> T) -> T {
        alive(&self.editor).map(|editor| read(&editor.bind())).unwrap_or_default()
    }

    /// The group that new objects go to. Refused if they could not be seen or picked there.
    pub fn layer(&self) -> Outcome<Option<GroupId>> {
        let layer = self.option(|editor| editor.layer.clone()).filter(|it| self.holds(&Object::Group(it.clone())));
        let id = layer.map(|layer| layer.bind().data.id);
        let is_shut = self.lineage(id).any(|group| group.bind().data.state.hidden || group.bind().data.is_locked());
        if is_shut { Err("The layer for new objects is hidden or locked".into()) } else { Ok(id) }
    }

    pub fn entities(&self) -> Vec<Gd<HammeriteEntity>> {
        self.map.bind().list().to_vec()
    }

    pub fn entity(&self, place: usize) -> Option<Gd<HammeriteEntity>> {
        self.map.bind().list().get(place).cloned()
    }

    pub fn world(&self) -> Outcome<Gd<HammeriteEntity>> {
        self.entity(0).ok_or("The map has no worldspawn".into())
    }

    pub fn space(&self) -> Space {
        self.home.space()
    }

    /// In map units and axes.
    pub fn point(&self, point: Vector3) -> Outcome<DVec3> {
        let point = Some(point).filter(|point| point.is_finite()).ok_or(Refusal::Numbers)?;
        Ok(self.space().map_position(convert::vec3(point)).map(edit::tidy))
    }

    pub fn length(&self, meters: f64) -> f64 {
        edit::tidy(meters * self.space().units_per_meter)
    }

    /// Takes note of what has changed since the last look: as part of the open step, or else as the game's own edit.
    pub fn record(&self) {
        let delta = self.snapshot.borrow_mut().advance(&self.map);
        if let Some((step, _)) = self.open_step.borrow_mut().as_mut().filter(|_| !delta.is_empty()) {
            step.actions.push(Action::Document(delta));
        }
    }

    /// As `record`, for a script that may be hearing of an edit that is half done or half undone.
    pub fn look_for_edits(&self) {
        if !self.is_busy.get() {
            self.record();
        }
    }

    pub fn replay<'a>(&self, actions: impl Iterator<Item = &'a Action>, side: Side) {
        actions.for_each(|action| action.apply(self, side));
        drop(self.snapshot.borrow_mut().advance(&self.map));
    }
}

impl HammeriteEditor {
    /// For the level's present map.
    pub(super) fn session(this: &Gd<Self>) -> Option<Rc<Session>> {
        let mut this = alive(this).filter(|_| godot::init::is_main_thread())?;
        let level = this.bind().get_map_3d()?;
        let (map, known) = (level.bind().map.clone()?, this.bind().session.clone());
        let is_same = |it: &&Rc<Session>| it.map == map && it.generation == generation(&map);
        if let Some(known) = known.as_ref().filter(is_same).filter(|it| it.map_3d() == Some(level.clone())) {
            return Some(known.clone());
        }
        let session = Rc::new(Session::new(this.clone(), level, map));
        this.bind_mut().session = Some(session.clone());
        if let Some(file) = Self::open_file(&this) {
            file.is_in_editor.set(true);
        }
        Some(session)
    }

    /// A level that has no map gets an empty one.
    pub(super) fn session_to_edit(this: &Gd<Self>) -> Outcome<Rc<Session>> {
        let level = alive(this).filter(|_| godot::init::is_main_thread()).and_then(|this| this.bind().get_map_3d());
        if let Some(level) = level.filter(|level| level.bind().map.is_none()) {
            let (_, is_loading) = HammeriteMap3D::builds(&level);
            if is_loading {
                return Err("The level is still loading".into());
            }
            Self::give_empty_map(&level);
        }
        Self::session(this).ok_or("There is no level to edit".into())
    }

    /// Runs what may change the map, the selection or the history, and tells of the outcome.
    pub(super) fn act<T>(this: &Gd<Self>, work: impl FnOnce(&Session) -> Outcome<T>) -> Option<T> {
        let session = Self::session_to_edit(this);
        let before = session.as_ref().ok().map(|session| session.selection.borrow().clone());
        let outcome = match session {
            Err(refused) => Err(refused),
            Ok(session) if session.is_busy.replace(true) => Err("Another edit is under way".into()),
            Ok(session) => {
                session.record();
                let names = session.home.revision(Change::Name);
                let outcome = work(&session);
                if names != session.home.revision(Change::Name) {
                    // So that the nodes are named again.
                    session.map_3d().as_ref().and_then(HammeriteMap3D::level).iter().for_each(|it| it.mark_stale());
                }
                session.prune_selection();
                session.is_busy.set(false);
                outcome
            }
        };
        alive(this)?.bind_mut().error = GString::new();
        if before != Self::session(this).map(|session| session.selection.borrow().clone()) {
            Self::emit(this, name!(c"selection_changed"), &[]);
        }
        let done = outcome.inspect_err(|refused| Self::refuse(this, refused)).ok()?;
        if let Some(file) = Self::open_file(this) {
            file.drop_needless_autosave();
        }
        Self::tell_of_command(this);
        // A handler's own command may have been refused.
        alive(this).into_iter().for_each(|mut this| this.bind_mut().error = GString::new());
        Some(done)
    }

    /// One step called `title`, or a part of the step that is open. If `work` fails, what it did is taken back.
    pub(super) fn command<T>(this: &Gd<Self>, title: &str, work: impl FnOnce(&Session) -> Outcome<T>) -> Option<T> {
        Self::act(this, |session| {
            let (kept, selection) = (session.begin(title), session.selection.borrow().clone());
            let outcome = work(session);
            if outcome.is_err() {
                session.rewind(kept);
                session.selection.replace(selection);
            }
            session.end();
            outcome
        })
    }
}
