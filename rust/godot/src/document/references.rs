use godot::prelude::*;

use crate::engine::lenient::Table;

/// Records where a map's classes, entity types and textures came from when the map was saved. Use it to tell a player
/// what to install for a map.
///
/// Each name has a provider. That is an addon such as `res://addons/doors`, or another folder of the project. For a
/// file outside the project, it is only the name of the folder or the WAD, with no path.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HammeriteReferences {
    /// The provider of each script class in the map's data, by `class_name`.
    #[export(storage)]
    pub classes: Table,
    /// The provider of each entity type, by classname.
    #[export(storage)]
    pub entity_types: Table,
    /// The provider of each texture, by name.
    #[export(storage)]
    pub textures: Table,
}

// Its two static methods look for files, so they are declared in `files::data::references`.
#[godot_api]
impl HammeriteReferences {}
