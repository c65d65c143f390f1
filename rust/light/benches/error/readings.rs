//! The light at points all over a level's faces, so that texels which are never shown do not count.

use glam::{Vec2, Vec3};

/// Square map units for each point, at most: a quarter of a luxel.
const AREA: f32 = 64.0;

/// For each point, the area that it stands for and its light.
#[derive(Default)]
pub struct Readings(Vec<(f64, f64)>);

impl Readings {
    /// Filters `texels` bilinearly over a triangle. Their centres are at whole `coords`.
    pub fn add(&mut self, [a, b, c]: [Vec3; 3], coords: [Vec2; 3], texels: &[f32], width: usize) {
        let (area, last) =
            ((b - a).cross(c - a).length() / 2.0, Vec2::new(width as f32, (texels.len() / width) as f32) - 1.0);
        let count = (area / AREA).ceil();
        for number in 0..count as u32 {
            let (out, across) = (((number as f32 + 0.5) / count).sqrt(), (0.5 + number as f32 * 0.618_034).fract());
            let at = coords[0].lerp(coords[1].lerp(coords[2], across), out);
            let term = |step: Vec2| {
                let texel = (at.floor() + step).clamp(Vec2::ZERO, last);
                texels[texel.y as usize * width + texel.x as usize]
                    * (1.0 - (at - at.floor() - step).abs()).element_product()
            };
            let light: f32 = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(term).iter().sum();
            self.0.push(((area / count).into(), light.into()));
        }
    }

    /// Returns the cells of a table row. `right` is the reference, and must cover the same points.
    pub fn against(&self, right: &Self) -> String {
        assert!(self.0.iter().map(|it| it.0).eq(right.0.iter().map(|it| it.0)));
        let whole: f64 = right.0.iter().map(|(area, _)| area).sum();
        let mean = right.0.iter().map(|(area, light)| area * light).sum::<f64>() / whole;
        let mut errors: Vec<_> = self.0.iter().zip(&right.0).map(|(a, b)| (a.0 / whole, (a.1 - b.1).abs())).collect();
        let rms = errors.iter().map(|(share, error)| share * error * error).sum::<f64>().sqrt();
        errors.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut worse = 0.0;
        let high = errors.iter().find(|(share, _)| {
            worse += share;
            worse >= 0.01
        });
        format!("{mean:.1} | {rms:.2} | {:.1} % | {:.1}", rms / mean * 100.0, high.map_or(0.0, |it| it.1))
    }
}
