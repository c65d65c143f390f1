//! Adds up a bake's layers with their current modulations, and updates only the texels of layers that have changed.

use std::sync::Arc;

use glam::{Vec3, Vec3A};

use crate::bundle::{Bundle, LANES};
use crate::lists::Lists;
use crate::probes::FACES;
use crate::{Bake, colour};

/// One layer's light on one bundle.
#[derive(Clone, Copy, Default)]
struct Term {
    layer: u32,
    light: [u32; LANES],
}

/// Texels are updated in spans of this many. The area of a slice is a multiple of it.
const SPAN: u32 = 128;

/// The bundles and the spans that one layer has light on.
#[derive(Default)]
struct LayerExtent {
    bundles: Vec<u32>,
    spans: Vec<u32>,
}

/// Mixes the layers of a bake. It works on bundles of samples: first the luxels in eights, and then the six faces of
/// each probe.
pub struct Mixer {
    pub bake: Arc<Bake>,
    /// One modulation for each layer. That of layer 0 is always 1.
    modulations: Vec<f32>,
    /// One entry for each layer.
    extents: Vec<LayerExtent>,
    /// The terms of each bundle, sorted by layer.
    terms: Lists<Term>,
    /// The texels that can change in each span. Each is stored as its sample times [`SPAN`], plus its index in the
    /// span.
    texels: Lists<u32>,
    /// The bundles of luxels as of the last flush, if any can change.
    mixed: Vec<[u32; LANES]>,
    /// The bundle of the first probe.
    first_probe: u32,
    changed: Vec<u16>,
}

/// Returns the distinct `numbers`, sorted. All must be less than `count`.
fn distinct<'a>(count: usize, numbers: impl Iterator<Item = &'a u32>) -> Vec<u32> {
    let (mut marks, mut found) = (vec![0u64; count.div_ceil(64)], Vec::new());
    numbers.for_each(|&number| marks[number as usize / 64] |= 1 << (number % 64));
    for (first, mut word) in (0u32..).step_by(64).zip(marks) {
        while word != 0 {
            found.push(first + word.trailing_zeros());
            word &= word - 1;
        }
    }
    found
}

/// Groups the sorted samples of one layer into one term for each bundle.
fn bundled(bake: &Bake, layer: u32, samples: impl Iterator<Item = (u32, u32)>) -> Vec<(u32, Term)> {
    let (luxels, mut terms) = (bake.first_probe(), Vec::<(u32, Term)>::new());
    for (sample, light) in samples {
        let (bundle, lane) = match (sample as usize).checked_sub(luxels) {
            Some(face) => (luxels.div_ceil(LANES) + face / FACES.len(), face % FACES.len()),
            None => (sample as usize / LANES, sample as usize % LANES),
        };
        match terms.last_mut() {
            Some((last, term)) if *last as usize == bundle => term.light[lane] = light,
            _ => {
                let light = std::array::from_fn(|at| if at == lane { light } else { 0 });
                terms.push((bundle as u32, Term { layer, light }));
            }
        }
    }
    terms
}

impl Mixer {
    pub fn new(bake: Arc<Bake>) -> Self {
        let steady = bundled(&bake, 0, (0..).zip(bake.steady.iter().copied().map(u32::from_le_bytes)));
        let bundles = steady.len();
        let switched = (0..bake.layers.len()).map(|index| bundled(&bake, index as u32 + 1, bake.layer(index)));
        let layers: Vec<_> = [steady].into_iter().chain(switched).collect();
        let terms = Lists::new(bundles, || layers.iter().flatten().copied());
        let extent = |terms: &Vec<(u32, Term)>| LayerExtent {
            bundles: terms.iter().map(|it| it.0).collect(),
            spans: Vec::new(),
        };
        let (mut extents, mut texels): (Vec<LayerExtent>, Vec<(u32, u32)>) =
            (layers.iter().map(extent).collect(), Vec::new());
        let count = if bake.is_switchable() { usize::MAX } else { 0 };
        for (sample, texel) in bake.samples().zip(0u32..).take(count) {
            let (span, lane, mut can_change) = (texel / SPAN, sample as usize % LANES, false);
            for term in terms.get(sample / LANES as u32).iter().skip(1).filter(|term| term.light[lane] != 0) {
                let spans = &mut extents[term.layer as usize].spans;
                if spans.last() != Some(&span) {
                    spans.push(span);
                }
                can_change = true;
            }
            texels.extend(can_change.then_some((span, sample * SPAN + texel % SPAN)));
        }
        let mut mixer = Self {
            modulations: vec![1.0; layers.len()],
            extents,
            terms,
            texels: Lists::new(bake.texels.len().div_ceil(SPAN as usize), || texels.iter().copied()),
            mixed: Vec::new(),
            first_probe: bake.first_probe().div_ceil(LANES) as u32,
            changed: Vec::new(),
            bake,
        };
        mixer.mixed = (0..mixer.first_probe).take(count).map(|bundle| mixer.mix_bundle(bundle)).collect();
        mixer
    }

    /// Moves a steady light to a new layer, and returns that layer. `alone` must be a bake of the same scene with only
    /// that light, in layer 1.
    pub fn separate(&mut self, alone: &Bake) -> Option<u16> {
        let fits = self.bake.has_same_samples(alone);
        let layer = alone.layers.first().filter(|_| fits && self.modulations.len() < u16::MAX.into())?;
        let mut bake = Bake::clone(&self.bake);
        for (sample, light) in alone.layer(0) {
            let steady = &mut bake.steady[sample as usize];
            let (all, light) = (colour::unpack(u32::from_le_bytes(*steady)), colour::unpack(light));
            // A very small remainder is rounding error, not light.
            let rest =
                Some(all - light).filter(|rest| rest.max_element() > all.max_element() / 256.0).unwrap_or_default();
            // The steady light of `alone` is only the minimum that liquids get, which has to be kept.
            let minlight = colour::unpack(u32::from_le_bytes(alone.steady[sample as usize])).max(bake.minlight.into());
            *steady = colour::pack(rest.max(minlight)).to_le_bytes();
        }
        bake.layers.push(layer.clone());
        let (mut modulations, changed) = (std::mem::take(&mut self.modulations), std::mem::take(&mut self.changed));
        modulations.push(1.0);
        *self = Self { modulations, changed, ..Self::new(Arc::new(bake)) };
        self.mixed = (0..self.first_probe).map(|bundle| self.mix_bundle(bundle)).collect();
        Some(self.bake.layers.len() as u16)
    }

    pub fn modulation(&self, layer: u16) -> f32 {
        self.modulations.get(usize::from(layer)).copied().unwrap_or(1.0)
    }

    /// Sets a layer's modulation, and returns whether it changed.
    pub fn modulate(&mut self, layer: u16, modulation: f32) -> bool {
        let Some(existing) =
            self.modulations.get_mut(usize::from(layer)).filter(|existing| layer > 0 && **existing != modulation)
        else {
            return false;
        };
        *existing = modulation;
        if !self.changed.contains(&layer) {
            self.changed.push(layer);
        }
        true
    }

    #[inline(always)]
    fn sum(&self, bundle: u32) -> Bundle {
        let mut sum = Bundle::default();
        for term in self.terms.get(bundle) {
            sum.add(&term.light, self.modulations[term.layer as usize]);
        }
        sum
    }

    /// Returns a bundle in the texture's format. If this were inlined, the compiler would not vectorise it.
    #[inline(never)]
    fn mix_bundle(&self, bundle: u32) -> [u32; LANES] {
        self.sum(bundle).linear(self.bake.response).pack()
    }

    /// All the slices, one after the other, as RGBE9995.
    pub fn slices(&self) -> Vec<[u8; 4]> {
        let mixed: Vec<_> = (0..self.first_probe).map(|bundle| self.mix_bundle(bundle)).collect();
        self.bake.samples().map(|sample| mixed.as_flattened()[sample as usize].to_le_bytes()).collect()
    }

    /// Calls `write` with the slice, the index and the colour of each texel that may have changed since the last flush.
    /// Returns the probes that have changed.
    pub fn flush(&mut self, mut write: impl FnMut(usize, usize, [u8; 4])) -> Vec<u32> {
        let changed = std::mem::take(&mut self.changed);
        let extents = || changed.iter().map(|&layer| &self.extents[usize::from(layer)]);
        let bundles = distinct(self.extents[0].bundles.len(), extents().flat_map(|extent| &extent.bundles));
        let spans =
            distinct(self.bake.texels.len().div_ceil(SPAN as usize), extents().flat_map(|extent| &extent.spans));
        let (luxels, probes) = bundles.split_at(bundles.partition_point(|&bundle| bundle < self.first_probe));
        for &bundle in luxels {
            self.mixed[bundle as usize] = self.mix_bundle(bundle);
        }
        // In the order of the texels, since scattered writes would each wait for memory.
        let (mixed, area) = (self.mixed.as_flattened(), self.bake.atlas.side.pow(2));
        for span in spans {
            let (slice, first) = (span * SPAN / area, span * SPAN % area);
            for &texel in self.texels.get(span) {
                write(slice as usize, (first + texel % SPAN) as usize, mixed[(texel / SPAN) as usize].to_le_bytes());
            }
        }
        probes.iter().map(|bundle| bundle - self.first_probe).collect()
    }

    /// Returns the linear light on the six faces of a probe, followed by two unused lanes.
    #[inline(always)]
    pub(crate) fn probe(&self, probe: u32) -> [Vec3A; LANES] {
        self.sum(self.first_probe + probe).linear(self.bake.response).colours()
    }

    /// The sum of the lights on a surface at `point`. With no normal, it is the mean over all directions.
    pub fn sample(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let shares = normal.try_normalize().map_or([1.0 / 6.0; 6], |normal| {
            std::array::from_fn(|face| (normal[face / 2] * if face % 2 == 0 { 1.0 } else { -1.0 }).max(0.0).powi(2))
        });
        let of_probe = |(probe, weight): (u32, f32)| {
            let faces = self.sum(self.first_probe + probe).colours();
            faces.into_iter().zip(shares).map(|(face, share)| face * share).sum::<Vec3A>() * weight
        };
        self.bake
            .probes
            .around(point)
            .map_or(Vec3::ZERO, |probes| probes.into_iter().map(of_probe).sum::<Vec3A>().into())
    }
}
