//! Finds the edges where two charts meet on a smooth surface, and makes their light agree.

use glam::{DVec3, I64Vec3, Vec2, Vec3A};
use hammerite_world::{DrawnFace, FaceShape};
use rustc_hash::FxHashMap;

use crate::chart::{Chart, rounded};

/// One point on such an edge, as a chart and coordinates for each side.
pub type SeamPoint = [(u32, Vec2); 2];

/// The luxels and bilinear weights of a point on each side of an edge. The weights of the second side are negative.
pub struct Seam(pub [(u32, f32); 8]);

impl Seam {
    /// Makes the smallest change that gives both sides the same light.
    pub fn close(&self, values: &mut [Vec3A]) {
        let gap: Vec3A = self.0.iter().map(|&(luxel, weight)| values[luxel as usize] * weight).sum();
        let step = gap / self.0.iter().map(|(_, weight)| weight * weight).sum::<f32>();
        self.0.iter().for_each(|&(luxel, weight)| values[luxel as usize] -= step * weight);
    }
}

struct Edge {
    chart: u32,
    coords: [Vec2; 2],
    normals: [DVec3; 2],
}

fn edges<'a>(
    index: usize,
    drawn_face: &'a DrawnFace,
    chart: &'a Chart,
) -> impl Iterator<Item = ([I64Vec3; 2], Edge)> + 'a {
    let normal = |point: usize| match drawn_face.shape {
        FaceShape::Flat { plane, .. } if drawn_face.normals.is_empty() => plane.normal,
        _ => drawn_face.normals[point],
    };
    // Within a curve's grid, both sides of an edge are the same luxels.
    let is_outer = move |ends: &[usize; 2]| match drawn_face.shape {
        FaceShape::Flat { .. } => true,
        FaceShape::Curved { columns } => {
            let lines = |at: usize| {
                [
                    at.is_multiple_of(columns),
                    at % columns == columns - 1,
                    at < columns,
                    at + columns >= drawn_face.points.len(),
                ]
            };
            lines(ends[0]).into_iter().zip(lines(ends[1])).any(|(a, b)| a && b)
        }
    };
    let all = drawn_face
        .triangles
        .iter()
        .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
        .map(|ends| ends.map(|end| end as usize));
    all.filter(is_outer).map(move |ends| {
        let edge = Edge { chart: index as u32, coords: ends.map(|end| chart.coords[end]), normals: ends.map(normal) };
        (ends.map(|end| rounded(drawn_face.points[end], 8.0)), edge)
    })
}

pub fn seam_points(drawn_faces: &[&DrawnFace], charts: &[Chart]) -> Vec<SeamPoint> {
    let all = || drawn_faces.iter().zip(charts).enumerate();
    let smooth = all().filter(|(_, (drawn_face, _))| !drawn_face.normals.is_empty());
    let smooth: FxHashMap<_, Edge> =
        smooth.flat_map(|(index, (drawn_face, chart))| edges(index, drawn_face, chart)).collect();
    let mut seam_points = Vec::new();
    for (index, (drawn_face, chart)) in all().filter(|_| !smooth.is_empty()) {
        for ([from, to], own) in edges(index, drawn_face, chart) {
            // An edge between two smooth faces is found from both, and is used once.
            let is_first = drawn_face.normals.is_empty() || from.to_array() < to.to_array();
            let Some(other) = smooth.get(&[to, from]).filter(|_| is_first) else { continue };
            let is_inner = own.chart == other.chart && own.coords[0] == other.coords[1];
            if !is_inner && (0..2).all(|end| own.normals[end].dot(other.normals[1 - end]) > 0.98) {
                let count = (own.coords[0].distance(own.coords[1]) * 2.0).ceil().max(1.0);
                seam_points.extend((0..count as u32).map(|step| {
                    let fraction = (step as f32 + 0.5) / count;
                    [
                        (own.chart, own.coords[0].lerp(own.coords[1], fraction)),
                        (other.chart, other.coords[1].lerp(other.coords[0], fraction)),
                    ]
                }));
            }
        }
    }
    seam_points
}
