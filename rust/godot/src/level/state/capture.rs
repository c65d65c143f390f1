//! Reads the state of a level and of its entities.

use std::rc::Rc;

use godot::classes::node::ProcessMode;
use godot::prelude::*;
use hammerite_map::Message;
use hammerite_state::identity::Identity;
use hammerite_state::{ComponentState, EntityState, Fields, LevelState, Spawn, Value};

pub use super::writer::number;
use super::{Purpose, Writer, place};
use crate::engine::convert;
use crate::engine::script;
use crate::entity::{HammeriteEntityComponent, Host, motion};
use crate::level::wiring::saved_state;
use crate::level::{BuiltEntity, Level};

/// The identity of each entity of the map that has a node, or has had one. Its id is its index among all of the map's.
pub fn identities(entities: &[Rc<BuiltEntity>]) -> Vec<Identity> {
    let identity = |(entity, id): (&Rc<BuiltEntity>, u32)| {
        let position = entity.host()?.rest_transform().origin.to_array();
        Some(Identity { id, position, ..entity.identity.get()?.clone() })
    };
    entities.iter().zip(0..).filter_map(identity).collect()
}

/// Everything that a save holds of the level.
pub fn level(level: &Level) -> LevelState {
    let entities = level.nodes.entities();
    let ids = number(&entities);
    let writer = Writer::new(level, Purpose::Save, &ids);
    let states = entities.iter().filter_map(|built| entity(&writer, built));
    LevelState {
        map: level.context.store.trust().path.clone(),
        identities: identities(&entities),
        entities: states.filter(|state| !state.is_blank() && !(state.is_dead && state.spawn.is_some())).collect(),
        io: saved_state::save(&level.wiring, &writer),
        has_ticked: level.simulation.has_ticked(),
    }
}

/// `None` for an entity that has no node of its own.
pub fn entity(writer: &Writer, built: &BuiltEntity) -> Option<EntityState> {
    let (id, host, capture) = (writer.id(built.id)?, built.host()?, Capture { writer, built });
    let mut state = EntityState { id, spawn: built.is_spawned.then(|| capture.spawn()), ..EntityState::default() };
    state.modulation = capture.modulation(&host);
    let Some((node, parent)) = host.active_node().and_then(|node| Some((node.clone(), node.get_parent()?))) else {
        return Some(EntityState { is_dead: true, ..state });
    };
    if !writer.level.nodes.is_own_parent(&parent) {
        state.parent = writer.node(&parent);
    }
    if let Some(node) = host.node_3d() {
        // Where a spawned scene was put is in no key.
        let rest = Some(host.rest_transform()).filter(|_| !built.is_spawned);
        // A client's bodies follow the host's poses, and must not move by themselves.
        let has_velocity = writer.purpose == Purpose::Save && built.entity_type.factory.class.has_velocity();
        let velocity = if has_velocity { host.pause.velocity(&node) } else { Default::default() };
        state.place = place::capture(node.get_transform(), rest, velocity);
        state.place.is_on_floor = has_velocity && motion::is_on_floor(&node);
    }
    state.is_hidden = !host.is_visible_to_players();
    state.is_disabled = host.pause.process_mode(&node) == ProcessMode::DISABLED;
    state.overrides = capture.fields(host.overrides());

    let changes = host.built_variables.changes();
    let variables_of = |owner: InstanceId| {
        let own = changes.iter().filter(|change| change.owner == owner);
        capture.fields(own.map(|change| (convert::string(&change.name), change.value.clone())))
    };
    state.variables = variables_of(node.instance_id_unchecked());
    let own_state = capture.hook(&node);
    // What a script shares takes the place of its runtime properties, some of which only the host may need.
    if writer.purpose == Purpose::Save || own_state.is_none() {
        state.properties = capture.fields(host.runtime_properties());
    }
    state.state = own_state.unwrap_or_default();
    for component in host.components().into_iter().filter(Gd::is_instance_valid) {
        let (variables, definition) = (variables_of(component.instance_id_unchecked()), component.bind().definition());
        let own_state = capture.hook(&component.upcast()).unwrap_or_default();
        if let Some(definition) = definition.filter(|_| !variables.is_empty() || own_state != Value::Null) {
            state.components.push(ComponentState { tag: definition.tag.clone(), variables, state: own_state });
        }
    }
    Some(state)
}

/// Calls the script's hook. Returns `None` if it has none.
pub(super) fn hook(writer: &Writer, node: &Gd<Node>) -> Option<Result<Value, String>> {
    let result = script::hook(node, writer.purpose.capture_hook(), &[])?;
    Some(match result.get_type() {
        VariantType::DICTIONARY => writer.value(&result),
        _ => Err("it is not a Dictionary".to_owned()),
    })
}

struct Capture<'a> {
    writer: &'a Writer<'a>,
    built: &'a BuiltEntity,
}

impl Capture<'_> {
    fn checked(&self, name: &str, value: Result<Value, String>) -> Option<Value> {
        let warn = |reason: &String| {
            let (data, verb) = (self.built.data(), if self.writer.purpose == Purpose::Save { "saved" } else { "sent" });
            let message = data.message(data.line, format!("{} is not {verb}, as {reason}", Message::quote(name)));
            self.writer.level.context.add_warning_once(&message.to_string());
        };
        value.inspect_err(warn).ok()
    }

    fn fields(&self, values: impl IntoIterator<Item = (String, Variant)>) -> Fields {
        let field =
            |(name, value): (String, Variant)| self.checked(&name, self.writer.value(&value)).map(|it| (name, it));
        values.into_iter().filter_map(field).collect()
    }

    fn hook(&self, node: &Gd<Node>) -> Option<Value> {
        let result = hook(self.writer, node)?;
        let name = if result.is_err() { format!("{}()", self.writer.purpose.capture_hook()) } else { String::new() };
        self.checked(&name, result).or(Some(Value::Null))
    }

    fn spawn(&self) -> Spawn {
        let (definition, data) = (&self.built.entity_type.definition, self.built.data());
        let scene = definition.scene.as_ref().filter(|_| definition.is_spawned_scene);
        let given = self.built.entity.bind().values.clone();
        Spawn {
            keys: data.properties.iter().map(|(key, text)| (key.to_owned(), text.to_owned())).collect(),
            values: self.fields(given),
            scene: scene.map(|scene| scene.get_path().to_string()),
        }
    }

    /// A client works out for itself the modulation of a light that a component fades or flickers there.
    fn modulation(&self, host: &Host) -> Option<f32> {
        let modulation = self.writer.level.light.modulation(self.built.id).filter(|&modulation| modulation != 1.0)?;
        let is_left_to_client = self.writer.purpose == Purpose::Share && is_modulated_on_clients(host);
        (!is_left_to_client).then_some(modulation)
    }
}

pub(super) fn is_modulated_on_clients(host: &Host) -> bool {
    host.components().iter().any(HammeriteEntityComponent::runs_on_clients)
}
