//! A level's rooms, with the questions that they answer in global space.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use godot::prelude::*;
use hammerite_world::rooms::{Contents, DoorId, RoomId, Rooms};
use rustc_hash::FxHashMap;

use super::walls::{WallCheck, global_transform};
use crate::engine::convert;
use crate::entity::{Host, Meshes};
use crate::materials::Occlusions;

/// Metres around a point that count as the point, when asking whether it may be seen.
const TARGET_RADIUS: f64 = 1.0;
/// The share of a sound that passes one shut door: 9 decibels less.
const DOOR_GAIN: f64 = 0.35;

pub struct FoundRooms {
    pub rooms: Arc<Rooms>,
    pub contents: Contents,
    pub world: Rc<Host>,
    doors: Vec<Rc<Host>>,
    pub(crate) occlusions: RefCell<Occlusions>,
}

/// The way that a sound takes, in global space.
pub struct HeardSound {
    pub path: Vec<Vector3>,
    pub shut_doors: usize,
}

impl HeardSound {
    pub fn straight(from: Vector3, to: Vector3) -> Self {
        Self { path: vec![from, to], shut_doors: 0 }
    }

    pub fn length(&self) -> f64 {
        self.path.windows(2).map(|pair| f64::from(pair[0].distance_to(pair[1]))).sum()
    }

    /// The share of the sound that the doors let through.
    pub fn gain(&self) -> f64 {
        DOOR_GAIN.powi(self.shut_doors as i32)
    }
}

fn precise(point: Vector3) -> DVec3 {
    convert::vec3(point).as_dvec3()
}

impl FoundRooms {
    pub(super) fn new(rooms: Arc<Rooms>, contents: Contents, world: Rc<Host>, doors: Vec<Rc<Host>>) -> Self {
        Self { rooms, contents, world, doors, occlusions: RefCell::default() }
    }

    /// Takes map space to global space, if the world's node is at `node`.
    pub fn to_global_from(&self, node: DAffine3) -> Option<DAffine3> {
        let (space, pivot) = self.world.with_body(|body| (body.space, body.model.geometry.pivot))?;
        let to_global = node * DAffine3::from_mat3(space.matrix()) * DAffine3::from_translation(-pivot);
        Some(to_global).filter(|it| it.is_finite() && it.matrix3.determinant().is_normal())
    }

    /// Takes map space to global space.
    pub fn to_global(&self) -> Option<DAffine3> {
        self.to_global_from(global_transform(&self.world.active_node_3d()?)?)
    }

    pub fn door(&self, door: DoorId) -> Option<&Rc<Host>> {
        self.doors.get(door as usize)
    }

    /// Calls `check` with a test for the meshes of `host`.
    pub(crate) fn with_wall_check<R>(
        &self,
        host: &Host,
        to_global: DAffine3,
        check: impl FnOnce(&WallCheck, &[Meshes]) -> R,
    ) -> Option<R> {
        let layers = self.world.with_body(|body| body.options.render_layers)?;
        let body = host.body.borrow();
        let body = body.as_ref()?;
        let from_mesh = DAffine3::from_mat3_translation(body.space.matrix().inverse(), body.model.geometry.pivot);
        Some(check(
            &WallCheck { context: &body.drawing.as_ref()?.1, place: to_global * from_mesh, layers },
            &body.meshes,
        ))
    }

    /// Whether all of an entity's opaque faces are drawn where they were built.
    pub fn is_shut(&self, door: DoorId, to_global: DAffine3) -> bool {
        let Some(host) = self.door(door).filter(|host| host.active_node().is_some()) else { return false };
        let is_whole = |check: &WallCheck, meshes: &[Meshes]| {
            let occlusions = &mut *self.occlusions.borrow_mut();
            let whole =
                meshes.iter().flat_map(Meshes::living).filter(|(node, source)| check.holds(node, source, occlusions));
            whole.count() == meshes.iter().map(|it| it.parts.len()).sum::<usize>()
        };
        self.with_wall_check(host, to_global, is_whole) == Some(true)
    }

    /// Like [`Self::is_shut`], but looks at each door only once.
    fn shut_doors(&self, to_global: DAffine3) -> impl Fn(DoorId) -> bool {
        let known = RefCell::new(FxHashMap::default());
        move |door| *known.borrow_mut().entry(door).or_insert_with(|| self.is_shut(door, to_global))
    }

    pub fn room_at(&self, position: Vector3) -> Option<RoomId> {
        self.rooms.room_at(self.to_global()?.inverse().transform_point3(precise(position)))
    }

    pub fn is_potentially_visible(&self, from: Vector3, to: Vector3) -> bool {
        let Some(to_global) = self.to_global() else { return true };
        let to_map = to_global.inverse();
        let [from, to] = [from, to].map(|point| to_map.transform_point3(precise(point)));
        let radius = TARGET_RADIUS * to_map.matrix3.x_axis.length();
        self.rooms.is_potentially_visible(from, to, radius, self.shut_doors(to_global))
    }

    /// Returns `None` if there is no way. It may also do so if every way is longer than `max_length`.
    pub fn trace_sound(&self, from: Vector3, to: Vector3, max_length: f64) -> Option<HeardSound> {
        let Some(to_global) = self.to_global() else { return Some(HeardSound::straight(from, to)) };
        let to_map = to_global.inverse();
        let [start, end] = [from, to].map(|point| to_map.transform_point3(precise(point)));
        let max_length = max_length * to_map.matrix3.x_axis.length();
        let found = self.rooms.sound_path(start, end, max_length, self.shut_doors(to_global))?;
        let bends = found.bends.iter().map(|&point| convert::vector(to_global.transform_point3(point).as_vec3()));
        Some(HeardSound { path: [from].into_iter().chain(bends).chain([to]).collect(), shut_doors: found.shut_doors })
    }
}
