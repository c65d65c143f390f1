use std::collections::{BTreeMap, BTreeSet};

use godot::classes::DirAccess;
use godot::prelude::*;
use hammerite_map::texture::{Found, Picture, Search, SearchOptions};
use hammerite_map::{Message, Warnings, files};

use super::catalog::{Classes, Source};
use crate::convert::{self, text_of};
use crate::document::HammeriteMap;
use crate::files::{GameFiles, PROJECT};
use crate::lenient::Table;
use crate::optional::OptionalSettings;
use crate::settings::{HammeriteMapSettings, Recipe};
use crate::types;

/// Where the classes, entity types and textures that a map names came from when it was saved.
///
/// A provider is an addon such as `res://addons/doors`, another folder of the project or, outside the
/// project, the bare name of a folder or a WAD. A game that lacks something can then say what to install.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HammeriteReferences {
    /// The provider of each script class in the map's data, by `class_name`.
    #[export(storage)]
    pub classes: Table,
    /// The provider of each entity type, by classname.
    #[export(storage)]
    entity_types: Table,
    /// The provider of each texture, by name.
    #[export(storage)]
    textures: Table,
}

fn provider_of(path: &str) -> String {
    let addon = files::relative_to("res://addons", path).and_then(|rest| rest.split_once('/'));
    match addon {
        Some((addon, _)) => format!("res://addons/{addon}"),
        None if path.starts_with(PROJECT) => files::parent(path),
        // The rest of the path would tell strangers about the author's machine, and help nobody.
        None if files::extension(path) == "wad" => files::file_name(path).to_owned(),
        None => files::file_name(&files::parent(path)).to_owned(),
    }
}

fn source_of(found: Found) -> Option<String> {
    found.material.or(found.frames.into_iter().next().map(|picture| match picture {
        Picture::File(path) => path,
        Picture::Indexed(image) => image.file,
    }))
}

fn type_path(classname: &str) -> Option<String> {
    let kind = types::find(classname)?;
    let (scene, script) = (kind.bind().scene.clone(), kind.bind().entity_script.clone());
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
        Recipe::new(&settings.unwrap_or_else(HammeriteMapSettings::project_default)).materials.search
    });
    let (options, trust) = (SearchOptions { map_patterns: Vec::new(), ..options }, map.bind().home.trust());
    let world = map.bind().list().first().map(|world| world.bind().data.clone());
    let mut finder = trust.finder(&GameFiles, &options.folders);
    let mut search = Search::new(&mut finder, &options, world.as_deref());
    look(&mut |name| source_of(search.find(name)))
}

impl HammeriteReferences {
    pub fn provider(table: &Table, name: &str) -> Option<String> {
        text_of(&table.0.get(name)?)
    }

    pub fn record_in(map: &Gd<HammeriteMap>, settings: Option<Gd<HammeriteMapSettings>>) -> Gd<Self> {
        let (document, classes) = (map.bind().document(), Classes::new());
        let earlier = map.bind().references.as_ref().map(|references| references.bind().tables());
        // What this game lacks keeps the provider that an earlier save knew.
        let table = |names: BTreeSet<&str>, earlier: Table, find: &mut dyn FnMut(&str) -> Option<String>| -> Table {
            let entry = |name: &str| {
                let provider = find(name).filter(|path| !path.is_empty()).map(|path| provider_of(&path));
                Some((name.to_variant(), provider.or_else(|| Self::provider(&earlier, name))?.to_variant()))
            };
            names.into_iter().filter_map(entry).collect::<VarDictionary>().into()
        };
        let (known, unknown) = super::encode::survey(&map.clone().upcast());
        let [old_classes, old_types, old_textures] = earlier.unwrap_or_default();
        let mut script_path =
            |name: &str| if let Source::Script(path) = classes.source(name) { Some(path) } else { None };
        let classes = table(known.iter().chain(&unknown).map(String::as_str).collect(), old_classes, &mut script_path);
        let entity_types =
            table(document.entities.iter().map(|entity| entity.classname()).collect(), old_types, &mut type_path);
        let names = document.entities.iter().flat_map(|entity| entity.textures()).map(|(name, _)| &**name).collect();
        let textures = with_search(map, settings, |find| table(names, old_textures, find));
        // A new one, since a map's duplicates share the old.
        let this = Gd::from_object(Self { classes, entity_types, textures });
        map.clone().bind_mut().references = Some(this.clone());
        this
    }

    fn tables(&self) -> [Table; 3] {
        [&self.classes, &self.entity_types, &self.textures].map(Table::clone)
    }

    /// What is lacking, by provider.
    fn missing(
        map: &Gd<HammeriteMap>,
        mut is_installed: impl FnMut(&str) -> bool,
        mut has_texture: impl FnMut(&str) -> bool,
    ) -> BTreeMap<String, Vec<String>> {
        let (mut missing, classes) = (BTreeMap::<_, Vec<_>>::new(), Classes::new());
        let tables = map.bind().references.as_ref().map(|references| references.bind().tables());
        for (kind, table) in tables.iter().flatten().enumerate() {
            for (name, provider) in
                table.0.iter_shared().filter_map(|(name, provider)| text_of(&name).zip(text_of(&provider)))
            {
                let is_here = match kind {
                    0 => !matches!(classes.source(&name), Source::Missing),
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

    /// The build is about to load each type and texture, so here only a folder of the project that is gone counts.
    pub fn warn(map: &Gd<HammeriteMap>, path: &str, warnings: &mut Warnings) {
        let mut known = BTreeMap::new();
        let has_folder = |provider: &str| {
            let look = || !provider.starts_with(PROJECT) || DirAccess::dir_exists_absolute(provider);
            *known.entry(provider.to_owned()).or_insert_with(look)
        };
        for (provider, names) in Self::missing(map, has_folder, |_| false) {
            let more = if names.len() > 1 { format!(" and {} more", names.len() - 1) } else { String::new() };
            let first = names.first().map(|name| Message::quote(name)).unwrap_or_default();
            warnings.add(path, 0, format!("it needs {}, for {first}{more}", Message::quote(&provider)));
        }
    }
}

#[godot_api]
impl HammeriteReferences {
    /// Brings `map.references` up to date, as saving a data file does. Textures are looked for with
    /// `settings`, or else with those that the map was last read or built with.
    #[func]
    fn record(
        map: Option<Gd<HammeriteMap>>,
        #[opt(default = OptionalSettings(None))] settings: OptionalSettings,
    ) -> Option<Gd<Self>> {
        Some(Self::record_in(&map?, settings.0))
    }

    /// What to install for `map`: for each provider, the names that it gave and that this game lacks.
    #[func]
    fn get_missing(
        map: Option<Gd<HammeriteMap>>,
        #[opt(default = OptionalSettings(None))] settings: OptionalSettings,
    ) -> VarDictionary {
        let missing = map.map(|map| {
            with_search(&map, settings.0, |find| Self::missing(&map, |_| false, |name| find(name).is_some()))
        });
        missing
            .into_iter()
            .flatten()
            .map(|(provider, names)| (provider.to_variant(), convert::packed(names).to_variant()))
            .collect()
    }
}
