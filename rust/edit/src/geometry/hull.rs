//! Brushes from their corners.

use glam::{DVec2, DVec3};
use hammerite_map::{Brush, Face, Plane, Projection, limits};
use hammerite_world::Solid;

use super::{Refusal, is_within_limits, solid_to_reshape, validated};

/// Map units. Points this near a plane are one face's.
const ON_FACE: f64 = 2e-3;
/// Steps in a map unit. On such a grid the hull is found with no rounding, which could give it dents.
const STEPS: f64 = 65536.0;
/// Map units. A vertex this near is the one that is meant.
const SAME_VERTEX: f64 = 0.02;

fn farthest(points: &[DVec3], distance: impl Fn(DVec3) -> f64) -> Option<usize> {
    let index = (0..points.len()).max_by(|&a, &b| distance(points[a]).total_cmp(&distance(points[b])))?;
    (distance(points[index]) > ON_FACE).then_some(index)
}

/// Whether `point` is on the side of a triangle from which that is clockwise.
fn is_over([a, b, c]: [DVec3; 3], point: DVec3) -> bool {
    let from_b = |to: DVec3| ((to * STEPS).round() - (b * STEPS).round()).to_array().map(|steps| steps as i128);
    let [u, v, w] = [a, c, point].map(from_b);
    (0..3).map(|i| (u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3]) * w[i]).sum::<i128>() > 0
}

/// The triangles of the convex hull, clockwise seen from outside. `None` if it is flat.
fn triangles(points: &[DVec3]) -> Option<Vec<[DVec3; 3]>> {
    let corners = |indices: [usize; 3]| indices.map(|at| points[at]);
    let a = farthest(points, |point| point.distance(points[0]))?;
    let b = farthest(points, |point| point.distance(points[a]))?;
    let c = farthest(points, |point| (point - points[a]).reject_from(points[b] - points[a]).length())?;
    let base = Plane::from_points(corners([a, b, c]))?;
    let d = farthest(points, |point| base.height(point).abs())?;
    let [b, c] = if base.height(points[d]) > 0.0 { [c, b] } else { [b, c] };
    let mut hull = vec![[a, b, c], [b, a, d], [c, b, d], [a, c, d]];
    // The farthest first, so that few points in the middle of a face or an edge are taken for corners.
    let mut order: Vec<usize> = (0..points.len()).collect();
    let centre = points.iter().sum::<DVec3>() / points.len() as f64;
    order.sort_by(|&a, &b| points[b].distance(centre).total_cmp(&points[a].distance(centre)));
    for next in order {
        let seen = hull.extract_if(.., |triangle| is_over(corners(*triangle), points[next]));
        let edges: std::collections::BTreeSet<_> = seen.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        let horizon = edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from)));
        hull.extend(horizon.map(|&(from, to)| [from, to, next]));
    }
    Some(hull.into_iter().map(corners).collect())
}

/// Three points for each face of the hull.
fn sides(points: &[DVec3]) -> Result<Vec<[DVec3; 3]>, Refusal> {
    if !points.iter().copied().all(is_within_limits) {
        return Err(Refusal::TooFar);
    }
    let all = triangles(points).ok_or(Refusal::Flat)?.into_iter();
    let mut all: Vec<_> = all.filter_map(|corners| Some((corners, Plane::from_points(corners)?))).collect();
    let area = |&([a, b, c], _): &([DVec3; 3], Plane)| (b - a).cross(c - a).length_squared();
    all.sort_by(|a, b| area(b).total_cmp(&area(a)));
    let mut kept: Vec<([DVec3; 3], Plane)> = Vec::new();
    for (corners, plane) in all {
        let holds = |(_, earlier): &(_, Plane)| corners.iter().all(|&corner| earlier.height(corner).abs() <= ON_FACE);
        // Off the grid, a sliver's plane may lean far enough to cut a corner off.
        if !kept.iter().any(holds) && points.iter().all(|&point| plane.height(point) <= SAME_VERTEX) {
            kept.push((corners, plane));
        }
        if kept.len() > limits::FACES_PER_BRUSH {
            return Err(Refusal::TooManyFaces);
        }
    }
    Ok(kept.into_iter().map(|(corners, _)| corners).collect())
}

/// A face through `points` that looks like whichever of `models` is nearest to facing the same direction.
pub(super) fn face_like<'a>(points: [DVec3; 3], models: impl IntoIterator<Item = &'a Face>) -> Face {
    let plain = Face::new(points, "".into());
    let normal = plain.normal();
    let offset = |face: &Face| face.plane().map_or(f64::MAX, |plane| plane.height(points[0]).abs());
    let difference = |face: &&Face| 1.0 - face.normal().dot(normal) + offset(face).min(1e3) * 1e-9;
    let Some(model) = models.into_iter().min_by(|a, b| difference(a).total_cmp(&difference(b))) else { return plain };
    let projection = match model.projection {
        // Seen from much further round, its axes would smear the texture.
        Projection::Valve { scale, .. } if model.normal().dot(normal) < 0.7 => {
            Projection::Standard { offset: DVec2::ZERO, rotation: 0.0, scale }
        }
        projection => projection,
    };
    Face { points, projection, displacement: None, ..model.clone() }
}

/// The smallest brush that holds `points`, with the looks and the state of `like`.
pub(super) fn hull_brush(points: &[DVec3], like: &Brush) -> Result<Brush, Refusal> {
    let faces = sides(points)?.into_iter().map(|points| face_like(points, &like.faces)).collect();
    validated(Brush { faces, state: like.state, comments: like.comments.clone(), line: like.line })
}

/// The solid's vertices, each listed once.
pub(super) fn vertices(solid: &Solid) -> Vec<DVec3> {
    let mut all: Vec<DVec3> = Vec::new();
    for &corner in solid.polygons.iter().flat_map(|polygon| &polygon.winding.0) {
        if !all.iter().any(|known| known.distance(corner) <= SAME_VERTEX) {
            all.push(corner);
        }
    }
    all
}

/// Whether `point` is one of the vertices `all`.
pub fn is_among(all: &[DVec3], point: DVec3) -> bool {
    all.iter().any(|other| other.distance(point) <= SAME_VERTEX)
}

/// The brush's vertices that are among `chosen`, and its others.
fn partition(brush: &Brush, chosen: &[DVec3]) -> (Vec<DVec3>, Vec<DVec3>) {
    let all = Solid::new(brush).map(|solid| vertices(&solid)).unwrap_or_default();
    all.into_iter().partition(|&point| is_among(chosen, point))
}

/// Removes those of `chosen` that are vertices of `brush`. `None` if there are none.
pub fn delete_vertices(brush: &Brush, chosen: &[DVec3]) -> Result<Option<Brush>, Refusal> {
    let (deleted, kept) = partition(brush, chosen);
    if deleted.is_empty() {
        return Ok(None);
    }
    solid_to_reshape(brush)?;
    hull_brush(&kept, brush).map(Some)
}

/// Moves each vertex that `is_chosen` to the nearest point of the grid. `None` if they are all there already.
pub fn snap_vertices(brush: &Brush, grid: f64, is_chosen: impl Fn(DVec3) -> bool) -> Result<Option<Brush>, Refusal> {
    let before = Solid::new(brush).map(|solid| vertices(&solid)).unwrap_or_default();
    let snap = |&point: &DVec3| if is_chosen(point) { (point / grid).round() * grid } else { point };
    let after: Vec<DVec3> = before.iter().map(snap).collect();
    if before.iter().zip(&after).all(|(a, b)| a.abs_diff_eq(*b, 1e-9)) {
        return Ok(None);
    }
    solid_to_reshape(brush)?;
    hull_brush(&after, brush).map(Some)
}

/// Moves those of `chosen` that are vertices of `brush`, folding faces where it must. `None` if there are none.
pub fn move_vertices(brush: &Brush, chosen: &[DVec3], offset: DVec3) -> Result<Option<Brush>, Refusal> {
    let (moving, staying) = partition(brush, chosen);
    if moving.is_empty() {
        return Ok(None);
    }
    solid_to_reshape(brush)?;
    let moved: Vec<DVec3> = moving.iter().map(|point| point + offset).collect();
    let brush = hull_brush(&[&staying[..], &moved].concat(), brush)?;
    let after = vertices(&solid_to_reshape(&brush)?);
    if moved.iter().all(|&point| is_among(&after, point)) { Ok(Some(brush)) } else { Err(Refusal::Concave) }
}

/// The smallest brush that holds them all, in the first one's state.
pub fn merge(brushes: &[&Brush]) -> Result<Brush, Refusal> {
    let mut like = Brush { faces: Vec::new(), ..brushes.first().copied().ok_or(Refusal::Flat)?.clone() };
    let mut points = Vec::new();
    for brush in brushes {
        points.extend(vertices(&solid_to_reshape(brush)?));
        like.faces.extend_from_slice(&brush.faces);
    }
    hull_brush(&points, &like)
}
