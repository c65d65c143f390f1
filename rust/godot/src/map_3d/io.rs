//! The map node's calls for entity I/O.

use godot::global::Error;
use godot::prelude::*;

use super::HammeriteMap3D;
use crate::convert::{self, alive};
use crate::lenient::Table;
use crate::level::{Parameter, Request};
use crate::optional::{OptionalNode, OptionalValue};

#[godot_api(secondary)]
impl HammeriteMap3D {
    /// The nodes that `target` finds: a targetname in any letter case, the start of one and then `*`,
    /// `!self` for `sender`, `!activator`, `!player`, `@` and a Godot group, or an absolute node path.
    /// Those that a map which is not trusted may not reach are left out.
    #[func(gd_self)]
    fn find_entity_nodes(
        this: Gd<Self>,
        target: GString,
        #[opt(default = OptionalNode(None))] sender: OptionalNode,
    ) -> Array<Gd<Node>> {
        let sender = sender.0.as_ref().and_then(alive);
        Self::level(&this).map(|level| level.find(&target.to_string(), sender)).into_iter().flatten().collect()
    }

    /// During an input, the node that set the chain off; else null.
    #[func(gd_self)]
    fn get_activator(this: Gd<Self>) -> Option<Gd<Node>> {
        Self::level(&this)?.activator()
    }

    /// Fires the connections of `node`'s `output`, as emitting that signal would. The node need not have the
    /// signal. `arguments` is an Array of the signal's values, or a single one; its first node is the activator.
    #[func(gd_self)]
    fn fire_output(
        this: Gd<Self>,
        node: Option<Gd<Node>>,
        output: GString,
        #[opt(default = OptionalValue::default())] arguments: OptionalValue,
    ) {
        let arguments = match arguments.0.get_type() {
            VariantType::ARRAY => convert::items(&arguments.0),
            _ => vec![arguments.0],
        };
        if let (Some(level), Some(node)) = (Self::level(&this), node) {
            level.fire_output(&node, &output.to_string(), &arguments);
        }
    }

    /// Calls `input` as a connection would, within the map's trust. `target` is a node, or text for
    /// `find_entity_nodes`. `parameter` is text to convert, an Array of arguments, or any other single one.
    /// A delayed call is dropped if `sender` leaves the tree.
    #[func(gd_self)]
    fn fire_input(
        this: Gd<Self>,
        target: Variant,
        input: GString,
        #[opt(default = OptionalValue::default())] parameter: OptionalValue,
        #[opt(default = OptionalNode(None))] activator: OptionalNode,
        #[opt(default = 0.0)] delay: f64,
        #[opt(default = OptionalNode(None))] sender: OptionalNode,
    ) {
        let [activator, sender] = [activator, sender].map(|node| node.0.as_ref().and_then(alive));
        let (input, parameter) = (input.to_string(), Parameter::of_variant(&parameter.0));
        if let Some(level) = Self::level(&this) {
            level.fire_input(Request { target, input, parameter, activator, delay, sender });
        }
    }

    /// Does what Quake does when an entity fires: after its `delay`, kills what its `killtarget` names and
    /// triggers what its `target` names, with `impulse` as the parameter.
    #[func(gd_self)]
    fn fire_targets(
        this: Gd<Self>,
        node: Option<Gd<Node>>,
        #[opt(default = OptionalNode(None))] activator: OptionalNode,
        #[opt(default = OptionalValue::default())] impulse: OptionalValue,
    ) {
        if let (Some(level), Some(node)) = (Self::level(&this), node) {
            level.fire_targets(&node, activator.0.as_ref().and_then(alive), &Parameter::of_variant(&impulse.0));
        }
    }

    /// Whether `node` has `input`, and this map could call it if the node were the activator.
    #[func(gd_self)]
    fn has_input(this: Gd<Self>, node: Option<Gd<Node>>, input: GString) -> bool {
        Self::level(&this)
            .zip(node.as_ref().and_then(alive))
            .is_some_and(|(level, node)| level.has_input(&node, &input.to_string()))
    }

    /// A line for each connection whose output, target or input does not exist or may not be used, with its
    /// file, line and entity. It fires nothing.
    #[func(gd_self)]
    fn check_wiring(this: Gd<Self>) -> PackedStringArray {
        convert::packed(
            Self::level(&this).iter().flat_map(|level| level.check_wiring()).map(|(_, message)| message.to_string()),
        )
    }

    /// The delayed calls that are waiting, and how often each limited connection has fired, as plain data
    /// for a saved game.
    #[func(gd_self)]
    fn get_io_state(this: Gd<Self>) -> VarDictionary {
        Self::level(&this).map(|level| level.save_io()).unwrap_or_default()
    }

    /// Replaces the waiting calls and the counts with those that `get_io_state` gave for the same map. If
    /// `state` does not fit, nothing changes.
    #[func(gd_self)]
    fn set_io_state(this: Gd<Self>, state: Table) -> Error {
        let outcome = Self::level(&this).ok_or("no level is built").and_then(|level| level.restore_io(&state.0));
        outcome
            .inspect_err(|error| godot_error!("Hammerite: the I/O state is refused: {error}"))
            .map_or(Error::ERR_INVALID_DATA, |()| Error::OK)
    }
}
