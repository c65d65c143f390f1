//! Builds a level again when another program saves one of its files.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use godot::classes::object::ConnectFlags;
use godot::classes::{Engine, Os};
use godot::global::Error;
use godot::prelude::*;

use super::builds::Builds;
use super::reporter::Reporter;
use super::watched_files::{WatchedFiles, WatchedStamps};
use super::{HammeriteMap3D, in_godot_editor};
use crate::document::{FileStamps, HammeriteMap, Store};
use crate::engine::connect::Connect;
use crate::engine::convert::active;
use crate::engine::script::name;
use crate::engine::{Failure, document_lock};
use crate::files::{needs, source};
use crate::settings::BuildSettings;

/// How long it waits between two checks of the disk.
const INTERVAL: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Reloader {
    is_connected: Cell<bool>,
    is_reloading: Cell<bool>,
    next_check: Cell<Option<Instant>>,
    /// A file is read only once it has looked the same twice, as it may be half written until then.
    last_stamps: RefCell<Option<(FileStamps, WatchedStamps)>>,
    /// The version of the map that could not be read, and has been reported.
    refused: Cell<Option<FileStamps>>,
    /// The map and its store at the last build, whether or not that failed. `None` after `clear()`.
    built: RefCell<Option<(InstanceId, Weak<Store>)>>,
    files: RefCell<WatchedFiles>,
}

/// A game watches only the instances, as finding the rest would slow down each of its loads.
fn files_to_watch(
    builds: &Builds,
    node: &Gd<HammeriteMap3D>,
    map: &Gd<HammeriteMap>,
    has_failed: bool,
) -> WatchedFiles {
    let is_editor = godot::init::is_editor_hint();
    if let Some(level) = builds.level.get().filter(|_| !has_failed && !is_editor) {
        return WatchedFiles::new(level.builder.instance_files(), BTreeSet::new());
    }
    let (document, trust) = (map.bind().document(), map.bind().store().trust());
    let settings = BuildSettings::new(&HammeriteMap3D::current_settings(node));
    if is_editor {
        return WatchedFiles::all(&document, &trust, &settings);
    }
    WatchedFiles::new(needs::instances(&document, &trust, &settings), BTreeSet::new())
}

fn check_in_each_frame(reporter: Reporter) {
    let Some(mut node) = reporter.node() else { return };
    let Some(mut tree) = node.is_inside_tree().then(|| node.get_tree_or_null()).flatten() else {
        let retry = reporter.callable(|builds| check_in_each_frame(builds.reporter));
        return node.connect_with(name!(c"tree_entered"), &retry, ConnectFlags::ONE_SHOT);
    };
    let check = Callable::from_linked_fn("check_files", &node, move |_| {
        let _lock = document_lock::hold_on_main_thread();
        if let Some(node) = reporter.node().as_ref().and_then(active).filter(|node| node.is_inside_tree()) {
            let builds = node.bind().builds.clone();
            builds.reloader.check(&builds, &node);
        }
    });
    tree.connect_to(name!(c"process_frame"), &check);
}

/// Whether an editor is open over the map, in this node or in another that shares it.
fn is_being_edited(node: &Gd<HammeriteMap3D>, map: &mut HammeriteMap) -> bool {
    let (Some(source), frame) = (&mut map.source, Engine::singleton().get_process_frames()) else { return false };
    if HammeriteMap3D::is_editor_active(node) {
        source.edited_in = Some(frame);
    }
    source.edited_in.is_some_and(|last| frame <= last + 1)
}

impl Reloader {
    pub fn is_reloading(&self) -> bool {
        self.is_reloading.get()
    }

    /// Call it as a load or a build ends.
    pub fn watch(&self, builds: &Builds, has_failed: bool) {
        let Some(node) = builds.reporter.node().filter(|_| Os::singleton().is_debug_build()) else { return };
        let Some(map) = node.bind().map.clone().filter(|map| map.bind().source.is_some()) else { return };
        self.built.replace(Some((map.instance_id(), Arc::downgrade(&map.bind().store()))));
        self.files.replace(files_to_watch(builds, &node, &map, has_failed));
        self.refused.set(None);
        if !self.is_connected.replace(true) {
            check_in_each_frame(builds.reporter);
        }
    }

    pub fn stop(&self) {
        self.built.take();
    }

    /// Builds the level anew, after its map or one of its other files has been read again.
    pub fn build(&self, builds: &Arc<Builds>) {
        self.is_reloading.set(true);
        builds.build(None);
        self.is_reloading.set(false);
    }

    fn check(&self, builds: &Arc<Builds>, node: &Gd<HammeriteMap3D>) {
        let (Some(mut map), now) = (node.bind().map.clone(), Instant::now()) else { return };
        let is_paused = is_being_edited(node, &mut map.bind_mut()) || !node.bind().auto_reload || !builds.is_idle();
        if is_paused || self.next_check.get().is_some_and(|next| now < next) {
            return;
        }
        self.next_check.set(Some(now + INTERVAL));
        let Some((_, built_store)) = self.built.borrow().clone().filter(|(id, _)| *id == map.instance_id()) else {
            return;
        };
        let Some((path, as_read)) = map.bind().source.as_ref().map(|source| (source.path.clone(), source.stamps))
        else {
            return;
        };
        let (of_map, of_others) = (source::stamps(&path), self.files.borrow().stamps_now());
        let stamps = Some((of_map, of_others.clone()));
        if self.last_stamps.replace(stamps.clone()) != stamps {
            return;
        }
        let as_built = self.files.borrow().stamps.clone();
        if of_map != as_read && self.refused.get() != Some(of_map) {
            self.read_again(builds, &map, of_map);
            in_godot_editor::note_known_file(&path);
        } else if built_store.as_ptr() != Arc::as_ptr(&map.bind().store())
            || of_others.files != as_built.files
            || (of_others.folders != as_built.folders && self.finds_other_files(builds, node, &map))
        {
            self.build(builds);
        }
    }

    /// A folder changes with any file that is saved there, so that alone is no reason to build.
    fn finds_other_files(&self, builds: &Builds, node: &Gd<HammeriteMap3D>, map: &Gd<HammeriteMap>) -> bool {
        let former = self.files.replace(files_to_watch(builds, node, map, false));
        !former.has_same_files(&self.files.borrow())
    }

    fn read_again(&self, builds: &Arc<Builds>, map: &Gd<HammeriteMap>, stamps: FileStamps) {
        match source::read_again(map) {
            Ok(()) => {
                self.build(builds);
                map.clone().emit_changed();
            }
            Err(failure) => {
                self.refused.set(Some(stamps));
                self.report(builds, &failure);
            }
        }
    }

    fn report(&self, builds: &Builds, failure: &Failure) {
        self.is_reloading.set(true);
        match failure.code {
            // The map has unsaved edits, and the level is as good as it was.
            Error::ERR_BUSY => builds.reporter.add_warning(&failure.text),
            _ => _ = builds.reporter.fail(name!(c"build_failed"), failure),
        }
        in_godot_editor::update_notices(builds);
        self.is_reloading.set(false);
    }
}
