//! Quake 3's rules. Its games of one player are free-for-alls against bots, and co-op counts as a team game.

use crate::looks::{Compiler, FogCurve, Looks};
use crate::play::{LeftOut, Mode};
use crate::rule::When::*;
use crate::rule::{alias, alias_unless_zero, default, ignore_flags, zero_is_default};
use crate::{Class, Table};

#[rustfmt::skip]
pub const QUAKE_3: Table = Table {
    calls_outlive_sender: true,
    passes_activator: true,
    has_parents: false,
    looks: Looks { fog: FogCurve::Exponential, compiler: |_| Some(Compiler::Quake3), ..Looks::QUAKE },
    left_out: &[
        LeftOut(Positive("notsingle"), |play| play.mode == Mode::SinglePlayer),
        LeftOut(Positive("notfree"), |play| play.mode != Mode::Coop),
        LeftOut(Positive("notteam"), |play| play.mode == Mode::Coop),
        LeftOut(Positive("notq3a"), |_| true),
    ],
    inputs: &[],
    inherited: &[],
    sounds: super::sounds::QUAKE_3,
    classes: &[
        Class(&["func_button", "func_train", "func_rotating"], &[
            zero_is_default("speed"),
        ]),
        Class(&["door", "func_plat", "func_train"], &[
            default("crush_damage", "2"),
            alias("dmg", "crush_damage"),
            default("when_blocked", "reverse"),
        ]),
        Class(&["door"], &[
            // Only the key `team` links doors.
            Always.set_flags(4),
            ignore_flags(32),
            Unset("wait").set("wait", "2"),
            default("usable", "0"),
            default("by_rigid_bodies", "0"),
            default("reach", "120"),
            default("side_reach", "0"),
            default("fires_when", "open"),
            Flag(4).default("when_blocked", "wait"),
            Flag(4).default("crush_interval", "0.05"),
        ]),
        Class(&["func_door"], &[
            Unset("speed").set("speed", "400"),
        ]),
        Class(&["func_button"], &[
            ignore_flags(32),
            zero_is_default("wait"),
            default("fires_when_in", "1"),
        ]),
        Class(&["func_button", "func_plat", "trigger_multiple", "trigger_push", "trigger_teleport"], &[
            // Bots are players too, so characters count wherever players do.
            default("by_rigid_bodies", "0"),
        ]),
        Class(&["func_plat"], &[
            default("speed", "200"),
            Always.set("wait", "1"),
            default("starts_at_top", "0"),
            Has("targetname").default("by_players", "0"),
            Has("targetname").default("by_characters", "0"),
        ]),
        Class(&["func_train"], &[
            default("start_on", "1"),
            default("anchor", "origin"),
        ]),
        Class(&["path_corner"], &[
            alias("target", "pass_target"),
        ]),
        Class(&["func_train", "func_bobbing", "func_pendulum"], &[
            // Whatever is in the way is killed.
            default("when_blocked", "go_on"),
            default("crush_damage", "99999"),
        ]),
        Class(&["func_rotating"], &[
            ignore_flags(2),
            Always.set_flags(1),
        ]),
        Class(&["func_bobbing"], &[
            alias("speed", "period"),
            Flag(2).default("axis", "0 1 0"),
            Flag(1).default("axis", "1 0 0"),
        ]),
        Class(&["func_pendulum"], &[
            alias("speed", "amplitude"),
        ]),
        Class(&["trigger_multiple"], &[
            ignore_flags(1),
            default("wait", "0.5"),
            Is("wait", 0.0).set("wait", "-1"),
            default("repeats", "1"),
        ]),
        Class(&["trigger_hurt", "trigger_push", "trigger_teleport"], &[
            default("on_trigger", "nothing"),
        ]),
        Class(&["trigger_hurt"], &[
            Is("dmg", 0.0).remove("damage"),
            NoFlag(16).default("interval", "0.1"),
            Flag(1).set("start_disabled", "1"),
            Flag(2).default("on_trigger", "toggle"),
        ]),
        Class(&["trigger_push"], &[
            ignore_flags(1),
            default("aims_at_target", "1"),
        ]),
        Class(&["trigger_teleport"], &[
            // It is for spectators only.
            Flag(1).set("start_disabled", "1"),
        ]),
        Class(&["trigger_teleport", "target_teleporter"], &[
            default("exit_speed", "400"),
            default("takes_turns", "1"),
            // The player's middle is put 1 unit above the destination, and is 24 above the feet.
            default("aligns_feet", "1"),
            default("exit_height", "-23"),
            default("telefrag_damage", "100000"),
        ]),
        Class(&["target_push"], &[
            zero_is_default("speed"),
        ]),
        Class(&["target_relay"], &[
            Flag(4).default("picks_one", "1"),
        ]),
        Class(&["target_delay"], &[
            Always.remove("delay"),
            Is("wait", 0.0).set("wait", "1"),
            alias_unless_zero("delay", "wait"),
        ]),
        Class(&["target_print"], &[
            Flag(4).default("private", "1"),
        ]),
        Class(&["func_timer"], &[
            default("random", "1"),
        ]),
        Class(&["light_source"], &[
            // The flag chooses the falloff.
            ignore_flags(1),
        ]),
    ],
};
