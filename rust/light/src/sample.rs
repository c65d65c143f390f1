//! The light at one point, in all of its layers.

use std::ops::{AddAssign, Mul};

use glam::{IVec3, Vec3A};

use crate::colour;
use crate::layer::Layer;
use crate::light::MIN_LIGHT;

/// Weaker light in a layer is dropped, which keeps the layers sparse.
const MIN_LAYER_LIGHT: f32 = MIN_LIGHT / 2.0;
/// A packed slope has this many steps in 1.
pub const SLOPE_STEPS: f32 = 64.0;
/// With a steeper slope, the far side of an ordinary bump would get less than no light.
pub const MAX_SLOPE: f32 = 1.5;

/// The light on a surface, and how it changes when the surface's normal is tilted.
#[derive(Clone, Copy, Default)]
pub struct Value {
    pub colour: Vec3A,
    /// The gradient of the sum of the colour's channels. It lies in the surface's plane.
    pub slope: Vec3A,
}

impl Value {
    #[inline]
    pub fn flat(colour: Vec3A) -> Self {
        Self { colour, slope: Vec3A::ZERO }
    }

    #[inline]
    pub fn pack(self) -> Packed {
        let colour = colour::pack(self.colour);
        if self.slope == Vec3A::ZERO || colour == 0 {
            return Packed { colour, slope: 0 };
        }
        let steps = (self.slope / self.colour.element_sum()).clamp_length_max(MAX_SLOPE) * SLOPE_STEPS;
        let IVec3 { x, y, z } = (steps + 128.5).as_ivec3() - 128;
        Packed { colour, slope: u32::from_le_bytes([x as u8, y as u8, z as u8, 0]) }
    }
}

impl AddAssign for Value {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.colour += other.colour;
        self.slope += other.slope;
    }
}

impl Mul<f32> for Value {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self { colour: self.colour * factor, slope: self.slope * factor }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Packed {
    /// In the format of [`colour::pack`].
    pub colour: u32,
    /// A signed byte for each axis, as a share of the light.
    pub slope: u32,
}

impl Packed {
    #[inline]
    pub fn unpack(self) -> Value {
        let colour = colour::unpack(self.colour);
        if self.slope == 0 {
            return Value::flat(colour);
        }
        Value { colour, slope: self.steps() * (colour.element_sum() / SLOPE_STEPS) }
    }

    #[inline]
    fn steps(self) -> Vec3A {
        let [x, y, z, _] = self.slope.to_le_bytes();
        Vec3A::new((x as i8).into(), (y as i8).into(), (z as i8).into())
    }

    /// Whether the two differ by more than the share `tolerance`. Darkness differs from any light.
    #[inline]
    fn differs(self, other: Self, tolerance: f32) -> bool {
        if self == other || self.colour == 0 || other.colour == 0 {
            return self != other;
        }
        let (a, b) = (colour::unpack(self.colour), colour::unpack(other.colour));
        (a - b).abs().max_element() > a.max_element() * tolerance + MIN_LIGHT / 8.0
            || (self.steps() - other.steps()).abs().max_element() > 1.0
    }
}

/// The steady light at a point, and its other layers in order.
#[derive(Clone, Default)]
pub struct Sample {
    pub steady: Packed,
    pub layers: Box<[(Layer, Packed)]>,
}

/// A [`Sample`] that is stored elsewhere.
#[derive(Clone, Copy, Default)]
pub struct SampleRef<'a> {
    pub steady: Packed,
    pub layers: &'a [(Layer, Packed)],
}

impl Sample {
    pub fn as_ref(&self) -> SampleRef<'_> {
        SampleRef { steady: self.steady, layers: &self.layers }
    }
}

impl SampleRef<'_> {
    #[inline]
    pub fn differs(self, other: SampleRef, tolerance: f32) -> bool {
        self.steady.differs(other.steady, tolerance)
            || self.layers.len() != other.layers.len()
            || self.layers.iter().zip(other.layers).any(|(a, b)| a.0 != b.0 || a.1.differs(b.1, tolerance))
    }
}

/// Adds up the light at a point.
#[derive(Clone, Default)]
pub struct Sum {
    pub steady: Value,
    /// Sorted, with one of `values` for each.
    layers: Vec<Layer>,
    values: Vec<Value>,
}

impl Sum {
    #[inline]
    pub fn add(&mut self, layer: Layer, value: Value) {
        if layer == Layer::STEADY { self.steady += value } else { self.add_to_layer(layer, value) }
    }

    fn add_to_layer(&mut self, layer: Layer, value: Value) {
        match self.layers.binary_search(&layer) {
            Ok(index) => self.values[index] += value,
            Err(index) => {
                self.layers.insert(index, layer);
                self.values.insert(index, value);
            }
        }
    }

    /// Adds what `change` makes of the light in each layer of `sample`.
    #[inline]
    pub fn add_sample(&mut self, sample: SampleRef, change: impl Fn(Value) -> Value) {
        self.steady += change(sample.steady.unpack());
        for &(layer, packed) in sample.layers {
            self.add_to_layer(layer, change(packed.unpack()));
        }
    }

    /// Adds the light of each layer of `sample` to the layer that `change` gives for it, if any.
    pub fn add_in_layers(&mut self, sample: SampleRef, change: impl Fn(Layer) -> Option<Layer>) {
        for &(layer, packed) in [(Layer::STEADY, sample.steady)].iter().chain(sample.layers) {
            change(layer).into_iter().for_each(|layer| self.add(layer, packed.unpack()));
        }
    }

    /// Multiplies each layer by `colour`, and forgets its direction.
    pub fn tint(&mut self, colour: Vec3A) {
        for value in self.values.iter_mut().chain([&mut self.steady]) {
            *value = Value::flat(value.colour * colour);
        }
    }

    /// Returns the sum, and starts a new one.
    #[inline]
    pub fn take(&mut self) -> Sample {
        let steady = std::mem::take(&mut self.steady).pack();
        if self.layers.is_empty() {
            return Sample { steady, layers: Box::default() };
        }
        let layers = self.layers.drain(..).zip(self.values.drain(..));
        let lit = layers.filter(|(_, value)| value.colour.max_element() >= MIN_LAYER_LIGHT);
        let packed: smallvec::SmallVec<[_; 16]> = lit.map(|(layer, value)| (layer, value.pack())).collect();
        Sample { steady, layers: packed.as_slice().into() }
    }
}
