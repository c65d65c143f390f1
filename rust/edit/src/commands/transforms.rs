//! Commands that move, turn, scale and flip the selection.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};
use hammerite_map::{Entity, Plane};
use hammerite_world::{Bounds, BoundsTree};

use super::repeat::Repeatable;
use super::{Command, EntityTypes, KeyKind, linked};
use crate::geometry::{tidy, transform};
use crate::selection::Members;
use crate::{Filter, Item, Object, Part, Refusal, Scene};

pub fn translate(command: &mut Command, offset: DVec3) -> Result<(), Refusal> {
    apply_to_selection(command, &DAffine3::from_translation(offset))
}

pub fn rotate(command: &mut Command, pivot: DVec3, axis: DVec3, radians: f64) -> Result<(), Refusal> {
    let axis = axis.try_normalize().ok_or(Refusal::Numbers)?;
    apply_to_selection(command, &transform::about(pivot, transform::rotation(axis, radians)))
}

/// `bounds` is the box around the selection. Point entities only move.
pub fn scale(command: &mut Command, pivot: DVec3, factors: DVec3, bounds: Bounds) -> Result<(), Refusal> {
    // A script's factor is an `f32`, which cannot hold a third. Rounding the new size keeps the sides on the grid.
    let size = bounds.max - bounds.min;
    let exact = DVec3::select(size.cmpgt(DVec3::ONE), (size * factors).map(tidy) / size, factors);
    let factors = DVec3::select(factors.abs().cmpeq(DVec3::ONE), factors, exact);
    apply_to_selection(command, &transform::about(pivot, DMat3::from_diagonal(factors)))
}

/// Mirrors the selection along `axis`.
pub fn flip(command: &mut Command, pivot: DVec3, axis: DVec3) -> Result<(), Refusal> {
    let normal = axis.try_normalize().ok_or(Refusal::Numbers)?;
    let [x, y, z] = DVec3::AXES.map(|direction| direction.reflect(normal));
    apply_to_selection(command, &transform::about(pivot, DMat3::from_cols(x, y, z)))
}

/// Slides the side of `bounds` that `side` points to by `offset`, in its own plane. The opposite side stays.
pub fn shear(command: &mut Command, side: DVec3, offset: DVec3, bounds: Bounds) -> Result<(), Refusal> {
    command.selected()?;
    let axis = side.try_normalize().ok_or(Refusal::Numbers)?.abs().max_position();
    let (fixed, moved) = if side[axis] > 0.0 { (bounds.min, bounds.max) } else { (bounds.max, bounds.min) };
    let mut matrix = DMat3::IDENTITY;
    *matrix.col_mut(axis) += offset.reject_from_normalized(DVec3::AXES[axis]) / (moved - fixed)[axis];
    apply_to_selection(command, &transform::about(fixed, matrix))
}

/// Lowers each selected object until its box rests on a brush or a patch that is not selected.
pub fn drop_to_floor(command: &mut Command, scene: &Scene) -> Result<(), Refusal> {
    /// Map units. A wall that the box only touches is no floor.
    const CLEARANCE: f64 = 0.01;
    let (document, filter) = (command.draft.base(), Filter { tools: false, points: false, locked: true });
    let selected: HashSet<Object> =
        scene.items_of(document, &command.selected()?).iter().map(|it| it.0.object).collect();
    let floors: Vec<&Item> = scene.items(filter, |item| !selected.contains(&item.object)).collect();
    let tree = BoundsTree::new(floors.iter().map(|item| item.bounds).enumerate());
    let (mut moved, mut has_floor) = (HashSet::new(), false);
    for members in Members::of_each(&command.draft, &command.selection) {
        let items = scene.items_of(document, &members);
        // An object may be selected by itself and through its group.
        if !members.has_objects() || !items.iter().all(|it| moved.insert(it.0.object)) {
            continue;
        }
        let Bounds { min, max } = scene.bounds_of(document, &members);
        let below =
            Bounds { min: (min + CLEARANCE).with_z(f64::MIN), max: (max - CLEARANCE).with_z(min.z + CLEARANCE) };
        let sides =
            [(DVec3::X, below.max), (DVec3::Y, below.max), (DVec3::NEG_X, below.min), (DVec3::NEG_Y, below.min)];
        let sides = sides.into_iter().chain([(DVec3::Z, below.max)]);
        let planes: Vec<Plane> = sides.map(|(normal, at)| Plane { normal, distance: normal.dot(at) }).collect();
        let points = tree.touching(below).flat_map(|index| floors[index].shape.points_behind(&planes));
        if let Some(floor) = points.map(|point| point.z).reduce(f64::max) {
            apply(command, &members, &DAffine3::from_translation(DVec3::Z * tidy(floor - min.z).min(0.0)))?;
            has_floor = true;
        }
    }
    if has_floor { Ok(()) } else { Err("There is no floor under the selection".into()) }
}

pub(super) fn apply_to_selection(command: &mut Command, change: &DAffine3) -> Result<(), Refusal> {
    let members = command.selected()?;
    command.repeatable.push(Repeatable::Transform(*change));
    apply(command, &members, change)
}

/// Transforms the members' brushes and patches, the keys that place their entities, and their linked groups.
pub fn apply(command: &mut Command, members: &Members, change: &DAffine3) -> Result<(), Refusal> {
    transform::check(change)?;
    if *change == DAffine3::IDENTITY {
        return Ok(());
    }
    // A linked group has to look like its copies wherever it is.
    let is_locked = command.options.texture_lock || linked::has_copies(&command.draft, &members.groups);
    let draft = &mut command.draft;
    for &id in &members.entities {
        let Some(entity) = draft.entity(id) else { continue };
        let keys = with_transformed_keys(entity, change, command.types)?.properties;
        draft.edit_entity(id, |record| record.properties = keys);
    }
    for id in members.geometry(draft) {
        let moved = match draft.part(id).map(|record| record.part) {
            Some(Part::Brush(brush)) => Part::Brush(transform::brush(&brush, change, is_locked)?.into()),
            Some(Part::Patch(patch)) => Part::Patch(transform::patch(&patch, change)?.into()),
            Some(Part::Connection(_)) | None => continue,
        };
        draft.set_part(id, moved);
    }
    for &id in &members.groups {
        if draft.group(id).is_some_and(|group| group.link_id().is_some()) {
            draft.edit_group(id, |group| group.transform_link(change));
        }
    }
    Ok(())
}

pub(super) fn with_transformed_keys(
    entity: Arc<Entity>,
    change: &DAffine3,
    types: &dyn EntityTypes,
) -> Result<Entity, Refusal> {
    let is_turned = change.matrix3 != DMat3::from_diagonal(change.matrix3.diagonal().abs());
    let is_point = !entity.has_geometry();
    let mut entity =
        Arc::unwrap_or_clone(if is_turned && is_point { types.with_default_facing(&entity) } else { entity });
    if is_turned && !is_point {
        turn_direction_keys(&mut entity, change.matrix3, types);
    }
    let turns = types.turns(entity.classname());
    transform::keys(&mut entity, change, turns)?;
    Ok(entity)
}

/// A brush entity's node does not turn with its brushes, so the keys that say which way it moves have to.
fn turn_direction_keys(entity: &mut Entity, matrix: DMat3, types: &dyn EntityTypes) {
    let classname = entity.classname().to_owned();
    let keys: Vec<String> = entity.properties.iter().map(|(key, _)| key.to_owned()).collect();
    for key in keys {
        let turned = match (types.key_kind(&classname, &key), entity.properties.vector(&key)) {
            (Some(KeyKind::Offset), Some(vector)) => matrix * vector,
            (Some(KeyKind::Direction), Some(vector)) => (matrix * vector).normalize_or_zero() * vector.length(),
            _ => continue,
        };
        entity.properties.set_numbers(&key, &turned.map(tidy).to_array());
    }
    let has_direction = ["angle", "angles", "movedir"].iter().any(|key| entity.properties.get(key).is_some());
    if !has_direction && types.key_kind(&classname, "angle").is_some() {
        entity.properties.set("angle", "0");
    }
}
