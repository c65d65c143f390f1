//! Looks after the objects of a store that are not in its map. They stay whole while a script has a handle to them.

use std::sync::Arc;

use hammerite_edit::{ChangeSet, Draft, EntityId, EntityRecord, GroupRecord, Part, PartId, PartRecord};
use hammerite_map::{Entity, Group, GroupId};

use super::handles::{Link, LinkId};
use super::{Area, Store};

/// The detached entity that holds the parts which belong to none. It never has a handle.
pub const NO_ENTITY: EntityId = EntityId(0);

/// Edits the detached objects without telling anyone.
pub fn edit<T>(store: &Store, edit: impl FnOnce(&mut Draft) -> T) -> T {
    let (value, changes) = store.draft(Area::Detached, edit);
    store.apply(Area::Detached, changes);
    value
}

/// Adds an object, and returns its link. That exists before the object does, or a sweep could take the object.
fn add<Id: LinkId>(store: &Arc<Store>, add: impl FnOnce(&mut Draft) -> Id) -> Arc<Link<Id>> {
    sweep(store);
    edit(store, |draft| Link::to(store, add(draft)))
}

pub fn add_entity(store: &Arc<Store>, entity: &Entity) -> Arc<Link<EntityId>> {
    add(store, |draft| draft.add_entity(entity))
}

pub fn add_part(store: &Arc<Store>, part: Part) -> Arc<Link<PartId>> {
    add(store, |draft| {
        let id = PartId(draft.next_order());
        put_loose_part(draft, id, part);
        id
    })
}

pub fn add_group(store: &Arc<Store>, group: Group) -> Arc<Link<GroupId>> {
    add(store, |draft| {
        let id = group.id;
        draft.put_group(Arc::new(GroupRecord { order: 0, group }));
        id
    })
}

/// Puts a part in no entity. The draft is of the detached objects.
pub fn put_loose_part(draft: &mut Draft, id: PartId, part: Part) {
    if !draft.has_entity(NO_ENTITY) {
        draft.put_entity(NO_ENTITY, Arc::new(EntityRecord::new(0, &Entity::default())));
    }
    draft.put_part(id, PartRecord { entity: NO_ENTITY, order: draft.next_order(), part });
}

/// Takes in what `changes` have removed from the map, and lets go of what they have added to it.
pub fn follow_map(store: &Store, changes: &ChangeSet) -> ChangeSet {
    let ((), own_changes) = store.draft(Area::Detached, |draft| {
        release_added(draft, changes);
        take_in_removed(store, draft, changes);
    });
    store.apply(Area::Detached, own_changes)
}

fn release_added(draft: &mut Draft, changes: &ChangeSet) {
    for (&id, _) in changes.parts.iter().filter(|(_, change)| change.is_addition()) {
        if draft.owner(id).is_some() {
            draft.remove_part(id);
        }
    }
    for (&id, _) in changes.entities.iter().filter(|(_, change)| change.is_addition()) {
        // An undo brings the entity back as it was, without any part that it has been given since.
        for part in draft.all_parts(id) {
            if let Some(record) = draft.part(part) {
                put_loose_part(draft, part, record.part);
            }
        }
        draft.remove_entity(id);
    }
    for (&id, _) in changes.groups.iter().filter(|(_, change)| change.is_addition()) {
        draft.remove_group(id);
    }
}

fn take_in_removed(store: &Store, draft: &mut Draft, changes: &ChangeSet) {
    for (&id, change) in &changes.entities {
        if let (Some(record), None) = (&change.before, &change.after) {
            draft.put_entity(id, record.clone());
        }
    }
    for (&id, change) in &changes.parts {
        let (Some(record), None) = (&change.before, &change.after) else { continue };
        if draft.has_entity(record.entity) {
            draft.put_part(id, record.clone());
        } else if Link::find(store, id).is_some() {
            put_loose_part(draft, id, record.part.clone());
        }
    }
    for (&id, change) in &changes.groups {
        if let (Some(record), None) = (&change.before, &change.after) {
            draft.put_group(record.clone());
            draft.edit_group(id, |group| group.state.group = None);
        }
    }
}

/// Drops the objects that no handle can reach any more. It does that only when their number has doubled.
pub fn sweep(store: &Store) {
    const FEW: usize = 64;
    if store.document_in(Area::Detached).object_count() < store.links.lock().next_sweep.max(FEW) {
        return;
    }
    let is_linked = |part: &PartId| Link::find(store, *part).is_some();
    edit(store, |draft| {
        for entity in draft.entity_ids().into_iter().filter(|&id| id != NO_ENTITY) {
            if Link::find(store, entity).is_none() && !draft.all_parts(entity).iter().any(is_linked) {
                draft.remove_entity(entity);
            }
        }
        for part in draft.all_parts(NO_ENTITY).into_iter().filter(|part| !is_linked(part)) {
            draft.remove_part(part);
        }
        let groups: Vec<GroupId> = draft.groups().into_iter().map(|group| group.id).collect();
        for group in groups.into_iter().filter(|&id| Link::find(store, id).is_none()) {
            draft.remove_group(group);
        }
    });
    let kept = store.document_in(Area::Detached).object_count();
    store.links.lock().next_sweep = kept * 2;
}
