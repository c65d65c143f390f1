//! Makes the mesh and occluder nodes of a model's surfaces.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use glam::{Vec2, Vec4};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{
    ArrayMesh, ArrayOccluder3D, MeshInstance3D, OccluderInstance3D, RenderingServer, VisualInstance3D, rendering_server,
};
use godot::obj::IndexEnum;
use godot::prelude::*;
use hammerite_light::Page;
use hammerite_map::GroupId;
use hammerite_world::{Context, Drawing, Occluder, Surface};

use super::retire::retire;
use super::visuals::{Batch, BatchSurfaces, Visuals};
use super::{Light, Nodes, body_nodes, mesh_style};
use crate::engine::convert;
use crate::engine::scheduler::{Scheduler, block_on};
use crate::engine::script::name;
use crate::entity::{BodyNode, Host, MeshSource, Meshes};
use crate::materials::{MaterialLibrary, Style};
use crate::settings::BodyOptions;

/// Godot's own limit.
const SURFACES_PER_MESH: i32 = 256;

fn empty_arrays() -> VarArray {
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.to_index(), &Variant::nil());
    arrays
}

fn packed_uvs(uvs: &[Vec2]) -> PackedVector2Array {
    uvs.iter().map(|uv| Vector2::new(uv.x, uv.y)).collect::<Vec<_>>().as_slice().into()
}

pub(super) fn surface_arrays(surface: &Surface) -> VarArray {
    let mut arrays = empty_arrays();
    let mut set = |array: ArrayType, value: Variant| arrays.set(array.to_index(), &value);
    let tangents: Vec<[f32; 4]> = surface.tangents.iter().map(Vec4::to_array).collect();

    set(ArrayType::VERTEX, convert::vectors(surface.positions.iter().copied()).to_variant());
    set(ArrayType::NORMAL, convert::vectors(surface.normals.iter().copied()).to_variant());
    set(ArrayType::TANGENT, PackedFloat32Array::from(tangents.as_flattened()).to_variant());
    set(ArrayType::TEX_UV, packed_uvs(&surface.uvs).to_variant());
    set(ArrayType::INDEX, PackedInt32Array::from(surface.indices.as_slice()).to_variant());
    if !surface.uv2s.is_empty() {
        set(ArrayType::TEX_UV2, packed_uvs(&surface.uv2s).to_variant());
    }
    if !surface.blends.is_empty() {
        let colors: Vec<Color> = surface.blends.iter().map(|&a| Color { a, ..Color::WHITE }).collect();
        set(ArrayType::COLOR, PackedColorArray::from(colors.as_slice()).to_variant());
    }
    arrays
}

/// `counts` has the last number of each group. If a batch's nodes `share_a_number`, an edit renames no other batch's.
fn name_nodes(parts: &mut [BodyNode], counts: &mut HashMap<Option<GroupId>, u32>, share_a_number: bool) {
    for same in parts.chunk_by_mut(|a, b| share_a_number && a.group == b.group) {
        let count = counts.entry(same[0].group).or_default();
        *count += 1;
        let first = if *count == 1 { "Mesh".to_owned() } else { format!("Mesh{count}") };
        if same[0].name != first {
            for (part, number) in same.iter_mut().zip(1..) {
                part.name = if number == 1 { first.clone() } else { format!("{first}_{number}") };
            }
        }
    }
}

/// Makes the mesh nodes of a level's bodies.
pub(super) struct MeshMaker<'a> {
    pub nodes: &'a Nodes,
    pub library: &'a RefCell<MaterialLibrary>,
    pub light: &'a Light,
    /// The server's lightmap, if the level has baked light.
    pub lightmap: Option<Rid>,
}

impl MeshMaker<'_> {
    /// Brings a body's meshes and occluder up to date, and leaves alone those that are.
    pub(super) async fn draw(&self, host: &Host, visuals: Visuals, scheduler: &Scheduler) {
        let Visuals { drawing, context, luxel, surfaces, occluder, shell, .. } = visuals;
        drop(host.with_body(|body| body.joined.take()));
        let Some((options, batches, former, is_relit)) = host.with_body(|body| {
            let former = body.drawing.replace((drawing.clone(), context.clone()));
            if let Some(former) = former.filter(|_| body.is_world) {
                // Freeing it takes a pass over every brush.
                drop(scheduler.spawn(true, move || drop(former)));
            }
            let is_relit = luxel.and(self.lightmap) != std::mem::replace(&mut body.lightmap, luxel.and(self.lightmap));
            (body.options, Batch::all(&drawing, !body.is_world), std::mem::take(&mut body.meshes), is_relit)
        }) else {
            return;
        };
        let mut former: HashMap<_, _> = former.into_iter().map(|meshes| (meshes.identity.clone(), meshes)).collect();
        let kept: Vec<_> =
            batches.iter().map(|batch| (!is_relit).then(|| former.remove(&batch.identity())).flatten()).collect();
        for part in former.values().flat_map(|meshes| &meshes.parts) {
            retire(&part.node);
        }
        // Godot can only cull whole nodes. But few are handier in its editor, and a LightmapGI needs the same ones in the game.
        let is_joined = godot::init::is_editor_hint() || self.nodes.context.settings.uv2_luxel_size.is_some();
        let surfaces_per_mesh = if batches.len() > 1 && !is_joined { 1 } else { SURFACES_PER_MESH };
        let (mut surfaces, mut counts): (HashMap<_, _>, _) = (surfaces.into_iter().collect(), HashMap::new());
        for (batch, kept) in batches.iter().zip(kept) {
            scheduler.yield_if_due().await;
            let is_new = kept.is_none();
            let mut meshes = match kept {
                Some(kept) => kept,
                None => {
                    let make = || batch.surfaces(&drawing, &context, luxel);
                    let own = surfaces.remove(&batch.identity()).unwrap_or_else(make);
                    let page = own.page.clone();
                    let (parts, sources): (Vec<_>, _) =
                        self.mesh_nodes(own, &options, surfaces_per_mesh, scheduler).await.into_iter().unzip();
                    let nodes = parts.iter().filter_map(|part| part.node.clone().try_cast().ok()).collect();
                    let moves = host.entity_type().is_some_and(|it| it.factory.class.moves());
                    let page = page.and_then(|page| self.light.show_page(page, nodes, moves));
                    let meshes = Meshes { identity: batch.identity(), page, parts, sources };
                    for (node, source) in meshes.living() {
                        mesh_style::restyle(&node, &source, self.library, Style::default(), host.style.get());
                    }
                    meshes
                }
            };
            name_nodes(&mut meshes.parts, &mut counts, surfaces_per_mesh == 1);
            let new = if is_new { meshes.parts.clone() } else { Vec::new() };
            host.with_body(|body| body.meshes.push(meshes));
            body_nodes::attach(self.nodes, host, &new);
        }
        self.set_occluder(host, occluder);
        self.set_shell(host, shell.filter(|_| options.shadows != ShadowCastingSetting::OFF), options.render_layers);
    }

    /// The shell casts the shadow of the faces that are left out. It is not a MeshInstance3D, or a navigation mesh would
    /// be baked on the roof.
    fn set_shell(&self, host: &Host, shell: Option<Occluder>, layers: u32) {
        if let Some(former) = host.with_body(|body| body.shell.take()).flatten() {
            retire(&former.node);
        }
        let Some(Occluder { positions, indices }) = shell else { return };
        let (mut arrays, mut mesh, mut node) = (empty_arrays(), ArrayMesh::new_gd(), VisualInstance3D::new_alloc());
        arrays.set(ArrayType::VERTEX.to_index(), &convert::vectors(positions).to_variant());
        arrays.set(ArrayType::INDEX.to_index(), &PackedInt32Array::from(indices.as_slice()).to_variant());
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        // Only this keeps the mesh alive.
        node.set_meta(name!(c"_mesh"), &mesh.to_variant());
        node.set_base(mesh.get_rid());
        node.set_layer_mask(layers);
        let shadows = rendering_server::ShadowCastingSetting::SHADOWS_ONLY;
        RenderingServer::singleton().instance_geometry_set_cast_shadows_setting(node.get_instance(), shadows);
        let part = BodyNode::new(node.upcast(), "Shadow", None);
        host.with_body(|body| body.shell = Some(part.clone()));
        body_nodes::attach(self.nodes, host, &[part]);
    }

    /// The whole body has one occluder, since Godot puts the triangles in a tree of its own.
    fn set_occluder(&self, host: &Host, occluder: Option<Occluder>) {
        let former = host.with_body(|body| body.occluder.take()).flatten().filter(|part| part.node.is_instance_valid());
        let Some(Occluder { positions, indices }) = occluder else {
            if let Some(former) = former {
                retire(&former.node);
            }
            return;
        };
        let mut shape = ArrayOccluder3D::new_gd();
        shape.set_arrays(&convert::vectors(positions), &indices.as_slice().into());
        let is_new = former.is_none();
        let part = former.unwrap_or_else(|| BodyNode::new(OccluderInstance3D::new_alloc().upcast(), "Occluder", None));
        if let Ok(mut node) = part.node.clone().try_cast::<OccluderInstance3D>() {
            node.set_occluder(&shape);
        }
        host.with_body(|body| body.occluder = Some(part.clone()));
        if is_new {
            body_nodes::attach(self.nodes, host, &[part]);
        }
    }

    /// A node outside the tree, with the walls of every chunk in one mesh.
    pub fn joined_mesh(
        &self,
        drawing: &Drawing,
        context: &Context,
        options: &BodyOptions,
    ) -> Option<Gd<MeshInstance3D>> {
        let surfaces = Batch(drawing.faces.to_vec()).surfaces(drawing, context, None);
        let mut parts =
            block_on(self.mesh_nodes(surfaces, options, SURFACES_PER_MESH, &Scheduler::default())).into_iter();
        let walls = parts.next()?.0.node;
        for (part, _) in parts {
            part.node.free();
        }
        walls.try_cast().ok()
    }

    async fn mesh_nodes(
        &self,
        batch: BatchSurfaces,
        options: &BodyOptions,
        surfaces_per_mesh: i32,
        scheduler: &Scheduler,
    ) -> Vec<(BodyNode, Rc<MeshSource>)> {
        let mut meshes: Vec<(Gd<ArrayMesh>, Option<GroupId>, MeshSource)> = Vec::new();
        for surface in batch.surfaces {
            scheduler.yield_if_due().await;
            let key = surface.surface_key;
            let shadows = match (key.shadow_only, key.casts_shadow) {
                (true, _) => ShadowCastingSetting::SHADOWS_ONLY,
                (false, true) => options.shadows,
                (false, false) => ShadowCastingSetting::OFF,
            };
            let Some((name, material)) = self.library.borrow_mut().surface(key.material_key) else { continue };
            let has_room = |(_, group, source): &(Gd<ArrayMesh>, _, MeshSource)| {
                (*group, source.shadows) == (key.group, shadows)
                    && source.surface_keys.len() < surfaces_per_mesh as usize
            };
            if !meshes.last().is_some_and(has_room) {
                let mesh = ArrayMesh::new_gd();
                let source = MeshSource { mesh: mesh.instance_id(), surface_keys: Vec::new(), shadows };
                meshes.push((mesh, key.group, source));
            }
            if let Some((mesh, _, source)) = meshes.last_mut() {
                source.surface_keys.push(key);
                let index = mesh.get_surface_count();
                mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &surface_arrays(&surface));
                mesh.surface_set_name(index, &name);
                mesh.surface_set_material(index, &material);
            }
        }
        // The one with the walls comes first, and is the entity's `mesh_instance`.
        meshes.sort_by_key(|(_, group, source)| (*group, source.shadows != options.shadows));
        let node = |(mesh, group, source): (_, _, MeshSource)| {
            let instance = self.mesh_instance(mesh, source.shadows, batch.page.as_deref(), options);
            (BodyNode::new(instance.upcast(), "", group), Rc::new(source))
        };
        meshes.into_iter().map(node).collect()
    }

    fn mesh_instance(
        &self,
        mut mesh: Gd<ArrayMesh>,
        shadows: ShadowCastingSetting,
        page: Option<&Page>,
        options: &BodyOptions,
    ) -> Gd<MeshInstance3D> {
        if let Some([width, height]) = page.map(Page::size) {
            mesh.set_lightmap_size_hint(Vector2i::new(width as i32, height as i32));
        }
        let mut instance = MeshInstance3D::new_alloc();
        instance.set_mesh(&mesh);
        instance.set_cast_shadows_setting(shadows);
        instance.set_layer_mask(options.render_layers);
        instance.set_gi_mode(options.gi_mode);
        instance
    }
}
