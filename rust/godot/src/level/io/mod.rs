//! Entity I/O: an output is a signal, an input is a method, and a connection is a wire between them.

mod allowance;
mod arguments;
mod inputs;
mod pricing;
mod queue;
mod saving;
mod targets;
mod wiring;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use godot::prelude::*;
use hammerite_map::{Connection, Entity, Message, limits};

use self::allowance::{Allowance, Usage};
pub use self::arguments::Parameter;
pub(super) use self::wiring::Outlets;
use super::Level;
use crate::convert::{alive, object_of, standing};
use crate::map_3d::HammeriteMap3D;
use crate::script::name;

/// Inputs within inputs.
const DEEPEST: usize = 128;
/// Delayed calls that one output may have led to. One entity cannot have so many connections.
const WAITING_PER_CHAIN: u32 = 20_000;

#[derive(Default)]
pub(super) struct Io {
    queue: RefCell<queue::Queue>,
    allowance: RefCell<Allowance>,
    /// The calls that the allowance holds when it is full, and whether the map is a stranger's.
    terms: Cell<(u64, bool)>,
    /// The time of the calls that have been made within the one under way.
    inner_time: Cell<Duration>,
    /// How many receivers the wires remember.
    routed: Cell<usize>,
    methods: inputs::MethodTables,
    activator: RefCell<Option<Gd<Node>>>,
    /// The wires whose inputs are running, outermost first.
    stack: RefCell<Vec<Rc<Wire>>>,
    chain: RefCell<Option<Rc<Chain>>>,
    warned: RefCell<HashSet<String>>,
    /// How each node was before a built-in input changed it.
    touched: RefCell<inputs::Touched>,
    /// The document's wiring revision that the wires show.
    revision: Cell<u64>,
}

/// All that follows from one output.
#[derive(Default)]
struct Chain {
    /// Whether its first call has been made. That one is free, as it costs no more than what fired the output.
    has_begun: Cell<bool>,
    waiting: Cell<u32>,
    is_cut: Cell<bool>,
}

pub(super) struct Wire {
    connection: Connection,
    parameter: Parameter,
    sender: Option<Gd<Node>>,
    /// The sender's entity, to name in messages.
    source: Option<Arc<Entity>>,
    /// In place of the connection's target.
    receiver: Option<Gd<Node>>,
    fired: Cell<i64>,
    usage: Rc<Usage>,
    /// Whether a script has made it for one call.
    is_request: bool,
    /// Whether it has been warned of as part of a loop.
    is_named: Cell<bool>,
    /// For a target that is a name: the revision of the names, and what was found.
    route: RefCell<Option<(u64, Rc<[inputs::Receiver]>)>>,
}

/// What an output's signal carried.
#[derive(Default)]
struct Impulse {
    /// Its first node.
    activator: Option<Gd<Node>>,
    others: Vec<Variant>,
}

impl Impulse {
    fn of(arguments: &[&Variant]) -> Self {
        let mut impulse = Self::default();
        for &argument in arguments {
            match object_of(argument).filter(|_| impulse.activator.is_none()) {
                Some(node) => impulse.activator = Some(node),
                // A null stands where an activator would have.
                None if argument.is_nil() => {}
                None => impulse.others.push(argument.clone()),
            }
        }
        impulse
    }

    fn activator(&self) -> Option<Gd<Node>> {
        self.activator.as_ref().and_then(alive)
    }
}

impl Wire {
    fn new(connection: Connection, sender: Option<Gd<Node>>, source: Option<Arc<Entity>>) -> Self {
        let parameter = Parameter::of_text(&connection.parameter);
        Self {
            connection,
            parameter,
            sender,
            source,
            receiver: None,
            fired: Cell::default(),
            usage: Rc::default(),
            is_request: false,
            is_named: Cell::default(),
            route: RefCell::default(),
        }
    }

    fn sender(&self) -> Option<Gd<Node>> {
        self.sender.as_ref().and_then(alive)
    }

    /// Whether it is a call of the game's own, which has no sender.
    fn is_free(&self) -> bool {
        self.is_request && self.sender.is_none()
    }

    fn message(&self, path: &str, text: impl std::fmt::Display) -> Message {
        let Connection { output, line, .. } = &self.connection;
        let text =
            if output.is_empty() { text.to_string() } else { format!("output {}: {text}", Message::quote(output)) };
        match &self.source {
            Some(entity) => entity.message(if *line == 0 { entity.line } else { *line }, text),
            None => Message::new(path, 0, text),
        }
    }
}

/// An input that code asks for.
pub struct Request {
    /// Text, or a node.
    pub target: Variant,
    pub input: String,
    pub parameter: Parameter,
    pub activator: Option<Gd<Node>>,
    pub delay: f64,
    pub sender: Option<Gd<Node>>,
}

impl Level {
    pub fn activator(&self) -> Option<Gd<Node>> {
        self.io.activator.borrow().as_ref().and_then(alive)
    }

    /// Each is given once.
    fn warn(&self, wire: &Wire, text: impl std::fmt::Display) {
        let line = wire.message(&self.home.trust().path, text).to_string();
        let is_new =
            self.io.warned.borrow().len() < limits::WARNINGS && self.io.warned.borrow_mut().insert(line.clone());
        if let Some(owner) = self.owner().filter(|_| is_new) {
            HammeriteMap3D::add_warning(owner, &line);
        }
    }

    /// Runs `work` as part of `chain`, or else of the one under way, or else of a new one.
    fn in_chain(&self, chain: Option<Rc<Chain>>, work: impl FnOnce(&Rc<Chain>)) {
        let outer = self.io.chain.borrow().clone();
        if outer.is_none() {
            self.refill_allowance();
        }
        let chain = chain.or_else(|| outer.clone()).unwrap_or_default();
        self.io.chain.replace(Some(chain.clone()));
        work(&chain);
        self.io.chain.replace(outer);
    }

    fn fire(self: &Rc<Self>, wires: &[Rc<Wire>], impulse: &Impulse) {
        self.in_chain(None, |chain| {
            for wire in wires {
                let Connection { times, delay, .. } = wire.connection;
                let is_spent = wire.usage.is_off.get() || (times > 0 && wire.fired.get() >= times);
                if chain.is_cut.get() || self.is_retired.get() || is_spent {
                    continue;
                }
                wire.fired.set(wire.fired.get() + 1);
                if delay <= 0.0 {
                    self.deliver(wire, impulse, chain);
                } else if self.spend(wire, Self::price(wire, chain), chain) {
                    self.postpone(wire, impulse, delay, chain);
                }
            }
        });
    }

    fn cut(&self, wire: &Wire, chain: &Chain) {
        chain.is_cut.set(true);
        self.warn(wire, "a chain of calls multiplies without end, and is cut");
    }

    fn warn_of_loop(&self, wire: &Rc<Wire>) {
        const NAMED: usize = 8;
        if wire.is_named.get() {
            return;
        }
        let stack = self.io.stack.borrow().clone();
        // A loop that branches is too deep on each of its outputs' wires, and is still named only once.
        for step in stack.iter().chain([wire]) {
            let siblings = step.sender().and_then(|sender| self.item_of(&sender)).filter(|_| !step.is_named.get());
            step.is_named.set(true);
            if let Some(item) = siblings {
                let outlets = item.outlets.borrow();
                outlets
                    .wires()
                    .filter(|it| it.connection.output == step.connection.output)
                    .for_each(|it| it.is_named.set(true));
            }
        }
        let is_same = |earlier: &Rc<Wire>| earlier.sender == wire.sender && earlier.connection == wire.connection;
        let turn = &stack[stack.iter().rposition(is_same).unwrap_or_default()..];
        let step = |wire: &Rc<Wire>| format!("{}.{}", wire.connection.target, wire.connection.input);
        let steps = turn.iter().take(NAMED).map(step).collect::<Vec<_>>().join(" -> ");
        let more = if turn.len() > NAMED { " ..." } else { "" };
        self.warn(wire, format!("a loop is cut at {DEEPEST} calls deep: {}{more}", steps.escape_debug()));
    }

    fn deliver(self: &Rc<Self>, wire: &Rc<Wire>, impulse: &Impulse, chain: &Chain) {
        if wire.usage.is_off.get() || !self.spend(wire, Self::price(wire, chain), chain) {
            return;
        }
        if self.io.stack.borrow().len() >= DEEPEST {
            self.warn_of_loop(wire);
            self.spend(wire, pricing::TOO_DEEP_CALLS, chain);
            return;
        }
        self.timed(wire, chain, || self.call_receivers(wire, impulse, chain));
    }

    fn call_receivers(self: &Rc<Self>, wire: &Rc<Wire>, impulse: &Impulse, chain: &Chain) {
        let receivers = self.route(wire, impulse, chain);
        // One call may reach every entity there is, so this alone never uses up the allowance.
        let further = (receivers.len().saturating_sub(1) as u64).min(self.io.terms.get().0 / 2);
        if !self.spend(wire, further, chain) {
            return;
        }
        self.io.stack.borrow_mut().push(wire.clone());
        let outer = self.io.activator.replace(impulse.activator());
        for receiver in receivers.iter().take_while(|_| !chain.is_cut.get()) {
            let (Some(mut owner), Some(node)) = (self.owner(), standing(&receiver.node)) else { continue };
            if owner.has_connections(name!(c"input_called")) {
                let Connection { output, input, parameter, .. } = &wire.connection;
                let [output, input, parameter] = [output, input, parameter].map(|text| text.to_variant());
                let [sender, node, activator] =
                    [wire.sender(), Some(node), impulse.activator()].map(|node| node.to_variant());
                owner.emit_signal(name!(c"input_called"), &[sender, output, node, input, parameter, activator]);
            }
            if let Err(error) = self.perform(receiver, wire, impulse) {
                self.warn(wire, format!("input {} is not called: {error}", Message::quote(&wire.connection.input)));
            }
        }
        self.io.activator.replace(outer);
        self.io.stack.borrow_mut().pop();
    }

    fn wire_for(&self, request: Request, output: &str) -> Wire {
        let item = request.sender.as_ref().and_then(|sender| self.item_of(sender));
        let source = item.as_ref().map(|item| item.entity.bind().data.clone());
        let usage = item.map(|item| item.outlets.borrow().requests.clone()).unwrap_or_default();
        let receiver = object_of::<Node>(&request.target);
        let target =
            receiver.as_ref().map(|node| node.get_name().to_string()).or(crate::convert::text_of(&request.target));
        let connection = Connection {
            output: output.to_owned(),
            target: target.unwrap_or_default(),
            input: request.input,
            parameter: request.parameter.text(),
            delay: if request.delay.is_finite() { request.delay } else { 0.0 },
            ..Connection::default()
        };
        Wire {
            parameter: request.parameter,
            receiver,
            usage,
            is_request: true,
            ..Wire::new(connection, request.sender, source)
        }
    }

    pub fn fire_input(self: &Rc<Self>, request: Request) {
        let impulse = Impulse { activator: request.activator.clone(), others: Vec::new() };
        self.fire(&[Rc::new(self.wire_for(request, ""))], &impulse);
    }

    /// What Quake does with `killtarget`, `target` and `delay`.
    pub fn fire_targets(self: &Rc<Self>, sender: &Gd<Node>, activator: Option<Gd<Node>>, impulse: &Parameter) {
        let Some(host) = self.item_of(sender).and_then(|item| item.host()) else { return };
        let text =
            |key: &str| host.running_value(&key.into()).map(|value| crate::types::spell(&value)).unwrap_or_default();
        let keys = [
            ("killtarget", "kill"),
            ("target", "trigger"),
            ("target2", "trigger"),
            ("target3", "trigger"),
            ("target4", "trigger"),
        ];
        let wire =
            |(key, input): (&str, &str)| {
                let target = Some(text(key)).filter(|target| !target.trim().is_empty())?.to_variant();
                let (delay, sender) = (text("delay").trim().parse().unwrap_or_default(), alive(sender));
                let parameter = if input == "kill" { Parameter::None } else { impulse.clone() };
                Some(Rc::new(self.wire_for(
                    Request { target, input: input.to_owned(), parameter, activator: None, delay, sender },
                    key,
                )))
            };
        let wires: Vec<_> = keys.into_iter().filter_map(wire).collect();
        self.fire(&wires, &Impulse { activator, others: Vec::new() });
    }

    fn forget_calls(&self) {
        let dropped = self.io.queue.borrow_mut().clear();
        drop(dropped);
        for item in self.items() {
            let outlets = item.outlets.borrow();
            outlets.requests.is_off.set(false);
            for wire in outlets.wires() {
                wire.fired.set(0);
                wire.usage.is_off.set(false);
            }
        }
    }

    pub(super) fn reset_io(self: &Rc<Self>) {
        self.forget_calls();
        // What a node emits as it is shown or hidden again must not change the fresh world.
        let muted = Rc::new(Chain { is_cut: Cell::new(true), ..Chain::default() });
        self.in_chain(Some(muted), |_| self.io.touched.take().restore());
        self.wind_clock();
    }
}
