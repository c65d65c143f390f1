//! Finding the sounds that a map names, and reading WAV files.

mod search;
mod wav;

pub use search::{candidates, find, is_silence};
pub use wav::{Samples, Wav};
