//! Finds every view that will be drawn of a world in this frame.

use glam::{DAffine3, DMat4, Mat4};
use godot::classes::camera_3d::{KeepAspect, ProjectionType};
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::viewport::DebugDraw;
use godot::classes::{Camera3D, SubViewport, Viewport, World3D};
use godot::prelude::*;
use hammerite_world::rooms::View;
use indexmap::IndexMap;

use super::probes::Probes;
use crate::engine::convert;

#[derive(Default)]
pub(super) struct Viewers {
    viewports: IndexMap<InstanceId, Gd<Viewport>>,
    probes: Probes,
}

/// The size that a viewport is drawn at, or `None` if it is not drawn.
fn drawn_size(viewport: &Gd<Viewport>) -> Option<Vector2> {
    let size = match viewport.clone().try_cast::<SubViewport>() {
        Ok(own) => (own.get_update_mode() != UpdateMode::DISABLED).then(|| own.get_size().to_vector2())?,
        Err(window) => window.get_visible_rect().size,
    };
    (size.x > 0.0 && size.y > 0.0).then_some(size)
}

/// The camera's own `get_camera_projection` disregards `keep_aspect` for a frustum, and a viewport's true size.
fn projection(camera: &Gd<Camera3D>, aspect: f32) -> DMat4 {
    let (near, far, flip) = (camera.get_near(), camera.get_far(), camera.get_keep_aspect_mode() == KeepAspect::WIDTH);
    let projection = match camera.get_projection() {
        ProjectionType::ORTHOGONAL => Projection::create_orthogonal_aspect(camera.get_size(), aspect, near, far, flip),
        ProjectionType::FRUSTUM => {
            Projection::create_frustum_aspect(camera.get_size(), aspect, camera.get_frustum_offset(), near, far, flip)
        }
        _ => Projection::create_perspective(camera.get_fov(), aspect, near, far, flip),
    };
    Mat4::from_cols_array_2d(&projection.cols.map(|column| column.to_array())).as_dmat4()
}

/// Whether what a viewport shows may depend on what is behind the walls, or on a view that is not its camera's.
fn needs_everything(viewport: &Gd<Viewport>, camera: &Gd<Camera3D>, world: &Gd<World3D>) -> bool {
    let environment = camera.get_environment().or_else(|| world.get_environment());
    viewport.is_using_xr()
        || viewport.get_debug_draw() != DebugDraw::DISABLED
        || environment.is_some_and(|environment| environment.is_sdfgi_enabled())
}

impl Viewers {
    pub fn add(&mut self, nodes: &[Gd<Node>]) {
        for node in nodes {
            match node.clone().try_cast::<Viewport>() {
                Ok(viewport) => drop(self.viewports.insert(viewport.instance_id(), viewport)),
                Err(other) => other.try_cast().into_iter().for_each(|probe| self.probes.add(probe)),
            }
        }
    }

    /// Returns the views in map space, and the layers of the viewers that do not draw all of `wall_layers`. Returns
    /// `None` if there is no camera, or anything may show.
    pub fn views(&mut self, world: &Gd<World3D>, to_global: DAffine3, wall_layers: u32) -> Option<(Vec<View>, u32)> {
        self.viewports.retain(|_, viewport| viewport.is_instance_valid() && viewport.is_inside_tree());
        let (mut views, mut unwalled_layers) = (Vec::new(), 0);
        let mut sees_walls = |layers: u32| {
            let sees = layers & wall_layers != 0;
            unwalled_layers |= if sees { 0 } else { layers };
            sees
        };
        for viewport in self.viewports.values() {
            let Some(camera) = viewport.get_camera_3d().filter(|_| viewport.find_world_3d().as_ref() == Some(world))
            else {
                continue;
            };
            let Some(size) = drawn_size(viewport).filter(|_| sees_walls(camera.get_cull_mask())) else { continue };
            if needs_everything(viewport, &camera, world) {
                return None;
            }
            let to_eye = convert::precise_affine(camera.get_camera_transform()).inverse() * to_global;
            views.push(View::new(projection(&camera, size.aspect()) * DMat4::from(to_eye))?);
        }
        if views.is_empty() {
            return None;
        }
        for (eye, _) in self.probes.eyes(world)?.into_iter().filter(|&(_, layers)| sees_walls(layers)) {
            let eye = to_global.inverse().transform_point3(convert::vec3(eye).as_dvec3());
            views.extend(View::around(eye).collect::<Option<Vec<_>>>()?);
        }
        Some((views, unwalled_layers))
    }
}
