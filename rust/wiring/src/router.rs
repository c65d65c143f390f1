//! Finds who takes a wire's input, and has the wire remember that.

use std::cell::Cell;
use std::rc::Rc;

use hammerite_map::Message;

use crate::meter::Meter;
use crate::wire::Chain;
use crate::{Level, Target, Wire};

/// How many receivers all of a level's wires may remember. Further ones are looked for at each call.
const MAX_REMEMBERED: usize = 1_000_000;
/// How many of one wire's nodes get a warning for not taking its input.
const MAX_WARNINGS: usize = 4;
/// How many calls it counts as to find out how one node takes an input.
const LOOKUP_CALLS: u64 = 3;

pub struct Route<L: Level> {
    names_version: u64,
    receivers: Rc<[L::Receiver]>,
}

#[derive(Default)]
pub struct Router {
    remembered: Cell<usize>,
}

impl Router {
    pub fn receivers<L: Level>(
        &self,
        level: &L,
        meter: &Meter<L>,
        wire: &Rc<Wire<L>>,
        activator: Option<L::Node>,
        chain: &Chain,
    ) -> Rc<[L::Receiver]> {
        let names_version = level.names_version();
        if let Some(route) = wire.route.borrow().as_ref().filter(|route| route.names_version == names_version) {
            return route.receivers.clone();
        }
        let (text, nodes) = (&wire.connection.target, level.find_nodes(wire, activator));
        let target = Target::parse(text);
        if nodes.is_empty() && wire.receiver.is_none() && target.must_exist() && !level.has_name(text) {
            level.warn(wire, &format!("the target {} finds nothing", Message::quote(text)));
        }
        if meter.limits().is_untrusted && !charge_lookups(level, meter, wire, nodes.len() as u64, chain) {
            return Rc::default();
        }
        let receivers = resolve(level, wire, &nodes, activator);

        let by_others = self.remembered.get() - wire.route.take().map_or(0, |former| former.receivers.len());
        let is_fixed = matches!(target, Target::Name(_) | Target::Sender) && !wire.is_request;
        self.remembered.set(by_others);
        if is_fixed && by_others < MAX_REMEMBERED {
            self.remembered.set(by_others + receivers.len());
            wire.route.replace(Some(Route { names_version, receivers: receivers.clone() }));
        }
        receivers
    }
}

/// Returns whether the wire may look at that many nodes.
fn charge_lookups<L: Level>(level: &L, meter: &Meter<L>, wire: &Rc<Wire<L>>, nodes: u64, chain: &Chain) -> bool {
    let max_nodes = meter.limits().calls / 10;
    if nodes > max_nodes {
        wire.usage.is_switched_off.set(true);
        level.warn(
            wire,
            &format!("the target finds over {max_nodes} nodes, a tenth of max_io_calls, so it is switched off"),
        );
        return false;
    }
    wire.is_from_game() || meter.charge(level, wire, nodes * LOOKUP_CALLS, chain)
}

fn resolve<L: Level>(level: &L, wire: &Wire<L>, nodes: &[L::Node], activator: Option<L::Node>) -> Rc<[L::Receiver]> {
    let (mut receivers, mut warnings) = (Vec::with_capacity(nodes.len()), 0);
    for &node in nodes {
        match level.receiver(node, wire, activator) {
            Ok(receiver) => receivers.push(receiver),
            Err(reason) if warnings < MAX_WARNINGS => {
                warnings += 1;
                level.warn(wire, &reason);
            }
            Err(_) => {}
        }
    }
    receivers.into()
}
