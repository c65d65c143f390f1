//! The in-game editor's commands and queries. Its panels are scenes in the addon's `editor` folder.

mod autosave;
mod autosaving;
mod brushes;
mod clipboard;
mod entities;
mod files;
mod groups;
mod objects;
mod open_file;
mod problems;
mod session;
mod signals;
mod steps;
mod textures;
mod transforms;
mod view;
mod wireframe;

use std::rc::Rc;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{InputEvent, InputEventKey, InputMap, ResourceLoader};
use godot::global::Key;
use godot::prelude::*;

use self::session::Session;
use crate::convert::{alive, standing};
use crate::document::HammeriteGroup;
use crate::map_3d::HammeriteMap3D;
use crate::script::name;

const WORKSPACE: &str = "res://addons/hammerite/editor/workspace.tscn";
const TOGGLE_ACTION: &str = "hammerite_toggle";

/// A level editor that opens over the running game, exported or not.
///
/// Add it to a scene and set `map_3d`. Its tools work through the commands below, which a script can call
/// too, open or closed. Each is one step of undo. One that cannot be done changes nothing, emits `refused`, and
/// answers with false or null. Places and lengths are in metres, in the space of `map_3d`.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct HammeriteEditor {
    /// The level. When it gets another map, the selection and the history start afresh.
    #[export]
    #[var(get = get_map_3d, set = via_set_map_3d)]
    map_3d: Option<Gd<HammeriteMap3D>>,
    /// Whether the input action `hammerite_toggle` opens and closes it. Unless the game defines that, it is F2.
    #[export]
    opens_with_key: bool,
    /// Where its file dialogs start, and where it keeps prefabs and autosaves.
    #[export]
    maps_dir: GString,
    /// The most seconds, by the wall clock, from an edit until the map is autosaved; 0 is never.
    #[export]
    autosave_seconds: f64,
    /// Whether textures go with a brush that is moved, turned, scaled or flipped.
    #[var]
    texture_lock: bool,
    /// Whether brushes that are never drawn, such as clips and triggers, are shown and can be picked.
    #[var]
    shows_tool_brushes: bool,
    /// The layer that new objects go to, or null. While it is hidden or locked, none can be made.
    #[var]
    layer: Option<Gd<HammeriteGroup>>,
    /// Why the last command was refused; empty if it was not.
    #[var(no_set)]
    error: GString,

    is_open: bool,
    workspace: Option<Gd<Node>>,
    session: Option<Rc<Session>>,
    open_file: Option<Rc<open_file::OpenFile>>,
    copied: Option<Rc<clipboard::Copied>>,
    told: signals::Told,
    base: Base<Node>,
}

crate::unbound::accessors_via! {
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
            session: None,
            open_file: None,
            copied: None,
            told: signals::Told::default(),
            base,
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        crate::convert::packed(self.get_map_3d().is_none().then_some("Set Map 3D to the level that it is to edit."))
    }

    fn enter_tree(&mut self) {
        bind_toggle();
    }

    #[func(gd_self)]
    fn process(this: Gd<Self>, _delta: f64) {
        if godot::init::is_editor_hint() {
            return;
        }
        let _lock = crate::document_lock::hold_on_main_thread();
        if this.bind().is_open {
            Self::tell_of_outside_edits(&this);
        }
        Self::autosave_if_due(&this);
    }

    #[func(gd_self)]
    fn exit_tree(this: Gd<Self>) {
        let _lock = crate::document_lock::hold_on_main_thread();
        Self::close(this.clone());
        if let Some(this) = alive(&this).filter(|_| !godot::init::is_editor_hint()) {
            Self::write_autosave(this);
        }
    }

    #[func(gd_self)]
    fn unhandled_key_input(this: Gd<Self>, event: Gd<InputEvent>) {
        let (has_key, is_open) = (this.bind().opens_with_key, this.bind().is_open);
        // A game's "restore default keys" empties the input map.
        if has_key && bind_toggle() && event.is_action_pressed(TOGGLE_ACTION) {
            this.get_viewport().into_iter().for_each(|mut viewport| viewport.set_input_as_handled());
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
    /// Ahead of `opened` or `closed`, so that what the game's handlers do to the pause or the mouse stands.
    fn turn_workspace(this: &Gd<Self>) {
        let workspace = alive(this).and_then(|this| alive(this.bind().workspace.as_ref()?));
        workspace.iter().for_each(|workspace| drop(crate::script::hook(workspace, name!(c"follow_editor"), &[])));
    }

    /// The panels cost nothing until they are first shown.
    fn add_workspace(mut this: Gd<Self>) {
        if this.bind().workspace.as_ref().and_then(standing).is_some() {
            return;
        }
        let scene = ResourceLoader::singleton().load(WORKSPACE).and_then(|it| it.try_cast::<PackedScene>().ok());
        let workspace = scene.and_then(|scene| scene.instantiate());
        this.bind_mut().workspace.clone_from(&workspace);
        workspace.iter().for_each(|workspace| this.add_child_ex(workspace).internal(InternalMode::BACK).done());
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
    /// A brush for each step.
    #[constant]
    const SHAPE_STAIRS: i32 = 4;

    /// A clip keeps what is behind the plane.
    #[constant]
    const KEEP_BACK: i32 = 0;
    /// A clip keeps what the plane's normal points to.
    #[constant]
    const KEEP_FRONT: i32 = 1;
    /// A clip splits brushes in two.
    #[constant]
    const KEEP_BOTH: i32 = 2;

    /// It has opened, and the world has stopped.
    #[signal]
    fn opened();

    /// It has closed, and the world runs again.
    #[signal]
    fn closed();

    /// `play_from` has closed it. `place` is in global space. If this has no connection, the first node in the
    /// group `player` is put there, as `trigger_teleport` would do it.
    #[signal]
    fn play_requested(place: Transform3D);

    /// A command, an undo, a redo or a save is complete; or, while it is open, the game has changed the map.
    #[signal]
    fn edited();

    /// What `get_selection` answers has changed.
    #[signal]
    fn selection_changed();

    /// A command has changed nothing. `reason` is a short sentence for the author.
    #[signal]
    fn refused(reason: GString);

    /// Unsaved work could not be copied to the autosave folder.
    #[signal]
    fn autosave_failed(error: GString);

    /// Stops the world, pauses the scene tree and shows the editor. A level with no map gets an empty one, unless it
    /// is loading its first: then this is refused.
    #[func(gd_self)]
    fn open(mut this: Gd<Self>) {
        if this.bind().is_open || godot::init::is_editor_hint() {
            return;
        }
        let level = this.bind().get_map_3d().filter(|level| level.is_inside_tree() && this.is_inside_tree());
        let Some(level) = level else {
            return godot_error!("Hammerite: the editor opens only when it and its map_3d are in the tree");
        };
        if let Err(refused) = Self::session_to_edit(&this) {
            return Self::refuse(&this, &refused);
        }
        Self::note_told(&this);
        let Some(level) = alive(&level).filter(|_| this.is_instance_valid()) else { return };
        this.bind_mut().is_open = true;
        HammeriteMap3D::stop_simulation(level.clone());
        let is_open = || alive(&this).is_some_and(|this| this.bind().is_open);
        alive(&level).filter(|_| is_open()).into_iter().for_each(|it| HammeriteMap3D::set_editor_active(it, true));
        alive(&this).into_iter().for_each(Self::add_workspace);
        Self::turn_workspace(&this);
        // An entity that was told of it may have closed it again.
        if is_open() {
            Self::emit(&this, name!(c"opened"), &[]);
        }
    }

    /// Hands the view back, and lets the world go on from where it was. Unsaved edits stay in the map.
    #[func(gd_self)]
    fn close(mut this: Gd<Self>) {
        if !std::mem::take(&mut this.bind_mut().is_open) {
            return;
        }
        let (level, is_leaving) = (this.bind().get_map_3d(), this.is_queued_for_deletion());
        Self::turn_workspace(&this);
        if let Some(level) = level.as_ref().and_then(standing) {
            HammeriteMap3D::set_editor_active(level.clone(), false);
            if level.is_instance_valid() && level.is_inside_tree() {
                HammeriteMap3D::level(&level).filter(|_| !is_leaving).into_iter().for_each(|it| it.search_again());
                HammeriteMap3D::start_simulation(level);
            }
        }
        if let Some(this) = alive(&this) {
            Self::write_autosave(this);
        }
        Self::emit(&this, name!(c"closed"), &[]);
    }

    /// Whether it is open.
    #[func]
    fn is_open(&self) -> bool {
        self.is_open
    }

    /// Resets the world, closes the editor and has the player start with its feet at `place`, in global space.
    #[func(gd_self)]
    fn play_from(this: Gd<Self>, place: Transform3D) {
        let level = this.bind().get_map_3d();
        level.into_iter().for_each(HammeriteMap3D::reset_simulation);
        alive(&this).into_iter().for_each(Self::close);
        let Some(this) = alive(&this).filter(|_| place.is_finite()) else { return };
        if this.has_connections(name!(c"play_requested")) {
            return Self::emit(&this, name!(c"play_requested"), &[place.to_variant()]);
        }
        let player = this.get_tree_or_null().and_then(|tree| tree.get_first_node_in_group("player"));
        let Some(mut player) = player.and_then(|player| player.try_cast::<Node3D>().ok()) else { return };
        if crate::script::hook(&player, name!(c"_teleported_to"), &[place.to_variant()]).is_none() {
            player.set_global_transform(place);
        }
    }

    /// See `map_3d`.
    #[func]
    fn get_map_3d(&self) -> Option<Gd<HammeriteMap3D>> {
        self.map_3d.as_ref().and_then(alive)
    }

    /// See `map_3d`. An open editor hands the former level back, and opens over this one if it is in the tree.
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
