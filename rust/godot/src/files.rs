//! Files as a game sees them: packed, imported or on disk.

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess, Os, ProjectSettings, ResourceUid};
use godot::global::Error;
use godot::prelude::*;
use hammerite_map::Message;
use hammerite_map::files::{self, Disk, FileError, Files};

pub const PROJECT: &str = "res://";

pub struct GameFiles;

impl Files for GameFiles {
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
        let mut names = crate::convert::strings(&folder.get_files());
        // An exported game holds only these stand-ins for what was imported or converted.
        for name in &mut names {
            let stem = name.strip_suffix(".import").or(name.strip_suffix(".remap")).map(str::len);
            name.truncate(stem.unwrap_or(name.len()));
        }
        names.sort_unstable();
        names.dedup();
        (names, crate::convert::strings(&folder.get_directories()))
    }

    fn real_path(&self, path: &str) -> Option<std::path::PathBuf> {
        Disk.real_path(&on_disk(path))
    }
}

/// Whether a file that is written to `path` can then be read from under `res://`, however `path` is spelled.
pub fn lands_in_project(path: &str) -> bool {
    path.starts_with(PROJECT)
        || (!Os::singleton().has_feature("template") && files::really_lies_in(&GameFiles, PROJECT, path))
}

/// For a file that goes with a map and that nobody has named, such as its cache. A download may have a link there.
pub fn check_beside(path: &str) -> Result<(), Failure> {
    if files::leaves_map_folder(&GameFiles, &files::parent(path), &[], path) {
        return Err(Failure::of_file(Error::ERR_FILE_NO_PERMISSION, path, "is a link that leads out of its folder"));
    }
    Ok(())
}

pub fn exists(path: &str) -> bool {
    FileAccess::file_exists(path)
}

pub fn on_disk(path: &str) -> String {
    ProjectSettings::singleton().globalize_path(path).to_string()
}

/// A script's path, normalised. As everywhere in Godot, a relative one starts in the project.
pub fn resolve(path: &str) -> String {
    let uids = ResourceUid::singleton();
    match path.starts_with("uid://").then(|| uids.text_to_id(path)) {
        Some(id) if uids.has_id(id) => uids.get_id_path(id).to_string(),
        _ if path.is_empty() => String::new(),
        _ => files::join(PROJECT, path),
    }
}

/// A read, a build or a write that did not happen.
#[derive(Clone, Debug)]
pub struct Failure {
    pub code: Error,
    pub text: String,
}

impl Failure {
    pub fn new(code: Error, message: impl ToString) -> Self {
        Self { code, text: message.to_string() }
    }

    pub fn of_file(code: Error, path: &str, text: impl std::fmt::Display) -> Self {
        Self::new(code, Message::new(path, 0, text))
    }
}

/// Leaves the old file whole unless the new one is complete.
pub fn write(path: &str, bytes: &[u8]) -> Result<(), Failure> {
    let refusal =
        |cause: String| Failure::of_file(Error::ERR_FILE_CANT_WRITE, path, format!("cannot be written: {cause}"));
    // It would land in the working folder, and be read back as the game's own.
    if path.starts_with(PROJECT) && Os::singleton().has_feature("template") {
        return Err(refusal(format!("an exported game cannot write under {PROJECT}")));
    }
    hammerite_data::replace_file(on_disk(path).as_ref(), bytes).map_err(|error| refusal(error.to_string()))
}
