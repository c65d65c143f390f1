//! The part of each game's table that names its sounds, and says how far they are heard.
//!
//! A sound's key falls back on its default if the game has no such file, unless the key is `none`.

mod ambient_generic;
mod half_life;
mod quake;
mod quake_2;
mod quake_3;
mod source;

pub use half_life::HALF_LIFE;
pub use quake::QUAKE;
pub use quake_2::QUAKE_2;
pub use quake_3::QUAKE_3;
pub use source::SOURCE;

use crate::Class;
use crate::rule::When::*;
use crate::rule::alias;

/// These classes have the same keys in each game that has them.
#[rustfmt::skip]
pub const COMMON: &[Class] = &[
    Class(&["ambient_generic"], ambient_generic::KEYS),
    Class(&["target_speaker"], &[
        alias("noise", "sound"),
        Flag(1 | 2).set("loop", "1"),
        Flag(1).set("start_on", "1"),
    ]),
];
