//! One sample for each luxel.

use crate::baker::luxels::Group;
use crate::layer::Layer;
use crate::sample::{Packed, Sample, SampleRef, Sum};

/// The luxels of one group that have other light.
type Changes = Vec<(u32, Sample)>;

#[derive(Clone, Copy, Default)]
struct Entry {
    steady: Packed,
    /// An index into the lists, or 0 if the luxel has never had other layers.
    list: u32,
}

#[derive(Clone)]
pub struct Field {
    entries: Vec<Entry>,
    lists: Vec<Box<[(Layer, Packed)]>>,
}

impl Default for Field {
    fn default() -> Self {
        Self { entries: Vec::new(), lists: vec![Box::default()] }
    }
}

impl Field {
    /// The new luxels are dark.
    pub fn grow(&mut self, luxels: usize) {
        self.entries.resize(luxels, Entry::default());
    }

    #[inline]
    pub fn get(&self, luxel: u32) -> SampleRef<'_> {
        let Entry { steady, list } = self.entries[luxel as usize];
        SampleRef { steady, layers: if list == 0 { &[] } else { &self.lists[list as usize] } }
    }

    #[inline]
    pub fn set(&mut self, luxel: u32, sample: Sample) {
        let entry = &mut self.entries[luxel as usize];
        entry.steady = sample.steady;
        if entry.list != 0 {
            self.lists[entry.list as usize] = sample.layers;
        } else if !sample.layers.is_empty() {
            entry.list = self.lists.len() as u32;
            self.lists.push(sample.layers);
        }
    }

    /// Takes the sums of a group, and returns those that differ from its luxels' by more than the share `tolerance`. A
    /// smaller change is never stored, so errors do not add up over many edits.
    pub fn changes(&self, group: &Group, sums: &mut [Sum], tolerance: f32) -> Changes {
        let mut changes = Vec::with_capacity(sums.len());
        let samples = group.luxels.clone().zip(sums.iter_mut().map(Sum::take));
        changes.extend(samples.filter(|(luxel, sample)| self.get(*luxel).differs(sample.as_ref(), tolerance)));
        changes
    }

    /// Stores the changes of some groups, and returns the groups that had any.
    pub fn store(&mut self, groups: Vec<(usize, Changes)>) -> Vec<usize> {
        let store_group = |(group, changes): (usize, Changes)| {
            changes.into_iter().for_each(|(luxel, sample)| self.set(luxel, sample));
            group
        };
        groups.into_iter().filter(|(_, changes)| !changes.is_empty()).map(store_group).collect()
    }
}
