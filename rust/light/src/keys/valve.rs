//! The keys of Half-Life's and Source's compilers.

use glam::Vec3A;
use hammerite_map::Dialect;

use super::{FULL, Keys, Kind, Reader};
use crate::{Falloff, Light};

impl Reader<'_> {
    /// Reads a colour key. For a point light, the key gives the light at a distance of 100 units.
    pub(super) fn valve_colour(&self, keys: Keys, key: &str) -> Vec3A {
        let (colour, brightness) = keys.tinted(key).unwrap_or_default();
        if self.dialect == Dialect::Source { colour.powf(2.2) * brightness / 255.0 } else { colour * brightness / FULL }
    }

    pub(super) fn valve(&self, keys: Keys, position: Vec3A, kind: Kind) -> Light {
        let (mut colour, units) = (self.valve_colour(keys, "_light"), self.units);
        if self.dialect != Dialect::Source {
            if kind != Kind::Sun {
                colour *= (colour.abs().max_element() * FULL).powi(2) / 10.0;
            }
            return Light::new(position, colour, Falloff::Inverse([0.0, 0.0, units * units]));
        }
        let [a, b, c] =
            ["_constant_attn", "_linear_attn", "_quadratic_attn"].map(|key| keys.positive(&[key]).unwrap_or(0.0));
        let at_hundred = a + (b + c * 100.0) * 100.0;
        let terms = if at_hundred > 0.0 {
            [a, b * units, c * units * units].map(|it| it / at_hundred)
        } else {
            [1.0, 0.0, 0.0]
        };
        Light::new(position, colour, Falloff::Inverse(terms))
    }
}
