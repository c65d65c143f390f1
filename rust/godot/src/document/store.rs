//! Holds the data of one map, or of one object that is in no map.

use std::sync::{Arc, Weak};

use godot::prelude::*;
use hammerite_edit::{ChangeSet, Draft, EntityId, LiveDocument, Object, PartId, PartRecord, groups, replay};
use hammerite_map::{Document, Entity, State};
use hammerite_world::Space;
use parking_lot::Mutex;

use super::handles::{ChildHandles, Links};
use super::subscription::{Gather, Subscribers};
use super::{HammeriteMap, Subscription};
use crate::trust::Trust;

/// Which of a store's two documents an object is in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Area {
    #[default]
    Map,
    /// Objects that have a handle but are not in the map: those that were removed from it or are yet to be added, and
    /// those that its instances place.
    Detached,
}

/// No lock of it is held while a script runs, so it can be read from any thread at any time.
pub struct Store {
    /// One for each [`Area`]. They share their ids.
    documents: Mutex<[Arc<LiveDocument>; 2]>,
    space: Mutex<Space>,
    trust: Mutex<Arc<Trust>>,
    /// The map, and the handles that it keeps alive. Holding the map itself would make a reference cycle.
    map: Mutex<Option<(InstanceId, Weak<ChildHandles>)>>,
    pub(super) links: Mutex<Links>,
    pub(super) subscribers: Subscribers,
}

impl Store {
    pub fn new(document: Document, space: Space, trust: Arc<Trust>) -> Arc<Self> {
        let document = LiveDocument::new(document);
        let detached = document.with_shared_ids(Document::default());
        Arc::new(Self {
            documents: Mutex::new([document.into(), detached.into()]),
            space: Mutex::new(space),
            trust: Mutex::new(trust),
            map: Mutex::default(),
            links: Mutex::default(),
            subscribers: Subscribers::default(),
        })
    }

    /// For an object that a script makes. It has the project's scale.
    pub fn empty() -> Arc<Self> {
        Self::new(Document::default(), crate::settings::project::space(), Arc::default())
    }

    /// An empty store with the same scale and trust.
    pub fn empty_copy(&self) -> Arc<Self> {
        Self::new(Document::default(), self.space(), self.trust())
    }

    pub fn space(&self) -> Space {
        *self.space.lock()
    }

    /// Nobody is told.
    pub fn set_space(&self, space: Space) {
        *self.space.lock() = space;
    }

    pub fn trust(&self) -> Arc<Trust> {
        self.trust.lock().clone()
    }

    /// Nobody is told.
    pub fn edit_trust(&self, edit: impl FnOnce(&mut Trust)) {
        edit(Arc::make_mut(&mut self.trust.lock()));
    }

    /// `None` if it belongs to no map, or that has been freed or has been given other contents.
    pub fn map(&self) -> Option<Gd<HammeriteMap>> {
        let (id, _) = self.map.lock().clone().filter(|(_, handles)| handles.strong_count() > 0)?;
        Gd::try_from_instance_id(id).ok()
    }

    pub(super) fn map_handles(&self) -> Option<Arc<ChildHandles>> {
        self.map.lock().as_ref()?.1.upgrade()
    }

    pub(super) fn set_map(&self, map: InstanceId, handles: &Arc<ChildHandles>) {
        *self.map.lock() = Some((map, Arc::downgrade(handles)));
    }

    pub fn subscribe<T: Default + 'static>(&self, gather: Gather<T>) -> Subscription<T> {
        self.subscribers.add(gather)
    }

    /// The map's document as it is now. Later edits leave it alone, at the price of one copy if it is still held.
    pub fn document(&self) -> Arc<LiveDocument> {
        self.document_in(Area::Map)
    }

    pub fn document_in(&self, area: Area) -> Arc<LiveDocument> {
        self.documents.lock()[area as usize].clone()
    }

    /// The first thing that `read` finds in the map or among the detached objects. It must call nothing of Godot's.
    pub fn find<T>(&self, read: impl Fn(&LiveDocument) -> Option<T>) -> Option<T> {
        self.documents.lock().iter().find_map(|document| read(document))
    }

    pub fn area_of(&self, object: Object) -> Option<Area> {
        let documents = self.documents.lock();
        let holds = |area: &Area| hammerite_edit::selection::exists(&Draft::new(&documents[*area as usize]), object);
        [Area::Map, Area::Detached].into_iter().find(holds)
    }

    pub fn is_in_map(&self, object: Object) -> bool {
        self.area_of(object) == Some(Area::Map)
    }

    pub fn entity(&self, id: EntityId) -> Option<Arc<Entity>> {
        self.find(|document| document.entity(id).cloned())
    }

    pub fn part(&self, id: PartId) -> Option<PartRecord> {
        self.find(|document| document.part(id))
    }

    /// Whether the author has hidden an object with this state, or a group that holds it.
    pub fn is_hidden(&self, state: State) -> bool {
        state.hidden || (state.group.is_some() && groups::is_hidden(&Draft::new(&self.document()), state))
    }

    /// Runs `edit` on a copy of one of the documents, and returns what it has changed.
    pub fn draft<T>(&self, area: Area, edit: impl FnOnce(&mut Draft) -> T) -> (T, ChangeSet) {
        let document = self.document_in(area);
        let mut draft = Draft::new(&document);
        (edit(&mut draft), draft.finish())
    }

    /// Applies the changes without telling anyone, and returns them as they were made. They differ from the given ones
    /// only if something else has edited the same objects since those were drafted.
    pub(super) fn apply(&self, area: Area, changes: ChangeSet) -> ChangeSet {
        let mut documents = self.documents.lock();
        let document = Arc::make_mut(&mut documents[area as usize]);
        if document.apply(&changes).is_ok() {
            return changes;
        }
        let mut draft = Draft::new(document);
        replay(&mut draft, &changes);
        let fitted = draft.finish();
        document.apply(&fitted).map(|()| fitted).unwrap_or_default()
    }
}
