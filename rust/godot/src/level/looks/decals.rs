//! Keeps the meshes of a level's decals up to date with its faces.
//!
//! A decal's mesh is an internal child of the mesh that it lies on, so it moves and hides with that. It is visible while
//! the node of the decal's entity is.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use glam::DVec2;
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::InternalMode;
use godot::classes::{ArrayMesh, Material, MeshInstance3D};
use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_light::PageId;
use hammerite_map::{Cost, GroupId, Warnings};
use hammerite_world::{Bounds, BoundsTree, Decal, DecalMeshes, DecalReceiver, DrawnFace, Surface, project_decals};

use crate::engine::connect::Connect;
use crate::engine::convert::{active, alive};
use crate::engine::document_lock;
use crate::engine::scheduler::{Scheduler, block_on};
use crate::engine::script::name;
use crate::level::meshes::surface_arrays;
use crate::level::retire::retire;
use crate::level::visuals::Batch;
use crate::level::{Builder, BuiltEntity, Light, Nodes};

/// A decal that has been projected.
struct Shown {
    /// The node of its entity.
    owner: InstanceId,
    decal: Decal,
    bounds: Bounds,
    cost: usize,
    nodes: Vec<Gd<MeshInstance3D>>,
}

struct Listed {
    /// Counts the decals in the order that they were made in.
    number: usize,
    shown: Option<Shown>,
}

/// The nodes of a [`DecalReceiver`].
struct ReceiverNodes {
    parts: Vec<(Gd<Node3D>, Option<GroupId>)>,
    page: Option<Rc<PageId>>,
}

/// A decal that is to be projected.
struct Stale {
    id: EntityId,
    number: usize,
    owner: Gd<Node3D>,
    decal: Decal,
}

pub(in crate::level) struct Decals {
    this: Weak<Self>,
    nodes: Rc<Nodes>,
    builder: Rc<Builder>,
    light: Rc<Light>,
    /// Each entity that is a decal.
    all: RefCell<BTreeMap<EntityId, Listed>>,
    next_number: Cell<usize>,
    /// The bounds of each receiver as of the last update, by its first node. A receiver that changes gets new nodes.
    known_bounds: RefCell<HashMap<InstanceId, Bounds>>,
    /// Whether the level has been built, and no update is under way.
    is_idle: Cell<bool>,
    is_due: Cell<bool>,
}

impl Decals {
    pub fn new(nodes: Rc<Nodes>, builder: Rc<Builder>, light: Rc<Light>) -> Rc<Self> {
        let (all, next_number, known_bounds, is_idle, is_due) = Default::default();
        Rc::new_cyclic(|this: &Weak<Self>| {
            let weak = this.clone();
            light.on_new_meshes(move || drop(weak.upgrade().inspect(|decals| decals.update_now())));
            Self { this: this.clone(), nodes, builder, light, all, next_number, known_bounds, is_idle, is_due }
        })
    }

    /// The entity is a decal that is new, or whose keys have changed. It shows by the end of the frame.
    pub fn note(&self, id: EntityId) {
        let new = || Listed { number: self.next_number.replace(self.next_number.get() + 1), shown: None };
        self.all.borrow_mut().entry(id).or_insert_with(new);
        if !self.is_due.replace(true) && self.is_idle.get() {
            self.update_soon();
        }
    }

    fn update_soon(&self) {
        let this = self.this.clone();
        let update = move |_: &[&Variant]| {
            let _lock = document_lock::hold_on_main_thread();
            if let Some(decals) = this.upgrade().filter(|decals| decals.is_due.get()) {
                decals.update_now();
            }
        };
        Callable::from_fn("update_decals", update).call_deferred(&[]);
    }

    fn update_now(&self) {
        if self.is_idle.get() {
            let mut warnings = Warnings::default();
            block_on(self.update(&Scheduler::default(), &mut warnings));
            for line in warnings.lines() {
                self.nodes.context.add_warning_once(&line);
            }
        }
    }

    /// Projects the decals that are new, and those whose keys or whose faces have changed.
    pub async fn update(&self, scheduler: &Scheduler, warnings: &mut Warnings) {
        self.is_due.set(false);
        if !self.all.borrow().is_empty() && self.nodes.context.is_shown() {
            self.is_idle.set(false);
            let (receivers, receiver_nodes, changed) = self.list_receivers();
            let stale = self.take_stale(&changed);
            if !stale.is_empty() {
                self.project(stale, receivers, &receiver_nodes, scheduler, warnings).await;
            }
        }
        self.is_idle.set(true);
        if self.is_due.get() {
            self.update_soon();
        }
    }

    /// Also returns the bounds of the receivers that have come or gone since the last call.
    fn list_receivers(&self) -> (Vec<DecalReceiver>, Vec<ReceiverNodes>, BoundsTree) {
        let (mut former, mut changed) = (self.known_bounds.take(), Vec::new());
        let (mut receivers, mut nodes) = (Vec::new(), Vec::new());
        for (model, host) in self.nodes.hosts().enumerate() {
            let body = host.body.borrow();
            let Some((body, (drawing, _))) = body.as_ref().and_then(|it| Some((it, it.drawing.as_ref()?))) else {
                continue;
            };
            for (Batch(chunks), meshes) in Batch::all(drawing, !body.is_world).into_iter().zip(&body.meshes) {
                let parts: Vec<_> = meshes.parts.iter().filter_map(|it| Some((active(&it.node)?, it.group))).collect();
                let Some(id) = parts.first().map(|(node, _)| node.instance_id()) else { continue };
                let bounds = former.remove(&id).unwrap_or_else(|| {
                    changed.push(chunks.iter().map(|chunk| chunk.bounds()).fold(Bounds::default(), Bounds::union));
                    changed[changed.len() - 1]
                });
                self.known_bounds.borrow_mut().insert(id, bounds);
                receivers.push(DecalReceiver { chunks, bounds, model, pivot: drawing.model.geometry.pivot });
                nodes.push(ReceiverNodes { parts, page: meshes.page.clone() });
            }
        }
        (receivers, nodes, BoundsTree::new(changed.into_iter().chain(former.into_values()).enumerate()))
    }

    /// Frees the meshes that are out of date, and returns the decals that need new ones.
    fn take_stale(&self, changed: &BoundsTree) -> Vec<Stale> {
        let (mut stale, mut unwanted) = (Vec::new(), Vec::new());
        let read = |built: Rc<BuiltEntity>| {
            let owner = built.host()?.active_node_3d().filter(|_| built.entity_type.definition.is_decal)?;
            Some((owner, built.entity_type.decal(&built.data(), self.nodes.context.rules)))
        };
        self.all.borrow_mut().retain(|&id, &mut Listed { number, ref mut shown }| {
            let present = self.nodes.get(id).and_then(read);
            let is_same = |shown: &Shown| {
                let is_it = |(owner, decal): &(Gd<Node3D>, Option<Decal>)| {
                    owner.instance_id() == shown.owner && decal.as_ref() == Some(&shown.decal)
                };
                present.as_ref().is_some_and(is_it) && !changed.touches_any(shown.bounds)
            };
            unwanted.extend(shown.take_if(|shown| !is_same(shown)).into_iter().flat_map(|shown| shown.nodes));
            let Some((owner, decal)) = present else { return false };
            stale.extend(decal.filter(|_| shown.is_none()).map(|decal| Stale { id, number, owner, decal }));
            true
        });
        unwanted.iter().for_each(retire);
        stale
    }

    async fn project(
        &self,
        stale: Vec<Stale>,
        receivers: Vec<DecalReceiver>,
        receiver_nodes: &[ReceiverNodes],
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) {
        let (level, trust) = (&self.nodes.context, self.nodes.context.store.trust());
        // A build has loaded those of its decals. These are of decals that have been edited or spawned.
        let entities = stale.iter().filter_map(|it| Some((&it.decal, self.nodes.get(it.id)?.data())));
        let world = self.nodes.world().and_then(|host| host.entity_type().zip(host.entity()));
        let world = world.map(|(entity_type, entity)| entity_type.defaults.fill(&entity.bind().data(), |_| true));
        self.builder.find_decal_textures(entities, world, scheduler, warnings).await;
        let Some(context) = self.builder.context() else { return };
        let sized = |it: &Stale| (it.decal.clone(), self.builder.library.borrow().decal_size_of(&it.decal.texture));
        let decals: Arc<[(Decal, DVec2)]> = stale.iter().map(sized).collect();
        let pages: Vec<_> = receiver_nodes.iter().map(|it| self.light.page(**it.page.as_ref()?)).collect();
        let allowance = level.settings.allowance(Cost::Triangles, &trust);
        let spent: usize = self.all.borrow().values().flat_map(|it| &it.shown).map(|shown| shown.cost).sum();
        let (left, luxel) =
            (usize::try_from(allowance).unwrap_or(usize::MAX).saturating_sub(spent), self.light.luxel());
        let shared = decals.clone();
        let work = move || {
            let uv2s = |receiver: usize, index, face: &DrawnFace| {
                pages[receiver]
                    .as_ref()
                    .zip(luxel)
                    .map(|(page, luxel)| page.uv2s(index, face, luxel))
                    .unwrap_or_default()
            };
            project_decals(&shared, &receivers, uv2s, &context, left)
        };
        let projected = scheduler.work(work).await;
        if projected.is_none() {
            let setting = Cost::Triangles.setting();
            let text = format!("decals are left out, as they lie on more than {allowance} triangles ({setting})");
            warnings.add(&trust.path, 0, text);
        }
        let mut projected = projected.into_iter().flatten();
        for (Stale { id, number, owner, decal }, (_, size)) in stale.into_iter().zip(&*decals) {
            scheduler.yield_if_due().await;
            let DecalMeshes { surfaces, cost } = projected.next().unwrap_or_default();
            let Some(owner) = active(&owner).filter(|_| level.is_shown()) else { continue };
            let material = self.builder.library.borrow_mut().decal_material(&decal);
            let place = |(receiver, surface): &(usize, Surface)| {
                self.make_node(
                    (&owner, number),
                    (surface, &decal.texture, material.as_ref()?),
                    &receiver_nodes[*receiver],
                )
            };
            let nodes = surfaces.iter().filter_map(place).collect();
            let shown = Shown { owner: owner.instance_id_unchecked(), bounds: decal.bounds(*size), decal, cost, nodes };
            self.all.borrow_mut().insert(id, Listed { number, shown: Some(shown) });
        }
    }

    fn make_node(
        &self,
        (owner, number): (&Gd<Node3D>, usize),
        (surface, texture, material): (&Surface, &str, &Gd<Material>),
        receiver: &ReceiverNodes,
    ) -> Option<Gd<MeshInstance3D>> {
        let (parent, _) = receiver.parts.iter().find(|(_, group)| *group == surface.surface_key.group)?;
        let (mut parent, owner) = (active(parent)?.try_cast::<MeshInstance3D>().ok()?, alive(owner)?);
        let (mut mesh, mut node) = (ArrayMesh::new_gd(), MeshInstance3D::new_alloc());
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &surface_arrays(surface));
        mesh.surface_set_name(0, texture);
        mesh.surface_set_material(0, material);
        node.set_name(&format!("Decal_{}", owner.get_name()));
        node.set_mesh(&mesh);
        node.set_layer_mask(parent.get_layer_mask());
        node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        // Sorted by their distance, two decals that overlap would swap places as the camera moves. That is safe to
        // give up only for a material that is drawn before glass and water.
        if material.get_render_priority() < 0 {
            node.set_sorting_use_aabb_center(false);
            node.set_sorting_offset(number as f32 * 0.01);
        }
        // A LightmapGI has no room for it, and lights it by its probes.
        let is_for_lightmap_gi = receiver.page.is_none() && self.nodes.context.settings.uv2_luxel_size.is_some();
        node.set_gi_mode(if is_for_lightmap_gi { GiMode::DYNAMIC } else { parent.get_gi_mode() });
        follow_visibility(&mut node, owner);
        if let Some(page) = &receiver.page {
            self.light.add_reader(**page, node.clone().upcast());
        }
        parent.add_child_ex(&node).internal(InternalMode::BACK).done();
        alive(&node)
    }
}

fn follow_visibility(node: &mut Gd<MeshInstance3D>, mut owner: Gd<Node3D>) {
    node.set_visible(owner.is_visible());
    let signals =
        [(name!(c"visibility_changed"), true), (name!(c"tree_entered"), true), (name!(c"tree_exiting"), false)];
    for (signal, is_in_tree) in signals {
        let (own, source) = (node.clone(), owner.clone());
        let follow = Callable::from_linked_fn("follow_decal", &*node, move |_| {
            if let Some(mut node) = alive(&own) {
                node.set_visible(is_in_tree && alive(&source).is_some_and(|owner| owner.is_visible()));
            }
        });
        owner.connect_to(signal, &follow);
    }
}
