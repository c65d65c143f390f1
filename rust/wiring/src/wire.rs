use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use hammerite_map::{Connection, Entity, Message};

use crate::router::Route;
use crate::{Level, Parameter};

/// A connection of a running level, or one call that a script has asked for.
pub struct Wire<L: Level> {
    pub connection: Connection,
    pub parameter: Parameter<L::Value>,
    pub sender: Option<L::Node>,
    /// The sender's entity, which messages name.
    pub entity: Option<Arc<Entity>>,
    /// The node that a script has given in place of a target.
    pub receiver: Option<L::Node>,
    /// Whether a script has made it for one call.
    pub is_request: bool,
    /// Whether it is a request or an added connection that a saved game holds, and so is not trusted.
    pub is_from_save: bool,
    pub times_fired: Cell<i64>,
    pub usage: Rc<Usage>,
    pub(crate) route: RefCell<Option<Route<L>>>,
}

/// What a wire has spent of the allowance. All the requests of one entity's script share one.
#[derive(Default)]
pub struct Usage {
    /// The calls since the allowance was last full.
    pub(crate) calls: Cell<u64>,
    pub(crate) is_switched_off: Cell<bool>,
}

/// What an output carried.
pub struct Impulse<L: Level> {
    pub activator: Option<L::Node>,
    pub values: Vec<L::Value>,
}

impl<L: Level> Impulse<L> {
    pub fn from_activator(activator: Option<L::Node>) -> Self {
        Self { activator, values: Vec::new() }
    }
}

impl Usage {
    pub fn switch_on(&self) {
        self.is_switched_off.set(false);
    }
}

impl<L: Level> Wire<L> {
    pub fn new(
        connection: Connection,
        parameter: Parameter<L::Value>,
        sender: Option<L::Node>,
        entity: Option<Arc<Entity>>,
    ) -> Self {
        let (times_fired, usage, route) = Default::default();
        Self {
            connection,
            parameter,
            sender,
            entity,
            receiver: None,
            is_request: false,
            is_from_save: false,
            times_fired,
            usage,
            route,
        }
    }

    /// Makes it a script's request, for the `receiver` if there is one and otherwise for its target.
    pub fn into_request(self, receiver: Option<L::Node>, usage: Rc<Usage>) -> Self {
        Self { receiver, usage, is_request: true, ..self }
    }

    /// Makes it as it was when the level was built.
    pub fn reset(&self) {
        self.times_fired.set(0);
        self.usage.switch_on();
    }

    /// `path` is the map's file, which is named if the wire has no entity.
    pub fn message(&self, path: &str, text: &str) -> Message {
        let Connection { output, line, .. } = &self.connection;
        let text =
            if output.is_empty() { text.to_owned() } else { format!("output {}: {text}", Message::quote(output)) };
        match &self.entity {
            Some(entity) => entity.message(if *line == 0 { entity.line } else { *line }, text),
            None => Message::new(path, 0, text),
        }
    }

    /// Whether the game has asked for it, and not one of the map's entities.
    pub(crate) fn is_from_game(&self) -> bool {
        self.is_request && self.sender.is_none()
    }

    pub(crate) fn is_switched_off(&self) -> bool {
        self.usage.is_switched_off.get()
    }

    /// Whether it has fired as often as it may.
    pub fn is_spent(&self) -> bool {
        self.connection.times > 0 && self.times_fired.get() >= self.connection.times
    }

    pub(crate) fn can_fire(&self) -> bool {
        !self.is_switched_off() && !self.is_spent()
    }
}

/// All the calls that follow from one output.
#[derive(Default)]
pub(crate) struct Chain {
    /// Whether its first call has been made.
    pub has_begun: Cell<bool>,
    /// How many of its calls are in the queue.
    pub waiting: Cell<u32>,
    /// Once this is set, the rest of its calls are dropped.
    pub is_cut: Cell<bool>,
}
