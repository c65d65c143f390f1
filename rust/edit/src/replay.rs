//! Makes a change set's edits again in a document that has had other edits since.
//!
//! Undo needs this, because a game may edit the map between two steps of its author's. Whatever the change set did not
//! change keeps its present value, and an edit of an object that is now gone is dropped.

use std::sync::Arc;

use hammerite_map::{Group, Properties, State};

use crate::change_set::differing_keys;
use crate::{ChangeSet, Draft, EntityRecord, GroupRecord, PartRecord, groups};

pub fn replay(draft: &mut Draft, changes: &ChangeSet) {
    for (&id, change) in &changes.groups {
        match (&change.before, &change.after, draft.group_record(id)) {
            (None, Some(after), None) => draft.put_group(after.clone()),
            (Some(before), Some(after), Some(now)) => draft.put_group(Arc::new(merge_group(before, after, now))),
            _ => {}
        }
    }
    for (&id, change) in &changes.entities {
        match (&change.before, &change.after, draft.entity_record(id)) {
            (None, Some(after), None) => draft.put_entity(id, after.clone()),
            (Some(before), Some(after), Some(now)) => draft.put_entity(id, Arc::new(merge_entity(before, after, &now))),
            _ => {}
        }
    }
    for (&id, change) in &changes.parts {
        match (&change.before, &change.after, draft.part(id)) {
            (None, Some(after), None) => draft.put_part(id, after.clone()),
            (Some(before), Some(after), Some(now)) => draft.put_part(id, merge_part(before, after, &now)),
            (_, None, _) => draft.remove_part(id),
            _ => {}
        }
    }
    // Removals come last, so that the parts and members which leave these objects have left them.
    for (&id, _) in changes.entities.iter().filter(|(_, change)| change.is_removal()) {
        draft.remove_entity(id);
    }
    groups::dissolve(draft, changes.groups.iter().filter(|(_, change)| change.is_removal()).map(|(&id, _)| id));
    groups::repair(draft);
}

/// `after` if the change set has changed the value, and otherwise the value as it is `now`.
fn merge<T: PartialEq + Clone>(before: &T, after: &T, now: &T) -> T {
    if before == after { now.clone() } else { after.clone() }
}

fn merge_state(before: State, after: State, now: State) -> State {
    State {
        group: merge(&before.group, &after.group, &now.group),
        omit: merge(&before.omit, &after.omit, &now.omit),
        hidden: merge(&before.hidden, &after.hidden, &now.hidden),
    }
}

fn merge_keys(before: &Properties, after: &Properties, now: &Properties) -> Properties {
    // Starting from `after` brings an erased key back to where it stood in the file.
    let mut merged = after.clone();
    for key in differing_keys(before, now).into_iter().filter(|key| before.get(key) == after.get(key)) {
        match now.get(key) {
            Some(text) => merged.set(key, text),
            None => _ = merged.remove(key),
        }
    }
    merged
}

fn merge_entity(before: &EntityRecord, after: &EntityRecord, now: &EntityRecord) -> EntityRecord {
    EntityRecord {
        order: merge(&before.order, &after.order, &now.order),
        properties: merge_keys(&before.properties, &after.properties, &now.properties),
        state: merge_state(before.state, after.state, now.state),
        ..after.clone()
    }
}

fn merge_part(before: &PartRecord, after: &PartRecord, now: &PartRecord) -> PartRecord {
    let (entity, order) = merge(&(before.entity, before.order), &(after.entity, after.order), &(now.entity, now.order));
    let state = merge_state(before.part.state(), after.part.state(), now.part.state());
    PartRecord { entity, order, part: merge(&before.part, &after.part, &now.part).with_state(state) }
}

fn merge_group(before: &GroupRecord, after: &GroupRecord, now: &GroupRecord) -> GroupRecord {
    let order = merge(&before.order, &after.order, &now.order);
    let (before, after, now) = (&before.group, &after.group, &now.group);
    let group = Group {
        kind: merge(&before.kind, &after.kind, &now.kind),
        name: merge(&before.name, &after.name, &now.name),
        state: merge_state(before.state, after.state, now.state),
        properties: merge_keys(&before.properties, &after.properties, &now.properties),
        ..after.clone()
    };
    GroupRecord { order, group }
}
