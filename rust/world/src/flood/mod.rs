//! Finds the space that a map's entities can reach with a flood fill, like `FillOutside` in qbsp.

mod leaves;

use std::sync::Arc;

use glam::DVec3;
use hammerite_map::{Entity, Plane};
use rayon::prelude::*;

use self::leaves::Leaves;
use crate::brush::{ModelBrush, Occlusion};
use crate::bsp::{Node, Walls};
use crate::faces::TOUCHING;
use crate::rules::Draw;
use crate::tree::BoundsTree;
use crate::{Context, Geometry, Winding};

/// A face's visibility is tested this many map units in front of it.
pub(crate) const IN_FRONT: f64 = 0.04;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum FloodOutcome {
    #[default]
    NotSearched,
    Sealed,
    /// `entity` is an index into the entities that were searched from.
    Leaks {
        entity: usize,
        path: Vec<DVec3>,
    },
    NoEntity,
    TooComplex,
}

/// The inside of a sealed map.
pub struct Interior {
    root: Node,
    /// For each leaf, whether the flood fill reached it.
    is_reached: Vec<bool>,
    /// For each brush, whether it is a wall that cannot be seen into from inside the map.
    is_closed: Vec<bool>,
    /// The bounds of the walls that can be seen into.
    open: BoundsTree,
}

/// Returns the index and the origin of each point entity.
pub fn seeds(entities: &[Arc<Entity>]) -> impl Iterator<Item = (usize, DVec3)> {
    let is_point = |entity: &Entity| !entity.has_geometry() && !entity.is("worldspawn");
    entities
        .iter()
        .enumerate()
        .filter(move |(_, it)| is_point(it))
        .filter_map(|(index, it)| Some((index, it.origin()?)))
}

/// The sides through which a wall could be looked into. Nothing is meant to be seen beyond sky.
fn gaps(brush: &ModelBrush) -> impl Iterator<Item = &crate::Polygon> {
    let sides = brush.solid.polygons.iter().zip(&brush.materials);
    sides.filter(|(_, material)| !material.is_opaque && material.traits.draw != Draw::Sky).map(|(polygon, _)| polygon)
}

impl Interior {
    /// Returns the interior only if the outcome is [`FloodOutcome::Sealed`].
    pub fn search(geometry: &Geometry, entities: &[Arc<Entity>], context: &Context) -> (FloodOutcome, Option<Self>) {
        if geometry.brushes.is_empty() {
            return (FloodOutcome::NotSearched, None);
        }
        let walls = Walls { geometry, is_wall: |brush| brush.occlusion != Occlusion::None };
        let Some(mut root) = walls.build(walls.space(seeds(entities).map(|(_, point)| point)), None, context) else {
            return (FloodOutcome::TooComplex, None);
        };
        let leaves = Leaves::new(&mut root);
        let is_outside = leaves.outside();
        let (mut inside, mut leaking, mut leaking_entities) = (Vec::new(), Vec::new(), Vec::new());
        for (index, point) in seeds(entities) {
            let about = root.leaves_about(point).into_iter();
            inside.extend(about.clone().flatten().filter(|&leaf| !is_outside[leaf]));
            let is_leaking = about.clone().all(|leaf| leaf.is_some_and(|leaf| is_outside[leaf]));
            if let Some(leaf) = root.leaf_at(point).filter(|leaf| is_leaking && is_outside[leaf.number]) {
                leaking.push((leaf.number, point));
                leaking_entities.push(index);
            }
        }
        if let Some((seed, path)) = leaves.path_to_void(&leaking) {
            return (FloodOutcome::Leaks { entity: leaking_entities[seed], path }, None);
        }
        if inside.is_empty() {
            return (FloodOutcome::NoEntity, None);
        }
        let open = BoundsTree::default();
        let mut interior = Self { root, is_reached: leaves.flood(inside), is_closed: Vec::new(), open };
        interior.look_into_walls(geometry);
        (FloodOutcome::Sealed, Some(interior))
    }

    fn look_into_walls(&mut self, geometry: &Geometry) {
        let brushes = &geometry.brushes;
        let is_seen = |brush: &ModelBrush| {
            brush.occlusion == Occlusion::Partial && gaps(brush).any(|it| self.sees(&it.winding, it.plane))
        };
        let mut is_open: Vec<bool> = brushes.par_iter().map(is_seen).collect();
        // From one wall, the view goes on through the undrawn faces of the next.
        let mut waiting: Vec<usize> = (0..brushes.len()).filter(|&index| is_open[index]).collect();
        let is_partial = |index: &usize| brushes[*index].occlusion == Occlusion::Partial;
        let mut trials = brushes.len() * 1024;
        while let Some(from) = waiting.pop().map(|index| &brushes[index]) {
            let meets = |gap: &crate::Polygon| {
                let inside = |winding: Winding, it: &crate::Polygon| winding.clipped(it.plane);
                !from.solid.polygons.iter().fold(in_front(&gap.winding, gap.plane), inside).is_sliver(TOUCHING)
            };
            for next in geometry.brushes_touching(from.bounds.grown(IN_FRONT)).filter(is_partial) {
                trials = trials.saturating_sub(1);
                if !is_open[next] && gaps(&brushes[next]).any(meets) {
                    is_open[next] = true;
                    waiting.push(next);
                }
            }
            // Only a pile of coincident walls takes this long. Treating them all as open is safe, and only keeps more
            // faces.
            if trials == 0 {
                is_open = (0..brushes.len()).map(|index| is_partial(&index)).collect();
                break;
            }
        }
        self.is_closed =
            brushes.iter().zip(&is_open).map(|(brush, open)| brush.occlusion != Occlusion::None && !open).collect();
        self.open = BoundsTree::new((0..brushes.len()).filter(|&at| is_open[at]).map(|at| (at, brushes[at].bounds)));
    }

    pub fn is_closed(&self, brush: usize) -> bool {
        self.is_closed[brush]
    }

    /// Whether an entity can reach `point`.
    pub fn contains(&self, point: DVec3) -> bool {
        self.root.leaf_at(point).is_some_and(|leaf| self.is_reached[leaf.number])
    }

    /// Whether any of a polygon's front can be seen from the inside.
    pub fn sees(&self, winding: &Winding, plane: Plane) -> bool {
        let ahead = in_front(winding, plane);
        self.root.any_leaf(&ahead, IN_FRONT / 8.0, &mut |leaf, _| self.is_reached[leaf.number])
            || self.open.touches_any(ahead.bounds())
    }
}

pub(crate) fn in_front(winding: &Winding, plane: Plane) -> Winding {
    Winding(winding.0.iter().map(|&corner| corner + plane.normal * IN_FRONT).collect())
}
