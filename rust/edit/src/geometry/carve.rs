//! Edits that cut a brush with planes.

use glam::DVec3;
use hammerite_map::{Brush, Face};
use hammerite_world::Solid;

use super::hull::{face_like, hull_brush};
use super::{MIN_THICKNESS, Refusal, solid_to_reshape, validated};

fn flipped(face: &Face) -> Face {
    let [a, b, c] = face.points;
    Face { points: [c, b, a], ..face.clone() }
}

/// The part of the brush that is behind `face`.
fn behind(brush: &Brush, face: Face) -> Option<Brush> {
    let mut brush = brush.clone();
    brush.faces.push(face);
    validated(brush).ok()
}

/// The parts behind the plane through `points` and in front of it, where they are clockwise.
pub fn clip(brush: &Brush, points: [DVec3; 3]) -> Result<[Option<Brush>; 2], Refusal> {
    let [a, b, c] = points;
    let plane = hammerite_map::Plane::from_points(points).ok_or(Refusal::Numbers)?;
    let solid = Solid::new(brush).map_err(|_| Refusal::Invalid)?;
    let heights = || solid.polygons.iter().flat_map(|it| &it.winding.0).map(|&corner| plane.height(corner));
    if heights().all(|height| height <= MIN_THICKNESS) {
        return Ok([Some(brush.clone()), None]);
    }
    if heights().all(|height| height >= -MIN_THICKNESS) {
        return Ok([None, Some(brush.clone())]);
    }
    solid_to_reshape(brush)?;
    Ok([[a, b, c], [c, b, a]].map(|points| behind(brush, face_like(points, &brush.faces))))
}

/// What is left of `brush` around `cutter`, whose textures the new faces get. `None` if they do not overlap.
pub fn subtract(brush: &Brush, cutter: &Brush) -> Result<Option<Vec<Brush>>, Refusal> {
    let shape = solid_to_reshape(cutter)?;
    let mut faces: Vec<&Face> = shape.polygons.iter().map(|polygon| &cutter.faces[polygon.face]).collect();
    // Square cuts first, and upright ones before level ones: a doorway leaves two jambs and a lintel.
    faces.sort_by_key(|face| (face.normal().abs().max_element() < 1.0, face.normal().z.abs() == 1.0));
    let (mut rest, mut pieces) = (brush.clone(), Vec::new());
    for face in faces {
        pieces.extend(behind(&rest, flipped(face)));
        let Some(inner) = behind(&rest, face.clone()) else { return Ok(None) };
        rest = inner;
    }
    solid_to_reshape(brush)?;
    Ok(Some(pieces))
}

fn push_out(face: &mut Face, distance: f64) {
    let shift = face.normal() * distance;
    face.points = face.points.map(|point| point + shift);
}

/// Walls `thickness` thick that fill the brush's outside.
pub fn hollow(brush: &Brush, thickness: f64) -> Result<Vec<Brush>, Refusal> {
    if !(MIN_THICKNESS..f64::INFINITY).contains(&thickness) {
        return Err(Refusal::Numbers);
    }
    solid_to_reshape(brush)?;
    let mut room = brush.clone();
    room.faces.iter_mut().for_each(|face| push_out(face, -thickness));
    let room = validated(room).map_err(|_| Refusal::TooThick)?;
    subtract(brush, &room)?.filter(|walls| !walls.is_empty()).ok_or(Refusal::TooThick)
}

/// Slides a face out along its normal. The faces keep their order, and none may vanish.
pub fn move_face(brush: &Brush, face: usize, distance: f64) -> Result<Brush, Refusal> {
    let before = solid_to_reshape(brush)?;
    let mut brush = brush.clone();
    push_out(brush.faces.get_mut(face).filter(|_| distance.is_finite()).ok_or(Refusal::Numbers)?, distance);
    let after = super::solid(&brush)?;
    if after.polygons.len() < before.polygons.len() { Err(Refusal::LosesFace) } else { Ok(brush) }
}

/// What the two have in common. A face of the first is kept where both have one.
pub fn intersect(first: &Brush, second: &Brush) -> Result<Brush, Refusal> {
    solid_to_reshape(first)?;
    solid_to_reshape(second)?;
    let faces = [&first.faces[..], &second.faces].concat();
    validated(Brush { faces, ..first.clone() }).map_err(|_| "The brushes have nothing in common".into())
}

/// With a positive `distance`, returns the brush and a new one on its face. With a negative one, splits that much off
/// the brush, and returns the rest and the piece.
pub fn extrude(brush: &Brush, face: usize, distance: f64) -> Result<[Brush; 2], Refusal> {
    let solid = solid_to_reshape(brush)?;
    let polygon = solid.polygons.iter().find(|it| it.face == face && distance.is_finite()).ok_or(Refusal::Numbers)?;
    if distance < 0.0 {
        let mut cut = brush.faces[face].clone();
        push_out(&mut cut, distance);
        let (rest, piece) = behind(brush, cut.clone()).zip(behind(brush, flipped(&cut))).ok_or(Refusal::Flat)?;
        return Ok([rest, piece]);
    }
    // The sides go on as they are, unless they would meet first. Then they go straight out.
    let continued = move_face(brush, face, distance).ok().and_then(|it| behind(&it, flipped(&brush.faces[face])));
    let ends = |&corner: &DVec3| [corner, corner + polygon.plane.normal * distance];
    let straight = || hull_brush(&polygon.winding.0.iter().flat_map(ends).collect::<Vec<_>>(), brush);
    Ok([brush.clone(), continued.map_or_else(straight, Ok)?])
}
