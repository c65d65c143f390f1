//! Quake 2's sounds. Each is at its full volume for the first 80 units.

use crate::Class;
use crate::rule::When::*;
use crate::rule::{choose, default, zero_is_default};

/// The radius of a loop, and of a sound with the attenuation 3.
const NEAR: &str = "413";

#[rustfmt::skip]
pub const QUAKE_2: &[Class] = &[
    Class(&["door", "func_door_secret"], &[
        default("start_sound", "doors/dr1_strt"),
        default("move_sound", "doors/dr1_mid"),
        default("stop_sound", "doors/dr1_end"),
    ]),
    Class(&["door"], &[
        Is("sounds", 1.0).default("start_sound", "none"),
        Is("sounds", 1.0).default("move_sound", "none"),
        Is("sounds", 1.0).default("stop_sound", "none"),
    ]),
    Class(&["func_water"], &[
        choose("sounds", "start_sound", &["none", "world/mov_watr", "world/mov_watr"]),
        default("move_sound", "none"),
        choose("sounds", "stop_sound", &["none", "world/stp_watr", "world/stp_watr"]),
    ]),
    Class(&["func_plat"], &[
        default("start_sound", "plats/pt1_strt"),
        default("move_sound", "plats/pt1_mid"),
        default("stop_sound", "plats/pt1_end"),
    ]),
    Class(&["func_train"], &[
        default("move_sound", "none"),
        Always.copy_text("noise", "move_sound"),
        default("stop_sound", "none"),
    ]),
    Class(&["func_button"], &[
        default("press_sound", "switches/butn2"),
        Is("sounds", 1.0).default("press_sound", "none"),
    ]),
    Class(&["door", "func_door_secret", "func_plat", "func_train", "func_button"], &[
        default("sound_radius", NEAR),
    ]),
    Class(&["door", "func_door_secret", "func_button", "trigger", "trigger_counter", "logic_relay"], &[
        default("message_sound", "misc/talk1"),
    ]),
    Class(&["trigger_multiple"], &[
        choose("sounds", "message_sound", &["misc/talk1", "misc/secret;secret", "misc/talk", "misc/trigger1"]),
    ]),
    Class(&["target_speaker"], &[
        zero_is_default("volume"),
        default("radius", "2080"),
        Positive("attenuation").convert("attenuation", "radius", |attenuation| 80.0 + 2000.0 / attenuation),
        Is("attenuation", 3.0).set("radius", NEAR),
        Is("attenuation", -1.0).set("radius", "0"),
        Flag(1 | 2).set("radius", NEAR),
        Flag(1 | 2).remove("volume"),
    ]),
];
