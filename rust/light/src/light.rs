//! Lights, their falloff, and the ambient light of a map.

use glam::Vec3A;
use serde::{Deserialize, Serialize};

/// Less light than this is not worth a ray.
pub(crate) const MIN_LIGHT: f32 = 1.0 / 1024.0;
/// A surface that is parallel to the light, to within this cosine, still faces it.
const GRAZING: f32 = 1e-4;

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
    /// The key of its switch, or 0 for a light that is never modulated.
    #[serde(skip)]
    pub switch: u64,
    /// Saved bakes know a light by a hash of the other fields.
    #[serde(skip)]
    pub effects: Effects,
}

/// What only some lights do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Effects {
    /// Whether a real-time light gives its direct part, so that only its bounce is baked.
    pub is_mixed: bool,
    /// Whether its formula gives linear light, even in a map whose sum is squared.
    pub is_linear: bool,
    pub takes_dirt: bool,
    /// The share of its light that bounces.
    pub bounce: f32,
    /// It gets no brighter within this many metres, which keeps its brightness finite.
    pub nearest: f32,
    /// The distances between which it fades out.
    pub fade: Option<[f32; 2]>,
    /// The cosine of its angle to a surface is multiplied by this, up to 1.
    pub cosine_gain: f32,
    /// The fringe of its cone is raised to this power.
    pub cone_exponent: f32,
    /// Whether it is multiplied by the cosine of the angle to its cone's axis.
    pub dims_off_axis: bool,
}

impl Default for Effects {
    fn default() -> Self {
        let (is_mixed, is_linear, takes_dirt, fade, dims_off_axis) = Default::default();
        let (bounce, cosine_gain, cone_exponent) = (1.0, 1.0, 1.0);
        Self { is_mixed, is_linear, takes_dirt, bounce, nearest: 0.03, fade, cosine_gain, cone_exponent, dims_off_axis }
    }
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
    /// Whether it darkens bounced light and the sky's. Each light says that for its direct part.
    pub shades_indirect: bool,
    pub shades_minlight: bool,
}

impl Dirt {
    /// Returns the share of the light that is left by an occlusion from 0 to 1.
    pub(crate) fn shade(&self, occlusion: f32) -> f32 {
        let gained = if self.gain == 1.0 { occlusion } else { occlusion.powf(self.gain) };
        1.0 - (gained * self.scale).min(1.0)
    }
}

/// How faces reflect light.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bounce {
    /// The number of bounces from the map's `_bounce` key.
    pub count: Option<u32>,
    pub scale: f32,
    /// How much of a face's albedo comes from its texture. The rest is a middle grey.
    pub colour_share: f32,
    /// Metres. Light from a nearer face is dimmed by the square of its distance over this.
    pub nearest: f32,
}

impl Default for Bounce {
    fn default() -> Self {
        Self { count: None, scale: 1.0, colour_share: 1.0, nearest: 0.0 }
    }
}

/// The light settings that apply to a whole map.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ambience {
    /// The light on a horizontal surface that sees only the upper half of the sky, and on one that sees only the lower
    /// half.
    pub sky: [Vec3A; 2],
    /// How much brighter each half is at its pole than at the horizon.
    pub sky_rise: [Vec3A; 2],
    pub minlight: Vec3A,
    /// The light that one unit of a brush entity's `_minlight` gives.
    pub minlight_unit: f32,
    /// Light that is added everywhere.
    pub ambient: Vec3A,
    pub dirt: Dirt,
    pub bounce: Bounce,
    /// The light that one unit of a Quake 2 face's value gives: from an ordinary face, from sky, and on the face itself.
    pub surface_light_units: [f32; 3],
    pub response: Response,
}

impl Default for Ambience {
    fn default() -> Self {
        let (sky, minlight, minlight_unit, ambient, bounce, surface_light_units, response) = Default::default();
        let dirt = Dirt { depth: 1.0, scale: 1.0, gain: 1.0, shades_indirect: false, shades_minlight: false };
        Self { sky, sky_rise: sky, minlight, minlight_unit, ambient, dirt, bounce, surface_light_units, response }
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
        let shown = sum.max(Vec3A::ZERO) * (2.0 / sum.max_element().max(2.0));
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
        let (cone, radius, wrap, is_minlight, switch, effects) = Default::default();
        Self { position, colour, falloff, cone, radius, wrap, is_minlight, switch, effects }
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
                let reach = if rest == 0.0 { 0.0 } else { 2.0 * rest / (b + (b * b + 4.0 * c * rest).sqrt()) };
                self.effects.fade.map_or(reach, |[_, end]| reach.min(end))
            }
            Falloff::Sun(_) => f32::INFINITY,
        }
    }

    #[inline]
    pub(crate) fn incidence(&self, point: Vec3A) -> Incidence {
        let way = self.position - point;
        let distance = way.length().max(1e-6);
        let (direction, d) = (way / distance, distance.max(self.effects.nearest));
        let intensity = match self.falloff {
            Falloff::Linear { reach } => (1.0 - distance / reach).max(0.0),
            Falloff::Godot { reach } => (1.0 - (distance / reach).powi(4)).max(0.0).powi(2) / d,
            Falloff::Inverse([a, b, c]) => self.effects.fade.map_or(1.0, |ends| fade(ends, d)) / (a + (b + c * d) * d),
            Falloff::Sun(travel) => return Incidence { direction: -travel, intensity: 1.0 },
        };
        Incidence { direction, intensity: intensity * self.cone.map_or(1.0, |cone| self.share_in(cone, -direction)) }
    }

    #[inline]
    fn share_in(&self, cone: Cone, travel: Vec3A) -> f32 {
        let cosine = travel.dot(cone.direction);
        let share = ((cosine - cone.outer) / (cone.inner - cone.outer)).clamp(0.0, 1.0);
        let share = if self.effects.cone_exponent == 1.0 { share } else { share.powf(self.effects.cone_exponent) };
        if self.effects.dims_off_axis { share * cosine.max(0.0) } else { share }
    }

    /// Returns the fraction of the light's colour that falls on a surface.
    #[inline]
    pub(crate) fn intensity_on(&self, incidence: Incidence, normal: Vec3A) -> f32 {
        let cosine = incidence.direction.dot(normal);
        if cosine > -GRAZING { incidence.intensity * self.angle_share(cosine) } else { 0.0 }
    }

    #[inline]
    fn angle_share(&self, cosine: f32) -> f32 {
        self.wrap + (1.0 - self.wrap) * (cosine * self.effects.cosine_gain).clamp(0.0, 1.0)
    }

    /// Returns the share by which the light on a surface grows as its normal is tilted, for each axis.
    #[inline]
    pub(crate) fn slope_on(&self, point: Vec3A, normal: Vec3A) -> Vec3A {
        let direction = match self.falloff {
            Falloff::Sun(travel) => -travel,
            _ => (self.position - point).normalize_or_zero(),
        };
        let cosine = direction.dot(normal);
        let slope = (direction - normal * cosine) * (1.0 - self.wrap) / self.angle_share(cosine).max(0.01);
        slope.clamp_length_max(crate::sample::MAX_SLOPE)
    }
}

/// Falls smoothly from 1 at `start` to 0 at `end`.
fn fade([start, end]: [f32; 2], distance: f32) -> f32 {
    let rest = ((end - distance) / (end - start).max(1e-6)).clamp(0.0, 1.0);
    rest.powi(3) * (rest * (rest * 6.0 - 15.0) + 10.0)
}
