//! Gives entities another targetname, and has what named them follow.

use std::collections::HashSet;

use hammerite_map::files::fold;
use hammerite_map::{Entity, limits};

use super::{Command, KeyKind, linked};
use crate::{EntityId, PartData, PartKind, Refusal, names};

/// The connections and keys that named one of the entities follow it, unless another entity still has its old name. An
/// empty `name` removes the key.
pub fn rename(command: &mut Command, entities: &[EntityId], name: &str) -> Result<(), Refusal> {
    let (name, mut old_names) = (name.trim(), HashSet::new());
    if name.len() > limits::TEXT_BYTES {
        return Err("The text is too long".into());
    }
    for &entity in entities {
        old_names.extend(names::name_of(command.draft.keys(entity).ok_or("The entity is not in the map")?));
        command.draft.edit_entity(entity, |record| match name {
            "" => drop(record.properties.remove("targetname")),
            name => record.properties.set("targetname", name),
        });
    }
    if name.is_empty() || old_names.is_empty() {
        return Ok(());
    }
    // Their linked copies may have shared the old names.
    linked::update_copies(command, None)?;
    let (ids, draft, types) = (command.draft.entity_ids(), &mut command.draft, command.types);
    for name_in_use in ids.iter().filter_map(|&id| names::name_of(draft.keys(id)?)) {
        old_names.remove(&name_in_use);
    }
    let is_target_key = |classname: &str, key: &str| types.key_kind(classname, key) == Some(KeyKind::Target);
    for id in ids {
        let wires = draft.parts(id, PartKind::Connection);
        let connections = wires.iter().filter_map(|&wire| draft.part_data(wire)).collect();
        let mut edited =
            Entity { properties: draft.keys(id).cloned().unwrap_or_default(), connections, ..Entity::default() };
        let mut targets = names::targets(&mut edited, &is_target_key);
        targets.retain(|target| old_names.contains(&fold(target.trim())));
        if targets.is_empty() {
            continue;
        }
        targets.into_iter().for_each(|target| name.clone_into(target));
        draft.edit_entity(id, |record| record.properties = edited.properties);
        wires.into_iter().zip(edited.connections).for_each(|(wire, it)| draft.set_part(wire, it.into_part()));
    }
    Ok(())
}
