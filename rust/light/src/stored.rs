//! Baked light, and its saved form. A file may be untrusted, so every index is checked when it is read.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec2;
use serde::{Deserialize, Serialize};

use crate::chart_light::{ChartLight, LANES};
use crate::layer::{Layer, Numbering};
use crate::page::MAX_SIDE;
use crate::probes::Probes;
use crate::{MAX_TEXELS, Options, Response, version_1};

/// The first byte of what is saved.
const VERSION: u8 = 2;

/// One entity that is a light.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// A hash of the light that it gave.
    pub key: u64,
    /// The key of the switch that modulates it, or 0 if it is steady.
    pub switch: u64,
    pub group: String,
}

/// The probes, with their light. Each probe has one bundle, whose first six lanes are its faces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LitProbes {
    pub(crate) layout: Arc<Probes>,
    pub(crate) light: ChartLight,
}

/// Baked light. A copy shares its charts with the original.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bake {
    /// The fingerprint of what was baked. A bake that is under way has none, and nor has one of version 1.
    pub fingerprint: Option<u64>,
    pub options: Options,
    /// The size of a luxel in map units.
    pub luxel: f64,
    /// Whether the light has a direction, which normal maps show.
    pub is_directional: bool,
    pub records: Vec<Record>,
    pub(crate) response: Response,
    pub(crate) switches: Numbering,
    pub(crate) doors: Numbering,
    /// By the key of each chart.
    pub(crate) charts: BTreeMap<u64, Arc<ChartLight>>,
    pub probes: Arc<LitProbes>,
    #[serde(skip)]
    pub(crate) version_1: Option<Arc<version_1::Atlas>>,
}

/// Returns a hash that is the same on every machine.
pub(crate) fn hash(value: &impl Serialize) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&postcard::to_extend(value, Vec::with_capacity(128)).unwrap_or_default())
}

impl Bake {
    pub(crate) fn empty(options: Options) -> Self {
        let (fingerprint, is_directional, records, response, switches, doors, charts, probes, version_1) =
            Default::default();
        let luxel = options.luxel_size;
        Self {
            fingerprint,
            options,
            luxel,
            is_directional,
            records,
            response,
            switches,
            doors,
            charts,
            probes,
            version_1,
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, vec![VERSION]).unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let bake = match bytes.split_first() {
            Some((&VERSION, rest)) => postcard::from_bytes(rest).ok(),
            Some((1, rest)) => version_1::read(rest),
            Some((&version, _)) if version > VERSION => return Err("it is from a later Hammerite".to_owned()),
            _ => None,
        };
        bake.filter(Self::is_valid).ok_or("it is damaged".to_owned())
    }

    /// Whether it was saved as version 1, which has no fingerprint, and no light for movers and props.
    pub fn is_version_1(&self) -> bool {
        self.version_1.is_some()
    }

    pub fn texels(&self) -> usize {
        let own: usize = self.charts.values().map(|chart| chart.bundles() * LANES).sum();
        own + self.version_1.as_ref().map_or(0, |atlas| atlas.texels())
    }

    /// Returns the number of cells in the probe grid.
    pub fn cells(&self) -> usize {
        self.probes.layout.leaves.len()
    }

    /// Whether it has light for every chart of a page.
    pub fn covers(&self, page: &crate::Page) -> bool {
        let has =
            |key: u64| self.charts.contains_key(&key) || self.version_1.as_ref().is_some_and(|atlas| atlas.has(key));
        page.charts.iter().all(|chart| has(chart.key))
    }

    pub(crate) fn chart(&self, key: u64, size: UVec2) -> Option<Arc<ChartLight>> {
        let own = self.charts.get(&key).filter(|light| light.size == size).cloned();
        own.or_else(|| self.version_1.as_ref()?.chart(key, size).map(Arc::new))
    }

    fn is_valid(&self) -> bool {
        let is_known = |layer: Layer| {
            layer.switch() < self.switches.end() && layer.doors().all(|it| usize::from(it) < self.doors.end())
        };
        let is_chart_valid = |chart: &ChartLight| chart.size.max_element() <= MAX_SIDE && chart.is_valid(is_known);
        let LitProbes { layout, light } = &*self.probes;
        (1e-6..1e9).contains(&self.luxel)
            && self.charts.values().all(|chart| is_chart_valid(chart))
            && self.texels() <= 4 * MAX_TEXELS
            && layout.is_valid()
            && light.is_valid(is_known)
            && light.bundles() == layout.count as usize
    }
}
