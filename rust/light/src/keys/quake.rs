//! The keys of ericw-tools on a light, for Quake and Quake 2.

use glam::Vec3A;

use super::{Compiler, FULL, Keys, Lamp, Reader, cone};
use crate::{Falloff, Light};

impl Reader<'_> {
    /// Returns the light that one unit of Quake's brightness gives.
    pub(super) fn quake_unit(&self) -> f32 {
        self.world.positive(&["_range"]).unwrap_or(if self.compiler == Compiler::Quake2 { 1.0 } else { 0.5 }) / FULL
    }

    pub(super) fn wrap(&self, keys: Keys) -> f32 {
        let scale = |keys: Keys| keys.number(&["_anglescale", "_anglesense"]).filter(|it| (0.0..=1.0).contains(it));
        1.0 - scale(keys).or(scale(self.world)).unwrap_or(0.5)
    }

    pub(super) fn quake(&self, lamp: &Lamp) -> Light {
        let keys = lamp.keys;
        let (tint, level) =
            keys.tinted("light").or(keys.tinted("_light")).filter(|it| it.1 != 0.0).unwrap_or((Vec3A::ONE, 300.0));
        // `x` converts metres to the distance in Quake's formulas.
        let x = self.units * keys.positive(&["wait"]).unwrap_or(1.0) * self.world.positive(&["_dist"]).unwrap_or(1.0);
        let formula = keys.number(&["delay"]).unwrap_or(0.0) as i32;
        let falloff = match formula {
            1 => Falloff::Inverse([0.0, x / FULL, 0.0]),
            2 => Falloff::Inverse([0.0, 0.0, (x / FULL).powi(2)]),
            3 | 4 => Falloff::Inverse([1.0, 0.0, 0.0]),
            5 => Falloff::Inverse([1.0, 2.0 * x / FULL, (x / FULL).powi(2)]),
            _ => Falloff::Linear { reach: keys.positive(&["_falloff"]).map_or(level.abs() / x, |it| it / self.units) },
        };
        let colour = tint * keys.colour(&["_color"]) * level * self.quake_unit();
        let is_aimed = lamp.to_target.is_some() || keys.has("mangle") || keys.0.flag("_surface_spotlight");
        // `angle` is the full width of the cone, and `_cone` is half of it.
        let half = keys.positive(&["_cone"]).or(keys.positive(&["angle"]).map(|width| width / 2.0));
        let half = half.unwrap_or(if self.compiler == Compiler::Quake2 { 10.0 } else { 20.0 });
        let inner = keys.positive(&["_softangle"]).map_or(half, |width| width / 2.0);
        let is_minlight = formula == 4;
        let mut light = Light {
            cone: is_aimed.then(|| cone(lamp.direction(), inner, half)),
            wrap: if is_minlight { 1.0 } else { self.wrap(keys) },
            is_minlight,
            ..Light::new(lamp.position, colour, falloff)
        };
        let bounces_styles =
            self.world.number(&["_bouncestyled"]).map_or(self.compiler == Compiler::Quake2, |it| it > 0.0);
        if (keys.0.flag("style") || keys.has("targetname")) && !bounces_styles {
            light.effects.bounce = 0.0;
        }
        light
    }
}
