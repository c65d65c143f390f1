//! Interprets the nodes of the tree as values, so that the Godot binding only has to make the Variants.

use hammerite_map::{Message, files};

use crate::{CLASS, File, Node, limits};

pub const ARRAY: &str = "$Array";
pub const DICTIONARY: &str = "$Dictionary";
/// The keys that name the type of an array's items, and those of a dictionary's keys and values.
pub const TYPE_KEYS: [&[&str]; 2] = [&["$of"], &["$keys", "$values"]];
/// The mark that stands for one of the game's resources.
pub const RESOURCE: &str = "$res";

/// `'f` is the file's lifetime, and `'n` the node's.
pub enum Value<'f, 'n> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(&'n str),
    /// An array has one type and a dictionary two, with `None` for any. See [`visit_items`].
    Collection {
        types: Vec<Option<String>>,
        items: &'n Node,
    },
    /// The node is a record of this class.
    Record(&'n str),
    /// A record or a collection in [`File::shared`].
    Shared {
        name: &'f str,
        entry: &'f Node,
    },
    /// A path that has passed [`resource_path`].
    Resource(String),
    /// Any other mark, such as `$Vector3`.
    Plain {
        mark: &'n str,
        content: &'n Node,
    },
}

impl File {
    /// A dictionary hashes the whole of a key, so a node that `is_in_key` may share nothing but records.
    pub fn value<'f, 'n>(&'f self, node: &'n Node, is_in_key: bool) -> Result<Value<'f, 'n>, String> {
        let fields = match node {
            Node::Null => return Ok(Value::Null),
            Node::Bool(on) => return Ok(Value::Bool(*on)),
            Node::Int(integer) => return Ok(Value::Int(*integer)),
            Node::Float(number) => return Ok(Value::Float(*number)),
            Node::Text(text) => return Ok(Value::Text(text)),
            Node::Bytes(_) => return Err("bytes have no mark".to_owned()),
            Node::Numbers(_) | Node::Rows(_) | Node::List(_) => {
                return Ok(Value::Collection { types: vec![None], items: node });
            }
            Node::Table(fields) => fields,
        };
        let Some((mark, content)) = fields.iter().find(|(key, _)| key.starts_with('$')) else {
            return Ok(Value::Collection { types: vec![None, None], items: node });
        };
        if let Some(class) = node.field(CLASS, Node::as_text)? {
            return Ok(Value::Record(class));
        }
        for (mark, keys) in [ARRAY, DICTIONARY].into_iter().zip(TYPE_KEYS) {
            let has_only_these = || fields.iter().all(|(key, _)| key == mark || keys.contains(&key.as_str()));
            if let Some(items) = node.get(mark).filter(|_| has_only_these()) {
                let types = keys.iter().map(|key| Ok(node.field(key, Node::as_text)?.map(str::to_owned)));
                return Ok(Value::Collection { types: types.collect::<Result<_, String>>()?, items });
            }
        }
        if fields.len() > 1 {
            return Err(format!("the mark {} has other keys beside it", Message::quote(mark)));
        }
        match self.follow(node)? {
            Some((name, entry)) => check_shared(name, entry, is_in_key).map(|()| Value::Shared { name, entry }),
            None if mark == RESOURCE => resource_path(content.as_text()?).map(Value::Resource),
            None => Ok(Value::Plain { mark, content }),
        }
    }
}

fn check_shared(name: &str, entry: &Node, is_in_key: bool) -> Result<(), String> {
    if entry.get(CLASS).is_some() {
        return Ok(());
    }
    let is_collection = match entry {
        Node::Table(fields) => {
            let is_plain = !fields.iter().any(|(key, _)| key.starts_with('$'));
            is_plain || entry.get(ARRAY).or(entry.get(DICTIONARY)).is_some()
        }
        other => matches!(other, Node::Numbers(_) | Node::Rows(_) | Node::List(_)),
    };
    // Anything else would be copied for each reference to it.
    if !is_collection {
        return Err(format!("the shared entry {} is no record, array or dictionary", Message::quote(name)));
    }
    if is_in_key {
        return Err("a dictionary's key refers to a shared collection".to_owned());
    }
    Ok(())
}

/// One thing in a collection.
pub enum Item<'n> {
    /// A dictionary's key, where that is the key of a table.
    Name(&'n str),
    /// Any other key of a dictionary.
    Key(&'n Node),
    /// An array's item, or a dictionary's value.
    Value(&'n Node),
}

/// Calls `make` with each item of an array, or with each key and then value of a dictionary, and returns the results.
pub fn visit_items<T>(
    items: &Node,
    is_dictionary: bool,
    mut make: impl FnMut(Item) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let mut made = Vec::new();
    match items {
        Node::Table(fields) if is_dictionary => {
            for (key, value) in fields {
                made.push(make(Item::Name(key))?);
                made.push(make(Item::Value(value)).map_err(|error| within(key, error))?);
            }
        }
        _ if is_dictionary => {
            for pair in items.as_list()?.iter() {
                let pair = pair.as_list()?;
                let [key, value] = &pair[..] else { return Err("expected a key and its value".to_owned()) };
                made.push(make(Item::Key(key))?);
                made.push(make(Item::Value(value)).map_err(|error| within(key.as_text().unwrap_or("a value"), error))?);
            }
        }
        _ => {
            for (index, item) in items.as_list()?.iter().enumerate() {
                made.push(make(Item::Value(item)).map_err(|error| within(&index.to_string(), error))?);
            }
        }
    }
    Ok(made)
}

/// Prefixes an error with its location, unless the error is already long.
pub fn within(location: &str, error: String) -> String {
    const LONGEST: usize = 300;
    let location: String = location.chars().filter(|c| !c.is_control()).take(LONGEST / 4).collect();
    if error.len() < LONGEST { format!("{location}: {error}") } else { error }
}

/// The path of a [`RESOURCE`], normalised.
pub fn resource_path(path: &str) -> Result<String, String> {
    let normal = files::normalise(path);
    // Windows ignores trailing spaces and dots in a name, and takes a colon for an alternate data stream.
    let is_odd = |rest: &str| rest.contains(|c: char| c == ':' || c.is_control()) || rest.ends_with([' ', '.']);
    match files::relative_to("res://", &normal) {
        Some(rest) if !is_odd(rest) => Ok(normal),
        Some(_) => Err(format!("{} names a script, or is no plain path", Message::quote(path))),
        None => Err(format!("{} is not under res://", Message::quote(path))),
    }
}

/// The width and the height in the record of an `Image` or an `ImageTexture`.
pub fn image_size(record: &Node) -> Result<[i32; 2], String> {
    let sides = record.required("size", |size| size.each(Node::as_int::<u16>))?;
    match sides[..] {
        [width, height] if i64::from(width.max(height)) <= limits::IMAGE_SIDE => Ok([width.into(), height.into()]),
        _ => Err(format!("an image's size is two numbers, up to the limit of {}", limits::IMAGE_SIDE)),
    }
}

/// Its limits, its resolution and its points.
pub type CurveParts = ([f64; 4], i32, Vec<[f64; 6]>);

/// Reads the record of a `Curve`.
pub fn read_curve(node: &Node) -> Result<CurveParts, String> {
    /// Godot's own limit.
    const MAX_RESOLUTION: i32 = 1000;
    let bounds: [f64; 4] = node.required("limits", Node::as_array)?;
    let resolution = node.required("bake_resolution", Node::as_int)?;
    let points = node.required("points", |points| points.each(Node::as_array::<6>))?;
    let are_finite = |numbers: &[f64]| numbers.iter().all(|&number| (number as f32).is_finite());
    let is_valid =
        |point: &[f64; 6]| are_finite(&point[..2]) && point[4..].iter().all(|mode| [0.0, 1.0].contains(mode));
    let is_ordered = bounds[0] < bounds[1] && bounds[2] < bounds[3] && points.is_sorted_by_key(|point| point[0]);
    if !(are_finite(&bounds) && is_ordered && (1..=MAX_RESOLUTION).contains(&resolution) && points.iter().all(is_valid))
    {
        return Err("a curve's limits, resolution or points are out of range or of order".to_owned());
    }
    Ok((bounds, resolution, points))
}
