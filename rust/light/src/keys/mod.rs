//! Reads a light from an entity, by the keys of whichever compiler it was written for.

mod own;
mod quake;
mod quake3;
pub(crate) mod shaders;
mod values;
mod valve;
mod world;

use std::collections::HashMap;

use glam::{DVec3, Vec3A};
use hammerite_map::{Dialect, Entity, GameRules, files};
pub use hammerite_rules::Compiler;
use hammerite_rules::Table;
use hammerite_world::Space;

use crate::{Cone, Falloff, Light, Response};
pub use values::Keys;

/// The brightness that shows a texture in its own colour, in Quake and Half-Life.
const FULL: f32 = 128.0;
/// Radians. A cone's edge is no sharper, or it would show the luxels.
const SHARPEST_EDGE: f32 = 0.05;

/// The kind of light that an entity's class implies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A compiler's keys can still make it a spotlight or a sun.
    Point,
    Spot,
    Sun,
}

/// A map for Hammerite or Quake may have been lit by Quake's tools or by Half-Life's. Its lights say which.
pub fn compiler_of<'a>(rules: GameRules, dialect: Dialect, lamps: impl Iterator<Item = Keys<'a>>) -> Compiler {
    let vote = |keys: Keys| i32::from(keys.numbers("_light").len() >= 3) - i32::from(keys.has("light"));
    let by_vote = || if lamps.map(vote).sum::<i32>() > 0 { Compiler::HalfLife } else { Compiler::Quake };
    (Table::of(rules).looks.compiler)(dialect).unwrap_or_else(by_vote)
}

/// Makes a cone from half angles in degrees.
fn cone(direction: Vec3A, inner: f32, outer: f32) -> Cone {
    let outer = outer.clamp(0.1, 180.0).to_radians();
    let inner = inner.to_radians().clamp(0.0, outer);
    let spread = ((SHARPEST_EDGE.min(outer) - (outer - inner)) / 2.0).max(0.0);
    let (inner, outer) = ((inner - spread).cos(), (outer + spread).min(std::f32::consts::PI).cos());
    Cone { direction, inner: inner.max(outer + 1e-6), outer }
}

/// One entity that is a light.
struct Lamp<'a> {
    keys: Keys<'a>,
    kind: Kind,
    position: Vec3A,
    facing: Vec3A,
    /// From the light to its target, in map units.
    to_target: Option<Vec3A>,
}

impl Lamp<'_> {
    fn direction(&self) -> Vec3A {
        self.to_target.map_or(self.facing, Vec3A::normalize)
    }
}

pub struct Reader<'a> {
    world: Keys<'a>,
    pub compiler: Compiler,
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
        compiler: Compiler,
        space: Space,
    ) -> Self {
        let mut targets = HashMap::new();
        for (name, origin) in entities.filter_map(|it| Some((it.properties.get("targetname")?, it.origin()?))) {
            targets.entry(files::fold(name.trim())).or_insert(origin);
        }
        Self { world, compiler, space, units: space.units_per_meter as f32, targets }
    }

    /// Returns the entity's light, and the response curve that its keys were written for.
    pub fn light(&self, entity: &Entity, kind: Kind) -> (Light, Response) {
        let (keys, origin) = (Keys(&entity.properties), entity.origin().unwrap_or_default());
        let target = keys.0.get("target").and_then(|name| self.targets.get(&files::fold(name.trim())));
        let lamp = Lamp {
            keys,
            kind,
            position: self.space.position(origin).into(),
            facing: Space::direction(entity.orientation().x_axis).into(),
            to_target: target.map(|it| Space::direction(*it - origin).into()).filter(|it: &Vec3A| it.length() > 1e-6),
        };
        let is_valve_map = matches!(self.compiler, Compiler::HalfLife | Compiler::Source);
        let is_valve = keys.numbers("_light").len() >= 3 || (is_valve_map && keys.has("_light"));
        let is_quake = kind == Kind::Point || keys.has("light") || keys.has("_light");
        let is_own = keys.has("light_energy") || keys.has("range") || keys.0.flag("mixed") || !(is_valve || is_quake);
        let (mut light, response) = match self.compiler {
            _ if is_own => (own::light(&lamp, self.units), Response::Linear),
            _ if is_valve => (self.valve(&lamp), Response::Linear),
            Compiler::Quake3 => (self.quake3(&lamp), Response::Squared),
            _ => (self.quake(&lamp), Response::Squared),
        };
        if keys.has("light_color") && !is_own {
            light.colour = keys.colour(&["light_color"]) * light.strength() * light.colour.element_sum().signum();
        }
        light.radius = keys.positive(&["light_size", "_deviance"]).unwrap_or(0.0) / self.units;
        let direction = if is_own { lamp.facing } else { lamp.direction() };
        if self.is_sun(keys, kind) {
            let spread = keys.positive(&["sun_angle", "SunSpreadAngle", "_deviance"]).unwrap_or(0.0);
            (light.falloff, light.cone) = (Falloff::Sun(direction), None);
            light.radius = spread.min(60.0).to_radians().tan();
        } else if kind == Kind::Spot && (light.cone.is_none() && !is_valve || is_own || keys.has("spot_angle")) {
            light.cone = Some(own::cone(keys, direction));
        }
        light.effects.takes_dirt = self.takes_dirt(keys, "_dirt");
        light.effects.bounce *= keys.number(&["_bouncescale"]).map_or(1.0, |scale| scale.clamp(0.0, 16.0));
        (light, response)
    }

    pub fn is_sun(&self, keys: Keys, kind: Kind) -> bool {
        kind == Kind::Sun || keys.0.flag("_sun") || (kind == Kind::Spot && keys.0.flag("_sky"))
    }

    /// `key` is 1 or -1 to override worldspawn's `_dirt`.
    fn takes_dirt(&self, keys: Keys, key: &str) -> bool {
        let own = keys.number(&[key]).filter(|&number| number != 0.0);
        own.or_else(|| self.world.number(&["_dirt", "_dirty"])).is_some_and(|number| number > 0.0)
    }

    /// What a sun's entity adds to the sky.
    pub fn sky(&self, keys: Keys) -> Vec3A {
        (own::sky(keys) + self.valve_sky(keys)).max(Vec3A::ZERO)
    }

    pub fn starts_off(&self, keys: Keys) -> bool {
        // Quake 3 uses the flag for the falloff.
        let flags = if self.compiler == Compiler::Quake3 { 0 } else { keys.spawnflags() };
        flags & 1 != 0 || (keys.has("start_on") && !keys.0.flag("start_on"))
    }
}
