//! How many calls a level's connections may still make. It is refilled a little in each physics frame.

use std::cell::Cell;
use std::rc::Rc;

use super::Wire;

/// Physics frames that it takes to refill.
const REFILL_FRAMES: u64 = 10;

/// What a wire has spent. The calls that an entity's script asks for share one.
#[derive(Default)]
pub(in crate::level) struct Usage {
    /// Since the allowance was last full.
    calls: Cell<u64>,
    pub is_off: Cell<bool>,
}

#[derive(Default)]
pub(super) struct Allowance {
    /// Calls that have not yet been refilled.
    owed: u64,
    physics_frame: u64,
    /// A slow frame has several physics frames, so what bounds it goes by the frames that are drawn.
    drawn_frame: u64,
    calls_in_frame: u64,
    has_dropped: bool,
    /// A wire for each usage that is not zero.
    users: Vec<Rc<Wire>>,
    /// Those that it has done with, for the caller to drop.
    pub finished: Vec<Rc<Wire>>,
}

pub(super) enum Verdict {
    Allowed,
    /// The allowance has run out, and so many wires have been switched off. The busiest is given.
    SwitchedOff(Rc<Wire>, usize),
    /// Nothing more is done in this frame.
    Dropped {
        is_first: bool,
    },
}

impl Allowance {
    pub fn refill(&mut self, physics_frame: u64, drawn_frame: u64, capacity: u64) {
        if std::mem::replace(&mut self.drawn_frame, drawn_frame) != drawn_frame {
            (self.calls_in_frame, self.has_dropped) = (0, false);
        }
        let frames = physics_frame.saturating_sub(std::mem::replace(&mut self.physics_frame, physics_frame));
        if frames == 0 {
            return;
        }
        self.owed = self.owed.saturating_sub(frames.saturating_mul(capacity.div_ceil(REFILL_FRAMES)));
        if self.owed == 0 {
            self.users.iter().for_each(|wire| wire.usage.calls.set(0));
            self.finished.append(&mut self.users);
        }
    }

    pub fn spend(&mut self, wire: &Rc<Wire>, calls: u64, capacity: u64) -> Verdict {
        // Switching wires off gives their calls back, so without this a frame would have no bound.
        if self.calls_in_frame > capacity.saturating_add(capacity / 4) {
            return Verdict::Dropped { is_first: !std::mem::replace(&mut self.has_dropped, true) };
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

    /// With all that are at least half as busy, since a loop spreads its calls over its wires.
    fn switch_off_busiest(&mut self, current: &Rc<Wire>) -> Verdict {
        let busiest = self.users.iter().max_by_key(|wire| wire.usage.calls.get()).unwrap_or(current).clone();
        let (least, mut count) = (busiest.usage.calls.get() / 2, 0);
        for wire in self.users.extract_if(.., |wire| wire.usage.calls.get() >= least) {
            wire.usage.is_off.set(true);
            self.owed = self.owed.saturating_sub(wire.usage.calls.take());
            count += 1;
            self.finished.push(wire);
        }
        Verdict::SwitchedOff(busiest, count)
    }
}
