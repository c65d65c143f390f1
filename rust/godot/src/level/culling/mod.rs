//! Before each frame is drawn, hides the meshes that no camera can see through the level's portals.

mod added;
mod culled_mesh;
mod meshes;
mod probes;
mod viewers;

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use glam::DAffine3;
use godot::classes::{Engine, RenderingServer};
use godot::prelude::*;
use hammerite_world::rooms::{DoorId, Seen};
use rustc_hash::FxHashMap;

use self::added::AddedNodes;
use self::meshes::CulledMeshes;
use self::viewers::Viewers;
use super::Nodes;
use super::rooms::{FoundRooms, RoomFinder};
use crate::engine::convert;
use crate::engine::frames::EachFrame;
use crate::engine::script::name;

/// With physics interpolation, a node is drawn between its places in the last two steps.
const INTERPOLATED_STEPS: u64 = 2;

pub struct Culling {
    this: Weak<Self>,
    nodes: Rc<Nodes>,
    finder: Rc<RoomFinder>,
    /// It is made when a frame is first drawn, so a server never has it.
    scene: RefCell<Option<Scene>>,
    before_draw: RefCell<Option<EachFrame>>,
}

struct Scene {
    added: AddedNodes,
    viewers: Viewers,
    /// `None` while everything is drawn for want of rooms.
    meshes: Option<CulledMeshes>,
    /// The physics step in which each door was last seen open.
    last_open: FxHashMap<DoorId, u64>,
}

/// What the cameras can see in this frame.
struct Sight {
    views: Vec<Seen>,
    /// The render layers of the cameras that do not draw the world, and so see through it.
    unwalled_layers: u32,
}

impl Culling {
    pub(super) fn new(nodes: Rc<Nodes>, finder: Rc<RoomFinder>) -> Rc<Self> {
        let (scene, before_draw) = Default::default();
        Rc::new_cyclic(|this| Self { this: this.clone(), nodes, finder, scene, before_draw })
    }

    pub(super) fn start(&self) {
        let is_due = self.before_draw.borrow().is_none() && !godot::init::is_editor_hint();
        if let Some(root) = self.nodes.context.root().filter(|_| is_due) {
            let (this, server) = (self.this.clone(), RenderingServer::singleton().upcast());
            let cull = move || this.upgrade().iter().for_each(|this| this.cull());
            self.before_draw.replace(Some(EachFrame::on(server, name!(c"frame_pre_draw"), &root.upcast(), cull)));
        }
    }

    /// Shows everything again.
    pub(super) fn remove(&self) {
        drop((self.before_draw.take(), self.scene.take()));
    }

    fn cull(&self) {
        let mut scene = self.scene.take();
        let Some(root) = self.nodes.context.root().filter(|root| root.is_inside_tree()) else { return };
        match self.finder.found().filter(|_| self.nodes.context.visibility_culling() && !self.nodes.is_editor_active())
        {
            Some(found) => scene.get_or_insert_with(|| Scene::new(&root)).cull(&self.nodes, &root, found),
            None => scene.iter_mut().for_each(|scene| scene.meshes = None),
        }
        self.scene.replace(scene);
    }
}

impl Scene {
    fn new(root: &Gd<Node3D>) -> Self {
        Self {
            added: AddedNodes::new(root),
            viewers: Viewers::default(),
            meshes: None,
            last_open: FxHashMap::default(),
        }
    }

    fn cull(&mut self, nodes: &Nodes, root: &Gd<Node3D>, found: Rc<FoundRooms>) {
        let added = self.added.take(root);
        self.viewers.add(&added);
        let mut meshes = self.meshes.take().filter(|meshes| meshes.is_for(&found, root, &added));
        meshes.iter_mut().for_each(|meshes| meshes.add(nodes, &added));
        let mut meshes = meshes.unwrap_or_else(|| CulledMeshes::new(nodes, root, found.clone()));
        let to_global = found.to_global().filter(|&to_global| meshes.check_some(to_global));
        match to_global.and_then(|to_global| Some((self.look(&found, to_global)?, to_global))) {
            Some((sight, to_global)) => meshes.show_only(&sight, to_global),
            None => meshes.show_all(),
        }
        self.meshes = Some(meshes);
    }

    /// Returns `None` if anything may show.
    fn look(&mut self, found: &FoundRooms, to_global: DAffine3) -> Option<Sight> {
        let mut world = found.world.active_node_3d().filter(|node| node.is_visible_in_tree())?;
        let layers = found.world.with_body(|body| body.options.render_layers)?;
        let as_drawn = match world.is_physics_interpolated_and_enabled() {
            true => found.to_global_from(convert::precise_affine(world.get_global_transform_interpolated()))?,
            false => to_global,
        };
        let (views, unwalled_layers) = self.viewers.views(&world.get_world_3d()?, as_drawn, layers)?;

        let step = Engine::singleton().get_physics_frames();
        self.last_open.retain(|_, last| *last + INTERPOLATED_STEPS >= step);
        let doors = RefCell::new((FxHashMap::default(), &mut self.last_open));
        let is_shut = |door: DoorId| {
            let (known, last_open) = &mut *doors.borrow_mut();
            *known.entry(door).or_insert_with(|| {
                if !found.is_shut(door, to_global) {
                    last_open.insert(door, step);
                }
                !last_open.contains_key(&door)
            })
        };
        let views = views.iter().map(|view| found.rooms.look(view, is_shut)).collect::<Option<_>>()?;
        Some(Sight { views, unwalled_layers })
    }
}
