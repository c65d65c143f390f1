//! The Hammerite GDExtension: the only crate that knows Godot.
//!
//! A script may call back into anything, or free it, whenever we call out. So no object is bound
//! across a call that can reach a script, and a node is checked after one.

// A document may be read on one thread and used on another, though no Godot object is `Send`.
#![allow(clippy::arc_with_non_send_sync)]

mod connect;
mod convert;
mod data;
mod direct_call;
mod document;
mod document_lock;
mod editor;
mod entity;
mod extension;
mod files;
mod godot_editor;
mod lenient;
mod level;
mod map_3d;
mod map_file;
mod map_loader;
mod materials;
mod method_guard;
mod needs;
mod optional;
mod pace;
mod report;
mod resources;
mod saving;
mod script;
mod settings;
mod signature;
mod source;
mod trenchbroom;
mod trust;
mod types;
mod unbound;
