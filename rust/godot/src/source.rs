//! A map's file as it was when read: whether that or the map has changed since, and reading it again.

use std::time::SystemTime;

use godot::classes::IResource;
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use hammerite_map::Warnings;

use crate::data::{self, light_file};
use crate::document::{Change, HammeriteMap};
use crate::files::{Failure, on_disk};
use crate::pace::{Pace, at_once};
use crate::saving::{Contents, versions};
use crate::script::{self, field};

/// A file's time and length; `None` if it is not on the disk.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &str) -> Stamp {
    let metadata = std::fs::metadata(on_disk(path)).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[derive(Clone, Copy, PartialEq)]
pub struct Stamps {
    map: Stamp,
    light: Stamp,
}

impl Stamps {
    /// Take them before the read, so that a write during it is noticed.
    pub fn of(path: &str) -> Self {
        Self { map: stamp(path), light: light_file::path_beside(path).and_then(|path| stamp(&path)) }
    }
}

pub struct Source {
    pub path: String,
    pub stamps: Stamps,
    /// How often the map's contents have been replaced by the file's.
    pub generation: u64,
    /// Of the read, where there was no node to tell.
    pub warnings: Warnings,
    /// Set while the map is an empty stand-in for a file that cannot be read.
    pub failure: Option<Failure>,
    /// The last frame in which a node had an editor open over the map, which other nodes may share.
    pub edited_in: Option<u64>,
    /// What the map was at the last read or write. A `.map` has only the document of that.
    written: Contents,
    is_being_replaced: bool,
}

impl Source {
    /// `map` is now what the file at `path` holds.
    pub fn attach(map: &Gd<HammeriteMap>, path: &str, stamps: Stamps) {
        let (written, mut map) = (Contents::of(map), map.clone());
        let mut map = map.bind_mut();
        map.saved.set(path, written.clone());
        map.source = Some(Self {
            path: path.to_owned(),
            stamps,
            generation: 0,
            warnings: Warnings::default(),
            failure: None,
            edited_in: None,
            written,
            is_being_replaced: false,
        });
    }

    /// `contents` have been written to `path`. Our own write is no reason to read the file again.
    pub fn note_save(map: &Gd<HammeriteMap>, path: &str, contents: Contents) {
        let mut map = map.clone();
        if let Some(source) = map.bind_mut().source.as_mut().filter(|source| source.path == path) {
            (source.stamps.map, source.written) = (stamp(path), contents);
        }
    }

    pub fn note_light_save(map: &Gd<HammeriteMap>, path: &str) {
        let mut map = map.clone();
        let mut map = map.bind_mut();
        if let Some(source) = map.source.as_mut().filter(|source| source.path == path) {
            source.stamps.light = Stamps::of(path).light;
        }
        if let Some(mut contents) = map.saved.get(path) {
            contents.light = map.baked_light.clone();
            map.saved.set(path, contents);
        }
    }

    /// Call it once the map has been given stored contents, which is how Godot reloads a resource.
    pub fn note_restored(map: &Gd<HammeriteMap>) {
        let former = map.clone().bind_mut().source.take_if(|source| source.is_being_replaced);
        let Some(Self { path, generation, edited_in, .. }) = former else { return };
        Self::attach(map, &path, Stamps::of(&path));
        if let Some(source) = &mut map.clone().bind_mut().source {
            (source.generation, source.edited_in) = (generation + 1, edited_in);
        }
        if let Some(version) = versions::on_disk(&path) {
            versions::note(map.instance_id(), &path, version);
        }
    }

    /// The warnings that a build of `map` starts with.
    pub fn check(map: &Gd<HammeriteMap>) -> Result<Warnings, Failure> {
        let map = map.bind();
        let Some(source) = &map.source else { return Ok(Warnings::default()) };
        source.failure.clone().map_or_else(|| Ok(source.warnings.clone()), Err)
    }
}

#[godot_api]
impl IResource for HammeriteMap {
    fn reset_state(&mut self) {
        self.source.iter_mut().for_each(|source| source.is_being_replaced = true);
    }
}

/// Gives `map` what its file now holds. It stays the same object, since scenes and other nodes refer to it.
/// The error is `ERR_BUSY` for a map that has unsaved edits.
pub fn read_again(map: &Gd<HammeriteMap>) -> Result<(), Failure> {
    let known = map.bind().source.as_ref().map(|it| (it.path.clone(), it.stamps, it.written.clone(), it.generation));
    let Some((path, stamps, written, generation)) = known else { return Ok(()) };
    let is_data = data::is_data_path(&path);
    if !(if is_data { written.are_those_of(map) } else { written.has_document_of(map) }) {
        return Err(Failure::of_file(
            Error::ERR_BUSY,
            &path,
            "has changed, but is not read: the map has unsaved edits",
        ));
    }
    let trust = map.bind().home.trust();
    let mut access = data::Access::sharing(trust.shared);
    // A file under `res://` is judged afresh, as it may have been replaced by a stranger's map.
    access.is_trusted = trust.trusted && !path.starts_with(crate::files::PROJECT);
    let (mut fresh, warnings) =
        at_once(crate::map_file::load(&path, access, &mut Default::default(), &Pace::default()))?;
    if is_data {
        copy_data(&fresh, &mut map.clone());
    }
    let Some(source) = fresh.bind_mut().source.take() else { return Ok(()) };
    let mut read = source.written.clone();
    {
        let (fresh, mut map) = (fresh.bind(), map.clone());
        let mut map = map.bind_mut();
        // A bake that was never saved still lights the faces that have not changed.
        if is_data || source.stamps.light != stamps.light {
            map.baked_light = fresh.baked_light.clone();
        }
        map.fill(fresh.document(), fresh.list().to_vec());
        map.home.note(Change::Layout);
        read.space = map.home.space();
        map.saved.set(&path, read.clone());
        map.source = Some(Source { generation: generation + 1, warnings, written: read, ..source });
    }
    if let Some(version) = versions::last_seen(fresh.instance_id(), &path) {
        versions::note(map.instance_id(), &path, version);
    }
    Ok(())
}

/// What a data file holds besides the document and the light.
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
    to.home.lock().space = from.home.space();
}
