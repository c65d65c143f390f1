//! The seven classes that entity scripts extend.
//!
//! Add no member here: any game's script that already uses the name would stop compiling.

// A virtual method is only declared here. `Host` calls the overrides, as gdext panics on one that awaits.
#![allow(dead_code, unused_variables)]

use std::rc::Rc;

use godot::classes::{
    AnimatableBody3D, Area3D, IAnimatableBody3D, IArea3D, IRigidBody3D, IStaticBody3D, MeshInstance3D,
    OccluderInstance3D, RigidBody3D, Script, Shape3D, StaticBody3D,
};
use godot::prelude::*;

use super::{HammeriteEditorHandle, HammeriteEntityComponent, HammeriteGizmoBuffer, Host};
use crate::convert::alive;
use crate::document::HammeriteEntity;
use crate::map_3d::HammeriteMap3D;
use crate::optional::OptionalValue;

/// Otherwise the body would ignore a moved map, and would not be where it was just put until the next physics frame.
fn prepare(node: &Gd<Node3D>) {
    if let Ok(mut body) = node.clone().try_cast::<AnimatableBody3D>() {
        body.set_sync_to_physics(false);
    }
}

macro_rules! entity_base {
    ($(#[doc = $doc:tt])* $class:ident: $base:ident, $virtuals:ident { $($fields:tt)* } { $($field:ident)* } { $($methods:tt)* }) => {
        $(#[doc = $doc])*
        ///
        /// A script overrides the methods that begin with `_`, all of which are optional. Everyone else calls
        /// the method of the same name without it. The node stands in the space of its `HammeriteMap3D`, so
        /// set `position` and not `global_position`.
        #[derive(GodotClass)]
        #[class(tool, base = $base)]
        pub struct $class {
            /// The entity that it stands for; null until `set_entity`.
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
                    prepare(&node);
                }
                Self { entity: PhantomVar::default(), $($field: PhantomVar::default(),)* host: Host::new(node), base }
            }
        }

        impl $class {
            fn host(this: &Gd<Self>) -> Rc<Host> {
                this.bind().host.clone()
            }
        }

        #[godot_api]
        impl $class {
            /// Asks the `HammeriteMap3D` to free this node and build a new one, as when the classname changes.
            #[signal]
            fn rebuild_requested();

            $($methods)*

            /// See `entity`.
            #[func]
            fn get_entity(&self) -> Option<Gd<HammeriteEntity>> {
                self.host.entity()
            }

            /// The node that built this one, or null.
            #[func]
            fn get_map_3d(&self) -> Option<Gd<HammeriteMap3D>> {
                self.host.map_3d.borrow().as_ref().and_then(alive)
            }

            /// Its component that has this tag, or null.
            #[func]
            fn get_component(&self, tag: StringName) -> Option<Gd<HammeriteEntityComponent>> {
                self.host.component(&tag.to_string())
            }

            /// Makes the node stand for `entity`: it follows the entity's signals from now on, and takes all
            /// its properties. A map calls it once, before the node enters the tree.
            #[func(gd_self)]
            fn set_entity(this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>) {
                Self::host(&this).set_entity(entity);
            }

            /// Called at the end of `set_entity`, when the node has all its properties.
            #[func(virtual, rename = _set_entity)]
            fn on_set_entity(&self, entity: Option<Gd<HammeriteEntity>>) {}

            /// Applies each property of the entity's type: the entity's value, or else the default.
            #[func(gd_self)]
            fn update_properties(this: Gd<Self>) {
                Self::host(&this).update_properties();
            }

            /// Called at the end of `update_properties`, for work that needs all the properties at once.
            #[func(virtual, rename = _update_properties)]
            fn on_update_properties(&self) {}

            /// Brings one value to the node. `origin` sets `position`, and any other property sets its exported variable.
            #[func(gd_self)]
            fn apply_entity_property(this: Gd<Self>, prop_name: StringName, value: Variant) {
                Self::host(&this).apply_entity_property(&prop_name, &value);
            }

            /// Called for each property as the node is built, and for each key that the author changes, but
            /// never for `classname`. The variable, the position, the turn and the scale are already set.
            #[func(virtual, rename = _apply_entity_property)]
            fn on_apply_entity_property(&self, prop_name: StringName, value: Variant) {}

            /// Emits `rebuild_requested`.
            #[func(gd_self)]
            fn request_rebuild(this: Gd<Self>) {
                Self::host(&this).request_rebuild();
            }

            /// Turns the node to `facing` in the map's space, and keeps its scale.
            #[func(gd_self)]
            fn turn_to(this: Gd<Self>, facing: Basis) {
                Self::host(&this).turn_to(facing);
            }

            /// Replaces `turn_to`, for a node that should turn something other than itself.
            #[func(virtual, rename = _turn_to)]
            fn on_turn_to(&self, facing: Basis) {}

            /// Its box in the map's space, by which an editor picks it. This is `HammeriteEntity.get_aabb`.
            #[func(gd_self)]
            fn get_aabb(this: Gd<Self>) -> Aabb {
                Self::host(&this).get_aabb()
            }

            /// Replaces `get_aabb`, for a node that knows its extent better than its type does.
            #[func(virtual, rename = _get_aabb)]
            fn on_get_aabb(&self) -> Aabb {
                Aabb::default()
            }

            /// Whether it does anything over time. Only then does the map start it.
            #[func(gd_self)]
            fn can_simulate(this: Gd<Self>) -> bool {
                Self::host(&this).can_simulate()
            }

            /// Answers `can_simulate`, which is otherwise false.
            #[func(virtual, rename = _can_simulate)]
            fn on_can_simulate(&self) -> bool {
                false
            }

            /// Starts it, or lets it go on. The map calls this when its world starts to run.
            #[func(gd_self)]
            fn start_simulation(this: Gd<Self>) {
                Self::host(&this).start_simulation();
            }

            /// Does the work of `start_simulation`. Override `_can_simulate` too.
            #[func(virtual, rename = _start_simulation)]
            fn on_start_simulation(&self) {}

            /// Pauses it where it is, as when an editor opens.
            #[func(gd_self)]
            fn stop_simulation(this: Gd<Self>) {
                Self::host(&this).stop_simulation();
            }

            /// Does the work of `stop_simulation`. Keep the state, so that a start goes on from it.
            #[func(virtual, rename = _stop_simulation)]
            fn on_stop_simulation(&self) {}

            /// Returns it to how it was built: its place, its runtime properties, and whatever its components set.
            #[func(gd_self)]
            fn reset_simulation(this: Gd<Self>) {
                Self::host(&this).reset_simulation();
            }

            /// Replaces `reset_simulation`, so the place and the runtime properties are then the script's to restore.
            #[func(virtual, rename = _reset_simulation)]
            fn on_reset_simulation(&self) {}

            /// Whether it has anything to do on `trigger`.
            #[func(gd_self)]
            fn can_trigger(this: Gd<Self>) -> bool {
                Self::host(&this).can_trigger()
            }

            /// Answers `can_trigger`, which is otherwise false.
            #[func(virtual, rename = _can_trigger)]
            fn on_can_trigger(&self) -> bool {
                false
            }

            /// Sets it off. The entity decides what `impulse` means.
            #[func(gd_self)]
            fn trigger(this: Gd<Self>, #[opt(default = OptionalValue::default())] impulse: OptionalValue) {
                Self::host(&this).trigger(&impulse.0);
            }

            /// Does the work of `trigger`. `impulse` is null when the caller gave none.
            #[func(virtual, rename = _trigger)]
            fn on_trigger(&self, impulse: Variant) {}

            /// Values of the running entity that an inspector may show and change, by name. None is saved.
            #[func(gd_self)]
            fn get_runtime_properties(this: Gd<Self>) -> AnyDictionary {
                Self::host(&this).get_runtime_properties().upcast_any_dictionary()
            }

            /// Answers `get_runtime_properties`, which is otherwise empty.
            #[func(virtual, rename = _get_runtime_properties)]
            fn on_get_runtime_properties(&self) -> VarDictionary {
                VarDictionary::new()
            }

            /// The entry `key` of `get_runtime_properties`, or else `default_value`.
            #[func(gd_self)]
            fn get_runtime_property(
                this: Gd<Self>,
                key: StringName,
                #[opt(default = OptionalValue::default())] default_value: OptionalValue,
            ) -> Variant {
                Self::host(&this).get_runtime_property(&key, default_value.0)
            }

            /// Replaces `get_runtime_property`, where gathering them all would be slow.
            #[func(virtual, rename = _get_runtime_property)]
            fn on_get_runtime_property(&self, key: StringName, default_value: Variant) -> Variant {
                default_value
            }

            /// Changes one of `get_runtime_properties` on the running node.
            #[func(gd_self)]
            fn set_runtime_property(this: Gd<Self>, key: StringName, value: Variant) {
                Self::host(&this).set_runtime_property(&key, value);
            }

            /// Does the work of `set_runtime_property`. An editor undoes it by calling it with the old value.
            #[func(virtual, rename = _set_runtime_property)]
            fn on_set_runtime_property(&self, key: StringName, value: Variant) {}

            /// Gives each runtime property the value that it was built with.
            #[func(gd_self)]
            fn reset_runtime_properties(this: Gd<Self>) {
                Self::host(&this).reset_runtime_properties();
            }

            /// Does the work of `reset_runtime_properties`.
            #[func(virtual, rename = _reset_runtime_properties)]
            fn on_reset_runtime_properties(&self) {}

            /// The buttons that an editor offers for the running entity: labels by id. One that can be
            /// triggered has `trigger` among them. They cannot be undone.
            #[func(gd_self)]
            fn get_actions(this: Gd<Self>) -> Dictionary<StringName, GString> {
                Self::host(&this).get_actions()
            }

            /// More entries for `get_actions`. They win over the class's own.
            #[func(virtual, rename = _get_actions)]
            fn on_get_actions(&self) -> VarDictionary {
                VarDictionary::new()
            }

            /// Presses one of the buttons of `get_actions`.
            #[func(gd_self)]
            fn run_action(this: Gd<Self>, action_id: StringName) {
                Self::host(&this).run_action(&action_id);
            }

            /// Called for every action, after the class has dealt with `trigger`.
            #[func(virtual, rename = _run_action)]
            fn on_run_action(&self, action_id: StringName) {}

            /// Tells it `HammeriteMap3D.editor_active`: once as it is built, and then of each change.
            #[func(gd_self)]
            fn set_editor_active(this: Gd<Self>, active: bool) {
                Self::host(&this).set_editor_active(active);
            }

            /// Shows or hides what only an author should see. The world may be running either way.
            #[func(virtual, rename = _set_editor_active)]
            fn on_set_editor_active(&self, active: bool) {}

            /// Has it add this frame's gizmos to `gizmos`.
            #[func(gd_self)]
            fn draw_editor_gizmos(this: Gd<Self>, gizmos: Option<Gd<HammeriteGizmoBuffer>>) {
                Self::host(&this).draw_editor_gizmos(&gizmos);
            }

            /// Draws lines and labels for the author, in the map's space. It is called on each frame that they are shown.
            #[func(virtual, rename = _draw_editor_gizmos)]
            fn on_draw_editor_gizmos(&self, gizmos: Option<Gd<HammeriteGizmoBuffer>>) {}

            /// Whether its gizmos are wanted only while it is selected or under the pointer.
            #[func(gd_self)]
            fn draws_editor_gizmos_only_when_picked(this: Gd<Self>) -> bool {
                Self::host(&this).draws_editor_gizmos_only_when_picked()
            }

            /// Answers `draws_editor_gizmos_only_when_picked`. Say true for a type that a level has thousands of.
            #[func(virtual, rename = _draws_editor_gizmos_only_when_picked)]
            fn on_draws_editor_gizmos_only_when_picked(&self) -> bool {
                false
            }

            /// The points that an author can drag while it is selected.
            #[func(gd_self)]
            fn get_editor_handles(this: Gd<Self>) -> Array<Gd<HammeriteEditorHandle>> {
                Self::host(&this).get_editor_handles()
            }

            /// Answers `get_editor_handles` with an array of `HammeriteEditorHandle`. There are otherwise none.
            #[func(virtual, rename = _get_editor_handles)]
            fn on_get_editor_handles(&self) -> VarArray {
                VarArray::new()
            }

            /// Tells it that a handle was dragged to `to`, in the map's space.
            #[func(gd_self)]
            fn move_editor_handle(this: Gd<Self>, handle_id: StringName, to: Vector3) {
                Self::host(&this).move_editor_handle(&handle_id, to);
            }

            /// Does the work of `move_editor_handle`, as a rule by setting a property of `entity`.
            #[func(virtual, rename = _move_editor_handle)]
            fn on_move_editor_handle(&self, handle_id: StringName, to: Vector3) {}

            /// Scales the baked light that this entity gave. Without any, it does nothing.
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
            /// The child that draws its brushes, or null. Past 256 materials there are further such children.
            /// The world has a mesh for each chunk: its `mesh_instance` is a copy of them all, to be read. That copy is
            /// outside the tree and is not drawn. It is freed when the world's meshes change.
            #[var(get, no_set)]
            mesh_instance: PhantomVar<Option<Gd<MeshInstance3D>>>,
            /// The collision shapes of its brushes. The array is read-only.
            #[var(get, no_set)]
            shapes: PhantomVar<Array<Gd<Shape3D>>>,
            /// Its occluder, if its type asks for one; else null.
            #[var(get, no_set)]
            occluder: PhantomVar<Option<Gd<OccluderInstance3D>>>,
            /// Its triangles, drawn or not, in its own space. Each has an entry in `textures` (an index into
            /// `texture_names`), `positions` (its centre) and `normals`, and three in `vertices`.
            /// `shape_faces` lists the triangles of each of `shapes`.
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
                self.host.body.borrow().as_ref().map(super::Body::shape_array).unwrap_or_default()
            }

            /// See `occluder`.
            #[func]
            fn get_occluder(&self) -> Option<Gd<OccluderInstance3D>> {
                self.host.occluder()
            }

            /// See `mesh_metadata`.
            #[func]
            fn get_mesh_metadata(&self) -> VarDictionary {
                self.host.body.borrow().as_ref().map(super::Body::metadata).unwrap_or_default()
            }
        });
    };
}

point_base! {
    /// The base of an entity that has a place but no brushes, such as a light or a spawn point.
    HammeritePointEntityNode3D: Node3D, INode3D
}
point_base! {
    /// The base of a point entity that its script moves, and that pushes other bodies.
    HammeritePointEntityAnimatableBody3D: AnimatableBody3D, IAnimatableBody3D
}
point_base! {
    /// The base of a point entity that physics moves.
    HammeritePointEntityRigidBody3D: RigidBody3D, IRigidBody3D
}
brush_base! {
    /// The base of an entity whose brushes stay where they are, such as a wall.
    HammeriteBrushEntityStaticBody3D: StaticBody3D, IStaticBody3D
}
brush_base! {
    /// The base of an entity whose brushes its script moves, such as a door.
    HammeriteBrushEntityAnimatableBody3D: AnimatableBody3D, IAnimatableBody3D
}
brush_base! {
    /// The base of an entity whose brushes physics moves, such as a crate.
    HammeriteBrushEntityRigidBody3D: RigidBody3D, IRigidBody3D
}
brush_base! {
    /// The base of an entity whose brushes are a volume that notices bodies, such as a trigger.
    HammeriteBrushEntityArea3D: Area3D, IArea3D
}

macro_rules! node_classes {
    ($($(#[$attribute:meta])* $variant:ident: $class:ident,)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub enum NodeClass {
            $($(#[$attribute])* $variant,)*
        }

        impl NodeClass {
            pub fn name(self) -> StringName {
                match self {
                    $(Self::$variant => stringify!($class).into(),)*
                }
            }

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($class) => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub(super) fn make(self) -> Rc<Host> {
                match self {
                    $(Self::$variant => $class::host(&$class::new_alloc()),)*
                }
            }
        }

        impl Host {
            /// `None` unless `node` is one of the bases.
            pub fn of(node: &Gd<Node>) -> Option<Rc<Self>> {
                None$(.or_else(|| Some($class::host(&node.clone().try_cast::<$class>().ok()?))))*
            }
        }
    };
}

node_classes! {
    #[default]
    Point: HammeritePointEntityNode3D,
    PointAnimatable: HammeritePointEntityAnimatableBody3D,
    PointRigid: HammeritePointEntityRigidBody3D,
    BrushStatic: HammeriteBrushEntityStaticBody3D,
    BrushAnimatable: HammeriteBrushEntityAnimatableBody3D,
    BrushRigid: HammeriteBrushEntityRigidBody3D,
    BrushArea: HammeriteBrushEntityArea3D,
}

impl NodeClass {
    pub fn of_script(script: &Gd<Script>) -> Option<Self> {
        Self::named(&script.get_instance_base_type().to_string())
    }

    pub fn of_node(node: &Gd<Node>) -> Option<Self> {
        Self::named(&node.get_class().to_string())
    }

    pub fn is_brush(self) -> bool {
        !matches!(self, Self::Point | Self::PointAnimatable | Self::PointRigid)
    }

    pub fn moves(self) -> bool {
        matches!(self, Self::PointAnimatable | Self::PointRigid | Self::BrushAnimatable | Self::BrushRigid)
    }
}
