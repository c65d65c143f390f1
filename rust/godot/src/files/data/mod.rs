//! Reads and writes objects as data files. No file is ever passed to one of Godot's own decoders.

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
pub mod references;
pub mod resource_format;
pub mod survey;
mod unknown;
mod upgrade;

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::global::Error;
use godot::prelude::*;
use hammerite_data::value::RESOURCE;
use hammerite_data::{Encoding, File, limits};
use hammerite_map::files::{FileError, Files};
use hammerite_map::{Budget, Cost, Message, Warnings};

pub use self::access::Access;
pub use self::collections::{conform, type_hint, typed_copy, typed_like};
pub use self::encode::extras_of;
pub use self::prefab_set::HammeritePrefabSet;
use crate::disk::{self, GameFiles, versions};
use crate::document::HammeriteMap;
use crate::engine::{Failure, document_lock};
use crate::files::companions::Companions;
use crate::files::{map_file, source};
use crate::settings::BuildSettings;
pub use crate::trust::data_files::{CACHE_EXTENSION, MAP_EXTENSION, PREFAB_SET_EXTENSION, is_data_path};

/// The file name that messages use for text that did not come from a file.
pub const TEXT: &str = "text";

/// Whether pasted text is a data file's. A `.map` begins with a brace too, but has no colon after its first key.
pub fn is_data_text(text: &str) -> bool {
    text.split('"').nth(2).is_some_and(|rest| rest.trim_start().starts_with(':'))
}

pub fn to_text(resource: Option<&Gd<Resource>>) -> Result<String, Failure> {
    let _lock = document_lock::hold_to_save(TEXT)?;
    let bytes = to_file(resource, TEXT, None, false)?.write(Encoding::Text).map_err(|text| invalid_data(TEXT, text))?;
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
    // Entities are counted before an object is made for each. The build counts them again.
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
    let stamps = source::stamps(path);
    let bytes = map_file::read_bytes(path, limits::BYTES as u64, budget).map_err(|error| {
        let code =
            if matches!(error, FileError::Missing) { Error::ERR_FILE_NOT_FOUND } else { Error::ERR_FILE_CANT_READ };
        Failure::of_file(code, path, error)
    })?;
    let (resource, warnings) = from_bytes_within(&bytes, path, access, budget)?;
    versions::note(resource.instance_id(), path, versions::of(&bytes));
    if let Ok(map) = resource.clone().try_cast() {
        source::attach(&map, path, stamps);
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
    let resource = resource.ok_or_else(|| invalid_data(path, "there is nothing to write".to_owned()))?;
    if let Ok(map) = resource.clone().try_cast::<HammeriteMap>() {
        references::record_in(&map, None);
    }
    encode::encode(resource, original, is_for_project).map_err(|text| invalid_data(path, text))
}

fn invalid_data(path: &str, text: String) -> Failure {
    Failure::of_file(Error::ERR_INVALID_DATA, path, text)
}

#[derive(Clone, Copy)]
pub struct WriteOptions<'a> {
    pub encoding: Encoding,
    pub keep_backup: bool,
    /// Whether to replace a file even if something else has changed it.
    pub overwrite: bool,
    /// The settings that find a map's files, so that those can be copied along. With `None`, nothing is copied.
    pub settings: Option<&'a BuildSettings>,
}

pub fn write(resource: Option<&Gd<Resource>>, path: &str, options: WriteOptions) -> Result<Warnings, Failure> {
    let map = resource.and_then(|resource| resource.clone().try_cast::<HammeriteMap>().ok());
    let lock = document_lock::hold_to_save(path)?;
    let companions = map.as_ref().zip(options.settings).map(|(map, settings)| Companions::plan(map, path, settings));
    let companions = companions.unwrap_or_default();
    let is_for_project = disk::is_written_to_project(path);
    let file = to_file(resource, path, companions.original.clone(), is_for_project)?;
    let contents = map.as_ref().map(source::saved_state);
    drop(lock);

    let bytes = file.write(options.encoding).map_err(|text| invalid_data(path, text))?;
    if let Some(resource) = resource.filter(|_| !options.overwrite) {
        versions::check(resource.instance_id(), path)?;
    }
    if options.keep_backup {
        write_backup(path)?;
    }
    disk::write(path, &bytes)?;
    if let Some(resource) = resource {
        versions::note(resource.instance_id(), path, versions::of(&bytes));
    }
    let mut warnings = Warnings::default();
    companions.copy(path, &mut warnings);
    if let Some(map) = map.as_ref().filter(|_| is_for_project) {
        map.bind().store().trust().warn_of_mark(path, &mut warnings);
    }
    if let (Some((mut map, contents)), Ok(_lock)) = (map.zip(contents), document_lock::hold_to_save(path)) {
        map.bind_mut().saved.set(path, contents.clone());
        source::note_save(&map, path, contents);
    }
    Ok(warnings)
}

/// The backup is copied and not moved, so that the file exists at every moment.
fn write_backup(path: &str) -> Result<(), Failure> {
    match GameFiles.read(path, u64::MAX) {
        Ok(old) => {
            let backup = format!("{path}.bak");
            disk::check_sidecar(&backup)?;
            disk::write(&backup, &old)
        }
        Err(FileError::Missing) => Ok(()),
        Err(error) => Err(Failure::of_file(Error::ERR_FILE_CANT_READ, path, format!("has no backup: {error}"))),
    }
}

/// Writes with the settings that a map was last used with, and logs the warnings.
fn write_resource(resource: Option<&Gd<Resource>>, path: &str, options: WriteOptions) -> Result<(), Failure> {
    let lock = document_lock::hold_to_save(path)?;
    let settings =
        resource.and_then(|resource| resource.clone().try_cast().ok()).map(|map| HammeriteMap::last_settings(&map));
    drop(lock);
    let warnings = write(resource, path, WriteOptions { settings: settings.as_ref(), ..options })?;
    for warning in warnings.lines() {
        godot_warn!("{warning}");
    }
    Ok(())
}

/// A file that is text stays text when it is saved again.
pub fn encoding_at(path: &str) -> Encoding {
    let file = FileAccess::open(path, ModeFlags::READ);
    let start = file.map(|mut file| file.get_buffer(4).to_vec()).unwrap_or_default();
    if start.len() < 4 || start.ends_with(b"HMR") { Encoding::Binary } else { Encoding::Text }
}
