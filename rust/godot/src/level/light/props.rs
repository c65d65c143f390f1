//! Finds the meshes under a level that are not made of brushes, and gives them lightmaps.
//!
//! The server draws a copy of such a mesh that has UV2. The node keeps its own, so a scene saves nothing of this.

use std::rc::Rc;
use std::sync::Arc;

use glam::{IVec3, Vec3A};
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::rendering_server::InstanceFlags;
use godot::classes::{ArrayMesh, Mesh, MeshInstance3D, RenderingServer};
use godot::prelude::*;
use hammerite_light::{PageId, Prop, PropMesh, Shadow, Unwrapping};
use hammerite_world::{FaceLighting, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::display::Display;
use super::prop_mesh;
use crate::engine::convert::{self, alive};
use crate::entity::Host;
use crate::level::Nodes;

/// The limits on all props together. A prop beyond the first has no part in the bake, and one beyond the second is lit
/// by the probes.
const MAX_TRIANGLES: usize = 4_000_000;
const MAX_TEXELS: u64 = 4 << 20;
/// What is under a node of one of these classes is taken to move.
const MOVING_CLASSES: [&str; 5] = ["RigidBody3D", "CharacterBody3D", "AnimatableBody3D", "Area3D", "Camera3D"];

/// A mesh node, as it is now.
#[derive(Clone, PartialEq)]
struct Found {
    node: InstanceId,
    /// With its bounds, which tell when a mesh has been changed in place.
    mesh: (Gd<Mesh>, Aabb),
    transform: Transform3D,
    is_lit: bool,
    casts_shadow: bool,
    lighting: FaceLighting,
}

/// What the meshes under one node have in common.
#[derive(Clone, Copy)]
struct Owner {
    /// The `gi_mode` that the meshes count as having. With `None`, each has its own.
    gi_mode: Option<GiMode>,
    casts_shadow: bool,
    is_entity: bool,
    lighting: FaceLighting,
}

fn find_under(node: &Gd<Node>, transform: Transform3D, owner: Owner, found: &mut Vec<Found>) {
    if let Ok(instance) = node.clone().try_cast::<MeshInstance3D>()
        && let Some(mesh) = instance.get_mesh()
    {
        let is_static = owner.gi_mode.unwrap_or(instance.get_gi_mode()) == GiMode::STATIC;
        let shadows = instance.get_cast_shadows_setting();
        let is_lit = is_static && shadows != ShadowCastingSetting::SHADOWS_ONLY;
        let casts_shadow = owner.casts_shadow && shadows != ShadowCastingSetting::OFF && (is_static || owner.is_entity);
        let (bounds, is_placed) = (mesh.get_aabb(), transform.is_finite() && transform.basis.determinant().is_normal());
        if (is_lit || casts_shadow) && is_placed {
            let (node, lighting) = (node.instance_id(), owner.lighting);
            found.push(Found { node, mesh: (mesh, bounds), transform, is_lit, casts_shadow, lighting });
        }
    }
    for child in node.get_children().iter_shared() {
        find_in_child(&child, transform, owner, found);
    }
}

fn find_in_child(child: &Gd<Node>, transform: Transform3D, owner: Owner, found: &mut Vec<Found>) {
    let spatial = child.clone().try_cast::<Node3D>().ok();
    let is_left_out = child.is_queued_for_deletion()
        || spatial.as_ref().is_some_and(|it| !it.is_visible() || it.is_set_as_top_level())
        || MOVING_CLASSES.into_iter().chain(["HammeriteMap3D"]).any(|class| child.is_class(class))
        || Host::of(child).is_some();
    if !is_left_out {
        find_under(child, spatial.map_or(transform, |it| transform * it.get_transform()), owner, found);
    }
}

/// Returns the meshes of the point entities that have a part in a bake, and then those that the author has added.
fn find_all(nodes: &Nodes) -> Vec<Found> {
    let mut found = Vec::new();
    for entity in nodes.map_entities().iter().filter(|entity| entity.role == Role::Point) {
        let (entity_type, data) = (&entity.entity_type, entity.data());
        let gi_mode = GiMode::try_from_ord(entity_type.definition.gi_mode as i32);
        let casts_shadow = entity_type.baked_shadow(&data, nodes.context.rules) != Shadow::None;
        if let Some(host) = entity.host().filter(|_| casts_shadow || gi_mode == Some(GiMode::STATIC))
            && let Some(node) = host.active_node()
        {
            let owner = Owner {
                gi_mode,
                casts_shadow,
                is_entity: true,
                lighting: FaceLighting::default().with_keys(&data.properties),
            };
            find_under(&node.upcast(), host.rest_transform(), owner, &mut found);
        }
    }
    let built: FxHashSet<InstanceId> = nodes.all().iter().map(Gd::instance_id).collect();
    let owner = Owner { gi_mode: None, casts_shadow: true, is_entity: false, lighting: FaceLighting::default() };
    for child in nodes.context.root().iter().flat_map(|root| root.get_children().iter_shared().collect::<Vec<_>>()) {
        if !built.contains(&child.instance_id()) {
            find_in_child(&child, Transform3D::IDENTITY, owner, &mut found);
        }
    }
    found
}

/// What has been worked out about one mesh.
struct MeshData {
    bounds: Aabb,
    mesh: Arc<PropMesh>,
    can_be_copied: bool,
    /// By the size of its luxels along each axis, in half octaves.
    unwrappings: FxHashMap<IVec3, Option<Arc<Unwrapping>>>,
    /// By the address of the unwrapping.
    copies: FxHashMap<usize, Option<Gd<ArrayMesh>>>,
}

impl MeshData {
    fn new((mesh, bounds): &(Gd<Mesh>, Aabb)) -> Self {
        let (mesh, can_be_copied) = prop_mesh::read(mesh);
        Self {
            bounds: *bounds,
            mesh: mesh.into(),
            can_be_copied,
            unwrappings: Default::default(),
            copies: Default::default(),
        }
    }

    /// `luxel` is in metres.
    fn unwrapping(&mut self, found: &Found, luxel: f64) -> Option<Arc<Unwrapping>> {
        let scale = Vec3A::from(found.transform.basis.to_cols().map(Vector3::length))
            / (luxel * found.lighting.luxel_scale()) as f32;
        let steps = (scale.log2() * 2.0 + 0.37).floor().as_ivec3();
        let unwrap = || self.mesh.unwrap((steps.as_vec3a() / 2.0).exp2()).map(Arc::new);
        self.unwrappings.entry(steps).or_insert_with(unwrap).clone()
    }
}

/// Keeps the server drawing a node with baked light, until it is dropped.
struct Override {
    node: Gd<MeshInstance3D>,
    /// The copy, and its page. A mesh that cannot have a lightmap is lit by the probes.
    lightmapped: Option<(Gd<ArrayMesh>, Rc<PageId>)>,
}

impl Override {
    fn new(node: Gd<MeshInstance3D>, lightmapped: Option<(Gd<ArrayMesh>, Rc<PageId>)>) -> Self {
        match &lightmapped {
            Some((copy, _)) => Self::draw(&node, copy.get_rid()),
            None => RenderingServer::singleton().instance_geometry_set_flag(
                node.get_instance(),
                InstanceFlags::USE_DYNAMIC_GI,
                true,
            ),
        }
        Self { node, lightmapped }
    }

    fn draw(node: &Gd<MeshInstance3D>, mesh: Rid) {
        let (mut server, instance) = (RenderingServer::singleton(), node.get_instance());
        server.instance_geometry_set_lightmap(instance, Rid::Invalid, Rect2::default(), 0);
        server.instance_set_base(instance, mesh);
        // The server forgets these with the former mesh.
        for surface in 0..node.get_surface_override_material_count() {
            if let Some(material) = node.get_surface_override_material(surface) {
                server.instance_set_surface_override_material(instance, surface, material.get_rid());
            }
        }
    }
}

impl Drop for Override {
    fn drop(&mut self) {
        let Some(mut node) = alive(&self.node) else { return };
        if self.lightmapped.is_some() {
            Self::draw(&node, node.get_mesh().map_or(Rid::Invalid, |mesh| mesh.get_rid()));
        }
        let gi_mode = node.get_gi_mode();
        node.set_gi_mode(gi_mode);
    }
}

pub struct LevelProp {
    found: Found,
    pub prop: Arc<Prop>,
    shown: Option<Override>,
}

impl LevelProp {
    pub fn node(&self) -> Option<Gd<MeshInstance3D>> {
        Gd::try_from_instance_id(self.found.node).ok()
    }
}

#[derive(Default)]
pub struct Props {
    pub all: Vec<LevelProp>,
    meshes: FxHashMap<InstanceId, MeshData>,
    /// The size of a luxel that they were unwrapped for, in metres.
    luxel: f64,
}

impl Props {
    /// Looks for the props again, and returns whether any has changed.
    pub fn update(&mut self, nodes: &Nodes, luxel: f64) -> bool {
        let (all, is_same_luxel) = (find_all(nodes), std::mem::replace(&mut self.luxel, luxel) == luxel);
        let former_keys: Vec<u64> = self.all.iter().map(|it| it.prop.key()).collect();
        let mut former: FxHashMap<InstanceId, LevelProp> = self.all.drain(..).map(|it| (it.found.node, it)).collect();
        let (mut triangles, mut texels) = (0, 0);
        for found in all {
            let id = found.mesh.0.instance_id();
            if self.meshes.get(&id).is_some_and(|data| data.bounds != found.mesh.1) {
                self.meshes.remove(&id);
            }
            let data = self.meshes.entry(id).or_insert_with(|| MeshData::new(&found.mesh));
            triangles += data.mesh.triangles();
            if triangles > MAX_TRIANGLES {
                break;
            }
            let prop =
                former.remove(&found.node).filter(|it| is_same_luxel && it.found == found).unwrap_or_else(|| {
                    let is_lit = found.is_lit && data.can_be_copied && texels < MAX_TEXELS;
                    let (transform, unwrapping) =
                        (convert::affine(found.transform), is_lit.then(|| data.unwrapping(&found, luxel)).flatten());
                    let Found { casts_shadow, lighting, .. } = found;
                    let prop = Prop { mesh: data.mesh.clone(), transform, unwrapping, casts_shadow, lighting };
                    LevelProp { found, prop: prop.into(), shown: None }
                });
            texels += prop.prop.unwrapping.as_ref().map_or(0, |it| it.texels());
            self.all.push(prop);
        }
        drop(former);
        self.meshes.retain(|_, data| Arc::strong_count(&data.mesh) > 1);
        !self.all.iter().map(|it| it.prop.key()).eq(former_keys)
    }

    /// Gives light to the props that have none yet.
    pub fn show(&mut self, display: &mut Display) {
        for level_prop in self.all.iter_mut().filter(|it| it.shown.is_none() && it.found.is_lit) {
            let (prop, mesh) = (&level_prop.prop, &level_prop.found.mesh.0);
            let Some((node, data)) = level_prop.node().zip(self.meshes.get_mut(&mesh.instance_id())) else { continue };
            let lightmapped = prop.unwrapping.as_ref().and_then(|unwrapping| {
                let (page, surfaces) = prop.page();
                let copy = data
                    .copies
                    .entry(Arc::as_ptr(unwrapping).addr())
                    .or_insert_with(|| prop_mesh::copy(mesh, &surfaces));
                Some((copy.clone()?, display.add_page(page.into(), vec![node.clone().upcast()], true)))
            });
            level_prop.shown = Some(Override::new(node, lightmapped));
        }
    }

    /// Takes the light away from every prop.
    pub fn hide(&mut self) {
        self.all.iter_mut().for_each(|prop| prop.shown = None);
    }
}
