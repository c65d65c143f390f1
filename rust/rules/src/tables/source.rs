//! The Source engine's rules.

use crate::looks::{Compiler, Looks};
use crate::rule::When::*;
use crate::rule::{alias, alias_unless_zero, default, ignore_flags, zero_is_default};
use crate::{Class, Table};

/// The classes that have meshes.
const DRAWN: &[&str] = &["mover", "func_wall", "func_train", "func_rotating", "prop_model", "prop_physics"];

#[rustfmt::skip]
pub const SOURCE: Table = Table {
    calls_outlive_sender: true,
    passes_activator: true,
    has_parents: true,
    looks: Looks { colour_always_tints: true, compiler: |_| Some(Compiler::Source), ..Looks::QUAKE },
    left_out: &[],
    inputs: &[
        (&["func_rotating", "func_tracktrain"], "SetSpeed", "set_throttle"),
        (DRAWN, "Alpha", "renderamt"),
        (DRAWN, "Color", "rendercolor"),
    ],
    inherited: super::valve::VALVE,
    sounds: super::sounds::SOURCE,
    classes: &[
        Class(&["mover"], &[
            // Its maps have floor plates that snap up under a crate.
            default("throws_load", "0"),
        ]),
        Class(&["door"], &[
            Flag(1).set("start_open", "1"),
            Positive("spawnpos").set("start_open", "1"),
            ignore_flags(1),
            Flag(4).default("passable", "1"),
            Flag(2048).set("locked", "1"),
            Flag(512).default("by_characters", "0"),
            default("opens_on", "nothing"),
            Flag(1024).default("opens_on", "touch"),
            Positive("forceclosed").default("when_blocked", "wait"),
            // Only Hammerite's own FGD has this key, and that has no flag for use.
            Has("start_open").default("usable", "1"),
            Has("start_open").default("ignores_while_moving", "0"),
        ]),
        Class(&["func_button"], &[
            Flag(512).set("health", "1"),
            Flag(2048).set("locked", "1"),
            NoFlag(1024).default("usable", "0"),
            Has("touch").default("usable", "1"),
        ]),
        Class(&["func_movelinear"], &[
            alias("movedistance", "distance"),
            alias("startposition", "start_position"),
            alias("blockdamage", "crush_damage"),
            default("when_blocked", "wait"),
            Flag(8).default("passable", "1"),
        ]),
        Class(&["func_tracktrain"], &[
            // Here `startspeed` is the top speed, and `speed` the one at the start.
            alias_unless_zero("startspeed", "speed"),
            Flag(16).set("orient", "0"),
            Is("orientationtype", 0.0).set("orient", "0"),
            NoFlag(4).default("reverse_throttle", "0.25"),
        ]),
        Class(&["func_physbox"], &[
            alias_unless_zero("massScale", "mass_scale"),
        ]),
        Class(&["func_rotating"], &[
            Is("maxspeed", 0.0).remove("speed"),
        ]),
        Class(&["func_breakable"], &[
            Is("health", 0.0).set_flags(1),
        ]),
        Class(&["trigger_multiple", "trigger_hurt", "trigger_push", "trigger_teleport"], &[
            // With none of these flags a trigger would be useless, and a map made with Hammerite's FGD has none.
            Flag(0x23f).default("by_players", "0"),
            Flag(0x23f).default("by_characters", "0"),
            Flag(0x23f).default("by_rigid_bodies", "0"),
            Flag(1 | 0x40 | 0x200).default("by_players", "1"),
            Flag(2 | 0x10 | 0x40).default("by_characters", "1"),
            Flag(4 | 8 | 0x40).default("by_rigid_bodies", "1"),
            alias("filtername", "filter"),
        ]),
        Class(&["trigger_multiple"], &[
            zero_is_default("wait"),
        ]),
        Class(&["trigger_hurt"], &[
            // The key is the damage in a second.
            Lacks("interval").scale("damage", 0.5),
            default("interval", "0.5"),
        ]),
        Class(&["trigger_push"], &[
            ignore_flags(1),
            Flag(0x80).set_flags(1),
            NoFlag(0x80).default("is_current", "1"),
            // Only Hammerite's own FGD has this key.
            Has("push").default("is_current", "0"),
        ]),
        Class(&["trigger_teleport"], &[
            default("keep_world_velocity", "1"),
            Flag(0x20).default("keep_facing", "1"),
        ]),
        Class(&["logic_relay"], &[
            Flag(1).default("once", "1"),
            // A relay from Hammerite's own FGD has no spawnflags.
            Is("spawnflags", 0.0).default("waits_for_outputs", "1"),
        ]),
        Class(&["logic_timer"], &[
            Flag(1).default("alternates", "1"),
        ]),
        Class(&["filter_activator_name"], &[
            alias("filtername", "activator_name"),
            // Hammer may write the label of the choice in place of its number.
            Unset("Negated").set("negated", "0"),
        ]),
        Class(&["env_fade"], &[
            Flag(1).default("fades_in", "1"),
            Flag(8).default("stays", "1"),
        ]),
        Class(&["light_source"], &[
            default("pattern_turns_on", "1"),
        ]),
    ],
};
