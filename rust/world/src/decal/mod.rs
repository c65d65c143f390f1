//! Decals: pieces of the drawn faces, cut to the outline of an image. A piece keeps its face's normals and lightmap
//! UVs, so it is lit like that face.

mod paint;
mod search;
mod triangle;

use glam::{DMat3, DVec2, DVec3};
use hammerite_map::{Entity, GameRules, limits};
use hammerite_rules::Table;

pub use self::search::{DecalMeshes, DecalReceiver, project_decals};
use crate::Bounds;

/// Map units. A decal goes on the nearest face that is within this distance.
const REACH: f64 = 16.0;
/// Map units. A displacement may be this far from the face that Hammer has put an overlay on.
const DISPLACEMENT_REACH: f64 = 256.0;
/// A decal that follows its face's texture has at most this many map units in a texel.
const LARGEST_TEXEL: f64 = 4.0;

/// What an entity's keys say of its decal, in map space.
#[derive(Clone, Debug, PartialEq)]
pub struct Decal {
    pub texture: String,
    /// Where two overlap, that of the higher order is on top. It is from 0 to 3.
    pub order: u8,
    origin: DVec3,
    shape: Shape,
}

#[derive(Clone, Debug, PartialEq)]
enum Shape {
    Centred(Centred),
    Overlay(Box<Overlay>),
}

/// An image that is centred on a point, and lies flat on each face there.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Centred {
    /// Map units in a texel.
    scale: f64,
    /// Radians, clockwise.
    angle: f64,
    /// Whether it has the direction and the scale of the face's own texture, as in Half-Life.
    follows_texture: bool,
}

/// An image with four corners, which is projected along one direction.
#[derive(Clone, Debug, PartialEq)]
struct Overlay {
    /// The axes of the corners, and the normal.
    basis: DMat3,
    corners: [DVec2; 4],
    uvs: [DVec2; 4],
    /// How far from its plane a flat face may be, in map units.
    depth: f64,
}

impl Overlay {
    fn of(entity: &Entity) -> Option<Self> {
        /// Map units. A floor is further than this above the floor below it.
        const MAX_DEPTH: f64 = 64.0;
        let keys = &entity.properties;
        let vector = |key| keys.vector(key).filter(|it| it.abs().max_element() <= limits::COORDINATE);
        let basis = DMat3::from_cols(vector("BasisU")?, vector("BasisV")?, vector("BasisNormal")?.try_normalize()?);
        let corners = [vector("uv0")?, vector("uv1")?, vector("uv2")?, vector("uv3")?].map(DVec3::truncate);
        let [left, right, start, end] = [("StartU", 0.0), ("EndU", 1.0), ("StartV", 0.0), ("EndV", 1.0)]
            .map(|(key, default)| keys.number(key).unwrap_or(default).clamp(-1e4, 1e4));
        let uvs = [(left, start), (left, end), (right, end), (right, start)].map(DVec2::from);
        // A map's sides do not keep their ids, but their number tells whether the overlay leaves its plane.
        let has_several_sides = keys.get("sides").is_some_and(|sides| sides.split_whitespace().nth(1).is_some());
        let radius = corners.iter().map(|corner| corner.length()).fold(1.0, f64::max);
        let depth = if has_several_sides { radius.min(MAX_DEPTH) } else { 1.0 };
        (basis.determinant().abs() > 1e-6).then_some(Self { basis, corners, uvs, depth })
    }
}

impl Decal {
    /// Returns `None` if the entity names no texture.
    pub fn of(entity: &Entity, rules: GameRules) -> Option<Self> {
        let keys = &entity.properties;
        let names = ["texture", "material"].into_iter().filter_map(|key| keys.get(key));
        let texture = names.map(str::trim).find(|name| (1..=limits::TEXTURE_NAME_BYTES).contains(&name.len()))?;
        let centred = || Centred {
            scale: keys.number("texture_scale").filter(|&scale| scale > 0.0).unwrap_or(1.0).clamp(1e-3, 1e3),
            angle: (keys.number("texture_angle").unwrap_or(0.0) % 360.0).to_radians(),
            follows_texture: Table::of(rules).looks.decals_follow_texture,
        };
        Some(Self {
            texture: texture.to_owned(),
            order: keys.number("RenderOrder").unwrap_or(0.0).clamp(0.0, 3.0) as u8,
            // Hammer keeps the two together, and other editors move only `origin`.
            origin: entity.origin().or_else(|| keys.vector("BasisOrigin")).unwrap_or_default(),
            shape: Overlay::of(entity).map_or_else(|| Shape::Centred(centred()), |it| Shape::Overlay(it.into())),
        })
    }

    /// Whether it shows more than one repeat of its image.
    pub fn repeats(&self) -> bool {
        let is_outside = |uv: &DVec2| uv.min_element() < 0.0 || uv.max_element() > 1.0;
        matches!(&self.shape, Shape::Overlay(overlay) if overlay.uvs.iter().any(is_outside))
    }

    /// The box that holds every face which it may go on. `size` is that of its image, in texels.
    pub fn bounds(&self, size: DVec2) -> Bounds {
        match &self.shape {
            Shape::Centred(Centred { scale, follows_texture, .. }) => {
                let texel = scale * if *follows_texture { LARGEST_TEXEL } else { 1.0 };
                Bounds::point(self.origin).grown(size.length() / 2.0 * texel + REACH)
            }
            Shape::Overlay(overlay) => {
                let ends = |corner: &DVec2| [-1.0, 1.0].map(|side| corner.extend(side * DISPLACEMENT_REACH));
                overlay.corners.iter().flat_map(ends).map(|end| self.origin + overlay.basis * end).collect()
            }
        }
    }
}
