//! Finds what is left of a face once other brushes have covered it.

use crate::Polygon;
use crate::geometry::{Block, Geometry};
use crate::space::BoundsTree;
use crate::winding::{Side, Winding};

/// Map units. Faces of different brushes this near are touching.
const TOUCHING: f64 = 0.01;
/// A face cut into more pieces than this is kept whole.
const MOST_PIECES: usize = 256;
/// So is one near more brushes than this, which would take quadratic time.
const MOST_NEIGHBOURS: usize = 1024;

pub struct Cover<'a> {
    geometry: &'a Geometry,
    tree: BoundsTree,
}

impl<'a> Cover<'a> {
    /// Of the model's brushes, only those that `can_hide` accepts cover anything.
    pub fn new(geometry: &'a Geometry, can_hide: impl Fn(&Block) -> bool) -> Self {
        let blocks = geometry.blocks.iter().enumerate().filter(|(_, block)| can_hide(block));
        Self { geometry, tree: BoundsTree::new(blocks.map(|(index, block)| (index, block.solid.bounds))) }
    }

    /// The pieces of `polygon`, of the block at `owner`, that no block which `hides` it covers.
    pub fn uncovered(&self, owner: usize, polygon: &Polygon, hides: impl Fn(&Block) -> bool) -> Vec<Winding> {
        let bounds: crate::Bounds = polygon.winding.0.iter().copied().collect();
        let mut pieces = vec![polygon.winding.clone()];
        let near = self.tree.touching(bounds.grown(TOUCHING)).filter(|&other| other != owner);
        let near: Vec<usize> = near.take(MOST_NEIGHBOURS + 1).collect();
        if near.len() > MOST_NEIGHBOURS {
            return pieces;
        }
        for other in near {
            let block = &self.geometry.blocks[other];
            let is_apart = |other: &Polygon| polygon.winding.side(other.plane, TOUCHING) == Side::Front;
            if !hides(block) || block.solid.polygons.iter().any(is_apart) {
                continue;
            }
            // Of two faces in one place and facing one way the later wins, but a liquid yields to a wall.
            let wins_ties = other > owner || block.contents != self.geometry.blocks[owner].contents;
            pieces = pieces.into_iter().flat_map(|piece| subtract(piece, polygon, block, wins_ties)).collect();
            if pieces.is_empty() {
                break;
            }
            if pieces.len() > MOST_PIECES {
                return vec![polygon.winding.clone()];
            }
        }
        pieces
    }
}

fn subtract(piece: Winding, polygon: &Polygon, block: &Block, wins_ties: bool) -> Vec<Winding> {
    let mut outside = Vec::new();
    let mut inside = piece.clone();
    for plane in block.solid.polygons.iter().map(|other| other.plane) {
        match inside.side(plane, TOUCHING) {
            Side::Front => return vec![piece],
            Side::On if !wins_ties && plane.normal.dot(polygon.plane.normal) > 0.0 => return vec![piece],
            Side::On | Side::Back => {}
            Side::Across => {
                outside.push(inside.clipped(plane.flipped()));
                inside = inside.clipped(plane);
            }
        }
    }
    outside
}
