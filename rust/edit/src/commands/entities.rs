//! Commands that make, delete, configure and connect entities.

use std::sync::Arc;

use glam::DVec3;
use hammerite_map::{Brush, Connection, Dialect, Entity, Message, Properties, State, limits};
use indexmap::IndexSet;

use super::Command;
use crate::selection::{self, Members};
use crate::{Draft, EntityId, Object, PartData, PartId, PartKind, Refusal, groups};

/// A new value for one field of a connection.
#[derive(Clone, Debug)]
pub enum ConnectionField {
    Output(String),
    Target(String),
    Input(String),
    Parameter(String),
    /// Seconds.
    Delay(f64),
    Times(i64),
}

/// An entity of the class, unless that cannot be made with brushes or without them.
fn new_entity(command: &Command, classname: &str, has_brushes: bool) -> Result<Entity, Refusal> {
    let entity = Entity::new(classname.trim());
    match command.types.is_brush_class(entity.classname()) {
        _ if entity.classname().is_empty() => Err("An entity needs a classname".into()),
        _ if entity.is("worldspawn") => Err("The map has its worldspawn".into()),
        Some(true) if !has_brushes => Err("That class is made of brushes: select some first".into()),
        Some(false) if has_brushes => Err("That class is a point entity, and has no brushes".into()),
        _ => Ok(entity),
    }
}

/// Adds a point entity that has `keys`, and selects it.
pub fn create_point_entity(
    command: &mut Command,
    classname: &str,
    origin: DVec3,
    keys: &[(String, String)],
) -> Result<EntityId, Refusal> {
    let mut entity = new_entity(command, classname, false)?;
    entity.state.group = command.layer()?;
    entity.properties.set_numbers("origin", &origin.to_array());
    for (key, value) in keys {
        entity.properties.set(key, value);
    }
    entity.origin().ok_or(Refusal::TooFar)?;
    let id = command.draft.add_entity(&entity);
    command.select([Object::Entity(id)]);
    Ok(id)
}

/// Makes one brush entity of the selected brushes and patches, and selects it. If a brush entity is among them, the
/// rest join it.
pub fn create_brush_entity(command: &mut Command, classname: &str) -> Result<EntityId, Refusal> {
    let (members, mut entity) = (command.selected()?, new_entity(command, classname, true)?);
    let first = *members.geometry(&command.draft).first().ok_or("No brush is selected")?;
    let id = match entity_to_join(&command.draft, &members, entity.classname()) {
        Some(id) => {
            merge_into(&mut command.draft, id, &members, entity.classname())?;
            id
        }
        None => {
            entity.state.group = selection::group_of(&command.draft, Object::Part(first));
            command.draft.add_entity(&entity)
        }
    };
    join(command, &members, id);
    Ok(id)
}

/// Gives the selected brushes and patches to a brush entity, and selects it. It keeps its keys and connections.
pub fn move_to_entity(command: &mut Command, entity: EntityId) -> Result<(), Refusal> {
    if Some(entity) == command.draft.world() {
        return move_to_world(command);
    }
    if !command.draft.has_geometry(entity) {
        return Err("The entity is not made of brushes".into());
    }
    let members = command.selected()?;
    if members.geometry(&command.draft).iter().all(|&part| command.draft.owner(part) == Some(entity)) {
        return Err("No brush of another entity is selected".into());
    }
    join(command, &members, entity);
    Ok(())
}

fn join(command: &mut Command, members: &Members, entity: EntityId) {
    let parts = members.geometry(&command.draft);
    move_geometry(command, members, entity, |_, own| State { group: None, ..own });
    paint_if_trigger(command, entity, parts);
    command.select([Object::Entity(entity)]);
}

/// Gives those of `parts` that are brushes the trigger texture, if `entity` is a trigger. An origin brush stays one.
fn paint_if_trigger(command: &mut Command, entity: EntityId, parts: Vec<PartId>) {
    let draft = &mut command.draft;
    if !draft.keys(entity).and_then(|keys| keys.get("classname")).is_some_and(|it| command.types.is_trigger(it)) {
        return;
    }
    let texture = match draft.base().dialect() {
        Dialect::Quake | Dialect::Quake2 => "trigger",
        Dialect::Quake3 => "common/trigger",
        Dialect::Source => "tools/toolstrigger",
    };
    for id in parts {
        if let Some(mut brush) = draft.part_data::<Arc<Brush>>(id).filter(|brush| !brush.marks_origin()) {
            Arc::make_mut(&mut brush).faces.iter_mut().for_each(|face| face.texture = texture.into());
            draft.set_part(id, brush.into_part());
        }
    }
}

/// The selected entity that the rest of the selection is to join. One of `classname` is preferred.
fn entity_to_join(draft: &Draft, members: &Members, classname: &str) -> Option<EntityId> {
    let whole: Vec<EntityId> = members.entities.iter().copied().filter(|&id| draft.has_geometry(id)).collect();
    let in_part: IndexSet<EntityId> = members.parts.iter().filter_map(|&part| draft.owner(part)).collect();
    // Some of one entity's brushes, with nothing else, are to be split off from it.
    let is_split = whole.is_empty() && in_part.len() == 1;
    let mut candidates = whole.iter().chain(in_part.iter().filter(|_| !is_split)).copied();
    let has_class = |id: &EntityId| draft.entity(*id).is_some_and(|entity| entity.is(classname));
    candidates.find(has_class).or(whole.first().copied())
}

/// Gives `entity` the class, and the keys and connections of the other brush entities that are wholly selected.
fn merge_into(draft: &mut Draft, entity: EntityId, members: &Members, classname: &str) -> Result<(), Refusal> {
    let mut keys = draft.keys(entity).cloned().unwrap_or_default();
    keys.set("classname", classname);
    for &other in &members.entities {
        if other == entity || !draft.has_geometry(other) {
            continue;
        }
        let is_shared = |key: &str| !["classname", "origin"].iter().any(|own| key.eq_ignore_ascii_case(own));
        for (key, text) in draft.keys(other).into_iter().flat_map(Properties::iter).filter(|(key, _)| is_shared(key)) {
            if keys.get(key).is_some_and(|own| own != text) {
                let key = Message::quote(key);
                return Err(format!("The selected entities differ in {key}, so they are not merged").into());
            }
            keys.set(key, text);
        }
        for connection in draft.parts(other, PartKind::Connection) {
            draft.move_part(connection, entity);
        }
    }
    draft.edit_entity(entity, |record| record.properties = keys);
    Ok(())
}

/// Moves the members' brushes and patches to `owner`, and returns those that were not already its own. `new_state`
/// takes the state of a part's former entity and the part's own.
fn move_geometry(
    command: &mut Command,
    members: &Members,
    owner: EntityId,
    new_state: impl Fn(State, State) -> State,
) -> Vec<PartId> {
    let (draft, mut moved, mut former_owners) = (&mut command.draft, Vec::new(), Vec::new());
    for part in members.geometry(draft) {
        let Some(former) = draft.owner(part).filter(|&former| former != owner) else { continue };
        let outer = draft.entity_state(former).unwrap_or_default();
        draft.edit_part_state(part, |state| *state = new_state(outer, *state));
        draft.move_part(part, owner);
        moved.push(part);
        former_owners.push(former);
    }
    command.remove_if_empty(former_owners);
    moved
}

/// Gives the selected brushes and patches to worldspawn, and selects them.
pub fn move_to_world(command: &mut Command) -> Result<(), Refusal> {
    let (members, world) = (command.selected()?, command.world()?);
    let moved = move_geometry(command, &members, world, |outer, own| own.within(outer));
    if moved.is_empty() {
        return Err("No brush entity is selected".into());
    }
    command.select(moved.into_iter().map(Object::Part));
    Ok(())
}

/// Deletes the selection. A group goes with all that is in it.
pub fn delete(command: &mut Command) -> Result<(), Refusal> {
    let members = command.selected()?;
    for part in members.parts {
        command.draft.remove_part(part);
    }
    for entity in members.entities {
        command.draft.remove_entity(entity);
    }
    groups::dissolve(&mut command.draft, members.groups);
    Ok(())
}

/// Sets `key` on the entities of `objects`. `text_for` gives each one's text, or `None` to erase the key.
pub fn set_key(
    command: &mut Command,
    objects: &[Object],
    key: &str,
    mut text_for: impl FnMut(EntityId, &Entity) -> Result<Option<String>, Refusal>,
) -> Result<(), Refusal> {
    let entities = selection::entities(&command.draft, objects);
    match key {
        _ if entities.is_empty() => return Err("No entity is selected".into()),
        "" => return Err("A key needs a name".into()),
        _ if key.to_ascii_lowercase().starts_with("out.") => return Err("Add a connection as an output".into()),
        _ => {}
    }
    for id in entities {
        let Some(entity) = command.draft.entity(id) else { continue };
        let text = text_for(id, &entity)?;
        if key.len().max(text.as_ref().map_or(0, String::len)) > limits::TEXT_BYTES {
            return Err("The text is too long".into());
        }
        if key.eq_ignore_ascii_case("classname") {
            if Some(id) == command.draft.world() {
                return Err("Worldspawn keeps its classname".into());
            }
            new_entity(command, text.as_deref().unwrap_or_default(), entity.has_geometry())?;
        }
        command.draft.edit_entity(id, |record| match text {
            Some(text) => record.properties.set(key, text),
            None => _ = record.properties.remove(key),
        });
        if key.eq_ignore_ascii_case("classname") && !command.types.is_trigger(entity.classname()) {
            paint_if_trigger(command, id, command.draft.geometry(id));
        }
    }
    Ok(())
}

pub fn create_connection(
    command: &mut Command,
    entity: EntityId,
    [output, target, input]: [&str; 3],
) -> Result<PartId, Refusal> {
    let [output, target, input] = [output, target, input].map(|text| text.trim().to_owned());
    if output.is_empty() {
        return Err("A connection needs an output".into());
    }
    if !command.draft.has_entity(entity) {
        return Err("The entity is not in the map".into());
    }
    Ok(command.draft.add_part(entity, Connection { output, target, input, ..Connection::default() }.into_part()))
}

fn connection(command: &Command, id: PartId) -> Result<Connection, Refusal> {
    command.draft.part_data(id).ok_or_else(|| "The connection is not in the map".into())
}

pub fn edit_connection(command: &mut Command, id: PartId, field: ConnectionField) -> Result<(), Refusal> {
    let mut connection = connection(command, id)?;
    match field {
        ConnectionField::Output(text) if !text.trim().is_empty() => connection.output = text.trim().to_owned(),
        ConnectionField::Target(text) => connection.target = text.trim().to_owned(),
        ConnectionField::Input(text) => connection.input = text.trim().to_owned(),
        ConnectionField::Parameter(text) => connection.parameter = text,
        ConnectionField::Delay(seconds) if (0.0..f64::INFINITY).contains(&seconds) => connection.delay = seconds,
        ConnectionField::Times(times) => connection.times = times,
        ConnectionField::Output(_) | ConnectionField::Delay(_) => {
            return Err("A connection cannot have that value".into());
        }
    }
    command.draft.set_part(id, connection.into_part());
    Ok(())
}

pub fn delete_connection(command: &mut Command, id: PartId) -> Result<(), Refusal> {
    connection(command, id)?;
    command.draft.remove_part(id);
    Ok(())
}
