//! Splits a `.map` into tokens. The parser asks for the kind it expects, because a texture name can look like any other
//! token.

use std::borrow::Cow;

use glam::DVec3;

use super::comments::PendingComments;
use super::quoting;
use crate::cursor::{Cursor, blank_length, is_non_number};
use crate::{Message, steps};

const SHORT_TEXT_BYTES: usize = 64;

pub struct Lexer<'a> {
    pub cursor: Cursor<'a>,
    pub comments: PendingComments,
    /// This becomes false once a search for `*/` has failed, so that a later `/*` does not repeat the search.
    comments_close: bool,
}

fn is_punctuation(byte: u8) -> bool {
    matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'"')
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, file: &'a str) -> Self {
        Self { cursor: Cursor::new(text, file), comments: PendingComments::default(), comments_close: true }
    }

    pub fn met_open_comment(&self) -> bool {
        !self.comments_close
    }

    /// Skips to the next token. The fast paths cover a token at the cursor or one character after it.
    #[inline(always)]
    fn skip(&mut self, hash_is_comment: bool) {
        let begins_token = |byte: u8| matches!(byte, b'$'..=b'.' | b'0'..=b'9' | b'A'..=b'~');
        match *self.cursor.bytes() {
            [b' ', next, ..] if begins_token(next) => self.cursor.advance(1),
            [next, ..] if begins_token(next) => {}
            [b'\n', next, ..] if begins_token(next) => {
                self.cursor.advance(1);
                self.cursor.line += 1;
            }
            _ => self.skip_blanks_and_comments(hash_is_comment),
        }
    }

    fn skip_blanks_and_comments(&mut self, hash_is_comment: bool) {
        loop {
            self.cursor.skip_blanks();
            let comment = match self.cursor.bytes() {
                [b'/', b'/', ..] => self.cursor.take_line(),
                [b';' | b'#', ..] if hash_is_comment => self.cursor.take_line(),
                [b'/', b'*', rest @ ..] if self.comments_close => match memchr::memmem::find(rest, b"*/") {
                    Some(length) => self.cursor.take(length + 4),
                    None => {
                        steps::add(rest.len());
                        self.comments_close = false;
                        return;
                    }
                },
                _ => return,
            };
            self.comments.add(comment);
        }
    }

    /// The first byte of the next token.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        self.skip(true);
        self.cursor.byte()
    }

    /// The line of the next token.
    pub fn line(&mut self) -> u32 {
        self.skip(true);
        self.cursor.line
    }

    #[inline]
    pub fn accept(&mut self, punctuation: u8) -> bool {
        let found = self.peek() == Some(punctuation);
        self.cursor.advance(usize::from(found));
        found
    }

    #[inline]
    pub fn expect(&mut self, punctuation: u8, purpose: &str) -> Result<(), Message> {
        if self.accept(punctuation) {
            return Ok(());
        }
        Err(self.cursor.expected(&format!("'{}' {purpose}", char::from(punctuation))))
    }

    /// Takes `keyword`, in any case, if it is next.
    pub fn accept_keyword(&mut self, keyword: &str) -> bool {
        self.skip(true);
        let found = self.cursor.bytes().split_at_checked(keyword.len()).is_some_and(|(word, after)| {
            word.eq_ignore_ascii_case(keyword.as_bytes()) && !after.first().is_some_and(u8::is_ascii_alphanumeric)
        });
        self.cursor.advance(if found { keyword.len() } else { 0 });
        found
    }

    /// Returns the comment that follows the last token on the same line.
    #[inline]
    pub fn trailing_comment(&self) -> Option<&'a str> {
        let bytes = self.cursor.bytes();
        let gap = bytes.iter().position(|byte| !matches!(byte, b' ' | b'\t'))?;
        bytes[gap..].starts_with(b"//").then(|| self.cursor.rest().get(gap..)?.split(['\n', '\r']).next())?
    }

    /// Skips the comment that follows the last token on the same line.
    pub fn skip_trailing_comment(&mut self) {
        if self.trailing_comment().is_some() {
            self.cursor.skip_blanks();
            self.comments.add(self.cursor.take_line());
        }
    }

    #[inline]
    pub fn accept_number(&mut self) -> Option<f64> {
        self.skip(true);
        let bytes = self.cursor.bytes();
        if is_punctuation(*bytes.first()?) {
            return None;
        }
        let (number, length) = fast_float2::parse_partial::<f64, _>(bytes).ok()?;
        let after = &bytes[length..];
        let ends =
            after.first().is_none_or(|&b| is_punctuation(b) || matches!(b, b'/' | b';') || blank_length(after) > 0);
        (ends && number.is_finite()).then(|| {
            self.cursor.advance(length);
            number
        })
    }

    #[inline]
    pub fn number(&mut self, what: &str) -> Result<f64, Message> {
        self.accept_number().ok_or_else(|| self.cursor.expected(what))
    }

    /// Takes the word that a C program prints for a NaN or an infinity, if one is next.
    pub fn accept_non_number(&mut self) -> bool {
        let found = is_non_number(self.cursor.rest());
        if found {
            self.cursor.take_word(is_punctuation);
            // Microsoft's runtime prints `-nan(ind)`.
            self.cursor.advance(if self.cursor.rest().starts_with("(ind)") { "(ind)".len() } else { 0 });
        }
        found
    }

    #[inline]
    pub fn vector(&mut self) -> Result<DVec3, Message> {
        const WHAT: &str = "a number for a coordinate";
        Ok(DVec3::new(self.number(WHAT)?, self.number(WHAT)?, self.number(WHAT)?))
    }

    pub fn string(&mut self, what: &str) -> Result<Cow<'a, str>, Message> {
        if self.peek() != Some(b'"') {
            return Err(self.cursor.expected(what));
        }
        // Most strings are short, and contain no escape or line ending.
        let body = self.cursor.rest().get(1..).unwrap_or_default();
        let end = body.bytes().take(SHORT_TEXT_BYTES).position(|byte| matches!(byte, b'"' | b'\\' | ..b' '));
        if let Some(length) = end.filter(|&at| body.as_bytes()[at] == b'"') {
            self.cursor.advance(length + 2);
            return Ok(body[..length].into());
        }
        let length = quoting::length(&self.cursor.bytes()[1..]);
        self.cursor.take_quoted(length).map(quoting::unescape)
    }

    pub fn texture(&mut self) -> Result<Cow<'a, str>, Message> {
        const WHAT: &str = "a texture name";
        self.skip(false);
        match self.cursor.bytes() {
            [] => Err(self.cursor.expected(WHAT)),
            [b'"', ..] => self.string(WHAT),
            // Some editors write nothing at all for a blank Valve 220 texture.
            [b'[', 0..=b' ', ..] => Ok("".into()),
            _ => Ok(self.cursor.take_word(|_| false).into()),
        }
    }
}
