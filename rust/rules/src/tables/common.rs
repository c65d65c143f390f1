//! What holds in every map, before the rules of its game: other games' names for keys, and keys that follow from others.

use crate::Class;
use crate::rule::When::*;
use crate::rule::alias;

#[rustfmt::skip]
pub const COMMON: &[Class] = &[
    Class(&["func_door_rotating"], &[
        alias("distance", "open_angle"),
    ]),
    Class(&["func_rotating"], &[
        alias("maxspeed", "speed"),
    ]),
    Class(&["func_plat"], &[
        Has("targetname").default("starts_at_top", "1"),
    ]),
    Class(&["func_train"], &[
        Lacks("targetname").default("start_on", "1"),
    ]),
    Class(&["func_door_secret"], &[
        Has("targetname").default("shootable", "0"),
    ]),
    Class(&["trigger", "logic_relay", "logic_timer", "func_brush", "math_counter"], &[
        Positive("StartDisabled").set("start_disabled", "1"),
    ]),
    Class(&["trigger_multiple"], &[
        Has("wait").default("repeats", "1"),
        Has("target").default("repeats", "1"),
    ]),
    Class(&["trigger_hurt"], &[
        alias("dmg", "damage"),
    ]),
    Class(&["trigger_push"], &[
        alias("pushdir", "movedir"),
        Has("speed").default("aims_at_target", "0"),
    ]),
    Class(&["logic_branch"], &[
        Positive("InitialValue").set("start_value", "1"),
    ]),
    Class(&["logic_counter", "math_counter"], &[
        alias("StartValue", "start_value"),
    ]),
    Class(&["logic_case"], &[
        alias("Case01", "case_1"),
        alias("Case02", "case_2"),
        alias("Case03", "case_3"),
        alias("Case04", "case_4"),
        alias("Case05", "case_5"),
        alias("Case06", "case_6"),
        alias("Case07", "case_7"),
        alias("Case08", "case_8"),
        alias("Case09", "case_9"),
        alias("Case10", "case_10"),
        alias("Case11", "case_11"),
        alias("Case12", "case_12"),
        alias("Case13", "case_13"),
        alias("Case14", "case_14"),
        alias("Case15", "case_15"),
        alias("Case16", "case_16"),
    ]),
    Class(&["logic_timer"], &[
        alias("RefireTime", "interval"),
        Positive("UseRandomTime").copy("LowerRandomBound", "random_min"),
        Positive("UseRandomTime").copy("UpperRandomBound", "random_max"),
    ]),
    Class(&["game_text"], &[
        alias("holdtime", "duration"),
        Lacks("text").copy("message", "text"),
    ]),
];
