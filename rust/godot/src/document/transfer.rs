//! Moves entities, parts and groups between entities and between maps. They keep their handles and their size in metres.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use godot::prelude::*;
use hammerite_edit::commands::clipboard::without_part_groups;
use hammerite_edit::{Draft, EntityId, EntityRecord, GroupRecord, Object, Part, PartId, PartKind, PartRecord, groups};
use hammerite_map::{Entity, Group, Message, instance};

use super::commit::edit_object;
use super::handles::{self, Link, LinkId};
use super::parts::{PartHandle, PartLink};
use super::{Area, HammeriteEntity, HammeriteGroup, Store, commit, detached, extras, keys};
use crate::trust::Trust;

/// Limits an entity's connections to what those of an untrusted map may do, until the author erases the key.
pub const UNTRUSTED_KEY: &str = "_untrusted";

/// What keeps an object's size in metres as it moves between stores. `None` if they have the same scale.
fn rescaling(from: &Store, to: &Store) -> Option<DAffine3> {
    let factor = to.space().units_per_meter / from.space().units_per_meter;
    (factor != 1.0).then(|| DAffine3::from_scale(DVec3::splat(factor)))
}

/// A part of one store, at the scale of another.
pub fn converted_part(part: Part, from: &Store, to: &Store) -> Part {
    match rescaling(from, to) {
        Some(scale) => part.transformed(&scale),
        None => part,
    }
}

/// The entity's data as the store `to` has to hold it: at that scale, in no group, and checked if it comes from an
/// untrusted file into a trusted map. The handle notes whether that check is still to come.
pub fn converted_entity(entity: &Gd<HammeriteEntity>, to: &Store) -> Entity {
    let (from, mut data) = (entity.bind().store(), without_part_groups(&entity.bind().data()));
    data.state.group = None;
    let trust = from.trust();
    let source = entity.clone().bind_mut().unchecked_source.take();
    match source.or_else(|| trust.is_from_untrusted_file().then(|| trust.path.clone())) {
        Some(path) if to.trust().trusted => restrict(&mut data, &to.trust().for_untrusted_file(path)),
        source => entity.clone().bind_mut().unchecked_source = source,
    }
    if let Some(scale) = rescaling(&from, to) {
        data.transform_geometry(&scale);
        for (property, value) in keys::measured(entity) {
            data.properties.set(&property.key, property.to_text(&value, to.space()));
        }
    }
    entity.clone().bind_mut().values.retain(|(key, _)| data.properties.get(key).is_some());
    data
}

/// Drops, with a warning, each key that a map with this `trust` could not use. Nothing would stop it in a trusted map.
pub fn restrict(entity: &mut Entity, trust: &Trust) {
    let (schema, mut dropped) = (keys::schema(entity), Vec::new());
    for (key, text) in entity.properties.iter().filter(|(_, text)| !text.trim().is_empty()) {
        let refusal = match schema.get(key) {
            Some(property) if property.is_resource() => trust.resource(text, &property.hint_text).err(),
            Some(property) if property.is_file() => trust.file(text).err(),
            _ if instance::is_instance(entity) && key.eq_ignore_ascii_case("file") => {
                Some("what an untrusted instance places would be trusted".to_owned())
            }
            _ => None,
        };
        if let Some(refusal) = refusal {
            let text = format!("key {} is dropped: {refusal}", Message::quote(key));
            godot_warn!("{}", entity.message(entity.line, text));
            dropped.push(key.to_owned());
        }
    }
    let reaches_out = entity.properties.iter().any(|(_, text)| text.trim().starts_with(['!', '@', '/']));
    if reaches_out || !entity.connections.is_empty() {
        entity.properties.set(UNTRUSTED_KEY, "1");
    }
    for key in dropped {
        entity.properties.remove(&key);
    }
}

/// A copy of the entity that is in no map, with its script and metadata.
pub fn loose_copy(entity: &Gd<HammeriteEntity>) -> Gd<HammeriteEntity> {
    let mut data = without_part_groups(&entity.bind().data());
    data.state.group = None;
    let store = entity.bind().store().empty_copy();
    let copy = HammeriteEntity::new_detached(&store, &data);
    extras::copy(entity, &copy);
    // The copy's script may have set keys as it was given its variables.
    if *copy.bind().data() != data {
        reset_entity(&copy, &store, &data);
    }
    copy
}

/// Makes `entity` the handle of the entity `id`, which has none yet. That may be about to be added to the store.
pub fn adopt(entity: &Gd<HammeriteEntity>, store: &Arc<Store>, id: EntityId) {
    let link = handles::link_of(entity);
    link.children.clear();
    link.retarget(store, id);
    id.keep(store, entity.clone().upcast());
}

/// Makes `entity` stand for a new detached entity of `store`, without telling anyone.
pub fn reset_entity(entity: &Gd<HammeriteEntity>, store: &Arc<Store>, data: &Entity) {
    detached::edit(store, |draft| adopt(entity, store, draft.add_entity(data)));
}

/// Moves an entity that is in no map to the detached objects of `to`.
pub(super) fn move_entity_if_detached(entity: &Gd<HammeriteEntity>, to: &Arc<Store>) {
    if handles::id_in(to, entity).is_some() || HammeriteEntity::map_of(entity).is_some() {
        return;
    }
    let (data, link) = (converted_entity(entity, to), handles::link_of(entity));
    let (from, former_id) = link.target();
    let former_parts = from.find(|it| it.entity(former_id).map(|_| it.all_part_ids(former_id).collect::<Vec<_>>()));
    detached::edit(to, |draft| {
        let id = draft.add_entity(&data);
        link.retarget(to, id);
        for (former, part) in former_parts.into_iter().flatten().zip(draft.all_parts(id)) {
            if let Some(link) = Link::find(&from, former) {
                link.retarget(to, part);
            }
        }
    });
}

/// Adds an entity that is in no map to the end of the store's map. A worldspawn replaces one that is still empty.
pub(super) fn add_entity(store: &Arc<Store>, entity: &Gd<HammeriteEntity>) {
    move_entity_if_detached(entity, store);
    let Some(id) = handles::id_in(store, entity) else { return };
    let source = store.document_in(Area::Detached);
    let (Some(data), Some(record)) = (source.entity(id), source.entity_record(id)) else { return };
    let ((), changes) = store.draft(Area::Map, |draft| {
        let replaced = blank_world(draft).filter(|_| data.is("worldspawn"));
        let order = replaced.and_then(|world| draft.entity_record(world)).map_or(draft.next_order(), |it| it.order);
        if let Some(world) = replaced {
            draft.remove_entity(world);
        }
        draft.put_entity(id, Arc::new(EntityRecord { order, ..record }));
        for (part, record) in source.all_part_ids(id).filter_map(|part| Some((part, source.part(part)?))) {
            draft.put_part(part, record);
        }
        groups::repair(draft);
    });
    drop(source);
    commit(store, Area::Map, changes, Vec::new());
}

fn blank_world(draft: &Draft) -> Option<EntityId> {
    let has_keys = |id| draft.keys(id).is_some_and(|keys| keys.iter().len() > 1);
    draft.world().filter(|&id| !has_keys(id) && !draft.has_geometry(id))
}

/// Takes a part from its entity. It stays whole.
fn detach_part(store: &Arc<Store>, id: PartId) {
    let is_in_map = store.is_in_map(Object::Part(id));
    edit_object(store, Object::Part(id), |draft| match draft.part(id) {
        Some(_) if is_in_map => draft.remove_part(id),
        Some(record) if record.entity != detached::NO_ENTITY => detached::put_loose_part(draft, id, record.part),
        _ => {}
    });
}

/// Takes a part from its entity, and moves it to the detached objects of another store.
pub(super) fn move_part(link: &Arc<PartLink>, to: &Arc<Store>) {
    let (from, former_id) = link.target();
    if Arc::ptr_eq(&from, to) {
        return;
    }
    detach_part(&from, former_id);
    // A script that heard of that may have put the part somewhere.
    let is_loose = |record: &PartRecord| record.entity == detached::NO_ENTITY && Arc::ptr_eq(&link.store(), &from);
    let Some(record) = from.part(former_id).filter(is_loose) else { return };
    detached::edit(to, |draft| {
        let id = PartId(draft.next_order());
        detached::put_loose_part(draft, id, converted_part(record.part.without_group(), &from, to));
        link.retarget(to, id);
    });
}

/// Adds a part to the end of the entity's list, and takes it from any other entity.
pub(super) fn add_part<H: PartHandle>(entity: &Gd<HammeriteEntity>, part: Option<Gd<H>>) {
    let Some(part) = part else { return godot_error!("Hammerite: a null {} cannot be added", H::class_id()) };
    let link = handles::link_of(&part);
    let was_untrusted = link.store().trust().is_from_untrusted_file();
    let store = entity.bind().store();
    move_part(&link, &store);
    let (Some(owner), Some(id)) = (handles::id_in(&store, entity), handles::id_in(&store, &part)) else { return };
    let is_for_map = store.is_in_map(Object::Entity(owner));
    if !is_for_map && store.is_in_map(Object::Part(id)) {
        detach_part(&store, id);
    }
    let Some(record) = store.part(id).filter(|record| record.entity != owner) else { return };
    let needs_mark =
        record.part.kind() == PartKind::Connection && was_untrusted && !store.trust().is_from_untrusted_file();
    edit_object(&store, Object::Entity(owner), |draft| {
        draft.put_part(id, PartRecord { entity: owner, order: draft.next_order(), part: record.part });
        if needs_mark {
            draft.edit_entity(owner, |entity| entity.properties.set(UNTRUSTED_KEY, "1"));
        }
        if is_for_map {
            groups::repair(draft);
        }
    });
}

/// Does nothing if the entity does not hold the part.
pub(super) fn remove_part<H: PartHandle>(entity: &Gd<HammeriteEntity>, part: Option<Gd<H>>) {
    let (store, owner) = handles::locate(entity);
    if let Some(id) = part.and_then(|part| handles::id_in(&store, &part))
        && store.part(id).is_some_and(|record| record.entity == owner)
    {
        detach_part(&store, id);
    }
}

/// Adds a group that is in no map to the end of the store's map.
pub(super) fn add_group(store: &Arc<Store>, group: &Gd<HammeriteGroup>) {
    let (link, mut data): (_, Group) = (handles::link_of(group), group.bind().data());
    data.state.group = None;
    let ((), changes) = store.draft(Area::Map, |draft| {
        if handles::id_in(store, group).is_some() {
            draft.put_group(Arc::new(GroupRecord { order: draft.next_order(), group: data }));
        } else {
            link.retarget(store, draft.add_group(data));
        }
    });
    commit(store, Area::Map, changes, Vec::new());
}
