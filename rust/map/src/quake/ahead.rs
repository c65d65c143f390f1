//! Brushes and patches, read on all cores before the reader comes to them.
//!
//! A worker cannot tell whether it stands in a comment or a value, so it only guesses where one begins. The
//! reader takes a guess that begins at its own byte and line, and reads all else itself. A worker keeps
//! nothing that has an error or a warning.

use std::iter::{Flatten, Peekable};
use std::vec::IntoIter;

use rayon::prelude::*;

use super::dialect::Clues;
use super::primitive::Primitive;
use super::reader::Parser;
use crate::cursor::Place;
use crate::limits;
use crate::texture_names::TextureNames;

/// Text for one worker at a time.
pub const PIECE_BYTES: usize = 64 << 10;
/// Wrong guesses after which a piece is left to the reader, as each may have scanned all of it.
const MISSES: usize = 4;

pub struct Guess {
    start: Place,
    pub end: Place,
    pub primitive: Primitive,
    pub clues: Clues,
}

pub struct Ahead(Peekable<Flatten<IntoIter<Vec<Guess>>>>);

impl Default for Ahead {
    fn default() -> Self {
        Self(Vec::new().into_iter().flatten().peekable())
    }
}

impl Ahead {
    pub fn read(text: &str, piece_bytes: usize, names: &TextureNames) -> Self {
        if text.len() <= piece_bytes {
            return Self::default();
        }
        let pieces = pieces(text, piece_bytes);
        // So that a file over the limit is not held whole before the reader refuses it.
        let most = limits::PRIMITIVES / pieces.len();
        let guesses: Vec<_> =
            pieces.into_par_iter().map(|(start, text)| guess(start, text, most, names.clone())).collect();
        Self(guesses.into_iter().flatten().peekable())
    }

    /// Places must be asked for in order.
    pub fn take(&mut self, place: Place) -> Option<Guess> {
        while self.0.next_if(|guess| guess.start.byte < place.byte).is_some() {}
        self.0.next_if(|guess| guess.start == place)
    }
}

/// Whole lines, as where a quote ends depends on the rest of its line. Each comes with all the text before it.
/// A lone carriage return is not counted: it only makes the later guesses miss.
fn pieces(text: &str, piece_bytes: usize) -> Vec<(Place, &str)> {
    let (mut pieces, mut start) = (Vec::new(), Place { byte: 0, line: 1 });
    while let Some(rest) = text.as_bytes().get(start.byte..).filter(|rest| !rest.is_empty()) {
        let line_end = rest.get(piece_bytes..).and_then(|after| memchr::memchr(b'\n', after));
        let length = line_end.map_or(rest.len(), |at| piece_bytes + at + 1);
        pieces.push((start, &text[..start.byte + length]));
        start.byte += length;
        start.line += memchr::memchr_iter(b'\n', &rest[..length]).count() as u32;
    }
    pieces
}

/// glibc grows a worker's heap by a system call for each page, unless it has once been larger.
pub fn grow_heap() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 * PIECE_BYTES)));
}

fn guess(start: Place, text: &str, most: usize, names: TextureNames) -> Vec<Guess> {
    grow_heap();
    let mut parser = Parser::new(text, "", names);
    parser.lexer.cursor.go_to(start);
    let (mut guesses, mut misses) = (Vec::new(), 0);
    while misses < MISSES
        && guesses.len() < most
        && let Some(gap) = memchr::memchr(b'{', parser.lexer.cursor.bytes())
    {
        parser.lexer.cursor.take(gap);
        let start = parser.lexer.cursor.place();
        parser.lexer.cursor.advance(1);
        let body = parser.lexer.cursor.bytes().trim_ascii_start();
        if !["(", "brushDef", "patchDef"].iter().any(|opening| body.starts_with(opening.as_bytes())) {
            continue;
        }
        parser.lexer.comments.take();
        let read = parser.primitive_body(start.line, 0);
        // The comment may close in a later piece.
        if parser.lexer.met_open_comment() {
            break;
        }
        let clues = std::mem::take(&mut parser.clues);
        match read {
            Ok(primitive) if parser.warnings.is_empty() => {
                guesses.push(Guess { start, end: parser.lexer.cursor.place(), primitive, clues });
            }
            Ok(_) => parser.warnings = Default::default(),
            Err(_) => (misses, parser.warnings) = (misses + 1, Default::default()),
        }
    }
    guesses
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::reader::read_in_pieces;
    use crate::limits;

    const FACE: &str = "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )";
    const PARTS: [&str; 16] = [
        "{\nFACE a 0 0 0 1 1\nFACE {b [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1\n}\n",
        "{ // first\r\nFACE c 0 0 0 1 1 1 2 3 ; second\r\n}\r\n",
        "{ FACE d nan 0 0 1 1 }\n",
        "{\nFACE /*e 0 0 0 1 1\n}\n",
        "{\nFACE \"f\\\" 0 0 0 1 1 //TX1\n}\n",
        "{\nbrushDef\n{\nFACE ( ( 1 0 0 ) ( 0 1 0 ) ) g\n}\n// last\n}\n",
        "{\nbrushDef3\n{\n( 0 0 1 8 ) ( ( 1 0 0 ) ( 0 1 0 ) ) \"h\"\n}\n}\n",
        "{\npatchDef2\n{\ni\n( 1 1 0 0 0 )\n(\n( ( 1 2 3 4 5 ) )\n)\n}\n}\n",
        "/*\n{\nFACE j 0 0 0 1 1 1 2 3\n}\n*/\n",
        "// { FACE k 0 0 0 1 1 }\n",
        "\"key\" \"\n{\nFACE l 0 0 0 1 1\n}\n\"\n",
        "}\n{\n\"classname\" \"é\"\n\"origin\" \"1 2 3\"\n",
        "// */\n",
        "\r",
        "{\nFACE m 0 0\n}\n",
        "{\n}\n",
    ];

    fn check(body: &str, piece_bytes: usize) {
        let text = format!("{{\n{body}}}\n").replace("FACE", FACE);
        let read = |size| read_in_pieces(&text, "a.map", size).map(|read| (read.document, read.warnings.lines()));
        assert_eq!(read(piece_bytes), read(usize::MAX));
    }

    proptest! {
        #[test]
        fn a_map_reads_the_same_however_it_is_cut(
            parts in prop::collection::vec(prop::sample::select(&PARTS[..]), 0..12),
            piece_bytes in 0..400_usize,
        ) {
            check(&parts.concat(), piece_bytes);
        }
    }

    #[test]
    fn only_real_textures_count_towards_the_limit() {
        let brushes: String = (0..=limits::TEXTURES).map(|n| format!("{{\nFACE t{n} 0 0 0 1 1\n}}\n")).collect();
        check(&brushes, super::PIECE_BYTES);
        check(&format!("/*\n{brushes}*/\n{}", PARTS[0]), super::PIECE_BYTES);
    }
}
