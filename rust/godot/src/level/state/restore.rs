//! Gives a level a state that was captured.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use hammerite_map::{Entity, Message};
use hammerite_state::identity::{self, Identity};
use hammerite_state::{EntityState, LevelState, PlayerState, Spawn};

use super::restore_entity::Restore;
use super::{Purpose, Reader, capture, place};
use crate::document::{keys, transfer};
use crate::engine::convert::text_of;
use crate::entity::{last_step, motion};
use crate::level::retire::retire;
use crate::level::spawner::{self, Source};
use crate::level::wiring::saved_state;
use crate::level::{BuiltEntity, Level};

/// Which of a level's entities each saved one is.
pub struct Matches<'a> {
    /// The index among the map's entities, by the id that the state uses.
    indices: HashMap<u32, usize>,
    missing: Vec<&'a Identity>,
}

impl<'a> Matches<'a> {
    /// It is refused if the state is of another map, and not of another version of this one.
    pub fn find(level: &Level, state: &'a LevelState) -> Result<Self, String> {
        let present = capture::identities(&level.nodes.map_entities());
        let mut matches = Self { indices: HashMap::new(), missing: Vec::new() };
        for (saved, found) in state.identities.iter().zip(identity::find(&state.identities, &present)) {
            match found {
                Some(index) => _ = matches.indices.insert(saved.id, present[index].id as usize),
                None => matches.missing.push(saved),
            }
        }
        // Any two maps have their worldspawn in common.
        let is_alike = matches.missing.len() <= matches.indices.len().saturating_sub(1);
        if !is_alike && state.map != level.context.store.trust().path {
            return Err(format!("it is of another map, {}", Message::quote(&state.map)));
        }
        Ok(matches)
    }

    /// The entities may have got new nodes since they were matched.
    pub fn into_reader(self, level: &Rc<Level>, purpose: Purpose) -> Reader {
        let (entities, path) = (level.nodes.map_entities(), level.context.store.trust().path.clone());
        for Identity { classname, name, position, .. } in self.missing {
            let name = if name.is_empty() { String::new() } else { format!(" {}", Message::quote(name)) };
            let at = level.context.space.map_position((*position).into()).round().to_array();
            let text = format!(
                "the saved {}{name} at {} is no longer in the map, so its state is dropped",
                Message::quote(classname),
                hammerite_map::format_numbers(&at)
            );
            level.context.add_warning_once(&Message::new(&path, 0, text).to_string());
        }
        let found = self.indices.into_iter().filter_map(|(id, index)| Some((id, entities.get(index)?.clone())));
        Reader::new(level.clone(), purpose, found.collect())
    }
}

/// Restores a level that has just been built or reset, and its `players`.
pub fn level(reader: &Reader, state: &LevelState, players: &[PlayerState]) {
    let level = &reader.level;
    let listed: HashSet<u32> = state.entities.iter().map(|entity| entity.id).collect();
    let blank = |identity: &Identity| EntityState { id: identity.id, ..EntityState::default() };
    let blanks: Vec<_> = state.identities.iter().filter(|it| !listed.contains(&it.id)).map(blank).collect();
    level.wiring.muted(|| level.spawner.remove(level, |_| true));
    entities(reader, &blanks.iter().chain(&state.entities).collect::<Vec<_>>(), players);
    saved_state::restore(&level.wiring, &state.io, reader);
    resume_physics(reader, state, players);
}

/// Tells physics where everything is, once the hooks have had their say, and puts the riders back on their movers.
fn resume_physics(reader: &Reader, state: &LevelState, players: &[PlayerState]) {
    let places: HashMap<_, _> =
        state.entities.iter().filter_map(|it| Some((reader.entity(it.id)?.id, &it.place))).collect();
    let mut characters = Vec::new();
    for built in reader.level.nodes.entities() {
        let Some(node) = built.host().and_then(|host| host.node_3d()) else { continue };
        let place = places.get(&built.id).filter(|place| place.is_possible());
        last_step::resume(&node, place.map(|place| place::velocity(place)).unwrap_or_default());
        if place.is_some_and(|place| place.is_on_floor) {
            characters.push(node);
        }
    }
    for node in characters.into_iter().chain(super::players::on_floor(reader, players)) {
        motion::find_floor(&node, true);
    }
}

/// No output fires meanwhile.
pub fn entities(reader: &Reader, states: &[&EntityState], players: &[PlayerState]) {
    let level = &reader.level;
    let states = || states.iter().take_while(|_| level.context.is_shown());
    let restore_each = |step: fn(&Restore, &EntityState)| {
        for (built, state) in states().filter_map(|state| Some((reader.entity(state.id)?, state))) {
            step(&Restore { reader, built: &built }, state);
        }
    };
    level.wiring.muted(|| {
        // Every node exists, or is gone, before any state refers to it.
        let spawn_count = level.nodes.spawn_count();
        for state in states() {
            make_or_free(reader, state);
        }
        // What those have spawned as they were made is in the state too, unless it has died.
        if level.nodes.spawn_count() != spawn_count {
            let restored = reader.ids();
            level.spawner.remove(level, |entity| !restored.contains(&entity.id));
        }
        restore_each(|restore, state| restore.detach(state));
        restore_each(|restore, state| restore.entity(state));
        super::players::restore_places(reader, players);
        // The hooks come last, so that a script can put right whatever follows from the rest.
        restore_each(|restore, state| restore.hooks(state));
        super::players::call_hooks(reader, players);
    });
}

fn make_or_free(reader: &Reader, state: &EntityState) {
    match (reader.entity(state.id), &state.spawn) {
        (Some(built), _) if state.is_dead => {
            if let Some(node) = built.host().and_then(|host| host.active_node()) {
                retire(&node);
            }
            if built.is_spawned {
                reader.remove_entity(state.id);
            }
        }
        (None, Some(saved)) if !state.is_dead => match spawn(reader, saved, state) {
            Ok(built) => reader.add_entity(state.id, built),
            Err(reason) => {
                let message =
                    Message::new(&reader.trust.path, 0, format!("a spawned entity is not restored: {reason}"));
                reader.level.context.add_warning_once(&message.to_string());
            }
        },
        _ => {}
    }
}

fn spawn(reader: &Reader, saved: &Spawn, state: &EntityState) -> Result<Rc<BuiltEntity>, String> {
    let (level, mut data) = (&reader.level, Entity::default());
    for (key, text) in &saved.keys {
        data.properties.set(key, text);
    }
    // A resource comes from the values, and text from the keys. Each is checked in its own way.
    let (schema, mut given) = (keys::schema(&data), Vec::new());
    for property in schema.properties.iter().filter(|property| property.is_resource()) {
        data.properties.remove(&property.key);
    }
    transfer::restrict(&mut data, &reader.trust);
    for (key, value) in &saved.values {
        let classes = schema.get(key).filter(|it| it.is_resource()).map_or("", |property| &property.hint_text);
        let value = reader.value(value, classes).ok().filter(|value| text_of(value).is_none() && !value.is_nil());
        given.extend(value.map(|value| (key.clone(), value)));
    }
    let entity = spawner::new_entity(level, &data, &given);
    let source = match &saved.scene {
        Some(path) => {
            Source::Scene(reader.loader.load(level, path, "PackedScene")?.try_cast().map_err(|_| "it has no scene")?)
        }
        None => Source::Classname,
    };
    level.spawner.spawn(level, entity, source, state.parent.as_ref().and_then(|parent| reader.node(parent)))
}
