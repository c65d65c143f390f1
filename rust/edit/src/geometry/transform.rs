//! Moving, turning, resizing and mirroring.

use glam::{DAffine3, DMat3, DVec3};
use hammerite_map::{Brush, Entity, Patch, Projection, orientation};
use hammerite_world::{Solid, snapped};

use super::{Refusal, is_within_limits, solid, tidy};

pub fn about(pivot: DVec3, matrix: DMat3) -> DAffine3 {
    DAffine3::from_mat3_translation(matrix, pivot - matrix * pivot)
}

/// Exact at right angles, even where `radians` has been an `f32`.
pub fn rotation(axis: DVec3, radians: f64) -> DMat3 {
    let (axis, (sin, cos)) = (axis.normalize(), orientation::sin_cos((radians.to_degrees() * 1e4).round() / 1e4));
    let [x, y, z] = DVec3::AXES
        .map(|direction| direction * cos + axis.cross(direction) * sin + axis * axis.dot(direction) * (1.0 - cos));
    DMat3::from_cols(x, y, z)
}

pub fn check(transform: &DAffine3) -> Result<(), Refusal> {
    match transform.matrix3.determinant().abs() {
        _ if !transform.is_finite() => Err(Refusal::Numbers),
        ..1e-12 => Err(Refusal::Flat),
        _ => Ok(()),
    }
}

/// With `is_locked`, its textures go with it. One that was not valid may move all the same.
pub fn brush(brush: &Brush, transform: &DAffine3, is_locked: bool) -> Result<Brush, Refusal> {
    let mut moved = brush.clone();
    moved.transform(transform);
    for (face, before) in moved.faces.iter_mut().zip(&brush.faces) {
        face.points = face.points.map(snapped);
        face.projection = match face.projection {
            _ if !is_locked => before.projection,
            // Other editors expect a stretch in the scale, and not in the axes.
            Projection::Valve { axes, offset, rotation, scale } if axes.iter().all(|it| it.length().is_normal()) => {
                let lengths = axes.map(|axis| Some(axis.length()).filter(|it| (it - 1.0).abs() > 1e-9).unwrap_or(1.0));
                let axes = [axes[0] / lengths[0], axes[1] / lengths[1]];
                Projection::Valve { axes, offset, rotation, scale: scale / glam::DVec2::from(lengths) }
            }
            projection => projection,
        };
    }
    match solid(&moved) {
        Err(Refusal::Flat) if solid(brush).is_err() && Solid::new(&moved).is_ok() == Solid::new(brush).is_ok() => {}
        Err(refusal) if Solid::new(brush).is_ok() => return Err(refusal),
        _ => {}
    }
    Ok(moved)
}

pub fn patch(patch: &Patch, transform: &DAffine3) -> Result<Patch, Refusal> {
    let mut moved = patch.clone();
    moved.transform(transform);
    moved.points.iter_mut().for_each(|point| point.position = snapped(point.position));
    if moved.points.iter().all(|point| is_within_limits(point.position)) { Ok(moved) } else { Err(Refusal::TooFar) }
}

/// Changes the keys that place `entity`, and leaves its brushes alone. Unless it `turns`, only those that it has.
pub fn keys(entity: &mut Entity, transform: &DAffine3, turns: bool) -> Result<(), Refusal> {
    let is_turned = turns || orientation::KEYS.iter().any(|key| entity.properties.get(key).is_some());
    entity.transform_keys(transform, is_turned);
    match entity.properties.vector("origin") {
        Some(origin) if !is_within_limits(origin) => return Err(Refusal::TooFar),
        Some(origin) => entity.properties.set_numbers("origin", &origin.map(tidy).to_array()),
        None => {}
    }
    Ok(())
}
