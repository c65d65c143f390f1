//! Limits on the contents of a data file. docs/data-files.md states the same figures.

pub use hammerite_map::limits::check;

/// The size of a file, and also the unpacked size of a binary file.
pub const BYTES: usize = 512 << 20;
/// A binary file may unpack to this many times its size, and [`FREE_BYTES`] more.
pub const EXPANSION: usize = 256;
pub const FREE_BYTES: usize = 4 << 20;
/// Each value counts as this many bytes of that allowance, so that a small file cannot demand much memory.
pub const VALUE_BYTES: usize = 32;
/// The number of values. In a list that holds only numbers, four numbers count as one value.
pub const VALUES: usize = 32_000_000;
/// The nesting depth of lists and tables as they are written in the file.
pub const NESTING: usize = 100;
/// The nesting depth of lists and tables when references are followed.
pub const DEPTH: usize = 512;
/// The number of records and shared values.
pub const RECORDS: usize = 1_000_000;
/// Arrays and dictionaries that the engine makes of one file.
pub const COLLECTIONS: usize = 2_000_000;
/// Items of shared collections that have to be copied: into a key, an upgrade or a property of another type.
pub const COPIES: usize = 1_000_000;
/// Pixels along one side of an image.
pub const IMAGE_SIDE: i64 = 16_384;
