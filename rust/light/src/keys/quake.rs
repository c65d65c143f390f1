//! The keys of Quake's compilers, on lights and on worldspawn.

use glam::{DVec3, Vec3A};
use hammerite_map::{Dialect, Entity, orientation};
use hammerite_world::Space;

use super::{FULL, Keys, Reader, cone};
use crate::{Ambience, Dirt, Falloff, Light};

impl Reader<'_> {
    /// Returns the light that one unit of Quake's brightness gives.
    fn quake_unit(&self) -> f32 {
        self.world.positive(&["_range"]).unwrap_or(0.5) / FULL
    }

    fn wrap(&self, keys: Keys) -> f32 {
        let scale = |keys: Keys| keys.number(&["_anglescale", "_anglesense"]).filter(|it| (0.0..=1.0).contains(it));
        1.0 - scale(keys).or(scale(self.world)).unwrap_or(if self.dialect == Dialect::Quake { 0.5 } else { 1.0 })
    }

    pub(super) fn quake(&self, entity: &Entity, position: Vec3A, direction: Vec3A) -> Light {
        let keys = Keys(&entity.properties);
        let (tint, level) =
            keys.tinted("light").or(keys.tinted("_light")).filter(|it| it.1 != 0.0).unwrap_or((Vec3A::ONE, 300.0));
        // `x` converts metres to the distance in Quake's formulas.
        let x = self.units * keys.positive(&["wait"]).unwrap_or(1.0) * self.world.positive(&["_dist"]).unwrap_or(1.0);
        let formula = keys.number(&["delay"]).unwrap_or(0.0) as i32;
        let is_quake3 = self.dialect == Dialect::Quake3 && !entity.properties.flag("_sun");
        let falloff = match formula {
            _ if is_quake3 => Falloff::Inverse([0.0, 0.0, self.units * self.units / 15_000.0]),
            1 => Falloff::Inverse([0.0, x / FULL, 0.0]),
            2 => Falloff::Inverse([0.0, 0.0, (x / FULL).powi(2)]),
            3 | 4 => Falloff::Inverse([1.0, 0.0, 0.0]),
            5 => Falloff::Inverse([1.0, 2.0 * x / FULL, (x / FULL).powi(2)]),
            _ => Falloff::Linear { reach: keys.positive(&["_falloff"]).map_or(level.abs() / x, |it| it / self.units) },
        };
        let colour = tint * keys.colour(&["_color"]) * level * self.quake_unit();
        let is_aimed =
            self.toward_target(entity).is_some() || keys.has("mangle") || entity.properties.flag("_surface_spotlight");
        // In Quake, `angle` is the full width of the cone.
        let half = match self.dialect {
            Dialect::Quake2 => keys.positive(&["_cone"]).unwrap_or(10.0),
            _ => keys.positive(&["angle"]).unwrap_or(40.0) / 2.0,
        };
        let cone = is_aimed.then(|| cone(direction, keys.positive(&["_softangle"]).map_or(half, |it| it / 2.0), half));
        let is_minlight = formula == 4;
        Light {
            cone,
            wrap: if is_minlight { 1.0 } else { self.wrap(keys) },
            is_minlight,
            ..Light::new(position, colour, falloff)
        }
    }

    pub fn sun(&self) -> Option<Light> {
        let (world, (tint, level)) = (self.world, self.world.tinted("_sunlight").filter(|it| it.1 != 0.0)?);
        let mangle = ["_sunlight_mangle", "_sun_mangle", "_sun_angle"].iter().find_map(|key| world.0.vector(key));
        let angles = mangle.map_or(DVec3::X * 90.0, |mangle| DVec3::new(-mangle.y, mangle.x, 0.0));
        let travel = Space::direction(orientation::from_angles(angles).x_axis).into();
        let colour = tint * world.colour(&["_sunlight_color", "_sun_color"]) * level * self.quake_unit();
        let radius = world.positive(&["_sunlight_penumbra"]).unwrap_or(0.0).min(60.0).to_radians().tan();
        Some(Light { radius, wrap: self.wrap(world), ..Light::new(Vec3A::ZERO, colour, Falloff::Sun(travel)) })
    }

    pub fn ambience(&self) -> Ambience {
        let (world, unit) = (self.world, self.quake_unit());
        let level =
            |keys: &[&str], colours: &[&str]| world.positive(keys).unwrap_or(0.0) * world.colour(colours) * unit;
        let dirt = world.0.flag("_dirt").then(|| Dirt {
            depth: world.positive(&["_dirtdepth"]).unwrap_or(128.0) / self.units,
            scale: world.positive(&["_dirtscale"]).unwrap_or(1.0),
            gain: world.positive(&["_dirtgain"]).unwrap_or(1.0),
        });
        let mut ambience = Ambience {
            minlight: level(&["_minlight", "light", "_ambient"], &["_minlight_color", "_mincolor"]),
            dirt,
            bounce_scale: world.number(&["_bouncescale"]).map_or(1.0, |scale| scale.clamp(0.0, 16.0)),
            bounces: world.number(&["_bounce"]).map(|count| count as u32),
            ..Ambience::default()
        };
        ambience.add_dome(0, level(&["_sunlight2"], &["_sunlight2_color", "_sunlight_color2"]), self.wrap(world));
        ambience.add_dome(1, level(&["_sunlight3"], &["_sunlight3_color", "_sunlight_color3"]), self.wrap(world));
        ambience
    }
}
