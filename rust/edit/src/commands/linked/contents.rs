//! What each group holds, in the map's order.

use std::collections::HashMap;
use std::sync::Arc;

use hammerite_map::linked_groups::Contents;
use hammerite_map::{Document, Entity, GroupId};
use indexmap::IndexSet;

use crate::{Draft, EntityId, Object, PartId, PartKind};

/// The direct children of one group.
#[derive(Default)]
pub(super) struct Children {
    /// Those of worldspawn.
    pub brushes: Vec<PartId>,
    pub patches: Vec<PartId>,
    pub entities: Vec<EntityId>,
    pub groups: Vec<GroupId>,
}

static NO_CHILDREN: Children =
    Children { brushes: Vec::new(), patches: Vec::new(), entities: Vec::new(), groups: Vec::new() };

pub(super) struct Tree(HashMap<GroupId, Children>);

impl Tree {
    pub fn new(draft: &Draft) -> Self {
        let mut all: HashMap<GroupId, Children> = HashMap::new();
        for kind in [PartKind::Brush, PartKind::Patch] {
            for id in draft.world().into_iter().flat_map(|world| draft.parts(world, kind)) {
                if let Some(group) = draft.part(id).and_then(|record| record.part.state().group) {
                    let children = all.entry(group).or_default();
                    if kind == PartKind::Brush { children.brushes.push(id) } else { children.patches.push(id) }
                }
            }
        }
        for id in draft.entity_ids() {
            if let Some(group) = draft.entity_state(id).and_then(|state| state.group) {
                all.entry(group).or_default().entities.push(id);
            }
        }
        for group in draft.groups() {
            if let Some(parent) = group.state.group {
                all.entry(parent).or_default().groups.push(group.id);
            }
        }
        Self(all)
    }

    pub fn children(&self, group: GroupId) -> &Children {
        self.0.get(&group).unwrap_or(&NO_CHILDREN)
    }

    /// The group, and all the groups within it.
    pub fn with_descendants(&self, group: GroupId) -> Vec<GroupId> {
        let (mut all, mut next) = (vec![group], 0);
        while let Some(&outer) = all.get(next) {
            all.extend(self.children(outer).groups.iter().filter(|&&inner| inner != group));
            next += 1;
        }
        all
    }

    /// Every brush, patch, entity and group within the group, at any depth.
    pub fn objects_within(&self, draft: &Draft, group: GroupId) -> IndexSet<Object> {
        let mut all = IndexSet::new();
        for children in self.with_descendants(group).into_iter().map(|id| self.children(id)) {
            let of_entities = children.entities.iter().flat_map(|&entity| draft.geometry(entity));
            all.extend(children.brushes.iter().chain(&children.patches).copied().chain(of_entities).map(Object::Part));
            all.extend(children.entities.iter().copied().map(Object::Entity));
            all.extend(children.groups.iter().copied().map(Object::Group));
        }
        all
    }

    /// For each object within the first group, the one that has the same place in the order of the second.
    pub fn partners(&self, draft: &Draft, groups: [GroupId; 2]) -> HashMap<Object, Object> {
        fn zip<T: Copy>(a: &[T], b: &[T], object: fn(T) -> Object) -> Vec<(Object, Object)> {
            a.iter().zip(b).map(|(&a, &b)| (object(a), object(b))).collect()
        }
        let (mut partners, mut waiting) = (HashMap::new(), vec![groups]);
        while let Some([a, b]) = waiting.pop().map(|pair| pair.map(|id| self.children(id))) {
            partners.extend(zip(&a.brushes, &b.brushes, Object::Part));
            partners.extend(zip(&a.patches, &b.patches, Object::Part));
            partners.extend(zip(&a.entities, &b.entities, Object::Entity));
            for (&a, &b) in a.entities.iter().zip(&b.entities) {
                for kind in [PartKind::Brush, PartKind::Patch] {
                    partners.extend(zip(&draft.parts(a, kind), &draft.parts(b, kind), Object::Part));
                }
            }
            for (&a, &b) in a.groups.iter().zip(&b.groups) {
                if partners.insert(Object::Group(a), Object::Group(b)).is_none() {
                    waiting.push([a, b]);
                }
            }
        }
        partners
    }

    /// Whether all of `groups` hold the same, each in its own place.
    pub fn are_copies(&self, draft: &Draft, groups: &[GroupId]) -> bool {
        if groups.len() < 2 {
            return true;
        }
        let (mut document, mut world) = (Document::default(), Entity::new("worldspawn"));
        for id in groups.iter().flat_map(|&group| self.with_descendants(group)) {
            let children = self.children(id);
            world.brushes.extend(children.brushes.iter().filter_map(|&part| draft.part_data(part)));
            world.patches.extend(children.patches.iter().filter_map(|&part| draft.part_data(part)));
            document.entities.extend(children.entities.iter().filter_map(|&entity| draft.entity(entity)));
            document.groups.extend(draft.group(id).cloned());
        }
        document.entities.push(Arc::new(world));
        let contents = Contents::new(&document, &|_| None);
        let groups: Vec<_> = groups.iter().filter_map(|&id| draft.group(id)).collect();
        groups.windows(2).all(|pair| contents.are_copies(pair[0], pair[1]))
    }
}
