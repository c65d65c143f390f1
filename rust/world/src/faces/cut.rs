//! The visible pieces of one brush.

use std::sync::Arc;

use super::csg::{BrushCsg, Hides, Pieces, may_hide};
use super::smooth::{self, Shading};
use crate::brush::{BrushShape, Occlusion};
use crate::{Context, Geometry, HiddenFaces, Winding};

/// The result depends only on the brush and on the brushes that touch it.
#[derive(Default, PartialEq)]
pub struct ClippedBrush {
    /// The pieces are sorted by side.
    pub pieces: Vec<Piece>,
    /// One entry for each side. It is empty if no side is smoothed.
    pub shadings: Vec<Option<Arc<Shading>>>,
    /// Whether the pieces are to be drawn as they are, with no merging or welding.
    pub is_unmerged: bool,
}

#[derive(Clone, PartialEq)]
pub struct Piece {
    /// An index into the solid's polygons.
    pub side: usize,
    /// This is `None` if the piece is the whole side.
    pub part: Option<Box<Winding>>,
}

impl Piece {
    pub fn winding<'a>(&'a self, shape: &'a BrushShape) -> &'a Winding {
        self.part.as_deref().unwrap_or_else(|| shape.winding(self.side))
    }
}

fn drawn_sides(shape: &BrushShape) -> impl Iterator<Item = usize> + Clone {
    (0..shape.materials.len()).filter(|&side| shape.surface_key(side).is_some() && shape.winding(side).0.len() >= 3)
}

impl ClippedBrush {
    /// `hides_inside` tells, for each brush, whether it hides the faces inside it.
    pub fn new(geometry: &Geometry, owner: usize, hides_inside: &[bool], context: &Context) -> Self {
        let (brush, keeps) = (&geometry.brushes[owner], context.options.hidden_faces == HiddenFaces::Keep);
        let is_plain = keeps && !brush.contents.is_liquid() && !brush.settings.face_settings.culls;
        if is_plain || drawn_sides(brush).next().is_none() {
            return Self::whole(geometry, owner);
        }
        let csg = BrushCsg::new(geometry, owner);
        let mut pieces = Vec::with_capacity(brush.materials.len());
        for side in drawn_sides(brush) {
            match visible_pieces(&csg, side, hides_inside, keeps) {
                Some(parts) => pieces.extend(parts.into_iter().map(|part| Piece { side, part: Some(part.into()) })),
                None => pieces.push(Piece { side, part: None }),
            }
        }
        let shadings = smooth::shadings(&csg, &pieces);
        Self { pieces, shadings, is_unmerged: keeps || csg.is_crowded }
    }

    /// Returns the brush with all of its drawn sides whole.
    pub fn whole(geometry: &Geometry, owner: usize) -> Self {
        let pieces = drawn_sides(&geometry.brushes[owner]).map(|side| Piece { side, part: None }).collect();
        Self::of_pieces(geometry, owner, pieces, true)
    }

    pub fn of_pieces(geometry: &Geometry, owner: usize, pieces: Vec<Piece>, is_unmerged: bool) -> Self {
        let shadings = match smooth::is_wanted(&geometry.brushes[owner], &pieces) {
            true => smooth::shadings(&BrushCsg::new(geometry, owner), &pieces),
            false => Vec::new(),
        };
        Self { pieces, shadings, is_unmerged }
    }
}

/// Returns the visible pieces of a side, or `None` if all of it is visible.
fn visible_pieces(csg: &BrushCsg, side: usize, hides_inside: &[bool], keeps: bool) -> Option<Pieces> {
    let brush = &csg.brushes[csg.owner];
    let volume_if = |hides: bool| if hides { Hides::Volume } else { Hides::Nothing };
    let is_wall = |other: usize| csg.brushes[other].occlusion != Occlusion::None;
    if brush.contents.is_liquid() {
        // A liquid is seen from inside, where its faces would show against walls and against the same liquid.
        return csg.uncovered(side, |other| volume_if(is_wall(other) || csg.brushes[other].contents == brush.contents));
    }
    let if_gone = |left: Option<Pieces>| left.filter(|pieces| pieces.is_empty());
    let culled =
        brush.settings.face_settings.culls.then(|| if_gone(csg.uncovered(side, |other| volume_if(is_wall(other)))));
    if keeps || matches!(culled, Some(Some(_))) {
        return culled.flatten();
    }
    let left = csg.uncovered(side, |index| match &csg.brushes[index] {
        other if !may_hide(other, brush) || !other.welded_windings.is_empty() => Hides::Nothing,
        _ if hides_inside[index] => Hides::Volume,
        _ => Hides::Coplanar,
    });
    // Welding has moved the side away from where it was clipped, so it is kept or removed whole.
    if brush.welded_windings.is_empty() { left } else { if_gone(left) }
}
