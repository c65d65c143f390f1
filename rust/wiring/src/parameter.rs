//! The forms that a connection's parameter can take.

use hammerite_map::value::{Kind, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Parameter<V> {
    #[default]
    None,
    Text(String),
    /// Text that is a JSON array, with its items.
    List(String, Vec<V>),
    /// Arguments that a script has given. No text in them is a placeholder.
    Values(Vec<V>),
}

impl<V> Parameter<V> {
    /// `parse_list` reads a JSON array. It is called only for text that begins like one.
    pub fn parse(text: &str, parse_list: impl FnOnce(&str) -> Option<Vec<V>>) -> Self {
        if text.trim().is_empty() {
            return Self::None;
        }
        let items = if text.trim_start().starts_with('[') { parse_list(text) } else { None };
        match items {
            Some(items) => Self::List(text.to_owned(), items),
            None => Self::Text(text.to_owned()),
        }
    }

    /// The text that it was parsed from.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::List(text, _) => Some(text),
            Self::None | Self::Values(_) => None,
        }
    }
}

/// A word that stands for a value which is known only at the moment of the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placeholder {
    /// The node that receives the call.
    Receiver,
    ReceiverName,
    ReceiverPosition,
    Activator,
}

impl Placeholder {
    pub fn parse(text: &str) -> Option<Self> {
        match text.trim().strip_prefix('$')?.to_ascii_lowercase().as_str() {
            "self" | "caller" => Some(Self::Receiver),
            "caller_name" => Some(Self::ReceiverName),
            "position" => Some(Self::ReceiverPosition),
            "activator" => Some(Self::Activator),
            _ => None,
        }
    }
}

/// Reads text as the type that it looks like: an integer, a float, a boolean, three numbers, or else text.
pub fn guess_value(text: &str) -> Value {
    let word = text.trim();
    let float = || word.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float);
    let boolean = || word.to_ascii_lowercase().parse().ok().map(Value::Bool);
    let vector = || Kind::Vector(3).parse(word).ok();
    let integer = word.parse().ok().map(Value::Int);
    integer.or_else(float).or_else(boolean).or_else(vector).unwrap_or_else(|| Value::Text(text.to_owned()))
}
