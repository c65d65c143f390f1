//! Source's input `AddOutput`, which gives a running entity a connection or sets one of its keys.

use std::collections::HashMap;
use std::rc::Rc;

use godot::prelude::*;
use hammerite_map::value::identifier_key;
use hammerite_map::{Connection, Message};
use hammerite_state::AddedConnection;

use super::arguments::parse_parameter;
use super::outputs::{AddedWire, has_output};
use super::{Wire, Wiring};
use crate::document::UNTRUSTED_KEY;
use crate::level::BuiltEntity;
use crate::level::state::{Reader, Writer};

pub const INPUT: &str = "addoutput";
/// Source itself reads a quarter of this.
const MAX_BYTES: usize = 1024;

/// `text` is an output and a connection, or a key and a value.
pub fn call(wiring: &Wiring, node: &Gd<Node>, text: &str) -> Result<(), String> {
    let entity = wiring.nodes.of_node(node).ok_or("only an entity has outputs and keys")?;
    let Some(host) = entity.host() else { return Ok(()) };
    let (name, value) = check_length(text)?.trim_start().split_once(' ').ok_or("it needs a name and a value")?;
    if has_output(&host, name) {
        return add(wiring, &entity, text, false).map(drop);
    }
    let values = host.values_for_key(name, value.trim(), &wiring.context.store.trust())?;
    if values.is_empty() {
        // A script may fire an output that is no signal.
        return match Connection::parse_added(text) {
            Ok(_) => add(wiring, &entity, text, false).map(drop),
            Err(_) => Err(format!("the entity has no key {}", Message::quote(name))),
        };
    }
    for (key, value) in values {
        if host.current_value(&key).as_ref() != Some(&value) {
            wiring.nodes.override_value(&host, &key, &value);
        }
    }
    Ok(())
}

fn check_length(text: &str) -> Result<&str, String> {
    if text.len() > MAX_BYTES { Err(format!("its parameter has more than {MAX_BYTES} bytes")) } else { Ok(text) }
}

fn add(wiring: &Wiring, entity: &BuiltEntity, text: &str, is_from_save: bool) -> Result<Rc<Wire>, String> {
    let connection = Connection::parse_added(check_length(text)?)?;
    let sender = entity.host().and_then(|host| host.active_node()).ok_or("the entity is gone")?;
    let parameter = parse_parameter(&connection.parameter);
    let mut wire = Wire::new(connection, parameter, Some(sender.instance_id()), Some(entity.data()));
    wire.is_from_save = is_from_save;
    let wire = Rc::new(wire);
    wiring.outputs.add(entity, AddedWire { text: text.to_owned(), wire: wire.clone() })?;
    Ok(wire)
}

pub fn save(wiring: &Wiring, writer: &Writer) -> Vec<AddedConnection> {
    let mut saved = Vec::new();
    for entity in wiring.nodes.entities() {
        let Some(id) = writer.id(entity.id) else { continue };
        for AddedWire { text, wire } in wiring.outputs.added(entity.id) {
            saved.push(AddedConnection { entity: id, text, count: wire.times_fired.get() });
        }
    }
    saved
}

/// A connection keeps the map's trust only if one of the map's own connections adds it to that entity.
pub fn restore(wiring: &Wiring, saved: &[AddedConnection], reader: &Reader) {
    if saved.is_empty() {
        return;
    }
    let mut adders = HashMap::<String, Vec<Rc<Wire>>>::new();
    for entity in wiring.nodes.map_entities().iter().filter(|it| !it.data().properties.flag(UNTRUSTED_KEY)) {
        for wire in
            wiring.outputs.wires(entity.id).into_iter().filter(|it| identifier_key(&it.connection.input) == INPUT)
        {
            adders.entry(wire.connection.parameter.clone()).or_default().push(wire);
        }
    }
    let is_trusted = wiring.context.store.trust().trusted;
    for AddedConnection { entity, text, count } in saved {
        let Some(entity) = reader.entity(*entity) else { continue };
        let Some(node) = entity.host().and_then(|host| host.active_node()) else { continue };
        let reaches =
            |wire: &Rc<Wire>| wiring.targets.find_all(&wire.connection.target, wire.sender, None).contains(&node);
        let is_from_map = is_trusted && adders.get(text).is_some_and(|wires| wires.iter().any(reaches));
        if let Ok(wire) = add(wiring, &entity, text, !is_from_map) {
            wire.times_fired.set(*count);
        }
    }
}
