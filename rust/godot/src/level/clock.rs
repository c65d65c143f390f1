//! A level's physics frames.

use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;

use super::Level;
use crate::convert::alive;
use crate::entity::HammeriteEntityComponent;
use crate::script::name;

impl Level {
    /// An idle level has no frames at all. They come from the tree's signal, and not from a node, which
    /// Godot would go on using after a tick had freed the map.
    pub(super) fn wind_clock(self: &Rc<Self>) {
        let frame = name!(c"physics_frame");
        let Some(mut tree) = Engine::singleton().get_main_loop().filter(|main| main.has_signal(frame)) else { return };
        let owner = self
            .owner()
            .filter(|_| self.is_running.get() && (self.has_waiting_calls() || !self.tickers.borrow().is_empty()));
        let clock = match (self.clock.take(), owner) {
            (None, Some(owner)) => {
                let level = Rc::downgrade(self);
                let clock = Callable::from_linked_fn("tick_level", &owner, move |_| {
                    let _lock = crate::document_lock::hold_on_main_thread();
                    if let Some(level) = level.upgrade() {
                        level.tick();
                    }
                });
                tree.connect(frame, &clock);
                Some(clock)
            }
            (Some(clock), None) => {
                if clock.is_valid() && tree.is_connected(frame, &clock) {
                    tree.disconnect(frame, &clock);
                }
                None
            }
            (clock, _) => clock,
        };
        self.clock.replace(clock);
    }

    fn tick(self: &Rc<Self>) {
        let Some(delta) = self.owner().map(|owner| owner.get_physics_process_delta_time()) else { return };
        if self.owner().is_some_and(|owner| owner.is_inside_tree() && owner.can_process()) {
            self.run_queue(delta);
        }
        self.tickers.borrow_mut().retain(Gd::is_instance_valid);
        let tickers = self.tickers.borrow().clone();
        for ticker in tickers.iter().take_while(|_| self.is_running.get() && self.owner().is_some()).filter_map(alive) {
            HammeriteEntityComponent::tick(&ticker, delta);
        }
        if tickers.is_empty() && !self.has_waiting_calls() {
            self.wind_clock();
        }
    }
}
