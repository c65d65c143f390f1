//! The text scanning that the `.map` and `.vmf` readers share.

use std::borrow::Cow;

use crate::{Message, limits};

/// A position in a file's text.
pub struct Cursor<'a> {
    pub file: &'a str,
    text: &'a str,
    at: usize,
    pub line: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    pub byte: usize,
    pub line: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, file: &'a str) -> Self {
        Self { file, text, at: 0, line: 1 }
    }

    pub fn position(&self) -> Position {
        Position { byte: self.at, line: self.line }
    }

    pub fn seek(&mut self, position: Position) {
        (self.at, self.line) = (position.byte, position.line);
    }

    pub fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    pub fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    pub fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// Skips bytes that are known to contain no line ending.
    pub fn advance(&mut self, count: usize) {
        self.at += count;
    }

    /// Consumes and returns bytes that may contain line endings.
    pub fn take(&mut self, count: usize) -> &'a str {
        let taken = self.rest().get(..count).unwrap_or_default();
        let bytes = self.bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', taken.as_bytes());
        self.line += ends.filter(|&i| bytes[i] == b'\n' || bytes.get(i + 1) != Some(&b'\n')).count() as u32;
        self.at += count;
        taken
    }

    pub fn take_line(&mut self) -> &'a str {
        let bytes = self.bytes();
        self.take(memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len()))
    }

    /// The cursor must be at `/*`.
    pub fn skip_block_comment(&mut self) {
        let bytes = self.bytes();
        self.take(memchr::memmem::find(&bytes[2..], b"*/").map_or(bytes.len(), |end| end + 4));
    }

    /// Consumes bytes up to whitespace, or up to a byte for which `ends` returns true.
    pub fn take_word(&mut self, ends: impl Fn(u8) -> bool) -> &'a str {
        self.take_word_until(|rest| ends(rest[0]))
    }

    /// Like [`Self::take_word`], but `//` ends the word too.
    pub fn take_word_before_comment(&mut self, ends: impl Fn(u8) -> bool) -> &'a str {
        self.take_word_until(|rest| ends(rest[0]) || rest.starts_with(b"//"))
    }

    #[inline]
    fn take_word_until(&mut self, ends: impl Fn(&[u8]) -> bool) -> &'a str {
        let bytes = self.bytes();
        let is_blank = |i: usize| !bytes[i].is_ascii_graphic() && blank_length(&bytes[i..]) > 0;
        let length = (0..bytes.len()).find(|&i| ends(&bytes[i..]) || is_blank(i));
        let word = self.rest().get(..length.unwrap_or(bytes.len())).unwrap_or_default();
        self.at += word.len();
        word
    }

    #[inline]
    pub fn skip_blanks(&mut self) {
        loop {
            match self.bytes() {
                [b' ', ..] => self.at += 1,
                [b'\r', b'\n', ..] => self.at += 1,
                [b'\n' | b'\r', ..] => {
                    self.line += 1;
                    self.at += 1;
                }
                other => match blank_length(other) {
                    0 => return,
                    length => self.at += length,
                },
            }
        }
    }

    pub fn error(&self, text: impl std::fmt::Display) -> Message {
        Message::new(self.file, self.line, text)
    }

    /// Returns the error for a token at the cursor that is not `what`.
    pub fn expected(&self, what: &str) -> Message {
        let word = self.rest().split(|c: char| c.is_ascii_whitespace()).next().unwrap_or_default();
        match word {
            "" => self.error(format!("expected {what}, but the file ends")),
            _ if word.starts_with(['\u{201c}', '\u{201d}']) => {
                self.error(format!("expected {what}, found a curly quote; use a straight one (\")"))
            }
            _ => self.error(format!("expected {what}, found {}", Message::quote(word))),
        }
    }

    /// Takes a string whose opening quote is at the cursor and whose text is `length` bytes long.
    pub fn take_quoted(&mut self, length: Option<usize>) -> Result<Cow<'a, str>, Message> {
        let length = length.ok_or_else(|| self.error("a quote opens here and never closes"))?;
        limits::check(length, limits::TEXT_BYTES, "bytes in a key or value").map_err(|e| self.error(e))?;
        if self.bytes().iter().take(length + 1).any(|&b| b == 0) {
            return Err(self.error("text holds a NUL byte; the file is damaged, or is not text"));
        }
        self.at += 1;
        let text = self.take(length);
        self.at += 1;
        Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() })
    }
}

/// Returns the length of the whitespace character that `bytes` starts with, or 0. Control characters, a no-break space
/// and a stray byte-order mark all count as whitespace.
#[inline]
pub fn blank_length(bytes: &[u8]) -> usize {
    match bytes {
        [0..=b' ', ..] => 1,
        [0xC2, 0xA0, ..] => 2,
        [0xEF, 0xBB, 0xBF, ..] => 3,
        _ => 0,
    }
}

/// Whether `text` begins with what a C program prints for a NaN or an infinity.
pub fn is_non_number(text: &str) -> bool {
    let rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    ["nan", "inf", "1.#"].iter().any(|word| rest.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(word)))
}
