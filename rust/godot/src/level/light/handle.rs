use std::rc::{Rc, Weak};

use godot::prelude::*;

use crate::level::{Level, is_on_main_thread};

/// What a bake recorded of one light, or of a light group: all that it gave to faces, props and probes.
///
/// `HammeriteMap3D.get_baked_light` and `get_light_group` answer with one. It stays good across bakes, until
/// the level is built again.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct HammeriteBakedLight {
    /// Scales its light, bounces included: 0 is off, and 1 is as it was baked. It shows by the end of the frame.
    #[var(get, set)]
    modulation: PhantomVar<f64>,
    /// The `light_group` that it stands for; empty for a single light.
    #[var(no_set)]
    group: GString,

    level: Weak<Level>,
    /// Its entity, or the first of its group.
    entity: InstanceId,
}

#[godot_api]
impl HammeriteBakedLight {
    /// See `modulation`.
    #[func]
    fn get_modulation(&self) -> f64 {
        self.level().and_then(|level| level.modulation(self.entity)).unwrap_or(1.0).into()
    }

    /// See `modulation`.
    #[func]
    fn set_modulation(&self, modulation: f64) {
        if let Some(level) = self.level() {
            level.modulate(self.entity, modulation);
        }
    }
}

impl HammeriteBakedLight {
    fn level(&self) -> Option<Rc<Level>> {
        is_on_main_thread().then(|| self.level.upgrade()).flatten()
    }

    pub fn new(level: &Rc<Level>, entity: InstanceId, group: &str) -> Gd<Self> {
        Gd::from_object(Self {
            modulation: PhantomVar::default(),
            group: group.into(),
            level: Rc::downgrade(level),
            entity,
        })
    }
}
