//! The variables of a script, whether or not a key can hold their types.

use std::collections::HashSet;

use godot::classes::Script;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use crate::engine::script::{self, field};

#[derive(Clone)]
pub struct Exported {
    pub name: StringName,
    /// `NIL` for an untyped variable.
    pub variant_type: VariantType,
    /// The class of an object.
    pub class: String,
}

pub fn has_usage(info: &VarDictionary, usage: PropertyUsageFlags) -> bool {
    field::<i64>(info, "usage") as u64 & usage.ord() != 0
}

pub(super) fn is_exported(info: &VarDictionary) -> bool {
    has_usage(info, PropertyUsageFlags::EDITOR) || has_usage(info, PropertyUsageFlags::STORAGE)
}

/// Godot's description of each variable, with those of the script's bases first.
pub(super) fn variables(script: &Gd<Script>) -> Vec<VarDictionary> {
    // Each script's list repeats those of the scripts that it extends.
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    for script in script::lineage(script) {
        let own = script.get_script_property_list();
        let variables = own.iter_shared().filter(|info| has_usage(info, PropertyUsageFlags::SCRIPT_VARIABLE));
        all.extend(variables.filter(|info| seen.insert(field::<GString>(info, "name"))));
    }
    all
}

impl Exported {
    pub(super) fn new(info: &VarDictionary) -> Self {
        Self {
            name: field(info, "name"),
            variant_type: VariantType::try_from_ord(field(info, "type")).unwrap_or(VariantType::NIL),
            class: field::<GString>(info, "class_name").to_string(),
        }
    }

    pub fn all_of(script: &Gd<Script>) -> Vec<Self> {
        variables(script).iter().filter(|info| is_exported(info)).map(Self::new).collect()
    }
}
