//! The syntax of Quake 3's `.shader` files, and where each shader is in them.

use std::collections::HashMap;

use super::{Definition, numbers, shader};
use crate::cursor::{Cursor, Position};
use crate::{Message, Warnings, limits, text, texture};

/// The further words of a line are ignored.
const MAX_WORDS: usize = 72;

/// Whether `word` is a keyword that is never an argument. The games allow several statements on a line.
fn starts_statement(word: &str) -> bool {
    const KEYWORDS: &str = "surfaceparm cull polygonoffset skyparms map clampmap animmap blendfunc alphafunc rgbgen \
                            alphagen tcgen tcmod depthwrite depthfunc";
    let has_prefix = |prefix: &str| word.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    has_prefix("q3map_") || has_prefix("qer_") || KEYWORDS.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// A keyword and its arguments.
pub(super) struct Statement<'a> {
    /// In lower case.
    pub keyword: String,
    pub words: Vec<&'a str>,
    file: &'a str,
    line: u32,
}

impl Statement<'_> {
    /// Returns a word in lower case, or nothing.
    pub fn word(&self, index: usize) -> String {
        self.words.get(index).copied().unwrap_or_default().to_ascii_lowercase()
    }

    pub fn image(&self) -> Result<String, Message> {
        self.words.first().map(|name| (*name).to_owned()).ok_or_else(|| self.lacks("an image"))
    }

    pub fn all_numbers(&self) -> Vec<f32> {
        numbers(self.words.iter().copied())
    }

    pub fn numbers<const COUNT: usize>(&self) -> Result<[f32; COUNT], Message> {
        let lacking = || self.lacks(&if COUNT == 1 { "a number".to_owned() } else { format!("{COUNT} numbers") });
        self.all_numbers().first_chunk().copied().ok_or_else(lacking)
    }

    fn lacks(&self, what: &str) -> Message {
        Message::new(self.file, self.line, format!("{} is ignored, as it needs {what}", Message::quote(&self.keyword)))
    }
}

pub(super) enum Item<'a> {
    Open,
    Close,
    Statement(Statement<'a>),
}

pub(super) struct Items<'a>(Cursor<'a>);

impl<'a> Items<'a> {
    fn skip_blanks_and_comments(&mut self) {
        loop {
            self.0.skip_blanks();
            match self.0.bytes() {
                [b'/', b'/', ..] => _ = self.0.take_line(),
                [b'/', b'*', ..] => self.0.skip_block_comment(),
                _ => return,
            }
        }
    }

    /// The cursor must be at a word. A brace within one is part of a name, as in `textures/{fence`.
    fn word(&mut self) -> &'a str {
        if let Some(quoted) = self.0.rest().strip_prefix('"') {
            let length = quoted.find(['"', '\n', '\r']).unwrap_or(quoted.len());
            self.0.advance(1 + length + usize::from(quoted[length..].starts_with('"')));
            return &quoted[..length];
        }
        let start = self.0.position();
        let word = self.0.take_word_before_comment(|byte| byte == b'}').trim_end_matches('{');
        self.0.seek(Position { byte: start.byte + word.len(), ..start });
        word
    }

    /// Returns the next item without reading its line, which is all that finding a shader's end needs.
    fn token(&mut self) -> Option<Result<&'a str, Item<'a>>> {
        self.skip_blanks_and_comments();
        let brace = match self.0.byte()? {
            b'{' => Item::Open,
            b'}' => Item::Close,
            _ => return Some(Ok(self.word())),
        };
        self.0.advance(1);
        Some(Err(brace))
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        let keyword = match self.token()? {
            Ok(word) => word.to_ascii_lowercase(),
            Err(brace) => return Some(brace),
        };
        let mut statement = Statement { keyword, words: Vec::new(), file: self.0.file, line: self.0.line };
        loop {
            self.skip_blanks_and_comments();
            if self.0.line != statement.line || matches!(self.0.byte(), None | Some(b'{' | b'}')) {
                return Some(Item::Statement(statement));
            }
            let (start, word) = (self.0.position(), self.word());
            if starts_statement(word) {
                self.0.seek(start);
                return Some(Item::Statement(statement));
            }
            if statement.words.len() < MAX_WORDS {
                statement.words.push(word);
            }
        }
    }
}

/// The shaders of any number of files. Each is only read when it is asked for.
#[derive(Default)]
pub struct Shaders {
    /// Each file's path and text.
    files: Vec<(String, String)>,
    /// The file of each, and the place after its opening brace.
    starts: HashMap<String, (usize, Position)>,
}

fn key(name: &str) -> String {
    let key = texture::key(name);
    key.trim_start_matches('/').trim_start_matches("textures/").to_owned()
}

impl Shaders {
    /// Of two shaders with one name, the first counts. So do those that come before a mistake.
    pub fn add(&mut self, path: &str, bytes: &[u8], warnings: &mut Warnings) {
        let text = text::decode(bytes).0.into_owned();
        if let Err(message) = self.find_starts(Items(Cursor::new(&text, path)), warnings) {
            warnings.push(message);
        }
        self.files.push((path.to_owned(), text));
    }

    fn find_starts(&mut self, mut items: Items, warnings: &mut Warnings) -> Result<(), Message> {
        let (mut name, mut depth, mut first_line) = (None, 0, 0);
        while let Some(token) = items.token() {
            match (token, depth) {
                // Godot 3 gave its own shaders this extension.
                (Ok("shader_type"), 0) => return Ok(()),
                (Ok(word), 0) => name = Some(word),
                (Err(Item::Open), 0) => {
                    limits::check(self.starts.len() + 1, limits::SHADERS, "shaders").map_err(|it| items.0.error(it))?;
                    if let Some(name) = name.take().filter(|it| it.len() <= limits::TEXTURE_NAME_BYTES) {
                        self.starts.entry(key(name)).or_insert((self.files.len(), items.0.position()));
                    }
                    (depth, first_line) = (1, items.0.line);
                }
                (Err(Item::Open), 1) => depth = 2,
                (Err(Item::Open), _) => break,
                (Err(Item::Close), 0) => warnings.push(items.0.error("this '}' closes nothing")),
                (Err(Item::Close), _) => depth -= 1,
                _ => {}
            }
        }
        match depth {
            0 => Ok(()),
            _ => Err(Message::new(items.0.file, first_line, "this shader lacks a '}', so those after it are not read")),
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|(path, _)| path.as_str())
    }

    /// Returns the names as a map would have them, in no particular order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.starts.keys().map(String::as_str)
    }

    pub fn get(&self, name: &str, warnings: &mut Warnings) -> Option<Definition> {
        let key = key(name);
        let &(file, start) = self.starts.get(&key)?;
        let (path, text) = self.files.get(file)?;
        let mut cursor = Cursor::new(text, path);
        cursor.seek(start);
        let definition = shader::read(&key, Items(cursor), warnings);
        Some(Definition { files: vec![path.clone()], line: start.line, ..definition })
    }
}
