//! Paletted texture formats, and the search for what a texture's name stands for.

mod archives;
mod folders;
mod frames;
mod indexed;
mod loader;
mod search;
mod wad;

pub use indexed::{Indexed, Palette, Wal};
pub use search::{Found, Picture, Search, SearchOptions};
pub use wad::Wad;

/// Texels along each side of a texture that was not found.
pub const MISSING_SIZE: u32 = 64;

/// The form in which texture names are compared. No file name can hold a `*`, so `#` stands for it.
pub fn key(name: &str) -> String {
    crate::files::fold(name).replace('*', "#").replace('\\', "/")
}
