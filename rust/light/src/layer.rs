//! Light that can change while a game runs is baked in layers, which are scaled and added up for display.

use serde::{Deserialize, Serialize};

/// The numbers of the doors that a ray has passed through. It holds two at most, and 0 stands for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doors([u16; 2]);

impl Doors {
    pub const NONE: Self = Self([0; 2]);

    /// Returns `None` for a third door. Light that needs three open doors is dropped.
    #[inline]
    pub fn with(self, door: u16) -> Option<Self> {
        match self.0 {
            [a, b] if door == 0 || a == door || b == door => Some(self),
            [a, 0] => Some(Self([a.max(door), a.min(door)])),
            _ => None,
        }
    }
}

/// Light that is scaled by the modulation of one switch, and by how far each of its doors is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Layer(u64);

impl Layer {
    /// The layer of the light that never changes.
    pub const STEADY: Self = Self(0);
    const NEGATIVE: u64 = 1 << 31;

    /// `switch` is 0 for a steady light.
    pub fn of_switch(switch: u32) -> Self {
        Self(u64::from(switch) % Self::NEGATIVE)
    }

    #[inline]
    pub fn switch(self) -> usize {
        (self.0 % Self::NEGATIVE) as usize
    }

    #[inline]
    pub fn doors(self) -> [u16; 2] {
        [(self.0 >> 32) as u16, (self.0 >> 48) as u16]
    }

    /// Whether the layer is subtracted.
    #[inline]
    pub fn is_negative(self) -> bool {
        self.0 & Self::NEGATIVE != 0
    }

    pub fn negated(self) -> Self {
        Self(self.0 ^ Self::NEGATIVE)
    }

    /// Returns the layer of this light after it has passed through `doors`.
    #[inline]
    pub fn through(self, doors: Doors) -> Option<Self> {
        let Doors([a, b]) = Doors(self.doors()).with(doors.0[0])?.with(doors.0[1])?;
        Some(Self(u64::from(self.0 as u32) | u64::from(a) << 32 | u64::from(b) << 48))
    }
}

/// Gives small numbers, from 1 on, to the keys of switches or of doors. A key keeps its number while it is in use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Numbering {
    /// The key of each number, or 0 for a free one.
    keys: Vec<u64>,
}

impl Numbering {
    pub fn new(keys: Vec<u64>) -> Self {
        Self { keys }
    }

    /// Each key, with its number.
    pub fn iter(&self) -> impl Iterator<Item = (u64, u32)> {
        self.keys.iter().copied().zip(1..).filter(|&(key, _)| key != 0)
    }

    /// One more than the highest number.
    pub fn end(&self) -> usize {
        self.keys.len() + 1
    }

    /// Numbers the keys that are new, and returns the number of every key. 0 is no key.
    pub fn add(&mut self, keys: impl Iterator<Item = u64>) -> rustc_hash::FxHashMap<u64, u32> {
        let mut numbers: rustc_hash::FxHashMap<u64, u32> = self.iter().chain([(0, 0)]).collect();
        let mut free: Vec<usize> = (0..self.keys.len()).rev().filter(|&index| self.keys[index] == 0).collect();
        for key in keys {
            numbers.entry(key).or_insert_with(|| {
                let index = free.pop().unwrap_or(self.keys.len());
                self.keys.resize(self.keys.len().max(index + 1), 0);
                self.keys[index] = key;
                index as u32 + 1
            });
        }
        numbers
    }

    /// Frees the number of every key but these.
    pub fn retain(&mut self, keys: impl Iterator<Item = u64>) {
        let kept: rustc_hash::FxHashSet<u64> = keys.collect();
        for key in self.keys.iter_mut().filter(|key| !kept.contains(key)) {
            *key = 0;
        }
    }
}
