//! Builds a level again when another program saves one of its files.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use godot::classes::{EditorInterface, Engine, Os};
use godot::global::Error;
use godot::prelude::*;

use super::HammeriteMap3D;
use super::watched_files::{WatchedFiles, WatchedStamps};
use crate::connect::Connect;
use crate::convert::{self, alive};
use crate::document::HammeriteMap;
use crate::files::PROJECT;
use crate::script::name;
use crate::settings::Recipe;
use crate::source::{self, Stamps};

/// Between looks at the disk. A file is read once it has looked the same twice, as it may be half written till then.
const INTERVAL: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Watch {
    is_connected: bool,
    is_reloading: bool,
    next_look: Option<Instant>,
    last_seen: Option<(Stamps, WatchedStamps)>,
    /// What could not be read, and has been reported.
    refused: Option<Stamps>,
    /// The map and its source's generation at the last build, whether that failed or not; `None` after `clear`.
    pub built: Option<(InstanceId, u64)>,
    files: WatchedFiles,
}

impl HammeriteMap3D {
    /// Call it as a load or a build ends.
    pub(super) fn watch_files(this: &Gd<Self>, has_failed: bool) {
        let Some(mut node) = alive(this).filter(|_| Os::singleton().is_debug_build()) else { return };
        let Some(map) = node.bind().map.clone() else { return };
        let Some(generation) = map.bind().source.as_ref().map(|source| source.generation) else { return };
        let built = Some((map.instance_id(), generation));
        let files = Self::files_to_watch(this, &map, has_failed);
        let was_connected = {
            let watch = &mut node.bind_mut().watch;
            (watch.built, watch.files, watch.refused) = (built, files, None);
            std::mem::replace(&mut watch.is_connected, true)
        };
        if !was_connected {
            Self::connect_watch(node);
        }
    }

    /// A game watches only the instances, as finding the rest would slow down each of its loads.
    fn files_to_watch(this: &Gd<Self>, map: &Gd<HammeriteMap>, has_failed: bool) -> WatchedFiles {
        let is_editor = godot::init::is_editor_hint();
        if let Some(level) = Self::level(this).filter(|_| !has_failed && !is_editor) {
            return WatchedFiles::new(level.instance_files(), BTreeSet::new());
        }
        let (document, trust) = (map.bind().document(), map.bind().home.trust());
        let recipe = Recipe::new(&Self::settings(this));
        if is_editor {
            return WatchedFiles::all(&document, &trust, &recipe);
        }
        WatchedFiles::new(crate::needs::instances(&document, &trust, &recipe), BTreeSet::new())
    }

    /// Call it when a folder that the build searched has changed, as it does with any file that is saved there.
    fn finds_other_files(this: &Gd<Self>, map: &Gd<HammeriteMap>) -> bool {
        let found = Self::files_to_watch(this, map, false);
        let compare = |node: &mut Self| {
            let former = std::mem::replace(&mut node.watch.files, found);
            !former.has_same_files(&node.watch.files)
        };
        Self::with(this, compare).unwrap_or(false)
    }

    fn connect_watch(mut this: Gd<Self>) {
        let id = this.instance_id();
        let Some(mut tree) = this.is_inside_tree().then(|| this.get_tree_or_null()).flatten() else {
            let flags = godot::classes::object::ConnectFlags::ONE_SHOT;
            this.connect_with(name!(c"tree_entered"), &Self::callable(id, Self::connect_watch), flags);
            return;
        };
        let look = move |_: &[&Variant]| Gd::try_from_instance_id(id).into_iter().for_each(Self::look_at_files);
        tree.connect_to(name!(c"process_frame"), &Callable::from_linked_fn("look_at_files", &this, look));
    }

    fn is_due_to_look(&mut self) -> bool {
        let is_busy = self.progress.depth > 0 || self.progress.task.is_some() || self.progress.wants_build;
        let (now, frame) = (Instant::now(), Engine::singleton().get_process_frames());
        let Some(mut map) = self.map.as_mut().map(Gd::bind_mut) else { return false };
        let Some(source) = &mut map.source else { return false };
        if self.editor_active {
            source.edited_in = Some(frame);
        }
        let is_edited = source.edited_in.is_some_and(|last| frame <= last + 1);
        if !self.auto_reload || is_edited || is_busy || self.watch.next_look.is_some_and(|next| now < next) {
            return false;
        }
        self.watch.next_look = Some(now + INTERVAL);
        true
    }

    fn look_at_files(mut this: Gd<Self>) {
        if convert::standing(&this).is_none() || !this.is_inside_tree() || !this.bind_mut().is_due_to_look() {
            return;
        }
        let (map, built) = (this.bind().map.clone(), this.bind().watch.built);
        let Some((map, (_, built))) = map.zip(built).filter(|(map, (id, _))| map.instance_id() == *id) else { return };
        let source = map.bind().source.as_ref().map(|source| (source.path.clone(), source.stamps, source.generation));
        let Some((path, read, generation)) = source else { return };
        let own = Stamps::of(&path);
        let (is_new, is_behind, have_folders_changed) = {
            let watch = &mut this.bind_mut().watch;
            let stamps = watch.files.stamps_now();
            let is_behind = generation != built || stamps.files != watch.files.stamps.files;
            let have_folders_changed = stamps.folders != watch.files.stamps.folders;
            let seen = (own, stamps);
            if watch.last_seen.replace(seen.clone()) != Some(seen) {
                return;
            }
            (own != read && watch.refused != Some(own), is_behind, have_folders_changed)
        };
        if !(is_new || is_behind || (have_folders_changed && Self::finds_other_files(&this, &map))) {
            return;
        }
        this.bind_mut().watch.is_reloading = true;
        match if is_new { source::read_again(&map) } else { Ok(()) } {
            Ok(()) => {
                alive(&this).into_iter().for_each(|this| _ = Self::run(this, None));
                if is_new {
                    map.clone().emit_changed();
                }
            }
            Err(failure) => {
                Self::with(&this, |node| node.watch.refused = Some(own));
                match failure.code {
                    Error::ERR_BUSY => alive(&this).into_iter().for_each(|this| Self::add_warning(this, &failure.text)),
                    _ => _ = Self::fail(&this, name!(c"build_failed"), &failure),
                }
                Self::update_notices(&this);
            }
        }
        Self::with(&this, |node| node.watch.is_reloading = false);
        if is_new {
            tell_godot_editor(&path);
        }
    }
}

/// Or it would read the file once more when its window next has the focus.
pub(super) fn tell_godot_editor(path: &str) {
    if godot::init::is_editor_hint() && path.starts_with(PROJECT) && crate::files::exists(path) {
        EditorInterface::singleton().get_resource_filesystem().into_iter().for_each(|mut it| it.update_file(path));
    }
}

#[godot_api(secondary)]
impl HammeriteMap3D {
    /// Whether the build that is under way was started by `auto_reload`. A handler of `built` that places the
    /// player can ask, and leave the player alone.
    #[func]
    fn is_reloading(&self) -> bool {
        self.watch.is_reloading
    }
}
