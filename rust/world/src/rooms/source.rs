//! Picks out the faces of a level that decide its rooms.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::DVec3;
use hammerite_map::{Entity, Plane};
use xxhash_rust::xxh3::Xxh3;

use super::DoorId;
use crate::brush::{BrushShape, Occlusion};
use crate::bsp::{Divider, Walls};
use crate::rules::{Contents, Draw, is_hint};
use crate::{Drawing, FaceShape, Model, Winding, flood};

/// Increase this whenever a change makes the same level get other rooms.
const VERSION: u32 = 1;
/// Square map units. A smaller face of the world is detail, and may stand within a room.
const LARGE_FACE: f64 = 64.0 * 96.0;
/// Map units. An entity that is narrower than this cannot close a way worth knowing of.
const SMALLEST_DOOR: f64 = 24.0;
/// An entity with more brushes than this would cut the rooms around it to pieces.
const MAX_DOOR_BRUSHES: usize = 32;

/// What rooms are found from.
#[derive(Clone)]
pub struct Source {
    pub world: Arc<Drawing>,
    pub entities: Vec<EntityModel>,
    /// The origins of the point entities, which tell the inside of the map from the outside.
    pub seeds: Vec<DVec3>,
}

/// A brush entity, where it was built.
#[derive(Clone)]
pub struct EntityModel {
    pub model: Arc<Model>,
    pub drawing: Option<Arc<Drawing>>,
}

pub(super) struct DoorFace<'a> {
    pub door: DoorId,
    pub plane: Plane,
    pub winding: &'a Winding,
}

pub(super) struct Faces<'a> {
    pub walls: Walls<'a>,
    pub dividers: Vec<Divider>,
    /// The opaque faces of the entities that can close a portal.
    pub doors: Vec<DoorFace<'a>>,
    /// The sides of walls that are not drawn.
    pub windows: Vec<(Plane, &'a Winding)>,
}

/// A game may hide or move a group's node, and a welded face is no longer where its brush is.
fn is_wall(brush: &BrushShape) -> bool {
    brush.occlusion != Occlusion::None && brush.settings.group.is_none() && brush.welded_windings.is_empty()
}

fn divider(plane: Plane, winding: &Winding) -> Divider {
    Divider { plane, winding: winding.clone(), min_area: 0.01 }
}

fn hints(model: &Model) -> impl Iterator<Item = Divider> {
    let is_empty = |brush: &BrushShape| {
        brush.contents == Contents::Empty && brush.materials.iter().all(|it| it.traits.draw == Draw::Hidden)
    };
    let brushes = model.geometry.brushes.iter();
    let is_area_portal = model.geometry.members.first().is_some_and(|member| member.entity.is("func_areaportal"));
    brushes.filter(move |brush| is_area_portal || is_empty(brush)).flat_map(move |brush| {
        let is_marked =
            move |face: usize| is_hint(&brush.map_brush.faces[face].texture, brush.map_brush.faces[face].flags);
        let marked = brush.solid.polygons.iter().filter(move |polygon| is_area_portal || is_marked(polygon.face));
        marked.map(|polygon| divider(polygon.plane, &polygon.winding))
    })
}

fn large_faces(world: &Drawing) -> impl Iterator<Item = Divider> {
    world.faces.iter().flat_map(|faces| faces.drawn_faces()).filter_map(|face| {
        let FaceShape::Flat { plane, corners } = face.shape else { return None };
        let winding = Winding(face.points[..corners].into());
        let is_large = face.surface_key.material_key.draw == Draw::Opaque && winding.area() >= LARGE_FACE;
        // The planes of a terrain's faces would cut the air above it into wedges.
        let is_slope = (0.2..0.999).contains(&plane.normal.z.abs());
        (is_large && !is_slope).then_some(Divider { plane, winding, min_area: LARGE_FACE })
    })
}

fn can_be_door(drawing: &Drawing) -> bool {
    let geometry = &drawing.model.geometry;
    let sides = (geometry.bounds.max - geometry.bounds.min).to_array();
    sides.iter().filter(|&&side| side >= SMALLEST_DOOR).count() >= 2 && geometry.brushes.len() <= MAX_DOOR_BRUSHES
}

impl Source {
    /// `entities` are all those of the level.
    pub fn new(world: Arc<Drawing>, models: Vec<EntityModel>, entities: &[Arc<Entity>]) -> Self {
        Self { world, entities: models, seeds: flood::seeds(entities).map(|(_, point)| point).collect() }
    }

    pub(super) fn faces(&self) -> Faces<'_> {
        let walls = Walls { geometry: &self.world.model.geometry, is_wall };
        let models = [&self.world.model].into_iter().chain(self.entities.iter().map(|entity| &entity.model));
        let mut dividers: Vec<Divider> = large_faces(&self.world).chain(models.flat_map(|it| hints(it))).collect();
        let mut doors = Vec::new();
        for (door, entity) in (0..).zip(&self.entities) {
            let Some(drawing) = entity.drawing.as_ref().filter(|drawing| can_be_door(drawing)) else { continue };
            let brushes = drawing.model.geometry.brushes.iter().zip(&drawing.visible.clipped_brushes);
            for (brush, clipped) in brushes.filter(|(brush, _)| is_wall(brush)) {
                let (polygons, count) = (&brush.solid.polygons, doors.len());
                for piece in clipped.pieces.iter().filter(|piece| brush.materials[piece.side].is_opaque) {
                    doors.push(DoorFace { door, plane: polygons[piece.side].plane, winding: piece.winding(brush) });
                }
                if doors.len() > count {
                    dividers.extend(polygons.iter().map(|polygon| divider(polygon.plane, &polygon.winding)));
                }
            }
        }
        let brushes = self.world.model.geometry.brushes.iter().filter(|brush| is_wall(brush));
        let sides = brushes.flat_map(|brush| brush.solid.polygons.iter().zip(&brush.materials));
        let windows =
            sides.filter(|(_, material)| !material.is_opaque).map(|(it, _)| (it.plane, &it.winding)).collect();
        Faces { walls, dividers, doors, windows }
    }

    pub(super) fn key(&self, faces: &Faces) -> u128 {
        let mut hasher = Xxh3::new();
        let Faces { walls, dividers, doors, windows } = faces;
        let counts = [dividers.len(), doors.len(), windows.len(), self.seeds.len()].map(|count| count as u64);
        (VERSION, self.world.is_sealed(), counts).hash(&mut hasher);
        doors.iter().for_each(|face| hasher.write_u32(face.door));
        let windings = (walls.brushes().flat_map(|brush| &brush.solid.polygons).map(|polygon| &polygon.winding))
            .chain(dividers.iter().map(|divider| &divider.winding))
            .chain(doors.iter().map(|face| face.winding))
            .chain(windows.iter().map(|(_, winding)| *winding));
        let bounds = [walls.geometry.bounds.min, walls.geometry.bounds.max];
        for point in windings.flat_map(|winding| &winding.0).chain(&self.seeds).chain(&bounds) {
            hasher.write(point.to_array().map(f64::to_le_bytes).as_flattened());
        }
        hasher.digest128()
    }
}
