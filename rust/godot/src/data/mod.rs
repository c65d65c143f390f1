//! Objects to and from data files. No file is ever handed to one of Godot's own decoders.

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
use hammerite_data::{Encoding, File, limits};
use hammerite_map::files::{FileError, Files};
use hammerite_map::{Message, Warnings};

pub use self::collections::typed_copy;
pub use self::prefab_set::HammeritePrefabSet;
pub use self::references::HammeriteReferences;
use crate::document::HammeriteMap;
use crate::files::{Failure, GameFiles};
use crate::source::{Source, Stamps};

pub const MAP_EXTENSION: &str = "hmap";
const CACHE_EXTENSION: &str = "hcache";
const PREFAB_SET_EXTENSION: &str = "hprefabs";
/// The marks that only the engine's side knows.
const RESOURCE: &str = "$res";
/// Stands for the file's name in messages about text that has none.
pub const TEXT: &str = "text";

pub fn is_data_path(path: &str) -> bool {
    catalog::has_extension(&hammerite_map::files::extension(path))
}

/// Whether pasted text is a data file's. A `.map` begins with a brace too, but has no colon after its first key.
pub fn is_data_text(text: &str) -> bool {
    text.split('"').nth(2).is_some_and(|rest| rest.trim_start().starts_with(':'))
}

pub fn to_text(resource: &Gd<Resource>) -> Result<String, Failure> {
    Ok(String::from_utf8_lossy(&to_bytes(Some(resource), TEXT, Encoding::Text)?).into_owned())
}

pub fn from_bytes(bytes: &[u8], path: &str) -> Result<(Gd<Resource>, Warnings), Failure> {
    let corrupt = |message: Message| Failure::new(Error::ERR_FILE_CORRUPT, message);
    let file = File::read(bytes, path).map_err(corrupt)?;
    decode::decode(file, path).map_err(|text| corrupt(Message::new(path, 0, text)))
}

pub fn read(path: &str) -> Result<(Gd<Resource>, Warnings), Failure> {
    let stamps = Stamps::of(path);
    let bytes = GameFiles.read(path, limits::BYTES as u64).map_err(|error| {
        let code =
            if matches!(error, FileError::Missing) { Error::ERR_FILE_NOT_FOUND } else { Error::ERR_FILE_CANT_READ };
        Failure::of_file(code, path, error)
    })?;
    let (resource, warnings) = from_bytes(&bytes, path)?;
    if let Ok(map) = resource.clone().try_cast() {
        Source::attach(&map, path, stamps, Some(bytes));
    }
    Ok((resource, warnings))
}

/// Whether `resource` would be saved as what `bytes` hold. They are decoded first, as they may be of an older version.
pub fn holds_same(bytes: &[u8], path: &str, resource: &Gd<Resource>) -> bool {
    let written = |resource: &Gd<Resource>| encode::encode(resource).ok()?.write(Encoding::Binary).ok();
    let saved = from_bytes(bytes, path).ok().and_then(|(saved, _)| written(&saved));
    saved.is_some() && saved == written(resource)
}

fn to_bytes(resource: Option<&Gd<Resource>>, path: &str, encoding: Encoding) -> Result<Vec<u8>, Failure> {
    let refusal = |text: String| Failure::of_file(Error::ERR_INVALID_DATA, path, text);
    let resource = resource.ok_or_else(|| refusal("there is nothing to write".to_owned()))?;
    if let Ok(map) = resource.clone().try_cast::<HammeriteMap>() {
        HammeriteReferences::record_in(&map, None);
    }
    encode::encode(resource).and_then(|file| file.write(encoding)).map_err(refusal)
}

pub fn write(
    resource: Option<&Gd<Resource>>,
    path: &str,
    encoding: Encoding,
    keep_backup: bool,
) -> Result<(), Failure> {
    let bytes = to_bytes(resource, path, encoding)?;
    // Copied and not moved, so that there is never a moment with no file.
    match keep_backup.then(|| GameFiles.read(path, u64::MAX)) {
        Some(Ok(old)) => crate::files::write(&format!("{path}.bak"), &old)?,
        None | Some(Err(FileError::Missing)) => {}
        Some(Err(error)) => {
            return Err(Failure::of_file(Error::ERR_FILE_CANT_READ, path, format!("has no backup: {error}")));
        }
    }
    crate::files::write(path, &bytes)?;
    if let Some(map) = resource.and_then(|resource| resource.clone().try_cast().ok()) {
        Source::note_save(&map, path, Some(bytes));
    }
    Ok(())
}

/// A file that is text stays text when it is saved again.
pub fn encoding_at(path: &str) -> Encoding {
    let file = godot::classes::FileAccess::open(path, godot::classes::file_access::ModeFlags::READ);
    let start = file.map(|mut file| file.get_buffer(4).to_vec()).unwrap_or_default();
    if start.len() < 4 || start.ends_with(b"HMR") { Encoding::Binary } else { Encoding::Text }
}
