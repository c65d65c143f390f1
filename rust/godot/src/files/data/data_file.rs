// Three properties stand in for constants, and their getters take their names.
#![allow(non_snake_case)]

use godot::classes::Engine;
use godot::global::Error;
use godot::prelude::*;
use hammerite_data::Encoding;
use hammerite_map::Warnings;

use super::catalog::{self, Catalog, ClassOrigin, Classes, Upgrade};
use super::{Access, CACHE_EXTENSION, MAP_EXTENSION, PREFAB_SET_EXTENSION, TEXT, WriteOptions, encode, upgrade};
use crate::disk::resolve;
use crate::engine::connect::Connect;
use crate::engine::lenient::Table;
use crate::engine::optional::OptionalValue;
use crate::engine::{Failure, convert, document_lock};
use crate::files::report::HammeriteReadReport;
use crate::trust::data_files;

/// The singleton that reads and writes data files. A data file holds a map, a prefab set or one of your game's own
/// resources, and never holds code.
///
/// Unlike a `.tres`, a data file names classes and not scripts, and can use only the classes that your game has
/// allowed. It is therefore safe to open one that a player has downloaded.
#[derive(GodotClass)]
#[class(init, singleton)]
pub struct HammeriteDataFile {
    /// The extension of a `HammeriteMap`, which is "hmap".
    #[var(rename = MAP_EXTENSION, no_set)]
    #[init(val = MAP_EXTENSION.into())]
    map_extension: GString,
    /// The extension of the cache beside a map, which is "hcache". A cache can always be made again.
    #[var(rename = CACHE_EXTENSION, no_set)]
    #[init(val = CACHE_EXTENSION.into())]
    cache_extension: GString,
    /// The extension of a `HammeritePrefabSet`, which is "hprefabs".
    #[var(rename = PREFAB_SET_EXTENSION, no_set)]
    #[init(val = PREFAB_SET_EXTENSION.into())]
    prefab_set_extension: GString,
    /// Why the last `read`, `write`, `to_text` or `from_text` failed. It is empty after a success.
    #[var]
    last_error: GString,
    /// A message for each thing that the last `read` or `from_text` dropped, or kept as `HammeriteUnknownData`.
    #[var]
    last_warnings: PackedStringArray,

    pub(super) catalog: Catalog,
    clears_on_exit: bool,
    base: Base<Object>,
}

type Read = Result<(Gd<Resource>, Warnings), Failure>;

fn report_result<T>(outcome: Result<T, Failure>) -> Result<T, Error> {
    let error = outcome.as_ref().err().map(|failure| GString::from(&failure.text));
    if let Some(error) = &error {
        godot_error!("{error}");
    }
    if let Ok(_lock) = document_lock::hold_to_save(TEXT) {
        HammeriteDataFile::singleton().bind_mut().last_error = error.unwrap_or_default();
    }
    outcome.map_err(|failure| failure.code)
}

fn report_read(read: Read) -> Option<Gd<Resource>> {
    let (resource, warnings) = report_result(read).ok().unzip();
    if let Ok(_lock) = document_lock::hold_to_save(TEXT) {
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
    // A lambda must be freed before its language shuts down, which happens before the extension does. The call is
    // deferred because there may be no scene tree yet.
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
    /// The version of the file format that is written. A file of a later version is refused.
    #[constant]
    const VERSION: i32 = hammerite_data::VERSION as i32;

    /// Lets data files make objects of the class `name`, which is a script's `class_name` or one of Godot's classes.
    ///
    /// The class's `_init` and setters will run with values from untrusted files.
    #[func]
    fn allow_class(name: StringName) {
        let name = name.to_string();
        if matches!(Classes::new().origin(&name), ClassOrigin::Native) && !catalog::can_be_data(&name) {
            return godot_error!("Hammerite: {name} can hold code or is not RefCounted, so no data file may make it");
        }
        data_files::allow_class(name);
    }

    /// Returns whether a data file may make objects of the class `name`. Hammerite's own data classes, Image,
    /// ImageTexture, Curve and Gradient are always allowed.
    #[func]
    fn is_allowed(name: StringName) -> bool {
        data_files::is_allowed(&name.to_string())
    }

    /// Adds a new version of the class `name`, with a function that upgrades older records. Add a class's upgrades in
    /// order, before any file is read.
    ///
    /// `upgrade` takes a Dictionary of the older record's values, in the form that the file stores them, and returns
    /// the values of the new version. Use `upgrade_get` and `upgrade_set` to read and write those values.
    #[func]
    fn add_upgrade(name: StringName, upgrade: Callable) {
        add(&name, Upgrade::Call(upgrade));
    }

    /// Adds an upgrade that renames the property `old` to `new`.
    #[func]
    fn add_rename(name: StringName, old: StringName, new: StringName) {
        add(&name, Upgrade::Rename(old.to_string(), new.to_string()));
    }

    /// Inside an upgrade, returns the value under `key`, with any `res://` resource loaded.
    ///
    /// It returns `fallback` if the key is missing, or if the value holds another object of the file. Such a value can
    /// only be moved unchanged.
    #[func]
    fn upgrade_get(
        values: Table,
        key: GString,
        #[opt(default = OptionalValue::default())] fallback: OptionalValue,
    ) -> Variant {
        upgrade::get(&values.0, &key).unwrap_or(fallback.0)
    }

    /// Inside an upgrade, stores `value` under `key`. The value may hold `res://` resources, but no other objects.
    #[func]
    fn upgrade_set(values: Table, key: GString, value: Variant) {
        if let Err(error) = upgrade::set(values.0, &key, &value) {
            let text = format!("upgrade_set() cannot store \"{key}\": {error}");
            let _ = report_result::<()>(Err(Failure::new(Error::ERR_INVALID_DATA, text)));
        }
    }

    /// Returns the version in which the class `name` is written. That is the number of its upgrades, plus one.
    #[func]
    fn version_of(name: StringName) -> i64 {
        Classes::new().version(&name.to_string())
    }

    /// Removes all upgrades and renames. You do not need to call this when the game quits, because the Callables are
    /// released automatically.
    #[func]
    fn clear_upgrades() {
        drop(catalog::change(|catalog| std::mem::take(&mut catalog.upgrades)));
    }

    /// Returns whether `path` has the extension of a data file, in any letter case.
    #[func]
    fn is_data_path(path: GString) -> bool {
        super::is_data_path(&path.to_string())
    }

    /// Registers your game's own extension for data files, so that `load()` reads such files too.
    #[func]
    fn add_extension(extension: GString) {
        let extension = extension.to_string().trim().trim_start_matches('.').to_ascii_lowercase();
        if !extension.is_empty() {
            data_files::add_extension(extension);
        }
    }

    /// Saves `resource` at `path`. The file is compressed, or with `text` it is JSON that can be compared and merged.
    /// If anything in the resource cannot be saved, the whole write fails.
    ///
    /// The old file is replaced only when the new one is complete. `keep_backup` keeps the old file, with `.bak` added
    /// to its name.
    ///
    /// If `resource` was read from this file or saved to it, and something else has changed the file since, this
    /// returns `ERR_ALREADY_EXISTS`, unless `overwrite` is true.
    #[func]
    fn write(
        resource: Option<Gd<Resource>>,
        path: GString,
        #[opt(default = false)] text: bool,
        #[opt(default = false)] keep_backup: bool,
        #[opt(default = false)] overwrite: bool,
    ) -> Error {
        let encoding = if text { Encoding::Text } else { Encoding::Binary };
        let options = WriteOptions { encoding, keep_backup, overwrite, settings: None };
        report_result(super::write_resource(resource.as_ref(), &resolve(&path.to_string()), options))
            .err()
            .unwrap_or(Error::OK)
    }

    /// Returns the text that `write` would save, or "" if the resource cannot be saved.
    #[func]
    fn to_text(resource: Option<Gd<Resource>>) -> GString {
        GString::from(&report_result(super::to_text(resource.as_ref())).unwrap_or_default())
    }

    /// Works like `read`, but takes the text of a data file. The text is untrusted.
    #[func]
    fn from_text(text: GString) -> Option<Gd<Resource>> {
        report_read(super::from_bytes(text.to_string().as_bytes(), TEXT, Access::default()))
    }

    /// Reads a binary or text data file, and returns a new copy of its resource, which takes over `path` as its
    /// `resource_path`. It returns null if the file is missing or damaged, or names a class that is not allowed.
    ///
    /// A file outside `res://` is untrusted. It can load only some of the game's resources that use a script or a
    /// scene, and keeps only the paths of the others. With `trusted` it can load them all, and a map in it is trusted.
    /// Never pass `trusted` for a downloaded file.
    #[func]
    fn read(path: GString, #[opt(default = false)] trusted: bool) -> Option<Gd<Resource>> {
        report_read(read_at(&path, trusted))
    }

    /// Works like `read`, but returns a report. It logs nothing and does not change `last_error` or `last_warnings`, so
    /// several threads can call it at once.
    #[func]
    fn read_report(path: GString, #[opt(default = false)] trusted: bool) -> Gd<HammeriteReadReport> {
        HammeriteReadReport::new(read_at(&path, trusted).map(|(resource, warnings)| (resource, warnings.lines())))
    }

    /// Returns the sorted names of the classes that `root` currently holds as `HammeriteUnknownData`. This visits
    /// everything in `root`.
    #[func]
    fn unknown_classes(root: Option<Gd<Resource>>) -> PackedStringArray {
        convert::packed(root.iter().flat_map(|root| encode::survey(root).1))
    }
}
