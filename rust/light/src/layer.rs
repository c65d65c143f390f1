//! Light that can change while a game runs is baked in layers, which are scaled and added up for display.

use serde::{Deserialize, Serialize};

/// Light that has passed this many doors stops at the next.
const MAX_DOORS: usize = 6;

/// The numbers of the doors that a ray has passed through, from the highest down. 0 stands for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doors([u16; MAX_DOORS]);

impl Doors {
    pub const NONE: Self = Self([0; MAX_DOORS]);

    /// Returns `None` if there is no room for another door.
    #[inline]
    pub fn with(mut self, door: u16) -> Option<Self> {
        if door != 0 && !self.0.contains(&door) {
            let free = self.0.iter().position(|&it| it == 0)?;
            self.0[free] = door;
            self.0[..=free].sort_unstable_by(|a, b| b.cmp(a));
        }
        Some(self)
    }
}

/// Light that is scaled by the modulation of one switch, and by how far each of its doors is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Layer(u128);

impl Layer {
    /// The layer of the light that never changes.
    pub const STEADY: Self = Self(0);
    const NEGATIVE: u128 = 1 << 31;

    /// `switch` is 0 for a steady light.
    pub fn of_switch(switch: u32) -> Self {
        Self(u128::from(switch) % Self::NEGATIVE)
    }

    #[inline]
    pub fn switch(self) -> usize {
        (self.0 % Self::NEGATIVE) as usize
    }

    #[inline]
    pub fn doors(self) -> impl Iterator<Item = u16> {
        let rest = std::iter::successors(Some(self.0 >> 32), |rest| Some(rest >> 16));
        rest.take_while(|&rest| rest != 0).map(|rest| rest as u16)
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
        if doors == Doors::NONE {
            return Some(self);
        }
        let Doors(all) = self.doors().try_fold(doors, Doors::with)?;
        let bits = all.into_iter().rev().fold(0, |bits, door| bits << 16 | u128::from(door));
        Some(Self(bits << 32 | u128::from(self.0 as u32)))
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
