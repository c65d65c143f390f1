//! Paletted texture formats, and the search for a texture's files.

mod archives;
mod folders;
mod frames;
mod indexed;
mod loader;
mod search;
mod sky;
mod wad;

pub use frames::alternate_name;
pub use indexed::{Indexed, Palette, Wal};
pub use search::{Found, Picture, Search, SearchOptions};
pub use sky::{SKY_SIDES, find_sky};
pub use wad::Wad;

/// Texels along each side of a texture that was not found.
pub const MISSING_SIZE: u32 = 64;

/// Returns the form in which texture names are compared. File names cannot contain `*`, so it becomes `#`.
pub fn key(name: &str) -> String {
    crate::files::fold(name).replace('*', "#").replace('\\', "/")
}
