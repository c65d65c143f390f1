//! Bakes light on the CPU. Everything is in Godot's axes and metres, and a light of 1 shows a texture in its own
//! colour.
//!
//! [`Lights::read`] turns entities' keys into lights. [`bake`] lays luxels over a [`Scene`], traces them and the
//! probes, and returns a [`Bake`], which can be saved. A [`Mixer`] adds up the bake's layers while a game runs.

mod atlas;
mod baker;
mod buffer;
mod bundle;
mod bvh;
mod capture;
mod chart;
mod colour;
mod direct;
mod fingerprint;
mod gather;
mod hot_spots;
mod keys;
mod layout;
mod light;
mod lights;
mod lists;
mod luxels;
mod mixer;
mod placement;
mod probes;
mod scene;
mod seams;
mod stored;
mod tracer;

pub use atlas::{Atlas, MAX_TEXELS, Unwrapped};
pub use baker::{BakeError, Options, Progress, Quality, bake};
pub use capture::Capture;
pub use fingerprint::Fingerprint;
pub use keys::Kind;
pub use light::{Ambience, Cone, Dirt, Falloff, Light, Response};
pub use lights::{Lights, can_be_switched};
pub use mixer::Mixer;
pub use scene::{Body, Mask, Material, Scene};
pub use stored::{Bake, Record};
