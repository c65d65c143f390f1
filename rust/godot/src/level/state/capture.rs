//! Reads the state of a level and of its entities.

use std::rc::Rc;

use godot::classes::node::ProcessMode;
use godot::prelude::*;
use hammerite_map::Message;
use hammerite_state::identity::Identity;
use hammerite_state::{Attachment, ComponentState, EntityState, Fields, LevelState, Spawn, Value};

pub use super::writer::number;
use super::{Purpose, Writer, overlaps, place, resources};
use crate::document::keys;
use crate::engine::script;
use crate::entity::{HammeriteEntityComponent, Host, last_step, motion};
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
    let states = states.filter(|state| !(state.is_blank() || (state.is_dead && state.spawn.is_some())));
    LevelState {
        map: level.context.store.trust().path.clone(),
        identities: identities(&entities),
        entities: overlaps::looking_ahead(level, || states.collect()),
        io: saved_state::save(&level.wiring, &writer),
        has_ticked: level.simulation.has_ticked(),
        play: Some(level.play().to_saved()),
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
    state.attachment = writer.level.attachments.change_of(built.id).map(|(parent, offset)| Attachment {
        parent: parent.and_then(|parent| writer.node(&parent)),
        offset: place::capture(offset, Some(Transform3D::IDENTITY), Default::default()),
    });
    if let Some(node) = host.node_3d() {
        // Where a spawned scene was put is in no key.
        let rest = Some(host.rest_transform()).filter(|_| !built.is_spawned);
        // A client's bodies follow the host's poses, and must not move by themselves.
        let (is_saved, class) = (writer.purpose == Purpose::Save, built.entity_type.factory.class);
        let has_velocity = is_saved && (class.has_velocity() || host.is_actor());
        let velocity = match has_velocity.then(|| host.pause.velocity(&node)).filter(|it| *it != Default::default()) {
            None if is_saved && (class.moves() || host.is_actor()) => last_step::mover_velocity(&node),
            velocity => velocity.unwrap_or_default(),
        };
        state.place = place::capture(node.get_transform(), rest, velocity);
        state.place.is_on_floor = has_velocity && motion::is_on_floor(&node);
    }
    let as_built = host.built_state();
    state.is_hidden = Some(!host.is_visible_to_players()).filter(|&is_hidden| is_hidden != as_built.is_hidden);
    state.is_disabled = host.pause.process_mode(&node) == ProcessMode::DISABLED;
    state.overrides = capture.keys(host.overrides());

    let changes = as_built.variables.changes();
    let variables_of = |owner: InstanceId| {
        let own = changes.iter().filter(|change| change.owner == owner);
        let class_of = |name: &str| as_built.variables.find(owner, name).map(|(_, variable)| variable.class.clone());
        capture.fields(own.map(|change| (change.name.clone(), change.value.clone())), class_of)
    };
    state.variables = variables_of(node.instance_id_unchecked());
    let own_state = capture.hook(&node);
    // What a script shares takes the place of its runtime properties, some of which only the host may need.
    if writer.purpose == Purpose::Save || own_state.is_none() {
        let changed =
            host.runtime_properties().into_iter().filter(|(key, value)| as_built.property(key) != Some(value));
        state.properties = capture.fields(changed, |_| None);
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

    /// `class_of` gives the classes of the resources that a field may hold.
    fn fields(
        &self,
        values: impl IntoIterator<Item = (String, Variant)>,
        class_of: impl Fn(&str) -> Option<String>,
    ) -> Fields {
        let field = |(name, value): (String, Variant)| {
            let saved = self.writer.value_of(&value, &class_of(&name).unwrap_or_default());
            self.checked(&name, saved).map(|saved| (name, saved))
        };
        values.into_iter().filter_map(field).collect()
    }

    fn keys(&self, values: Vec<(String, Variant)>) -> Fields {
        let schema = &self.built.entity_type.schema;
        self.fields(values, |key| schema.get(key).filter(|it| it.is_resource()).map(|it| it.hint_text.clone()))
    }

    fn hook(&self, node: &Gd<Node>) -> Option<Value> {
        let result = hook(self.writer, node)?;
        let name = if result.is_err() { format!("{}()", self.writer.purpose.capture_hook()) } else { String::new() };
        self.checked(&name, result).or(Some(Value::Null))
    }

    fn spawn(&self) -> Spawn {
        let (definition, data) = (&self.built.entity_type.definition, self.built.data());
        let scene = definition.scene.as_ref().filter(|_| definition.is_spawned_scene);
        let mut given = self.built.entity.bind().values.clone();
        // A resource whose path was given as text is saved like one that was given itself.
        for property in self.built.entity_type.schema.properties.iter().filter(|property| property.is_resource()) {
            given.retain(|(key, _)| !key.eq_ignore_ascii_case(&property.key));
            given.extend(keys::read(&self.built.entity, property).0.map(|value| (property.key.clone(), value)));
        }
        Spawn {
            keys: data.properties.iter().map(|(key, text)| (key.to_owned(), text.to_owned())).collect(),
            values: self.keys(given),
            scene: scene.map(|scene| resources::note_used(self.writer.level, &scene.clone().upcast(), "PackedScene")),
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
