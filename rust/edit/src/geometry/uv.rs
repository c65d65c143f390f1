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
    /// Texels, along u (0) or v (1).
    SetOffset(usize, f64),
    /// Map units in a texel, along u (0) or v (1).
    SetScale(usize, f64),
    /// Degrees, as the map has them.
    SetRotation(f64),
    /// Along each axis that has a share, the texture is shifted to meet the face there: 0 is its left or top, and 1 its
    /// right or bottom.
    Justify([Option<f64>; 2]),
    /// Turns the texture to run along an edge, and starts it at that edge's first corner. With `None` that is the edge
    /// after the one that it is on now.
    AlignToEdge(Option<usize>),
}

/// A face's alignment as a mapper types it.
#[derive(Clone, Copy, Debug)]
pub struct Alignment {
    axes: [DVec3; 2],
    /// Texels.
    pub offset: DVec2,
    /// Degrees.
    pub rotation: f64,
    /// Map units in a texel.
    pub scale: DVec2,
    /// Whether the texture is mirrored by its axes, as seen from the front. Its rotation then counts the other way.
    is_mirrored: bool,
    normal: DVec3,
}

impl Alignment {
    /// `size` is that of the texture, in texels.
    pub fn of(projection: Projection, normal: DVec3, size: DVec2) -> Self {
        let (axes, offset, rotation, scale) = projection.valve_parts(normal, size);
        let scale = scale.map(|factor| if factor == 0.0 { 1.0 } else { factor });
        Self { axes, offset, rotation, scale, is_mirrored: axes[0].cross(axes[1]).dot(normal) > 0.0, normal }
    }

    /// Whether the picture is mirrored as seen from the front, by its axes or by its scale.
    pub fn looks_mirrored(&self) -> bool {
        self.is_mirrored != (self.scale.element_product() < 0.0)
    }

    pub fn texel(&self, point: DVec3) -> DVec2 {
        DVec2::from(self.axes.map(|axis| axis.dot(point))) / self.scale + self.offset
    }

    /// The least and the greatest texel of the winding.
    fn span(&self, winding: &Winding) -> (DVec2, DVec2) {
        let texels = winding.0.iter().map(|&corner| self.texel(corner));
        texels.fold((DVec2::MAX, DVec2::MIN), |(min, max), at| (min.min(at), max.max(at)))
    }

    /// Anticlockwise as seen from the front.
    fn turn(&mut self, radians: f64) {
        let turn: DMat3 = super::transform::rotation(self.normal, radians);
        self.axes = self.axes.map(|axis| turn * axis);
        let degrees = if self.is_mirrored { -radians } else { radians }.to_degrees();
        self.rotation = ((self.rotation + degrees) * 1e4).round().rem_euclid(360e4) / 1e4;
    }

    fn align_to_edge(&mut self, winding: &Winding, edge: Option<usize>, size: DVec2) {
        let corners = &winding.0;
        let direction = |edge: usize| (corners[(edge + 1) % corners.len()] - corners[edge]).normalize_or_zero();
        let right = (self.axes[0] * self.scale.x).reject_from(self.normal).normalize_or_zero();
        let is_on = |&edge: &usize| {
            let start = self.texel(corners[edge]) / size;
            direction(edge).dot(right) > 1.0 - 1e-9 && start.abs_diff_eq(start.round(), 1e-6)
        };
        let nearest =
            || (0..corners.len()).max_by(|&a, &b| direction(a).dot(right).total_cmp(&direction(b).dot(right)));
        let edge = edge.or_else(|| Some((0..corners.len()).find(is_on)? + 1)).or_else(nearest);
        let edge = edge.unwrap_or_default() % corners.len();
        let along = direction(edge);
        self.turn(right.cross(along).dot(self.normal).atan2(right.dot(along)));
        self.axes = [along, along.cross(self.normal)];
        self.scale = self.scale.abs();
        self.offset -= self.texel(corners[edge]);
    }
}

impl Adjustment {
    fn check(self) -> Result<(), Refusal> {
        let is_usable = match self {
            Self::Shift(texels) => texels.abs().cmple(DVec2::splat(1e9)).all(),
            Self::Scale(factors) | Self::Fit(factors) => {
                factors.to_array().iter().all(|factor| (1e-4..=1e4).contains(&factor.abs()))
            }
            Self::Rotate(angle) | Self::SetRotation(angle) => angle.abs() <= 1e9,
            Self::SetOffset(axis, texels) => axis < 2 && texels.abs() <= 1e9,
            Self::SetScale(axis, scale) => axis < 2 && (1e-4..=1e4).contains(&scale.abs()),
            Self::Justify(shares) => shares.iter().flatten().all(|share| (0.0..=1.0).contains(share)),
            Self::Reset | Self::AlignToEdge(_) => true,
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
        let mut it = Alignment::of(old, normal, size);
        let centre_texel = it.texel(winding.centre());
        match self {
            Self::Reset => return Ok(Projection::default()),
            Self::Shift(texels) => it.offset += texels,
            Self::Scale(factors) => it.scale *= factors,
            Self::Rotate(radians) => it.turn(radians),
            Self::Fit(repeats) => {
                let (min, max) = it.span(winding);
                it.scale *= (max - min) / (size * repeats);
                it.offset -= it.span(winding).0;
            }
            Self::SetOffset(axis, texels) => it.offset[axis] = texels,
            Self::SetScale(axis, scale) => it.scale[axis] = scale,
            Self::SetRotation(degrees) => {
                it.turn((degrees - it.rotation).to_radians() * if it.is_mirrored { -1.0 } else { 1.0 });
            }
            Self::Justify(shares) => {
                let (min, max) = it.span(winding);
                for (axis, share) in shares.into_iter().enumerate().filter_map(|(axis, share)| Some((axis, share?))) {
                    let shifted = it.offset[axis] + size[axis] * share - min.lerp(max, share)[axis];
                    it.offset[axis] = shifted.rem_euclid(size[axis]);
                }
            }
            Self::AlignToEdge(edge) => it.align_to_edge(winding, edge, size),
        }
        if matches!(self, Self::Scale(_) | Self::Rotate(_)) {
            it.offset += centre_texel - it.texel(winding.centre());
        }
        let Alignment { axes, offset, rotation, scale, .. } = it;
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
                _ => return Err("A patch has no such alignment: shift, scale, turn or fit its texture".into()),
            };
        }
        Ok(patch)
    }
}
