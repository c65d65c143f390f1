//! The `.map` format, in all of its dialects.

mod layers;
mod lexer;
mod primitive;
mod quoting;
mod reader;
mod writer;

use glam::DVec3;
pub use reader::read;
pub use writer::write;

use crate::Entity;

/// In Quake, an `origin` with no origin brush moves the entity's brushes when the game starts.
fn quake_shift(entity: &Entity) -> Option<DVec3> {
    // The compiler merges these into the world, and ignores their origin.
    let merged = entity.is("worldspawn") || entity.is("func_group") || entity.classname_starts_with("func_detail");
    let shifts = entity.has_geometry() && !merged && !entity.brushes.iter().any(|brush| brush.marks_origin());
    entity.origin().filter(|&origin| shifts && origin != DVec3::ZERO)
}
