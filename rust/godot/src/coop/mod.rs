//! Shows a host's level on its clients, over Godot's multiplayer API.
//!
//! The class in `synchronizer` is a [`host::Host`] or a [`client::Client`], as its peer is. Those take messages and give
//! [`Action`]s, and neither knows the network.

mod client;
mod host;
mod reach;
mod session;
mod synchronizer;
mod tracker;

use std::rc::{Rc, Weak};

use godot::prelude::*;
use hammerite_map::files;
use hammerite_state::identity;

use crate::level::Level;

/// How often the host looks for changes and sends them, in seconds.
const SEND_INTERVAL: f64 = 0.05;

/// What the synchronizer is to do.
enum Action {
    Send { peer: i32, bytes: PackedByteArray, is_reliable: bool },
    Emit(&'static StringName, Vec<Variant>),
}

/// A level, and what its map was when the synchronizer first saw it. The game may edit the map from then on.
#[derive(Clone)]
struct KnownLevel {
    level: Weak<Level>,
    path: String,
    fingerprint: u64,
}

impl KnownLevel {
    fn new(level: &Rc<Level>) -> Self {
        // The skill must not count, as a client takes the host's.
        let built = level.nodes.map_entities().into_iter().map(|entity| (entity.id, entity.data()));
        let mut entities: Vec<_> = built.chain(level.nodes.left_out()).collect();
        entities.sort_by_cached_key(|(id, _)| level.context.store.document().entity_order(*id));
        let fingerprint = identity::fingerprint(entities.iter().map(|(_, entity)| &**entity));
        Self { level: Rc::downgrade(level), path: level.context.store.trust().path.clone(), fingerprint }
    }

    fn is(&self, level: &Weak<Level>) -> bool {
        self.level.ptr_eq(level)
    }

    fn file_name(&self) -> &str {
        files::file_name(&self.path)
    }
}
