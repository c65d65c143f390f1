//! The editor's methods that make terrain and sculpt it.

use godot::prelude::*;
use hammerite_edit::Refusal;
use hammerite_edit::commands::terrain;
use hammerite_edit::geometry::terrain::{Effect, Stroke};
use hammerite_world::Bounds;

use super::HammeriteEditor;
use crate::editor::session::Session;
use crate::editor::units::direction;
use crate::engine::convert;

fn sculpt(session: &Session, effect: Effect, centre: Vector3, radius: f64, up: Vector3) -> Result<(), Refusal> {
    let (centre, radius) = (session.units().point(centre)?, session.units().length(radius));
    let stroke = Stroke { effect, centre, radius, direction: direction(up).try_normalize().ok_or(Refusal::Numbers)? };
    session.run_in_scene(|command, scene, filter| terrain::sculpt(command, scene, filter, stroke))
}

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Makes terrain of each of `faces`, which need four corners. It has 4, 8 or 16 cells along a side, for a `power`
    /// of 2, 3 or 4. It is joined to any terrain beside it.
    #[func(gd_self)]
    fn create_terrain(this: Gd<Self>, faces: AnyArray, #[opt(default = 3)] power: i64) -> bool {
        Self::controller(&this)
            .step("Make terrain", |session| {
                session.run_in_scene(|command, scene, filter| {
                    terrain::create(command, scene, filter, &session.objects(&faces), power.try_into().unwrap_or(0))
                })
            })
            .is_some()
    }

    /// Makes plain faces of the selected terrain.
    #[func(gd_self)]
    fn remove_terrain(this: Gd<Self>) -> bool {
        Self::controller(&this).command("Remove terrain", |_, command| terrain::remove(command)).is_some()
    }

    /// Raises the terrain at `centre` by `height`, along `up`. The effect fades to nothing at `radius`. It reaches all
    /// terrain that is visible and not locked, and keeps the seams shut.
    #[func(gd_self)]
    fn raise_terrain(
        this: Gd<Self>,
        centre: Vector3,
        radius: f64,
        height: f64,
        #[opt(default = Vector3::UP)] up: Vector3,
    ) -> bool {
        Self::controller(&this)
            .step("Raise terrain", |session| {
                sculpt(session, Effect::Raise(session.units().length(height)), centre, radius, up)
            })
            .is_some()
    }

    /// Evens out the terrain within `radius` of `centre`. `strength` is from 0 to 1.
    #[func(gd_self)]
    fn smooth_terrain(
        this: Gd<Self>,
        centre: Vector3,
        radius: f64,
        strength: f64,
        #[opt(default = Vector3::UP)] up: Vector3,
    ) -> bool {
        Self::controller(&this)
            .step("Smooth terrain", |session| sculpt(session, Effect::Smooth(strength), centre, radius, up))
            .is_some()
    }

    /// Adds `amount`, from -1 to 1, to the blend of the terrain within `radius` of `centre`.
    #[func(gd_self)]
    fn blend_terrain(this: Gd<Self>, centre: Vector3, radius: f64, amount: f64) -> bool {
        Self::controller(&this)
            .step("Blend terrain", |session| sculpt(session, Effect::Blend(amount), centre, radius, Vector3::UP))
            .is_some()
    }

    /// Returns the blend, from 0 to 1, of each point of terrain within `radius` of `centre`, by its position.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn get_terrain_points(this: Gd<Self>, centre: Vector3, radius: f64) -> VarDictionary {
        Self::query(&this, |session| {
            let (space, radius) = (session.store.space(), session.units().length(radius));
            let centre = space.map_position(convert::vec3(centre));
            let reach = Bounds::point(centre).grown(radius);
            let (_, grids) = session.view.read(session, |scene| {
                session.read(|draft| terrain::grids_near(draft, scene, session.filter(), reach))
            });
            let points = grids.iter().filter(|grid| !grid.is_fixed).flat_map(|grid| grid.points());
            let mut found = VarDictionary::new();
            for (position, blend) in points.filter(|(position, _)| position.distance(centre) < radius) {
                found.set(convert::vector(space.position(position)), blend);
            }
            found
        })
    }
}
