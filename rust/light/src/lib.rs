//! Bakes light on the CPU. Everything is in Godot's axes and metres, and a light of 1 shows a texture in its own
//! colour.
//!
//! [`Lights::read`] turns entities' keys into lights. A [`Baker`] is given one [`Scene`] after another, and works out
//! only what has changed. Its result is a [`Bake`], which holds the light of each chart and can be saved. Each mesh is
//! unwrapped onto a [`Page`], and a [`Lightmap`] fills the pages with the bake's light while a game runs.

mod baker;
mod bounds;
mod chart;
mod chart_light;
mod colour;
mod fingerprint;
mod keys;
mod layer;
mod light;
mod lights;
mod options;
mod page;
mod probes;
mod prop;
mod sample;
mod scene;
mod shown;
mod stored;
mod version_1;

pub use baker::{Baker, bake};
pub use fingerprint::{BrushHashes, Fingerprint};
pub use keys::Kind;
pub use light::{Ambience, Cone, Dirt, Falloff, Light, Response};
pub use lights::{Lights, can_be_switched};
pub use options::{BakeError, MAX_TEXELS, Options, Progress, Quality};
pub use page::Page;
pub use prop::{Prop, PropMesh, PropSurface, UnwrappedSurface, Unwrapping};
pub use scene::{Body, Mask, Material, Scene, Shadow, door_key};
pub use shown::{Atlas, Capture, Changes, Lightmap, Mixer, Modulations, PageId, Placement, openness};
pub use stored::{Bake, LitProbes, Record};
