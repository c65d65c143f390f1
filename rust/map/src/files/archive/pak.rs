//! The archives of Quake, Quake 2 and Half-Life.

use super::index::{Entries, Entry, ReadExact, Span};
use crate::binary::u32_at;

const NAME_BYTES: usize = 56;

pub fn list(read: ReadExact, entries: &mut Entries) -> Result<(), String> {
    let header = read(0, 12).ok().filter(|it| it.starts_with(b"PACK")).ok_or("it is not a .pak archive")?;
    let [start, length] = [4, 8].map(|at| u32_at(&header, at).unwrap_or_default());
    for entry in read(start.into(), length as usize)?.chunks_exact(NAME_BYTES + 8) {
        let [offset, length] = [0, 4].map(|at| u32_at(entry, NAME_BYTES + at).unwrap_or_default());
        let name = entry[..NAME_BYTES].split(|&byte| byte == 0).next().unwrap_or_default();
        entries.add_bytes(name, Entry::Stored([Span { part: None, offset, length }, Span::default()]))?;
    }
    Ok(())
}
