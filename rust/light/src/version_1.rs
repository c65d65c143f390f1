//! Reads a bake that was saved as version 1. It has one atlas, which does not say how large its charts are, so each
//! is cut out when a face asks for it.

use std::sync::Arc;

use glam::{UVec2, Vec3};
use serde::Deserialize;

use crate::chart_light::{ChartLight, LANES};
use crate::layer::{Layer, Numbering};
use crate::probes::{FACES, Probes};
use crate::sample::{Packed, SampleRef};
use crate::stored::LitProbes;
use crate::{Bake, Options, Record, Response};

#[derive(Debug, PartialEq, Deserialize)]
struct Placement {
    key: u64,
    slice: u16,
    corner: [u16; 2],
}

#[derive(Deserialize)]
struct File {
    _fingerprint: u64,
    options: Options,
    _glows: bool,
    /// Each light's key, layer and group.
    records: Vec<(u64, u16, String)>,
    luxel: f64,
    side: u32,
    _slices: u32,
    /// Sorted by key.
    placements: Vec<Placement>,
    response: Response,
    _minlight: Vec3,
    /// Each texel's sample, as the difference from the previous one.
    texels: Vec<i32>,
    /// The steady light of each sample. The last ones are the six faces of each probe.
    steady: Vec<[u8; 4]>,
    /// The layers from 1 on. Each has the samples that it lights, as differences, and their colours.
    layers: Vec<(Vec<u32>, Vec<[u8; 4]>)>,
    probes: Probes,
}

#[derive(Debug, PartialEq)]
pub struct Atlas {
    side: usize,
    placements: Vec<Placement>,
    /// The sample of each texel, slice after slice.
    texels: Vec<u32>,
    steady: Vec<[u8; 4]>,
    /// The light of the other layers, sorted by sample, and the sample of each entry.
    switched: Vec<(Layer, Packed)>,
    switched_samples: Vec<u32>,
}

fn packed(colour: [u8; 4]) -> Packed {
    Packed { colour: u32::from_le_bytes(colour), slope: 0 }
}

/// Undoes the encoding of numbers as differences.
fn running_sums(steps: impl Iterator<Item = u32>) -> impl Iterator<Item = u32> {
    steps.scan(0u32, |sum, step| {
        *sum = sum.wrapping_add(step);
        Some(*sum)
    })
}

impl Atlas {
    pub fn texels(&self) -> usize {
        self.texels.len()
    }

    fn sample(&self, index: usize) -> Option<SampleRef<'_>> {
        let first = self.switched_samples.partition_point(|&sample| (sample as usize) < index);
        let count = self.switched_samples[first..].iter().take_while(|&&sample| sample as usize == index).count();
        Some(SampleRef { steady: packed(*self.steady.get(index)?), layers: &self.switched[first..][..count] })
    }

    pub fn has(&self, key: u64) -> bool {
        self.placements.binary_search_by_key(&key, |placement| placement.key).is_ok()
    }

    pub fn chart(&self, key: u64, size: UVec2) -> Option<ChartLight> {
        let found = self.placements.binary_search_by_key(&key, |placement| placement.key).ok()?;
        let (Placement { slice, corner: [x, y], .. }, width) = (&self.placements[found], size.x as usize);
        let first = (usize::from(*slice) * self.side + usize::from(*y)) * self.side + usize::from(*x);
        let texel =
            |index: usize| self.sample(*self.texels.get(first + index / width * self.side + index % width)? as usize);
        Some(ChartLight::new(size, None, texel))
    }
}

pub fn read(bytes: &[u8]) -> Option<Bake> {
    let file: File = postcard::from_bytes(bytes).ok()?;
    let first_probe = file.steady.len().checked_sub(file.probes.count as usize * FACES.len())?;
    let of_layers = file.layers.iter().zip(1..).flat_map(|((steps, colours), number)| {
        let samples = running_sums(steps.iter().copied()).zip(colours);
        samples.map(move |(sample, &colour)| (sample, (Layer::of_switch(number), packed(colour))))
    });
    let mut switched: Vec<_> = of_layers.collect();
    switched.sort_by_key(|&(sample, _)| sample);
    let (switched_samples, switched) = switched.into_iter().unzip();
    let atlas = Atlas {
        side: Some(file.side as usize).filter(|&side| side <= crate::page::MAX_SIDE as usize)?,
        placements: file.placements,
        texels: running_sums(file.texels.iter().map(|&step| step as u32)).collect(),
        steady: file.steady,
        switched,
        switched_samples,
    };
    let face = |lane: usize| atlas.sample(first_probe + lane / LANES * FACES.len() + lane % LANES);
    let light = ChartLight::new(UVec2::new(LANES as u32, file.probes.count), None, |lane| {
        face(lane).filter(|_| lane % LANES < FACES.len())
    });
    let record = |(key, layer, group): (u64, u16, String)| Record { key, switch: layer.into(), group };
    Some(Bake {
        luxel: file.luxel,
        records: file.records.into_iter().map(record).collect(),
        response: file.response,
        switches: Numbering::new((1..=file.layers.len() as u64).collect()),
        probes: Arc::new(LitProbes { layout: file.probes.into(), light }),
        version_1: Some(atlas.into()),
        ..Bake::empty(file.options)
    })
}
