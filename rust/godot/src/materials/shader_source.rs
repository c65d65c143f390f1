//! A shader's code as Godot's compiler sees it: no comments, its includes in place, and only the active branches.
//!
//! The rendering server has this text too, but not in a headless game, which must build and bake the same level.

use std::collections::HashMap;

use godot::classes::{Expression, Shader, ShaderInclude};
use godot::global::Error;
use godot::prelude::*;
use hammerite_map::files;

use crate::disk::load_if_exists;

/// This is Godot's own limit on nested includes. It also stops a recursive macro.
const MAX_DEPTH: u32 = 25;

/// Returns the tokens of `shader`, with its macros expanded. A macro's arguments follow its body.
pub fn tokens(shader: &Gd<Shader>) -> Vec<String> {
    let mut preprocessor = Preprocessor::default();
    preprocessor.read(&shader.get_code().to_string(), &shader.get_path().to_string(), 0);
    preprocessor.output
}

/// Returns the code of `shader` with no comments, and with its includes in place, so that it works under any path.
pub fn flattened(shader: &Gd<Shader>) -> String {
    fn flatten(code: &GString, path: &GString, seen: &mut Vec<Gd<ShaderInclude>>) -> String {
        let mut flat = String::new();
        for line in without_comments(&code.to_string()).lines() {
            if !matches!(&split(line)[..], [hash, word, ..] if hash == "#" && word == "include") {
                flat += line;
            } else if let Some(included) = included_by(line, &path.to_string()).filter(|it| !seen.contains(it)) {
                seen.push(included.clone());
                flat += &flatten(&included.get_code(), &included.get_path(), seen);
            }
            flat.push('\n');
        }
        flat
    }
    flatten(&shader.get_code(), &shader.get_path(), &mut Vec::new())
}

/// `line` is an `#include` in the file `from`.
fn included_by(line: &str, from: &str) -> Option<Gd<ShaderInclude>> {
    load_if_exists(&files::join(&files::parent(from), line.split('"').nth(1)?))?.try_cast().ok()
}

/// One `#if` and its branches.
struct Condition {
    is_active: bool,
    /// Whether no later branch can be active.
    is_decided: bool,
}

#[derive(Default)]
struct Preprocessor {
    macros: HashMap<String, Vec<String>>,
    output: Vec<String>,
}

impl Preprocessor {
    fn read(&mut self, code: &str, path: &str, depth: u32) {
        let mut conditions: Vec<Condition> = Vec::new();
        let code = without_comments(&code.replace("\r\n", "\n").replace("\\\n", ""));
        for line in code.lines() {
            let is_active = conditions.last().is_none_or(|condition| condition.is_active);
            let words = split(line);
            let (directive, rest) = match &words[..] {
                [hash, directive, rest @ ..] if hash == "#" => (directive.as_str(), rest),
                _ => ("", &words[..]),
            };
            match (directive, rest) {
                ("if" | "ifdef" | "ifndef", _) => {
                    let holds = is_active && self.holds(directive, rest);
                    conditions.push(Condition { is_active: holds, is_decided: holds || !is_active });
                }
                ("elif" | "else", _) => {
                    if let Some(condition) = conditions.last_mut() {
                        condition.is_active = !condition.is_decided && self.holds(directive, rest);
                        condition.is_decided |= condition.is_active;
                    }
                }
                ("endif", _) => drop(conditions.pop()),
                _ if !is_active => {}
                ("define", [name, body @ ..]) => drop(self.macros.insert(name.clone(), body.to_vec())),
                ("undef", [name]) => drop(self.macros.remove(name)),
                ("include", _) if depth < MAX_DEPTH => self.include(line, path, depth),
                ("", _) => self.output.extend(self.expand(rest, 0)),
                _ => {}
            }
        }
    }

    fn include(&mut self, line: &str, from: &str, depth: u32) {
        if let Some(included) = included_by(line, from) {
            self.read(&included.get_code().to_string(), &included.get_path().to_string(), depth + 1);
        }
    }

    fn expand(&self, words: &[String], depth: u32) -> Vec<String> {
        let expand_word = |word: &String| match self.macros.get(word) {
            Some(body) if depth < MAX_DEPTH && !body.contains(word) => self.expand(body, depth + 1),
            _ => vec![word.clone()],
        };
        words.iter().flat_map(expand_word).collect()
    }

    fn holds(&self, directive: &str, words: &[String]) -> bool {
        match (directive, words) {
            ("ifdef", [name]) => self.macros.contains_key(name),
            ("ifndef", [name]) => !self.macros.contains_key(name),
            ("if" | "elif", _) => self.evaluate(words).unwrap_or(true),
            _ => true,
        }
    }

    /// Evaluates a condition with `Expression`, as Godot does. Returns `None` if it names one of the renderer's macros.
    fn evaluate(&self, mut words: &[String]) -> Option<bool> {
        let mut text = String::new();
        loop {
            words = match words {
                [word, open, name, _, rest @ ..] if word == "defined" && open == "(" => {
                    text += if self.macros.contains_key(name) { " true " } else { " false " };
                    rest
                }
                [word, rest @ ..] => {
                    text += &self.expand(std::slice::from_ref(word), 0).concat();
                    rest
                }
                [] => break,
            };
        }
        let mut expression = Expression::new_gd();
        if expression.parse(&text) != Error::OK {
            return None;
        }
        let result = expression.execute_ex().show_error(false).const_calls_only(true).done();
        (!expression.has_execute_failed()).then(|| result.booleanize())
    }
}

/// A `//` between quotes, as in `"res://fog.gdshaderinc"`, begins no comment.
fn without_comments(mut code: &str) -> String {
    let mut kept = String::with_capacity(code.len());
    while let Some(first) = code.chars().next() {
        if code.starts_with("//") {
            code = code.find('\n').map_or("", |end| &code[end..]);
        } else if let Some(comment) = code.strip_prefix("/*") {
            kept.push(' ');
            code = comment.split_once("*/").map_or("", |(_, rest)| rest);
        } else {
            let quoted = code.strip_prefix('"').and_then(|rest| rest.find('"')).map(|length| length + 2);
            let (text, rest) = code.split_at(quoted.unwrap_or(first.len_utf8()));
            kept.push_str(text);
            code = rest;
        }
    }
    kept
}

/// Splits a line into names and numbers. Every other character is a token by itself.
fn split(line: &str) -> Vec<String> {
    let is_in_word = |c: &char| c.is_alphanumeric() || matches!(c, '_' | '.');
    let characters: Vec<char> = line.chars().collect();
    let words = characters.chunk_by(|a, b| is_in_word(a) && is_in_word(b));
    words.filter(|word| !word[0].is_whitespace()).map(String::from_iter).collect()
}
