//! A node's copy of the project's default settings. A scene stores only how it differs from them.

use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::HammeriteMapSettings;
use crate::engine::convert::{self, object_of, text_of};
use crate::engine::script::{self, field};

/// How deep nested resources are compared. Deeper ones count as different, which also stops a cycle.
const MAX_DEPTH: u32 = 8;

impl HammeriteMapSettings {
    /// Returns a copy of the project's defaults with `changes` applied. `changes` holds values by property name.
    pub fn inherit(changes: &AnyDictionary) -> Gd<Self> {
        let mut settings = Self::project_default();
        settings.bind_mut().inherited = Some(Self::project_default());
        for (name, value) in changes.iter_shared() {
            if let Some(name) = text_of(&name) {
                script::set(settings.clone(), &StringName::from(&name), &value);
            }
        }
        settings
    }

    /// This becomes false once the settings have been saved as a file of their own.
    pub fn is_inherited(this: &Gd<Self>) -> bool {
        this.bind().inherited.is_some() && this.get_path().is_empty()
    }

    /// Returns what `inherit` needs to make these settings again, or `None` if they are a resource of their own.
    pub fn changes(this: &Gd<Self>) -> Option<VarDictionary> {
        let inherited = this.bind().inherited.clone().filter(|_| Self::is_inherited(this))?;
        let mut changes = VarDictionary::new();
        for name in property_names(&this.clone().upcast()) {
            let value = this.get(&name);
            if !are_equal(&value, &inherited.get(&name), 0) {
                changes.set(&GString::from(&name), &value);
            }
        }
        Some(changes)
    }

    /// Updates a node's copy to the project's current defaults, except where it overrides them.
    pub fn follow_project_default(this: &Gd<Self>) {
        let Some(changes) = Self::changes(this) else { return };
        let defaults = Self::project_default();
        for name in property_names(&this.clone().upcast()) {
            let is_own = changes.contains_key(&GString::from(&name));
            if !is_own && !are_equal(&this.get(&name), &defaults.get(&name), 0) {
                script::set(this.clone(), &name, &defaults.get(&name));
            }
        }
        this.clone().bind_mut().inherited = Some(Self::project_default());
    }
}

/// Returns the properties that are saved or shown, except the path that Godot gives a resource when it saves one.
fn property_names(resource: &Gd<Resource>) -> Vec<StringName> {
    let wanted = PropertyUsageFlags::STORAGE.ord() | PropertyUsageFlags::EDITOR.ord();
    let list = resource.get_property_list();
    let infos = list.iter_shared().filter(|info| field::<i64>(info, "usage") as u64 & wanted != 0);
    infos
        .map(|info| StringName::from(&field::<GString>(&info, "name")))
        .filter(|name| *name != "resource_path")
        .collect()
}

/// Resources that have no file of their own are compared by what they hold.
pub(super) fn are_equal(first: &Variant, second: &Variant, depth: u32) -> bool {
    if first == second {
        return true;
    }
    if depth > MAX_DEPTH || first.get_type() != second.get_type() {
        return false;
    }
    if first.get_type() == VariantType::ARRAY {
        let (first, second) = (convert::items(first), convert::items(second));
        return first.len() == second.len() && first.iter().zip(&second).all(|(a, b)| are_equal(a, b, depth + 1));
    }
    let is_built_in = |resource: &Gd<Resource>| resource.get_path().is_empty() || resource.get_path().contains("::");
    let [first, second] = [first, second].map(|value| object_of::<Resource>(value).filter(is_built_in));
    first.zip(second).is_some_and(|(first, second)| {
        first.get_class() == second.get_class()
            && property_names(&first).iter().all(|name| are_equal(&first.get(name), &second.get(name), depth + 1))
    })
}
