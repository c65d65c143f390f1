//! Lights, their falloff, and the ambient light of a map.

use glam::Vec3A;
use serde::{Deserialize, Serialize};

/// Less light than this is not worth a ray.
pub(crate) const MIN_LIGHT: f32 = 1.0 / 1024.0;
/// Distances to a light are at least this many metres, which keeps its brightness finite.
const NEAREST: f32 = 0.03;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Light {
    pub position: Vec3A,
    /// The colour includes the strength. A negative colour subtracts light.
    pub colour: Vec3A,
    pub falloff: Falloff,
    pub cone: Option<Cone>,
    /// The radius that softens shadows, in metres. For a sun, it is the tangent of an angle.
    pub radius: f32,
    /// The fraction of the light that a surface receives regardless of its angle, as long as it faces the light.
    pub wrap: f32,
    /// Whether it is a local minlight, which raises darker luxels to its own level instead of adding to them.
    pub is_minlight: bool,
    /// 0 for a light that is never modulated.
    #[serde(skip)]
    pub layer: u16,
}

/// How light fades with the distance `d`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Falloff {
    /// `1 - d / reach`.
    Linear { reach: f32 },
    /// That of Godot's own lights: `(1 - (d / reach)⁴)² / d`.
    Godot { reach: f32 },
    /// `1 / (a + b d + c d²)`.
    Inverse([f32; 3]),
    /// A sun does not fade. The vector is the direction in which its light travels.
    Sun(Vec3A),
}

/// A spotlight's cone. The light is full within `inner`, and fades to nothing at `outer`. Both are cosines.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Cone {
    pub direction: Vec3A,
    pub inner: f32,
    pub outer: f32,
}

/// How the sum of the lights becomes the linear light on a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Response {
    #[default]
    Linear,
    /// Quake adds lights up as a screen shows them, to at most twice a texture's own colour.
    Squared,
}

/// Ambient occlusion.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Dirt {
    /// Metres.
    pub depth: f32,
    pub scale: f32,
    pub gain: f32,
}

/// The light settings that apply to a whole map.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ambience {
    /// The light on a horizontal surface that sees only the upper half of the sky, and on one that sees only the lower
    /// half.
    pub sky: [Vec3A; 2],
    /// How much brighter each half is at its pole than at the horizon.
    #[serde(skip)]
    pub sky_rise: [Vec3A; 2],
    pub minlight: Vec3A,
    pub dirt: Option<Dirt>,
    pub bounce_scale: f32,
    /// The number of bounces from the map's `_bounce` key.
    pub bounces: Option<u32>,
    pub response: Response,
}

impl Default for Ambience {
    fn default() -> Self {
        let (sky, response) = ([Vec3A::ZERO; 2], Response::Linear);
        Self { sky, sky_rise: sky, minlight: Vec3A::ZERO, dirt: None, bounce_scale: 1.0, bounces: None, response }
    }
}

impl Ambience {
    /// Adds a sky dome like that of ericw-tools, which has 65 suns that are denser toward the pole. `half` is 0 for the
    /// upper dome.
    pub(crate) fn add_dome(&mut self, half: usize, colour: Vec3A, wrap: f32) {
        /// The mean of those suns' cosines on a floor, and on a wall.
        const COSINES: [f32; 2] = [0.559, 0.238];
        /// How much less than half of a floor's light a wall receives, for each unit of `sky_rise`.
        const WALL_DEFICIT: f32 = 1.0 / 3.0 - 2.0 / (3.0 * std::f32::consts::PI);
        self.sky[half] += colour * (wrap + (1.0 - wrap) * COSINES[0]);
        self.sky_rise[half] += colour * (1.0 - wrap) * (COSINES[0] / 2.0 - COSINES[1]) / WALL_DEFICIT;
    }

    #[inline]
    pub(crate) fn sky_toward(&self, direction: Vec3A) -> Vec3A {
        let half = usize::from(direction.y < 0.0);
        // Two thirds is the mean height of a floor's rays.
        self.sky[half] + self.sky_rise[half] * (direction.y.abs() - 2.0 / 3.0)
    }
}

impl Response {
    #[inline]
    pub fn linear(self, sum: Vec3A) -> Vec3A {
        if self == Self::Linear {
            return sum;
        }
        let shown = sum * (2.0 / sum.max_element().max(2.0));
        shown * shown
    }

    /// The inverse of [`Self::linear`], for an albedo or an emission.
    pub(crate) fn summed(self, linear: Vec3A) -> Vec3A {
        if self == Self::Linear { linear } else { linear.map(f32::sqrt) }
    }
}

/// How a light arrives at a point.
#[derive(Clone, Copy)]
pub(crate) struct Incidence {
    pub direction: Vec3A,
    /// The fraction of the light's colour that reaches the point.
    pub intensity: f32,
}

impl Light {
    /// Returns an omnidirectional light with hard shadows.
    pub fn new(position: Vec3A, colour: Vec3A, falloff: Falloff) -> Self {
        Self { position, colour, falloff, cone: None, radius: 0.0, wrap: 0.0, is_minlight: false, layer: 0 }
    }

    pub(crate) fn strength(&self) -> f32 {
        self.colour.abs().max_element()
    }

    /// Returns the distance in metres beyond which the light is too faint to matter.
    pub(crate) fn reach(&self) -> f32 {
        match self.falloff {
            Falloff::Linear { reach } | Falloff::Godot { reach } => reach,
            Falloff::Inverse([a, b, c]) => {
                let rest = (self.strength() / MIN_LIGHT - a).max(0.0);
                if rest == 0.0 { 0.0 } else { 2.0 * rest / (b + (b * b + 4.0 * c * rest).sqrt()) }
            }
            Falloff::Sun(_) => f32::INFINITY,
        }
    }

    #[inline]
    pub(crate) fn incidence(&self, point: Vec3A) -> Incidence {
        let way = self.position - point;
        let distance = way.length().max(1e-6);
        let (direction, d) = (way / distance, distance.max(NEAREST));
        let intensity = match self.falloff {
            Falloff::Linear { reach } => (1.0 - distance / reach).max(0.0),
            Falloff::Godot { reach } => (1.0 - (distance / reach).powi(4)).max(0.0).powi(2) / d,
            Falloff::Inverse([a, b, c]) => 1.0 / (a + (b + c * d) * d),
            Falloff::Sun(travel) => return Incidence { direction: -travel, intensity: 1.0 },
        };
        let within =
            |cone: Cone| ((-direction.dot(cone.direction) - cone.outer) / (cone.inner - cone.outer)).clamp(0.0, 1.0);
        Incidence { direction, intensity: intensity * self.cone.map_or(1.0, within) }
    }

    /// Returns the fraction of the light's colour that falls on a surface.
    #[inline]
    pub(crate) fn intensity_on(&self, incidence: Incidence, normal: Vec3A) -> f32 {
        let cosine = incidence.direction.dot(normal);
        if cosine > 0.0 { incidence.intensity * (self.wrap + (1.0 - self.wrap) * cosine) } else { 0.0 }
    }
}
