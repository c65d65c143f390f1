//! A sound that a level plays, as a co-op host tells its clients of it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    /// The first of these that has a file is played.
    pub names: Vec<String>,
    /// The distance at which it has faded to silence, in metres. At 0 it is as loud everywhere.
    pub radius: f32,
    /// From 0 to 1.
    pub volume: f32,
    /// 1 is the file's own.
    pub pitch: f32,
}

impl Sound {
    /// Returns the sound with numbers that a player can take, and a few names at most.
    pub fn limited(mut self) -> Self {
        const MAX_NAMES: usize = 8;
        let within = |value: f32, min: f32, max: f32| if value.is_nan() { min } else { value.clamp(min, max) };
        self.names.truncate(MAX_NAMES);
        Self {
            radius: within(self.radius, 0.0, 1e6),
            volume: within(self.volume, 0.0, 1.0),
            pitch: within(self.pitch, 0.01, 4.0),
            ..self
        }
    }
}
