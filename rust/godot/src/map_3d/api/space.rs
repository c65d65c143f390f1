//! The map node's methods for asking what is at a point, and about the navigation mesh.

use godot::classes::NavigationRegion3D;
use godot::prelude::*;
use hammerite_world::rules::Contents;

use super::HammeriteMap3D;

#[godot_api(secondary)]
impl HammeriteMap3D {
    /// Returns what fills `position`, which is in global space: `&"air"`, `&"solid"`, `&"water"`, `&"slime"` or
    /// `&"lava"`.
    ///
    /// The brushes of an entity count where its node is now. Clip brushes and triggers are air.
    #[func(gd_self)]
    fn get_contents_at(this: Gd<Self>, position: Vector3) -> StringName {
        Self::level(&this).map_or(Contents::Empty, |level| level.contents.at(position)).name().into()
    }

    /// Returns the node that holds the level's navigation mesh, with a NavigationLink3D child for each link. It is null
    /// until the first mesh has been made, and each load or build makes a new node.
    #[func(gd_self)]
    fn get_navigation_region(this: Gd<Self>) -> Option<Gd<NavigationRegion3D>> {
        Self::level(&this)?.navigation.region()
    }

    /// Returns whether paths do not yet follow the level as it is, as after a load, an edit or the locking of a door.
    /// This turns false by itself. It is false if the level gets no navigation mesh.
    #[func(gd_self)]
    fn is_navigation_out_of_date(this: Gd<Self>) -> bool {
        Self::updated_level(&this).is_some_and(|level| level.navigation.is_out_of_date())
    }
}
