//! A bake as it is saved. One that is read may be a stranger's, so every index in it is checked.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::atlas::SIDES;
use crate::probes::{EMPTY, Probes};
use crate::{Atlas, MOST_TEXELS, Response};

/// The first byte of what is saved.
const VERSION: u8 = 1;
/// The samples that come before the luxels: for texels that nothing reads, and for faces that are new.
pub(crate) const BLACK: u32 = 0;
pub(crate) const EVEN: u32 = 1;
pub(crate) const FIRST_LUXEL: u32 = 2;
/// Forks and leaves of the probes' tree.
const MOST_NODES: usize = 1 << 20;

/// One entity that is a light.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// A hash of the light that it gave.
    pub key: u64,
    pub layer: u16,
    pub group: String,
}

/// A sample is a colour: two that are fixed, then one for each luxel, then six for each probe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bake {
    /// Of what was baked, for its maker to fill in.
    pub fingerprint: u64,
    pub options: crate::Options,
    pub records: Vec<Record>,
    pub atlas: Atlas,
    pub(crate) response: Response,
    pub(crate) least: Vec3,
    /// Each texel's sample, as the step from the one before, which packs far better.
    pub(crate) texels: Vec<i32>,
    /// Each sample's steady light.
    pub(crate) steady: Vec<[u8; 4]>,
    /// From layer 1 on: the samples that each reaches, as steps, and its light there.
    pub(crate) layers: Vec<(Vec<u32>, Vec<[u8; 4]>)>,
    pub(crate) probes: Probes,
}

/// The same on every machine.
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
                postcard::from_bytes(rest).ok().filter(Self::is_sound).ok_or("it is damaged".to_owned())
            }
            Some((&version, _)) if version > VERSION => Err("it is from a later Hammerite".to_owned()),
            _ => Err("it is damaged".to_owned()),
        }
    }

    pub fn luxels(&self) -> usize {
        self.first_probe() - FIRST_LUXEL as usize
    }

    /// In the grid of its probes.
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
    pub(crate) fn layer(&self, place: usize) -> impl Iterator<Item = (u32, u32)> {
        let (steps, colours) = &self.layers[place];
        steps.iter().zip(colours).scan(0u32, |sample, (&step, &colour)| {
            *sample = sample.saturating_add(step);
            Some((*sample, u32::from_le_bytes(colour)))
        })
    }

    fn is_sound(&self) -> bool {
        let (atlas, probes, samples) = (&self.atlas, &self.probes, self.steady.len());
        let leads_on = |from: i32, child: i32| match child {
            EMPTY => true,
            0.. => child > from && (child as usize) < probes.forks.len(),
            _ => (!child as usize) < probes.leaves.len(),
        };
        let is_leaf_sound = |leaf: &crate::probes::Leaf| {
            leaf.min.cmpge(glam::IVec3::ZERO).all()
                && leaf.min.cmplt(leaf.max).all()
                && leaf.max.cmple(probes.size).all()
                && leaf.probes.iter().all(|&probe| probe < probes.count)
        };
        SIDES.contains(&atlas.side)
            && (1..=256).contains(&atlas.slices)
            && atlas.texels() <= MOST_TEXELS
            && atlas.texels() == self.texels.len()
            && (1e-6..1e9).contains(&atlas.luxel)
            && atlas.places.is_sorted()
            && atlas.places.iter().all(|place| u32::from(place.slice) < atlas.slices)
            && samples <= MOST_TEXELS * 2
            && samples >= FIRST_LUXEL as usize + probes.count as usize * 6
            && self.samples().all(|sample| (sample as usize) < self.first_probe())
            && self.layers.len() < usize::from(u16::MAX) / 2
            && (0..self.layers.len()).all(|place| self.layer(place).all(|(sample, _)| (sample as usize) < samples))
            && self.records.iter().all(|record| usize::from(record.layer) <= self.layers.len())
            && self.least.is_finite()
            && probes.forks.len() + probes.leaves.len() <= MOST_NODES
            && probes.spacing > 0.0
            && probes.position(probes.size).is_finite()
            && probes.size.cmpgt(glam::IVec3::ZERO).all()
            && (probes.root <= 0 && leads_on(-1, probes.root))
            && (0..)
                .zip(&probes.forks)
                .all(|(at, fork)| fork.plane.is_finite() && fork.children.iter().all(|&it| leads_on(at, it)))
            && probes.leaves.iter().all(is_leaf_sound)
    }
}
