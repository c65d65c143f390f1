//! Lists what a data file needs. No object is made, so this works on any thread, and in the Godot editor, which does
//! not know the classes that the game allows.

use godot::global::Error;
use hammerite_data::{CLASS, File, limits};
use hammerite_map::Document;
use hammerite_map::files::Files;

use super::RESOURCE;
use super::collections::TYPE_KEYS;
use super::decode::resource_path;
use crate::disk::GameFiles;
use crate::engine::Failure;

fn read(path: &str) -> Result<File, Failure> {
    let bytes = GameFiles.read(path, limits::BYTES as u64);
    let bytes = bytes.map_err(|error| Failure::of_file(Error::ERR_FILE_CANT_READ, path, error))?;
    File::read(&bytes, path).map_err(|message| Failure::new(Error::ERR_FILE_CORRUPT, message))
}

/// Returns the paths of the resources that the file refers to, or nothing if it cannot be read.
pub fn resources(path: &str) -> Vec<String> {
    let Ok(file) = read(path) else { return Vec::new() };
    file.marked_texts(&[RESOURCE]).into_iter().filter_map(|path| resource_path(path).ok()).collect()
}

/// Returns the classes of the file's objects and of its typed collections' items, or nothing if it cannot be read.
pub fn classes(path: &str) -> Vec<String> {
    let Ok(file) = read(path) else { return Vec::new() };
    file.marked_texts(&[&[CLASS], TYPE_KEYS[0], TYPE_KEYS[1]].concat()).into_iter().map(str::to_owned).collect()
}

/// Returns the documents of the maps in the file.
pub fn documents(path: &str) -> Result<Vec<Document>, Failure> {
    Ok(read(path)?.documents(path))
}
