//! `cargo xtask demo-sounds` synthesises the demo's sounds from tones and noise.

use std::f64::consts::TAU;
use std::fs;

use anyhow::Result;

use crate::repo;

const FOLDER: &str = "godot-project/level/sounds";
/// In samples per second. It keeps the files small.
const RATE: u32 = 11_025;
/// How long the end of a loop is blended into its start, in seconds.
const LOOP_BLEND: f64 = 0.1;

/// White noise through a low-pass filter, which is the same in every run.
struct Noise {
    seed: u32,
    level: f64,
}

impl Noise {
    /// `cutoff` is in hertz.
    fn next(&mut self, cutoff: f64) -> f64 {
        self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let white = f64::from(self.seed) / f64::from(u32::MAX) * 2.0 - 1.0;
        let share = (TAU * cutoff / f64::from(RATE)).min(1.0);
        self.level += (white - self.level) * share;
        self.level / share.sqrt()
    }
}

fn tone(hertz: f64, time: f64) -> f64 {
    (TAU * hertz * time).sin()
}

/// The loudness of something that is struck at time 0, and falls to about a third in each `seconds`.
fn decay(seconds: f64, time: f64) -> f64 {
    if time < 0.0 { 0.0 } else { (time / 0.002).min(1.0) * (-time / seconds).exp() }
}

fn bell(hertz: f64, seconds: f64, time: f64) -> f64 {
    (tone(hertz, time) + 0.3 * tone(hertz * 2.76, time) * decay(seconds, time)) * decay(seconds, time)
}

fn thud(hertz: f64, time: f64, noise: &mut Noise) -> f64 {
    tone(hertz, time) * decay(0.08, time) + noise.next(hertz * 6.0) * decay(0.04, time)
}

fn chime(notes: &[f64], step: f64, time: f64) -> f64 {
    notes.iter().zip(0..).map(|(&hertz, index)| bell(hertz, 0.18, time - step * f64::from(index))).sum()
}

fn drop_of_water(hertz: f64, time: f64) -> f64 {
    let fall = |time: f64| tone(hertz * (1.0 + 6.0 * time), time) * decay(0.03, time);
    fall(time) + 0.3 * fall(time - 0.17) + 0.1 * fall(time - 0.34)
}

enum Length {
    Once(f64),
    Loop(f64),
}

/// The name, the length in seconds, the loudest sample, and the sample at each time.
type Definition = (&'static str, Length, f64, fn(f64, &mut Noise) -> f64);

#[rustfmt::skip]
const SOUNDS: [Definition; 16] = {
    use Length::{Loop, Once};
    [
        ("door_move", Loop(0.8), 0.3, |t, noise| noise.next(180.0) * (1.0 + 0.4 * tone(12.5, t)) + 0.3 * tone(55.0, t)),
        ("door_stop", Once(0.4), 0.6, |t, noise| thud(70.0, t, noise)),
        ("door_locked", Once(0.35), 0.5, |t, noise| thud(190.0, t, noise) + thud(160.0, t - 0.11, noise)),
        ("door_unlock", Once(0.35), 0.4, |t, noise| thud(420.0, t, noise) + bell(1400.0, 0.04, t - 0.12)),
        ("lift_move", Loop(0.8), 0.25, |t, noise| tone(80.0, t) + 0.5 * tone(162.5, t) + 0.5 * noise.next(500.0)),
        ("lift_stop", Once(0.5), 0.5, |t, noise| thud(90.0, t, noise) + 0.4 * bell(310.0, 0.1, t)),
        ("train_move", Loop(0.8), 0.25, |t, noise| noise.next(260.0) * (0.5 + decay(0.04, t % 0.4)) + 0.2 * tone(65.0, t)),
        ("train_stop", Once(0.4), 0.4, |t, noise| thud(110.0, t, noise)),
        ("button_press", Once(0.25), 0.5, |t, noise| noise.next(2500.0) * decay(0.008, t) + bell(620.0, 0.03, t - 0.05)),
        ("button_locked", Once(0.25), 0.3, |t, _| tone(110.0, t).signum() * decay(0.08, t)),
        ("teleport", Once(0.7), 0.4, |t, noise| (tone(260.0 + 900.0 * t, t) + 0.4 * noise.next(1500.0)) * decay(0.2, t)),
        ("secret", Once(1.1), 0.4, |t, _| chime(&[523.3, 659.3, 784.0, 1046.5], 0.11, t)),
        ("message", Once(0.3), 0.25, |t, _| bell(880.0, 0.06, t)),
        ("key_pickup", Once(0.7), 0.4, |t, _| chime(&[987.8, 1318.5], 0.08, t)),
        ("waves", Loop(4.0), 0.35, |t, noise| noise.next(420.0 + 300.0 * tone(0.25, t)) * (1.0 + 0.6 * tone(0.25, t))),
        ("drips", Loop(2.5), 0.3, |t, _| drop_of_water(900.0, t - 0.2) + 0.6 * drop_of_water(1250.0, t - 1.3)),
    ]
};

fn synthesise((_, length, peak, sample_at): &Definition) -> Vec<i16> {
    let count = |seconds: f64| (seconds * f64::from(RATE)) as usize;
    let (Length::Once(seconds) | Length::Loop(seconds)) = *length;
    let (total, blend, mut noise) = (count(seconds), count(LOOP_BLEND), Noise { seed: 1, level: 0.0 });
    let mut samples: Vec<f64> =
        (0..total + blend).map(|index| sample_at(index as f64 / f64::from(RATE), &mut noise)).collect();
    // Either way, the sound has no click at its end.
    for index in 0..blend {
        let share = index as f64 / blend as f64;
        match length {
            Length::Loop(_) => samples[index] = samples[index] * share + samples[total + index] * (1.0 - share),
            Length::Once(_) => samples[total - 1 - index] *= share,
        }
    }
    samples.truncate(total);
    let loudest = samples.iter().fold(0.0, |loudest, sample| sample.abs().max(loudest));
    samples.iter().map(|sample| (sample / loudest * peak * f64::from(i16::MAX)) as i16).collect()
}

/// A mono file of 16-bit samples.
fn wav(samples: &[i16]) -> Vec<u8> {
    let chunk = |id: &[u8], contents: &[u8]| [id, &(contents.len() as u32).to_le_bytes(), contents].concat();
    let header = [[1, 0, 1, 0], RATE.to_le_bytes(), (RATE * 2).to_le_bytes(), [2, 0, 16, 0]].concat();
    let data: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    chunk(b"RIFF", &[b"WAVE".to_vec(), chunk(b"fmt ", &header), chunk(b"data", &data)].concat())
}

pub fn run() -> Result<()> {
    let folder = repo::root().join(FOLDER);
    fs::create_dir_all(&folder)?;
    for definition in &SOUNDS {
        fs::write(folder.join(format!("{}.wav", definition.0)), wav(&synthesise(definition)))?;
    }
    println!("Wrote {} sounds into {FOLDER}", SOUNDS.len());
    Ok(())
}
