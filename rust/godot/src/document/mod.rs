//! The document as scripts see it: in Godot's axes and metres, through handles that are made on demand.
//!
//! A [`Store`] holds the data. A handle is only a store and an id. Every edit is one change set, which the store applies
//! and hands to each [`Subscription`].

mod as_built;
mod baked_light;
mod brush;
mod commit;
mod connection;
mod detached;
mod displacement;
mod entity;
pub mod extras;
mod face;
mod group;
pub mod handles;
pub mod keys;
mod map;
pub mod parts;
mod patch;
mod references;
mod saved_state;
mod shading;
mod storage;
mod store;
mod subscription;
pub mod transfer;

pub use baked_light::{BakedLight, KeptBaker};
pub use brush::HammeriteBrush;
pub use commit::{Edit, GivenValue, commit};
pub use connection::HammeriteConnection;
pub use entity::HammeriteEntity;
pub use face::HammeriteFace;
pub use group::HammeriteGroup;
pub use map::HammeriteMap;
pub use patch::HammeritePatch;
pub use references::HammeriteReferences;
pub use saved_state::{FileStamps, SavedState, SourceFile};
pub use store::{Area, Store};
pub use subscription::Subscription;
pub use transfer::UNTRUSTED_KEY;
