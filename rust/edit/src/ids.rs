//! How the objects of a document are told apart and kept in order.
//!
//! An id is a plain number that a document never gives out twice. An undo brings an object back under its old id,
//! which a slot map could not do.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use hammerite_map::GroupId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub u64);

/// The id of a brush, a patch or a connection. It stays the same when the part moves to another entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartId(pub u64);

/// Sorts an object within its list. Unlike an index, it stays the same when other objects come and go.
pub type Order = u64;

/// Anything in a document that can be selected or pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Object {
    Entity(EntityId),
    Part(PartId),
    /// A brush, and the index of one of its faces.
    Face(PartId, usize),
    Group(GroupId),
}

/// Gives out the numbers for ids and orders, starting at 1. Its clones share one count.
#[derive(Clone, Default)]
pub(crate) struct Counter(Arc<AtomicU64>);

impl Counter {
    pub fn next(&self) -> u64 {
        self.0.fetch_add(1, Ordering::Relaxed) + 1
    }
}
