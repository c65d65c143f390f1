use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use hammerite_map::files::{self, FileError, Files};
use hammerite_map::{Budget, Cost, Document, Projection, Warnings, limits};

use crate::disk::{self, GameFiles, resolve, versions};
use crate::document::{BakedLight, HammeriteMap, extras};
use crate::engine::scheduler::{Scheduler, block_on};
use crate::engine::{Failure, document_lock};
use crate::files::companions::Companions;
use crate::files::data::{self, Access, WriteOptions, light_file};
use crate::files::report::HammeriteReadReport;
use crate::files::source;
use crate::materials::MaterialLibrary;
use crate::settings::{BuildSettings, HammeriteMapSettings, OptionalSettings};
use crate::trust::Trust;

/// Reads `.map` and `.vmf` files, and writes `.map` files.
///
/// Use it to inspect or convert maps. It builds no nodes, logs nothing, and works on any thread. To build a level, use
/// `HammeriteMap3D`.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct HammeriteMapFile;

#[godot_api]
impl HammeriteMapFile {
    /// Reads a `.map` of any dialect, or a `.vmf`. The report's `resource` is a `HammeriteMap` at the scale of
    /// `settings`, which default to the project's settings.
    #[func]
    fn read(
        path: GString,
        #[opt(default = OptionalSettings(None))] settings: OptionalSettings,
    ) -> Gd<HammeriteReadReport> {
        let outcome = read(&resolve(&path.to_string()), &mut Budget::default()).map(|(mut map, mut warnings)| {
            let chosen = settings.0.clone().unwrap_or_else(HammeriteMapSettings::project_default);
            map.bind_mut().follow(&BuildSettings::new(&chosen));
            map.bind_mut().has_own_scale = settings.0.is_some();
            hammerite_world::check(&map.bind().document(), &mut warnings);
            (map, warnings.lines())
        });
        HammeriteReadReport::new(outcome)
    }

    /// Writes `map` in the Valve 220 format, with patches. The report warns of anything that the format cannot hold.
    ///
    /// `settings` are used to find textures, because converting a brushDef face needs its texture's size. If something
    /// else has changed the file since `map` was read from it, the write fails unless `overwrite` is true.
    #[func]
    fn write(
        map: Option<Gd<HammeriteMap>>,
        path: GString,
        #[opt(default = OptionalSettings(None))] settings: OptionalSettings,
        #[opt(default = false)] overwrite: bool,
    ) -> Gd<HammeriteReadReport> {
        let path = resolve(&path.to_string());
        let settings = BuildSettings::new(&settings.0.unwrap_or_else(HammeriteMapSettings::project_default));
        let map = map.ok_or_else(|| Failure::of_file(Error::ERR_INVALID_PARAMETER, &path, "there is no map to write"));
        HammeriteReadReport::new(
            map.and_then(|map| write(&map, &path, &settings, overwrite).map(|warnings| (map, warnings.lines()))),
        )
    }
}

/// Reads a file, unless it is larger than `budget` or `limit` allows.
pub fn read_bytes(path: &str, limit: u64, budget: &mut Budget) -> Result<Vec<u8>, FileError> {
    let read = GameFiles.read(path, limit.min(budget.limit(Cost::FileBytes)));
    let size = match &read {
        Ok(bytes) => bytes.len() as u64,
        Err(FileError::TooLarge { size, .. }) => *size,
        Err(_) => 0,
    };
    budget.reach(Cost::FileBytes, size).map_err(FileError::Unreadable).and(read)
}

/// Reads a `.map` or a `.vmf`, which takes the scale of whichever node builds it. A map that is over `budget` is
/// refused before any object is made.
pub fn read(path: &str, budget: &mut Budget) -> Result<(Gd<HammeriteMap>, Warnings), Failure> {
    let (stamps, mut version) = (source::stamps(path), 0);
    let bytes = || read_bytes(path, limits::FILE_BYTES, budget).inspect(|bytes| version = versions::of(bytes));
    let mut read = hammerite_map::read_with(path, bytes).map_err(|message| {
        let code = match message.line {
            0 if !disk::exists(path) => Error::ERR_FILE_NOT_FOUND,
            0 => Error::ERR_FILE_CANT_READ,
            _ => Error::ERR_PARSE_ERROR,
        };
        Failure::new(code, message)
    })?;
    // This counts on a copy of the budget, because the build counts the entities again with those of the instances.
    let counted = budget.clone().add_entities(read.document.entities.iter().map(|entity| &**entity));
    counted.map_err(|message| Failure::new(Error::ERR_INVALID_DATA, message))?;
    let mut map = HammeriteMap::from_document(read.document, path);
    map.bind_mut().has_own_scale = false;
    match light_file::read(path, budget) {
        Ok(bake) => map.bind_mut().baked_light = BakedLight::from_bytes(bake),
        Err(message) => read.warnings.push(message),
    }
    versions::note(map.instance_id(), path, version);
    source::attach(&map, path, stamps);
    Ok((map, read.warnings))
}

/// A resource that a worker has just read, on its way to the main thread.
struct FreshResource(Gd<Resource>);

// SAFETY: the worker has made the resource and its store, and keeps no pointer to either once it has sent this.
// Whatever else the resource refers to is one of Godot's resources, whose reference count is atomic.
#[allow(unsafe_code)]
unsafe impl Send for FreshResource {}

/// Reads a map of any format, for a node to build.
pub async fn load(
    path: &str,
    access: Access,
    budget: &mut Budget,
    scheduler: &Scheduler,
) -> Result<(Gd<HammeriteMap>, Warnings), Failure> {
    let (own_path, mut own_budget) = (path.to_owned(), budget.clone());
    let work = move || {
        let read = match data::is_data_path(&own_path) {
            true => data::read_within(&own_path, access, &mut own_budget),
            false => read(&own_path, &mut own_budget).map(|(map, warnings)| (map.upcast(), warnings)),
        };
        (read.map(|(resource, warnings)| (FreshResource(resource), warnings)), own_budget)
    };
    let (read, spent) = scheduler.work(work).await;
    *budget = spent;
    let (FreshResource(resource), mut warnings) = read?;
    let map = resource.try_cast().map_err(|_| {
        // The first warning names the map's class, if this game lacks that class.
        let hints: String = warnings.lines().iter().take(1).map(|line| format!("\n{line}")).collect();
        Failure::of_file(Error::ERR_INVALID_DATA, path, format!("it does not hold a map that this game can use{hints}"))
    })?;
    data::references::warn(&map, path, &mut warnings);
    Ok((map, warnings))
}

/// Saves `map` in the format that the extension of `path` names.
pub fn save(
    map: &Gd<HammeriteMap>,
    path: &str,
    settings: &BuildSettings,
    overwrite: bool,
) -> Result<Warnings, Failure> {
    // A placeholder for a broken file must not replace that file.
    source::check(map)?;
    if !data::is_data_path(path) {
        return write(map, path, settings, overwrite);
    }
    map.clone().bind_mut().follow(settings);
    let options =
        WriteOptions { encoding: data::encoding_at(path), keep_backup: false, overwrite, settings: Some(settings) };
    data::write(Some(&map.clone().upcast()), path, options)
}

/// Writes a `.map`, with the baked light beside it. The map then counts as saved there, unless something is left out.
pub fn save_with_light(
    map: &Gd<HammeriteMap>,
    path: &str,
    settings: &BuildSettings,
    overwrite: bool,
) -> Result<Warnings, Failure> {
    source::check(map)?;
    let (state, former) = (source::saved_state(map), map.bind().saved.get(path));
    let mut warnings = write_text(map, path, settings, overwrite)?;
    // Another program may have baked the map since, and its light stays unless there is newer light here.
    let is_missing = !state.light.is_empty() && !light_file::path_beside(path).is_some_and(|it| disk::exists(&it));
    if is_missing || former.is_none_or(|former| former.light.bytes() != state.light.bytes()) {
        light_file::write(path, state.light.bytes().to_vec())?;
        source::note_light_save(map, path);
    }
    let has_other_scale = map.bind().has_own_scale && state.space != settings.space;
    let losses =
        [(has_other_scale, "a scale"), (extras::has_any(map), "scripts, metadata or resources that have no file")];
    for (_, what) in losses.into_iter().filter(|(is_lost, _)| *is_lost) {
        warnings.has_loss = true;
        warnings.add(path, 0, format!("a .map cannot hold {what}, so the map is not saved whole"));
    }
    if !warnings.has_loss {
        map.clone().bind_mut().saved.set(path, state);
    }
    Ok(warnings)
}

fn write(map: &Gd<HammeriteMap>, path: &str, settings: &BuildSettings, overwrite: bool) -> Result<Warnings, Failure> {
    let (mut warnings, light) = (write_text(map, path, settings, overwrite)?, map.bind().baked_light.clone());
    let is_beside = || light_file::read(path, &mut Budget::default()).is_ok_and(|bake| bake == light.bytes());
    if !light.is_empty() && !is_beside() {
        warnings.add(path, 0, "a .map cannot hold baked light, so it is left out");
    }
    Ok(warnings)
}

fn write_text(
    map: &Gd<HammeriteMap>,
    path: &str,
    settings: &BuildSettings,
    overwrite: bool,
) -> Result<Warnings, Failure> {
    if files::extension(path) != "map" {
        return Err(Failure::of_file(
            Error::ERR_FILE_UNRECOGNIZED,
            path,
            "the name must end in .map, or for a data file in .hmap",
        ));
    }
    let lock = document_lock::hold_to_save(path)?;
    let is_for_project = disk::is_written_to_project(path);
    if is_for_project {
        HammeriteMap::check_entities(map);
    }
    let (mut document, trust) = (map.bind().document(), map.bind().store().trust());
    let (contents, companions) = (source::saved_state(map), Companions::plan(map, path, settings));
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
    let mut warnings = Warnings::default();
    let (text, losses) = to_map_text(&document, path, &trust, settings, &mut warnings)?;
    if !overwrite {
        versions::check(map.instance_id(), path)?;
    }
    disk::write(path, text.as_bytes())?;
    versions::note(map.instance_id(), path, versions::of(text.as_bytes()));
    companions.copy(path, &mut warnings);
    if is_for_project {
        trust.warn_of_mark(path, &mut warnings);
    }
    if let Ok(_lock) = document_lock::hold_to_save(path) {
        source::note_save(map, path, contents);
        if !is_as_saved {
            map.clone().bind_mut().saved.forget(path);
        }
    }
    warnings.append(losses);
    if has_custom_data {
        warnings.add(path, 0, "a .map cannot hold custom_data, so it is left out");
        warnings.has_loss = true;
    }
    Ok(warnings)
}

/// Returns the text of a `.map`, and a warning for each thing that it cannot hold. Textures are loaded only where their
/// sizes are needed.
fn to_map_text(
    document: &Document,
    path: &str,
    trust: &Trust,
    settings: &BuildSettings,
    warnings: &mut Warnings,
) -> Result<(String, Warnings), Failure> {
    let mut library = MaterialLibrary::new(settings.materials.clone());
    let has_links = hammerite_map::linked_groups::has_links(&document.groups);
    for entity in &document.entities {
        let mut faces = entity.brushes.iter().flat_map(|brush| &brush.faces);
        if has_links || faces.any(|face| matches!(face.projection, Projection::Repeats(_))) {
            library.textures.collect(entity, true, &settings.rules);
        }
    }
    let found = block_on(library.find_new(
        settings.finder(trust),
        document.entities.first().cloned(),
        &settings.rules,
        &mut Budget::default(),
        &Scheduler::default(),
        warnings,
    ));
    found.map_err(|message| Failure::new(Error::ERR_INVALID_DATA, message))?;
    let size = |name: &str| {
        let info = &library.textures.infos[library.textures.id(name)];
        info.has_image.then_some(info.size)
    };
    Ok(hammerite_map::write_map(document, path, &size))
}
