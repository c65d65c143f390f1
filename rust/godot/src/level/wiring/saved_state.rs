//! The queue and the connections' counts as plain data, for a saved game.
//!
//! An entity's node is saved as the entity's index in the level, and any other node as a target that finds it.

use std::collections::HashMap;
use std::rc::Rc;

use godot::prelude::*;
use hammerite_wiring::WaitingCall;

use super::targets::node_of;
use super::{Impulse, Parameter, Request, Wire, Wiring, parameter_from_variant};
use crate::engine::convert::{self, text_of};
use crate::level::nodes::BuiltEntity;

const VERSION: i64 = 1;
const PLAYER: &str = "!player";
const MAX_DEPTH: u32 = 32;

/// The value without its objects, which mean nothing in another run.
fn plain(value: &Variant, depth: u32) -> Variant {
    match value.get_type() {
        VariantType::OBJECT | VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => Variant::nil(),
        VariantType::ARRAY | VariantType::DICTIONARY if depth >= MAX_DEPTH => Variant::nil(),
        VariantType::ARRAY => plain_list(&convert::items(value), depth),
        VariantType::DICTIONARY => {
            let contents = convert::contents(value);
            let entries =
                contents.as_chunks().0.iter().map(|[key, value]| (plain(key, depth + 1), plain(value, depth + 1)));
            entries.collect::<VarDictionary>().to_variant()
        }
        _ => value.clone(),
    }
}

fn plain_list(items: &[Variant], depth: u32) -> Variant {
    items.iter().map(|item| plain(item, depth + 1)).collect::<VarArray>().to_variant()
}

/// JSON gives every number back as a float.
fn number(value: &Variant) -> Option<f64> {
    matches!(value.get_type(), VariantType::INT | VariantType::FLOAT).then(|| value.try_to_relaxed().ok()).flatten()
}

pub fn save(wiring: &Wiring) -> VarDictionary {
    let (entities, player) = (wiring.nodes.entities(), wiring.targets.player());
    let indexed =
        |(index, entity): (usize, &Rc<BuiltEntity>)| Some((entity.host()?.node()?.instance_id(), index as i64));
    let indices: HashMap<InstanceId, i64> = entities.iter().enumerate().filter_map(indexed).collect();
    let save_node = |id: Option<InstanceId>| match node_of(id) {
        Some(node) if indices.contains_key(&node.instance_id()) => indices[&node.instance_id()].to_variant(),
        node @ Some(_) if node == player => PLAYER.to_variant(),
        Some(node) if node.is_inside_tree() => node.get_path().to_string().to_variant(),
        _ => Variant::nil(),
    };
    let calls: VarArray =
        wiring.dispatcher.waiting_calls(wiring).iter().map(|call| save_call(call, save_node)).collect();
    let mut fired = VarArray::new();
    for (entity_index, entity) in entities.iter().enumerate() {
        for (wire_index, wire) in wiring.outputs.wires(entity.id).iter().enumerate() {
            if wire.connection.times > 0 && wire.times_fired.get() > 0 {
                fired.push(&varray![entity_index as i64, wire_index as i64, wire.times_fired.get()]);
            }
        }
    }
    vdict! { "version" => VERSION, "entities" => entities.len() as i64, "calls" => &calls, "fired" => &fired }
}

fn save_call(call: &WaitingCall<Wiring>, save_node: impl Fn(Option<InstanceId>) -> Variant) -> Variant {
    let wire = &call.wire;
    let target = if wire.receiver.is_some() { save_node(wire.receiver) } else { wire.connection.target.to_variant() };
    let parameter = match &wire.parameter {
        Parameter::Values(values) => plain_list(values, 0),
        other => other.text().unwrap_or_default().to_variant(),
    };
    let entry: VarDictionary = vdict! {
        "seconds" => call.seconds_left,
        "sender" => &save_node(wire.sender),
        "output" => wire.connection.output.as_str(),
        "target" => &target,
        "input" => wire.connection.input.as_str(),
        "parameter" => &parameter,
        "activator" => &save_node(call.impulse.activator),
        "values" => &plain_list(&call.impulse.values, 0),
    };
    entry.to_variant()
}

/// Nothing changes unless all of `state` fits this level.
pub fn restore(wiring: &Wiring, state: &AnyDictionary) -> Result<(), &'static str> {
    const DAMAGED: &str = "it is not what get_io_state() gives";
    let (reader, field) =
        (Reader { wiring, entities: wiring.nodes.entities() }, |key: &str| state.get(key).unwrap_or_default());
    if number(&field("version")) != Some(VERSION as f64) {
        return Err(DAMAGED);
    }
    if number(&field("entities")) != Some(reader.entities.len() as f64) {
        return Err("it is of another map");
    }
    let calls: Option<Vec<_>> = convert::items(&field("calls")).iter().map(|entry| reader.call(entry)).collect();
    let counts: Option<Vec<_>> = convert::items(&field("fired")).iter().map(|row| reader.count(row)).collect();
    let (calls, counts) = calls.zip(counts).ok_or(DAMAGED)?;
    wiring.forget_calls();
    for (wire, count) in counts {
        wire.times_fired.set(count);
    }
    for call in calls {
        if let SavedCall::Waiting(wire, impulse) = call {
            wiring.dispatcher.restore_call(wiring, &wire, impulse);
        }
    }
    Ok(())
}

enum SavedCall {
    Waiting(Rc<Wire>, Impulse),
    /// Its sender or its receiver has been freed.
    Dropped,
}

struct Reader<'a> {
    wiring: &'a Wiring,
    entities: Vec<Rc<BuiltEntity>>,
}

impl Reader<'_> {
    fn node(&self, saved: &Variant) -> Option<Gd<Node>> {
        match text_of(saved) {
            Some(target) => self.wiring.targets.find_all(&target, None, None).into_iter().next(),
            None => Some(self.entities.get(number(saved)? as usize)?.host()?.active_node()?.upcast()),
        }
    }

    /// `None` if the entry is damaged.
    fn call(&self, entry: &Variant) -> Option<SavedCall> {
        let entry = (entry.get_type() == VariantType::DICTIONARY).then(|| entry.try_to::<AnyDictionary>().ok())??;
        let field = |key: &str| entry.get(key).unwrap_or_default();
        let (input, output) = (text_of(&field("input"))?, text_of(&field("output"))?);
        let delay = number(&field("seconds")).filter(|seconds| *seconds >= 0.0)?;
        let (sender, target) = (self.node(&field("sender")), field("target"));
        let target = if text_of(&target).is_some() { target } else { self.node(&target).to_variant() };
        if target.is_nil() || (sender.is_none() && !field("sender").is_nil()) {
            return Some(SavedCall::Dropped);
        }
        let request = Request { target, input, parameter: parameter_from_variant(&field("parameter")), delay, sender };
        let activator = self.node(&field("activator")).map(|node| node.instance_id());
        let impulse = Impulse { activator, values: convert::items(&field("values")) };
        Some(SavedCall::Waiting(self.wiring.wire_for(request, &output), impulse))
    }

    /// A wire and how often it has fired. `None` if the row is damaged.
    fn count(&self, row: &Variant) -> Option<(Rc<Wire>, i64)> {
        let numbers: Vec<f64> = convert::items(row).iter().map(number).collect::<Option<_>>()?;
        let [entity, wire, count] = numbers[..] else { return None };
        Some((
            self.wiring.outputs.wires(self.entities.get(entity as usize)?.id).get(wire as usize)?.clone(),
            count as i64,
        ))
    }
}
