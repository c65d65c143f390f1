//! Finds the connections that cannot work, without firing any, and the keys that name no entity.

use std::rc::Rc;

use godot::prelude::*;
use hammerite_map::{Connection, Message};
use hammerite_wiring::Target;

use super::outputs::has_output;
use super::{TARGET_KEYS, Wire, Wiring, caller_of};
use crate::document::HammeriteEntity;
use crate::engine::convert::alive;
use crate::entity::Host;
use crate::level::BuiltEntity;
use crate::level::attachments::PARENT_KEY;
use crate::types::{self, KeyMark};

pub fn of_connections(wiring: &Wiring) -> Vec<(Gd<HammeriteEntity>, Message)> {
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
    if is_unknown(wiring, target) {
        problems.push(format!("the target {} finds nothing", Message::quote(target)));
    }
    problems.extend(
        nodes.iter().find_map(|node| wiring.inputs.receiver(&alive(node)?, input, caller_of(wire, None)).err()),
    );
    problems
}

fn is_unknown(wiring: &Wiring, target: &str) -> bool {
    Target::parse(target).must_exist()
        && wiring.targets.find_all(target, None, None).is_empty()
        && !wiring.targets.names.contains(target)
}

pub fn of_keys(wiring: &Wiring) -> Vec<Message> {
    let mut problems = Vec::new();
    for built in wiring.nodes.entities() {
        let data = built.data();
        for (key, name) in names_in_keys(wiring, &built) {
            if !name.trim().is_empty() && is_unknown(wiring, &name) {
                problems.push(data.message(data.line, format!("its {key} {} finds nothing", Message::quote(&name))));
            }
        }
    }
    problems
}

/// The keys with which the entity names others, each with its text as the game's rules have it.
fn names_in_keys(wiring: &Wiring, built: &BuiltEntity) -> Vec<(String, String)> {
    let Some(host) = built.living_host() else { return Vec::new() };
    let schema = &built.entity_type.schema;
    let marked = schema.properties.iter().filter(|it| it.mark == KeyMark::Target).map(|it| it.key.as_str());
    // `fire_targets()` reads these even if the type does not declare them.
    let undeclared = TARGET_KEYS.into_iter().map(|(key, _)| key).filter(|key| schema.get(key).is_none());
    let with_text = |key: &str| Some((key.to_owned(), types::to_map_text(&host.current_value(&key.into())?)));
    let parent = wiring.attachments.parent_name(built).map(|name| (PARENT_KEY.to_owned(), name));
    marked.chain(undeclared).filter_map(with_text).chain(parent).collect()
}
