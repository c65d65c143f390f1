//! Which entities a game leaves out of a level, by the skill and the game mode.

use hammerite_map::Properties;

use crate::Table;
use crate::rule::When;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    SinglePlayer,
    Coop,
    Deathmatch,
}

/// How a level is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Play {
    /// From 0 for easy to 3 for nightmare.
    pub skill: u8,
    pub mode: Mode,
}

impl Play {
    /// Takes the numbers of the settings `skill` and `game_mode`. One that is out of range counts as the nearest.
    pub fn from_numbers(skill: i64, mode: i64) -> Self {
        let mode = [Mode::SinglePlayer, Mode::Coop, Mode::Deathmatch][mode.clamp(0, 2) as usize];
        Self { skill: skill.clamp(0, 3) as u8, mode }
    }

    /// The skill and the mode, as a save holds them.
    pub fn to_saved(self) -> (u8, u8) {
        (self.skill, self.mode as u8)
    }

    pub fn from_saved((skill, mode): (u8, u8)) -> Self {
        Self::from_numbers(skill.into(), mode.into())
    }
}

/// An entity that meets the condition is not built in the plays that the function accepts.
pub(crate) struct LeftOut(pub When, pub fn(Play) -> bool);

impl Table {
    pub fn leaves_out(&self, keys: &Properties, play: Play) -> bool {
        self.left_out.iter().any(|LeftOut(when, is_left_out)| is_left_out(play) && when.holds(|key| keys.get(key)))
    }
}
