//! The queue and the connections' counts, for a saved game.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::rc::Rc;

use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_map::Connection;
use hammerite_state::{self as saved, Fired, IoState, NodeRef, Target};
use hammerite_wiring::WaitingCall;

use super::arguments::parse_parameter;
use super::targets::node_of;
use super::{Impulse, Parameter, Request, Wire, Wiring, add_output};
use crate::level::state::{Reader, Writer};

/// A patch to the map may change a connection's delay and times, and its place among the others.
fn signature(Connection { output, target, input, parameter, .. }: &Connection) -> [&String; 4] {
    [output, target, input, parameter]
}

/// Names the entity's connection at `index`, which has fired `count` times. `id` is the entity's in the save.
pub fn fired(wiring: &Wiring, entity: EntityId, id: u32, index: usize, count: i64) -> Option<Fired> {
    let wires = wiring.outputs.wires(entity);
    let connection = signature(&wires.get(index)?.connection);
    let duplicate = wires[..index].iter().filter(|wire| signature(&wire.connection) == connection).count() as u32;
    Some(Fired { entity: id, connection: connection.map(String::clone), duplicate, count })
}

pub fn save(wiring: &Wiring, writer: &Writer) -> IoState {
    // A call may outlive its sender's node, and is still known by its entity.
    let ids = LazyCell::new(|| -> HashMap<_, _> {
        wiring.nodes.map_entities().iter().filter_map(|it| Some((it.host()?.node_id(), writer.id(it.id)?))).collect()
    });
    let sender = |id: InstanceId| match ids.get(&id) {
        Some(&entity) => Some(NodeRef::Entity(entity, String::new())),
        None => writer.node(&node_of(Some(id))?),
    };
    let calls = wiring.dispatcher.waiting_calls(wiring);
    let calls = calls.iter().filter_map(|call| save_call(call, call.wire.sender.and_then(sender), writer)).collect();
    let mut counts = Vec::new();
    for entity in wiring.nodes.map_entities() {
        for (index, wire) in wiring.outputs.wires(entity.id).iter().enumerate() {
            if let Some(id) = writer.id(entity.id).filter(|_| wire.connection.times > 0 && wire.times_fired.get() > 0) {
                counts.extend(fired(wiring, entity.id, id, index, wire.times_fired.get()));
            }
        }
    }
    IoState { time: wiring.dispatcher.time(), calls, fired: counts, added: add_output::save(wiring, writer) }
}

/// `None` if the call's receiver has been freed.
fn save_call(call: &WaitingCall<Wiring>, sender: Option<NodeRef>, writer: &Writer) -> Option<saved::WaitingCall> {
    let (wire, node) = (&call.wire, |id| writer.node(&node_of(id)?));
    let values = |values: &[Variant]| values.iter().map(|value| writer.value(value).unwrap_or_default()).collect();
    Some(saved::WaitingCall {
        seconds_left: call.seconds_left,
        sender,
        output: wire.connection.output.clone(),
        target: match wire.receiver {
            Some(_) => Target::Node(node(wire.receiver)?),
            None => Target::Text(wire.connection.target.clone()),
        },
        input: wire.connection.input.clone(),
        parameter: match &wire.parameter {
            Parameter::Values(given) => saved::Parameter::Values(values(given)),
            _ => saved::Parameter::Text(wire.connection.parameter.clone()),
        },
        activator: node(call.impulse.activator),
        values: values(&call.impulse.values),
    })
}

pub fn restore(wiring: &Wiring, state: &IoState, reader: &Reader) {
    /// In seconds, which is about thirty years.
    const MAX_TIME: f64 = 1e9;
    wiring.forget_calls();
    wiring.dispatcher.set_time(if (0.0..MAX_TIME).contains(&state.time) { state.time } else { 0.0 });
    add_output::restore(wiring, &state.added, reader);
    for fired in &state.fired {
        let wires = reader.entity(fired.entity).map(|entity| wiring.outputs.wires(entity.id)).unwrap_or_default();
        let mut same = wires.iter().filter(|wire| signature(&wire.connection) == fired.connection.each_ref());
        if let Some(wire) = same.nth(fired.duplicate as usize) {
            wire.times_fired.set(fired.count);
        }
    }
    for call in &state.calls {
        let Some(wire) = restore_wire(wiring, call, reader) else { continue };
        let activator = call.activator.as_ref().and_then(|node| reader.node(node)).map(|node| node.instance_id());
        let impulse = Impulse { activator, values: restore_values(&call.values, reader) };
        wiring.dispatcher.restore_call(wiring, &wire, call.seconds_left.max(0.0), impulse);
    }
}

fn restore_values(values: &[saved::Value], reader: &Reader) -> Vec<Variant> {
    values.iter().map(|value| reader.value(value, "").unwrap_or_default()).collect()
}

/// A call keeps the map's trust only if it is one of the map's connections. `None` if it is dropped.
fn restore_wire(wiring: &Wiring, call: &saved::WaitingCall, reader: &Reader) -> Option<Rc<Wire>> {
    let sender = call.sender.as_ref().and_then(|sender| reader.node(sender));
    if sender.is_none() && call.sender.is_some() && !wiring.context.table().calls_outlive_sender {
        return None;
    }
    if let (Some(NodeRef::Entity(id, _)), Target::Text(target), saved::Parameter::Text(parameter)) =
        (&call.sender, &call.target, &call.parameter)
    {
        let wanted = [&call.output, target, &call.input, parameter];
        let wires = reader.entity(*id).map(|entity| wiring.outputs.all_wires(entity.id)).unwrap_or_default();
        if let Some(wire) = wires.into_iter().find(|wire| signature(&wire.connection) == wanted) {
            return Some(wire);
        }
    }
    let target = match &call.target {
        Target::Text(text) => text.to_variant(),
        Target::Node(node) => reader.node(node)?.to_variant(),
    };
    let parameter = match &call.parameter {
        saved::Parameter::Text(text) => parse_parameter(text),
        saved::Parameter::Values(values) => Parameter::Values(restore_values(values, reader)),
    };
    let request = Request { target, input: call.input.clone(), parameter, delay: call.seconds_left, sender };
    let mut wire = wiring.wire_for(request, &call.output);
    wire.is_from_save = true;
    Some(wire.into())
}
