use std::collections::HashMap;

use super::layers;
use crate::{Entity, Group, GroupId, State};

/// The layers and groups to write, with the world's brushes and patches sorted into them.
pub struct Shelves {
    pub groups: Vec<Group>,
    places: HashMap<GroupId, usize>,
    omitting: HashMap<Option<GroupId>, GroupId>,
    pub contents: HashMap<Option<GroupId>, Entity>,
    next_id: GroupId,
}

impl Shelves {
    pub fn new(groups: &[Group]) -> Self {
        let places = groups.iter().enumerate().map(|(place, group)| (group.id, place)).collect();
        Self { groups: groups.to_vec(), places, omitting: HashMap::new(), contents: HashMap::default(), next_id: 1 }
    }

    pub fn group(&self, id: Option<GroupId>) -> Option<&Group> {
        self.groups.get(*self.places.get(&id?)?)
    }

    /// Where a thing in `state` is written.
    pub fn shelf(&mut self, state: State) -> Option<GroupId> {
        let from = self.group(state.group).map(|group| group.id);
        if !state.omit {
            return from;
        }
        if !self.omitting.contains_key(&from) {
            while self.places.contains_key(&self.next_id) {
                self.next_id += 1;
            }
            let layer = layers::omitting_layer(self.next_id, self.group(from));
            self.omitting.insert(from, layer.id);
            self.places.insert(layer.id, self.groups.len());
            self.groups.push(layer);
        }
        self.omitting.get(&from).copied()
    }

    pub fn contents(&mut self, state: State) -> &mut Entity {
        let shelf = self.shelf(state);
        self.contents.entry(shelf).or_default()
    }
}
