//! Reads a light from an entity, by the keys of whichever compiler it was written for.

mod quake;
mod values;
mod valve;

use std::collections::HashMap;

use glam::{DVec3, Vec3A};
use hammerite_map::{Dialect, Entity, files};
use hammerite_world::Space;

use crate::colour::from_srgb;
use crate::{Cone, Falloff, Light, Response};
pub use values::Keys;

/// The brightness that shows a texture in its own colour, in Quake and Half-Life.
const FULL: f32 = 128.0;
/// Radians. A cone's edge is no sharper, or it would show the luxels.
const SHARPEST_EDGE: f32 = 0.05;

/// The kind of light that an entity's class implies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Quake's keys can still make it a spotlight or a sun.
    Point,
    Spot,
    Sun,
}

/// Makes a cone from half angles in degrees.
fn cone(direction: Vec3A, inner: f32, outer: f32) -> Cone {
    let outer = outer.clamp(0.1, 180.0).to_radians();
    let inner = inner.to_radians().clamp(0.0, outer);
    let spread = ((SHARPEST_EDGE.min(outer) - (outer - inner)) / 2.0).max(0.0);
    let (inner, outer) = ((inner - spread).cos(), (outer + spread).min(std::f32::consts::PI).cos());
    Cone { direction, inner: inner.max(outer + 1e-6), outer }
}

pub struct Reader<'a> {
    world: Keys<'a>,
    dialect: Dialect,
    space: Space,
    /// Map units in a metre.
    pub units: f32,
    /// Where each targetname stands.
    targets: HashMap<String, DVec3>,
}

impl<'a> Reader<'a> {
    /// `entities` are those that a light may be aimed at.
    pub fn new<'b>(
        world: Keys<'a>,
        entities: impl Iterator<Item = &'b Entity>,
        dialect: Dialect,
        space: Space,
    ) -> Self {
        let mut targets = HashMap::new();
        for (name, origin) in entities.filter_map(|it| Some((it.properties.get("targetname")?, it.origin()?))) {
            targets.entry(files::fold(name.trim())).or_insert(origin);
        }
        Self { world, dialect, space, units: space.units_per_meter as f32, targets }
    }

    fn toward_target(&self, entity: &Entity) -> Option<Vec3A> {
        let target = self.targets.get(&files::fold(entity.properties.get("target")?.trim()))?;
        Vec3A::from(Space::direction(*target - entity.origin().unwrap_or_default())).try_normalize()
    }

    /// Returns the entity's light, and the response curve that its keys were written for.
    pub fn light(&self, entity: &Entity, kind: Kind) -> (Light, Response) {
        let keys = Keys(&entity.properties);
        let position = self.space.position(entity.origin().unwrap_or_default()).into();
        let facing = Space::direction(entity.orientation().x_axis).into();
        let is_valve = keys.numbers("_light").len() >= 3 || (self.dialect == Dialect::Source && keys.has("_light"));
        let is_quake = !is_valve && (kind == Kind::Point || keys.has("light") || keys.has("_light"));
        let is_godot = keys.has("light_energy") || keys.has("range") || !(is_valve || is_quake);
        let direction = self.toward_target(entity).filter(|_| !is_godot).unwrap_or(facing);
        let (mut light, response) = match (is_godot, is_valve) {
            (true, _) => (self.godot(keys, position), Response::Linear),
            (_, true) => (self.valve(keys, position, kind), Response::Linear),
            _ => (self.quake(entity, position, direction), Response::Squared),
        };
        if keys.has("light_color") && !is_godot {
            light.colour = keys.colour(&["light_color"]) * light.strength() * light.colour.element_sum().signum();
        }
        light.radius = keys.positive(&["light_size", "_deviance"]).unwrap_or(0.0) / self.units;
        if kind == Kind::Sun || entity.properties.flag("_sun") {
            let spread = keys.positive(&["sun_angle", "SunSpreadAngle", "_deviance"]).unwrap_or(0.0);
            (light.falloff, light.cone) = (Falloff::Sun(direction), None);
            light.radius = spread.min(60.0).to_radians().tan();
        } else if kind == Kind::Spot {
            let [inner, outer] = match self.dialect {
                Dialect::Source => ["_inner_cone", "_cone"],
                _ => ["_cone", if keys.has("_cone2") { "_cone2" } else { "_cone" }],
            };
            let outer = keys.positive(&["spot_angle", outer]).unwrap_or(45.0);
            let inner = keys.positive(&[inner]).filter(|_| !keys.has("spot_angle")).unwrap_or(outer * 0.6);
            light.cone = Some(cone(direction, inner, outer));
        }
        (light, response)
    }

    /// Returns a light that matches the real-time Godot light with the same keys.
    fn godot(&self, keys: Keys, position: Vec3A) -> Light {
        let (tint, full) =
            (keys.tinted("_light").or(keys.tinted("light")), if keys.has("_light") { 200.0 } else { 300.0 });
        let strength = tint.map_or(1.0, |(_, brightness)| brightness / full);
        let colour = match tint.filter(|(colour, _)| *colour != Vec3A::ONE && !keys.has("light_color")) {
            Some((colour, _)) => colour,
            None => keys.colour(&["light_color", "_color"]),
        };
        let reach = keys.number(&["range"]).unwrap_or(strength.abs() * 300.0).max(1e-3) / self.units;
        let energy = keys.number(&["light_energy"]).unwrap_or(strength);
        Light::new(position, from_srgb(colour) * energy, Falloff::Godot { reach })
    }

    /// What a sun's entity adds to the sky.
    pub fn sky(&self, keys: Keys) -> Vec3A {
        let own = from_srgb(keys.colour(&["sky_color"])) * keys.positive(&["sky_energy"]).unwrap_or(0.0);
        (own + self.valve_colour(keys, "_ambient") + self.valve_colour(keys, "_diffuse_light")).max(Vec3A::ZERO)
    }
}
