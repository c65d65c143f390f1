//! Commands for groups and layers, and for what is hidden, locked or omitted.

use std::collections::HashSet;

use hammerite_map::{Group, GroupId, GroupKind, limits};
use indexmap::IndexSet;

use super::Command;
use crate::groups::{ancestry, dissolve, edit_state, objects_where, state_of};
use crate::selection::{entity_of, exists, group_of};
use crate::{Draft, Object, Refusal};

/// A new value for something that the author sets on objects. Only a group can be locked or named.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Visible(bool),
    Omit(bool),
    Locked(bool),
    Name(String),
}

impl Setting {
    pub(super) fn prevents_selection(&self) -> bool {
        matches!(self, Self::Visible(false) | Self::Locked(true))
    }
}

/// Puts the selection in a new group, and selects that.
pub fn group(command: &mut Command, name: &str) -> Result<GroupId, Refusal> {
    let objects = groupable(command)?;
    let parent = objects.first().and_then(|&first| state_of(&command.draft, first)?.group);
    let id = command.draft.add_group(Group { name: name.to_owned(), ..Group::default() });
    move_objects(&mut command.draft, &[Object::Group(id)].into(), parent)?;
    move_objects(&mut command.draft, &objects, Some(id))?;
    command.select([Object::Group(id)]);
    Ok(id)
}

/// Dissolves the selected groups and layers, and selects what was in them.
pub fn ungroup(command: &mut Command) -> Result<(), Refusal> {
    command.selected()?;
    let group_id = |object: &Object| if let Object::Group(id) = *object { Some(id) } else { None };
    let ids: HashSet<GroupId> = command.selection.iter().filter_map(group_id).collect();
    if ids.is_empty() {
        return Err("No group is selected".into());
    }
    command.selection = objects_where(&command.draft, |state| state.group.is_some_and(|id| ids.contains(&id)));
    dissolve(&mut command.draft, ids);
    Ok(())
}

pub fn create_layer(command: &mut Command, name: &str) -> GroupId {
    command.draft.add_group(Group { kind: GroupKind::Layer, name: name.to_owned(), ..Group::default() })
}

/// Moves the selection into a group or a layer, or with `None` out of all of them.
pub fn move_to_group(command: &mut Command, group: Option<GroupId>) -> Result<(), Refusal> {
    if group.is_some_and(|id| command.draft.group(id).is_none()) {
        return Err("The group is not in the map".into());
    }
    let objects = groupable(command)?;
    move_objects(&mut command.draft, &objects, group)
}

/// The selection as objects that can join a group. A brush entity's parts stay together, as a `.map` needs.
fn groupable(command: &Command) -> Result<IndexSet<Object>, Refusal> {
    let (draft, world) = (&command.draft, command.world()?);
    let whole = |&object: &Object| match (object, entity_of(draft, object)) {
        (Object::Face(..), _) => None,
        (_, Some(entity)) if entity != world => Some(Object::Entity(entity)),
        (Object::Entity(_), _) => None,
        _ => Some(object),
    };
    let all: IndexSet<_> = command.selection.iter().filter(|&&it| exists(draft, it)).filter_map(whole).collect();
    if all.is_empty() { Err("No object is selected".into()) } else { Ok(all) }
}

fn move_objects(draft: &mut Draft, objects: &IndexSet<Object>, group: Option<GroupId>) -> Result<(), Refusal> {
    let outer: Vec<GroupId> = ancestry(draft, group).map(|group| group.id).collect();
    for &object in objects {
        if let Object::Group(id) = object {
            if draft.group(id).is_some_and(|group| group.kind == GroupKind::Layer) {
                return Err("A layer cannot be in a group".into());
            }
            if outer.contains(&id) {
                return Err("A group cannot be within itself".into());
            }
        }
        edit_state(draft, object, |state| state.group = group);
    }
    let is_too_deep = |group: &Group| ancestry(draft, Some(group.id)).count() >= limits::NESTING;
    if draft.groups().into_iter().any(is_too_deep) { Err("The groups are too deep".into()) } else { Ok(()) }
}

/// Gives `setting` to each of `objects`. What is hidden or locked by that leaves the selection.
pub fn set(command: &mut Command, objects: &[Object], setting: &Setting) -> Result<(), Refusal> {
    if objects.is_empty() {
        return Err("No object is given".into());
    }
    let draft = &mut command.draft;
    for &object in objects {
        match (object, setting) {
            (Object::Face(..), _) => return Err("A face goes with its brush".into()),
            (Object::Entity(id), _) if Some(id) == draft.world() => return Err("Worldspawn is always there".into()),
            (_, Setting::Visible(visible)) => edit_state(draft, object, |state| state.hidden = !visible),
            (_, Setting::Omit(omit)) => edit_state(draft, object, |state| state.omit = *omit),
            (Object::Group(id), Setting::Locked(locked)) => draft.edit_group(id, |group| group.set_locked(*locked)),
            (Object::Group(id), Setting::Name(name)) => draft.edit_group(id, |group| group.name.clone_from(name)),
            _ => return Err("The object cannot have that value".into()),
        }
    }
    if setting.prevents_selection() {
        let objects: HashSet<Object> = objects.iter().copied().collect();
        command.selection.retain(|&object| {
            let groups = ancestry(draft, group_of(draft, object)).map(|group| Object::Group(group.id));
            let entity = entity_of(draft, object).map(Object::Entity);
            !groups.chain(entity).chain([object]).any(|holder| objects.contains(&holder))
        });
    }
    Ok(())
}
