//! The images that Godot cannot decode by itself.

use super::vtf;
use crate::{files, limits};

/// Four bytes for each pixel, top row first.
pub struct Raster {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
}

fn pcx_reader(bytes: &[u8]) -> Result<pcx::Reader<&[u8]>, String> {
    let reader = pcx::Reader::new(bytes).map_err(|error| error.to_string())?;
    if reader.is_paletted() { Ok(reader) } else { Err("is not a PCX image with a palette".to_owned()) }
}

impl Raster {
    /// Returns `None` for a file of another kind. `bytes` need only be its start.
    pub fn size_of(path: &str, bytes: &[u8]) -> Option<Result<[u32; 2], String>> {
        match files::extension(path).as_str() {
            "vtf" => Some(vtf::size(bytes)),
            "pcx" => Some(pcx_reader(bytes).map(|reader| [reader.width(), reader.height()].map(u32::from))),
            _ => None,
        }
    }

    /// Decodes the first frame of a `.vtf`. A `.pcx` is an index map, so its indices become shades of grey.
    pub fn decode(path: &str, bytes: &[u8]) -> Result<Self, String> {
        let size = Self::size_of(path, bytes).ok_or("is not a VTF or PCX image")??;
        if !size.iter().all(|side| (1..=limits::IMAGE_SIDE).contains(side)) {
            return Err(format!("is {} by {}, and the limit is 1 to {} a side", size[0], size[1], limits::IMAGE_SIDE));
        }
        if files::extension(path) == "vtf" {
            return Ok(Self { size, rgba: vtf::decode(bytes)? });
        }
        let (mut reader, mut row, mut rgba) = (pcx_reader(bytes)?, vec![0; size[0] as usize], Vec::new());
        for _ in 0..size[1] {
            reader.next_row_paletted(&mut row).map_err(|error| error.to_string())?;
            rgba.extend(row.iter().flat_map(|&index| [index, index, index, u8::MAX]));
        }
        Ok(Self { size, rgba })
    }
}
