//! Finds the way that sound takes from one point to another.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::tree::ON_SURFACE;
use super::{DoorId, Portal, RoomId, Rooms, indices, unpacked};
use crate::Winding;

/// Map units. A sound that is this deep in a wall comes from the room in front of that.
const DEEPEST_SOURCE: f64 = 32.0;
/// Sound takes an open way that is at most this many map units longer than the one through a shut door.
const DOOR_DETOUR: f64 = 384.0;
/// How often each point of a path is moved toward the line between its neighbours.
const SWEEPS: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SoundPath {
    /// The points between the source and the listener at which the way turns.
    pub bends: Vec<DVec3>,
    pub shut_doors: usize,
}

/// A point of a path, and the portal that it has to stay on.
#[derive(Clone, Copy)]
struct Waypoint<'a> {
    point: DVec3,
    portal: Option<&'a Portal>,
}

struct Step<'a> {
    waypoint: Waypoint<'a>,
    room: RoomId,
    length: f64,
    /// The length, with the detour that each shut door is worth.
    cost: f64,
    before: Option<usize>,
}

struct Search<'a, F> {
    rooms: &'a Rooms,
    is_shut: F,
}

fn edges(corners: &[Vec3]) -> impl Iterator<Item = (DVec3, DVec3)> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| (from.as_dvec3(), to.as_dvec3()))
}

/// Whether a point of a portal's plane is within the portal.
fn is_within(point: DVec3, corners: &[Vec3], normal: DVec3) -> bool {
    edges(corners).all(|(from, to)| normal.cross(to - from).dot(point - from) <= 0.0)
}

/// The point of a portal by which the way from `a` to `b` is shortest.
fn best_point(portal: &Portal, corners: &[Vec3], a: DVec3, b: DVec3) -> DVec3 {
    let plane = unpacked(portal.plane);
    let share = |near: f64, far: f64| if near + far > 0.0 { near / (near + far) } else { 0.5 };
    let on_plane = |point: DVec3| point - plane.normal * plane.height(point);
    let crossing = on_plane(a).lerp(on_plane(b), share(plane.height(a).abs(), plane.height(b).abs()));
    if is_within(crossing, corners, plane.normal) {
        return crossing;
    }
    let on_edge = |(from, to): (DVec3, DVec3)| {
        let (direction, length) = (to - from).normalize_and_length();
        let [along_a, along_b] = [a, b].map(|point| direction.dot(point - from));
        let [off_a, off_b] =
            [(a, along_a), (b, along_b)].map(|(point, along)| point.distance(from + direction * along));
        let point = from + direction * (along_a + (along_b - along_a) * share(off_a, off_b)).max(0.0).min(length);
        (a.distance(point) + point.distance(b), point)
    };
    edges(corners).map(on_edge).min_by(|x, y| x.0.total_cmp(&y.0)).map_or(crossing, |(_, point)| point)
}

impl<'a, F: Fn(DoorId) -> bool> Search<'a, F> {
    fn shut_door(&self, portal: &Portal) -> Option<DoorId> {
        portal.door.filter(|&door| (self.is_shut)(door))
    }

    /// Whether the line from `a` to `b` meets no wall, and passes no shut door.
    fn is_clear(&self, a: DVec3, b: DVec3) -> bool {
        let is_crossed = |portal: &Portal| {
            let plane = unpacked(portal.plane);
            let (from, to) = (plane.height(a), plane.height(b));
            from < -ON_SURFACE
                && to > ON_SURFACE
                && is_within(a.lerp(b, from / (from - to)), self.rooms.corners(portal), plane.normal)
        };
        let (mut is_clear, mut last_room) = (true, None);
        self.rooms.tree.for_each_part(&Winding([a, b][..].into()), ON_SURFACE, &mut |room, _| {
            let is_new = std::mem::replace(&mut last_room, room) != room;
            let portals = room.filter(|_| is_clear && is_new).map_or(&[][..], |room| self.rooms.portals(room));
            is_clear &= room.is_some() && !portals.iter().any(|it| self.shut_door(it).is_some() && is_crossed(it));
        });
        is_clear
    }

    /// An A* search over the portals. Each is entered at the point that suits the way to it so far.
    fn waypoints(
        &self,
        start: (RoomId, DVec3),
        (goal, to): (RoomId, DVec3),
        max_length: f64,
    ) -> Option<Vec<Waypoint<'a>>> {
        let first = Waypoint { point: start.1, portal: None };
        let mut steps = vec![Step { waypoint: first, room: start.0, length: 0.0, cost: 0.0, before: None }];
        // The bits of positive numbers sort as the numbers do.
        let mut queue = BinaryHeap::from([Reverse((0, 0, usize::MAX))]);
        // The lowest estimate for each portal. It is 0 once the search has passed the portal.
        let mut estimates: FxHashMap<usize, u64> = FxHashMap::default();
        while let Some(Reverse((estimate, index, entered))) = queue.pop() {
            if estimates.get(&entered).is_some_and(|&lowest| lowest < estimate) {
                continue;
            }
            estimates.insert(entered, 0);
            let Step { waypoint: Waypoint { point: from, .. }, room, length, cost, .. } = steps[index];
            if room == goal {
                let back = std::iter::successors(Some(index), |&index| steps[index].before);
                let mut found: Vec<_> = back.map(|index| steps[index].waypoint).collect();
                found.reverse();
                found.push(Waypoint { point: to, portal: None });
                return Some(found);
            }
            for number in indices(&self.rooms.rooms[room as usize].portals) {
                let (portal, lowest) = (&self.rooms.portals[number], estimates.entry(number).or_insert(u64::MAX));
                let Some(room) = portal.to.filter(|_| *lowest > 0) else { continue };
                let point = best_point(portal, self.rooms.corners(portal), from, to);
                let (step, rest) = (from.distance(point), point.distance(to));
                let cost = cost + step + self.shut_door(portal).map_or(0.0, |_| DOOR_DETOUR);
                let estimate = (cost + rest).to_bits().max(1);
                if estimate < *lowest && length + step + rest <= max_length {
                    *lowest = estimate;
                    queue.push(Reverse((estimate, steps.len(), number)));
                    let waypoint = Waypoint { point, portal: Some(portal) };
                    steps.push(Step { waypoint, room, length: length + step, cost, before: Some(index) });
                }
            }
        }
        None
    }

    /// Moves each point on its portal to shorten the way, where `may_move` accepts the new point and its neighbours.
    fn tighten(&self, path: &mut [Waypoint], may_move: impl Fn([DVec3; 3]) -> bool) {
        let inner = 1..path.len() - 1;
        for index in inner.clone().chain(inner.rev()) {
            let (Some(portal), a, b) = (path[index].portal, path[index - 1].point, path[index + 1].point) else {
                continue;
            };
            let point = best_point(portal, self.rooms.corners(portal), a, b);
            if point.distance(path[index].point) > ON_SURFACE && may_move([a, point, b]) {
                path[index].point = point;
            }
        }
    }

    /// Drops the points that the way can go straight past.
    fn cut_corners(&self, path: &mut Vec<Waypoint>) {
        let mut kept = vec![path[0]];
        for pair in path[1..].windows(2) {
            if !self.is_clear(kept[kept.len() - 1].point, pair[1].point) {
                kept.push(pair[0]);
            }
        }
        kept.push(path[path.len() - 1]);
        *path = kept;
    }
}

impl Rooms {
    /// Returns `None` if there is no way, or none of about `max_length`. Where a point is in no room, the way is straight.
    pub fn sound_path(
        &self,
        from: DVec3,
        to: DVec3,
        max_length: f64,
        is_shut: impl Fn(DoorId) -> bool,
    ) -> Option<SoundPath> {
        /// The search's first ways are longer than the final ones, by less than this factor.
        const SLACK: f64 = 1.3;
        let search = Search { rooms: self, is_shut };
        let ends = self.room_near(from, DEEPEST_SOURCE).zip(self.room_near(to, DEEPEST_SOURCE));
        let Some((start, goal)) = ends.filter(|(start, goal)| !search.is_clear(start.1, goal.1)) else {
            return Some(SoundPath::default());
        };
        let region = |room: RoomId| self.rooms[room as usize].region;
        (region(start.0) == region(goal.0)).then_some(())?;
        let mut path = search.waypoints(start, goal, max_length * SLACK)?;
        let mut doors: Vec<DoorId> = path.iter().filter_map(|it| search.shut_door(it.portal?)).collect();
        doors.dedup();
        (0..SWEEPS).for_each(|_| search.tighten(&mut path, |_| true));
        for _ in 0..2 {
            search.cut_corners(&mut path);
            search.tighten(&mut path, |[a, point, b]| search.is_clear(a, point) && search.is_clear(point, b));
        }
        let mut bends: Vec<DVec3> = path[1..path.len() - 1].iter().map(|waypoint| waypoint.point).collect();
        bends.dedup_by(|a, b| a.distance(*b) < ON_SURFACE);
        Some(SoundPath { bends, shut_doors: doors.len() })
    }
}
