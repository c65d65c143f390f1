//! One sample for each luxel.

use crate::layer::Layer;
use crate::sample::{Packed, Sample, SampleRef};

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

    /// Adds `sample` to `changes` if it differs from the luxel's by more than the share `tolerance`. A smaller change
    /// is never stored, so errors do not add up over many edits.
    #[inline]
    pub fn note_change(&self, luxel: u32, sample: Sample, tolerance: f32, changes: &mut Vec<(u32, Sample)>) {
        if self.get(luxel).differs(sample.as_ref(), tolerance) {
            changes.push((luxel, sample));
        }
    }
}
