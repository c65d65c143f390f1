use std::collections::HashMap;

use super::layers;
use crate::{Entity, Group, GroupId, State};

/// The layers and groups to write, with the world's brushes and patches sorted into them.
pub struct OutputGroups {
    pub groups: Vec<Group>,
    indices: HashMap<GroupId, usize>,
    omitting: HashMap<Option<GroupId>, GroupId>,
    pub contents: HashMap<Option<GroupId>, Entity>,
    next_id: GroupId,
}

impl OutputGroups {
    pub fn new(groups: &[Group]) -> Self {
        let indices = groups.iter().enumerate().map(|(index, group)| (group.id, index)).collect();
        Self { groups: groups.to_vec(), indices, omitting: HashMap::new(), contents: HashMap::default(), next_id: 1 }
    }

    pub fn group(&self, id: Option<GroupId>) -> Option<&Group> {
        self.groups.get(*self.indices.get(&id?)?)
    }

    /// Returns the group in which an object with this state is written.
    pub fn output_group(&mut self, state: State) -> Option<GroupId> {
        let from = self.group(state.group).map(|group| group.id);
        if !state.omit {
            return from;
        }
        if !self.omitting.contains_key(&from) {
            while self.indices.contains_key(&self.next_id) {
                self.next_id += 1;
            }
            let layer = layers::omitting_layer(self.next_id, self.group(from));
            self.omitting.insert(from, layer.id);
            self.indices.insert(layer.id, self.groups.len());
            self.groups.push(layer);
        }
        self.omitting.get(&from).copied()
    }

    pub fn contents(&mut self, state: State) -> &mut Entity {
        let output_group = self.output_group(state);
        self.contents.entry(output_group).or_default()
    }
}
