// Three properties stand in for constants, and their getters take their names.
#![allow(non_snake_case)]

use godot::classes::Engine;
use godot::global::Error;
use godot::prelude::*;
use hammerite_data::Encoding;
use hammerite_map::Warnings;

use super::catalog::{self, Catalog, Classes, Source, Upgrade};
use super::{Access, CACHE_EXTENSION, MAP_EXTENSION, PREFAB_SET_EXTENSION, TEXT, WriteOptions, encode, upgrade};
use crate::connect::Connect;
use crate::convert;
use crate::files::{Failure, resolve};
use crate::lenient::Table;
use crate::optional::OptionalValue;
use crate::report::HammeriteReadReport;

/// Reads and writes maps, prefab sets and a game's own resources as files that hold no code.
///
/// Unlike a `.tres`, such a file names classes and never scripts, and gets only those that the game has
/// allowed. So it is safe to open one that a player has downloaded. It is a singleton.
#[derive(GodotClass)]
#[class(init, singleton)]
pub struct HammeriteDataFile {
    /// "hmap": the extension of a `HammeriteMap`.
    #[var(rename = MAP_EXTENSION, no_set)]
    #[init(val = MAP_EXTENSION.into())]
    map_extension: GString,
    /// "hcache": the extension of work that is kept beside a map, and can be done again.
    #[var(rename = CACHE_EXTENSION, no_set)]
    #[init(val = CACHE_EXTENSION.into())]
    cache_extension: GString,
    /// "hprefabs": the extension of a `HammeritePrefabSet`.
    #[var(rename = PREFAB_SET_EXTENSION, no_set)]
    #[init(val = PREFAB_SET_EXTENSION.into())]
    prefab_set_extension: GString,
    /// What went wrong in the last `read`, `write`, `to_text` or `from_text`; empty if nothing did.
    #[var]
    last_error: GString,
    /// A line for each thing that was carried unread or dropped, from the latest `read` or `from_text`.
    #[var]
    last_warnings: PackedStringArray,

    pub(super) catalog: Catalog,
    clears_on_exit: bool,
    base: Base<Object>,
}

type Read = Result<(Gd<Resource>, Warnings), Failure>;

fn conclude<T>(outcome: Result<T, Failure>) -> Result<T, Error> {
    let error = outcome.as_ref().err().map(|failure| GString::from(&failure.text));
    error.iter().for_each(|error| godot_error!("{error}"));
    if let Ok(_lock) = crate::document_lock::hold_to_save(TEXT) {
        HammeriteDataFile::singleton().bind_mut().last_error = error.unwrap_or_default();
    }
    outcome.map_err(|failure| failure.code)
}

fn conclude_read(read: Read) -> Option<Gd<Resource>> {
    let (resource, warnings) = conclude(read).ok().unzip();
    if let Ok(_lock) = crate::document_lock::hold_to_save(TEXT) {
        HammeriteDataFile::singleton().bind_mut().last_warnings = convert::packed(warnings.unwrap_or_default().lines());
    }
    resource
}

fn read_at(path: &GString, is_trusted: bool) -> Read {
    let path = resolve(&path.to_string());
    super::read(&path, Access::new(is_trusted)).inspect(|(resource, _)| resource.clone().take_over_path(&path))
}

fn add(name: &StringName, upgrade: Upgrade) {
    catalog::change(|catalog| catalog.upgrades.entry(name.to_string()).or_default().push(upgrade));
    if std::mem::replace(&mut HammeriteDataFile::singleton().bind_mut().clears_on_exit, true) {
        return;
    }
    // A lambda must go before its language does, which is before the extension. And there may be no tree yet.
    let watch = |_: &[&Variant]| {
        let tree = Engine::singleton().get_main_loop().and_then(|main| main.try_cast::<SceneTree>().ok());
        if let Some(mut root) = tree.and_then(|tree| tree.get_root()) {
            root.connect_to(
                &"tree_exiting".into(),
                &Callable::from_sync_fn("release_upgrades", |_| catalog::release_callables()),
            );
        }
    };
    Callable::from_sync_fn("watch_for_exit", watch).call_deferred(&[]);
}

#[godot_api]
impl HammeriteDataFile {
    /// The version of the container that is written. A file of a later one is refused.
    #[constant]
    const VERSION: i32 = hammerite_data::VERSION as i32;

    /// Lets a data file make objects of the class `name`: a script's `class_name`, or one of the engine's.
    /// Its `_init` and its setters will run on a stranger's values.
    #[func]
    fn allow_class(name: StringName) {
        let name = name.to_string();
        if matches!(Classes::new().source(&name), Source::Native) && !catalog::can_be_data(&name) {
            return godot_error!("Hammerite: {name} can hold code or is not RefCounted, so no data file may make it");
        }
        catalog::change(|catalog| catalog.allowed.insert(name));
    }

    /// Whether a data file may make a `name`. Hammerite's own data classes, Image, ImageTexture, Curve and
    /// Gradient need no `allow_class`.
    #[func]
    fn is_allowed(name: StringName) -> bool {
        catalog::is_allowed(&name.to_string())
    }

    /// Gives the class `name` a new version. `upgrade` takes a Dictionary of an older record's values, as the
    /// file has them, and answers with those of the new version; see `upgrade_get` and `upgrade_set`. Add a
    /// class's upgrades in order, before any file is read.
    #[func]
    fn add_upgrade(name: StringName, upgrade: Callable) {
        add(&name, Upgrade::Call(upgrade));
    }

    /// Adds an upgrade that moves the property `old` to `new`.
    #[func]
    fn add_rename(name: StringName, old: StringName, new: StringName) {
        add(&name, Upgrade::Rename(old.to_string(), new.to_string()));
    }

    /// Within an upgrade, the plain value under `key`, with any `res://` resource loaded. It is `fallback`
    /// if there is none, or if it holds another object of the file, which can only be moved as it is.
    #[func]
    fn upgrade_get(
        values: Table,
        key: GString,
        #[opt(default = OptionalValue::default())] fallback: OptionalValue,
    ) -> Variant {
        upgrade::get(&values.0, &key).unwrap_or(fallback.0)
    }

    /// Within an upgrade, stores a plain value under `key`. It may hold `res://` resources, and no other object.
    #[func]
    fn upgrade_set(values: Table, key: GString, value: Variant) {
        if let Err(error) = upgrade::set(values.0, &key, &value) {
            let text = format!("upgrade_set() cannot store \"{key}\": {error}");
            let _ = conclude::<()>(Err(Failure::new(Error::ERR_INVALID_DATA, text)));
        }
    }

    /// The version in which the class `name` is written: one more than it has upgrades.
    #[func]
    fn version_of(name: StringName) -> i64 {
        Classes::new().version(&name.to_string())
    }

    /// Forgets all upgrades and renames. A game need not call it as it ends: its Callables are let go in time.
    #[func]
    fn clear_upgrades() {
        drop(catalog::change(|catalog| std::mem::take(&mut catalog.upgrades)));
    }

    /// Whether `path` has the extension of a data file, in any letter case.
    #[func]
    fn is_data_path(path: GString) -> bool {
        super::is_data_path(&path.to_string())
    }

    /// Adds a game's own extension to those of data files, so that `load()` reads it too.
    #[func]
    fn add_extension(extension: GString) {
        let extension = extension.to_string().trim().trim_start_matches('.').to_ascii_lowercase();
        catalog::change(|catalog| catalog.extensions.extend(Some(extension).filter(|extension| !extension.is_empty())));
    }

    /// Saves `resource` at any path: compressed, or with `text` as JSON that can be compared and merged. The
    /// old file stays whole until the new one is, and `keep_backup` then keeps it with `.bak` added. Anything
    /// that cannot be saved fails the whole write.
    ///
    /// If `resource` was read from this file or saved to it, and something else has changed the file since, the error
    /// is `ERR_ALREADY_EXISTS` unless `overwrite` is true.
    #[func]
    fn write(
        resource: Option<Gd<Resource>>,
        path: GString,
        #[opt(default = false)] text: bool,
        #[opt(default = false)] keep_backup: bool,
        #[opt(default = false)] overwrite: bool,
    ) -> Error {
        let encoding = if text { Encoding::Text } else { Encoding::Binary };
        let options = WriteOptions { encoding, keep_backup, overwrite, recipe: None };
        conclude(super::write_resource(resource.as_ref(), &resolve(&path.to_string()), options))
            .err()
            .unwrap_or(Error::OK)
    }

    /// What `write` would save as text; empty if it could not.
    #[func]
    fn to_text(resource: Option<Gd<Resource>>) -> GString {
        GString::from(&conclude(super::to_text(resource.as_ref())).unwrap_or_default())
    }

    /// Like `read`, for text from anywhere.
    #[func]
    fn from_text(text: GString) -> Option<Gd<Resource>> {
        conclude_read(super::from_bytes(text.to_string().as_bytes(), TEXT, Access::default()))
    }

    /// A new copy of the resource in a file of either encoding, which takes over `path` as its
    /// `resource_path`. It is null if the file is missing, damaged or names a class that is not allowed.
    ///
    /// A file outside `res://` gets few of the game's resources that use a script or a scene, and carries the paths
    /// of the others. With `trusted` it gets them all, and a map in it is trusted. Never give that to a download.
    #[func]
    fn read(path: GString, #[opt(default = false)] trusted: bool) -> Option<Gd<Resource>> {
        conclude_read(read_at(&path, trusted))
    }

    /// Like `read`, but it logs nothing and leaves `last_error` and `last_warnings` alone, so that threads
    /// can use it at once.
    #[func]
    fn read_report(path: GString, #[opt(default = false)] trusted: bool) -> Gd<HammeriteReadReport> {
        HammeriteReadReport::new(read_at(&path, trusted).map(|(resource, warnings)| (resource, warnings.lines())))
    }

    /// The sorted names of the classes that `root` now carries as `HammeriteUnknownData`. It walks all of `root`.
    #[func]
    fn unknown_classes(root: Option<Gd<Resource>>) -> PackedStringArray {
        convert::packed(root.iter().flat_map(|root| encode::survey(root).1))
    }
}
