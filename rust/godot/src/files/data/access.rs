//! Decides which of the game's resources a data file may load.

use std::cell::OnceCell;

use hammerite_data::File;
use hammerite_map::files;

use crate::disk::PROJECT;
use crate::settings::{BuildSettings, HammeriteMapSettings};
use crate::trust::is_within;
use crate::trust::resources::ResourceFile;

/// The default value is for an untrusted file, with the project's default settings.
#[derive(Clone, Default)]
pub struct Access {
    pub is_trusted: bool,
    /// The settings' `shared_dirs`. The project's are loaded only if they are needed.
    shared: OnceCell<Vec<String>>,
}

impl Access {
    pub fn new(is_trusted: bool) -> Self {
        Self { is_trusted, ..Self::default() }
    }

    pub fn sharing(folders: Vec<String>) -> Self {
        Self { is_trusted: false, shared: folders.into() }
    }

    /// A file under `res://` is trusted too, unless it holds an untrusted map.
    pub(super) fn for_file(self, file: &File, path: &str) -> Self {
        let is_games = || files::relative_to(PROJECT, path).is_some() && !file.has_untrusted_map();
        Self { is_trusted: self.is_trusted || is_games(), ..self }
    }

    pub(super) fn is_shared(&self, path: &str) -> bool {
        let of_project = || BuildSettings::new(&HammeriteMapSettings::project_default()).shared_folders;
        is_within(self.shared.get_or_init(of_project), path)
    }

    /// Whether `file` may be loaded from any folder, for a property that takes `classes`, which are separated by
    /// commas.
    pub(super) fn allows(file: &ResourceFile, classes: &str) -> bool {
        (file.is_any_of(classes) && !file.is_scene()) || file.is_plain_data()
    }
}
