//! Stores the result of hidden-face removal as plain numbers, to be saved next to a map.
//!
//! A cache may be untrusted. It can only choose which parts of the map's own faces are drawn.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::DVec3;
use hammerite_map::{Entity, limits};
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use crate::brush::BrushShape;
use crate::faces::{ClippedBrush, Piece, TOUCHING, VisibleFaces};
use crate::flood::{self, FloodOutcome};
use crate::{Context, Drawing, Model, Winding};

/// Increase this whenever a change makes the same brushes be cut differently.
const BUILDER_VERSION: u32 = 3;
const HIDES: u32 = 1;
const IS_UNMERGED: u32 = 2;
/// Stitching many slivers takes quadratic time. A map that really has more corners is built without its cache.
const MAX_CORNERS_OF_A_SIDE: usize = 8192;
const CORNERS_PER_FACE: usize = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cache {
    /// A hash of all the input that the other fields depend on.
    pub key: String,
    /// Each brush has its flags and its number of pieces. Each of those pieces then has its side and its number of
    /// corners, which is 0 for a whole side.
    pub layout: Vec<u32>,
    /// Three numbers for each of those corners.
    pub corners: Vec<f64>,
    pub is_sealed: bool,
}

fn key(model: &Model, entities: &[Arc<Entity>], context: &Context) -> String {
    let mut hasher = Xxh3::new();
    let numbers = |hasher: &mut Xxh3, all: &[f64]| all.iter().for_each(|number| hasher.write_u64(number.to_bits()));
    let options = &context.options;
    (BUILDER_VERSION, env!("CARGO_PKG_VERSION"), options.hidden_faces, options.hide_hidden).hash(&mut hasher);
    for brush in &model.geometry.brushes {
        let settings = &brush.settings;
        (brush.materials.len() as u32, brush.occlusion, brush.contents).hash(&mut hasher);
        (settings.group, settings.is_shown, settings.casts_shadow, settings.face_settings.culls).hash(&mut hasher);
        for (side, (polygon, material)) in brush.solid.polygons.iter().zip(&brush.materials).enumerate() {
            let info = &context.textures.infos[material.texture];
            (&info.name, material.traits.draw, material.opacity, material.is_opaque).hash(&mut hasher);
            let (plane, size) = (polygon.plane, info.size);
            numbers(&mut hasher, &[plane.normal.x, plane.normal.y, plane.normal.z, plane.distance, size.x, size.y]);
            brush
                .welded_windings
                .get(side)
                .iter()
                .flat_map(|it| &it.0)
                .for_each(|it| numbers(&mut hasher, &it.to_array()));
        }
    }
    flood::seeds(entities).for_each(|(_, point)| numbers(&mut hasher, &point.to_array()));
    format!("{:032x}", hasher.digest128())
}

impl Cache {
    /// `drawing` must come from a full build, not from an edit. If its flood fill failed, the cache matches no map, so
    /// that a load repeats the search and reports the reason.
    pub fn new(drawing: &Drawing, entities: &[Arc<Entity>], context: &Context) -> Self {
        let visible = &drawing.visible;
        if visible.overflowed || !matches!(visible.outcome, FloodOutcome::NotSearched | FloodOutcome::Sealed) {
            return Self::default();
        }
        let key = key(&drawing.model, entities, context);
        let mut cache = Self { key, is_sealed: drawing.is_sealed(), ..Self::default() };
        for (clipped, &hides) in visible.clipped_brushes.iter().zip(&visible.hides_inside) {
            cache.layout.extend([
                u32::from(hides) * HIDES + u32::from(clipped.is_unmerged) * IS_UNMERGED,
                clipped.pieces.len() as u32,
            ]);
            for piece in &clipped.pieces {
                let corners = piece.part.as_ref().map_or(&[][..], |part| &part.0);
                cache.layout.extend([piece.side as u32, corners.len() as u32]);
                cache.corners.extend(corners.iter().flat_map(DVec3::to_array));
            }
        }
        cache
    }

    /// Returns `None` if the cache is for a different map, or holds data that no build could have produced.
    pub fn drawing(&self, model: &Arc<Model>, entities: &[Arc<Entity>], context: &Context) -> Option<Drawing> {
        let geometry = &model.geometry;
        let faces: usize = geometry.brushes.iter().map(|brush| brush.materials.len()).sum();
        let max_count = limits::FREE_PIECES + faces * limits::PIECES_PER_FACE + geometry.brushes.len();
        let max_corners = MAX_CORNERS_OF_A_SIDE + faces * CORNERS_PER_FACE;
        if self.layout.len() > max_count * 2
            || self.corners.len() > max_corners * 3
            || self.key != key(model, entities, context)
        {
            return None;
        }
        let (mut pairs, mut corners) = (self.layout.as_chunks().0.iter(), self.corners.as_chunks().0);
        let mut read = Vec::with_capacity(geometry.brushes.len());
        for _ in &geometry.brushes {
            let &[flags, count] = pairs.next()?;
            let piece = |_| {
                let &[side, count] = pairs.next()?;
                let own = corners.split_off(..count as usize)?;
                let part = (count > 0).then(|| Box::new(Winding(own.iter().copied().map(DVec3::from_array).collect())));
                Some(Piece { side: side as usize, part })
            };
            read.push((flags, (0..count).map(piece).collect::<Option<Vec<Piece>>>()?));
        }
        let hides_inside = read.iter().map(|(flags, _)| flags & HIDES != 0).collect();
        let clipped = |(index, (flags, pieces)): (usize, (u32, Vec<Piece>))| {
            are_valid(&pieces, &geometry.brushes[index])
                .then(|| Arc::new(ClippedBrush::of_pieces(geometry, index, pieces, flags & IS_UNMERGED != 0)))
        };
        let clipped_brushes = read.into_par_iter().enumerate().with_min_len(32).map(clipped).collect::<Option<_>>()?;
        let outcome = if self.is_sealed { FloodOutcome::Sealed } else { FloodOutcome::NotSearched };
        Some(Drawing::from_visible_faces(
            model,
            VisibleFaces { hides_inside, clipped_brushes, outcome, overflowed: false },
            None,
            context,
        ))
    }
}

/// Whether the pieces lie on the brush's own drawn sides, and have no more area than those sides.
fn are_valid(pieces: &[Piece], shape: &BrushShape) -> bool {
    let is_valid = |of_side: &[Piece]| {
        let side = of_side[0].side;
        let Some(polygon) = shape.solid.polygons.get(side).filter(|_| shape.surface_key(side).is_some()) else {
            return false;
        };
        let is_on_side = |&corner: &DVec3| {
            polygon.plane.height(corner).abs() <= TOUCHING
                && shape.solid.bounds.grown(TOUCHING).contains(corner)
                && shape.solid.polygons.iter().all(|other| other.plane.height(corner) <= TOUCHING)
        };
        let is_part = |part: &Winding| part.0.len() >= 3 && part.0.iter().all(is_on_side);
        let area: f64 = of_side.iter().map(|piece| piece.winding(shape).area()).sum();
        of_side.iter().map(|piece| piece.winding(shape).0.len()).sum::<usize>() <= MAX_CORNERS_OF_A_SIDE
            && of_side.iter().all(|piece| piece.part.as_deref().is_none_or(is_part))
            && area <= polygon.winding.area().max(shape.winding(side).area()) * 1.001
    };
    pieces.is_sorted_by_key(|piece| piece.side) && pieces.chunk_by(|a, b| a.side == b.side).all(is_valid)
}
