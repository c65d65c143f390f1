use std::collections::BTreeMap;

use godot::prelude::*;

use crate::document::{HammeriteBrush, HammeriteEntity, HammeritePatch, parts, transfer};
use crate::engine::convert::{self, contents, object_of, text_of};
use crate::engine::lenient::Table;

/// A library of prefabs, which is saved as an `.hprefabs` file. A prefab is a named set of brushes, patches and
/// entities that can be placed in any map.
///
/// The set stores copies and returns copies, so a prefab does not change when the map that it came from is edited.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HammeritePrefabSet {
    /// The stored prefabs, as an array of objects for each name. Use the methods instead of this property.
    #[export(storage)]
    prefabs: Table,
    base: Base<Resource>,
}

fn copy(object: &Variant) -> Option<Variant> {
    let entity = || object_of::<HammeriteEntity>(object).map(|it| transfer::loose_copy(&it).to_variant());
    let brush = || object_of::<HammeriteBrush>(object).map(|it| parts::loose_copy(&it).to_variant());
    let patch = || object_of::<HammeritePatch>(object).map(|it| parts::loose_copy(&it).to_variant());
    entity().or_else(brush).or_else(patch)
}

impl HammeritePrefabSet {
    /// Makes a new dictionary, because `duplicate()` shares the old one. It is sorted, so that the saved file is too.
    fn edit(mut this: Gd<Self>, change: impl FnOnce(&mut BTreeMap<String, Variant>)) {
        let mut all = this
            .bind()
            .prefabs
            .0
            .iter_shared()
            .filter_map(|(name, objects)| Some((text_of(&name)?, objects)))
            .collect();
        change(&mut all);
        this.bind_mut().prefabs =
            all.into_iter().map(|(name, objects)| (name.to_variant(), objects)).collect::<VarDictionary>().into();
        this.emit_changed();
    }
}

#[godot_api]
impl HammeritePrefabSet {
    /// Returns the sorted names of the prefabs.
    #[func]
    fn get_prefab_names(&self) -> PackedStringArray {
        let mut names: Vec<String> = self.prefabs.0.keys_shared().filter_map(|name| text_of(&name)).collect();
        names.sort();
        convert::packed(names)
    }

    /// Returns whether the set has a prefab named `name`.
    #[func]
    pub fn has_prefab(&self, name: GString) -> bool {
        self.prefabs.0.contains_key(&name)
    }

    /// Stores copies of `objects` as the prefab `name`, and replaces any prefab of that name. The objects must be
    /// entities, brushes or patches.
    #[func(gd_self)]
    pub fn set_prefab(this: Gd<Self>, name: GString, objects: AnyArray) {
        match objects.iter_shared().map(|object| copy(&object)).collect::<Option<VarArray>>() {
            Some(copies) => Self::edit(this, |all| drop(all.insert(name.to_string(), copies.to_variant()))),
            None => godot_error!("Hammerite: a prefab holds only entities, brushes and patches"),
        }
    }

    /// Returns new copies of a prefab's objects, ready to be added to a map. The array is empty if there is no such
    /// prefab.
    #[func]
    pub fn get_prefab(&self, name: GString) -> VarArray {
        self.prefabs.0.get(&name).iter().flat_map(contents).filter_map(|object| copy(&object)).collect()
    }

    /// Removes the prefab named `name`.
    #[func(gd_self)]
    fn remove_prefab(this: Gd<Self>, name: GString) {
        Self::edit(this, |all| drop(all.remove(&name.to_string())));
    }
}
