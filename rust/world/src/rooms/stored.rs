//! Stores rooms as bytes, for a map's cache.

use std::ops::Range;

use super::Rooms;

impl Rooms {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).unwrap_or_default()
    }

    /// Returns `None` unless every index in the bytes is one that exists.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let read: Self = postcard::from_bytes(bytes).ok()?;
        let is_within = |range: &Range<u32>, count: usize| range.start <= range.end && range.end as usize <= count;
        let is_valid = read.tree.is_valid(read.count())
            && read.rooms.iter().all(|room| is_within(&room.portals, read.portals.len()))
            && read.portals.iter().all(|portal| is_within(&portal.corners, read.corners.len()))
            && read.portals.iter().filter_map(|portal| portal.to).all(|room| (room as usize) < read.count());
        is_valid.then_some(read)
    }
}
