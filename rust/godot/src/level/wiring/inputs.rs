//! Works out what an input's name means on a node, and does that.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use godot::classes::node::ProcessMode;
use godot::prelude::*;
use hammerite_map::value::{Kind, identifier_key};
use hammerite_map::{Message, parse_numbers};
use hammerite_wiring::arguments;
use hammerite_world::Look;

use super::arguments::Call;
use super::methods::{Method, Methods};
use super::outputs::USER_OUTPUTS;
use super::targets::{Access, Caller, Targets, node_of};
use super::{Impulse, Parameter, Wire, Wiring, add_output, caller_of};
use crate::engine::convert::{self, alive, text_of};
use crate::engine::script::{self, name};
use crate::entity::{Host, Pause};
use crate::level::{LevelContext, Sounds};

use crate::types::{self, Property};

#[derive(Clone, Copy)]
enum BuiltIn {
    Trigger,
    Kill,
    Show,
    Hide,
    Toggle,
    ShowMessage,
    Fire(&'static str),
    AddOutput,
    SetParent,
    ClearParent,
}

const BUILT_INS: [(&str, BuiltIn); 16] = [
    ("trigger", BuiltIn::Trigger),
    ("use", BuiltIn::Trigger),
    ("kill", BuiltIn::Kill),
    ("show", BuiltIn::Show),
    ("enable", BuiltIn::Show),
    ("hide", BuiltIn::Hide),
    ("disable", BuiltIn::Hide),
    ("toggle", BuiltIn::Toggle),
    ("showmessage", BuiltIn::ShowMessage),
    ("fireuser1", BuiltIn::Fire(USER_OUTPUTS[0])),
    ("fireuser2", BuiltIn::Fire(USER_OUTPUTS[1])),
    ("fireuser3", BuiltIn::Fire(USER_OUTPUTS[2])),
    ("fireuser4", BuiltIn::Fire(USER_OUTPUTS[3])),
    (add_output::INPUT, BuiltIn::AddOutput),
    ("setparent", BuiltIn::SetParent),
    ("clearparent", BuiltIn::ClearParent),
];

enum Action {
    Call(Gd<Node>, Rc<Method>),
    Set(Rc<Host>, Box<Property>),
    /// Sets one of [`Look::KEYS`], which every entity has without declaring them.
    SetLook(Rc<Host>, &'static str),
    BuiltIn(BuiltIn),
}

impl Action {
    fn sets_text(&self) -> bool {
        match self {
            Self::Set(_, property) => property.kind == Kind::Text,
            Self::BuiltIn(built_in) => matches!(built_in, BuiltIn::AddOutput),
            Self::Call(..) | Self::SetLook(..) => false,
        }
    }
}

pub struct Receiver {
    pub(super) node: Gd<Node>,
    pub(super) host: Option<Rc<Host>>,
    action: Action,
}

pub(super) struct Inputs {
    context: Rc<LevelContext>,
    targets: Rc<Targets>,
    sounds: Rc<Sounds>,
    methods: Methods,
    /// The `visible` and the process mode that each node had before a built-in input changed them.
    original_states: RefCell<HashMap<InstanceId, (Variant, ProcessMode)>>,
}

/// An entity's node and its components. Each of them can have inputs and outputs for it.
pub(super) fn nodes_with_io(node: &Gd<Node>, host: Option<&Rc<Host>>) -> Vec<Gd<Node>> {
    let components = host.into_iter().flat_map(|host| host.components()).map(Gd::upcast);
    [node.clone()].into_iter().chain(components).collect()
}

/// Whether the node's `_get_inputs()` has `input`.
fn lists_input(node: &Gd<Node>, input: &str) -> bool {
    let listed = script::hook(node, name!(c"_get_inputs"), &[]).unwrap_or_default();
    let names: Vec<String> = match listed.get_type() {
        VariantType::PACKED_STRING_ARRAY => convert::strings(&listed.try_to().unwrap_or_default()),
        _ => convert::items(&listed).iter().filter_map(text_of).collect(),
    };
    names.iter().any(|name| identifier_key(name) == identifier_key(input))
}

/// The property that the input `key` sets. Its name is the property's, with or without "set" before it.
fn property_action(host: &Rc<Host>, key: &str) -> Option<Action> {
    let is_meant = |name: &str| [Some(key), key.strip_prefix("set")].contains(&Some(&identifier_key(name)[..]));
    match host.entity_type()?.schema.properties.iter().find(|it| is_meant(&it.key)) {
        Some(property) => Some(Action::Set(host.clone(), property.clone().into())),
        None => Some(Action::SetLook(host.clone(), Look::KEYS.into_iter().find(|name| is_meant(name))?)),
    }
}

/// The mode that the node has while the level does not pause it.
fn process_mode(node: &Gd<Node>) -> ProcessMode {
    Host::of(node).map_or_else(|| node.get_process_mode(), |host| host.pause.process_mode(node))
}

fn set_state(node: Gd<Node>, visible: &Variant, mode: Option<ProcessMode>) {
    match (mode, Host::of(&node)) {
        (Some(mode), Some(host)) => host.pause.set_process_mode(node.clone(), mode),
        (Some(mode), None) => Pause::default().set_process_mode(node.clone(), mode),
        (None, _) => {}
    }
    if let Some(node) = alive(&node) {
        script::set(node, name!(c"visible"), visible);
    }
}

impl Inputs {
    pub fn new(context: Rc<LevelContext>, targets: Rc<Targets>, sounds: Rc<Sounds>) -> Self {
        Self { context, targets, sounds, methods: Methods::default(), original_states: RefCell::default() }
    }

    /// A script's method comes first, then a built-in input, then a property, and last one of the engine's methods.
    pub fn receiver(&self, node: &Gd<Node>, input: &str, caller: Caller) -> Result<Receiver, String> {
        let input = Some(input.trim()).filter(|input| !input.is_empty()).unwrap_or("use");
        let (node_name, quoted) = (Message::quote(&node.get_name().to_string()), Message::quote(input));
        let access = self.targets.access(node, caller);
        let source = if caller.is_from_save { "a saved game" } else { "the map" };
        match access {
            _ if input.starts_with('_') => return Err(format!("{quoted} begins with _, so it is no input")),
            Access::None => return Err(format!("{source} is not trusted, and {node_name} is outside it")),
            Access::Listed if !lists_input(node, input) => {
                return Err(format!(
                    "{source} is not trusted, and {node_name} does not list {quoted} in _get_inputs()"
                ));
            }
            _ => {}
        }
        let node = alive(node).ok_or_else(|| format!("{node_name} is gone"))?;
        let host = Host::of(&node);
        let entity_type = host.as_ref().and_then(|host| host.entity_type());
        let alias = entity_type.as_ref().and_then(|it| it.definition.input_aliases.get(&identifier_key(input)));
        let input = alias.map_or(input, String::as_str);
        let key = identifier_key(input);

        let in_script =
            |owner: Gd<Node>| Some(Action::Call(owner.clone(), self.methods.find_in_script(&owner, input)?));
        let built_in = || BUILT_INS.into_iter().find(|(name, _)| *name == key).map(|(_, it)| Action::BuiltIn(it));
        let action = nodes_with_io(&node, host.as_ref()).into_iter().find_map(in_script).or_else(built_in);
        match action.or_else(|| property_action(host.as_ref()?, &key)) {
            // A target or a file that it set would then be used with the map's trust.
            Some(action) if action.sets_text() && access != Access::Full && self.context.store.trust().trusted => {
                Err(format!("the entity is not trusted, and {quoted} sets text in a map that is"))
            }
            Some(action) => Ok(Receiver { node, host, action }),
            None => match self.methods.find_native(&node, &key) {
                Some(method) if access == Access::Full => {
                    Ok(Receiver { action: Action::Call(node.clone(), method), node, host })
                }
                Some(_) => Err(format!("{source} is not trusted, and {quoted} is one of the engine's methods")),
                None => Err(format!("{node_name} has no input {quoted}")),
            },
        }
    }

    pub fn call(&self, wiring: &Wiring, receiver: &Receiver, wire: &Wire, impulse: &Impulse) -> Result<(), String> {
        let Some(mut node) = alive(&receiver.node) else { return Ok(()) };
        let call =
            Call { targets: &self.targets, caller: caller_of(wire, impulse.activator), receiver: &receiver.node };
        let text = || wire.parameter.text().map(str::to_owned).or_else(|| text_of(&call.single_value(&wire.parameter)));
        match &receiver.action {
            Action::Call(object, method) => {
                let arguments = arguments::fill(&method.arguments, &wire.parameter, &impulse.values, &call)?;
                script::call(object, &method.name, &arguments);
            }
            Action::Set(host, property) => {
                let value = self.property_value(property, &wire.parameter, &impulse.values)?;
                host.override_value(&property.name, &value.ok_or("it has no value for the property")?);
            }
            Action::SetLook(host, key) => {
                let given = impulse.values.first().cloned().unwrap_or_else(|| call.single_value(&wire.parameter));
                let text = wire.parameter.text().map_or_else(|| types::to_map_text(&given), str::to_owned);
                parse_numbers(&text).filter(|it| !it.is_empty()).ok_or("its parameter has to be numbers")?;
                host.override_value(&(*key).into(), &text.to_variant());
            }
            Action::BuiltIn(BuiltIn::Trigger) => {
                let host = Host::of(&node).ok_or("only an entity can be triggered")?;
                if host.hook(name!(c"_can_trigger"), &[]).is_none_or(|answer| script::is_true(&answer)) {
                    host.trigger(&call.single_value(&wire.parameter));
                }
            }
            Action::BuiltIn(BuiltIn::Kill) => {
                wiring.attachments.kill_children(&node);
                node.queue_free();
            }
            Action::BuiltIn(BuiltIn::ShowMessage) => {
                let text = text().ok_or("it needs the text as its parameter")?;
                self.sounds.play_message(&node, node_of(impulse.activator));
                self.context.show_message(&text, node_of(impulse.activator));
            }
            Action::BuiltIn(BuiltIn::Fire(output)) => {
                let entity = wiring.nodes.of_node(&node).ok_or("only an entity has outputs")?;
                wiring.fire(
                    &wiring.outputs.wires_of_output(&entity, output),
                    &Impulse::from_activator(impulse.activator),
                );
            }
            Action::BuiltIn(BuiltIn::AddOutput) => add_output::call(wiring, &node, &text().unwrap_or_default())?,
            Action::BuiltIn(BuiltIn::SetParent) => {
                let find = |name: String| {
                    let found = self.targets.find_all(&name, wire.sender, impulse.activator).into_iter().next();
                    found.ok_or_else(|| format!("the parent {} finds nothing", Message::quote(&name)))
                };
                wiring.attachments.set_parent(&node, text().map(find).transpose()?.as_ref())?;
            }
            Action::BuiltIn(BuiltIn::ClearParent) => wiring.attachments.set_parent(&node, None)?,
            Action::BuiltIn(change) => self.show_or_hide(node, *change),
        }
        Ok(())
    }

    /// The parameter's text comes first, then what the signal `carried`, and then what a script gave.
    fn property_value(
        &self,
        property: &Property,
        parameter: &Parameter,
        carried: &[Variant],
    ) -> Result<Option<Variant>, String> {
        let read = |text: &str| property.read(text, self.context.store.space(), &self.context.store.trust());
        if let Some(text) = parameter.text() {
            return match read(text) {
                (None, Some(complaint)) => Err(complaint),
                (value, _) => Ok(value),
            };
        }
        let given = if let Parameter::Values(values) = parameter { values.first() } else { None };
        let Some(value) = carried.first().or(given) else { return Ok(None) };
        let is_number = matches!(value.get_type(), VariantType::INT | VariantType::FLOAT);
        Ok(match text_of(value) {
            // A signal's text could name a file, which only the map's own checks may let through.
            Some(text) => read(&text).0,
            // A number that the map has worked out has the units and the bounds of a key.
            None if is_number && !carried.is_empty() => {
                property.coerce(value).and_then(|it| read(&types::to_map_text(&it)).0)
            }
            None => property.coerce(value),
        })
    }

    fn show_or_hide(&self, node: Gd<Node>, change: BuiltIn) {
        match change {
            BuiltIn::Show => self.set_shown(node, true, Some(true)),
            BuiltIn::Hide => self.set_shown(node, false, Some(false)),
            _ => self.set_shown(node.clone(), !node.get(name!(c"visible")).booleanize(), None),
        }
    }

    /// `is_enabled` turns the node's processing and collision on or off. A reset takes it all back.
    pub fn set_shown(&self, node: Gd<Node>, is_visible: bool, is_enabled: Option<bool>) {
        let present = (node.get(name!(c"visible")), process_mode(&node));
        let original_mode = self.original_states.borrow_mut().entry(node.instance_id()).or_insert(present).1;
        let mode = is_enabled.map(|is_enabled| match is_enabled {
            true if original_mode == ProcessMode::DISABLED => ProcessMode::INHERIT,
            true => original_mode,
            false => ProcessMode::DISABLED,
        });
        set_state(node, &is_visible.to_variant(), mode);
    }

    /// Takes back what the built-in inputs have shown and hidden.
    pub fn undo_built_ins(&self) {
        for (id, (visible, mode)) in self.original_states.take() {
            if let Ok(node) = Gd::try_from_instance_id(id) {
                set_state(node, &visible, Some(mode));
            }
        }
    }
}
