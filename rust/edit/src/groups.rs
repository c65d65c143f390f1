//! How groups hold entities, brushes, patches and each other.

use std::collections::{HashMap, HashSet};

use hammerite_map::{Group, GroupId, State, limits};

use crate::{Draft, Object};

/// The group `id` and the groups that it is in, the innermost first.
pub fn ancestry<'a>(draft: &'a Draft, id: Option<GroupId>) -> impl Iterator<Item = &'a Group> {
    let innermost = id.and_then(|id| draft.group(id));
    std::iter::successors(innermost, |group| draft.group(group.state.group?)).take(limits::NESTING)
}

/// Whether the author has hidden an object with this state, or a group that holds it.
pub fn is_hidden(draft: &Draft, state: State) -> bool {
    state.hidden || ancestry(draft, state.group).any(|group| group.state.hidden)
}

/// The object's own state, with nothing inherited. A face has the state of its brush.
pub fn state_of(draft: &Draft, object: Object) -> Option<State> {
    match object {
        Object::Entity(id) => draft.entity_state(id),
        Object::Part(id) | Object::Face(id, _) => Some(draft.part(id)?.part.state()),
        Object::Group(id) => Some(draft.group(id)?.state),
    }
}

pub fn edit_state(draft: &mut Draft, object: Object, edit: impl FnOnce(&mut State)) {
    match object {
        Object::Entity(id) => draft.edit_entity(id, |record| edit(&mut record.state)),
        Object::Part(id) | Object::Face(id, _) => draft.edit_part_state(id, edit),
        Object::Group(id) => draft.edit_group(id, |group| edit(&mut group.state)),
    }
}

/// Every group, brush, patch and entity whose own state `is_wanted`.
pub fn objects_where(draft: &Draft, is_wanted: impl Fn(State) -> bool) -> Vec<Object> {
    let mut all: Vec<Object> = draft.groups().into_iter().map(|group| Object::Group(group.id)).collect();
    for entity in draft.entity_ids() {
        all.extend(draft.geometry(entity).into_iter().map(Object::Part));
        all.push(Object::Entity(entity));
    }
    all.retain(|&object| state_of(draft, object).is_some_and(&is_wanted));
    all
}

/// Removes the groups. What was in them goes to the nearest group that stays.
pub fn dissolve(draft: &mut Draft, ids: impl IntoIterator<Item = GroupId>) {
    let ids: HashSet<GroupId> = ids.into_iter().filter(|&id| draft.group(id).is_some()).collect();
    if ids.is_empty() {
        return;
    }
    let nearest_kept = |id: GroupId| ancestry(draft, Some(id)).map(|group| group.id).find(|id| !ids.contains(id));
    let successors: HashMap<GroupId, Option<GroupId>> = ids.iter().map(|&id| (id, nearest_kept(id))).collect();
    for &id in &ids {
        draft.remove_group(id);
    }
    for object in objects_where(draft, |state| state.group.is_some_and(|id| ids.contains(&id))) {
        edit_state(draft, object, |state| state.group = state.group.and_then(|id| *successors.get(&id)?));
    }
}

/// Takes each object that the draft has changed out of its group, if that group is gone or is within the object.
pub fn repair(draft: &mut Draft) {
    let changes = draft.changes();
    let edited: Vec<Object> = (changes.groups.keys().copied().map(Object::Group))
        .chain(changes.entities.keys().copied().map(Object::Entity))
        .chain(changes.parts.keys().copied().map(Object::Part))
        .collect();
    for object in edited {
        let Some(id) = state_of(draft, object).and_then(|state| state.group) else { continue };
        let is_within_itself = || ancestry(draft, Some(id)).any(|group| Object::Group(group.id) == object);
        if draft.group(id).is_none() || is_within_itself() {
            edit_state(draft, object, |state| state.group = None);
        }
    }
}
