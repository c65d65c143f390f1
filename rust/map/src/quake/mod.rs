//! The `.map` format, in all of its dialects.

mod ahead;
mod comments;
mod dialect;
mod format;
mod layers;
mod lexer;
mod number;
mod primitive;
mod quoting;
mod reader;
mod shelves;
mod writer;

pub use ahead::grow_heap;
pub use reader::{is_bare_brush, read};
pub use writer::write;
