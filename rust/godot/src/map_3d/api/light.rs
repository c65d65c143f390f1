//! The map node's methods for baking, and for asking about the light.

use godot::global::Error;
use godot::prelude::*;

use super::HammeriteMap3D;
use crate::disk::resolve;
use crate::document::{HammeriteEntity, handles};
use crate::engine::{check_main_thread, convert};
use crate::level::HammeriteBakedLight;
use crate::map_3d::{bake, saving};

#[godot_api(secondary)]
impl HammeriteMap3D {
    /// Bakes the level's light with the current settings, shows it, and stores it in `map`. The bake ends with `baked`
    /// or `bake_failed`.
    ///
    /// To keep the light, call `save_lighting`, or save the map as an `.hmap`.
    #[func(gd_self)]
    fn bake_lighting(this: Gd<Self>) -> Error {
        bake::now(&Self::builds(&this))
    }

    /// Starts `bake_lighting` on worker threads, and returns at once. `build_progress` reports the stage "light".
    ///
    /// `cancel_bake`, another bake, a load, a build or `clear` cancels the bake.
    #[func(gd_self)]
    fn bake_lighting_async(this: Gd<Self>) {
        bake::in_background(&Self::builds(&this));
    }

    /// Cancels the bake that is running, if there is one. The level keeps its previous light.
    #[func(gd_self)]
    fn cancel_bake(this: Gd<Self>) {
        if check_main_thread() {
            bake::cancel(&Self::builds(&this));
        }
    }

    /// Removes the baked light from the level and from `map`.
    #[func(gd_self)]
    fn clear_lighting(this: Gd<Self>) {
        bake::clear_light(&Self::builds(&this));
    }

    /// Saves the baked light, so that later loads of the map at `map_path` show it. The default path is the file that
    /// `map` came from.
    ///
    /// For a `.map` or a `.vmf`, the light goes in a file beside the map, with `.hlight` added to the map's name. If
    /// there is no baked light, that file is removed. An `.hmap` is saved whole, as by `save_map`.
    #[func(gd_self)]
    fn save_lighting(
        this: Gd<Self>,
        #[opt(default = "")] map_path: GString,
        #[opt(default = false)] overwrite: bool,
    ) -> Error {
        let path = (!map_path.is_empty()).then(|| resolve(&map_path.to_string()));
        if check_main_thread() { saving::save_light(&Self::builds(&this), path, overwrite) } else { Error::ERR_BUSY }
    }

    /// Returns whether the level shows baked light.
    #[func(gd_self)]
    fn has_baked_light(this: Gd<Self>) -> bool {
        Self::level(&this).is_some_and(|level| level.light.is_baked())
    }

    /// Returns whether the baked light is not yet that of the level as it is. While light follows edits, this turns false
    /// by itself.
    #[func(gd_self)]
    fn is_light_out_of_date(this: Gd<Self>) -> bool {
        if Self::level(&this).is_some_and(|level| level.light.is_baked() && level.is_out_of_date()) {
            Self::builds(&this).catch_up();
        }
        Self::level(&this).is_some_and(|level| level.light.follower.is_out_of_date())
    }

    /// Returns how far a bake has got, or the light that follows an edit, from 0 to 1. It is 1 if neither is under way.
    #[func(gd_self)]
    fn get_light_progress(this: Gd<Self>) -> f64 {
        let of_edits = || Self::level(&this)?.light.follower.progress();
        check_main_thread().then(|| Self::builds(&this).bake_progress().or_else(of_edits)).flatten().unwrap_or(1.0)
    }

    /// Returns the baked light of `entity`, or of its light group. It returns null if the entity is not a light, or if it
    /// has changed since the bake and light does not follow edits.
    #[func(gd_self)]
    fn get_baked_light(this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>) -> Option<Gd<HammeriteBakedLight>> {
        let level = Self::level(&this)?;
        level.light.baked_light(handles::id_in(&level.context.store, &entity?)?)
    }

    /// Returns the baked light of the lights whose `light_group` is `name`, or null.
    #[func(gd_self)]
    fn get_light_group(this: Gd<Self>, name: GString) -> Option<Gd<HammeriteBakedLight>> {
        Self::level(&this)?.light.light_group(&name.to_string())
    }

    /// Returns the baked light, with its current modulation, that falls on a surface at `position` that faces along
    /// `normal`. Both are in global space. A zero normal gives the average of all directions.
    ///
    /// White light shows a texture in its own colour. The result is black before a bake.
    #[func(gd_self)]
    fn sample_light(this: Gd<Self>, position: Vector3, normal: Vector3) -> Color {
        let Some(level) = Self::level(&this) else { return Color::BLACK };
        let placed = if this.is_inside_tree() { this.get_global_transform() } else { this.get_transform() };
        let basis = Some(convert::mat3(placed.basis)).filter(|basis| basis.determinant().is_normal());
        let sample = |basis: glam::Mat3| {
            let position = basis.inverse() * convert::vec3(position - placed.origin);
            level.light.sample(position, basis.transpose() * convert::vec3(normal))
        };
        basis.and_then(sample).unwrap_or(Color::BLACK)
    }
}
