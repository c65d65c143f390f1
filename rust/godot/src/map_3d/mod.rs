mod builds;
mod in_godot_editor;
mod io;
mod light;
mod reloading;
mod saving;
mod task;
mod watched_files;

use std::rc::Rc;

use godot::global::Error;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use hammerite_map::{Budget, Cost};

use crate::connect::Connect;
use crate::convert;
use crate::document::{HammeriteEntity, HammeriteGroup, HammeriteMap};
use crate::entity::HammeriteGizmoBuffer;
use crate::files::resolve;
use crate::lenient::{List, Table};
use crate::level::{HammeriteSurface, Level, Stopwatch};
use crate::script::name;
use crate::settings::HammeriteMapSettings;

/// A level: it builds a `HammeriteMap` into meshes, collision and entity nodes, as its children.
///
/// Call `load_map`, or give it a `map`. From then on it follows the map's edits: a property reaches its
/// node at once, and geometry and new or removed entities follow by the next frame. The level goes
/// wherever this node is moved. Use it on the main thread.
#[derive(GodotClass)]
#[class(tool, base = Node3D)]
pub struct HammeriteMap3D {
    /// The document. It is built when the node becomes ready, or by the next frame if it already is.
    #[export]
    #[var(set = via_set_map)]
    pub map: Option<Gd<HammeriteMap>>,
    /// How it is built. This is never null: a node starts with a copy of the project's default settings, and a scene
    /// stores only what was changed in that copy. Settings that you assign are stored as they are.
    #[export]
    #[var(get = via_get_settings)]
    settings: Option<Gd<HammeriteMapSettings>>,
    #[var(
        rename = settings_changes, get = _get_settings_changes, set = via__set_settings_changes,
        usage_flags = [STORAGE, INTERNAL]
    )]
    stored_settings: PhantomVar<Table>,
    /// Whether the level is built again when another program saves its map, one of its instances or its bake.
    /// That happens in the Godot editor and in debug builds, and never at the cost of unsaved edits.
    #[export]
    auto_reload: bool,
    /// Whether an editor is open over the level. Entities are told, what the author has hidden is not
    /// drawn, and a build does not start the world. Changing it neither starts nor stops the world.
    #[var(set = via_set_editor_active)]
    editor_active: bool,
    /// Why the last load, build, bake or save failed, as `file:line: what is wrong`; empty if it did not.
    #[var(no_set)]
    pub error: GString,
    /// What the last load, build, bake or save skipped or could not find, and since then any connection that failed.
    #[var(no_set)]
    warnings: PackedStringArray,

    level: Option<Rc<Level>>,
    progress: builds::Progress,
    stopwatch: Stopwatch,
    /// As the last build has left it.
    budget: Budget,
    watch: reloading::Watch,
    /// What the Godot editor shows as its configuration warnings.
    notices: Vec<String>,
    base: Base<Node3D>,
}

crate::unbound::accessors_via! {
    HammeriteMap3D, __godot_HammeriteMap3D_Funcs,
    get: [via_get_settings],
    set: [via_set_map, via_set_editor_active, via__set_settings_changes]
}

#[godot_api]
impl INode3D for HammeriteMap3D {
    fn init(base: Base<Node3D>) -> Self {
        // A script's `_ready` would replace our own.
        let mut node = base.to_init_gd();
        let on_ready = Self::callable(node.instance_id(), Self::on_ready);
        node.connect_to(name!(c"ready"), &on_ready);
        Self {
            map: None,
            settings: None,
            stored_settings: PhantomVar::default(),
            auto_reload: true,
            editor_active: false,
            error: GString::new(),
            warnings: PackedStringArray::new(),
            level: None,
            progress: builds::Progress::default(),
            stopwatch: Stopwatch::default(),
            budget: Budget::default(),
            watch: reloading::Watch::default(),
            notices: Vec::new(),
            base,
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.configuration_warnings()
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

impl HammeriteMap3D {
    /// On any other thread than the main one this is an error, since a level is its nodes.
    pub fn level(this: &Gd<Self>) -> Option<Rc<Level>> {
        if !crate::level::is_on_main_thread() {
            return None;
        }
        convert::alive(this)?.bind().level.clone()
    }
}

#[godot_api]
impl HammeriteMap3D {
    /// A load, a build or a bake has reached `stage`, and is `fraction` of the way through, from 0 to 1.
    #[signal]
    fn build_progress(stage: GString, fraction: f64);

    /// A load or a build is complete: every node exists.
    #[signal]
    fn built();

    /// A load or a build has failed, or was cut short by another. With nothing connected, a failure is logged.
    #[signal]
    fn build_failed(error: GString);

    /// A bake is complete, and shows.
    #[signal]
    fn baked();

    /// A bake was refused or cut short, and the light is as it was. With nothing connected, a refusal is logged.
    #[signal]
    fn bake_failed(error: GString);

    /// An input is about to be called on `receiver`. `sender` and `activator` may be null.
    #[signal]
    fn input_called(
        sender: Option<Gd<Node>>,
        output: GString,
        receiver: Option<Gd<Node>>,
        input: GString,
        parameter: GString,
        activator: Option<Gd<Node>>,
    );

    /// Reads a `.map`, a `.vmf` or an `.hmap`, and builds it. If that fails, `error` says why and the present
    /// level is left alone. It writes no file.
    #[func(gd_self)]
    pub fn load_map(this: Gd<Self>, path: GString) -> Error {
        Self::run(this, Some(resolve(&path.to_string())))
    }

    /// Builds `map` afresh. It does all the work before it returns.
    #[func(gd_self)]
    pub fn build(this: Gd<Self>) -> Error {
        Self::run(this, None)
    }

    /// Starts what `load_map` does, and returns at once. Workers read and build, and the nodes are made over
    /// several frames. `built` or `build_failed` ends it; another load or build, or `clear`, cuts it short.
    #[func(gd_self)]
    fn load_map_async(this: Gd<Self>, path: GString) {
        Self::begin(this, Some(resolve(&path.to_string())));
    }

    /// Starts what `build` does, in the way of `load_map_async`.
    #[func(gd_self)]
    fn build_async(this: Gd<Self>) {
        Self::begin(this, None);
    }

    /// Frees all that was built. `map` stays.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        Self::discard(&this);
    }

    /// Writes `map` as an `.hmap`, which is binary unless the file there is text, with an `.hcache` beside it;
    /// or as a `.map`. `warnings` name whatever a `.map` cannot hold. The WADs, images and instances beside the map go
    /// with it to another folder.
    ///
    /// If something else has changed the file since the map was read from it or saved to it, the error is
    /// `ERR_ALREADY_EXISTS` unless `overwrite` is true.
    #[func(gd_self)]
    pub fn save_map(this: Gd<Self>, path: GString, #[opt(default = false)] overwrite: bool) -> Error {
        Self::save(this, &resolve(&path.to_string()), overwrite)
    }

    /// Starts the world, or lets it go on: each entity that can simulate is started, and components tick.
    /// A build does this by itself, unless `editor_active` is on.
    #[func(gd_self)]
    pub fn start_simulation(mut this: Gd<Self>) {
        this.bind_mut().progress.starts_when_ready = false;
        Self::level(&this).into_iter().for_each(|level| level.start());
    }

    /// Pauses the world, so that `start_simulation` goes on from where it was.
    #[func(gd_self)]
    pub fn stop_simulation(mut this: Gd<Self>) {
        this.bind_mut().progress.starts_when_ready = false;
        Self::level(&this).into_iter().for_each(|level| level.stop());
    }

    /// Returns every entity to how it was built, and builds again those whose nodes were freed. A world
    /// that was running goes on running.
    #[func(gd_self)]
    pub fn reset_simulation(this: Gd<Self>) {
        Self::level(&this).into_iter().for_each(|level| level.reset());
        Self::update_if_idle(&this);
    }

    /// Whether the world is running.
    #[func(gd_self)]
    fn is_simulating(this: Gd<Self>) -> bool {
        Self::level(&this).is_some_and(|level| level.is_running.get())
    }

    /// The node of `entity`; null if it is omitted, is part of the world, or has been freed.
    #[func(gd_self)]
    fn get_entity_node(this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>) -> Option<Gd<Node3D>> {
        Self::level(&this)?.host_of(&entity?)?.standing()
    }

    /// The node of `group`; null unless the settings ask for `group_nodes`.
    #[func(gd_self)]
    fn get_group_node(this: Gd<Self>, group: Option<Gd<HammeriteGroup>>) -> Option<Gd<Node3D>> {
        let (level, group) = (Self::level(&this)?, group?);
        let id = group.bind().data.id;
        level.home.group(Some(id)).filter(|own| *own == group).and_then(|_| level.group_node(id))
    }

    /// What a ray has hit, from the hit's position and normal in global space; null if no face is there.
    #[func(gd_self)]
    fn get_surface_at(this: Gd<Self>, position: Vector3, normal: Vector3) -> Option<Gd<HammeriteSurface>> {
        Self::level(&this)?.surface_at(position, normal)
    }

    /// If the last full build with `HIDDEN_FACES_UNREACHABLE` found a leak, the points of a line from an entity
    /// out to the void, in this node's space. Otherwise it is empty.
    #[func(gd_self)]
    fn get_leak_path(this: Gd<Self>) -> PackedVector3Array {
        Self::level(&this).map(|level| level.leak()).unwrap_or_default()
    }

    /// Has each visible entity add its gizmos to `gizmos`. Those that draw only when picked are asked only
    /// if they are among `picked`.
    #[func(gd_self)]
    fn draw_editor_gizmos(
        this: Gd<Self>,
        gizmos: Option<Gd<HammeriteGizmoBuffer>>,
        picked: List<Option<Gd<HammeriteEntity>>>,
    ) {
        if let (Some(level), Some(gizmos)) = (Self::level(&this), gizmos) {
            level.draw_gizmos(gizmos, &picked.0.iter_shared().flatten().collect::<Vec<_>>());
        }
    }

    /// The seconds that each stage of the last load or build took, by the stage's name.
    #[func]
    fn get_build_times(&self) -> VarDictionary {
        self.stopwatch.stages.iter().map(|(stage, seconds)| (stage.to_variant(), seconds.to_variant())).collect()
    }

    /// How much of its budget the last build has used, by the name of each limit in the settings. It is empty for a
    /// map that has no budget.
    #[func]
    fn get_build_costs(&self) -> VarDictionary {
        let costs = Cost::all().filter(|&cost| self.budget.is_limited() && cost != Cost::IoCalls);
        costs.map(|cost| (cost.setting().to_variant(), (self.budget.spent(cost) as i64).to_variant())).collect()
    }

    /// See `map`.
    #[func(gd_self)]
    pub fn set_map(mut this: Gd<Self>, map: Option<Gd<HammeriteMap>>) {
        if this.bind().map != map {
            let former = std::mem::replace(&mut this.bind_mut().map, map);
            drop(former);
            this.bind_mut().progress.wants_build = true;
            Self::schedule_update(this);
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
        if std::mem::replace(&mut this.bind_mut().editor_active, active) != active {
            Self::level(&this).into_iter().for_each(|level| level.set_editor_active(active));
        }
    }
}
