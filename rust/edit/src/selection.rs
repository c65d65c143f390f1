//! What a list of selected objects comes to.

use std::collections::HashSet;
use std::sync::Arc;

use hammerite_map::{Brush, GroupId, GroupKind};
use indexmap::{IndexMap, IndexSet};

use crate::{Draft, EntityId, Object, PartData, PartId, groups};

/// Whether the object is in the document.
pub fn exists(draft: &Draft, object: Object) -> bool {
    match object {
        Object::Entity(id) => draft.has_entity(id),
        Object::Part(id) => draft.owner(id).is_some(),
        Object::Face(id, index) => draft.part_data::<Arc<Brush>>(id).is_some_and(|brush| index < brush.faces.len()),
        Object::Group(id) => draft.group(id).is_some(),
    }
}

/// The entity that the object is, or is a part of.
pub fn entity_of(draft: &Draft, object: Object) -> Option<EntityId> {
    match object {
        Object::Entity(id) => Some(id),
        Object::Part(id) | Object::Face(id, _) => draft.owner(id),
        Object::Group(_) => None,
    }
}

/// The group that the object is in, either by itself or through its entity.
pub fn group_of(draft: &Draft, object: Object) -> Option<GroupId> {
    groups::state_of(draft, object)?.group.or_else(|| draft.entity_state(entity_of(draft, object)?)?.group)
}

/// What a click on a brush, a patch or a point entity can select, from its outermost group in to the object itself.
pub fn click_targets(draft: &Draft, object: Object) -> Vec<Object> {
    let entity = entity_of(draft, object).filter(|&id| Some(id) != draft.world() && Object::Entity(id) != object);
    let groups = groups::ancestry(draft, group_of(draft, object)).filter(|group| group.kind == GroupKind::Group);
    let mut targets = vec![object];
    targets.extend(entity.map(Object::Entity));
    targets.extend(groups.map(|group| Object::Group(group.id)));
    targets.reverse();
    targets
}

/// The selected entities, those in selected groups, and those that hold a selected part.
pub fn entities(draft: &Draft, selection: &[Object]) -> IndexSet<EntityId> {
    let selected = selection.iter().filter(|&&object| exists(draft, object));
    let mut all: IndexSet<_> = selected.filter_map(|&object| entity_of(draft, object)).collect();
    all.extend(Members::of(draft, selection).entities);
    // A key that is meant for the lamps must not land on the world because a wall was selected with them.
    if all.len() > 1 {
        all.retain(|&entity| Some(entity) != draft.world());
    }
    all
}

/// Selected objects, with their groups expanded. A brush entity whose parts are all among them counts as selected.
#[derive(Default)]
pub struct Members {
    pub groups: Vec<GroupId>,
    /// Worldspawn is never one of them.
    pub entities: IndexSet<EntityId>,
    /// The brushes and patches whose entities are not in `entities`.
    pub parts: IndexSet<PartId>,
    pub faces: Vec<(PartId, usize)>,
}

impl Members {
    pub fn of(draft: &Draft, objects: &[Object]) -> Self {
        let (mut members, mut selected_groups) = (Self::default(), HashSet::new());
        for &object in objects.iter().filter(|&&object| exists(draft, object)) {
            match object {
                Object::Group(id) => _ = selected_groups.insert(id),
                object => members.add(object),
            }
        }
        if !selected_groups.is_empty() {
            members.add_groups(draft, &selected_groups);
        }
        members.join_parts(draft);
        members
    }

    /// What [`Self::of`] gives for each of the objects alone, in one pass over the map.
    pub fn of_each(draft: &Draft, objects: &[Object]) -> Vec<Self> {
        let mut each: IndexMap<Object, Self> = objects.iter().map(|&object| (object, Self::default())).collect();
        let has_groups = objects.iter().any(|object| matches!(object, Object::Group(_)));
        let candidates = if has_groups { groups::objects_where(draft, |_| true) } else { objects.to_vec() };
        for object in candidates {
            let outer = groups::ancestry(draft, groups::state_of(draft, object).and_then(|state| state.group));
            for holder in outer.map(|group| Object::Group(group.id)).chain([object]) {
                match (each.get_mut(&holder), object) {
                    (Some(members), Object::Group(id)) => members.groups.push(id),
                    (Some(members), object) => members.add(object),
                    (None, _) => {}
                }
            }
        }
        each.values_mut().for_each(|members| members.join_parts(draft));
        each.into_values().collect()
    }

    /// Everything in the document.
    pub fn all(draft: &Draft) -> Self {
        Self {
            groups: draft.groups().into_iter().map(|group| group.id).collect(),
            entities: draft.entity_ids().into_iter().skip(1).collect(),
            parts: draft.world().into_iter().flat_map(|world| draft.geometry(world)).collect(),
            faces: Vec::new(),
        }
    }

    /// Faces alone do not count as objects.
    pub fn has_objects(&self) -> bool {
        !self.groups.is_empty() || !self.entities.is_empty() || !self.parts.is_empty()
    }

    /// The brushes and patches, with those of the entities.
    pub fn geometry(&self, draft: &Draft) -> Vec<PartId> {
        self.parts.iter().copied().chain(self.entities.iter().flat_map(|&entity| draft.geometry(entity))).collect()
    }

    /// Those of [`Self::geometry`] that are of one kind, with their data.
    pub fn geometry_of_kind<T: PartData>(&self, draft: &Draft) -> Vec<(PartId, T)> {
        self.geometry(draft).into_iter().filter_map(|id| Some((id, draft.part_data(id)?))).collect()
    }

    fn add(&mut self, object: Object) {
        match object {
            Object::Entity(id) => _ = self.entities.insert(id),
            Object::Part(id) => _ = self.parts.insert(id),
            Object::Face(id, index) => self.faces.push((id, index)),
            Object::Group(_) => {}
        }
    }

    fn add_groups(&mut self, draft: &Draft, selected: &HashSet<GroupId>) {
        let is_selected = |id: &GroupId| groups::ancestry(draft, Some(*id)).any(|outer| selected.contains(&outer.id));
        self.groups = draft.groups().into_iter().map(|group| group.id).filter(is_selected).collect();
        let ids: HashSet<GroupId> = self.groups.iter().copied().collect();
        for object in groups::objects_where(draft, |state| state.group.is_some_and(|id| ids.contains(&id))) {
            self.add(object);
        }
    }

    fn join_parts(&mut self, draft: &Draft) {
        let mut counts: IndexMap<EntityId, usize> = IndexMap::new();
        for owner in self.parts.iter().filter_map(|&part| draft.owner(part)) {
            *counts.entry(owner).or_default() += 1;
        }
        counts.retain(|&owner, count| Some(owner) != draft.world() && draft.geometry(owner).len() == *count);
        self.entities.extend(counts.into_keys());
        self.entities.retain(|&entity| Some(entity) != draft.world());
        self.parts.retain(|&part| draft.owner(part).is_some_and(|owner| !self.entities.contains(&owner)));
    }
}
