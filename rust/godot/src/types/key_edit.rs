//! A change that a type makes to the properties which its script exports, and how a saved type stores it.

use godot::prelude::*;

use super::property::{KeyMark, Property, hint_of};
use crate::engine::convert::{items, text_of};

#[derive(Clone)]
pub(super) enum Edit {
    Add(Box<Property>),
    Rekey { key: String, variable: String },
    Mark(String, KeyMark),
    Help(String, String),
    Default(String, Variant),
    Placeholder(String, Variant),
}

impl Edit {
    /// An array of the kind of edit, the key, and what else that kind needs.
    pub fn to_stored(&self) -> VarArray {
        match self {
            Self::Add(property) => {
                let Property { key, default, variant_type, hint, hint_text, .. } = &**property;
                varray!["add", key.as_str(), default, variant_type.ord(), hint.ord(), hint_text.as_str()]
            }
            Self::Rekey { key, variable } => varray!["map", key.as_str(), variable.as_str()],
            Self::Mark(key, mark) => varray!["mark", key.as_str(), mark.name()],
            Self::Help(key, help) => varray!["help", key.as_str(), help.as_str()],
            Self::Default(key, value) => varray!["default", key.as_str(), value],
            Self::Placeholder(key, value) => varray!["placeholder", key.as_str(), value],
        }
    }

    pub fn from_stored(stored: &Variant) -> Option<Self> {
        let stored = items(stored);
        let [kind, key, value, rest @ ..] = &stored[..] else { return None };
        let key = text_of(key)?;
        Some(match (text_of(kind)?.as_str(), rest) {
            ("add", [variant_type, hint, hint_text]) => {
                let variant_type = VariantType::try_from_ord(variant_type.try_to().ok()?)?;
                let property = Property::new(&key, variant_type, hint_of(hint.try_to().ok()?), &text_of(hint_text)?)?;
                Self::Add(Property { default: value.clone(), ..property }.into())
            }
            ("map", []) => Self::Rekey { key, variable: text_of(value)? },
            ("mark", []) => Self::Mark(key, KeyMark::named(&text_of(value)?)?),
            ("help", []) => Self::Help(key, text_of(value)?),
            ("default", []) => Self::Default(key, value.clone()),
            ("placeholder", []) => Self::Placeholder(key, value.clone()),
            _ => return None,
        })
    }
}
