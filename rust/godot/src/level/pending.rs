//! What a level has yet to catch up with.

use std::collections::BTreeSet;

use hammerite_edit::{Dirty, EntityId, LiveDocument};

use super::attachments::PARENT_KEY;
use crate::document::{Edit, Store, Subscription};

/// What the next plan has to look at.
#[derive(Default)]
pub struct Work {
    pub dirty: Dirty<EntityId>,
    /// The entities that get new nodes though they may not have changed.
    pub forced: BTreeSet<EntityId>,
    pub everything: bool,
    /// Whether the world is to be built from nothing, which also finds its unreachable faces.
    pub fresh_world: bool,
}

#[derive(Default)]
struct State {
    work: Work,
    editor_active: bool,
    /// Whether the map has been edited since the world was last built from nothing.
    is_search_due: bool,
}

#[derive(Clone)]
pub struct Pending(Subscription<State>);

fn gather(state: &mut State, edit: &Edit, document: &LiveDocument) {
    state.work.dirty.add_for_build(&edit.changes, document);
    // Under an editor, a node is named again when the key that names it changes.
    if state.editor_active {
        state.work.dirty.ids.extend(edit.changes.entities.keys());
    }
    state.work.everything |= edit.affects_everything;
    // These keys decide whether an entity is built, and under which node.
    if ["spawnflags", PARENT_KEY].into_iter().any(|key| edit.changes.changes_key(key)) {
        state.work.dirty.ids.extend(edit.changes.entities.keys());
    }
    state.is_search_due = true;
}

impl Pending {
    pub fn new(store: &Store) -> Self {
        Self(store.subscribe(gather))
    }

    pub fn has_work(&self) -> bool {
        let Work { dirty, everything, .. } = &self.0.lock().work;
        *everything || !dirty.is_empty()
    }

    pub fn take(&self) -> Work {
        std::mem::take(&mut self.0.lock().work)
    }

    pub fn force(&self, entity: EntityId) {
        let work = &mut self.0.lock().work;
        work.forced.insert(entity);
        work.dirty.ids.insert(entity);
    }

    pub fn plan_everything(&self) {
        self.0.lock().work.everything = true;
    }

    pub fn is_editor_active(&self) -> bool {
        self.0.lock().editor_active
    }

    pub fn set_editor_active(&self, active: bool) {
        let mut state = self.0.lock();
        (state.editor_active, state.work.everything) = (active, true);
    }

    /// Asks for the world to be built from nothing, if it has been edited since it last was. Returns whether it has.
    pub fn request_search(&self) -> bool {
        let state = &mut *self.0.lock();
        state.work.fresh_world |= state.is_search_due;
        state.work.everything |= state.is_search_due;
        state.is_search_due
    }

    /// The world is being built from nothing.
    pub fn note_search(&self) {
        self.0.lock().is_search_due = false;
    }
}
