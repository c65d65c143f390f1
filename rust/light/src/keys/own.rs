//! Hammerite's own keys, which give the light that Godot's real-time lights give with them.

use glam::Vec3A;

use super::{Keys, Lamp};
use crate::colour::from_srgb;
use crate::{Cone, Falloff, Light};

/// A key that is missing is worked out from a compiler's keys, as the stock lights do it.
pub(super) fn light(&Lamp { keys, position, .. }: &Lamp, units: f32) -> Light {
    let (tint, full) = (keys.tinted("_light").or(keys.tinted("light")), if keys.has("_light") { 200.0 } else { 300.0 });
    let strength = tint.map_or(1.0, |(_, brightness)| brightness / full);
    let colour = match tint.filter(|(colour, _)| *colour != Vec3A::ONE && !keys.has("light_color")) {
        Some((colour, _)) => colour,
        None => keys.colour(&["light_color", "_color"]),
    };
    let reach = keys.number(&["range"]).unwrap_or(strength.abs() * 300.0).max(1e-3) / units;
    let energy = keys.number(&["light_energy"]).unwrap_or(strength);
    let mut light = Light::new(position, from_srgb(colour) * energy, Falloff::Godot { reach });
    (light.effects.is_linear, light.effects.is_mixed) = (true, keys.0.flag("mixed"));
    light
}

/// A `SpotLight3D` fades from its axis to its edge.
pub(super) fn cone(keys: Keys, direction: Vec3A) -> Cone {
    super::cone(direction, 0.0, keys.positive(&["spot_angle", "_cone"]).unwrap_or(45.0))
}

pub(super) fn sky(keys: Keys) -> Vec3A {
    from_srgb(keys.colour(&["sky_color"])) * keys.positive(&["sky_energy"]).unwrap_or(0.0)
}
