use godot::global::Error;
use godot::prelude::*;

use super::{Game, MapEditor, Part, project_name};
use crate::settings::HammeriteMapSettings;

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
    #[init(val = MapEditor::TrenchBroom.installed_games_dir())]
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

#[godot_api]
impl HammeriteTrenchBroom {
    /// Returns the folder that is written. It is in `games_dir`, and is named after `game_name`, changed to be a valid
    /// file name.
    #[func]
    fn get_folder(&self) -> GString {
        GString::from(&self.game().folder())
    }

    /// Writes the game's configuration, its icon, the tool textures, and everything that `write_entities` writes. It
    /// refuses a folder that has a `GameConfig.cfg` which Hammerite did not write.
    #[func(gd_self)]
    fn write_game(this: Gd<Self>) -> Error {
        Self::write(this, Part::Everything)
    }

    /// Writes only the FGDs and the entities' models.
    #[func(gd_self)]
    fn write_entities(this: Gd<Self>) -> Error {
        Self::write(this, Part::Entities)
    }
}

impl HammeriteTrenchBroom {
    fn game(&self) -> Game {
        let (name, games_dir) = (self.game_name.to_string(), self.games_dir.to_string());
        Game { editor: MapEditor::TrenchBroom, name, games_dir, settings: self.settings.clone() }
    }

    fn write(mut this: Gd<Self>, part: Part) -> Error {
        let game = this.bind().game();
        let (report, mut this) = (game.write(part), this.bind_mut());
        (this.error, this.warnings) = (report.error, report.warnings);
        report.code
    }
}
