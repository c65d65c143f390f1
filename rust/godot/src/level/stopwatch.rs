use std::time::Instant;

/// Seconds spent on each stage of a load, in order.
#[derive(Clone)]
pub struct Stopwatch {
    last: Instant,
    pub stages: Vec<(&'static str, f64)>,
}

impl Default for Stopwatch {
    fn default() -> Self {
        Self { last: Instant::now(), stages: Vec::new() }
    }
}

impl Stopwatch {
    /// Charges `stage` with the time since the last call.
    pub fn lap(&mut self, stage: &'static str) {
        let seconds = std::mem::replace(&mut self.last, Instant::now()).elapsed().as_secs_f64();
        match self.stages.iter_mut().find(|(known, _)| *known == stage) {
            Some((_, total)) => *total += seconds,
            None => self.stages.push((stage, seconds)),
        }
    }
}
