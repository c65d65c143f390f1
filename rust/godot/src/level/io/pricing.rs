//! What each call takes from the level's allowance.

use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;

use super::allowance::Verdict;
use super::{Chain, Level, Wire};

/// What a call counts as that is too deep. Only a loop that branches has many of those, and it is soon switched off.
pub(super) const TOO_DEEP_CALLS: u64 = 200;
/// What it counts as to find out how one node takes an input.
pub(super) const LOOKUP_CALLS: u64 = 3;
/// In a map that is not trusted, a slow call counts as one more for each of these.
const TIME_PER_CALL: Duration = Duration::from_micros(20);
/// A call that takes less is not slow.
const LEAST_TIME: Duration = Duration::from_micros(500);
/// No more than this counts, as a call may load a scene or stop at a breakpoint.
const MOST_TIME: Duration = Duration::from_millis(24);

impl Level {
    pub(super) fn refill_allowance(&self) {
        let terms = {
            let trust = &self.home.lock().trust;
            (self.recipe.io_calls(trust), trust.is_foreign())
        };
        self.io.terms.set(terms);
        let engine = Engine::singleton();
        self.io.allowance.borrow_mut().refill(engine.get_physics_frames(), engine.get_process_frames(), terms.0);
        // Freeing a wire's parameter may run a script.
        let finished = std::mem::take(&mut self.io.allowance.borrow_mut().finished);
        drop(finished);
    }

    /// Whether `wire` may go on. If the allowance has run out, the wires that spent it are switched off until a reset.
    pub(super) fn spend(&self, wire: &Rc<Wire>, calls: u64, chain: &Chain) -> bool {
        let (capacity, _) = self.io.terms.get();
        let verdict = self.io.allowance.borrow_mut().spend(wire, calls, capacity);
        if let Verdict::SwitchedOff(busiest, count) = &verdict {
            let others = if *count > 1 { format!(" with {} more", count - 1) } else { String::new() };
            let text = format!(
                "it multiplies calls past the budget of {capacity} (max_io_calls), and is switched off{others}"
            );
            self.warn(busiest, text);
        }
        if let Verdict::Dropped { is_first: true } = verdict {
            self.warn(wire, "it is dropped with the rest of a frame's calls, which are over the budget (max_io_calls)");
        }
        let may_go_on = !matches!(verdict, Verdict::Dropped { .. }) && !wire.usage.is_off.get();
        chain.is_cut.set(chain.is_cut.get() || !may_go_on);
        may_go_on
    }

    /// An entity's script may ask for any number of calls in a frame, so none of those is free.
    pub(super) fn price(wire: &Wire, chain: &Chain) -> u64 {
        let is_first = !chain.has_begun.replace(true);
        u64::from(!is_first || (wire.is_request && !wire.is_free()))
    }

    /// In a map that is not trusted, charges `wire` for the time that `call` takes, less that of the calls within it.
    pub(super) fn timed(&self, wire: &Rc<Wire>, chain: &Chain, call: impl FnOnce()) {
        let (_, is_foreign) = self.io.terms.get();
        if !is_foreign {
            return call();
        }
        let (start, outer) = (Instant::now(), self.io.inner_time.take());
        call();
        let elapsed = start.elapsed();
        let own = elapsed.saturating_sub(self.io.inner_time.replace(outer + elapsed));
        if own >= LEAST_TIME && !wire.is_free() {
            self.spend(wire, own.min(MOST_TIME).div_duration_f64(TIME_PER_CALL) as u64, chain);
        }
    }
}
