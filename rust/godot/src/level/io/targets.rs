//! From a target's text to nodes, and which of those a map may reach.

use std::rc::Rc;

use godot::prelude::*;
use hammerite_map::Message;
use hammerite_map::value::identifier_key;

use super::inputs::Receiver;
use super::pricing::LOOKUP_CALLS;
use super::{Chain, Impulse, Level, Wire};
use crate::convert::{alive, standing, text_of};
use crate::document::{Change, UNTRUSTED_KEY};
use crate::entity::Host;
use crate::level::Item;
use crate::script::{self, name};

const PLAYER_GROUP: &str = "player";
/// Receivers that all of a level's wires may remember. Further ones are looked for at each call.
const MOST_ROUTED: usize = 1_000_000;
/// Nodes that one wire is warned of, for not taking its input.
const MOST_ERRORS: u32 = 4;

/// What a target's text says to look for.
#[derive(PartialEq)]
pub(super) enum Form {
    Name,
    Sender,
    Activator,
    Player,
    Group,
    Path,
}

impl Form {
    pub fn of(target: &str) -> Self {
        match target.trim().to_ascii_lowercase().as_str() {
            "!self" => Self::Sender,
            "!activator" | "!caller" => Self::Activator,
            "!player" => Self::Player,
            other if other.starts_with('@') => Self::Group,
            other if other.starts_with('/') => Self::Path,
            _ => Self::Name,
        }
    }
}

/// How far a map may go with a node.
#[derive(PartialEq)]
pub(super) enum Reach {
    /// The map is trusted.
    Full,
    /// Its script's public methods, and the built-in inputs.
    Inputs,
    /// Only the inputs that it lists.
    Listed,
    None,
}

impl Level {
    pub(super) fn item_of(&self, node: &Gd<Node>) -> Option<Rc<Item>> {
        let host = Host::of(&alive(node)?)?;
        let item = self.built.borrow().by_entity.get(&host.entity()?.instance_id()).cloned();
        item.filter(|item| item.host().is_some_and(|own| Rc::ptr_eq(&own, &host)))
    }

    pub(super) fn player(&self) -> Option<Gd<Node>> {
        self.owner().filter(|owner| owner.is_inside_tree())?.get_tree_or_null()?.get_first_node_in_group(PLAYER_GROUP)
    }

    pub(super) fn reach(&self, node: &Gd<Node>, sender: Option<&Gd<Node>>, activator: Option<&Gd<Node>>) -> Reach {
        let is_foreign = |item: Rc<Item>| item.entity.bind().data.properties.flag(UNTRUSTED_KEY);
        let is_trusted = self.home.lock().trust.trusted;
        if is_trusted
            && !sender.is_some_and(|sender| !sender.is_instance_valid() || self.item_of(sender).is_some_and(is_foreign))
        {
            return Reach::Full;
        }
        // A player stays an outsider while it rides inside an entity.
        for above in std::iter::successors(Some(node.clone()), |node| node.get_parent()) {
            if above.is_in_group(PLAYER_GROUP) {
                break;
            }
            if self.item_of(&above).is_some() {
                return Reach::Inputs;
            }
        }
        if activator == Some(node) || node.is_in_group(PLAYER_GROUP) { Reach::Listed } else { Reach::None }
    }

    /// Whether the node's `_get_inputs()` has `input`.
    pub(super) fn lists(node: &Gd<Node>, input: &str) -> bool {
        let listed = script::hook(node, name!(c"_get_inputs"), &[]).unwrap_or_default();
        let names: Vec<String> = match listed.get_type() {
            VariantType::PACKED_STRING_ARRAY => crate::convert::strings(&listed.try_to().unwrap_or_default()),
            _ => crate::convert::items(&listed).iter().filter_map(text_of).collect(),
        };
        names.iter().any(|name| identifier_key(name) == identifier_key(input))
    }

    /// Whatever the map's trust.
    pub(super) fn candidates(
        &self,
        target: &str,
        sender: Option<Gd<Node>>,
        activator: Option<Gd<Node>>,
    ) -> Vec<Gd<Node>> {
        let (target, owner) = (target.trim(), self.owner().filter(|owner| owner.is_inside_tree()));
        let named = || self.named(target).into_iter().map(Gd::upcast).collect::<Vec<Gd<Node>>>();
        // In Source, a name that begins with `@` is only a name.
        let unless_named =
            |others: &dyn Fn() -> Vec<Gd<Node>>| Some(named()).filter(|all| !all.is_empty()).unwrap_or_else(others);
        let in_group = || {
            owner
                .iter()
                .filter_map(|it| it.get_tree_or_null())
                .flat_map(|tree| tree.get_nodes_in_group(&target[1..]).iter_shared().collect::<Vec<_>>())
                .collect()
        };
        let found = match Form::of(target) {
            Form::Name => return named(),
            Form::Sender => sender.into_iter().collect(),
            Form::Activator => activator.into_iter().collect(),
            Form::Player => self.player().into_iter().collect(),
            Form::Group => unless_named(&in_group),
            Form::Path => unless_named(&|| owner.iter().filter_map(|it| it.get_node_or_null(target)).collect()),
        };
        found.iter().filter_map(standing).collect()
    }

    /// The nodes of `target` that the map may reach at all.
    pub fn find(&self, target: &str, sender: Option<Gd<Node>>) -> Vec<Gd<Node>> {
        let activator = self.activator();
        let mut found = self.candidates(target, sender.clone(), activator.clone());
        if matches!(Form::of(target), Form::Group | Form::Path) {
            found.retain(|node| self.reach(node, sender.as_ref(), activator.as_ref()) != Reach::None);
        }
        found
    }

    /// Who takes the wire's input, with a warning for each that should and cannot.
    pub(super) fn route(&self, wire: &Rc<Wire>, impulse: &Impulse, chain: &Chain) -> Rc<[Receiver]> {
        let revision = self.home.revision(Change::Name);
        if let Some((_, receivers)) = wire.route.borrow().as_ref().filter(|(known, _)| *known == revision) {
            return receivers.clone();
        }
        let (target, activator) = (&wire.connection.target, impulse.activator());
        let (form, nodes) = match &wire.receiver {
            Some(node) => (Form::Activator, standing(node).into_iter().collect()),
            None => (Form::of(target), self.candidates(target, wire.sender(), activator.clone())),
        };
        if nodes.is_empty() && matches!(form, Form::Name | Form::Path) && !self.has_name(target) {
            self.warn(wire, format!("the target {} finds nothing", Message::quote(target)));
        }
        let (capacity, is_foreign) = self.io.terms.get();
        if is_foreign && nodes.len() as u64 > capacity / 10 {
            let text = format!(
                "the target finds over {} nodes, a tenth of max_io_calls, so it is switched off",
                capacity / 10
            );
            wire.usage.is_off.set(true);
            self.warn(wire, text);
            return Rc::default();
        }
        if is_foreign && !wire.is_free() && !self.spend(wire, nodes.len() as u64 * LOOKUP_CALLS, chain) {
            return Rc::default();
        }
        let mut errors_left = MOST_ERRORS;
        let receiver = |node: &Gd<Node>| {
            self.receiver(&alive(node)?, &wire.connection.input, wire.sender.as_ref(), activator.as_ref())
                .inspect_err(|error| {
                    if errors_left > 0 {
                        errors_left -= 1;
                        self.warn(wire, error);
                    }
                })
                .ok()
        };
        let receivers: Rc<[Receiver]> = nodes.iter().filter_map(receiver).collect();
        let routed = self.io.routed.get() - wire.route.take().map_or(0, |(_, former)| former.len());
        let is_kept = matches!(form, Form::Name | Form::Sender) && !wire.is_request && routed < MOST_ROUTED;
        self.io.routed.set(routed + if is_kept { receivers.len() } else { 0 });
        if is_kept {
            wire.route.replace(Some((revision, receivers.clone())));
        }
        receivers
    }
}
