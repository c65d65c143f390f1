//! Commands that move, turn, scale and flip the selection.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};
use godot::prelude::*;
use hammerite_map::Entity;
use hammerite_world::Space;
use hammerite_world::edit::{Refusal, tidy, transform};

use super::HammeriteEditor;
use super::objects::{Members, data_of, set_data};
use super::session::{Outcome, Session};
use crate::convert;
use crate::document::{HammeriteEntity, HammeriteGroup};
use crate::types::{self, Measure};

/// A brush entity's node does not turn with its brushes, so the keys that say which way it moves have to.
fn turn_ways(entity: &mut Entity, matrix: DMat3) {
    let Some(kind) = types::find(entity.classname()) else { return };
    let schema = types::schema_of(Some(&kind));
    for property in &schema.properties[1..] {
        match (property.measure, entity.properties.vector(&property.key)) {
            (Measure::Offset, Some(way)) => {
                entity.properties.set_numbers(&property.key, &(matrix * way).map(tidy).to_array());
            }
            (Measure::Direction, Some(way)) => {
                let turned = (matrix * way).normalize_or_zero() * way.length();
                entity.properties.set_numbers(&property.key, &turned.map(tidy).to_array());
            }
            _ => {}
        }
    }
    let lacks = |key| entity.properties.get(key).is_none();
    if schema.get("angle").is_some() && lacks("angle") && lacks("angles") && lacks("movedir") {
        entity.properties.set("angle", "0");
    }
}

impl Session {
    pub fn transform(&self, members: &Members, change: &DAffine3) -> Outcome {
        transform::check(change)?;
        if *change == DAffine3::IDENTITY {
            return Ok(());
        }
        let is_locked = self.option(|editor| editor.texture_lock);
        for brush in members.all_brushes() {
            set_data(&brush, transform::brush(&data_of(&brush), change, is_locked)?.into());
        }
        for patch in members.all_patches() {
            set_data(&patch, transform::patch(&data_of(&patch), change)?.into());
        }
        let is_turned = change.matrix3 != DMat3::from_diagonal(change.matrix3.diagonal().abs());
        for entity in &members.entities {
            let own = entity.bind().data.clone();
            let is_turned_point = is_turned && !own.has_geometry();
            let mut data =
                Arc::unwrap_or_clone(if is_turned_point { HammeriteEntity::with_facing_default(&own) } else { own });
            if is_turned && data.has_geometry() {
                turn_ways(&mut data, change.matrix3);
            }
            let turns = types::find(data.classname()).is_none_or(|kind| kind.bind().turns);
            transform::keys(&mut data, change, turns)?;
            HammeriteEntity::replace_keys(entity, data.properties, None);
        }
        for group in &members.groups {
            if group.bind().data.link_id().is_some() {
                HammeriteGroup::edit(group.clone(), |group| group.data.transform_link(change));
            }
        }
        Ok(())
    }

    /// A script's `pivot`, or for an infinite one the middle of the selection.
    fn pivot(&self, pivot: Vector3) -> Outcome<DVec3> {
        if pivot != Vector3::INF {
            return self.point(pivot);
        }
        let bounds = self.bounds_of(&self.selected()?);
        Ok(if bounds.is_empty() { DVec3::ZERO } else { bounds.centre().map(tidy) })
    }

    fn affine(&self, change: Transform3D) -> Outcome<DAffine3> {
        let matrix = convert::mat3(change.basis);
        let columns = [matrix.z_axis, matrix.x_axis, matrix.y_axis].map(|it| Space::map_direction(it).map(whole));
        Ok(DAffine3::from_cols(columns[0], columns[1], columns[2], self.point(change.origin)?))
    }
}

/// Less the rounding of an `f32`, where that is all that keeps it from a whole number.
fn whole(factor: f64) -> f64 {
    if (factor - factor.round()).abs() < 1e-6 { factor.round() + 0.0 } else { factor }
}

fn axis(direction: Vector3) -> Outcome<DVec3> {
    Ok(Space::map_direction(convert::vec3(direction)).try_normalize().ok_or(Refusal::Numbers)?)
}

impl HammeriteEditor {
    fn change_selection(this: &Gd<Self>, title: &str, change: impl FnOnce(&Session) -> Outcome<DAffine3>) -> bool {
        Self::command(this, title, |session| session.transform(&session.selected()?, &change(session)?)).is_some()
    }
}

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Moves the selection.
    #[func(gd_self)]
    fn move_selection(this: Gd<Self>, offset: Vector3) -> bool {
        Self::change_selection(&this, "Move", |session| Ok(DAffine3::from_translation(session.point(offset)?)))
    }

    /// Turns the selection by `angle` radians about `pivot`, which by default is its middle.
    #[func(gd_self)]
    fn rotate_selection(
        this: Gd<Self>,
        axis: Vector3,
        angle: f64,
        #[opt(default = Vector3::INF)] pivot: Vector3,
    ) -> bool {
        Self::change_selection(&this, "Rotate", |session| {
            Ok(transform::about(session.pivot(pivot)?, transform::rotation(self::axis(axis)?, angle)))
        })
    }

    /// Stretches the selection along each axis, about `pivot`. Point entities only move.
    #[func(gd_self)]
    fn scale_selection(this: Gd<Self>, factors: Vector3, #[opt(default = Vector3::INF)] pivot: Vector3) -> bool {
        Self::change_selection(&this, "Scale", |session| {
            let (pivot, size) = (session.pivot(pivot)?, session.bounds_of(&session.selected()?));
            let (factors, size) = (Space::map_direction(convert::vec3(factors)), size.max - size.min);
            // A third is not one as an `f32`, and the sides would leave the grid.
            let exact = DVec3::select(size.cmpgt(DVec3::ONE), (size * factors).map(tidy) / size, factors);
            let factors = DVec3::select(factors.abs().cmpeq(DVec3::ONE), factors, exact);
            Ok(transform::about(pivot, DMat3::from_diagonal(factors)))
        })
    }

    /// Mirrors the selection along `axis`, about `pivot`.
    #[func(gd_self)]
    fn flip_selection(this: Gd<Self>, axis: Vector3, #[opt(default = Vector3::INF)] pivot: Vector3) -> bool {
        Self::change_selection(&this, "Flip", |session| {
            let [x, y, z] = self::axis(axis).map(|normal| DVec3::AXES.map(|way| way.reflect(normal)))?;
            Ok(transform::about(session.pivot(pivot)?, DMat3::from_cols(x, y, z)))
        })
    }

    /// Shows the selection moved or turned by `transform`, within a step that is rewound for each try. Brushes and
    /// patches really move. Entities get it as their `drag_preview`, which the identity takes away.
    ///
    /// @experimental It serves the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn preview_transform(this: Gd<Self>, transform: Transform3D) -> bool {
        let preview = |session: &Session| {
            let mut members = session.selected()?;
            let entities = std::mem::take(&mut members.entities);
            session.transform(&members, &session.affine(transform)?)?;
            entities.into_iter().for_each(|entity| HammeriteEntity::set_drag_preview(entity, transform));
            Ok(())
        };
        Self::command(&this, "Move", preview).is_some()
    }
}
