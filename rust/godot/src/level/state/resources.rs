//! Decides which resources a state may name. It comes from a save or from a peer, so it must not be able to run code.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::classes::{ResourceLoader, Script};
use godot::prelude::*;
use hammerite_map::{Message, files};

use crate::disk::{PROJECT, load_if_exists, signature};
use crate::document::keys;
use crate::engine::convert::object_of;
use crate::engine::script;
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

/// The resource of that path among those of the map's keys and the scenes of its types.
fn find_in_map(level: &Level, path: &str) -> Option<Gd<Resource>> {
    level.nodes.map_entities().iter().find_map(|entity| {
        let with_resources = entity.entity_type.schema.properties.iter().filter(|property| property.is_resource());
        let values = with_resources.map(|it| keys::read(&entity.entity, it).0.unwrap_or_else(|| it.default.clone()));
        let scene = entity.entity_type.definition.scene.clone().map(Gd::upcast::<Resource>);
        scene.into_iter().chain(values.filter_map(|value| object_of(&value))).find(|it| it.get_path() == path)
    })
}

/// What any state may have: what the map names or could name if it were untrusted, and a scene that has no script.
fn load_for_anyone(level: &Level, path: &str, classes: &str) -> Result<Gd<Resource>, String> {
    let is_in_project = files::relative_to(PROJECT, path).is_some() && !path.contains("::");
    let exists = || is_in_project && ResourceLoader::singleton().exists(path);
    let without_script = || ResourceFile::at(path).has_no_script().then(|| load_if_exists(path))?;
    untrusted(level).resource(path, classes).or_else(|_| {
        let found = exists().then(|| find_in_map(level, path).or_else(without_script)).flatten();
        found.ok_or_else(|| {
            format!("{} is missing, or has a script and is outside the settings' shared_dirs", Message::quote(path))
        })
    })
}

/// Takes note that a state holds the resource. Returns whether another installation of the game is sure to load it.
pub fn note_captured(level: &Level, path: &str, classes: &str) -> bool {
    CAPTURED.with_borrow(|captured| captured.get(path).copied()).unwrap_or_else(|| {
        let is_open = load_for_anyone(level, path, classes).is_ok();
        CAPTURED.with_borrow_mut(|captured| captured.insert(path.to_owned(), is_open));
        is_open
    })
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

/// `classes` are those that the resource may have, separated by commas, or "" for any.
pub fn load(level: &Level, path: &str, classes: &str) -> Result<Gd<Resource>, String> {
    let captured = || CAPTURED.with_borrow(|captured| captured.contains_key(path)).then(|| load_if_exists(path))?;
    // To hand out what is loaded already runs nothing, unless it is then instantiated.
    let is_inert =
        |resource: &Gd<Resource>| !resource.is_class("PackedScene") && resource.clone().try_cast::<Script>().is_err();
    let loaded =
        || ResourceLoader::singleton().get_cached_ref(path).filter(|it| is_inert(it) && path.starts_with(PROJECT));
    let resource = captured().or_else(loaded).map_or_else(|| load_for_anyone(level, path, classes), Ok)?;
    match classes.split(',').any(|class| script::is_a(&resource, class.trim())) {
        true => Ok(resource),
        false => Err(format!("{} is not a {classes}", Message::quote(path))),
    }
}
