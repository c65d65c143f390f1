//! Adds up a bake's layers with their current modulations.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::bundle::Bundle;
use crate::Bake;
use crate::chart_light::{ChartLight, LANES};
use crate::layer::{Layer, Numbering};
use crate::probes::face_shares;

/// The value of each switch, or of each door.
#[derive(Clone)]
struct Factors {
    /// The value of one that has not been set.
    default: f32,
    by_key: FxHashMap<u64, f32>,
    /// By the bake's numbers. That of 0, which stands for none, is 1.
    by_number: Vec<f32>,
    numbers: FxHashMap<u64, u32>,
}

impl Factors {
    fn new(default: f32) -> Self {
        Self { default, by_key: FxHashMap::default(), by_number: vec![1.0], numbers: FxHashMap::default() }
    }

    fn number(&mut self, numbering: &Numbering) {
        self.numbers = numbering.iter().collect();
        self.by_number = vec![self.default; numbering.end()];
        self.by_number[0] = 1.0;
        for (key, &number) in &self.numbers {
            self.by_number[number as usize] = self.by_key.get(key).copied().unwrap_or(self.default);
        }
    }

    fn set(&mut self, key: u64, value: f32) {
        self.by_key.insert(key, value);
        if let Some(&number) = self.numbers.get(&key) {
            self.by_number[number as usize] = value;
        }
    }
}

/// The factors of all switches and doors at one moment.
#[derive(Clone, Default, PartialEq)]
pub struct Modulations {
    switches: Vec<f32>,
    doors: Vec<f32>,
}

#[inline]
fn factor(switches: &[f32], doors: &[f32], layer: Layer) -> f32 {
    // Light that was borrowed from an earlier bake may name what this one lacks.
    let of = |factors: &[f32], number: usize| factors.get(number).copied().unwrap_or(0.0);
    let openness: f32 = layer.doors().map(|door| of(doors, door.into())).product();
    of(switches, layer.switch()) * openness * if layer.is_negative() { -1.0 } else { 1.0 }
}

/// A bake, with a modulation for each of its switches and an openness for each of its doors.
#[derive(Clone)]
pub struct Mixer {
    bake: Arc<Bake>,
    switches: Factors,
    doors: Factors,
}

impl Mixer {
    /// At first every light is on, and every door is shut.
    pub fn new(bake: Arc<Bake>) -> Self {
        let mut mixer = Self { bake: bake.clone(), switches: Factors::new(1.0), doors: Factors::new(0.0) };
        mixer.set_bake(bake);
        mixer
    }

    pub fn bake(&self) -> &Arc<Bake> {
        &self.bake
    }

    /// Each switch and each door keeps its value.
    pub fn set_bake(&mut self, bake: Arc<Bake>) {
        self.switches.number(&bake.switches);
        self.doors.number(&bake.doors);
        self.bake = bake;
    }

    pub fn modulate(&mut self, switch: u64, modulation: f32) {
        self.switches.set(switch, modulation);
    }

    /// `openness` goes from 0 for a shut door to 1.
    pub fn open(&mut self, door: u64, openness: f32) {
        self.doors.set(door, openness);
    }

    pub fn modulations(&self) -> Modulations {
        Modulations { switches: self.switches.by_number.clone(), doors: self.doors.by_number.clone() }
    }

    pub fn has_changed_since(&self, earlier: &Modulations) -> bool {
        self.switches.by_number != earlier.switches || self.doors.by_number != earlier.doors
    }

    #[inline]
    fn factor(&self, layer: Layer) -> f32 {
        factor(&self.switches.by_number, &self.doors.by_number, layer)
    }

    #[inline]
    pub(crate) fn has_layer_changed(&self, layer: Layer, earlier: &Modulations) -> bool {
        self.factor(layer) != factor(&earlier.switches, &earlier.doors, layer)
    }

    /// Returns the bundles of `light` that have changed since `earlier`, each with its terms.
    pub(crate) fn changed_bundles<'a>(
        &'a self,
        light: &'a ChartLight,
        earlier: &'a Modulations,
    ) -> impl Iterator<Item = (usize, Range<usize>)> {
        let mut end = 0;
        light.terms.chunk_by(|a, b| a.bundle == b.bundle).filter_map(move |terms| {
            end += terms.len();
            let has_changed = terms.iter().any(|term| self.has_layer_changed(term.layer, earlier));
            has_changed.then_some((terms[0].bundle as usize, end - terms.len()..end))
        })
    }

    #[inline(always)]
    pub(crate) fn sum(&self, light: &ChartLight, bundle: usize, terms: Range<usize>) -> Bundle {
        let mut sum = Bundle::default();
        for lanes in light.lanes(bundle, terms) {
            let factor = self.factor(lanes.layer);
            if factor != 0.0 {
                sum.add(lanes.colours, lanes.slopes, factor);
            }
        }
        sum
    }

    /// Returns the sum of the lights on the six faces of a probe, followed by two unused lanes.
    pub(crate) fn probe(&self, probe: u32) -> [Vec3A; LANES] {
        let light = &self.bake.probes.light;
        self.sum(light, probe as usize, light.terms_of(probe as usize)).colours()
    }

    /// The same for a position between probes. Deep in a wall there is none.
    pub(crate) fn faces_at(&self, point: Vec3) -> Option<[Vec3A; 6]> {
        let mut sum = [Vec3A::ZERO; 6];
        for (probe, weight) in self.bake.probes.layout.around(point)? {
            sum.iter_mut().zip(self.probe(probe)).for_each(|(sum, face)| *sum += face.max(Vec3A::ZERO) * weight);
        }
        Some(sum)
    }

    /// The sum of the lights on a surface at `point`. With no normal, it is the mean over all directions.
    pub fn sample(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let faces = self.faces_at(point).unwrap_or_default().into_iter().zip(face_shares(normal.into()));
        faces.map(|(face, share)| face * share).sum::<Vec3A>().into()
    }
}
