use godot::prelude::*;

/// A point of an entity that the mapper can drag, such as the end of a door's travel.
///
/// Return handles from your entity's `_get_editor_handles`. `_move_editor_handle` is called when one is dragged.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct HammeriteEditorHandle {
    /// The name that identifies this handle among the entity's handles.
    #[var]
    id: StringName,
    /// The handle's position, in the map's space.
    #[var]
    position: Vector3,
    /// The direction that the handle slides along. Zero lets it move freely.
    #[var]
    axis: Vector3,
    /// The point that the handle's value is measured from. A drag puts the handle a whole number of grid steps from it.
    /// The default, `Vector3.INF`, stands for a point entity's position, or the centre of a brush entity's brushes.
    #[var]
    #[init(val = Vector3::INF)]
    snap_origin: Vector3,
    /// The text that is shown while the pointer is over the handle.
    #[var]
    label: GString,
    /// The handle's colour.
    #[var]
    #[init(val = Color::YELLOW)]
    color: Color,
}

#[godot_api]
impl HammeriteEditorHandle {
    /// Returns a new handle. Its `label` starts as `id`, capitalised.
    #[func]
    fn create(id: StringName, position: Vector3, #[opt(default = Vector3::ZERO)] axis: Vector3) -> Gd<Self> {
        let label = GString::from(&id).capitalize();
        Gd::from_object(Self { id, position, axis, snap_origin: Vector3::INF, label, color: Color::YELLOW })
    }
}
