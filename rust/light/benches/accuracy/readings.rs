//! The light at points all over the world's faces, so that texels which are never shown do not count.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{IVec3, Vec3};
use hammerite_light::{Bake, Mixer, Scene};
use hammerite_world::Surface;
use hammerite_world::rules::Draw;

use crate::shown::Shown;

/// Square metres for each point, at most: a quarter of a luxel.
const AREA: f32 = 1.0 / 16.0;

#[derive(Clone, Copy)]
pub struct Point {
    position: Vec3,
    normal: Vec3,
    /// The area that it stands for.
    area: f64,
    /// In Quake's brightness.
    light: f64,
}

#[derive(Default)]
pub struct Readings(Vec<Point>);

fn brightness(linear: Vec3) -> f32 {
    linear.map(f32::sqrt).element_sum() / 3.0 * 128.0
}

fn walls(shown: &Shown) -> impl Iterator<Item = (usize, &Surface, [usize; 3])> {
    shown.triangles().filter(|&(mesh, Surface { surface_key: key, .. }, _)| {
        shown.meshes[mesh].body == 0 && !key.shadow_only && !matches!(key.material_key.draw, Draw::Sky | Draw::Liquid)
    })
}

impl Readings {
    pub fn of(scene: &Scene, bake: &Bake) -> Self {
        let (shown, mut readings) = (Shown::new(scene, &Mixer::new(Arc::new(bake.clone()))), Self::default());
        for (mesh, surface, corners) in walls(&shown) {
            readings.add(corners.map(|at| surface.positions[at]), |weights| {
                let uv2 = (0..3).map(|at| surface.uv2s[corners[at]] * weights[at]).sum();
                brightness(shown.filtered(shown.meshes[mesh].page, 0, uv2))
            });
        }
        readings
    }

    /// Covers a clockwise triangle with points. `light` is given the weights of its corners.
    pub fn add(&mut self, [a, b, c]: [Vec3; 3], light: impl Fn(Vec3) -> f32) {
        let (normal, area) = (c - a).cross(b - a).normalize_and_length();
        let count = (area / 2.0 / AREA).ceil();
        for number in 0..count as u32 {
            let (out, across) = (((number as f32 + 0.5) / count).sqrt(), (0.5 + number as f32 * 0.618_034).fract());
            let weights = Vec3::new(1.0 - out, out * (1.0 - across), out * across);
            let position = a * weights.x + b * weights.y + c * weights.z;
            self.0.push(Point { position, normal, area: (area / 2.0 / count).into(), light: light(weights).into() });
        }
    }

    fn area(&self) -> f64 {
        self.0.iter().map(|point| point.area).sum()
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().map(|point| point.area * point.light).sum::<f64>() / self.area()
    }

    /// Returns each point's share of the area, and the difference there. Both must cover the same points.
    fn differences(&self, other: &Self) -> Vec<(f64, f64)> {
        assert!(self.0.iter().map(|it| it.position).eq(other.0.iter().map(|it| it.position)));
        let whole = self.area();
        self.0.iter().zip(&other.0).map(|(a, b)| (a.area / whole, (a.light - b.light).abs())).collect()
    }

    pub fn mean_difference(&self, other: &Self) -> f64 {
        self.differences(other).iter().map(|(share, difference)| share * difference).sum()
    }

    /// Returns the cells of a table row. `right` is the reference.
    pub fn against(&self, right: &Self) -> String {
        let (mean, mut errors) = (right.mean(), self.differences(right));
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

/// Its page, its surface and its corners.
type Triangle<'a> = (usize, &'a Surface, [usize; 3]);

/// Finds our light at another baker's points.
pub struct Lookup<'a> {
    shown: &'a Shown,
    /// The triangles that touch each cube of two metres.
    cells: HashMap<IVec3, Vec<Triangle<'a>>>,
}

fn cell(point: Vec3) -> IVec3 {
    (point / 2.0 + 0.37).floor().as_ivec3()
}

impl<'a> Lookup<'a> {
    pub fn new(shown: &'a Shown) -> Self {
        let mut cells: HashMap<IVec3, Vec<_>> = HashMap::new();
        for triangle @ (_, surface, corners) in walls(shown) {
            let [a, b, c] = corners.map(|at| cell(surface.positions[at]));
            let (min, max) = (a.min(b).min(c), a.max(b).max(c));
            for (x, y) in (min.x..=max.x).flat_map(|x| (min.y..=max.y).map(move |y| (x, y))) {
                (min.z..=max.z).for_each(|z| cells.entry(IVec3::new(x, y, z)).or_default().push(triangle));
            }
        }
        Self { shown, cells }
    }

    /// Returns our readings and theirs at the points where both have a face, and those points' share of their area.
    pub fn read_at(&self, theirs: &Readings) -> (Readings, Readings, f64) {
        let pair = |point: &Point| {
            let triangles = self.cells.get(&cell(point.position))?.iter();
            let mut readings = triangles.filter_map(|&triangle| self.shown.reading(triangle, point.position, 0.005));
            let ours = readings.find(|reading| reading.normal.dot(point.normal) > 0.0)?;
            Some((Point { light: brightness(ours.light).into(), ..*point }, *point))
        };
        let (ours, found): (Vec<_>, Vec<_>) = theirs.0.iter().filter_map(pair).unzip();
        let found = Readings(found);
        let share = found.area() / theirs.area();
        (Readings(ours), found, share)
    }
}
