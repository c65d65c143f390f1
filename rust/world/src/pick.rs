//! Finds the face at a point, which the physics engines do not report reliably.

use glam::DVec3;

use crate::brush::FaceMaterial;
use crate::rules::{Contents, Draw, LADDER};
use crate::sheet::area_vector;
use crate::{Bounds, Geometry, Part, Textures};

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub part: Part,
    /// How poorly the face matches, in map units. The lowest value wins.
    pub mismatch: f64,
    material: FaceMaterial,
}

impl Hit {
    /// What the face is made of, or an empty text. Quake 2 marks ladders and liquids with flags, and not by name.
    pub fn surface_type(self, textures: &Textures) -> &str {
        let FaceMaterial { texture, traits, is_ladder, .. } = self.material;
        match textures.infos.get(texture).and_then(|info| info.surface_type.as_deref()) {
            _ if is_ladder => LADDER,
            Some(named) => named,
            None if traits.contents.is_liquid() => traits.contents.name(),
            None => "",
        }
    }
}

impl Geometry {
    /// The face within `reach` of `point` that best agrees with `normal`, all in map space.
    pub fn surface_at(&self, point: DVec3, normal: DVec3, reach: f64) -> Option<Hit> {
        if !self.bounds.grown(reach).contains(point) {
            return None;
        }
        // The index breaks ties, because the later of two coincident faces is the one that is drawn.
        let mut best: Option<(Hit, usize)> = None;
        let mut offer =
            |index: usize, part: Part, distance: f64, agreement: f64, material: FaceMaterial, contents: Contents| {
                // Among coincident faces, one that is drawn and solid is preferred.
                let penalties = u8::from(material.traits.draw == Draw::Hidden) + u8::from(contents != Contents::Solid);
                let mismatch = distance + reach * (1.0 - agreement + 0.05 * f64::from(penalties));
                if distance <= reach
                    && (agreement > 0.0 || normal == DVec3::ZERO)
                    && best.is_none_or(|(best, at)| (mismatch, at) < (best.mismatch, index))
                {
                    best = Some((Hit { part, mismatch, material }, index));
                }
            };
        for index in self.tree().touching(Bounds { min: point, max: point }.grown(reach)) {
            if let Some(brush) = self.brushes.get(index) {
                let outside =
                    brush.solid.polygons.iter().map(|polygon| polygon.plane.height(point)).fold(0.0, f64::max);
                for (polygon, &material) in brush.solid.polygons.iter().zip(&brush.materials) {
                    let part = Part::Face { member: brush.member, brush: brush.index, face: polygon.face };
                    offer(
                        index,
                        part,
                        polygon.plane.height(point).abs().max(outside),
                        polygon.plane.normal.dot(normal),
                        material,
                        brush.contents,
                    );
                }
                continue;
            }
            let curve = &self.curves.all[index - self.brushes.len()];
            for corners in curve.sheet.triangle_points() {
                let facing = area_vector(corners).normalize_or_zero();
                let beyond = |i: usize| {
                    facing.cross(corners[(i + 1) % 3] - corners[i]).normalize_or_zero().dot(point - corners[i])
                };
                let distance = (0..3).map(beyond).fold(facing.dot(point - corners[0]).abs(), f64::max);
                offer(
                    index,
                    curve.part,
                    distance,
                    facing.dot(normal).abs(),
                    curve.material,
                    curve.material.traits.contents,
                );
            }
        }
        best.map(|(hit, _)| hit)
    }
}
