//! Gives a chart that is newer than the bake the light that stood in its place.

use std::sync::Arc;

use glam::{IVec2, Vec3A};
use rustc_hash::FxHashMap;

use crate::Bake;
use crate::chart::BORDER;
use crate::chart_light::ChartLight;
use crate::page::PageChart;
use crate::probes::face_shares;
use crate::sample::{Sample, Sum, Value};

/// Metres in front of a face at which the probes are asked for its light.
pub const PROBE_OFFSET: f32 = 0.2;
/// The light of a face that has no probes around it.
const FALLBACK_LIGHT: f32 = 0.6;

/// The bake's charts on some planes.
pub struct Lender<'a> {
    bake: &'a Bake,
    by_plane: FxHashMap<u64, Vec<&'a ChartLight>>,
}

impl<'a> Lender<'a> {
    pub fn new<'b>(bake: &'a Bake, borrowers: impl Iterator<Item = &'b PageChart>) -> Self {
        let mut by_plane: FxHashMap<u64, Vec<_>> =
            borrowers.filter_map(|it| Some((it.site?.plane, Vec::new()))).collect();
        let is_needed = !by_plane.is_empty();
        for light in bake.charts.values().take_while(|_| is_needed) {
            if let Some(charts) = light.site.and_then(|site| by_plane.get_mut(&site.plane)) {
                charts.push(&**light);
            }
        }
        Self { bake, by_plane }
    }

    /// The light comes from the charts that lay there on the same plane, and failing those from the probes.
    pub fn lend(&self, chart: &PageChart) -> Arc<ChartLight> {
        let (mut sources, mut samples) = self.overlaps(chart);
        if samples.is_empty() {
            samples.push(self.of_probes(chart));
            sources.fill(Some(0));
        }
        // What no chart covered takes the light of a texel in its row, or else in its column.
        let (width, count) = (chart.size.x as usize, sources.len());
        for step in [1, width] {
            let pairs =
                || (step..count).filter(|index| step > 1 || index % width > 0).map(|index| (index - step, index));
            for (from, to) in pairs().chain(pairs().rev().map(|(to, from)| (from, to))) {
                sources[to] = sources[to].or(sources[from]);
            }
        }
        Arc::new(ChartLight::new(chart.size, None, |index| Some(samples[sources[index]? as usize].as_ref())))
    }

    /// Returns an index into the samples for each texel that an older chart covers, and those samples.
    fn overlaps(&self, chart: &PageChart) -> (Vec<Option<u32>>, Vec<Sample>) {
        let (mut sources, mut samples) = (vec![None; chart.size.element_product() as usize], Vec::new());
        let Some(site) = chart.site else { return (sources, samples) };
        for light in self.by_plane.get(&site.plane).into_iter().flatten() {
            let Some(offset) = light.site.map(|other| other.first.saturating_sub(site.first)) else { continue };
            let from = offset.saturating_add(IVec2::splat(BORDER as i32)).max(IVec2::ZERO);
            let to = offset.saturating_add(light.size.as_ivec2() - BORDER as i32).min(chart.size.as_ivec2());
            for at in (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| IVec2::new(x, y))) {
                let own = (at.y * chart.size.x as i32 + at.x) as usize;
                let theirs = ((at.y - offset.y) * light.size.x as i32 + at.x - offset.x) as usize;
                if sources[own].is_none() && light.is_used(theirs) {
                    sources[own] = Some(samples.len() as u32);
                    samples.push(light.texel(theirs));
                }
            }
        }
        (sources, samples)
    }

    fn of_probes(&self, chart: &PageChart) -> Sample {
        let (frame, probes, mut sum) = (chart.frame, &self.bake.probes, Sum::default());
        let point = frame.position(chart.size.as_vec2() / 2.0 - 0.5) + frame.normal * PROBE_OFFSET;
        let Some(around) = probes.layout.around(point.into()) else {
            return Sample { steady: Value::flat(Vec3A::splat(FALLBACK_LIGHT)).pack(), ..Sample::default() };
        };
        for (probe, weight) in around {
            for (face, share) in face_shares(frame.normal).into_iter().enumerate().filter(|(_, share)| *share > 0.0) {
                let sample = probes.light.texel(probe as usize * crate::chart_light::LANES + face);
                sum.add_sample(sample.as_ref(), |value| value * (weight * share));
            }
        }
        sum.take()
    }
}
