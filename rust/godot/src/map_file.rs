use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use hammerite_map::files::{FileError, Files};
use hammerite_map::{Budget, Cost, Projection, Warnings, files, limits};

use crate::data::{self, Access, WriteOptions, light_file};
use crate::document::HammeriteMap;
use crate::document_lock;
use crate::files::{Failure, GameFiles, resolve};
use crate::materials::Library;
use crate::optional::OptionalSettings;
use crate::pace::{Handed, Pace, at_once};
use crate::report::HammeriteReadReport;
use crate::saving::{Companions, Contents, versions};
use crate::settings::{HammeriteMapSettings, Recipe};
use crate::source::{Source, Stamps};

/// Reads `.map` and `.vmf` files, and writes `.map`.
///
/// It builds nothing, logs nothing and may be used on any thread. To get a level, see `HammeriteMap3D`.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct HammeriteMapFile;

#[godot_api]
impl HammeriteMapFile {
    /// Reads a `.map` of any dialect, or a `.vmf`. The report's resource is a `HammeriteMap` at the
    /// scale of `settings`, which default to the project's.
    #[func]
    fn read(
        path: GString,
        #[opt(default = OptionalSettings(None))] settings: OptionalSettings,
    ) -> Gd<HammeriteReadReport> {
        let outcome = read(&resolve(&path.to_string()), &mut Budget::default()).map(|(mut map, mut warnings)| {
            let chosen = settings.0.clone().unwrap_or_else(HammeriteMapSettings::project_default);
            map.bind_mut().follow(&Recipe::new(&chosen));
            map.bind_mut().has_own_scale = settings.0.is_some();
            hammerite_world::check(&map.bind().document(), &mut warnings);
            (map, warnings.lines())
        });
        HammeriteReadReport::new(outcome)
    }

    /// Writes `map` as Valve 220 with patches. The report warns of anything that the format cannot
    /// hold. `settings` say where to find the textures whose sizes a brushDef face needs. If something else
    /// has changed the file since `map` was read from it, the write fails unless `overwrite` is true.
    #[func]
    fn write(
        map: Option<Gd<HammeriteMap>>,
        path: GString,
        #[opt(default = OptionalSettings(None))] settings: OptionalSettings,
        #[opt(default = false)] overwrite: bool,
    ) -> Gd<HammeriteReadReport> {
        let path = resolve(&path.to_string());
        let recipe = Recipe::new(&settings.0.unwrap_or_else(HammeriteMapSettings::project_default));
        let map = map.ok_or_else(|| Failure::of_file(Error::ERR_INVALID_PARAMETER, &path, "there is no map to write"));
        HammeriteReadReport::new(
            map.and_then(|map| write(&map, &path, &recipe, overwrite).map(|warnings| (map, warnings.lines()))),
        )
    }
}

/// A file's bytes, unless they are more than `budget` or `limit` allows.
pub fn read_bytes(path: &str, limit: u64, budget: &mut Budget) -> Result<Vec<u8>, FileError> {
    let read = GameFiles.read(path, limit.min(budget.limit(Cost::FileBytes)));
    let size = match &read {
        Ok(bytes) => bytes.len() as u64,
        Err(FileError::TooLarge { size, .. }) => *size,
        Err(_) => 0,
    };
    budget.reach(Cost::FileBytes, size).map_err(FileError::Unreadable).and(read)
}

/// The map takes the scale of whichever node builds it. It is refused before any object is made if it is over `budget`.
pub fn read(path: &str, budget: &mut Budget) -> Result<(Gd<HammeriteMap>, Warnings), Failure> {
    let (stamps, mut version) = (Stamps::of(path), 0);
    let bytes = || read_bytes(path, limits::FILE_BYTES, budget).inspect(|bytes| version = versions::of(bytes));
    let mut read = hammerite_map::read_with(path, bytes).map_err(|message| {
        let code = match message.line {
            0 if !crate::files::exists(path) => Error::ERR_FILE_NOT_FOUND,
            0 => Error::ERR_FILE_CANT_READ,
            _ => Error::ERR_PARSE_ERROR,
        };
        Failure::new(code, message)
    })?;
    // The build counts them again, with those that instances place.
    let counted = budget.clone().add_entities(read.document.entities.iter().map(|entity| &**entity));
    counted.map_err(|message| Failure::new(Error::ERR_INVALID_DATA, message))?;
    let mut map = HammeriteMap::from_document(read.document, path);
    map.bind_mut().has_own_scale = false;
    match light_file::read(path, budget) {
        Ok(bake) => map.bind_mut().baked_light = bake.into(),
        Err(message) => read.warnings.push(message),
    }
    versions::note(map.instance_id(), path, version);
    Source::attach(&map, path, stamps);
    Ok((map, read.warnings))
}

/// A map of any format, for a node to build.
pub async fn load(
    path: &str,
    access: Access,
    budget: &mut Budget,
    pace: &Pace,
) -> Result<(Gd<HammeriteMap>, Warnings), Failure> {
    let (own_path, mut own_budget) = (path.to_owned(), budget.clone());
    let work = move || {
        let read = match data::is_data_path(&own_path) {
            true => data::read_within(&own_path, access, &mut own_budget),
            false => read(&own_path, &mut own_budget).map(|(map, warnings)| (map.upcast(), warnings)),
        };
        (Handed(read), own_budget)
    };
    let (Handed(read), spent) = pace.work(work).await;
    *budget = spent;
    let (resource, mut warnings) = read?;
    let map = resource.try_cast().map_err(|_| {
        // They name the class of a map that this game could only carry.
        let hints: String = warnings.lines().iter().take(1).map(|line| format!("\n{line}")).collect();
        Failure::of_file(Error::ERR_INVALID_DATA, path, format!("it does not hold a map that this game can use{hints}"))
    })?;
    data::HammeriteReferences::warn(&map, path, &mut warnings);
    Ok((map, warnings))
}

/// In the format that the extension names.
pub fn save(map: &Gd<HammeriteMap>, path: &str, recipe: &Recipe, overwrite: bool) -> Result<Warnings, Failure> {
    // A stand-in for a broken file must not replace that file.
    Source::check(map)?;
    if !data::is_data_path(path) {
        return write(map, path, recipe, overwrite);
    }
    map.clone().bind_mut().follow(recipe);
    let options =
        WriteOptions { encoding: data::encoding_at(path), keep_backup: false, overwrite, recipe: Some(recipe) };
    data::write(Some(&map.clone().upcast()), path, options)
}

fn write(map: &Gd<HammeriteMap>, path: &str, recipe: &Recipe, overwrite: bool) -> Result<Warnings, Failure> {
    if files::extension(path) != "map" {
        return Err(Failure::of_file(
            Error::ERR_FILE_UNRECOGNIZED,
            path,
            "the name must end in .map, or for a data file in .hmap",
        ));
    }
    let lock = document_lock::hold_to_save(path)?;
    let is_for_project = crate::files::lands_in_project(path);
    if is_for_project {
        HammeriteMap::check_entities(map);
    }
    let (mut document, trust) = (map.bind().document(), map.bind().home.trust());
    let (contents, companions) = (Contents::of(map), Companions::plan(map, path, recipe));
    let has_custom_data = !map.bind().custom_data.0.is_empty();
    // A `.map` cannot hold everything, so edits that are written to one do not count as saved.
    let saved = map.bind().saved.get(path);
    let is_as_saved = saved.is_some_and(|saved| saved.has_document_of(map));
    drop(lock);

    if let Some((world, original)) = document.entities.first_mut().zip(companions.original.as_ref()) {
        Arc::make_mut(world).properties.set(files::ORIGINAL_KEY, original);
    }
    if let Some(world) = document.entities.first_mut() {
        trust.mark(world, is_for_project);
    }
    let mut library = Library::new(recipe.materials.clone());
    let mut warnings = Warnings::default();
    let has_links = hammerite_map::linked_groups::has_links(&document.groups);
    for entity in &document.entities {
        let mut faces = entity.brushes.iter().flat_map(|brush| &brush.faces);
        if has_links || faces.any(|face| matches!(face.projection, Projection::Repeats(_))) {
            library.textures.collect(entity, true, &recipe.rules);
        }
    }
    let found = at_once(library.find_new(
        recipe.finder(&trust),
        document.entities.first().cloned(),
        &recipe.rules,
        &mut Budget::default(),
        &Pace::default(),
        &mut warnings,
    ));
    found.map_err(|message| Failure::new(Error::ERR_INVALID_DATA, message))?;
    let size = |name: &str| {
        let info = &library.textures.infos[library.textures.id(name)];
        info.has_image.then_some(info.size)
    };
    let (text, losses) = hammerite_map::write_map(&document, path, &size);
    if !overwrite {
        versions::check(map.instance_id(), path)?;
    }
    crate::files::write(path, text.as_bytes())?;
    versions::note(map.instance_id(), path, versions::of(text.as_bytes()));
    companions.copy(path, &mut warnings);
    if is_for_project {
        trust.warn_of_mark(path, &mut warnings);
    }
    let light = contents.light.clone();
    if let Ok(_lock) = document_lock::hold_to_save(path) {
        Source::note_save(map, path, contents);
        if !is_as_saved {
            map.clone().bind_mut().saved.forget(path);
        }
    }
    warnings.append(losses);
    if has_custom_data {
        warnings.add(path, 0, "a .map cannot hold custom_data, so it is left out");
    }
    let is_beside = || light_file::read(path, &mut Budget::default()).is_ok_and(|bake| bake == light.as_slice());
    if !light.is_empty() && !is_beside() {
        warnings.add(path, 0, "a .map cannot hold baked light, so it is left out");
    }
    Ok(warnings)
}
