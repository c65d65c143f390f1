//! What each game makes of a map's entities, in one [`Table`] for that game.
//!
//! The stock entities read only their own keys, and know nothing of other games. A table's rules turn a game's flags,
//! defaults, units and names into those keys, as an entity gets its node. The map itself does not change.

mod looks;
mod play;
mod rule;
mod tables;
mod translation;

use hammerite_map::GameRules;

pub use looks::{Compiler, FogCurve, Looks};
pub use play::{Mode, Play};
pub use rule::{Rule, WORLD_PREFIX};
pub use translation::Translation;

/// The rules of some stock classes. Each applies also to the classes that extend those.
struct Class(&'static [&'static str], &'static [Rule]);

pub struct Table {
    /// Whether a delayed call is still made after its sender has been freed.
    pub calls_outlive_sender: bool,
    /// Whether an output that carries no node passes on the activator of the input that caused it.
    pub passes_activator: bool,
    /// Whether `parentname` makes an entity move with another.
    pub has_parents: bool,
    pub looks: Looks,
    left_out: &'static [play::LeftOut],
    /// Stock classes, an input that means something else in the game, and the input that it stands for.
    inputs: &'static [(&'static [&'static str], &'static str, &'static str)],
    /// The rules that it shares with another game. Its own come after them.
    inherited: &'static [Class],
    classes: &'static [Class],
    sounds: &'static [Class],
}

impl Table {
    pub fn of(rules: GameRules) -> &'static Self {
        match rules {
            GameRules::Hammerite => &tables::HAMMERITE,
            GameRules::Quake => &tables::QUAKE,
            GameRules::Quake2 => &tables::QUAKE_2,
            GameRules::Quake3 => &tables::QUAKE_3,
            GameRules::HalfLife => &tables::HALF_LIFE,
            GameRules::Source => &tables::SOURCE,
        }
    }

    /// The game's names for inputs of a type, each with the input that it stands for.
    pub fn inputs_of(&self, classnames: &[String]) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.inputs
            .iter()
            .filter(|(classes, ..)| classnames.iter().any(|own| classes.contains(&own.as_str())))
            .map(|&(_, name, input)| (name, input))
    }

    /// The rules of a type, in their order. `classnames` are those of the stock classes that it is or extends.
    pub fn rules_of(&self, classnames: &[String]) -> Vec<&'static Rule> {
        let is_meant = |class: &&Class| class.0.iter().any(|name| classnames.iter().any(|own| own == name));
        tables::COMMON
            .iter()
            .chain(self.inherited)
            .chain(self.classes)
            .chain(tables::sounds::COMMON)
            .chain(self.sounds)
            .filter(is_meant)
            .flat_map(|class| class.1)
            .collect()
    }
}
