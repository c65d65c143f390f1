//! Parses a script's `##` comments, which become the help in a map editor. Godot does not expose them.

use std::collections::HashMap;

#[derive(Default)]
pub struct DocComments {
    pub class: String,
    pub variables: HashMap<String, String>,
}

impl DocComments {
    pub fn parse(source: &str) -> Self {
        let (mut docs, mut lines) = (Self::default(), Vec::new());
        // The class's own comment comes before its first member.
        let mut in_head = true;
        for line in source.lines().filter(|line| !line.starts_with([' ', '\t']) || line.trim().is_empty()) {
            if let Some(text) = line.strip_prefix("##") {
                lines.push(text.trim());
                continue;
            }
            let (code, trailing) =
                line.split_once(" ## ").map_or((line, None), |(code, text)| (code, Some(text.trim())));
            let mut words = code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
            let is_head = words
                .clone()
                .next()
                .is_none_or(|word| ["class_name", "extends", "tool", "icon", "abstract"].contains(&word));
            if let Some(name) = words.find(|&word| word == "var").and_then(|_| words.next()) {
                lines.extend(trailing);
                docs.variables.insert(name.to_owned(), plain(&lines));
            } else if in_head && is_head && docs.class.is_empty() {
                docs.class = plain(&lines);
            } else if code.starts_with('@') {
                // This is an annotation on a line of its own, between a comment and its variable.
                continue;
            }
            in_head &= is_head;
            lines.clear();
        }
        if in_head && docs.class.is_empty() {
            docs.class = plain(&lines);
        }
        docs
    }
}

/// Joins the lines into one, and removes Godot's markup.
fn plain(lines: &[&str]) -> String {
    let text = lines.iter().flat_map(|line| line.split_whitespace()).collect::<Vec<_>>().join(" ");
    let mut pieces = text.split('[');
    let head = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(head, |text, piece| match piece.split_once(']') {
        Some((tag, rest)) if ["b", "i", "u", "code", "kbd", "br"].contains(&tag.trim_start_matches('/')) => text + rest,
        Some((tag, rest)) => match tag.split_once(' ') {
            Some(("member" | "method" | "signal" | "param" | "constant" | "enum", name)) => text + name + rest,
            _ => text + "[" + piece,
        },
        None => text + "[" + piece,
    })
}
