//! The light of what has moved since the bake. A mover starts with its own lightmap, and takes on the light of the
//! probes around each of its faces as it gets farther from where it was baked.

use glam::{Affine3A, UVec2, Vec2, Vec3A};

use super::Mixer;
use super::borrowing::PROBE_OFFSET;
use crate::page::PageChart;
use crate::probes::face_shares;
use crate::sample::Value;

/// Metres of travel after which a face has only the probes' light.
const BLEND_DISTANCE: f32 = 2.0;
/// The probes are asked once in this many texels.
const STEP: u32 = 4;

/// Returns how much of its doorway a door has left, from 0 to 1. `bounds` are those of the shut door, and `motion` takes
/// it from there to where it is.
pub fn openness([min, max]: [Vec3A; 2], motion: Affine3A) -> f32 {
    let (size, centre) = ((max - min).max(Vec3A::splat(1e-3)), (min + max) / 2.0);
    let moved_size = motion.matrix3.abs() * size;
    let apart = (motion.transform_point3a(centre) - centre).abs();
    let mut overlap = (((size + moved_size) / 2.0 - apart).min(moved_size) / size).clamp(Vec3A::ZERO, Vec3A::ONE);
    // A door that backs away still covers the doorway, until there is room to pass around it.
    let thinnest = size.min_position();
    let gap = apart[thinnest] - (size[thinnest] + moved_size[thinnest]) / 2.0;
    let width = size.element_sum() - size.min_element() - size.max_element();
    overlap[thinnest] = 1.0 - (gap / width).clamp(0.0, 1.0);
    Some(1.0 - overlap.element_product()).filter(|it| it.is_finite()).unwrap_or(1.0)
}

/// The probes' light at the points of a lattice over a chart.
pub struct ProbeLattice {
    size: UVec2,
    /// The light, the share of it that the face shows, and 1. All are zero for a point that is deep in a wall.
    points: Vec<(Value, f32, f32)>,
}

impl ProbeLattice {
    pub fn new(chart: &PageChart, motion: Affine3A, mixer: &Mixer) -> Self {
        let (size, normal) =
            ((chart.size - 1) / STEP + 2, motion.transform_vector3a(chart.frame.normal).normalize_or_zero());
        let turned = 1.0 - normal.dot(chart.frame.normal);
        let mut last = (Vec3A::NAN, Default::default());
        let point = |index: u32| {
            let at_rest = chart.frame.position((UVec2::new(index % size.x, index / size.x) * STEP).as_vec2());
            let position = motion.transform_point3a(at_rest);
            let light = |faces: [Vec3A; 6]| {
                let colour: Vec3A = faces.into_iter().zip(face_shares(normal)).map(|(face, share)| face * share).sum();
                let rise = Vec3A::from([0, 2, 4].map(|face| (faces[face] - faces[face + 1]).element_sum()));
                let share = (position.distance(at_rest) / BLEND_DISTANCE).max(turned).min(1.0);
                (Value { colour, slope: rise - normal * rise.dot(normal) }, share, 1.0)
            };
            if position != last.0 {
                last = (
                    position,
                    mixer.faces_at((position + normal * PROBE_OFFSET).into()).map(light).unwrap_or_default(),
                );
            }
            last.1
        };
        Self { size, points: (0..size.element_product()).map(point).collect() }
    }

    /// Returns the light of a texel whose own is `baked`.
    pub fn blend(&self, texel: UVec2, baked: Value) -> Value {
        let (cell, fraction) = ((texel / STEP).min(self.size - 2), (texel % STEP).as_vec2() / STEP as f32);
        let (mut light, mut share, mut total) = (Value::default(), 0.0, 0.0);
        for corner in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
            let weight = (Vec2::ONE - (fraction - corner.as_vec2()).abs()).element_product() + 1e-6;
            let (value, own_share, is_known) =
                self.points[((cell + corner).y * self.size.x + (cell + corner).x) as usize];
            light += value * weight;
            (share, total) = (share + own_share * weight, total + is_known * weight);
        }
        if total == 0.0 {
            return baked;
        }
        // A face that was hidden in a wall has no light of its own to start from.
        let share = if baked.colour.max_element() > 0.0 { share / total } else { 1.0 };
        light = light * (share / total);
        light += baked * (1.0 - share);
        light
    }
}
