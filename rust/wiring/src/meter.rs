//! Charges each call to the level's allowance, and warns when that runs out.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::allowance::{Allowance, Verdict};
use crate::wire::Chain;
use crate::{Level, Limits, Wire};

/// In an untrusted map, a slow call counts as one more call for each of these.
const TIME_PER_CALL: Duration = Duration::from_micros(20);
/// A call that takes less than this is not slow.
const MIN_CHARGED_TIME: Duration = Duration::from_micros(500);
/// No more than this is charged, as a call may load a scene or stop at a breakpoint.
const MAX_CHARGED_TIME: Duration = Duration::from_millis(24);

pub struct Meter<L: Level> {
    allowance: RefCell<Allowance<L>>,
    /// As they were when the present chain began.
    limits: Cell<Limits>,
    /// The time of the calls that have been made within the one under way.
    inner_time: Cell<Duration>,
}

impl<L: Level> Default for Meter<L> {
    fn default() -> Self {
        Self { allowance: RefCell::default(), limits: Cell::default(), inner_time: Cell::default() }
    }
}

impl<L: Level> Meter<L> {
    pub fn limits(&self) -> Limits {
        self.limits.get()
    }

    pub fn refill(&self, level: &L) {
        self.limits.set(level.limits());
        let former_users = self.allowance.borrow_mut().refill(level.frames(), self.limits().calls);
        drop(former_users);
    }

    /// Returns whether `wire` may go on. If the allowance has run out, the wires that spent it are switched off.
    pub fn charge(&self, level: &L, wire: &Rc<Wire<L>>, calls: u64, chain: &Chain) -> bool {
        let capacity = self.limits().calls;
        let verdict = self.allowance.borrow_mut().spend(wire, calls, capacity);
        match &verdict {
            Verdict::SwitchedOff { busiest, count } => {
                let others = if *count > 1 { format!(" with {} more", count - 1) } else { String::new() };
                let text = format!("it multiplies calls past the budget of {capacity} (max_io_calls)");
                level.warn(busiest, &format!("{text}, and is switched off{others}"));
            }
            Verdict::Dropped { is_first: true } => {
                level.warn(
                    wire,
                    "it is dropped with the rest of a frame's calls, which are over the budget (max_io_calls)",
                );
            }
            Verdict::Allowed | Verdict::Dropped { .. } => {}
        }
        let may_go_on = !matches!(verdict, Verdict::Dropped { .. }) && !wire.is_switched_off();
        chain.is_cut.set(chain.is_cut.get() || !may_go_on);
        may_go_on
    }

    /// Charges one call. The first of a chain is free, as it costs no more than what fired the output. An entity's
    /// request never is, since its script may make any number of those in a frame.
    pub fn charge_call(&self, level: &L, wire: &Rc<Wire<L>>, chain: &Chain) -> bool {
        let is_first = !chain.has_begun.replace(true);
        let is_free = is_first && (!wire.is_request || wire.is_from_game());
        self.charge(level, wire, u64::from(!is_free), chain)
    }

    /// In an untrusted map, charges `wire` for the time that `call` takes, less that of the calls within it.
    pub fn charge_time(&self, level: &L, wire: &Rc<Wire<L>>, chain: &Chain, call: impl FnOnce()) {
        if !self.limits().is_untrusted {
            return call();
        }
        let (start, outer_time) = (Instant::now(), self.inner_time.take());
        call();
        let elapsed = start.elapsed();
        let own_time = elapsed.saturating_sub(self.inner_time.replace(outer_time + elapsed));
        if own_time >= MIN_CHARGED_TIME && !wire.is_from_game() {
            self.charge(level, wire, own_time.min(MAX_CHARGED_TIME).div_duration_f64(TIME_PER_CALL) as u64, chain);
        }
    }
}
