//! Commands for the vertices of the selected brushes, and the control points of the selected patches.

use std::sync::Arc;

use glam::DVec3;
use hammerite_map::{Brush, Patch};

use super::Command;
use crate::geometry::{self, is_among, patches};
use crate::selection::Members;
use crate::{Part, Refusal};

const NO_SUCH_VERTEX: &str = "No selected brush has such a vertex";

/// `reshape` returns `None` for a brush that stays as it is. Returns whether anything has changed.
fn edit(
    command: &mut Command,
    reshape: impl Fn(&Brush) -> Result<Option<Brush>, Refusal>,
    place_control_point: impl Fn(DVec3) -> DVec3,
) -> Result<bool, Refusal> {
    let (members, mut changed) = (Members::of(&command.draft, &command.selection), Vec::new());
    if members.geometry(&command.draft).is_empty() {
        return Err("No brush is selected".into());
    }
    for (id, brush) in members.geometry_of_kind::<Arc<Brush>>(&command.draft) {
        changed.extend(reshape(&brush)?.map(|brush| (id, Part::Brush(brush.into()))));
    }
    for (id, patch) in members.geometry_of_kind::<Arc<Patch>>(&command.draft) {
        let moved = patches::with_moved_points(&patch, &place_control_point)?;
        changed.extend(moved.map(|patch| (id, Part::Patch(patch.into()))));
    }
    let is_changed = !changed.is_empty();
    changed.into_iter().for_each(|(id, part)| command.draft.set_part(id, part));
    Ok(is_changed)
}

/// Moves those that are at `points`. Control points in one place move together, so patches stay joined.
pub fn translate(command: &mut Command, points: &[DVec3], offset: DVec3) -> Result<(), Refusal> {
    let place = |point| if is_among(points, point) { point + offset } else { point };
    let is_changed = edit(command, |brush| geometry::move_vertices(brush, points, offset), place)?;
    if is_changed || offset == DVec3::ZERO { Ok(()) } else { Err(NO_SUCH_VERTEX.into()) }
}

/// A patch needs all of its control points, so only brushes change.
pub fn delete(command: &mut Command, points: &[DVec3]) -> Result<(), Refusal> {
    let is_changed = edit(command, |brush| geometry::delete_vertices(brush, points), |point| point)?;
    if is_changed { Ok(()) } else { Err(NO_SUCH_VERTEX.into()) }
}

/// Moves those that are at `points` on to the grid. With no points, it moves them all.
pub fn snap(command: &mut Command, points: &[DVec3], grid: f64) -> Result<(), Refusal> {
    if !(grid > 0.0 && grid.is_finite()) {
        return Err(Refusal::Numbers);
    }
    let is_chosen = |point| points.is_empty() || is_among(points, point);
    let place = |point: DVec3| if is_chosen(point) { (point / grid).round() * grid } else { point };
    let is_changed = edit(command, |brush| geometry::snap_vertices(brush, grid, is_chosen), place)?;
    if is_changed { Ok(()) } else { Err("The vertices are on the grid already".into()) }
}
