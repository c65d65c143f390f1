//! What a map says about the baked light of one face.

use hammerite_map::{Face, Properties};

use crate::brush::FaceMaterial;

/// The entity keys that [`FaceLighting`] is read from.
pub(crate) const KEYS: [&str; 10] = [
    "_lightmapscale",
    "lightmapscale",
    "_ls",
    "_world_units_per_luxel",
    "_minlight",
    "_minlight_color",
    "_mincolor",
    "_dirt",
    "_bounce",
    "_lightignore",
];

/// Fractions are kept in steps of one over this, so that faces can be compared and hashed.
const STEPS: f64 = 256.0;

/// Faces that differ in this are never merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FaceLighting {
    minlight: u32,
    luxel_scale: u16,
    /// The value of a Quake 2 face that is flagged as a light, or 0.
    pub surface_light: u16,
    pub minlight_colour: [u8; 3],
    pub takes_dirt: bool,
    pub reflects: bool,
    /// If false, the face gets only its minlight.
    pub takes_light: bool,
}

impl Default for FaceLighting {
    fn default() -> Self {
        Self {
            minlight: 0,
            luxel_scale: STEPS as u16,
            surface_light: 0,
            minlight_colour: [255; 3],
            takes_dirt: true,
            reflects: true,
            takes_light: true,
        }
    }
}

impl FaceLighting {
    /// Returns a copy with whatever `keys` set.
    pub fn with_keys(self, keys: &Properties) -> Self {
        let positive = |key: &&str| keys.number(key).filter(|&number| number > 0.0);
        let by_units = || Some(positive(&"_world_units_per_luxel")? / f64::from(Face::DEFAULT_LIGHTMAP_SCALE));
        let scale = ["_lightmapscale", "lightmapscale", "_ls"].iter().find_map(positive).or_else(by_units);
        let colour = keys.vector("_minlight_color").or_else(|| keys.vector("_mincolor"));
        let to_bytes = |rgb: glam::DVec3| if rgb.max_element() > 1.0 { rgb } else { rgb * 255.0 }.round().as_u8vec3();
        let is_on = |key: &str, inherited: bool| keys.number(key).map_or(inherited, |number| number >= 0.0);
        Self {
            minlight: keys.number("_minlight").map_or(self.minlight, |level| (level * STEPS).round() as u32),
            minlight_colour: colour.map_or(self.minlight_colour, |rgb| to_bytes(rgb).into()),
            takes_dirt: is_on("_dirt", self.takes_dirt),
            reflects: is_on("_bounce", self.reflects),
            takes_light: self.takes_light && !keys.flag("_lightignore"),
            ..scale.map_or(self, |scale| self.with_luxel_scale(scale))
        }
    }

    /// Returns a copy with what one side of a brush adds.
    pub(crate) fn with_face(self, face: &Face, material: FaceMaterial) -> Self {
        let units = if material.luxel_size > 0 { material.luxel_size.into() } else { f64::from(face.lightmap_scale) };
        let scale = units / f64::from(Face::DEFAULT_LIGHTMAP_SCALE);
        Self { surface_light: material.surface_light, ..self.with_luxel_scale(self.luxel_scale() * scale) }
    }

    fn with_luxel_scale(self, scale: f64) -> Self {
        Self { luxel_scale: (scale.clamp(1.0 / 16.0, 64.0) * STEPS) as u16, ..self }
    }

    /// The size of the face's luxels, as a multiple of the bake's.
    pub fn luxel_scale(self) -> f64 {
        f64::from(self.luxel_scale) / STEPS
    }

    /// The value of `_minlight`, whose unit depends on the game.
    pub fn minlight(self) -> f32 {
        self.minlight as f32 / STEPS as f32
    }
}
