//! Source's archives. `name_dir.vpk` lists the files, whose bytes may be in `name_000.vpk` and so on.

use super::index::{Entries, Entry, ReadExact, Span};
use crate::binary::{u16_at, u32_at};
use crate::files::fold;
use crate::limits;

const SIGNATURE: u32 = 0x55AA_1234;
/// The number of the part, for bytes that follow the list.
const OWN_FILE: u16 = 0x7FFF;
const ENTRY_BYTES: usize = 18;
const CUT_SHORT: &str = "its list of files is cut short";

/// Returns the folded name of the archive that `name` is a numbered part of.
pub fn directory_of(name: &str) -> Option<String> {
    let name = fold(name);
    let (stem, number) = name.strip_suffix(".vpk")?.rsplit_once('_')?;
    (number.len() == 3 && number.bytes().all(|byte| byte.is_ascii_digit())).then(|| format!("{stem}_dir.vpk"))
}

pub fn part_path(directory: &str, part: u16) -> String {
    let (stem, extension) = directory.rsplit_once('.').unwrap_or((directory, ""));
    let is_suffix = |at: &usize| stem.get(*at..).is_some_and(|end| end.eq_ignore_ascii_case("_dir"));
    let end = stem.len().checked_sub(4).filter(is_suffix).unwrap_or(stem.len());
    format!("{}_{part:03}.{extension}", &stem[..end])
}

struct Tree<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Tree<'a> {
    /// Returns `None` at the end of a level of the tree. A space stands for no text.
    fn name(&mut self) -> Result<Option<&'a [u8]>, &'static str> {
        let rest = self.bytes.get(self.at..).ok_or(CUT_SHORT)?;
        let name = &rest[..memchr::memchr(0, rest).ok_or(CUT_SHORT)?];
        self.at += name.len() + 1;
        // A longer name is refused later, and must not be copied for each file until then.
        Ok((!name.is_empty()).then(|| name[..name.len().min(limits::ARCHIVE_PATH_BYTES + 1)].trim_ascii()))
    }

    /// `start` is where the tree is in the file.
    fn entry(&mut self, start: u32) -> Option<Entry> {
        let fields = self.bytes.get(self.at..)?.get(..ENTRY_BYTES)?;
        let (preloaded, part) = (u16_at(fields, 4)?, Some(u16_at(fields, 6)?).filter(|&part| part != OWN_FILE));
        let first = Span { part: None, offset: start + (self.at + ENTRY_BYTES) as u32, length: preloaded.into() };
        let base = if part.is_none() { start + self.bytes.len() as u32 } else { 0 };
        self.at += ENTRY_BYTES + usize::from(preloaded);
        Some(Entry::Stored([
            first,
            Span { part, offset: base.checked_add(u32_at(fields, 8)?)?, length: u32_at(fields, 12)? },
        ]))
    }
}

pub fn list(read: ReadExact, entries: &mut Entries) -> Result<(), String> {
    let header = read(0, 12).unwrap_or_default();
    let start = match [0, 4].map(|at| u32_at(&header, at)) {
        [Some(SIGNATURE), Some(1)] => 12,
        [Some(SIGNATURE), Some(2)] => 28,
        _ => return Err("it is not a .vpk archive of version 1 or 2".to_owned()),
    };
    let bytes = read(start.into(), u32_at(&header, 8).unwrap_or_default() as usize)?;
    let mut tree = Tree { bytes: &bytes, at: 0 };
    while let Some(extension) = tree.name()? {
        while let Some(folder) = tree.name()? {
            while let Some(stem) = tree.name()? {
                let dot: &[u8] = if extension.is_empty() { b"" } else { b"." };
                entries
                    .add_bytes(&[folder, b"/", stem, dot, extension].concat(), tree.entry(start).ok_or(CUT_SHORT)?)?;
            }
        }
    }
    Ok(())
}
