//! Clips a brush's faces against the brushes that cover them, like `CSGFaces` in qbsp.

use std::cell::OnceCell;

use glam::{DVec3, DVec4};
use hammerite_map::{Plane, steps};
use smallvec::SmallVec;

use crate::brush::{ModelBrush, Occlusion};
use crate::rules::Draw;
use crate::winding::{ON_PLANE, Side};
use crate::{Bounds, Geometry, Polygon, Winding};

/// Faces closer than this many map units are touching. The odd value avoids gaps that occur in maps, where rounding
/// would decide.
pub const TOUCHING: f64 = 0.0107;
/// Map units. A face this far inside a brush is hidden, whatever lies between.
const DEEP: f64 = 1.0;
/// The cosine beyond which two faces can touch.
const PARALLEL: f64 = 0.9999;
/// A piece narrower than this many map units is rounding error. It is dropped, and welding closes the crack.
const SLIVER: f64 = 0.005;
/// A brush with more neighbours than this is not clipped, because that would take quadratic time.
const MAX_NEIGHBOURS: usize = 2048;
/// Clipping a face stops once this many brushes cover parts of it.
const MAX_CUTTERS: usize = 512;
/// Clipping a face stops once it has this many pieces.
const MAX_PIECES: usize = 1024;
/// Clipping a face stops after this many comparisons of a piece with a brush's bounds.
const MAX_WORK: usize = 1 << 17;
/// One attempt to cut a piece counts as this many comparisons.
const WORK_PER_CUT: usize = 64;

pub type Pieces = Vec<Winding>;
/// The convex region behind all of these planes.
type Planes = SmallVec<[Plane; 6]>;

/// What a brush hides of another's face.
#[derive(Clone, Copy, PartialEq)]
pub enum Hides {
    Nothing,
    /// It hides only what is coplanar with one of its own faces, and would z-fight with it.
    Coplanar,
    Volume,
}

/// One brush and its neighbours.
pub struct BrushCsg<'a> {
    pub brushes: &'a [ModelBrush],
    pub owner: usize,
    /// The neighbours are sorted, so that the result does not depend on the order in which they were found.
    pub near: Vec<&'a (usize, Bounds)>,
    pub is_crowded: bool,
}

impl<'a> BrushCsg<'a> {
    pub fn new(geometry: &'a Geometry, owner: usize) -> Self {
        let mut near = Vec::with_capacity(32);
        let overflow = geometry.tree().find_map(geometry.brushes[owner].bounds.grown(TOUCHING * 2.0), |entry| {
            if entry.0 != owner && entry.0 < geometry.brushes.len() {
                near.push(entry);
            }
            (near.len() > MAX_NEIGHBOURS).then_some(())
        });
        let is_crowded = overflow.is_some();
        near.truncate(if is_crowded { 0 } else { near.len() });
        near.sort_unstable_by_key(|&&(other, _)| other);
        Self { brushes: &geometry.brushes, owner, near, is_crowded }
    }

    /// Whether a wall's undrawn faces are all behind opaque brushes, so that no one can look into it.
    pub fn is_closed(geometry: &'a Geometry, owner: usize) -> bool {
        let brush = &geometry.brushes[owner];
        let mut undrawn = (0..brush.materials.len()).filter(|&side| !brush.materials[side].is_opaque);
        // Most such faces are uncovered, which testing a single point can show.
        let may_be_covered = |side: usize| {
            let centre = brush.solid.polygons[side].winding.centre();
            let mut tried = 0;
            let found = geometry.find_touching(Bounds { min: centre, max: centre }.grown(TOUCHING * 2.0), |other| {
                tried += 1;
                let is_opaque = geometry.brushes[other].occlusion == Occlusion::Opaque;
                (is_opaque || tried == MAX_NEIGHBOURS).then_some(is_opaque)
            });
            found == Some(true)
        };
        if !undrawn.clone().all(may_be_covered) {
            return false;
        }
        let csg = Self::new(geometry, owner);
        let hides = |other: usize| {
            let other = &csg.brushes[other];
            let is_sure =
                other.occlusion == Occlusion::Opaque && other.welded_windings.is_empty() && may_hide(other, brush);
            if is_sure { Hides::Volume } else { Hides::Nothing }
        };
        undrawn.all(|side| csg.uncovered(side, hides).is_some_and(|pieces| pieces.is_empty()))
    }

    /// Returns the uncovered pieces of a side, or `None` if none of it is covered.
    pub fn uncovered(&self, side: usize, hides: impl Fn(usize) -> Hides) -> Option<Pieces> {
        let polygon = &self.brushes[self.owner].solid.polygons[side];
        // A brush that only touches an edge covers nothing, and most neighbours are like that.
        let is_along = polygon.plane.normal.abs().cmplt(DVec3::splat(0.9));
        let margin = DVec3::select(is_along, DVec3::splat(-ON_PLANE), DVec3::splat(TOUCHING));
        let reach = |piece: &Winding| {
            let Bounds { min, max } = piece.bounds();
            Bounds { min: min - margin, max: max + margin }
        };
        let (whole, mut regions) = (reach(&polygon.winding), SmallVec::<[(Bounds, Planes); 4]>::new());
        let depth = OnceCell::new();
        // Among coincident brushes the last one hides the others, so searching backwards ends early.
        for &&(other, bounds) in self.near.iter().rev().filter(|(_, bounds)| bounds.touches(whole)) {
            if regions.len() == MAX_CUTTERS {
                break;
            }
            let mut planes = Planes::new();
            match self.region(side, other, hides(other), &depth, &mut planes) {
                Some(()) if planes.is_empty() => return Some(Pieces::new()),
                Some(()) => regions.push((bounds, planes)),
                None => {}
            }
        }
        // A partial clip makes many triangles, which is worthwhile only if it may prevent z-fighting.
        let may_flicker = || self.near.iter().any(|&&(other, _)| self.is_flush(polygon, other));
        if regions.is_empty() || (regions.len() == MAX_CUTTERS && !may_flicker()) {
            return None;
        }
        let (mut pieces, mut outside) = (Vec::with_capacity(6), Vec::new());
        pieces.push((whole, polygon.winding.clone()));
        let (mut is_cut, mut work) = (false, 0);
        for (bounds, planes) in &regions {
            steps::add(pieces.len());
            work += pieces.len();
            if pieces.len() > MAX_PIECES || work > MAX_WORK {
                is_cut &= may_flicker();
                break;
            }
            for index in (0..pieces.len()).rev() {
                if pieces[index].0.touches(*bounds) {
                    work += WORK_PER_CUT;
                    if subtract(&pieces[index].1, planes, &mut outside) {
                        pieces.swap_remove(index);
                        pieces.extend(outside.drain(..).map(|piece| (reach(&piece), piece)));
                        is_cut = true;
                    }
                }
            }
        }
        is_cut.then(|| pieces.into_iter().map(|(_, piece)| piece).collect())
    }

    /// Adds the planes of the region that `other` hides of a side, omitting planes that the whole side is behind.
    /// Returns `None` if it hides nothing.
    fn region(
        &self,
        side: usize,
        other: usize,
        hides: Hides,
        depth: &OnceCell<f64>,
        planes: &mut Planes,
    ) -> Option<()> {
        if hides == Hides::Nothing {
            return None;
        }
        let polygon = &self.brushes[self.owner].solid.polygons[side];
        let mut has_coplanar = false;
        let mut bound = |plane: Plane, tolerance: f64| match polygon.winding.side(plane, tolerance) {
            Side::Front | Side::On => None,
            Side::Back => Some(()),
            Side::Across => {
                planes.push(plane);
                Some(())
            }
        };
        for (theirs, cutter) in self.brushes[other].solid.polygons.iter().map(|polygon| polygon.plane).enumerate() {
            let facing = cutter.normal.dot(polygon.plane.normal);
            if facing.abs() < PARALLEL {
                bound(cutter, ON_PLANE)?;
                continue;
            }
            // Moving the winner's plane out and the loser's in assigns each point to exactly one of them.
            let wins = facing < 0.0 || self.rank(other, theirs) > self.rank(self.owner, side);
            let moved = |by: f64| Plane { distance: cutter.distance + by, ..cutter };
            let depth = match wins {
                true => -TOUCHING,
                false if is_just_above(cutter, &polygon.winding) => *depth.get_or_init(|| self.depth_to_hide(side)),
                false => TOUCHING,
            };
            bound(moved(-depth), 0.0)?;
            if hides == Hides::Coplanar
                && facing > 0.0
                && wins
                && !has_coplanar
                && self.can_replace(other, theirs, side)
            {
                has_coplanar = bound(moved(-TOUCHING).flipped(), 0.0).is_some();
            }
        }
        (hides == Hides::Volume || has_coplanar).then_some(())
    }

    fn is_flush(&self, own: &Polygon, other: usize) -> bool {
        self.brushes[other].solid.polygons.iter().any(|it| it.winding.side(own.plane, TOUCHING) == Side::On)
    }

    /// Returns how far above a side a lower-ranked face must be to hide it. In a stack of nearly coplanar faces, each
    /// can hide the one above it. If the top one also hid the bottom one, none would be drawn.
    fn depth_to_hide(&self, side: usize) -> f64 {
        let (own, rank) = (&self.brushes[self.owner].solid.polygons[side], self.rank(self.owner, side));
        let centre = own.winding.centre();
        let rival = |&&(other, _): &&(usize, Bounds)| {
            let polygons = &self.brushes[other].solid.polygons;
            let is_above = |&(theirs, it): &(usize, &Polygon)| {
                it.plane.normal.dot(own.plane.normal) >= PARALLEL
                    && self.rank(other, theirs) < rank
                    && is_just_above(it.plane, &own.winding)
            };
            let (_, above) = polygons.iter().enumerate().find(is_above)?;
            let meets = polygons.iter().all(|it| own.winding.side(it.plane, ON_PLANE) != Side::Front);
            meets.then(|| above.plane.normal.extend(above.plane.height(centre)))
        };
        // Coplanar faces count as one level of the stack.
        let mut levels: SmallVec<[DVec4; 4]> = SmallVec::new();
        for plane in self.near.iter().filter_map(rival) {
            if TOUCHING * levels.len() as f64 > DEEP {
                return DEEP;
            } else if !levels.iter().any(|level| level.abs_diff_eq(plane, 1e-9)) {
                levels.push(plane);
            }
        }
        (TOUCHING * levels.len() as f64).clamp(TOUCHING, DEEP)
    }

    /// Of two coincident faces, the one with the greater rank is drawn.
    fn rank(&self, index: usize, side: usize) -> (u8, bool, usize) {
        let brush = &self.brushes[index];
        let material = brush.materials[side];
        let kind = match material.traits.draw {
            Draw::Hidden if brush.contents.is_liquid() => 0,
            _ if brush.contents.is_liquid() => 1,
            Draw::Sky if material.is_opaque => 4,
            _ if material.is_opaque => 5,
            Draw::Hidden | Draw::ShadowOnly | Draw::Sky => 2,
            _ => 3,
        };
        (kind, brush.settings.casts_shadow, index)
    }

    /// Whether a side of `other` can be drawn instead of the owner's side without losing anything.
    fn can_replace(&self, other: usize, theirs: usize, side: usize) -> bool {
        let Some(surface_key) = self.brushes[other].surface_key(theirs) else { return false };
        self.brushes[other].materials[theirs].is_opaque
            || Some(surface_key) == self.brushes[self.owner].surface_key(side)
    }
}

/// Whether `plane` is above part of `winding`, and less than [`DEEP`] above some of it.
fn is_just_above(plane: Plane, winding: &Winding) -> bool {
    let mut depths = winding.0.iter().map(|&corner| -plane.height(corner));
    depths.clone().any(|depth| depth > ON_PLANE / 100.0) && depths.any(|depth| depth < DEEP)
}

/// Whether `brush` may hide faces of `hidden`. They must be in the same group, because a game can hide a group's node.
/// A brush that casts no shadow must not cut holes in one that does.
pub fn may_hide(brush: &ModelBrush, hidden: &ModelBrush) -> bool {
    brush.settings.group == hidden.settings.group && (brush.settings.casts_shadow || !hidden.settings.casts_shadow)
}

/// Returns whether any of `piece` is inside the region. If so, `outside` receives the remaining parts.
fn subtract(piece: &Winding, planes: &[Plane], outside: &mut Vec<Winding>) -> bool {
    if planes.iter().any(|&plane| piece.side(plane, ON_PLANE) == Side::Front) {
        return false;
    }
    let mut inside = piece.clone();
    outside.clear();
    for &plane in planes {
        // When the plane is nearly parallel to the piece, a small height spans a long distance, so the tolerance
        // shrinks.
        let heights = inside.0.iter().map(|&corner| plane.height(corner));
        let (low, high) = heights.fold((0.0, 0.0), |(low, high): (f64, f64), h| {
            (if h < low { h } else { low }, if h > high { h } else { high })
        });
        let tolerance = ON_PLANE.min((high - low) * 1e-5);
        if low >= -tolerance {
            return false;
        }
        if high > tolerance {
            let [front, back] = inside.split(plane, tolerance);
            if !front.is_sliver(SLIVER) {
                outside.push(front);
            }
            inside = back;
        }
    }
    outside.is_empty() || !inside.is_sliver(SLIVER)
}
