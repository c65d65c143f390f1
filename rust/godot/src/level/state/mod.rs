//! Captures a running level as `hammerite_state` records, and restores it from them. Saved games, level changes and
//! co-op all use this.

pub mod capture;
pub mod io_only;
mod named_by_game;
pub mod overlaps;
mod place;
pub mod players;
mod reader;
pub mod resources;
pub mod restore;
mod restore_entity;
mod writer;

use godot::prelude::*;

pub use self::reader::Reader;
pub use self::writer::Writer;
use crate::engine::script::name;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// All that the level needs to run on from here.
    Save,
    /// What a co-op client has to show.
    Share,
}

impl Purpose {
    fn capture_hook(self) -> &'static StringName {
        if self == Self::Save { name!(c"_save_state") } else { name!(c"_save_shared_state") }
    }

    fn restore_hook(self) -> &'static StringName {
        if self == Self::Save { name!(c"_load_state") } else { name!(c"_load_shared_state") }
    }
}

/// The class of each item of a collection with this type hint, or of its keys and values by turns. "" stands for any.
fn item_classes(hint: &str) -> impl Iterator<Item = &str> {
    hint.split(';').map(|class| if class == "Variant" { "" } else { class }).cycle()
}
