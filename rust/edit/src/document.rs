//! The document of a map that is in use, with an id for each of its objects.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use hammerite_map::{Brush, Connection, Dialect, Document, Entity, GameRules, Group, GroupId, Patch};
use rustc_hash::FxHashMap;

use crate::ids::Counter;
use crate::{
    Change, ChangeSet, EntityId, EntityRecord, GroupRecord, Order, Part, PartData, PartId, PartKind, PartRecord,
};

/// It changes only through [`Self::apply`], which takes time in proportion to the change.
#[derive(Clone, Default)]
pub struct LiveDocument {
    entities: FxHashMap<EntityId, LiveEntity>,
    entity_order: BTreeMap<Order, EntityId>,
    part_locations: FxHashMap<PartId, PartLocation>,
    /// A file chooses the ids of groups, so this table has the standard, keyed hash.
    groups: HashMap<GroupId, Arc<GroupRecord>>,
    /// The ids of the groups that have been removed. No new group gets one of them.
    pub(crate) former_groups: HashSet<GroupId>,
    dialect: Dialect,
    /// What the map had when it was loaded, so that edits do not change it.
    detected_rules: GameRules,
    game: Option<String>,
    pub(crate) counter: Counter,
    /// Groups are counted apart from the rest, since authors see their numbers.
    pub(crate) group_counter: Counter,
}

#[derive(Clone, Default)]
struct LiveEntity {
    order: Order,
    data: Arc<Entity>,
    /// For each [`PartKind`], a slot for each item of that list in `data`.
    slots: [Vec<Slot>; 3],
}

#[derive(Clone, Copy)]
struct Slot {
    order: Order,
    id: PartId,
}

#[derive(Clone, Copy)]
struct PartLocation {
    entity: EntityId,
    kind: PartKind,
    order: Order,
}

/// The change set was made for another state of the document. [`crate::replay`] makes one that fits.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the change set does not fit the document")]
pub struct Conflict;

/// What a change set does to one list of one entity.
#[derive(Default)]
struct ListEdit {
    replaced: Vec<(Order, Part)>,
    removed: Vec<Order>,
    inserted: Vec<(Slot, Part)>,
}

impl LiveDocument {
    /// The same file always gets the same ids.
    pub fn new(document: Document) -> Self {
        Self::default().with_shared_ids(document)
    }

    /// Another document, whose ids never collide with this one's. Objects can move between the two and keep their ids.
    pub fn with_shared_ids(&self, document: Document) -> Self {
        let (counter, group_counter) = (self.counter.clone(), self.group_counter.clone());
        let (dialect, detected_rules) = (document.dialect, document.rules_without_key());
        let mut live = Self { dialect, detected_rules, game: document.game, counter, group_counter, ..Self::default() };
        for data in document.entities {
            live.load_entity(data);
        }
        for group in document.groups {
            live.groups.insert(group.id, Arc::new(GroupRecord { order: live.counter.next(), group }));
        }
        live
    }

    fn load_entity(&mut self, data: Arc<Entity>) {
        let order = self.counter.next();
        let (entity, mut slots) = (EntityId(order), <[Vec<Slot>; 3]>::default());
        let counts = [data.brushes.len(), data.patches.len(), data.connections.len()];
        for (kind, count) in PartKind::ALL.into_iter().zip(counts) {
            self.part_locations.reserve(count);
            for _ in 0..count {
                let order = self.counter.next();
                slots[kind as usize].push(Slot { order, id: PartId(order) });
                self.part_locations.insert(PartId(order), PartLocation { entity, kind, order });
            }
        }
        self.entity_order.insert(order, entity);
        self.entities.insert(entity, LiveEntity { order, data, slots });
    }

    /// A copy without ids, which later edits leave alone. It shares its entities with this document.
    pub fn to_document(&self) -> Document {
        Document {
            entities: self.entities().map(|(_, data)| data.clone()).collect(),
            groups: self.groups().into_iter().cloned().collect(),
            dialect: self.dialect,
            game: self.game.clone(),
            detected_rules: Some(self.detected_rules),
        }
    }

    /// The same with no entity but worldspawn. That is all that the inherited states of groups depend on.
    pub fn world_and_groups(&self) -> Document {
        Document {
            entities: self.entities().take(1).map(|(_, data)| data.clone()).collect(),
            groups: self.groups().into_iter().cloned().collect(),
            dialect: self.dialect,
            game: self.game.clone(),
            detected_rules: Some(self.detected_rules),
        }
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub fn game_rules(&self) -> GameRules {
        self.entities().next().and_then(|(_, world)| GameRules::of_key(world)).unwrap_or(self.detected_rules)
    }

    /// How many entities, parts and groups it holds.
    pub fn object_count(&self) -> usize {
        self.entities.len() + self.part_locations.len() + self.groups.len()
    }

    /// The first entity, which in a map is worldspawn.
    pub fn world(&self) -> Option<EntityId> {
        self.entity_order.values().next().copied()
    }

    /// In the map's order.
    pub fn entities(&self) -> impl Iterator<Item = (EntityId, &Arc<Entity>)> {
        self.entity_order.values().filter_map(|&id| Some((id, self.entity(id)?)))
    }

    pub fn entity(&self, id: EntityId) -> Option<&Arc<Entity>> {
        Some(&self.entities.get(&id)?.data)
    }

    pub fn entity_order(&self, id: EntityId) -> Option<Order> {
        Some(self.entities.get(&id)?.order)
    }

    pub fn entity_record(&self, id: EntityId) -> Option<EntityRecord> {
        self.entities.get(&id).map(|entity| EntityRecord::new(entity.order, &entity.data))
    }

    /// In the order of the entity's list.
    pub fn part_ids(&self, entity: EntityId, kind: PartKind) -> impl ExactSizeIterator<Item = PartId> {
        self.slots(entity, kind).iter().map(|slot| slot.id)
    }

    /// The entity's brushes, then its patches, then its connections.
    pub fn all_part_ids(&self, entity: EntityId) -> impl Iterator<Item = PartId> {
        PartKind::ALL.into_iter().flat_map(move |kind| self.part_ids(entity, kind))
    }

    pub fn part_id_at(&self, entity: EntityId, kind: PartKind, index: usize) -> Option<PartId> {
        Some(self.slots(entity, kind).get(index)?.id)
    }

    /// The entity that holds the part.
    pub fn owner(&self, id: PartId) -> Option<EntityId> {
        Some(self.part_locations.get(&id)?.entity)
    }

    pub fn part(&self, id: PartId) -> Option<PartRecord> {
        let PartLocation { entity, kind, order } = *self.part_locations.get(&id)?;
        let index = index_of(self.slots(entity, kind), order)?;
        Some(PartRecord { entity, order, part: Part::at(self.entity(entity)?, kind, index)? })
    }

    fn slots(&self, entity: EntityId, kind: PartKind) -> &[Slot] {
        self.entities.get(&entity).map_or(&[], |entity| &entity.slots[kind as usize])
    }

    /// In the map's order.
    pub fn groups(&self) -> Vec<&Group> {
        let mut records: Vec<_> = self.group_records().collect();
        records.sort_by_key(|record| record.order);
        records.into_iter().map(|record| &record.group).collect()
    }

    pub fn group(&self, id: GroupId) -> Option<&Group> {
        Some(&self.groups.get(&id)?.group)
    }

    pub(crate) fn group_record(&self, id: GroupId) -> Option<&Arc<GroupRecord>> {
        self.groups.get(&id)
    }

    /// In no fixed order.
    pub(crate) fn group_records(&self) -> impl Iterator<Item = &Arc<GroupRecord>> {
        self.groups.values()
    }

    /// Makes all of the changes, or none of them.
    pub fn apply(&mut self, changes: &ChangeSet) -> Result<(), Conflict> {
        if !self.fits(changes) {
            return Err(Conflict);
        }
        for (id, _) in changes.entities.iter().filter(|(_, change)| !change.is_addition()) {
            if let Some(entity) = self.entities.get(id) {
                self.entity_order.remove(&entity.order);
            }
        }
        for (&id, record) in changes.entities.iter().filter_map(|(id, change)| Some((id, change.after.as_ref()?))) {
            let entity = self.entities.entry(id).or_default();
            entity.order = record.order;
            record.write_to(Arc::make_mut(&mut entity.data));
            self.entity_order.insert(record.order, id);
        }
        self.apply_to_parts(changes);
        for (id, _) in changes.entities.iter().filter(|(_, change)| change.is_removal()) {
            self.entities.remove(id);
        }
        for (&id, change) in &changes.groups {
            match &change.after {
                Some(record) => _ = self.groups.insert(id, record.clone()),
                None => {
                    self.groups.remove(&id);
                    self.former_groups.insert(id);
                }
            }
        }
        Ok(())
    }

    /// Whether each object is as the change set found it, and no part would be left without its entity.
    fn fits(&self, changes: &ChangeSet) -> bool {
        let will_exist =
            |id: EntityId| changes.entities.get(&id).map_or(self.entities.contains_key(&id), |it| !it.is_removal());
        let entity_fits = |(&id, change): (&EntityId, &Change<Arc<EntityRecord>>)| {
            let is_as_before = match (&change.before, self.entity(id)) {
                (Some(before), Some(entity)) => before.describes(entity),
                (before, entity) => before.is_none() && entity.is_none(),
            };
            is_as_before && (!change.is_removal() || self.all_part_ids(id).all(|it| changes.parts.contains_key(&it)))
        };
        let part_fits = |(&id, change): (&PartId, &Change<PartRecord>)| {
            change.before == self.part(id) && change.after.as_ref().is_none_or(|after| will_exist(after.entity))
        };
        changes.entities.iter().all(entity_fits)
            && changes.parts.iter().all(part_fits)
            && changes.groups.iter().all(|(id, change)| change.before.as_ref() == self.groups.get(id))
    }

    fn apply_to_parts(&mut self, changes: &ChangeSet) {
        let mut edits: FxHashMap<(EntityId, PartKind), ListEdit> = FxHashMap::default();
        let list_of = |record: &PartRecord| (record.entity, record.part.kind());
        for (&id, change) in &changes.parts {
            if let Some((_, after)) = change.both().filter(|(a, b)| list_of(a) == list_of(b) && a.order == b.order) {
                edits.entry(list_of(after)).or_default().replaced.push((after.order, after.part.clone()));
                continue;
            }
            if let Some(before) = &change.before {
                edits.entry(list_of(before)).or_default().removed.push(before.order);
                self.part_locations.remove(&id);
            }
            if let Some(after @ &PartRecord { entity, order, ref part }) = change.after.as_ref() {
                edits.entry(list_of(after)).or_default().inserted.push((Slot { order, id }, part.clone()));
                self.part_locations.insert(id, PartLocation { entity, kind: part.kind(), order });
            }
        }
        for ((entity, kind), edit) in edits {
            let Some(entity) = self.entities.get_mut(&entity) else { continue };
            match kind {
                PartKind::Brush => edit.apply::<Arc<Brush>>(entity),
                PartKind::Patch => edit.apply::<Arc<Patch>>(entity),
                PartKind::Connection => edit.apply::<Connection>(entity),
            }
        }
    }
}

fn index_of(slots: &[Slot], order: Order) -> Option<usize> {
    slots.binary_search_by_key(&order, |slot| slot.order).ok()
}

impl ListEdit {
    fn apply<T: PartData>(mut self, entity: &mut LiveEntity) {
        let (slots, list) = (&mut entity.slots[T::KIND as usize], T::list_mut(Arc::make_mut(&mut entity.data)));
        for (order, part) in self.replaced {
            if let Some((index, data)) = index_of(slots, order).zip(T::from_part(part)) {
                list[index] = data;
            }
        }
        // Only the items from the first removal or insertion onward have to move.
        self.removed.sort_unstable();
        let orders = self.removed.iter().copied().chain(self.inserted.iter().map(|(slot, _)| slot.order));
        let Some(first) = orders.min() else { return };
        let start = slots.partition_point(|slot| slot.order < first);
        let kept = slots.drain(start..).zip(list.drain(start..));
        let kept = kept.filter(|(slot, _)| self.removed.binary_search(&slot.order).is_err());
        let inserted = self.inserted.into_iter().filter_map(|(slot, part)| Some((slot, T::from_part(part)?)));
        let mut rest: Vec<(Slot, T)> = kept.chain(inserted).collect();
        rest.sort_by_key(|(slot, _)| slot.order);
        for (slot, data) in rest {
            slots.push(slot);
            list.push(data);
        }
    }
}
