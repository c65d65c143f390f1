//! The state of a level's entity I/O alone, in a form that JSON can hold.

use std::collections::HashMap;
use std::rc::Rc;

use godot::classes::Marshalls;
use godot::prelude::*;
use hammerite_state::{IoState, LevelState, NodeRef, Parameter, Target, WaitingCall};

use super::restore::Matches;
use super::{Purpose, Reader, Writer, capture};
use crate::engine::convert::{items, text_of};
use crate::level::Level;
use crate::level::wiring::saved_state;

const VERSION: i64 = 2;
const DAMAGED: &str = "it is not what get_io_state() gives";

pub fn save(level: &Level) -> VarDictionary {
    let entities = level.nodes.map_entities();
    let ids = capture::number(&entities);
    let state = LevelState {
        map: level.context.store.trust().path.clone(),
        identities: capture::identities(&entities),
        io: saved_state::save(&level.wiring, &Writer::new(level, Purpose::Save, &ids)),
        ..LevelState::default()
    };
    let data = Marshalls::singleton().raw_to_base64(&hammerite_state::encode(&state).as_slice().into());
    vdict! { "version" => VERSION, "data" => &data }
}

/// Nothing changes unless `state` is whole.
pub fn restore(level: &Rc<Level>, state: &AnyDictionary) -> Result<(), String> {
    let field = |key: &str| state.get(key).unwrap_or_default();
    let (io, reader) = match number(&field("version")).map(|version| version as i64) {
        Some(1) => from_version_1(level, state)?,
        Some(VERSION) => {
            let bytes = Marshalls::singleton().base64_to_raw(&text_of(&field("data")).ok_or(DAMAGED)?);
            let state: LevelState = hammerite_state::decode(bytes.as_slice())?;
            let reader = Matches::find(level, &state)?.into_reader(level, Purpose::Save);
            (state.io, reader)
        }
        _ => return Err(DAMAGED.to_owned()),
    };
    saved_state::restore(&level.wiring, &io, &reader);
    Ok(())
}

/// JSON gives every number back as a float.
fn number(value: &Variant) -> Option<f64> {
    matches!(value.get_type(), VariantType::INT | VariantType::FLOAT).then(|| value.try_to_relaxed().ok()).flatten()
}

/// Version 1 knows an entity by its index, so it fits only a map that has as many entities as it had.
fn from_version_1(level: &Rc<Level>, state: &AnyDictionary) -> Result<(IoState, Reader), String> {
    let (entities, field) = (level.nodes.map_entities(), |key: &str| state.get(key).unwrap_or_default());
    if number(&field("entities")) != Some(entities.len() as f64) {
        return Err("it is of another map".to_owned());
    }
    let ids = capture::number(&entities);
    let writer = Writer::new(level, Purpose::Save, &ids);
    let fired = |row: &Variant| {
        let [entity, wire, count] = items(row).iter().map(number).collect::<Option<Vec<_>>>()?[..] else { return None };
        saved_state::fired(&level.wiring, entities.get(entity as usize)?.id, entity as u32, wire as usize, count as i64)
    };
    let calls: Option<_> = items(&field("calls")).iter().map(|call| call_from_version_1(call, &writer)).collect();
    let (calls, fired) = calls.zip(items(&field("fired")).iter().map(fired).collect()).ok_or(DAMAGED)?;
    let by_index: HashMap<_, _> = (0..).zip(entities.iter().cloned()).collect();
    Ok((IoState { time: 0.0, calls, fired, added: Vec::new() }, Reader::new(level.clone(), Purpose::Save, by_index)))
}

fn call_from_version_1(call: &Variant, writer: &Writer) -> Option<WaitingCall> {
    let call = (call.get_type() == VariantType::DICTIONARY).then(|| call.try_to::<AnyDictionary>().ok())??;
    let field = |key: &str| call.get(key).unwrap_or_default();
    let node = |saved: Variant| match text_of(&saved) {
        Some(target) if target == "!player" => Some(NodeRef::Player(String::new(), 0)),
        Some(path) => Some(NodeRef::Path(path)),
        None => Some(NodeRef::Entity(number(&saved)? as u32, String::new())),
    };
    let values = |key: &str| items(&field(key)).iter().map(|value| writer.value(value).unwrap_or_default()).collect();
    // A receiver that had been freed was saved as null.
    let receiver = || Target::Node(node(field("target")).unwrap_or(NodeRef::Entity(u32::MAX, String::new())));
    Some(WaitingCall {
        seconds_left: number(&field("seconds")).filter(|seconds| *seconds >= 0.0)?,
        sender: node(field("sender")),
        output: text_of(&field("output"))?,
        target: text_of(&field("target")).map_or_else(receiver, Target::Text),
        input: text_of(&field("input"))?,
        parameter: text_of(&field("parameter")).map_or_else(|| Parameter::Values(values("parameter")), Parameter::Text),
        activator: node(field("activator")),
        values: values("values"),
    })
}
