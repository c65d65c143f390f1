//! Laying a texture on a face or a patch.

use glam::{DMat3, DVec2, DVec3};
use hammerite_map::{Brush, Patch, Projection};
use hammerite_world::{Solid, Winding};

use super::Refusal;

/// A face's texture is scaled and turned about the face's centre.
#[derive(Clone, Copy, Debug)]
pub enum Adjustment {
    /// Texels.
    Shift(DVec2),
    /// Above 1 the picture grows; below 0 it is mirrored.
    Scale(DVec2),
    /// Radians, anticlockwise seen from the front.
    Rotate(f64),
    /// How many repeats of the texture are to span the face.
    Fit(DVec2),
    Reset,
}

impl Adjustment {
    fn check(self) -> Result<(), Refusal> {
        let is_usable = match self {
            Self::Shift(texels) => texels.abs().cmple(DVec2::splat(1e9)).all(),
            Self::Scale(factors) | Self::Fit(factors) => {
                factors.to_array().iter().all(|factor| (1e-4..=1e4).contains(&factor.abs()))
            }
            Self::Rotate(radians) => radians.is_finite(),
            Self::Reset => true,
        };
        if is_usable { Ok(()) } else { Err(Refusal::Numbers) }
    }

    /// Adjusts the faces at `indices`. `size_of` gives a texture's size in texels.
    pub fn apply_to_faces(
        self,
        brush: &Brush,
        indices: &[usize],
        size_of: impl Fn(&str) -> DVec2,
    ) -> Result<Brush, Refusal> {
        self.check()?;
        let mut brush = brush.clone();
        let solid = Solid::new(&brush).map_err(|_| Refusal::Invalid)?;
        for polygon in solid.polygons.iter().filter(|polygon| indices.contains(&polygon.face)) {
            let face = &mut brush.faces[polygon.face];
            let size = size_of(&face.texture);
            face.projection = self.projection(face.projection, polygon.plane.normal, &polygon.winding, size)?;
        }
        Ok(brush)
    }

    fn projection(self, old: Projection, normal: DVec3, winding: &Winding, size: DVec2) -> Result<Projection, Refusal> {
        let (mut axes, mut offset, mut rotation, scale) = old.valve_parts(normal, size);
        let mut scale = scale.map(|factor| if factor == 0.0 { 1.0 } else { factor });
        let along = |axes: [DVec3; 2], point: DVec3| DVec2::from(axes.map(|axis| axis.dot(point)));
        let centre_uv = along(axes, winding.centre()) / scale + offset;
        match self {
            Self::Reset => return Ok(Projection::default()),
            Self::Shift(texels) => offset += texels,
            Self::Scale(factors) => scale *= factors,
            Self::Rotate(radians) => {
                let turn: DMat3 = super::transform::rotation(normal, radians);
                axes = axes.map(|axis| turn * axis);
                rotation = ((rotation + radians.to_degrees()) * 1e4).round().rem_euclid(360e4) / 1e4;
            }
            Self::Fit(repeats) => {
                let corners = winding.0.iter().map(|&corner| along(axes, corner));
                let (min, max) = corners.fold((DVec2::MAX, DVec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
                scale = (max - min) / (size * repeats) * scale.signum();
                offset = -(min / scale).min(max / scale);
            }
        }
        if matches!(self, Self::Scale(_) | Self::Rotate(_)) {
            offset = centre_uv - along(axes, winding.centre()) / scale;
        }
        if !offset.is_finite() || !(1e-6..1e6).contains(&scale.abs().min_element()) {
            return Err(Refusal::Numbers);
        }
        Ok(Projection::Valve { axes, offset, rotation, scale })
    }

    pub fn apply_to_patch(self, patch: &Patch, size: DVec2) -> Result<Patch, Refusal> {
        self.check()?;
        let mut patch = patch.clone();
        let centre = patch.points.iter().map(|point| point.uv).sum::<DVec2>() / patch.points.len() as f64;
        let [rows, columns] = patch.size.map(|side| side.max(2));
        for (index, point) in patch.points.iter_mut().enumerate() {
            let [i, j] = [(index / columns, rows), (index % columns, columns)];
            let across = DVec2::from([i, j].map(|(at, count)| at as f64 / (count - 1) as f64));
            point.uv = match self {
                Self::Shift(texels) => point.uv + texels / size,
                Self::Scale(factors) => centre + (point.uv - centre) / factors,
                Self::Rotate(radians) => centre + DVec2::from_angle(radians).rotate((point.uv - centre) * size) / size,
                Self::Fit(repeats) => across * repeats,
                Self::Reset => across,
            };
        }
        Ok(patch)
    }
}
