use godot::prelude::*;

use crate::lenient::Table;

/// The metadata under which an object keeps the unknown data that its typed properties could not hold.
pub const CARRIED: &str = "_hammerite_carried";
/// The entry there of an entity whose own class is lacking.
pub const OWN_CLASS: &str = "$class";
/// The entry of `values` that holds a typed collection's contents.
pub const ITEMS: &str = "items";

/// Part of a data file that this game cannot use, kept so that saving loses nothing.
///
/// It stands for an object whose class is missing or newer than the game's, for a `res://` file that is
/// missing or that the data file may not have loaded, or for a typed array or dictionary that holds either.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HammeriteUnknownData {
    /// The name of the object's class; empty if it stands for something else.
    #[var(no_set)]
    pub missing_class: StringName,
    /// The version of that class which wrote it.
    #[var(no_set)]
    pub version: i64,
    /// The path of the file that is missing or was not loaded; empty if it stands for something else.
    #[var(no_set)]
    pub missing_path: GString,
    /// The object's properties. A typed collection has its contents, untyped, under `items`.
    #[var(no_set)]
    pub values: Table,

    /// For a collection: the names of its types, with `None` for any.
    pub item_types: Vec<Option<String>>,
    /// For a collection: the empty one that anything within it was given in its place.
    pub stand_in: Variant,
}

impl HammeriteUnknownData {
    /// The contents of the collection that it stands for, if it does.
    pub fn items(&self) -> Option<Variant> {
        self.values.0.get(ITEMS).filter(|_| !self.item_types.is_empty())
    }
}
