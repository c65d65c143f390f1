//! Makes the calls that follow from an output, at once or after their delay.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

use hammerite_map::Message;

use crate::meter::Meter;
use crate::queue::Queue;
use crate::router::Router;
use crate::wire::Chain;
use crate::{Impulse, Level, Wire};

/// How deep inputs may be called within inputs.
pub const MAX_DEPTH: usize = 128;
/// How many calls one that is too deep counts as. Only a loop that branches has many, and it is soon switched off.
const TOO_DEEP_CALLS: u64 = 200;
const MAX_WAITING: usize = 1_000_000;
/// How many delayed calls one output may have led to. One entity cannot have so many connections.
const MAX_WAITING_PER_CHAIN: u32 = 20_000;

const SENDER_IS_GONE: &str = "a delayed call is dropped, as its sender was freed in the meantime; \
                              fire a logic_relay at once, and give the delay to the relay's output";

struct DelayedCall<L: Level> {
    wire: Rc<Wire<L>>,
    impulse: Rc<Impulse<L>>,
    chain: Rc<Chain>,
}

pub struct WaitingCall<L: Level> {
    pub seconds_left: f64,
    pub wire: Rc<Wire<L>>,
    pub impulse: Rc<Impulse<L>>,
}

/// Nothing of it is borrowed during a call, so an input may fire further outputs.
pub struct Dispatcher<L: Level> {
    queue: RefCell<Queue<DelayedCall<L>>>,
    meter: Meter<L>,
    router: Router,
    activator: Cell<Option<L::Node>>,
    /// The wires whose inputs are running, the outermost first.
    stack: RefCell<Vec<Rc<Wire<L>>>>,
    chain: RefCell<Option<Rc<Chain>>>,
    /// The sender and the output of each wire that has been reported as part of a loop.
    known_loops: RefCell<HashSet<(L::Node, String)>>,
}

impl<L: Level> Default for Dispatcher<L> {
    fn default() -> Self {
        let (queue, meter, router, activator, stack, chain, known_loops) = Default::default();
        Self { queue, meter, router, activator, stack, chain, known_loops }
    }
}

impl<L: Level> DelayedCall<L> {
    fn is_wanted(&self, level: &L) -> bool {
        !self.chain.is_cut.get() && self.wire.sender.is_none_or(|sender| level.keeps_calls_of(sender))
    }
}

impl<L: Level> Dispatcher<L> {
    /// During an input, the node that set its chain off.
    pub fn activator(&self) -> Option<L::Node> {
        self.activator.get()
    }

    /// During an input, the node that fired the output.
    pub fn caller(&self) -> Option<L::Node> {
        self.stack.borrow().last()?.sender
    }

    /// Runs `work` as if it were an input that `activator` had set off.
    pub fn with_activator(&self, activator: Option<L::Node>, work: impl FnOnce()) {
        let outer = self.activator.replace(activator);
        work();
        self.activator.set(outer);
    }

    /// Fires the wires of one output, in their order.
    pub fn fire(&self, level: &L, wires: &[Rc<Wire<L>>], impulse: &Impulse<L>) {
        self.in_chain(level, None, |chain| {
            for wire in wires.iter().filter(|wire| !chain.is_cut.get() && level.is_shown() && wire.can_fire()) {
                wire.times_fired.set(wire.times_fired.get().saturating_add(1));
                if wire.connection.delay <= 0.0 {
                    self.deliver(level, wire, impulse, chain);
                } else if self.meter.charge_call(level, wire, chain) {
                    let impulse = Impulse { activator: impulse.activator, values: impulse.values.clone() };
                    self.postpone(level, wire, wire.connection.delay, impulse, chain);
                }
            }
        });
    }

    /// Runs `work`, and ignores every output that fires meanwhile.
    pub fn muted(&self, level: &L, work: impl FnOnce()) {
        let cut = Rc::new(Chain { is_cut: Cell::new(true), ..Chain::default() });
        self.in_chain(level, Some(cut), |_| work());
    }

    /// Runs `work` as part of `chain`, or else of the chain under way, or else of a new one.
    fn in_chain(&self, level: &L, chain: Option<Rc<Chain>>, work: impl FnOnce(&Rc<Chain>)) {
        let outer = self.chain.borrow().clone();
        if outer.is_none() {
            self.meter.refill(level);
        }
        let chain = chain.or_else(|| outer.clone()).unwrap_or_default();
        self.chain.replace(Some(chain.clone()));
        work(&chain);
        self.chain.replace(outer);
    }

    fn deliver(&self, level: &L, wire: &Rc<Wire<L>>, impulse: &Impulse<L>, chain: &Chain) {
        if wire.is_switched_off() || !self.meter.charge_call(level, wire, chain) {
            return;
        }
        if self.stack.borrow().len() >= MAX_DEPTH {
            self.warn_of_loop(level, wire);
            self.meter.charge(level, wire, TOO_DEEP_CALLS, chain);
            return;
        }
        self.meter.charge_time(level, wire, chain, || self.call_receivers(level, wire, impulse, chain));
    }

    fn call_receivers(&self, level: &L, wire: &Rc<Wire<L>>, impulse: &Impulse<L>, chain: &Chain) {
        let receivers = self.router.receivers(level, &self.meter, wire, impulse.activator, chain);
        // One call may reach every entity there is, so this alone never uses up the allowance.
        let further_calls = (receivers.len().saturating_sub(1) as u64).min(self.meter.limits().calls / 2);
        if !self.meter.charge(level, wire, further_calls, chain) {
            return;
        }
        self.stack.borrow_mut().push(wire.clone());
        self.with_activator(impulse.activator, || {
            for receiver in receivers.iter().take_while(|_| !chain.is_cut.get()) {
                if let Err(reason) = level.call(receiver, wire, impulse) {
                    level.warn(
                        wire,
                        &format!("input {} is not called: {reason}", Message::quote(&wire.connection.input)),
                    );
                }
            }
        });
        self.stack.borrow_mut().pop();
    }

    /// A loop that branches gets too deep on each wire of each of its outputs, and is still reported only once.
    fn warn_of_loop(&self, level: &L, wire: &Rc<Wire<L>>) {
        const MAX_LISTED: usize = 8;
        let output_of = |wire: &Rc<Wire<L>>| Some((wire.sender?, wire.connection.output.clone()));
        if output_of(wire).is_some_and(|output| self.known_loops.borrow().contains(&output)) {
            return;
        }
        let stack = self.stack.borrow().clone();
        self.known_loops.borrow_mut().extend(stack.iter().chain([wire]).filter_map(output_of));
        let is_same = |earlier: &Rc<Wire<L>>| earlier.sender == wire.sender && earlier.connection == wire.connection;
        let cycle = &stack[stack.iter().rposition(is_same).unwrap_or_default()..];
        let describe = |wire: &Rc<Wire<L>>| format!("{}.{}", wire.connection.target, wire.connection.input);
        let listed = cycle.iter().take(MAX_LISTED).map(describe).collect::<Vec<_>>().join(" -> ");
        let more = if cycle.len() > MAX_LISTED { " ..." } else { "" };
        level.warn(wire, &format!("a loop is cut at {MAX_DEPTH} calls deep: {}{more}", listed.escape_debug()));
    }

    fn postpone(&self, level: &L, wire: &Rc<Wire<L>>, seconds: f64, impulse: Impulse<L>, chain: &Rc<Chain>) {
        let count = self.queue.borrow().len();
        if chain.waiting.get() >= MAX_WAITING_PER_CHAIN {
            chain.is_cut.set(true);
            return level.warn(wire, "a chain of calls multiplies without end, and is cut");
        }
        if count >= MAX_WAITING {
            return level.warn(wire, &format!("a call is dropped, as {MAX_WAITING} are waiting"));
        }
        chain.waiting.set(chain.waiting.get() + 1);
        let call = DelayedCall { wire: wire.clone(), impulse: impulse.into(), chain: chain.clone() };
        self.queue.borrow_mut().push(seconds, call);
        if count == 0 {
            level.on_first_queued_call();
        }
    }

    /// Lets `seconds` pass, and makes the calls that come due, for as long as the world `is_running`.
    pub fn advance(&self, level: &L, seconds: f64, is_running: impl Fn() -> bool) {
        let deadline = self.queue.borrow_mut().advance(seconds);
        // Calls that were queued over many frames may all come due in one.
        for _ in (0..level.limits().calls.div_ceil(4)).take_while(|_| is_running()) {
            let Some(call) = self.queue.borrow_mut().pop_due(deadline) else { break };
            call.chain.waiting.set(call.chain.waiting.get() - 1);
            if call.is_wanted(level) {
                // It was paid for when it was queued.
                call.chain.has_begun.set(false);
                self.in_chain(level, Some(call.chain), |chain| self.deliver(level, &call.wire, &call.impulse, chain));
            } else if !call.chain.is_cut.get() {
                level.warn(&call.wire, SENDER_IS_GONE);
            }
        }
    }

    /// Drops the delayed calls that `sender` has fired.
    pub fn cancel_calls_of(&self, sender: L::Node) {
        let calls = self.queue.borrow_mut().take_if(|call| call.wire.sender == Some(sender));
        for call in calls {
            call.chain.waiting.set(call.chain.waiting.get() - 1);
        }
    }

    pub fn has_waiting_calls(&self) -> bool {
        self.queue.borrow().len() > 0
    }

    /// The delayed calls that are still to be made, in their order.
    pub fn waiting_calls(&self, level: &L) -> Vec<WaitingCall<L>> {
        let queue = self.queue.borrow();
        let wanted = queue.iter().filter(|(_, call)| call.is_wanted(level));
        wanted
            .map(|(seconds_left, call)| WaitingCall {
                seconds_left,
                wire: call.wire.clone(),
                impulse: call.impulse.clone(),
            })
            .collect()
    }

    /// Queues a call that has been saved.
    pub fn restore_call(&self, level: &L, wire: &Rc<Wire<L>>, seconds_left: f64, impulse: Impulse<L>) {
        self.postpone(level, wire, seconds_left, impulse, &Rc::default());
    }

    /// The seconds that the queue has run for. Due times are rounded by it, so a saved game needs it.
    pub fn time(&self) -> f64 {
        self.queue.borrow().now
    }

    /// The queue has to be empty.
    pub fn set_time(&self, seconds: f64) {
        self.queue.borrow_mut().now = seconds;
    }

    pub fn clear_queue(&self) {
        // Freeing a call's values can run a script.
        let calls = self.queue.borrow_mut().take_if(|_| true);
        drop(calls);
    }
}
