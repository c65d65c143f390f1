//! The class that scripts use. It has no logic of its own, and its methods are listed by subject.

mod brushes;
mod copies;
mod entities;
mod files;
mod groups;
mod patches;
mod queries;
mod selecting;
mod steps;
mod terrain;
mod textures;
mod transforms;

use std::sync::Arc;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{InputEvent, InputEventKey, InputMap, ResourceLoader};
use godot::global::Key;
use godot::prelude::*;

use super::controller::Controller;
use super::session::Session;
use crate::document::HammeriteGroup;
use crate::engine::convert::{active, alive, packed};
use crate::engine::script::{self, name};
use crate::engine::{check_main_thread, document_lock};
use crate::map_3d::HammeriteMap3D;

const WORKSPACE: &str = "res://addons/hammerite/editor/workspace.tscn";
const TOGGLE_ACTION: &str = "hammerite_toggle";

/// A level editor that opens over the running game. It also works in an exported game.
///
/// Add this node to a scene, and set `map_3d`. The editor's tools work through the commands below, which your scripts
/// can call too, with the editor open or closed. Positions and lengths are in metres, in the space of `map_3d`.
///
/// Each command is one undo step. A command that cannot be done changes nothing, emits `refused`, and returns false or
/// null.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct HammeriteEditor {
    /// The level to edit. When the level gets another map, the selection and the undo history are cleared.
    #[export]
    #[var(get = get_map_3d, set = via_set_map_3d)]
    map_3d: Option<Gd<HammeriteMap3D>>,
    /// Whether the input action `hammerite_toggle` opens and closes the editor. Its key is F2, unless your game defines
    /// that action.
    #[export]
    opens_with_key: bool,
    /// The folder where file dialogs start, and where prefabs and autosaves are kept.
    #[export]
    pub(super) maps_dir: GString,
    /// The longest time from an edit to its autosave, in seconds of real time. 0 turns autosaves off.
    #[export]
    pub(super) autosave_seconds: f64,
    /// Whether textures stay attached to a brush that is moved, rotated, scaled or flipped.
    #[var]
    pub(super) texture_lock: bool,
    /// Whether brushes that are never drawn, such as clips and triggers, are shown and can be picked.
    #[var]
    pub(super) shows_tool_brushes: bool,
    /// The layer that new objects are added to, or null. No object can be made while this layer is hidden or locked.
    #[var]
    pub(super) layer: Option<Gd<HammeriteGroup>>,
    /// Why the last command was refused. It is empty if that command succeeded.
    #[var(no_set)]
    pub(super) error: GString,

    is_open: bool,
    workspace: Option<Gd<Node>>,
    /// Any thread may call a method, and clones this before it is known to be the main one.
    controller: Arc<Controller>,
    base: Base<Node>,
}

crate::engine::unbound::accessors_via! {
    HammeriteEditor, __godot_HammeriteEditor_Funcs,
    get: [],
    set: [via_set_map_3d]
}

#[godot_api]
impl INode for HammeriteEditor {
    fn init(base: Base<Node>) -> Self {
        // It pauses the game.
        base.to_init_gd().set_process_mode(ProcessMode::ALWAYS);
        Self {
            map_3d: None,
            opens_with_key: true,
            maps_dir: "user://maps".into(),
            autosave_seconds: 30.0,
            texture_lock: true,
            shows_tool_brushes: true,
            layer: None,
            error: GString::new(),
            is_open: false,
            workspace: None,
            controller: Arc::new(Controller::new(base.to_init_gd())),
            base,
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        packed(self.get_map_3d().is_none().then_some("Set Map 3D to the level that it is to edit."))
    }

    fn enter_tree(&mut self) {
        bind_toggle();
    }

    #[func(gd_self)]
    fn process(this: Gd<Self>, _delta: f64) {
        if godot::init::is_editor_hint() {
            return;
        }
        let _lock = document_lock::hold_on_main_thread();
        let (controller, is_open) = (Self::controller(&this), this.bind().is_open);
        if is_open {
            controller.announce_outside_edits();
        }
        controller.advance_leak_search();
        controller.autosave_if_due();
    }

    #[func(gd_self)]
    fn exit_tree(this: Gd<Self>) {
        let _lock = document_lock::hold_on_main_thread();
        let controller = Self::controller(&this);
        Self::close(this);
        if !godot::init::is_editor_hint() {
            controller.autosave();
        }
    }

    #[func(gd_self)]
    fn unhandled_key_input(this: Gd<Self>, event: Gd<InputEvent>) {
        let (has_key, is_open) = (this.bind().opens_with_key, this.bind().is_open);
        // A game's "restore default keys" empties the input map.
        if has_key && bind_toggle() && event.is_action_pressed(TOGGLE_ACTION) {
            if let Some(mut viewport) = this.get_viewport() {
                viewport.set_input_as_handled();
            }
            if is_open { Self::close(this) } else { Self::open(this) }
        }
    }
}

/// Whether the action exists, which in the Godot editor it does not.
fn bind_toggle() -> bool {
    let (mut actions, is_game) = (InputMap::singleton(), !godot::init::is_editor_hint());
    if is_game && !actions.has_action(TOGGLE_ACTION) {
        let mut key = InputEventKey::new_gd();
        key.set_keycode(Key::F2);
        actions.add_action(TOGGLE_ACTION);
        actions.action_add_event(TOGGLE_ACTION, &key);
    }
    is_game
}

impl HammeriteEditor {
    fn controller(this: &Gd<Self>) -> Arc<Controller> {
        this.bind().controller.clone()
    }

    /// With no map to edit, the result is empty.
    fn query<T: Default>(this: &Gd<Self>, read: impl FnOnce(&Session) -> T) -> T {
        Self::controller(this).session().map(|session| read(&session)).unwrap_or_default()
    }

    /// Call it ahead of `opened` or `closed`, so that what the game's handlers do to the pause or the mouse stands.
    fn update_workspace(this: &Gd<Self>) {
        if let Some(workspace) = alive(this).and_then(|this| alive(this.bind().workspace.as_ref()?)) {
            script::hook(&workspace, name!(c"follow_editor"), &[]);
        }
    }
}

#[godot_api]
impl HammeriteEditor {
    /// A box.
    #[constant]
    const SHAPE_BOX: i32 = 0;
    /// A ramp.
    #[constant]
    const SHAPE_WEDGE: i32 = 1;
    /// A prism with a round outline.
    #[constant]
    const SHAPE_CYLINDER: i32 = 2;
    /// Half of a ring, with a brush for each stone.
    #[constant]
    const SHAPE_ARCH: i32 = 3;
    /// A staircase, with a brush for each step.
    #[constant]
    const SHAPE_STAIRS: i32 = 4;
    /// A pyramid with a round base.
    #[constant]
    const SHAPE_CONE: i32 = 5;
    /// A ball, as one brush.
    #[constant]
    const SHAPE_SPHERE: i32 = 6;

    /// A flat sheet.
    #[constant]
    const PATCH_FLAT: i32 = 0;
    /// A quarter of a cylinder.
    #[constant]
    const PATCH_BEVEL: i32 = 1;
    /// Half of a cylinder.
    #[constant]
    const PATCH_HALF_CYLINDER: i32 = 2;
    /// A cylinder with open ends.
    #[constant]
    const PATCH_CYLINDER: i32 = 3;

    /// `clip_selection` keeps what is behind the plane.
    #[constant]
    const KEEP_BACK: i32 = 0;
    /// `clip_selection` keeps the side that the plane's normal points to.
    #[constant]
    const KEEP_FRONT: i32 = 1;
    /// `clip_selection` splits each brush in two, and keeps both parts.
    #[constant]
    const KEEP_BOTH: i32 = 2;

    /// Emitted when the editor has opened, and the simulation has stopped.
    #[signal]
    fn opened();

    /// Emitted when the editor has closed, and the simulation is running again.
    #[signal]
    fn closed();

    /// Emitted when `play_from` has closed the editor. Connect it to place the player yourself. `place` is in global
    /// space.
    ///
    /// If nothing is connected, the first node in the group `player` is moved to `place`, as `trigger_teleport` would
    /// move it.
    #[signal]
    fn play_requested(place: Transform3D);

    /// Emitted after a command, an undo, a redo or a save. While the editor is open, it is also emitted when the game
    /// changes the map.
    #[signal]
    fn edited();

    /// Emitted when the selection changes.
    #[signal]
    fn selection_changed();

    /// Emitted when a command is refused, and has changed nothing. `reason` is a short sentence to show to the mapper.
    #[signal]
    fn refused(reason: GString);

    /// Emitted when unsaved work could not be written to the autosave folder.
    #[signal]
    fn autosave_failed(error: GString);

    /// Emitted when the search that `find_leak_async` has started ends. `path` is what `find_leak` would return.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[signal]
    fn leak_searched(path: PackedVector3Array);

    /// Returns the editor's screen, which is a `HammeriteWorkspace`. Use it to add your own actions, tools and panels.
    /// It is made by the first call, or when the editor first opens. In the Godot editor it is null.
    #[func(gd_self)]
    fn get_workspace(mut this: Gd<Self>) -> Option<Gd<Node>> {
        let known = this.bind().workspace.as_ref().and_then(active);
        if known.is_some() || godot::init::is_editor_hint() || !check_main_thread() {
            return known;
        }
        let workspace = ResourceLoader::singleton().load(WORKSPACE)?.try_cast::<PackedScene>().ok()?.instantiate()?;
        this.bind_mut().workspace = Some(workspace.clone());
        this.add_child_ex(&workspace).internal(InternalMode::BACK).done();
        alive(&workspace)
    }

    /// Stops the simulation, pauses the scene tree and shows the editor.
    ///
    /// A level that has no map gets an empty one. The editor refuses to open while the level is loading its first map.
    #[func(gd_self)]
    fn open(mut this: Gd<Self>) {
        if this.bind().is_open || godot::init::is_editor_hint() {
            return;
        }
        let level = this.bind().get_map_3d().filter(|level| level.is_inside_tree() && this.is_inside_tree());
        let Some(level) = level else {
            return godot_error!("Hammerite: the editor opens only when it and its map_3d are in the tree");
        };
        let controller = Self::controller(&this);
        if let Err(refusal) = controller.session_to_edit() {
            return controller.notifier.refuse(&refusal);
        }
        controller.take_has_changed();
        let Some(level) = alive(&level).filter(|_| this.is_instance_valid()) else { return };
        this.bind_mut().is_open = true;
        HammeriteMap3D::stop_simulation(level.clone());
        let is_open = || alive(&this).is_some_and(|this| this.bind().is_open);
        if let Some(level) = alive(&level).filter(|_| is_open()) {
            HammeriteMap3D::set_editor_active(level, true);
        }
        if let Some(this) = alive(&this) {
            Self::get_workspace(this);
        }
        Self::update_workspace(&this);
        // An entity that was told of it may have closed it again.
        if is_open() {
            controller.notifier.emit(name!(c"opened"), &[]);
        }
    }

    /// Returns to the game, and resumes the simulation from where it was. Unsaved edits stay in the map.
    #[func(gd_self)]
    fn close(mut this: Gd<Self>) {
        if !std::mem::take(&mut this.bind_mut().is_open) {
            return;
        }
        let controller = Self::controller(&this);
        controller.leak_search.cancel();
        let (level, is_leaving) = (this.bind().get_map_3d(), this.is_queued_for_deletion());
        Self::update_workspace(&this);
        if let Some(level) = level.as_ref().and_then(active) {
            HammeriteMap3D::set_editor_active(level.clone(), false);
            if level.is_instance_valid() && level.is_inside_tree() {
                if let Some(built) = HammeriteMap3D::level(&level).filter(|_| !is_leaving) {
                    built.search_for_unreachable_faces();
                }
                HammeriteMap3D::start_simulation(level);
            }
        }
        controller.autosave();
        controller.notifier.emit(name!(c"closed"), &[]);
    }

    /// Returns whether the editor is open.
    #[func]
    fn is_open(&self) -> bool {
        self.is_open
    }

    /// Resets the simulation, closes the editor, and starts the player with their feet at `place`, in global space.
    #[func(gd_self)]
    fn play_from(this: Gd<Self>, place: Transform3D) {
        let level = this.bind().get_map_3d();
        if let Some(level) = level {
            HammeriteMap3D::reset_simulation(level);
        }
        if let Some(this) = alive(&this) {
            Self::close(this);
        }
        let Some(this) = alive(&this).filter(|_| place.is_finite()) else { return };
        if this.has_connections(name!(c"play_requested")) {
            return Self::controller(&this).notifier.emit(name!(c"play_requested"), &[place.to_variant()]);
        }
        let player = this.get_tree_or_null().and_then(|tree| tree.get_first_node_in_group("player"));
        let Some(mut player) = player.and_then(|player| player.try_cast::<Node3D>().ok()) else { return };
        if script::hook(&player, name!(c"_teleported_to"), &[place.to_variant()]).is_none() {
            player.set_global_transform(place);
        }
    }

    /// See `map_3d`.
    #[func]
    pub(super) fn get_map_3d(&self) -> Option<Gd<HammeriteMap3D>> {
        self.map_3d.as_ref().and_then(alive)
    }

    /// See `map_3d`. If the editor is open, it leaves the previous level, and opens over the new one if that is in the
    /// tree.
    #[func(gd_self)]
    fn set_map_3d(this: Gd<Self>, map_3d: Option<Gd<HammeriteMap3D>>) {
        let moves = this.bind().is_open && this.bind().get_map_3d() != map_3d;
        if moves {
            Self::close(this.clone());
        }
        let Some(mut this) = alive(&this) else { return };
        let map_3d = map_3d.as_ref().and_then(alive);
        this.bind_mut().map_3d.clone_from(&map_3d);
        this.update_configuration_warnings();
        if moves && map_3d.is_some_and(|level| level.is_inside_tree()) {
            Self::open(this);
        }
    }
}
