//! Which classes a data file may make, and their versions.

use std::cell::OnceCell;
use std::collections::HashMap;

use godot::classes::{ClassDb, ProjectSettings, ResourceLoader, Script};
use godot::prelude::*;
use hammerite_map::Message;

use super::data_file::HammeriteDataFile;
use crate::engine::convert;
use crate::engine::script::{self, field};
use crate::trust::data_files::{CORE_CLASSES, is_allowed};

/// These classes can hold code, so they are refused even if the game allows them.
const FORBIDDEN_CLASSES: [&str; 4] = ["Script", "PackedScene", "GDExtension", "Expression"];

#[derive(Clone)]
pub enum Upgrade {
    Call(Callable),
    Rename(String, String),
}

/// The upgrades that the game has registered.
#[derive(Default)]
pub struct Catalog {
    pub upgrades: HashMap<String, Vec<Upgrade>>,
}

pub fn with<R>(read: impl FnOnce(&Catalog) -> R) -> R {
    read(&HammeriteDataFile::singleton().bind().catalog)
}

pub fn change<R>(change: impl FnOnce(&mut Catalog) -> R) -> R {
    change(&mut HammeriteDataFile::singleton().bind_mut().catalog)
}

/// Drops the upgrades' Callables but keeps their number, so that a file that is saved on exit has the right version.
pub fn release_callables() {
    let release = |upgrade: &mut Upgrade| match upgrade {
        Upgrade::Call(callable) => Some(std::mem::replace(callable, Callable::invalid())),
        Upgrade::Rename(..) => None,
    };
    drop(change(|catalog| catalog.upgrades.values_mut().flatten().filter_map(release).collect::<Vec<_>>()));
}

pub fn can_be_data(native: &str) -> bool {
    let extends = |base: &str| ClassDb::singleton().is_parent_class(native, base);
    extends("RefCounted") && !FORBIDDEN_CLASSES.into_iter().any(extends)
}

#[derive(Clone)]
pub enum ClassOrigin {
    Native,
    /// The class is the script at this path.
    Script(String),
    Missing,
}

/// The game's classes as one read or write sees them.
pub struct Classes {
    scripts: OnceCell<HashMap<String, String>>,
    pub upgrades: HashMap<String, Vec<Upgrade>>,
}

impl Classes {
    pub fn new() -> Self {
        Self { scripts: OnceCell::new(), upgrades: with(|catalog| catalog.upgrades.clone()) }
    }

    pub fn version(&self, name: &str) -> i64 {
        1 + self.upgrades.get(name).map_or(0, Vec::len) as i64
    }

    pub fn origin(&self, name: &str) -> ClassOrigin {
        if CORE_CLASSES.contains(&name) || (!name.contains('\0') && ClassDb::singleton().class_exists(name)) {
            return ClassOrigin::Native;
        }
        let scripts = self.scripts.get_or_init(|| {
            let entry = |info: VarDictionary| {
                (field::<GString>(&info, "class").to_string(), field::<GString>(&info, "path").to_string())
            };
            ProjectSettings::singleton().get_global_class_list().iter_shared().map(entry).collect()
        });
        scripts.get(name).cloned().map_or(ClassOrigin::Missing, ClassOrigin::Script)
    }

    /// Whether a record of this class and version is carried as unknown data. An error refuses the file.
    pub fn is_carried(&self, name: &str, version: i64) -> Result<bool, String> {
        let (quoted, own) = (|| Message::quote(name), self.version(name));
        match self.origin(name) {
            _ if version < 1 => Err(format!("{version} is no version of {}", quoted())),
            ClassOrigin::Missing => Ok(true),
            _ if !is_allowed(name) => Err(not_allowed(name)),
            _ if version > own && CORE_CLASSES.contains(&name) => {
                Err(format!("it holds version {version} of {}, and this game reads up to {own}", quoted()))
            }
            _ => Ok(version > own),
        }
    }

    /// Makes a new object of an allowed class.
    pub fn make(&self, name: &str) -> Result<Gd<RefCounted>, String> {
        let script = match self.origin(name) {
            ClassOrigin::Script(path) => Some(load_script(&path).filter(script::is_attachable).ok_or_else(|| {
                format!("{name} cannot be made: its script has an error, an _init() that needs arguments or, in the editor, no @tool")
            })?),
            _ => None,
        };
        let native =
            script.as_ref().map_or_else(|| name.to_owned(), |script| script.get_instance_base_type().to_string());
        let made = (can_be_data(&native) && ClassDb::singleton().can_instantiate(&native))
            .then(|| ClassDb::singleton().instantiate(&native));
        let mut object: Gd<RefCounted> = made
            .as_ref()
            .and_then(convert::object_of)
            .ok_or_else(|| format!("{name} is not a class that can be data"))?;
        if let Some(script) = script {
            object.set("script", &script.to_variant());
        }
        Ok(object)
    }
}

pub fn load_script(path: &str) -> Option<Gd<Script>> {
    ResourceLoader::singleton().load(path)?.try_cast().ok()
}

pub fn not_allowed(name: &str) -> String {
    format!("the class {} is not allowed in a data file; see HammeriteDataFile.allow_class()", Message::quote(name))
}
