//! The shapes that an author can draw.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};
use hammerite_map::{Brush, orientation};
use hammerite_world::Bounds;

use super::hull::hull_brush;
use super::{Refusal, is_within_limits, validated};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrimitiveShape {
    Box,
    Wedge,
    Cylinder,
    Arch,
    Stairs,
    Cone,
    Sphere,
}

#[derive(Clone, Copy, Debug)]
pub struct Primitive {
    pub shape: PrimitiveShape,
    /// The sides of a round shape, an arch's stones, or steps.
    pub count: usize,
    /// The axis of a round shape, the way through an arch, or the way up a wedge or stairs. The nearest axis is taken.
    pub direction: DVec3,
    /// An arch's thickness, in map units. With 0 it is a quarter of the smaller radius.
    pub thickness: f64,
}

impl Primitive {
    pub const MAX_COUNT: usize = 256;
    /// A sphere has half as many rings as sides, and a face where they cross.
    pub const MAX_SPHERE_SIDES: usize = 32;

    /// The brushes that fill `bounds`.
    pub fn brushes(self, bounds: Bounds, texture: &str) -> Result<Vec<Brush>, Refusal> {
        if !is_within_limits(bounds.min) || !is_within_limits(bounds.max) {
            return Err(Refusal::TooFar);
        }
        let whole = validated(Brush::cuboid(bounds.min, bounds.max, texture))?;
        let is_level = !matches!(self.shape, PrimitiveShape::Cylinder | PrimitiveShape::Cone | PrimitiveShape::Sphere);
        let direction = if is_level { self.direction.with_z(0.0) } else { self.direction };
        let along = if is_level || direction != DVec3::ZERO { direction.abs().max_position() } else { 2 };
        let up = if along == 2 { 1 } else { 2 };
        let across = 3 - along - up;
        // The axes of the outline, and the one that it is drawn out along.
        let axes = if matches!(self.shape, PrimitiveShape::Wedge | PrimitiveShape::Stairs) {
            [along, up, across]
        } else {
            [across, up, along]
        };
        let extent = bounds.max - bounds.min;
        let size = DVec2::new(extent[axes[0]], extent[axes[1]]);
        let is_reversed = axes[0] == along && direction[along] < 0.0;
        let sections = self.sections(direction[along] < 0.0)?;
        let brush = |outline: Vec<DVec2>| {
            let corner = |point: DVec2, &(depth, width): &(f64, f64)| {
                let (point, mut corner) = ((size / 2.0).lerp(point, width), bounds.min);
                corner[axes[0]] += if is_reversed { size.x - point.x } else { point.x };
                corner[axes[1]] += point.y;
                corner[axes[2]] += extent[axes[2]] * depth;
                corner
            };
            let corners = outline.iter().flat_map(|&point| sections.iter().map(move |section| corner(point, section)));
            hull_brush(&corners.collect::<Vec<_>>(), &whole)
        };
        match self.shape {
            PrimitiveShape::Box => Ok(vec![whole]),
            _ => self.outlines(size)?.into_iter().map(brush).collect(),
        }
    }

    /// How far along the axis each copy of the outline is, and how large, both from 0 to 1.
    fn sections(self, points_back: bool) -> Result<Vec<(f64, f64)>, Refusal> {
        Ok(match self.shape {
            PrimitiveShape::Cone => vec![(f64::from(points_back), 1.0), (f64::from(!points_back), 0.0)],
            PrimitiveShape::Sphere if self.count > Self::MAX_SPHERE_SIDES => {
                return Err(format!("A sphere has at most {} sides", Self::MAX_SPHERE_SIDES).into());
            }
            PrimitiveShape::Sphere => {
                // An even number, so that the middle one meets the bounds.
                let rings = self.count.div_ceil(4).max(1) * 2;
                let section = |ring: usize| {
                    let (sin, cos) = orientation::sin_cos(180.0 * ring as f64 / rings as f64);
                    ((1.0 - cos) / 2.0, sin)
                };
                (0..=rings).map(section).collect()
            }
            _ => vec![(0.0, 1.0), (1.0, 1.0)],
        })
    }

    /// The outline of each brush, within a rectangle of `size` at the origin.
    fn outlines(self, size: DVec2) -> Result<Vec<Vec<DVec2>>, Refusal> {
        let (count, least) = (self.count, [1, 1, 3, 2, 1, 3, 3][self.shape as usize]);
        let is_counted = !matches!(self.shape, PrimitiveShape::Box | PrimitiveShape::Wedge);
        if (is_counted && !(least..=Self::MAX_COUNT).contains(&count))
            || !(0.0..f64::INFINITY).contains(&self.thickness)
        {
            return Err(Refusal::Numbers);
        }
        // Corners land on whole units where that leaves the curve its shape.
        let grid = if size.min_element() >= (count * count) as f64 / 2.0 { 1.0 } else { 1.0 / 64.0 };
        let snap = |point: DVec2| ((point / grid).round() * grid).clamp(DVec2::ZERO, size);
        let share = |step: usize| step as f64 / count as f64;
        Ok(match self.shape {
            PrimitiveShape::Box | PrimitiveShape::Wedge => vec![vec![DVec2::ZERO, size.with_y(0.0), size]],
            PrimitiveShape::Cylinder | PrimitiveShape::Cone | PrimitiveShape::Sphere => {
                // Half a side round, so that flat sides meet the bounds.
                let ring: Vec<_> = (0..count).map(|at| DVec2::from_angle(TAU * share(at) + PI * share(1))).collect();
                let (min, max) = ring.iter().fold((DVec2::MAX, DVec2::MIN), |(a, b), &at| (a.min(at), b.max(at)));
                vec![ring.into_iter().map(|point| snap((point - min) / (max - min) * size)).collect()]
            }
            PrimitiveShape::Arch => {
                let outer = size.with_x(size.x / 2.0);
                let thickness = if self.thickness > 0.0 { self.thickness } else { outer.min_element() / 4.0 };
                if thickness >= outer.min_element() {
                    return Err(Refusal::TooThick);
                }
                let joint = |step: usize| {
                    let direction = DVec2::from_angle(PI * share(step));
                    [outer, outer - thickness].map(|radii| snap(outer.with_y(0.0) + direction * radii))
                };
                (0..count).map(|step| [joint(step), joint(step + 1)].concat()).collect()
            }
            PrimitiveShape::Stairs => {
                let step = |step: usize| {
                    let (near, far) = (snap(size * share(step)), snap(size * share(step + 1)));
                    vec![near.with_y(0.0), far.with_y(0.0), far, far.with_x(near.x)]
                };
                (0..count).map(step).collect()
            }
        })
    }
}
