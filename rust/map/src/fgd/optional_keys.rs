//! The keys that a build reads without a type declaring them.
//!
//! None has a default, because TrenchBroom writes every default into a new entity, and most of these keys change the
//! result by being there.

use super::{Key, KeyKind};
use crate::GameRules;

/// Each key with its help.
type Table = [(&'static str, &'static str)];

const LOOK: &Table = &[
    ("alpha", "The opacity, from 0 to 1. A value of 0 stands for 1."),
    ("renderamt", "The opacity in a render mode other than Normal, from 0 to 255."),
    ("rendercolor", "The colour of the render mode Color. In a Source map it tints every mode."),
];

const FACE_LIGHT: &Table = &[
    ("_lightmapscale", "The size of its luxels, as a multiple of the level's."),
    ("_minlight", "The least baked light that it gets."),
    ("_minlight_color", "The colour of _minlight."),
    ("_shadow", "1 makes it cast a baked shadow, and -1 stops it."),
    ("_switchableshadow", "1 gives it a baked shadow that goes when it is hidden or removed."),
    ("_dirt", "-1 spares it the dirt."),
    ("_bounce", "-1 stops it from reflecting light."),
    ("_lightignore", "1 leaves it with its minlight alone."),
];

const LIGHT: &Table = &[
    ("light", "Quake's brightness. A bake reads the compilers' keys only without light_energy, range and mixed."),
    ("_light", "Half-Life's and Source's colour and brightness, as four numbers."),
    ("_color", "Quake's colour."),
    ("wait", "Quake: multiplies the distance, so a larger value gives a shorter reach."),
    (
        "delay",
        "Quake's falloff. 0: linear; 1: inverse; 2: inverse square; 3: none; 4: minlight; 5: soft inverse square.",
    ),
    ("_falloff", "Quake: the distance at which a linear light ends."),
    ("_anglescale", "Quake: how much the angle of a face dims the light, from 0 to 1."),
    ("_deviance", "Quake: the light's radius, which softens its shadows."),
    ("_dirt", "1 has dirt darken this light, and -1 spares it."),
    ("_bouncescale", "Multiplies this light's bounce."),
    ("target", "A compiler's light becomes a spotlight that points at this entity."),
    ("mangle", "Quake: the yaw, pitch and roll of a spotlight. A positive pitch shines up."),
    ("angle", "Quake: the full width of a spotlight's cone, in degrees."),
    ("_softangle", "Quake: the full width of the bright middle of the cone, in degrees."),
    ("pitch", "Half-Life and Source: replaces the pitch of the angles. A positive pitch shines up."),
    ("_cone", "Half the width of the cone, in degrees. In Half-Life it is the inner cone."),
    ("_cone2", "Half-Life: half the width of the outer cone, in degrees."),
    ("_inner_cone", "Source: half the width of the inner cone, in degrees."),
    ("_exponent", "Source: a larger value narrows the fringe of the cone."),
    ("_constant_attn", "Source: the constant term of the falloff."),
    ("_linear_attn", "Source: the linear term of the falloff."),
    ("_quadratic_attn", "Source: the quadratic term of the falloff."),
    ("_fifty_percent_distance", "Source: the distance at which the light is half as bright."),
    ("_zero_percent_distance", "Source: the distance at which the light has all but gone."),
    ("_hardfalloff", "Source: 1 ends the light at _zero_percent_distance."),
    ("scale", "Quake 3: multiplies the brightness."),
    ("fade", "Quake 3: a larger value shortens the reach of a linear light."),
    ("radius", "Quake 3: the radius of a spotlight's cone at its target."),
    ("_sun", "Quake: 1 makes the light a sun."),
    ("_sky", "Half-Life: 1 makes a spotlight a sun."),
    ("_sunlight2", "Quake: 1 makes the light a dome over the upper half of the sky."),
    ("_sunlight3", "Quake: 1 makes the light a dome over the lower half of the sky."),
    ("_surface", "Quake: copies the light over every face that has this texture."),
    ("_surface_offset", "Quake: how far those copies are in front of their faces."),
    ("_surface_spotlight", "Quake: 1 makes those copies spotlights that point out of their faces."),
];

const SUN: &Table = &[
    ("_ambient", "Source: the colour and brightness of the sky's light."),
    ("_diffuse_light", "Half-Life: the colour and brightness of the sky's light."),
    ("SunSpreadAngle", "Source: the sun's radius, in degrees."),
];

const WORLD: &Table = &[
    ("_sky", "The name of a sky of six images, without the suffixes rt, lf, ft, bk, up and dn."),
    ("_fog", "The fog's density, and its red, green and blue from 0 to 1, such as 0.03 0.5 0.5 0.6."),
    ("_skyfog", "How far the fog covers the sky, from 0 to 1. The default is 0.5."),
    ("_wateralpha", "The opacity of liquids, from 0 to 1."),
    ("_lavaalpha", "The opacity of lava, if it differs from that of water."),
    ("_slimealpha", "The opacity of slime, if it differs from that of water."),
    ("_telealpha", "The opacity of teleporters, if it differs from that of water."),
    ("_wad", "The WADs that hold the map's textures, separated by semicolons."),
    ("_phong_angle_concave", "The widest angle of a valley that is smoothed, if it differs from _phong_angle."),
    ("_vertex_merge_distance", "The distance within which corners are merged."),
    ("_cull_interior_faces", "1 removes the faces that the world's own brushes cover completely."),
    ("_lightmapscale", "The size of the world's luxels, as a multiple of the level's."),
    ("_light_gamma", "1 adds lights up linearly, and 2 as Quake does."),
    ("_minlight", "The least baked light anywhere."),
    ("_minlight_color", "The colour of _minlight."),
    ("_minlight_dirt", "1 has dirt darken the minlight, and -1 spares it."),
    ("_addmin", "1 adds the minlight to the other light."),
    ("_ambient", "Quake 2 and Quake 3: the ambient light."),
    ("_color", "Quake 3: the colour of _ambient and _minlight."),
    ("_sunlight", "The brightness of a sun that shines through sky faces."),
    ("_sunlight_color", "The colour of that sun."),
    ("_sunlight_mangle", "The yaw, pitch and roll of that sun. A pitch of -90 shines straight down."),
    ("_sunlight_penumbra", "The radius of the suns, in degrees."),
    ("_sunlight_dirt", "1 has dirt darken the suns, and -1 spares them."),
    ("_sun2", "The brightness of a second sun."),
    ("_sun2_color", "The colour of the second sun."),
    ("_sun2_mangle", "The yaw, pitch and roll of the second sun."),
    ("_sunlight2", "The brightness of the upper half of the sky."),
    ("_sunlight2_color", "The colour of the upper half of the sky."),
    ("_sunlight2_dirt", "1 has dirt darken the sky's light and bounced light, and -1 spares them."),
    ("_sunlight3", "The brightness of the lower half of the sky."),
    ("_sunlight3_color", "The colour of the lower half of the sky."),
    ("_dirt", "1 darkens corners."),
    ("_dirtdepth", "How far dirt reaches from a corner. The default is 128."),
    ("_dirtscale", "Multiplies the dirt."),
    ("_dirtgain", "The power that the dirt is raised to."),
    ("_bounce", "How many times light bounces."),
    ("_bouncescale", "Multiplies bounced light."),
    ("_bouncecolorscale", "Quake: how much a bounce takes on the colour of the texture, from 0 to 1."),
    ("_bouncestyled", "Quake: 1 has lights that switch or flicker bounce too."),
    ("_range", "Quake: multiplies the brightness of every light. The default is 0.5."),
    ("_dist", "Quake: multiplies the distance of every light."),
    ("_anglescale", "Quake: how much the angle of a face dims the light, from 0 to 1."),
    ("_surflightscale", "Quake 2: multiplies the light that faces give off."),
    ("_surflightskyscale", "Quake 2: multiplies the light that sky faces give off."),
];

/// The keys that some kind of entity takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionalKeys {
    /// Of drawn brush entities and props.
    Drawn,
    Light,
    /// What a sun has besides those of a light.
    Sun,
    World,
}

fn key(name: &str, kind: KeyKind, help: &str) -> Key {
    Key { name: name.into(), kind, label: name.into(), default: String::new(), help: help.into() }
}

fn choices<'a>(all: impl IntoIterator<Item = (&'a str, &'a str)>) -> KeyKind {
    KeyKind::Choices(all.into_iter().map(|(value, label)| (value.to_owned(), label.to_owned())).collect())
}

fn game_rules() -> Key {
    let labels = ["Hammerite", "Quake", "Quake 2", "Quake 3", "Half-Life", "Source"];
    let games = GameRules::NAMES.iter().map(|(name, _)| *name).zip(labels);
    let help = "The game whose flags, defaults and units the entities follow.";
    key(GameRules::KEY, choices([("", "Detect")].into_iter().chain(games)), help)
}

fn render_mode() -> Key {
    let modes =
        [("0", "Normal"), ("1", "Color"), ("2", "Texture"), ("4", "Solid"), ("5", "Additive"), ("10", "Not drawn")];
    key("rendermode", choices(modes), "How it is blended with what is behind it.")
}

impl OptionalKeys {
    pub fn keys(self) -> Vec<Key> {
        let (first, tables): (_, &[&Table]) = match self {
            Self::Drawn => (Some(render_mode()), &[LOOK, FACE_LIGHT]),
            Self::Light => (None, &[LIGHT]),
            Self::Sun => (None, &[SUN]),
            Self::World => (Some(game_rules()), &[WORLD]),
        };
        let plain = |&(name, help): &(&str, &str)| {
            key(name, if name == "target" { KeyKind::Target } else { KeyKind::Text }, help)
        };
        first.into_iter().chain(tables.iter().flat_map(|table| table.iter().map(plain))).collect()
    }
}
