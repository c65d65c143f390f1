//! Counts the iterations of the loops that a hostile file could make quadratic, so that tests can bound the work
//! without measuring time. Release builds count nothing.

use std::cell::Cell;

thread_local! {
    static STEPS: Cell<u64> = const { Cell::new(0) };
}

#[inline]
pub fn add(steps: usize) {
    if cfg!(debug_assertions) {
        STEPS.set(STEPS.get() + steps as u64);
    }
}

/// Returns the number of steps that the calling thread has counted.
pub fn total() -> u64 {
    STEPS.get()
}
