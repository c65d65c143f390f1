//! Converts the map document to and from fields of the tree. Line numbers are not stored.

mod read;
mod write;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use hammerite_map::{
    Brush, Displacement, Document, Entity, Group, GroupId, GroupKind, Patch, State, limits as map_limits,
};

pub use self::read::Reader;
pub use self::write::{brush, connection, entity, map, patch, whole};
use crate::limits::check;

/// The fields that each kind of record is read from.
pub const MAP_FIELDS: [&str; 4] = ["dialect", "game", "game_rules", "groups"];
pub const ENTITY_FIELDS: [&str; 8] = ["keys", COMMENTS, "group", "omit", "hidden", "connections", "brushes", "patches"];

/// The field for an author's comments. No property of a game's subclass can have this name.
pub const COMMENTS: &str = "//";

const GROUP_KINDS: [(&str, GroupKind); 3] =
    [("group", GroupKind::Group), ("layer", GroupKind::Layer), ("visgroup", GroupKind::Visgroup)];

/// The number of slots in a cache of texture names. A collision is only a cache miss.
const RECENT: usize = 256;

fn cache_slot(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - RECENT.ilog2())) as usize
}

pub fn check_brush(brush: &Brush) -> Result<(), String> {
    check(brush.faces.len(), map_limits::FACES_PER_BRUSH, "faces in a brush")?;
    let mut displacements = brush.faces.iter().filter_map(|face| face.displacement.as_deref());
    let is_whole = |it: &Displacement| {
        let fits = |count| [0, it.side().pow(2)].contains(&count);
        (2..=4).contains(&it.power) && fits(it.offsets.len()) && fits(it.alphas.len())
    };
    if !displacements.all(is_whole) {
        return Err("a displacement's power is not 2 to 4, or does not match its points".to_owned());
    }
    let longest = brush.faces.iter().map(|face| face.texture.len()).max();
    check(longest.unwrap_or_default(), map_limits::TEXTURE_NAME_BYTES, "bytes in a texture's name")
}

pub fn check_patch(patch: &Patch) -> Result<(), String> {
    Patch::check_size(patch.size)?;
    check(patch.points.len(), map_limits::PATCH_SIDE * map_limits::PATCH_SIDE, "points in a patch")?;
    check(patch.texture.len(), map_limits::TEXTURE_NAME_BYTES, "bytes in a texture's name")
}

pub fn check_entity(entity: &Entity) -> Result<(), String> {
    check(entity.properties.iter().len() + entity.connections.len(), map_limits::KEYS_PER_ENTITY, "keys in an entity")?;
    entity
        .properties
        .iter()
        .try_for_each(|(key, text)| check(key.len().max(text.len()), map_limits::TEXT_BYTES, "bytes in a key"))?;
    entity.brushes.iter().try_for_each(|brush| check_brush(brush))?;
    entity.patches.iter().try_for_each(|patch| check_patch(patch))
}

/// Checks a whole map against the limits of a `.map`. The writer checks too, so that what it writes can be read.
pub fn check_map(document: &Document) -> Result<(), String> {
    let sum = |count: &dyn Fn(&Entity) -> usize| document.entities.iter().map(|entity| count(entity)).sum();
    let displaced = |brush: &Arc<Brush>| brush.faces.iter().filter(|face| face.displacement.is_some()).count();
    check(document.entities.len() + document.groups.len(), map_limits::ENTITIES, "entities")?;
    check(sum(&|entity| entity.brushes.len() + entity.patches.len()), map_limits::PRIMITIVES, "brushes and patches")?;
    check(sum(&|entity| entity.properties.iter().len() + entity.connections.len()), map_limits::KEYS, "keys")?;
    check(sum(&|entity| entity.brushes.iter().map(displaced).sum()), map_limits::DISPLACEMENTS, "displacements")?;
    let (mut textures, mut recent) = (HashSet::new(), [std::ptr::null(); RECENT]);
    for (name, _) in document.entities.iter().flat_map(|entity| entity.textures()) {
        let address = name.as_ptr();
        if std::mem::replace(&mut recent[cache_slot(address.addr() as u64)], address) != address {
            textures.insert(name);
        }
    }
    check(textures.len(), map_limits::TEXTURES, "textures")?;
    check_groups(document)
}

/// Removes the entity and its parts from groups that no longer exist, such as a group that was deleted while they were
/// outside the map.
pub fn leave_lost_groups(entity: &mut Arc<Entity>, exists: impl Fn(GroupId) -> bool) {
    let is_lost = |state: State| state.group.is_some_and(|id| !exists(id));
    if !states(entity).any(is_lost) {
        return;
    }
    let leave = |state: &mut State| state.group = state.group.filter(|&id| exists(id));
    let entity = Arc::make_mut(entity);
    leave(&mut entity.state);
    entity.brushes.iter_mut().for_each(|brush| leave(&mut Arc::make_mut(brush).state));
    entity.patches.iter_mut().for_each(|patch| leave(&mut Arc::make_mut(patch).state));
}

fn states(entity: &Entity) -> impl Iterator<Item = State> {
    let parts = entity.brushes.iter().map(|brush| brush.state).chain(entity.patches.iter().map(|patch| patch.state));
    parts.chain([entity.state])
}

fn check_groups(document: &Document) -> Result<(), String> {
    let groups: HashMap<_, &Group> = document.groups.iter().map(|group| (group.id, group)).collect();
    if groups.len() < document.groups.len() {
        return Err("two groups have one id".to_owned());
    }
    let of_entities = document.entities.iter().flat_map(|entity| states(entity));
    let mut named = of_entities.chain(document.groups.iter().map(|group| group.state)).filter_map(|state| state.group);
    if let Some(id) = named.find(|id| !groups.contains_key(id)) {
        return Err(format!("something is in the group {id}, which the map does not have"));
    }
    document.groups.iter().try_for_each(|group| {
        let chain = std::iter::successors(Some(group), |group| groups.get(&group.state.group?).copied());
        check(chain.take(map_limits::NESTING + 1).count(), map_limits::NESTING, "groups within groups")
    })
}
