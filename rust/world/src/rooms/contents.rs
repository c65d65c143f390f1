//! Lists which of the world's surfaces each room has some of.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::tree::ON_SURFACE;
use super::{RoomId, Rooms, Seen};
use crate::{Bounds, Drawing, FaceShape, Faces, SurfaceKey, Winding};

/// Map units around each box, for a shader that moves its vertices a little.
const MARGIN: f64 = 1.0;

/// The box around some of one surface.
#[derive(Clone, Copy)]
struct Part {
    surface: usize,
    centre: Vec3,
    reach: Vec3,
}

#[derive(Default)]
pub struct Contents {
    /// The number of each surface, by the index of its chunk and its key.
    numbers: FxHashMap<(usize, SurfaceKey), usize>,
    /// Each surface whole.
    surfaces: Vec<Part>,
    by_room: Vec<Vec<Part>>,
}

impl Part {
    fn new(surface: usize, bounds: Bounds) -> Self {
        Self { surface, centre: bounds.centre().as_vec3(), reach: ((bounds.max - bounds.min) / 2.0 + MARGIN).as_vec3() }
    }
}

/// For each surface, its box in each room. `None` stands for all that is in no room.
fn place(faces: &Faces, rooms: &Rooms) -> FxHashMap<SurfaceKey, FxHashMap<Option<RoomId>, Bounds>> {
    let mut surfaces: FxHashMap<SurfaceKey, FxHashMap<Option<RoomId>, Bounds>> = FxHashMap::default();
    for face in faces.drawn_faces() {
        let boxes = surfaces.entry(face.surface_key).or_default();
        let mut add = |winding: Winding| {
            rooms.tree.for_each_part(&winding, ON_SURFACE, &mut |room, part| {
                let bounds = boxes.entry(room).or_default();
                *bounds = bounds.union(part.bounds());
            });
        };
        match face.shape {
            FaceShape::Flat { corners, .. } => add(Winding(face.points[..corners].into())),
            FaceShape::Curved { .. } => {
                face.triangles
                    .iter()
                    .for_each(|it| add(Winding(it.iter().map(|&at| face.points[at as usize]).collect())));
            }
        }
    }
    surfaces
}

impl Contents {
    pub fn new(world: &Drawing, rooms: &Rooms) -> Self {
        let chunks: Vec<_> = world.faces.par_iter().map(|faces| place(faces, rooms)).collect();
        let mut contents = Self { by_room: vec![Vec::new(); rooms.count()], ..Self::default() };
        for (chunk, surfaces) in chunks.into_iter().enumerate() {
            for (key, boxes) in surfaces {
                let number = contents.surfaces.len();
                contents.numbers.insert((chunk, key), number);
                contents
                    .surfaces
                    .push(Part::new(number, boxes.values().copied().fold(Bounds::default(), Bounds::union)));
                for (room, bounds) in boxes.into_iter().filter_map(|(room, bounds)| Some((room?, bounds))) {
                    contents.by_room[room as usize].push(Part::new(number, bounds));
                }
            }
        }
        contents
    }

    pub fn surface_count(&self) -> usize {
        self.surfaces.len()
    }

    pub fn number_of(&self, chunk: usize, key: SurfaceKey) -> Option<usize> {
        self.numbers.get(&(chunk, key)).copied()
    }

    /// Sets the entry of `is_shown` for each surface that can show.
    pub fn mark_shown(&self, seen: &Seen, is_shown: &mut [bool]) {
        let in_rooms =
            seen.rooms.iter().filter_map(|(&room, frustum)| Some((self.by_room.get(room as usize)?, frustum)));
        for (parts, frustum) in in_rooms.chain(seen.anything.iter().map(|frustum| (&self.surfaces, frustum))) {
            for part in parts {
                is_shown[part.surface] = is_shown[part.surface] || frustum.touches(part.centre, part.reach);
            }
        }
    }
}
