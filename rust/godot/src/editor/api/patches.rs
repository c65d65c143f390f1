//! The editor's methods that make patches and change their grids.

use godot::prelude::*;
use hammerite_edit::commands::patches;
use hammerite_edit::geometry::patches::PatchShape;

use super::HammeriteEditor;
use crate::document::{HammeritePatch, handles};
use crate::editor::session::Session;
use crate::editor::{texture_browser, units};

/// In the order of the `PATCH_` constants.
const SHAPES: [PatchShape; 4] = [PatchShape::Flat, PatchShape::Bevel, PatchShape::HalfCylinder, PatchShape::Cylinder];

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Adds a patch that fills `aabb`, and selects it. `shape` is one of the `PATCH_` constants. `direction` is the axis
    /// of its curve, or the way that a flat patch faces. It is upright by default.
    #[func(gd_self)]
    fn create_patch(
        this: Gd<Self>,
        shape: i64,
        aabb: Aabb,
        texture: GString,
        #[opt(default = Vector3::ZERO)] direction: Vector3,
    ) -> Option<Gd<HammeritePatch>> {
        Self::controller(&this).step("Draw", |session: &Session| {
            let (shape, texture) = (*SHAPES.get(shape as usize).ok_or("There is no such shape")?, texture.to_string());
            session.units().point(direction)?;
            let (bounds, size) = (session.units().bounds(aabb)?, texture_browser::size(session, &texture));
            let form = (shape, units::direction(direction));
            let id = session.run(|command| patches::create(command, form, bounds, &texture, |_| size))?;
            Ok(handles::get(&session.store, id))
        })
    }

    /// Replaces the brushes of `faces` with a flat patch for each of those faces, and selects the patches. Each face
    /// needs four corners.
    #[func(gd_self)]
    fn convert_faces_to_patches(this: Gd<Self>, faces: AnyArray) -> bool {
        let convert = |session: &Session| {
            let size_of = texture_browser::sizes_in_use(session);
            session.run(|command| patches::from_faces(command, &session.objects(&faces), size_of))
        };
        Self::controller(&this).step("Make patches", convert).is_some()
    }

    /// Gives the selected patches more control points, and keeps their shapes. `axis` is 0 or 1, for the first or the
    /// second number of their `size`.
    #[func(gd_self)]
    fn subdivide_patches(this: Gd<Self>, axis: i64) -> bool {
        Self::controller(&this).command("Subdivide", |_, command| patches::subdivide(command, axis as usize)).is_some()
    }

    /// Makes the selected patches face the other way.
    #[func(gd_self)]
    fn invert_patches(this: Gd<Self>) -> bool {
        Self::controller(&this).command("Invert", |_, command| patches::invert(command)).is_some()
    }
}
