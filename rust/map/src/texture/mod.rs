//! The games' own image formats, and the search for a texture's files.

mod definitions;
mod folders;
mod frames;
mod indexed;
mod loader;
mod painted;
mod raster;
mod search;
mod sky;
mod terrain;
mod vtf;
mod wad;
mod wad_list;

pub use definitions::Definitions;
pub use frames::alternate_name;
pub use indexed::{Indexed, Palette, Wal};
pub use raster::Raster;
pub use search::{Found, Picture, Search, SearchOptions, slot};
pub use sky::{SKY_SIDES, find_sky};
pub use terrain::{Terrain, has_index_map};
pub use wad::Wad;

/// Texels along each side of a texture that was not found.
pub const MISSING_SIZE: u32 = 64;

/// Returns the form in which texture names are compared. File names cannot contain `*`, so it becomes `#`.
pub fn key(name: &str) -> String {
    crate::files::fold(name).replace('*', "#").replace('\\', "/")
}

/// A material names `wall.tga` whichever kind of image there is.
pub(crate) fn without_extension(name: &str) -> &str {
    const EXTENSIONS: [&str; 10] = ["tga", "jpg", "jpeg", "png", "webp", "bmp", "dds", "crn", "vtf", "vmt"];
    let known = name.rsplit_once('.').filter(|(_, own)| EXTENSIONS.iter().any(|it| it.eq_ignore_ascii_case(own)));
    known.map_or(name, |(stem, _)| stem)
}
