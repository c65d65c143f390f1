//! Makes patches, and changes their grids of control points.

use glam::{DVec2, DVec3, dvec2};
use hammerite_map::{Face, Patch, PatchPoint, TextureName};
use hammerite_world::{Bounds, Polygon};

use super::{MIN_THICKNESS, Refusal, is_within_limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatchShape {
    /// A sheet on the side of the bounds that `direction` points to.
    Flat,
    /// A quarter of a cylinder.
    Bevel,
    HalfCylinder,
    Cylinder,
}

impl PatchShape {
    /// The control points around the axis, anticlockwise, in a square from 0 to 1.
    fn outline(self) -> &'static [[f64; 2]] {
        match self {
            Self::Flat => &[[0.0, 0.0], [0.5, 0.0], [1.0, 0.0]],
            Self::Bevel => &[[1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
            Self::HalfCylinder => &[[1.0, 0.0], [1.0, 1.0], [0.5, 1.0], [0.0, 1.0], [0.0, 0.0]],
            Self::Cylinder => &[
                [1.0, 0.5],
                [1.0, 1.0],
                [0.5, 1.0],
                [0.0, 1.0],
                [0.0, 0.5],
                [0.0, 0.0],
                [0.5, 0.0],
                [1.0, 0.0],
                [1.0, 0.5],
            ],
        }
    }

    /// The axis that is nearest to `direction` is that of the curve, and is upright by default. `texture_size` is in
    /// texels.
    pub fn patch(
        self,
        bounds: Bounds,
        direction: DVec3,
        texture: TextureName,
        texture_size: DVec2,
    ) -> Result<Patch, Refusal> {
        if !is_within_limits(bounds.min) || !is_within_limits(bounds.max) {
            return Err(Refusal::TooFar);
        }
        let along = if direction == DVec3::ZERO { 2 } else { direction.abs().max_position() };
        let (up, size) = (if along == 2 { 1 } else { 2 }, bounds.max - bounds.min);
        let across = 3 - along - up;
        if size[across].min(size[up]) < MIN_THICKNESS || (self != Self::Flat && size[along] < MIN_THICKNESS) {
            return Err("The patch would have no size".into());
        }
        let is_reversed = direction[along] < 0.0;
        let point = |[x, y]: [f64; 2], row: f64| {
            let mut shares = DVec3::ZERO;
            (shares[across], shares[up], shares[along]) =
                if self == Self::Flat { (x, 1.0 - row, f64::from(!is_reversed)) } else { (x, y, 1.0 - row) };
            PatchPoint { position: bounds.min + size * shares, uv: DVec2::ZERO }
        };
        let points = self.outline().iter().flat_map(|&at| [0.0, 0.5, 1.0].map(|row| point(at, row))).collect();
        let mut patch = Patch { texture, size: [self.outline().len(), 3], points, ..Patch::default() };
        let outward = match self {
            Self::Flat => DVec3::AXES[along] * if is_reversed { -1.0 } else { 1.0 },
            _ => DVec3::AXES[across],
        };
        if first_normal(&patch).dot(outward) < 0.0 {
            patch.points = patch.points.chunks(3).rev().flatten().copied().collect();
        }
        lay_texture(&mut patch, texture_size);
        Ok(patch)
    }
}

/// The direction that it faces at its first corner.
fn first_normal(patch: &Patch) -> DVec3 {
    let [corner, along_i, along_j] = [0, patch.size[1], 1].map(|index| patch.points[index].position);
    (along_i - corner).cross(along_j - corner)
}

/// Gives it about one texel to a map unit, measured along its first row and column.
fn lay_texture(patch: &mut Patch, texture_size: DVec2) {
    let [us, vs] = [(0, patch.size[1]), (1, 1)].map(|(axis, stride)| {
        let mut lengths = vec![0.0];
        for block in 0..patch.size[axis] / 2 {
            let [a, b, c] = [0, 1, 2].map(|step| patch.points[(block * 2 + step) * stride].position);
            // This is within a few percent of the length of a quadratic curve.
            let length = (2.0 * a.distance(c) + a.distance(b) + b.distance(c)) / 3.0;
            let start = lengths[block * 2];
            lengths.extend([start + length / 2.0, start + length]);
        }
        lengths
    });
    // Seen from the front, u runs to the right and v down if the rows are taken backward.
    for (index, point) in patch.points.iter_mut().enumerate() {
        point.uv = dvec2(-us[index / vs.len()], vs[index % vs.len()]) / texture_size;
    }
}

/// A flat patch that looks just like a face with four corners.
pub fn of_face(face: &Face, polygon: &Polygon, texture_size: DVec2) -> Result<Patch, Refusal> {
    let [a, b, c, d] = polygon.winding.0[..] else { return Err("A patch needs a face with four corners".into()) };
    let mapping = face.projection.mapping(polygon.plane.normal, texture_size);
    let point = |index: usize| {
        let [i, j] = [index / 3, index % 3].map(|step| step as f64 / 2.0);
        let position = a.lerp(b, j).lerp(d.lerp(c, j), i);
        PatchPoint { position, uv: mapping.uv(position) }
    };
    Ok(Patch { texture: face.texture.clone(), size: [3, 3], points: (0..9).map(point).collect(), ..Patch::default() })
}

/// The same surface, facing the other way.
pub fn inverted(patch: &Patch) -> Patch {
    let mut patch = patch.clone();
    patch.points.chunks_mut(patch.size[1].max(1)).for_each(<[_]>::reverse);
    patch
}

/// The same surface, with each block split in two along `axis`.
pub fn subdivided(patch: &Patch, axis: usize) -> Result<Patch, Refusal> {
    let mut size = patch.size;
    if !patch.is_well_formed() || axis > 1 {
        return Err(Refusal::Numbers);
    }
    size[axis] = size[axis] * 2 - 1;
    Patch::check_size(size).map_err(|_| "The patch would have too many points")?;
    let point = |index: usize| {
        let at = [index / size[1], index % size[1]];
        let block = (at[axis] / 4).min(patch.size[axis] / 2 - 1);
        // How much of the block's three points each of its five new ones takes.
        let weights = [[1.0, 0.0, 0.0], [0.5, 0.5, 0.0], [0.25, 0.5, 0.25], [0.0, 0.5, 0.5], [0.0, 0.0, 1.0]];
        let mut sum = PatchPoint::default();
        for (step, weight) in weights[at[axis] - block * 4].into_iter().enumerate() {
            let mut from = at;
            from[axis] = block * 2 + step;
            let old = patch.points[from[0] * patch.size[1] + from[1]];
            (sum.position, sum.uv) = (sum.position + old.position * weight, sum.uv + old.uv * weight);
        }
        sum
    };
    Ok(Patch { size, points: (0..size[0] * size[1]).map(point).collect(), ..patch.clone() })
}

/// Moves each control point to where `place` puts it. `None` if none has moved.
pub fn with_moved_points(patch: &Patch, place: impl Fn(DVec3) -> DVec3) -> Result<Option<Patch>, Refusal> {
    let mut moved = patch.clone();
    moved.points.iter_mut().for_each(|point| point.position = place(point.position));
    if moved.points.iter().any(|point| !is_within_limits(point.position)) {
        return Err(Refusal::TooFar);
    }
    Ok((moved != *patch).then_some(moved))
}
