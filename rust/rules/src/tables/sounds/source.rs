//! Source's sounds. Most of its keys hold a name, which may be that of a file or of a sound script.

use crate::Class;
use crate::rule::When::*;
use crate::rule::{alias_unless_zero, default};

#[rustfmt::skip]
pub const SOURCE: &[Class] = &[
    Class(&["door"], &[
        Positive("loopmovesound").copy_text("noise1", "move_sound"),
        Unset("loopmovesound").copy_text("noise1", "start_sound"),
        Always.copy_text("noise2", "stop_sound"),
        Positive("loopmovesound").copy_text("startclosesound", "closing_move_sound"),
        Unset("loopmovesound").copy_text("startclosesound", "closing_start_sound"),
        Always.copy_text("closesound", "closing_stop_sound"),
        Always.copy_text("unlocked_sound", "open_sound"),
    ]),
    Class(&["func_train"], &[
        Always.copy_text("noise1", "move_sound"),
        Always.copy_text("noise2", "stop_sound"),
        Always.copy_text("StartSound", "start_sound"),
        Always.copy_text("MoveSound", "move_sound"),
        Always.copy_text("StopSound", "stop_sound"),
    ]),
    Class(&["func_movelinear"], &[
        Always.copy_text("StartSound", "move_sound"),
        Always.copy_text("StopSound", "stop_sound"),
    ]),
    Class(&["func_rotating"], &[
        Always.copy_text("message", "move_sound"),
    ]),
    Class(&["func_button"], &[
        Unset("sounds").default("press_sound", "none"),
        Positive("sounds").prefix("sounds", "press_sound", "Buttons.snd"),
        Is("locked_sound", 0.0).set("locked_sound", "none"),
        Positive("locked_sound").prefix("locked_sound", "locked_sound", "Buttons.snd"),
    ]),
    Class(&["trigger_teleport", "point_teleport"], &[
        default("teleport_sound", "none"),
    ]),
    Class(&["ambient_generic"], &[
        alias_unless_zero("fadeinsecs", "fade_in_time"),
        alias_unless_zero("fadeoutsecs", "fade_out_time"),
    ]),
    Class(&["ambient_generic"], super::ambient_generic::PRESET),
];
