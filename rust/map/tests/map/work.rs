//! Bounds the work of a test by counting it, which gives the same result on a busy or a slow machine.

use hammerite_map::steps;

const MAX_PEAK_BYTES: u64 = 512 << 20;

/// Upper bounds on the work of a test, including the making of its input. Set each to about 1.5 times what the test
/// needs. A failure prints both counts.
pub struct MaxWork {
    /// Millions of the loop iterations that [`steps`] counts.
    pub million_steps: u64,
    /// The sum of all allocations, whether or not they have been freed.
    pub allocated_mb: u64,
}

/// Runs `body`, and fails if it exceeds `max` or ever holds more than [`MAX_PEAK_BYTES`].
#[track_caller]
pub fn assert_work_within(max: MaxWork, body: impl FnOnce() + Send) {
    // Both counters are thread-local, so the body runs in a pool whose only thread does all of its parallel work.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let (memory, steps) = pool.install(|| (allocation_counter::measure(body), steps::total()));
    let (million_steps, allocated_mb) = (steps.div_ceil(1_000_000), memory.bytes_total.div_ceil(1 << 20));
    assert!(
        million_steps <= max.million_steps && allocated_mb <= max.allocated_mb,
        "it took {million_steps} million steps and allocated {allocated_mb} MB"
    );
    assert!(memory.bytes_max <= MAX_PEAK_BYTES, "it held {} bytes", memory.bytes_max);
}
