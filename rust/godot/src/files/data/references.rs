//! Records which addon or folder provided each thing that a map names, and finds what a game lacks.

use std::collections::{BTreeMap, BTreeSet};

use godot::classes::DirAccess;
use godot::prelude::*;
use hammerite_map::files::archive;
use hammerite_map::texture::{Found, Picture, Search, SearchOptions};
use hammerite_map::{Message, Warnings, files};

use super::catalog::{ClassOrigin, Classes};
use super::encode;
use crate::disk::{GameFiles, PROJECT};
use crate::document::{HammeriteMap, HammeriteReferences};
use crate::engine::convert::{self, text_of};
use crate::engine::lenient::Table;
use crate::settings::{BuildSettings, HammeriteMapSettings, OptionalSettings};
use crate::types;

fn provider_of(path: &str) -> String {
    let addon = files::relative_to("res://addons", path).and_then(|rest| rest.split_once('/'));
    match addon {
        None if archive::holds(path) => files::file_name(archive::holder_of(path).unwrap_or_default()).to_owned(),
        Some((addon, _)) => format!("res://addons/{addon}"),
        None if path.starts_with(PROJECT) => files::parent(path),
        // The rest of the path would reveal the layout of the author's machine, and would help nobody.
        None if files::extension(path) == "wad" => files::file_name(path).to_owned(),
        None => files::file_name(&files::parent(path)).to_owned(),
    }
}

fn file_of(found: Found) -> Option<String> {
    found.material.or(found.frames.into_iter().next().map(|picture| match picture {
        Picture::File(path) => path,
        Picture::Indexed(image) => image.file,
    }))
}

fn type_path(classname: &str) -> Option<String> {
    let entity_type = types::find(classname)?;
    let (scene, script) = (entity_type.bind().scene.clone(), entity_type.bind().entity_script.clone());
    Some(scene.map(|scene| scene.get_path()).or(script.map(|script| script.get_path())).unwrap_or_default().to_string())
}

/// Calls `look` with a function that finds a texture's file as a build of `map` would.
fn with_search<R>(
    map: &Gd<HammeriteMap>,
    settings: Option<Gd<HammeriteMapSettings>>,
    look: impl FnOnce(&mut dyn FnMut(&str) -> Option<String>) -> R,
) -> R {
    let last = map.bind().search.clone().filter(|_| settings.is_none());
    let options = last.unwrap_or_else(|| {
        BuildSettings::new(&settings.unwrap_or_else(HammeriteMapSettings::project_default)).materials.search
    });
    let (options, trust) = (SearchOptions { map_patterns: Vec::new(), ..options }, map.bind().store().trust());
    let world = map.bind().store().document().entities().next().map(|(_, world)| world.clone());
    let mut finder = trust.finder(&GameFiles, &options.folders);
    let mut search = Search::new(&mut finder, &options, world.as_deref());
    look(&mut |name| file_of(search.find(name)))
}

pub fn provider(table: &Table, name: &str) -> Option<String> {
    text_of(&table.0.get(name)?)
}

pub fn record_in(map: &Gd<HammeriteMap>, settings: Option<Gd<HammeriteMapSettings>>) -> Gd<HammeriteReferences> {
    let (document, classes) = (map.bind().document(), Classes::new());
    let earlier = map.bind().references.as_ref().map(|references| tables(&references.bind()));
    // A name that this game lacks keeps the provider from the previous save.
    let table = |names: BTreeSet<&str>, earlier: Table, find: &mut dyn FnMut(&str) -> Option<String>| -> Table {
        let entry = |name: &str| {
            let provider = find(name).filter(|path| !path.is_empty()).map(|path| provider_of(&path));
            Some((name.to_variant(), provider.or_else(|| self::provider(&earlier, name))?.to_variant()))
        };
        names.into_iter().filter_map(entry).collect::<VarDictionary>().into()
    };
    let (known, unknown) = encode::survey(&map.clone().upcast());
    let [old_classes, old_types, old_textures] = earlier.unwrap_or_default();
    let mut script_path =
        |name: &str| if let ClassOrigin::Script(path) = classes.origin(name) { Some(path) } else { None };
    let classes = table(known.iter().chain(&unknown).map(String::as_str).collect(), old_classes, &mut script_path);
    let entity_types =
        table(document.entities.iter().map(|entity| entity.classname()).collect(), old_types, &mut type_path);
    let names = document.entities.iter().flat_map(|entity| entity.textures()).map(|(name, _)| &**name).collect();
    let textures = with_search(map, settings, |find| table(names, old_textures, find));
    // This is a new object, because the map's duplicates share the old one.
    let this = Gd::from_object(HammeriteReferences { classes, entity_types, textures });
    map.clone().bind_mut().references = Some(this.clone());
    this
}

fn tables(references: &HammeriteReferences) -> [Table; 3] {
    [&references.classes, &references.entity_types, &references.textures].map(Table::clone)
}

/// Returns the names that this game lacks, by provider.
fn missing(
    map: &Gd<HammeriteMap>,
    mut is_installed: impl FnMut(&str) -> bool,
    mut has_texture: impl FnMut(&str) -> bool,
) -> BTreeMap<String, Vec<String>> {
    let (mut missing, classes) = (BTreeMap::<_, Vec<_>>::new(), Classes::new());
    let all = map.bind().references.as_ref().map(|references| tables(&references.bind()));
    for (table_index, table) in all.iter().flatten().enumerate() {
        for (name, provider) in
            table.0.iter_shared().filter_map(|(name, provider)| text_of(&name).zip(text_of(&provider)))
        {
            let is_here = match table_index {
                0 => !matches!(classes.origin(&name), ClassOrigin::Missing),
                1 => is_installed(&provider) || types::find(&name).is_some(),
                _ => is_installed(&provider) || has_texture(&name),
            };
            if !is_here {
                missing.entry(provider).or_default().push(name);
            }
        }
    }
    missing
}

/// Warns only of providers whose folder in the project is gone. The build will warn of each missing type and texture.
pub fn warn(map: &Gd<HammeriteMap>, path: &str, warnings: &mut Warnings) {
    let mut known = BTreeMap::new();
    let has_folder = |provider: &str| {
        let look = || !provider.starts_with(PROJECT) || DirAccess::dir_exists_absolute(provider);
        *known.entry(provider.to_owned()).or_insert_with(look)
    };
    for (provider, names) in missing(map, has_folder, |_| false) {
        let more = if names.len() > 1 { format!(" and {} more", names.len() - 1) } else { String::new() };
        let first = names.first().map(|name| Message::quote(name)).unwrap_or_default();
        warnings.add(path, 0, format!("it needs {}, for {first}{more}", Message::quote(&provider)));
    }
}

#[godot_api(secondary)]
impl HammeriteReferences {
    /// Updates `map.references`, as saving a data file does, and returns them. Textures are looked for with `settings`.
    /// The default is the settings that the map was last read or built with.
    #[func]
    fn record(
        map: Option<Gd<HammeriteMap>>,
        #[opt(default = OptionalSettings(None))] settings: OptionalSettings,
    ) -> Option<Gd<Self>> {
        Some(record_in(&map?, settings.0))
    }

    /// Returns what a player must install for `map`. Each key is a provider, and its value lists the names from that
    /// provider which this game lacks.
    #[func]
    fn get_missing(
        map: Option<Gd<HammeriteMap>>,
        #[opt(default = OptionalSettings(None))] settings: OptionalSettings,
    ) -> VarDictionary {
        let lacking =
            map.map(|map| with_search(&map, settings.0, |find| missing(&map, |_| false, |name| find(name).is_some())));
        lacking
            .into_iter()
            .flatten()
            .map(|(provider, names)| (provider.to_variant(), convert::packed(names).to_variant()))
            .collect()
    }
}
