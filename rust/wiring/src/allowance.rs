//! How many calls a level's connections may still make. It is refilled a little in each physics frame.

use std::rc::Rc;

use crate::{Frames, Level, Wire};

/// How many physics frames it takes to refill.
const REFILL_FRAMES: u64 = 10;

pub struct Allowance<L: Level> {
    /// The calls that have not yet been refilled.
    owed: u64,
    frames: Frames,
    /// These are counted by drawn frames, since a slow frame has several physics frames.
    calls_in_frame: u64,
    has_dropped_in_frame: bool,
    /// One wire for each usage that is not zero.
    users: Vec<Rc<Wire<L>>>,
    /// Freeing a wire's parameter can run a script, so the caller frees these once nothing is borrowed.
    former_users: Vec<Rc<Wire<L>>>,
}

pub enum Verdict<L: Level> {
    Allowed,
    /// The allowance has run out, and `count` wires have been switched off.
    SwitchedOff {
        busiest: Rc<Wire<L>>,
        count: usize,
    },
    /// No more calls are made in this frame.
    Dropped {
        is_first: bool,
    },
}

impl<L: Level> Default for Allowance<L> {
    fn default() -> Self {
        let (owed, frames, calls_in_frame, has_dropped_in_frame, users, former_users) = Default::default();
        Self { owed, frames, calls_in_frame, has_dropped_in_frame, users, former_users }
    }
}

impl<L: Level> Allowance<L> {
    /// Returns the wires that it no longer needs.
    pub fn refill(&mut self, now: Frames, capacity: u64) -> Vec<Rc<Wire<L>>> {
        let last = std::mem::replace(&mut self.frames, now);
        if last.drawn != now.drawn {
            (self.calls_in_frame, self.has_dropped_in_frame) = (0, false);
        }
        let elapsed = now.physics.saturating_sub(last.physics);
        self.owed = self.owed.saturating_sub(elapsed.saturating_mul(capacity.div_ceil(REFILL_FRAMES)));
        if elapsed > 0 && self.owed == 0 {
            for wire in self.users.drain(..) {
                wire.usage.calls.set(0);
                self.former_users.push(wire);
            }
        }
        std::mem::take(&mut self.former_users)
    }

    pub fn spend(&mut self, wire: &Rc<Wire<L>>, calls: u64, capacity: u64) -> Verdict<L> {
        // Switching wires off gives their calls back, so without this a frame would have no bound.
        if self.calls_in_frame > capacity.saturating_add(capacity / 4) {
            return Verdict::Dropped { is_first: !std::mem::replace(&mut self.has_dropped_in_frame, true) };
        }
        if calls == 0 {
            return Verdict::Allowed;
        }
        if wire.usage.calls.replace(wire.usage.calls.get() + calls) == 0 {
            self.users.push(wire.clone());
        }
        self.owed += calls;
        self.calls_in_frame += calls;
        if self.owed <= capacity { Verdict::Allowed } else { self.switch_off_busiest(wire) }
    }

    /// Every wire that is at least half as busy goes with it, since a loop spreads its calls over its wires.
    fn switch_off_busiest(&mut self, current: &Rc<Wire<L>>) -> Verdict<L> {
        let busiest = self.users.iter().max_by_key(|wire| wire.usage.calls.get()).unwrap_or(current).clone();
        let (threshold, mut count) = (busiest.usage.calls.get() / 2, 0);
        for wire in self.users.extract_if(.., |wire| wire.usage.calls.get() >= threshold) {
            wire.usage.is_switched_off.set(true);
            self.owed = self.owed.saturating_sub(wire.usage.calls.take());
            count += 1;
            self.former_users.push(wire);
        }
        Verdict::SwitchedOff { busiest, count }
    }
}
