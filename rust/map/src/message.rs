use std::fmt;

use crate::limits;

/// An error or a warning about a line of a file. It prints as `file:line: text`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("{file}:{line}: {text}")]
pub struct Message {
    pub file: String,
    /// Lines count from 1. A line of 0 means the whole file.
    pub line: u32,
    pub text: String,
}

impl Message {
    pub fn new(file: &str, line: u32, text: impl fmt::Display) -> Self {
        Self { file: file.to_owned(), line, text: text.to_string() }
    }

    /// Quotes text from a file for a message. Long text is truncated, and control characters are escaped.
    pub fn quote(text: &str) -> String {
        const SHOWN: usize = 80;
        let mut quoted = String::from('"');
        for c in text.chars().take(SHOWN) {
            if c.is_control() {
                quoted.extend(c.escape_debug());
            } else {
                quoted.push(c);
            }
        }
        quoted + if text.chars().nth(SHOWN).is_some() { "...\"" } else { "\"" }
    }
}

/// A list of warnings in their original order, without duplicates, and limited to [`limits::WARNINGS`].
#[derive(Clone, Debug, Default)]
pub struct Warnings {
    kept: Vec<Message>,
    seen: std::collections::HashSet<Message>,
    dropped: usize,
    /// Whether any of them tells of a part of the level that a save has left out.
    pub has_loss: bool,
}

impl Warnings {
    pub fn push(&mut self, message: Message) {
        if self.kept.len() >= limits::WARNINGS {
            self.dropped += 1;
        } else if self.seen.insert(message.clone()) {
            self.kept.push(message);
        }
    }

    pub fn add(&mut self, file: &str, line: u32, text: impl fmt::Display) {
        self.push(Message::new(file, line, text));
    }

    pub fn append(&mut self, other: Warnings) {
        self.dropped += other.dropped;
        self.has_loss |= other.has_loss;
        other.kept.into_iter().for_each(|message| self.push(message));
    }

    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines: Vec<String> = self.kept.iter().map(Message::to_string).collect();
        if let Some(last) = self.kept.last().filter(|_| self.dropped > 0) {
            lines.push(Message::new(&last.file, 0, format!("and {} more warnings", self.dropped)).to_string());
        }
        lines
    }
}
