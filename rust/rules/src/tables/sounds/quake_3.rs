//! Quake 3's sounds.

use crate::Class;
use crate::rule::When::*;
use crate::rule::default;

/// Every sound has this radius.
const RADIUS: &str = "1330";

#[rustfmt::skip]
pub const QUAKE_3: &[Class] = &[
    Class(&["door"], &[
        default("start_sound", "movers/doors/dr1_strt"),
        default("stop_sound", "movers/doors/dr1_end"),
    ]),
    Class(&["func_plat"], &[
        default("start_sound", "movers/plats/pt1_strt"),
        default("stop_sound", "movers/plats/pt1_end"),
    ]),
    Class(&["func_button"], &[
        default("press_sound", "movers/switches/butn2"),
    ]),
    Class(&["func_train"], &[
        default("move_sound", "none"),
        default("stop_sound", "none"),
    ]),
    Class(&["door", "func_plat", "func_train", "func_rotating"], &[
        Always.copy_text("noise", "move_sound"),
    ]),
    Class(&["door", "func_plat", "func_train", "func_rotating", "func_button"], &[
        default("sound_radius", RADIUS),
    ]),
    Class(&["trigger_teleport", "target_teleporter"], &[
        default("teleport_sound", "world/telein"),
    ]),
    Class(&["target_print"], &[
        default("message_sound", "none"),
    ]),
    Class(&["target_speaker"], &[
        Always.remove("volume"),
        default("radius", RADIUS),
        Flag(4).set("radius", "0"),
        Flag(1 | 2 | 8).set("radius", RADIUS),
        Flag(8).set("at_activator", "1"),
        // With a `wait` alone, it does not repeat.
        Positive("random").copy("wait", "interval"),
        Positive("random").copy("random", "interval_variance"),
    ]),
];
