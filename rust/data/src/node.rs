use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hammerite_map::Message;
use serde::ser::{Serialize, Serializer};

use crate::unpack::Rows;

/// One value of the tree that both encodings hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Node {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    /// The number is always finite.
    Float(f64),
    Text(String),
    /// JSON stores bytes as Base64, which is read back as `Text`.
    Bytes(Vec<u8>),
    /// A compact list of numbers. A whole number in it represents an `Int`.
    Numbers(Vec<f64>),
    /// A list that is still encoded as MessagePack.
    Rows(Rows),
    List(Vec<Node>),
    /// The keys are distinct. A table that has been read from a file is sorted by key.
    Table(Fields),
}

pub type Fields = Vec<(String, Node)>;

/// Every integer up to this is exact as an `f64`.
const EXACT: f64 = (1u64 << 53) as f64;

pub(crate) fn as_integer(number: f64) -> Option<i64> {
    let integer = number as i64;
    (integer as f64).to_bits().eq(&number.to_bits()).then_some(integer).filter(|_| number.abs() < EXACT)
}

impl<T: Into<String>> From<T> for Node {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

impl Node {
    /// Makes a node for a field that is always a number. A whole number becomes an `Int`, and one that is not finite
    /// becomes text.
    pub fn number(number: f64) -> Self {
        match as_integer(number) {
            Some(integer) => Self::Int(integer),
            None if number.is_finite() => Self::Float(number),
            None => Self::Text(number.to_string().to_lowercase()),
        }
    }

    pub fn numbers(numbers: impl IntoIterator<Item = f64>) -> Self {
        let numbers: Vec<f64> = numbers.into_iter().collect();
        match numbers.iter().all(|number| number.is_finite()) {
            true => Self::Numbers(numbers),
            false => Self::List(numbers.into_iter().map(Self::number).collect()),
        }
    }

    /// Stores each `f32` in its shortest decimal form, such as 0.1 for 0.10000000149011612.
    pub fn singles(numbers: impl IntoIterator<Item = f32>) -> Self {
        let short = |single: f32| match as_integer(single.into()) {
            Some(_) => single.into(),
            None => {
                single.to_string().parse().ok().filter(|&short: &f64| short as f32 == single).unwrap_or(single.into())
            }
        };
        Self::numbers(numbers.into_iter().map(short))
    }

    /// A table of one entry, whose key says what the value is.
    pub fn mark(key: &str, value: Node) -> Self {
        Self::Table(vec![(key.to_owned(), value)])
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let Self::Table(fields) = self else { return None };
        fields.iter().find(|(held, _)| held == key).map(|(_, value)| value)
    }

    fn type_error<T>(&self, wanted: &str) -> Result<T, String> {
        let found = match self {
            Self::Null => "null".to_owned(),
            Self::Bool(on) => on.to_string(),
            Self::Int(number) => number.to_string(),
            Self::Float(number) => format!("{number:?}"),
            Self::Text(text) => Message::quote(text),
            Self::Bytes(_) => "bytes".to_owned(),
            Self::Numbers(_) | Self::Rows(_) | Self::List(_) => "a list".to_owned(),
            Self::Table(_) => "a table".to_owned(),
        };
        Err(format!("expected {wanted}, found {found}"))
    }

    pub fn as_bool(&self) -> Result<bool, String> {
        if let Self::Bool(on) = *self { Ok(on) } else { self.type_error("true or false") }
    }

    pub fn as_int<T: TryFrom<i64>>(&self) -> Result<T, String> {
        let integer = match *self {
            Self::Int(integer) => Some(integer),
            Self::Float(number) => as_integer(number),
            _ => None,
        };
        integer
            .and_then(|integer| integer.try_into().ok())
            .map_or_else(|| self.type_error("a whole number in range"), Ok)
    }

    pub fn as_number(&self) -> Result<f64, String> {
        match self {
            Self::Int(integer) => Ok(*integer as f64),
            Self::Float(number) => Ok(*number),
            Self::Text(text) if ["inf", "-inf", "nan"].contains(&text.as_str()) => Ok(text.parse().unwrap_or(f64::NAN)),
            _ => self.type_error("a number"),
        }
    }

    pub fn as_text(&self) -> Result<&str, String> {
        if let Self::Text(text) = self { Ok(text) } else { self.type_error("text") }
    }

    pub fn as_bytes(&self) -> Result<Cow<'_, [u8]>, String> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.into()),
            Self::Text(text) => BASE64_STANDARD.decode(text).map(Cow::from).or_else(|_| self.type_error("base64")),
            _ => self.type_error("bytes"),
        }
    }

    pub fn as_list(&self) -> Result<Cow<'_, [Node]>, String> {
        match self {
            Self::List(items) => Ok(items.into()),
            Self::Numbers(numbers) => Ok(numbers.iter().copied().map(Self::number).collect()),
            Self::Rows(rows) => match rows.unpack() {
                Self::List(items) => Ok(items.into()),
                _ => Ok(Cow::default()),
            },
            _ => self.type_error("a list"),
        }
    }

    pub fn as_numbers(&self) -> Result<Cow<'_, [f64]>, String> {
        match self {
            Self::Numbers(numbers) => Ok(numbers.into()),
            Self::Rows(_) | Self::List(_) => self.as_list()?.iter().map(Self::as_number).collect(),
            _ => self.type_error("a list of numbers"),
        }
    }

    pub fn as_array<const N: usize>(&self) -> Result<[f64; N], String> {
        let numbers = self.as_numbers()?;
        numbers[..].try_into().map_err(|_| format!("expected {N} numbers, found {}", numbers.len()))
    }

    pub fn as_table(&self) -> Result<&[(String, Node)], String> {
        if let Self::Table(fields) = self { Ok(fields) } else { self.type_error("a table") }
    }

    /// Reads the entry `key`, if there is one. An error is prefixed with the key.
    pub fn field<'a, T>(
        &'a self,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        self.get(key).map(read).transpose().map_err(|error| format!("{key}: {error}"))
    }

    pub fn required<'a, T>(&'a self, key: &str, read: impl FnOnce(&'a Node) -> Result<T, String>) -> Result<T, String> {
        self.field(key, read)?.ok_or_else(|| format!("\"{key}\" is missing"))
    }

    /// Reads each item of a list. An error is prefixed with the item's index.
    pub fn each<T>(&self, mut read: impl FnMut(&Node) -> Result<T, String>) -> Result<Vec<T>, String> {
        let items = self.as_list()?;
        let mut all = Vec::with_capacity(items.len().min(crate::reader::MAX_PREALLOCATION));
        for (index, item) in items.iter().enumerate() {
            all.push(read(item).map_err(|error| format!("{index}: {error}"))?);
        }
        Ok(all)
    }

    /// Returns the values in a list or a table. It returns nothing for `Numbers` and `Rows`.
    pub fn children(&self) -> impl Iterator<Item = &Node> {
        let (items, fields): (&[_], &[_]) = match self {
            Self::List(items) => (items, &[]),
            Self::Table(fields) => (&[], fields),
            _ => (&[], &[]),
        };
        items.iter().chain(fields.iter().map(|(_, value)| value))
    }

    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        let (items, fields): (&mut [_], &mut [_]) = match self {
            Self::List(items) => (items, &mut []),
            Self::Table(fields) => (&mut [], fields),
            _ => (&mut [], &mut []),
        };
        items.iter_mut().chain(fields.iter_mut().map(|(_, value)| value))
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(on) => serializer.serialize_bool(*on),
            Self::Int(integer) => serializer.serialize_i64(*integer),
            Self::Float(number) => serializer.serialize_f64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Bytes(bytes) if serializer.is_human_readable() => {
                serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
            }
            Self::Bytes(bytes) => serializer.serialize_bytes(bytes),
            Self::Numbers(numbers) => serializer.collect_seq(numbers.iter().copied().map(Self::number)),
            Self::Rows(rows) => rows.unpack().serialize(serializer),
            Self::List(items) => serializer.collect_seq(items),
            Self::Table(fields) => serializer.collect_map(fields.iter().map(|(key, value)| (key, value))),
        }
    }
}
