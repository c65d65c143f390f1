//! The keys of Half-Life's and Source's compilers on a light.

use glam::{DMat3, DVec3, Vec3A};

use super::{Compiler, FULL, Keys, Kind, Lamp, Reader, cone};
use crate::{Falloff, Light};

/// Returns the terms of vrad's falloff for a light that is half as bright at `half`, and 1/256 as bright at `end`.
fn terms_through(half: f32, end: f32) -> [f32; 3] {
    let (half, end) = (f64::from(half), f64::from(end));
    let solver = DMat3::from_cols_array_2d(&[0.0, half, end].map(|d| [1.0, d, d * d])).transpose().inverse();
    // The middle point moves toward the line between the other two, until the light no longer grows near the lamp.
    let fit = |step: u8| {
        let share = f64::from(step) / 20.0;
        solver * DVec3::new(1.0, 2.0 * (1.0 - share) + (1.0 + 255.0 * half / end) * share, 256.0)
    };
    let terms = (0..20).map(fit).find(|terms| 2.0 * terms.z + terms.y >= 0.0).unwrap_or(fit(20));
    (terms * 2.0 / terms.dot(DVec3::new(1.0, half, half * half))).as_vec3().into()
}

impl Reader<'_> {
    /// Reads a colour key. For one of Source's point lights, the key gives the light at a distance of 100 units.
    fn valve_colour(&self, keys: Keys, key: &str) -> Vec3A {
        let (colour, brightness) = keys.tinted(key).unwrap_or_default();
        match self.compiler {
            Compiler::Source if keys.numbers(key).iter().any(|&number| number < 0.0) => Vec3A::ZERO,
            Compiler::Source if keys.numbers(key).len() == 1 => Vec3A::splat((brightness / 255.0).powf(2.2)),
            Compiler::Source => colour.powf(2.2) * brightness / 255.0,
            _ => colour * brightness / FULL,
        }
    }

    pub(super) fn valve_sky(&self, keys: Keys) -> Vec3A {
        let share = if self.compiler == Compiler::Source { 0.5 } else { 0.125 };
        match ["_ambient", "_diffuse_light"].into_iter().find(|key| keys.has(key)) {
            Some(key) => self.valve_colour(keys, key),
            None if keys.has("light_energy") || keys.has("sky_energy") => Vec3A::ZERO,
            None if matches!(self.compiler, Compiler::HalfLife | Compiler::Source) => {
                self.valve_colour(keys, "_light") * share
            }
            None => Vec3A::ZERO,
        }
    }

    pub(super) fn valve(&self, lamp: &Lamp) -> Light {
        let keys = lamp.keys;
        let (mut light, [inner, outer]) = match self.compiler {
            Compiler::Source => (self.source(lamp), ["_inner_cone", "_cone"]),
            _ => (self.half_life(lamp), ["_cone", "_cone2"]),
        };
        let inner = keys.positive(&[inner]).unwrap_or(10.0);
        let outer = keys.positive(&[outer]).unwrap_or(inner).max(inner);
        let is_aimed = lamp.kind == Kind::Spot || (lamp.to_target.is_some() && self.compiler != Compiler::Source);
        if is_aimed && inner < 180.0 {
            light.cone = Some(cone(lamp.direction(), inner.min(90.0), outer.min(90.0)));
            light.effects.cone_exponent = keys.positive(&["_exponent"]).unwrap_or(1.0);
            light.effects.dims_off_axis = true;
        }
        light
    }

    fn half_life(&self, lamp: &Lamp) -> Light {
        let mut colour = self.valve_colour(lamp.keys, "_light");
        if colour == Vec3A::ZERO {
            colour = Vec3A::splat(if lamp.kind == Kind::Point { 300.0 } else { 500.0 } / FULL);
        }
        if !self.is_sun(lamp.keys, lamp.kind) {
            colour *= (colour.abs().max_element() * FULL).powi(2) / 10.0;
        }
        Light::new(lamp.position, colour, Falloff::Inverse([0.0, 0.0, self.units * self.units]))
    }

    fn source(&self, &Lamp { keys, position, .. }: &Lamp) -> Light {
        let (colour, units) = (self.valve_colour(keys, "_light"), self.units);
        let in_metres = |[a, b, c]: [f32; 3]| [a, b * units, c * units * units];
        let Some(half) = keys.positive(&["_fifty_percent_distance"]) else {
            let [a, b, c] =
                ["_constant_attn", "_linear_attn", "_quadratic_attn"].map(|key| keys.positive(&[key]).unwrap_or(0.0));
            let at_hundred = a + (b + c * 100.0) * 100.0;
            let terms = if at_hundred > 0.0 { in_metres([a, b, c]).map(|it| it / at_hundred) } else { [1.0, 0.0, 0.0] };
            return Light::new(position, colour, Falloff::Inverse(terms));
        };
        let end = keys.positive(&["_zero_percent_distance"]).filter(|&end| end > half).unwrap_or(half * 2.0);
        let [a, b, c] = terms_through(half, end);
        let mut light = Light::new(position, colour, Falloff::Inverse(in_metres([a, b.max(0.0), c.max(0.0)])));
        light.effects.fade = keys.0.flag("_hardfalloff").then_some([(0.75 * end + 0.25 * half) / units, end / units]);
        light
    }
}
