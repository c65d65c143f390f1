//! Parses brushes and patches on all cores before the main parser reaches them.
//!
//! A worker cannot tell whether it is inside a comment or a value, so it guesses where a brush begins. The main parser
//! uses a result only if it begins at the parser's own byte and line, and parses everything else itself. A worker
//! discards any result that has an error or a warning.

use std::iter::{Flatten, Peekable};
use std::vec::IntoIter;

use rayon::prelude::*;

use super::dialect::DialectHints;
use super::primitive::Primitive;
use super::reader::Parser;
use crate::cursor::Position;
use crate::limits;
use crate::texture_names::TextureNames;

/// Bytes of text that one worker parses at a time.
const CHUNK_BYTES: usize = 64 << 10;
/// A worker abandons its chunk after this many errors, because each attempt may have scanned all of it.
const MAX_ERRORS: usize = 4;

pub struct PreparsedPrimitive {
    start: Position,
    pub end: Position,
    pub primitive: Primitive,
    pub hints: DialectHints,
}

pub struct Preparsed(Peekable<Flatten<IntoIter<Vec<PreparsedPrimitive>>>>);

impl Default for Preparsed {
    fn default() -> Self {
        Self(Vec::new().into_iter().flatten().peekable())
    }
}

impl Preparsed {
    pub fn read(text: &str, names: &TextureNames) -> Self {
        if text.len() <= CHUNK_BYTES {
            return Self::default();
        }
        let chunks = chunks(text);
        // This bounds the memory that is used before the main parser rejects a file that is over the limit.
        let max_primitives = limits::PRIMITIVES / chunks.len();
        let primitives: Vec<_> = chunks
            .into_par_iter()
            .map(|(start, text)| parse_chunk(start, text, max_primitives, names.clone()))
            .collect();
        Self(primitives.into_iter().flatten().peekable())
    }

    /// Returns the primitive that starts at `position`. Positions must be requested in increasing order.
    pub fn take(&mut self, position: Position) -> Option<PreparsedPrimitive> {
        while self.0.next_if(|parsed| parsed.start.byte < position.byte).is_some() {}
        self.0.next_if(|parsed| parsed.start == position)
    }
}

/// Splits the text at line endings, because where a quote ends depends on the rest of its line. Returns each chunk's
/// start, and the text from the beginning of the file to its end. A lone carriage return is not counted as a line,
/// which only makes later results unusable.
fn chunks(text: &str) -> Vec<(Position, &str)> {
    let (mut chunks, mut start) = (Vec::new(), Position { byte: 0, line: 1 });
    while let Some(rest) = text.as_bytes().get(start.byte..).filter(|rest| !rest.is_empty()) {
        let line_end = rest.get(CHUNK_BYTES..).and_then(|after| memchr::memchr(b'\n', after));
        let length = line_end.map_or(rest.len(), |at| CHUNK_BYTES + at + 1);
        chunks.push((start, &text[..start.byte + length]));
        start.byte += length;
        start.line += memchr::memchr_iter(b'\n', &rest[..length]).count() as u32;
    }
    chunks
}

/// Speeds up a worker's allocations. glibc makes a system call for each new page unless the heap has been larger
/// before.
pub fn grow_heap() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 * CHUNK_BYTES)));
}

fn parse_chunk(start: Position, text: &str, max_primitives: usize, names: TextureNames) -> Vec<PreparsedPrimitive> {
    grow_heap();
    let mut parser = Parser::new(text, "", names);
    parser.lexer.cursor.seek(start);
    let (mut primitives, mut errors) = (Vec::new(), 0);
    while errors < MAX_ERRORS
        && primitives.len() < max_primitives
        && let Some(gap) = memchr::memchr(b'{', parser.lexer.cursor.bytes())
    {
        parser.lexer.cursor.take(gap);
        let start = parser.lexer.cursor.position();
        parser.lexer.cursor.advance(1);
        let body = parser.lexer.cursor.bytes().trim_ascii_start();
        if !["(", "brushDef", "patchDef"].iter().any(|opening| body.starts_with(opening.as_bytes())) {
            continue;
        }
        parser.lexer.comments.take();
        let read = parser.primitive_body(start.line, 0);
        // The comment may close in a later chunk.
        if parser.lexer.met_open_comment() {
            break;
        }
        let hints = std::mem::take(&mut parser.hints);
        match read {
            Ok(primitive) if parser.warnings.is_empty() => {
                primitives.push(PreparsedPrimitive { start, end: parser.lexer.cursor.position(), primitive, hints });
            }
            Ok(_) => parser.warnings = Default::default(),
            Err(_) => (errors, parser.warnings) = (errors + 1, Default::default()),
        }
    }
    primitives
}
