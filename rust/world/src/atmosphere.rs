//! What worldspawn says of the fog, the sky and how clear the liquids are.

use glam::Vec3;
use hammerite_map::{GameRules, parse_numbers, texture};
use hammerite_rules::{FogCurve, Table};

use crate::look::{first_number, to_byte};
use crate::rules::Contents;
use crate::{Space, TextureInfo, Textures};

/// Fog in the terms of Godot's depth fog: `smoothstep(begin, end, distance) ^ curve * max_density`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// In sRGB.
    pub colour: Vec3,
    /// Metres.
    pub begin: f32,
    pub end: f32,
    pub curve: f32,
    pub max_density: f32,
    /// How far it covers the sky, from 0 to 1.
    pub sky_share: f32,
}

/// Metres. Larger distances are clamped to this.
const FARTHEST: f32 = 1e6;

/// The games mix fog in screen colours, and Godot mixes linear light, in which a little bright fog looks like a lot.
/// Returns the power of the fog's share with which a dim wall in half fog looks as it does in the games.
fn screen_power(colour: Vec3) -> f32 {
    const WALL: f32 = 0.2;
    let fog = colour.element_sum() / 3.0;
    let [wall, mixed, fog] = [WALL, (WALL + fog) / 2.0, fog].map(|shown| shown.powf(2.2));
    if (fog - wall).abs() < 1e-3 { 1.0 } else { -((mixed - wall) / (fog - wall)).log2() }
}

impl Fog {
    /// `curve` is that of the fog in screen colours.
    fn new(colour: Vec3, [begin, end]: [f32; 2], curve: f32, max_density: f32) -> Option<Self> {
        let is_valid = colour.is_finite() && !begin.is_nan() && !end.is_nan() && max_density > 0.0;
        is_valid.then(|| {
            let (colour, begin) = (colour.clamp(Vec3::ZERO, Vec3::ONE), begin.clamp(-FARTHEST, FARTHEST));
            let (power, end) = (screen_power(colour), end.min(FARTHEST).max(begin + 0.1));
            let max_density = max_density.min(1.0).powf(power);
            Self { colour, begin, end, curve: curve * power, max_density, sky_share: 0.0 }
        })
    }

    /// Fog that thickens evenly between two distances in metres, as Source's does. `None` if it would not show.
    pub fn linear(colour: Vec3, start: f32, end: f32, max_density: f32) -> Option<Self> {
        // A smooth step that is a little wider than the line stays close to it.
        let margin = (end - start).clamp(0.0, FARTHEST) * 0.08;
        Self::new(colour, [start - margin, end + margin], 1.0, max_density)
    }

    fn over_sky(self, share: f32) -> Self {
        Self { sky_share: share.powf(screen_power(self.colour)), ..self }
    }

    /// Reads a density and a colour. DarkPlaces, which plays Quake 3's maps, adds an opacity and a start.
    fn of_key(text: &str, rules: GameRules, space: Space) -> Option<Self> {
        let numbers: Vec<f32> = parse_numbers(text)?.iter().map(|&number| number as f32).collect();
        let (density, unit) = (*numbers.first().filter(|&&it| it > 0.0)?, space.units_per_meter.recip() as f32);
        let colour = numbers.get(1..4).map_or(Vec3::splat(0.3), Vec3::from_slice);
        let colour = if colour.max_element() > 1.0 { colour / 255.0 } else { colour };
        if Table::of(rules).looks.fog == FogCurve::Exponential {
            // These numbers fit `1 - exp(-0.004 * density * distance)`.
            let start = numbers.get(5).map_or(0.0, |start| start * unit);
            let end = start + 3.6 / (0.004 * density) * unit;
            return Self::new(colour, [start, end], 0.36, numbers.get(4).copied().unwrap_or(1.0));
        }
        // And these fit Quakespasm's `1 - exp(-(density / 64 * distance)²)`.
        Self::new(colour, [0.0, 1.75 * 64.0 / density * unit], 0.92, 1.0)
    }
}

/// The opacities of water, lava, slime and teleporters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LiquidOpacities(pub [u8; 4]);

impl Default for LiquidOpacities {
    fn default() -> Self {
        Self([u8::MAX; 4])
    }
}

impl LiquidOpacities {
    pub fn of(self, liquid: &TextureInfo) -> u8 {
        let [water, lava, slime, teleporter] = self.0;
        let traits = liquid.flags.map_or(liquid.traits, |flags| liquid.traits.with_flags(flags).0);
        match traits.contents {
            Contents::Lava => lava,
            Contents::Slime => slime,
            _ if texture::key(&liquid.name).rsplit('/').next().is_some_and(|it| it.starts_with("#tele")) => teleporter,
            _ => water,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SkyName {
    pub name: String,
    /// Whether the map names none, and this is the one that its game would show.
    pub is_default: bool,
}

impl SkyName {
    /// `text` gives the value of one of worldspawn's keys. Without such a key, a shader may name the sky.
    pub fn of<'a>(text: impl Fn(&str) -> Option<&'a str>, rules: GameRules, textures: &Textures) -> Option<Self> {
        let keys = ["sky", "_sky", "skyname", "_skyname", "_skybox", "skybox", "qlsky"];
        let named = keys.into_iter().filter_map(text).map(str::trim).find(|name| !name.is_empty());
        let named = named.or_else(|| textures.drawn_definitions().find_map(|(_, it)| it.skybox.as_deref()));
        let default = Table::of(rules).looks.default_sky;
        Some(Self { name: named.or(default)?.to_owned(), is_default: named.is_none() })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Atmosphere {
    pub fog: Option<Fog>,
    pub liquids: LiquidOpacities,
}

impl Atmosphere {
    /// `text` gives the value of one of worldspawn's keys.
    pub fn of<'a>(text: impl Fn(&str) -> Option<&'a str>, rules: GameRules, space: Space) -> Self {
        // Quake's ports read each key with or without its underscore.
        let either = |key: &str| text(key).filter(|it| !it.trim().is_empty()).or_else(|| text(&key[1..]));
        let opacity = |key| either(key).and_then(first_number).filter(|&alpha| alpha > 0.0).map(to_byte);
        let water = opacity("_wateralpha").unwrap_or(u8::MAX);
        let [lava, slime, teleporter] =
            ["_lavaalpha", "_slimealpha", "_telealpha"].map(|key| opacity(key).unwrap_or(water));
        let sky_share = either("_skyfog").and_then(first_number).map_or(0.5, |share| share.clamp(0.0, 1.0) as f32);
        Self {
            fog: either("_fog").and_then(|it| Fog::of_key(it, rules, space)).map(|fog| fog.over_sky(sky_share)),
            liquids: LiquidOpacities([water, lava, slime, teleporter]),
        }
    }
}
