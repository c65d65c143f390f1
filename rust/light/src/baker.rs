//! Runs the stages of a bake in order.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::Vec3A;
use hammerite_world::DrawnFace;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::buffer::{Filters, LightBuffer};
use crate::direct::{DirectLighting, Lamp};
use crate::gather::{BounceLight, Gathered, Gatherer};
use crate::layout::{Batch, lay_out, size_error, texels, tracer};
use crate::light::MIN_LIGHT;
use crate::luxels::{Luxels, Region};
use crate::placement::LuxelPlacer;
use crate::probes::{FACES, Probes, on_sphere};
use crate::{Bake, MAX_TEXELS, Scene, colour};

/// The hits of up to this many rays are kept for the bounces. A larger bake traces its rays again.
const MAX_KEPT_HITS: usize = 64 << 20;
const MAX_BOUNCES: u32 = 16;
/// Closing one point of a seam opens its neighbours a little, so it takes several passes.
const SEAM_PASSES: u32 = 6;
/// Luxels between probes.
const PROBE_SPACING: f32 = 6.0;
/// The light of a face that is new since the bake.
const FALLBACK_LIGHT: f32 = 0.6;
/// The minimum light on a liquid. Quake does not darken liquids at all.
const LIQUID_LIGHT: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    /// Rays from each luxel toward the sky and other faces.
    pub gather_rays: u32,
    /// Blur passes over the light that those rays gather.
    pub blur: u32,
    /// Rays from each luxel at the edge of a shadow. It must be a power of two, or 0.
    pub shadow_rays: u32,
    pub probe_rays: u32,
}

impl Quality {
    pub const DRAFT: Self = Self { gather_rays: 6, blur: 3, shadow_rays: 0, probe_rays: 16 };
    pub const NORMAL: Self = Self { gather_rays: 20, blur: 2, shadow_rays: 8, probe_rays: 48 };
    pub const FINE: Self = Self { gather_rays: 128, blur: 1, shadow_rays: 32, probe_rays: 256 };
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// Metres.
    pub luxel_size: f64,
    /// A map's own `_bounce` key overrides this, unless this is 0.
    pub bounces: u32,
    pub quality: Quality,
    /// Whether materials that glow give light.
    pub glows: bool,
}

impl Options {
    /// Limits options that were read from a file, which could otherwise ask for any amount of work.
    pub fn clamped(self) -> Self {
        let is_known = [Quality::DRAFT, Quality::NORMAL, Quality::FINE].contains(&self.quality);
        let luxel_size = if self.luxel_size.is_nan() { 1.0 } else { self.luxel_size.clamp(0.01, 1e4) };
        Self { luxel_size, quality: if is_known { self.quality } else { Quality::NORMAL }, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BakeError {
    #[error(
        "its lightmap would be over the limit of {MAX_TEXELS} texels, or 4096 along one mesh; a luxel_size of {fitting} would fit"
    )]
    TooLarge { fitting: f64 },
    #[error("it has too many faces for a lightmap of any luxel_size")]
    TooManyFaces,
    #[error("it was cancelled")]
    Cancelled,
}

/// The progress of a bake. It can be read from any thread.
#[derive(Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
}

impl Progress {
    pub fn fraction(&self) -> f64 {
        let [done, total] = [&self.done, &self.total].map(|count| count.load(Ordering::Relaxed) as f64);
        (done / total.max(1.0)).min(1.0)
    }
}

struct Baker<'a> {
    scene: &'a Scene,
    luxels: &'a Luxels,
    direct_lighting: DirectLighting<'a>,
    gatherer: Gatherer<'a>,
    quality: Quality,
    bounces: u32,
    progress: &'a Progress,
}

impl Baker<'_> {
    fn should_continue(&self) -> bool {
        !self.scene.context.cancelled.load(Ordering::Relaxed)
    }

    fn step(&self, work: usize) -> bool {
        self.progress.done.fetch_add(work as u64, Ordering::Relaxed);
        self.should_continue()
    }

    fn each_region<T: Send>(&self, work: impl Fn(usize, &Region) -> T + Sync) -> Vec<T> {
        self.luxels.regions.par_iter().enumerate().with_max_len(16).map(|(index, region)| work(index, region)).collect()
    }

    fn filters<'a>(&'a self, region: &'a Region, gathered: &Gathered) -> Filters<'a> {
        Filters::new(&self.luxels.all[region.luxels.clone()], &region.seams, &gathered.is_inside_wall)
    }

    fn gather(&self) -> Vec<Gathered> {
        let luxels = |region: &Region| &self.luxels.all[region.luxels.clone()];
        let rays: usize = self.luxels.regions.iter().map(|region| self.gatherer.rays(luxels(region))).sum();
        let keeps_hits = self.bounces > 0 && rays <= MAX_KEPT_HITS;
        self.each_region(|_, region| self.gatherer.gather(luxels(region), keeps_hits, &|count| self.step(count * 2)))
    }

    /// Returns the light on each region before dirt and minlight are applied, and the bounced light for the probes.
    fn light(&self, all_gathered: &[Gathered]) -> (Vec<LightBuffer>, BounceLight) {
        let direct = self.each_region(|index, region| {
            let (gathered, luxels) = (&all_gathered[index], &self.luxels.all[region.luxels.clone()]);
            let ((mut buffer, spread), filters) = (
                self.direct_lighting.on_luxels(luxels, &gathered.is_inside_wall, || self.should_continue()),
                self.filters(region, gathered),
            );
            if gathered.light.iter().any(|light| *light != Vec3A::ZERO) {
                let mut found = gathered.light.clone();
                filters.blur(&mut found, self.quality.blur);
                buffer.add(0, (0..).zip(found));
            }
            buffer.filter(|values| filters.fill_inside_walls(values));
            self.step(luxels.len());
            (buffer, spread)
        });
        let (mut total, spreads): (Vec<LightBuffer>, Vec<_>) = direct.into_iter().unzip();
        if self.bounces == 0 {
            return (total, BounceLight::default());
        }
        let mut latest = self.spread(&total, &spreads, all_gathered);
        for _ in 0..self.bounces {
            let bounce_light = BounceLight::new(self.luxels, &std::mem::take(&mut latest));
            latest = self.each_region(|index, region| {
                let (gathered, luxels) = (&all_gathered[index], &self.luxels.all[region.luxels.clone()]);
                let (mut buffer, filters) = (
                    self.gatherer.bounce(luxels, gathered, &bounce_light, || self.should_continue()),
                    self.filters(region, gathered),
                );
                buffer.filter(|values| filters.blur(values, self.quality.blur));
                self.step(luxels.len() / self.bounces as usize);
                buffer
            });
            total.par_iter_mut().zip(&latest).for_each(|(total, more)| total.add_buffer(0, more));
        }
        drop(latest);
        let bounce_light = BounceLight::new(self.luxels, &self.spread(&total, &spreads, all_gathered));
        (total, bounce_light)
    }

    /// Returns the light that bounces, with its hot spots spread out.
    fn spread(
        &self,
        buffers: &[LightBuffer],
        spreads: &[Option<LightBuffer>],
        all_gathered: &[Gathered],
    ) -> Vec<LightBuffer> {
        self.each_region(|index, region| {
            let mut buffer = buffers[index].clone();
            if let Some(spread) = &spreads[index] {
                let filters = self.filters(region, &all_gathered[index]);
                buffer.add_buffer(0, spread);
                buffer.filter(|values| filters.fill_inside_walls(values));
            }
            buffer
        })
    }

    fn finish(&self, region: &Region, gathered: &Gathered, buffer: &mut LightBuffer) {
        let (ambience, filters) = (&self.scene.lights.ambience, self.filters(region, gathered));
        let mut shades: Vec<Vec3A> = Vec::new();
        if let Some(dirt) = ambience.dirt {
            shades.extend(gathered.dirt.iter().copied().map(Vec3A::splat));
            filters.blur(&mut shades, self.quality.blur.min(2));
            shades
                .iter_mut()
                .for_each(|it| *it = Vec3A::splat(1.0 - (it.x.max(0.0).powf(dirt.gain) * dirt.scale).min(1.0)));
        }
        buffer.filter(|values| {
            values.iter_mut().zip(&shades).for_each(|(value, shade)| *value *= *shade);
            (0..SEAM_PASSES).for_each(|_| filters.close_seams(values));
        });
        for (value, luxel) in buffer.steady.iter_mut().zip(&self.luxels.all[region.luxels.clone()]) {
            *value = value.max(ambience.minlight).max(Vec3A::splat(if luxel.is_liquid { LIQUID_LIGHT } else { 0.0 }));
        }
    }

    /// Returns the light on the six faces of each probe.
    fn probe_light(&self, positions: &[Vec3A], bounce_light: &BounceLight) -> Vec<LightBuffer> {
        let count = self.quality.probe_rays.max(6);
        let rays: Vec<Vec3A> = (0..count).map(|number| on_sphere(number, count)).collect();
        let weights = FACES.map(|face| {
            let sum: f32 = rays.iter().map(|ray| ray.dot(face).max(0.0)).sum();
            (0..rays.len()).map(|ray| (ray, rays[ray].dot(face) / sum)).filter(|it| it.1 > 0.0).collect::<Vec<_>>()
        });
        let light = |sums: &mut _, &position: &Vec3A| {
            if !self.should_continue() {
                return LightBuffer::new(FACES.len());
            }
            let mut buffer = self.direct_lighting.at_point(position, &FACES);
            let samples: Vec<_> = rays.iter().map(|&ray| self.gatherer.trace_ray(position, ray)).collect();
            for (face, weights) in weights.iter().enumerate() {
                buffer.steady[face] += weights.iter().map(|&(ray, weight)| samples[ray].light * weight).sum::<Vec3A>();
                bounce_light.collect(
                    weights.iter().map(|&(ray, weight)| (samples[ray].luxel, weight)),
                    &mut buffer,
                    face,
                    sums,
                );
            }
            buffer.filter(|_| {});
            buffer.steady.iter_mut().for_each(|value| *value = value.max(self.scene.lights.ambience.minlight));
            buffer
        };
        positions.par_iter().map_init(|| bounce_light.sums(), light).collect()
    }
}

/// Bakes a scene. The result is the same for any number of threads. Setting the context's `cancelled` flag stops the
/// bake.
pub fn bake(scene: &Scene, options: &Options, progress: &Progress) -> Result<Bake, BakeError> {
    let (batches, units, ambience) = (Batch::all(scene), scene.context.space.units_per_meter, &scene.lights.ambience);
    let (charts, atlas, placements) =
        lay_out(&batches, options.luxel_size * units).ok_or_else(|| size_error(&batches, options.luxel_size, units))?;
    let (lights, glows) =
        scene.all_lights(&batches.iter().flat_map(|batch| &batch.drawn_faces).collect::<Vec<_>>(), options.glows);
    let layers =
        lights.iter().map(|light| light.layer).chain(scene.lights.records.iter().map(|it| it.layer)).max().unwrap_or(0);
    let (lamps, tracer): (Vec<Lamp>, _) =
        (lights.into_iter().map(Lamp::new).collect(), tracer(scene, &batches, &charts, &glows));
    let drawn_faces: Vec<&DrawnFace> =
        batches.iter().flat_map(|batch| batch.drawn_faces.iter().filter(|it| batch.is_lit(it))).collect();
    let luxel = options.luxel_size as f32;
    let luxels =
        Luxels::new(&LuxelPlacer { scene, tracer: &tracer, drawn_faces: &drawn_faces, charts: &charts, luxel });
    progress.total.store(luxels.all.len() as u64 * 5, Ordering::Relaxed);

    let (quality, bounces) =
        (options.quality, ambience.bounces.filter(|_| options.bounces > 0).unwrap_or(options.bounces));
    let (direct_lighting, gatherer) =
        (DirectLighting::new(&lamps, &tracer, quality), Gatherer::new(&tracer, &luxels, ambience, quality));
    let baker = Baker {
        scene,
        luxels: &luxels,
        direct_lighting,
        gatherer,
        quality,
        bounces: bounces.min(MAX_BOUNCES),
        progress,
    };
    let all_gathered = baker.gather();
    let (mut buffers, bounce_light) = baker.light(&all_gathered);
    buffers
        .par_iter_mut()
        .zip(&luxels.regions)
        .zip(&all_gathered)
        .for_each(|((buffer, region), gathered)| baker.finish(region, gathered, buffer));
    let open = luxels
        .all
        .iter()
        .zip(all_gathered.iter().flat_map(|gathered| &gathered.is_inside_wall))
        .filter(|(_, is_inside_wall)| !**is_inside_wall);
    let surface_points: Vec<_> = open.map(|(luxel, _)| &luxel.surface).collect();
    drop(all_gathered);
    let (probes, probe_positions) =
        Probes::new(&tracer, &surface_points, luxel.max(0.25) * PROBE_SPACING, || baker.should_continue());
    buffers.extend(baker.probe_light(&probe_positions, &bounce_light));
    if !baker.step(luxels.all.len() * 5) {
        return Err(BakeError::Cancelled);
    }

    let pack = |value: Vec3A| colour::pack(value).to_le_bytes();
    let mut steady = vec![pack(Vec3A::ZERO), pack(Vec3A::splat(FALLBACK_LIGHT))];
    let (mut switched, mut lasts) = (vec![(Vec::new(), Vec::new()); layers.into()], vec![0; layers.into()]);
    for buffer in buffers {
        for (layer, values) in buffer.switched.iter().map(|(&layer, values)| (usize::from(layer) - 1, values)) {
            for (point, value) in
                values.iter().map(|it| (it.0, Vec3A::from(it.1))).filter(|it| it.1.max_element() >= MIN_LIGHT)
            {
                let sample = steady.len() as u32 + point;
                switched[layer].0.push(sample - std::mem::replace(&mut lasts[layer], sample));
                switched[layer].1.push(pack(value));
            }
        }
        steady.extend(buffer.steady.into_iter().map(pack));
    }
    Ok(Bake {
        fingerprint: 0,
        options: *options,
        records: scene.lights.records.clone(),
        texels: texels(&atlas, &placements, &luxels),
        atlas,
        response: ambience.response,
        minlight: ambience.minlight.into(),
        steady,
        layers: switched,
        probes,
    })
}
