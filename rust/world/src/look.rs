//! How an entity's `alpha` and render mode change the way that it is drawn.

use hammerite_map::{GameRules, parse_numbers};
use hammerite_rules::{Looks, Table};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Blend {
    /// The texture covers what is behind it, as far as the opacity says.
    #[default]
    Mix,
    /// The texture is added to what is behind it.
    Add,
    /// Like `Mix`, with the tint in place of the texture.
    Fill,
}

/// The default leaves every material as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Look {
    pub opacity: u8,
    /// In sRGB.
    pub tint: [u8; 3],
    pub blend: Blend,
    /// Whether it is drawn at full brightness, whatever the light.
    pub is_unlit: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { opacity: u8::MAX, tint: [u8::MAX; 3], blend: Blend::Mix, is_unlit: false }
    }
}

/// The values of `rendermode` that differ from a plain fade by `renderamt`.
mod mode {
    pub const NORMAL: i64 = 0;
    pub const COLOUR: i64 = 1;
    pub const SOLID: i64 = 4;
    /// The glows, and the kinds of additive.
    pub const ADDED: [i64; 5] = [3, 5, 7, 8, 9];
    pub const UNDRAWN: [i64; 2] = [6, 10];
}

pub(crate) fn first_number(text: &str) -> Option<f64> {
    parse_numbers(text)?.first().copied()
}

/// Converts a share from 0 to 1.
pub(crate) fn to_byte(share: f64) -> u8 {
    (share * 255.0).round() as u8
}

impl Look {
    pub const KEYS: [&str; 4] = ["alpha", "rendermode", "renderamt", "rendercolor"];

    /// `text` gives the value of one of the entity's keys.
    pub fn of<'a>(text: impl Fn(&str) -> Option<&'a str>, rules: GameRules) -> Self {
        let look = Self::of_render_mode(&text, &Table::of(rules).looks);
        // As in Quake's ports, 0 stands for the default.
        match text("alpha").and_then(first_number).filter(|&alpha| alpha != 0.0 && alpha < 1.0) {
            Some(alpha) => Self { opacity: to_byte(alpha * f64::from(look.opacity) / 255.0), ..look },
            None => look,
        }
    }

    fn of_render_mode<'a>(text: &impl Fn(&str) -> Option<&'a str>, game: &Looks) -> Self {
        let mode = text("rendermode").and_then(first_number).map_or(mode::NORMAL, |mode| mode as i64);
        let missing = game.default_render_amount;
        let opacity = || text("renderamt").and_then(first_number).map_or(missing, |amount| amount as u8);
        let colour = || {
            let numbers = text("rendercolor").and_then(parse_numbers).unwrap_or_default();
            numbers.first_chunk().map_or([missing; 3], |rgb| rgb.map(|channel| channel as u8))
        };
        let plain = if game.colour_always_tints { Self { tint: colour(), ..Self::default() } } else { Self::default() };
        match mode {
            mode::NORMAL => plain,
            _ if mode::UNDRAWN.contains(&mode) => Self { opacity: 0, ..plain },
            mode::COLOUR if !game.colour_always_tints => {
                Self { opacity: opacity(), tint: colour(), blend: Blend::Fill, is_unlit: true }
            }
            // The holes come from the texture, and any amount but 0 shows the rest in full.
            mode::SOLID if !game.colour_always_tints => {
                Self { opacity: if opacity() == 0 { 0 } else { u8::MAX }, ..plain }
            }
            _ if mode::ADDED.contains(&mode) => Self { opacity: opacity(), blend: Blend::Add, is_unlit: true, ..plain },
            _ => Self { opacity: opacity(), is_unlit: game.blends_unlit, ..plain },
        }
    }

    pub fn is_plain(self) -> bool {
        self == Self::default()
    }

    pub fn is_see_through(self) -> bool {
        self.opacity < u8::MAX || self.blend == Blend::Add
    }

    pub fn is_invisible(self) -> bool {
        self.opacity == 0
    }
}
