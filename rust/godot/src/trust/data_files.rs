//! Which files are maps and data files, and which classes a data file may hold. A game can add to both.

use std::collections::BTreeSet;

use hammerite_map::files;
use parking_lot::RwLock;

/// The formats that other editors write.
pub const SOURCE_EXTENSIONS: [&str; 2] = ["map", "vmf"];
pub const MAP_EXTENSION: &str = "hmap";
pub const CACHE_EXTENSION: &str = "hcache";
pub const PREFAB_SET_EXTENSION: &str = "hprefabs";

/// A file that has a newer version of one of these classes is refused, because it would be useless as unknown data.
pub const CORE_CLASSES: [&str; 7] = [
    "HammeriteMap",
    "HammeriteEntity",
    "HammeriteBrush",
    "HammeritePatch",
    "HammeriteConnection",
    "HammeritePrefabSet",
    "HammeriteReferences",
];
const ENGINE_CLASSES: [&str; 4] = ["Image", "ImageTexture", "Curve", "Gradient"];

static ADDED_EXTENSIONS: RwLock<BTreeSet<String>> = RwLock::new(BTreeSet::new());
static ALLOWED_CLASSES: RwLock<BTreeSet<String>> = RwLock::new(BTreeSet::new());

/// Whether the file is a `.map` or a `.vmf`.
pub fn is_source_path(path: &str) -> bool {
    SOURCE_EXTENSIONS.contains(&files::extension(path).as_str())
}

pub fn is_data_path(path: &str) -> bool {
    let extension = files::extension(path);
    [MAP_EXTENSION, CACHE_EXTENSION, PREFAB_SET_EXTENSION].contains(&extension.as_str())
        || ADDED_EXTENSIONS.read().contains(&extension)
}

pub fn added_extensions() -> Vec<String> {
    ADDED_EXTENSIONS.read().iter().cloned().collect()
}

/// `extension` is in lower case, with no dot.
pub fn add_extension(extension: String) {
    ADDED_EXTENSIONS.write().insert(extension);
}

pub fn is_allowed(class: &str) -> bool {
    CORE_CLASSES.contains(&class) || ENGINE_CLASSES.contains(&class) || ALLOWED_CLASSES.read().contains(class)
}

pub fn allow_class(class: String) {
    ALLOWED_CLASSES.write().insert(class);
}
