//! The `.map` format, in all of its dialects.

mod comments;
mod dialect;
mod format;
mod layers;
mod lexer;
mod output_groups;
mod parallel;
mod primitive;
mod quoting;
mod reader;
mod writer;

pub use parallel::grow_heap;
pub use reader::{is_bare_brush, read};
pub use writer::write;
