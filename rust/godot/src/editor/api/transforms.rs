//! The editor's methods that move, turn and stretch the selection.

use glam::DVec3;
use godot::prelude::*;
use hammerite_edit::Refusal;
use hammerite_edit::commands::transforms;
use hammerite_edit::geometry::tidy;

use super::HammeriteEditor;
use crate::document::{HammeriteEntity, handles};
use crate::editor::session::Session;
use crate::editor::units::direction;

/// A script's `pivot`, or for an infinite one the middle of the selection.
fn pivot_point(session: &Session, pivot: Vector3) -> Result<DVec3, Refusal> {
    if pivot != Vector3::INF {
        return session.units().point(pivot);
    }
    let bounds = session.view.bounds_of(session, &session.selection());
    Ok(if bounds.is_empty() { DVec3::ZERO } else { bounds.centre().map(tidy) })
}

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Moves the selection by `offset`.
    #[func(gd_self)]
    fn move_selection(this: Gd<Self>, offset: Vector3) -> bool {
        Self::controller(&this)
            .command("Move", |session, command| transforms::translate(command, session.units().point(offset)?))
            .is_some()
    }

    /// Rotates the selection by `angle` radians about `pivot`. The default pivot is the centre of the selection.
    #[func(gd_self)]
    fn rotate_selection(
        this: Gd<Self>,
        axis: Vector3,
        angle: f64,
        #[opt(default = Vector3::INF)] pivot: Vector3,
    ) -> bool {
        Self::controller(&this)
            .step("Rotate", |session| {
                let pivot = pivot_point(session, pivot)?;
                session.run(|command| transforms::rotate(command, pivot, direction(axis), angle))
            })
            .is_some()
    }

    /// Scales the selection along each axis, about `pivot`. Point entities are moved, but not scaled.
    #[func(gd_self)]
    fn scale_selection(this: Gd<Self>, factors: Vector3, #[opt(default = Vector3::INF)] pivot: Vector3) -> bool {
        Self::controller(&this)
            .step("Scale", |session| {
                let (pivot, bounds) =
                    (pivot_point(session, pivot)?, session.view.bounds_of(session, &session.selection()));
                session.run(|command| transforms::scale(command, pivot, direction(factors), bounds))
            })
            .is_some()
    }

    /// Mirrors the selection along `axis`, about `pivot`.
    #[func(gd_self)]
    fn flip_selection(this: Gd<Self>, axis: Vector3, #[opt(default = Vector3::INF)] pivot: Vector3) -> bool {
        Self::controller(&this)
            .step("Flip", |session| {
                let pivot = pivot_point(session, pivot)?;
                session.run(|command| transforms::flip(command, pivot, direction(axis)))
            })
            .is_some()
    }

    /// Slides one side of the selection's bounding box by `offset`, while the opposite side stays. `side` is the
    /// direction that the side faces.
    #[func(gd_self)]
    fn shear_selection(this: Gd<Self>, side: Vector3, offset: Vector3) -> bool {
        Self::controller(&this)
            .step("Shear", |session| {
                let (offset, bounds) =
                    (session.units().point(offset)?, session.view.bounds_of(session, &session.selection()));
                session.run(|command| transforms::shear(command, direction(side), offset, bounds))
            })
            .is_some()
    }

    /// Lowers each selected object until its bounding box rests on a brush or a patch.
    #[func(gd_self)]
    fn drop_selection(this: Gd<Self>) -> bool {
        Self::controller(&this)
            .step("Drop to the floor", |session| {
                session.run_in_scene(|command, scene, _| transforms::drop_to_floor(command, scene))
            })
            .is_some()
    }

    /// Previews the selection moved or rotated by `transform`. Call it inside a step, and rewind that step before each
    /// new preview.
    ///
    /// Brushes and patches really move. Entities get the transform as their `drag_preview`, which the identity
    /// transform clears.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn preview_transform(this: Gd<Self>, transform: Transform3D) -> bool {
        Self::controller(&this)
            .step("Move", |session| {
                let entities = session.run(|command| {
                    let mut members = command.selected()?;
                    let entities = std::mem::take(&mut members.entities);
                    transforms::apply(command, &members, &session.units().transform(transform)?)?;
                    Ok(entities)
                })?;
                for id in entities {
                    HammeriteEntity::set_drag_preview(handles::get(&session.store, id), transform);
                }
                Ok(())
            })
            .is_some()
    }
}
