//! Baking, and asking about the light.

use godot::global::Error;
use godot::prelude::*;
use hammerite_map::Warnings;

use super::HammeriteMap3D;
use super::builds::Outcome;
use crate::convert::{self, alive};
use crate::document::HammeriteEntity;
use crate::files::Failure;
use crate::level::{HammeriteBakedLight, Stopwatch};
use crate::pace::{Pace, at_once};
use crate::script::name;

impl HammeriteMap3D {
    /// `None` if no bake may start now, which is logged.
    fn request_bake(this: &Gd<Self>) -> Option<hammerite_light::Options> {
        let is_building = |node: &mut Self| {
            node.progress.assembling > 0 || node.progress.task.as_ref().is_some_and(|task| !task.is_bake)
        };
        if Self::is_refused(this) {
            return None;
        }
        if Self::with(this, is_building)? {
            godot_error!("Hammerite: light cannot be baked while the level is being built; wait for `built`");
            return None;
        }
        Some(Self::settings(this).bind().light_options())
    }

    async fn bake(this: &Gd<Self>, options: hammerite_light::Options, pace: &Pace) -> Outcome {
        let progress =
            |fraction: f64| Self::emit(this, name!(c"build_progress"), &["light".to_variant(), fraction.to_variant()]);
        progress(0.0);
        pace.breathe().await;
        let level = Self::level(this).ok_or(Failure::new(Error::ERR_UNCONFIGURED, "there is no level to bake"))?;
        let mut warnings = Warnings::default();
        if level.is_out_of_date() {
            Self::update(this, &level);
        }
        level.bake_light(options, pace, &mut warnings).await?;
        Self::report(this, "", &warnings.lines());
        progress(1.0);
        Ok(Stopwatch::default())
    }

    pub(super) fn conclude_bake(this: &Gd<Self>, outcome: Outcome) -> Error {
        let code = match outcome {
            Ok(_) => {
                Self::emit(this, name!(c"baked"), &[]);
                Error::OK
            }
            Err(None) => Error::ERR_SKIP,
            Err(Some(failure)) => Self::fail(this, name!(c"bake_failed"), &failure),
        };
        Self::update_notices(this);
        code
    }

    /// A map that has just been set is built first.
    fn catch_up(this: &Gd<Self>) {
        if Self::with(this, |node| node.progress.wants_build && node.map.is_some()) == Some(true) {
            Self::run(this.clone(), None);
        }
    }
}

#[godot_api(secondary)]
impl HammeriteMap3D {
    /// Bakes the level's light with the settings as they are now, shows it, and stores it in `map`, to be saved
    /// by `save_lighting` or in an `.hmap`. `baked` or `bake_failed` ends it.
    #[func(gd_self)]
    fn bake_lighting(this: Gd<Self>) -> Error {
        let Some(options) = Self::request_bake(&this) else { return Error::ERR_BUSY };
        Self::catch_up(&this);
        Self::replace_task(&this, None);
        Self::with(&this, |node| node.progress.depth += 1);
        let code = Self::conclude_bake(&this, at_once(Self::bake(&this, options, &Pace::default())));
        Self::with(&this, |node| node.progress.depth -= 1);
        code
    }

    /// Starts what `bake_lighting` does on workers, and returns at once. `build_progress` reports the stage
    /// "light". `cancel_bake`, another bake, a load, a build or `clear` cuts it short.
    #[func(gd_self)]
    fn bake_lighting_async(this: Gd<Self>) {
        let Some(options) = Self::request_bake(&this) else { return };
        Self::catch_up(&this);
        let Some(node) = alive(&this) else { return };
        Self::start_task(&this, true, |pace| Box::pin(async move { Self::bake(&node, options, &pace).await }));
    }

    /// Cuts short the bake that is under way, if any. The light stays as it was.
    #[func(gd_self)]
    fn cancel_bake(this: Gd<Self>) {
        if this.bind().progress.task.as_ref().is_some_and(|task| task.is_bake) {
            Self::replace_task(&this, None);
        }
    }

    /// Takes the baked light out of the level and out of `map`.
    #[func(gd_self)]
    fn clear_lighting(this: Gd<Self>) {
        let map = this.bind().map.clone();
        if Self::request_bake(&this).is_some() {
            map.into_iter().for_each(|mut map| map.bind_mut().baked_light.clear());
            Self::replace_task(&this, None);
            Self::level(&this).filter(|level| level.has_light()).into_iter().for_each(|level| level.clear_light());
        }
    }

    /// Whether the level shows baked light.
    #[func(gd_self)]
    fn has_baked_light(this: Gd<Self>) -> bool {
        Self::level(&this).is_some_and(|level| level.has_light())
    }

    /// Whether a light, or anything that takes light or casts a shadow, has changed since the bake. It looks at
    /// the whole map, so ask after an edit and not in each frame.
    #[func(gd_self)]
    fn is_light_out_of_date(this: Gd<Self>) -> bool {
        if Self::level(&this).is_some_and(|level| level.has_light() && level.is_out_of_date()) {
            Self::update_if_idle(&this);
        }
        Self::level(&this).is_some_and(|level| level.is_light_out_of_date())
    }

    /// What the bake has of `entity`, or of its light group; null if it is no light, or was not baked as it is.
    #[func(gd_self)]
    fn get_baked_light(this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>) -> Option<Gd<HammeriteBakedLight>> {
        Self::level(&this)?.baked_light(entity?.instance_id())
    }

    /// What the bake has of the lights whose `light_group` is `name`, or null.
    #[func(gd_self)]
    fn get_light_group(this: Gd<Self>, name: GString) -> Option<Gd<HammeriteBakedLight>> {
        Self::level(&this)?.light_group(&name.to_string())
    }

    /// The baked light, as now modulated, on a surface at `position` that faces along `normal`, both in global
    /// space. A zero normal gives the mean of all ways. White shows a texture in its own colour. It is black
    /// before a bake.
    #[func(gd_self)]
    fn sample_light(this: Gd<Self>, position: Vector3, normal: Vector3) -> Color {
        let Some(level) = Self::level(&this) else { return Color::BLACK };
        let placed = if this.is_inside_tree() { this.get_global_transform() } else { this.get_transform() };
        let basis = Some(convert::mat3(placed.basis)).filter(|basis| basis.determinant().is_normal());
        let sample = |basis: glam::Mat3| {
            let position = basis.inverse() * convert::vec3(position - placed.origin);
            level.sample_light(position, basis.transpose() * convert::vec3(normal))
        };
        basis.and_then(sample).unwrap_or(Color::BLACK)
    }
}
