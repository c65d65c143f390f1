//! Binds `hammerite_wiring` to Godot: an output is a signal, an input is a method, and a node is its instance id.

mod add_output;
mod arguments;
mod inputs;
mod methods;
mod outputs;
pub mod problems;
pub(super) mod saved_state;
mod targets;

use std::cell::OnceCell;
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_map::Connection;
use hammerite_wiring::{Dispatcher, Frames, Limits};

pub use self::arguments::parameter_from_variant;
use self::inputs::{Inputs, Receiver};
use self::outputs::Outputs;
use self::targets::{Caller, Targets, node_of};
use super::nodes::BuiltEntity;
use super::{Attachments, LevelContext, Nodes, Sounds};
use crate::document::UNTRUSTED_KEY;
use crate::engine::convert::{active, alive, object_of, text_of};
use crate::engine::scheduler::Scheduler;
use crate::engine::script::name;
use crate::types;

pub type Parameter = hammerite_wiring::Parameter<Variant>;
type Wire = hammerite_wiring::Wire<Wiring>;
type Impulse = hammerite_wiring::Impulse<Wiring>;

/// The keys with which a Quake entity names others, each with the input that those get.
const TARGET_KEYS: [(&str, &str); 5] = [
    ("killtarget", "kill"),
    ("target", "trigger"),
    ("target2", "trigger"),
    ("target3", "trigger"),
    ("target4", "trigger"),
];

pub struct Wiring {
    context: Rc<LevelContext>,
    nodes: Rc<Nodes>,
    pub targets: Rc<Targets>,
    attachments: Rc<Attachments>,
    inputs: Inputs,
    outputs: Outputs,
    dispatcher: Dispatcher<Self>,
    start_clock: OnceCell<Box<dyn Fn()>>,
}

/// An input that a script asks for.
pub struct Request {
    /// Text, or a node.
    pub target: Variant,
    pub input: String,
    pub parameter: Parameter,
    pub delay: f64,
    pub sender: Option<Gd<Node>>,
}

fn caller_of(wire: &Wire, activator: Option<InstanceId>) -> Caller {
    let is_entity_trusted = wire.entity.as_ref().map(|entity| !entity.properties.flag(UNTRUSTED_KEY));
    Caller { sender: wire.sender, is_entity_trusted, activator, is_from_save: wire.is_from_save }
}

fn id_of(node: Option<&Gd<Node>>) -> Option<InstanceId> {
    node.map(Gd::instance_id_unchecked)
}

impl Wiring {
    pub(super) fn new(nodes: Rc<Nodes>, attachments: Rc<Attachments>, sounds: Rc<Sounds>) -> Rc<Self> {
        let targets = Rc::new(Targets::new(nodes.clone()));
        Rc::new_cyclic(|this| Self {
            context: nodes.context.clone(),
            inputs: Inputs::new(nodes.context.clone(), targets.clone(), sounds),
            attachments,
            outputs: Outputs::new(nodes.clone(), this.clone()),
            nodes,
            targets,
            dispatcher: Dispatcher::default(),
            start_clock: OnceCell::new(),
        })
    }

    /// `start_clock` is called when a delayed call is queued and there was none before.
    pub(super) fn set_clock(&self, start_clock: impl Fn() + 'static) {
        self.start_clock.get_or_init(|| Box::new(start_clock));
    }

    /// Connects the outputs of entities that have just got their nodes.
    pub(super) async fn connect_new(&self, entities: impl Iterator<Item = &BuiltEntity>, scheduler: &Scheduler) {
        for entity in entities.filter(|entity| !entity.data().connections.is_empty()) {
            scheduler.yield_if_due().await;
            self.outputs.connect(entity);
        }
        self.follow_edits();
    }

    /// Connects the outputs of the entities whose connections have been edited.
    pub fn follow_edits(&self) {
        self.outputs.follow_edits();
    }

    /// The entity has lost its node.
    pub(super) fn forget(&self, entity: EntityId) {
        self.outputs.forget(entity);
    }

    pub fn activator(&self) -> Option<Gd<Node>> {
        node_of(self.dispatcher.activator())
    }

    pub fn caller(&self) -> Option<Gd<Node>> {
        node_of(self.dispatcher.caller())
    }

    /// Runs `work` as if it were an input that `activator` had set off.
    pub fn with_activator(&self, activator: Option<&Gd<Node>>, work: impl FnOnce()) {
        self.dispatcher.with_activator(id_of(activator), work);
    }

    pub fn cancel_calls_of(&self, sender: &Gd<Node>) {
        self.dispatcher.cancel_calls_of(sender.instance_id());
    }

    pub fn has_input(&self, node: &Gd<Node>, input: &str) -> bool {
        self.inputs.receiver(node, input, Caller { activator: id_of(Some(node)), ..Caller::default() }).is_ok()
    }

    /// Fires the connections of an output, whether or not the node has such a signal.
    pub fn fire_output(&self, node: &Gd<Node>, output: &str, arguments: &[Variant]) {
        match self.nodes.of_node(node) {
            Some(entity) => self.fire(&self.outputs.wires_of_output(&entity, output), &self.impulse_of(arguments)),
            None => godot_error!("Hammerite: only the node of one of this map's entities has outputs to fire"),
        }
    }

    pub fn fire_input(&self, request: Request, activator: Option<&Gd<Node>>) {
        self.fire(&[self.wire_for(request, "").into()], &Impulse::from_activator(id_of(activator)));
    }

    /// Does what Quake does with `killtarget`, `target` and `delay`.
    pub fn fire_targets(&self, sender: &Gd<Node>, activator: Option<&Gd<Node>>, parameter: &Parameter) {
        let Some(host) = self.nodes.of_node(sender).and_then(|entity| entity.host()) else { return };
        let text =
            |key: &str| host.current_value(&key.into()).map(|value| types::to_map_text(&value)).unwrap_or_default();
        let wire = |(key, input): (&str, &str)| {
            let request = Request {
                target: Some(text(key)).filter(|target| !target.trim().is_empty())?.to_variant(),
                input: input.to_owned(),
                parameter: if input == "kill" { Parameter::None } else { parameter.clone() },
                delay: text("delay").trim().parse().unwrap_or_default(),
                sender: alive(sender),
            };
            Some(Rc::new(self.wire_for(request, key)))
        };
        let wires: Vec<_> = TARGET_KEYS.into_iter().filter_map(wire).collect();
        self.fire(&wires, &Impulse::from_activator(id_of(activator)));
    }

    /// The first node among a signal's arguments is the activator.
    fn impulse_of<'a>(&self, arguments: impl IntoIterator<Item = &'a Variant>) -> Impulse {
        let mut impulse = Impulse::from_activator(None);
        // A null stands where an activator would have.
        for argument in arguments.into_iter().filter(|argument| !argument.is_nil()) {
            match object_of::<Node>(argument).filter(|_| impulse.activator.is_none()) {
                Some(node) => impulse.activator = Some(node.instance_id()),
                None => impulse.values.push(argument.clone()),
            }
        }
        if self.context.table().passes_activator {
            impulse.activator = impulse.activator.or(self.dispatcher.activator());
        }
        impulse
    }

    fn fire(&self, wires: &[Rc<Wire>], impulse: &Impulse) {
        if !self.context.is_replica() {
            self.dispatcher.fire(self, wires, impulse);
        }
    }

    /// `output` is only for messages.
    fn wire_for(&self, request: Request, output: &str) -> Wire {
        let entity = request.sender.as_ref().and_then(|sender| self.nodes.of_node(sender));
        let usage = entity.as_ref().map(|entity| self.outputs.request_usage(entity.id)).unwrap_or_default();
        let receiver = object_of::<Node>(&request.target);
        let target = receiver.as_ref().map(|node| node.get_name().to_string()).or(text_of(&request.target));
        let connection = Connection {
            output: output.to_owned(),
            target: target.unwrap_or_default(),
            input: request.input,
            parameter: request.parameter.text().unwrap_or_default().to_owned(),
            delay: if request.delay.is_finite() { request.delay } else { 0.0 },
            ..Connection::default()
        };
        let wire = Wire::new(connection, request.parameter, id_of(request.sender.as_ref()), entity.map(|it| it.data()));
        wire.into_request(id_of(receiver.as_ref()), usage)
    }

    pub(super) fn has_waiting_calls(&self) -> bool {
        self.dispatcher.has_waiting_calls()
    }

    /// Lets `seconds` pass, and makes the delayed calls that come due.
    pub(super) fn advance(&self, seconds: f64, is_running: impl Fn() -> bool) {
        self.dispatcher.advance(self, seconds, is_running);
    }

    pub(super) fn forget_calls(&self) {
        self.dispatcher.clear_queue();
        self.outputs.reset();
    }

    pub(super) fn reset(&self) {
        self.forget_calls();
        self.attachments.reset();
        // What a node emits as it is shown or hidden again must not change the fresh world.
        self.muted(|| self.inputs.undo_built_ins());
    }

    /// Runs `work`, and ignores every output that fires meanwhile.
    pub fn muted(&self, work: impl FnOnce()) {
        self.dispatcher.muted(self, work);
    }

    /// Shows or hides the node as the built-in inputs do.
    pub(super) fn set_shown(&self, node: Gd<Node>, is_visible: bool, is_enabled: bool) {
        self.inputs.set_shown(node, is_visible, Some(is_enabled));
    }
}

impl hammerite_wiring::Level for Wiring {
    type Node = InstanceId;
    type Value = Variant;
    type Receiver = Receiver;

    fn is_shown(&self) -> bool {
        self.context.is_shown()
    }

    fn limits(&self) -> Limits {
        let trust = self.context.store.trust();
        Limits { calls: self.context.settings.io_calls(&trust), is_untrusted: trust.is_from_untrusted_file() }
    }

    fn frames(&self) -> Frames {
        let engine = Engine::singleton();
        Frames { physics: engine.get_physics_frames(), drawn: engine.get_process_frames() }
    }

    fn keeps_calls_of(&self, sender: InstanceId) -> bool {
        self.context.table().calls_outlive_sender
            || node_of(Some(sender)).as_ref().and_then(active).is_some_and(|node| node.is_inside_tree())
    }

    fn names_version(&self) -> u64 {
        self.targets.names.version()
    }

    fn has_name(&self, name: &str) -> bool {
        self.targets.names.contains(name)
    }

    fn find_nodes(&self, wire: &Wire, activator: Option<InstanceId>) -> Vec<InstanceId> {
        let nodes = match wire.receiver {
            Some(_) => Vec::from_iter(node_of(wire.receiver).as_ref().and_then(active)),
            None => self.targets.find_all(&wire.connection.target, wire.sender, activator),
        };
        nodes.iter().map(Gd::instance_id).collect()
    }

    fn receiver(&self, node: InstanceId, wire: &Wire, activator: Option<InstanceId>) -> Result<Receiver, String> {
        let node = node_of(Some(node)).ok_or("a node of the target has been freed")?;
        self.inputs.receiver(&node, &wire.connection.input, caller_of(wire, activator))
    }

    fn call(&self, receiver: &Receiver, wire: &Wire, impulse: &Impulse) -> Result<(), String> {
        let (Some(mut root), Some(node)) = (self.context.root(), active(&receiver.node)) else { return Ok(()) };
        if root.has_connections(name!(c"input_called")) {
            let Connection { output, input, parameter, .. } = &wire.connection;
            let [output, input, parameter] = [output, input, parameter].map(|text| text.to_variant());
            let [sender, activator] = [wire.sender, impulse.activator].map(|node| node_of(node).to_variant());
            root.emit_signal(name!(c"input_called"), &[sender, output, node.to_variant(), input, parameter, activator]);
        }
        if let Some(host) = &receiver.host {
            host.has_news.set(true);
        }
        self.inputs.call(self, receiver, wire, impulse)
    }

    fn warn(&self, wire: &Wire, text: &str) {
        self.context.add_warning_once(&wire.message(&self.context.store.trust().path, text).to_string());
    }

    fn on_first_queued_call(&self) {
        if let Some(start_clock) = self.start_clock.get() {
            start_clock();
        }
    }
}
