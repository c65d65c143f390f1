//! The keys of q3map and q3map2 on a light.

use glam::Vec3A;

use super::{Lamp, Reader, cone};
use crate::{Falloff, Light};

/// The brightness that shows a texture in its own colour, since the game multiplies its lightmaps by four.
pub(super) const FULL: f32 = 64.0;
/// An inverse-square light's key is multiplied by this.
const POINT_SCALE: f32 = 7500.0;
/// And a linear light's by this.
const LINEAR_SCALE: f32 = POINT_SCALE / 8000.0;
/// Map units. A light gets no brighter within this distance.
const NEAREST: f32 = 16.0;

const LINEAR: i64 = 1;
const NO_ANGLE: i64 = 2;
const KEEPS_COLOUR: i64 = 32;

impl Reader<'_> {
    pub(super) fn quake3(&self, lamp: &Lamp) -> Light {
        let (keys, units) = (lamp.keys, self.units);
        let level = keys.number(&["_light", "light"]).filter(|&level| level != 0.0).unwrap_or(300.0);
        let level = level * keys.positive(&["scale"]).unwrap_or(1.0);
        let mut tint = keys.colour(&["_color"]);
        if keys.spawnflags() & KEEPS_COLOUR == 0 && tint.max_element() > 0.0 {
            tint /= tint.max_element();
        }
        // That class lights only models.
        let colour = if keys.0.get("classname").is_some_and(|it| it.eq_ignore_ascii_case("lightJunior")) {
            Vec3A::ZERO
        } else {
            tint * level / FULL
        };
        let flags = if lamp.to_target.is_some() { 0 } else { keys.spawnflags() };
        let mut light = Light::new(lamp.position, colour, Falloff::Inverse([0.0, 0.0, units * units / POINT_SCALE]));
        if flags & LINEAR != 0 {
            let reach = level.abs() * LINEAR_SCALE / keys.positive(&["fade"]).unwrap_or(1.0) / units;
            (light.colour, light.falloff) = (colour * LINEAR_SCALE, Falloff::Linear { reach });
        }
        light.wrap = if flags & (LINEAR | NO_ANGLE) != 0 { 1.0 } else { 0.0 };
        light.effects.nearest = NEAREST / units;
        light.effects.cosine_gain = keys.positive(&["_anglescale"]).map_or(1.0, f32::recip);
        // The cone is `radius` wide at the target, and fades over 16 units on either side of that.
        light.cone = lamp.to_target.map(|way| {
            let radius = keys.positive(&["radius"]).unwrap_or(64.0);
            let [inner, outer] = [-16.0, 16.0].map(|margin| (radius + margin).atan2(way.length()).to_degrees());
            cone(lamp.direction(), inner, outer)
        });
        light
    }
}
