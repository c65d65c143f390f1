//! Eight colours side by side, so that each step takes a few vector instructions for all of them.

use glam::{Mat4, UVec4, Vec3A, Vec4};

use crate::Response;
use crate::colour::{BIAS, BRIGHTEST};

pub const LANES: usize = 8;
/// Adding this to a smaller number leaves that number, rounded, in the low bits.
const ROUNDING_BIAS: f32 = (1 << 23) as f32;

/// The reds, greens and blues of four colours.
#[derive(Clone, Copy, Default)]
struct FourColours(Vec4, Vec4, Vec4);

#[derive(Clone, Copy, Default)]
pub struct Bundle(FourColours, FourColours);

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

impl FourColours {
    #[inline(always)]
    fn add(&mut self, bits: UVec4, modulation: f32) {
        let scale = powers((bits >> 27_u32) + (127 - BIAS)) * modulation;
        self.0 += (bits & 511).as_ivec4().as_vec4() * scale;
        self.1 += (bits >> 9_u32 & 511).as_ivec4().as_vec4() * scale;
        self.2 += (bits >> 18_u32 & 511).as_ivec4().as_vec4() * scale;
    }

    #[inline(always)]
    fn squared(self) -> Self {
        let cap = 2.0 / self.0.max(self.1).max(self.2).max(Vec4::splat(2.0));
        let (red, green, blue) = (self.0 * cap, self.1 * cap, self.2 * cap);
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
    fn colours(self) -> [Vec3A; 4] {
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(self.0, self.1, self.2, Vec4::ZERO).transpose();
        [Vec3A::from_vec4(x_axis), Vec3A::from_vec4(y_axis), Vec3A::from_vec4(z_axis), Vec3A::from_vec4(w_axis)]
    }
}

impl Bundle {
    /// `light` holds colours in the format of [`crate::colour::pack`].
    #[inline(always)]
    pub fn add(&mut self, light: &[u32; LANES], modulation: f32) {
        self.0.add(UVec4::from_slice(&light[..4]), modulation);
        self.1.add(UVec4::from_slice(&light[4..]), modulation);
    }

    /// Applies [`Response::linear`] to each colour.
    #[inline(always)]
    pub fn linear(self, response: Response) -> Self {
        match response {
            Response::Linear => self,
            Response::Squared => Self(self.0.squared(), self.1.squared()),
        }
    }

    /// Applies [`crate::colour::pack`] to each colour.
    #[inline(always)]
    pub fn pack(self) -> [u32; LANES] {
        let (a, b) = (self.0.pack(), self.1.pack());
        [a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w]
    }

    #[inline(always)]
    pub fn colours(self) -> [Vec3A; LANES] {
        let ([a, b, c, d], [e, f, g, h]) = (self.0.colours(), self.1.colours());
        [a, b, c, d, e, f, g, h]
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
            terms in prop::collection::vec((any::<[u32; LANES]>(), prop_oneof![Just(0f32), Just(1.0), 1e-3f32..1024.0]), 0..4),
            response in prop_oneof![Just(Response::Linear), Just(Response::Squared)],
        ) {
            let mut sum = Bundle::default();
            terms.iter().for_each(|(light, modulation)| sum.add(light, *modulation));
            for (lane, found) in sum.linear(response).pack().into_iter().enumerate() {
                let one = terms.iter().map(|(light, modulation)| colour::unpack(light[lane]) * *modulation).sum();
                prop_assert_eq!(found, colour::pack(response.linear(one)));
            }
        }
    }
}
