use std::sync::Arc;

use glam::DAffine3;

use super::comments::PendingComments;
use super::dialect::{DialectHints, dialect, header, quake_shift};
use super::lexer::Lexer;
use super::parallel::Preparsed;
use super::primitive::{BrushSyntax, Primitive};
use super::{layers, quoting};
use crate::counts::Counts;
use crate::texture_names::TextureNames;
use crate::{Connection, Document, Entity, GameRules, Message, Properties, Read, Warnings, limits};

pub(super) struct Parser<'a> {
    pub lexer: Lexer<'a>,
    pub counts: Counts,
    pub warnings: Warnings,
    pub hints: DialectHints,
    preparsed: Preparsed,
    file: Arc<str>,
}

/// Whether the text begins with a brush or a patch instead of an entity.
pub fn is_bare_brush(text: &str) -> bool {
    let mut lexer = Lexer::new(text, "");
    lexer.accept(b'{') && !matches!(lexer.peek(), Some(b'"' | b'{' | b'}'))
}

pub fn read(text: &str, file: &str) -> Result<Read, Message> {
    let names = TextureNames::default();
    let preparsed = Preparsed::read(text, &names);
    match read_document(Parser { preparsed, ..Parser::new(text, file, names.clone()) }, text, file) {
        // The workers collected texture names out of order, and perhaps from comments, so the error may be wrong.
        Err(_) if names.is_full() => read_document(Parser::new(text, file, TextureNames::default()), text, file),
        read => read,
    }
}

fn read_document(mut parser: Parser, text: &str, file: &str) -> Result<Read, Message> {
    if parser.lexer.peek().is_none() {
        return Err(Message::new(file, 1, "the file is empty, or holds only comments"));
    }
    parser.lexer.comments.drop_header();
    if parser.lexer.accept_keyword("Version") {
        parser.lexer.number("a version number")?;
        parser.hints.quake3_syntax = true;
    }
    let mut entities = vec![parser.entity()?];
    while parser.lexer.peek().is_some() {
        entities.push(parser.entity()?);
    }
    if let Some(last) = entities.last_mut() {
        last.comments.append(&parser.lexer.comments.take());
    }
    let Parser { mut warnings, hints, .. } = parser;
    let dialect = dialect(text, &hints, &entities);
    let game = header(text, "Game");
    let detected = GameRules::detect(dialect, game, entities.iter());
    let named = entities.iter().find(|entity| entity.is("worldspawn")).and_then(GameRules::of_key);
    if named.unwrap_or(detected) == GameRules::Quake {
        for entity in &mut entities {
            if let Some(shift) = quake_shift(entity) {
                entity.transform_geometry(&DAffine3::from_translation(shift));
            }
        }
    }
    let (entities, groups) = layers::extract(entities, &mut warnings);
    let document = Document::assemble(entities, groups, file, &mut warnings)?;
    let (game, detected_rules) = (game.map(str::to_owned), Some(detected));
    Ok(Read { document: Document { dialect, game, detected_rules, ..document }, warnings })
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, file: &'a str, names: TextureNames) -> Self {
        Self {
            lexer: Lexer::new(text, file),
            counts: Counts::new(names),
            warnings: Warnings::default(),
            hints: DialectHints::default(),
            preparsed: Preparsed::default(),
            file: file.into(),
        }
    }

    pub fn error(&self, text: impl std::fmt::Display) -> Message {
        self.lexer.cursor.error(text)
    }

    pub fn pair(&mut self) -> Result<(String, String), Message> {
        let line = self.lexer.line();
        let key = self.lexer.string("a key in quotes")?;
        // Keys never span lines, so this is where a missing quote first shows.
        if key.contains('\n') {
            return Err(Message::new(
                &self.file,
                line,
                "a key runs past the end of its line; a quote is missing or stray here",
            ));
        }
        let value = self.lexer.string("a value in quotes").map_err(|mut error| {
            error.text += &format!(", after the key {}", Message::quote(&key));
            error
        })?;
        let exact = self.lexer.trailing_comment().and_then(|comment| quoting::exact_value(&value, comment));
        limits::check(exact.as_ref().map_or(0, String::len), limits::TEXT_BYTES, "bytes in a key or value")
            .map_err(|e| self.error(e))?;
        if value.contains('\n') && !matches!(self.lexer.peek(), Some(b'"' | b'{' | b'}' | b'(') | None) {
            let text =
                format!("the value of {} runs on to another line; is its closing quote missing?", Message::quote(&key));
            return Err(Message::new(&self.file, line, text));
        }
        Ok((key.into_owned(), exact.unwrap_or_else(|| value.into_owned())))
    }

    fn entity(&mut self) -> Result<Entity, Message> {
        let line = self.lexer.line();
        self.lexer.expect(b'{', "to begin an entity")?;
        self.counts.entity().map_err(|e| self.error(e))?;
        let mut entity = Entity { file: self.file.clone(), line, ..Entity::default() };
        let mut pairs = Vec::new();
        let mut local_brushes = Vec::new();
        let mut comments: PendingComments = std::mem::take(&mut self.lexer.comments);
        while !self.lexer.accept(b'}') {
            match self.lexer.peek() {
                Some(b'"') => {
                    self.counts.key(pairs.len() + entity.connections.len()).map_err(|e| self.error(e))?;
                    self.key(&mut entity, &mut pairs)?;
                    self.lexer.skip_trailing_comment();
                    comments.append(std::mem::take(&mut self.lexer.comments));
                }
                Some(b'{') => match self.primitive(line)? {
                    Primitive::Brush(brush, syntax) => {
                        local_brushes.extend((syntax == BrushSyntax::BrushDef3).then_some(entity.brushes.len()));
                        entity.brushes.push(brush);
                    }
                    Primitive::Patch(patch) => entity.patches.push(patch),
                },
                _ => {
                    return Err(self
                        .lexer
                        .cursor
                        .expected(&format!("a key, a brush, or '}}' to end the entity of line {line}")));
                }
            }
        }
        self.lexer.skip_trailing_comment();
        comments.append(std::mem::take(&mut self.lexer.comments));
        entity.comments = comments.take();
        entity.properties = Properties::from_pairs(pairs, |key| {
            self.warnings.add(
                &self.file,
                line,
                format!("the key {} is repeated; its last value is kept", Message::quote(key)),
            );
        });
        if let Some(origin) = entity.origin().filter(|_| !entity.is("worldspawn")) {
            for index in local_brushes {
                let brush = Arc::make_mut(&mut entity.brushes[index]);
                // The texture matrix is in world space already.
                brush.faces.iter_mut().for_each(|face| face.points = face.points.map(|point| point + origin));
            }
        }
        Ok(entity)
    }

    fn key(&mut self, entity: &mut Entity, pairs: &mut Vec<(String, String)>) -> Result<(), Message> {
        let line = self.lexer.line();
        let (key, value) = self.pair()?;
        match Connection::output_of_key(&key).map(|output| Connection::parse(output, &value, line)) {
            Some(Ok(connection)) => entity.connections.push(connection),
            Some(Err(problem)) => {
                self.warnings.add(
                    &self.file,
                    line,
                    format!("{} is kept as a plain key: {problem}", Message::quote(&key)),
                );
                pairs.push((key, value));
            }
            None => pairs.push((key, value)),
        }
        Ok(())
    }

    /// The cursor must be at its opening brace.
    fn primitive(&mut self, entity_line: u32) -> Result<Primitive, Message> {
        let start = self.lexer.cursor.position();
        self.lexer.cursor.advance(1);
        self.counts.primitive().map_err(|e| self.error(e))?;
        let earlier = self.lexer.comments.take();
        let mut primitive = match self.preparsed.take(start) {
            Some(parsed) => {
                self.lexer.cursor.seek(parsed.end);
                self.hints.add(&parsed.hints);
                parsed.primitive
            }
            None => self.primitive_body(start.line, entity_line)?,
        };
        primitive.prepend_comments(earlier);
        Ok(primitive)
    }
}
