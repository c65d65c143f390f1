//! Hammerite's data files: one tree of plain values, as JSON or as compressed MessagePack.
//!
//! This crate handles the tree, its references, the meaning of each node and the map document. The Godot binding turns
//! those into Variants and objects. docs/data-format.md describes the byte format.

mod binary;
mod disk;
pub mod document;
mod file;
pub mod godot_resource;
mod graph;
mod inspect;
pub mod limits;
mod node;
mod reader;
mod text;
mod unpack;
pub mod value;

pub use disk::replace_file;
pub use file::{CLASS, Encoding, File, REFERENCE, VERSION, VERSION_KEY};
pub use graph::Graph;
pub use node::{Fields, Node};
