//! Delayed calls, in the order in which they come due. Those that come due together keep the order of their firing.

use std::collections::BTreeMap;

/// Time is counted in whole microseconds, so that equal sums of delays are equal.
const TICKS_PER_SECOND: f64 = 1e6;
/// In seconds. It makes up for a frame not being a whole number of ticks.
const TOLERANCE: f64 = 1e-5;

pub struct Queue<T> {
    /// By due time and serial number.
    calls: BTreeMap<(u64, u64), T>,
    /// The seconds that the queue has been advanced by.
    pub now: f64,
    last_serial: u64,
}

/// Which calls are due in one frame. Those that are queued during it are not, however short their delay.
#[derive(Clone, Copy)]
pub struct Deadline {
    ticks: u64,
    last_serial: u64,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { calls: BTreeMap::new(), now: 0.0, last_serial: 0 }
    }
}

impl<T> Queue<T> {
    pub fn len(&self) -> usize {
        self.calls.len()
    }

    pub fn push(&mut self, seconds: f64, call: T) {
        self.last_serial += 1;
        self.calls.insert((((self.now + seconds) * TICKS_PER_SECOND).round() as u64, self.last_serial), call);
    }

    pub fn advance(&mut self, seconds: f64) -> Deadline {
        self.now += seconds;
        Deadline { ticks: ((self.now + TOLERANCE) * TICKS_PER_SECOND) as u64, last_serial: self.last_serial }
    }

    pub fn pop_due(&mut self, deadline: Deadline) -> Option<T> {
        let first = self.calls.first_entry()?;
        let (ticks, serial) = *first.key();
        (ticks <= deadline.ticks && serial <= deadline.last_serial).then(|| first.remove())
    }

    /// Each call, with the seconds that it has left to wait.
    pub fn iter(&self) -> impl Iterator<Item = (f64, &T)> {
        self.calls.iter().map(|(&(ticks, _), call)| ((ticks as f64 / TICKS_PER_SECOND - self.now).max(0.0), call))
    }

    pub fn take_if(&mut self, is_wanted: impl Fn(&T) -> bool) -> Vec<T> {
        self.calls.extract_if(.., |_, call| is_wanted(call)).map(|(_, call)| call).collect()
    }
}
