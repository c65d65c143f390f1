//! The one way in which a store's objects change: a change set is applied, and then everyone is told of it.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use godot::prelude::*;
use hammerite_edit::{Change, ChangeSet, Changes, Draft, EntityId, Object, PartId, append_changes};

use super::handles::{self, HandleList, Link, LinkId};
use super::{Area, HammeriteEntity, Store, detached, keys};
use crate::engine::script::name;

/// What subscribers are given: a change set, with the things of Godot's that go with it.
#[derive(Default)]
pub struct Edit {
    pub area: Area,
    pub changes: ChangeSet,
    /// The values that scripts gave to keys and that text cannot hold, by entity and by key in lower case.
    pub values: Changes<(EntityId, String), Variant>,
    /// The entities that were added or removed. Holding them keeps their scripts and metadata for an undo.
    pub entities: Vec<Gd<HammeriteEntity>>,
    /// Whether the map's scale or trust has changed, or a script has asked for everything to be looked at again.
    pub affects_everything: bool,
}

/// A key that an edit has set or erased, as the script spelled it. It has a value if its text cannot stand for that.
pub struct GivenValue {
    pub entity: EntityId,
    pub key: String,
    pub value: Option<Variant>,
}

impl Edit {
    /// Makes this the edit of the map that both edits together come to.
    pub fn append(&mut self, later: &Self) {
        if later.area == Area::Map {
            self.changes.append(&later.changes);
            append_changes(&mut self.values, &later.values);
            self.entities.extend_from_slice(&later.entities);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.values.is_empty()
    }
}

/// Edits a copy of the document that holds `object`, and commits that. Nothing may be bound, as scripts hear of it.
pub fn edit_object(store: &Arc<Store>, object: Object, edit: impl FnOnce(&mut Draft)) {
    if let Some(area) = store.area_of(object) {
        commit(store, area, store.draft(area, edit).1, Vec::new());
    }
}

/// Applies `changes`, tells the subscribers, and then emits the entities' signals and the map's `changed`. Nothing may be
/// bound. A key whose text changes loses the value that a script gave it, unless `given` has a new one.
pub fn commit(store: &Arc<Store>, area: Area, changes: ChangeSet, given: Vec<GivenValue>) {
    if changes.is_empty() && given.is_empty() {
        return;
    }
    let mut edit = Edit { area, changes: store.apply(area, changes), ..Edit::default() };
    let detached_changes =
        if area == Area::Map { detached::follow_map(store, &edit.changes) } else { ChangeSet::default() };
    let come_and_gone = edit.changes.entities.iter().filter(|(_, change)| change.both().is_none());
    let come_and_gone = come_and_gone.map(|(&id, _)| id).filter(|&id| id != detached::NO_ENTITY);
    edit.entities = come_and_gone.map(|id| handles::get(store, id)).collect();
    let mut moved_handles = move_part_handles(store, &detached_changes);
    moved_handles.extend(move_part_handles(store, &edit.changes));
    if area == Area::Map {
        moved_handles.extend(move_map_handles(store, HandleList::Entities, &edit.changes.entities, |it| it.order));
        moved_handles.extend(move_map_handles(store, HandleList::Groups, &edit.changes.groups, |it| it.order));
    }
    let changed_keys = changed_keys(store, &edit.changes, given);
    edit.values = store_values(&changed_keys);
    detached::sweep(store);

    store.subscribers.send(&edit, &store.document_in(area));
    for (entity, given) in changed_keys.values() {
        for GivenValue { key, .. } in given {
            let (key, value) = keys::as_announced(entity, key);
            emit(entity, name!(c"property_changed"), &[key.to_variant(), value]);
        }
    }
    emit_visibility_changes(store, &edit.changes);
    emit_changed(store);
    drop(moved_handles);
}

/// Tells the subscribers that they have to look at everything again.
pub fn announce_everything(store: &Store) {
    store.subscribers.send(&Edit { affects_everything: true, ..Edit::default() }, &store.document());
    emit_changed(store);
}

fn emit_changed(store: &Store) {
    if let Some(map) = store.map() {
        emit(&map, name!(c"changed"), &[]);
    }
}

/// On any other thread than the main one the signal is deferred, since the nodes that listen belong to that.
pub fn emit<T: Inherits<godot::classes::Object>>(object: &Gd<T>, signal: &StringName, arguments: &[Variant]) {
    let mut object = object.clone().upcast::<godot::classes::Object>();
    if godot::init::is_main_thread() {
        object.emit_signal(signal, arguments);
    } else if object.has_connections(signal) {
        object.call_deferred("emit_signal", &[&[signal.to_variant()], arguments].concat());
    }
}

/// Has each part that has changed its place kept by the entity that now holds it. Returns the handles, some of which
/// may have no other reference left.
fn move_part_handles(store: &Arc<Store>, changes: &ChangeSet) -> Vec<Gd<RefCounted>> {
    let mut moved = Vec::new();
    for (&id, change) in &changes.parts {
        if change.both().is_some_and(|(before, after)| (before.entity, before.order) == (after.entity, after.order)) {
            continue;
        }
        let handle = Link::<PartId>::find(store, id).and_then(|link| link.handle::<RefCounted>());
        for record in change.records() {
            let Some(owner) = Link::find(store, record.entity) else { continue };
            owner.children.forget_array(HandleList::Parts(record.part.kind()));
            if let Some(handle) = &handle {
                owner.children.remove(handle);
            }
        }
        if let Some(handle) = handle {
            id.keep(store, handle.clone());
            moved.push(handle);
        }
    }
    moved
}

/// The same for the entities or the groups of the map.
fn move_map_handles<Id: LinkId, Record>(
    store: &Arc<Store>,
    list: HandleList,
    changes: &Changes<Id, Record>,
    order_of: impl Fn(&Record) -> u64,
) -> Vec<Gd<RefCounted>> {
    let (Some(map), mut moved) = (store.map_handles(), Vec::new()) else { return Vec::new() };
    for (&id, change) in changes {
        if change.both().is_some_and(|(before, after)| order_of(before) == order_of(after)) {
            continue;
        }
        if let Some(handle) = Link::find(store, id).and_then(|link| link.handle::<RefCounted>()) {
            map.remove(&handle);
            id.keep(store, handle.clone());
            moved.push(handle);
        }
        map.forget_array(list);
    }
    moved
}

type ChangedKeys = BTreeMap<EntityId, (Gd<HammeriteEntity>, Vec<GivenValue>)>;

/// The keys that have been set or have changed, of the entities that have handles.
fn changed_keys(store: &Store, changes: &ChangeSet, given: Vec<GivenValue>) -> ChangedKeys {
    let of_change = |(&entity, change): (&EntityId, &Change<_>)| {
        let keys = Change::changed_keys(change).into_iter();
        keys.map(|key| GivenValue { entity, key: key.to_owned(), value: None }).collect::<Vec<_>>()
    };
    let (mut all, mut seen) = (ChangedKeys::new(), HashSet::new());
    for value in given.into_iter().chain(changes.entities.iter().flat_map(of_change)) {
        if seen.insert((value.entity, value.key.to_ascii_lowercase()))
            && let Some(entity) = handles::find(store, value.entity)
        {
            all.entry(value.entity).or_insert((entity, Vec::new())).1.push(value);
        }
    }
    all
}

fn store_values(changed_keys: &ChangedKeys) -> Changes<(EntityId, String), Variant> {
    let mut changes = Changes::new();
    for (entity, given) in changed_keys.values() {
        for GivenValue { entity: id, key, value } in given {
            let before = entity.bind().given_value(key);
            if before.is_some() || value.is_some() {
                entity.clone().bind_mut().set_given_value(key, value.clone());
                changes.insert((*id, key.to_ascii_lowercase()), Change { before, after: value.clone() });
            }
        }
    }
    changes
}

fn emit_visibility_changes(store: &Store, changes: &ChangeSet) {
    for (&id, change) in &changes.entities {
        let Some((before, after)) = change.both().map(|(before, after)| (before.state, after.state)) else { continue };
        if before != after
            && (before.hidden != after.hidden || store.is_hidden(before) != store.is_hidden(after))
            && let Some(entity) = handles::find::<HammeriteEntity>(store, id)
        {
            emit(&entity, name!(c"visibility_changed"), &[]);
        }
    }
}
