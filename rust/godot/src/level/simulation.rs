//! Starts, stops and resets a level's entities, and gives the level its physics frames.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;

use super::replicas::Replicas;
use super::retire::retire;
use super::{Nodes, Sounds, Wiring};
use crate::engine::convert::alive;
use crate::engine::document_lock;
use crate::engine::frames::is_in_physics_callback;
use crate::engine::script::{self, name};
use crate::entity::{HammeriteEntityComponent, Host};

pub struct Simulation {
    nodes: Rc<Nodes>,
    wiring: Rc<Wiring>,
    sounds: Rc<Sounds>,
    is_running: Cell<bool>,
    /// Whether it has run since the level was built or reset.
    has_run: Cell<bool>,
    ticking_components: RefCell<Vec<Gd<HammeriteEntityComponent>>>,
    /// It is connected to the tree's `physics_frame` while there is anything to do in one.
    clock: RefCell<Option<Callable>>,
    /// The last physics frame in which the clock ran, or began too late to run.
    ticked_frame: Cell<Option<u64>>,
    replicas: Replicas,
    /// How often the level has been reset. Loading a state resets it too.
    resets: Cell<u64>,
}

/// The number of the physics frame that is under way, if one is.
fn physics_frame() -> Option<u64> {
    let engine = Engine::singleton();
    engine.is_in_physics_frame().then(|| engine.get_physics_frames())
}

impl Simulation {
    pub(super) fn new(nodes: Rc<Nodes>, wiring: Rc<Wiring>, sounds: Rc<Sounds>) -> Rc<Self> {
        let (is_running, has_run, ticking_components, clock, ticked_frame, replicas, resets) = Default::default();
        let simulation = Rc::new(Self {
            nodes,
            wiring,
            sounds,
            is_running,
            has_run,
            ticking_components,
            clock,
            ticked_frame,
            replicas,
            resets,
        });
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

    pub fn has_run(&self) -> bool {
        self.has_run.get()
    }

    pub fn start(self: &Rc<Self>) {
        self.has_run.set(true);
        self.is_running.set(true);
        self.sounds.set_running(true);
        self.update_clock();
        for host in self.nodes.hosts() {
            self.start_entity(&host);
        }
    }

    fn start_entity(&self, host: &Host) {
        // A level that was built outside the tree starts when it is ready.
        if !host.built_state().is_ready {
            host.record_built_state();
        }
        if let Some(node) = host.node().filter(|_| self.is_running()) {
            host.pause.end(&node);
        }
        if self.nodes.context.is_replica() && !host.runs_on_clients() {
            return self.replicas.hold(host);
        }
        // This is asked twice, as `_can_simulate` may itself start or stop the world.
        let is_due = || self.is_running() && !host.is_running.get() && self.nodes.context.is_shown();
        if is_due() && host.can_simulate() && is_due() {
            let spawn_count = self.nodes.spawn_count();
            host.start_simulation();
            host.has_spawned.set(host.has_spawned.get() || self.nodes.spawn_count() != spawn_count);
        }
    }

    pub fn stop(self: &Rc<Self>) {
        self.is_running.set(false);
        self.sounds.set_running(false);
        self.update_clock();
        for host in self.nodes.hosts().take_while(|_| !self.is_running()) {
            if host.is_running.get() {
                host.stop_simulation();
            }
            self.hold_if_stopped(&host);
        }
    }

    /// Nothing runs in the Godot editor, where a changed process mode could end up in a saved scene.
    pub(super) fn hold_if_stopped(&self, host: &Host) {
        let is_held = host.is_actor() && !self.is_running() && !godot::init::is_editor_hint();
        if let Some(node) = host.active_node().filter(|_| is_held) {
            host.pause.begin(&node);
        }
    }

    /// Makes the level show a co-op host's state, or run its own logic again.
    pub fn set_replica(self: &Rc<Self>, is_replica: bool) {
        if self.nodes.context.is_replica() == is_replica {
            return;
        }
        let was_running = self.is_running();
        self.stop();
        self.nodes.context.is_replica.set(is_replica);
        self.wiring.forget_calls();
        self.replicas.release();
        if was_running {
            self.start();
        }
    }

    /// A client's scripts may turn their own processing on again, such as in a setter.
    pub fn hold_replicas(&self) {
        for host in self.nodes.hosts().filter(|_| self.is_running()) {
            self.replicas.hold(&host);
        }
    }

    pub fn resets(&self) -> u64 {
        self.resets.get()
    }

    /// The nodes that the game has freed are made again by the next update.
    pub(super) fn reset(self: &Rc<Self>) {
        self.resets.set(self.resets() + 1);
        self.has_run.set(self.is_running());
        self.wiring.reset();
        self.sounds.reset();
        self.update_clock();
        for host in self.nodes.hosts() {
            match host.node().filter(|_| host.has_spawned.get() || host.built_state().needs_new_node(&host)) {
                Some(node) => retire(&node),
                None => host.reset_simulation(),
            }
        }
        // A new node finds the other entities as the first one did. Others may hold its own in turn.
        let holder = |host: Rc<Host>| host.active_node().filter(|_| host.built_state().holds_lost_node());
        while let nodes @ [_, ..] = &Vec::from_iter(self.nodes.hosts().filter_map(holder))[..] {
            nodes.iter().filter_map(alive).for_each(|node| retire(&node));
        }
        self.nodes.note_change();
        for entity in self.nodes.map_entities() {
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
                // Once the tree has begun the frame, its signal has been emitted.
                if !is_in_physics_callback(&root.upcast()) && physics_frame().is_some() {
                    self.ticked_frame.set(physics_frame());
                }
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

    /// Whether the clock will not run again before the entities next process.
    pub(super) fn has_ticked(&self) -> bool {
        physics_frame().is_some() && (self.clock.borrow().is_none() || self.ticked_frame.get() == physics_frame())
    }

    /// Puts the clock at the same point of a physics frame as [`Self::has_ticked`] found it at.
    pub fn resume_frame(self: &Rc<Self>, has_ticked: bool) {
        let is_before_frame = self.nodes.context.root().is_none_or(|root| is_in_physics_callback(&root.upcast()));
        if physics_frame().is_some() && !is_before_frame && self.is_running() {
            self.ticked_frame.set(physics_frame().filter(|_| has_ticked));
            self.tick();
        }
    }

    fn tick(self: &Rc<Self>) {
        let Some(root) = self.nodes.context.root() else { return };
        if self.ticked_frame.replace(physics_frame()) == physics_frame() {
            return;
        }
        let delta = root.get_physics_process_delta_time();
        let goes_on = || self.is_running() && self.nodes.context.is_shown();
        if root.is_inside_tree() && root.can_process() {
            self.wiring.advance(delta, goes_on);
        }
        self.ticking_components.borrow_mut().retain(Gd::is_instance_valid);
        let components = self.ticking_components.borrow().clone();
        for component in components.iter().take_while(|_| goes_on()).filter_map(alive) {
            if !self.nodes.context.is_replica() || HammeriteEntityComponent::runs_on_clients(&component) {
                HammeriteEntityComponent::tick(&component, delta);
            }
        }
        if components.is_empty() && !self.wiring.has_waiting_calls() {
            self.update_clock();
        }
    }
}
