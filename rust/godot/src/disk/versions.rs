//! Which version of a file each resource has seen, so that saving it does not erase another program's work.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use godot::global::Error;
use godot::prelude::*;
use hammerite_map::files::{FileError, Files};
use parking_lot::Mutex;

use super::canonical_path;
use crate::disk::GameFiles;
use crate::engine::Failure;

/// The error of a save that was refused because the file has changed.
pub const CONFLICT: Error = Error::ERR_ALREADY_EXISTS;

/// A hash of a file's bytes.
pub type Version = u64;

#[derive(Default)]
struct Seen {
    versions: HashMap<(InstanceId, PathBuf), Version>,
    /// When there are this many entries, those of freed resources are dropped.
    prune_at: usize,
}

/// The versions are kept outside the resources, because those may be of any class.
static SEEN: LazyLock<Mutex<Seen>> = LazyLock::new(Mutex::default);

pub fn of(bytes: &[u8]) -> Version {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// Returns `None` if the file is missing or empty, so that overwriting it loses nothing.
pub fn on_disk(path: &str) -> Option<Version> {
    match GameFiles.read(path, hammerite_data::limits::BYTES as u64) {
        Ok(bytes) => (!bytes.is_empty()).then(|| of(&bytes)),
        Err(FileError::Missing) => None,
        // An unreadable file is not a version that was read or written here.
        Err(_) => Some(0),
    }
}

/// Records that `resource` has been read from this version of the file, or has written it.
pub fn note(resource: InstanceId, path: &str, version: Version) {
    let (key, mut seen) = ((resource, canonical_path(path)), SEEN.lock());
    seen.versions.insert(key, version);
    if seen.versions.len() >= seen.prune_at {
        seen.versions.retain(|(resource, _), _| resource.lookup_validity());
        seen.prune_at = seen.versions.len() * 2 + 64;
    }
}

pub fn last_seen(resource: InstanceId, path: &str) -> Option<Version> {
    let key = (resource, canonical_path(path));
    SEEN.lock().versions.get(&key).copied()
}

/// Fails if the file has changed since `resource` was read from it or saved to it.
pub fn check(resource: InstanceId, path: &str) -> Result<(), Failure> {
    match last_seen(resource, path) {
        Some(seen) if on_disk(path).is_some_and(|now| now != seen) => Err(Failure::of_file(
            CONFLICT,
            path,
            "has been changed by something else since it was read, so it is not saved; pass overwrite to replace it",
        )),
        _ => Ok(()),
    }
}
