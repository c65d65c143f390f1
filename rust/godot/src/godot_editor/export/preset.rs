//! Which files an export preset picks, by Godot's own rules.

use std::collections::BTreeSet;

use godot::classes::editor_export_preset::{ExportFilter, FileExportMode};
use godot::classes::{EditorExportPreset, ProjectSettings};
use godot::prelude::*;
use hammerite_map::files::{self, Files};

use crate::disk::{GameFiles, PROJECT, exists, resolve};
use crate::engine::convert;
use crate::engine::script::field;
use crate::godot_editor::project_files;

pub struct Preset {
    /// The resources that the preset's export mode picks.
    pub selected: Vec<String>,
    /// The selected resources, and the files that the include filter adds.
    pub picked: BTreeSet<String>,
    /// Whether Godot adds the dependencies of the selected resources.
    pub follows_dependencies: bool,
    /// Whether the preset starts from the whole project.
    pub takes_everything: bool,
    exclude_filter: Filter,
}

impl Preset {
    pub fn new(preset: &Gd<EditorExportPreset>) -> Self {
        let mode = preset.get_export_filter();
        let follows_dependencies =
            [ExportFilter::EXPORT_SELECTED_SCENES, ExportFilter::EXPORT_SELECTED_RESOURCES].contains(&mode);
        let ticked = BTreeSet::from_iter(convert::strings(&preset.get_files_to_export()));
        let is_selected = |(path, class): &(String, StringName)| match mode {
            ExportFilter::EXPORT_SELECTED_SCENES => ticked.contains(path) && *class == "PackedScene",
            ExportFilter::EXPORT_SELECTED_RESOURCES => ticked.contains(path),
            ExportFilter::EXCLUDE_SELECTED_RESOURCES => !ticked.contains(path),
            ExportFilter::EXPORT_CUSTOMIZED => customized_mode(preset, path) != FileExportMode::REMOVE,
            _ => true,
        };
        let mut selected: Vec<String> = project_files::all().into_iter().filter(is_selected).map(|it| it.0).collect();
        if follows_dependencies {
            selected.extend(autoloads());
        }
        let include_filter = Filter::new(&preset.get_include_filter());
        let included = files_on_disk().into_iter().filter(|path| include_filter.matches(path));
        Self {
            picked: selected.iter().cloned().chain(included).collect(),
            selected,
            follows_dependencies,
            takes_everything: [ExportFilter::EXPORT_ALL_RESOURCES, ExportFilter::EXCLUDE_SELECTED_RESOURCES]
                .contains(&mode),
            exclude_filter: Filter::new(&preset.get_exclude_filter()),
        }
    }

    pub fn excludes(&self, path: &str) -> bool {
        self.exclude_filter.matches(path)
    }
}

struct Filter(Vec<String>);

impl Filter {
    fn new(text: &GString) -> Self {
        Self(text.to_string().split(',').map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned).collect())
    }

    fn matches(&self, path: &str) -> bool {
        let spellings = [path, path.trim_start_matches(PROJECT)];
        self.0.iter().any(|pattern| spellings.iter().any(|path| GString::from(*path).matchn_glob(pattern)))
    }
}

/// The file's own mode, or else that of the nearest folder that has one.
fn customized_mode(preset: &Gd<EditorExportPreset>, path: &str) -> FileExportMode {
    let folders = path.rmatch_indices('/').map(|(index, _)| &path[..=index]);
    let mut modes = [path].into_iter().chain(folders).map(|path| preset.get_file_export_mode(path));
    modes.find(|mode| *mode != FileExportMode::NOT_CUSTOMIZED).unwrap_or(FileExportMode::NOT_CUSTOMIZED)
}

fn autoloads() -> Vec<String> {
    let project = ProjectSettings::singleton();
    let mut paths = Vec::new();
    for info in project.get_property_list().iter_shared() {
        let name: GString = field(&info, "name");
        if name.begins_with("autoload/") {
            paths.extend(convert::text_of(&project.get_setting(&name)).map(|it| resolve(it.trim_start_matches('*'))));
        }
    }
    paths.retain(|path| exists(path));
    paths
}

/// Every file in the folders that Godot looks at, resource or not.
pub fn files_on_disk() -> Vec<String> {
    // This limit stops the walk at a link that leads back to its own folder.
    const MAX_DEPTH: usize = 32;
    let (mut waiting, mut found) = (vec![(PROJECT.to_owned(), 0)], Vec::new());
    while let Some((folder, depth)) = waiting.pop() {
        let (names, folders) = GameFiles.list(&folder);
        found.extend(names.iter().map(|name| files::join(&folder, name)).filter(|path| exists(path)));
        let is_scanned =
            |it: &String| [".gdignore", "project.godot"].iter().all(|mark| !exists(&files::join(it, mark)));
        let folders = folders.iter().filter(|name| !name.starts_with('.') && depth < MAX_DEPTH);
        waiting.extend(folders.map(|name| files::join(&folder, name)).filter(is_scanned).map(|it| (it, depth + 1)));
    }
    found
}

/// Whether the author has chosen "Skip File" for it in the Import dock.
pub fn is_skipped(path: &str) -> bool {
    project_files::import_setting(path, "importer").as_deref() == Some("skip")
}

/// TrenchBroom keeps earlier versions of `start.map` as `autosave/start.1.map` and so on.
pub fn is_trenchbroom_backup(path: &str) -> bool {
    let number = path.strip_suffix(".map").map(files::extension);
    number.is_some_and(|number| number.parse::<u32>().is_ok()) && files::file_name(&files::parent(path)) == "autosave"
}
