//! Finds a level's nodes by targetname.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use hammerite_map::Entity;
use hammerite_wiring::NameIndex;

use super::Nodes;
use super::nodes::BuiltEntity;
use crate::document::{Subscription, UNTRUSTED_KEY};
use crate::engine::convert::text_of;
use crate::entity::NAME_KEY;

/// An entity, with its index in the map.
type Numbered = (usize, Rc<BuiltEntity>);

pub struct TargetNames {
    nodes: Rc<Nodes>,
    /// Whether an edit may have changed what a name finds, or what may be called on that.
    is_edited: Subscription<bool>,
    nodes_version: Cell<u64>,
    version: Cell<u64>,
    /// It is made when it is first needed.
    index: RefCell<Option<NameIndex<Numbered>>>,
}

impl TargetNames {
    pub fn new(nodes: Rc<Nodes>) -> Self {
        let is_edited = nodes.context.store.subscribe(|is_edited: &mut bool, edit, _| {
            *is_edited |= edit.affects_everything
                || edit.changes.changes_key("targetname")
                || edit.changes.changes_key(UNTRUSTED_KEY);
        });
        Self { nodes, is_edited, nodes_version: Cell::default(), version: Cell::default(), index: RefCell::default() }
    }

    /// What has been found by name stays true for as long as this stays the same.
    pub fn version(&self) -> u64 {
        let has_new_nodes = self.nodes_version.replace(self.nodes.version()) != self.nodes.version();
        if self.is_edited.take() || has_new_nodes {
            self.version.set(self.version.get() + 1);
            self.index.take();
        }
        self.version.get()
    }

    /// The nodes with this targetname in any letter case, or with this start before a `*`, in the map's order.
    pub fn find(&self, name: &str) -> Vec<Gd<Node>> {
        self.entities(name).iter().filter_map(|entity| entity.host()?.active_node()).collect()
    }

    /// True even if the nodes have been freed, or the skill has left them out, since the name is then no mistake of the
    /// mapper's.
    pub fn contains(&self, name: &str) -> bool {
        let has_name = |(_, data): (_, Arc<Entity>)| {
            data.properties.get("targetname").is_some_and(|own| own.trim().eq_ignore_ascii_case(name.trim()))
        };
        self.entities(name).iter().any(|entity| entity.host().is_some())
            || self.nodes.left_out().into_iter().any(has_name)
    }

    pub(super) fn entities(&self, name: &str) -> Vec<Rc<BuiltEntity>> {
        self.version();
        let mut index = self.index.borrow_mut();
        let mut found: Vec<_> = index.get_or_insert_with(|| self.make_index()).find(name).collect();
        found.sort_by_key(|(position, _)| *position);
        found.into_iter().map(|(_, entity)| entity.clone()).collect()
    }

    fn make_index(&self) -> NameIndex<Numbered> {
        let mut index = NameIndex::default();
        for (position, entity) in self.nodes.entities().into_iter().enumerate() {
            let overrides = entity.host().map(|host| host.overrides()).unwrap_or_default();
            let given = overrides.iter().find(|(key, _)| key == NAME_KEY).and_then(|(_, name)| text_of(name));
            if let Some(name) = given.as_deref().or(entity.entity_type.defaults.text(&entity.data(), NAME_KEY)) {
                index.insert(name, (position, entity.clone()));
            }
        }
        index
    }
}
