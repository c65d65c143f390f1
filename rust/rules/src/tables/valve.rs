//! The rules that Source has kept from Half-Life.

use crate::Class;
use crate::rule::When::*;
use crate::rule::{alias, default, ignore_flags, zero_is_default};

#[rustfmt::skip]
pub const VALVE: &[Class] = &[
    Class(&["mover", "func_train", "func_conveyor"], &[
        zero_is_default("speed"),
    ]),
    Class(&["door", "func_plat", "func_train", "func_rotating"], &[
        default("when_blocked", "wait"),
        alias("dmg", "crush_damage"),
    ]),
    Class(&["door"], &[
        // Doors that touch do not move together.
        Always.set_flags(4),
        default("ignores_while_moving", "1"),
        Flag(8).default("passable", "1"),
        NoFlag(256).default("usable", "0"),
        default("by_rigid_bodies", "0"),
        default("crush_interval", "0"),
        default("when_blocked", "reverse"),
        Is("wait", -1.0).default("when_blocked", "wait"),
    ]),
    Class(&["func_door"], &[
        default("lip", "0"),
    ]),
    Class(&["func_door_rotating"], &[
        NoFlag(16).set("open_away", "1"),
    ]),
    Class(&["func_button"], &[
        zero_is_default("wait"),
        zero_is_default("lip"),
        Flag(1).default("moves", "0"),
        NoFlag(256).set("touch", "0"),
        Flag(256).set("touch", "1"),
    ]),
    Class(&["func_button", "func_plat", "trigger_changelevel"], &[
        default("by_characters", "0"),
        default("by_rigid_bodies", "0"),
    ]),
    Class(&["func_plat"], &[
        Always.remove("wait"),
        default("when_blocked", "reverse"),
        default("crush_damage", "1"),
        NoFlag(1).default("only_lowers", "1"),
        Flag(1).set("mode", "0"),
    ]),
    Class(&["func_train"], &[
        default("anchor", "center"),
        default("on_trigger", "toggle"),
        Flag(8).default("passable", "1"),
    ]),
    Class(&["func_tracktrain"], &[
        default("anchor", "origin"),
        default("start_on", "0"),
        Positive("speed").default("start_on", "1"),
        NoFlag(2).default("drivable", "1"),
        Flag(4).default("reverse_throttle", "0"),
    ]),
    Class(&["path_corner"], &[
        alias("message", "pass_target"),
    ]),
    Class(&["func_rotating"], &[
        Flag(64).default("passable", "1"),
        // The friction is the percentage of the speed that is gained in a tenth of a second.
        Flag(16).copy("fanfriction", "acceleration"),
        Flag(16).scale("acceleration", 0.1),
    ]),
    Class(&["func_conveyor"], &[
        Flag(1).default("carries", "0"),
        Flag(2).default("passable", "1"),
    ]),
    Class(&["func_wall"], &[
        default("on_trigger", "switch_textures"),
    ]),
    Class(&["func_wall_toggle", "func_brush"], &[
        default("on_trigger", "toggle"),
    ]),
    Class(&["func_wall_toggle"], &[
        Flag(1).default("start_hidden", "1"),
    ]),
    Class(&["func_conveyor"], &[
        default("on_trigger", "reverse"),
    ]),
    Class(&["func_breakable"], &[
        Flag(4).default("breaks_underfoot", "1"),
    ]),
    Class(&["trigger_multiple"], &[
        ignore_flags(1),
        default("rearms", "0"),
    ]),
    Class(&["trigger_push"], &[
        Unset("speed").set("speed", "100"),
        default("speed_factor", "1"),
        default("aims_at_target", "0"),
    ]),
    Class(&["trigger_changelevel"], &[
        Flag(2).default("by_players", "0"),
    ]),
    Class(&["path_corner"], &[
        Flag(1).set("wait", "-1"),
        Flag(2).default("teleports", "1"),
    ]),
    Class(&["path_track"], &[
        Always.remove("wait"),
        default("teleports", "0"),
        alias("altpath", "alternate_target"),
        Flag(1).default("start_disabled", "1"),
        Flag(4).default("alternate_is_behind", "1"),
        Flag(8).default("ends_driving", "1"),
    ]),
    Class(&["light_source"], &[
        // Only a light that has a name can be off, or have a pattern.
        Lacks("targetname").clear_flags(1),
        Lacks("targetname").remove("pattern"),
    ]),
];
