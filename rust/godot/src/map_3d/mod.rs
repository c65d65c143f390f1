//! The node that shows a level, and decides when that is built.
//!
//! The class `HammeriteMap3D` in `api` only converts arguments. [`builds::Builds`] starts, cancels and ends builds,
//! bakes and updates, and a [`reporter::Reporter`] tells scripts of them.

mod api;
mod bake;
mod build;
mod builds;
mod current_level;
mod in_godot_editor;
mod level_change;
mod reloading;
mod reporter;
mod saved_game;
mod saving;
mod task;
mod update_timer;
mod watched_files;

pub use api::HammeriteMap3D;
