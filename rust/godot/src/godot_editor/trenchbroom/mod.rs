//! A game folder for TrenchBroom, and the FGDs of other map editors.

mod folder;
mod game;
mod images;
mod models;
mod plugin;

use godot::classes::ProjectSettings;
use godot::global::Error;
use godot::prelude::*;
use hammerite_map::{files, trenchbroom};

use self::folder::Folder;
use crate::disk;
use crate::engine::{Failure, convert};
use crate::settings::{BuildSettings, HammeriteMapSettings};

/// Writes the game folder that lets TrenchBroom edit this project's maps.
///
/// Use it from a script. In the Godot editor, Project > Tools writes the same folder, and then keeps its entities up to
/// date.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct HammeriteTrenchBroom {
    /// The game's name in TrenchBroom. The default is the project's name.
    #[var]
    #[init(val = project_name())]
    game_name: GString,
    /// TrenchBroom's `games` folder. The default is the folder that an installed TrenchBroom reads on this system.
    #[var]
    #[init(val = installed_games_dir())]
    games_dir: GString,
    /// The settings that give the scale, the textures and the palette. If this is null, the project's default settings
    /// are used.
    #[var]
    settings: Option<Gd<HammeriteMapSettings>>,
    /// Why the last write failed. It is empty after a success.
    #[var(no_set)]
    error: GString,
    /// A message for each thing that the last write could not make available to TrenchBroom.
    #[var(no_set)]
    warnings: PackedStringArray,
}

fn project_name() -> GString {
    let name = ProjectSettings::singleton().get_setting("application/config/name");
    GString::from(&convert::text_of(&name).unwrap_or_default())
}

fn installed_games_dir() -> GString {
    GString::from(&trenchbroom::installed_games_folder())
}

#[godot_api]
impl HammeriteTrenchBroom {
    /// Returns the folder that is written. It is in `games_dir`, and is named after `game_name`, changed to be a valid
    /// file name.
    #[func]
    fn get_folder(&self) -> GString {
        let games = disk::resolve(&self.games_dir.to_string());
        let folder = files::join(&games, &trenchbroom::safe_name(&self.game_name.to_string()));
        if games.is_empty() { GString::new() } else { GString::from(&folder) }
    }

    /// Writes the game's configuration, its icon, the tool textures, and everything that `write_entities` writes. It
    /// refuses a folder that has a `GameConfig.cfg` which Hammerite did not write.
    #[func(gd_self)]
    fn write_game(this: Gd<Self>) -> Error {
        let name = this.bind().game_name.to_string();
        Self::write(this, |folder, settings| {
            folder.check_ownership()?;
            game::write_entities(folder, settings)?;
            game::write_config(folder, settings, &name)
        })
    }

    /// Writes only the FGDs and the entities' models.
    #[func(gd_self)]
    fn write_entities(this: Gd<Self>) -> Error {
        Self::write(this, game::write_entities)
    }
}

impl HammeriteTrenchBroom {
    fn write(mut this: Gd<Self>, job: impl FnOnce(&mut Folder, &BuildSettings) -> Result<(), Failure>) -> Error {
        let (path, settings) = (this.bind().get_folder().to_string(), this.bind().settings.clone());
        let settings = BuildSettings::new(&settings.unwrap_or_else(HammeriteMapSettings::project_default));
        let mut folder = Folder::new(path);
        let failure = job(&mut folder, &settings).err();
        let mut this = this.bind_mut();
        this.warnings = convert::packed(&folder.warnings);
        this.error = failure.as_ref().map(|failure| GString::from(&failure.text)).unwrap_or_default();
        failure.map_or(Error::OK, |failure| failure.code)
    }
}
