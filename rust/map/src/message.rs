use std::fmt;

use crate::limits;

/// Something said about a place in a file. It prints as `file:line: text`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("{file}:{line}: {text}")]
pub struct Message {
    pub file: String,
    /// From 1; 0 stands for the file as a whole.
    pub line: u32,
    pub text: String,
}

impl Message {
    pub fn new(file: &str, line: u32, text: impl fmt::Display) -> Self {
        Self { file: file.to_owned(), line, text: text.to_string() }
    }

    /// A file's own text, cut short and with control characters spelled out.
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

/// Warnings in the order given, each once, and no more than anyone would read.
#[derive(Clone, Debug, Default)]
pub struct Warnings {
    kept: Vec<Message>,
    seen: std::collections::HashSet<Message>,
    dropped: usize,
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
