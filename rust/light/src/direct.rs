//! Light that comes straight from a lamp or a sun.

use glam::{Vec2, Vec3A};
use rayon::prelude::*;

use crate::buffer::LightBuffer;
use crate::light::MIN_LIGHT;
use crate::luxels::Luxel;
use crate::tracer::{ShadowCache, Tracer};
use crate::{Falloff, Light, Quality, hot_spots};

/// This many consecutive luxels are tested against a light's range together.
const RUN: usize = 64;
/// The edge of a fainter light's shadow cannot be seen, and gets no further rays.
const FAINT: f32 = 1.0 / 64.0;
pub const GOLDEN: f32 = 0.618_034;

/// A light with its range and strength precomputed.
pub struct Lamp {
    pub light: Light,
    reach: f32,
    strength: f32,
}

type Box3 = [Vec3A; 2];

fn bounds(points: impl Iterator<Item = Vec3A>) -> Box3 {
    points.fold([Vec3A::INFINITY, Vec3A::NEG_INFINITY], |[min, max], point| [min.min(point), max.max(point)])
}

/// Returns one of `count` points that are spread evenly over the unit disc.
pub fn on_disc(number: u32, count: u32) -> Vec2 {
    let turns = (f64::from(number) * f64::from(GOLDEN)).fract() as f32;
    Vec2::from_angle(turns * std::f32::consts::TAU) * ((number as f32 + 0.5) / count as f32).sqrt()
}

impl Lamp {
    pub fn new(light: Light) -> Self {
        Self { reach: light.reach(), strength: light.strength(), light }
    }

    #[inline]
    fn reaches(&self, [min, max]: Box3) -> bool {
        self.light.position.max(min).min(max).distance_squared(self.light.position) < self.reach * self.reach
    }

    /// `spread` is a point on the unit disc, which picks a part of the light.
    #[inline]
    fn is_visible(&self, from: Vec3A, spread: Vec2, tracer: &Tracer, shadow_cache: &mut ShadowCache) -> bool {
        let light = &self.light;
        let aside = |way: Vec3A| {
            let (a, b) = way.any_orthonormal_pair();
            (a * spread.x + b * spread.y) * light.radius
        };
        match light.falloff {
            Falloff::Sun(travel) => tracer.sees_sky(from, (aside(travel) - travel).normalize()),
            _ => {
                // A lamp that stands exactly on a face still shines from it.
                let way = (from - light.position).normalize_or(Vec3A::Y);
                let to = light.position + way * tracer.ray_bias;
                tracer.is_clear(from, if light.radius > 0.0 { to + aside(way) } else { to }, shadow_cache)
            }
        }
    }
}

pub struct DirectLighting<'a> {
    pub lamps: &'a [Lamp],
    pub tracer: &'a Tracer,
    /// Points on the unit disc, for the first visibility test and for the extra rays at shadow edges.
    disc_samples: [Vec<Vec2>; 2],
    /// The offset within the luxel at which each extra ray starts.
    jitters: Vec<Vec2>,
    brightest: f32,
}

impl<'a> DirectLighting<'a> {
    pub fn new(lamps: &'a [Lamp], tracer: &'a Tracer, quality: Quality) -> Self {
        let disc = |count: u32| (0..count).map(|number| on_disc(number, count)).collect();
        let count = quality.shadow_rays;
        // The offsets form a lattice, in an order that is uncorrelated with the points on the disc.
        let shift = |number: u32| {
            (Vec2::new((number * 5 % count) as f32, (number * 15 % count) as f32) + 0.5) / count as f32 - 0.5
        };
        Self {
            lamps,
            tracer,
            disc_samples: [disc(4), disc(count)],
            jitters: (0..count).map(shift).collect(),
            brightest: hot_spots::brightest(quality),
        }
    }

    /// Estimates the fraction of the lamp that is visible from `from`, with a few rays.
    #[inline]
    fn visibility(&self, lamp: &Lamp, from: Vec3A, shadow_cache: &mut ShadowCache) -> f32 {
        let disc_samples = if lamp.light.radius > 0.0 { &self.disc_samples[0][..] } else { &[Vec2::ZERO] };
        disc_samples.iter().filter(|&&spread| lamp.is_visible(from, spread, self.tracer, shadow_cache)).count() as f32
            / disc_samples.len() as f32
    }

    /// Returns each luxel that a lamp lights, with the fraction of the lamp's colour that it receives.
    fn intensities(&self, lamp: &Lamp, luxels: &[Luxel], is_inside_wall: &[bool], runs: &[Box3]) -> Vec<(u32, f32)> {
        let start = |luxel: &Luxel| luxel.surface.position + luxel.surface.flat * self.tracer.ray_bias;
        let (mut lit, mut shadow_cache, mut seen) = (Vec::new(), ShadowCache::default(), [false; 2]);
        for run in (0..runs.len()).filter(|&run| lamp.reaches(runs[run])) {
            for index in (run * RUN..luxels.len().min((run + 1) * RUN)).filter(|&index| !is_inside_wall[index]) {
                let luxel = &luxels[index];
                let intensity =
                    lamp.light.intensity_on(lamp.light.incidence(luxel.surface.position), luxel.surface.normal);
                if intensity * lamp.strength >= MIN_LIGHT {
                    let open = self.visibility(lamp, start(luxel), &mut shadow_cache);
                    seen = [seen[0] || open < 1.0, seen[1] || open > 0.0];
                    lit.push((index as u32, intensity, open));
                }
            }
        }
        // Only the edges of shadows get more rays.
        if seen == [true; 2] && !self.jitters.is_empty() {
            let mut opens = vec![f32::NAN; luxels.len()];
            lit.iter().for_each(|&(index, _, open)| opens[index as usize] = open);
            for (index, _, open) in lit.iter_mut().filter(|(_, intensity, _)| intensity * lamp.strength >= FAINT) {
                let luxel = &luxels[*index as usize];
                if open.fract() == 0.0 && !luxel.links.iter().any(|&other| (opens[other as usize] - *open).abs() > 0.0)
                {
                    continue;
                }
                let toward = |axis: usize, shift: f32| {
                    let other = luxel.links[axis + usize::from(shift > 0.0)] as usize;
                    if is_inside_wall[other] {
                        Vec3A::ZERO
                    } else {
                        (start(&luxels[other]) - start(luxel)) * shift.abs()
                    }
                };
                let rays = self.jitters.iter().zip(&self.disc_samples[1]).filter(|&(shift, &spread)| {
                    let from = start(luxel) + toward(0, shift.x) + toward(2, shift.y);
                    lamp.is_visible(from, spread, self.tracer, &mut shadow_cache)
                });
                *open = rays.count() as f32 / self.jitters.len() as f32;
            }
        }
        lit.into_iter()
            .filter(|&(.., open)| open > 0.0)
            .map(|(index, intensity, open)| (index, intensity * open))
            .collect()
    }

    /// Returns the direct light on one region, and the correction that spreads its hot spots if it has any.
    pub fn on_luxels(
        &self,
        luxels: &[Luxel],
        is_inside_wall: &[bool],
        should_continue: impl Fn() -> bool,
    ) -> (LightBuffer, Option<LightBuffer>) {
        let runs: Vec<Box3> =
            luxels.chunks(RUN).map(|run| bounds(run.iter().map(|luxel| luxel.surface.position))).collect();
        let all = bounds(runs.iter().flatten().copied());
        // Most regions are one plane, which half of the lamps are behind.
        let plane =
            Some(luxels[0].surface).filter(|first| luxels.iter().all(|luxel| luxel.surface.normal == first.normal));
        let is_ahead = |lamp: &Lamp| {
            matches!(lamp.light.falloff, Falloff::Sun(_))
                || plane.is_none_or(|it| it.normal.dot(lamp.light.position - it.position) > -0.01)
        };
        let near: Vec<&Lamp> = self.lamps.iter().filter(|lamp| lamp.reaches(all) && is_ahead(lamp)).collect();
        let (mut buffer, mut floor, mut spread) = (LightBuffer::new(luxels.len()), Vec::new(), None);
        for lamps in near.chunks(16).take_while(|_| should_continue()) {
            let intensities = |lamp: &&Lamp| self.intensities(lamp, luxels, is_inside_wall, &runs);
            let intensities: Vec<_> = match luxels.len() > 16 * RUN {
                true => lamps.par_iter().map(intensities).collect(),
                false => lamps.iter().map(intensities).collect(),
            };
            for (lamp, intensities) in lamps.iter().zip(intensities).filter(|(_, intensities)| !intensities.is_empty())
            {
                let changes = hot_spots::spread(&lamp.light, &intensities, self.brightest);
                let light = |(index, intensity): (u32, f32)| (index, lamp.light.colour * intensity);
                if !changes.is_empty() {
                    let spread = spread.get_or_insert_with(|| LightBuffer::new(luxels.len()));
                    spread.add(lamp.light.layer, changes.into_iter().map(light));
                }
                let values = intensities.into_iter().map(light);
                if lamp.light.is_minlight { floor.extend(values) } else { buffer.add(lamp.light.layer, values) }
            }
        }
        floor
            .into_iter()
            .for_each(|(index, minlight)| buffer.steady[index as usize] = buffer.steady[index as usize].max(minlight));
        (buffer, spread)
    }

    /// Returns the direct light at `point` on a surface that faces each of `normals`.
    pub fn at_point(&self, point: Vec3A, normals: &[Vec3A]) -> LightBuffer {
        let (mut buffer, mut floor, mut shadow_cache) =
            (LightBuffer::new(normals.len()), Vec3A::ZERO, ShadowCache::default());
        for lamp in self.lamps.iter().filter(|lamp| lamp.reaches([point; 2])) {
            let incidence = lamp.light.incidence(point);
            let open = if incidence.intensity * lamp.strength >= MIN_LIGHT {
                self.visibility(lamp, point, &mut shadow_cache)
            } else {
                0.0
            };
            let colour = lamp.light.colour * open;
            if lamp.light.is_minlight {
                floor = floor.max(colour * incidence.intensity);
            } else if open > 0.0 {
                buffer.add(
                    lamp.light.layer,
                    (0..).zip(normals).map(|(at, &normal)| (at, colour * lamp.light.intensity_on(incidence, normal))),
                );
            }
        }
        buffer.steady.iter_mut().for_each(|value| *value = value.max(floor));
        buffer
    }
}
