use std::sync::Arc;

use crate::binary::u32_at;
use crate::{FaceFlags, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct Palette(pub [[u8; 3]; 256]);

impl Palette {
    pub const BYTES: usize = 768;

    /// From a `palette.lmp`, or a PCX image, which ends with its palette.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let start = bytes.len().checked_sub(Self::BYTES)?;
        let is_pcx = start > 128 && bytes[0] == 0x0A && bytes[start - 1] == 0x0C;
        let colours = bytes[if is_pcx { start } else { 0 }..].as_chunks().0;
        colours.first_chunk().copied().map(Self)
    }

    pub fn grey() -> Self {
        Self(std::array::from_fn(|index| [index as u8; 3]))
    }
}

/// An image of palette indices, top row first.
#[derive(Clone, Debug)]
pub struct Indexed {
    pub size: [u32; 2],
    pub indices: Vec<u8>,
    /// This is `None` for an image that uses its game's palette.
    pub palette: Option<Arc<Palette>>,
    /// Whether the last 32 colours glow, as they do in Quake.
    pub has_fullbrights: bool,
    /// The WAD or the `.wal` that a search found it in.
    pub file: String,
}

const TRANSPARENT: u8 = 255;
const FIRST_FULLBRIGHT: u8 = 224;

/// A name ends at its first NUL, and may have junk after it.
pub(super) fn name_at(bytes: &[u8], at: usize, length: usize) -> Option<String> {
    let name = bytes.get(at..)?.get(..length)?.split(|&b| b == 0).next()?;
    Some(crate::text::decode(name).0.into_owned())
}

impl Indexed {
    /// Reads a width, a height and the first mip's offset, starting at `header`.
    pub(super) fn parse(bytes: &[u8], header: usize) -> Result<Self, String> {
        let [Some(width), Some(height), Some(offset)] = [0, 4, 8].map(|at| u32_at(bytes, header + at)) else {
            return Err("its header is cut short".to_owned());
        };
        if ![width, height].iter().all(|side| (1..=limits::IMAGE_SIDE).contains(side)) {
            return Err(format!("it is {width} by {height}, and the limit is 1 to {} a side", limits::IMAGE_SIDE));
        }
        let pixels = bytes.get(offset as usize..).and_then(|rest| rest.get(..(width * height) as usize));
        let indices = pixels.filter(|_| offset != 0).ok_or("its pixels are missing")?.to_vec();
        Ok(Self { size: [width, height], indices, palette: None, has_fullbrights: false, file: String::new() })
    }

    fn paint(&self, colour: impl Fn(u8, [u8; 3]) -> [u8; 4]) -> Vec<u8> {
        let palette = self.palette.as_deref().cloned().unwrap_or_else(Palette::grey);
        let table: [[u8; 4]; 256] = std::array::from_fn(|index| colour(index as u8, palette.0[index]));
        self.indices.iter().flat_map(|&index| table[usize::from(index)]).collect()
    }

    /// In Half-Life's `decals.wad`, an index is an opacity, and the palette's last colour is that of the whole image.
    /// Pure blue there marks an ordinary cut-out.
    fn decal_colour(&self) -> Option<[u8; 3]> {
        let last = self.palette.as_ref()?.0[usize::from(TRANSPARENT)];
        (crate::files::file_name(&self.file).eq_ignore_ascii_case("decals.wad") && last != [0, 0, 255]).then_some(last)
    }

    pub fn rgba(&self, cut_out: bool) -> Vec<u8> {
        if let Some([r, g, b]) = self.decal_colour().filter(|_| cut_out) {
            return self.paint(|index, _| [r, g, b, index]);
        }
        self.paint(|index, [r, g, b]| if cut_out && index == TRANSPARENT { [0; 4] } else { [r, g, b, 255] })
    }

    /// The glowing texels on black, as RGBA, if there are any.
    pub fn fullbright_rgba(&self, cut_out: bool) -> Option<Vec<u8>> {
        let glows = |index: u8| self.has_fullbrights && index >= FIRST_FULLBRIGHT && !(cut_out && index == TRANSPARENT);
        let any = self.indices.iter().any(|&index| glows(index));
        any.then(|| self.paint(|index, [r, g, b]| if glows(index) { [r, g, b, 255] } else { [0, 0, 0, 255] }))
    }
}

/// A Quake 2 texture.
#[derive(Clone, Debug)]
pub struct Wal {
    pub image: Indexed,
    /// The default flags for faces that have none of their own.
    pub flags: FaceFlags,
    /// The texture name of the next frame. It is empty if the texture is not animated.
    pub next_frame: String,
}

impl Wal {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let image = Indexed::parse(bytes, 32)?;
        let (Some(next_frame), [Some(surface), Some(contents), Some(value)]) =
            (name_at(bytes, 56, 32), [88, 92, 96].map(|at| u32_at(bytes, at)))
        else {
            return Err("its header is cut short".to_owned());
        };
        Ok(Self { image, flags: FaceFlags { contents, surface, value: value as i32 as f32, colour: None }, next_frame })
    }
}
