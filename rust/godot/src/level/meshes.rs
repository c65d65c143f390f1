//! Surfaces to MeshInstance3D nodes.

use std::collections::HashMap;
use std::sync::Arc;

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::{ArrayFormat, ArrayType, PrimitiveType};
use godot::classes::{
    ArrayMesh, ArrayOccluder3D, MeshInstance3D, OccluderInstance3D, RenderingServer, VisualInstance3D, rendering_server,
};
use godot::obj::IndexEnum;
use godot::prelude::*;
use hammerite_map::GroupId;
use hammerite_world::{Context, Drawing, Occluder, Packed};

use super::visuals::{Batch, PackedBatch, Visuals};
use super::{Level, retire};
use crate::convert;
use crate::entity::{Host, Meshes, Part};
use crate::pace::Pace;
use crate::script::name;
use crate::settings::BodyOptions;

/// Godot's own limit.
const SURFACES_PER_MESH: usize = 256;

/// As an ArrayMesh is saved, which every later Godot has to read.
fn stored(surface: &Packed) -> VarDictionary {
    let arrays =
        ArrayFormat::VERTEX | ArrayFormat::NORMAL | ArrayFormat::TANGENT | ArrayFormat::TEX_UV | ArrayFormat::INDEX;
    let colours = if surface.has_colours { ArrayFormat::COLOR.ord() } else { 0 };
    let uv2s = if surface.has_uv2s { ArrayFormat::TEX_UV2.ord() } else { 0 };
    let format = arrays.ord() | colours | uv2s | rendering_server::ArrayFormat::FLAG_FORMAT_VERSION_2.ord();
    let ([min, max], mut stored) = (surface.bounds.map(convert::vector), VarDictionary::new());
    let bytes = |bytes: &[u8]| PackedByteArray::from(bytes).to_variant();
    let fields = [
        (name!(c"format"), (format as i64).to_variant()),
        (name!(c"primitive"), PrimitiveType::TRIANGLES.ord().to_variant()),
        (name!(c"aabb"), Aabb::new(min, (max - min).coord_max(Vector3::splat(1e-5))).to_variant()),
        (name!(c"vertex_count"), (surface.vertex_count as i64).to_variant()),
        (name!(c"vertex_data"), bytes(&surface.vertices)),
        (name!(c"attribute_data"), bytes(&surface.attributes)),
        (name!(c"index_count"), (surface.index_count as i64).to_variant()),
        (name!(c"index_data"), bytes(&surface.indices)),
    ];
    fields.iter().for_each(|(key, value)| stored.set(*key, value));
    stored
}

impl Level {
    /// Brings a body's meshes and occluder up to date, and leaves alone those that are.
    pub(super) async fn draw(&self, host: &Host, visuals: Visuals, pace: &Pace) {
        let Visuals { drawing, context, bake, packed, occluder, shell, .. } = visuals;
        drop(host.with_body(|body| body.joined.take()));
        let Some((options, batches, former, is_relit)) = host.with_body(|body| {
            let former = body.drawing.replace((drawing.clone(), context.clone()));
            if let Some(former) = former.filter(|_| body.is_world) {
                // Freeing it takes a pass over every brush.
                drop(pace.spawn(true, move || drop(former)));
            }
            let is_relit = std::mem::replace(&mut body.bake, bake.clone()).as_ref().map(Arc::as_ptr)
                != bake.as_ref().map(Arc::as_ptr);
            (body.options, Batch::all(&drawing, !body.is_world), std::mem::take(&mut body.meshes), is_relit)
        }) else {
            return;
        };
        let mut former: HashMap<_, _> = former.into_iter().map(|meshes| (meshes.identity.clone(), meshes)).collect();
        let kept: Vec<_> =
            batches.iter().map(|batch| (!is_relit).then(|| former.remove(&batch.identity())).flatten()).collect();
        former.values().flat_map(|meshes| &meshes.parts).for_each(|part| retire(&part.node, false));
        let (mut packed, mut counts): (HashMap<_, _>, _) = (packed.into_iter().collect(), HashMap::new());
        for (batch, kept) in batches.iter().zip(kept) {
            pace.breathe().await;
            let is_new = kept.is_none();
            let mut meshes = kept.unwrap_or_else(|| {
                let packed =
                    packed.remove(&batch.identity()).unwrap_or_else(|| batch.pack(&drawing, &context, bake.as_deref()));
                Meshes {
                    identity: batch.identity(),
                    lacks_light: packed.lacks_light,
                    parts: self.mesh_nodes(&packed, &options),
                }
            });
            for part in &mut meshes.parts {
                let count: &mut u32 = counts.entry(part.group).or_default();
                *count += 1;
                part.name = if *count == 1 { "Mesh".to_owned() } else { format!("Mesh{count}") };
            }
            let new = if is_new { meshes.parts.clone() } else { Vec::new() };
            host.with_body(|body| body.meshes.push(meshes));
            self.attach(host, &new);
        }
        self.set_occluder(host, occluder);
        self.set_shell(host, shell.filter(|_| options.shadows != ShadowCastingSetting::OFF), options.render_layers);
    }

    /// It is no MeshInstance3D, so that a navigation mesh is not baked on the roof.
    fn set_shell(&self, host: &Host, shell: Option<Occluder>, layers: u32) {
        host.with_body(|body| body.shell.take()).flatten().iter().for_each(|part| retire(&part.node, false));
        let Some(Occluder { positions, indices }) = shell else { return };
        let (mut arrays, mut mesh, mut node) = (VarArray::new(), ArrayMesh::new_gd(), VisualInstance3D::new_alloc());
        arrays.resize(ArrayType::MAX.to_index(), &Variant::nil());
        arrays.set(ArrayType::VERTEX.to_index(), &convert::vectors(positions).to_variant());
        arrays.set(ArrayType::INDEX.to_index(), &PackedInt32Array::from(indices.as_slice()).to_variant());
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        // Only this keeps the mesh alive.
        node.set_meta(name!(c"_mesh"), &mesh.to_variant());
        node.set_base(mesh.get_rid());
        node.set_layer_mask(layers);
        let shadows = rendering_server::ShadowCastingSetting::SHADOWS_ONLY;
        RenderingServer::singleton().instance_geometry_set_cast_shadows_setting(node.get_instance(), shadows);
        let part = Part::new(node.upcast(), "Shadow", None);
        host.with_body(|body| body.shell = Some(part.clone()));
        self.attach(host, &[part]);
    }

    /// One for the whole body: Godot tests its triangles through a tree of its own.
    fn set_occluder(&self, host: &Host, occluder: Option<Occluder>) {
        let former = host.with_body(|body| body.occluder.take()).flatten().filter(|part| part.node.is_instance_valid());
        let Some(Occluder { positions, indices }) = occluder else {
            return former.iter().for_each(|part| retire(&part.node, false));
        };
        let mut shape = ArrayOccluder3D::new_gd();
        shape.set_arrays(&convert::vectors(positions), &indices.as_slice().into());
        let is_new = former.is_none();
        let part = former.unwrap_or_else(|| Part::new(OccluderInstance3D::new_alloc().upcast(), "Occluder", None));
        part.node.clone().try_cast::<OccluderInstance3D>().into_iter().for_each(|mut it| it.set_occluder(&shape));
        host.with_body(|body| body.occluder = Some(part.clone()));
        if is_new {
            self.attach(host, &[part]);
        }
    }

    /// A node outside the tree, with the walls of every chunk in one mesh.
    pub fn joined_mesh(
        &self,
        drawing: &Drawing,
        context: &Context,
        options: &BodyOptions,
    ) -> Option<Gd<MeshInstance3D>> {
        let packed = Batch(drawing.faces.to_vec()).pack(drawing, context, None);
        let mut parts = self.mesh_nodes(&packed, options).into_iter();
        let walls = parts.next()?.node;
        parts.for_each(|part| part.node.free());
        walls.try_cast().ok()
    }

    fn mesh_nodes(&self, packed: &PackedBatch, options: &BodyOptions) -> Vec<Part> {
        let mut meshes: Vec<(Array<VarDictionary>, Option<GroupId>, ShadowCastingSetting)> = Vec::new();
        for surface in &packed.surfaces {
            let look = surface.look;
            let shadows = match (look.shadow_only, look.casts_shadow) {
                (true, _) => ShadowCastingSetting::SHADOWS_ONLY,
                (false, true) => options.shadows,
                (false, false) => ShadowCastingSetting::OFF,
            };
            let Some((name, material)) = self.library.borrow_mut().surface(look.style) else { continue };
            let mut stored = stored(surface);
            stored.set(name!(c"name"), &name);
            stored.set(name!(c"material"), &material);
            match meshes.last_mut() {
                Some((held, group, of)) if (*group, *of) == (look.group, shadows) && held.len() < SURFACES_PER_MESH => {
                    held.push(&stored);
                }
                _ => meshes.push((array![&stored], look.group, shadows)),
            }
        }
        // The one with the walls comes first, and is the entity's `mesh_instance`.
        meshes.sort_by_key(|&(_, group, shadows)| (group, shadows != options.shadows));
        let node = |(surfaces, group, shadows): (Array<VarDictionary>, _, _)| {
            let mut mesh = ArrayMesh::new_gd();
            mesh.set(name!(c"_surfaces"), &surfaces.to_variant());
            if let Some(luxel_size) = self.recipe.unwrap.filter(|_| packed.slice.is_none()) {
                // Unwrapping makes the surfaces again, without their names.
                let names: Vec<_> = (0..mesh.get_surface_count()).map(|place| mesh.surface_get_name(place)).collect();
                mesh.lightmap_unwrap(Transform3D::IDENTITY, luxel_size);
                (0..mesh.get_surface_count()).zip(&names).for_each(|(place, name)| mesh.surface_set_name(place, name));
            }
            let mut instance = MeshInstance3D::new_alloc();
            instance.set_mesh(&mesh);
            instance.set_cast_shadows_setting(shadows);
            instance.set_layer_mask(options.render_layers);
            instance.set_gi_mode(options.gi_mode);
            if let Some((slice, lightmap)) = packed.slice.zip(self.lightmap()) {
                let whole = Rect2::new(Vector2::ZERO, Vector2::ONE);
                RenderingServer::singleton().instance_geometry_set_lightmap(
                    instance.get_instance(),
                    lightmap,
                    whole,
                    slice as i32,
                );
            }
            Part::new(instance.upcast(), "", group)
        };
        meshes.into_iter().map(node).collect()
    }
}
