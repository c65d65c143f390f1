use std::rc::{Rc, Weak};

use godot::prelude::*;

use super::Light;
use crate::engine::check_main_thread;
use hammerite_edit::EntityId;

/// One baked light, or one light group, which a script can dim, brighten or turn off while the game runs.
///
/// Get it from `HammeriteMap3D.get_baked_light` or `HammeriteMap3D.get_light_group`. It keeps working after another
/// bake, until the level is built again.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct HammeriteBakedLight {
    /// Scales the light, with its bounces. At 0 it is off, and at 1 it is as it was baked. A change shows by the end of
    /// the frame. The first change to a steady light shows a moment later, since that light is traced again.
    #[var(get, set)]
    modulation: PhantomVar<f64>,
    /// The `light_group` that this stands for. It is empty for a single light.
    #[var(no_set)]
    group: GString,

    light: Weak<Light>,
    /// Its entity, or the first of its group.
    entity: EntityId,
}

#[godot_api]
impl HammeriteBakedLight {
    /// See `modulation`.
    #[func]
    fn get_modulation(&self) -> f64 {
        self.light().and_then(|light| light.modulation(self.entity)).unwrap_or(1.0).into()
    }

    /// See `modulation`.
    #[func]
    fn set_modulation(&self, modulation: f64) {
        if let Some(light) = self.light() {
            light.modulate(self.entity, modulation);
        }
    }
}

impl HammeriteBakedLight {
    fn light(&self) -> Option<Rc<Light>> {
        check_main_thread().then(|| self.light.upgrade()).flatten()
    }

    pub fn new(light: Weak<Light>, entity: EntityId, group: &str) -> Gd<Self> {
        Gd::from_object(Self { modulation: PhantomVar::default(), group: group.into(), light, entity })
    }
}
