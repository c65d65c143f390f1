//! Which entities name which others, through connections and through keys such as Quake's `target`.

use std::sync::Arc;

use hammerite_map::{Entity, Message, instance, orientation};
use hammerite_wiring::{NameIndex, Target};

use crate::commands::{EntityTypes, KeyKind};
use crate::{Change, ChangeSet, EntityId, EntityRecord, LiveDocument, PartId, PartKind, names};

/// One way in which one entity names another.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub from: EntityId,
    /// `None` if the target finds no entity of the map.
    pub to: Option<EntityId>,
    pub through: Through,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Through {
    Connection(PartId),
    Key(String),
}

fn index_names(document: &LiveDocument) -> NameIndex<EntityId> {
    let mut index = NameIndex::default();
    for (id, entity) in document.entities() {
        if let Some(name) = names::name_of(&entity.properties) {
            index.insert(&name, id);
        }
    }
    index
}

/// The entity's keys that name other entities, each with its text.
fn target_keys<'a>(entity: &'a Entity, types: &dyn EntityTypes) -> Vec<(&'a str, &'a str)> {
    let is_target =
        |key: &str| names::is_fired_key(key) || types.key_kind(entity.classname(), key) == Some(KeyKind::Target);
    entity.properties.iter().filter(|(key, text)| !text.trim().is_empty() && is_target(key)).collect()
}

/// The first `limit` links of the map.
pub fn all(document: &LiveDocument, types: &dyn EntityTypes, limit: usize) -> Vec<Link> {
    let (index, mut links) = (index_names(document), Vec::new());
    for (from, entity) in document.entities() {
        let connections = document.part_ids(from, PartKind::Connection).zip(&entity.connections);
        let connections = connections.map(|(id, connection)| (Through::Connection(id), connection.target.as_str()));
        let keys = target_keys(entity, types).into_iter().map(|(key, target)| (Through::Key(key.to_owned()), target));
        for (through, target) in connections.chain(keys) {
            let itself = (Target::parse(target) == Target::Sender).then_some(from);
            let mut found = index.find(target).copied().chain(itself).map(Some).peekable();
            let nothing = found.peek().is_none().then_some(None);
            let room = limit - links.len();
            links.extend(found.chain(nothing).take(room).map(|to| Link { from, to, through: through.clone() }));
        }
    }
    links
}

/// False if `changes` leave every link as it was, as a move or an edit of brushes does.
pub fn may_change_with(changes: &ChangeSet) -> bool {
    let is_placement = |key: &&str| ["origin"].iter().chain(&orientation::KEYS).any(|it| key.eq_ignore_ascii_case(it));
    let is_only_moved = |change: &Change<Arc<EntityRecord>>| {
        change.both().is_some_and(|(before, after)| before.order == after.order)
            && change.changed_keys().iter().all(is_placement)
    };
    changes.rewired_entities().next().is_some() || !changes.entities.values().all(is_only_moved)
}

/// A message for each key whose target finds nothing.
pub fn broken_keys(document: &LiveDocument, types: &dyn EntityTypes) -> Vec<(EntityId, String)> {
    let (index, mut broken) = (index_names(document), Vec::new());
    // What an instance places is not in the document. Its names have a hyphen.
    let has_instances = document.entities().any(|(_, entity)| instance::is_instance(entity));
    for (id, entity) in document.entities() {
        for (key, name) in target_keys(entity, types) {
            let is_special = name.trim().starts_with(['!', '@', '/']) || (has_instances && name.contains('-'));
            if !is_special && index.find(name).next().is_none() {
                broken.push((id, format!("{}: its {key} {} finds nothing", entity.label(), Message::quote(name))));
            }
        }
    }
    broken
}
