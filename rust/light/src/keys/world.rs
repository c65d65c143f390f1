//! The keys of worldspawn: suns, the sky, minlight, dirt and bounces.

use glam::{DVec3, Vec3A};
use hammerite_map::orientation;
use hammerite_world::Space;

use super::{Compiler, Reader, quake3};
use crate::light::Bounce;
use crate::{Ambience, Dirt, Falloff, Light, Response};

/// The keys of each sun's brightness, colour and direction.
const SUNS: [[&[&str]; 3]; 2] = [
    [
        &["_sunlight", "_sun_light"],
        &["_sunlight_color", "_sun_color"],
        &["_sunlight_mangle", "_sun_mangle", "_sun_angle"],
    ],
    [&["_sun2"], &["_sun2_color"], &["_sun2_mangle"]],
];
/// Map units. In ericw-tools, bounced light gets no brighter within this distance of the face that it leaves.
const NEAREST_BOUNCE: f32 = 128.0;
/// The share of its light that a white face passes on in q3map2.
const QUAKE_3_BOUNCE: f32 = 0.55;

impl Reader<'_> {
    pub fn suns(&self) -> impl Iterator<Item = Light> {
        let world = self.world;
        SUNS.into_iter().filter_map(move |[levels, colours, mangles]| {
            let (tint, level) = levels.iter().find_map(|key| world.tinted(key)).filter(|it| it.1 != 0.0)?;
            let mangle = mangles.iter().find_map(|key| world.0.vector(key));
            let angles = mangle.map_or(DVec3::X * 90.0, |mangle| DVec3::new(-mangle.y, mangle.x, 0.0));
            let travel = Space::direction(orientation::from_angles(angles).x_axis).into();
            let colour = tint * world.colour(colours) * level * self.quake_unit();
            let radius = world.positive(&["_sunlight_penumbra"]).unwrap_or(0.0).min(60.0).to_radians().tan();
            let mut sun =
                Light { radius, wrap: self.wrap(world), ..Light::new(Vec3A::ZERO, colour, Falloff::Sun(travel)) };
            sun.effects.takes_dirt = self.takes_dirt(world, "_sunlight_dirt");
            Some(sun)
        })
    }

    pub fn ambience(&self, response: Response) -> Ambience {
        let (world, unit) = (self.world, self.quake_unit());
        let level = |keys: &[&str], colours: &[&str]| world.positive(keys).unwrap_or(0.0) * world.colour(colours);
        let minlight_unit = match self.compiler {
            Compiler::Quake => unit,
            Compiler::Quake2 => unit * super::FULL,
            Compiler::Quake3 => quake3::FULL.recip(),
            Compiler::HalfLife | Compiler::Source => 0.5,
        };
        let minlight = level(&["_minlight", "light"], &["_minlight_color", "_mincolor"]) * minlight_unit;
        let (minlight, ambient) = match self.compiler {
            Compiler::Quake3 => {
                let [least, added] =
                    [&["_minlight"][..], &["_ambient", "ambient"]].map(|keys| level(keys, &["_color"]));
                (least * minlight_unit, added * minlight_unit)
            }
            // Worldspawn's key counts only for its own faces.
            Compiler::HalfLife | Compiler::Source => (Vec3A::ZERO, Vec3A::ZERO),
            _ if world.0.flag("_addmin") => (Vec3A::ZERO, minlight),
            _ => (minlight.max(level(&["_ambient"], &["_minlight_color", "_mincolor"]) * unit), Vec3A::ZERO),
        };
        let surface_scale = |key: &str| world.number(&[key]).map_or(0.65, |scale| scale.max(0.0)) * unit;
        let mut ambience = Ambience {
            minlight,
            minlight_unit: if world.0.flag("_addmin") { 0.0 } else { minlight_unit },
            ambient,
            dirt: Dirt {
                depth: world.positive(&["_dirtdepth"]).unwrap_or(128.0) / self.units,
                scale: world.positive(&["_dirtscale"]).unwrap_or(1.0),
                gain: world.positive(&["_dirtgain"]).unwrap_or(1.0),
                shades_indirect: self.takes_dirt(world, "_sunlight2_dirt"),
                shades_minlight: self.takes_dirt(world, "_minlight_dirt"),
            },
            bounce: self.bounce(response),
            surface_light_units: [surface_scale("_surflightscale"), surface_scale("_surflightskyscale"), unit],
            response,
            ..Ambience::default()
        };
        let upper = level(&["_sunlight2"], &["_sunlight2_color", "_sunlight_color2"]);
        let lower = level(&["_sunlight3"], &["_sunlight3_color", "_sunlight_color3"]);
        ambience.add_dome(0, upper * unit, self.wrap(world));
        ambience.add_dome(1, lower * unit, self.wrap(world));
        ambience
    }

    fn bounce(&self, response: Response) -> Bounce {
        let number = |key: &str, default: f32| self.world.number(&[key]).map_or(default, |it| it.clamp(0.0, 16.0));
        let count = self.world.number(&["_bounce"]).map(|count| count as u32);
        let (scale, colour_share) = match self.compiler {
            Compiler::Quake if response == Response::Squared => (1.0, 0.0),
            Compiler::Quake2 if response == Response::Squared => (0.85, 0.5),
            Compiler::Quake3 => {
                return Bounce { count, scale: number("_bouncescale", QUAKE_3_BOUNCE), ..Bounce::default() };
            }
            _ => return Bounce { count, scale: number("_bouncescale", 1.0), ..Bounce::default() },
        };
        Bounce {
            count,
            // ericw-tools divides by 2 where a diffuse surface divides by pi.
            scale: number("_bouncescale", scale) * std::f32::consts::FRAC_PI_2,
            colour_share: number("_bouncecolorscale", colour_share).min(1.0),
            nearest: NEAREST_BOUNCE / self.units,
        }
    }
}
