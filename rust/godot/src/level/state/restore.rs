//! Gives a level and its entities a state that was captured.

use std::collections::HashMap;
use std::rc::Rc;

use godot::classes::node::ProcessMode;
use godot::prelude::*;
use hammerite_map::{Entity, Message};
use hammerite_state::identity::{self, Identity};
use hammerite_state::{EntityState, Fields, LevelState, Spawn, Value};

use super::{Purpose, Reader, capture, place};
use crate::document::transfer;
use crate::engine::convert::{self, alive, text_of};
use crate::engine::script;
use crate::entity::{Host, motion};
use crate::level::retire::retire;
use crate::level::spawner::{self, Source};
use crate::level::wiring::saved_state;
use crate::level::{BuiltEntity, Level};
use crate::types::{KeyMark, Property, Schema};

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

/// Restores a level that has just been built or reset.
pub fn level(reader: &Reader, state: &LevelState) {
    let level = &reader.level;
    let listed: HashMap<u32, &EntityState> = state.entities.iter().map(|entity| (entity.id, entity)).collect();
    let blank = |identity: &Identity| EntityState { id: identity.id, ..EntityState::default() };
    let blanks: Vec<_> = state.identities.iter().filter(|it| !listed.contains_key(&it.id)).map(blank).collect();
    entities(reader, &blanks.iter().chain(&state.entities).collect::<Vec<_>>());
    saved_state::restore(&level.wiring, &state.io, reader);
}

/// No output fires meanwhile.
pub fn entities(reader: &Reader, states: &[&EntityState]) {
    let level = &reader.level;
    let states = || states.iter().take_while(|_| level.context.is_shown());
    level.wiring.muted(|| {
        // Every node exists, or is gone, before any state refers to it.
        for state in states() {
            make_or_free(reader, state);
        }
        for state in states() {
            if let Some(built) = reader.entity(state.id) {
                Restore { reader, built: &built }.entity(state);
            }
        }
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
    // A resource that the level's own keys name is given as a value, and so need not pass the check of the rest.
    let is_own = |text: &str| text.contains("://") && reader.own_resource(text).is_some();
    let (own, others): (Vec<_>, Vec<_>) = saved.keys.iter().partition(|(_, text)| is_own(text));
    for (key, text) in others {
        data.properties.set(key, text);
    }
    transfer::restrict(&mut data, &reader.trust);
    let own = own.into_iter().filter_map(|(key, path)| Some((key.clone(), reader.own_resource(path)?.to_variant())));
    // Text and resources are read from the keys, which have been checked.
    let is_plain = |value: &Variant| text_of(value).is_none() && convert::object_of::<Resource>(value).is_none();
    let given = saved.values.iter().filter(|(_, value)| !matches!(value, Value::Resource(_)));
    let given = given.filter_map(|(key, value)| Some((key.clone(), reader.value(value, "").ok().filter(is_plain)?)));
    let entity = spawner::new_entity(level, &data, &own.chain(given).collect::<Vec<_>>());
    let source = match &saved.scene {
        Some(path) => Source::Scene(reader.resource(path, "PackedScene")?.try_cast().map_err(|_| "it has no scene")?),
        None => Source::Classname,
    };
    level.spawner.spawn(level, entity, source, state.parent.as_ref().and_then(|parent| reader.node(parent)))
}

/// Calls the script's hook, if there is a state for it.
pub(super) fn hook(reader: &Reader, node: &Gd<Node>, state: &Value) -> Result<(), String> {
    if matches!(state, Value::Dictionary(..)) {
        script::hook(node, reader.purpose.restore_hook(), &[reader.value(state, "")?]);
    }
    Ok(())
}

struct Restore<'a> {
    reader: &'a Reader,
    built: &'a BuiltEntity,
}

impl Restore<'_> {
    /// The hooks come last, so that a script can put right whatever follows from the rest.
    fn entity(&self, state: &EntityState) {
        let Some(host) = self.built.host() else { return };
        if host.active_node().is_some() {
            self.overrides(&host, &state.overrides);
            self.variables(&host, state);
            self.properties(&host, &state.properties);
            self.parent(&host, state);
            self.visibility(&host, state);
            self.place(&host, state);
            self.hooks(&host, state);
        }
        if self.reader.purpose == Purpose::Save || !capture::is_modulated_on_clients(&host) {
            let (light, modulation) = (&self.reader.level.light, state.modulation.unwrap_or(1.0));
            if light.modulation(self.built.id).is_some_and(|present| present != modulation) {
                light.modulate(self.built.id, modulation.into());
            }
        }
    }

    fn checked<T>(&self, name: &str, outcome: Result<T, String>) -> Option<T> {
        let warn = |reason: &String| {
            let data = self.built.data();
            let message = data.message(data.line, format!("{} is not restored: {reason}", Message::quote(name)));
            self.reader.level.context.add_warning_once(&message.to_string());
        };
        outcome.inspect_err(warn).ok()
    }

    /// The entity would use a path of a file or of a node with the map's trust.
    fn check_text(&self, property: Option<&Property>, value: Variant) -> Result<Variant, String> {
        match (property, text_of(&value).filter(|text| !text.trim().is_empty())) {
            (Some(property), Some(path)) if property.is_file() => self.reader.trust.file(&path).map(|_| value),
            (Some(property), Some(target)) if property.mark == KeyMark::Target && target.trim().starts_with('/') => {
                Err("it names a node outside the level".to_owned())
            }
            _ => Ok(value),
        }
    }

    fn overrides(&self, host: &Host, overrides: &Fields) {
        let present = host.overrides();
        for (key, saved) in overrides {
            let property = self.built.entity_type.schema.get(key);
            let wanted = property.map_or(VariantType::NIL, |property| property.variant_type);
            let classes = property.filter(|property| property.is_resource()).map_or("", |property| &property.hint_text);
            let value = self.reader.value_for(saved, wanted, classes, &Variant::nil());
            let value = self.checked(key, value.and_then(|value| self.check_text(property, value)));
            if let Some(value) = value.filter(|value| !present.iter().any(|it| it.0 == *key && it.1 == *value)) {
                host.override_value(&key.into(), &value);
            }
        }
    }

    fn variables(&self, host: &Host, state: &EntityState) {
        let mut owners = Vec::from_iter(host.node().map(|node| (node, None, &state.variables)));
        for saved in &state.components {
            let Some(component) = host.component(&saved.tag) else { continue };
            let definition = component.bind().definition();
            owners.push((component.upcast(), definition, &saved.variables));
        }
        host.built_variables.restore(|change| {
            let own = owners.iter().filter(|(node, ..)| node.instance_id_unchecked() == change.owner);
            own.flat_map(|(.., variables)| variables.iter()).any(|(name, _)| change.name == name.as_str())
        });
        for (owner, component, variables) in &owners {
            let schema = component.as_ref().map_or(&*self.built.entity_type.schema, |component| &component.schema);
            for (name, saved) in *variables {
                self.checked(name, self.variable(owner, schema, name, saved));
            }
        }
    }

    /// Only a variable that the script exports is set.
    fn variable(&self, owner: &Gd<Node>, schema: &Schema, name: &str, saved: &Value) -> Result<(), String> {
        let variable =
            schema.exported.iter().find(|it| it.name == name).ok_or("the script exports no such variable")?;
        let present = alive(owner).and_then(|owner| script::nested(|| owner.get(&variable.name))).unwrap_or_default();
        let classes = if variable.variant_type == VariantType::OBJECT { &variable.class } else { "" };
        let value = self.reader.value_for(saved, variable.variant_type, classes, &present)?;
        let property = schema.properties.iter().find(|property| property.variable.as_ref() == Some(&variable.name));
        let value = self.check_text(property, value)?;
        if let Some(owner) = alive(owner).filter(|_| value != present) {
            script::set(owner, &variable.name, &value);
        }
        Ok(())
    }

    /// Only a property that the script lists is set.
    fn properties(&self, host: &Host, properties: &Fields) {
        let listed = if properties.is_empty() { Vec::new() } else { host.runtime_properties() };
        for (key, saved) in properties {
            let Some((_, present)) = listed.iter().find(|(name, _)| name == key) else {
                self.checked::<()>(key, Err("the script has no such runtime property".to_owned()));
                continue;
            };
            // A property has no declared type, so one that holds a number or a node may come to hold another kind.
            let wanted = match (present.get_type(), saved) {
                (VariantType::INT, Value::Float(_)) | (_, Value::Null) => VariantType::NIL,
                (present, _) => present,
            };
            let value = self.checked(key, self.reader.value_for(saved, wanted, "", present));
            if let Some(value) = value.filter(|value| value != present) {
                host.set_runtime_property(&key.into(), value);
            }
        }
    }

    fn parent(&self, host: &Host, state: &EntityState) {
        let (Some(mut node), level) = (host.active_node(), &self.reader.level) else { return };
        let present = node.get_parent();
        let wanted = match &state.parent {
            Some(parent) => self.reader.node(parent),
            None if present.as_ref().is_some_and(|parent| level.nodes.is_own_parent(parent)) => None,
            None => level.context.root().map(Gd::upcast),
        };
        let is_possible = |parent: &Gd<Node>| *parent != node && !node.is_ancestor_of(parent);
        match wanted.filter(|wanted| Some(wanted) != present.as_ref() && is_possible(wanted)) {
            Some(parent) if present.is_some() => node.reparent_ex(&parent).keep_global_transform(false).done(),
            Some(mut parent) => parent.add_child(&node),
            None => {}
        }
    }

    fn visibility(&self, host: &Host, state: &EntityState) {
        let Some(node) = host.active_node() else { return };
        let is_disabled = host.pause.process_mode(&node) == ProcessMode::DISABLED;
        if (!host.is_visible_to_players(), is_disabled) != (state.is_hidden, state.is_disabled) {
            self.reader.level.wiring.set_shown(node, !state.is_hidden, !state.is_disabled);
        }
    }

    fn place(&self, host: &Host, state: &EntityState) {
        let Some(mut node) = host.active_node_3d() else { return };
        let transform = place::transform(&state.place, host.rest_transform());
        let Some(transform) = self.checked("origin", transform.ok_or("no body can be there".to_owned())) else {
            return;
        };
        if node.get_transform() != transform {
            node.set_transform(transform);
        }
        host.pause.set_velocity(&node, place::velocity(&state.place));
        if let Some(node) = host.active_node_3d().filter(|_| host.is_actor() && self.reader.purpose == Purpose::Save) {
            motion::find_floor(&node, state.place.is_on_floor);
        }
    }

    fn hooks(&self, host: &Host, state: &EntityState) {
        let components = state.components.iter().filter_map(|it| Some((host.component(&it.tag)?.upcast(), &it.state)));
        for (node, saved) in host.node().map(|node| (node, &state.state)).into_iter().chain(components) {
            if let Err(reason) = hook(self.reader, &node, saved) {
                self.checked::<()>(&format!("{}()", self.reader.purpose.restore_hook()), Err(reason));
            }
        }
    }
}

/// Tells physics that every node is now where it is, without having moved there.
pub fn finish_jumps(level: &Level) {
    for node in level.nodes.hosts().filter_map(|host| host.node_3d()) {
        motion::finish_jump(&node);
    }
}
