//! Surfaces to MeshInstance3D nodes.

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, ArrayOccluder3D, MeshInstance3D, OccluderInstance3D};
use godot::obj::IndexEnum;
use godot::prelude::*;
use hammerite_map::GroupId;
use hammerite_world::{Occluder, Surface};

use super::Level;
use crate::convert;
use crate::entity::Body;
use crate::settings::BodyOptions;

/// A node made for a model, and the group whose node should hold it.
pub(super) type Part = (Gd<Node3D>, Option<GroupId>);

/// Godot's own limit.
const SURFACES_PER_MESH: i32 = 256;

fn arrays(surface: Surface) -> VarArray {
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.to_index(), &Variant::nil());
    let mut put = |kind: ArrayType, array: Variant| arrays.set(kind.to_index(), &array);
    let tangents: Vec<f32> = surface.tangents.iter().flat_map(|tangent| tangent.to_array()).collect();
    let uvs: Vec<Vector2> = surface.uvs.iter().map(|uv| Vector2::new(uv.x, uv.y)).collect();
    put(ArrayType::VERTEX, convert::vectors(surface.positions).to_variant());
    put(ArrayType::NORMAL, convert::vectors(surface.normals).to_variant());
    put(ArrayType::TANGENT, PackedFloat32Array::from(tangents.as_slice()).to_variant());
    put(ArrayType::TEX_UV, PackedVector2Array::from(uvs.as_slice()).to_variant());
    put(ArrayType::INDEX, PackedInt32Array::from(surface.indices.as_slice()).to_variant());
    if !surface.blends.is_empty() {
        let colors: Vec<Color> = surface.blends.iter().map(|&blend| Color::WHITE.with_alpha(blend)).collect();
        put(ArrayType::COLOR, PackedColorArray::from(colors.as_slice()).to_variant());
    }
    arrays
}

impl Level {
    pub(super) fn meshes(
        &self,
        surfaces: Vec<Surface>,
        occluder: Option<Occluder>,
        options: &BodyOptions,
        body: &mut Body,
    ) -> Vec<Part> {
        let mut meshes: Vec<(Gd<ArrayMesh>, Option<GroupId>, ShadowCastingSetting)> = Vec::new();
        for surface in surfaces {
            let (look, mut library) = (surface.look, self.library.borrow_mut());
            let shadows = match (look.shadow_only, look.casts_shadow) {
                (true, _) => ShadowCastingSetting::SHADOWS_ONLY,
                (false, true) => options.shadows,
                (false, false) => ShadowCastingSetting::OFF,
            };
            let Some(material) = library.material(look.style) else { continue };
            let takes_it = |(mesh, group, held): &&(Gd<ArrayMesh>, _, _)| {
                (*group, *held) == (look.group, shadows) && mesh.get_surface_count() < SURFACES_PER_MESH
            };
            let mut mesh = meshes.last().filter(takes_it).map(|(mesh, ..)| mesh.clone()).unwrap_or_else(|| {
                let mesh = ArrayMesh::new_gd();
                meshes.push((mesh.clone(), look.group, shadows));
                mesh
            });
            let place = mesh.get_surface_count();
            mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays(surface));
            mesh.surface_set_name(place, &*library.textures.infos[look.style.texture].name);
            mesh.surface_set_material(place, &material);
        }
        // The one with the walls comes first, and is the entity's `mesh_instance`.
        meshes.sort_by_key(|&(_, group, shadows)| (group, shadows != options.shadows));
        let mut parts: Vec<Part> = Vec::new();
        for (mut mesh, group, shadows) in meshes {
            if let Some(luxel_size) = self.recipe.unwrap {
                // Unwrapping makes the surfaces again, without their names.
                let names: Vec<_> = (0..mesh.get_surface_count()).map(|place| mesh.surface_get_name(place)).collect();
                mesh.lightmap_unwrap(Transform3D::IDENTITY, luxel_size);
                (0..mesh.get_surface_count()).zip(&names).for_each(|(place, name)| mesh.surface_set_name(place, name));
            }
            let mut instance = MeshInstance3D::new_alloc();
            instance.set_name("Mesh");
            instance.set_mesh(&mesh);
            instance.set_cast_shadows_setting(shadows);
            instance.set_layer_mask(options.render_layers);
            instance.set_gi_mode(options.gi_mode);
            body.mesh_instance.get_or_insert_with(|| instance.clone());
            parts.push((instance.upcast(), group));
        }
        if let Some(Occluder { positions, indices }) = occluder {
            let (mut shape, mut instance) = (ArrayOccluder3D::new_gd(), OccluderInstance3D::new_alloc());
            shape.set_arrays(&convert::vectors(positions), &indices.as_slice().into());
            instance.set_name("Occluder");
            instance.set_occluder(&shape);
            body.occluder = Some(instance.clone());
            parts.push((instance.upcast(), None));
        }
        parts
    }
}
