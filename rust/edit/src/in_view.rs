//! Finds the entities that a view shows, so that it can name them.

use glam::DVec3;
use hammerite_map::Plane;
use hammerite_world::Bounds;
use rustc_hash::FxHashMap;

use crate::{EntityId, Filter, Item, Scene};

/// Each entity that has an item whose centre is behind all of `planes`, with the centre of those items. The nearest to
/// `eye` come first.
pub fn entities(scene: &Scene, planes: &[Plane], eye: DVec3, filter: Filter) -> Vec<(EntityId, DVec3)> {
    let is_within = |item: &Item| planes.iter().all(|plane| plane.height(item.bounds.centre()) <= 0.0);
    let mut bounds: FxHashMap<EntityId, Bounds> = FxHashMap::default();
    for item in scene.items(Filter { locked: true, ..filter }, |item| !item.bounds.is_empty() && is_within(item)) {
        let all = bounds.entry(item.entity).or_default();
        *all = all.union(item.bounds);
    }
    let mut found: Vec<_> = bounds.into_iter().map(|(id, bounds)| (id, bounds.centre())).collect();
    found.sort_by(|(a, at), (b, to)| at.distance_squared(eye).total_cmp(&to.distance_squared(eye)).then(a.cmp(b)));
    found
}

/// Whether no drawn brush or patch of another entity comes first on the line from `eye` to the entity's `centre`.
pub fn is_seen(scene: &Scene, eye: DVec3, entity: EntityId, centre: DVec3) -> bool {
    /// Map units. An entity's centre may lie on a wall, or just inside it.
    const DEPTH: f64 = 4.0;
    let hit = scene.pick(eye, centre - eye, Filter { tools: false, points: false, locked: true }, false);
    hit.is_none_or(|hit| {
        scene.get(hit.object).is_some_and(|item| item.entity == entity)
            || hit.point.distance(eye) + DEPTH >= centre.distance(eye)
    })
}
