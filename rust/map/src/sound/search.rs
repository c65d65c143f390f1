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
    let mut places = folders.to_vec();
    for folder in finder.map_folders().into_iter().filter(|folder| !folder.is_empty()) {
        places.extend(SUBFOLDERS.map(|subfolder| files::join(&folder, subfolder)));
        // A mod has `maps` and `sound` side by side.
        places.extend([files::join(&folder, "../sound"), folder]);
    }
    if stem.contains("://") {
        places = vec![String::new()];
    }
    places.iter().find_map(|place| {
        let is_in_project = files::join(place, stem).starts_with("res://");
        let mut extensions = own.into_iter().chain(EXTENSIONS).chain([RESOURCE_EXTENSION]);
        extensions.find_map(|extension| {
            (is_in_project || extension != RESOURCE_EXTENSION)
                .then(|| finder.find(place, &format!("{stem}.{extension}")))?
        })
    })
}
