//! Walks a data file as the engine's decoder does, with text in place of Variants and objects.

use std::collections::HashSet;
use std::fmt::Write;

use hammerite_data::document::Reader;
use hammerite_data::value::{self, Item, Value};
use hammerite_data::{File, Node, limits};

struct Walk<'f> {
    file: &'f File,
    reader: Reader,
    /// The shared entries that have been met.
    shared: HashSet<&'f str>,
    description: String,
}

/// Describes everything that the decoder would make of `file`, or returns `None` if it would reject the file.
pub fn describe(file: &File) -> Option<String> {
    let mut walk = Walk { file, reader: Reader::new("fuzz.hmap"), shared: HashSet::new(), description: String::new() };
    walk.value(&file.root, false, 0).ok().map(|()| walk.description)
}

impl Walk<'_> {
    fn note(&mut self, what: impl std::fmt::Debug) {
        write!(self.description, "{what:?} ").unwrap();
    }

    fn value(&mut self, node: &Node, is_in_key: bool, depth: usize) -> Result<(), String> {
        limits::check(depth, limits::DEPTH, "levels of values within values")?;
        match self.file.value(node, is_in_key)? {
            Value::Null => self.note(()),
            Value::Bool(on) => self.note(on),
            Value::Int(whole) => self.note(whole),
            Value::Float(number) => {
                assert!(number.is_finite());
                self.note(number);
            }
            Value::Text(text) => self.note(text),
            Value::Collection { types, items } => {
                let made = value::visit_items(items, types.len() == 2, |item| match item {
                    Item::Name(name) => {
                        self.note(name);
                        Ok(())
                    }
                    Item::Key(key) => self.value(key, true, depth + 1),
                    Item::Value(item) => self.value(item, is_in_key, depth + 1),
                })?;
                assert!(made.len().is_multiple_of(types.len()));
                self.note((types, made.len()));
            }
            Value::Record(class) => self.record(class, node, depth)?,
            Value::Shared { name, entry } => {
                self.note(name);
                if self.shared.insert(name) {
                    self.value(entry, is_in_key, depth)?;
                }
            }
            Value::Resource(path) => {
                let rest = path.strip_prefix("res://").unwrap();
                assert!(!rest.split('/').any(|part| part == "..") && !rest.contains([':', '\\', '\0']), "{path}");
                assert_eq!(value::resource_path(&path).as_ref(), Ok(&path));
                self.note(path);
            }
            // Each mark reads its content in one of these ways.
            Value::Plain { mark, content } => {
                let (wholes, texts) =
                    (content.each(Node::as_int::<i64>), content.each(|it| it.as_text().map(str::len)));
                self.note((mark, content.as_number().ok(), content.as_numbers().ok(), content.as_bytes().ok()));
                self.note((wholes.ok(), texts.ok()));
            }
        }
        Ok(())
    }

    fn record(&mut self, class: &str, node: &Node, depth: usize) -> Result<(), String> {
        self.note(class);
        let own_fields: &[&str] = match class {
            "HammeriteMap" => {
                self.note(Reader::map(node)?.groups.len());
                &hammerite_data::document::MAP_FIELDS
            }
            "HammeriteEntity" => {
                let entity = self.reader.entity(node)?;
                self.note((entity.brushes.len(), entity.patches.len(), entity.connections.len()));
                for row in node.get("keys").map(Node::as_list).transpose()?.unwrap_or_default().iter() {
                    if let [_, _, given] = &row.as_list()?[..] {
                        self.value(given, false, depth + 1)?;
                    }
                }
                &hammerite_data::document::ENTITY_FIELDS
            }
            "HammeriteBrush" => return self.reader.brush(node).map(drop),
            "HammeritePatch" => return self.reader.patch(node).map(drop),
            "HammeriteConnection" => return node.required("connection", Reader::connection).map(drop),
            "Image" | "ImageTexture" => {
                self.note(value::image_size(node)?);
                &["size"]
            }
            "Curve" => {
                self.note(value::read_curve(node)?);
                &["limits", "points"]
            }
            _ => &[],
        };
        for (key, field) in node.as_table()? {
            if !key.starts_with('$') && !own_fields.contains(&key.as_str()) {
                self.note(key);
                self.value(field, false, depth + 1)?;
            }
        }
        Ok(())
    }
}
