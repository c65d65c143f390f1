//! The map document as fields of the tree. Line numbers are not kept.

mod read;
mod write;

use std::collections::{HashMap, HashSet};

use hammerite_map::{Brush, Dialect, Document, Entity, Group, GroupKind, Patch, limits as most};

pub use self::read::Reader;
pub use self::write::{brush, connection, entity, map, patch};
use crate::limits::check;

/// The fields that each kind of record is read from.
pub const MAP_FIELDS: [&str; 3] = ["dialect", "game", "groups"];
pub const ENTITY_FIELDS: [&str; 7] = ["keys", "group", "omit", "hidden", "connections", "brushes", "patches"];

const DIALECTS: [(&str, Dialect); 4] =
    [("quake", Dialect::Quake), ("quake2", Dialect::Quake2), ("quake3", Dialect::Quake3), ("source", Dialect::Source)];
const GROUP_KINDS: [(&str, GroupKind); 3] =
    [("group", GroupKind::Group), ("layer", GroupKind::Layer), ("visgroup", GroupKind::Visgroup)];

pub fn check_brush(brush: &Brush) -> Result<(), String> {
    check(brush.faces.len(), most::FACES_PER_BRUSH, "faces in a brush")?;
    brush
        .faces
        .iter()
        .try_for_each(|face| check(face.texture.len(), most::TEXTURE_NAME_BYTES, "bytes in a texture's name"))
}

pub fn check_patch(patch: &Patch) -> Result<(), String> {
    Patch::check_size(patch.size)?;
    check(patch.points.len(), most::PATCH_SIDE * most::PATCH_SIDE, "points in a patch")?;
    check(patch.texture.len(), most::TEXTURE_NAME_BYTES, "bytes in a texture's name")
}

pub fn check_entity(entity: &Entity) -> Result<(), String> {
    check(entity.properties.iter().len() + entity.connections.len(), most::KEYS_PER_ENTITY, "keys in an entity")?;
    entity
        .properties
        .iter()
        .try_for_each(|(key, text)| check(key.len().max(text.len()), most::TEXT_BYTES, "bytes in a key"))?;
    entity.brushes.iter().try_for_each(|brush| check_brush(brush))?;
    entity.patches.iter().try_for_each(|patch| check_patch(patch))
}

/// Holds a whole map to the limits of a `.map`. A writer checks too, so that what it writes can be read.
pub fn check_map(document: &Document) -> Result<(), String> {
    let sum = |count: &dyn Fn(&Entity) -> usize| document.entities.iter().map(|entity| count(entity)).sum();
    let displaced =
        |brush: &std::sync::Arc<Brush>| brush.faces.iter().filter(|face| face.displacement.is_some()).count();
    check(document.entities.len() + document.groups.len(), most::ENTITIES, "entities")?;
    check(sum(&|entity| entity.brushes.len() + entity.patches.len()), most::PRIMITIVES, "brushes and patches")?;
    check(sum(&|entity| entity.properties.iter().len() + entity.connections.len()), most::KEYS, "keys")?;
    check(sum(&|entity| entity.brushes.iter().map(displaced).sum()), most::DISPLACEMENTS, "displacements")?;
    let (mut textures, mut last) = (HashSet::new(), None);
    for (name, _) in document.entities.iter().flat_map(|entity| entity.textures()) {
        if last.replace(name).is_none_or(|last| !std::sync::Arc::ptr_eq(last, name)) {
            textures.insert(name);
        }
    }
    check(textures.len(), most::TEXTURES, "textures")?;
    check_groups(document)
}

fn check_groups(document: &Document) -> Result<(), String> {
    let groups: HashMap<_, &Group> = document.groups.iter().map(|group| (group.id, group)).collect();
    if groups.len() < document.groups.len() {
        return Err("two groups have one id".to_owned());
    }
    let of_entities = document.entities.iter().flat_map(|entity| {
        let parts =
            entity.brushes.iter().map(|brush| brush.state).chain(entity.patches.iter().map(|patch| patch.state));
        parts.chain([entity.state])
    });
    let mut named = of_entities.chain(document.groups.iter().map(|group| group.state)).filter_map(|state| state.group);
    if let Some(id) = named.find(|id| !groups.contains_key(id)) {
        return Err(format!("something is in the group {id}, which the map does not have"));
    }
    document.groups.iter().try_for_each(|group| {
        let chain = std::iter::successors(Some(group), |group| groups.get(&group.state.group?).copied());
        check(chain.take(most::NESTING + 1).count(), most::NESTING, "groups within groups")
    })
}
