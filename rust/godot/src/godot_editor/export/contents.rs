//! Finds the maps among a preset's files, and everything that those maps need.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use godot::classes::{ClassDb, FileAccess, ResourceLoader};
use godot::prelude::*;
use hammerite_map::files::archive;
use hammerite_map::{Document, files};

use super::preset::{self, Preset};
use super::{levels, source_code};
use crate::disk::{GameFiles, PROJECT, exists, on_disk, resolve};
use crate::document::HammeriteMap;
use crate::engine::scheduler::{Scheduler, block_on};
use crate::engine::script;
use crate::files::data::{self, cache, light_file};
use crate::files::sounds;
use crate::files::{map_file, needs};
use crate::godot_editor::project_files::{self, MAP_CLASS, is_map, resource_class};
use crate::settings::{BuildSettings, HammeriteMapSettings, project};
use crate::trust::Trust;
use crate::trust::resources;

/// Texture formats that a level decodes itself, even if an addon imports them.
const PALETTED: [&str; 4] = ["wad", "wal", "lmp", "pcx"];
/// The addon's folders that a game does not use.
const EDITOR_FOLDERS: [&str; 2] = ["godot_editor/", "icons/"];

type Settings = Gd<HammeriteMapSettings>;

#[derive(Default)]
pub struct Contents {
    /// Files to pack as they are: the source of each, by its path in the game.
    pub raw_files: BTreeMap<String, String>,
    /// Resources for Godot to export. Only a preset that follows dependencies gets any.
    pub resources: BTreeSet<String>,
    pub warnings: BTreeSet<String>,
}

impl Contents {
    pub fn gather(preset: &Preset) -> Self {
        let mut walk = Walk::new(preset);
        if preset.takes_everything {
            // Settings made by a script, and players' maps, may name any of them.
            for path in preset::files_on_disk().iter().filter(|path| is_paletted(path)) {
                walk.pack(path);
            }
        }
        for path in &preset.picked {
            if is_paletted(path) {
                walk.pack(path);
            } else if !(is_map(path) && (preset::is_skipped(path) || preset::is_trenchbroom_backup(path))) {
                walk.enqueue(path);
            }
        }
        walk.finish()
    }
}

fn is_paletted(path: &str) -> bool {
    PALETTED.contains(&files::extension(path).as_str())
}

fn is_imported_texture(path: &str) -> bool {
    let is_texture = |class: String| ClassDb::singleton().is_parent_class(&class, "Texture2D");
    !is_paletted(path) && resource_class(path).is_some_and(is_texture)
}

fn text_of_file(path: &str) -> String {
    FileAccess::get_file_as_string(path).to_string()
}

/// Loads a map that is saved in one of Godot's own resource formats.
fn load_map_resource(path: &str) -> Option<Gd<HammeriteMap>> {
    ResourceLoader::singleton().load(path)?.try_cast().ok()
}

struct Walk<'a> {
    preset: &'a Preset,
    contents: Contents,
    global_classes: HashMap<String, String>,
    seen: HashSet<String>,
    waiting: Vec<String>,
    /// Maps are visited last, once the scenes have shown which settings each is built with.
    waiting_maps: Vec<String>,
    maps_in_scenes: HashSet<String>,
    /// The project's default settings, and those of each level, into which a script may load any map.
    script_settings: Vec<Settings>,
    uses_hammerite: bool,
}

impl<'a> Walk<'a> {
    fn new(preset: &'a Preset) -> Self {
        Self {
            preset,
            contents: Contents::default(),
            global_classes: source_code::global_classes(),
            seen: HashSet::new(),
            waiting: Vec::new(),
            waiting_maps: Vec::new(),
            maps_in_scenes: HashSet::new(),
            script_settings: vec![HammeriteMapSettings::project_default()],
            uses_hammerite: false,
        }
    }

    fn finish(mut self) -> Contents {
        self.visit_all();
        if !self.uses_hammerite {
            // Without its maps and classes, a game is exported as Godot alone would export it.
            self.contents.resources.clear();
        } else if self.preset.follows_dependencies {
            self.need(&resolve(&project::default_settings_path()));
            self.visit_all();
            self.add_addon();
        }
        self.contents
    }

    fn visit_all(&mut self) {
        loop {
            if let Some(path) = self.waiting.pop() {
                self.visit(&path);
            } else if let Some(path) = self.waiting_maps.pop() {
                self.visit_map(&path);
            } else {
                return;
            }
        }
    }

    /// Adds the library, the stock entities and the in-game editor, none of which a scene names as a dependency.
    fn add_addon(&mut self) {
        let Some(addon) = project_files::extension_file().map(|path| files::parent(&path)) else { return };
        for (path, _) in project_files::all() {
            let Some(name) = files::relative_to(&addon, &path) else { continue };
            if resource_class(&path).is_some() && !EDITOR_FOLDERS.iter().any(|folder| name.starts_with(folder)) {
                self.contents.resources.insert(path);
            }
        }
    }

    fn pack_as(&mut self, source: &str, path: &str) {
        if !self.preset.excludes(path) {
            self.contents.raw_files.entry(path.to_owned()).or_insert_with(|| source.to_owned());
        }
    }

    fn pack(&mut self, path: &str) {
        self.pack_as(path, path);
    }

    fn enqueue(&mut self, path: &str) {
        if !self.preset.excludes(path) && self.seen.insert(path.to_owned()) {
            self.waiting.push(path.to_owned());
        }
    }

    /// Adds a file of the project to the export, unless the preset excludes it.
    fn need(&mut self, path: &str) {
        if !path.starts_with(PROJECT) || !exists(path) {
            return;
        }
        if resource_class(path).is_none() {
            self.pack(path);
        } else if self.preset.follows_dependencies {
            self.contents.resources.insert(path.to_owned());
        } else if !self.preset.picked.contains(path) {
            return;
        }
        self.enqueue(path);
    }

    fn visit(&mut self, path: &str) {
        let (extension, class) = (files::extension(path), resource_class(path).unwrap_or_default());
        if is_paletted(path) {
            return self.pack(path);
        }
        if is_map(path) || data::is_data_path(path) || class == MAP_CLASS {
            self.waiting_maps.push(path.to_owned());
        }
        match extension.as_str() {
            "scn" => self.visit_scene(path),
            "tscn" if text_of_file(path).contains(MAP_CLASS) => self.visit_scene(path),
            _ => {}
        }
        // Otherwise the preset has already picked every resource that it wants.
        if self.preset.follows_dependencies || class.is_empty() {
            self.need_dependencies(path, &extension);
        }
    }

    fn need_dependencies(&mut self, path: &str, extension: &str) {
        let is_text = ["gd", "cs", "tscn", "tres", "gdshader", "gdshaderinc"].contains(&extension);
        let text = if is_text { text_of_file(path) } else { String::new() };
        self.uses_hammerite |= text.contains("Hammerite");
        let dependencies = match extension {
            "gd" => source_code::script_uses(path, &text, &self.global_classes).required,
            "gdshader" | "gdshaderinc" => source_code::shader_includes(path, &text),
            "map" | "vmf" => Vec::new(),
            _ => resources::dependencies(path),
        };
        for dependency in dependencies {
            self.need(&dependency);
        }
    }

    fn visit_scene(&mut self, scene: &str) {
        let survey = levels::survey_scene(scene);
        self.uses_hammerite |= survey.has_hammerite_nodes;
        for level in survey.levels {
            if !self.script_settings.iter().any(|known| levels::are_alike(known, &level.settings)) {
                self.script_settings.push(level.settings.clone());
            }
            let Some(map) = level.map else { continue };
            if map.is_built_in() {
                let (document, trust) = (map.bind().document(), map.bind().store().trust());
                self.need_for_build(scene, &document, &trust, &level.settings);
                self.check_light(scene, &map.duplicate_resource(), &[level.settings]);
                continue;
            }
            let path = map.get_path().to_string();
            self.need(&path);
            if self.seen.contains(&path) {
                self.need_for_builds(&path, std::slice::from_ref(&level.settings));
                self.check_light_of_file(&path, &[level.settings]);
                self.maps_in_scenes.insert(path);
            }
        }
    }

    /// Visits a map, or any other data file, which may hold maps.
    fn visit_map(&mut self, path: &str) {
        self.uses_hammerite = true;
        if is_map(path) {
            self.pack(path);
        }
        for beside in [light_file::path_beside(path), cache::path_beside(path)].into_iter().flatten() {
            if exists(&beside) {
                self.pack(&beside);
            }
        }
        if data::is_data_path(path) {
            for class in data::survey::classes(path) {
                if let Some(script) = self.global_classes.get(&class).cloned() {
                    self.need(&script);
                }
            }
        }
        if self.maps_in_scenes.contains(path) {
            self.need_for_builds(path, &[HammeriteMapSettings::project_default()]);
        } else {
            let settings = self.script_settings.clone();
            self.need_for_builds(path, &settings);
            self.check_light_of_file(path, &settings);
        }
    }

    fn need_for_builds(&mut self, path: &str, all_settings: &[Settings]) {
        let documents = if data::is_data_path(path) {
            data::survey::documents(path).map_err(|failure| failure.text)
        } else if is_map(path) {
            hammerite_map::read(&GameFiles, path).map(|read| vec![read.document]).map_err(|error| error.to_string())
        } else {
            Ok(Vec::from_iter(load_map_resource(path).map(|map| map.bind().document())))
        };
        let documents = documents.unwrap_or_else(|error| {
            self.contents.warnings.insert(error);
            Vec::new()
        });
        let mut trust = Trust::default();
        trust.read_from(path);
        for document in &documents {
            for settings in all_settings {
                self.need_for_build(path, document, &trust, settings);
            }
        }
    }

    /// `map` is the path of the file that holds `document`.
    fn need_for_build(&mut self, map: &str, document: &Document, trust: &Trust, settings: &Settings) {
        let settings = BuildSettings::new(settings);
        let needs = needs::all(document, trust, &settings);
        let sound_files = needs.sounds(&settings);
        for file in sound_files.iter().filter(|file| file.starts_with(PROJECT) && sounds::has_cue(file)) {
            self.pack(file);
        }
        for file in &needs.files {
            let archive = archive::holder_of(file);
            if !file.starts_with(PROJECT) {
                self.need_from_outside(map, archive.unwrap_or(file));
            } else if archive.is_some_and(|it| self.preset.picked.contains(it) || self.preset.excludes(it)) {
                // The preset's filters have chosen for the whole archive.
            } else if is_imported_texture(file) {
                self.need(file);
            } else {
                self.pack(file);
            }
        }
        for file in needs.named_files().iter().chain(&needs.materials).chain(&sound_files) {
            if file.starts_with(PROJECT) {
                self.need(file);
            } else if !file.starts_with("user://") {
                self.warn_of_outside_file(map, file);
            }
        }
        if self.preset.follows_dependencies {
            for file in needs.type_files() {
                self.need_entity_file(&file);
            }
        }
    }

    /// An entity's script may also load resources as it runs, and its keys' defaults may name some.
    fn need_entity_file(&mut self, path: &str) {
        self.need(path);
        let script = ResourceLoader::singleton().load(path).and_then(|it| it.try_cast().ok());
        for script in script.iter().flat_map(script::lineage) {
            let (path, source) = (script.get_path().to_string(), script.get_source_code().to_string());
            for file in source_code::script_uses(&path, &source, &self.global_classes).mentioned {
                if is_paletted(&file) || resource_class(&file).is_some() {
                    self.need(&file);
                }
            }
        }
    }

    /// A WAD named by a path of the author's machine is also looked for beside the map, with its palette.
    fn need_from_outside(&mut self, map: &str, file: &str) {
        let beside = files::join(&files::parent(map), files::file_name(file));
        let is_taken = exists(&beside) && files::normalise(&on_disk(&beside)) != file;
        if is_paletted(file) && !is_taken {
            self.pack_as(file, &beside);
        } else {
            self.warn_of_outside_file(map, file);
        }
    }

    fn warn_of_outside_file(&mut self, map: &str, file: &str) {
        let text = format!("{map} needs {file}, which is not packed: name it by a path within the project");
        self.contents.warnings.insert(text);
    }

    /// Reads the map from its file, because that is what is packed. An open scene may hold a later bake.
    fn check_light_of_file(&mut self, path: &str, all_settings: &[Settings]) {
        let map = match light_file::path_beside(path) {
            Some(light) if !exists(&light) => None,
            _ if is_map(path) => {
                block_on(map_file::load(path, Default::default(), &mut Default::default(), &Scheduler::default()))
                    .ok()
                    .map(|(map, _)| map)
            }
            _ if data::is_data_path(path) => None,
            _ => load_map_resource(path).map(|map| map.duplicate_resource()),
        };
        if let Some(map) = map {
            self.check_light(path, &map, all_settings);
        }
    }

    /// `all_settings` are those that the game may build the map with.
    fn check_light(&mut self, path: &str, map: &Gd<HammeriteMap>, all_settings: &[Settings]) {
        if all_settings.iter().all(|settings| levels::is_light_out_of_date(map, settings)) {
            let text = format!("{path} has changed since its light was baked. Press Bake Light, and export again.");
            self.contents.warnings.insert(text);
        }
    }
}
