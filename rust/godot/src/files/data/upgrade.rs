//! The pass over a file before any object is made. It refuses what is not allowed, and upgrades old records.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use hammerite_data::{CLASS, Fields, File, Node, VERSION_KEY, limits};
use hammerite_map::Message;

use super::catalog::{Classes, Upgrade};
use super::decode::{decode_plain, resource_path};
use super::encode::{Encoder, Purpose};
use super::{Access, RESOURCE, plain};
use crate::engine::convert::{self, text_of};

thread_local! {
    /// The shared entries of the file that is being upgraded, and what that file may have loaded.
    static SHARED: RefCell<Rc<(File, Access)>> = RefCell::default();
}

pub fn prepare(file: &mut File, classes: &Classes, access: &Access) -> Result<(), String> {
    let may_upgrade = !classes.upgrades.is_empty();
    let shared = File { root: Node::Null, shared: if may_upgrade { file.shared.clone() } else { Default::default() } };
    let outer = SHARED.replace(Rc::new((shared, access.clone())));
    let outcome =
        [&mut file.root].into_iter().chain(file.shared.values_mut()).try_for_each(|node| visit(node, classes, 0));
    SHARED.set(outer);
    outcome.and_then(|()| if may_upgrade { file.check() } else { Ok(()) })
}

fn visit(node: &mut Node, classes: &Classes, depth: usize) -> Result<(), String> {
    limits::check(depth, limits::DEPTH, "levels of values within values")?;
    node.field(RESOURCE, |path| resource_path(path.as_text()?))?;
    if let Some(class) = node.field(CLASS, Node::as_text)? {
        let is_stray = |key: &str| key.starts_with('$') && ![CLASS, VERSION_KEY].contains(&key);
        if let Some((key, _)) = node.as_table()?.iter().find(|(key, _)| is_stray(key)) {
            return Err(format!("{} has no place in a record of {}", Message::quote(key), Message::quote(class)));
        }
        let version = node.field(VERSION_KEY, Node::as_int)?.unwrap_or(1);
        if !classes.is_carried(class, version)? && version < classes.version(class) {
            *node = upgrade(node, class, version, classes)?;
        }
    }
    let mut deeper = node.children_mut().filter(|child| matches!(child, Node::List(_) | Node::Table(_)));
    deeper.try_for_each(|child| visit(child, classes, depth + 1))
}

fn upgrade(record: &Node, class: &str, version: i64, classes: &Classes) -> Result<Node, String> {
    let mut fields: Fields = record.as_table()?.iter().filter(|(key, _)| !key.starts_with('$')).cloned().collect();
    for (step, upgrade) in
        (1..).zip(classes.upgrades.get(class).into_iter().flatten()).filter(|(step, _)| *step >= version)
    {
        let failure = |text: String| format!("the upgrade of {} from version {step} {text}", Message::quote(class));
        match upgrade {
            Upgrade::Rename(old, new) if old != new && fields.iter().any(|(key, _)| key == old) => {
                fields.retain(|(key, _)| key != new);
                for (key, _) in fields.iter_mut().filter(|(key, _)| key == old) {
                    key.clone_from(new);
                }
            }
            Upgrade::Rename(..) => {}
            Upgrade::Call(callable) => {
                let values = to_raw_variant(&Node::Table(fields));
                let result = if callable.is_valid() { callable.callv(&varray![&values]) } else { Variant::nil() };
                fields = match from_raw_variant(&result, 0)
                    .map_err(|error| failure(format!("gave what cannot be saved: {error}")))?
                {
                    Node::Table(fields) if result.get_type() == VariantType::DICTIONARY => fields,
                    _ => return Err(failure("did not return a Dictionary".to_owned())),
                };
            }
        }
    }
    fields.retain(|(key, _)| !key.starts_with('$'));
    fields.extend([(CLASS.to_owned(), class.into()), (VERSION_KEY.to_owned(), Node::Int(classes.version(class)))]);
    Ok(Node::Table(fields))
}

/// Converts the tree to plain arrays and dictionaries, without decoding its marks.
fn to_raw_variant(node: &Node) -> Variant {
    match node {
        Node::Null => Variant::nil(),
        Node::Bool(on) => on.to_variant(),
        Node::Int(number) => number.to_variant(),
        Node::Float(number) => number.to_variant(),
        Node::Text(text) => plain::string(text).to_variant(),
        Node::Bytes(bytes) => PackedByteArray::from(bytes.as_slice()).to_variant(),
        Node::Numbers(_) | Node::Rows(_) | Node::List(_) => {
            node.as_list().unwrap_or_default().iter().map(to_raw_variant).collect::<VarArray>().to_variant()
        }
        Node::Table(fields) => fields
            .iter()
            .map(|(key, value)| (plain::string(key).to_variant(), to_raw_variant(value)))
            .collect::<VarDictionary>()
            .to_variant(),
    }
}

/// Converts an upgrade's result back to a tree. It also accepts a plain value that the upgrade has stored directly.
fn from_raw_variant(value: &Variant, depth: usize) -> Result<Node, String> {
    limits::check(depth, limits::NESTING, "levels of nesting")?;
    let contents = convert::contents(value);
    let pairs: &[[Variant; 2]] = contents.as_chunks().0;
    match value.get_type() {
        VariantType::ARRAY => {
            contents.iter().map(|item| from_raw_variant(item, depth + 1)).collect::<Result<_, _>>().map(Node::List)
        }
        VariantType::DICTIONARY if pairs.iter().all(|[key, _]| text_of(key).is_some()) => {
            let field = |[key, value]: &[Variant; 2]| match (key.to_string(), value.get_type()) {
                (key, VariantType::PACKED_BYTE_ARRAY) if key.starts_with('$') => {
                    Ok((key, Node::Bytes(value.try_to::<PackedByteArray>().unwrap_or_default().to_vec())))
                }
                (key, _) => Ok((key, from_raw_variant(value, depth + 1)?)),
            };
            pairs.iter().map(field).collect::<Result<_, String>>().map(Node::Table)
        }
        _ => plain::write(value).map_or_else(|| Encoder::new(Purpose::Plain).value(value), Ok),
    }
}

pub fn get(values: &AnyDictionary, key: &GString) -> Option<Variant> {
    let (file, access) = &*SHARED.with_borrow(Rc::clone);
    decode_plain(&from_raw_variant(&values.get(key)?, 0).ok()?, file, access.clone())
}

pub fn set(values: AnyDictionary, key: &GString, value: &Variant) -> Result<(), String> {
    let node = Encoder::new(Purpose::Plain).value(value)?;
    values.to_variant().call("set", &[key.to_variant(), to_raw_variant(&node)]);
    Ok(())
}
