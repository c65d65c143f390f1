//! Gathers indirect light with hemisphere rays: the sky, emissive faces and bounces. The same rays measure dirt.

use glam::Vec3A;
use rayon::prelude::*;

use crate::buffer::LightBuffer;
use crate::direct::on_disc;
use crate::luxels::{Luxel, Luxels, NONE};
use crate::tracer::Tracer;
use crate::{Ambience, Quality};

/// A small region has few luxels to average over, so its number of rays is doubled up to this many times.
const MAX_DOUBLINGS: usize = 2;
/// Luxels in one piece of work.
const BATCH: usize = 256;
/// A luxel is inside a wall if more than this fraction of its rays hit back faces.
const INSIDE_WALL_FRACTION: f32 = 0.6;

/// The result of one gather ray.
pub struct RaySample {
    /// The light from the sky or from an emissive face.
    pub light: Vec3A,
    pub luxel: u32,
    pub distance: f32,
    pub is_back: bool,
}

/// What the gather rays found for the luxels of one region.
#[derive(Default)]
pub struct Gathered {
    pub light: Vec<Vec3A>,
    /// The ambient occlusion of each luxel, from 0 to 1.
    pub dirt: Vec<f32>,
    pub is_inside_wall: Vec<bool>,
    /// The luxel that each ray hit. It is empty if the bake is too large to keep them.
    hits: Vec<u32>,
}

/// The light that each luxel reflects.
#[derive(Default)]
pub struct BounceLight {
    /// Each luxel's steady light, and the end of its range in `switched`.
    steady: Vec<([f32; 3], u32)>,
    switched: Vec<([f32; 3], u16)>,
    layers: usize,
}

/// Scratch space for adding up the light of each layer.
pub struct Sums {
    values: Vec<Vec3A>,
    used: Vec<u16>,
}

impl BounceLight {
    /// `buffers` has one entry for each region.
    pub fn new(luxels: &Luxels, buffers: &[LightBuffer]) -> Self {
        let mut bounce_light = Self { steady: Vec::with_capacity(luxels.all.len()), switched: Vec::new(), layers: 1 };
        for (region, buffer) in luxels.regions.iter().zip(buffers) {
            let all = buffer
                .switched
                .iter()
                .flat_map(|(&layer, values)| values.iter().map(move |&(at, value)| (at, layer, value)));
            let mut all: Vec<(u32, u16, [f32; 3])> = all.collect();
            all.sort_by_key(|&(at, ..)| at);
            let mut all = all.into_iter().peekable();
            for (index, (luxel, steady)) in (0..).zip(luxels.all[region.luxels.clone()].iter().zip(&buffer.steady)) {
                while let Some((_, layer, value)) = all.next_if(|&(at, ..)| at == index) {
                    bounce_light.switched.push(((Vec3A::from(value) * luxel.albedo).into(), layer));
                    bounce_light.layers = bounce_light.layers.max(usize::from(layer) + 1);
                }
                bounce_light.steady.push(((*steady * luxel.albedo).into(), bounce_light.switched.len() as u32));
            }
        }
        bounce_light
    }

    pub fn sums(&self) -> Sums {
        Sums { values: vec![Vec3A::ZERO; self.layers], used: Vec::new() }
    }

    /// Adds the weighted light of some luxels to one point of `buffer`.
    pub fn collect(
        &self,
        from: impl Iterator<Item = (u32, f32)>,
        buffer: &mut LightBuffer,
        point: usize,
        sums: &mut Sums,
    ) {
        let mut steady = Vec3A::ZERO;
        for (luxel, weight) in from {
            let Some(&(value, end)) = self.steady.get(luxel as usize) else { continue };
            steady += Vec3A::from(value) * weight;
            let start = if luxel == 0 || self.layers == 1 { 0 } else { self.steady[luxel as usize - 1].1 };
            for &(value, layer) in &self.switched[start as usize..end as usize] {
                let sum = &mut sums.values[usize::from(layer)];
                if *sum == Vec3A::ZERO {
                    sums.used.push(layer);
                }
                *sum += Vec3A::from(value) * weight;
            }
        }
        buffer.steady[point] += steady;
        for layer in sums.used.drain(..) {
            buffer.add(layer, std::iter::once((point as u32, std::mem::take(&mut sums.values[usize::from(layer)]))));
        }
    }
}

pub struct Gatherer<'a> {
    pub tracer: &'a Tracer,
    luxels: &'a Luxels,
    ambience: &'a Ambience,
    /// Cosine-weighted directions around +Z, for each doubling and each phase.
    fans: Vec<[Vec<Vec3A>; 9]>,
}

impl<'a> Gatherer<'a> {
    pub fn new(tracer: &'a Tracer, luxels: &'a Luxels, ambience: &'a Ambience, quality: Quality) -> Self {
        let fans = |doublings: usize| {
            let count = quality.gather_rays.max(1) << doublings;
            std::array::from_fn(|phase| {
                // Neighbours get phases that are far apart.
                let point = |ray: u32| on_disc(ray * 9 + (phase as u32 * 4) % 9, count * 9);
                (0..count).map(point).map(|it| it.extend((1.0 - it.length_squared()).sqrt()).into()).collect()
            })
        };
        Self { tracer, luxels, ambience, fans: (0..=MAX_DOUBLINGS).map(fans).collect() }
    }

    fn fans(&self, region: &[Luxel]) -> &[Vec<Vec3A>; 9] {
        &self.fans[(16 / region.len().max(1)).max(1).ilog2().min(MAX_DOUBLINGS as u32) as usize]
    }

    pub fn rays(&self, region: &[Luxel]) -> usize {
        self.fans(region)[0].len() * region.len()
    }

    #[inline]
    pub fn trace_ray(&self, origin: Vec3A, direction: Vec3A) -> RaySample {
        let sky = || self.ambience.sky_toward(direction);
        let Some(hit) = self.tracer.first(origin, direction, f32::MAX) else {
            return RaySample { light: sky(), luxel: NONE, distance: f32::INFINITY, is_back: false };
        };
        let luxel = hit
            .luxel()
            .filter(|_| !hit.is_back)
            .map_or(NONE, |(chart, at)| self.luxels.at(chart as usize, (at + 0.5).as_ivec2()));
        let (light, distance) =
            if hit.info.is_sky { (sky(), f32::INFINITY) } else { (hit.info.emission, hit.distance) };
        RaySample { light: if hit.is_back { Vec3A::ZERO } else { light }, luxel, distance, is_back: hit.is_back }
    }

    fn samples(&self, luxel: &Luxel, fans: &'a [Vec<Vec3A>; 9]) -> impl Iterator<Item = RaySample> {
        let surface = luxel.surface;
        let ((across, up), origin) =
            (surface.normal.any_orthonormal_pair(), surface.position + surface.flat * self.tracer.ray_bias);
        fans[usize::from(luxel.phase)].iter().map(move |ray| {
            let direction = across * ray.x + up * ray.y + surface.normal * ray.z;
            // On a smoothed face, some would go into the face itself.
            self.trace_ray(origin, direction - surface.flat * (2.0 * direction.dot(surface.flat).min(0.0)))
        })
    }

    /// Traces the gather rays of a region. `step` is called with the size of each batch, and returns whether to
    /// continue.
    pub fn gather(&'a self, region: &[Luxel], keeps_hits: bool, step: &(impl Fn(usize) -> bool + Sync)) -> Gathered {
        let (fans, depth) = (self.fans(region), self.ambience.dirt.map_or(1.0, |dirt| dirt.depth));
        let (rays, weight) = (fans[0].len(), 1.0 / fans[0].len() as f32);
        let gather_batch = |batch: &[Luxel]| {
            let (mut gathered, should_continue) = (Gathered::default(), step(batch.len()));
            gathered.hits.reserve_exact(if keeps_hits { batch.len() * rays } else { 0 });
            for luxel in batch {
                let (mut light, mut dirt, mut backs) = (Vec3A::ZERO, 0.0, 0.0);
                for sample in self.samples(luxel, fans).take(if should_continue { rays } else { 0 }) {
                    light += sample.light;
                    dirt += (1.0 - sample.distance / depth).max(0.0);
                    backs += f32::from(sample.is_back);
                    gathered.hits.extend(keeps_hits.then_some(sample.luxel));
                }
                gathered.light.push(light * weight);
                gathered.dirt.push(dirt * weight);
                gathered.is_inside_wall.push(backs * weight > INSIDE_WALL_FRACTION);
            }
            gathered
        };
        let join = |mut gathered: Gathered, more: Gathered| {
            gathered.light.extend(more.light);
            gathered.dirt.extend(more.dirt);
            gathered.is_inside_wall.extend(more.is_inside_wall);
            gathered.hits.extend(more.hits);
            gathered
        };
        region.par_chunks(BATCH).map(gather_batch).collect::<Vec<_>>().into_iter().reduce(join).unwrap_or_default()
    }

    /// Returns the light that one bounce adds to a region.
    pub fn bounce(
        &'a self,
        region: &[Luxel],
        gathered: &Gathered,
        bounce_light: &BounceLight,
        should_continue: impl Fn() -> bool + Sync,
    ) -> LightBuffer {
        let fans = self.fans(region);
        let (rays, weight) = (fans[0].len(), 1.0 / fans[0].len() as f32);
        let gather = |(number, batch): (usize, &[Luxel])| {
            let (mut buffer, mut sums) = (LightBuffer::new(batch.len()), bounce_light.sums());
            for (index, luxel) in batch.iter().enumerate().take_while(|_| should_continue()) {
                let first = (number * BATCH + index) * rays;
                match gathered.hits.get(first..first + rays) {
                    Some(hits) => {
                        bounce_light.collect(hits.iter().map(|&hit| (hit, weight)), &mut buffer, index, &mut sums)
                    }
                    None => bounce_light.collect(
                        self.samples(luxel, fans).map(|it| (it.luxel, weight)),
                        &mut buffer,
                        index,
                        &mut sums,
                    ),
                }
            }
            buffer
        };
        if region.len() <= BATCH {
            return gather((0, region));
        }
        let (mut buffer, parts) =
            (LightBuffer::new(region.len()), region.par_chunks(BATCH).enumerate().map(gather).collect::<Vec<_>>());
        parts.iter().enumerate().for_each(|(number, part)| buffer.add_buffer(number * BATCH, part));
        buffer
    }
}
