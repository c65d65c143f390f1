//! Source's `.vtf` images, of versions 7.0 to 7.5.

use texpresso::Format::{Bc1, Bc2, Bc3};

use crate::binary::{u16_at, u32_at};

const CUT_SHORT: &str = "is cut short";
const CUBE_MAP_FLAG: u32 = 0x4000;
const IMAGE_RESOURCE: u32 = 0x30;
const MAX_RESOURCES: u32 = 32;

#[derive(Clone, Copy)]
enum Format {
    Blocks(texpresso::Format),
    /// The bytes of one pixel, and what makes RGBA of them.
    Pixels(usize, fn(&[u8]) -> [u8; 4]),
}

/// Widens the `count` bits of a 16-bit pixel that start at `shift`.
fn bits(pixel: &[u8], shift: u32, count: u32) -> u8 {
    let most = (1 << count) - 1;
    (((u32::from(pixel[0]) | u32::from(pixel[1]) << 8) >> shift & most) * 255 / most) as u8
}

impl Format {
    fn numbered(number: u32) -> Result<Self, String> {
        Ok(match number {
            0 => Self::Pixels(4, |p| [p[0], p[1], p[2], p[3]]),
            1 => Self::Pixels(4, |p| [p[3], p[2], p[1], p[0]]),
            2 | 9 => Self::Pixels(3, |p| [p[0], p[1], p[2], 255]),
            3 | 10 => Self::Pixels(3, |p| [p[2], p[1], p[0], 255]),
            4 => Self::Pixels(2, |p| [bits(p, 0, 5), bits(p, 5, 6), bits(p, 11, 5), 255]),
            5 => Self::Pixels(1, |p| [p[0], p[0], p[0], 255]),
            6 => Self::Pixels(2, |p| [p[0], p[0], p[0], p[1]]),
            8 => Self::Pixels(1, |p| [0, 0, 0, p[0]]),
            11 => Self::Pixels(4, |p| [p[1], p[2], p[3], p[0]]),
            12 => Self::Pixels(4, |p| [p[2], p[1], p[0], p[3]]),
            13 | 20 => Self::Blocks(Bc1),
            14 => Self::Blocks(Bc2),
            15 => Self::Blocks(Bc3),
            16 => Self::Pixels(4, |p| [p[2], p[1], p[0], 255]),
            17 => Self::Pixels(2, |p| [bits(p, 11, 5), bits(p, 5, 6), bits(p, 0, 5), 255]),
            18 => Self::Pixels(2, |p| [bits(p, 10, 5), bits(p, 5, 5), bits(p, 0, 5), 255]),
            19 => Self::Pixels(2, |p| [bits(p, 8, 4), bits(p, 4, 4), bits(p, 0, 4), bits(p, 12, 4)]),
            21 => Self::Pixels(2, |p| [bits(p, 10, 5), bits(p, 5, 5), bits(p, 0, 5), bits(p, 15, 1)]),
            _ => return Err(format!("has pixels of the format {number}, which cannot be read")),
        })
    }

    fn bytes(self, [width, height]: [u32; 2]) -> usize {
        match self {
            Self::Blocks(format) => format.compressed_size(width as usize, height as usize),
            Self::Pixels(each, _) => width as usize * height as usize * each,
        }
    }
}

pub fn size(bytes: &[u8]) -> Result<[u32; 2], String> {
    match (bytes.starts_with(b"VTF\0"), u32_at(bytes, 4), u32_at(bytes, 8), u16_at(bytes, 16).zip(u16_at(bytes, 18))) {
        (true, Some(7), Some(0..=5), Some((width, height))) => Ok([width.into(), height.into()]),
        _ => Err("is not a VTF image of version 7.0 to 7.5".to_owned()),
    }
}

/// Where the smallest mipmap starts.
fn image_offset(bytes: &[u8]) -> Option<usize> {
    if u32_at(bytes, 8)? >= 3 {
        let mut resources = (0..u32_at(bytes, 68)?.min(MAX_RESOURCES) as usize).map(|index| 80 + index * 8);
        let image = resources.find(|&at| u32_at(bytes, at).is_some_and(|tag| tag & 0xFF_FFFF == IMAGE_RESOURCE))?;
        return Some(u32_at(bytes, image + 4)? as usize);
    }
    let thumbnail_size = [*bytes.get(61)?, *bytes.get(62)?].map(u32::from);
    let thumbnail = Format::numbered(u32_at(bytes, 57)?).map_or(0, |format| format.bytes(thumbnail_size));
    (u32_at(bytes, 12)? as usize).checked_add(thumbnail)
}

/// The size must be within the limit of an image.
pub fn decode(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let (size, format) = (size(bytes)?, Format::numbered(u32_at(bytes, 52).ok_or(CUT_SHORT)?)?);
    let depth = u16_at(bytes, 63).filter(|_| u32_at(bytes, 8) >= Some(2)).unwrap_or(1);
    if u32_at(bytes, 20).is_some_and(|flags| flags & CUBE_MAP_FLAG != 0) || depth > 1 {
        return Err("is a cube map or a volume, and not a flat image".to_owned());
    }
    let (frames, mipmaps) = u16_at(bytes, 24).zip(bytes.get(56)).ok_or(CUT_SHORT)?;
    // Each mipmap of every frame comes before the next larger one.
    let smaller: usize =
        (1..u32::from(*mipmaps).min(32)).map(|level| format.bytes(size.map(|it| (it >> level).max(1)))).sum();
    let start = image_offset(bytes).and_then(|offset| offset.checked_add(smaller.checked_mul(frames.max(1).into())?));
    let pixels = start.and_then(|start| bytes.get(start..)?.get(..format.bytes(size))).ok_or(CUT_SHORT)?;
    Ok(match format {
        Format::Pixels(each, convert) => pixels.chunks_exact(each).flat_map(convert).collect(),
        Format::Blocks(blocks) => {
            // The decoder needs whole blocks.
            let ([width, height], row_bytes) =
                (size.map(|side| side.next_multiple_of(4) as usize), size[0] as usize * 4);
            let mut whole = vec![0; width * height * 4];
            blocks.decompress(pixels, width, height, &mut whole);
            let rows: Vec<_> =
                whole.chunks_exact(width * 4).take(size[1] as usize).map(|row| &row[..row_bytes]).collect();
            rows.concat()
        }
    })
}
