//! The saved form of a bake. A file may be untrusted, so every index is checked when it is read.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::atlas::{ChartPlacement, SIDES};
use crate::chart::BORDER;
use crate::probes::{EMPTY, Probes};
use crate::{Atlas, MAX_TEXELS, Response};

/// The first byte of what is saved.
const VERSION: u8 = 1;
/// Two fixed samples come before the luxels: one for unused texels, and one for faces that are newer than the bake.
pub(crate) const BLACK: u32 = 0;
pub(crate) const FALLBACK: u32 = 1;
pub(crate) const FIRST_LUXEL: u32 = 2;
/// The limit on splits and leaves in the probe tree.
const MAX_NODES: usize = 1 << 20;

/// One entity that is a light.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// A hash of the light that it gave.
    pub key: u64,
    pub layer: u16,
    pub group: String,
}

/// Baked light. Its samples are colours: two fixed ones, then one for each luxel, then six for each probe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bake {
    /// The fingerprint of what was baked. The caller of [`crate::bake`] sets it.
    pub fingerprint: u64,
    pub options: crate::Options,
    pub records: Vec<Record>,
    pub atlas: Atlas,
    pub(crate) response: Response,
    pub(crate) minlight: Vec3,
    /// Each texel's sample index, as the difference from the previous one, which compresses much better.
    pub(crate) texels: Vec<i32>,
    /// Each sample's steady light.
    pub(crate) steady: Vec<[u8; 4]>,
    /// The layers from 1 on. Each has the delta-encoded indices of the samples that it lights, and their colours.
    pub(crate) layers: Vec<(Vec<u32>, Vec<[u8; 4]>)>,
    pub(crate) probes: Probes,
}

/// Returns a hash that is the same on every machine.
pub(crate) fn hash(value: &impl Serialize) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(value).unwrap_or_default())
}

impl Bake {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, vec![VERSION]).unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        match bytes.split_first() {
            Some((&VERSION, rest)) => {
                postcard::from_bytes(rest).ok().filter(Self::is_valid).ok_or("it is damaged".to_owned())
            }
            Some((&version, _)) if version > VERSION => Err("it is from a later Hammerite".to_owned()),
            _ => Err("it is damaged".to_owned()),
        }
    }

    pub fn luxels(&self) -> usize {
        self.first_probe() - FIRST_LUXEL as usize
    }

    /// Returns the number of cells in the probe grid.
    pub fn cells(&self) -> usize {
        self.probes.leaves.len()
    }

    /// Whether any light has a layer of its own.
    pub fn is_switchable(&self) -> bool {
        !self.layers.is_empty()
    }

    pub(crate) fn first_probe(&self) -> usize {
        self.steady.len() - self.probes.count as usize * 6
    }

    /// The sample of each texel, slice after slice.
    pub(crate) fn samples(&self) -> impl Iterator<Item = u32> {
        self.texels.iter().scan(0u32, |sample, &step| {
            *sample = sample.wrapping_add_signed(step);
            Some(*sample)
        })
    }

    /// Each sample that a layer reaches, and its light there.
    pub(crate) fn layer(&self, index: usize) -> impl Iterator<Item = (u32, u32)> {
        let (steps, colours) = &self.layers[index];
        steps.iter().zip(colours).scan(0u32, |sample, (&step, &colour)| {
            *sample = sample.saturating_add(step);
            Some((*sample, u32::from_le_bytes(colour)))
        })
    }

    /// Whether each sample index means the same luxel or probe in both bakes. Their atlases may be packed differently,
    /// because a saved bake can come from a release with another packer.
    pub(crate) fn has_same_samples(&self, other: &Self) -> bool {
        self.steady.len() == other.steady.len()
            && self.probes == other.probes
            && self.first_samples_of_charts() == other.first_samples_of_charts()
    }

    /// Returns each chart's key with the sample of its first texel inside the border, sorted.
    fn first_samples_of_charts(&self) -> Vec<(u64, Option<u32>)> {
        let samples: Vec<u32> = self.samples().collect();
        let side = self.atlas.side as usize;
        let first_sample = |placement: &ChartPlacement| {
            let [x, y] = placement.corner.map(|edge| usize::from(edge) + BORDER as usize);
            (placement.key, samples.get((usize::from(placement.slice) * side + y) * side + x).copied())
        };
        let mut found: Vec<_> = self.atlas.placements.iter().map(first_sample).collect();
        found.sort_unstable();
        found
    }

    fn is_valid(&self) -> bool {
        let (atlas, probes, samples) = (&self.atlas, &self.probes, self.steady.len());
        let leads_on = |from: i32, child: i32| match child {
            EMPTY => true,
            0.. => child > from && (child as usize) < probes.splits.len(),
            _ => (!child as usize) < probes.leaves.len(),
        };
        let is_leaf_valid = |leaf: &crate::probes::Leaf| {
            leaf.min.cmpge(glam::IVec3::ZERO).all()
                && leaf.min.cmplt(leaf.max).all()
                && leaf.max.cmple(probes.size).all()
                && leaf.probes.iter().all(|&probe| probe < probes.count)
        };
        SIDES.contains(&atlas.side)
            && (1..=256).contains(&atlas.slices)
            && atlas.texels() <= MAX_TEXELS
            && atlas.texels() == self.texels.len()
            && (1e-6..1e9).contains(&atlas.luxel)
            && atlas.placements.is_sorted()
            && atlas.placements.iter().all(|it| u32::from(it.slice) < atlas.slices)
            && samples <= MAX_TEXELS * 2
            && samples >= FIRST_LUXEL as usize + probes.count as usize * 6
            && self.samples().all(|sample| (sample as usize) < self.first_probe())
            && self.layers.len() < usize::from(u16::MAX) / 2
            && (0..self.layers.len()).all(|index| self.layer(index).all(|(sample, _)| (sample as usize) < samples))
            && self.records.iter().all(|record| usize::from(record.layer) <= self.layers.len())
            && self.minlight.is_finite()
            && probes.splits.len() + probes.leaves.len() <= MAX_NODES
            && probes.spacing > 0.0
            && probes.position(probes.size).is_finite()
            && probes.size.cmpgt(glam::IVec3::ZERO).all()
            && (probes.root <= 0 && leads_on(-1, probes.root))
            && (0..)
                .zip(&probes.splits)
                .all(|(at, split)| split.plane.is_finite() && split.children.iter().all(|&it| leads_on(at, it)))
            && probes.leaves.iter().all(is_leaf_valid)
    }
}
