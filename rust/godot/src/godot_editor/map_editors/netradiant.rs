use godot::global::Error;
use godot::prelude::*;

use super::{Game, MapEditor, Part, project_name};
use crate::settings::HammeriteMapSettings;

/// Writes the game pack that lets NetRadiant edit this project's maps.
///
/// Use it from a script. In the Godot editor, Project > Tools writes the same pack, and then keeps its entities up to
/// date.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct HammeriteNetRadiant {
    /// The game's name in NetRadiant. The default is the project's name.
    #[var]
    #[init(val = project_name())]
    game_name: GString,
    /// NetRadiant's `gamepacks` folder. On Linux, the default is the one that Debian's NetRadiant reads.
    #[var]
    #[init(val = MapEditor::NetRadiant.installed_games_dir())]
    games_dir: GString,
    /// The settings that give the scale and the textures. If this is null, the project's default settings are used.
    #[var]
    settings: Option<Gd<HammeriteMapSettings>>,
    /// Why the last write failed. It is empty after a success.
    #[var(no_set)]
    error: GString,
    /// A message for each thing that the last write could not make available to NetRadiant.
    #[var(no_set)]
    warnings: PackedStringArray,
}

#[godot_api]
impl HammeriteNetRadiant {
    /// Returns the pack's folder, which is in `games_dir`. The game's own file is in `games` beside it.
    #[func]
    fn get_folder(&self) -> GString {
        GString::from(&self.game().folder())
    }

    /// Writes the game's file, its entities and the tool textures. It refuses to replace a game that Hammerite did not
    /// write.
    #[func(gd_self)]
    fn write_game(mut this: Gd<Self>) -> Error {
        let game = this.bind().game();
        let (report, mut this) = (game.write(Part::Everything), this.bind_mut());
        (this.error, this.warnings) = (report.error, report.warnings);
        report.code
    }
}

impl HammeriteNetRadiant {
    fn game(&self) -> Game {
        let (name, games_dir) = (self.game_name.to_string(), self.games_dir.to_string());
        Game { editor: MapEditor::NetRadiant, name, games_dir, settings: self.settings.clone() }
    }
}
