//! What a follower of the document has yet to catch up with.

use std::collections::BTreeSet;

use hammerite_map::instance;

use crate::{ChangeSet, EntityId, LiveDocument, Object};

/// The objects that change sets have made out of date, gathered until the follower next looks. It stays small however
/// often the same objects change.
#[derive(Clone, Debug)]
pub struct Dirty<Id> {
    pub ids: BTreeSet<Id>,
    pub groups: bool,
}

impl<Id> Default for Dirty<Id> {
    fn default() -> Self {
        Self { ids: BTreeSet::new(), groups: false }
    }
}

impl<Id> Dirty<Id> {
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty() && !self.groups
    }
}

impl Dirty<EntityId> {
    /// Adds the entities that a build has to look at again. `document` is the one that `changes` have led to.
    ///
    /// A point entity's keys are left out, since its node follows those by itself.
    pub fn add_for_build(&mut self, changes: &ChangeSet, document: &LiveDocument) {
        for (&id, change) in &changes.entities {
            let is_shaped_by_keys = document
                .entity(id)
                .is_some_and(|data| data.has_geometry() || instance::is_instance(data) || data.is("worldspawn"));
            let has_only_new_keys =
                change.both().is_some_and(|(before, after)| (before.order, before.state) == (after.order, after.state));
            if is_shaped_by_keys || !has_only_new_keys || change.changes_key("classname") {
                self.ids.insert(id);
            }
        }
        self.ids.extend(changes.reshaped_entities());
        self.groups |= !changes.groups.is_empty();
    }
}

impl Dirty<Object> {
    /// Adds the entities and parts that an editor has to show anew. `document` is the one that `changes` have led to.
    pub fn add_for_scene(&mut self, changes: &ChangeSet, document: &LiveDocument) {
        for (&id, change) in &changes.entities {
            self.ids.insert(Object::Entity(id));
            // Parts take their colour and their state from their entity.
            if change.both().is_some_and(|(before, after)| before.state != after.state)
                || change.changes_key("classname")
            {
                self.ids.extend(document.all_part_ids(id).map(Object::Part));
            }
        }
        self.ids.extend(changes.parts.keys().copied().map(Object::Part));
        self.ids.extend(changes.reshaped_entities().map(Object::Entity));
        // Worldspawn's keys hold the state of the default layer.
        let is_world_edited = document.world().is_some_and(|world| changes.entities.contains_key(&world));
        self.groups |= !changes.groups.is_empty() || is_world_edited;
    }
}
