//! The file of the map that is being edited: where it is saved, whether it has unsaved edits, and its autosave.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use godot::prelude::*;

use super::autosave::Autosave;
use crate::disk::versions;
use crate::document::{HammeriteMap, SavedState, Store};
use crate::files::source;
use std::sync::{Arc, Weak};

/// What the map is compared with, to find unsaved edits.
#[derive(Clone)]
pub enum Saved {
    /// What this file holds.
    File(String),
    /// The map as it was at some moment.
    State(SavedState),
    /// All of it is unsaved.
    Nothing,
}

pub struct OpenFile {
    pub map: Gd<HammeriteMap>,
    store: Weak<Store>,
    /// Where it is to be saved; empty for a new map.
    pub path: RefCell<String>,
    pub saved: RefCell<Saved>,
    /// How often the editor has saved edits of it.
    pub saves: Cell<u64>,
    /// Whether the editor has been opened over it or has been given a command. Until then its edits are the game's.
    pub is_in_editor: Cell<bool>,
    pub autosave: RefCell<Option<Autosave>>,
    /// When it was last checked for a need of an autosave.
    pub checked: Cell<Instant>,
}

impl OpenFile {
    pub fn new(map: Gd<HammeriteMap>) -> Self {
        let source_path = map.bind().source.as_ref().map(|source| source.path.clone());
        let (path, store) = (map.bind().store().trust().path.clone(), Arc::downgrade(&map.bind().store()));
        Self {
            store,
            path: path.into(),
            saved: source_path.map_or_else(|| Saved::State(source::saved_state(&map)), Saved::File).into(),
            map,
            saves: Cell::default(),
            is_in_editor: Cell::default(),
            autosave: RefCell::default(),
            checked: Cell::new(Instant::now()),
        }
    }

    /// False once the map has been read again.
    pub fn is_of(&self, map: &Gd<HammeriteMap>) -> bool {
        self.map == *map && self.store.as_ptr() == Arc::as_ptr(&map.bind().store())
    }

    pub fn is_as_in(&self, path: &str) -> bool {
        let contents = self.map.bind().saved.get(path);
        contents.is_some_and(|contents| source::is_unchanged_since(&self.map, &contents))
    }

    pub fn is_modified(&self) -> bool {
        let saved = self.saved.borrow().clone();
        match saved {
            Saved::File(path) => !self.is_as_in(&path),
            Saved::State(contents) => !source::is_unchanged_since(&self.map, &contents),
            Saved::Nothing => true,
        }
    }

    /// Removes the autosave of a map that has been saved since, or whose edits have all been undone.
    pub fn drop_needless_autosave(&self) {
        if self.autosave.borrow().is_some()
            && !self.is_modified()
            && let Some(autosave) = self.autosave.take()
        {
            autosave.remove();
        }
    }

    /// Brings the autosave in `folder` up to date, or removes it if nothing is unsaved.
    pub fn write_autosave(&self, folder: &str) -> Result<(), String> {
        self.checked.set(Instant::now());
        if !self.is_modified() {
            self.drop_needless_autosave();
            return Ok(());
        }
        let (original, former) = (self.path.borrow().clone(), self.autosave.borrow().clone());
        let autosave = match &former {
            _ if !self.is_in_editor.get() => Autosave::of_the_game(folder, &original),
            Some(former) if !former.is_of_the_game() => former.clone(),
            _ => Autosave::new(folder),
        };
        if !(autosave.exists() && self.is_as_in(&autosave.path) && autosave.original().0 == original) {
            autosave.write(&self.map, &original, versions::last_seen(self.map.instance_id(), &original))?;
        }
        if let Some(former) = former.filter(|former| *former != autosave) {
            former.remove();
        }
        self.autosave.replace(Some(autosave));
        Ok(())
    }
}
