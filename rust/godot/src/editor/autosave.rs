//! A copy of unsaved work on disk: an `.hmap`, and beside it a note of which map it is of.

use godot::classes::{DirAccess, Time};
use godot::prelude::*;
use hammerite_data::Encoding;
use hammerite_map::files::{self, Files};

use crate::disk::GameFiles;
use crate::disk::signature;
use crate::disk::versions::{self, Version};
use crate::document::HammeriteMap;
use crate::files::data::{self, MAP_EXTENSION, WriteOptions};

/// Begins the name of a copy that holds only the game's own edits.
const GAME_PREFIX: &str = "game-";
const MAX_NOTE_BYTES: u64 = 1 << 16;

#[derive(Clone, PartialEq)]
pub struct Autosave {
    pub path: String,
}

/// What a map was when it was autosaved, unless it came from an untrusted file.
#[derive(Clone, Copy, PartialEq)]
pub enum Provenance {
    Trusted,
    /// Made in code or in the editor, and never read from a file.
    New,
}

impl Provenance {
    fn of(map: &Gd<HammeriteMap>) -> Option<Self> {
        let trust = map.bind().store().trust();
        if trust.trusted {
            return Some(Self::Trusted);
        }
        (!trust.is_from_untrusted_file() && map.bind().unchecked_entities().is_empty()).then_some(Self::New)
    }
}

impl Autosave {
    /// An autosave with a name that no other has.
    pub fn new(folder: &str) -> Self {
        let time = Time::singleton().get_datetime_string_from_system_ex().utc(true).done().replace(":", "-");
        // Godot's own generator is not used, since a game may have seeded that.
        let unique = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) as u32;
        Self { path: files::join(folder, &format!("{time}-{unique:x}.{MAP_EXTENSION}")) }
    }

    /// A game may change a map each time that it runs, so such copies replace each other and do not pile up.
    pub fn of_the_game(folder: &str, original: &str) -> Self {
        Self {
            path: files::join(folder, &format!("{GAME_PREFIX}{:x}.{MAP_EXTENSION}", versions::of(original.as_bytes()))),
        }
    }

    /// Returns the newest first.
    pub fn all_in(folder: &str) -> Vec<Self> {
        let names = GameFiles.list(folder).0.into_iter().filter(|name| files::extension(name) == MAP_EXTENSION);
        let mut all: Vec<Self> = names.map(|name| Self { path: files::join(folder, &name) }).collect();
        all.sort_by_cached_key(|autosave| std::cmp::Reverse(crate::disk::stamp(&autosave.path)));
        all
    }

    pub fn is_of_the_game(&self) -> bool {
        files::file_name(&self.path).starts_with(GAME_PREFIX)
    }

    pub fn exists(&self) -> bool {
        crate::disk::exists(&self.path)
    }

    fn note_path(&self) -> String {
        format!("{}.txt", self.path)
    }

    fn note(&self) -> String {
        String::from_utf8_lossy(&GameFiles.read(&self.note_path(), MAX_NOTE_BYTES).unwrap_or_default()).into_owned()
    }

    fn bytes(&self) -> Vec<u8> {
        GameFiles.read(&self.path, hammerite_data::limits::BYTES as u64).unwrap_or_default()
    }

    /// The note's third line signs it, since a download could be unpacked into the same folder.
    pub fn provenance(&self) -> Option<Provenance> {
        let note = self.note();
        let (original, signature) = (note.lines().next()?, note.lines().nth(2)?);
        let bytes = self.bytes();
        let is_signed = |provenance: &Provenance| {
            signature::verify(&[&bytes, original.as_bytes(), &[*provenance as u8]], signature)
        };
        [Provenance::Trusted, Provenance::New].into_iter().find(is_signed)
    }

    /// The path of the map that it is of, and the version of that file which was being edited.
    pub fn original(&self) -> (String, Option<Version>) {
        let note = self.note();
        let mut lines = note.lines();
        (lines.next().unwrap_or_default().to_owned(), lines.next().and_then(|version| version.parse().ok()))
    }

    pub fn write(&self, map: &Gd<HammeriteMap>, original: &str, version: Option<Version>) -> Result<(), String> {
        DirAccess::make_dir_recursive_absolute(&files::parent(&self.path));
        // Its WADs and images stay where they are, since it is recovered as the original.
        let options = WriteOptions { encoding: Encoding::Binary, keep_backup: false, overwrite: true, settings: None };
        data::write(Some(&map.clone().upcast()), &self.path, options).map_err(|failure| failure.text)?;
        let sign = |provenance: Provenance| signature::sign(&[&self.bytes(), original.as_bytes(), &[provenance as u8]]);
        let signature = Provenance::of(map).and_then(sign).unwrap_or_default();
        let version = version.map(|version| version.to_string()).unwrap_or_default();
        let note = format!("{original}\n{version}\n{signature}");
        crate::disk::write(&self.note_path(), note.as_bytes()).map_err(|failure| failure.text)
    }

    pub fn remove(&self) {
        for path in [self.path.clone(), self.note_path()].iter().filter(|path| crate::disk::exists(path)) {
            DirAccess::remove_absolute(path);
        }
    }
}
