//! Colours in 32 bits: nine for each channel, and a shared exponent. Godot calls it RGBE9995.

use glam::{UVec3, Vec3A};

pub const BRIGHTEST: f32 = 65_408.0;
/// The exponent's bias of 15, plus the nine bits of the mantissa.
pub const BIAS: u32 = 24;

#[inline]
pub fn pack(colour: Vec3A) -> u32 {
    // Written so that a NaN becomes 0.
    let colour = Vec3A::select(colour.cmpgt(Vec3A::ZERO), colour, Vec3A::ZERO).min(Vec3A::splat(BRIGHTEST));
    // Half of the last bit is added first, in case rounding carries into the exponent.
    let exponent = ((colour.max_element().to_bits() + (1 << 14)) >> 23).max(111) - 111;
    let UVec3 { x, y, z } = (colour * f32::from_bits((127 + BIAS - exponent) << 23) + 0.5).as_uvec3();
    x | y << 9 | z << 18 | exponent << 27
}

#[inline]
pub fn unpack(bits: u32) -> Vec3A {
    UVec3::new(bits & 511, bits >> 9 & 511, bits >> 18 & 511).as_vec3a()
        * f32::from_bits((127 - BIAS + (bits >> 27)) << 23)
}

pub fn from_srgb(colour: Vec3A) -> Vec3A {
    colour.map(|c| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) })
}
