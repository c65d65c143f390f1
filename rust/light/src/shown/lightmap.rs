//! Keeps an atlas filled with the light of the pages that a level's meshes read.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, UVec2};

use super::borrowing::Lender;
use super::bundle::{Bundle, Texels};
use super::mixer::Modulations;
use super::movers::ProbeLattice;
use super::{Atlas, Mixer, Placement};
use crate::chart_light::{ChartLight, LANES};
use crate::layer::Layer;
use crate::page::PageChart;
use crate::{Bake, Page};

/// The atlas may have this many texels, and three for each of the bake's. A bake from a file may be made for faces that
/// are far smaller than the map's.
const SPARE_TEXELS: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PageId(u64);

#[derive(Default)]
struct ShownChart {
    /// `None` until the chart has been looked for.
    light: Option<Arc<ChartLight>>,
    /// Whether that is the bake's, and not borrowed.
    is_baked: bool,
    /// The distinct layers of the light.
    layers: Vec<Layer>,
    /// Whether the atlas lacks that light.
    is_stale: bool,
}

struct ShownPage {
    page: Arc<Page>,
    placement: Option<Placement>,
    charts: Vec<ShownChart>,
    /// Whether its charts have been looked for in the present bake.
    has_looked: bool,
    is_stale: bool,
    /// The charts that have layers.
    switched: Vec<usize>,
    /// How it has moved since the bake.
    motion: Option<Affine3A>,
}

/// What an update has done.
#[derive(Default)]
pub struct Changes {
    /// Whether the atlas has another size or number of layers.
    pub is_resized: bool,
    /// The layers that have been written.
    pub layers: Vec<usize>,
    /// The pages that lie somewhere else now.
    pub placed: Vec<(PageId, Placement)>,
    /// Whether there is more to do.
    pub is_unfinished: bool,
}

pub struct Lightmap {
    pub mixer: Mixer,
    pub atlas: Atlas,
    pages: BTreeMap<PageId, ShownPage>,
    next_id: u64,
    has_unplaced: bool,
    /// What the atlas was mixed with.
    mixed_with: Modulations,
}

impl Lightmap {
    pub fn new(bake: Arc<Bake>) -> Self {
        let (atlas, mixer) = (Atlas::new(&[], bake.is_directional), Mixer::new(bake));
        Self { mixed_with: mixer.modulations(), mixer, atlas, pages: BTreeMap::new(), next_id: 0, has_unplaced: false }
    }

    /// The bake must have the same size of luxel. Each chart keeps its light until the bake has other light for it.
    pub fn set_bake(&mut self, bake: Arc<Bake>) {
        let former = self.mixer.bake();
        let (is_alike, has_same_probes) = (bake.response == former.response, Arc::ptr_eq(&bake.probes, &former.probes));
        for page in self.pages.values_mut() {
            page.has_looked = false;
            if !is_alike || (!has_same_probes && page.motion.is_some()) {
                page.invalidate();
            }
        }
        self.has_unplaced = true;
        self.mixer.set_bake(bake);
    }

    pub fn add(&mut self, page: Arc<Page>) -> PageId {
        let charts = page.charts.iter().map(|_| ShownChart::default()).collect();
        let shown = ShownPage {
            page,
            placement: None,
            charts,
            has_looked: false,
            is_stale: false,
            switched: Vec::new(),
            motion: None,
        };
        (self.next_id, self.has_unplaced) = (self.next_id + 1, true);
        self.pages.insert(PageId(self.next_id), shown);
        PageId(self.next_id)
    }

    pub fn remove(&mut self, id: PageId) {
        if let Some(placement) = self.pages.remove(&id).and_then(|page| page.placement) {
            self.atlas.free(placement);
        }
    }

    pub fn placement(&self, id: PageId) -> Option<Placement> {
        self.pages.get(&id)?.placement
    }

    /// `motion` takes the page's mesh from where it was baked to where it is.
    pub fn set_motion(&mut self, id: PageId, motion: Option<Affine3A>) {
        if let Some(page) = self.pages.get_mut(&id).filter(|page| page.motion != motion) {
            page.motion = motion;
            page.invalidate();
        }
    }

    /// Brings the atlas up to date. Light from a new bake is left for later calls once `may_go_on` returns false.
    pub fn update(&mut self, may_go_on: impl Fn() -> bool) -> Changes {
        let (mut changes, shape) =
            (Changes::default(), (self.atlas.side, self.atlas.layers.len(), self.atlas.layers_per_slice));
        if std::mem::take(&mut self.has_unplaced) {
            changes.placed = self.place();
        }
        let earlier = self
            .mixer
            .has_changed_since(&self.mixed_with)
            .then(|| std::mem::replace(&mut self.mixed_with, self.mixer.modulations()));
        for page in self.pages.values_mut().filter(|page| page.placement.is_some()) {
            // A page that has never had light cannot wait.
            if !page.has_looked && (page.is_stale || may_go_on()) {
                page.look_up(self.mixer.bake());
                // Mixing is what takes the time that `may_go_on` has to see.
                if page.charts.iter().all(|chart| chart.light.is_some()) {
                    page.mix(&self.mixer, None, &mut self.atlas);
                }
            }
            changes.is_unfinished |= !page.has_looked;
        }
        self.borrow();
        for page in self.pages.values_mut() {
            if earlier.is_some() && page.motion.is_some() {
                page.invalidate();
            }
            page.mix(&self.mixer, earlier.as_ref(), &mut self.atlas);
        }
        changes.is_resized = shape != (self.atlas.side, self.atlas.layers.len(), self.atlas.layers_per_slice);
        changes.layers =
            (0..self.atlas.layers.len()).filter(|&layer| std::mem::take(&mut self.atlas.is_written[layer])).collect();
        changes
    }

    /// Finds room for the pages that have none. If that fails, all are packed anew.
    fn place(&mut self) -> Vec<(PageId, Placement)> {
        let bake = self.mixer.bake().clone();
        let is_other_kind = bake.is_directional != (self.atlas.layers_per_slice > 1);
        if !is_other_kind && self.pages.values().all(|page| page.placement.is_some()) {
            return Vec::new();
        }
        let (max_texels, mut placed) = (SPARE_TEXELS + bake.texels() * 3, Vec::new());
        if self.atlas.layers.is_empty() || is_other_kind || !self.place_within(max_texels, &mut placed) {
            self.atlas =
                Atlas::new(&self.pages.values().map(|it| it.page.size).collect::<Vec<_>>(), bake.is_directional);
            self.pages.values_mut().for_each(|page| page.placement = None);
            placed.clear();
            self.place_within(max_texels, &mut placed);
        }
        placed
    }

    /// Returns whether every page has found room.
    fn place_within(&mut self, max_texels: usize, placed: &mut Vec<(PageId, Placement)>) -> bool {
        let mut waiting: Vec<_> = self.pages.iter_mut().filter(|(_, page)| page.placement.is_none()).collect();
        waiting.sort_by_key(|(_, it)| std::cmp::Reverse(it.page.size.y));
        let count = placed.len() + waiting.len();
        for (&id, page) in waiting {
            page.placement = self.atlas.allocate(page.page.size, max_texels);
            placed.extend(page.placement.map(|placement| (id, placement)));
            page.invalidate();
        }
        placed.len() == count
    }

    /// Lends light to the charts that have none.
    fn borrow(&mut self) {
        let pages = self.pages.values_mut().filter(|page| page.is_stale && page.placement.is_some());
        let mut pages: Vec<&mut ShownPage> =
            pages.filter(|page| page.charts.iter().any(|it| it.light.is_none())).collect();
        let borrowers = pages.iter().flat_map(|page| page.page.charts.iter().zip(&page.charts));
        let lender =
            Lender::new(self.mixer.bake(), borrowers.filter(|(_, it)| it.light.is_none()).map(|(chart, _)| chart));
        for page in &mut pages {
            for (chart, shown) in page.page.charts.iter().zip(&mut page.charts).filter(|(_, it)| it.light.is_none()) {
                shown.set(lender.lend(chart), false);
            }
            page.list_switched();
        }
    }
}

impl ShownChart {
    fn set(&mut self, light: Arc<ChartLight>, is_baked: bool) {
        self.layers.clear();
        for term in &light.terms {
            if let Err(index) = self.layers.binary_search(&term.layer) {
                self.layers.insert(index, term.layer);
            }
        }
        (self.light, self.is_baked, self.is_stale) = (Some(light), is_baked, true);
    }
}

impl ShownPage {
    fn invalidate(&mut self) {
        self.is_stale = true;
        self.charts.iter_mut().for_each(|chart| chart.is_stale = true);
    }

    fn look_up(&mut self, bake: &Bake) {
        for (chart, shown) in self.page.charts.iter().zip(&mut self.charts) {
            let is_shown = |light: &Arc<ChartLight>| shown.light.as_ref().is_some_and(|own| Arc::ptr_eq(own, light));
            let light = match bake.charts.get(&chart.key) {
                Some(light) if is_shown(light) => None,
                None if shown.is_baked => None,
                _ => bake.chart(chart.key, chart.size),
            };
            if let Some(light) = light {
                shown.set(light, true);
                self.is_stale = true;
            }
        }
        self.has_looked = true;
        self.list_switched();
    }

    fn list_switched(&mut self) {
        self.switched = (0..self.charts.len()).filter(|&index| !self.charts[index].layers.is_empty()).collect();
    }

    /// Writes the charts that are stale, and what has been modulated since `earlier`.
    fn mix(&mut self, mixer: &Mixer, earlier: Option<&Modulations>, atlas: &mut Atlas) {
        let Some(placement) = self.placement else { return };
        let mut write = |chart: &PageChart, bundle: usize, texels: &Texels| {
            atlas.write(placement.slice, placement.corner + chart.corner, chart.size, bundle, texels);
        };
        for (&index, earlier) in self.switched.iter().zip(earlier.into_iter().cycle()) {
            let ShownChart { light: Some(light), layers, is_stale: false, .. } = &self.charts[index] else { continue };
            if layers.iter().any(|&layer| mixer.has_layer_changed(layer, earlier)) {
                for (bundle, terms) in mixer.changed_bundles(light, earlier) {
                    write(&self.page.charts[index], bundle, &mix_bundle(mixer, light, bundle, terms));
                }
            }
        }
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        for (chart, shown) in self.page.charts.iter().zip(&mut self.charts) {
            let Some(light) = shown.light.as_ref().filter(|_| std::mem::take(&mut shown.is_stale)) else { continue };
            let (lattice, mut terms) = (self.motion.map(|motion| ProbeLattice::new(chart, motion, mixer)), 0..0);
            for bundle in 0..light.bundles() {
                terms = light.terms_from(terms.end, bundle);
                let Some(lattice) = &lattice else {
                    write(chart, bundle, &mix_bundle(mixer, light, bundle, terms.clone()));
                    continue;
                };
                let baked = mixer.sum(light, bundle, terms.clone()).values();
                let texel = |lane: usize| (bundle * LANES + lane) as u32;
                let blend = |lane| {
                    lattice.blend(UVec2::new(texel(lane) % chart.size.x, texel(lane) / chart.size.x), baked[lane])
                };
                write(chart, bundle, &Bundle::of(std::array::from_fn(blend)).texels(mixer.bake()));
            }
        }
    }
}

/// If this were inlined, the compiler would not vectorise it.
#[inline(never)]
fn mix_bundle(mixer: &Mixer, light: &ChartLight, bundle: usize, terms: Range<usize>) -> Texels {
    mixer.sum(light, bundle, terms).texels(mixer.bake())
}
