//! Walks through the portals that a camera sees, and notes the part of the screen in which each room can show.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DMat4, DVec3, DVec4, Mat4, Vec3, Vec4, Vec4Swizzles, dvec3};
use hammerite_map::limits;
use rustc_hash::FxHashMap;

use super::tree::ON_SURFACE;
use super::{DoorId, Portal, RoomId, Rooms};
use crate::{Bounds, Winding};

/// Screen units, of which the screen is 2 wide. It covers rounding, and the jitter of temporal antialiasing.
const PADDING: f32 = 0.004;

/// What a camera takes in.
#[derive(Clone, Debug)]
pub struct View {
    /// Points are taken relative to this, which keeps them precise in `f32`.
    origin: Vec3,
    /// To OpenGL's clip space.
    to_clip: Mat4,
    /// The point that the rays come from. Its `w` is 0 if they are parallel.
    eye: Vec4,
    /// The rectangle at which the rays start.
    near: Winding,
}

/// An octagon on the screen: the ranges of x, y, x + y and x - y.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Region {
    min: Vec4,
    max: Vec4,
}

/// The planes through a region's edges, with the near and the far plane. They face inward.
pub(super) struct Frustum {
    origin: Vec3,
    planes: [Vec4; 10],
}

/// What one view can show.
pub struct Seen {
    pub(super) rooms: FxHashMap<RoomId, Frustum>,
    /// Where anything may show: through the undrawn sides of walls, and beyond the end of a long walk.
    pub(super) anything: Option<Frustum>,
}

impl Region {
    const EMPTY: Self = Self { min: Vec4::INFINITY, max: Vec4::NEG_INFINITY };
    const SCREEN: Self = Self { min: Vec4::new(-1.02, -1.02, -2.04, -2.04), max: Vec4::new(1.02, 1.02, 2.04, 2.04) };

    fn with(self, clip: Vec4) -> Self {
        let [x, y] = (clip.xy() / clip.w).to_array();
        let point = Vec4::new(x, y, x + y, x - y);
        Self { min: self.min.min(point - PADDING), max: self.max.max(point + PADDING) }
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        // The diagonals cannot go beyond what x and y allow.
        let min = min.max(Vec4::new(min.x, min.y, min.x + min.y, min.x - max.y));
        let max = max.min(Vec4::new(max.x, max.y, max.x + max.y, max.x - min.y));
        min.cmple(max).all().then_some(Self { min, max })
    }
}

impl Frustum {
    pub(super) fn touches(&self, centre: Vec3, reach: Vec3) -> bool {
        let (centre, reach) = ((centre - self.origin).extend(1.0), reach.extend(0.0));
        self.planes.iter().all(|plane| plane.dot(centre) + plane.abs().dot(reach) >= 0.0)
    }
}

impl View {
    /// `to_clip` takes map space to OpenGL's clip space. Returns `None` if it has no inverse.
    pub fn new(to_clip: DMat4) -> Option<Self> {
        let from_clip = Some(to_clip).filter(|it| it.determinant().is_normal())?.inverse();
        let edge = f64::from(Region::SCREEN.max.x);
        let corners = [(-edge, -edge), (-edge, edge), (edge, edge), (edge, -edge)];
        let near = Winding(corners.iter().map(|&(x, y)| from_clip.project_point3(dvec3(x, y, -1.0))).collect());
        let origin = Some(near.centre().as_vec3()).filter(|origin| origin.is_finite())?;
        let to_clip = to_clip * DMat4::from_translation(origin.as_dvec3());
        let eye = (to_clip.inverse() * DVec4::NEG_Z).normalize().as_vec4();
        Some(Self { origin, to_clip: to_clip.as_mat4(), eye, near })
    }

    /// Six views that together take in every direction from `eye`.
    pub fn around(eye: DVec3) -> impl Iterator<Item = Option<Self>> {
        let directions = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        directions.map(move |direction| {
            Self::towards(eye, eye + direction * limits::COORDINATE * 2.0, limits::COORDINATE * 2.0)
        })
    }

    /// A square view from `eye` that just holds a ball around `target`, and ends behind that.
    fn towards(eye: DVec3, target: DVec3, radius: f64) -> Option<Self> {
        const NEAR: f64 = 0.1;
        let (direction, distance) = ((target - eye).try_normalize()?, eye.distance(target));
        let angle = 2.0 * (radius / distance).min(1.0).atan();
        let projection = DMat4::perspective_rh_gl(angle, 1.0, NEAR, distance + radius + NEAR);
        Self::new(projection * DMat4::look_to_rh(eye, direction, direction.any_orthonormal_vector()))
    }

    fn frustum(&self, region: Region) -> Frustum {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| self.to_clip.row(row));
        let (axes, mut planes) = ([x, y, x + y, x - y], [w + z; 10]);
        for (index, axis) in axes.into_iter().enumerate() {
            planes[index * 2] = axis - w * region.min[index];
            planes[index * 2 + 1] = w * region.max[index] - axis;
        }
        planes[9] = w * (1.0 + PADDING) - z;
        Frustum { origin: self.origin, planes }
    }

    /// Returns where a portal is on the screen, and the depth of its nearest corner.
    fn project(&self, portal: &Portal, corners: &[Vec3]) -> Option<(Region, f32)> {
        let normal = portal.plane.truncate();
        if normal.dot(self.eye.truncate()) > (portal.plane.w - normal.dot(self.origin)) * self.eye.w {
            return None;
        }
        let to_clip = |corner: &Vec3| self.to_clip * (*corner - self.origin).extend(1.0);
        let depth = |clip: Vec4| clip.z + clip.w;
        let (mut region, mut nearest, mut is_too_far) = (Region::EMPTY, f32::INFINITY, true);
        let mut from = to_clip(corners.last()?);
        for to in corners.iter().map(to_clip) {
            if (depth(from) < 0.0) != (depth(to) < 0.0) {
                region = region.with(from.lerp(to, depth(from) / (depth(from) - depth(to))));
            }
            if depth(to) >= 0.0 {
                region = region.with(to);
            }
            nearest = nearest.min(depth(to).max(0.0));
            is_too_far &= to.z > to.w * (1.0 + PADDING);
            from = to;
        }
        (!is_too_far).then_some((region, nearest))
    }
}

impl Seen {
    /// Whether something in `rooms` can show, if it lies within `bounds`.
    pub fn shows(&self, rooms: &[RoomId], bounds: Bounds) -> bool {
        let (centre, reach) = (bounds.centre().as_vec3(), (bounds.max - bounds.min).as_vec3() / 2.0);
        let frustums = rooms.iter().filter_map(|room| self.rooms.get(room));
        self.anything.iter().chain(frustums).any(|frustum| frustum.touches(centre, reach))
    }

    pub fn rooms(&self) -> impl Iterator<Item = RoomId> {
        self.rooms.keys().copied()
    }
}

impl Rooms {
    /// Returns `None` if the view starts in a wall or outside the map, from where anything may show.
    pub fn look(&self, view: &View, is_shut: impl Fn(DoorId) -> bool) -> Option<Seen> {
        let (regions, anything) = self.walk(view, is_shut)?;
        let rooms = regions.into_iter().map(|(room, region)| (room, view.frustum(region))).collect();
        Some(Seen { rooms, anything: anything.map(|region| view.frustum(region)) })
    }

    /// Returns the region of each room that is seen, and the one in which anything may show.
    fn walk(
        &self,
        view: &View,
        is_shut: impl Fn(DoorId) -> bool,
    ) -> Option<(impl Iterator<Item = (RoomId, Region)>, Option<Region>)> {
        /// In a wide, open map, following every portal would cost more than it saves. Anything may show beyond these.
        const MAX_PORTALS: usize = 3000;
        let mut starts = Vec::new();
        self.tree.for_each_part(&view.near, ON_SURFACE / 100.0, &mut |room, _| starts.push(room));
        let starts: Vec<RoomId> = starts.into_iter().collect::<Option<_>>()?;
        view.near.0.iter().all(|&corner| self.space().contains(corner)).then_some(())?;

        // With each region, whether its room is waiting in the queue.
        let mut regions: FxHashMap<RoomId, (Region, bool)> =
            starts.iter().map(|&it| (it, (Region::SCREEN, true))).collect();
        // The bits of positive numbers sort as the numbers do.
        let mut queue: BinaryHeap<Reverse<(u32, RoomId)>> = regions.keys().map(|&room| Reverse((0, room))).collect();
        let (mut anything, mut portal_count) = (Region::EMPTY, 0);
        // A room is taken up again whenever its region grows. That is rare, as the nearest comes first.
        while let Some(Reverse((_, room))) = queue.pop() {
            let (region, is_waiting) = regions.get_mut(&room)?;
            let region = *region;
            *is_waiting = false;
            portal_count += self.portals(room).len();
            if portal_count > MAX_PORTALS {
                anything = anything.union(region);
                continue;
            }
            for portal in self.portals(room) {
                let Some((own, depth)) = view.project(portal, self.corners(portal)) else { continue };
                let Some(through) = own.intersection(region).filter(|_| !portal.door.is_some_and(&is_shut)) else {
                    continue;
                };
                let Some(next) = portal.to else {
                    anything = anything.union(through);
                    continue;
                };
                let (known, is_waiting) = regions.entry(next).or_insert((Region::EMPTY, false));
                let grown = known.union(through);
                if std::mem::replace(known, grown) != grown && !std::mem::replace(is_waiting, true) {
                    queue.push(Reverse((depth.to_bits(), next)));
                }
            }
        }
        Some((
            regions.into_iter().map(|(room, (region, _))| (room, region)),
            Some(anything).filter(|&it| it != Region::EMPTY),
        ))
    }

    /// Whether `from` may see `to`, or anything in its room that is within `radius` of it.
    pub fn is_potentially_visible(
        &self,
        from: DVec3,
        to: DVec3,
        radius: f64,
        is_shut: impl Fn(DoorId) -> bool,
    ) -> bool {
        let is_hidden = || {
            let ((_, from), (room, to)) = (self.room_near(from, 0.0)?, self.room_near(to, 0.0)?);
            let view = View::towards(from, to, radius)?;
            let (mut seen, anything) = self.walk(&view, is_shut)?;
            Some(anything.is_none() && seen.all(|(other, _)| other != room))
        };
        is_hidden() != Some(true)
    }

    /// The rooms that a box may touch. `None` if it is too large to tell, or reaches beyond the map.
    pub fn rooms_in(&self, bounds: Bounds) -> Option<Vec<RoomId>> {
        const MAX_STEPS: usize = 4096;
        let is_within = self.space().contains(bounds.min) && self.space().contains(bounds.max);
        self.tree.rooms_in(bounds, MAX_STEPS).filter(|_| is_within)
    }
}
