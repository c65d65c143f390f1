//! The map node's methods for changing how the level looks while it runs.

use godot::prelude::*;
use hammerite_world::Fog;

use super::HammeriteMap3D;
use crate::entity::Host;
use crate::materials::{Frames, Style};

#[godot_api(secondary)]
impl HammeriteMap3D {
    /// Has the brush entity whose node is `node` show its alternate textures, as a pressed button does, or its usual
    /// ones. The alternate of `+0name` is `+aname`, and the other way round. A texture that has none stays as it is.
    ///
    /// The choice is not saved or reset, so call this whenever your entity's state is set.
    #[func]
    fn show_alternate_textures(node: Option<Gd<Node>>, shown: bool) {
        if let Some(host) = node.filter(|_| crate::engine::check_main_thread()).and_then(|node| Host::of(&node)) {
            let frames = if shown { Frames::Alternate } else { Frames::Primary };
            host.set_style(Style { frames, ..host.style.get() });
        }
    }

    /// Has the brush entity whose node is `node` scroll the textures of its belt to their right, by `speed` texels in a
    /// second. Those are the textures whose names begin with `scroll` or contain `conveyor`.
    ///
    /// The speed is not saved or reset, so call this whenever your entity's state is set.
    #[func]
    fn scroll_textures(node: Option<Gd<Node>>, speed: f32) {
        if let Some(host) = node.filter(|_| crate::engine::check_main_thread()).and_then(|node| Host::of(&node)) {
            host.set_style(Style { scroll: speed.round().clamp(-4096.0, 4096.0) as i16, ..host.style.get() });
        }
    }

    /// Shows fog that thickens from `start` to `end` metres from the camera, in place of worldspawn's. The alpha of
    /// `color` is the fog's greatest density, so an alpha of 0 stands for no fog.
    ///
    /// The fog lasts while `source` is in the tree, or until `clear_fog` or the next build. If several nodes have set
    /// fog, the first of those with the highest `priority` wins.
    #[func(gd_self)]
    fn set_fog(
        this: Gd<Self>,
        source: Option<Gd<Node>>,
        color: Color,
        start: f32,
        end: f32,
        #[opt(default = 0)] priority: i64,
    ) {
        if let Some((level, source)) = Self::level(&this).zip(source) {
            let fog = Fog::linear(glam::Vec3::new(color.r, color.g, color.b), start, end, color.a);
            level.looks.sky_and_fog.set_fog(source, fog, priority);
        }
    }

    /// Takes back the fog that `source` has set with `set_fog`.
    #[func(gd_self)]
    fn clear_fog(this: Gd<Self>, source: Option<Gd<Node>>) {
        if let Some((level, source)) = Self::level(&this).zip(source) {
            level.looks.sky_and_fog.clear_fog(&source);
        }
    }
}
