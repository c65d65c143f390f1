//! The state of a running level, with no engine in it.
//!
//! A [`SavedGame`] holds a [`LevelState`] for each level that the player has been in. [`identity`] finds a saved entity
//! again in a map that has been patched since. A co-op host sends the same records in the [`messages`].

mod bytes;
pub mod identity;
pub mod messages;
mod motion;
mod records;
mod sound;
mod value;

pub use bytes::{MAX_BYTES, decode, encode};
pub use motion::{Motion, Pose};
pub use records::{
    AddedConnection, Attachment, ComponentState, EntityState, Fields, Fired, IoState, LevelState, Parameter, Place,
    PlayerState, SavedGame, Spawn, Target, VERSION, WaitingCall,
};
pub use sound::Sound;
pub use value::{MAX_DEPTH, NodeRef, Value};
