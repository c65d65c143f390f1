//! Whether a map is trusted, and which files its keys may name.

pub mod data_files;
pub mod levels;
pub mod resources;

use std::sync::Arc;

use godot::classes::ResourceLoader;
use godot::prelude::*;
use hammerite_map::files::{self, Files, Finder, ORIGINAL_KEY, UNTRUSTED_MAP_KEY};
use hammerite_map::{Entity, Message, Warnings};

use self::resources::ResourceFile;
use crate::disk::{self, GameFiles, PROJECT, load_if_exists, resolve};

/// The formats that an untrusted map may name outside the project. None of them can hold code.
pub const MEDIA_EXTENSIONS: [&str; 15] =
    ["png", "jpg", "jpeg", "webp", "tga", "bmp", "wal", "wad", "map", "vmf", "wav", "ogg", "mp3", "txt", "json"];

#[derive(Clone, Debug, Default)]
pub struct Trust {
    pub trusted: bool,
    /// Whether the map was read with an [`UNTRUSTED_MAP_KEY`].
    is_marked: bool,
    /// The map's file. It is empty for a map that was made in code.
    pub path: String,
    /// The map under `res://` that this one is a copy of, from its [`ORIGINAL_KEY`].
    pub original: Option<String>,
    /// The settings' `shared_dirs`.
    pub shared: Vec<String>,
    /// The settings' other folders.
    pub folders: Vec<String>,
}

pub fn is_within(folders: &[String], path: &str) -> bool {
    folders.iter().any(|folder| files::relative_to(folder, path).is_some())
}

fn is_special(path: &str) -> bool {
    cfg!(windows) && files::is_special_on_windows(path)
}

/// An exported game has an imported file only as a resource.
fn exists(path: &str) -> bool {
    disk::exists(path) || (path.starts_with(PROJECT) && ResourceLoader::singleton().exists(path))
}

impl Trust {
    pub fn read_from(&mut self, path: &str) {
        (self.trusted, self.path) = (files::relative_to(PROJECT, path).is_some(), path.to_owned());
    }

    /// Returns a trust with the same folders, for something that came from the untrusted file at `path`.
    pub fn for_untrusted_file(&self, path: String) -> Self {
        Self { trusted: false, path, ..self.clone() }
    }

    /// Applies the [`UNTRUSTED_MAP_KEY`] and the [`ORIGINAL_KEY`] of a `world` that has just been read.
    pub fn follow_world(&mut self, world: &Entity) {
        let was_marked = std::mem::replace(&mut self.is_marked, world.properties.get(UNTRUSTED_MAP_KEY).is_some());
        match (was_marked, self.is_marked) {
            (false, true) => self.trusted = false,
            // The author has erased the key from the file.
            (true, false) => self.trusted |= self.is_in_project(),
            _ => {}
        }
        // Any map may read from `res://`, so this key gives a map no new access.
        let original = world.properties.get(ORIGINAL_KEY).map(|path| files::normalise(path.trim()));
        self.original = original.filter(|path| files::relative_to(PROJECT, path).is_some());
    }

    fn is_in_project(&self) -> bool {
        files::relative_to(PROJECT, &self.path).is_some()
    }

    /// Whether a copy in the project has to be given the [`UNTRUSTED_MAP_KEY`]. A map that was read from there with
    /// the key still has it, unless the author has erased it to vouch for the map.
    fn needs_mark(&self) -> bool {
        self.is_from_untrusted_file() && !(self.is_marked && self.is_in_project())
    }

    /// Sets or erases the [`UNTRUSTED_MAP_KEY`] in the copy of the map's `world` that is being saved.
    pub fn mark(&self, world: &mut Arc<Entity>, is_for_project: bool) {
        if is_for_project && self.needs_mark() {
            Arc::make_mut(world).properties.set(UNTRUSTED_MAP_KEY, "1");
        } else if self.trusted && self.is_marked {
            Arc::make_mut(world).properties.remove(UNTRUSTED_MAP_KEY);
        }
    }

    /// Tells the author how to vouch for a map that has been saved to `path` in the project.
    pub fn warn_of_mark(&self, path: &str, warnings: &mut Warnings) {
        if self.needs_mark() {
            let text = format!(
                "the map is not trusted, and stays so: to vouch for it, open this file and erase worldspawn's key \
                 {UNTRUSTED_MAP_KEY}"
            );
            warnings.add(path, 0, text);
        }
    }

    /// Returns a finder for the files that the map may name, in its own folder and in `folders`.
    pub fn finder<'a>(&self, files: &'a dyn Files, folders: &[String]) -> Finder<'a> {
        let mut finder = Finder::new(files, &self.path, folders, self.trusted);
        finder.original.clone_from(&self.original);
        finder
    }

    /// Whether the map came from a file or from text that the game does not vouch for.
    pub fn is_from_untrusted_file(&self) -> bool {
        !self.trusted && !self.path.is_empty()
    }

    /// Resolves the path in a key's text: beside the map if the file is there, and otherwise in the project.
    pub fn file(&self, text: &str) -> Result<String, String> {
        let text = text.trim();
        let maps =
            [&self.path].into_iter().chain(&self.original).filter(|map| map.contains('/') && !text.contains("://"));
        let mut beside = maps.map(|map| files::join(&files::parent(map), text));
        // Even looking for a file connects to the server of a network path, so that comes after the check of its place.
        let path = beside.find(|path| self.may_look_for(path) && exists(path)).unwrap_or_else(|| resolve(text));
        self.check(&path).map(|()| path)
    }

    fn own_folder(&self) -> String {
        if self.path.is_empty() { String::new() } else { files::parent(&self.path) }
    }

    fn game_folders(&self) -> Vec<String> {
        [&self.folders[..], &self.shared].concat()
    }

    fn may_look_for(&self, path: &str) -> bool {
        let folders = [vec![PROJECT.to_owned(), self.own_folder()], self.game_folders()].concat();
        self.trusted || (is_within(&folders, path) && !is_special(path))
    }

    fn check(&self, path: &str) -> Result<(), String> {
        match self.reason_to_refuse(path) {
            Some(reason) => Err(refuse(path, reason)),
            None => Ok(()),
        }
    }

    fn reason_to_refuse(&self, path: &str) -> Option<&'static str> {
        if self.trusted {
            return None;
        }
        if resources::is_script(path) || path.contains("::") {
            return Some("is a script, or part of another file");
        }
        if is_special(path) {
            return Some("is a name that Windows reserves");
        }
        if files::relative_to(PROJECT, path).is_some() {
            let file = ResourceFile::at(path);
            if file.is_script() {
                return Some("is a script");
            }
            let is_unshared_scene = file.is_scene() && !is_within(&self.shared, path);
            return is_unshared_scene.then_some("is a scene outside the settings' shared_dirs");
        }
        if !self.may_look_for(path) {
            Some("is outside the folders that it may use")
        } else if !MEDIA_EXTENSIONS.contains(&files::extension(path).as_str()) {
            Some("is outside the project, and is no image, sound or text")
        } else if files::leaves_map_folder(&GameFiles, &self.own_folder(), &self.game_folders(), path) {
            Some("goes through a link that leads outside the folders that it may use")
        } else {
            None
        }
    }

    /// Loads the game's resource that a key's text names. `classes` are those that the key takes, separated by commas.
    pub fn resource(&self, text: &str, classes: &str) -> Result<Gd<Resource>, String> {
        let path = self.file(text)?;
        let quoted = Message::quote(&path);
        if files::relative_to(PROJECT, &path).is_none() {
            return Err(format!("{quoted} is not under {PROJECT}"));
        }
        if !self.trusted && ResourceLoader::singleton().exists(&path) {
            let file = ResourceFile::at(&path);
            if !file.is_any_of(classes) {
                if classes.split(',').all(|class| resources::is_specific(class.trim())) {
                    return Err(format!("{} is not a {classes}", Message::quote(text)));
                }
                if !is_within(&self.shared, &path) && !file.is_plain_data() {
                    return Err(refuse(&path, "uses a script or a scene, and is outside the settings' shared_dirs"));
                }
            }
        }
        load_if_exists(&path).ok_or_else(|| format!("{quoted} was not found"))
    }
}

fn refuse(path: &str, reason: &str) -> String {
    format!("the map is not trusted, and {} {reason}", Message::quote(path))
}
