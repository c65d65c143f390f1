//! A game folder for TrenchBroom, a game pack for NetRadiant, and the FGDs of other map editors.

mod folder;
mod images;
mod models;
mod netradiant;
mod netradiant_files;
mod plugin;
mod trenchbroom;
mod trenchbroom_files;

use godot::classes::ProjectSettings;
use godot::global::Error;
use godot::prelude::*;
use hammerite_map::files;

use self::folder::Folder;
use crate::disk;
use crate::engine::{Failure, convert};
use crate::settings::{BuildSettings, HammeriteMapSettings};

#[derive(Clone, Copy, PartialEq)]
enum MapEditor {
    TrenchBroom,
    NetRadiant,
}

/// What is written for a game.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Everything,
    Entities,
}

struct Game {
    editor: MapEditor,
    name: String,
    /// The folder in which the map editor keeps its games.
    games_dir: String,
    /// `None` stands for the project's default settings.
    settings: Option<Gd<HammeriteMapSettings>>,
}

/// How a write has ended.
struct Report {
    code: Error,
    error: GString,
    warnings: PackedStringArray,
}

fn project_name() -> GString {
    let name = ProjectSettings::singleton().get_setting("application/config/name");
    GString::from(&convert::text_of(&name).unwrap_or_default())
}

impl MapEditor {
    fn installed_games_dir(self) -> GString {
        GString::from(&match self {
            Self::TrenchBroom => hammerite_map::trenchbroom::installed_games_folder(),
            Self::NetRadiant => hammerite_map::netradiant::installed_packs_folder(),
        })
    }
}

impl Game {
    /// It is empty if `games_dir` is.
    fn folder(&self) -> String {
        let name = match self.editor {
            MapEditor::TrenchBroom => hammerite_map::trenchbroom::safe_name(&self.name),
            MapEditor::NetRadiant => hammerite_map::netradiant::pack_name(&self.name),
        };
        let games = disk::resolve(&self.games_dir);
        if games.is_empty() { games } else { files::join(&games, &name) }
    }

    fn write_to(&self, folder: &mut Folder, part: Part) -> Result<(), Failure> {
        let settings = BuildSettings::new(&self.settings.clone().unwrap_or_else(HammeriteMapSettings::project_default));
        match (self.editor, part) {
            (MapEditor::TrenchBroom, Part::Everything) => trenchbroom_files::write_game(folder, &settings, &self.name),
            (MapEditor::TrenchBroom, Part::Entities) => trenchbroom_files::write_entities(folder, &settings),
            (MapEditor::NetRadiant, Part::Everything) => netradiant_files::write_game(folder, &settings, &self.name),
            (MapEditor::NetRadiant, Part::Entities) => netradiant_files::write_entities(folder, &settings),
        }
    }

    fn write(&self, part: Part) -> Report {
        let mut folder = Folder::new(self.folder());
        let failure = self.write_to(&mut folder, part).err();
        Report {
            code: failure.as_ref().map_or(Error::OK, |failure| failure.code),
            error: failure.map(|failure| GString::from(&failure.text)).unwrap_or_default(),
            warnings: convert::packed(&folder.warnings),
        }
    }
}
