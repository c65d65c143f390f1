//! Turns the light of luxels into that of charts.

use std::sync::Arc;

use glam::IVec2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::faces::Faces;
use super::luxels::{Luxels, NONE};
use super::seams::{self, Seams};
use super::sheets::Table;
use super::solver::Solver;
use crate::chart_light::ChartLight;
use crate::layer::{Doors, Layer};
use crate::sample::{Sample, SampleRef, Sum};

/// Knows which charts are out of date.
#[derive(Default)]
pub struct Charts {
    /// By the slot of each face.
    is_stale: Vec<bool>,
}

pub struct Lit<'a> {
    pub faces: &'a Faces,
    pub tables: &'a [Table],
    pub seams: &'a Seams,
    pub luxels: &'a Luxels,
    pub solver: &'a Solver,
}

impl Lit<'_> {
    /// `closed` has the luxels that were changed to close seams.
    fn chart(&self, slot: u32, closed: &FxHashMap<u32, Sample>) -> Option<(u64, Arc<ChartLight>)> {
        let (chart, table) = (self.faces[slot].chart.as_ref()?, &self.tables[slot as usize]);
        let covered =
            (0..table.luxels.len()).filter(|&index| self.solver.door_over(table.luxels[index]) != Doors::NONE);
        let covered: FxHashMap<usize, Sample> =
            covered.filter_map(|index| Some((index, self.under_door(table, index)?))).collect();
        let texel = |index: usize| {
            let luxel = Some(table.luxels[index]).filter(|&luxel| luxel != NONE)?;
            let changed = covered.get(&index).or_else(|| closed.get(&luxel));
            Some(changed.map_or_else(|| self.solver.shown(luxel, self.luxels), Sample::as_ref))
        };
        Some((chart.key, Arc::new(ChartLight::new(chart.size, chart.site(), texel))))
    }

    /// While its door is shut, a texel under it shows the light of the nearest one that is not, so that no dark line
    /// runs along the door. Of two that are as near it takes the darker, so that no light leaks.
    fn under_door(&self, table: &Table, index: usize) -> Option<Sample> {
        let (at, own) =
            (IVec2::new(index as i32 % table.size.x as i32, index as i32 / table.size.x as i32), table.luxels[index]);
        let (door, shown) = (self.solver.door_over(own), |luxel| self.solver.shown(luxel, self.luxels));
        let beside = (1..=2).find_map(|distance| {
            let around = IVec2::AXES.into_iter().flat_map(|axis| [at + axis * distance, at - axis * distance]);
            let open = around.map(|at| table.at(at)).filter(|&it| it != NONE && self.solver.is_open(it));
            let brightness = |sample: &SampleRef| sample.steady.unpack().colour.element_sum().to_bits();
            open.filter(|&it| self.solver.door_over(it) == Doors::NONE).map(shown).min_by_key(brightness)
        })?;
        let mut sum = Sum::default();
        sum.add_in_layers(shown(own), |layer| layer.through(door));
        sum.add_in_layers(beside, Some);
        sum.add_in_layers(beside, |layer: Layer| layer.negated().through(door));
        Some(sum.take())
    }
}

impl Charts {
    /// `end` is one more than the highest slot.
    pub fn invalidate(&mut self, slots: &[u32], end: usize) {
        self.is_stale.resize(end, false);
        slots.iter().for_each(|&slot| self.is_stale[slot as usize] = true);
    }

    /// Returns the charts that have changed, by their keys. A chart waits until all of its luxels have light.
    /// `changed_groups` tells for each group whether it shows other light than at the last call.
    pub fn take_changed(&mut self, lit: &Lit, changed_groups: &[bool]) -> Vec<(u64, Arc<ChartLight>)> {
        for (is_stale, table) in self.is_stale.iter_mut().zip(lit.tables) {
            *is_stale =
                !table.luxels.is_empty() && (*is_stale || table.groups.iter().any(|&it| changed_groups[it as usize]));
        }
        let is_ready = |slot: &u32| lit.tables[*slot as usize].groups.iter().all(|&it| lit.solver.has_been_shown(it));
        let mut batches = lit.seams.components(self.is_stale.len());
        let mut is_single = vec![true; self.is_stale.len()];
        batches.iter().flat_map(|(slots, _)| slots).for_each(|&slot| is_single[slot as usize] = false);
        let singles = (0..is_single.len()).filter(|&slot| is_single[slot] && self.is_stale[slot]);
        batches.extend(singles.map(|slot| (vec![slot as u32], Vec::new())));
        batches
            .retain(|(slots, _)| slots.iter().any(|&slot| self.is_stale[slot as usize]) && slots.iter().all(is_ready));
        batches.iter().flat_map(|(slots, _)| slots).for_each(|&slot| self.is_stale[slot as usize] = false);
        let charts = batches.par_iter().flat_map_iter(|(slots, seams)| {
            let closed = match seams.is_empty() {
                true => FxHashMap::default(),
                false => seams::close(seams, lit.tables, |luxel| lit.solver.shown(luxel, lit.luxels)),
            };
            slots.iter().filter_map(move |&slot| lit.chart(slot, &closed))
        });
        charts.collect()
    }
}
