//! A copy of a document to edit.

use std::sync::Arc;

use hammerite_map::{Entity, Group, GroupId, Properties, State};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::{
    Change, ChangeSet, EntityId, EntityRecord, GroupRecord, LiveDocument, Order, Part, PartData, PartId, PartKind,
    PartRecord,
};

/// It holds only what differs from the document, so making one costs nothing. Editing an object that it does not have
/// does nothing.
pub struct Draft<'a> {
    base: &'a LiveDocument,
    changes: ChangeSet,
    /// For each entity, the parts that have entered it, left it or been changed in it.
    edited_parts: FxHashMap<EntityId, Vec<PartId>>,
}

impl<'a> Draft<'a> {
    pub fn new(base: &'a LiveDocument) -> Self {
        Self { base, changes: ChangeSet::default(), edited_parts: FxHashMap::default() }
    }

    /// What has to be applied to the document to make it the same as this draft.
    pub fn finish(mut self) -> ChangeSet {
        self.changes.entities.retain(|_, change| change.before != change.after);
        self.changes.parts.retain(|_, change| change.before != change.after);
        self.changes.groups.retain(|_, change| change.before != change.after);
        self.changes
    }

    pub(crate) fn changes(&self) -> &ChangeSet {
        &self.changes
    }

    /// The document as it was before this draft's edits.
    pub fn base(&self) -> &'a LiveDocument {
        self.base
    }

    /// An order that comes after all others.
    pub fn next_order(&self) -> Order {
        self.base.counter.next()
    }

    // Entities

    /// The document's worldspawn.
    pub fn world(&self) -> Option<EntityId> {
        self.base.world()
    }

    /// In the map's order.
    pub fn entity_ids(&self) -> Vec<EntityId> {
        let kept = self.base.entities().map(|(id, _)| id).filter(|id| !self.changes.entities.contains_key(id));
        let kept = kept.filter_map(|id| Some((self.base.entity_order(id)?, id)));
        let edited = self.changes.entities.iter().filter_map(|(&id, change)| Some((change.after.as_ref()?.order, id)));
        let mut all: Vec<_> = kept.chain(edited).collect();
        all.sort();
        all.into_iter().map(|(_, id)| id).collect()
    }

    pub fn keys(&self, id: EntityId) -> Option<&Properties> {
        match self.changes.entities.get(&id) {
            Some(change) => Some(&change.after.as_ref()?.properties),
            None => Some(&self.base.entity(id)?.properties),
        }
    }

    pub fn entity_state(&self, id: EntityId) -> Option<State> {
        match self.changes.entities.get(&id) {
            Some(change) => Some(change.after.as_ref()?.state),
            None => Some(self.base.entity(id)?.state),
        }
    }

    pub fn has_entity(&self, id: EntityId) -> bool {
        self.keys(id).is_some()
    }

    pub fn entity_record(&self, id: EntityId) -> Option<Arc<EntityRecord>> {
        match self.changes.entities.get(&id) {
            Some(change) => change.after.clone(),
            None => self.base.entity_record(id).map(Arc::new),
        }
    }

    /// The entity with its parts. For one that has been edited, that takes a pass over them.
    pub fn entity(&self, id: EntityId) -> Option<Arc<Entity>> {
        if !self.changes.entities.contains_key(&id) && !self.edited_parts.contains_key(&id) {
            return self.base.entity(id).cloned();
        }
        let mut entity = Entity::default();
        self.entity_record(id)?.write_to(&mut entity);
        for record in self.all_parts(id).into_iter().filter_map(|part| self.part(part)) {
            record.part.append_to(&mut entity);
        }
        Some(Arc::new(entity))
    }

    /// Adds or replaces an entity's record, and leaves its parts alone.
    pub fn put_entity(&mut self, id: EntityId, record: Arc<EntityRecord>) {
        self.entity_change(id).after = Some(record);
    }

    fn entity_change(&mut self, id: EntityId) -> &mut Change<Arc<EntityRecord>> {
        let unchanged = || Change { before: self.base.entity_record(id).map(Arc::new), after: None };
        self.changes.entities.entry(id).or_insert_with(unchanged)
    }

    /// Adds the entity at the end, with new ids for it and its parts.
    pub fn add_entity(&mut self, entity: &Entity) -> EntityId {
        let order = self.next_order();
        let id = EntityId(order);
        self.put_entity(id, Arc::new(EntityRecord::new(order, entity)));
        for kind in PartKind::ALL {
            for part in (0..).map_while(|index| Part::at(entity, kind, index)) {
                self.add_part(id, part);
            }
        }
        id
    }

    pub fn edit_entity(&mut self, id: EntityId, edit: impl FnOnce(&mut EntityRecord)) {
        if let Some(mut record) = self.entity_record(id) {
            edit(Arc::make_mut(&mut record));
            self.put_entity(id, record);
        }
    }

    /// Removes the entity with its parts.
    pub fn remove_entity(&mut self, id: EntityId) {
        for part in self.all_parts(id) {
            self.remove_part(part);
        }
        self.entity_change(id).after = None;
    }

    // Parts

    pub fn part(&self, id: PartId) -> Option<PartRecord> {
        match self.changes.parts.get(&id) {
            Some(change) => change.after.clone(),
            None => self.base.part(id),
        }
    }

    /// `None` if there is no such part, or it is of another kind.
    pub fn part_data<T: PartData>(&self, id: PartId) -> Option<T> {
        T::from_part(self.part(id)?.part)
    }

    /// The entity that holds the part.
    pub fn owner(&self, id: PartId) -> Option<EntityId> {
        match self.changes.parts.get(&id) {
            Some(change) => Some(change.after.as_ref()?.entity),
            None => self.base.owner(id),
        }
    }

    /// In the order of the entity's list.
    pub fn parts(&self, entity: EntityId, kind: PartKind) -> Vec<PartId> {
        let own = self.base.part_ids(entity, kind);
        let Some(edited) = self.edited_parts.get(&entity) else { return own.collect() };
        let candidates: IndexSet<PartId> = own.chain(edited.iter().copied()).collect();
        let records = candidates.into_iter().filter_map(|id| Some((id, self.part(id)?)));
        let records = records.filter(|(_, record)| record.entity == entity && record.part.kind() == kind);
        let mut all: Vec<_> = records.map(|(id, record)| (record.order, id)).collect();
        all.sort();
        all.into_iter().map(|(_, id)| id).collect()
    }

    /// The entity's brushes, then its patches.
    pub fn geometry(&self, entity: EntityId) -> Vec<PartId> {
        [self.parts(entity, PartKind::Brush), self.parts(entity, PartKind::Patch)].concat()
    }

    /// The entity's brushes, then its patches, then its connections.
    pub fn all_parts(&self, entity: EntityId) -> Vec<PartId> {
        [self.geometry(entity), self.parts(entity, PartKind::Connection)].concat()
    }

    pub fn has_geometry(&self, entity: EntityId) -> bool {
        if self.edited_parts.contains_key(&entity) {
            return !self.geometry(entity).is_empty();
        }
        self.base.entity(entity).is_some_and(|data| data.has_geometry())
    }

    /// Adds or replaces a part's record, unless the draft lacks its entity.
    pub fn put_part(&mut self, id: PartId, record: PartRecord) {
        if self.has_entity(record.entity) {
            self.edited_parts.entry(record.entity).or_default().push(id);
            self.part_change(id).after = Some(record);
        }
    }

    fn part_change(&mut self, id: PartId) -> &mut Change<PartRecord> {
        self.changes.parts.entry(id).or_insert_with(|| {
            let before = self.base.part(id);
            if let Some(before) = &before {
                self.edited_parts.entry(before.entity).or_default().push(id);
            }
            Change { before, after: None }
        })
    }

    /// Adds the part at the end of the entity's list, with a new id.
    pub fn add_part(&mut self, entity: EntityId, part: Part) -> PartId {
        let order = self.next_order();
        self.put_part(PartId(order), PartRecord { entity, order, part });
        PartId(order)
    }

    pub fn set_part(&mut self, id: PartId, part: Part) {
        if let Some(record) = self.part(id) {
            self.put_part(id, PartRecord { part, ..record });
        }
    }

    pub fn edit_part_state(&mut self, id: PartId, edit: impl FnOnce(&mut State)) {
        let Some(PartRecord { part, .. }) = self.part(id) else { return };
        let mut state = part.state();
        edit(&mut state);
        if state != part.state() {
            self.set_part(id, part.with_state(state));
        }
    }

    /// Moves the part to the end of another entity's list.
    pub fn move_part(&mut self, id: PartId, entity: EntityId) {
        if let Some(record) = self.part(id) {
            self.put_part(id, PartRecord { entity, order: self.next_order(), ..record });
        }
    }

    pub fn remove_part(&mut self, id: PartId) {
        self.part_change(id).after = None;
    }

    // Groups

    pub fn group(&self, id: GroupId) -> Option<&Group> {
        Some(&self.group_record(id)?.group)
    }

    pub fn group_record(&self, id: GroupId) -> Option<&Arc<GroupRecord>> {
        match self.changes.groups.get(&id) {
            Some(change) => change.after.as_ref(),
            None => self.base.group_record(id),
        }
    }

    /// In the map's order.
    pub fn groups(&self) -> Vec<&Group> {
        let kept = self.base.group_records().filter(|record| !self.changes.groups.contains_key(&record.group.id));
        let mut all: Vec<_> = kept.chain(self.changes.groups.values().filter_map(|it| it.after.as_ref())).collect();
        all.sort_by_key(|record| record.order);
        all.into_iter().map(|record| &record.group).collect()
    }

    /// Adds or replaces a group's record.
    pub fn put_group(&mut self, record: Arc<GroupRecord>) {
        let id = record.group.id;
        self.group_change(id).after = Some(record);
    }

    fn group_change(&mut self, id: GroupId) -> &mut Change<Arc<GroupRecord>> {
        let unchanged = || Change { before: self.base.group_record(id).cloned(), after: None };
        self.changes.groups.entry(id).or_insert_with(unchanged)
    }

    /// Adds the group at the end. It keeps its id if that is above 0 and has never been used. Otherwise it gets a new one.
    pub fn add_group(&mut self, mut group: Group) -> GroupId {
        while group.id <= 0 || self.group(group.id).is_some() || self.base.former_groups.contains(&group.id) {
            group.id = self.base.group_counter.next() as GroupId;
        }
        let id = group.id;
        self.put_group(Arc::new(GroupRecord { order: self.next_order(), group }));
        id
    }

    /// `edit` must leave the group's id alone.
    pub fn edit_group(&mut self, id: GroupId, edit: impl FnOnce(&mut Group)) {
        if let Some(mut record) = self.group_record(id).cloned() {
            edit(&mut Arc::make_mut(&mut record).group);
            self.put_group(record);
        }
    }

    /// Removes only the group's record. [`crate::groups::dissolve`] also takes its members out of it.
    pub fn remove_group(&mut self, id: GroupId) {
        self.group_change(id).after = None;
    }
}
