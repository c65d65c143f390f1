//! Finds a level's rooms on a worker thread, after a build and after each edit of its brushes.

mod found;
mod walls;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::{Duration, Instant};

use hammerite_world::Context;
use hammerite_world::rooms::{Contents, EntityModel, Rooms, Source};

pub use self::found::{FoundRooms, HeardSound};
pub(super) use self::walls::WallCheck;
use super::{Builder, Nodes};
use crate::engine::frames::EachFrame;
use crate::engine::scheduler::{Job, Scheduler};
use crate::engine::script::name;
use crate::entity::Host;
use crate::files::data::cache;

/// A drag makes an edit in every frame, so the search waits for a pause.
const PAUSE_AFTER_EDIT: Duration = Duration::from_millis(250);

/// The group of the map nodes whose levels have rooms, by which an audio player finds its level.
const GROUP: &str = "_hammerite_levels";

struct Search {
    job: Job<(Arc<Rooms>, Contents)>,
    /// Cancels the job when this is dropped.
    _scheduler: Scheduler,
    world: Rc<Host>,
    /// The host of each brush entity that the search was given.
    doors: Vec<Rc<Host>>,
}

enum State {
    Idle,
    Due(Instant),
    Searching(Search),
    Found(Rc<FoundRooms>),
}

pub struct RoomFinder {
    this: Weak<Self>,
    nodes: Rc<Nodes>,
    builder: Rc<Builder>,
    state: RefCell<State>,
    /// The rooms that were last found. An edit of only a texture keeps them.
    former: Cell<Option<Arc<Rooms>>>,
    each_frame: RefCell<Option<EachFrame>>,
}

impl RoomFinder {
    pub(super) fn new(nodes: Rc<Nodes>, builder: Rc<Builder>) -> Rc<Self> {
        let (state, former, each_frame) = (RefCell::new(State::Idle), Cell::default(), RefCell::default());
        Rc::new_cyclic(|this| Self { this: this.clone(), nodes, builder, state, former, each_frame })
    }

    /// `None` until the rooms of the level as it is have been found.
    pub fn found(&self) -> Option<Rc<FoundRooms>> {
        if let State::Found(found) = &*self.state.borrow() { Some(found.clone()) } else { None }
    }

    /// The level has been built, or some of its models have been.
    pub(super) fn note_new_models(&self) {
        // Nothing is culled or heard in the Godot editor.
        let Some(root) = self.nodes.context.root().filter(|_| !godot::init::is_editor_hint()) else { return };
        let is_edit = self.each_frame.borrow().is_some();
        self.state.replace(State::Due(Instant::now() + if is_edit { PAUSE_AFTER_EDIT } else { Duration::ZERO }));
        if !is_edit {
            let this = self.this.clone();
            let advance = move || this.upgrade().iter().for_each(|this| this.advance());
            self.each_frame.replace(EachFrame::new(&root.upcast(), advance));
        }
    }

    pub(super) fn remove(&self) {
        drop((self.each_frame.take(), self.state.replace(State::Idle), self.former.take()));
    }

    fn advance(&self) {
        match self.state.replace(State::Idle) {
            State::Due(time) if time <= Instant::now() && !self.builder.pending.has_work() => {
                self.state.replace(self.start().map_or(State::Idle, State::Searching));
            }
            State::Searching(search) => match search.job.try_take() {
                Some((rooms, contents)) => self.finish(search, rooms, contents),
                None => drop(self.state.replace(State::Searching(search))),
            },
            unchanged => drop(self.state.replace(unchanged)),
        }
    }

    fn start(&self) -> Option<Search> {
        let (world, all) = (self.nodes.world()?, self.nodes.map_entities());
        let (drawing, context) = world.with_body(|body| body.drawing.clone())??;
        let with_model = |host: Rc<Host>| {
            let drawing = host.with_body(|body| body.drawing.as_ref().map(|(drawing, _)| drawing.clone()))?;
            Some((EntityModel { model: host.with_body(|body| body.model.clone())?, drawing }, host))
        };
        let (models, doors) = all.iter().skip(1).filter_map(|entity| with_model(entity.host()?)).unzip();
        let entities: Vec<_> = all.iter().map(|entity| entity.data()).collect();
        let (scheduler, trust, former) = (Scheduler::default(), self.nodes.context.store.trust(), self.former.take());
        self.former.set(former.clone());
        let (path, is_trusted, cancelled) = (trust.path.clone(), trust.trusted, scheduler.cancelled.clone());
        let job = scheduler.spawn_rooms(move || {
            let mut context = Context::clone(&context);
            context.cancelled = cancelled;
            let cached = || Rooms::from_bytes(&cache::read_part(&path, cache::ROOMS, is_trusted)?).map(Arc::new);
            let rooms = Rooms::find(&Source::new(drawing.clone(), models, &entities), former.or_else(cached), &context);
            let contents = Contents::new(&drawing, &rooms);
            (rooms, contents)
        });
        Some(Search { job, _scheduler: scheduler, world, doors })
    }

    fn finish(&self, Search { world, doors, .. }: Search, rooms: Arc<Rooms>, contents: Contents) {
        self.former.set(Some(rooms.clone()));
        self.state.replace(State::Found(Rc::new(FoundRooms::new(rooms, contents, world, doors))));
        if let Some(mut root) = self.nodes.context.root() {
            root.add_to_group(GROUP);
        }
        self.nodes.context.announce(name!(c"rooms_found"));
    }
}
