//! Delayed calls, in order of their due time and then of firing.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Chain, Impulse, Level, WAITING_PER_CHAIN, Wire};
use crate::convert::standing;

const MOST_WAITING: usize = 1_000_000;
/// Time is counted in whole microseconds, so that equal sums of delays are equal.
const TICKS_PER_SECOND: f64 = 1e6;
/// A frame's length is not a whole number of them.
const SLACK: f64 = 1e-5;

pub(super) struct Call {
    pub wire: Rc<Wire>,
    pub impulse: Impulse,
    chain: Rc<Chain>,
}

#[derive(Default)]
pub(super) struct Queue {
    /// By due time and serial number.
    calls: BTreeMap<(u64, u64), Call>,
    /// Seconds that the world has run while there were calls.
    now: f64,
    serial: u64,
}

impl Queue {
    /// Answers with what it held, whose values may run a script as they are freed.
    pub fn clear(&mut self) -> impl Sized + use<> {
        std::mem::take(&mut self.calls)
    }

    /// Each with the seconds that are left.
    pub fn waiting(&self) -> impl Iterator<Item = (f64, &Call)> {
        self.calls.iter().map(|(&(due, _), call)| ((due as f64 / TICKS_PER_SECOND - self.now).max(0.0), call))
    }
}

impl Call {
    pub fn is_cut(&self) -> bool {
        self.chain.is_cut.get()
    }
}

impl Wire {
    /// A call is dropped once its sender has left the tree.
    pub(super) fn is_orphaned(&self) -> bool {
        self.sender.as_ref().is_some_and(|sender| !standing(sender).is_some_and(|sender| sender.is_inside_tree()))
    }
}

impl Level {
    pub(in crate::level) fn has_waiting_calls(&self) -> bool {
        !self.io.queue.borrow().calls.is_empty()
    }

    pub(super) fn postpone(self: &Rc<Self>, wire: &Rc<Wire>, impulse: &Impulse, seconds: f64, chain: &Rc<Chain>) {
        let count = self.io.queue.borrow().calls.len();
        if chain.waiting.get() >= WAITING_PER_CHAIN {
            return self.cut(wire, chain);
        }
        if count >= MOST_WAITING {
            return self.warn(wire, format!("a call is dropped, as {MOST_WAITING} are waiting"));
        }
        chain.waiting.set(chain.waiting.get() + 1);
        let mut queue = self.io.queue.borrow_mut();
        queue.serial += 1;
        let place = (((queue.now + seconds) * TICKS_PER_SECOND).round() as u64, queue.serial);
        let impulse = Impulse { activator: impulse.activator(), others: impulse.others.clone() };
        queue.calls.insert(place, Call { wire: wire.clone(), impulse, chain: chain.clone() });
        drop(queue);
        if count == 0 {
            self.wind_clock();
        }
    }

    /// Makes the calls that have come due. Those that they queue wait for a later frame, however short their delay.
    pub(in crate::level) fn run_queue(self: &Rc<Self>, delta: f64) {
        let (due, last) = {
            let mut queue = self.io.queue.borrow_mut();
            queue.now += delta;
            (((queue.now + SLACK) * TICKS_PER_SECOND) as u64, queue.serial)
        };
        // Calls that were queued over many frames may all come due in one.
        let most = self.recipe.io_calls(&self.home.lock().trust).div_ceil(4);
        for _ in (0..most).take_while(|_| self.is_running.get() && self.owner().is_some()) {
            let mut queue = self.io.queue.borrow_mut();
            let Some(first) = queue.calls.first_entry().filter(|first| first.key().0 <= due && first.key().1 <= last)
            else {
                break;
            };
            let Call { wire, impulse, chain } = first.remove();
            drop(queue);
            chain.waiting.set(chain.waiting.get() - 1);
            if !chain.is_cut.get() && !wire.is_orphaned() {
                // It was paid for when it was queued.
                chain.has_begun.set(false);
                self.in_chain(Some(chain), |chain| self.deliver(&wire, &impulse, chain));
            }
        }
    }
}
