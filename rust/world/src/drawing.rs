//! The visible geometry of a model, chunk by chunk.

use std::sync::Arc;

use glam::DVec3;
use hammerite_map::{Entity, Message, Warnings};
use rayon::prelude::*;

use crate::brush::BrushShape;
use crate::faces::{self, ClippedBrush, MergedChunk, VisibleFaces};
use crate::flood::FloodOutcome;
use crate::rules::Draw;
use crate::tree::BoundsTree;
use crate::{Context, Faces, Model, Occluder, Surface, Winding, mesh};

pub struct Drawing {
    pub model: Arc<Model>,
    /// One entry for each of the model's chunks. An entry that an edit has not changed is shared with the previous
    /// drawing.
    pub faces: Vec<Arc<Faces>>,
    pub(crate) visible: VisibleFaces,
    merged: Vec<Arc<MergedChunk>>,
}

/// The corners that are in only one of two sorted lists.
fn difference<'a>(a: &'a [[i32; 3]], b: &'a [[i32; 3]]) -> impl Iterator<Item = [i32; 3]> {
    let only = |a: &'a [[i32; 3]], b: &'a [[i32; 3]]| a.iter().filter(move |corner| b.binary_search(corner).is_err());
    only(a, b).chain(only(b, a)).copied()
}

impl Drawing {
    /// The flood fill that finds unreachable faces starts from `entities`. It is skipped if they are `None`.
    pub fn new(model: &Arc<Model>, entities: Option<&[Arc<Entity>]>, context: &Context) -> Self {
        if !model.options.drawn {
            return Self {
                model: model.clone(),
                faces: Vec::new(),
                visible: VisibleFaces::default(),
                merged: Vec::new(),
            };
        }
        Self::from_visible_faces(model, VisibleFaces::new(&model.geometry, entities, context), None, context)
    }

    /// Returns the drawing of an edited version of the model. It equals that of [`Self::new`], except for unreachable
    /// faces.
    pub fn after(&self, model: &Arc<Model>, context: &Context) -> Self {
        if !(model.options.drawn && self.model.options.drawn) || model.geometry.pivot != self.model.geometry.pivot {
            return Self::new(model, None, context);
        }
        Self::from_visible_faces(
            model,
            self.visible.after(&self.model.geometry, &model.geometry, context),
            Some(self),
            context,
        )
    }

    /// Returns a chunk's brushes, each with its visible pieces.
    fn clipped_brushes<'a>(
        model: &'a Model,
        visible: &'a VisibleFaces,
        index: usize,
    ) -> impl Iterator<Item = (&'a Arc<BrushShape>, &'a Arc<ClippedBrush>)> {
        let primitives = model.chunks[index].primitives.iter();
        primitives.filter_map(|&primitive| {
            Some((&model.geometry.brushes.get(primitive)?.shape, visible.clipped_brushes.get(primitive)?))
        })
    }

    pub(crate) fn from_visible_faces(
        model: &Arc<Model>,
        visible: VisibleFaces,
        previous: Option<&Self>,
        context: &Context,
    ) -> Self {
        let earlier = |index: usize| previous.and_then(|old| Some((old, old.model.index_of(model.chunks[index].key)?)));
        let merge = |index: usize| {
            let is_same = |&(old, at): &(&Self, usize)| {
                let (mut now, mut then) = (
                    Self::clipped_brushes(model, &visible, index),
                    Self::clipped_brushes(&old.model, &old.visible, at),
                );
                let same = |(a, b): (&Arc<_>, &Arc<ClippedBrush>), (c, d): (&Arc<_>, &Arc<ClippedBrush>)| {
                    Arc::ptr_eq(a, c) && (Arc::ptr_eq(b, d) || b == d)
                };
                now.all(|a| then.next().is_some_and(|b| same(a, b))) && then.next().is_none()
            };
            let clipped_brushes = Self::clipped_brushes(model, &visible, index).filter(|_| !context.is_cancelled());
            let make =
                || Arc::new(MergedChunk::new(clipped_brushes.map(|(shape, clipped)| (&**shape, &**clipped)), context));
            earlier(index).filter(is_same).map_or_else(make, |(old, at)| old.merged[at].clone())
        };
        let indices = || (0..model.chunks.len()).into_par_iter().with_max_len(1);
        let merged: Vec<Arc<MergedChunk>> = indices().map(merge).collect();

        let moved = previous.map(|old| old.moved_corners(model, &merged)).unwrap_or_default();
        let with_corners = merged.iter().enumerate().filter(|(_, chunk)| !chunk.bounds.is_empty());
        let tree = BoundsTree::new(with_corners.map(|(index, chunk)| (index, chunk.bounds)));
        let draw = |index: usize| {
            let (own, geometry) = (&merged[index], &model.geometry);
            let curves = model.chunks[index].primitives.iter().filter_map(|primitive| {
                let curve = geometry.curves.all.get(primitive.checked_sub(geometry.brushes.len())?)?;
                Some((curve.settings.surface_key(curve.material)?, curve.curved.clone()))
            });
            let (curves, known): (Vec<_>, _) = (curves.collect(), earlier(index));
            if let Some((old, at)) = known
                && Arc::ptr_eq(&old.merged[at], own)
                && old.faces[at]
                    .curves
                    .iter()
                    .map(|it| Arc::as_ptr(&it.1))
                    .eq(curves.iter().map(|it| Arc::as_ptr(&it.1)))
                && !own.is_affected_by(&moved)
            {
                return old.faces[at].clone();
            }
            let near = (!own.bounds.is_empty() && !context.is_cancelled()).then(|| tree.touching(own.bounds));
            let others = near.into_iter().flatten().filter(|&other| other != index).map(|other| &*merged[other]);
            let flat = match known {
                Some((old, at)) => faces::restitch(own, others, (&old.merged[at], &old.faces[at]), &moved),
                None => faces::stitch(own, others),
            };
            let faces = Faces { curves, ..flat };
            known.map(|(old, at)| old.faces[at].clone()).filter(|old| **old == faces).unwrap_or_else(|| Arc::new(faces))
        };
        Self { model: model.clone(), faces: indices().map(draw).collect(), visible, merged }
    }

    /// Returns the corners that any chunk has gained or lost, sorted.
    fn moved_corners(&self, model: &Model, merged: &[Arc<MergedChunk>]) -> Vec<[i32; 3]> {
        let mut moved = Vec::new();
        for (chunk, now) in model.chunks.iter().zip(merged) {
            match self.model.index_of(chunk.key).map(|at| &self.merged[at]) {
                Some(then) if Arc::ptr_eq(then, now) => {}
                Some(then) => moved.extend(difference(&then.corners, &now.corners)),
                None => moved.extend(&now.corners),
            }
        }
        let gone = self.model.chunks.iter().zip(&self.merged).filter(|(chunk, _)| model.index_of(chunk.key).is_none());
        moved.extend(gone.flat_map(|(_, then)| &then.corners));
        moved.sort_unstable();
        moved
    }

    /// Combines some of the drawing's `faces` into one surface for each material.
    pub fn surfaces(&self, faces: &[Arc<Faces>], context: &Context) -> Vec<Surface> {
        mesh::surfaces(faces, self.model.geometry.pivot, context)
    }

    /// Returns an occluder made of the large opaque faces. Small faces hide little, and cost as much to test.
    pub fn occluder(&self, context: &Context) -> Option<Occluder> {
        const SMALLEST_SQUARE_METERS: f64 = 2.0;
        let area = SMALLEST_SQUARE_METERS * context.space.units_per_meter.powi(2);
        let mut all = Occluder::default();
        for chunk in self.merged.iter().filter(|_| self.model.options.occludes) {
            let (part, first) = (
                chunk.occluder.get_or_init(|| self.triangles(chunk.large_polygons(area), context)),
                all.positions.len(),
            );
            all.positions.extend(&part.positions);
            all.indices.extend(part.indices.iter().map(|index| index + first as i32));
        }
        (!all.indices.is_empty()).then_some(all)
    }

    /// Returns the undrawn backs of a sealed map's walls. Without them, real-time shadows leak along the walls' edges.
    pub fn shell(&self, context: &Context) -> Option<Occluder> {
        let walls = self.model.geometry.brushes.iter().zip(&self.visible.clipped_brushes).filter(|_| self.is_sealed());
        // The sun comes in through sky, whatever is on the back of its brush.
        let is_plain = |brush: &BrushShape| {
            brush.settings.group.is_none() && brush.materials.iter().all(|it| it.traits.draw != Draw::Sky)
        };
        let backs = walls.filter(|(brush, _)| is_plain(brush)).flat_map(|(brush, clipped)| {
            let casts = |side: usize| {
                brush.materials[side].is_opaque && brush.surface_key(side).is_some_and(|it| it.casts_shadow)
            };
            let normal = |side: usize| brush.solid.polygons[side].plane.normal;
            let is_back = move |&side: &usize| {
                clipped.pieces.iter().all(|piece| piece.side != side)
                    && clipped
                        .pieces
                        .iter()
                        .any(|piece| casts(piece.side) && normal(piece.side).dot(normal(side)) < -0.5)
            };
            (0..brush.materials.len())
                .filter(move |&side| casts(side))
                .filter(is_back)
                .map(|side| brush.winding(side).clone())
        });
        Some(self.triangles(backs, context)).filter(|shell| !shell.indices.is_empty())
    }

    fn triangles(&self, windings: impl Iterator<Item = Winding>, context: &Context) -> Occluder {
        let (mut all, pivot) = (Occluder::default(), self.model.geometry.pivot);
        for winding in windings {
            let first = all.positions.len();
            all.positions.extend(winding.0.iter().map(|&corner| context.space.position(corner - pivot)));
            all.indices.extend(winding.fan().flatten().map(|corner| (first + corner) as i32));
        }
        all
    }

    /// Whether the map is sealed, so that its unreachable faces were removed.
    pub fn is_sealed(&self) -> bool {
        self.visible.outcome == FloodOutcome::Sealed
    }

    /// Returns the path from an entity to the void in map space, as of the last flood fill. It is empty if there was no
    /// leak.
    pub fn leak(&self) -> &[DVec3] {
        if let FloodOutcome::Leaks { path, .. } = &self.visible.outcome { path } else { &[] }
    }

    /// Adds warnings that explain why hidden faces were kept. `entities` must be those that the drawing was made with.
    pub fn warn(&self, entities: &[Arc<Entity>], warnings: &mut Warnings) {
        let Some(own) = self.model.geometry.members.first().map(|member| &member.entity) else { return };
        let kept = |why: &str| own.message(own.line, format!("unreachable faces are kept, as {why}"));
        let message: Option<Message> = match &self.visible.outcome {
            FloodOutcome::NotSearched | FloodOutcome::Sealed => None,
            FloodOutcome::NoEntity => Some(kept("no point entity stands in open space")),
            FloodOutcome::TooComplex => Some(kept("the brushes are too intricate to search")),
            FloodOutcome::Leaks { entity, .. } => entities.get(*entity).map(|entity| {
                let text = "the map leaks, so unreachable faces are kept; get_leak_path() leads from here to the void";
                entity.message(entity.line, text)
            }),
        };
        if let Some(message) = message {
            warnings.push(message);
        }
        if self.visible.overflowed {
            let text = "hidden faces are kept, as the brushes would cut each other into too many pieces";
            warnings.push(own.message(own.line, text));
        }
    }
}
