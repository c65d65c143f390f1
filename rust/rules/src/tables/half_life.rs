//! Half-Life's rules.

use crate::looks::{Compiler, Looks};
use crate::play::{LeftOut, Mode};
use crate::rule::When::*;
use crate::rule::{alias, alias_unless_zero, default, zero_is_default};
use crate::{Class, Table};

#[rustfmt::skip]
pub const HALF_LIFE: Table = Table {
    calls_outlive_sender: true,
    passes_activator: true,
    has_parents: false,
    looks: Looks {
        default_render_amount: 0,
        blends_unlit: true,
        default_sky: Some("desert"),
        decals_follow_texture: true,
        compiler: |_| Some(Compiler::HalfLife),
        ..Looks::QUAKE
    },
    left_out: &[LeftOut(Flag(2048), |play| play.mode == Mode::Deathmatch)],
    inputs: &[],
    inherited: super::valve::VALVE,
    sounds: super::sounds::HALF_LIFE,
    classes: &[
        Class(&["door"], &[
            // A wait of 0 never ends.
            Unset("wait").set("wait", "-1"),
            // Here `health` is what the door gives to the player who opens it.
            Always.remove("health"),
            default("by_characters", "0"),
            default("opens_on", "touch"),
            Has("targetname").default("opens_on", "nothing"),
            Flag(256).default("opens_on", "nothing"),
            default("fires_when", "at_either_end"),
            alias("netname", "close_target"),
        ]),
        Class(&["door", "func_illusionary"], &[
            Is("skin", -3.0).default("_contents", "water"),
            Is("skin", -4.0).default("_contents", "slime"),
            Is("skin", -5.0).default("_contents", "lava"),
        ]),
        Class(&["func_button"], &[
            default("fires_when_in", "1"),
            default("fires_when_out", "multisource"),
            Flag(32).default("fires_when_out", "all"),
            Flag(256).default("usable", "0"),
        ]),
        Class(&["func_train"], &[
            Unset("dmg").set("crush_damage", "2"),
        ]),
        Class(&["func_tracktrain"], &[
            // Here `speed` is the top speed, and `startspeed` the one at the start.
            default("start_on", "0"),
            Positive("startspeed").default("start_on", "1"),
        ]),
        Class(&["path_corner"], &[
            Flag(4).default("fires_once", "1"),
        ]),
        Class(&["path_track"], &[
            // It extends path_corner, and has flags of its own.
            default("fires_once", "0"),
            Flag(2).default("fires_once", "1"),
            alias("netname", "dead_end_target"),
        ]),
        Class(&["func_pendulum"], &[
            // It swings from where it is drawn to `distance` degrees from there.
            alias("distance", "amplitude"),
            Always.scale("amplitude", 0.5),
            default("from_end", "1"),
            default("top_speed", "100"),
            alias_unless_zero("speed", "top_speed"),
            NoFlag(1).default("start_on", "0"),
            default("axis", "0 0 1"),
            Flag(128).default("axis", "0 1 0"),
            Flag(64).default("axis", "1 0 0"),
            Flag(8).default("passable", "1"),
        ]),
        Class(&["trigger_multiple", "trigger_teleport"], &[
            NoFlag(1).default("by_characters", "0"),
            Flag(2).default("by_players", "0"),
            NoFlag(4).default("by_rigid_bodies", "0"),
        ]),
        Class(&["trigger_multiple"], &[
            zero_is_default("wait"),
            default("repeats", "1"),
        ]),
        Class(&["trigger_multiple", "trigger_teleport"], &[
            default("on_trigger", "nothing"),
        ]),
        Class(&["trigger_hurt", "trigger_push"], &[
            Flag(2).set("start_disabled", "1"),
            default("on_trigger", "toggle"),
        ]),
        Class(&["trigger_hurt"], &[
            // The key is the damage in a second.
            Has("dmg").scale("damage", 0.5),
            default("interval", "0.5"),
            Flag(8).default("by_players", "0"),
            Flag(32).default("by_characters", "0"),
            Flag(32).default("by_rigid_bodies", "0"),
        ]),
        Class(&["trigger_push"], &[
            NoFlag(1).default("is_current", "1"),
        ]),
        Class(&["trigger_teleport"], &[
            default("aligns_feet", "1"),
            default("exit_height", "1"),
        ]),
        Class(&["trigger_relay", "trigger_auto"], &[
            // The impulses 0 and 1 turn a light off and on, and with none it toggles.
            Unset("triggerstate").default("target_impulse", "0"),
            Is("triggerstate", 1.0).default("target_impulse", "1"),
        ]),
        Class(&["trigger_relay"], &[
            Flag(1).default("once", "1"),
        ]),
        Class(&["multi_manager"], &[
            Flag(1).default("overlaps", "1"),
        ]),
        Class(&["light_source"], &[
            // The compiler gives a named light a steady style of its own.
            Has("targetname").set("style", "0"),
        ]),
    ],
};
