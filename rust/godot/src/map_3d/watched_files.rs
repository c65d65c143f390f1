//! The files besides its map that a level was built from, and whether they have changed since.

use std::collections::BTreeSet;

use hammerite_map::Document;
use hammerite_map::files::archive;

use crate::disk::PROJECT;
use crate::disk::{Stamp, stamp};
use crate::files::needs;
use crate::settings::BuildSettings;
use crate::trust::{Trust, resources};

#[derive(Default)]
pub(super) struct WatchedFiles {
    files: Vec<String>,
    /// Where the build looked for them.
    folders: Vec<String>,
    /// As the build ended.
    pub stamps: WatchedStamps,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct WatchedStamps {
    pub files: Vec<Stamp>,
    pub folders: Vec<Stamp>,
}

impl WatchedFiles {
    pub fn new(files: BTreeSet<String>, folders: BTreeSet<String>) -> Self {
        let mut watched = Self { files: Vec::from_iter(files), folders: Vec::from_iter(folders), ..Self::default() };
        watched.stamps = watched.stamps_now();
        watched
    }

    /// All that a build reads but scripts, which Godot has to reload before a build can use them.
    pub fn all(document: &Document, trust: &Trust, settings: &BuildSettings) -> Self {
        let needs = needs::all(document, trust, settings);
        let mut waiting = Vec::from_iter(needs.named_files());
        waiting.extend(needs.materials);
        let mut files = needs.files;
        files.extend(files.clone().iter().filter_map(|path| archive::holder_of(path)).map(str::to_owned));
        while let Some(path) = waiting.pop() {
            if !resources::is_script(&path) && files.insert(path.clone()) && path.starts_with(PROJECT) {
                waiting.extend(resources::dependencies(&path));
            }
        }
        Self::new(files, needs.folders)
    }

    pub fn stamps_now(&self) -> WatchedStamps {
        let stamps = |paths: &[String]| paths.iter().map(|path| stamp(path)).collect();
        WatchedStamps { files: stamps(&self.files), folders: stamps(&self.folders) }
    }

    pub fn has_same_files(&self, other: &Self) -> bool {
        self.files == other.files && self.stamps.files == other.stamps.files
    }
}
