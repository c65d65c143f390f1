//! What an input's name means on a node, and doing it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use godot::classes::node::ProcessMode;
use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use hammerite_map::Message;
use hammerite_map::value::{Kind, identifier_key};

use super::arguments::Method;
use super::targets::Reach;
use super::{Impulse, Level, Wire};
use crate::convert::alive;
use crate::entity::Host;
use crate::script::{self, name};
use crate::types::Property;

#[derive(Clone, Copy)]
enum BuiltIn {
    Trigger,
    Kill,
    Show,
    Hide,
    Toggle,
}

const BUILT_INS: [(&str, BuiltIn); 8] = [
    ("trigger", BuiltIn::Trigger),
    ("use", BuiltIn::Trigger),
    ("kill", BuiltIn::Kill),
    ("show", BuiltIn::Show),
    ("enable", BuiltIn::Show),
    ("hide", BuiltIn::Hide),
    ("disable", BuiltIn::Hide),
    ("toggle", BuiltIn::Toggle),
];

enum Action {
    Call(Gd<Node>, Rc<Method>),
    Set(Rc<Host>, Box<Property>),
    BuiltIn(BuiltIn),
}

pub(super) struct Receiver {
    pub node: Gd<Node>,
    action: Action,
}

type MethodTable = HashMap<String, Rc<Method>>;

/// The public methods of each script that has been met. The script is held, so that its id stays its own.
#[derive(Default)]
pub(super) struct MethodTables {
    scripts: RefCell<HashMap<InstanceId, (Gd<Script>, MethodTable)>>,
    /// The engine's own, by class.
    classes: RefCell<HashMap<GString, MethodTable>>,
}

impl MethodTables {
    fn find_native(&self, node: &Gd<Node>, key: &str) -> Option<Rc<Method>> {
        let mut tables = self.classes.borrow_mut();
        let table = tables.entry(node.get_class()).or_insert_with_key(|class| {
            let infos = ClassDb::singleton().class_get_method_list(&StringName::from(class));
            let methods = infos.iter_shared().filter(script::is_input).map(|info| Rc::new(Method::of(&info)));
            methods.map(|method| (identifier_key(&method.name.to_string()), method)).collect()
        });
        table.get(key).cloned()
    }

    fn find(&self, node: &Gd<Node>, input: &str) -> Option<Rc<Method>> {
        let script = script::script_of(node).filter(|_| !script::is_placeholder(node))?;
        let mut tables = self.scripts.borrow_mut();
        let (_, table) = tables.entry(script.instance_id()).or_insert_with(|| {
            let mut table = MethodTable::new();
            // An override is listed before what it overrides.
            for info in script.get_script_method_list().iter_shared().filter(script::is_input) {
                let method = Rc::new(Method::of(&info));
                for spelling in [method.name.to_string(), identifier_key(&method.name.to_string())] {
                    table.entry(spelling).or_insert_with(|| method.clone());
                }
            }
            (script, table)
        });
        table.get(input).or_else(|| table.get(&identifier_key(input))).cloned()
    }
}

/// Each node's `visible` and process mode.
#[derive(Default)]
pub(super) struct Touched(HashMap<InstanceId, (Variant, ProcessMode)>);

impl Touched {
    pub fn restore(self) {
        for (id, (visible, mode)) in self.0 {
            if let Ok(node) = Gd::<Node>::try_from_instance_id(id) {
                set_presence(node, &visible, Some(mode));
            }
        }
    }
}

fn set_presence(mut node: Gd<Node>, visible: &Variant, mode: Option<ProcessMode>) {
    match mode {
        // A disabled body leaves the physics world, which it may not do while contacts are reported.
        Some(mode) if crate::level::is_in_physics_callback(&node) => {
            node.set_deferred("process_mode", &mode.to_variant())
        }
        Some(mode) => node.set_process_mode(mode),
        None => {}
    }
    alive(&node).into_iter().for_each(|node| script::set(node, name!(c"visible"), visible));
}

/// An entity's node, the root of its scene, and its components: all have inputs and outputs for it.
pub(super) fn parts_of(node: &Gd<Node>, host: Option<&Rc<Host>>) -> Vec<Gd<Node>> {
    let holder = host.and_then(|host| host.variable_holder()).filter(|holder| holder != node);
    let components = host.into_iter().flat_map(|host| host.components()).map(Gd::upcast);
    [node.clone()].into_iter().chain(holder).chain(components).collect()
}

impl Level {
    pub(super) fn receiver(
        &self,
        node: &Gd<Node>,
        input: &str,
        sender: Option<&Gd<Node>>,
        activator: Option<&Gd<Node>>,
    ) -> Result<Receiver, String> {
        let input = Some(input.trim()).filter(|input| !input.is_empty()).unwrap_or("use");
        let (whom, quoted) = (Message::quote(&node.get_name().to_string()), Message::quote(input));
        let reach = self.reach(node, sender, activator);
        match reach {
            _ if input.starts_with('_') => return Err(format!("{quoted} begins with _, so it is no input")),
            Reach::None => return Err(format!("the map is not trusted, and {whom} is outside it")),
            Reach::Listed if !Self::lists(node, input) => {
                return Err(format!("the map is not trusted, and {whom} does not list {quoted} in _get_inputs()"));
            }
            _ => {}
        }
        let node = alive(node).ok_or_else(|| format!("{whom} is gone"))?;
        let host = Host::of(&node);
        let blueprint = host.as_ref().and_then(|host| host.blueprint());
        let alias = blueprint.as_ref().and_then(|it| it.kind.input_aliases.get(&identifier_key(input)));
        let (input, key) = (alias.map_or(input, String::as_str), identifier_key(alias.map_or(input, String::as_str)));

        let declared = || {
            parts_of(&node, host.as_ref())
                .into_iter()
                .find_map(|part| Some(Action::Call(part.clone(), self.io.methods.find(&part, input)?)))
        };
        let built_in = || BUILT_INS.into_iter().find(|(name, _)| *name == key).map(|(_, it)| Action::BuiltIn(it));
        let property = || {
            let is_meant = |it: &&Property| {
                [Some(&key[..]), key.strip_prefix("set")].contains(&Some(&identifier_key(&it.key)[..]))
            };
            Some(Action::Set(
                host.clone()?,
                Box::new(blueprint.as_ref()?.schema.properties.iter().find(is_meant)?.clone()),
            ))
        };
        match declared().or_else(built_in).or_else(property) {
            // A target or a file that it set would then be used with the map's trust.
            Some(Action::Set(_, property))
                if property.kind == Kind::Text && reach != Reach::Full && self.home.lock().trust.trusted =>
            {
                Err(format!("the entity is not trusted, and {quoted} sets text in a map that is"))
            }
            Some(action) => Ok(Receiver { node, action }),
            None => match self.io.methods.find_native(&node, &key) {
                Some(method) if reach == Reach::Full => {
                    Ok(Receiver { action: Action::Call(node.clone(), method), node })
                }
                Some(_) => Err(format!("the map is not trusted, and {quoted} is one of the engine's methods")),
                None => Err(format!("{whom} has no input {quoted}")),
            },
        }
    }

    pub fn has_input(&self, node: &Gd<Node>, input: &str) -> bool {
        self.receiver(node, input, None, Some(node)).is_ok()
    }

    pub(super) fn perform(&self, receiver: &Receiver, wire: &Wire, impulse: &Impulse) -> Result<(), String> {
        let Some(mut node) = alive(&receiver.node) else { return Ok(()) };
        match &receiver.action {
            Action::Call(object, method) => {
                drop(script::call(object, &method.name, &self.arguments(method, wire, impulse, &node)?))
            }
            Action::Set(host, property) => {
                let value = match wire.parameter.single_text() {
                    Some(text) => match property.read(text, &self.home) {
                        (None, Some(complaint)) => return Err(complaint),
                        (value, _) => value,
                    },
                    // A signal's text could name a file, which only the map's own checks may let through.
                    None => impulse.others.first().or(wire.parameter.values().first()).and_then(|value| {
                        match crate::convert::text_of(value) {
                            Some(text) => property.read(&text, &self.home).0,
                            // A number that the map worked out has a key's units and bounds.
                            None if !impulse.others.is_empty()
                                && matches!(value.get_type(), VariantType::INT | VariantType::FLOAT) =>
                            {
                                property.read(&crate::types::spell(&property.coerce(value)?), &self.home).0
                            }
                            None => property.coerce(value),
                        }
                    }),
                };
                host.set_running_value(&property.name, &value.ok_or("it has no value for the property")?);
            }
            Action::BuiltIn(BuiltIn::Trigger) => {
                let Some(host) = Host::of(&node) else { return Err("only an entity can be triggered".to_owned()) };
                // Only an entity that says so is spared.
                if host.hook(name!(c"_can_trigger"), &[]).is_none_or(|answer| script::is_yes(&answer)) {
                    host.trigger(&self.impulse_value(&wire.parameter, impulse, &receiver.node));
                }
            }
            Action::BuiltIn(BuiltIn::Kill) => node.queue_free(),
            Action::BuiltIn(change) => {
                let (visible, mode) = (node.get(name!(c"visible")), node.get_process_mode());
                let before =
                    self.io.touched.borrow_mut().0.entry(node.instance_id()).or_insert((visible.clone(), mode)).1;
                let (visible, mode) = match change {
                    BuiltIn::Show => {
                        (true, Some(if before == ProcessMode::DISABLED { ProcessMode::INHERIT } else { before }))
                    }
                    BuiltIn::Hide => (false, Some(ProcessMode::DISABLED)),
                    _ => (!visible.booleanize(), None),
                };
                set_presence(node, &visible.to_variant(), mode);
            }
        }
        Ok(())
    }
}
