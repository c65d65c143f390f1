//! Finds a level's nodes by targetname.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use hammerite_map::files::fold;

use super::{Item, Level};
use crate::document::Change;

#[derive(Default)]
pub(super) struct Names {
    revision: Option<u64>,
    /// Each with its place in the map, by folded name.
    items: BTreeMap<String, Vec<(usize, Rc<Item>)>>,
}

impl Level {
    /// The nodes with this targetname in any letter case, or with this start before a `*`, in the map's order.
    pub fn named(&self, name: &str) -> Vec<Gd<Node3D>> {
        self.named_items(name).iter().filter_map(|item| item.host()?.standing()).collect()
    }

    /// True even once the nodes are gone, as the name is then no slip of the mapper's.
    pub(super) fn has_name(&self, name: &str) -> bool {
        self.named_items(name).iter().any(|item| item.host().is_some())
    }

    fn named_items(&self, name: &str) -> Vec<Rc<Item>> {
        let (mut names, revision) = (self.names.borrow_mut(), Some(self.home.revision(Change::Name)));
        if names.revision != revision {
            *names = Names { revision, items: BTreeMap::new() };
            for (place, item) in self.items().into_iter().enumerate() {
                let data = item.entity.bind().data.clone();
                let own = item.blueprint.defaults.text(&data, "targetname").map(|name| fold(name.trim()));
                if let Some(own) = own.filter(|own| !own.is_empty()) {
                    names.items.entry(own).or_default().push((place, item));
                }
            }
        }
        let name = fold(name.trim());
        let mut found: Vec<_> = match name.strip_suffix('*') {
            Some(start) => {
                let from = names.items.range(start.to_owned()..);
                from.take_while(|(name, _)| name.starts_with(start)).flat_map(|(_, items)| items).collect()
            }
            None => names.items.get(&name).into_iter().flatten().collect(),
        };
        found.sort_by_key(|(place, _)| *place);
        found.into_iter().map(|(_, item)| item.clone()).collect()
    }
}
