//! Eight colours side by side, so that each step takes a few vector instructions for all of them.

use glam::{Mat4, UVec4, Vec3A, Vec4};

use crate::chart_light::LANES;
use crate::colour::{BIAS, BRIGHTEST};
use crate::sample::{MAX_SLOPE, SLOPE_STEPS, Value};
use crate::{Bake, Response};

/// A bundle in each layer of a slice: its colours, and then its slopes in the order that Godot reads them.
pub type Texels = [[u32; LANES]; 4];

/// Adding this to a smaller number leaves that number, rounded, in the low bits.
const ROUNDING_BIAS: f32 = (1 << 23) as f32;

/// The reds, greens and blues of four colours, or the coordinates of four slopes.
#[derive(Clone, Copy, Default)]
struct Four(Vec4, Vec4, Vec4);

/// Each half has four colours and their slopes, as in [`Value`].
#[derive(Clone, Copy, Default)]
pub struct Bundle([(Four, Four); 2]);

#[inline(always)]
fn to_bits(floats: Vec4) -> UVec4 {
    let [x, y, z, w] = floats.to_array();
    UVec4::new(x.to_bits(), y.to_bits(), z.to_bits(), w.to_bits())
}

/// Returns 2 to the power of each exponent minus 127.
#[inline(always)]
fn powers(exponents: UVec4) -> Vec4 {
    let UVec4 { x, y, z, w } = exponents << 23_u32;
    Vec4::new(f32::from_bits(x), f32::from_bits(y), f32::from_bits(z), f32::from_bits(w))
}

/// Rounds down numbers under 512. A cast would check the range of each lane separately.
#[inline(always)]
fn floor(small: Vec4) -> UVec4 {
    let nearest = small + ROUNDING_BIAS;
    to_bits(Vec4::select((nearest - ROUNDING_BIAS).cmpgt(small), nearest - 1.0, nearest)) & 511
}

impl Four {
    fn of(vectors: [Vec3A; 4]) -> Self {
        let [x, y, z] = [0, 1, 2].map(|axis| Vec4::from(vectors.map(|vector| vector[axis])));
        Self(x, y, z)
    }

    #[inline(always)]
    fn unpack(bits: UVec4, factor: f32) -> Self {
        let scale = powers((bits >> 27_u32) + (127 - BIAS)) * factor;
        let channel = |shift: u32| (bits >> shift & 511).as_ivec4().as_vec4() * scale;
        Self(channel(0), channel(9), channel(18))
    }

    #[inline(always)]
    fn unpack_slopes(bits: UVec4, light: Vec4) -> Self {
        let axis = |shift: u32| ((bits << shift).as_ivec4() >> 24_u32).as_vec4() * light * (1.0 / SLOPE_STEPS);
        Self(axis(24), axis(16), axis(8))
    }

    #[inline(always)]
    fn add(&mut self, other: Self) {
        *self = Self(self.0 + other.0, self.1 + other.1, self.2 + other.2);
    }

    #[inline(always)]
    fn total(self) -> Vec4 {
        self.0 + self.1 + self.2
    }

    /// Godot adds `8 (texel - 0.5) normal` to 1, and multiplies the colour by that. `light` is the total of each colour.
    #[inline(always)]
    fn pack_slopes(self, light: Vec4, gain: f32) -> [UVec4; 3] {
        /// With this exponent, a mantissa of 256 is 0.5.
        const EXPONENT: u32 = 15 << 27;
        let length = (self.0 * self.0 + self.1 * self.1 + self.2 * self.2).sqrt();
        let scale = 64.0 / (light / gain).max(length / MAX_SLOPE).max(Vec4::splat(1e-12));
        [self.1, self.2, self.0].map(|slope| {
            let mantissa = floor(slope * scale + 256.5);
            mantissa | mantissa << 9_u32 | mantissa << 18_u32 | EXPONENT
        })
    }

    #[inline(always)]
    fn squared(self) -> Self {
        let cap = 2.0 / self.0.max(self.1).max(self.2).max(Vec4::splat(2.0));
        let [red, green, blue] = [self.0, self.1, self.2].map(|channel| channel.max(Vec4::ZERO) * cap);
        Self(red * red, green * green, blue * blue)
    }

    #[inline(always)]
    fn pack(self) -> UVec4 {
        // Written so that a NaN becomes 0.
        let limit = |it: Vec4| Vec4::select(it.cmpgt(Vec4::ZERO), it, Vec4::ZERO).min(Vec4::splat(BRIGHTEST));
        let (red, green, blue) = (limit(self.0), limit(self.1), limit(self.2));
        let brightest = red.max(green).max(blue).max(powers(UVec4::splat(111)));
        let exponent = ((to_bits(brightest) + (1 << 14)) >> 23_u32) - 111;
        let scale = powers(127 + BIAS - exponent);
        floor(red * scale + 0.5)
            | floor(green * scale + 0.5) << 9_u32
            | floor(blue * scale + 0.5) << 18_u32
            | exponent << 27_u32
    }

    #[inline(always)]
    fn vectors(self) -> [Vec3A; 4] {
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(self.0, self.1, self.2, Vec4::ZERO).transpose();
        [Vec3A::from_vec4(x_axis), Vec3A::from_vec4(y_axis), Vec3A::from_vec4(z_axis), Vec3A::from_vec4(w_axis)]
    }
}

#[inline(always)]
fn joined([a, b]: [UVec4; 2]) -> [u32; LANES] {
    [a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w]
}

impl Bundle {
    pub fn of(values: [Value; LANES]) -> Self {
        let four =
            |first: usize, part: fn(Value) -> Vec3A| Four::of(std::array::from_fn(|lane| part(values[first + lane])));
        Self([0, 4].map(|first| (four(first, |it| it.colour), four(first, |it| it.slope))))
    }

    /// The colours and the slopes are those of [`crate::sample::Packed`].
    #[inline(always)]
    pub fn add(&mut self, colours: &[u32; LANES], slopes: Option<&[u32; LANES]>, factor: f32) {
        for (half, (colour, slope)) in self.0.iter_mut().enumerate() {
            let added = Four::unpack(UVec4::from_slice(&colours[half * 4..]), factor);
            colour.add(added);
            if let Some(slopes) = slopes {
                slope.add(Four::unpack_slopes(UVec4::from_slice(&slopes[half * 4..]), added.total()));
            }
        }
    }

    /// Applies [`Response::linear`] and [`crate::colour::pack`] to each colour.
    #[inline(always)]
    fn packed_colours(&self, response: Response) -> [u32; LANES] {
        let [(a, _), (b, _)] = self.0;
        joined(if response == Response::Linear {
            [a.pack(), b.pack()]
        } else {
            [a.squared().pack(), b.squared().pack()]
        })
    }

    #[inline(always)]
    pub fn texels(&self, bake: &Bake) -> Texels {
        let mut texels = [self.packed_colours(bake.response); 4];
        if bake.is_directional {
            let gain = if bake.response == Response::Linear { 1.0 } else { 2.0 };
            let [a, b] = [0, 1].map(|half| self.0[half].1.pack_slopes(self.0[half].0.total(), gain));
            (texels[1], texels[2], texels[3]) = (joined([a[0], b[0]]), joined([a[1], b[1]]), joined([a[2], b[2]]));
        }
        texels
    }

    #[inline(always)]
    pub fn colours(&self) -> [Vec3A; LANES] {
        let ([a, b, c, d], [e, f, g, h]) = (self.0[0].0.vectors(), self.0[1].0.vectors());
        [a, b, c, d, e, f, g, h]
    }

    pub fn values(&self) -> [Value; LANES] {
        let (colours, slopes) = (self.colours(), self.0.map(|(_, slopes)| slopes.vectors()));
        std::array::from_fn(|lane| Value { colour: colours[lane].max(Vec3A::ZERO), slope: slopes.as_flattened()[lane] })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::colour;

    proptest! {
        #[test]
        fn each_lane_is_mixed_as_one_colour_would_be(
            terms in prop::collection::vec((any::<[u32; LANES]>(), prop_oneof![Just(0f32), Just(1.0), Just(-1.0), 1e-3f32..1024.0]), 0..4),
            response in prop_oneof![Just(Response::Linear), Just(Response::Squared)],
        ) {
            let mut sum = Bundle::default();
            terms.iter().for_each(|(light, modulation)| sum.add(light, None, *modulation));
            for (lane, found) in sum.packed_colours(response).into_iter().enumerate() {
                let one = terms.iter().map(|(light, modulation)| colour::unpack(light[lane]) * *modulation).sum();
                prop_assert_eq!(found, colour::pack(response.linear(one)));
            }
        }
    }
}
