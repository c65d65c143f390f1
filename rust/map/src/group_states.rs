use std::collections::HashMap;

use crate::document::{HIDE_LAYER_KEY, LOCK_LAYER_KEY, OMIT_LAYER_KEY};
use crate::{Document, Entity, Group, GroupId, GroupKind, Properties, State, limits};

/// What each group passes down to all that is in it, however deep.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroupStates {
    inherited: HashMap<GroupId, State>,
    default_layer: State,
}

impl GroupStates {
    pub fn new(document: &Document) -> Self {
        let default_layer = document.entities.first().map(|world| Self::default_layer(world)).unwrap_or_default();
        let groups = &document.groups;
        let places: HashMap<GroupId, usize> = groups.iter().enumerate().map(|(at, group)| (group.id, at)).collect();
        let parents: Vec<Option<usize>> = groups.iter().map(|group| places.get(&group.state.group?).copied()).collect();
        let inherit = |(place, group): (usize, &Group)| {
            let chain = std::iter::successors(Some(place), |&at| parents[at]).map(|at| &groups[at]);
            let mut state = State { group: Some(group.id), ..State::default() };
            for link in chain.take(limits::NESTING) {
                state = state.within(link.state);
                if link.kind == GroupKind::Group && link.state.group.is_none() {
                    state = state.within(default_layer);
                }
            }
            (group.id, state)
        };
        Self { inherited: groups.iter().enumerate().map(inherit).collect(), default_layer }
    }

    /// The state of the layer that holds whatever is in no other. Worldspawn's keys give it.
    pub fn default_layer(world: &Entity) -> State {
        State {
            group: None,
            omit: world.properties.flag(OMIT_LAYER_KEY),
            hidden: world.properties.flag(HIDE_LAYER_KEY),
        }
    }

    /// Hides or shows the layer that holds whatever is in no other.
    pub fn set_default_layer_hidden(world: &mut Properties, is_hidden: bool) {
        world.set_flag(HIDE_LAYER_KEY, is_hidden);
    }

    pub fn is_default_layer_locked(world: &Properties) -> bool {
        world.flag(LOCK_LAYER_KEY)
    }

    pub fn set_default_layer_locked(world: &mut Properties, is_locked: bool) {
        world.set_flag(LOCK_LAYER_KEY, is_locked);
    }

    fn resolve(&self, state: State) -> State {
        let inherited = state.group.and_then(|id| self.inherited.get(&id)).unwrap_or(&self.default_layer);
        State { group: inherited.group, ..state.within(*inherited) }
    }

    /// An entity's state with all that it inherits. Worldspawn is on every layer, so inherits nothing.
    pub fn of_entity(&self, entity: &Entity) -> State {
        let resolved = self.resolve(entity.state);
        // The classname is slow to find, and seldom matters.
        if resolved == entity.state || entity.is("worldspawn") { entity.state } else { resolved }
    }

    /// The state of a brush or a patch, with all that it inherits from its owner's own state.
    pub fn of_part(&self, owner: State, part: State) -> State {
        self.resolve(part.within(owner))
    }
}

impl State {
    /// With what it inherits from `outer`.
    pub fn within(self, outer: State) -> State {
        State { group: self.group.or(outer.group), omit: self.omit || outer.omit, hidden: self.hidden || outer.hidden }
    }
}
