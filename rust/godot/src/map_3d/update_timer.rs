//! Has a level catch up with its map once, after any number of edits.

use std::cell::Cell;

use godot::classes::Engine;

use godot::prelude::*;

use crate::engine::frames::call_next_frame;

/// After this many updates in one frame, the next waits for the next frame.
const MAX_UPDATES_PER_FRAME: u32 = 8;

#[derive(Default)]
pub struct UpdateTimer {
    is_started: Cell<bool>,
    /// A frame, and how often the timer has been started in it.
    starts: Cell<(u64, u32)>,
}

impl UpdateTimer {
    /// The callable that `update` makes is called in this frame, unless a build `is_under_way`. It must call
    /// [`Self::stop`].
    pub fn start(&self, is_under_way: bool, update: impl FnOnce() -> Callable) {
        if self.is_started.replace(true) {
            return;
        }
        let ((last_frame, count), frame) = (self.starts.get(), Engine::singleton().get_process_frames());
        let count = if last_frame == frame { count + 1 } else { 1 };
        self.starts.set((frame, count));
        // Deferred calls would go on for ever within this frame if each update asked for another.
        let (must_wait, update) = (is_under_way || count > MAX_UPDATES_PER_FRAME, update());
        if !(must_wait && call_next_frame(&update)) {
            update.call_deferred(&[]);
        }
    }

    pub fn stop(&self) {
        self.is_started.set(false);
    }
}
