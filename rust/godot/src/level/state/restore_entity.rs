//! Gives one entity its state.

use godot::classes::node::ProcessMode;
use godot::prelude::*;
use hammerite_map::Message;
use hammerite_state::{EntityState, Fields, Value};

use super::{Purpose, Reader, capture, place};
use crate::engine::convert::{alive, text_of};
use crate::engine::script;
use crate::entity::{Host, motion};
use crate::level::BuiltEntity;
use crate::types::{Exported, KeyMark, Property, Schema};

/// Calls the script's hook, if there is a state for it.
pub(super) fn hook(reader: &Reader, node: &Gd<Node>, state: &Value) -> Result<(), String> {
    if matches!(state, Value::Dictionary(..)) {
        script::hook(node, reader.purpose.restore_hook(), &[reader.value(state, "")?]);
    }
    Ok(())
}

pub(super) struct Restore<'a> {
    pub reader: &'a Reader,
    pub built: &'a BuiltEntity,
}

impl Restore<'_> {
    /// It comes before any entity gets its parent, as a parent and a child may have changed places.
    pub fn detach(&self, state: &EntityState) {
        match state.attachment {
            Some(_) => self.reader.level.attachments.release(self.built),
            None => self.reader.level.attachments.undo_change(self.built.id),
        }
    }

    pub fn entity(&self, state: &EntityState) {
        let Some(host) = self.built.host() else { return };
        if host.active_node().is_some() {
            self.overrides(&host, &state.overrides);
            self.variables(&host, state);
            // What a script shares takes the place of its runtime properties.
            if self.reader.purpose == Purpose::Save || state.state == Value::Null {
                self.properties(&host, &state.properties);
            }
            self.parent(&host, state);
            self.attachment(state);
            self.visibility(&host, state);
            self.place(&host, state);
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
                self.reader.level.nodes.override_value(host, &key.into(), &value);
            }
        }
    }

    fn variables(&self, host: &Host, state: &EntityState) {
        let mut owners = Vec::from_iter(host.node().map(|node| (node.instance_id(), None, &state.variables)));
        for saved in &state.components {
            let Some(component) = host.component(&saved.tag) else { continue };
            owners.push((component.instance_id(), component.bind().definition(), &saved.variables));
        }
        let as_built = host.built_state();
        let set_saved = || {
            for (owner, component, variables) in &owners {
                let schema = component.as_ref().map_or(&*self.built.entity_type.schema, |component| &component.schema);
                for (name, saved) in *variables {
                    let variable =
                        as_built.variables.find(*owner, name).ok_or("the script exports no such variable".to_owned());
                    self.checked(
                        name,
                        variable.and_then(|(object, variable)| self.variable(object, variable, schema, saved)),
                    );
                }
            }
        };
        // A setter may change other variables, whether those are saved or as they were built.
        set_saved();
        as_built.variables.restore(|change| {
            let own = owners.iter().filter(|(owner, ..)| *owner == change.owner);
            own.flat_map(|(.., variables)| variables.iter()).any(|(name, _)| *name == change.name)
        });
        set_saved();
    }

    fn variable(&self, object: Gd<Object>, variable: &Exported, schema: &Schema, saved: &Value) -> Result<(), String> {
        let present = script::nested(|| object.get(&variable.name)).unwrap_or_default();
        let classes = if variable.variant_type == VariantType::OBJECT { &variable.class } else { "" };
        let value = self.reader.value_for(saved, variable.variant_type, classes, &present)?;
        let property = schema.properties.iter().find(|property| property.variable.as_ref() == Some(&variable.name));
        let value = self.check_text(property, value)?;
        if let Some(object) = alive(&object).filter(|_| value != present) {
            script::set(object, &variable.name, &value);
        }
        Ok(())
    }

    /// Only a property that the script lists is set. One that is not saved is as it was built.
    fn properties(&self, host: &Host, saved: &Fields) {
        let (listed, as_built) = (host.runtime_properties(), host.built_state());
        for (key, _) in saved.iter().filter(|(key, _)| listed.iter().all(|(name, _)| name != key)) {
            self.checked::<()>(key, Err("the script has no such runtime property".to_owned()));
        }
        for (key, present) in &listed {
            let value = match saved.iter().find(|(name, _)| name == key) {
                Some((_, saved)) => {
                    self.checked(key, self.reader.value_for(saved, type_of_property(present, saved), "", present))
                }
                None => as_built.fresh_property(key),
            };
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

    fn attachment(&self, state: &EntityState) {
        let Some(attachment) = &state.attachment else { return };
        let parent = attachment.parent.as_ref().and_then(|parent| self.reader.node(parent));
        let offset =
            place::transform(&attachment.offset, Transform3D::IDENTITY).ok_or("no body can be there".to_owned());
        let attach = |offset| self.reader.level.attachments.attach(self.built, parent.as_ref(), offset);
        self.checked("parentname", offset.and_then(attach));
    }

    fn visibility(&self, host: &Host, state: &EntityState) {
        let Some(node) = host.active_node() else { return };
        let is_disabled = host.pause.process_mode(&node) == ProcessMode::DISABLED;
        let is_hidden = state.is_hidden.unwrap_or(host.built_state().is_hidden);
        if (!host.is_visible_to_players(), is_disabled) != (is_hidden, state.is_disabled) {
            self.reader.level.wiring.set_shown(node, !is_hidden, !state.is_disabled);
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

    pub fn hooks(&self, state: &EntityState) {
        let Some(host) = self.built.living_host() else { return };
        let components = state.components.iter().filter_map(|it| Some((host.component(&it.tag)?.upcast(), &it.state)));
        for (node, saved) in host.node().map(|node| (node, &state.state)).into_iter().chain(components) {
            if let Err(reason) = hook(self.reader, &node, saved) {
                self.checked::<()>(&format!("{}()", self.reader.purpose.restore_hook()), Err(reason));
            }
        }
    }
}

/// A runtime property has no declared type, so a whole number may become a fraction, and anything null.
fn type_of_property(present: &Variant, saved: &Value) -> VariantType {
    match (present.get_type(), saved) {
        (VariantType::INT, Value::Float(_)) | (_, Value::Null) => VariantType::NIL,
        (present, _) => present,
    }
}
