use godot::prelude::*;

use crate::engine::lenient::Table;

/// The metadata under which an object keeps the unknown data that its typed properties could not hold.
pub const CARRIED: &str = "_hammerite_carried";
/// The entry of that metadata for an entity whose own class is missing.
pub const OWN_CLASS: &str = "$class";
/// The entry of `values` that holds a typed collection's contents.
pub const ITEMS: &str = "items";

/// A part of a data file that this game cannot use. It is kept so that saving the file again loses nothing.
///
/// It replaces an object whose class is missing or newer than the game's, a `res://` file that is missing or that the
/// data file is not allowed to load, or a typed array or dictionary that holds one of those.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HammeriteUnknownData {
    /// The name of the object's class. It is empty unless this replaces an object.
    #[var(no_set)]
    pub missing_class: StringName,
    /// The version of the class that wrote the object.
    #[var(no_set)]
    pub version: i64,
    /// The path of the file that is missing or was not loaded. It is empty unless this replaces a file.
    #[var(no_set)]
    pub missing_path: GString,
    /// The object's properties. For a typed collection, the entry `items` holds its contents, untyped.
    #[var(no_set)]
    pub values: Table,

    /// The names of a collection's item types. `None` stands for any type.
    pub item_types: Vec<Option<String>>,
    /// The empty collection that the items were given wherever they referred to the collection itself.
    pub placeholder: Variant,
}

impl HammeriteUnknownData {
    /// Returns the contents of the collection that this replaces, if it replaces one.
    pub fn items(&self) -> Option<Variant> {
        self.values.0.get(ITEMS).filter(|_| !self.item_types.is_empty())
    }
}
