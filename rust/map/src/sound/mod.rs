//! Finding the sounds that a map names, and reading WAV files.

mod scripts;
mod search;
mod wav;

pub use search::{Search, candidates, choices, find, is_silence};
pub use wav::{Samples, Wav};
