//! Shows a bake while a game runs: with its lights modulated, its doors open or shut, and its movers where they are.

mod atlas;
mod borrowing;
mod bundle;
mod capture;
mod lightmap;
mod lists;
mod mixer;
mod movers;

pub use atlas::{Atlas, Placement};
pub use capture::Capture;
pub use lightmap::{Changes, Lightmap, PageId};
pub use mixer::{Mixer, Modulations};
pub use movers::openness;
