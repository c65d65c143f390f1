//! Limits on the contents of a file. docs/formats.md states the same figures.

pub const FILE_BYTES: u64 = 256 << 20;
/// Layers and groups count as entities.
pub const ENTITIES: usize = 200_000;
/// Brushes and patches together.
pub const PRIMITIVES: usize = 1_000_000;
pub const FACES_PER_BRUSH: usize = 1024;
/// Control points along one side.
pub const PATCH_SIDE: usize = 255;
pub const DISPLACEMENTS: usize = 32_768;
/// Keys and connections together.
pub const KEYS_PER_ENTITY: usize = 16_384;
/// Keys and connections in a whole file.
pub const KEYS: usize = 1_000_000;
/// Bytes in one key or value.
pub const TEXT_BYTES: usize = 1 << 20;
pub const TEXTURE_NAME_BYTES: usize = 1024;
pub const TEXTURES: usize = 16_384;
/// VMF blocks within blocks, and groups within groups.
pub const NESTING: usize = 64;
pub const INSTANCE_DEPTH: usize = 16;
/// Faces and patch points that a map's instances may expand to.
pub const INSTANCE_GEOMETRY: usize = 1_000_000;
/// Keys and values that a map's instances may expand to.
pub const INSTANCE_TEXT_BYTES: usize = 64 << 20;
/// Bytes that may be searched for instance variables. Each value counts once for each variable.
pub const INSTANCE_SEARCH_BYTES: usize = 256 << 20;
/// Map units from the origin on any axis.
pub const COORDINATE: f64 = 1_048_576.0;
/// Triangles that a map's patches and displacements may become.
pub const CURVE_TRIANGLES: usize = 8_000_000;
/// A model's faces may be cut into this many pieces, plus [`PIECES_PER_FACE`] for each face. If they would need more,
/// no face is cut.
pub const FREE_PIECES: usize = 200_000;
pub const PIECES_PER_FACE: usize = 4;
/// Pixels along one side of a texture from outside the project.
pub const IMAGE_SIDE: u32 = 8192;
/// Pixels in all of a map's textures from outside the project.
pub const IMAGE_PIXELS: u64 = 1 << 29;
/// Entries in one WAD.
pub const WAD_ENTRIES: usize = 65_536;
/// WADs read from a map's own list. The rest are ignored.
pub const WADS: usize = 256;
/// Files in one `.pk3`, `.pak` or `.vpk`.
pub const ARCHIVE_ENTRIES: usize = 262_144;
/// Bytes in an archive's list of its files.
pub const ARCHIVE_LIST_BYTES: usize = 32 << 20;
/// Bytes in the path of a file in an archive. A file with a longer one is not found.
pub const ARCHIVE_PATH_BYTES: usize = 256;
pub const SHADER_FILE_BYTES: u64 = 4 << 20;
pub const VMT_FILE_BYTES: u64 = 64 << 10;
/// Shaders in all `.shader` files together.
pub const SHADERS: usize = 100_000;
/// Warnings kept from one read or build. The rest are only counted.
pub const WARNINGS: usize = 1000;

pub fn check(count: usize, limit: usize, what: &str) -> Result<(), String> {
    if count > limit {
        return Err(format!("over the limit of {limit} {what}"));
    }
    Ok(())
}
