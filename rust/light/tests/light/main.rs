//! Bakes of maps made in code, read as a renderer would read them.

mod baked;
mod bytes;
mod direction;
mod doors;
mod edits;
mod fingerprint;
mod keys;
mod known_values;
#[allow(dead_code)]
#[path = "../../../world/tests/world/level.rs"]
mod level;
mod probes;
mod props;
mod robustness;
mod scaling;
mod seams;
mod shaders;
#[allow(dead_code)]
#[path = "../../../world/tests/world/shapes.rs"]
mod shapes;
mod shown;
mod switching;
