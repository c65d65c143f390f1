//! The map document and its file formats. Everything is in map units and map axes, with Z up.
//!
//! Hash maps use the standard randomised hasher, because a file chooses their keys and could make a fixed hash collide.

mod assemble;
mod binary;
mod brush;
mod budget;
mod comments;
mod connection;
mod counts;
mod cursor;
mod curve;
mod document;
pub mod fgd;
pub mod files;
mod game_rules;
mod group_states;
pub mod instance;
pub mod limits;
pub mod linked_groups;
pub mod material;
mod message;
pub mod netradiant;
pub mod orientation;
mod plane;
mod projection;
mod properties;
mod quake;
pub mod sound;
pub mod steps;
mod text;
pub mod texture;
mod texture_names;
pub mod trenchbroom;
pub mod value;
mod vmf;

pub use brush::{Brush, Face, FaceFlags, TextureName};
pub use budget::{Budget, Cost};
pub use comments::Comments;
pub use connection::Connection;
pub use curve::{Displacement, Patch, PatchPoint};
pub use document::{Dialect, Document, Entity, Group, GroupId, GroupKind, State};
pub use game_rules::GameRules;
pub use group_states::GroupStates;
pub use message::{Message, Warnings};
pub use plane::Plane;
pub use projection::{Mapping, Projection};
pub use properties::{Properties, format_numbers, parse_numbers};
pub use quake::{grow_heap, write as write_map};
pub use texture_names::TextureNames;

use files::Files;

/// A parsed document, with warnings about anything that was changed or skipped.
#[derive(Debug)]
pub struct Read {
    pub document: Document,
    pub warnings: Warnings,
}

/// Reads a `.map` or a `.vmf`, told apart by the extension.
pub fn read(files: &dyn Files, path: &str) -> Result<Read, Message> {
    read_with(path, || files.read(path, limits::FILE_BYTES))
}

/// Like [`read`], but takes the file's bytes from `read_bytes`.
pub fn read_with(path: &str, read_bytes: impl FnOnce() -> Result<Vec<u8>, files::FileError>) -> Result<Read, Message> {
    let parse = match files::extension(path).as_str() {
        "map" => parse_map,
        "vmf" => parse_vmf,
        _ => return Err(Message::new(path, 0, "not a .map or .vmf file")),
    };
    parse(&read_bytes().map_err(|e| Message::new(path, 0, e))?, path)
}

/// Parses `.map` text in any dialect. `file` is only named in messages.
pub fn parse_map(bytes: &[u8], file: &str) -> Result<Read, Message> {
    parse(bytes, file, quake::read)
}

/// Parses what a map editor puts on the clipboard: `.map` text, or brushes with no entity around them.
pub fn parse_fragment(text: &str, file: &str) -> Result<Read, Message> {
    let text = text.trim_start_matches('\u{feff}');
    let wrapped = quake::is_bare_brush(text).then(|| format!("{{ \"classname\" \"worldspawn\" {text}\n}}"));
    parse_map(wrapped.as_deref().unwrap_or(text).as_bytes(), file)
}

/// Parses `.vmf` text. `file` is only named in messages.
pub fn parse_vmf(bytes: &[u8], file: &str) -> Result<Read, Message> {
    parse(bytes, file, vmf::read)
}

fn parse(bytes: &[u8], file: &str, reader: fn(&str, &str) -> Result<Read, Message>) -> Result<Read, Message> {
    limits::check(bytes.len(), limits::FILE_BYTES as usize, "bytes in a file").map_err(|e| Message::new(file, 0, e))?;
    let (text, encoding) = text::decode(bytes);
    let mut read = reader(&text, file)?;
    if let Some(at) = memchr::memmem::find(text.as_bytes(), "\u{fffd}".as_bytes()) {
        let mut cursor = cursor::Cursor::new(&text, file);
        cursor.take(at);
        read.warnings.push(cursor.error("a character is lost here; save the whole file as UTF-8"));
    }
    if encoding.output_encoding() != encoding_rs::UTF_8 && encoding != encoding_rs::WINDOWS_1252 {
        read.warnings.add(file, 0, format!("its encoding is a guess, {}; save it as UTF-8", encoding.name()));
    }
    Ok(read)
}
