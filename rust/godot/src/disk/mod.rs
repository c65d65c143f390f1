//! Files as a game sees them: packed, imported or on disk.

pub mod signature;
pub mod versions;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::SystemTime;

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess, Os, ProjectSettings, ResourceLoader, ResourceUid};
use godot::global::Error;
use godot::prelude::*;
use hammerite_map::files::archive::WithArchives;
use hammerite_map::files::{self, Disk, FileError, Files};

use crate::engine::{Failure, convert};

pub const PROJECT: &str = "res://";

/// Every file that a game can read, with those in archives.
pub struct GameFiles;

static ALL_FILES: LazyLock<WithArchives> = LazyLock::new(|| WithArchives::new(PlainFiles));

impl Files for GameFiles {
    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, FileError> {
        ALL_FILES.read(path, limit)
    }

    fn read_part(&self, path: &str, offset: u64, length: usize) -> Result<Vec<u8>, FileError> {
        ALL_FILES.read_part(path, offset, length)
    }

    fn stamp(&self, path: &str) -> Option<files::Stamp> {
        ALL_FILES.stamp(path)
    }

    fn open_archive(&self, path: &str) -> Result<usize, FileError> {
        ALL_FILES.open_archive(path)
    }

    fn list(&self, folder: &str) -> (Vec<String>, Vec<String>) {
        ALL_FILES.list(folder)
    }

    fn real_path(&self, path: &str) -> Option<PathBuf> {
        ALL_FILES.real_path(path)
    }
}

struct PlainFiles;

impl Files for PlainFiles {
    fn read_part(&self, path: &str, offset: u64, length: usize) -> Result<Vec<u8>, FileError> {
        if !path.starts_with(PROJECT) {
            return Disk.read_part(&on_disk(path), offset, length);
        }
        let mut file = FileAccess::open(path, ModeFlags::READ).ok_or(FileError::Missing)?;
        let length = file.get_length().saturating_sub(offset).min(length as u64);
        if length > 0 {
            file.seek(offset);
        }
        Ok(file.get_buffer(length as i64).to_vec())
    }

    fn stamp(&self, path: &str) -> Option<files::Stamp> {
        let of_disk = Disk.stamp(&on_disk(path));
        if !path.starts_with(PROJECT) {
            return of_disk;
        }
        let size = FileAccess::open(path, ModeFlags::READ)?.get_length();
        Some(files::Stamp { size, modified: of_disk.and_then(|stamp| stamp.modified) })
    }

    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, FileError> {
        if !path.starts_with(PROJECT) {
            return Disk.read(&on_disk(path), limit);
        }
        let mut file = FileAccess::open(path, ModeFlags::READ).ok_or(FileError::Missing)?;
        match file.get_length() {
            size if size > limit => Err(FileError::TooLarge { size, limit }),
            size => Ok(file.get_buffer(size as i64).to_vec()),
        }
    }

    fn list(&self, folder: &str) -> (Vec<String>, Vec<String>) {
        if !folder.starts_with(PROJECT) {
            return Disk.list(&on_disk(folder));
        }
        let Some(folder) = DirAccess::open(folder) else { return Default::default() };
        let mut names = convert::strings(&folder.get_files());
        // For an imported or converted file, an exported game holds only the `.import` or `.remap` file.
        for name in &mut names {
            let stem = name.strip_suffix(".import").or(name.strip_suffix(".remap")).map(str::len);
            name.truncate(stem.unwrap_or(name.len()));
        }
        names.sort_unstable();
        names.dedup();
        (names, convert::strings(&folder.get_directories()))
    }

    fn real_path(&self, path: &str) -> Option<std::path::PathBuf> {
        Disk.real_path(&on_disk(path))
    }
}

/// Whether a file that is written to `path` can then be read from under `res://`, however `path` is spelled.
pub fn is_written_to_project(path: &str) -> bool {
    path.starts_with(PROJECT)
        || (!Os::singleton().has_feature("template") && files::really_lies_in(&GameFiles, PROJECT, path))
}

/// Refuses a map's sidecar file, such as its cache, if it is a link out of its folder. A download may hold such a link.
pub fn check_sidecar(path: &str) -> Result<(), Failure> {
    if files::leaves_map_folder(&GameFiles, &files::parent(path), &[], path) {
        return Err(Failure::of_file(Error::ERR_FILE_NO_PERMISSION, path, "is a link that leads out of its folder"));
    }
    Ok(())
}

pub fn exists(path: &str) -> bool {
    FileAccess::file_exists(path)
}

/// Loads a resource. Unlike `ResourceLoader`, it logs no error if there is none.
pub fn load_if_exists(path: &str) -> Option<Gd<Resource>> {
    let mut loader = ResourceLoader::singleton();
    if loader.exists(path) { loader.load(path) } else { None }
}

pub fn on_disk(path: &str) -> String {
    ProjectSettings::singleton().globalize_path(path).to_string()
}

/// Returns a path that is the same for all the paths that lead to one file.
pub fn canonical_path(path: &str) -> PathBuf {
    let path = on_disk(path);
    std::fs::canonicalize(&path).unwrap_or_else(|_| path.into())
}

/// A file's modification time and length. It is `None` if the file is not on the disk.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &str) -> Stamp {
    let metadata = std::fs::metadata(on_disk(path)).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Normalises a path that a script gave. As everywhere in Godot, a relative path starts at `res://`.
pub fn resolve(path: &str) -> String {
    let uids = ResourceUid::singleton();
    match path.starts_with("uid://").then(|| uids.text_to_id(path)) {
        Some(id) if uids.has_id(id) => uids.get_id_path(id).to_string(),
        _ if path.is_empty() => String::new(),
        _ => files::join(PROJECT, path),
    }
}

/// Writes a file atomically, so that the old file stays whole until the new one is complete.
pub fn write(path: &str, bytes: &[u8]) -> Result<(), Failure> {
    let failure =
        |cause: String| Failure::of_file(Error::ERR_FILE_CANT_WRITE, path, format!("cannot be written: {cause}"));
    // The file would go in the working folder, and be read back as the game's own.
    if path.starts_with(PROJECT) && Os::singleton().has_feature("template") {
        return Err(failure(format!("an exported game cannot write under {PROJECT}")));
    }
    hammerite_data::replace_file(on_disk(path).as_ref(), bytes).map_err(|error| failure(error.to_string()))
}
