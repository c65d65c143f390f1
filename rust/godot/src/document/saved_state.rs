//! What a map knows of its files: what each of them holds, and which one it was read from.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use godot::prelude::*;
use hammerite_edit::ChangeSet;
use hammerite_map::Warnings;
use hammerite_world::Space;

use super::{Area, BakedLight, HammeriteMap, Store, Subscription};
use crate::disk::{Stamp, canonical_path};
use crate::engine::Failure;

/// A map's `custom_data`, metadata and script variables as a data file would hold them, or why it could not.
type Extras = Result<hammerite_data::File, String>;

/// A map as it was at one moment, in a form that is cheap to keep and to compare with.
#[derive(Clone)]
pub struct SavedState {
    store: Weak<Store>,
    /// What all the edits since then come to. It is empty again once they have been undone.
    changes: Subscription<ChangeSet>,
    pub space: Space,
    pub light: BakedLight,
    extras: Arc<Extras>,
}

impl SavedState {
    pub fn new(map: &HammeriteMap, extras: Extras) -> Self {
        let store = map.store();
        let changes = store.subscribe(|changes: &mut ChangeSet, edit, _| {
            if edit.area == Area::Map {
                changes.append(&edit.changes);
            }
        });
        let (space, light) = (store.space(), map.baked_light.clone());
        Self { store: Arc::downgrade(&store), changes, space, light, extras: extras.into() }
    }

    /// Whether the map's entities and groups are as they were.
    pub fn has_document_of(&self, map: &Gd<HammeriteMap>) -> bool {
        self.store.as_ptr() == Arc::as_ptr(&map.bind().store()) && self.changes.lock().is_empty()
    }

    /// Whether saving the map would write just what it would have then. `extras` is called last, as it is slow.
    pub fn matches(&self, map: &Gd<HammeriteMap>, extras: impl FnOnce() -> Extras) -> bool {
        let (space, light) = (map.bind().store().space(), map.bind().baked_light.clone());
        space == self.space && self.has_document_of(map) && light.is_same_bake(&self.light) && extras() == *self.extras
    }
}

/// What each of a map's files holds.
#[derive(Default)]
pub struct SavedStates(Vec<(PathBuf, SavedState)>);

impl SavedStates {
    pub fn get(&self, path: &str) -> Option<SavedState> {
        let file = canonical_path(path);
        self.0.iter().find(|(known, _)| *known == file).map(|(_, state)| state.clone())
    }

    pub fn set(&mut self, path: &str, state: SavedState) {
        /// A game may save one map under ever new names. The first file, which it was read from, is always kept.
        const MAX_FILES: usize = 16;
        let file = canonical_path(path);
        if let Some((_, known)) = self.0.iter_mut().find(|(known, _)| *known == file) {
            *known = state;
            return;
        }
        if self.0.len() == MAX_FILES {
            self.0.remove(1);
        }
        self.0.push((file, state));
    }

    pub fn forget(&mut self, path: &str) {
        let file = canonical_path(path);
        self.0.retain(|(known, _)| *known != file);
    }

    /// A `.map` has no scale, so taking that of a node's settings is no edit.
    pub fn follow_scale(&mut self, space: Space) {
        for (_, state) in &mut self.0 {
            state.space = space;
        }
    }
}

/// The stamps of a map's file and of the baked light beside it.
#[derive(Clone, Copy, PartialEq)]
pub struct FileStamps {
    pub map: Stamp,
    pub light: Stamp,
}

/// The file that a map was read from.
pub struct SourceFile {
    pub path: String,
    pub stamps: FileStamps,
    /// The warnings of the read, if there was no node to give them to.
    pub warnings: Warnings,
    /// Set while the map is an empty stand-in for a file that cannot be read.
    pub failure: Option<Failure>,
    /// The last frame in which a node had an editor open over the map, which other nodes may share.
    pub edited_in: Option<u64>,
    /// What the map was at the last read or write. A `.map` has only the document of that.
    pub written: SavedState,
    /// Set from the moment that Godot begins to reload the resource until it has given the map its new contents.
    pub is_reloading: bool,
    /// Called when such a reload is complete.
    pub on_reloaded: fn(&Gd<HammeriteMap>),
}
