//! Quake's rules, as its QuakeC has them.

use crate::looks::Looks;
use crate::play::{LeftOut, Mode};
use crate::rule::When::*;
use crate::rule::{alias, alias_unless_zero, default, ignore_flags, zero_is_default};
use crate::{Class, Table};

#[rustfmt::skip]
pub const QUAKE: Table = Table {
    calls_outlive_sender: true,
    passes_activator: true,
    has_parents: false,
    looks: Looks::QUAKE,
    left_out: &[
        LeftOut(Flag(256), |play| play.mode != Mode::Deathmatch && play.skill == 0),
        LeftOut(Flag(512), |play| play.mode != Mode::Deathmatch && play.skill == 1),
        LeftOut(Flag(1024), |play| play.mode != Mode::Deathmatch && play.skill >= 2),
        LeftOut(Flag(2048), |play| play.mode == Mode::Deathmatch),
    ],
    inputs: &[],
    inherited: &[],
    sounds: super::sounds::QUAKE,
    classes: &[
        Class(&["mover", "func_train"], &[
            zero_is_default("speed"),
        ]),
        Class(&["door", "func_button", "func_door_secret"], &[
            zero_is_default("wait"),
        ]),
        Class(&["func_door", "func_button"], &[
            zero_is_default("lip"),
        ]),
        Class(&["func_door", "func_button", "func_door_secret"], &[
            default("signed_length", "1"),
        ]),
        Class(&["door", "func_button", "trigger_multiple"], &[
            alias_unless_zero("health", "damage_needed"),
        ]),
        Class(&["door", "func_door_secret", "func_train"], &[
            default("crush_damage", "2"),
            alias_unless_zero("dmg", "crush_damage"),
            default("when_blocked", "wait"),
        ]),
        Class(&["door"], &[
            default("usable", "0"),
            default("by_rigid_bodies", "0"),
            default("crush_interval", "0"),
            default("when_blocked", "reverse"),
            Is("wait", -1.0).default("when_blocked", "wait"),
        ]),
        Class(&["func_door"], &[
            Flag(8).default("needs_key", "gold"),
            Flag(16).default("needs_key", "silver"),
            Flag(8 | 16).default("opens_on", "touch"),
            Flag(8 | 16).set("wait", "-1"),
            Flag(8 | 16).default("when_blocked", "wait"),
        ]),
        Class(&["func_door_secret"], &[
            Always.remove("speed"),
            Flag(1).set("wait", "-1"),
            Flag(16).default("shootable", "1"),
        ]),
        Class(&["func_button"], &[
            ignore_flags(32),
            default("fires_when_in", "1"),
        ]),
        Class(&["func_button", "func_plat", "trigger_multiple", "trigger_changelevel"], &[
            default("by_characters", "0"),
            default("by_rigid_bodies", "0"),
        ]),
        Class(&["func_plat"], &[
            Always.remove("wait"),
            default("only_lowers", "1"),
            default("when_blocked", "reverse"),
            default("crush_damage", "1"),
            Flag(1).default("waits_for_rider", "0"),
        ]),
        Class(&["func_train"], &[
            default("on_trigger", "start_once"),
        ]),
        Class(&["path_corner"], &[
            Always.remove("speed"),
            Unset("wait").set("wait", "0.1"),
        ]),
        Class(&["trigger_multiple"], &[
            zero_is_default("wait"),
            default("repeats", "1"),
            default("rearms", "0"),
            alias("angle", "facing"),
            Is("angle", 0.0).remove("facing"),
        ]),
        Class(&["trigger_onlyregistered"], &[
            Always.remove("message"),
        ]),
        Class(&["trigger_setskill"], &[
            alias("message", "skill"),
            Always.remove("message"),
        ]),
        Class(&["trigger_monsterjump"], &[
            zero_is_default("speed"),
            zero_is_default("height"),
        ]),
        Class(&["trigger"], &[
            default("fills_box", "1"),
        ]),
        Class(&["item_key"], &[
            default("stacks", "0"),
        ]),
        Class(&["trigger_counter"], &[
            NoFlag(1).default("shows_count", "1"),
        ]),
        Class(&["trigger_hurt", "trigger_push", "trigger_changelevel"], &[
            default("on_trigger", "nothing"),
        ]),
        Class(&["trigger_hurt"], &[
            Is("dmg", 0.0).remove("damage"),
        ]),
        Class(&["trigger_push"], &[
            zero_is_default("speed"),
            default("aims_at_target", "0"),
            // The engine's `sv_maxvelocity`.
            default("max_speed", "2000"),
            default("by_rigid_bodies", "0"),
        ]),
        Class(&["trigger_teleport"], &[
            Has("targetname").default("waits_for_trigger", "1"),
            Flag(1).default("by_characters", "0"),
            default("by_rigid_bodies", "0"),
            default("exit_speed", "300"),
            // The player's middle is put 27 units above the destination, and is 24 above the feet.
            default("aligns_feet", "1"),
            default("exit_height", "3"),
            default("telefrag_damage", "50000"),
        ]),
        Class(&["func_wall"], &[
            default("on_trigger", "switch_textures"),
        ]),
        Class(&["func_episodegate"], &[
            default("on_trigger", "show"),
        ]),
        Class(&["light_source"], &[
            // Only a light that has a name can be off.
            Lacks("targetname").clear_flags(1),
            // The compiler gives a named light a steady style of its own.
            Has("targetname").set("style", "0"),
        ]),
    ],
};
