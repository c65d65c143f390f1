//! A script's value as data.

use serde::{Deserialize, Serialize};

/// How deep collections may be nested.
pub const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    /// Any other value that holds no further value, such as a vector, as Godot's `var_to_bytes` writes it.
    Encoded(#[serde(with = "serde_bytes")] Vec<u8>),
    /// The type of the items, which is empty for an untyped array, and the items.
    Array(String, Vec<Value>),
    /// The types as `key;value`, which is empty for an untyped dictionary, and then keys and values by turns.
    Dictionary(String, Vec<Value>),
    Node(NodeRef),
    /// The path of a resource.
    Resource(String),
    /// The seed and the state of a random number generator.
    Random(u64, u64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeRef {
    /// An entity's id, and the path from its node, which is empty for that node itself.
    Entity(u32, String),
    /// A player's name, and its index among the players.
    Player(String, u32),
    /// The absolute path of any other node.
    Path(String),
}
