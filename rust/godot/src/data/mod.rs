//! Objects to and from data files. No file is ever handed to one of Godot's own decoders.

mod access;
pub mod cache;
mod catalog;
mod collections;
mod data_file;
mod decode;
mod document;
mod encode;
mod engine_records;
pub mod light_file;
mod plain;
mod prefab_set;
mod properties;
mod references;
pub mod resource_format;
pub mod survey;
mod unknown;
mod upgrade;

use godot::global::Error;
use godot::prelude::*;
use hammerite_data::value::RESOURCE;
use hammerite_data::{Encoding, File, limits};
use hammerite_map::files::{FileError, Files};
use hammerite_map::{Budget, Cost, Message, Warnings};

pub use self::access::Access;
pub use self::catalog::is_allowed;
pub use self::collections::{contents as contents_of, typed_copy};
pub use self::encode::extras_of;
pub use self::prefab_set::HammeritePrefabSet;
pub use self::references::HammeriteReferences;
use crate::document::HammeriteMap;
use crate::document_lock;
use crate::files::{Failure, GameFiles};
use crate::saving::{Companions, Contents, versions};
use crate::settings::Recipe;
use crate::source::{Source, Stamps};

pub const MAP_EXTENSION: &str = "hmap";
const CACHE_EXTENSION: &str = "hcache";
const PREFAB_SET_EXTENSION: &str = "hprefabs";
/// Stands for the file's name in messages about text that has none.
pub const TEXT: &str = "text";

pub fn is_data_path(path: &str) -> bool {
    catalog::has_extension(&hammerite_map::files::extension(path))
}

/// Whether pasted text is a data file's. A `.map` begins with a brace too, but has no colon after its first key.
pub fn is_data_text(text: &str) -> bool {
    text.split('"').nth(2).is_some_and(|rest| rest.trim_start().starts_with(':'))
}

pub fn to_text(resource: Option<&Gd<Resource>>) -> Result<String, Failure> {
    let _lock = document_lock::hold_to_save(TEXT)?;
    let bytes = to_file(resource, TEXT, None, false)?.write(Encoding::Text).map_err(|text| refusal(TEXT, text))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub fn from_bytes(bytes: &[u8], path: &str, access: Access) -> Result<(Gd<Resource>, Warnings), Failure> {
    from_bytes_within(bytes, path, access, &mut Budget::default())
}

fn from_bytes_within(
    bytes: &[u8],
    path: &str,
    access: Access,
    budget: &mut Budget,
) -> Result<(Gd<Resource>, Warnings), Failure> {
    let corrupt = |message: Message| Failure::new(Error::ERR_FILE_CORRUPT, message);
    let file = File::read_within(bytes, path, budget).map_err(corrupt)?;
    // Before an object is made for each. The build counts them again.
    let root = file.follow(&file.root).ok().flatten().map_or(&file.root, |(_, entry)| entry);
    let entities = root.get("entities").map_or(0, |entities| entities.children().count());
    budget
        .clone()
        .add(Cost::Entities, entities)
        .map_err(|text| Failure::of_file(Error::ERR_INVALID_DATA, path, text))?;
    decode::decode(file, path, access).map_err(|text| corrupt(Message::new(path, 0, text)))
}

pub fn read(path: &str, access: Access) -> Result<(Gd<Resource>, Warnings), Failure> {
    read_within(path, access, &mut Budget::default())
}

pub fn read_within(path: &str, access: Access, budget: &mut Budget) -> Result<(Gd<Resource>, Warnings), Failure> {
    let stamps = Stamps::of(path);
    let bytes = crate::map_file::read_bytes(path, limits::BYTES as u64, budget).map_err(|error| {
        let code =
            if matches!(error, FileError::Missing) { Error::ERR_FILE_NOT_FOUND } else { Error::ERR_FILE_CANT_READ };
        Failure::of_file(code, path, error)
    })?;
    let (resource, warnings) = from_bytes_within(&bytes, path, access, budget)?;
    versions::note(resource.instance_id(), path, versions::of(&bytes));
    if let Ok(map) = resource.clone().try_cast() {
        Source::attach(&map, path, stamps);
    }
    Ok((resource, warnings))
}

/// Call it with the document lock held. `original` is added to a map's worldspawn.
fn to_file(
    resource: Option<&Gd<Resource>>,
    path: &str,
    original: Option<String>,
    is_for_project: bool,
) -> Result<File, Failure> {
    let resource = resource.ok_or_else(|| refusal(path, "there is nothing to write".to_owned()))?;
    if let Ok(map) = resource.clone().try_cast::<HammeriteMap>() {
        HammeriteReferences::record_in(&map, None);
    }
    encode::encode(resource, original, is_for_project).map_err(|text| refusal(path, text))
}

fn refusal(path: &str, text: String) -> Failure {
    Failure::of_file(Error::ERR_INVALID_DATA, path, text)
}

#[derive(Clone, Copy)]
pub struct WriteOptions<'a> {
    pub encoding: Encoding,
    pub keep_backup: bool,
    /// Whether a file that something else has changed is replaced all the same.
    pub overwrite: bool,
    /// How a map finds its files, so that they can be taken along. With `None` they are not.
    pub recipe: Option<&'a Recipe>,
}

pub fn write(resource: Option<&Gd<Resource>>, path: &str, options: WriteOptions) -> Result<Warnings, Failure> {
    let map = resource.and_then(|resource| resource.clone().try_cast::<HammeriteMap>().ok());
    let lock = document_lock::hold_to_save(path)?;
    let companions = map.as_ref().zip(options.recipe).map(|(map, recipe)| Companions::plan(map, path, recipe));
    let companions = companions.unwrap_or_default();
    let is_for_project = crate::files::lands_in_project(path);
    let file = to_file(resource, path, companions.original.clone(), is_for_project)?;
    let contents = map.as_ref().map(Contents::of);
    drop(lock);

    let bytes = file.write(options.encoding).map_err(|text| refusal(path, text))?;
    if let Some(resource) = resource.filter(|_| !options.overwrite) {
        versions::check(resource.instance_id(), path)?;
    }
    // Copied and not moved, so that there is never a moment with no file.
    match options.keep_backup.then(|| GameFiles.read(path, u64::MAX)) {
        Some(Ok(old)) => {
            let backup = format!("{path}.bak");
            crate::files::check_beside(&backup)?;
            crate::files::write(&backup, &old)?;
        }
        None | Some(Err(FileError::Missing)) => {}
        Some(Err(error)) => {
            return Err(Failure::of_file(Error::ERR_FILE_CANT_READ, path, format!("has no backup: {error}")));
        }
    }
    crate::files::write(path, &bytes)?;
    if let Some(resource) = resource {
        versions::note(resource.instance_id(), path, versions::of(&bytes));
    }
    let mut warnings = Warnings::default();
    companions.copy(path, &mut warnings);
    if let Some(map) = map.as_ref().filter(|_| is_for_project) {
        map.bind().home.trust().warn_of_mark(path, &mut warnings);
    }
    if let (Some((mut map, contents)), Ok(_lock)) = (map.zip(contents), document_lock::hold_to_save(path)) {
        map.bind_mut().saved.set(path, contents.clone());
        Source::note_save(&map, path, contents);
    }
    Ok(warnings)
}

/// For a caller that has no settings: a map's files are looked for as they last were. Warnings are logged.
fn write_resource(resource: Option<&Gd<Resource>>, path: &str, options: WriteOptions) -> Result<(), Failure> {
    let lock = document_lock::hold_to_save(path)?;
    let recipe = resource.and_then(|resource| resource.clone().try_cast().ok()).map(|map| Recipe::last_of(&map));
    drop(lock);
    let warnings = write(resource, path, WriteOptions { recipe: recipe.as_ref(), ..options })?;
    warnings.lines().iter().for_each(|warning| godot_warn!("{warning}"));
    Ok(())
}

/// A file that is text stays text when it is saved again.
pub fn encoding_at(path: &str) -> Encoding {
    let file = godot::classes::FileAccess::open(path, godot::classes::file_access::ModeFlags::READ);
    let start = file.map(|mut file| file.get_buffer(4).to_vec()).unwrap_or_default();
    if start.len() < 4 || start.ends_with(b"HMR") { Encoding::Binary } else { Encoding::Text }
}
