//! Decides which of the game's resources an untrusted file may load. Loading a resource runs the `_init()` and the
//! `_static_init()` of its scripts, so all of this is decided without loading it.

use std::collections::HashSet;

use godot::classes::file_access::ModeFlags;
use godot::classes::{ClassDb, ConfigFile, FileAccess, ProjectSettings, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;
use hammerite_data::godot_resource::{self, HEADER_BYTES, Header};
use hammerite_map::files::{self, Files};

use crate::disk::{GameFiles, exists, resolve};
use crate::engine::convert;
use crate::engine::script::field;
use crate::trust::data_files;

/// Godot's own formats, any of which can hold a script.
const RESOURCE_EXTENSIONS: [&str; 2] = ["tres", "res"];
const CODE_EXTENSIONS: [&str; 5] = ["gd", "gdc", "gde", "cs", "gdextension"];
/// Classes with formats of their own, which have no header and no room for a script.
const PLAIN_CLASSES: [&str; 8] = [
    "Shader",
    "ShaderInclude",
    "JSON",
    "Translation",
    "VideoStream",
    "Texture2D",
    "HammeriteMap",
    "HammeritePrefabSet",
];

/// Whether the file is one of the formats that hold only a `class`.
fn is_format_of(class: &str, path: &str) -> bool {
    let extension = files::extension(path);
    let known = ResourceLoader::singleton().get_recognized_extensions_for_type(class);
    !RESOURCE_EXTENSIONS.contains(&extension.as_str()) && known.contains(&extension)
}

/// Whether the file is a script, judging only by its extension.
pub fn is_script(path: &str) -> bool {
    CODE_EXTENSIONS.contains(&files::extension(path).as_str()) || is_format_of("Script", path)
}

fn extends(class: &str, base: &str) -> bool {
    let classes = ClassDb::singleton();
    classes.class_exists(class) && classes.is_parent_class(class, base)
}

/// A script that has a `class_name`.
struct NamedScript {
    name: String,
    base: String,
    path: String,
}

fn named_scripts() -> Vec<NamedScript> {
    let describe = |info: VarDictionary| {
        let [name, base, path] = ["class", "base", "path"].map(|key| field::<GString>(&info, key).to_string());
        NamedScript { name, base, path }
    };
    ProjectSettings::singleton().get_global_class_list().iter_shared().map(describe).collect()
}

/// Returns `script` and the named scripts that it extends.
fn lineage<'a>(script: &'a NamedScript, all: &'a [NamedScript]) -> impl Iterator<Item = &'a NamedScript> {
    let base = |script: &&NamedScript| all.iter().find(|it| it.name == script.base);
    // The walk is bounded, because a project that is being edited may have a cycle.
    std::iter::successors(Some(script), base).take(all.len())
}

/// Reads an entry of the `.import` or `.remap` file at `path`.
fn remap_entry(path: &str, key: &str) -> Option<String> {
    let mut config = exists(path).then(ConfigFile::new_gd)?;
    let has_entry = config.load(path) == Error::OK && config.has_section_key("remap", key);
    has_entry.then(|| config.get_value("remap", key).to_string())
}

fn read_header(path: &str) -> Option<Header> {
    let mut file = FileAccess::open(path, ModeFlags::READ)?;
    let length = file.get_length() as i64;
    let start = file.get_buffer(length.min(HEADER_BYTES as i64));
    godot_resource::header(start.as_slice()).or_else(|| {
        // The table of a large compressed file's blocks comes before its header.
        let whole = start.as_slice().starts_with(b"RSCC").then(|| FileAccess::get_file_as_bytes(path))?;
        godot_resource::header(whole.as_slice())
    })
}

/// A file under `res://`, which has not been loaded.
pub struct ResourceFile {
    path: String,
    /// The file that Godot would really read: what `path` was imported or converted to.
    stored: String,
    /// This is `None` for a format that does not state its class.
    header: Option<Header>,
}

impl ResourceFile {
    pub fn at(path: &str) -> Self {
        let mut file = Self { path: path.to_owned(), stored: path.to_owned(), header: None };
        // Our own loaders take priority over any import.
        if data_files::is_source_path(path) || data_files::is_data_path(path) {
            return file;
        }
        let import = format!("{path}.import");
        if let Some(stored) = remap_entry(&format!("{path}.remap"), "path").or_else(|| remap_entry(&import, "path")) {
            file.stored = stored;
        }
        let imported_as = || remap_entry(&import, "type").map(|class| Header { class, ..Header::default() });
        file.header = read_header(&file.stored).or_else(imported_as);
        file
    }

    pub fn states_its_class(&self) -> bool {
        self.header.is_some()
    }

    /// Whether the resource is a `class`, which is one of the engine's or a `class_name`.
    pub fn is_a(&self, class: &str) -> bool {
        let Some(header) = &self.header else { return is_format_of(class, &self.path) };
        if ClassDb::singleton().class_exists(class) {
            return extends(&header.class, class);
        }
        self.is_of_script_class(|name| name == class)
    }

    /// Whether the `class_name` of the resource's script, or of one that this extends, `is_wanted`.
    pub fn is_of_script_class(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        let Some(header) = &self.header else { return false };
        let scripts = named_scripts();
        let by_path = scripts.iter().find(|script| Some(&script.path) == header.script_path.as_ref());
        let own = by_path.or_else(|| scripts.iter().find(|script| Some(&script.name) == header.script_class.as_ref()));
        own.is_some_and(|own| lineage(own, &scripts).any(|script| is_wanted(&script.name)))
    }

    pub fn is_script(&self) -> bool {
        is_script(&self.path) || self.is_a("Script")
    }

    pub fn is_scene(&self) -> bool {
        self.is_a("PackedScene")
    }

    /// Whether the resource is one of `classes`, which are separated by commas. `Resource` is too general to count.
    pub fn is_any_of(&self, classes: &str) -> bool {
        classes.split(',').map(str::trim).any(|class| is_specific(class) && self.is_a(class))
    }

    /// Whether the resource and its dependencies hold no scene and no script. The scripts of the classes that data
    /// files may make are allowed, and so are their bases.
    pub fn is_plain_data(&self) -> bool {
        self.is_free_of(&["Script", "PackedScene"])
    }

    /// The same, but it may be a scene or hold some, as a model does.
    pub fn has_no_script(&self) -> bool {
        self.is_free_of(&["Script"])
    }

    fn is_free_of(&self, classes: &[&str]) -> bool {
        let scripts = named_scripts();
        let allowed = scripts.iter().filter(|script| data_files::is_allowed(&script.name));
        let allowed: HashSet<&String> = allowed.flat_map(|it| lineage(it, &scripts)).map(|it| &it.path).collect();
        let (mut waiting, mut seen) = (vec![self.path.clone()], HashSet::new());
        while let Some(path) = waiting.pop() {
            if !seen.insert(path.clone()) || allowed.contains(&path) {
                continue;
            }
            if !Self::at(&path).holds_none_of(classes) {
                return false;
            }
            waiting.extend(dependencies(&path));
        }
        true
    }

    /// This checks only the file itself, and not its dependencies.
    fn holds_none_of(&self, classes: &[&str]) -> bool {
        if self.is_script() || classes.iter().any(|class| self.is_a(class)) {
            return false;
        }
        if read_header(&self.stored).is_none() {
            let is_imported_texture = self.header.is_some() && self.is_a("Texture");
            return is_imported_texture
                || data_files::is_data_path(&self.path)
                || PLAIN_CLASSES.iter().any(|class| self.is_a(class));
        }
        let bytes = GameFiles.read(&self.stored, u64::MAX).unwrap_or_default();
        let is_code = |class: &String| classes.iter().any(|base| extends(class, base));
        godot_resource::built_in_classes(&bytes).is_some_and(|built_in| !built_in.iter().any(is_code))
    }
}

/// Whether a key or a property of this class can hold only some resources.
pub fn is_specific(class: &str) -> bool {
    !["", "Resource", "RefCounted", "Object"].contains(&class)
}

/// The resources that loading `path` would load too.
pub fn dependencies(path: &str) -> Vec<String> {
    let mut loader = ResourceLoader::singleton();
    let entries = convert::strings(&loader.get_dependencies(path));
    // An entry is a path, or `uid::type::path`. A path may be relative to the file.
    let locate =
        |part: &str| if part.contains("://") { resolve(part) } else { files::join(&files::parent(path), part) };
    let existing = |entry: &String| {
        entry.split("::").filter(|part| !part.is_empty()).map(locate).find(|path| exists(path) || loader.exists(path))
    };
    entries.iter().filter_map(existing).collect()
}
