use std::rc::Weak;

use godot::prelude::*;

use super::Level;

/// Gives a level its physics frames. It is a hidden child, so that it pauses with the map's node, and so
/// that a script on that node cannot take its place.
#[derive(GodotClass)]
#[class(tool, init, internal, base = Node)]
pub struct HammeriteClock {
    pub(super) level: Weak<Level>,
    base: Base<Node>,
}

#[godot_api]
impl INode for HammeriteClock {
    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, delta: f64) {
        let level = this.bind().level.upgrade();
        level.into_iter().for_each(|level| level.tick(delta));
    }
}
