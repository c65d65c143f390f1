//! Chooses which pieces of a model's faces are drawn. This is the slow part of a drawing, and the part that is cached.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use hammerite_map::{Entity, limits};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{BrushCsg, ClippedBrush, TOUCHING};
use crate::brush::{ModelBrush, Occlusion};
use crate::flood::{FloodOutcome, Interior};
use crate::tree::BoundsTree;
use crate::{Bounds, Context, Geometry, HiddenFaces};

#[derive(Clone, Default)]
pub struct VisibleFaces {
    /// For each brush, whether it hides the faces inside it.
    pub hides_inside: Vec<bool>,
    pub clipped_brushes: Vec<Arc<ClippedBrush>>,
    pub outcome: FloodOutcome,
    /// Whether cutting would have made too many pieces, in which case nothing was cut.
    pub overflowed: bool,
}

/// Whether a brush hides the faces inside it, judging only by the brushes that touch it.
fn hides(geometry: &Geometry, index: usize, context: &Context) -> bool {
    let brush = &geometry.brushes[index];
    match brush.occlusion {
        _ if context.options.hidden_faces == HiddenFaces::Keep || context.is_cancelled() => false,
        Occlusion::Partial => {
            brush.materials.iter().any(|material| material.is_opaque) && BrushCsg::is_closed(geometry, index)
        }
        occlusion => occlusion == Occlusion::Opaque,
    }
}

impl VisibleFaces {
    /// Clips every brush with `make`, except those for which `known` returns an earlier result.
    fn clip_all(
        geometry: &Geometry,
        hides_inside: Vec<bool>,
        outcome: FloodOutcome,
        known: impl Fn(usize) -> Option<Arc<ClippedBrush>> + Sync,
        make: impl Fn(usize, &[bool]) -> ClippedBrush + Sync,
        context: &Context,
    ) -> Self {
        let faces: usize = geometry.brushes.iter().map(|brush| brush.materials.len()).sum();
        let (max_count, total) = (limits::FREE_PIECES + faces * limits::PIECES_PER_FACE, AtomicUsize::new(0));
        let clipped = |index: usize| {
            if total.load(Ordering::Relaxed) > max_count || context.is_cancelled() {
                return Arc::default();
            }
            let clipped = known(index).unwrap_or_else(|| Arc::new(make(index, &hides_inside)));
            total.fetch_add(clipped.pieces.len(), Ordering::Relaxed);
            clipped
        };
        let indices = || (0..geometry.brushes.len()).into_par_iter().with_min_len(32);
        let mut clipped_brushes: Vec<Arc<ClippedBrush>> = indices().map(clipped).collect();
        let overflowed = total.into_inner() > max_count;
        if overflowed {
            clipped_brushes = indices().map(|index| Arc::new(ClippedBrush::whole(geometry, index))).collect();
        }
        Self { hides_inside, clipped_brushes, outcome, overflowed }
    }

    pub fn new(geometry: &Geometry, entities: Option<&[Arc<Entity>]>, context: &Context) -> Self {
        // Walls that are hidden in the editor would not seal the map.
        let searches = context.options.hidden_faces == HiddenFaces::Unreachable && !context.options.hide_hidden;
        let (outcome, interior) = match entities.filter(|_| searches) {
            Some(entities) => Interior::search(geometry, entities, context),
            None => (FloodOutcome::NotSearched, None),
        };
        let sealed_off = |index: usize| interior.as_ref().is_some_and(|interior| interior.is_closed(index));
        let indices = (0..geometry.brushes.len()).into_par_iter().with_min_len(32);
        let hides_inside = indices.map(|index| sealed_off(index) || hides(geometry, index, context)).collect();
        let make = |index: usize, hides_inside: &[bool]| {
            let (mut clipped, brush) =
                (ClippedBrush::new(geometry, index, hides_inside, context), &geometry.brushes[index]);
            if let Some(interior) = &interior {
                clipped
                    .pieces
                    .retain(|piece| interior.sees(piece.winding(brush), brush.solid.polygons[piece.side].plane));
            }
            clipped
        };
        Self::clip_all(geometry, hides_inside, outcome, |_| None, make, context)
    }

    /// Updates `self`, which was made from `before`, for the edited `geometry`. A brush that is clipped again keeps its
    /// unreachable faces.
    pub fn after(&self, before: &Geometry, geometry: &Geometry, context: &Context) -> Self {
        let old_indices: FxHashMap<_, usize> =
            before.brushes.iter().map(|brush| Arc::as_ptr(&brush.shape)).zip(0..).collect();
        // The order of brushes decides between coincident faces, so a reordered brush counts as changed.
        let (mut next, mut is_kept) = (0, vec![false; before.brushes.len()]);
        let origin = |brush: &ModelBrush| {
            let old_index =
                old_indices.get(&Arc::as_ptr(&brush.shape)).copied().filter(|&old_index| old_index >= next)?;
            (next, is_kept[old_index]) = (old_index + 1, true);
            Some(old_index)
        };
        let origins: Vec<Option<usize>> = geometry.brushes.iter().map(origin).collect();
        let gone = before.brushes.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept).map(|(brush, _)| brush.bounds);
        let new = geometry.brushes.iter().zip(&origins).filter(|(_, origin)| origin.is_none());
        let changed: Vec<Bounds> = gone.chain(new.map(|(brush, _)| brush.bounds)).collect();

        let mut is_stale = touching(geometry, changed);
        let hider = |index: usize| match origins[index] {
            Some(old_index) if !is_stale[index] || self.outcome == FloodOutcome::Sealed => self.hides_inside[old_index],
            _ => hides(geometry, index, context),
        };
        let hides_inside: Vec<bool> = (0..origins.len()).into_par_iter().with_min_len(256).map(hider).collect();
        let turned = (0..origins.len())
            .filter(|&index| origins[index].is_some_and(|at| self.hides_inside[at] != hides_inside[index]));
        let near_turned = touching(geometry, turned.map(|index| geometry.brushes[index].bounds).collect());
        is_stale.iter_mut().zip(near_turned).for_each(|(is_stale, is_near)| *is_stale |= is_near || self.overflowed);

        let known = |index: usize| {
            origins[index].filter(|_| !is_stale[index]).map(|old_index| self.clipped_brushes[old_index].clone())
        };
        let make = |index: usize, hides_inside: &[bool]| ClippedBrush::new(geometry, index, hides_inside, context);
        Self::clip_all(geometry, hides_inside, self.outcome.clone(), known, make, context)
    }
}

/// Returns, for each brush, whether it touches any of `changed`.
fn touching(geometry: &Geometry, changed: Vec<Bounds>) -> Vec<bool> {
    if changed.is_empty() {
        return vec![false; geometry.brushes.len()];
    }
    let all = changed.iter().copied().fold(Bounds::default(), Bounds::union).grown(TOUCHING * 3.0);
    let tree = BoundsTree::new(changed.into_iter().map(|bounds| bounds.grown(TOUCHING * 3.0)).enumerate());
    let touches = |bounds: Bounds| all.touches(bounds) && tree.touches_any(bounds);
    geometry.brushes.iter().map(|brush| touches(brush.bounds)).collect()
}
