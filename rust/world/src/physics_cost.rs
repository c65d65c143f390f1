//! Estimates what a level costs the physics engine, whose work grows with each pair of overlapping shapes.

use glam::DVec3;
use hammerite_map::{Budget, Cost, Entity, Message};

use crate::collision::LADDER_REACH;
use crate::tree::BoundsTree;
use crate::{Bounds, Collision, Model};

/// Map units. The engine pairs shapes that are this near.
const MARGIN: f64 = 4.0;
/// How far around a mover its sensor area may extend, in map units.
const SENSOR_REACH: f64 = 64.0;
/// A pair with a rigid body costs this many times more, because its contacts have to be solved.
const RIGID_WEIGHT: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Static,
    Area,
    Mover,
    Rigid,
}

/// An entity that has a physics body.
pub struct Body<'a> {
    pub entity: &'a Entity,
    pub kind: Kind,
    pub shape: Shape<'a>,
    /// How many copies of it can exist at this position.
    pub copies: usize,
    /// Whether it follows a path of other entities. Any two such bodies may meet.
    pub roams: bool,
}

#[derive(Clone, Copy)]
pub enum Shape<'a> {
    World(&'a Model),
    Brushes(&'a Model),
    Box(Bounds),
}

/// One shape of the body at `index`.
struct Piece {
    index: usize,
    kind: Kind,
    bounds: Bounds,
}

fn grown(bounds: Bounds, by: f64) -> Bounds {
    Bounds { min: bounds.min - DVec3::splat(by), max: bounds.max + DVec3::splat(by) }
}

fn triangles(model: &Model) -> usize {
    (0..model.geometry.all_bounds().count()).map(|primitive| model.geometry.triangles_of(primitive)).sum()
}

impl Body<'_> {
    fn count(&self, budget: &mut Budget) -> Result<(), String> {
        let bodies = match self.shape {
            Shape::World(model) => model.chunks.iter().map(|chunk| chunk.colliders.len()).sum(),
            Shape::Brushes(model) => {
                budget.reach(Cost::PartTriangles, triangles(model) as u64)?;
                model.chunks.iter().map(|chunk| chunk.colliders.len()).sum::<usize>().max(1)
            }
            Shape::Box(_) => self.copies,
        };
        budget.add(Cost::Bodies, bodies + usize::from(self.kind == Kind::Mover))?;
        budget.add(Cost::RigidBodies, if self.kind == Kind::Rigid { self.copies } else { 0 })
    }

    fn add_pieces(&self, index: usize, pieces: &mut Vec<Piece>) {
        let model = match self.shape {
            Shape::World(model) | Shape::Brushes(model) => model,
            Shape::Box(bounds) => return pieces.push(Piece { index, kind: self.kind, bounds }),
        };
        if model.options.collision == Collision::None || model.geometry.bounds.is_empty() {
            return;
        }
        for brush in model.geometry.brushes.iter().filter(|brush| brush.settings.collides || brush.contents.is_liquid())
        {
            let kind = if brush.contents.is_liquid() && self.kind == Kind::Static { Kind::Area } else { self.kind };
            pieces.push(Piece { index, kind, bounds: brush.bounds });
        }
        let ladders = model.geometry.brushes.iter().filter(|brush| brush.is_ladder() && !model.options.is_trigger);
        pieces.extend(ladders.map(|brush| Piece { index, kind: Kind::Area, bounds: brush.bounds.grown(LADDER_REACH) }));
        pieces.extend(model.geometry.curves.all.iter().map(|curve| Piece {
            index,
            kind: self.kind,
            bounds: curve.bounds,
        }));
        if self.kind == Kind::Mover {
            pieces.push(Piece { index, kind: Kind::Area, bounds: grown(model.geometry.bounds, SENSOR_REACH) });
        }
    }
}

/// Counts the bodies and their overlaps. It stops at the first exceeded limit, which bounds the time for a pile of
/// bodies.
pub fn count(bodies: &[Body], budget: &mut Budget) -> Result<(), Message> {
    let refusal = |body: &Body, text: String| body.entity.message(body.entity.line, text);
    let (mut pieces, mut roaming_shapes) = (Vec::new(), 0);
    for (index, body) in bodies.iter().enumerate() {
        let before = pieces.len();
        body.add_pieces(index, &mut pieces);
        let shapes = pieces[before..].iter().filter(|piece| piece.kind == Kind::Mover).count();
        let meetings = if body.roams { shapes * roaming_shapes } else { 0 };
        roaming_shapes += if body.roams { shapes } else { 0 };
        let spent = body.count(budget).and(budget.add(Cost::MovingShapes, shapes));
        spent.and(budget.add(Cost::Overlaps, meetings)).map_err(|text| refusal(body, text))?;
    }
    let active = pieces.iter().enumerate().filter(|(_, piece)| piece.kind != Kind::Static);
    let tree = BoundsTree::new(active.map(|(at, piece)| (at, grown(piece.bounds, MARGIN))));
    for (at, piece) in pieces.iter().enumerate() {
        let body = &bodies[piece.index];
        let mut cost = 0;
        // A pair whose shapes are both in the tree is found twice, and must be counted once.
        for other in tree.touching(piece.bounds).filter(|&other| piece.kind == Kind::Static || other < at) {
            let other = &pieces[other];
            if other.index != piece.index || matches!(body.shape, Shape::World(_)) {
                let weight = if piece.kind == Kind::Rigid || other.kind == Kind::Rigid { RIGID_WEIGHT } else { 1 };
                cost += weight * body.copies * bodies[other.index].copies;
            }
        }
        budget.add(Cost::Overlaps, cost).map_err(|text| refusal(body, text))?;
    }
    Ok(())
}
