use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use godot::prelude::*;
use hammerite_map::{GroupId, State, limits};
use hammerite_world::Space;

use super::HammeriteGroup;
use crate::script::name;
use crate::trust::Trust;

/// What all the objects of one map share. They hold it, and not the map, so that there is no cycle.
pub struct Home {
    pub map: OnceLock<InstanceId>,
    revisions: [AtomicU64; 4],
    shared: Mutex<Shared>,
}

pub struct Shared {
    pub space: Space,
    pub trust: Trust,
    pub groups: HashMap<GroupId, Gd<HammeriteGroup>>,
    /// The wiring revision that the last edit of one entity's connections led to, and that entity.
    rewired: Option<(u64, InstanceId)>,
    /// A count of edits, and the entity of each of the last of those, as far back as they were of brushes or patches.
    reshaped: (u64, VecDeque<InstanceId>),
}

/// What an edit makes out of date.
#[derive(Clone, Copy)]
pub enum Change {
    /// Only the entity's own node, which hears of it at once.
    Value,
    /// Geometry, or which nodes there are.
    Layout,
    Name,
    Wiring,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The nodes that listen may be touched only on the main thread.
pub(super) fn emit<T: Inherits<Object>>(object: &Gd<T>, signal: &StringName, arguments: &[Variant]) {
    let mut object = object.clone().upcast::<Object>();
    if godot::init::is_main_thread() {
        object.emit_signal(signal, arguments);
    } else if object.has_connections(signal) {
        object.call_deferred("emit_signal", &[&[signal.to_variant()], arguments].concat());
    }
}

impl Home {
    /// At the project's scale.
    pub fn new() -> Arc<Self> {
        let shared = Shared {
            space: crate::settings::project::space(),
            trust: Trust::default(),
            groups: HashMap::new(),
            rewired: None,
            reshaped: Default::default(),
        };
        Arc::new(Self { map: OnceLock::new(), revisions: Default::default(), shared: Mutex::new(shared) })
    }

    pub fn of_file(path: &str, is_trusted: bool, space: Option<Space>) -> Arc<Self> {
        let home = Self::new();
        let mut shared = home.lock();
        shared.space = space.unwrap_or(shared.space);
        shared.trust.read_from(path);
        shared.trust.trusted = is_trusted;
        drop(shared);
        home
    }

    /// With its scale and its trust, and none of its map.
    pub fn loose_copy(&self) -> Arc<Self> {
        let (home, space, trust) = (Self::new(), self.space(), self.trust());
        let mut shared = home.lock();
        (shared.space, shared.trust) = (space, trust);
        drop(shared);
        home
    }

    pub fn lock(&self) -> MutexGuard<'_, Shared> {
        lock(&self.shared)
    }

    pub fn space(&self) -> Space {
        self.lock().space
    }

    pub fn trust(&self) -> Trust {
        self.lock().trust.clone()
    }

    pub fn group(&self, id: Option<GroupId>) -> Option<Gd<HammeriteGroup>> {
        self.lock().groups.get(&id?).cloned()
    }

    /// Whether the author has hidden the thing, or a group that holds it.
    pub fn is_hidden(&self, state: State) -> bool {
        let groups = std::iter::successors(self.group(state.group), |group| group.bind().parent.clone());
        state.hidden || groups.take(limits::NESTING).any(|group| group.bind().data.state.hidden)
    }

    pub fn revision(&self, change: Change) -> u64 {
        self.revisions[change as usize].load(Ordering::Relaxed)
    }

    /// Grows with every edit of the document.
    pub fn edits(&self) -> u64 {
        [Change::Value, Change::Layout, Change::Wiring].map(|change| self.revision(change)).iter().sum()
    }

    pub fn note(&self, change: Change) {
        self.revisions[change as usize].fetch_add(1, Ordering::Relaxed);
    }

    /// The wiring revision, and the one entity that it came of, if it did.
    pub fn last_wiring(&self) -> (u64, Option<InstanceId>) {
        let revision = self.revision(Change::Wiring);
        (revision, self.lock().rewired.filter(|(at, _)| *at == revision).map(|(_, entity)| entity))
    }

    /// The entities that have been edited since there were so many `edits`, if only their brushes and patches have.
    pub fn reshaped_since(&self, edits: u64) -> Option<Vec<InstanceId>> {
        let (count, entities) = &self.lock().reshaped;
        let first = entities.len().checked_sub(count.checked_sub(edits)?.try_into().ok()?)?;
        (*count == self.edits()).then(|| entities.range(first..).copied().collect())
    }

    fn note_reshaped(&self, entity: InstanceId) {
        /// After more edits than this, it costs little more to look at every entity.
        const MOST: usize = 4096;
        let ((count, entities), edits) = (&mut self.lock().reshaped, self.edits());
        if std::mem::replace(count, edits + 1) != edits {
            entities.clear();
        } else if entities.len() == MOST {
            entities.pop_front();
        }
        entities.push_back(entity);
    }

    /// Announces an edit of one entity's brushes, patches or connections.
    pub fn announce_of(&self, entity: InstanceId, change: Change) {
        match change {
            Change::Wiring => self.lock().rewired = Some((self.revision(change) + 1, entity)),
            Change::Layout => self.note_reshaped(entity),
            Change::Value | Change::Name => {}
        }
        self.announce(change);
    }

    /// Emits the map's `changed`, so nothing may be bound.
    pub fn announce(&self, change: Change) {
        self.note(change);
        if let Some(map) = self.map.get().and_then(|&id| Gd::<Object>::try_from_instance_id(id).ok()) {
            emit(&map, name!(c"changed"), &[]);
        }
    }
}
