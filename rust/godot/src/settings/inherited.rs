//! A node's copy of the project's default settings. A scene stores only how it differs from them.

use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::HammeriteMapSettings;
use crate::convert::{self, object_of, text_of};
use crate::script::{self, field};

/// Resources within resources that are compared. Deeper ones count as different, which also ends a cycle.
const DEEPEST: u32 = 8;

impl HammeriteMapSettings {
    /// A copy of the project's defaults with `changes`, which are values by property.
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

    /// False once it has been saved as a file of its own.
    pub fn is_inherited(this: &Gd<Self>) -> bool {
        this.bind().inherited.is_some() && this.get_path().is_empty()
    }

    /// What `inherit` needs to make it again. `None` for settings that are a resource of their own.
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

    /// Gives a copy the project's defaults as they are now, wherever it has no value of its own.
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

/// Those that are saved or shown, less the path that Godot gives a resource when it saves one.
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
    if depth > DEEPEST || first.get_type() != second.get_type() {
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
