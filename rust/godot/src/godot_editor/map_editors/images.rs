//! The game's icon and the tool textures, as PNG.

use godot::classes::image::{Format, Interpolation};
use godot::classes::{Image, ProjectSettings, Texture2D};
use godot::global::Error;
use godot::prelude::*;
use hammerite_world::rules::{Draw, Rules};

use super::folder::Folder;
use crate::disk;
use crate::engine::{Failure, convert};

/// Each texture's name and colour.
const TOOLS: [(&str, [u8; 3]); 5] = [
    ("clip", [190, 60, 70]),
    ("skip", [200, 190, 70]),
    ("origin", [60, 170, 90]),
    ("trigger", [230, 140, 40]),
    ("sky", [100, 160, 230]),
];

/// The width in pixels. It equals that of a missing texture, so that the game's UVs match TrenchBroom's.
const TEXTURE_SIZE: i32 = 64;
const ICON_SIZE: i32 = 32;

/// Returns a PNG of `colour`, which is darker wherever `is_line` is true.
fn pattern(size: i32, colour: [u8; 3], is_line: impl Fn(i32, i32) -> bool) -> Vec<u8> {
    let pixel =
        |index: i32| colour.map(|channel| if is_line(index % size, index / size) { channel / 2 } else { channel });
    let pixels: PackedByteArray = (0..size * size).flat_map(pixel).collect();
    let image = Image::create_from_data(size, size, false, Format::RGB8, &pixels);
    image.map(|image| image.save_png_to_buffer().to_vec()).unwrap_or_default()
}

/// A mapper cannot pick a texture that has no image, and these need none in the game.
pub fn write_tools(folder: &Folder, subfolder: &str, rules: &Rules) -> Result<(), Failure> {
    for (tool, colour) in
        TOOLS.into_iter().filter(|(tool, _)| matches!(rules.traits(tool).draw, Draw::Hidden | Draw::Sky))
    {
        folder.write(&format!("{subfolder}/{tool}.png"), &pattern(TEXTURE_SIZE, colour, |x, y| (x + y) % 16 < 3))?;
    }
    Ok(())
}

fn project_icon() -> Option<Vec<u8>> {
    let path = disk::resolve(&convert::text_of(&ProjectSettings::singleton().get_setting("application/config/icon"))?);
    if path.is_empty() {
        return None;
    }
    let texture = disk::load_if_exists(&path)?;
    // A copy, as some textures hand out their own.
    let mut image =
        texture.try_cast::<Texture2D>().ok()?.get_image().filter(|image| !image.is_empty())?.duplicate_resource();
    if image.is_compressed() && image.decompress() != Error::OK {
        return None;
    }
    image.clear_mipmaps();
    image.convert(Format::RGBA8);
    image.resize_ex(ICON_SIZE, ICON_SIZE).interpolation(Interpolation::LANCZOS).done();
    Some(image.save_png_to_buffer().to_vec())
}

/// Returns the project's icon, or else a pattern of bricks.
pub fn icon() -> Vec<u8> {
    project_icon().unwrap_or_else(|| pattern(ICON_SIZE, [200, 100, 70], |x, y| y % 8 == 0 || (x + y / 8 * 8) % 16 == 0))
}
