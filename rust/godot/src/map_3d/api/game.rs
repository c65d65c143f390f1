//! The map node's methods for a running game: spawning, saved games and level changes.

use std::rc::Rc;

use godot::classes::Area3D;
use godot::global::Error;
use godot::prelude::*;
use hammerite_map::{Entity, Message};
use hammerite_state::LevelState;

use super::HammeriteMap3D;
use crate::engine::convert::{self, alive};
use crate::engine::lenient::Table;
use crate::engine::optional::{OptionalNode, OptionalValue};
use crate::engine::script::name;
use crate::engine::{Failure, check_main_thread};
use crate::level::spawner::{self, Source};
use crate::level::state::{Purpose, Reader, overlaps, resources};
use crate::level::{Level, players};
use crate::map_3d::saved_game;
use crate::trust::Trust;
use crate::trust::levels::find_map;

impl HammeriteMap3D {
    fn spawn(
        this: &Gd<Self>,
        classname: &str,
        keys: &[(String, Variant)],
        source: Source,
        parent: Option<Gd<Node>>,
    ) -> Option<Gd<Node>> {
        let Some(level) = Self::level(this) else {
            godot_error!("Hammerite: nothing can be spawned, as no level is built");
            return None;
        };
        let entity = spawner::new_entity(&level, &Entity::new(classname), keys);
        let spawned = level.spawner.spawn(&level, entity, source, parent);
        spawned.inspect_err(|reason| warn(&level, &format!("nothing is spawned: {reason}"))).ok()?.host()?.node()
    }

    /// Sets `error`, and logs it.
    fn refuse(this: &Gd<Self>, what: &str, failure: &Failure) -> Error {
        let text = format!("{what}: {}", failure.text);
        godot_error!("Hammerite: {text}");
        if let Some(this) = alive(this) {
            Self::builds(&this).reporter.set_error(&text);
        }
        failure.code
    }

    fn trust(this: &Gd<Self>) -> Trust {
        Self::level(this).map(|level| Trust::clone(&level.context.store.trust())).unwrap_or_default()
    }

    /// The level, unless it lacks some of its nodes or is about to be replaced.
    pub fn settled_level(this: &Gd<Self>) -> Option<Rc<Level>> {
        let builds = Self::builds(this);
        Self::level(this).filter(|_| !builds.is_making_nodes() && !builds.visited.is_changing())
    }

    pub fn set_replica(this: &Gd<Self>, is_replica: bool) {
        Self::builds(this).is_replica.set(is_replica);
        if let Some(level) = Self::level(this) {
            level.simulation.set_replica(is_replica);
        }
    }

    /// Resets the level, and gives it the state that a co-op host has sent.
    pub fn show_shared_state(this: &Gd<Self>, state: &LevelState) -> Result<Reader, Failure> {
        saved_game::replace_state(&Self::builds(this), state, &[], Purpose::Share)
    }

    /// The paths of the levels that have been left, and the landmark of the last change.
    pub fn visited(this: &Gd<Self>) -> (Vec<String>, String) {
        let builds = Self::builds(this);
        (builds.visited.paths(), builds.visited.landmark.borrow().clone())
    }

    /// Starts a change to the map that `text` names, if a map with this `trust` may name it.
    pub fn change_level_with(this: &Gd<Self>, trust: &Trust, text: &str, landmark: String) -> Result<(), String> {
        let path = find_map(trust, text)?;
        Self::builds(this).build_in_background(Some(path), Some(landmark));
        Ok(())
    }
}

fn warn(level: &Level, text: &str) {
    level.context.add_warning_once(&Message::new(&level.context.store.trust().path, 0, text).to_string());
}

#[godot_api(secondary)]
impl HammeriteMap3D {
    /// Makes a point entity in the running level, and returns its node. The map does not change. `keys` is a Dictionary
    /// of values as `HammeriteEntity.set_property` takes them, such as `{"origin": Vector3.UP}`.
    ///
    /// The entity is found by its `targetname`, is paused, saved and synchronised like any other, and is freed by a
    /// reset. If no point type has the classname, this returns null and adds a line to `warnings`.
    #[func(gd_self)]
    fn spawn_entity(
        this: Gd<Self>,
        classname: GString,
        #[opt(default = OptionalValue::default())] keys: OptionalValue,
    ) -> Option<Gd<Node>> {
        if !matches!(keys.0.get_type(), VariantType::NIL | VariantType::DICTIONARY) {
            godot_error!("Hammerite: the keys of spawn_entity() are a Dictionary");
            return None;
        }
        Self::spawn(&this, &classname.to_string(), &convert::text_entries(&keys.0), Source::Classname, None)
    }

    /// Makes an instance of `scene` that is an entity as one from `spawn_entity` is, but has no type and no keys. It
    /// becomes a child of `parent`, or of this node.
    ///
    /// A co-op client, or another computer that is given a saved game, loads a scene that has a script only if your game
    /// names it too, as with `const ROCKET = preload("rocket.tscn")`, an exported variable or a key in the map, or if it
    /// is in `shared_dirs`. For any other scene, this adds a line to `warnings` at once.
    #[func(gd_self)]
    fn spawn_scene(
        this: Gd<Self>,
        scene: Gd<PackedScene>,
        #[opt(default = OptionalNode(None))] parent: OptionalNode,
    ) -> Option<Gd<Node>> {
        let classname = scene.get_path().get_file().get_basename().to_string();
        if let Some(level) = Self::level(&this) {
            resources::note_used(&level, &scene.clone().upcast(), "PackedScene");
        }
        Self::spawn(&this, &classname, &[], Source::Scene(scene), parent.0)
    }

    /// Moves `body` to `destination`, which is in global space, turns it to face the same way, and gives it `velocity`.
    /// If the body's script has a method `_teleported_to(destination)`, that method does the move.
    ///
    /// In co-op, a player whose multiplayer authority is a client is moved on that client too.
    #[func(gd_self)]
    fn teleport(
        this: Gd<Self>,
        body: Gd<Node3D>,
        destination: Transform3D,
        #[opt(default = Vector3::ZERO)] velocity: Vector3,
    ) {
        if let Some(level) = Self::level(&this).filter(|_| destination.is_finite() && velocity.is_finite()) {
            players::teleport(&body, destination, velocity);
            players::announce_teleport(&level.context, &body, destination, velocity);
        }
    }

    /// Returns the running level, its players and the levels that they have left, as plain data for `var_to_bytes`.
    /// The entry `map` is the path of the level's map. You may add entries of your own.
    ///
    /// If no level is built, it returns an empty dictionary, and `error` says why.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> VarDictionary {
        if !check_main_thread() {
            return VarDictionary::new();
        }
        let saved = saved_game::save(&Self::builds(&this));
        saved.inspect_err(|failure| _ = Self::refuse(&this, "the game is not saved", failure)).unwrap_or_default()
    }

    /// Returns the bodies in `area`, as its `get_overlapping_bodies` does. During `save_state`, it returns those that the
    /// area will report when the entities next process, which are what a `_save_state` has to keep.
    #[func]
    fn get_bodies_in(area: Option<Gd<Area3D>>) -> Array<Gd<Node3D>> {
        area.as_ref().map(overlaps::bodies_in).unwrap_or_default()
    }

    /// Returns what is wrong with `state`, or "" if it is a whole saved game. Ask this before you load the state's map
    /// in place of a running game.
    #[func]
    fn check_state(state: Variant) -> GString {
        let state = (state.get_type() == VariantType::DICTIONARY).then(|| state.try_to().ok()).flatten();
        GString::from(&saved_game::read(&state.unwrap_or_else(|| Table::default().0)).err().unwrap_or_default())
    }

    /// Returns the level to a state from `save_state`. Load the state's `map` first, unless that is the level's map
    /// already. The map may have been patched since.
    ///
    /// If the state is damaged or is of another map, nothing changes, and `error` says why.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, state: Table) -> Error {
        if !check_main_thread() {
            return Error::ERR_BUSY;
        }
        let builds = Self::builds(&this);
        builds.reporter.set_error("");
        match saved_game::load(&builds, &state.0) {
            Ok(()) => Error::OK,
            Err(failure) => Self::refuse(&this, "the saved game is refused", &failure),
        }
    }

    /// Loads the map at `path` in the background, while this level goes on, and then moves the players into it. A level
    /// that they have been in before is as they left it. The change ends with `built` and `level_changed`, or with
    /// `build_failed`.
    ///
    /// `path` may be relative to this level's map. If both maps have an entity named `landmark`, the players keep their
    /// place beside it. Otherwise they are put at the start. An untrusted map can be left only for one in its own folder.
    #[func(gd_self)]
    fn change_level(this: Gd<Self>, path: GString, #[opt(default = "")] landmark: GString) -> Error {
        if !check_main_thread() {
            return Error::ERR_BUSY;
        }
        let (reporter, trust) = (Self::builds(&this).reporter, Self::trust(&this));
        match Self::change_level_with(&this, &trust, &path.to_string(), landmark.to_string()) {
            Ok(()) => Error::OK,
            Err(reason) => {
                reporter.fail(name!(c"build_failed"), &Failure::of_file(Error::ERR_FILE_BAD_PATH, &trust.path, reason))
            }
        }
    }

    /// Asks for a level change on behalf of the map, as a `trigger_changelevel` does. It emits `level_change_requested`,
    /// or if nothing is connected to that, calls `change_level`. While another map is loading, it does nothing.
    #[func(gd_self)]
    fn request_level_change(
        mut this: Gd<Self>,
        path: GString,
        #[opt(default = "")] landmark: GString,
        #[opt(default = OptionalNode(None))] activator: OptionalNode,
    ) {
        let is_idle = |level: &Rc<Level>| !level.context.is_replica() && !Self::is_building_in_background(&this);
        let Some(level) = Self::settled_level(&this).filter(is_idle) else { return };
        let signal = name!(c"level_change_requested");
        match find_map(&level.context.store.trust(), &path.to_string()) {
            Ok(path) if this.has_connections(signal) => {
                let activator = activator.0.as_ref().and_then(alive);
                this.emit_signal(signal, &[path.to_variant(), landmark.to_variant(), activator.to_variant()]);
            }
            Ok(path) => Self::builds(&this).build_in_background(Some(path), Some(landmark.to_string())),
            Err(reason) => warn(&level, &format!("the level is not changed: {reason}")),
        }
    }

    /// Returns the path of the file that the level was built from, as a saved game has it. It is empty if there is no
    /// level, or its map was made in code.
    #[func(gd_self)]
    fn get_map_path(this: Gd<Self>) -> GString {
        GString::from(&Self::trust(&this).path)
    }

    /// Returns the game whose rules the level follows, as one of `HammeriteMapSettings`' `GAME_RULES_` constants. It is
    /// `GAME_RULES_FROM_FILE` only while there is no level.
    #[func(gd_self)]
    fn get_game_rules(this: Gd<Self>) -> i64 {
        Self::level(&this).map_or(-1, |level| level.context.rules as i64)
    }

    /// Returns whether `change_level` started the current build. If your handler of `built` places the player, check
    /// this so that it leaves the player where the change has put them.
    #[func]
    fn is_changing_level(&self) -> bool {
        self.builds.visited.is_changing()
    }

    /// Returns whether the level only shows the state of a co-op host. Its outputs and inputs then do nothing.
    #[func]
    fn is_replica(&self) -> bool {
        self.builds.is_replica.get()
    }
}
