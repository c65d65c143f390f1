use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::indexed::name_at;
use super::{Indexed, Palette, key};
use crate::binary::u32_at;
use crate::limits;

const ENTRY_BYTES: usize = 32;
const PALETTE: u8 = 0x40;
const WAD3_TEXTURE: u8 = 0x43;
const WAD2_TEXTURE: u8 = 0x44;

struct Lump {
    bytes: Range<usize>,
    has_palette: bool,
    is_compressed: bool,
}

/// A WAD2 or WAD3 archive. A texture is decoded only when asked for.
pub struct Wad {
    bytes: Vec<u8>,
    textures: HashMap<String, Lump>,
    /// The palette that the archive carries as a lump of its own.
    pub palette: Option<Palette>,
}

impl Wad {
    pub fn parse(bytes: Vec<u8>) -> Result<Self, String> {
        let is_wad3 = bytes.starts_with(b"WAD3");
        if !is_wad3 && !bytes.starts_with(b"WAD2") {
            return Err("not a WAD2 or WAD3 file".to_owned());
        }
        let directory = u32_at(&bytes, 4)
            .zip(u32_at(&bytes, 8))
            .and_then(|(count, start)| bytes.get(start as usize..)?.get(..(count as usize).checked_mul(ENTRY_BYTES)?));
        let (mut textures, mut palette) = (HashMap::new(), None);
        let entries = directory.ok_or("its directory is cut short")?.chunks_exact(ENTRY_BYTES);
        limits::check(entries.len(), limits::WAD_ENTRIES, "entries in a WAD")?;
        for entry in entries {
            let [start, length] = [0, 4].map(|at| u32_at(entry, at).unwrap_or_default() as usize);
            let range = start..start.saturating_add(length).min(bytes.len());
            let has_palette = is_wad3 && entry[12] == WAD3_TEXTURE;
            if has_palette || entry[12] == WAD2_TEXTURE {
                let name = key(&name_at(entry, 16, 16).unwrap_or_default());
                textures.entry(name).or_insert(Lump { bytes: range, has_palette, is_compressed: entry[13] != 0 });
            } else if entry[12] == PALETTE && length == Palette::BYTES {
                palette = palette.or_else(|| Palette::parse(bytes.get(range)?));
            }
        }
        Ok(Self { bytes, textures, palette })
    }

    /// Returns the names in the form that [`key`] gives, in no particular order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.textures.keys().map(String::as_str)
    }

    /// Returns `None` if the archive has no such texture, and an error if the texture is damaged.
    pub fn texture(&self, name: &str) -> Option<Result<Indexed, String>> {
        // An entry holds 15 or 16 bytes of a longer name.
        let name = key(name);
        let lump = [name.len(), 16, 15].iter().find_map(|&length| self.textures.get(name.get(..length)?))?;
        Some(self.decode(lump))
    }

    fn decode(&self, lump: &Lump) -> Result<Indexed, String> {
        if lump.is_compressed {
            return Err("it is compressed".to_owned());
        }
        let bytes = self.bytes.get(lump.bytes.clone()).unwrap_or_default();
        let image = Indexed::parse(bytes, 16)?;
        if !lump.has_palette {
            return Ok(Indexed { has_fullbrights: true, ..image });
        }
        // The palette follows the four mip levels and a two-byte count of colours.
        let start = u32_at(bytes, 24).unwrap_or_default() as usize + image.indices.len() * 85 / 64 + 2;
        let palette = bytes.get(start..).and_then(|rest| Palette::parse(rest.get(..Palette::BYTES)?));
        Ok(Indexed { palette: Some(Arc::new(palette.ok_or("its palette is missing")?)), ..image })
    }
}
