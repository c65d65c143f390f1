//! TrenchBroom's layers and groups, which a `.map` stores as `func_group` entities.

use std::collections::{HashMap, HashSet};

use crate::document::{HIDE_LAYER_KEY, OMIT_LAYER_KEY};
use crate::{Document, Entity, Group, GroupId, GroupKind, Properties, State, Warnings, steps};

const TYPE_KEY: &str = "_tb_type";
const NAME_KEY: &str = "_tb_name";
const ID_KEY: &str = "_tb_id";
/// These two strings are both the keys that name a parent and the values of [`TYPE_KEY`].
pub const LAYER: &str = "_tb_layer";
pub const GROUP: &str = "_tb_group";
/// Marks a layer or group that was a visgroup.
const VISGROUP_KEY: &str = "_hammerite_visgroup";
/// Marks a layer that exists only to omit its members. Its value is the id of the group that they came from.
const OMITTED_FROM_KEY: &str = "_hammerite_omitted_from";

fn take_id(keys: &mut Properties, key: &str) -> Option<GroupId> {
    keys.remove(key)?.trim().parse().ok()
}

fn take_flag(keys: &mut Properties, key: &str) -> bool {
    let flag = keys.flag(key);
    keys.remove(key);
    flag
}

pub fn group_kind(entity: &Entity) -> Option<GroupKind> {
    let kind = entity.properties.get(TYPE_KEY).filter(|_| entity.is("func_group"))?.trim();
    let kinds = [(LAYER, GroupKind::Layer), (GROUP, GroupKind::Group)];
    kinds.into_iter().find(|(name, _)| kind.eq_ignore_ascii_case(name)).map(|(_, kind)| kind)
}

/// Converts the entities that represent layers and groups into groups, and moves their brushes to worldspawn.
pub fn extract(found: Vec<Entity>, warnings: &mut Warnings) -> (Vec<Entity>, Vec<Group>) {
    let (mut entities, mut groups) = (Vec::new(), Vec::new());
    let mut loose = Entity::new("worldspawn");
    let mut omitted_from: HashMap<GroupId, Option<GroupId>> = HashMap::new();
    let named: HashSet<GroupId> = found.iter().filter_map(|e| e.properties.get(ID_KEY)?.trim().parse().ok()).collect();
    let mut spare_ids = (1..).inspect(|_| steps::add(1)).filter(|id| !named.contains(id));
    let mut used = HashSet::new();
    for mut entity in found {
        let (layer, group) = (take_id(&mut entity.properties, LAYER), take_id(&mut entity.properties, GROUP));
        entity.state.group = group.or(layer);
        let Some(kind) = group_kind(&entity) else {
            entities.push(entity);
            continue;
        };
        let id = take_id(&mut entity.properties, ID_KEY).filter(|&id| used.insert(id)).unwrap_or_else(|| {
            warnings.push(entity.message(entity.line, format!("has no {ID_KEY} of its own, and is given one")));
            spare_ids.next().unwrap_or_default()
        });
        if !entity.connections.is_empty() {
            warnings.push(entity.message(entity.line, "is a group or layer, so its connections are dropped"));
        }
        let mut members = State { group: Some(id), ..State::default() };
        let mut keys = std::mem::take(&mut entity.properties);
        if keys.get(OMITTED_FROM_KEY).is_some() && keys.flag(OMIT_LAYER_KEY) {
            members = State { group: take_id(&mut keys, OMITTED_FROM_KEY), omit: true, hidden: false };
            omitted_from.insert(id, members.group);
        } else {
            for key in ["classname", TYPE_KEY, OMITTED_FROM_KEY] {
                keys.remove(key);
            }
            let (omit, hidden) = (take_flag(&mut keys, OMIT_LAYER_KEY), take_flag(&mut keys, HIDE_LAYER_KEY));
            groups.push(Group {
                kind: if take_flag(&mut keys, VISGROUP_KEY) { GroupKind::Visgroup } else { kind },
                id,
                name: keys.remove(NAME_KEY).unwrap_or_default(),
                state: State { group: entity.state.group, omit, hidden },
                properties: keys,
                comments: std::mem::take(&mut entity.comments),
                line: entity.line,
            });
        }
        entity.for_each_part_state(|state| *state = members);
        loose.brushes.append(&mut entity.brushes);
        loose.patches.append(&mut entity.patches);
        loose.file = entity.file;
    }
    for state in
        entities.iter_mut().map(|entity| &mut entity.state).chain(groups.iter_mut().map(|group| &mut group.state))
    {
        if let Some(&from) = state.group.and_then(|id| omitted_from.get(&id)) {
            (state.group, state.omit) = (from, true);
        }
    }
    match entities.iter_mut().find(|entity| entity.is("worldspawn")) {
        Some(world) => {
            world.brushes.append(&mut loose.brushes);
            world.patches.append(&mut loose.patches);
        }
        None if loose.has_geometry() => entities.push(loose),
        None => {}
    }
    (entities, groups)
}

/// Whether `key` is reserved for a group's state, and so cannot be one of its ordinary properties.
pub fn is_flag(key: &str) -> bool {
    [OMIT_LAYER_KEY, HIDE_LAYER_KEY, VISGROUP_KEY].iter().any(|flag| key.eq_ignore_ascii_case(flag))
}

/// TrenchBroom's layers cannot nest, so whatever has a parent is written as a group.
pub fn is_layer(group: &Group) -> bool {
    group.kind != GroupKind::Group && group.state.group.is_none()
}

/// TrenchBroom skips a group that has no name, together with its contents.
pub fn is_unnamed(group: &Group) -> bool {
    group.name.trim().is_empty()
}

/// TrenchBroom skips a group whose id is not positive, as a visgroup's may be. Gives each such group a free id.
pub fn make_ids_positive(document: &mut Document) {
    let used: HashSet<GroupId> = document.groups.iter().map(|group| group.id).collect();
    let free_ids = (1..).filter(|id| !used.contains(id));
    let new_ids: HashMap<GroupId, GroupId> =
        document.groups.iter().map(|group| group.id).filter(|&id| id <= 0).zip(free_ids).collect();
    if new_ids.is_empty() {
        return;
    }
    let renumbered = |id| new_ids.get(&id).copied().unwrap_or(id);
    let renumber = |state: &mut State| state.group = state.group.map(renumbered);
    for group in &mut document.groups {
        group.id = renumbered(group.id);
        renumber(&mut group.state);
    }
    for entity in document.entities.iter_mut().map(std::sync::Arc::make_mut) {
        renumber(&mut entity.state);
        entity.for_each_part_state(renumber);
    }
}

/// Returns the keys of the entity that represents `group`, except the key that names its parent.
pub fn keys(group: &Group) -> Properties {
    let mut keys = Entity::new("func_group").properties;
    keys.set(TYPE_KEY, if is_layer(group) { LAYER } else { GROUP });
    keys.set(NAME_KEY, if is_unnamed(group) { "Unnamed" } else { &group.name });
    keys.set(ID_KEY, group.id.to_string());
    let flags = [
        (OMIT_LAYER_KEY, group.state.omit),
        (HIDE_LAYER_KEY, group.state.hidden),
        (VISGROUP_KEY, group.kind == GroupKind::Visgroup),
    ];
    for (key, _) in flags.into_iter().filter(|&(_, set)| set) {
        keys.set(key, "1");
    }
    keys
}

/// Returns a layer for the omitted members of `from`, because a `.map` can omit only whole layers.
pub fn omitting_layer(id: GroupId, from: Option<&Group>) -> Group {
    let mut properties = Properties::default();
    properties.set(OMITTED_FROM_KEY, from.map(|group| group.id.to_string()).unwrap_or_default());
    let name = from.map_or("Omitted".to_owned(), |group| format!("Omitted from {}", group.name));
    Group {
        kind: GroupKind::Layer,
        id,
        name,
        state: State { omit: true, ..State::default() },
        properties,
        ..Group::default()
    }
}
