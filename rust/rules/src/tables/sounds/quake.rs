//! Quake's sounds. Its `worldtype` is 0 for a medieval map, 1 for a runic one and 2 for a base.

use crate::Class;
use crate::rule::When::*;
use crate::rule::{choose, default};

const WORLD_TYPE: &str = "worldspawn.worldtype";

#[rustfmt::skip]
pub const QUAKE: &[Class] = &[
    Class(&["door"], &[
        choose("sounds", "move_sound", &["none", "doors/doormv1", "doors/hydro1", "doors/stndr1", "doors/ddoor1"]),
        choose("sounds", "stop_sound", &["none", "doors/drclos4", "doors/hydro2", "doors/stndr2", "doors/ddoor2"]),
        Flag(8 | 16).choose(WORLD_TYPE, "locked_sound", &["doors/medtry", "doors/runetry", "doors/basetry"]),
        Flag(8 | 16).choose(WORLD_TYPE, "unlock_sound", &["doors/meduse", "doors/runeuse", "doors/baseuse"]),
    ]),
    Class(&["func_door_secret"], &[
        choose("sounds", "open_sound", &["doors/basesec2", "doors/latch2", "doors/airdoor2", "doors/basesec2"]),
        choose("sounds", "move_sound", &["doors/basesec1", "doors/winch2", "doors/airdoor1", "doors/basesec1"]),
        choose("sounds", "stop_sound", &["doors/basesec2", "doors/drclos4", "doors/airdoor2", "doors/basesec2"]),
    ]),
    Class(&["func_plat"], &[
        choose("sounds", "move_sound", &["plats/medplat1", "plats/plat1", "plats/medplat1"]),
        choose("sounds", "stop_sound", &["plats/medplat2", "plats/plat2", "plats/medplat2"]),
    ]),
    Class(&["func_train"], &[
        choose("sounds", "move_sound", &["none", "plats/train1"]),
        choose("sounds", "stop_sound", &["none", "plats/train2"]),
    ]),
    Class(&["func_button"], &[
        choose("sounds", "press_sound", &["buttons/airbut1", "buttons/switch21", "buttons/switch02", "buttons/switch04"]),
    ]),
    Class(&["door", "func_door_secret", "trigger", "trigger_counter", "logic_relay"], &[
        default("message_sound", "misc/talk"),
    ]),
    Class(&["door"], &[
        Flag(8 | 16).default("message_sound", "none"),
    ]),
    // An entity that has a sound of its own shows its message with no other.
    Class(&["func_button", "trigger_secret"], &[
        default("message_sound", "none"),
    ]),
    Class(&["trigger_multiple"], &[
        choose("sounds", "fire_sound", &["", "misc/secret;secret", "misc/talk;message", "misc/trigger1"]),
        Positive("sounds").default("message_sound", "none"),
    ]),
    Class(&["trigger_secret"], &[
        choose("sounds", "fire_sound", &["misc/secret", "misc/secret", "misc/talk"]),
    ]),
    Class(&["trigger_teleport"], &[
        default("teleport_sound", "misc/r_tele1|misc/r_tele2|misc/r_tele3|misc/r_tele4|misc/r_tele5"),
        NoFlag(2).default("hum_sound", "ambience/hum1"),
    ]),
    Class(&["item_key"], &[
        choose(WORLD_TYPE, "pickup_sound", &["misc/medkey", "misc/runekey", "misc/basekey"]),
    ]),
];
