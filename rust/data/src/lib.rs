//! Hammerite's data files: one tree of plain values, as JSON or as compressed MessagePack.
//!
//! This crate knows the tree, its links, what each node stands for and the map document. Making Variants
//! and objects of them is the engine's business. docs/data-files.md describes the format.

mod binary;
mod disk;
pub mod document;
mod file;
pub mod godot_resource;
mod graph;
pub mod limits;
mod node;
mod reader;
mod survey;
mod text;
mod unpack;
pub mod value;

pub use disk::replace_file;
pub use file::{CLASS, Encoding, File, REFERENCE, VERSION, VERSION_KEY};
pub use graph::Graph;
pub use node::{Fields, Node};
