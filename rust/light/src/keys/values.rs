//! Reads numbers and colours from keys, and clamps them to safe ranges.

use glam::Vec3A;
use hammerite_map::value::{Kind, Value};
use hammerite_map::{Properties, parse_numbers};

/// Larger numbers are clamped to this.
const LARGEST: f64 = 1e6;
/// Smaller positive numbers are raised to this, so that a falloff never divides by zero.
const SMALLEST: f32 = 1e-6;

/// The keys of one entity.
#[derive(Clone, Copy)]
pub struct Keys<'a>(pub &'a Properties);

impl Keys<'_> {
    pub fn has(self, key: &str) -> bool {
        self.0.get(key).is_some_and(|value| !value.trim().is_empty())
    }

    pub fn numbers(self, key: &str) -> Vec<f32> {
        let numbers = self.0.get(key).and_then(parse_numbers).into_iter().flatten();
        numbers.map(|number| number.clamp(-LARGEST, LARGEST) as f32).collect()
    }

    /// Returns the number from the first of `keys` that has one.
    pub fn number(self, keys: &[&str]) -> Option<f32> {
        keys.iter().find_map(|key| self.numbers(key).first().copied())
    }

    pub fn positive(self, keys: &[&str]) -> Option<f32> {
        self.number(keys).filter(|&number| number > 0.0).map(|number| number.max(SMALLEST))
    }

    pub fn spawnflags(self) -> i64 {
        self.0.number("spawnflags").unwrap_or_default() as i64
    }

    /// A colour that is not spelled in numbers, such as `#ff8000`.
    fn coded(self, key: &str) -> Option<Vec3A> {
        let Ok(Value::Numbers(rgba)) = Kind::Color.parse(self.0.get(key)?) else { return None };
        Some(glam::DVec3::from_slice(rgba.get(..3)?).as_vec3a())
    }

    pub fn colour(self, keys: &[&str]) -> Vec3A {
        let read = |key: &&str| Some(Vec3A::from_slice(self.numbers(key).get(..3)?).max(Vec3A::ZERO));
        keys.iter()
            .find_map(|key| read(key).or_else(|| self.coded(key)))
            .map_or(Vec3A::ONE, |rgb| if rgb.max_element() > 1.0 { rgb / 255.0 } else { rgb })
    }

    /// `r g b brightness`, `r g b` or one grey value: a colour up to 1, and a brightness.
    pub fn tinted(self, key: &str) -> Option<(Vec3A, f32)> {
        match self.numbers(key)[..] {
            [] => self.coded(key).map(|rgb| (rgb, 255.0)),
            [r, g, b, brightness, ..] => Some((Vec3A::new(r, g, b).max(Vec3A::ZERO) / 255.0, brightness)),
            [r, g, b] => Some((Vec3A::new(r, g, b).max(Vec3A::ZERO) / 255.0, 255.0)),
            [brightness, ..] => Some((Vec3A::ONE, brightness)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_is_the_same_in_each_spelling() {
        for text in ["255 51 0", "1 0.2 0", "255, 51, 0", "#FF3300", " #ff3300 "] {
            let mut properties = Properties::default();
            properties.set("light_color", text);
            let colour = Keys(&properties).colour(&["_color", "light_color"]);
            assert!(colour.abs_diff_eq(Vec3A::new(1.0, 0.2, 0.0), 1e-6), "{text}: {colour}");
        }
    }
}
