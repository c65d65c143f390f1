use godot::prelude::*;

/// A point of an entity that an author can drag, such as the end of a door's travel.
///
/// An entity offers them in `_get_editor_handles`, and hears of a drag in `_move_editor_handle`.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct HammeriteEditorHandle {
    /// Tells it from the entity's other handles.
    #[var]
    id: StringName,
    /// Where it is, in the map's space.
    #[var]
    position: Vector3,
    /// The line that it slides along; zero lets it go anywhere.
    #[var]
    axis: Vector3,
    /// Shown while the pointer is over it.
    #[var]
    label: GString,
    /// The colour that it is drawn in.
    #[var]
    #[init(val = Color::YELLOW)]
    color: Color,
}

#[godot_api]
impl HammeriteEditorHandle {
    /// A new handle.
    #[func]
    fn create(id: StringName, position: Vector3, #[opt(default = Vector3::ZERO)] axis: Vector3) -> Gd<Self> {
        Gd::from_object(Self { label: GString::from(&id).capitalize(), id, position, axis, color: Color::YELLOW })
    }
}
