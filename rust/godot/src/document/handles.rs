//! Gives each object of a store one handle, and keeps that alive for as long as the object's owner is.
//!
//! A map keeps the handles of its entities and groups, and an entity those of its parts. A handle holds its store, which
//! therefore holds handles only weakly.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use hammerite_edit::{EntityId, Object, PartId, PartKind};
use hammerite_map::{Entity, GroupId};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{HammeriteBrush, HammeriteEntity, HammeriteFace, HammeriteGroup, HammeritePatch, Store};
use crate::engine::convert::object_of;

/// A class whose objects stand for those of a store.
pub trait Handle: GodotClass + Inherits<RefCounted> + Bounds<Declarer = bounds::DeclUser> {
    type Id: LinkId;

    fn from_link(link: Arc<Link<Self::Id>>) -> Gd<Self>;
    fn link(&self) -> &Arc<Link<Self::Id>>;
}

/// What a handle stands for. Moving the object to another map gives it another store and id.
pub struct Link<Id> {
    target: Mutex<(Arc<Store>, Id)>,
    /// The handle, once that is known. A brush's faces share its link, and may outlive the handle.
    handle: Mutex<Option<InstanceId>>,
    pub(super) children: ChildHandles,
}

/// A store's links.
#[derive(Default)]
pub struct Links {
    entities: LinkTable<EntityId>,
    parts: LinkTable<PartId>,
    groups: LinkTable<GroupId>,
    /// The number of detached objects at which those with no link are next dropped.
    pub(super) next_sweep: usize,
}

pub struct LinkTable<Id> {
    links: HashMap<Id, Weak<Link<Id>>>,
    /// The number of entries at which the dead ones are next dropped.
    next_prune: usize,
}

impl<Id> Default for LinkTable<Id> {
    fn default() -> Self {
        Self { links: HashMap::new(), next_prune: 0 }
    }
}

pub trait LinkId: Copy + Eq + Hash {
    fn table(links: &mut Links) -> &mut LinkTable<Self>;

    /// Has the object's owner keep `handle` alive.
    fn keep(self, store: &Arc<Store>, handle: Gd<RefCounted>);
}

fn keep_in_map(store: &Store, object: Object, handle: Gd<RefCounted>) {
    if let Some(handles) = store.map_handles().filter(|_| store.is_in_map(object)) {
        handles.insert(handle);
    }
}

impl LinkId for EntityId {
    fn table(links: &mut Links) -> &mut LinkTable<Self> {
        &mut links.entities
    }

    fn keep(self, store: &Arc<Store>, handle: Gd<RefCounted>) {
        keep_in_map(store, Object::Entity(self), handle);
    }
}

impl LinkId for GroupId {
    fn table(links: &mut Links) -> &mut LinkTable<Self> {
        &mut links.groups
    }

    fn keep(self, store: &Arc<Store>, handle: Gd<RefCounted>) {
        keep_in_map(store, Object::Group(self), handle);
    }
}

impl LinkId for PartId {
    fn table(links: &mut Links) -> &mut LinkTable<Self> {
        &mut links.parts
    }

    fn keep(self, store: &Arc<Store>, handle: Gd<RefCounted>) {
        if let Some(entity) = super::parts::owner(store, self) {
            entity.bind().link().children.insert(handle);
        }
    }
}

impl<Id: LinkId> LinkTable<Id> {
    fn insert(&mut self, id: Id, link: &Arc<Link<Id>>) {
        self.links.insert(id, Arc::downgrade(link));
        if self.links.len() >= self.next_prune {
            self.links.retain(|_, link| link.strong_count() > 0);
            self.next_prune = self.links.len() * 2 + 64;
        }
    }
}

impl<Id: LinkId> Link<Id> {
    /// The object's link, if it has one.
    pub fn find(store: &Store, id: Id) -> Option<Arc<Self>> {
        Id::table(&mut store.links.lock()).links.get(&id)?.upgrade()
    }

    /// The object's link, which is made if it has none.
    pub fn to(store: &Arc<Store>, id: Id) -> Arc<Self> {
        let mut links = store.links.lock();
        let table = Id::table(&mut links);
        table.links.get(&id).and_then(Weak::upgrade).unwrap_or_else(|| {
            let target = Mutex::new((store.clone(), id));
            let link = Arc::new(Self { target, handle: Mutex::default(), children: ChildHandles::default() });
            table.insert(id, &link);
            link
        })
    }

    pub fn target(&self) -> (Arc<Store>, Id) {
        self.target.lock().clone()
    }

    pub fn store(&self) -> Arc<Store> {
        self.target().0
    }

    /// Makes it stand for another object, which has no link yet.
    pub(super) fn retarget(self: &Arc<Self>, store: &Arc<Store>, id: Id) {
        let (former_store, former_id) = std::mem::replace(&mut *self.target.lock(), (store.clone(), id));
        Id::table(&mut former_store.links.lock()).links.remove(&former_id);
        Id::table(&mut store.links.lock()).insert(id, self);
    }

    pub(super) fn handle<T: GodotClass>(&self) -> Option<Gd<T>> {
        Gd::try_from_instance_id((*self.handle.lock())?).ok()
    }
}

impl Link<EntityId> {
    /// The entity as it is now. Later edits leave it alone.
    pub fn data(&self) -> Arc<Entity> {
        let (store, id) = self.target();
        store.entity(id).unwrap_or_default()
    }
}

/// The handle's link. A handle that a script has made is known to its store from this call on: an object has no usable
/// instance id while it is being made.
pub fn link_of<H: Handle>(handle: &Gd<H>) -> Arc<Link<H::Id>> {
    let link = handle.bind().link().clone();
    *link.handle.lock() = Some(handle.instance_id());
    link
}

/// The store and the id that the handle stands for.
pub fn locate<H: Handle>(handle: &Gd<H>) -> (Arc<Store>, H::Id) {
    link_of(handle).target()
}

/// The id of the handle's object, if that is in `store`.
pub fn id_in<H: Handle>(store: &Arc<Store>, handle: &Gd<H>) -> Option<H::Id> {
    let (own, id) = locate(handle);
    Arc::ptr_eq(&own, store).then_some(id)
}

/// The object's handle, if it has one.
pub fn find<H: Handle>(store: &Store, id: H::Id) -> Option<Gd<H>> {
    Link::find(store, id)?.handle()
}

/// The object's handle, which is made if it has none.
pub fn get<H: Handle>(store: &Arc<Store>, id: H::Id) -> Gd<H> {
    of_link(Link::to(store, id))
}

pub fn of_link<H: Handle>(link: Arc<Link<H::Id>>) -> Gd<H> {
    // The lock keeps two threads from making two handles.
    let mut known = link.handle.lock();
    if let Some(handle) = known.and_then(|id| Gd::try_from_instance_id(id).ok()) {
        return handle;
    }
    let handle = H::from_link(link.clone());
    *known = Some(handle.instance_id());
    drop(known);
    let (store, id) = link.target();
    id.keep(&store, handle.clone().upcast());
    handle
}

/// The handle of anything that can be selected, or null if there is no such object.
pub fn to_variant(store: &Arc<Store>, object: Object) -> Variant {
    let kind_of = |id| store.part(id).map(|record| record.part.kind());
    match object {
        _ if store.area_of(object).is_none() => Variant::nil(),
        Object::Entity(id) => get::<HammeriteEntity>(store, id).to_variant(),
        Object::Part(id) if kind_of(id) == Some(PartKind::Brush) => get::<HammeriteBrush>(store, id).to_variant(),
        Object::Part(id) if kind_of(id) == Some(PartKind::Patch) => get::<HammeritePatch>(store, id).to_variant(),
        Object::Part(_) => Variant::nil(),
        Object::Face(id, index) => get::<HammeriteBrush>(store, id).bind().get_faces().get(index).to_variant(),
        Object::Group(id) => get::<HammeriteGroup>(store, id).to_variant(),
    }
}

/// The object that `value` stands for, if it can be selected and is in the store's map.
pub fn from_variant(store: &Arc<Store>, value: &Variant) -> Option<Object> {
    let object = if let Some(brush) = object_of::<HammeriteBrush>(value) {
        Object::Part(id_in(store, &brush)?)
    } else if let Some(entity) = object_of::<HammeriteEntity>(value) {
        Object::Entity(id_in(store, &entity)?)
    } else if let Some(patch) = object_of::<HammeritePatch>(value) {
        Object::Part(id_in(store, &patch)?)
    } else if let Some(group) = object_of::<HammeriteGroup>(value) {
        Object::Group(id_in(store, &group)?)
    } else {
        object_of::<HammeriteFace>(value)?.bind().object_in(store)?
    };
    store.is_in_map(object).then_some(object)
}

/// One of the read-only arrays of handles that an owner gives to scripts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum HandleList {
    Entities,
    Groups,
    Parts(PartKind),
}

/// The handles that a map or an entity keeps alive.
#[derive(Default)]
pub struct ChildHandles {
    handles: Mutex<FxHashMap<InstanceId, Gd<RefCounted>>>,
    /// Without these, `entity.brushes[index]` in a loop would take quadratic time.
    arrays: Mutex<FxHashMap<HandleList, Variant>>,
}

impl ChildHandles {
    pub(super) fn insert(&self, handle: Gd<RefCounted>) {
        self.handles.lock().insert(handle.instance_id(), handle);
    }

    /// The caller has to hold the handle, so that no script runs here as it is freed.
    pub(super) fn remove(&self, handle: &Gd<RefCounted>) {
        self.handles.lock().remove(&handle.instance_id());
    }

    pub(super) fn clear(&self) {
        let former = (std::mem::take(&mut *self.handles.lock()), std::mem::take(&mut *self.arrays.lock()));
        drop(former);
    }

    /// The same array each time, until [`Self::forget_array`].
    pub(super) fn array<H: Handle>(
        &self,
        list: HandleList,
        store: &Arc<Store>,
        ids: impl FnOnce() -> Vec<H::Id>,
    ) -> Array<Gd<H>> {
        if let Some(known) = self.arrays.lock().get(&list).and_then(|array| array.try_to().ok()) {
            return known;
        }
        let array = ids().into_iter().map(|id| get(store, id)).collect::<Array<_>>().into_read_only();
        self.arrays.lock().insert(list, array.to_variant());
        array
    }

    pub(super) fn forget_array(&self, list: HandleList) {
        let former = self.arrays.lock().remove(&list);
        drop(former);
    }
}
