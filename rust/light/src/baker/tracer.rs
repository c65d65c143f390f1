//! Traces rays against everything that casts a shadow.

use std::cell::Cell;
use std::sync::Arc;

use glam::{Vec2, Vec3A};

use super::bvh::{Bvh, Intersection, Ray, Triangles};
use crate::Mask;
use crate::layer::Doors;

const GOLDEN: f64 = 0.618_034;

/// Returns one of `count` points that are spread evenly over the unit disc.
pub fn on_disc(number: u32, count: u32) -> Vec2 {
    let turns = (f64::from(number) * GOLDEN).fract() as f32;
    Vec2::from_angle(turns * std::f32::consts::TAU) * ((number as f32 + 0.5) / count as f32).sqrt()
}

/// The properties of a triangle, other than its corners.
#[derive(Clone, Default)]
pub struct TriangleInfo {
    /// The hash of the face or the brush that it belongs to.
    pub owner: u64,
    /// The number of its door, or 0.
    pub door: u16,
    pub is_sky: bool,
    /// Whether it is seen from both sides, so that its back is not the inside of a wall.
    pub is_thin: bool,
    /// Whether it is part of something large enough to divide two rooms.
    pub is_large: bool,
    pub emission: Vec3A,
    /// Its face, and its corners in the chart of that.
    pub chart: Option<(u32, [Vec2; 3])>,
    /// The alpha mask, and the UVs of the triangle's corners.
    pub mask: Option<Box<(Arc<Mask>, [Vec2; 3])>>,
}

/// Its corners run clockwise.
pub type Triangle = ([Vec3A; 3], TriangleInfo);

#[derive(Default)]
pub struct Tracer {
    bvh: Bvh,
    /// The sky's triangles alone.
    sky: Bvh,
    /// This list and the next three have one entry for each triangle.
    corners: Vec<[Vec3A; 3]>,
    infos: Vec<TriangleInfo>,
    /// Whether it stops every ray, as it has no holes and is no door.
    is_plain: Vec<bool>,
    is_removed: Vec<bool>,
    /// How many triangles there were when the BVH was last built whole.
    built: usize,
    /// The distance in metres from a surface at which rays start. It grows with the rounding error of distant
    /// coordinates.
    pub ray_bias: f32,
}

pub struct Hit<'a> {
    pub distance: f32,
    pub info: &'a TriangleInfo,
    /// Whether the ray came from inside a wall.
    pub is_back: bool,
    corners: &'a [Vec3A; 3],
    weights: Vec2,
}

/// The triangles that stopped the last ray, which are likely to stop the next.
#[derive(Default)]
pub struct ShadowCache(Option<u32>);

fn mix([a, b, c]: &[Vec2; 3], weights: Vec2) -> Vec2 {
    *a + (*b - *a) * weights.x + (*c - *a) * weights.y
}

fn area(&[a, b, c]: &[Vec3A; 3]) -> Vec3A {
    (c - a).cross(b - a)
}

impl Hit<'_> {
    /// Returns the normal of the triangle's front.
    pub fn normal(&self) -> Vec3A {
        area(self.corners).normalize()
    }

    /// Returns the face that was hit, and the coordinates in its chart.
    pub fn luxel(&self) -> Option<(u32, Vec2)> {
        self.info.chart.as_ref().map(|(chart, coords)| (*chart, mix(coords, self.weights)))
    }
}

/// The doors that a ray has passed on its way to what it hit.
pub struct Passage<'a> {
    /// `None` if there are too many.
    pub doors: Option<Doors>,
    /// Where the ray meets the first of them.
    pub door: Hit<'a>,
}

impl Tracer {
    /// Removes the triangles whose owner `is_gone`, and adds others.
    pub fn update(&mut self, is_gone: impl Fn(u64) -> bool, added: impl Iterator<Item = Triangle>) {
        for (is_removed, info) in self.is_removed.iter_mut().zip(&self.infos) {
            *is_removed |= is_gone(info.owner);
        }
        for (corners, info) in added.filter(|(corners, _)| area(corners).length_squared().is_normal()) {
            let farthest = corners.iter().map(|corner| corner.abs().max_element()).fold(0.0, f32::max);
            self.ray_bias = self.ray_bias.max(farthest * 2e-6);
            self.corners.push(corners);
            self.is_plain.push(info.mask.is_none() && info.door == 0);
            self.infos.push(info);
            self.is_removed.push(false);
        }
        self.ray_bias = self.ray_bias.max(0.004);
        let sky = (0..self.infos.len()).filter(|&it| self.infos[it].is_sky && !self.is_removed[it]);
        let sky: Vec<[Vec3A; 3]> = sky.map(|it| self.corners[it]).collect();
        self.sky = Bvh::new(Triangles { corners: &sky, is_plain: &vec![true; sky.len()] }, self.ray_bias / 4.0);
        let added: Vec<u32> =
            (self.built..self.infos.len()).filter(|&it| !self.is_removed[it]).map(|it| it as u32).collect();
        // A second tree is quick to build, but slows each ray down as it grows.
        if added.len() * 8 < self.built && self.infos.len() < self.built * 2 {
            let is_removed = |triangle: u32| self.is_removed[triangle as usize];
            let all = Triangles { corners: &self.corners, is_plain: &self.is_plain };
            return self.bvh.edit(all, is_removed, &added, self.ray_bias / 4.0);
        }
        fn retain<T>(list: &mut Vec<T>, is_removed: &[bool]) {
            let mut is_removed = is_removed.iter();
            list.retain(|_| is_removed.next() == Some(&false));
        }
        retain(&mut self.corners, &self.is_removed);
        retain(&mut self.infos, &self.is_removed);
        retain(&mut self.is_plain, &self.is_removed);
        (self.built, self.is_removed) = (self.infos.len(), vec![false; self.infos.len()]);
        self.bvh = Bvh::new(Triangles { corners: &self.corners, is_plain: &self.is_plain }, self.ray_bias / 4.0);
    }

    /// `door_stops` is asked about each door that the ray meets.
    #[inline]
    fn stops(&self, door_stops: impl Fn(u16) -> bool) -> impl Fn(u32, Vec2) -> bool {
        move |triangle, weights| {
            let info = || &self.infos[triangle as usize];
            self.is_plain[triangle as usize]
                || (info().mask.as_ref().is_none_or(|it| it.0.stops(mix(&it.1, weights)))
                    && (info().door == 0 || door_stops(info().door)))
        }
    }

    #[inline]
    fn nearest(&self, ray: &Ray, length: f32, door_stops: impl Fn(u16) -> bool) -> Option<Hit<'_>> {
        self.bvh.trace::<false>(ray, length, &self.stops(door_stops)).map(|found| self.hit(found))
    }

    #[inline]
    fn hit(&self, found: Intersection) -> Hit<'_> {
        let (info, corners) = (&self.infos[found.triangle as usize], &self.corners[found.triangle as usize]);
        let is_back = found.is_from_behind && !info.is_thin;
        Hit { distance: found.distance, info, is_back, corners, weights: found.weights }
    }

    /// `direction` has a length of 1.
    pub fn first_with_doors_shut(&self, origin: Vec3A, direction: Vec3A, length: f32) -> Option<Hit<'_>> {
        self.nearest(&Ray::new(origin, direction), length, |_| true)
    }

    /// Returns the first thing that each ray hits with all doors open, and the doors on its way if there are any. A ray
    /// is an origin and a direction. They should start near each other.
    pub fn first_of_each<'a>(
        &'a self,
        rays: &'a [[Vec3A; 2]],
    ) -> impl Iterator<Item = (Option<Hit<'a>>, Option<Passage<'a>>)> {
        let has_met_door = vec![Cell::new(false); rays.len()];
        let found = self.bvh.trace_all(rays, |ray, triangle, weights| {
            let note_door = |_| {
                has_met_door[ray].set(true);
                false
            };
            self.stops(note_door)(triangle, weights)
        });
        found.into_iter().zip(has_met_door).zip(rays).map(|((found, has_met_door), &[origin, direction])| {
            let passage = || self.passage(&Ray::new(origin, direction), found.map_or(f32::MAX, |it| it.distance));
            (found.map(|found| self.hit(found)), has_met_door.get().then(passage).flatten())
        })
    }

    #[cold]
    fn passage(&self, ray: &Ray, length: f32) -> Option<Passage<'_>> {
        let door = self.nearest(ray, length, |_| true)?;
        Some(Passage { doors: self.doors_within(ray, length, &mut ShadowCache::default()), door })
    }

    #[inline]
    fn doors_within(&self, ray: &Ray, length: f32, shadow_cache: &mut ShadowCache) -> Option<Doors> {
        let doors = Cell::new(Some(Doors::NONE));
        let stops = self.stops(|door| {
            doors.set(doors.get().and_then(|doors| doors.with(door)));
            false
        });
        if shadow_cache.0.is_some_and(|packet| self.bvh.in_packet(packet, ray, length, &stops).is_some()) {
            return None;
        }
        shadow_cache.0 = self.bvh.trace::<true>(ray, length, &stops).map(|intersection| intersection.packet);
        doors.get().filter(|_| shadow_cache.0.is_none())
    }

    /// Returns the doors between two points, or `None` if anything else is in the way.
    #[inline]
    pub fn passes(&self, from: Vec3A, to: Vec3A, shadow_cache: &mut ShadowCache) -> Option<Doors> {
        self.doors_within(&Ray::new(from, to - from), 1.0, shadow_cache)
    }

    /// The same, for a ray that has to meet sky first, or nothing at all.
    pub fn passes_to_sky(&self, origin: Vec3A, direction: Vec3A, shadow_cache: &mut ShadowCache) -> Option<Doors> {
        let ray = Ray::new(origin, direction);
        let sky = self.sky.trace::<false>(&ray, f32::MAX, &|_, _| true);
        self.doors_within(&ray, sky.map_or(f32::MAX, |it| it.distance - self.ray_bias), shadow_cache)
    }
}
