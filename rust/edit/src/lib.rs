//! The live map document, and what an editor does to it. Everything is in map units and axes.
//!
//! A [`LiveDocument`] gives each entity, brush, patch and connection an id. It changes only by applying a
//! [`ChangeSet`]. To make one, edit a [`Draft`], which is a cheap copy of the document: an edit that fails drops its
//! draft, and nothing has changed. The [`commands`] are such edits of the selection, and the [`History`] keeps their
//! change sets for undo.

mod change_set;
pub mod commands;
mod dirty;
mod document;
mod draft;
pub mod geometry;
pub mod groups;
mod history;
mod ids;
pub mod in_view;
pub mod links;
pub mod locks;
pub mod names;
mod part;
mod refusal;
mod replay;
mod scene;
pub mod selection;

pub use change_set::{Change, ChangeSet, Changes, EntityRecord, GroupRecord, PartRecord, append_changes};
pub use dirty::Dirty;
pub use document::{Conflict, LiveDocument};
pub use draft::Draft;
pub use history::{History, Step};
pub use ids::{EntityId, Object, Order, PartId};
pub use part::{Part, PartData, PartKind};
pub use refusal::Refusal;
pub use replay::replay;
pub use scene::{Filter, Item, RayHit, Scene};
