//! Connects the entities' signals to their wires.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_map::value::identifier_key;
use hammerite_map::{Connection, Entity};
use hammerite_wiring::Usage;
use rustc_hash::FxHashMap;

use super::arguments::parse_parameter;
use super::inputs::nodes_with_io;
use super::{Wire, Wiring};
use crate::document::Subscription;
use crate::engine::connect::Connect;
use crate::engine::convert::alive;
use crate::engine::script::{self, field};
use crate::entity::Host;
use crate::level::Nodes;
use crate::level::nodes::BuiltEntity;

/// Every entity has these outputs, which the inputs `FireUser1` to `FireUser4` fire.
pub(super) const USER_OUTPUTS: [&str; 4] = ["onuser1", "onuser2", "onuser3", "onuser4"];
/// How many connections `AddOutput` may give one entity, and all of them together.
const MAX_ADDED_TO_ENTITY: usize = 256;
const MAX_ADDED: usize = 10_000;

/// A connection that lasts until a reset.
#[derive(Clone)]
pub(super) struct AddedWire {
    /// The parameter of the `AddOutput` that made it.
    pub text: String,
    pub wire: Rc<Wire>,
}

/// A signal's name, with the node that has it.
type NodeSignal = (Gd<Node>, StringName);

/// The wires of one of an entity's outputs.
struct Output {
    wires: Rc<[Rc<Wire>]>,
    /// `None` if the entity has no such signal.
    listener: Option<(NodeSignal, Callable)>,
}

#[derive(Default)]
struct EntityWires {
    /// In the order of the entity's connections.
    wires: Vec<Rc<Wire>>,
    /// By [`output_key`].
    outputs: BTreeMap<String, Output>,
    /// Of the calls that its script asks for, such as those of its `target`.
    request_usage: Rc<Usage>,
}

/// The entities whose connections have been edited.
#[derive(Default)]
struct Rewired {
    entities: BTreeSet<EntityId>,
    everything: bool,
}

pub(super) struct Outputs {
    nodes: Rc<Nodes>,
    wiring: Weak<Wiring>,
    rewired: Subscription<Rewired>,
    entities: RefCell<FxHashMap<EntityId, EntityWires>>,
    added: RefCell<FxHashMap<EntityId, Vec<AddedWire>>>,
}

/// The signals of an entity's scripts.
fn script_signals(host: &Rc<Host>) -> Vec<NodeSignal> {
    let mut signals = Vec::new();
    for node in host.node().iter().flat_map(|node| nodes_with_io(&node.clone().upcast(), Some(host))) {
        let own = script::script_of(&node).map(|script| script.get_script_signal_list()).unwrap_or_default();
        signals.extend(own.iter_shared().map(|info| (node.clone(), field::<StringName>(&info, "name"))));
    }
    signals
}

/// The signal that `output` names: in any letter case, by an alias, or with `On` before it as in Source.
fn find_signal(host: &Rc<Host>, signals: &[NodeSignal], output: &str) -> Option<NodeSignal> {
    let (node, key) = (host.node()?.upcast::<Node>(), identifier_key(output));
    let alias =
        host.entity_type().and_then(|it| it.definition.output_aliases.get(&key).map(|name| identifier_key(name)));
    let named = |key: &str| signals.iter().find(|(_, name)| identifier_key(&name.to_string()) == key).cloned();
    let native =
        || Some(StringName::from(&GString::from(output.trim()).to_snake_case())).filter(|name| node.has_signal(name));
    alias
        .and_then(|alias| named(&alias))
        .or_else(|| named(&key))
        .or_else(|| named(key.strip_prefix("on")?))
        .or_else(|| Some((node.clone(), native()?)))
}

pub(super) fn has_output(host: &Rc<Host>, output: &str) -> bool {
    USER_OUTPUTS.contains(&identifier_key(output).as_str())
        || find_signal(host, &script_signals(host), output).is_some()
}

/// It is the same for every spelling of one output.
fn output_key(signal: Option<&NodeSignal>, output: &str) -> String {
    identifier_key(&signal.map_or_else(|| output.to_owned(), |(_, name)| name.to_string()))
}

/// A connection that is among the `former` wires keeps that wire, and so its count.
fn make_wires(data: &Arc<Entity>, sender: InstanceId, former: Vec<Rc<Wire>>) -> Vec<Rc<Wire>> {
    let mut former = VecDeque::from(former);
    let wire = |connection: &Connection| {
        let kept = former.iter().position(|wire| wire.connection == *connection).and_then(|index| former.remove(index));
        let new =
            || Wire::new(connection.clone(), parse_parameter(&connection.parameter), Some(sender), Some(data.clone()));
        kept.unwrap_or_else(|| new().into())
    };
    data.connections.iter().map(wire).collect()
}

fn disconnect(outputs: &BTreeMap<String, Output>) {
    for ((node, signal), callable) in outputs.values().filter_map(|output| output.listener.as_ref()) {
        if let Some(mut node) = alive(node).filter(|node| node.is_connected(signal, callable)) {
            node.disconnect(signal, callable);
        }
    }
}

impl Outputs {
    pub fn new(nodes: Rc<Nodes>, wiring: Weak<Wiring>) -> Self {
        let rewired = nodes.context.store.subscribe(|rewired: &mut Rewired, edit, _| {
            rewired.entities.extend(edit.changes.rewired_entities());
            rewired.everything |= edit.affects_everything;
        });
        Self { nodes, wiring, rewired, entities: RefCell::default(), added: RefCell::default() }
    }

    /// In the order of the entity's connections.
    pub fn wires(&self, entity: EntityId) -> Vec<Rc<Wire>> {
        self.entities.borrow().get(&entity).map(|it| it.wires.clone()).unwrap_or_default()
    }

    pub fn added(&self, entity: EntityId) -> Vec<AddedWire> {
        self.added.borrow().get(&entity).cloned().unwrap_or_default()
    }

    /// The wires of the entity's connections, and then those that have been added.
    pub fn all_wires(&self, entity: EntityId) -> Vec<Rc<Wire>> {
        let mut wires = self.wires(entity);
        wires.extend(self.added.borrow().get(&entity).into_iter().flatten().map(|added| added.wire.clone()));
        wires
    }

    /// The added wires that have fired their last make room for the new one.
    pub fn add(&self, entity: &BuiltEntity, new: AddedWire) -> Result<(), String> {
        let mut added = self.added.borrow_mut();
        let own = added.entry(entity.id).or_default();
        own.retain(|added| !added.wire.is_spent());
        if own.len() >= MAX_ADDED_TO_ENTITY {
            return Err(format!("the entity already has {MAX_ADDED_TO_ENTITY} added connections"));
        }
        if added.values().map(Vec::len).sum::<usize>() >= MAX_ADDED {
            return Err(format!("the level already has {MAX_ADDED} added connections"));
        }
        added.entry(entity.id).or_default().push(new);
        drop(added);
        self.connect_signals(entity);
        Ok(())
    }

    pub fn wires_of_output(&self, entity: &BuiltEntity, output: &str) -> Rc<[Rc<Wire>]> {
        let signal = entity.host().and_then(|host| find_signal(&host, &script_signals(&host), output));
        let (entities, key) = (self.entities.borrow(), output_key(signal.as_ref(), output));
        entities.get(&entity.id).and_then(|it| Some(it.outputs.get(&key)?.wires.clone())).unwrap_or_default()
    }

    pub fn request_usage(&self, entity: EntityId) -> Rc<Usage> {
        self.entities.borrow_mut().entry(entity).or_default().request_usage.clone()
    }

    /// Disconnects the entity's signals, and drops its wires.
    pub fn forget(&self, entity: EntityId) {
        self.added.borrow_mut().remove(&entity);
        let former = self.entities.borrow_mut().remove(&entity).unwrap_or_default();
        disconnect(&former.outputs);
    }

    /// Makes every wire as it was when the level was built.
    pub fn reset(&self) {
        for entity in self.added.take().into_keys().filter_map(|id| self.nodes.get(id)) {
            self.connect_signals(&entity);
        }
        for entity in self.entities.borrow().values() {
            entity.request_usage.switch_on();
            for wire in &entity.wires {
                wire.reset();
            }
        }
    }

    pub fn follow_edits(&self) {
        let rewired = self.rewired.take();
        let edited = || rewired.entities.iter().filter_map(|&id| self.nodes.get(id)).collect();
        for entity in if rewired.everything { self.nodes.entities() } else { edited() } {
            self.connect(&entity);
        }
    }

    /// Brings the entity's wires up to date with its connections.
    pub fn connect(&self, entity: &BuiltEntity) {
        let data = entity.data();
        let is_current = self.wires(entity.id).iter().map(|wire| &wire.connection).eq(&data.connections);
        let Some(host) = entity.host().filter(|_| !is_current) else { return };
        let Some(node) = host.node() else { return };
        let wires = make_wires(&data, node.instance_id(), self.wires(entity.id));
        self.request_usage(entity.id).switch_on();
        self.entities.borrow_mut().entry(entity.id).or_default().wires = wires;
        self.connect_signals(entity);
    }

    /// Has each of the entity's signals fire the wires that it has now.
    fn connect_signals(&self, entity: &BuiltEntity) {
        let Some(host) = entity.host() else { return };
        let wires = self.all_wires(entity.id);
        let (signals, mut by_spelling) = (script_signals(&host), HashMap::new());
        let mut by_output = BTreeMap::<String, (Option<NodeSignal>, Vec<Rc<Wire>>)>::new();
        for wire in &wires {
            let output = &wire.connection.output;
            let signal = by_spelling.entry(output).or_insert_with(|| find_signal(&host, &signals, output));
            let (_, own) =
                by_output.entry(output_key(signal.as_ref(), output)).or_insert_with(|| (signal.clone(), Vec::new()));
            own.push(wire.clone());
        }
        let outputs =
            by_output.into_iter().map(|(key, (signal, wires))| (key, self.listen(signal, wires.into()))).collect();
        let former = std::mem::replace(&mut self.entities.borrow_mut().entry(entity.id).or_default().outputs, outputs);
        disconnect(&former);
    }

    fn listen(&self, signal: Option<NodeSignal>, wires: Rc<[Rc<Wire>]>) -> Output {
        let listener = signal.map(|(mut node, name)| {
            let (wiring, wires) = (self.wiring.clone(), wires.clone());
            let callable = Callable::from_linked_fn("fire_output", &node, move |arguments| {
                if let Some(wiring) = wiring.upgrade() {
                    // An input may disconnect this callable, and so free its own list.
                    wiring.fire(&wires.clone(), &wiring.impulse_of(arguments.iter().copied()));
                }
            });
            node.connect_to(&name, &callable);
            ((node, name), callable)
        });
        Output { wires, listener }
    }
}
