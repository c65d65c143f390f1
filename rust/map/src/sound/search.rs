use std::collections::BTreeSet;

use super::scripts::{self, Entries};
use crate::files::{self, Finder};

/// The name of a sound that is not to be replaced by another.
const SILENCE: &str = "none";
/// In the order of preference.
const EXTENSIONS: [&str; 3] = ["wav", "ogg", "mp3"];
/// A stream that is saved as a resource, such as a randomizer. Only the project can hold one.
const RESOURCE_EXTENSION: &str = "tres";
/// Source puts these before a name, to say how the sound is mixed.
const MIXING_MARKS: [char; 10] = ['*', '#', '@', '>', '<', '^', ')', '(', '}', '$'];
/// The games keep their sounds in `sound`, which Quake 3 includes in each name.
const SUBFOLDERS: [&str; 2] = ["sound", "sounds"];

pub fn is_silence(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case(SILENCE)
}

/// The names to try for a key with this `value` and this `default`. Each may list several, with semicolons between.
pub fn candidates<'a>(value: &'a str, default: &'a str) -> impl Iterator<Item = &'a str> {
    let names = value.split(';').chain(default.split(';').filter(move |_| default != value));
    names.map(str::trim).filter(|name| !name.is_empty()).take_while(|name| !is_silence(name))
}

/// A name may list several sounds, with bars between them. One of those is played, by chance.
pub fn choices(name: &str) -> impl Iterator<Item = &str> {
    name.split('|').map(str::trim)
}

/// Finds all the files that a name may play. It reads the sound scripts only once a name has no file.
#[derive(Default)]
pub struct Search {
    entries: Option<Entries>,
    /// The sound scripts that have led to a file.
    pub used_scripts: BTreeSet<String>,
}

impl Search {
    pub fn find_all(&mut self, finder: &mut Finder, folders: &[String], name: &str) -> Vec<String> {
        let mut paths = Vec::new();
        for choice in choices(name) {
            if let Some(path) = find(finder, folders, choice) {
                paths.push(path);
                continue;
            }
            let entries = self.entries.get_or_insert_with(|| {
                let places = places(finder, folders);
                scripts::read_all(finder, &places)
            });
            if let Some(entry) = entries.get(&files::fold(choice)) {
                paths.extend(entry.waves.iter().filter_map(|wave| find(finder, folders, wave)));
                self.used_scripts.insert(entry.file.clone());
            }
        }
        paths
    }
}

/// The folders to search, in their order.
fn places(finder: &Finder, folders: &[String]) -> Vec<String> {
    let mut places = folders.to_vec();
    for folder in finder.map_folders().into_iter().filter(|folder| !folder.is_empty()) {
        places.extend(SUBFOLDERS.map(|subfolder| files::join(&folder, subfolder)));
        // A mod has `maps` and `sound` side by side.
        places.extend([files::join(&folder, "../sound"), folder]);
    }
    places
}

/// Returns the file of the sound `name`, from one of `folders` or from beside the map. The name may be in any letter
/// case, and have any of the extensions or none.
pub fn find(finder: &mut Finder, folders: &[String], name: &str) -> Option<String> {
    let name = files::normalise(name.trim().trim_start_matches(MIXING_MARKS));
    let own = files::extension(&name);
    let own = EXTENSIONS.into_iter().chain([RESOURCE_EXTENSION]).find(|extension| *extension == own);
    let stem = own.map_or(&name[..], |extension| &name[..name.len() - extension.len() - 1]);
    let stem = match stem.split_once('/') {
        Some((first, rest)) if first.eq_ignore_ascii_case(SUBFOLDERS[0]) => rest,
        _ => stem,
    };
    if stem.is_empty() || is_silence(&name) {
        return None;
    }
    let places = if stem.contains("://") { vec![String::new()] } else { places(finder, folders) };
    places.iter().find_map(|place| {
        let is_in_project = files::join(place, stem).starts_with("res://");
        let mut extensions = own.into_iter().chain(EXTENSIONS).chain([RESOURCE_EXTENSION]);
        extensions.find_map(|extension| {
            (is_in_project || extension != RESOURCE_EXTENSION)
                .then(|| finder.find(place, &format!("{stem}.{extension}")))?
        })
    })
}
