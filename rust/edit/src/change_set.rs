//! What an edit has changed, as plain data: each object's record before the edit and after it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use hammerite_map::{Comments, Entity, Group, GroupId, Properties, State};

use crate::{EntityId, Order, Part, PartId};

/// All of an entity except its parts, which have records of their own.
#[derive(Clone, Debug, PartialEq)]
pub struct EntityRecord {
    pub order: Order,
    pub properties: Properties,
    pub state: State,
    pub comments: Comments,
    pub file: Arc<str>,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PartRecord {
    pub entity: EntityId,
    pub order: Order,
    pub part: Part,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroupRecord {
    pub order: Order,
    pub group: Group,
}

/// An object that was added has no `before`, and one that was removed has no `after`.
#[derive(Clone, Debug, PartialEq)]
pub struct Change<T> {
    pub before: Option<T>,
    pub after: Option<T>,
}

pub type Changes<Id, T> = BTreeMap<Id, Change<T>>;

/// Everything that one edit has changed. An entity that is added or removed lists each of its parts too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChangeSet {
    pub entities: Changes<EntityId, Arc<EntityRecord>>,
    pub parts: Changes<PartId, PartRecord>,
    pub groups: Changes<GroupId, Arc<GroupRecord>>,
}

impl EntityRecord {
    pub fn new(order: Order, entity: &Entity) -> Self {
        let (properties, comments, file) = (entity.properties.clone(), entity.comments.clone(), entity.file.clone());
        Self { order, properties, state: entity.state, comments, file, line: entity.line }
    }

    /// Gives `entity` these values, and leaves its parts alone.
    pub(crate) fn write_to(&self, entity: &mut Entity) {
        entity.properties.clone_from(&self.properties);
        entity.comments.clone_from(&self.comments);
        entity.file.clone_from(&self.file);
        (entity.state, entity.line) = (self.state, self.line);
    }

    pub(crate) fn describes(&self, entity: &Entity) -> bool {
        self.properties == entity.properties && self.state == entity.state
    }
}

impl<T> Change<T> {
    pub fn is_addition(&self) -> bool {
        self.before.is_none()
    }

    pub fn is_removal(&self) -> bool {
        self.after.is_none()
    }

    /// Both records, if the object was neither added nor removed.
    pub fn both(&self) -> Option<(&T, &T)> {
        self.before.as_ref().zip(self.after.as_ref())
    }

    /// Whichever of the two records there are.
    pub fn records(&self) -> impl Iterator<Item = &T> {
        self.before.iter().chain(&self.after)
    }

    pub fn inverted(self) -> Self {
        Self { before: self.after, after: self.before }
    }
}

impl Change<Arc<EntityRecord>> {
    /// Whether the entity has gained, lost or changed `key`. That includes coming or going with it.
    pub fn changes_key(&self, key: &str) -> bool {
        let [before, after] = [&self.before, &self.after].map(|record| record.as_ref()?.properties.get(key));
        before != after
    }

    /// The keys whose text differs, for an entity that was neither added nor removed.
    pub fn changed_keys(&self) -> Vec<&str> {
        self.both().map(|(before, after)| differing_keys(&before.properties, &after.properties)).unwrap_or_default()
    }
}

/// The keys that only one of the two has, or whose text differs. Each is listed once.
pub(crate) fn differing_keys<'a>(first: &'a Properties, second: &'a Properties) -> Vec<&'a str> {
    // Most edits leave the keys in their order, so the ones that differ are few.
    let shared = first.iter().zip(second.iter()).take_while(|(a, b)| a == b).count();
    let [first_texts, second_texts] = [first, second].map(|keys| keys.iter().skip(shared).collect::<HashMap<_, _>>());
    let keys = first.iter().skip(shared).chain(second.iter().skip(shared)).map(|(key, _)| key);
    let mut seen = HashSet::new();
    keys.filter(|key| first_texts.get(key) != second_texts.get(key) && seen.insert(key.to_ascii_lowercase())).collect()
}

/// Makes `changes` lead on to where `later` ends. An object that is back as it began is dropped from it.
pub fn append_changes<Id: Ord + Clone, T: Clone + PartialEq>(changes: &mut Changes<Id, T>, later: &Changes<Id, T>) {
    for (id, change) in later {
        match changes.entry(id.clone()) {
            Entry::Vacant(entry) => _ = entry.insert(change.clone()),
            Entry::Occupied(entry) if entry.get().before == change.after => _ = entry.remove(),
            Entry::Occupied(mut entry) => entry.get_mut().after.clone_from(&change.after),
        }
    }
}

fn inverted<Id: Ord, T>(changes: Changes<Id, T>) -> Changes<Id, T> {
    changes.into_iter().map(|(id, change)| (id, change.inverted())).collect()
}

impl ChangeSet {
    pub fn is_empty(&self) -> bool {
        self.entities.is_empty() && self.parts.is_empty() && self.groups.is_empty()
    }

    /// The change set that takes this one back.
    pub fn inverted(self) -> Self {
        Self { entities: inverted(self.entities), parts: inverted(self.parts), groups: inverted(self.groups) }
    }

    /// Makes this the change set of both edits together. It is empty if `later` has taken all of it back.
    pub fn append(&mut self, later: &Self) {
        append_changes(&mut self.entities, &later.entities);
        append_changes(&mut self.parts, &later.parts);
        append_changes(&mut self.groups, &later.groups);
    }

    /// Whether any entity has gained, lost or changed `key`.
    pub fn changes_key(&self, key: &str) -> bool {
        self.entities.values().any(|change| change.changes_key(key))
    }

    /// The entity of each connection that has changed. An entity may come more than once.
    pub fn rewired_entities(&self) -> impl Iterator<Item = EntityId> {
        let records = self.parts.values().flat_map(Change::records);
        records.filter(|record| matches!(record.part, Part::Connection(_))).map(|record| record.entity)
    }

    /// The entity of each brush and patch that has changed. An entity may come more than once.
    pub fn reshaped_entities(&self) -> impl Iterator<Item = EntityId> {
        let records = self.parts.values().flat_map(Change::records);
        records.filter(|record| !matches!(record.part, Part::Connection(_))).map(|record| record.entity)
    }

    /// An estimate of the memory that it keeps in use. What it shares with other change sets is counted in each.
    pub fn bytes(&self) -> usize {
        let of_keys = |keys: &Properties| -> usize {
            keys.iter().map(|(key, text)| size_of::<(String, String)>() + key.len() + text.len()).sum()
        };
        let entities = self.entities.values().flat_map(Change::records);
        let entities = entities.map(|record| size_of::<EntityRecord>() + of_keys(&record.properties));
        let parts = self.parts.values().flat_map(Change::records);
        let parts = parts.map(|record| size_of::<PartRecord>() + record.part.bytes());
        let groups = self.groups.values().flat_map(Change::records);
        let groups = groups.map(|it| size_of::<GroupRecord>() + it.group.name.len() + of_keys(&it.group.properties));
        entities.chain(parts).chain(groups).sum()
    }
}
