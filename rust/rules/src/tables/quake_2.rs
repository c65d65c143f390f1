//! Quake 2's rules.

use crate::looks::{Compiler, Looks};
use crate::rule::When::*;
use crate::rule::{Numbers, alias, alias_unless_zero, default, ignore_flags, zero_is_default};
use crate::{Class, Table};

/// The game moves things ten times a second.
const FRAME_SECONDS: f64 = 0.1;

/// The keys `speed`, `accel` and `decel` of a mover.
struct Move {
    speed: f64,
    accel: f64,
    decel: f64,
    /// What the game multiplies all three by.
    scale: f64,
}

impl Move {
    fn of_door(keys: Numbers) -> Self {
        Self::read(keys, 100.0, None, 1.0)
    }

    fn of_button(keys: Numbers) -> Self {
        Self::read(keys, 40.0, None, 1.0)
    }

    fn of_plat(keys: Numbers) -> Self {
        Self::read(keys, 200.0, Some(50.0), 0.1)
    }

    /// With no `default_rate`, `accel` and `decel` default to the speed.
    fn read(keys: Numbers, default_speed: f64, default_rate: Option<f64>, scale: f64) -> Self {
        let positive = |key| Some(keys(key)).filter(|&value| value > 0.0);
        let speed = positive("speed").unwrap_or(default_speed);
        let rate = |key| positive(key).or(default_rate).unwrap_or(speed);
        Self { speed, accel: rate("accel"), decel: rate("decel"), scale }
    }

    fn accelerates(&self) -> bool {
        self.accel != self.speed || self.decel != self.speed
    }

    /// In map units per second. For a move that accelerates, the game takes the speed to be per frame.
    fn top_speed(&self) -> Option<f64> {
        let factor = if self.accelerates() { self.scale / FRAME_SECONDS } else { self.scale };
        (factor != 1.0).then_some(self.speed * factor)
    }

    fn speed_up_time(&self) -> Option<f64> {
        self.accelerates().then_some(self.speed / self.accel * FRAME_SECONDS)
    }

    fn slow_down_time(&self) -> Option<f64> {
        self.accelerates().then_some(self.speed / self.decel * FRAME_SECONDS)
    }
}

#[rustfmt::skip]
pub const QUAKE_2: Table = Table {
    calls_outlive_sender: true,
    passes_activator: true,
    has_parents: false,
    looks: Looks { default_sky: Some("unit1_"), compiler: |_| Some(Compiler::Quake2), ..Looks::QUAKE },
    left_out: super::QUAKE.left_out,
    inputs: &[],
    inherited: &[],
    sounds: super::sounds::QUAKE_2,
    classes: &[
        Class(&["mover", "func_train", "func_rotating", "func_conveyor"], &[
            zero_is_default("speed"),
        ]),
        Class(&["door", "func_button", "func_door_secret"], &[
            zero_is_default("wait"),
        ]),
        Class(&["func_door", "func_button", "func_plat"], &[
            zero_is_default("lip"),
        ]),
        Class(&["door", "func_button"], &[
            alias_unless_zero("health", "damage_needed"),
        ]),
        Class(&["door", "func_door_secret", "func_plat", "func_rotating"], &[
            default("crush_damage", "2"),
            default("crush_interval", "0.1"),
            default("when_blocked", "wait"),
        ]),
        Class(&["door"], &[
            // Only the key `team` links doors.
            Always.set_flags(4),
            default("matches_team", "1"),
            default("usable", "0"),
            default("by_rigid_bodies", "0"),
            Flag(8).default("by_characters", "0"),
            NoFlag(4).default("when_blocked", "reverse"),
            Is("wait", -1.0).default("when_blocked", "wait"),
        ]),
        Class(&["func_door_rotating"], &[
            Is("distance", 0.0).remove("open_angle"),
        ]),
        Class(&["func_door"], &[
            Always.compute("speed", |keys| Move::of_door(keys).top_speed()),
            Lacks("speed_up_time").compute("speed_up_time", |keys| Move::of_door(keys).speed_up_time()),
            Lacks("slow_down_time").compute("slow_down_time", |keys| Move::of_door(keys).slow_down_time()),
        ]),
        Class(&["func_water"], &[
            // It extends func_door, but always moves at its own steady speed.
            alias("speed", "speed"),
            default("speed_up_time", "0"),
            default("slow_down_time", "0"),
            default("matches_team", "0"),
            Unset("speed").set("speed", "25"),
            Unset("wait").set("wait", "-1"),
            Unset("lip").set("lip", "0"),
            Unset("wait").set_flags(32),
            Is("wait", -1.0).set_flags(32),
        ]),
        Class(&["func_door_secret"], &[
            Always.remove("speed"),
            Flag(1).default("shootable", "1"),
            default("crush_interval", "0.5"),
        ]),
        Class(&["func_button"], &[
            Always.compute("speed", |keys| Move::of_button(keys).top_speed()),
            Lacks("speed_up_time").compute("speed_up_time", |keys| Move::of_button(keys).speed_up_time()),
            Lacks("slow_down_time").compute("slow_down_time", |keys| Move::of_button(keys).slow_down_time()),
            ignore_flags(32),
            Unset("wait").set("wait", "3"),
            default("fires_when_in", "1"),
            Has("targetname").default("touch", "0"),
            Has("targetname").default("usable", "0"),
        ]),
        Class(&["func_button", "func_plat"], &[
            default("by_characters", "0"),
            default("by_rigid_bodies", "0"),
        ]),
        Class(&["func_plat"], &[
            Unset("speed").set("speed", "200"),
            Always.compute("speed", |keys| Move::of_plat(keys).top_speed()),
            Lacks("speed_up_time").compute("speed_up_time", |keys| Move::of_plat(keys).speed_up_time()),
            Lacks("slow_down_time").compute("slow_down_time", |keys| Move::of_plat(keys).slow_down_time()),
            Always.remove("wait"),
            default("only_lowers", "1"),
            default("when_blocked", "reverse"),
            Flag(1).default("waits_for_rider", "0"),
        ]),
        Class(&["func_train"], &[
            Flag(1).default("start_on", "1"),
            Flag(2).default("on_trigger", "toggle"),
            default("when_blocked", "wait"),
            default("crush_damage", "100"),
        ]),
        Class(&["door", "func_door_secret", "func_plat", "func_rotating", "func_train"], &[
            alias_unless_zero("dmg", "crush_damage"),
        ]),
        Class(&["func_train"], &[
            Flag(4).set("crush_damage", "0"),
        ]),
        Class(&["path_corner"], &[
            Always.remove("speed"),
            alias("pathtarget", "pass_target"),
            Flag(1).default("teleports", "1"),
        ]),
        Class(&["func_wall"], &[
            Flag(1 | 2).default("start_hidden", "1"),
            Flag(4).default("start_hidden", "0"),
            Flag(1).default("on_trigger", "show"),
            Flag(2 | 4).default("on_trigger", "toggle"),
        ]),
        Class(&["func_breakable", "func_conveyor", "func_illusionary"], &[
            // They extend func_wall, and have flags of their own.
            default("start_hidden", "0"),
        ]),
        Class(&["func_explosive"], &[
            Has("targetname").set_flags(1),
            Lacks("targetname").clear_flags(1),
            Unset("health").set("health", "100"),
        ]),
        Class(&["func_conveyor"], &[
            NoFlag(1).default("start_on", "0"),
            default("on_trigger", "toggle"),
        ]),
        Class(&["trigger_multiple"], &[
            ignore_flags(1),
            zero_is_default("wait"),
            default("repeats", "1"),
            default("rearms", "0"),
            NoFlag(1).default("by_characters", "0"),
            Flag(2).default("by_players", "0"),
            default("by_rigid_bodies", "0"),
            Flag(4).set("start_disabled", "1"),
            Flag(4).default("on_trigger", "enable"),
            alias("angle", "facing"),
            Is("angle", 0.0).remove("facing"),
        ]),
        Class(&["trigger_once"], &[
            // Here flag 1 is an older number of flag 4.
            default("by_characters", "0"),
            Flag(1).set("start_disabled", "1"),
            Flag(1).default("on_trigger", "enable"),
        ]),
        Class(&["trigger"], &[
            default("fills_box", "1"),
        ]),
        Class(&["item_key"], &[
            default("carries_over", "1"),
        ]),
        Class(&["key_power_cube"], &[
            // The game clears the flags of every other key.
            Flag(1).default("start_hidden", "1"),
            Flag(2).default("touch", "0"),
        ]),
        Class(&["trigger_counter"], &[
            NoFlag(1).default("shows_count", "1"),
        ]),
        Class(&["trigger_hurt", "trigger_push"], &[
            default("on_trigger", "nothing"),
        ]),
        Class(&["trigger_hurt"], &[
            Is("dmg", 0.0).remove("damage"),
            NoFlag(16).default("interval", "0.1"),
            Flag(1).set("start_disabled", "1"),
            Flag(2).default("on_trigger", "toggle"),
        ]),
        Class(&["trigger_push"], &[
            zero_is_default("speed"),
            default("aims_at_target", "0"),
        ]),
        Class(&["light_source"], &[
            // Only a light that has a name can be off.
            Lacks("targetname").clear_flags(1),
            // The compiler gives a named light a steady style of its own.
            Has("targetname").set("style", "0"),
        ]),
    ],
};
