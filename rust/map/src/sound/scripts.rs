//! Source's sound scripts, which give a name such as `Buttons.snd3` to one file or to a choice of several.

use std::collections::HashMap;

use crate::Message;
use crate::files::{self, Finder};
use crate::vmf::blocks::{Blocks, Item};

const FOLDER: &str = "scripts";
const MAX_WAVES: usize = 32;

pub(super) struct Entry {
    /// The script that has it.
    pub file: String,
    pub waves: Vec<String>,
}

/// By the folded name. Of several entries with one name, the first counts.
pub(super) type Entries = HashMap<String, Entry>;

/// Reads the scripts in the folder `scripts` in or beside each of `places`.
pub(super) fn read_all(finder: &mut Finder, places: &[String]) -> Entries {
    let mut paths = Vec::new();
    for place in places.iter().flat_map(|place| [place.clone(), files::join(place, "..")]) {
        let Some(folder) = finder.find_folder(&place, FOLDER) else { continue };
        let listing = finder.listing(&folder);
        let mut names: Vec<_> =
            listing.files.keys().filter(|it| it.contains("_sounds") && it.ends_with(".txt")).collect();
        names.sort();
        let new: Vec<_> =
            names.iter().filter_map(|name| finder.find(&folder, name)).filter(|it| !paths.contains(it)).collect();
        paths.extend(new);
    }
    let mut entries = Entries::new();
    for path in paths {
        if let Ok(bytes) = finder.read(&path) {
            // The entries before a mistake are still of use.
            _ = read(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'), &path, &mut entries);
        }
    }
    entries
}

fn read(text: &str, file: &str, entries: &mut Entries) -> Result<(), Message> {
    let mut blocks = Blocks::of_script(text, file);
    while let Some(item) = blocks.next()? {
        if let Item::Open(name) = item {
            let mut waves = Vec::new();
            read_waves(&mut blocks, &mut waves)?;
            if !waves.is_empty() {
                entries.entry(files::fold(&name)).or_insert(Entry { file: file.to_owned(), waves });
            }
        }
    }
    Ok(())
}

fn read_waves(blocks: &mut Blocks, waves: &mut Vec<String>) -> Result<(), Message> {
    while let Some(item) = blocks.next()? {
        if item.opens("rndwave") {
            read_waves(blocks, waves)?;
        } else if let Some(wave) = item.value_of("wave").filter(|_| waves.len() < MAX_WAVES) {
            waves.push(wave.to_owned());
        } else {
            blocks.skip(&item)?;
        }
    }
    Ok(())
}
