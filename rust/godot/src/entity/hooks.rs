//! The methods of the entity base classes. Each calls the script's hook, and has a default for a script without one.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use godot::prelude::*;

use super::motion::Velocity;
use super::{HammeriteEditorHandle, HammeriteGizmoBuffer, Host};
use crate::document::HammeriteEntity;
use crate::engine::convert::{self, object_of, text_of};
use crate::engine::script::{is_true, name};

/// A bounding box, and the entity and scale that it is for. The weak pointer makes an edit move the entity's data.
pub(super) type CachedAabb = (Weak<hammerite_map::Entity>, hammerite_world::Space, Aabb);

/// Returns the entries of a hook's result, which should be a dictionary with names as keys.
fn entries(result: Option<Variant>) -> Vec<(String, Variant)> {
    let dictionary = result.and_then(|result| result.try_to::<AnyDictionary>().ok());
    let entry = |(key, value)| Some((text_of(&key)?, value));
    dictionary.map(|dictionary| dictionary.iter_shared().filter_map(entry).collect()).unwrap_or_default()
}

impl Host {
    fn hook_returns_true(&self, method: &StringName) -> bool {
        self.hook(method, &[]).is_some_and(|result| is_true(&result))
    }

    pub fn can_simulate(&self) -> bool {
        self.hook_returns_true(name!(c"_can_simulate"))
    }

    /// Whether the entity is started on a co-op client too.
    pub fn runs_on_clients(&self) -> bool {
        self.hook_returns_true(name!(c"_runs_on_clients"))
    }

    pub fn can_trigger(&self) -> bool {
        self.hook_returns_true(name!(c"_can_trigger"))
    }

    pub fn draws_editor_gizmos_only_when_picked(&self) -> bool {
        self.hook_returns_true(name!(c"_draws_editor_gizmos_only_when_picked"))
    }

    /// Caches that result until a key changes or the editor opens again.
    pub fn cached_only_when_picked(&self) -> bool {
        let cached_only_when_picked =
            self.only_when_picked.get().unwrap_or_else(|| self.draws_editor_gizmos_only_when_picked());
        self.only_when_picked.set(Some(cached_only_when_picked));
        cached_only_when_picked
    }

    pub fn draw_editor_gizmos(&self, gizmos: &Option<Gd<HammeriteGizmoBuffer>>) {
        self.hook(name!(c"_draw_editor_gizmos"), &[gizmos.to_variant()]);
    }

    pub fn get_aabb(&self) -> Aabb {
        let result = self.hook(name!(c"_get_aabb"), &[]).and_then(|result| result.try_to().ok());
        result.or_else(|| self.entity_aabb()).unwrap_or_default()
    }

    /// Gizmos need the box in each frame, so while an editor is open it is cached until the entity changes.
    fn entity_aabb(&self) -> Option<Aabb> {
        if !self.editor_active.get() {
            return self.entity().map(HammeriteEntity::get_aabb);
        }
        let (data, space) = self.entity.borrow().as_ref().map(Gd::bind).map(|it| (it.data(), it.store().space()))?;
        let is_current = |(entity, scale, _): &CachedAabb| entity.as_ptr() == Arc::as_ptr(&data) && *scale == space;
        let known = self.cached_aabb.take().filter(is_current).map(|(.., aabb)| aabb);
        let aabb = known.or_else(|| self.entity().map(HammeriteEntity::get_aabb))?;
        self.cached_aabb.set(Some((Arc::downgrade(&data), space, aabb)));
        Some(aabb)
    }

    pub fn get_actions(&self) -> Dictionary<StringName, GString> {
        let mut actions = Dictionary::new();
        if self.can_trigger() {
            actions.set(name!(c"trigger"), "Trigger");
        }
        for (id, label) in entries(self.hook(name!(c"_get_actions"), &[])) {
            actions.set(&StringName::from(&id), &label.stringify());
        }
        actions
    }

    pub fn run_action(&self, action: &StringName) {
        if action == name!(c"trigger") && self.can_trigger() {
            self.trigger(&Variant::nil());
        }
        self.hook(name!(c"_run_action"), &[action.to_variant()]);
    }

    pub fn trigger(&self, impulse: &Variant) {
        self.hook(name!(c"_trigger"), std::slice::from_ref(impulse));
    }

    pub fn get_editor_handles(&self) -> Array<Gd<HammeriteEditorHandle>> {
        let result = self.hook(name!(c"_get_editor_handles"), &[]).and_then(|result| result.try_to::<AnyArray>().ok());
        result
            .map(|handles| handles.iter_shared().filter_map(|handle| object_of(&handle)).collect())
            .unwrap_or_default()
    }

    pub fn move_editor_handle(&self, handle: &StringName, to: Vector3) {
        self.hook(name!(c"_move_editor_handle"), &[handle.to_variant(), to.to_variant()]);
    }

    pub fn runtime_properties(&self) -> Vec<(String, Variant)> {
        entries(self.hook(name!(c"_get_runtime_properties"), &[]))
    }

    pub fn get_runtime_properties(&self) -> Dictionary<StringName, Variant> {
        let mut properties = Dictionary::new();
        for (key, value) in self.runtime_properties() {
            properties.set(&StringName::from(&key), &value);
        }
        properties
    }

    pub fn get_runtime_property(&self, key: &StringName, default: Variant) -> Variant {
        let result = self.hook(name!(c"_get_runtime_property"), &[key.to_variant(), default.clone()]);
        result.or_else(|| self.get_runtime_properties().get(key)).unwrap_or(default)
    }

    pub fn set_runtime_property(&self, key: &StringName, value: Variant) {
        self.hook(name!(c"_set_runtime_property"), &[key.to_variant(), value]);
    }

    pub fn reset_runtime_properties(&self) {
        self.hook(name!(c"_reset_runtime_properties"), &[]);
    }

    pub fn set_editor_active(self: &Rc<Self>, active: bool) {
        self.only_when_picked.set(None);
        self.cached_aabb.set(None);
        if self.editor_active.replace(active) || active {
            self.follow_visibility();
            self.update_visibility();
        }
        self.hook(name!(c"_set_editor_active"), &[active.to_variant()]);
    }

    pub fn set_light_modulation(&self, modulation: f64) {
        if self.hook(name!(c"_set_light_modulation"), &[modulation.to_variant()]).is_none()
            && let Some((level, entity)) = self.level()
        {
            level.modulate_light(entity, modulation);
        }
    }

    pub fn start_simulation(&self) {
        self.is_running.set(true);
        self.hook(name!(c"_start_simulation"), &[]);
    }

    pub fn stop_simulation(&self) {
        self.is_running.set(false);
        self.hook(name!(c"_stop_simulation"), &[]);
    }

    pub fn reset_simulation(&self) {
        // A script could not undo these values itself, so they are reset even if it overrides the hook.
        self.clear_overrides();
        if self.hook(name!(c"_reset_simulation"), &[]).is_some() {
            return;
        }
        if let Some(node) = self.node_3d().filter(|_| self.entity().is_some()) {
            node.clone().set_transform(self.rest.get());
            self.pause.set_velocity(&node, Velocity::default());
        }
        if self.is_actor() {
            self.built_state().variables.restore(|_| false);
        }
        self.reset_runtime_properties();
    }

    pub fn turn_to(&self, facing: Basis) {
        if self.hook(name!(c"_turn_to"), &[facing.to_variant()]).is_some() {
            return;
        }
        let (Some(mut node), Some(rotation)) = (self.node_3d(), convert::rotation(facing)) else { return };
        let scale = node.get_scale();
        node.set_basis(convert::basis(rotation) * Basis::from_scale(scale));
    }
}
