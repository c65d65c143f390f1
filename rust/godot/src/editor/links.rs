//! Keeps the links between the map's entities, since finding them takes a pass over the whole map.

use std::sync::Arc;

use hammerite_edit::links::{self, Link};

use super::entity_types::GameTypes;
use crate::document::{Store, Subscription};

/// A thousand entities that each target a thousand would be no use to look at.
const MAX_LINKS: usize = 20_000;

pub struct Links(Subscription<Option<Arc<[Link]>>>);

impl Links {
    pub fn new(store: &Store) -> Self {
        Self(store.subscribe(|known, edit, _| {
            if edit.affects_everything || links::may_change_with(&edit.changes) {
                *known = None;
            }
        }))
    }

    pub fn get(&self, store: &Store) -> Arc<[Link]> {
        let known = self.0.lock().clone();
        let links = known.unwrap_or_else(|| links::all(&store.document(), &GameTypes::default(), MAX_LINKS).into());
        self.0.lock().insert(links).clone()
    }
}
