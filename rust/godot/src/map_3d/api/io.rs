//! The map node's methods for entity I/O.

use godot::global::Error;
use godot::prelude::*;

use super::HammeriteMap3D;
use crate::engine::convert::{self, alive};
use crate::engine::lenient::Table;
use crate::engine::optional::{OptionalNode, OptionalValue};
use crate::engine::script;
use crate::level::state::io_only;
use crate::level::wiring::{self, Request, parameter_from_variant};

#[godot_api(secondary)]
impl HammeriteMap3D {
    /// Returns the nodes that `target` finds.
    ///
    /// A target is a targetname in any letter case, the start of a targetname followed by `*`, `!self` or `!caller` for `sender`,
    /// `!activator`, `!player` for every player, `@` followed by a Godot group, or an absolute node path. In an untrusted map, the nodes
    /// that the map may not reach are left out.
    #[func(gd_self)]
    fn find_entity_nodes(
        this: Gd<Self>,
        target: GString,
        #[opt(default = OptionalNode(None))] sender: OptionalNode,
    ) -> Array<Gd<Node>> {
        let Some(level) = Self::level(&this) else { return Array::new() };
        let [sender, activator] = [sender.0, level.wiring.activator()].map(|node| Some(alive(&node?)?.instance_id()));
        level.wiring.targets.find(&target.to_string(), sender, activator).into_iter().collect()
    }

    /// During an input, returns the node that set off the chain of calls. At any other time it returns null.
    #[func(gd_self)]
    fn get_activator(this: Gd<Self>) -> Option<Gd<Node>> {
        Self::level(&this)?.wiring.activator()
    }

    /// During an input, returns the node that fired the output. At any other time it returns null.
    #[func(gd_self)]
    fn get_caller(this: Gd<Self>) -> Option<Gd<Node>> {
        Self::level(&this)?.wiring.caller()
    }

    /// Calls `callable` as if it were an input that `activator` had set off. An entity that acts some time after its
    /// input, as a button does once it is in, can thus pass the activator on.
    #[func(gd_self)]
    fn call_with_activator(
        this: Gd<Self>,
        callable: Callable,
        #[opt(default = OptionalNode(None))] activator: OptionalNode,
    ) {
        let call = || _ = script::nested(|| callable.is_valid().then(|| callable.call(&[])));
        match Self::level(&this) {
            Some(level) => level.wiring.with_activator(activator.0.as_ref(), call),
            None => call(),
        }
    }

    /// Drops the delayed calls that `sender` has fired.
    #[func(gd_self)]
    fn cancel_calls(this: Gd<Self>, sender: Option<Gd<Node>>) {
        if let Some((level, sender)) = Self::level(&this).zip(sender.as_ref().and_then(alive)) {
            level.wiring.cancel_calls_of(&sender);
        }
    }

    /// Fires the connections of `node`'s `output`, as if the node had emitted that signal. The node does not need to
    /// have the signal.
    ///
    /// `arguments` is an Array of the signal's values, or a single value. The first node among them is the activator.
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
            level.wiring.fire_output(&node, &output.to_string(), &arguments);
        }
    }

    /// Calls `input` as a connection would. The limits of an untrusted map apply to this call too.
    ///
    /// `target` is a node, or text for `find_entity_nodes`. `parameter` is text to convert, an Array of arguments, or a
    /// single argument of any other type. Under Hammerite's own rules, a delayed call is dropped if `sender` leaves the
    /// tree.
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
        let (input, parameter) = (input.to_string(), parameter_from_variant(&parameter.0));
        if let Some(level) = Self::level(&this) {
            level.wiring.fire_input(Request { target, input, parameter, delay, sender }, activator.as_ref());
        }
    }

    /// Acts on the Quake keys of `node`'s entity. After the entity's `delay`, it frees the nodes that `killtarget`
    /// names, and triggers the nodes that `target` names, with `impulse` as the parameter.
    #[func(gd_self)]
    fn fire_targets(
        this: Gd<Self>,
        node: Option<Gd<Node>>,
        #[opt(default = OptionalNode(None))] activator: OptionalNode,
        #[opt(default = OptionalValue::default())] impulse: OptionalValue,
    ) {
        if let (Some(level), Some(node)) = (Self::level(&this), node) {
            level.wiring.fire_targets(&node, activator.0.as_ref(), &parameter_from_variant(&impulse.0));
        }
    }

    /// Returns whether `node` has `input`, and this map could call it if the node were the activator.
    #[func(gd_self)]
    fn has_input(this: Gd<Self>, node: Option<Gd<Node>>, input: GString) -> bool {
        Self::level(&this)
            .zip(node.as_ref().and_then(alive))
            .is_some_and(|(level, node)| level.wiring.has_input(&node, &input.to_string()))
    }

    /// Returns a message for each connection whose output, target or input does not exist or may not be used, and for
    /// each key such as `target` that names no entity. Each message names the file, the line and the entity. No connection
    /// is fired.
    #[func(gd_self)]
    fn check_wiring(this: Gd<Self>) -> PackedStringArray {
        let Some(level) = Self::level(&this) else { return PackedStringArray::new() };
        let of_connections = wiring::problems::of_connections(&level.wiring).into_iter().map(|(_, message)| message);
        convert::packed(of_connections.chain(wiring::problems::of_keys(&level.wiring)).map(|it| it.to_string()))
    }

    /// Returns the state of the level's entity I/O, as plain data. It holds the delayed calls that are waiting, the
    /// connections that `AddOutput` has added, and how often each connection with limited `times` has fired.
    /// `save_state` saves that and the rest of the level.
    #[func(gd_self)]
    fn get_io_state(this: Gd<Self>) -> VarDictionary {
        Self::level(&this).map(|level| io_only::save(&level)).unwrap_or_default()
    }

    /// Restores a state that `get_io_state` returned for the same map, which may have been patched since. It replaces
    /// the waiting calls and the counts. If `state` is damaged or is of another map, nothing changes.
    #[func(gd_self)]
    fn set_io_state(this: Gd<Self>, state: Table) -> Error {
        let outcome = Self::level(&this)
            .ok_or("no level is built".to_owned())
            .and_then(|level| io_only::restore(&level, &state.0));
        outcome
            .inspect_err(|error| godot_error!("Hammerite: the I/O state is refused: {error}"))
            .map_or(Error::ERR_INVALID_DATA, |()| Error::OK)
    }
}
