//! The map node's methods for changing how the level looks while it runs.

use godot::prelude::*;
use hammerite_world::Fog;

use super::HammeriteMap3D;
use crate::entity::Host;
use crate::materials::Frames;

#[godot_api(secondary)]
impl HammeriteMap3D {
    /// Has the brush entity whose node is `node` show its alternate textures, as a pressed button does, or its usual
    /// ones. The alternate of `+0name` is `+aname`, and the other way round. A texture that has none stays as it is.
    ///
    /// The choice is not saved or reset, so call this whenever your entity's state is set.
    #[func]
    fn show_alternate_textures(node: Option<Gd<Node>>, shown: bool) {
        if let Some(host) = node.filter(|_| crate::engine::check_main_thread()).and_then(|node| Host::of(&node)) {
            host.show_frames(if shown { Frames::Alternate } else { Frames::Primary });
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
