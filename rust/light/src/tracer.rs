//! Traces rays against everything that casts a shadow.

use std::sync::Arc;

use glam::{Vec2, Vec3A};

use crate::Mask;
use crate::bvh::{Bvh, Ray};

/// The properties of a triangle, other than its corners.
#[derive(Clone, Default)]
pub struct TriangleInfo {
    pub is_sky: bool,
    /// Whether it is seen from both sides, so that its back is not the inside of a wall.
    pub is_thin: bool,
    /// Whether it is part of something large enough to divide two rooms.
    pub is_large: bool,
    pub emission: Vec3A,
    /// Its chart, and its corners there.
    pub chart: Option<(u32, [Vec2; 3])>,
    /// The alpha mask, and the UVs of the triangle's corners.
    pub mask: Option<Box<(Arc<Mask>, [Vec2; 3])>>,
}

pub struct Tracer {
    bvh: Bvh,
    /// This list and the next two have one entry for each triangle.
    triangle_infos: Vec<TriangleInfo>,
    normals: Vec<Vec3A>,
    has_holes: Vec<bool>,
    /// The distance in metres from a surface at which rays start. It grows with the rounding error of distant
    /// coordinates.
    pub ray_bias: f32,
}

pub struct Hit<'a> {
    pub distance: f32,
    pub info: &'a TriangleInfo,
    /// Whether the ray came from inside a wall.
    pub is_back: bool,
    normal: &'a Vec3A,
    weights: Vec2,
}

/// The triangles that stopped the last ray, which are likely to stop the next.
#[derive(Default)]
pub struct ShadowCache(Option<u32>);

fn mix([a, b, c]: &[Vec2; 3], weights: Vec2) -> Vec2 {
    *a + (*b - *a) * weights.x + (*c - *a) * weights.y
}

impl Hit<'_> {
    /// Returns the normal of the triangle's front.
    pub fn normal(&self) -> Vec3A {
        *self.normal
    }

    /// Returns the chart that was hit, and the coordinates in it.
    pub fn luxel(&self) -> Option<(u32, Vec2)> {
        self.info.chart.as_ref().map(|(chart, coords)| (*chart, mix(coords, self.weights)))
    }
}

impl Tracer {
    /// The corners run clockwise.
    pub fn new(all: Vec<([Vec3A; 3], TriangleInfo)>) -> Self {
        let area = |&[a, b, c]: &[Vec3A; 3]| (c - a).cross(b - a);
        let (corners, triangle_infos): (Vec<_>, Vec<TriangleInfo>) =
            all.into_iter().filter(|(it, _)| area(it).length_squared().is_normal()).unzip();
        let farthest = corners.iter().flatten().map(|corner| corner.abs().max_element()).fold(0.0, f32::max);
        let ray_bias = (farthest * 2e-6).max(0.004);
        Self {
            bvh: Bvh::new(&corners, ray_bias / 4.0),
            normals: corners.iter().map(|corners| area(corners).normalize()).collect(),
            has_holes: triangle_infos.iter().map(|info| info.mask.is_some()).collect(),
            triangle_infos,
            ray_bias,
        }
    }

    #[inline]
    fn stops(&self) -> impl Fn(u32, Vec2) -> bool {
        |triangle, weights| {
            !self.has_holes[triangle as usize]
                || self.triangle_infos[triangle as usize].mask.as_ref().is_none_or(|it| it.0.stops(mix(&it.1, weights)))
        }
    }

    /// `direction` has a length of 1.
    #[inline]
    pub fn first(&self, origin: Vec3A, direction: Vec3A, length: f32) -> Option<Hit<'_>> {
        let intersection = self.bvh.trace::<false>(&Ray::new(origin, direction), length, &self.stops())?;
        let (info, normal) =
            (&self.triangle_infos[intersection.triangle as usize], &self.normals[intersection.triangle as usize]);
        let is_back = intersection.is_from_behind && !info.is_thin;
        Some(Hit { distance: intersection.distance, info, is_back, normal, weights: intersection.weights })
    }

    pub fn is_clear(&self, from: Vec3A, to: Vec3A, shadow_cache: &mut ShadowCache) -> bool {
        let (ray, stops) = (Ray::new(from, to - from), self.stops());
        if shadow_cache.0.is_some_and(|packet| self.bvh.in_packet(packet, &ray, 1.0, &stops).is_some()) {
            return false;
        }
        shadow_cache.0 = self.bvh.trace::<true>(&ray, 1.0, &stops).map(|intersection| intersection.packet);
        shadow_cache.0.is_none()
    }

    /// Whether the ray meets sky first, or nothing at all.
    pub fn sees_sky(&self, origin: Vec3A, direction: Vec3A) -> bool {
        self.first(origin, direction, f32::MAX).is_none_or(|hit| hit.info.is_sky)
    }
}
