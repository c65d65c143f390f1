//! Half-Life's sounds. A radius is 1,000 units over the game's attenuation.

use crate::Class;
use crate::rule::When::*;
use crate::rule::{choose, default};

#[rustfmt::skip]
const DOOR_MOVES: &[&str] = &[
    "none", "doors/doormove1", "doors/doormove2", "doors/doormove3", "doors/doormove4", "doors/doormove5",
    "doors/doormove6", "doors/doormove7", "doors/doormove8", "doors/doormove9", "doors/doormove10",
];

#[rustfmt::skip]
const DOOR_STOPS: &[&str] = &[
    "none", "doors/doorstop1", "doors/doorstop2", "doors/doorstop3", "doors/doorstop4", "doors/doorstop5",
    "doors/doorstop6", "doors/doorstop7", "doors/doorstop8",
];

#[rustfmt::skip]
const LIFT_MOVES: &[&str] = &[
    "none", "plats/bigmove1", "plats/bigmove2", "plats/elevmove1", "plats/elevmove2", "plats/elevmove3",
    "plats/freightmove1", "plats/freightmove2", "plats/heavymove1", "plats/rackmove1", "plats/railmove1",
    "plats/squeekmove1", "plats/talkmove1", "plats/talkmove2",
];

#[rustfmt::skip]
const LIFT_STOPS: &[&str] = &[
    "none", "plats/bigstop1", "plats/bigstop2", "plats/freightstop1", "plats/heavystop2", "plats/rackstop1",
    "plats/railstop1", "plats/squeekstop1", "plats/talkstop1",
];

#[rustfmt::skip]
const BUTTONS: &[&str] = &[
    "none", "buttons/button1", "buttons/button2", "buttons/button3", "buttons/button4", "buttons/button5",
    "buttons/button6", "buttons/button7", "buttons/button8", "buttons/button9", "buttons/button10", "buttons/button11",
    "buttons/latchlocked1", "buttons/latchunlocked1", "buttons/lightswitch2",
    // The numbers 15 to 20 have no sounds of their own.
    "buttons/button9", "buttons/button9", "buttons/button9", "buttons/button9", "buttons/button9", "buttons/button9",
    "buttons/lever1", "buttons/lever2", "buttons/lever3", "buttons/lever4", "buttons/lever5",
];

#[rustfmt::skip]
const TRACK_TRAINS: &[&str] = &[
    "none", "plats/ttrain1", "plats/ttrain2", "plats/ttrain3", "plats/ttrain4", "plats/ttrain6", "plats/ttrain7",
];

#[rustfmt::skip]
pub const HALF_LIFE: &[Class] = &[
    Class(&["door"], &[
        choose("movesnd", "move_sound", DOOR_MOVES),
        choose("stopsnd", "stop_sound", DOOR_STOPS),
        choose("unlocked_sound", "open_sound", BUTTONS),
    ]),
    Class(&["func_plat", "func_train"], &[
        choose("movesnd", "move_sound", LIFT_MOVES),
        choose("stopsnd", "stop_sound", LIFT_STOPS),
    ]),
    Class(&["func_tracktrain"], &[
        default("start_sound", "plats/ttrain_start1"),
        choose("sounds", "move_sound", TRACK_TRAINS),
        default("stop_sound", "plats/ttrain_brake1"),
    ]),
    Class(&["func_rotating"], &[
        choose("sounds", "move_sound", &["none", "fans/fan1", "fans/fan2", "fans/fan3", "fans/fan4", "fans/fan5"]),
        Always.copy_text("message", "move_sound"),
    ]),
    Class(&["func_button"], &[
        choose("sounds", "press_sound", BUTTONS),
    ]),
    Class(&["door", "func_button"], &[
        choose("locked_sound", "locked_sound", BUTTONS),
    ]),
    Class(&["door", "func_plat", "func_train", "func_rotating", "func_button"], &[
        default("sound_radius", "1250"),
    ]),
    Class(&["trigger_teleport"], &[
        default("teleport_sound", "none"),
    ]),
    // Of several flags, the lowest counts.
    Class(&["ambient_generic"], &[
        Flag(8).set("radius", "1250"),
        Flag(4).set("radius", "800"),
        NoFlag(2 | 4 | 8).default("radius", "800"),
        Flag(2).set("radius", "500"),
        Flag(1).set("radius", "0"),
    ]),
    Class(&["ambient_generic"], super::ambient_generic::PRESET),
];
