//! The Hammerite GDExtension: the only crate that knows Godot.
//!
//! A script may call back into anything, or free it, whenever we call out. So no object is bound
//! across a call that can reach a script, and a node is checked after one.

// A document may be read on one thread and used on another, though no Godot object is `Send`.
#![allow(clippy::arc_with_non_send_sync)]

// Each module imports only those above it in this list. A test in `xtask` checks that.
mod engine;

mod disk;

mod trust;

mod materials;

mod settings;

mod types;

mod document;

mod files;

mod entity;

mod level;

mod map_3d;

mod coop;

mod entity_bases;

mod editor;

mod godot_editor;

mod extension;
