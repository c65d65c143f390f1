use std::rc::{Rc, Weak};
use std::sync::Arc;

use godot::prelude::*;
use hammerite_map::files::fold;

use super::Host;
use super::properties::ValueOrigin;
use crate::document::HammeriteEntity;
use crate::engine::convert::alive;
use crate::engine::optional::OptionalValue;
use crate::engine::script::{self, name};
use crate::types::{Component, Property, make_component};

/// Behaviour that you can add to any entity, which is called its host. The component becomes a child of the host's
/// node.
///
/// A component's script returns its name, or tag, from `static func _get_tag() -> StringName`. Add the component to a
/// type with `HammeriteEntityType.add_component`, or to one entity with its `components` key. The component's exported
/// variables are set from the entity's keys.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct HammeriteEntityComponent {
    /// The node of the entity that this component belongs to.
    #[var(rename = host, get = get_host, no_set)]
    host_node: PhantomVar<Option<Gd<Node3D>>>,

    host: Weak<Host>,
    definition: Option<Arc<Component>>,
    /// Each key that `clear_changed` was called for, and its value then. The value lets a plain assignment count as a
    /// change.
    cleared: Vec<(String, Variant)>,
    is_initialized: bool,
    base: Base<Node>,
}

impl HammeriteEntityComponent {
    pub(super) fn attach(definition: &Arc<Component>, host: &Rc<Host>, entity: &Gd<HammeriteEntity>) {
        if !definition.is_attachable {
            return;
        }
        let made = make_component(&definition.script);
        let Some(mut this) = made.and_then(|node| node.try_cast::<Self>().ok()) else { return };
        let Some(mut node) = host.node() else { return this.free() };
        {
            let mut component = this.bind_mut();
            (component.host, component.definition) = (Rc::downgrade(host), Some(definition.clone()));
        }
        this.set_name(&definition.tag);
        host.components.borrow_mut().push(this.clone());
        host.components_need_properties
            .set(host.components_need_properties.get() || !definition.schema.properties.is_empty());
        // Properties that the type also declares are skipped, because they are about to be applied.
        let is_own =
            |property: &&Property| host.entity_type().is_none_or(|type_| type_.schema.get(&property.key).is_none());
        node.add_child(&this);
        for property in definition.schema.properties.iter().filter(is_own) {
            let value = host.map_value(entity, property);
            if let Some(this) = alive(&this) {
                script::set(this, &property.name, &value);
            }
        }
    }

    pub fn definition(&self) -> Option<Arc<Component>> {
        self.definition.clone()
    }

    pub(super) fn has_tag(&self, tag: &str) -> bool {
        self.definition.as_ref().is_some_and(|definition| fold(&definition.tag) == fold(tag))
    }

    pub(super) fn property(&self, key: &str) -> Option<Property> {
        self.definition.as_ref()?.schema.get(key).cloned()
    }

    pub(super) fn initialize(this: Gd<Self>) {
        if alive(&this).is_some_and(|mut this| !std::mem::replace(&mut this.bind_mut().is_initialized, true)) {
            script::hook(&this, name!(c"_initialize"), &[]);
        }
    }

    /// Called when a property has been applied to the host.
    pub(super) fn on_property_applied(
        this: Gd<Self>,
        host: &Host,
        name: &StringName,
        value: &Variant,
        origin: ValueOrigin,
    ) {
        let Some(mut this) = alive(&this) else { return };
        let (own, is_initialized) = {
            let mut component = this.bind_mut();
            if !component.is_initialized
                && component.definition.as_ref().is_none_or(|it| it.schema.properties.is_empty())
            {
                return;
            }
            let key = name.to_string();
            component.cleared.retain(|(other, _)| !other.eq_ignore_ascii_case(&key));
            (component.property(&key), component.is_initialized)
        };
        let mut value = value.clone();
        if let Some(own) = own {
            value = match (origin, host.entity()) {
                // The text was read as a different property, so it has not passed this property's checks.
                (ValueOrigin::Entity(read_as), Some(entity)) if read_as.is_none_or(|other| !other.reads_like(&own)) => {
                    host.map_value(&entity, &own)
                }
                _ => own.coerce(&value).unwrap_or(value),
            };
            if let Some(this) = alive(&this) {
                script::set(this, &own.name, &value);
            }
        }
        if is_initialized {
            script::hook(&this, name!(c"_property_changed"), &[name.to_variant(), value]);
        }
    }

    pub fn ticks(this: &Gd<Self>) -> bool {
        this.has_method(name!(c"_tick"))
    }

    pub fn runs_on_clients(this: &Gd<Self>) -> bool {
        script::hook(this, name!(c"_runs_on_clients"), &[]).is_some_and(|answer| script::is_true(&answer))
    }

    pub fn tick(this: &Gd<Self>, delta: f64) {
        let host = this.bind().host.upgrade();
        let is_alive = !this.is_queued_for_deletion() && host.is_some_and(|host| host.active_node().is_some());
        if is_alive && this.is_inside_tree() && this.can_process() {
            script::call(this, name!(c"_tick"), &[delta.to_variant()]);
        }
    }

    fn value(this: &Gd<Self>, key: &StringName) -> Option<Variant> {
        let host = this.bind().host.upgrade();
        host?.current_value(key)
    }
}

// The virtual methods are only declared here, for the reason given in `entity_bases`.
#[allow(dead_code, unused_variables)]
#[godot_api]
impl HammeriteEntityComponent {
    /// Called once, when the host has all its properties and components, and before it enters the tree.
    #[func(virtual, rename = _initialize)]
    fn initialize_hook(&self) {}

    /// Called when a property is applied to the host, after `_initialize`.
    #[func(virtual)]
    fn property_changed(&self, key: StringName, value: Variant) {}

    /// Called in each physics frame, while the simulation is running and the component is not paused.
    #[func(virtual, rename = _tick)]
    fn tick_hook(&self, delta: f64) {}

    /// Returns the running entity's current value of `key`, or `default` if it has none.
    #[func(gd_self)]
    fn get_property(
        this: Gd<Self>,
        key: StringName,
        #[opt(default = OptionalValue::default())] default: OptionalValue,
    ) -> Variant {
        Self::value(&this, &key).unwrap_or(default.0)
    }

    /// Applies a value to the host and all its components. The map does not change, and a reset undoes the value.
    #[func(gd_self)]
    fn set_property(this: Gd<Self>, key: StringName, value: Variant) {
        let host = this.bind().host.upgrade();
        if let Some(host) = host {
            host.override_value(&key, &value);
        }
    }

    /// Returns whether `key` has changed since this component last called `clear_changed` for it. Before the first such
    /// call, it returns true.
    #[func(gd_self)]
    fn has_changed(this: Gd<Self>, key: StringName) -> bool {
        let name = key.to_string();
        let seen = this
            .bind()
            .cleared
            .iter()
            .find(|(other, _)| other.eq_ignore_ascii_case(&name))
            .map(|(_, seen)| seen.clone());
        seen.is_none_or(|seen| seen != Self::value(&this, &key).unwrap_or_default())
    }

    /// Marks the current value of `key` as seen, so that `has_changed` returns false. Other components are not
    /// affected.
    #[func(gd_self)]
    fn clear_changed(this: Gd<Self>, key: StringName) {
        let (name, value) = (key.to_string(), Self::value(&this, &key).unwrap_or_default());
        if let Some(mut this) = alive(&this) {
            let cleared = &mut this.bind_mut().cleared;
            cleared.retain(|(other, _)| !other.eq_ignore_ascii_case(&name));
            cleared.push((name, value));
        }
    }

    /// See `host`.
    #[func]
    fn get_host(&self) -> Option<Gd<Node3D>> {
        self.host.upgrade()?.node_3d()
    }
}
