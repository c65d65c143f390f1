//! Quake 3's terrain, whose textures are chosen by an image that is stretched over its entity.

use std::sync::Arc;

use super::folders::Folders;
use super::{Definitions, Found, Picture, SearchOptions, slot};
use crate::material::Definition;
use crate::{Entity, Message, Warnings, files};

const MAX_LAYERS: usize = 16;

#[derive(Clone, Debug)]
pub struct Terrain {
    /// The shader of each image in the slot [`slot::TERRAIN_LAYER`].
    pub layers: Vec<Arc<Definition>>,
    /// What a byte of the index map is multiplied by to give a layer.
    pub index_scale: f32,
}

fn text<'a>(entity: &'a Entity, keys: [&str; 2]) -> Option<&'a str> {
    keys.iter().filter_map(|key| entity.properties.get(key)).map(str::trim).find(|text| !text.is_empty())
}

const INDEX_MAP_KEYS: [&str; 2] = ["_indexmap", "alphamap"];

pub fn has_index_map(entity: &Entity) -> bool {
    text(entity, INDEX_MAP_KEYS).is_some()
}

pub(super) fn find(
    folders: &mut Folders,
    definitions: &mut Definitions,
    options: &SearchOptions,
    entity: &Entity,
    found: &mut Found,
    warnings: &mut Warnings,
) -> Result<(), String> {
    let count = text(entity, ["_layers", "layers"]).and_then(|count| count.parse().ok());
    let count: usize = count
        .filter(|count| (1..=MAX_LAYERS).contains(count))
        .ok_or(format!("the terrain needs the key _layers, from 1 to {MAX_LAYERS}"))?;
    let (extensions, mut layers, mut paths) = (options.painted_extensions(), Vec::new(), Vec::new());
    for index in 0..count {
        let name = format!("{}_{index}", text(entity, ["_shader", "shader"]).unwrap_or_default());
        let layer = definitions.find(folders, &name, warnings).unwrap_or_default();
        let path = layer.paint.base.images.iter().chain([&name]).find_map(|image| folders.image(image, &extensions));
        paths.push(path.ok_or_else(|| format!("the terrain's texture {} is missing", Message::quote(&name)))?);
        layers.push(layer);
    }
    let name = text(entity, INDEX_MAP_KEYS).unwrap_or_default();
    let is_pcx = files::extension(name) == "pcx";
    let index_map = folders.image(name, &if is_pcx { vec!["pcx".to_owned()] } else { extensions });
    let index_map = index_map.ok_or_else(|| format!("the terrain's index map {} is missing", Message::quote(name)))?;
    found.frames = paths.iter().take(1).cloned().map(Picture::File).collect();
    found.maps = paths.into_iter().map(|path| (slot::TERRAIN_LAYER.to_owned(), path)).collect();
    found.maps.push((slot::INDEX_MAP.to_owned(), index_map));
    found.terrain = Some(Terrain { layers, index_scale: if is_pcx { 1.0 } else { count as f32 / 256.0 } });
    Ok(())
}
