//! The units and the presets of Half-Life's and Source's `ambient_generic`.

use crate::rule::When::{self, *};
use crate::rule::{Rule, alias, convert};

/// Both games change a sound's volume and pitch this often, in seconds.
const STEP: f64 = 0.2;

/// A ramp is given from 1 to 100, and 100 is the slowest. Returns the seconds for the whole range.
fn ramp_seconds(setting: f64) -> f64 {
    if setting >= 1.0 { STEP * 400.0 / (101.0 - setting.min(100.0)) } else { 0.0 }
}

/// The oscillator goes from 0 to 255 and back, by `rate` in each step.
fn lfo_period(rate: f64) -> f64 {
    if rate >= 1.0 { 2.0 * STEP * (256.0 / rate).ceil() } else { 0.0 }
}

/// At 100 percent, the oscillator adds up to 128 percent of the file's own pitch or volume.
fn lfo_depth(percent: f64) -> f64 {
    1.28 * percent.clamp(0.0, 100.0) / 100.0
}

#[rustfmt::skip]
pub const KEYS: &[Rule] = &[
    Lacks("sound").copy("message", "sound"),
    convert("health", "volume", |tenths| tenths / 10.0),
    convert("volstart", "start_volume", |tenths| tenths / 10.0),
    convert("pitch", "pitch_scale", |percent| if percent > 0.0 { percent.min(255.0) / 100.0 } else { 1.0 }),
    convert("pitchstart", "start_pitch", |percent| percent / 100.0),
    convert("fadein", "fade_in_time", ramp_seconds),
    convert("fadeout", "fade_out_time", ramp_seconds),
    convert("spinup", "spin_up_time", ramp_seconds),
    convert("spindown", "spin_down_time", ramp_seconds),
    Positive("lfotype").set("lfo_shape", "triangle"),
    Is("lfotype", 1.0).set("lfo_shape", "square"),
    Is("lfotype", 3.0).set("lfo_shape", "random"),
    convert("lforate", "lfo_period", lfo_period),
    convert("lfomodpitch", "lfo_pitch", lfo_depth),
    convert("lfomodvol", "lfo_volume", lfo_depth),
    convert("cspinup", "spin_up_steps", |count| count.clamp(0.0, 100.0).floor()),
    alias("SourceEntityName", "source_entity"),
    Flag(1).set("radius", "0"),
    Flag(16).set("start_on", "0"),
    Flag(32).set("loop", "0"),
];

/// The columns are `pitch`, `pitchstart`, `spinup`, `spindown`, `health`, `volstart`, `fadein`, `fadeout`, `lfotype`,
/// `lforate`, `lfomodpitch`, `lfomodvol` and `cspinup`.
#[rustfmt::skip]
const PRESETS: [[u16; 13]; 27] = [
    [255,  75,  95,  95,  10,   1,  50,  95,   0,   0,   0,   0,   0],
    [255,  85,  70,  88,  10,   1,  20,  88,   0,   0,   0,   0,   0],
    [255, 100,  50,  75,  10,   1,  10,  75,   0,   0,   0,   0,   0],
    [100, 100,   0,   0,  10,   1,  90,  90,   0,   0,   0,   0,   0],
    [100, 100,   0,   0,  10,   1,  80,  80,   0,   0,   0,   0,   0],
    [100, 100,   0,   0,  10,   1,  50,  70,   0,   0,   0,   0,   0],
    [100, 100,   0,   0,   5,   1,  40,  50,   1,  50,   0,  10,   0],
    [100, 100,   0,   0,   5,   1,  40,  50,   1, 150,   0,  10,   0],
    [100, 100,   0,   0,   5,   1,  40,  50,   1, 750,   0,  10,   0],
    [128, 100,  50,  75,  10,   1,  30,  40,   2,   8,  20,   0,   0],
    [128, 100,  50,  75,  10,   1,  30,  40,   2,  25,  20,   0,   0],
    [128, 100,  50,  75,  10,   1,  30,  40,   2,  70,  20,   0,   0],
    [ 50,  50,   0,   0,  10,   1,  20,  50,   0,   0,   0,   0,   0],
    [ 70,  70,   0,   0,  10,   1,  20,  50,   0,   0,   0,   0,   0],
    [ 90,  90,   0,   0,  10,   1,  20,  50,   0,   0,   0,   0,   0],
    [120, 120,   0,   0,  10,   1,  20,  50,   0,   0,   0,   0,   0],
    [180, 180,   0,   0,  10,   1,  20,  50,   0,   0,   0,   0,   0],
    [255, 255,   0,   0,  10,   1,  20,  50,   0,   0,   0,   0,   0],
    [200,  75,  90,  90,  10,   1,  50,  90,   2, 100,  20,   0,   0],
    [255,  75,  97,  90,  10,   1,  50,  90,   1,  40,  50,   0,   0],
    [100, 100,   0,   0,  10,   1,  30,  50,   3,  15,  20,   0,   0],
    [160, 160,   0,   0,  10,   1,  50,  50,   3, 500,  25,   0,   0],
    [255,  75,  88,   0,  10,   1,  40,   0,   0,   0,   0,   0,   5],
    [200,  20,  95,  70,  10,   1,  70,  70,   3,  20,  50,   0,   0],
    [180, 100,  50,  60,  10,   1,  40,  60,   2,  90, 100, 100,   0],
    [ 60,  60,   0,   0,  10,   1,  40,  70,   3,  80,  20,  50,   0],
    [128,  90,  10,  10,  10,   1,  20,  40,   1,   5,  10,  20,   0],
];

const LFO_SHAPES: [&str; 4] = ["none", "square", "triangle", "random"];
const LFO_TYPE_COLUMN: usize = 8;

/// The `lfo_shape` of each preset, by its number.
const PRESET_SHAPES: [&str; PRESETS.len() + 1] = {
    let mut shapes = [""; PRESETS.len() + 1];
    let mut index = 0;
    while index < PRESETS.len() {
        shapes[index + 1] = LFO_SHAPES[PRESETS[index][LFO_TYPE_COLUMN] as usize];
        index += 1;
    }
    shapes
};

const HAS_PRESET: When = Between("preset", 1.0, PRESETS.len() as f64);

/// The presets are numbered from 1.
fn column(preset: f64, index: usize) -> f64 {
    PRESETS.get((preset - 1.0) as usize).map_or(0.0, |row| row[index].into())
}

/// A preset takes the place of the entity's own keys, so these rules come last.
#[rustfmt::skip]
pub const PRESET: &[Rule] = &[
    HAS_PRESET.convert("preset", "pitch_scale", |preset| column(preset, 0) / 100.0),
    HAS_PRESET.convert("preset", "start_pitch", |preset| column(preset, 1) / 100.0),
    HAS_PRESET.convert("preset", "spin_up_time", |preset| ramp_seconds(column(preset, 2))),
    HAS_PRESET.convert("preset", "spin_down_time", |preset| ramp_seconds(column(preset, 3))),
    HAS_PRESET.convert("preset", "volume", |preset| column(preset, 4) / 10.0),
    HAS_PRESET.convert("preset", "start_volume", |preset| column(preset, 5) / 10.0),
    HAS_PRESET.convert("preset", "fade_in_time", |preset| ramp_seconds(column(preset, 6))),
    HAS_PRESET.convert("preset", "fade_out_time", |preset| ramp_seconds(column(preset, 7))),
    HAS_PRESET.choose("preset", "lfo_shape", &PRESET_SHAPES),
    HAS_PRESET.convert("preset", "lfo_period", |preset| lfo_period(column(preset, 9))),
    HAS_PRESET.convert("preset", "lfo_pitch", |preset| lfo_depth(column(preset, 10))),
    HAS_PRESET.convert("preset", "lfo_volume", |preset| lfo_depth(column(preset, 11))),
    HAS_PRESET.convert("preset", "spin_up_steps", |preset| column(preset, 12)),
];
