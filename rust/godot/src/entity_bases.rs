//! The classes that entity scripts extend.
//!
//! Add no member here: any game's script that already uses the name would stop compiling.

// A virtual method is only declared here. `Host` calls the overrides, as gdext panics on one that awaits.
#![allow(dead_code, unused_variables)]

use std::rc::Rc;

use godot::classes::{
    AnimatableBody3D, Area3D, CharacterBody3D, IAnimatableBody3D, IArea3D, ICharacterBody3D, IRigidBody3D,
    IStaticBody3D, MeshInstance3D, OccluderInstance3D, RigidBody3D, Shape3D, StaticBody3D,
};
use godot::prelude::*;

use crate::document::HammeriteEntity;
use crate::engine::convert::alive;
use crate::engine::optional::OptionalValue;
use crate::engine::script::name;
use crate::entity::{Body, HammeriteEditorHandle, HammeriteEntityComponent, HammeriteGizmoBuffer, HasHost, Host};
use crate::map_3d::HammeriteMap3D;

/// Turns `sync_to_physics` off. With it on, the body ignores a moved map, and reaches a new position only in the next
/// physics frame.
fn disable_sync_to_physics(node: &Gd<Node3D>) {
    if let Ok(mut body) = node.clone().try_cast::<AnimatableBody3D>() {
        body.set_sync_to_physics(false);
    }
}

macro_rules! entity_base {
    ($(#[doc = $doc:tt])* $class:ident: $base:ident, $virtuals:ident { $($fields:tt)* } { $($field:ident)* } { $($methods:tt)* }) => {
        $(#[doc = $doc])*
        ///
        /// Your script overrides the hooks, whose names begin with an underscore, and other code calls the method
        /// without the underscore. Every hook is optional.
        ///
        /// The node is in the space of its `HammeriteMap3D`, so set `position` and not `global_position`.
        #[derive(GodotClass)]
        #[class(tool, base = $base)]
        pub struct $class {
            /// The entity that this node was built from. It is null until `set_entity` is called.
            #[var(get, no_set)]
            entity: PhantomVar<Option<Gd<HammeriteEntity>>>,
            $($fields)*
            host: Rc<Host>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $virtuals for $class {
            fn init(base: Base<$base>) -> Self {
                let node = base.to_init_gd().upcast::<Node3D>();
                if stringify!($base) == "AnimatableBody3D" {
                    disable_sync_to_physics(&node);
                }
                Self { entity: PhantomVar::default(), $($field: PhantomVar::default(),)* host: Host::new(node), base }
            }

            // As a member, it would break each script that has a variable of this name.
            fn on_get(&self, property: StringName) -> Option<Variant> {
                (property == *name!(c"collision_shapes")).then(|| self.host.collision_shapes().to_variant())
            }
        }

        #[godot_dyn]
        impl HasHost for $class {
            fn get_host(&self) -> Rc<Host> {
                self.host.clone()
            }
        }

        impl $class {
            fn host(this: &Gd<Self>) -> Rc<Host> {
                Host::listed_for(this.instance_id_unchecked()).unwrap_or_else(|| this.bind().host.clone())
            }
        }

        #[godot_api]
        impl $class {
            /// Emitted to ask the `HammeriteMap3D` to free this node and build a new one, such as when the classname
            /// changes.
            #[signal]
            fn rebuild_requested();

            $($methods)*

            /// See `entity`.
            #[func]
            fn get_entity(&self) -> Option<Gd<HammeriteEntity>> {
                self.host.entity()
            }

            /// Returns the level that built this node, or null.
            #[func]
            fn get_map_3d(&self) -> Option<Gd<HammeriteMap3D>> {
                self.host.map_3d.borrow().as_ref().and_then(alive)?.try_cast().ok()
            }

            /// Returns the entity's component that has this tag, or null.
            #[func]
            fn get_component(&self, tag: StringName) -> Option<Gd<HammeriteEntityComponent>> {
                self.host.component(&tag.to_string())
            }

            /// Attaches the node to `entity`. The node takes all the entity's properties, and follows its signals from
            /// then on. The level calls this once, before the node enters the tree.
            #[func(gd_self)]
            fn set_entity(this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>) {
                Self::host(&this).set_entity(entity);
            }

            /// Called at the end of `set_entity`, when the node has all its properties.
            #[func(virtual, rename = _set_entity)]
            fn on_set_entity(&self, entity: Option<Gd<HammeriteEntity>>) {}

            /// Applies each property of the entity's type, with the entity's value or else the default.
            #[func(gd_self)]
            fn update_properties(this: Gd<Self>) {
                Self::host(&this).update_properties();
            }

            /// Called at the end of `update_properties`. Override it for work that needs all the properties at once.
            #[func(virtual, rename = _update_properties)]
            fn on_update_properties(&self) {}

            /// Applies one property to the node. `origin` sets `position`, and any other property sets its exported
            /// variable.
            #[func(gd_self)]
            fn apply_entity_property(this: Gd<Self>, prop_name: StringName, value: Variant) {
                Self::host(&this).apply_entity_property(&prop_name, &value);
            }

            /// Called for each property as the node is built, and for each key that is changed later, but never for
            /// `classname`. The variable and the node's position, rotation and scale are already set.
            #[func(virtual, rename = _apply_entity_property)]
            fn on_apply_entity_property(&self, prop_name: StringName, value: Variant) {}

            /// Emits `rebuild_requested`.
            #[func(gd_self)]
            fn request_rebuild(this: Gd<Self>) {
                Self::host(&this).request_rebuild();
            }

            /// Rotates the node to `facing`, in the map's space, and keeps its scale.
            #[func(gd_self)]
            fn turn_to(this: Gd<Self>, facing: Basis) {
                Self::host(&this).turn_to(facing);
            }

            /// Replaces `turn_to`. Override it to rotate something other than the node itself.
            #[func(virtual, rename = _turn_to)]
            fn on_turn_to(&self, facing: Basis) {}

            /// Returns the box by which an editor picks the entity, in the map's space. The default is
            /// `HammeriteEntity.get_aabb`.
            #[func(gd_self)]
            fn get_aabb(this: Gd<Self>) -> Aabb {
                Self::host(&this).get_aabb()
            }

            /// Replaces `get_aabb`. Override it if the node knows its size better than its type does.
            #[func(virtual, rename = _get_aabb)]
            fn on_get_aabb(&self) -> Aabb {
                Aabb::default()
            }

            /// Returns whether the entity does anything over time. The level starts only the entities that return true.
            #[func(gd_self)]
            fn can_simulate(this: Gd<Self>) -> bool {
                Self::host(&this).can_simulate()
            }

            /// Override this and return true if the entity does anything over time. The default is false.
            #[func(virtual, rename = _can_simulate)]
            fn on_can_simulate(&self) -> bool {
                false
            }

            /// Starts or resumes the entity. The level calls this when its simulation starts.
            #[func(gd_self)]
            fn start_simulation(this: Gd<Self>) {
                Self::host(&this).start_simulation();
            }

            /// Called when the entity starts or resumes. Override `_can_simulate` too, or the level does not start the
            /// entity.
            #[func(virtual, rename = _start_simulation)]
            fn on_start_simulation(&self) {}

            /// Pauses the entity where it is, such as when an editor opens.
            #[func(gd_self)]
            fn stop_simulation(this: Gd<Self>) {
                Self::host(&this).stop_simulation();
            }

            /// Called when the entity is paused. Keep its state, so that the next start resumes from there.
            #[func(virtual, rename = _stop_simulation)]
            fn on_stop_simulation(&self) {}

            /// Restores the entity to the state that it was built in: its transform, its runtime properties, and the
            /// values that its components set.
            #[func(gd_self)]
            fn reset_simulation(this: Gd<Self>) {
                Self::host(&this).reset_simulation();
            }

            /// Replaces `reset_simulation`. Your script must then restore the transform and the runtime properties
            /// itself.
            #[func(virtual, rename = _reset_simulation)]
            fn on_reset_simulation(&self) {}

            /// Returns whether `trigger` does anything for this entity.
            #[func(gd_self)]
            fn can_trigger(this: Gd<Self>) -> bool {
                Self::host(&this).can_trigger()
            }

            /// Override this and return true if the entity can be triggered. The default is false.
            #[func(virtual, rename = _can_trigger)]
            fn on_can_trigger(&self) -> bool {
                false
            }

            /// Triggers the entity. Each entity decides what `impulse` means.
            #[func(gd_self)]
            fn trigger(this: Gd<Self>, #[opt(default = OptionalValue::default())] impulse: OptionalValue) {
                Self::host(&this).trigger(&impulse.0);
            }

            /// Called when the entity is triggered. `impulse` is null if the caller gave none.
            #[func(virtual, rename = _trigger)]
            fn on_trigger(&self, impulse: Variant) {}

            /// Returns the entity's runtime properties, by name. These are the values of the running entity that an
            /// inspector may show and change. They are not saved in the map.
            #[func(gd_self)]
            fn get_runtime_properties(this: Gd<Self>) -> AnyDictionary {
                Self::host(&this).get_runtime_properties().upcast_any_dictionary()
            }

            /// Override this to return the entity's runtime properties. By default there are none.
            #[func(virtual, rename = _get_runtime_properties)]
            fn on_get_runtime_properties(&self) -> VarDictionary {
                VarDictionary::new()
            }

            /// Returns the runtime property `key`, or `default_value` if there is no such property.
            #[func(gd_self)]
            fn get_runtime_property(
                this: Gd<Self>,
                key: StringName,
                #[opt(default = OptionalValue::default())] default_value: OptionalValue,
            ) -> Variant {
                Self::host(&this).get_runtime_property(&key, default_value.0)
            }

            /// Replaces `get_runtime_property`. Override it if gathering all the runtime properties would be slow.
            #[func(virtual, rename = _get_runtime_property)]
            fn on_get_runtime_property(&self, key: StringName, default_value: Variant) -> Variant {
                default_value
            }

            /// Sets a runtime property on the running node.
            #[func(gd_self)]
            fn set_runtime_property(this: Gd<Self>, key: StringName, value: Variant) {
                Self::host(&this).set_runtime_property(&key, value);
            }

            /// Override this to set a runtime property. To undo the change, an editor calls it again with the old
            /// value.
            #[func(virtual, rename = _set_runtime_property)]
            fn on_set_runtime_property(&self, key: StringName, value: Variant) {}

            /// Restores each runtime property to the value that the entity was built with.
            #[func(gd_self)]
            fn reset_runtime_properties(this: Gd<Self>) {
                Self::host(&this).reset_runtime_properties();
            }

            /// Override this to restore the runtime properties.
            #[func(virtual, rename = _reset_runtime_properties)]
            fn on_reset_runtime_properties(&self) {}

            /// Returns the label of each action, by its id. An editor shows actions as buttons for the running entity,
            /// and cannot undo them. An entity that can be triggered has the action `trigger`.
            #[func(gd_self)]
            fn get_actions(this: Gd<Self>) -> Dictionary<StringName, GString> {
                Self::host(&this).get_actions()
            }

            /// Override this to add entries to `get_actions`. Your entries replace those of the base class that have
            /// the same id.
            #[func(virtual, rename = _get_actions)]
            fn on_get_actions(&self) -> VarDictionary {
                VarDictionary::new()
            }

            /// Runs one of the actions that `get_actions` returns.
            #[func(gd_self)]
            fn run_action(this: Gd<Self>, action_id: StringName) {
                Self::host(&this).run_action(&action_id);
            }

            /// Called for every action, after the base class has handled `trigger`.
            #[func(virtual, rename = _run_action)]
            fn on_run_action(&self, action_id: StringName) {}

            /// Tells the entity the value of `HammeriteMap3D.editor_active`. The level calls this once as the node is
            /// built, and then for each change.
            #[func(gd_self)]
            fn set_editor_active(this: Gd<Self>, active: bool) {
                Self::host(&this).set_editor_active(active);
            }

            /// Override this to show or hide what only the mapper should see. The simulation may be running whether
            /// `active` is true or false.
            #[func(virtual, rename = _set_editor_active)]
            fn on_set_editor_active(&self, active: bool) {}

            /// Asks the entity to add this frame's gizmos to `gizmos`.
            #[func(gd_self)]
            fn draw_editor_gizmos(this: Gd<Self>, gizmos: Option<Gd<HammeriteGizmoBuffer>>) {
                Self::host(&this).draw_editor_gizmos(&gizmos);
            }

            /// Override this to draw lines and labels for the mapper, in the map's space. It is called in each frame
            /// while gizmos are shown.
            #[func(virtual, rename = _draw_editor_gizmos)]
            fn on_draw_editor_gizmos(&self, gizmos: Option<Gd<HammeriteGizmoBuffer>>) {}

            /// Returns whether the entity draws gizmos only while it is selected or under the pointer.
            #[func(gd_self)]
            fn draws_editor_gizmos_only_when_picked(this: Gd<Self>) -> bool {
                Self::host(&this).draws_editor_gizmos_only_when_picked()
            }

            /// Override this and return true to draw gizmos only while the entity is selected or under the pointer. Do
            /// so if a map may hold thousands of the entity.
            #[func(virtual, rename = _draws_editor_gizmos_only_when_picked)]
            fn on_draws_editor_gizmos_only_when_picked(&self) -> bool {
                false
            }

            /// Returns the handles that the mapper can drag while the entity is selected.
            #[func(gd_self)]
            fn get_editor_handles(this: Gd<Self>) -> Array<Gd<HammeriteEditorHandle>> {
                Self::host(&this).get_editor_handles()
            }

            /// Override this to return an array of `HammeriteEditorHandle`. By default there are none.
            #[func(virtual, rename = _get_editor_handles)]
            fn on_get_editor_handles(&self) -> VarArray {
                VarArray::new()
            }

            /// Tells the entity that a handle was dragged to `to`, in the map's space.
            #[func(gd_self)]
            fn move_editor_handle(this: Gd<Self>, handle_id: StringName, to: Vector3) {
                Self::host(&this).move_editor_handle(&handle_id, to);
            }

            /// Called when a handle is dragged. An override usually sets a property of `entity`.
            #[func(virtual, rename = _move_editor_handle)]
            fn on_move_editor_handle(&self, handle_id: StringName, to: Vector3) {}

            /// Scales the baked light that comes from this entity. It does nothing if the entity has no baked light.
            #[func(gd_self)]
            fn set_light_modulation(this: Gd<Self>, modulation: f64) {
                Self::host(&this).set_light_modulation(modulation);
            }

            /// Replaces `set_light_modulation`.
            #[func(virtual, rename = _set_light_modulation)]
            fn on_set_light_modulation(&self, modulation: f64) {}
        }
    };
}

macro_rules! point_base {
    ($(#[doc = $doc:tt])* $class:ident: $base:ident, $virtuals:ident) => {
        entity_base!($(#[doc = $doc])* $class: $base, $virtuals {} {} {});
    };
}

macro_rules! brush_base {
    ($(#[doc = $doc:tt])* $class:ident: $base:ident, $virtuals:ident) => {
        entity_base!($(#[doc = $doc])* $class: $base, $virtuals {
            /// The child that draws the entity's brushes, or null. An entity with more than 256 materials has further
            /// such children.
            ///
            /// The world has one mesh for each chunk, so worldspawn's `mesh_instance` is a copy of them all, only for
            /// reading. That copy is outside the tree and is not drawn. It is freed when the world's meshes change.
            #[var(get, no_set)]
            mesh_instance: PhantomVar<Option<Gd<MeshInstance3D>>>,
            /// The collision shapes of the entity's brushes. The array is read-only.
            #[var(get, no_set)]
            shapes: PhantomVar<Array<Gd<Shape3D>>>,
            /// The entity's occluder. It is null unless the entity's type asks for one.
            #[var(get, no_set)]
            occluder: PhantomVar<Option<Gd<OccluderInstance3D>>>,
            /// Data about each of the entity's triangles, whether it is drawn or not, in the node's own space.
            ///
            /// Each triangle has one entry in `textures` (an index into `texture_names`), `positions` (its centre) and
            /// `normals`, and three entries in `vertices`. `shape_faces` lists the triangles of each shape in `shapes`.
            #[var(get, no_set)]
            mesh_metadata: PhantomVar<VarDictionary>,
        } { mesh_instance shapes occluder mesh_metadata } {
            /// See `mesh_instance`.
            #[func]
            fn get_mesh_instance(&self) -> Option<Gd<MeshInstance3D>> {
                self.host.mesh_instance()
            }

            /// See `shapes`.
            #[func]
            fn get_shapes(&self) -> Array<Gd<Shape3D>> {
                self.host.body.borrow().as_ref().map(Body::shape_array).unwrap_or_default()
            }

            /// See `occluder`.
            #[func]
            fn get_occluder(&self) -> Option<Gd<OccluderInstance3D>> {
                self.host.occluder()
            }

            /// See `mesh_metadata`.
            #[func]
            fn get_mesh_metadata(&self) -> VarDictionary {
                self.host.body.borrow().as_ref().map(Body::metadata).unwrap_or_default()
            }
        });
    };
}

point_base! {
    /// The base class of an entity that has a position but no brushes, such as a light or a spawn point.
    HammeritePointEntityNode3D: Node3D, INode3D
}
point_base! {
    /// The base class of a point entity that its script moves, and that pushes other bodies.
    HammeritePointEntityAnimatableBody3D: AnimatableBody3D, IAnimatableBody3D
}
point_base! {
    /// The base class of a point entity that physics moves.
    HammeritePointEntityRigidBody3D: RigidBody3D, IRigidBody3D
}
point_base! {
    /// The base class of an enemy or another character, which its script moves with `move_and_slide`. The level pauses
    /// it while the simulation is stopped.
    HammeritePointEntityCharacterBody3D: CharacterBody3D, ICharacterBody3D
}
brush_base! {
    /// The base class of a brush entity that stays in place, such as a wall.
    HammeriteBrushEntityStaticBody3D: StaticBody3D, IStaticBody3D
}
brush_base! {
    /// The base class of a brush entity that its script moves, such as a door.
    HammeriteBrushEntityAnimatableBody3D: AnimatableBody3D, IAnimatableBody3D
}
brush_base! {
    /// The base class of a brush entity that physics moves, such as a crate.
    HammeriteBrushEntityRigidBody3D: RigidBody3D, IRigidBody3D
}
brush_base! {
    /// The base class of a brush entity that is a volume which detects bodies, such as a trigger.
    HammeriteBrushEntityArea3D: Area3D, IArea3D
}
