//! Which files a map's keys may name.

use godot::classes::ResourceLoader;
use godot::prelude::*;
use hammerite_map::files::{Files, Finder, ORIGINAL_KEY};
use hammerite_map::{Entity, Message, files};

use crate::files::{PROJECT, resolve};

/// Godot's own formats, any of which can hold a script.
const RESOURCE_EXTENSIONS: [&str; 2] = ["tres", "res"];
const CODE_EXTENSIONS: [&str; 5] = ["gd", "gdc", "gde", "cs", "gdextension"];
/// What a stranger's map may name outside the project: formats that hold no code.
const MEDIA_EXTENSIONS: [&str; 15] =
    ["png", "jpg", "jpeg", "webp", "tga", "bmp", "wal", "wad", "map", "vmf", "wav", "ogg", "mp3", "txt", "json"];

#[derive(Clone, Debug, Default)]
pub struct Trust {
    pub trusted: bool,
    /// The map's file; empty for one made in code.
    pub path: String,
    /// The map under `res://` that it is a copy of, from its [`ORIGINAL_KEY`].
    pub original: Option<String>,
    /// The settings' `shared_dirs`.
    pub shared: Vec<String>,
    /// The settings' other folders.
    pub folders: Vec<String>,
}

fn is_within(folders: &[String], path: &str) -> bool {
    folders.iter().any(|folder| files::relative_to(folder, path).is_some())
}

/// Whether the file is one of the formats that hold only a `class`.
fn is_format_of(class: &str, path: &str) -> bool {
    let extension = files::extension(path);
    let known = ResourceLoader::singleton().get_recognized_extensions_for_type(class);
    !RESOURCE_EXTENSIONS.contains(&extension.as_str()) && known.contains(&extension)
}

fn load(path: &str) -> Option<Gd<Resource>> {
    let mut loader = ResourceLoader::singleton();
    loader.exists(path).then(|| loader.load(path)).flatten()
}

/// An exported game has an imported file only as a resource.
fn exists(path: &str) -> bool {
    crate::files::exists(path) || (path.starts_with(PROJECT) && ResourceLoader::singleton().exists(path))
}

pub fn is_script(path: &str) -> bool {
    CODE_EXTENSIONS.contains(&files::extension(path).as_str()) || is_format_of("Script", path)
}

impl Trust {
    pub fn read_from(&mut self, path: &str) {
        (self.trusted, self.path) = (files::relative_to(PROJECT, path).is_some(), path.to_owned());
    }

    /// Takes up the [`ORIGINAL_KEY`] of `world`. Any map may reach `res://`, so that gives it nothing new.
    pub fn follow_world(&mut self, world: &Entity) {
        let original = world.properties.get(ORIGINAL_KEY).map(|path| files::normalise(path.trim()));
        self.original = original.filter(|path| files::relative_to(PROJECT, path).is_some());
    }

    /// Finds the files that the map may name, in its own folder and in `folders`.
    pub fn finder<'a>(&self, files: &'a dyn Files, folders: &[String]) -> Finder<'a> {
        let mut finder = Finder::new(files, &self.path, folders, self.trusted);
        finder.original.clone_from(&self.original);
        finder
    }

    /// Whether it came from a file or from text that the game does not vouch for.
    pub fn is_foreign(&self) -> bool {
        !self.trusted && !self.path.is_empty()
    }

    /// The path that a key's text stands for: beside the map if it is there, else in the project.
    pub fn file(&self, text: &str) -> Result<String, String> {
        let text = text.trim();
        let maps =
            [&self.path].into_iter().chain(&self.original).filter(|map| map.contains('/') && !text.contains("://"));
        let mut beside = maps.map(|map| files::join(&files::parent(map), text));
        let path = beside.find(|path| exists(path)).unwrap_or_else(|| resolve(text));
        self.check(&path).map(|()| path)
    }

    fn check(&self, path: &str) -> Result<(), String> {
        let in_project = files::relative_to(PROJECT, path).is_some();
        let own = (!self.path.is_empty()).then(|| files::parent(&self.path));
        let refusal = if self.trusted {
            return Ok(());
        } else if is_script(path) || path.contains("::") {
            "is a script, or part of another file"
        } else if in_project && is_format_of("PackedScene", path) && !is_within(&self.shared, path) {
            "is a scene outside the settings' shared_dirs"
        } else if in_project && self.holds_code(path) {
            "is a script, or a scene outside the settings' shared_dirs"
        } else if in_project {
            return Ok(());
        } else if !(is_within(own.as_slice(), path) || is_within(&self.folders, path) || is_within(&self.shared, path))
        {
            "is outside the folders that it may use"
        } else if !MEDIA_EXTENSIONS.contains(&files::extension(path).as_str()) {
            "is outside the project, and is no image, sound or text"
        } else {
            return Ok(());
        };
        Err(format!("the map is not trusted, and {} {refusal}", Message::quote(path)))
    }

    /// Only loading tells what a `.res` holds, and an exported game does not know that a `.glb` is a scene.
    fn holds_code(&self, path: &str) -> bool {
        let resource = (!MEDIA_EXTENSIONS.contains(&files::extension(path).as_str())).then(|| load(path)).flatten();
        resource.is_some_and(|resource| self.bars(&resource, path))
    }

    /// The game's own resource that a key's text names.
    pub fn resource(&self, text: &str) -> Result<Gd<Resource>, String> {
        let path = self.file(text)?;
        let quoted = Message::quote(&path);
        if files::relative_to(PROJECT, &path).is_none() {
            return Err(format!("{quoted} is not under {PROJECT}"));
        }
        let resource = load(&path).ok_or_else(|| format!("{quoted} was not found"))?;
        // A file with a medium's extension may have been imported as anything.
        if !self.trusted && self.bars(&resource, &path) {
            return Err(format!("the map is not trusted, and {quoted} is a script, or a scene outside shared_dirs"));
        }
        Ok(resource)
    }

    fn bars(&self, resource: &Gd<Resource>, path: &str) -> bool {
        resource.is_class("Script") || (resource.is_class("PackedScene") && !is_within(&self.shared, path))
    }
}
