//! Shows fog and a sky in the environments that a level is seen with.
//!
//! Only the rendering server's copy of an environment is changed. The game's resource keeps its values, so the game can
//! go on changing it, and a scene never saves the map's fog.

use godot::classes::camera_3d::ProjectionType;
use godot::classes::environment::BgMode;
use godot::classes::rendering_server::{EnvironmentBg, EnvironmentFogMode};
use godot::classes::viewport::DebugDraw;
use godot::classes::{Environment, RenderingServer, Sky, Viewport, World3D};
use godot::prelude::*;
use hammerite_world::Fog;

use crate::engine::convert;
use crate::engine::script::name;

/// An environment that shows other values than its own, until this is dropped.
struct Overridden {
    environment: Gd<Environment>,
    has_fog: bool,
    has_sky: bool,
}

impl Overridden {
    fn show_fog(&self, fog: &Fog) {
        let (mut server, rid) = (RenderingServer::singleton(), self.environment.get_rid());
        // Godot 4.4 does not offer this method, and gets exponential fog that is half as thick at the same distance.
        let set_depth = name!(c"environment_set_fog_depth");
        let (mode, density) = if server.has_method(set_depth) {
            server.call(set_depth, vslice![rid, fog.curve, fog.begin, fog.end]);
            (EnvironmentFogMode::DEPTH, fog.max_density)
        } else {
            let half = fog.begin + (fog.end - fog.begin) * 0.5f32.powf(fog.curve.recip());
            (EnvironmentFogMode::EXPONENTIAL, fog.max_density * std::f32::consts::LN_2 / half.max(0.1))
        };
        let colour = Color::from_rgb(fog.colour.x, fog.colour.y, fog.colour.z);
        server
            .environment_set_fog_ex(rid, true, colour, 1.0, 0.0, density, 0.0, 0.0, 0.0, fog.sky_share)
            .fog_mode(mode)
            .done();
    }

    fn set_background(&self, background: EnvironmentBg, sky: Option<&Gd<Sky>>, rotation: Basis) {
        let (mut server, rid) = (RenderingServer::singleton(), self.environment.get_rid());
        server.environment_set_background(rid, background);
        server.environment_set_sky(rid, sky.map_or(Rid::Invalid, |sky| sky.get_rid()));
        server.environment_set_sky_orientation(rid, rotation);
    }
}

impl Drop for Overridden {
    fn drop(&mut self) {
        let own = &mut self.environment;
        if self.has_fog {
            // Each setter sends its whole group of values to the server again.
            let (energy, curve) = (own.get_fog_light_energy(), own.get_fog_depth_curve());
            own.set_fog_light_energy(energy);
            own.set_fog_depth_curve(curve);
        }
        if self.has_sky {
            let background = EnvironmentBg::try_from_ord(own.get_background().ord()).unwrap_or(EnvironmentBg::COLOR);
            let (sky, rotation) = (own.get_sky(), Basis::from_euler(EulerOrder::YXZ, own.get_sky_rotation()));
            self.set_background(background, sky.as_ref(), rotation);
        }
    }
}

/// The environment of a world that has none, until this is dropped. It looks the same as none.
struct Fallback(Gd<World3D>, Gd<Environment>);

impl Drop for Fallback {
    fn drop(&mut self) {
        if self.0.get_fallback_environment().as_ref() == Some(&self.1) {
            self.0.set_fallback_environment(Gd::null_arg());
        }
    }
}

/// Dropping this gives every environment its own values back.
#[derive(Default)]
pub(super) struct Environments {
    overridden: Vec<Overridden>,
    fallback: Option<Fallback>,
}

/// The environments that cameras have of their own. A minimap or an unshaded view is left as it is.
fn of_cameras(root: &Gd<Node3D>, world: &Gd<World3D>) -> Vec<Gd<Environment>> {
    let all = root.get_tree_or_null().map(|tree| tree.get_nodes_in_group("_viewports")).unwrap_or_default();
    let of_viewport = |viewport: Gd<Viewport>| {
        let camera = viewport.get_camera_3d().filter(|camera| camera.get_projection() != ProjectionType::ORTHOGONAL)?;
        let sees_level = viewport.find_world_3d().as_ref() == Some(world);
        camera.get_environment().filter(|_| sees_level && viewport.get_debug_draw() != DebugDraw::UNSHADED)
    };
    all.iter_shared().filter_map(|node| node.try_cast().ok()).filter_map(of_viewport).collect()
}

impl Environments {
    fn of_world(&mut self, mut world: Gd<World3D>) -> Gd<Environment> {
        self.fallback.take_if(|fallback| fallback.0 != world);
        world.get_environment().or_else(|| world.get_fallback_environment()).unwrap_or_else(|| {
            let environment = Environment::new_gd();
            world.set_fallback_environment(&environment);
            self.fallback = Some(Fallback(world, environment.clone()));
            environment
        })
    }

    /// Call this before each frame is drawn, since the game may have changed an environment or chosen another.
    pub fn show(&mut self, root: &Gd<Node3D>, fog: Option<Fog>, sky: Option<&Gd<Sky>>) {
        let is_shown = root.is_inside_tree() && root.is_visible_in_tree() && (fog.is_some() || sky.is_some());
        let Some(world) = is_shown.then(|| root.get_world_3d()).flatten() else {
            *self = Self::default();
            return;
        };
        let mut wanted = of_cameras(root, &world);
        wanted.push(self.of_world(world));
        let parts = |environment: &Gd<Environment>| {
            let has_background =
                [BgMode::CLEAR_COLOR, BgMode::COLOR, BgMode::SKY].contains(&environment.get_background());
            (fog.is_some(), sky.is_some() && has_background)
        };
        self.overridden
            .retain(|it| wanted.contains(&it.environment) && parts(&it.environment) == (it.has_fog, it.has_sky));
        for environment in wanted {
            if self.overridden.iter().all(|known| known.environment != environment) {
                let (has_fog, has_sky) = parts(&environment);
                self.overridden.push(Overridden { environment, has_fog, has_sky });
            }
        }
        let rotation = convert::rotation(root.get_global_basis()).map_or(Basis::IDENTITY, convert::basis);
        for overridden in &self.overridden {
            if let Some(fog) = &fog {
                overridden.show_fog(fog);
            }
            if overridden.has_sky {
                overridden.set_background(EnvironmentBg::SKY, sky, rotation);
            }
        }
    }
}
