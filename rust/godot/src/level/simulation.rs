//! Starts, stops and resets a level's entities, and gives the level its physics frames.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;

use super::{Nodes, Wiring};
use crate::engine::convert::alive;
use crate::engine::document_lock;
use crate::engine::script::{self, name};
use crate::entity::{HammeriteEntityComponent, Host};

pub struct Simulation {
    nodes: Rc<Nodes>,
    wiring: Rc<Wiring>,
    is_running: Cell<bool>,
    ticking_components: RefCell<Vec<Gd<HammeriteEntityComponent>>>,
    /// It is connected to the tree's `physics_frame` while there is anything to do in one.
    clock: RefCell<Option<Callable>>,
}

impl Simulation {
    pub(super) fn new(nodes: Rc<Nodes>, wiring: Rc<Wiring>) -> Rc<Self> {
        let (is_running, ticking_components, clock) = Default::default();
        let simulation = Rc::new(Self { nodes, wiring, is_running, ticking_components, clock });
        let weak = Rc::downgrade(&simulation);
        simulation.wiring.set_clock(move || {
            if let Some(simulation) = weak.upgrade() {
                simulation.update_clock();
            }
        });
        simulation
    }

    pub fn is_running(&self) -> bool {
        self.is_running.get()
    }

    pub fn start(self: &Rc<Self>) {
        self.is_running.set(true);
        self.update_clock();
        for host in self.nodes.hosts() {
            self.start_entity(&host);
        }
    }

    fn start_entity(&self, host: &Host) {
        // This is asked twice, as `_can_simulate` may itself start or stop the world.
        let is_due = || self.is_running() && !host.is_running.get() && self.nodes.context.is_shown();
        if is_due() && host.can_simulate() && is_due() {
            host.start_simulation();
        }
    }

    pub fn stop(self: &Rc<Self>) {
        self.is_running.set(false);
        self.update_clock();
        for host in self.nodes.hosts().filter(|host| host.is_running.get() && !self.is_running()) {
            host.stop_simulation();
        }
    }

    /// The nodes that the game has freed are made again by the next update.
    pub fn reset(self: &Rc<Self>) {
        self.wiring.reset();
        self.update_clock();
        for host in self.nodes.hosts() {
            host.reset_simulation();
        }
        self.nodes.note_change();
        for entity in self.nodes.entities() {
            if entity.host().is_some_and(|host| host.active_node().is_none()) {
                self.nodes.context.request_rebuild(entity.id);
            }
        }
    }

    /// Takes new nodes into the world, and starts them if that is running.
    pub(super) fn add(self: &Rc<Self>, hosts: &[Rc<Host>]) {
        let components = hosts.iter().flat_map(|host| host.components());
        let ticking = components.filter(|it| HammeriteEntityComponent::ticks(it) && !script::is_placeholder(it));
        self.ticking_components.borrow_mut().extend(ticking);
        self.update_clock();
        for host in hosts.iter().filter(|host| self.is_running() && host.active_node().is_some()) {
            self.start_entity(host);
        }
    }

    /// An idle level has no frames at all. They come from the tree's signal and not from a node, because Godot would go
    /// on using a node after a tick had freed it.
    pub(super) fn update_clock(self: &Rc<Self>) {
        let signal = name!(c"physics_frame");
        let Some(mut tree) = Engine::singleton().get_main_loop().filter(|main| main.has_signal(signal)) else { return };
        let has_work = self.wiring.has_waiting_calls() || !self.ticking_components.borrow().is_empty();
        let root = self.nodes.context.root().filter(|_| self.is_running() && has_work);
        let clock = match (self.clock.take(), root) {
            (None, Some(root)) => {
                let simulation = Rc::downgrade(self);
                let clock = Callable::from_linked_fn("tick_level", &root, move |_| {
                    let _lock = document_lock::hold_on_main_thread();
                    if let Some(simulation) = simulation.upgrade() {
                        simulation.tick();
                    }
                });
                tree.connect(signal, &clock);
                Some(clock)
            }
            (Some(clock), None) => {
                if clock.is_valid() && tree.is_connected(signal, &clock) {
                    tree.disconnect(signal, &clock);
                }
                None
            }
            (clock, _) => clock,
        };
        self.clock.replace(clock);
    }

    fn tick(self: &Rc<Self>) {
        let Some(root) = self.nodes.context.root() else { return };
        let delta = root.get_physics_process_delta_time();
        let goes_on = || self.is_running() && self.nodes.context.is_shown();
        if root.is_inside_tree() && root.can_process() {
            self.wiring.advance(delta, goes_on);
        }
        self.ticking_components.borrow_mut().retain(Gd::is_instance_valid);
        let components = self.ticking_components.borrow().clone();
        for component in components.iter().take_while(|_| goes_on()).filter_map(alive) {
            HammeriteEntityComponent::tick(&component, delta);
        }
        if components.is_empty() && !self.wiring.has_waiting_calls() {
            self.update_clock();
        }
    }
}
