//! The text encoding: JSON, laid out so that changing one property changes one line.

use std::cell::Cell;

use serde::de::DeserializeSeed;

use crate::Node;
use crate::reader::Reader;

/// A list of more items than this is broken into lines.
const ROW: usize = 16;
/// Twelve numbers make whole vectors of two, three or four components.
const NUMBERS_PER_LINE: usize = 12;

/// An error comes with its line number.
pub fn read(bytes: &[u8], max_values: usize) -> Result<Node, (u32, String)> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
        return Err((line as u32, "the text is not UTF-8; save it as that".to_owned()));
    }
    let (mut json, spent) = (serde_json::Deserializer::from_str(&text), Cell::new(0));
    Reader::new(&spent, max_values).deserialize(&mut json).and_then(|node| json.end().map(|()| node)).map_err(|error| {
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let cause = match error.to_string().rsplit_once(" at line ") {
            _ if error.is_eof() => "the file is cut short".to_owned(),
            _ if line.starts_with("<<<<<<<") => "a merge conflict has not been resolved".to_owned(),
            Some((cause, _)) => cause.to_owned(),
            None => error.to_string(),
        };
        (error.line() as u32, cause)
    })
}

pub fn write(node: &Node) -> Vec<u8> {
    let mut text = Vec::new();
    lay_out(node, 0, &mut text);
    text.push(b'\n');
    text
}

fn is_plain(node: &Node) -> bool {
    !matches!(node, Node::Numbers(_) | Node::Rows(_) | Node::List(_) | Node::Table(_))
}

/// A row is a short list that begins with a plain value, such as a face, or a pair that ends with one.
fn fits_a_line(node: &Node) -> bool {
    match node {
        Node::Numbers(numbers) => numbers.len() <= ROW,
        Node::Rows(rows) => fits_a_line(&rows.unpack()),
        Node::List(items) => {
            let is_row = items.first().is_none_or(is_plain) || matches!(&items[..], [_, value] if is_plain(value));
            is_row && items.len() <= ROW && items.iter().all(fits_a_line)
        }
        Node::Table(fields) => match &fields[..] {
            [(key, value)] => key.starts_with('$') && fits_a_line(value),
            other => other.is_empty(),
        },
        _ => true,
    }
}

fn lay_out(node: &Node, depth: usize, text: &mut Vec<u8>) {
    let is_flat = fits_a_line(node);
    let inner = depth + usize::from(!is_flat);
    let new_line = |depth: usize, text: &mut Vec<u8>| {
        text.push(b'\n');
        text.resize(text.len() + depth, b'\t');
    };
    let separate = |index: usize, per_line: usize, text: &mut Vec<u8>| {
        text.extend((index > 0).then_some(b','));
        match !is_flat && index.is_multiple_of(per_line) {
            true => new_line(inner, text),
            false => text.extend((index > 0).then_some(b' ')),
        }
    };
    let end = match node {
        Node::Numbers(_) | Node::Rows(_) | Node::List(_) => {
            let items = node.as_list().unwrap_or_default();
            let is_number = |item: &Node| matches!(item, Node::Int(_) | Node::Float(_));
            let per_line = if items.iter().all(is_number) { NUMBERS_PER_LINE } else { 1 };
            text.push(b'[');
            for (index, item) in items.iter().enumerate() {
                separate(index, per_line, text);
                lay_out(item, inner, text);
            }
            b']'
        }
        Node::Table(fields) => {
            text.push(b'{');
            for (index, (key, value)) in fields.iter().enumerate() {
                separate(index, 1, text);
                drop(serde_json::to_writer(&mut *text, key));
                text.extend(b": ");
                lay_out(value, inner, text);
            }
            b'}'
        }
        // Writing a plain value to memory cannot fail.
        plain => return drop(serde_json::to_writer(text, plain)),
    };
    if !is_flat {
        new_line(depth, text);
    }
    text.push(end);
}
