//! The part of each game's table that names its sounds, and says how far they are heard.
//!
//! A sound's key falls back on its default if the game has no such file, unless the key is `none`.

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
use crate::rule::{alias, convert};

/// Half-Life's ramps are given from 1 to 100, and 100 is the slowest. Returns the seconds for the whole range.
fn ramp_seconds(setting: f64) -> f64 {
    if setting >= 1.0 { 40.0 / (101.0 - setting.min(100.0)) } else { 0.0 }
}

/// These classes have the same keys in each game that has them.
#[rustfmt::skip]
pub const COMMON: &[Class] = &[
    Class(&["ambient_generic"], &[
        Lacks("sound").copy("message", "sound"),
        convert("health", "volume", |tenths| tenths / 10.0),
        convert("volstart", "start_volume", |tenths| tenths / 10.0),
        convert("pitch", "pitch_scale", |percent| if percent > 0.0 { percent.min(255.0) / 100.0 } else { 1.0 }),
        convert("pitchstart", "start_pitch", |percent| percent / 100.0),
        convert("fadein", "fade_in_time", ramp_seconds),
        convert("fadeout", "fade_out_time", ramp_seconds),
        convert("spinup", "spin_up_time", ramp_seconds),
        convert("spindown", "spin_down_time", ramp_seconds),
        Flag(1).set("radius", "0"),
        Flag(16).set("start_on", "0"),
        Flag(32).set("loop", "0"),
    ]),
    Class(&["target_speaker"], &[
        alias("noise", "sound"),
        Flag(1 | 2).set("loop", "1"),
        Flag(1).set("start_on", "1"),
    ]),
];
