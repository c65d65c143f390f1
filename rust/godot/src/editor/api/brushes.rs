//! The editor's methods that make, cut and reshape brushes.

use godot::prelude::*;
use hammerite_edit::commands::brushes::{self, Keep};
use hammerite_edit::commands::vertices;
use hammerite_edit::geometry::{Primitive, PrimitiveShape};

use super::HammeriteEditor;
use crate::document::{HammeriteBrush, handles};
use crate::editor::session::Session;

/// In the order of the `SHAPE_` constants.
const SHAPES: [PrimitiveShape; 7] = [
    PrimitiveShape::Box,
    PrimitiveShape::Wedge,
    PrimitiveShape::Cylinder,
    PrimitiveShape::Arch,
    PrimitiveShape::Stairs,
    PrimitiveShape::Cone,
    PrimitiveShape::Sphere,
];
/// In the order of the `KEEP_` constants.
const KEEPS: [Keep; 3] = [Keep::Back, Keep::Front, Keep::Both];

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Adds a box-shaped brush to the world, and selects it.
    #[func(gd_self)]
    fn create_brush(this: Gd<Self>, aabb: Aabb, texture: GString) -> Option<Gd<HammeriteBrush>> {
        Self::create_shape(this, Self::SHAPE_BOX.into(), aabb, texture, 0, Vector3::ZERO, 0.0).front()
    }

    /// Adds brushes that fill `aabb`, and selects them. `shape` is one of the `SHAPE_` constants.
    ///
    /// `count` is the number of a round shape's sides, an arch's stones or a staircase's steps, up to 256, or 32 for a
    /// sphere. `direction` is a round shape's axis, which is upright by default, the direction through an arch, or the
    /// direction in which a wedge or stairs climb. `thickness` applies to an arch, and 0 chooses it automatically.
    #[func(gd_self)]
    fn create_shape(
        this: Gd<Self>,
        shape: i64,
        aabb: Aabb,
        texture: GString,
        #[opt(default = 8)] count: i64,
        #[opt(default = Vector3::ZERO)] direction: Vector3,
        #[opt(default = 0.0)] thickness: f64,
    ) -> Array<Gd<HammeriteBrush>> {
        let create = |session: &Session| {
            let (units, shape) = (session.units(), *SHAPES.get(shape as usize).ok_or("There is no such shape")?);
            let (direction, thickness) = (units.point(direction)?, units.length(thickness));
            let primitive = Primitive { shape, count: count as usize, direction, thickness };
            let ids = session
                .run(|command| brushes::create(command, primitive, units.bounds(aabb)?, &texture.to_string()))?;
            Ok(ids.into_iter().map(|id| handles::get(&session.store, id)).collect())
        };
        Self::controller(&this).step("Draw", create).unwrap_or_default()
    }

    /// Moves each of `faces` along its normal. A positive `distance` moves a face outward.
    #[func(gd_self)]
    fn move_faces(this: Gd<Self>, faces: AnyArray, distance: f64) -> bool {
        Self::controller(&this)
            .command("Resize", |session, command| {
                brushes::move_faces(command, &session.objects(&faces), session.units().length(distance))
            })
            .is_some()
    }

    /// Adds a brush on each of `faces` that reaches `distance` out from it, and selects the new brushes. A negative
    /// `distance` splits that much off the brush instead.
    #[func(gd_self)]
    fn extrude_faces(this: Gd<Self>, faces: AnyArray, distance: f64) -> bool {
        Self::controller(&this)
            .command("Extrude", |session, command| {
                brushes::extrude(command, &session.objects(&faces), session.units().length(distance))
            })
            .is_some()
    }

    /// Moves the vertices of the selected brushes that are at `points`. Pass one point for a corner, two for an edge,
    /// or all the corners of a face. Faces split and merge so that each brush stays convex.
    ///
    /// The control points of the selected patches are moved in the same way.
    #[func(gd_self)]
    fn move_vertices(this: Gd<Self>, points: PackedVector3Array, offset: Vector3) -> bool {
        Self::controller(&this)
            .command("Move vertices", |session, command| {
                vertices::translate(command, &session.units().points(&points)?, session.units().point(offset)?)
            })
            .is_some()
    }

    /// Removes the vertices of the selected brushes that are at `points`.
    #[func(gd_self)]
    fn delete_vertices(this: Gd<Self>, points: PackedVector3Array) -> bool {
        Self::controller(&this)
            .command("Delete vertices", |session, command| vertices::delete(command, &session.units().points(&points)?))
            .is_some()
    }

    /// Moves the selection's vertices and control points that are at `points` on to a grid of `spacing`. If `points` is
    /// empty, it moves all of them.
    #[func(gd_self)]
    fn snap_vertices(this: Gd<Self>, points: PackedVector3Array, spacing: f64) -> bool {
        Self::controller(&this)
            .command("Snap vertices", |session, command| {
                vertices::snap(command, &session.units().points(&points)?, session.units().length(spacing))
            })
            .is_some()
    }

    /// Cuts the selected brushes with `plane`. `keep` is one of the `KEEP_` constants.
    #[func(gd_self)]
    fn clip_selection(this: Gd<Self>, plane: Plane, #[opt(default = 0)] keep: i64) -> bool {
        Self::controller(&this)
            .command("Clip", |session, command| {
                let keep = *KEEPS.get(keep as usize).ok_or("There is no such side")?;
                brushes::clip(command, session.units().plane_points(plane)?, keep)
            })
            .is_some()
    }

    /// Cuts the selected brushes out of all other brushes that are visible and not locked, and then deletes the
    /// selected brushes.
    #[func(gd_self)]
    fn subtract_selection(this: Gd<Self>) -> bool {
        Self::controller(&this).step("Subtract", |session| session.run_in_scene(brushes::subtract)).is_some()
    }

    /// Replaces each selected brush with walls of `thickness`, which lie just inside its faces.
    #[func(gd_self)]
    fn hollow_selection(this: Gd<Self>, thickness: f64) -> bool {
        Self::controller(&this)
            .command("Hollow", |session, command| brushes::hollow(command, session.units().length(thickness)))
            .is_some()
    }

    /// Replaces the selected brushes with the smallest brush that contains them all.
    #[func(gd_self)]
    fn merge_selection(this: Gd<Self>) -> bool {
        Self::controller(&this).command("Merge", |_, command| brushes::merge(command)).is_some()
    }

    /// Replaces the selected brushes with the part that they all have in common.
    #[func(gd_self)]
    fn intersect_selection(this: Gd<Self>) -> bool {
        Self::controller(&this).command("Intersect", |_, command| brushes::intersect(command)).is_some()
    }
}
