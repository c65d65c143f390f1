//! Finds the connections that cannot work, without firing any.

use std::rc::Rc;

use godot::prelude::*;
use hammerite_map::{Connection, Message};
use hammerite_wiring::Target;

use super::outputs::has_output;
use super::{Wire, Wiring, caller_of};
use crate::document::HammeriteEntity;
use crate::engine::convert::alive;
use crate::entity::Host;

pub fn find(wiring: &Wiring) -> Vec<(Gd<HammeriteEntity>, Message)> {
    let (mut problems, trust) = (Vec::new(), wiring.context.store.trust());
    for built in wiring.nodes.entities() {
        let data = built.data();
        let Some(host) = built.host() else {
            for connection in &data.connections {
                let message = data.message(connection.line, "it is part of the world, so it has no outputs");
                problems.push((built.entity.clone(), message));
            }
            continue;
        };
        for wire in wiring.outputs.wires(built.id).iter().filter(|_| host.node().is_some()) {
            let texts = of_wire(wiring, &host, wire);
            problems.extend(texts.iter().map(|text| (built.entity.clone(), wire.message(&trust.path, text))));
        }
    }
    problems
}

fn of_wire(wiring: &Wiring, host: &Rc<Host>, wire: &Wire) -> Vec<String> {
    let (Connection { output, target, input, .. }, mut problems) = (&wire.connection, Vec::new());
    if !has_output(host, output) {
        problems.push("the entity has no such output".to_owned());
    }
    let nodes = wiring.targets.find_all(target, wire.sender, None);
    if nodes.is_empty() && Target::parse(target).must_exist() && !wiring.targets.names.contains(target) {
        problems.push(format!("the target {} finds nothing", Message::quote(target)));
    }
    problems.extend(
        nodes.iter().find_map(|node| wiring.inputs.receiver(&alive(node)?, input, caller_of(wire, None)).err()),
    );
    problems
}
