//! The other files that a build of a map reads.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use godot::prelude::*;
use hammerite_map::files::{FileError, Files, Finder, Stamp};
use hammerite_map::texture::{self, Found, Picture, Search};
use hammerite_map::{Document, Entity, GameRules, Warnings, instance, sound};
use hammerite_rules::{Table, Translation, WORLD_PREFIX};
use hammerite_world::{Decal, SkyName, Textures};

use super::sounds;
use crate::disk::{GameFiles, PROJECT, exists};
use crate::engine::convert::text_of;
use crate::settings::BuildSettings;
use crate::trust::Trust;
use crate::trust::levels::find_map;
use crate::types::{self, Defaults, KeyMark};

/// Records which files are read and which folders are listed.
#[derive(Default)]
struct Recorder {
    files: Mutex<BTreeSet<String>>,
    folders: Mutex<BTreeSet<String>>,
}

impl Files for Recorder {
    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, FileError> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
        GameFiles.read(path, limit)
    }

    fn read_part(&self, path: &str, offset: u64, length: usize) -> Result<Vec<u8>, FileError> {
        GameFiles.read_part(path, offset, length)
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        GameFiles.stamp(path)
    }

    fn open_archive(&self, path: &str) -> Result<usize, FileError> {
        GameFiles.open_archive(path)
    }

    fn list(&self, folder: &str) -> (Vec<String>, Vec<String>) {
        self.folders.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned());
        GameFiles.list(folder)
    }

    fn real_path(&self, path: &str) -> Option<std::path::PathBuf> {
        GameFiles.real_path(path)
    }
}

impl Recorder {
    fn finder(&self, trust: &Trust, settings: &BuildSettings) -> Finder<'_> {
        let folders = [&settings.materials.search.folders[..], &settings.shared_folders].concat();
        trust.finder(self, &folders)
    }
}

fn take(paths: Mutex<BTreeSet<String>>) -> BTreeSet<String> {
    paths.into_inner().unwrap_or_else(PoisonError::into_inner)
}

fn placed_entities(document: &Document, settings: &BuildSettings, finder: &mut Finder) -> Vec<Entity> {
    let instances: Vec<&Entity> =
        document.entities.iter().map(|it| &**it).filter(|it| instance::is_instance(it)).collect();
    let placed = instance::expand(&instances, finder, &settings.shared_folders, &mut Warnings::default());
    placed.into_iter().flatten().flatten().collect()
}

/// Returns the files of the map's instances, up to the first one that is broken.
pub fn instances(document: &Document, trust: &Trust, settings: &BuildSettings) -> BTreeSet<String> {
    let recorder = Recorder::default();
    placed_entities(document, settings, &mut recorder.finder(trust, settings));
    take(recorder.files)
}

pub struct Needs {
    /// The map's instances, images, shaders, materials, WADs and palettes. Some may be in archives.
    pub files: BTreeSet<String>,
    /// The game's own materials for its textures.
    pub materials: BTreeSet<String>,
    /// The folders and the `.shader` files that were searched. Something new in one of them may change what is found.
    pub folders: BTreeSet<String>,
    /// The map's entities, including those that its instances place.
    entities: Vec<Arc<Entity>>,
    trust: Trust,
    rules: GameRules,
}

fn decal_texture(entity: &Arc<Entity>, settings: &BuildSettings, rules: GameRules) -> Option<String> {
    let entity_type = types::find(entity.classname()).filter(|it| it.bind().is_decal)?;
    let defaults = Defaults::new(&types::schema_of(Some(&entity_type)), settings.space);
    Some(Decal::of(&defaults.fill(entity, |_| true), rules)?.texture)
}

/// Finds the files in the same way as a build does.
pub fn all(document: &Document, trust: &Trust, settings: &BuildSettings) -> Needs {
    let recorder = Recorder::default();
    let mut finder = recorder.finder(trust, settings);
    let mut entities = document.entities.clone();
    entities.extend(placed_entities(document, settings, &mut finder).into_iter().map(Arc::new));
    let names: BTreeSet<&str> = entities.iter().flat_map(|it| it.textures()).map(|(name, _)| &**name).collect();
    let of_models = entities.iter().skip(1).flat_map(|it| it.textures());
    let alternates: BTreeSet<String> = of_models.filter_map(|(name, _)| texture::alternate_name(name)).collect();
    let (world, rules) = (document.entities.first().map(|it| &**it), settings.game_rules_or(document.game_rules()));
    let decals: BTreeSet<String> = entities.iter().filter_map(|it| decal_texture(it, settings, rules)).collect();
    let (mut files, mut materials) = (BTreeSet::new(), BTreeSet::new());
    let mut search = Search::new(&mut finder, &settings.materials.search, world);
    let named = names.into_iter().chain(decals.iter().map(String::as_str));
    let mut all: Vec<Found> = named.map(|name| search.find(name)).collect();
    let mut textures = Textures::default();
    for entity in &entities {
        textures.collect(entity, true, &settings.rules);
        if texture::has_index_map(entity) {
            all.push(search.find_terrain("", entity));
        }
    }
    textures.define_new(&settings.rules, |name| search.definition(name));
    all.extend(alternates.iter().map(|name| search.find_optional(name)));
    let shader_files: BTreeSet<String> = search.definitions.shader_files().map(str::to_owned).collect();
    if let Some(sky) = world.and_then(|world| SkyName::of(|key| world.properties.get(key), rules, &textures)) {
        let sides = texture::find_sky(&mut finder, &settings.materials.search, &sky.name, &mut Warnings::default());
        files.extend(sides.into_iter().flatten());
    }
    for found in all {
        let definitions = found.definition.iter().chain(found.terrain.iter().flat_map(|terrain| &terrain.layers));
        files.extend(definitions.flat_map(|definition| definition.files.clone()));
        materials.extend(found.material);
        files.extend(found.maps.into_iter().map(|(_, path)| path));
        for picture in found.frames {
            if let Picture::File(path) = picture {
                files.insert(path);
            }
        }
    }
    files.extend(take(recorder.files).difference(&shader_files).cloned());
    let folders = take(recorder.folders).into_iter().chain(shader_files).collect();
    Needs { files, materials, folders, entities, trust: trust.clone(), rules }
}

impl Needs {
    /// The files that the entities' keys and connections name, such as models, sounds and other levels.
    pub fn named_files(&self) -> BTreeSet<String> {
        let is_project_path = |text: &str| [PROJECT, "uid://"].iter().any(|root| text.trim().starts_with(root));
        let (mut texts, mut levels) = (BTreeSet::new(), Vec::new());
        for entity in &self.entities {
            let schema = types::schema_of(types::find(entity.classname()).as_ref());
            for (key, text) in entity.properties.iter() {
                // A type that the game registers as it runs is unknown here, so a path counts under any key.
                if schema.get(key).is_some_and(|it| it.mark == KeyMark::Level) {
                    levels.extend(find_map(&self.trust, text).ok());
                } else if is_project_path(text) || schema.get(key).is_some_and(|it| it.is_resource() || it.is_file()) {
                    texts.insert(text);
                }
            }
            texts.extend(entity.connections.iter().map(|it| it.parameter.as_str()).filter(|it| is_project_path(it)));
        }
        texts
            .into_iter()
            .filter_map(|text| self.trust.file(text).ok())
            .filter(|path| exists(path))
            .chain(levels)
            .collect()
    }

    /// The files of the sounds that the entities' keys name, by their values or by their defaults, and the sound scripts
    /// that lead to those.
    pub fn sounds(&self, settings: &BuildSettings) -> BTreeSet<String> {
        let (mut names, mut rules) = (BTreeSet::new(), HashMap::new());
        for entity in &self.entities {
            let Some(entity_type) = types::find(entity.classname()) else { continue };
            let rules = rules
                .entry(entity_type.instance_id())
                .or_insert_with(|| Table::of(self.rules).rules_of(&types::stock_classnames(&entity_type)));
            let translation = Translation::new(rules, |key| match key.strip_prefix(WORLD_PREFIX) {
                Some(key) => self.entities.first()?.properties.get(key),
                None => entity.properties.get(key),
            });
            for property in
                types::schema_of(Some(&entity_type)).properties.iter().filter(|it| it.mark == KeyMark::Sound)
            {
                let value = translation.get(&property.key).unwrap_or_else(|| entity.properties.get(&property.key));
                let default = text_of(&property.default).unwrap_or_default();
                names.extend(sound::candidates(value.unwrap_or_default(), &default).map(str::to_owned));
            }
        }
        let mut finder = sounds::finder(&self.trust, settings);
        let mut search = sound::Search::default();
        let mut paths: BTreeSet<_> =
            names.iter().flat_map(|name| search.find_all(&mut finder, &settings.sound_folders, name)).collect();
        paths.extend(search.used_scripts);
        paths
    }

    /// The scripts and scenes of the entities' types, and their components' scripts.
    pub fn type_files(&self) -> BTreeSet<String> {
        // A key may name a class to spawn.
        let texts = self.entities.iter().flat_map(|entity| entity.properties.iter().map(|(_, text)| text));
        let classnames: BTreeSet<&str> = texts.collect();
        let mut paths = Vec::new();
        for entity_type in classnames.into_iter().filter_map(types::find) {
            paths.push(entity_type.get_path());
            let entity_type = entity_type.bind().clone();
            paths.extend(entity_type.entity_script.as_ref().map(|script| script.get_path()));
            paths.extend(entity_type.scene.as_ref().map(|scene| scene.get_path()));
            paths
                .extend(entity_type.components.iter().filter_map(|tag| Some(types::component(tag)?.script.get_path())));
        }
        paths.iter().map(GString::to_string).filter(|path| exists(path)).collect()
    }
}
