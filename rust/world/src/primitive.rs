//! A brush or a curve, as the light baker needs it to tell what an edit has changed.

use std::hash::{Hash, Hasher};

use glam::{DVec2, DVec3};

use crate::brush::{BrushShape, FaceMaterial, Occlusion};
use crate::curves::Curved;
use crate::rules::Draw;
use crate::{Bounds, Context, Geometry, Polygon};

/// A brush or a curve. Two builds that share it give it the same address.
#[derive(Clone, Copy)]
pub struct Primitive<'a>(Shape<'a>);

#[derive(Clone, Copy)]
enum Shape<'a> {
    Brush(&'a BrushShape),
    Curve(&'a Curved),
}

impl<'a> Primitive<'a> {
    pub fn address(self) -> usize {
        match self.0 {
            Shape::Brush(brush) => std::ptr::from_ref(brush).addr(),
            Shape::Curve(curve) => std::ptr::from_ref(curve).addr(),
        }
    }

    pub fn bounds(self) -> Bounds {
        match self.0 {
            Shape::Brush(brush) => brush.bounds,
            Shape::Curve(curve) => curve.bounds,
        }
    }

    /// Feeds `hasher` all that decides which rays it stops and what they find there.
    pub fn hash_for_rays(self, context: &Context, hasher: &mut impl Hasher) {
        let mut add =
            |material: FaceMaterial, casts_shadow: bool, points: &[DVec3], uvs: &mut dyn Iterator<Item = DVec2>| {
                let info = &context.textures.infos[material.texture];
                (&info.name, material.traits.draw, material.opacity, casts_shadow).hash(hasher);
                let has_holes = info.see_through || material.traits.draw == Draw::CutOut;
                let uvs = uvs.take_while(|_| has_holes).flat_map(|uv| uv.to_array());
                for number in points.iter().flat_map(DVec3::to_array).chain(uvs) {
                    hasher.write_u64(number.to_bits());
                }
            };
        match self.0 {
            Shape::Brush(brush) => {
                for (side, (polygon, &material)) in brush.solid.polygons.iter().zip(&brush.materials).enumerate() {
                    let projection = &brush.map_brush.faces[polygon.face].projection;
                    let uv = |&point| projection.mapping(polygon.plane.normal, context.size(material)).uv(point);
                    let corners = &brush.winding(side).0;
                    add(material, brush.settings.casts_shadow, corners, &mut corners.iter().map(uv));
                }
            }
            Shape::Curve(Curved { material, settings, sheet, .. }) => {
                add(*material, settings.casts_shadow, &sheet.positions, &mut sheet.uvs.iter().copied());
            }
        }
    }

    /// Returns the undrawn sides of a wall, which still block light.
    pub fn undrawn_walls(self) -> impl Iterator<Item = &'a Polygon> {
        let wall = match self.0 {
            Shape::Brush(brush) if brush.occlusion == Occlusion::Partial && brush.settings.casts_shadow => Some(brush),
            _ => None,
        };
        let sides = wall.into_iter().flat_map(|brush| brush.solid.polygons.iter().zip(&brush.materials));
        sides.filter(|(_, material)| material.traits.draw == Draw::Hidden).map(|(polygon, _)| polygon)
    }
}

impl Geometry {
    pub fn primitives(&self) -> impl Iterator<Item = Primitive<'_>> {
        let brushes = self.brushes.iter().map(|brush| Shape::Brush(&brush.shape));
        brushes.chain(self.curves.all.iter().map(|curve| Shape::Curve(&curve.curved))).map(Primitive)
    }
}
