//! A VMF as a stream of keys and nested blocks.

use std::borrow::Cow;

use crate::cursor::Cursor;
use crate::{Message, limits};

pub enum Item<'a> {
    Pair(Cow<'a, str>, Cow<'a, str>),
    /// A block's name. Its contents are the next items.
    Open(Cow<'a, str>),
}

impl Item<'_> {
    pub fn opens(&self, block: &str) -> bool {
        matches!(self, Item::Open(name) if name.eq_ignore_ascii_case(block))
    }

    pub fn value_of(&self, wanted: &str) -> Option<&str> {
        match self {
            Item::Pair(key, value) if key.eq_ignore_ascii_case(wanted) => Some(value),
            _ => None,
        }
    }
}

pub struct Blocks<'a> {
    cursor: Cursor<'a>,
    /// The first line of each block that is open.
    open: Vec<u32>,
    item_line: u32,
    is_script: bool,
    /// Whether the conditions in brackets since the start of the last item all hold.
    is_for_pc: bool,
}

/// Evaluates a condition such as `[$WIN32 && !$X360]`.
fn holds_on_pc(condition: &str) -> bool {
    let holds = |term: &str| {
        let platform = term.trim_matches(|letter: char| !letter.is_ascii_alphanumeric());
        ["WIN32", "WINDOWS"].iter().any(|own| own.eq_ignore_ascii_case(platform)) != term.contains('!')
    };
    condition.split("||").any(|terms| terms.split("&&").all(holds))
}

impl<'a> Blocks<'a> {
    pub fn new(text: &'a str, file: &'a str) -> Self {
        Self { cursor: Cursor::new(text, file), open: Vec::new(), item_line: 1, is_script: false, is_for_pc: true }
    }

    /// Source's scripts are written by hand. A value may lack its quotes, and be followed by a platform in brackets.
    pub fn of_script(text: &'a str, file: &'a str) -> Self {
        Self { is_script: true, ..Self::new(text, file) }
    }

    /// The line on which the last item began.
    pub fn line(&self) -> u32 {
        self.item_line
    }

    pub fn error(&self, text: impl std::fmt::Display) -> Message {
        Message::new(self.cursor.file, self.item_line, text)
    }

    fn peek(&mut self) -> Option<u8> {
        loop {
            self.cursor.skip_blanks();
            match self.cursor.bytes() {
                [b'/', b'/', ..] => _ = self.cursor.take_line(),
                [b'/', b'*', ..] if self.is_script => self.cursor.skip_block_comment(),
                [b'[', b'$' | b'!', ..] if self.is_script => {
                    self.is_for_pc &= holds_on_pc(self.take_brackets());
                }
                _ => return self.cursor.byte(),
            }
        }
    }

    /// Takes the text up to a closing bracket, or to the end of the line.
    fn take_brackets(&mut self) -> &'a str {
        let bytes = self.cursor.bytes();
        let end = memchr::memchr3(b']', b'\n', b'\r', bytes).map(|at| at + usize::from(bytes[at] == b']'));
        self.cursor.take(end.unwrap_or(bytes.len()))
    }

    fn starts_word(&self, byte: u8) -> bool {
        if self.is_script { !matches!(byte, b'{' | b'}') } else { byte == b'_' || byte.is_ascii_alphabetic() }
    }

    /// Quotes cannot be escaped in a VMF.
    fn quoted(&mut self) -> Result<Cow<'a, str>, Message> {
        self.cursor.take_quoted(memchr::memchr(b'"', &self.cursor.bytes()[1..]))
    }

    /// The next item of the block that is open, or `None` at its end.
    pub fn next(&mut self) -> Result<Option<Item<'a>>, Message> {
        loop {
            let item = self.next_of_any_platform()?;
            let Some(own) = item.as_ref().filter(|_| self.is_script) else { return Ok(item) };
            // A pair's condition follows its value.
            if let Item::Pair(..) = own {
                self.peek();
            }
            if self.is_for_pc {
                return Ok(item);
            }
            self.skip(own)?;
        }
    }

    /// A word with no quotes around it.
    fn word(&mut self) -> &'a str {
        self.cursor.take_word_before_comment(|b| matches!(b, b'{' | b'}' | b'"'))
    }

    fn next_of_any_platform(&mut self) -> Result<Option<Item<'a>>, Message> {
        let first = self.peek();
        self.is_for_pc = true;
        self.item_line = self.cursor.line;
        let name = match (first, self.open.last()) {
            (None, None) => return Ok(None),
            (None, Some(line)) => return Err(self.cursor.expected(&format!("'}}' to end the block of line {line}"))),
            (Some(b'}'), Some(_)) => {
                self.cursor.advance(1);
                self.open.pop();
                return Ok(None);
            }
            (Some(b'"'), _) => self.quoted()?,
            (Some(first), _) if self.starts_word(first) => {
                let word = self.word();
                limits::check(word.len(), limits::TEXT_BYTES, "bytes in a key or value").map_err(|e| self.error(e))?;
                word.into()
            }
            _ => return Err(self.cursor.expected("a key or a block's name")),
        };
        if name.contains('\n') {
            return Err(self.error("a key runs past the end of its line; a quote is missing or stray here"));
        }
        match self.peek() {
            Some(b'"') => {
                let value = self.quoted()?;
                if value.contains('\n') && self.cursor.byte().is_some_and(|b| b.is_ascii_alphanumeric()) {
                    return Err(self.error(format!(
                        "the value of {} runs on to another line; is its closing quote missing?",
                        Message::quote(&name)
                    )));
                }
                Ok(Some(Item::Pair(name, value)))
            }
            Some(b'{') => {
                self.cursor.advance(1);
                self.open.push(self.item_line);
                limits::check(self.open.len(), limits::NESTING, "blocks within blocks").map_err(|e| self.error(e))?;
                Ok(Some(Item::Open(name)))
            }
            Some(b'[') if self.is_script => Ok(Some(Item::Pair(name, self.take_brackets().into()))),
            Some(first) if self.is_script && first != b'}' => Ok(Some(Item::Pair(name, self.word().into()))),
            _ => Err(self.cursor.expected(&format!("a value in quotes or '{{' after {}", Message::quote(&name)))),
        }
    }

    /// Skips the contents of `item`, if it opened a block.
    pub fn skip(&mut self, item: &Item) -> Result<(), Message> {
        if let Item::Open(_) = item {
            while let Some(inner) = self.next()? {
                self.skip(&inner)?;
            }
        }
        Ok(())
    }
}
