//! Divides a level's open space into rooms, which portals join. Drawing and sound both find their way through those.
//!
//! A room is connected, lies within one convex cell, and has no large face standing in it. So a straight line passes
//! through a room at most once, and goes from one room to the next only through a portal.

mod contents;
mod divide;
mod sound;
mod source;
mod stored;
mod tree;
mod view;

use std::ops::Range;

use glam::{DVec3, Vec3, Vec4};
use hammerite_map::Plane;
use serde::{Deserialize, Serialize};

pub use self::contents::Contents;
pub use self::sound::SoundPath;
pub use self::source::{EntityModel, Source};
use self::tree::Tree;
pub use self::view::{Seen, View};
use crate::Bounds;

pub type RoomId = u32;
/// An index into [`Source::entities`].
pub type DoorId = u32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rooms {
    /// A hash of all that they were found from.
    key: u128,
    /// The lowest and the highest corner of the space that was divided.
    space: [DVec3; 2],
    tree: Tree,
    rooms: Vec<Room>,
    /// Those that lead out of one room are together.
    portals: Vec<Portal>,
    corners: Vec<Vec3>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Room {
    portals: Range<u32>,
    /// The same for all the rooms that a way leads between.
    region: u32,
}

/// A one-way opening out of a room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Portal {
    /// `None` for an undrawn side of a wall, through which anything may show.
    pub to: Option<RoomId>,
    /// The entity whose faces cover it, while that is where it was built.
    pub door: Option<DoorId>,
    /// The normal points out of the room.
    plane: Vec4,
    corners: Range<u32>,
}

fn packed(plane: Plane) -> Vec4 {
    plane.normal.extend(plane.distance).as_vec4()
}

fn unpacked(plane: Vec4) -> Plane {
    Plane { normal: plane.truncate().as_dvec3(), distance: plane.w.into() }
}

fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl Rooms {
    pub fn count(&self) -> usize {
        self.rooms.len()
    }

    pub fn portals(&self, room: RoomId) -> &[Portal] {
        self.rooms.get(room as usize).map_or(&[], |room| &self.portals[indices(&room.portals)])
    }

    pub fn corners(&self, portal: &Portal) -> &[Vec3] {
        &self.corners[indices(&portal.corners)]
    }

    fn space(&self) -> Bounds {
        Bounds { min: self.space[0], max: self.space[1] }
    }

    /// `None` in a wall and outside the map. A point on a wall's surface is in the room in front of that.
    pub fn room_at(&self, point: DVec3) -> Option<RoomId> {
        self.room_near(point, 0.0).map(|(room, _)| room)
    }

    /// Returns a point that is clear of the walls and at most about `reach` from `point`, with its room.
    fn room_near(&self, point: DVec3, reach: f64) -> Option<(RoomId, DVec3)> {
        /// Map units.
        const FIRST_STEP: f64 = 0.25;
        const DIRECTIONS: [DVec3; 6] = [DVec3::Z, DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::NEG_Z];
        let steps = std::iter::successors(Some(FIRST_STEP), |step| Some(step * 2.0).filter(|&next| next <= reach));
        let others = steps.flat_map(|step| DIRECTIONS.map(|direction| point + direction * step));
        let mut points = std::iter::once(point).chain(others).filter(|&point| self.space().contains(point));
        points.find_map(|point| Some((self.tree.room_at(point)?, point)))
    }
}
