//! The map node's methods for asking about rooms, what can be seen, and the way that sound takes.

use std::rc::Rc;

use godot::prelude::*;

use super::HammeriteMap3D;
use crate::engine::convert;
use crate::level::rooms::{FoundRooms, HeardSound};

fn found(this: &Gd<HammeriteMap3D>) -> Option<Rc<FoundRooms>> {
    HammeriteMap3D::level(this)?.rooms.found()
}

/// A `max_length` of 0 sets no limit.
fn trace(this: &Gd<HammeriteMap3D>, from: Vector3, to: Vector3, max_length: f64) -> Option<HeardSound> {
    let max_length = if max_length > 0.0 { max_length } else { f64::INFINITY };
    let straight = Some(HeardSound::straight(from, to)).filter(|sound| sound.length() <= max_length)?;
    let sound = found(this).map_or(Some(straight), |found| found.trace_sound(from, to, max_length));
    sound.filter(|sound| sound.length() <= max_length)
}

#[godot_api(secondary)]
impl HammeriteMap3D {
    /// Returns the number of the room at `position`, which is in global space. It is -1 in a wall, outside the map, and
    /// until `rooms_found`. An edit may change every room's number.
    #[func(gd_self)]
    fn get_room_at(this: Gd<Self>, position: Vector3) -> i64 {
        found(&this).and_then(|found| found.room_at(position)).map_or(-1, i64::from)
    }

    /// Returns how many rooms the level has, which is 0 until `rooms_found`.
    #[func(gd_self)]
    fn get_room_count(this: Gd<Self>) -> i64 {
        found(&this).map_or(0, |found| found.rooms.count() as i64)
    }

    /// Returns the portals that lead out of a room. Each has its `corners` in global space, the `room` that it leads to,
    /// and the node of the `door` that can close it, or null. The `room` is -1 for a side of a wall that is not drawn.
    #[func(gd_self)]
    fn get_room_portals(this: Gd<Self>, room: i64) -> Array<VarDictionary> {
        let Some((found, room)) = found(&this).zip(u32::try_from(room).ok()) else { return Array::new() };
        let to_global = found.to_global().unwrap_or_default();
        let describe = |portal| {
            let corners =
                found.rooms.corners(portal).iter().map(|it| to_global.transform_point3(it.as_dvec3()).as_vec3());
            vdict! {
                "corners" => &convert::vectors(corners),
                "room" => portal.to.map_or(-1, i64::from),
                "door" => &portal.door.and_then(|door| found.door(door)?.active_node()).to_variant(),
            }
        };
        found.rooms.portals(room).iter().map(describe).collect()
    }

    /// Returns false only if walls or shut doors hide `to` from `from`, which are both in global space. It is true for
    /// some points that do not see each other, such as those that a small thing stands between.
    #[func(gd_self)]
    fn is_potentially_visible(this: Gd<Self>, from: Vector3, to: Vector3) -> bool {
        found(&this).is_none_or(|found| found.is_potentially_visible(from, to))
    }

    /// Returns the way that sound takes from `from` to `to` through the portals, in global space and with both ends. It
    /// is empty if there is no way. It is a straight line until `rooms_found`, and if either point is in no room.
    #[func(gd_self)]
    fn find_sound_path(this: Gd<Self>, from: Vector3, to: Vector3) -> PackedVector3Array {
        trace(&this, from, to, 0.0).map(|sound| sound.path.as_slice().into()).unwrap_or_default()
    }

    /// Like `find_sound_path`, but returns the `path` with its `length`, the number of shut `doors` on it, and the `gain`
    /// from 0 to 1 that those leave. The dictionary is empty if there is no way within `max_length` metres. A limit makes
    /// the search much faster, and 0 sets none.
    #[func(gd_self)]
    fn trace_sound(this: Gd<Self>, from: Vector3, to: Vector3, #[opt(default = 0.0)] max_length: f64) -> VarDictionary {
        let describe = |sound: HeardSound| {
            vdict! {
                "path" => &PackedVector3Array::from(sound.path.as_slice()),
                "length" => sound.length(),
                "doors" => sound.shut_doors as i64,
                "gain" => sound.gain(),
            }
        };
        trace(&this, from, to, max_length).map(describe).unwrap_or_default()
    }

    /// Returns how loud a noise at `from` is at `to`, from 0 to 1. It fades evenly along its path, to silence after
    /// `radius` metres, and each shut door on the path weakens it.
    #[func(gd_self)]
    fn get_loudness(this: Gd<Self>, from: Vector3, to: Vector3, #[opt(default = 30.0)] radius: f64) -> f64 {
        let sound = trace(&this, from, to, radius).filter(|_| radius > 0.0);
        sound.map_or(0.0, |sound| (1.0 - sound.length() / radius) * sound.gain())
    }
}
