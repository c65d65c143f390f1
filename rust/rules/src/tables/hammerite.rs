//! The rules of maps that are made for Hammerite. The stock classes' own keys and flags need no translation.

use hammerite_map::Dialect;

use crate::looks::{Compiler, Looks};
use crate::rule::When::*;
use crate::{Class, Table};

#[rustfmt::skip]
pub const HAMMERITE: Table = Table {
    calls_outlive_sender: false,
    passes_activator: false,
    has_parents: false,
    looks: Looks {
        compiler: |dialect| match dialect {
            Dialect::Quake2 => Some(Compiler::Quake2),
            Dialect::Quake3 => Some(Compiler::Quake3),
            Dialect::Source => Some(Compiler::Source),
            _ => None,
        },
        ..Looks::QUAKE
    },
    left_out: &[],
    inputs: &[],
    inherited: &[],
    sounds: &[],
    classes: &[
        Class(&["func_door"], &[
            Flag(8 | 16).set("locked", "1"),
            Flag(16).default("needs_key", "silver"),
            Flag(8).default("needs_key", "gold"),
        ]),
        Class(&["trigger_teleport"], &[
            Has("targetname").default("waits_for_trigger", "1"),
            Has("destination").default("waits_for_trigger", "0"),
            Flag(1).default("by_characters", "0"),
            Flag(1).default("by_rigid_bodies", "0"),
        ]),
    ],
};
