//! Writes files into the game's folder, and collects warnings.

use godot::classes::Os;
use godot::global::Error;
use godot::obj::Singleton;
use hammerite_map::files::{self, FileError, Files};
use hammerite_map::{Message, limits};

use crate::disk::{self, GameFiles, on_disk};
use crate::engine::Failure;

pub struct Folder {
    path: String,
    pub warnings: Vec<String>,
}

impl Folder {
    pub fn new(path: String) -> Self {
        Self { path, warnings: Vec::new() }
    }

    pub fn warn(&mut self, file: &str, text: impl std::fmt::Display) {
        self.warnings.push(Message::new(file, 0, text).to_string());
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// Fails if the game's main file is there, and lacks the `mark` of a file that Hammerite wrote.
    pub fn check_ownership(&self, name: &str, mark: &str) -> Result<(), Failure> {
        let config = files::join(&self.path, name);
        match GameFiles.read(&config, limits::FILE_BYTES) {
            Ok(bytes) if String::from_utf8_lossy(&bytes).contains(mark) => Ok(()),
            Err(FileError::Missing) => Ok(()),
            _ => Err(Failure::of_file(
                Error::ERR_ALREADY_EXISTS,
                &config,
                "Hammerite did not write this; remove it, or give the game another name",
            )),
        }
    }

    /// A file that would not change is left alone, as this runs whenever a script is saved.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        if self.path.is_empty() {
            return Err(Failure::new(Error::ERR_FILE_BAD_PATH, "games_dir is empty"));
        }
        let path = files::join(&self.path, name);
        if GameFiles.read(&path, bytes.len() as u64).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        // An error is ignored here, because the write then fails too.
        if !path.starts_with(disk::PROJECT) || !Os::singleton().has_feature("template") {
            drop(std::fs::create_dir_all(on_disk(&files::parent(&path))));
        }
        disk::write(&path, bytes)
    }
}
