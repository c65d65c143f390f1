//! Decides which resources a state may name. It comes from a save or from a peer, so it must not be able to run code.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use godot::classes::{Engine, ResourceLoader, Script};
use godot::prelude::*;
use hammerite_map::{Message, files};

use super::named_by_game::NamedByGame;
use crate::disk::{PROJECT, load_if_exists, signature};
use crate::engine::script;
use crate::entity::is_file;
use crate::level::Level;
use crate::trust::Trust;
use crate::trust::resources::ResourceFile;

thread_local! {
    /// The paths that the game itself has put into a state, each with whether any state may name it.
    static CAPTURED: RefCell<HashMap<String, bool>> = RefCell::default();
}

/// The level's folders, with no trust.
pub fn untrusted(level: &Level) -> Trust {
    let trust = level.context.store.trust();
    trust.for_untrusted_file(trust.path.clone())
}

/// What any state may have: what an untrusted map could name, a file that has no script, and what the game names.
fn load_for_anyone(
    level: &Level,
    path: &str,
    classes: &str,
    named_by_game: impl FnOnce() -> Rc<NamedByGame>,
) -> Result<Gd<Resource>, String> {
    let is_in_project = files::relative_to(PROJECT, path).is_some() && !path.contains("::");
    let is_allowed = || {
        let file = ResourceFile::at(path);
        file.has_no_script() || {
            let named = named_by_game();
            named.paths.contains(path)
                || (!file.is_scene() && file.is_of_script_class(|class| named.classes.contains(class)))
        }
    };
    untrusted(level).resource(path, classes).or_else(|_| {
        let is_allowed = is_in_project && ResourceLoader::singleton().exists(path) && is_allowed();
        is_allowed.then(|| load_if_exists(path)).flatten().ok_or_else(|| {
            let reason =
                "is missing, or has a script and is neither named by the game nor in the settings' shared_dirs";
            format!("{} {reason}", Message::quote(path))
        })
    })
}

/// Takes note that a state holds the resource, or is going to, and warns if another installation of the game would
/// refuse it. Returns its path.
pub fn note_used(level: &Level, resource: &Gd<Resource>, classes: &str) -> String {
    let path = resource.get_path().to_string();
    let is_open = CAPTURED.with_borrow(|captured| captured.get(&path).copied()).unwrap_or_else(|| {
        let is_open = load_for_anyone(level, &path, classes, || NamedByGame::find(level).into()).is_ok();
        CAPTURED.with_borrow_mut(|captured| captured.insert(path.clone(), is_open));
        is_open
    });
    if !is_open {
        let text = if is_file(resource) {
            format!(
                "{} has a script, so a co-op client, or another computer with a saved game, may not load it: preload \
                 it into a const of your script, or add its folder to the settings' shared_dirs",
                Message::quote(&path)
            )
        } else {
            "a spawned scene is no file of its own, so a saved game and a co-op client will lack it".to_owned()
        };
        level.context.add_warning_once(&Message::new(&level.context.store.trust().path, 0, text).to_string());
    }
    path
}

/// Keeps a signature of another kind of file from passing for one of these paths.
const SIGNED_AS: &[u8] = b"saved resources";

/// The captured paths that not every state may name, one on each line, and this installation's signature of them.
pub fn sign_captured() -> Option<(String, String)> {
    let paths = CAPTURED.with_borrow(|captured| {
        let restricted = captured.iter().filter(|(path, is_open)| !**is_open && path.starts_with(PROJECT));
        let mut paths: Vec<&str> = restricted.map(|(path, _)| path.as_str()).collect();
        paths.sort_unstable();
        (!paths.is_empty()).then(|| paths.join("\n"))
    })?;
    let signature = signature::sign(&[SIGNED_AS, paths.as_bytes()])?;
    Some((paths, signature))
}

/// Counts the paths as captured, if an earlier run of this installation signed them.
pub fn accept_signed(paths: &str, signature: &str) {
    if signature::verify(&[SIGNED_AS, paths.as_bytes()], signature) {
        CAPTURED.with_borrow_mut(|captured| {
            for path in paths.lines() {
                captured.entry(path.to_owned()).or_insert(false);
            }
        });
    }
}

/// Loads the resources that a state names.
#[derive(Default)]
pub(super) struct Loader {
    /// The result of the last search, and its frame. A co-op client keeps its loader while its game adds nodes.
    named_by_game: RefCell<Option<(u64, Rc<NamedByGame>)>>,
}

impl Loader {
    fn named_by_game(&self, level: &Level) -> Rc<NamedByGame> {
        let frame = Engine::singleton().get_process_frames();
        let known = self.named_by_game.take().filter(|(found_in, _)| *found_in == frame);
        let named = known.map_or_else(|| NamedByGame::find(level).into(), |(_, named)| named);
        self.named_by_game.replace(Some((frame, Rc::clone(&named))));
        named
    }

    /// `classes` are those that the resource may have, separated by commas, or "" for any.
    pub fn load(&self, level: &Level, path: &str, classes: &str) -> Result<Gd<Resource>, String> {
        let captured = || CAPTURED.with_borrow(|captured| captured.contains_key(path)).then(|| load_if_exists(path))?;
        // To hand out what is loaded already runs nothing, unless it is then instantiated.
        let is_inert = |resource: &Gd<Resource>| {
            !resource.is_class("PackedScene") && resource.clone().try_cast::<Script>().is_err()
        };
        let loaded =
            || ResourceLoader::singleton().get_cached_ref(path).filter(|it| is_inert(it) && path.starts_with(PROJECT));
        let for_anyone = || load_for_anyone(level, path, classes, || self.named_by_game(level));
        let resource = captured().or_else(loaded).map_or_else(for_anyone, Ok)?;
        match classes.split(',').any(|class| script::is_a(&resource, class.trim())) {
            true => Ok(resource),
            false => Err(format!("{} is not a {classes}", Message::quote(path))),
        }
    }
}
