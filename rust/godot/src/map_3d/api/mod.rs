//! The class that scripts use. Its methods for entity I/O, for light and for a running game have files of their own.

mod game;
mod io;
mod light;
mod looks;
mod rooms;
mod sound;
mod space;

use std::rc::Rc;
use std::sync::Arc;

use godot::classes::{Camera3D, CollisionShape3D};
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use hammerite_map::{Budget, Cost};

use super::builds::Builds;
use super::reporter::Reporter;
use super::saving;
use super::task::Job;
use crate::disk::resolve;
use crate::document::{HammeriteEntity, HammeriteGroup, HammeriteMap, handles};
use crate::engine::check_main_thread;
use crate::engine::connect::Connect;
use crate::engine::convert;
use crate::engine::lenient::{List, Table};
use crate::engine::script::name;
use crate::entity::{HammeriteGizmoBuffer, Host};
use crate::level::{HammeriteSurface, Level, Stopwatch};
use crate::settings::HammeriteMapSettings;

/// A level. This node builds a `HammeriteMap` into meshes, collision and entity nodes, which become its children.
///
/// Call `load_map`, or set `map`. From then on the level follows edits to the map. A changed property reaches its node
/// at once. Changed geometry, and added or removed entities, follow by the next frame.
///
/// The level moves with this node. Use the node only on the main thread.
#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub struct HammeriteMap3D {
    /// The map to build. It is built when the node becomes ready, or by the next frame if the node is ready already.
    #[export]
    #[var(set = via_set_map)]
    pub map: Option<Gd<HammeriteMap>>,
    /// The settings that the map is built with. This is never null.
    ///
    /// A node starts with a copy of the project's default settings, and a scene stores only the values that you change
    /// in that copy. Settings that you assign yourself are stored as they are.
    #[export]
    #[var(get = via_get_settings)]
    settings: Option<Gd<HammeriteMapSettings>>,
    #[var(
        rename = settings_changes, get = _get_settings_changes, set = via__set_settings_changes,
        usage_flags = [STORAGE, INTERNAL]
    )]
    stored_settings: PhantomVar<Table>,
    /// Whether the level is built again when another program saves its map, one of its instances or its baked light.
    /// This works only in the Godot editor and in debug builds, and never discards unsaved edits.
    #[export]
    pub(in crate::map_3d) auto_reload: bool,
    /// Whether an editor is open over the level.
    ///
    /// While it is on, objects that the mapper has hidden are not drawn, and a build does not start the simulation.
    /// Each entity is told of a change. Changing it neither starts nor stops the simulation.
    #[var(set = via_set_editor_active)]
    editor_active: bool,
    /// Why the last load, build, bake or save failed, in the form `file:line: what is wrong`. It is empty after a
    /// success.
    #[var(no_set)]
    pub error: GString,
    /// A message for each thing that the last load, build, bake or save skipped or could not find. Connections that
    /// fail afterwards add their messages too.
    #[var(no_set)]
    pub(in crate::map_3d) warnings: PackedStringArray,

    /// While light follows edits, what is nearest to this camera is lit first. If it is null, the viewport's camera is used.
    #[var(rename = light_camera, get = get_light_camera, set = set_light_camera)]
    light_camera_property: PhantomVar<Option<Gd<Camera3D>>>,

    pub(in crate::map_3d) light_camera: Option<InstanceId>,
    /// Any thread may call a method, and clones this before it is known to be the main one.
    pub(in crate::map_3d) builds: Arc<Builds>,
    /// How long the last build took.
    pub(in crate::map_3d) times: Stopwatch,
    /// What the last build used of its budget.
    pub(in crate::map_3d) costs: Budget,
    /// What the Godot editor shows as its configuration warnings.
    pub(in crate::map_3d) notices: Vec<String>,
    base: Base<Node3D>,
}

crate::engine::unbound::accessors_via! {
    HammeriteMap3D, __godot_HammeriteMap3D_Funcs,
    get: [via_get_settings],
    set: [via_set_map, via_set_editor_active, via__set_settings_changes]
}

#[godot_api]
impl INode3D for HammeriteMap3D {
    fn init(base: Base<Node3D>) -> Self {
        // A script's `_ready` would replace our own.
        let mut node = base.to_init_gd();
        let reporter = Reporter(node.instance_id());
        node.connect_to(name!(c"ready"), &reporter.callable(Builds::on_ready));
        Self {
            map: None,
            settings: None,
            stored_settings: PhantomVar::default(),
            auto_reload: true,
            editor_active: false,
            error: GString::new(),
            warnings: PackedStringArray::new(),
            light_camera_property: PhantomVar::default(),
            light_camera: None,
            builds: Arc::new(Builds::new(reporter)),
            times: Stopwatch::default(),
            costs: Budget::default(),
            notices: Vec::new(),
            base,
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        match self.map {
            None => convert::packed(["It has no map. Drag a .map, a .vmf or an .hmap onto its Map property."]),
            Some(_) => convert::packed(&self.notices),
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name != "settings" {
            return;
        }
        match &self.settings {
            // Godot reads a class's defaults from a fresh node, and warns of one that is an object.
            None if !self.base().is_inside_tree() => property.usage = PropertyUsageFlags::NONE,
            Some(settings) if !HammeriteMapSettings::is_inherited(settings) => {}
            _ => property.usage = PropertyUsageFlags::EDITOR,
        }
    }
}

impl Drop for HammeriteMap3D {
    fn drop(&mut self) {
        self.builds.shut_down();
    }
}

impl HammeriteMap3D {
    fn builds(this: &Gd<Self>) -> Arc<Builds> {
        this.bind().builds.clone()
    }

    /// On any other thread than the main one this logs an error and returns `None`, since a level is its nodes.
    pub fn level(this: &Gd<Self>) -> Option<Rc<Level>> {
        Self::builds(&convert::alive(this).filter(|_| check_main_thread())?).level.get()
    }

    /// The level, once it has caught up with every edit so far. Within a build it is as it is.
    pub fn updated_level(this: &Gd<Self>) -> Option<Rc<Level>> {
        Self::builds(this).catch_up_if_idle();
        Self::level(this)
    }

    /// How many builds have replaced the level.
    pub fn build_count(this: &Gd<Self>) -> u64 {
        this.bind().builds.count()
    }

    pub fn is_building_in_background(this: &Gd<Self>) -> bool {
        this.bind().builds.background_job() == Some(Job::Build)
    }

    /// Saves the map as a `.map` that has its baked light beside it.
    pub fn save_map_with_light(this: &Gd<Self>, path: &str, overwrite: bool) -> Error {
        saving::save_map_with_light(&Self::builds(this), path, overwrite)
    }

    pub(in crate::map_3d) fn is_editor_active(this: &Gd<Self>) -> bool {
        this.bind().editor_active
    }

    pub(in crate::map_3d) fn current_settings(this: &Gd<Self>) -> Gd<HammeriteMapSettings> {
        let settings = Self::get_settings(this.clone()).unwrap_or_else(HammeriteMapSettings::project_default);
        // In the Godot editor, the project's defaults can change while a scene is open.
        if godot::init::is_editor_hint() {
            HammeriteMapSettings::follow_project_default(&settings);
        }
        settings
    }
}

#[godot_api]
impl HammeriteMap3D {
    /// Emitted when a load, a build or a bake reaches `stage`. `fraction` is its progress, from 0 to 1.
    #[signal]
    fn build_progress(stage: GString, fraction: f64);

    /// Emitted when a load or a build is complete, and every node exists.
    #[signal]
    fn built();

    /// Emitted when a load or a build fails, or is cancelled by another. If nothing is connected to this signal, a
    /// failure is logged.
    #[signal]
    fn build_failed(error: GString);

    /// Emitted when a bake is complete, and the level shows its light.
    #[signal]
    fn baked();

    /// Emitted each time that a part of the level gets new light after an edit.
    #[signal]
    fn light_changed();

    /// Emitted when the baked light has followed the edits, and is up to date again.
    #[signal]
    fn light_updated();

    /// Emitted when the navigation mesh has been made, after a build or an edit, and paths can be found on it.
    #[signal]
    fn navigation_updated();

    /// Emitted when the level's rooms have been found, after a build or an edit of its brushes.
    #[signal]
    fn rooms_found();

    /// See `light_camera`.
    #[func]
    fn get_light_camera(&self) -> Option<Gd<Camera3D>> {
        Gd::try_from_instance_id(self.light_camera?).ok()
    }

    /// See `light_camera`.
    #[func]
    fn set_light_camera(&mut self, camera: Option<Gd<Camera3D>>) {
        self.light_camera = camera.map(|camera| camera.instance_id());
    }

    /// Emitted when a bake is refused or cancelled. The level keeps its previous light. If nothing is connected to this
    /// signal, a refusal is logged.
    #[signal]
    fn bake_failed(error: GString);

    /// Emitted when `spawn_entity` or `spawn_scene` has made `node`, and when a saved game or a co-op host brings it back.
    #[signal]
    fn entity_spawned(node: Gd<Node>);

    /// Emitted when the map has text for `activator` to read, such as the `message` of a trigger or a door. If that is
    /// null, the text is for every player. A co-op client gets those that are for its own player.
    #[signal]
    fn message_shown(text: GString, activator: Option<Gd<Node>>);

    /// Emitted when `teleport` or `load_state` has moved `body` to `destination`, which is in global space.
    #[signal]
    fn body_teleported(body: Gd<Node3D>, destination: Transform3D, velocity: Vector3);

    /// Emitted when the map asks for another level, as a `trigger_changelevel` does. `path` has been checked. If nothing
    /// is connected to this signal, the level changes by itself. Otherwise call `change_level` when you are ready.
    #[signal]
    fn level_change_requested(path: GString, landmark: GString, activator: Option<Gd<Node>>);

    /// Emitted after `built`, when `change_level` has ended and the players are in the new level.
    #[signal]
    fn level_changed();

    /// Emitted just before an input is called on `receiver`. Use it to trace what a map does. `sender` and `activator`
    /// may be null.
    #[signal]
    fn input_called(
        sender: Option<Gd<Node>>,
        output: GString,
        receiver: Option<Gd<Node>>,
        input: GString,
        parameter: GString,
        activator: Option<Gd<Node>>,
    );

    /// Reads a `.map`, a `.vmf` or an `.hmap`, and builds it. If that fails, `error` says why, and the current level is
    /// left as it is. No file is written.
    #[func(gd_self)]
    pub fn load_map(this: Gd<Self>, path: GString) -> Error {
        Self::builds(&this).build(Some(resolve(&path.to_string())))
    }

    /// Builds `map` again, with the current settings. All the work is done before this returns.
    #[func(gd_self)]
    pub fn build(this: Gd<Self>) -> Error {
        Self::builds(&this).build(None)
    }

    /// Starts `load_map` in the background, and returns at once. Worker threads read the file and compute the geometry,
    /// and the nodes are made over several frames.
    ///
    /// The load ends with `built` or `build_failed`. Another load, another build or `clear` cancels it.
    #[func(gd_self)]
    fn load_map_async(this: Gd<Self>, path: GString) {
        Self::builds(&this).build_in_background(Some(resolve(&path.to_string())), None);
    }

    /// Starts `build` in the background, and returns at once. See `load_map_async`.
    #[func(gd_self)]
    fn build_async(this: Gd<Self>) {
        Self::builds(&this).build_in_background(None, None);
    }

    /// Returns whether `auto_reload` started the current build. If your handler of `built` places the player, check
    /// this so that a reload leaves the player where they are.
    #[func]
    fn is_reloading(&self) -> bool {
        self.builds.reloader.is_reloading()
    }

    /// Frees all the nodes that were built, and keeps `map`.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        if check_main_thread() {
            Self::builds(&this).clear();
        }
    }

    /// Saves `map` as an `.hmap` or a `.map`, according to the extension of `path`.
    ///
    /// An `.hmap` is binary, unless it replaces a file that is text, and gets an `.hcache` beside it. For a `.map`,
    /// `warnings` lists whatever that format cannot hold. If you save into another folder, the WADs, images and
    /// instances beside the map are copied along.
    ///
    /// If something else has changed the file since the map was read from it or saved to it, this returns
    /// `ERR_ALREADY_EXISTS`, unless `overwrite` is true.
    #[func(gd_self)]
    pub fn save_map(this: Gd<Self>, path: GString, #[opt(default = false)] overwrite: bool) -> Error {
        let path = resolve(&path.to_string());
        if check_main_thread() { saving::save_map(&Self::builds(&this), &path, overwrite) } else { Error::ERR_BUSY }
    }

    /// Starts or resumes the simulation. Each entity that can simulate is started, and components tick. A build does
    /// this by itself, unless `editor_active` is on.
    #[func(gd_self)]
    pub fn start_simulation(this: Gd<Self>) {
        if let Some(level) = Self::level(&this) {
            Self::builds(&this).level.starts_when_ready.set(false);
            level.simulation.start();
        }
    }

    /// Pauses the simulation. `start_simulation` resumes it from where it was.
    #[func(gd_self)]
    pub fn stop_simulation(this: Gd<Self>) {
        if let Some(level) = Self::level(&this) {
            Self::builds(&this).level.starts_when_ready.set(false);
            level.simulation.stop();
        }
    }

    /// Restores every entity to the state that it was built in, rebuilds the nodes that were freed, and frees the spawned
    /// ones. A simulation that was running keeps running.
    #[func(gd_self)]
    pub fn reset_simulation(this: Gd<Self>) {
        let builds = Self::builds(&this);
        if !check_main_thread() {
            return;
        }
        if let Some(level) = builds.level.get() {
            level.reset();
        }
        builds.catch_up();
    }

    /// Returns whether the simulation is running.
    #[func(gd_self)]
    fn is_simulating(this: Gd<Self>) -> bool {
        Self::level(&this).is_some_and(|level| level.simulation.is_running())
    }

    /// Returns the node of `entity`. It returns null if the entity is omitted or is part of the world, or if its node
    /// has been freed or is not 3D.
    #[func(gd_self)]
    fn get_entity_node(this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>) -> Option<Gd<Node3D>> {
        Self::level(&this)?.nodes.host_of(&entity?)?.active_node_3d()
    }

    /// Returns whether the skill or the game mode has left `entity` out of the level.
    #[func(gd_self)]
    fn is_left_out(this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>) -> bool {
        Self::level(&this).zip(entity).is_some_and(|(level, entity)| level.nodes.is_left_out(&entity))
    }

    /// Gives one of the map's entities a new node by the next frame, as its `request_rebuild()` does.
    #[func(gd_self)]
    fn rebuild_entity(this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>) {
        if let Some(host) = Self::level(&this).zip(entity).and_then(|(level, entity)| level.nodes.host_of(&entity)) {
            host.request_rebuild();
        }
    }

    /// Returns the entity whose node `node` is, or null. Unlike the node's `entity`, this works for the root of any scene.
    #[func]
    fn get_entity_of(node: Option<Gd<Node>>) -> Option<Gd<HammeriteEntity>> {
        Host::of(&node?)?.entity()
    }

    /// Returns the level that has made `node` as the node of an entity, or null. Unlike the node's `get_map_3d`, this
    /// works for the root of any scene.
    #[func]
    fn get_level_of(node: Option<Gd<Node>>) -> Option<Gd<HammeriteMap3D>> {
        Host::of(&node?)?.map_3d.borrow().as_ref().and_then(convert::alive)?.try_cast().ok()
    }

    /// Returns the CollisionShape3D nodes of the brushes of the entity whose node is `node`. An entity base gives the same
    /// as `collision_shapes`. The world's shapes have no nodes.
    #[func]
    fn get_collision_shapes_of(node: Option<Gd<Node>>) -> Array<Gd<CollisionShape3D>> {
        node.as_ref().and_then(Host::of).map(|host| host.collision_shapes()).unwrap_or_default()
    }

    /// Returns whether the level still lacks some of its nodes, as it does for some frames of a load in the background.
    #[func(gd_self)]
    fn is_making_nodes(this: Gd<Self>) -> bool {
        check_main_thread() && Self::builds(&this).is_making_nodes()
    }

    /// Returns the value that the entity of `node` has for `key` while the level runs, or null. Unlike the entity's own
    /// `get_property`, this follows the rules of the map's game, and the inputs that have set the key.
    #[func]
    fn get_entity_value(node: Option<Gd<Node>>, key: StringName) -> Variant {
        node.as_ref().and_then(Host::of).and_then(|host| host.value_or_default(&key)).unwrap_or_default()
    }

    /// Returns the node of `group`. It returns null unless the setting `group_nodes` is on.
    #[func(gd_self)]
    fn get_group_node(this: Gd<Self>, group: Option<Gd<HammeriteGroup>>) -> Option<Gd<Node3D>> {
        let level = Self::level(&this)?;
        level.nodes.group_node(handles::id_in(&level.context.store, &group?)?)
    }

    /// Returns the surface that a ray hit, or null if no face is there. Pass the position and normal of the hit, in
    /// global space.
    #[func(gd_self)]
    fn get_surface_at(this: Gd<Self>, position: Vector3, normal: Vector3) -> Option<Gd<HammeriteSurface>> {
        HammeriteSurface::find(&Self::level(&this)?.nodes, position, normal)
    }

    /// Returns the points of a line from an entity through a leak to the void, in this node's space. The array is empty
    /// unless the last full build used `HIDDEN_FACES_UNREACHABLE` and found a leak.
    #[func(gd_self)]
    fn get_leak_path(this: Gd<Self>) -> PackedVector3Array {
        Self::level(&this).map(|level| level.nodes.leak()).unwrap_or_default()
    }

    /// Asks each visible entity to add its gizmos to `gizmos`. An entity that draws only when picked is asked only if
    /// it is in `picked`.
    #[func(gd_self)]
    fn draw_editor_gizmos(
        this: Gd<Self>,
        gizmos: Option<Gd<HammeriteGizmoBuffer>>,
        picked: List<Option<Gd<HammeriteEntity>>>,
    ) {
        if let (Some(level), Some(gizmos)) = (Self::level(&this), gizmos) {
            level.nodes.draw_gizmos(&gizmos, &picked.0.iter_shared().flatten().collect::<Vec<_>>());
        }
    }

    /// Returns how many seconds each stage of the last load or build took, by the stage's name.
    #[func]
    fn get_build_times(&self) -> VarDictionary {
        self.times.stages.iter().map(|(stage, seconds)| (stage.to_variant(), seconds.to_variant())).collect()
    }

    /// Returns how much of its budget the last build used, by the name of each limit in the settings. The dictionary is
    /// empty for a map that has no budget.
    #[func]
    fn get_build_costs(&self) -> VarDictionary {
        let costs = Cost::all().filter(|&cost| self.costs.is_limited() && cost.is_of_build());
        costs.map(|cost| (cost.setting().to_variant(), (self.costs.spent(cost) as i64).to_variant())).collect()
    }

    /// See `map`.
    #[func(gd_self)]
    pub fn set_map(mut this: Gd<Self>, map: Option<Gd<HammeriteMap>>) {
        if this.bind().map != map {
            let former = std::mem::replace(&mut this.bind_mut().map, map);
            drop(former);
            Self::builds(&this).note_new_map();
        }
    }

    /// See `settings`.
    #[func(gd_self)]
    fn get_settings(mut this: Gd<Self>) -> Option<Gd<HammeriteMapSettings>> {
        if this.bind().settings.is_none() {
            let settings = HammeriteMapSettings::inherit(&Table::default().0);
            this.bind_mut().settings = Some(settings);
        }
        this.bind().settings.clone()
    }

    #[func]
    fn _get_settings_changes(&self) -> Table {
        self.settings.as_ref().and_then(HammeriteMapSettings::changes).map(Table::from).unwrap_or_default()
    }

    #[func(gd_self)]
    fn _set_settings_changes(mut this: Gd<Self>, changes: Table) {
        let has_own = this.bind().settings.as_ref().is_some_and(|it| !HammeriteMapSettings::is_inherited(it));
        if !changes.0.is_empty() || !has_own {
            let settings = (!changes.0.is_empty()).then(|| HammeriteMapSettings::inherit(&changes.0));
            this.bind_mut().settings = settings;
        }
    }

    /// See `editor_active`.
    #[func(gd_self)]
    pub fn set_editor_active(mut this: Gd<Self>, active: bool) {
        if std::mem::replace(&mut this.bind_mut().editor_active, active) != active
            && let Some(level) = Self::level(&this)
        {
            level.set_editor_active(active);
        }
    }
}
