//! An entity's methods that answer as a build would, with its type, its group and the settings taken into account.

use godot::prelude::*;
use hammerite_world::{Collision, DEFAULT_SMOOTHING_ANGLE, Role};

use super::{HammeriteEntity, HammeriteMap, shading};
use crate::types;

fn collision(this: &Gd<HammeriteEntity>) -> Collision {
    let (data, of_settings) = (this.bind().data(), HammeriteMap::last_options(&this.bind().store()).1);
    let entity_type = types::find(data.classname()).map(|entity_type| entity_type.bind().clone());
    match (entity_type, Role::fallback(&data)) {
        _ if !data.has_geometry() => Collision::None,
        (Some(own), _) if own.joins_world => match own.collision_among(of_settings) {
            Collision::None => Collision::None,
            _ => world_collision(of_settings),
        },
        (Some(own), _) => own.collision_among(of_settings),
        (None, Role::World { collides: true, .. }) => world_collision(of_settings),
        (None, Role::Model(options)) if options.is_trigger || options.collision == Collision::None => options.collision,
        (None, Role::Model(_)) => of_settings,
        (None, _) => Collision::None,
    }
}

fn world_collision(of_settings: Collision) -> Collision {
    types::find("worldspawn").map_or(of_settings, |world| world.bind().collision_among(of_settings))
}

/// An empty key stands for that of the settings.
fn smoothing_angle(this: &Gd<HammeriteEntity>, smoothing_key: &GString, angle_key: &GString) -> Option<f64> {
    let (store, data) = (this.bind().store(), this.bind().data());
    let mut options = HammeriteMap::last_options(&store).0;
    for (key, given) in [(&mut options.smoothing_key, smoothing_key), (&mut options.smoothing_angle_key, angle_key)] {
        if !given.is_empty() {
            *key = given.to_string();
        }
    }
    shading::angle(&store, &data, data.state.group, &options).filter(|_| data.has_geometry())
}

#[godot_api(secondary)]
impl HammeriteEntity {
    /// Returns whether a build gives the entity's brushes convex collision shapes.
    ///
    /// Like the three methods that follow, it goes by the settings that the map was last built with, or else by the
    /// project's.
    #[func(gd_self)]
    fn is_convex(this: Gd<Self>) -> bool {
        !matches!(collision(&this), Collision::None | Collision::Concave)
    }

    /// Returns whether a build gives the entity's brushes a triangle mesh as their collision shape.
    #[func(gd_self)]
    fn is_concave(this: Gd<Self>) -> bool {
        collision(&this) == Collision::Concave
    }

    /// Returns whether a build smooths the edges between the entity's faces. `smoothing_key` replaces that of the settings.
    #[func(gd_self)]
    fn is_smooth_shaded(this: Gd<Self>, #[opt(default = "")] smoothing_key: GString) -> bool {
        smoothing_angle(&this, &smoothing_key, &GString::new()).is_some()
    }

    /// Returns the largest angle between two faces that is smoothed, in degrees. For an entity that is not smoothed, it is
    /// the default of 89. `angle_key` replaces the `smoothing_angle_key` of the settings.
    #[func(gd_self)]
    fn get_smoothing_angle(this: Gd<Self>, #[opt(default = "")] angle_key: GString) -> f64 {
        smoothing_angle(&this, &GString::new(), &angle_key).unwrap_or(DEFAULT_SMOOTHING_ANGLE)
    }
}
