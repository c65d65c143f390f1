//! Checks that a mesh which was built as a wall or a door still is one. A game may have moved, hidden or faded it.

use glam::DAffine3;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{MeshInstance3D, Node3D};
use godot::prelude::*;
use hammerite_world::Context;

use crate::engine::convert;
use crate::entity::MeshSource;
use crate::materials::Occlusions;

/// Metres, or a share of the unit length, by which a mesh may be off its place.
const TOLERANCE: f64 = 5e-4;

pub(crate) struct WallCheck<'a> {
    pub context: &'a Context,
    /// The global transform that the mesh was built with.
    pub place: DAffine3,
    /// The render layers of the world's meshes.
    pub layers: u32,
}

pub(super) fn global_transform(node: &Gd<Node3D>) -> Option<DAffine3> {
    node.is_inside_tree().then(|| convert::precise_affine(node.get_global_transform()))
}

impl WallCheck<'_> {
    /// Whether every surface of the node that was built opaque still hides what is behind it.
    pub fn holds(&self, node: &Gd<MeshInstance3D>, source: &MeshSource, occlusions: &mut Occlusions) -> bool {
        let keys = source.surface_keys.iter().zip(0..);
        let mut opaque = keys.filter(|(key, _)| self.context.is_opaque(key.material_key)).peekable();
        if opaque.peek().is_none() {
            return true;
        }
        global_transform(&node.clone().upcast()).is_some_and(|now| now.abs_diff_eq(self.place, TOLERANCE))
            && node.is_visible_in_tree()
            && node.get_transparency() == 0.0
            && node.get_layer_mask() & self.layers == self.layers
            && node.get_cast_shadows_setting() != ShadowCastingSetting::SHADOWS_ONLY
            && node.get_visibility_range_begin() + node.get_visibility_range_end() == 0.0
            && node.get_mesh().is_some_and(|mesh| {
                mesh.instance_id() == source.mesh && mesh.get_surface_count() as usize >= source.surface_keys.len()
            })
            && opaque.all(|(_, surface)| {
                node.get_active_material(surface).is_none_or(|it| occlusions.hides_what_is_behind(&it))
            })
    }
}
