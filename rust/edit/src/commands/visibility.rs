//! Commands that hide, show and lock many objects at once.

use std::collections::HashSet;

use hammerite_map::{GroupStates, Properties};

use super::Command;
use super::groups::Setting;
use crate::groups::{edit_state, objects_where};
use crate::locks::{self, ClassKey};
use crate::selection::{self, Members};
use crate::{Filter, Object, Refusal, Scene};

const EVERYTHING_SHOWN: Filter = Filter { tools: true, points: true, locked: true };

fn edit_world(command: &mut Command, edit: impl FnOnce(&mut Properties)) -> Result<(), Refusal> {
    command.draft.edit_entity(command.world()?, |record| edit(&mut record.properties));
    Ok(())
}

/// Shows every entity, brush, patch, group and layer that is hidden.
pub fn show_all(command: &mut Command) -> Result<(), Refusal> {
    let hidden = objects_where(&command.draft, |state| state.hidden);
    let world = command.draft.base().entities().next();
    if hidden.is_empty() && !world.is_some_and(|(_, world)| GroupStates::default_layer(world).hidden) {
        return Err("Nothing is hidden".into());
    }
    for object in hidden {
        edit_state(&mut command.draft, object, |state| state.hidden = false);
    }
    edit_world(command, |world| GroupStates::set_default_layer_hidden(world, false))
}

/// Hides everything but the selection. A group or an entity that has no part in it is hidden as a whole.
pub fn isolate(command: &mut Command, scene: &Scene) -> Result<(), Refusal> {
    let (members, draft) = (Members::of(&command.draft, &command.selection), &mut command.draft);
    let kept: HashSet<Object> = scene.items_of(draft.base(), &members).iter().map(|(item, _)| item.object).collect();
    if kept.is_empty() {
        return Err("No object is selected".into());
    }
    let holders: HashSet<Object> = kept.iter().flat_map(|&object| selection::click_targets(draft, object)).collect();
    let others = scene.objects(EVERYTHING_SHOWN, |item| !kept.contains(&item.object));
    if others.is_empty() {
        return Err("Everything else is hidden already".into());
    }
    for object in others {
        if let Some(whole) = selection::click_targets(draft, object).into_iter().find(|it| !holders.contains(it)) {
            edit_state(draft, whole, |state| state.hidden = true);
        }
    }
    Ok(())
}

/// Shows, hides, locks or unlocks the layer that holds whatever is in no other.
pub fn set_default_layer(command: &mut Command, setting: &Setting) -> Result<(), Refusal> {
    match *setting {
        Setting::Visible(visible) => {
            edit_world(command, |world| GroupStates::set_default_layer_hidden(world, !visible))?
        }
        Setting::Locked(locked) => edit_world(command, |world| GroupStates::set_default_layer_locked(world, locked))?,
        _ => return Err("The default layer cannot have that value".into()),
    }
    if setting.prevents_selection() {
        let draft = &command.draft;
        command.selection.retain(|&object| {
            let own = if let Object::Group(id) = object { Some(id) } else { selection::group_of(draft, object) };
            crate::groups::ancestry(draft, own).any(|group| group.kind != hammerite_map::GroupKind::Group)
        });
    }
    Ok(())
}

/// Gives `setting` to every entity of the class. A lock also holds for those that are added later.
pub fn set_class(command: &mut Command, classname: &str, setting: &Setting) -> Result<(), Refusal> {
    let (class, document) = (ClassKey::of(classname), command.draft.base());
    let of_class = document.entities().skip(1).filter(|(_, entity)| ClassKey::of(entity.classname()) == class);
    let entities: Vec<Object> = of_class.map(|(id, _)| Object::Entity(id)).collect();
    match *setting {
        Setting::Locked(true) | Setting::Visible(_) | Setting::Omit(_) if entities.is_empty() => {
            Err("No entity has that class".into())
        }
        Setting::Locked(locked) => {
            let (draft, entities) = (&command.draft, HashSet::<Object>::from_iter(entities));
            let is_of_class =
                |object| selection::entity_of(draft, object).is_some_and(|id| entities.contains(&Object::Entity(id)));
            command.selection.retain(|&object| !(locked && is_of_class(object)));
            edit_world(command, |world| locks::set_class_locked(world, classname.trim(), locked))
        }
        _ => super::groups::set(command, &entities, setting),
    }
}
