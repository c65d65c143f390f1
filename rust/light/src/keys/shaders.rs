//! The light of Quake 3's shaders, as q3map2 works it out.

use glam::{DVec3, Vec3A};
use hammerite_map::material::{Definition, Emission, Sun, Visibility};
use hammerite_world::{Space, Textures};

use super::quake3::FULL;
use crate::{Falloff, Light, Lights, Material, Response};

/// The light on a surface that sees nothing but a face, for each unit of that face's `q3map_surfacelight`.
const AREA_SCALE: f32 = 0.75;
/// The backsplash of each square unit, at a distance of one unit, as a share of that.
pub(crate) const BACKSPLASH_SCALE: f32 = 1.0 / 3.0;

fn colour(light: &Emission, material: Option<&Material>) -> Vec3A {
    light.colour.map(Vec3A::from).or(material.map(|it| it.light_colour)).unwrap_or(Vec3A::ONE)
}

/// The light on a surface that sees nothing but a face with this definition.
pub(crate) fn area_light(definition: &Definition, material: Option<&Material>) -> Vec3A {
    colour(&definition.light, material) * definition.light.surface_light * AREA_SCALE / FULL
}

fn sun(sun: &Sun) -> Light {
    let ([yaw, elevation], colour) =
        ([sun.yaw, sun.elevation].map(|it| f64::from(it).to_radians()), Vec3A::from(sun.colour));
    let toward = DVec3::new(yaw.cos() * elevation.cos(), yaw.sin() * elevation.cos(), elevation.sin());
    let light = Light::new(Vec3A::ZERO, colour * sun.brightness / FULL, Falloff::Sun(Space::direction(-toward).into()));
    Light { radius: sun.spread.clamp(0.0, 60.0).to_radians().tan(), ..light }
}

/// The share of a skylight that falls on a floor. q3map2 puts one sun overhead, and the others in rings.
fn share_on_floor(rings: u8) -> f32 {
    let (step, in_ring) = (std::f32::consts::FRAC_PI_2 / f32::from(rings), 4.0 * f32::from(rings - 1));
    let sines: f32 = (0..rings - 1).map(|ring| (step * (f32::from(ring) + 0.5)).sin()).sum();
    (sines * in_ring + 1.0) / (in_ring * f32::from(rings - 1) + 1.0)
}

impl Lights {
    /// Adds the suns and the sky of the shaders that are drawn. `materials` are indexed by texture id.
    pub fn with_shaders(mut self, textures: &Textures, materials: &[Material]) -> Self {
        /// The share of a dome's light that falls on a floor.
        const DOME_ON_FLOOR: f32 = 0.559;
        const MAX_SUNS: usize = 64;
        let (mut of_sky_faces, mut seen) = (Vec3A::ZERO, Vec::new());
        for (id, definition) in textures.drawn_definitions().filter(|(_, it)| it.light.gives_light()) {
            if self.records.is_empty() {
                self.ambience.response = Response::Squared;
            }
            // A map may spell one shader's name in several ways.
            if seen.iter().any(|known| std::ptr::eq(*known, definition)) {
                continue;
            }
            seen.push(definition);
            let (light, material) = (&definition.light, materials.get(id));
            let suns = self.all.iter().filter(|it| matches!(it.falloff, Falloff::Sun(_))).count();
            self.all.extend(light.suns.iter().take(MAX_SUNS.saturating_sub(suns)).map(sun));
            if let Some((brightness, rings)) = light.skylight {
                let on_floor = brightness / FULL * share_on_floor(rings);
                self.ambience.add_dome(0, colour(light, material) * on_floor / DOME_ON_FLOOR, 0.0);
            }
            if definition.surface.visibility == Visibility::Sky {
                of_sky_faces = of_sky_faces.max(area_light(definition, material));
            }
        }
        self.ambience.sky = self.ambience.sky.map(|half| half + of_sky_faces);
        self
    }
}
