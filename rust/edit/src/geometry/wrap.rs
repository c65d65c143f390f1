//! Carries a texture from one face on to others, as if it were folded round their edges.

use glam::{DMat3, DQuat, DVec3};
use hammerite_map::{Face, FaceFlags, Plane};
use hammerite_world::{Bounds, Polygon};

use super::transform;

/// Map units. Corners and edges this near to each other meet.
const MEETS: f64 = 0.05;

pub(crate) fn distance_to_segment(point: DVec3, from: DVec3, to: DVec3) -> (f64, f64) {
    let share = ((point - from).dot(to - from) / (to - from).length_squared().max(1e-12)).clamp(0.0, 1.0);
    (point.distance(from.lerp(to, share)), share)
}

fn is_on_outline(point: DVec3, polygon: &Polygon) -> bool {
    let corners = &polygon.winding.0;
    let mut edges = corners.iter().zip(corners.iter().cycle().skip(1));
    edges.any(|(&from, &to)| distance_to_segment(point, from, to).0 <= MEETS)
}

/// Whether the two run along each other for some length.
fn share_edge(a: &Polygon, b: &Polygon) -> bool {
    let on_b = a.winding.0.iter().filter(|&&corner| is_on_outline(corner, b));
    let mut shared = on_b.chain(b.winding.0.iter().filter(|&&corner| is_on_outline(corner, a)));
    shared.next().is_some_and(|first| shared.any(|other| other.distance(*first) > 2.0 * MEETS))
}

/// The fold that lays one plane on the other, about the line where they cross. Parallel planes have none.
fn fold(from: Plane, to: Plane) -> Option<glam::DAffine3> {
    let line = Some(from.normal.cross(to.normal)).filter(|line| line.length() > 1e-6)?;
    let point = (to.normal.cross(line) * from.distance + line.cross(from.normal) * to.distance) / line.length_squared();
    let turn = DQuat::from_axis_angle(line.normalize(), line.length().atan2(from.normal.dot(to.normal)));
    let exact = |part: f64| if (part - part.round()).abs() < 1e-12 { part.round() + 0.0 } else { part };
    Some(transform::about(point, DMat3::from_cols_array(&DMat3::from_quat(turn).to_cols_array().map(exact))))
}

/// Gives `target` the texture, the alignment and the surface flags of `source`. Its contents stay its own.
fn wrap_one(source: &(Face, Polygon), target: &mut (Face, Polygon)) {
    let ((source, from), (target, to)) = (source, target);
    let folded = fold(from.plane, to.plane).map(|fold| source.projection.transformed(from.plane.normal, &fold));
    target.projection = folded.unwrap_or(source.projection);
    target.texture = source.texture.clone();
    let contents = target.flags.map_or(0, |own| own.contents);
    let flags = source.flags.or((contents != 0).then(FaceFlags::default));
    target.flags = flags.map(|flags| FaceFlags { contents, ..flags });
}

/// Wraps the first of `faces` on to the others. Each takes the texture from a neighbour that already has it, so that it
/// runs on along an arch. One that has no such neighbour takes it from the first.
pub fn wrap(faces: &mut [(Face, Polygon)]) {
    let bounds = |(_, it): &(Face, Polygon)| it.winding.0.iter().copied().collect::<Bounds>().grown(MEETS);
    let bounds: Vec<Bounds> = faces.iter().map(bounds).collect();
    let (mut waiting, mut done): (Vec<usize>, _) = ((1..faces.len()).collect(), vec![0]);
    for turn in 0..faces.len() {
        if turn == done.len() {
            let apart = waiting.remove(0);
            wrap_one(&faces[0].clone(), &mut faces[apart]);
            done.push(apart);
        }
        let (source, near) = (faces[done[turn]].clone(), bounds[done[turn]]);
        let is_neighbour = |index: &mut usize| bounds[*index].touches(near) && share_edge(&source.1, &faces[*index].1);
        for index in waiting.extract_if(.., is_neighbour).collect::<Vec<_>>() {
            wrap_one(&source, &mut faces[index]);
            done.push(index);
        }
    }
}
