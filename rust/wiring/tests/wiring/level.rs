//! A level of relays: each node fires all of its own wires when it is called.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use hammerite_map::Connection;
use hammerite_wiring::{Dispatcher, Frames, Impulse, Level, Limits, NameIndex, Parameter, Target, Wire};

pub const FRAME: f64 = 1.0 / 60.0;

#[derive(Default)]
pub struct Relays {
    pub dispatcher: Dispatcher<Self>,
    pub limits: Limits,
    names: NameIndex<usize>,
    wires: Vec<Vec<Rc<Wire<Self>>>>,
    frame: Cell<u64>,
    pub freed: Cell<Option<usize>>,
    pub lookups: Cell<usize>,
    /// The frame, the receiver and the activator of each call.
    pub calls: RefCell<Vec<(u64, usize, Option<usize>)>>,
    pub warnings: RefCell<Vec<String>>,
}

pub fn to(target: &str, delay: f64) -> Connection {
    Connection { output: "fired".into(), target: target.into(), input: "fire".into(), delay, ..Connection::default() }
}

impl Relays {
    /// Node 0 is called "n0", and so on.
    pub fn new(connections: Vec<Vec<Connection>>) -> Self {
        let mut level = Self { limits: Limits { calls: 10_000, is_untrusted: false }, ..Self::default() };
        for (node, own) in connections.into_iter().enumerate() {
            level.names.insert(&format!("n{node}"), node);
            level
                .wires
                .push(own.into_iter().map(|it| Wire::new(it, Parameter::None, Some(node), None).into()).collect());
        }
        level
    }

    pub fn fire(&self, node: usize, activator: Option<usize>) {
        self.dispatcher.fire(self, &self.wires[node], &Impulse::from_activator(activator));
    }

    pub fn run(&self, frames: u64) {
        for _ in 0..frames {
            self.frame.set(self.frame.get() + 1);
            self.dispatcher.advance(self, FRAME, || true);
        }
    }

    /// The receiver of each call since this was last asked.
    pub fn take_receivers(&self) -> Vec<usize> {
        self.calls.take().into_iter().map(|(_, node, _)| node).collect()
    }
}

impl Level for Relays {
    type Node = usize;
    type Value = ();
    type Receiver = usize;

    fn is_shown(&self) -> bool {
        true
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn frames(&self) -> Frames {
        Frames { physics: self.frame.get(), drawn: self.frame.get() }
    }

    fn keeps_calls_of(&self, node: usize) -> bool {
        self.freed.get() != Some(node)
    }

    fn names_version(&self) -> u64 {
        self.freed.get().is_some().into()
    }

    fn has_name(&self, name: &str) -> bool {
        self.names.find(name).next().is_some()
    }

    fn find_nodes(&self, wire: &Wire<Self>, activator: Option<usize>) -> Vec<usize> {
        self.lookups.set(self.lookups.get() + 1);
        match Target::parse(&wire.connection.target) {
            Target::Name(name) => self.names.find(name).copied().filter(|&node| self.keeps_calls_of(node)).collect(),
            Target::Activator => Vec::from_iter(activator),
            _ => Vec::new(),
        }
    }

    fn receiver(&self, node: usize, wire: &Wire<Self>, _: Option<usize>) -> Result<usize, String> {
        if wire.connection.input == "fire" { Ok(node) } else { Err(format!("n{node} has no such input")) }
    }

    fn call(&self, &node: &usize, _: &Wire<Self>, impulse: &Impulse<Self>) -> Result<(), String> {
        self.calls.borrow_mut().push((self.frame.get(), node, self.dispatcher.activator()));
        self.fire(node, impulse.activator);
        Ok(())
    }

    fn warn(&self, _: &Wire<Self>, text: &str) {
        self.warnings.borrow_mut().push(text.to_owned());
    }

    fn on_first_queued_call(&self) {}
}
