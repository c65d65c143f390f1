//! Connects the entities' signals to their wires, and finds the wires that lead nowhere.

use std::rc::Rc;

use godot::prelude::*;
use hammerite_map::value::identifier_key;
use hammerite_map::{Connection, Message};

use super::allowance::Usage;
use super::inputs::parts_of;
use super::targets::Form;
use super::{Impulse, Level, Wire};
use crate::connect::Connect;
use crate::convert::alive;
use crate::document::{Change, HammeriteEntity};
use crate::entity::Host;
use crate::level::Item;
use crate::pace::Pace;
use crate::script::{self, field};

/// A signal, and the object that has it.
type Output = (Gd<Node>, StringName);

/// The wires of one output.
struct Outlet {
    /// The signal's name, or else the output's, as [`identifier_key`] gives it.
    key: String,
    wires: Rc<[Rc<Wire>]>,
    link: Option<(Output, Callable)>,
}

/// An entity's wires.
#[derive(Default)]
pub(in crate::level) struct Outlets {
    /// In the order of its connections.
    wires: Vec<Rc<Wire>>,
    outlets: Vec<Outlet>,
    /// Of the calls that its script asks for, such as those of its `target`.
    pub(super) requests: Rc<Usage>,
}

impl Outlets {
    pub fn are_of(&self, entity: &hammerite_map::Entity) -> bool {
        self.wires().map(|wire| &wire.connection).eq(&entity.connections)
    }

    pub(super) fn wires(&self) -> impl Iterator<Item = &Rc<Wire>> {
        self.wires.iter()
    }
}

/// The signals of an entity's scripts.
fn signals_of(host: &Rc<Host>) -> Vec<Output> {
    let mut signals = Vec::new();
    for part in host.node().iter().flat_map(|node| parts_of(&node.clone().upcast(), Some(host))) {
        let own = script::script_of(&part).map(|script| script.get_script_signal_list()).unwrap_or_default();
        signals.extend(own.iter_shared().map(|info| (part.clone(), field::<StringName>(&info, "name"))));
    }
    signals
}

/// The signal that `output` names: in any case, by an alias, or as Source does with `On` before it.
fn find_output(host: &Rc<Host>, signals: &[Output], output: &str) -> Option<Output> {
    let (node, key) = (host.node()?.upcast::<Node>(), identifier_key(output));
    let alias = host.blueprint().and_then(|it| it.kind.output_aliases.get(&key).map(|name| identifier_key(name)));
    let named = |key: &str| signals.iter().find(|(_, name)| identifier_key(&name.to_string()) == key).cloned();
    let native =
        || Some(StringName::from(&GString::from(output.trim()).to_snake_case())).filter(|name| node.has_signal(name));
    alias
        .and_then(|alias| named(&alias))
        .or_else(|| named(&key))
        .or_else(|| named(key.strip_prefix("on")?))
        .or_else(|| Some((node.clone(), native()?)))
}

fn outlet_key(signal: Option<&Output>, output: &str) -> String {
    identifier_key(&signal.map_or_else(|| output.to_owned(), |(_, name)| name.to_string()))
}

impl Level {
    /// Brings every entity's wires up to date.
    fn wire_all(self: &Rc<Self>) {
        self.io.revision.set(self.home.revision(Change::Wiring));
        self.items().iter().for_each(|item| self.wire(item));
    }

    /// For the items that a plan found new or unwired.
    pub(in crate::level) async fn wire_new(self: &Rc<Self>, items: &[Rc<Item>], pace: &Pace) {
        for item in items {
            if !item.entity.bind().data.connections.is_empty() {
                pace.breathe().await;
            }
            self.wire(item);
        }
        if self.io.revision.get() != self.home.revision(Change::Wiring) {
            self.wire_all();
        }
    }

    /// After an edit of the document.
    pub fn follow_wiring(self: &Rc<Self>) {
        let (revision, entity) = self.home.last_wiring();
        match (revision - self.io.revision.replace(revision), entity) {
            (0, _) => {}
            (1, Some(entity)) => {
                let item = self.built.borrow().by_entity.get(&entity).cloned();
                item.into_iter().for_each(|item| self.wire(&item));
            }
            _ => self.wire_all(),
        }
    }

    pub(in crate::level) fn wire(self: &Rc<Self>, item: &Item) {
        let data = item.entity.bind().data.clone();
        let is_wired = item.outlets.borrow().are_of(&data);
        let Some((host, node)) = item.host().filter(|_| !is_wired).and_then(|host| Some((host.clone(), host.node()?)))
        else {
            return;
        };
        let former = item.outlets.take();
        for ((object, signal), callable) in former.outlets.iter().filter_map(|outlet| outlet.link.as_ref()) {
            alive(object)
                .filter(|it| it.is_connected(signal, callable))
                .into_iter()
                .for_each(|mut it| it.disconnect(signal, callable));
        }
        // A wire that has not changed keeps its count.
        let mut former = std::collections::VecDeque::from(former.wires);
        let wire = |connection: &Connection| {
            let kept =
                former.iter().position(|wire| wire.connection == *connection).and_then(|place| former.remove(place));
            kept.unwrap_or_else(|| {
                Rc::new(Wire::new(connection.clone(), Some(node.clone().upcast()), Some(data.clone())))
            })
        };
        let wires: Vec<Rc<Wire>> = data.connections.iter().map(wire).collect();

        let (mut found, signals) = (std::collections::HashMap::new(), signals_of(&host));
        let mut grouped = std::collections::BTreeMap::<String, (Option<Output>, Vec<Rc<Wire>>)>::new();
        for wire in &wires {
            let output = &wire.connection.output;
            let signal = found.entry(output).or_insert_with(|| find_output(&host, &signals, output));
            grouped
                .entry(outlet_key(signal.as_ref(), output))
                .or_insert_with(|| (signal.clone(), Vec::new()))
                .1
                .push(wire.clone());
        }
        let outlet = |(key, (signal, wires)): (String, (Option<Output>, Vec<Rc<Wire>>))| {
            let wires: Rc<[Rc<Wire>]> = wires.into();
            let link = signal.map(|(mut object, name)| {
                let (level, wires) = (Rc::downgrade(self), wires.clone());
                let callable = Callable::from_linked_fn("fire_output", &object, move |arguments| {
                    level.upgrade().into_iter().for_each(|level| level.fire(&wires.clone(), &Impulse::of(arguments)));
                });
                object.connect_to(&name, &callable);
                ((object, name), callable)
            });
            Outlet { key, wires, link }
        };
        let outlets = grouped.into_iter().map(outlet).collect();
        item.outlets.replace(Outlets { wires, outlets, requests: Rc::default() });
    }

    /// Fires the connections of an output, whether or not the node has such a signal.
    pub fn fire_output(self: &Rc<Self>, node: &Gd<Node>, output: &str, arguments: &[Variant]) {
        let Some((item, host)) = self.item_of(node).and_then(|item| Some((item.clone(), item.host()?))) else {
            return godot_error!("Hammerite: only the node of one of this map's entities has outputs to fire");
        };
        let key = outlet_key(find_output(&host, &signals_of(&host), output).as_ref(), output);
        let wires =
            item.outlets.borrow().outlets.iter().find(|outlet| outlet.key == key).map(|outlet| outlet.wires.clone());
        self.fire(&wires.unwrap_or_default(), &Impulse::of(&arguments.iter().collect::<Vec<_>>()));
    }

    pub fn check_wiring(&self) -> Vec<(Gd<HammeriteEntity>, Message)> {
        let (mut problems, path) = (Vec::new(), self.home.trust().path);
        for item in self.items() {
            let data = item.entity.bind().data.clone();
            let Some(host) = item.host() else {
                let lines = data.connections.iter().map(|connection| connection.line);
                problems.extend(lines.map(|line| {
                    (item.entity.clone(), data.message(line, "it is part of the world, so it has no outputs"))
                }));
                continue;
            };
            let wires = item.outlets.borrow().wires.clone();
            for wire in wires.iter().filter(|_| host.node().is_some()) {
                problems.extend(
                    self.problems(&host, wire).into_iter().map(|text| (item.entity.clone(), wire.message(&path, text))),
                );
            }
        }
        problems
    }

    fn problems(&self, host: &Rc<Host>, wire: &Wire) -> Vec<String> {
        let Connection { output, target, input, .. } = &wire.connection;
        let mut problems = Vec::from_iter(
            find_output(host, &signals_of(host), output).is_none().then(|| "the entity has no such output".to_owned()),
        );
        let nodes = self.candidates(target, wire.sender(), None);
        // Who the activator will be, and who will have joined a group, cannot be known yet.
        if nodes.is_empty() && matches!(Form::of(target), Form::Name | Form::Path) && !self.has_name(target) {
            problems.push(format!("the target {} finds nothing", Message::quote(target)));
        }
        problems.extend(
            nodes.iter().find_map(|node| self.receiver(&alive(node)?, input, wire.sender.as_ref(), None).err()),
        );
        problems
    }
}
