//! Tracks the file that a map was read from: whether the file or the map has changed since, and reloading it.

use godot::global::Error;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use hammerite_map::Warnings;

use super::data::{self, light_file};
use super::map_file;
use crate::disk::{PROJECT, stamp, versions};
use crate::document::{FileStamps, HammeriteMap, SavedState, SourceFile};
use crate::engine::Failure;
use crate::engine::scheduler::{Scheduler, block_on};
use crate::engine::script::{self, field};

/// Take the stamps before the file is read, so that a write during the read is noticed.
pub fn stamps(path: &str) -> FileStamps {
    FileStamps { map: stamp(path), light: light_file::path_beside(path).and_then(|path| stamp(&path)) }
}

/// Returns everything that a save of the map would write now.
pub fn saved_state(map: &Gd<HammeriteMap>) -> SavedState {
    let extras = data::extras_of(map);
    SavedState::new(&map.bind(), extras)
}

/// Whether saving the map would write just what `state` holds.
pub fn is_unchanged_since(map: &Gd<HammeriteMap>, state: &SavedState) -> bool {
    state.matches(map, || data::extras_of(map))
}

/// Records that `map` now matches the file at `path`.
pub fn attach(map: &Gd<HammeriteMap>, path: &str, stamps: FileStamps) {
    let (written, mut map) = (saved_state(map), map.clone());
    let mut map = map.bind_mut();
    map.saved.set(path, written.clone());
    map.source = Some(SourceFile {
        path: path.to_owned(),
        stamps,
        warnings: Warnings::default(),
        failure: None,
        edited_in: None,
        written,
        is_reloading: false,
        on_reloaded: note_reload,
    });
}

/// Records that `state` has been written to `path`, so that our own write does not cause a reload.
pub fn note_save(map: &Gd<HammeriteMap>, path: &str, state: SavedState) {
    if let Some(source) = map.clone().bind_mut().source.as_mut().filter(|source| source.path == path) {
        (source.stamps.map, source.written) = (stamp(path), state);
    }
}

pub fn note_light_save(map: &Gd<HammeriteMap>, path: &str) {
    let mut map = map.clone();
    let mut map = map.bind_mut();
    if let Some(source) = map.source.as_mut().filter(|source| source.path == path) {
        source.stamps.light = stamps(path).light;
    }
    if let Some(mut state) = map.saved.get(path) {
        state.light = map.baked_light.clone();
        map.saved.set(path, state);
    }
}

/// Called when Godot has reloaded the map from its file.
fn note_reload(map: &Gd<HammeriteMap>) {
    let Some(SourceFile { path, edited_in, .. }) = map.clone().bind_mut().source.take() else { return };
    attach(map, &path, stamps(&path));
    if let Some(source) = &mut map.clone().bind_mut().source {
        source.edited_in = edited_in;
    }
    if let Some(version) = versions::on_disk(&path) {
        versions::note(map.instance_id(), &path, version);
    }
}

/// Returns the warnings that a build of `map` starts with. It fails if `map` is the placeholder for an unreadable file.
pub fn check(map: &Gd<HammeriteMap>) -> Result<Warnings, Failure> {
    let map = map.bind();
    let Some(source) = &map.source else { return Ok(Warnings::default()) };
    source.failure.clone().map_or_else(|| Ok(source.warnings.clone()), Err)
}

/// Reloads `map` from its file. The map stays the same object, because scenes and other nodes refer to it. The error is
/// `ERR_BUSY` if the map has unsaved edits.
pub fn read_again(map: &Gd<HammeriteMap>) -> Result<(), Failure> {
    let known = map.bind().source.as_ref().map(|it| (it.path.clone(), it.stamps, it.written.clone()));
    let Some((path, stamps, written)) = known else { return Ok(()) };
    let is_data = data::is_data_path(&path);
    if !(if is_data { is_unchanged_since(map, &written) } else { written.has_document_of(map) }) {
        let text = "has changed, but is not read: the map has unsaved edits";
        return Err(Failure::of_file(Error::ERR_BUSY, &path, text));
    }
    let trust = map.bind().store().trust();
    let mut access = data::Access::sharing(trust.shared.clone());
    // The trust of a file under `res://` is decided again, because an untrusted map may have replaced it.
    access.is_trusted = trust.trusted && !path.starts_with(PROJECT);
    let (mut fresh, warnings) =
        block_on(map_file::load(&path, access, &mut Default::default(), &Scheduler::default()))?;
    if is_data {
        copy_data(&fresh, &mut map.clone());
    }
    let Some(mut source) = fresh.bind_mut().source.take() else { return Ok(()) };
    if let Some(version) = versions::last_seen(fresh.instance_id(), &path) {
        versions::note(map.instance_id(), &path, version);
    }
    // A bake that was never saved still lights the faces that have not changed.
    if is_data || source.stamps.light != stamps.light {
        map.clone().bind_mut().baked_light = fresh.bind().baked_light.clone();
    }
    HammeriteMap::take_contents(map, fresh);
    let mut map = map.clone();
    let mut map = map.bind_mut();
    (source.written.space, source.warnings) = (map.store().space(), warnings);
    map.saved.set(&path, source.written.clone());
    map.source = Some(source);
    Ok(())
}

/// Copies what a data file holds besides the document and the light.
fn copy_data(from: &Gd<HammeriteMap>, to: &mut Gd<HammeriteMap>) {
    let wanted = PropertyUsageFlags::SCRIPT_VARIABLE.ord() | PropertyUsageFlags::STORAGE.ord();
    for info in from.get_property_list().iter_shared() {
        if field::<i64>(&info, "usage") as u64 & wanted == wanted {
            let name = StringName::from(&field::<GString>(&info, "name"));
            script::set(to.clone(), &name, &from.get(&name));
        }
    }
    for name in to.get_meta_list().iter_shared() {
        to.remove_meta(&name);
    }
    for name in from.get_meta_list().iter_shared() {
        to.set_meta(&name, &from.get_meta(&name));
    }
    let (from, mut to) = (from.bind(), to.bind_mut());
    (to.custom_data, to.references) = (from.custom_data.clone(), from.references.clone());
    to.store().set_space(from.store().space());
}
