//! Commands that add copies of objects: duplicating, pasting and placing a prefab.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use hammerite_map::{Entity, Group, GroupId, GroupKind, State, linked_groups};

use super::repeat::Repeatable;
use super::{Command, KeyKind, transforms};
use crate::names::{self, Renames};
use crate::selection::{Members, group_of};
use crate::{Draft, EntityId, Object, Part, Refusal};

/// Copies of objects, which are in no document. Each still names the group that its original was in.
#[derive(Clone, Default)]
pub struct Clipboard {
    /// Brushes and patches, each with the entity that it is to join. With `None` it joins the world.
    pub parts: Vec<(Part, Option<EntityId>)>,
    pub entities: Vec<Entity>,
    pub groups: Vec<Group>,
}

/// What a clipboard has become in a document.
pub struct Inserted {
    /// One for each of the clipboard's entities.
    pub entities: Vec<EntityId>,
    /// The objects that are in none of the clipboard's groups.
    pub outermost: Vec<Object>,
}

/// The entity with none of its brushes and patches in a group of their own.
pub fn without_part_groups(entity: &Entity) -> Entity {
    let mut entity = entity.clone();
    for brush in entity.brushes.iter_mut().filter(|brush| brush.state.group.is_some()) {
        Arc::make_mut(brush).state.group = None;
    }
    for patch in entity.patches.iter_mut().filter(|patch| patch.state.group.is_some()) {
        Arc::make_mut(patch).state.group = None;
    }
    entity
}

impl Clipboard {
    /// Its entities are in the order of the members'.
    pub fn copy(draft: &Draft, members: &Members) -> Self {
        let part = |&id| {
            let part = draft.part(id)?.part;
            let state = State { group: group_of(draft, Object::Part(id)), ..part.state() };
            Some((part.with_state(state), None))
        };
        // A layer is not copied, unless what it holds would then no longer be omitted.
        let groups = members.groups.iter().filter_map(|&id| draft.group(id));
        let groups = groups.filter(|group| group.kind == GroupKind::Group || group.state.omit);
        Self {
            parts: members.parts.iter().filter_map(part).collect(),
            entities: members
                .entities
                .iter()
                .filter_map(|&id| Some(without_part_groups(&*draft.entity(id)?)))
                .collect(),
            groups: groups.map(|group| Group { kind: GroupKind::Group, ..group.clone() }).collect(),
        }
    }

    /// Puts all of its objects in one new group, as a prefab is placed.
    pub fn grouped(mut self, name: &str) -> Self {
        let group = Group { id: 1, name: name.to_owned(), ..Group::default() };
        for (part, _) in &mut self.parts {
            *part = part.clone().with_state(State { group: Some(group.id), ..part.state() });
        }
        for entity in &mut self.entities {
            entity.state.group = Some(group.id);
        }
        Self { groups: vec![group], ..self }
    }

    /// Adds its objects as they are. Its own groups get new ids, and `outer_group` says what stands for any other.
    pub fn insert(self, draft: &mut Draft, outer_group: impl Fn(Option<GroupId>) -> Option<GroupId>) -> Inserted {
        let add = |group: &Group| (group.id, draft.add_group(Group { id: 0, ..group.clone() }));
        let new_ids: HashMap<GroupId, GroupId> = self.groups.iter().map(add).collect();
        let mut added: Vec<(Object, Option<GroupId>)> =
            self.groups.iter().map(|group| (Object::Group(new_ids[&group.id]), group.state.group)).collect();
        for (part, owner) in self.parts {
            let group = part.state().group;
            added.extend(owner.or(draft.world()).map(|owner| (Object::Part(draft.add_part(owner, part)), group)));
        }
        let entities: Vec<EntityId> = self.entities.iter().map(|entity| draft.add_entity(entity)).collect();
        added.extend(entities.iter().zip(&self.entities).map(|(&id, entity)| (Object::Entity(id), entity.state.group)));

        let mut outermost = Vec::new();
        for (object, former_group) in added {
            let inner = former_group.and_then(|id| new_ids.get(&id).copied());
            crate::groups::edit_state(draft, object, |state| state.group = inner.or_else(|| outer_group(former_group)));
            outermost.extend(inner.is_none().then_some(object));
        }
        crate::groups::repair(draft);
        Inserted { entities, outermost }
    }
}

/// Adds copies of the selection, moved by `offset`, and selects them. Returns each entity that was copied, with its copy.
pub fn duplicate(command: &mut Command, offset: DVec3) -> Result<Vec<(EntityId, EntityId)>, Refusal> {
    let members = command.selected()?;
    let mut clipboard = Clipboard::copy(&command.draft, &members);
    // A copy of a part of a brush entity stays in that entity.
    for ((_, owner), &original) in clipboard.parts.iter_mut().zip(&members.parts) {
        *owner = command.draft.owner(original);
    }
    for group in &mut clipboard.groups {
        group.set_locked(false);
    }
    let copies = add(command, clipboard, Renames::Wired, |group| group, offset)?;
    command.repeatable.push(Repeatable::Duplicate(offset));
    Ok(members.entities.into_iter().zip(copies).collect())
}

/// Adds the clipboard's objects to the layer for new objects, moved by `offset`, and selects them. Returns an id for
/// each of its entities.
pub fn paste(
    command: &mut Command,
    clipboard: Clipboard,
    renames: Renames,
    offset: DVec3,
) -> Result<Vec<EntityId>, Refusal> {
    let layer = command.layer()?;
    add(command, clipboard, renames, |_| layer, offset)
}

fn add(
    command: &mut Command,
    mut clipboard: Clipboard,
    renames: Renames,
    outer_group: impl Fn(Option<GroupId>) -> Option<GroupId>,
    offset: DVec3,
) -> Result<Vec<EntityId>, Refusal> {
    if clipboard.parts.is_empty() && clipboard.entities.is_empty() {
        return Err("There is nothing to place".into());
    }
    let (draft, types) = (&mut command.draft, command.types);
    let taken_names = names::in_map(draft);
    let is_target = |classname: &str, key: &str| types.key_kind(classname, key) == Some(KeyKind::Target);
    names::make_unique(&mut clipboard.entities, &taken_names, renames, is_target);
    let taken_links = draft.groups().into_iter().filter_map(Group::link_id).map(str::to_owned).collect();
    linked_groups::separate(&mut clipboard.groups, &taken_links);

    let Inserted { entities, outermost } = clipboard.insert(draft, outer_group);
    command.selection = outermost;
    transforms::apply(command, &command.selected()?, &DAffine3::from_translation(offset))?;
    Ok(entities)
}
