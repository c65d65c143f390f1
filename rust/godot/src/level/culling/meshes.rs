//! The meshes that a level culls: the world's, those of its entities, and those that a game has put in a group.

use std::rc::Rc;

use glam::{DAffine3, DVec3};
use godot::classes::{Engine, MeshInstance3D};
use godot::prelude::*;
use hammerite_world::Bounds;
use hammerite_world::rooms::RoomId;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::added::with_descendants;
use super::culled_mesh::CulledMesh;
use super::{INTERPOLATED_STEPS, Sight};
use crate::engine::convert;
use crate::engine::script::name;
use crate::entity::MeshSource;
use crate::level::Nodes;
use crate::level::rooms::{FoundRooms, WallCheck};

/// How many meshes have their nodes read again in each frame.
const READ_PER_FRAME: usize = 8;

enum Place {
    /// A mesh of the world, with the numbers of its surfaces among the rooms' contents.
    World(Rc<MeshSource>, Vec<usize>),
    /// Any other mesh, which is in the rooms that its box touches.
    Free(Option<Box<Placement>>),
}

struct Placement {
    /// The transform from its own space to the map's, and its box in its own space.
    source: (DAffine3, Aabb),
    now: Bounds,
    /// It holds where the mesh has just been too, until the physics step `settles`.
    swept: Bounds,
    settles: u64,
    /// `None` if it may be seen from anywhere.
    rooms: Option<Vec<RoomId>>,
}

pub(super) struct CulledMeshes {
    found: Rc<FoundRooms>,
    all: IndexMap<InstanceId, (CulledMesh, Place), FxBuildHasher>,
    /// The meshes of the world that a game has changed, so that they no longer hide what is behind them.
    changed_walls: FxHashSet<InstanceId>,
    group_sizes: [i32; 2],
    next_to_read: usize,
    /// For each surface of the world, whether it can be seen.
    is_seen: Vec<bool>,
}

fn groups() -> [&'static StringName; 2] {
    [name!(c"hammerite_culled"), name!(c"hammerite_not_culled")]
}

fn group_sizes(root: &Gd<Node3D>) -> [i32; 2] {
    groups().map(|group| root.get_tree_or_null().map_or(0, |tree| tree.get_node_count_in_group(group)))
}

/// The nearest node that is in one of the groups, or is an entity, decides for those under it.
fn is_culled(nodes: &Nodes, node: &Gd<Node>) -> bool {
    let [culled, not_culled] = groups();
    let decide = |node: Gd<Node>| match node.is_in_group(not_culled) {
        true => Some(false),
        false => (node.is_in_group(culled) || nodes.of_node(&node).is_some()).then_some(true),
    };
    std::iter::successors(Some(node.clone()), |node| node.get_parent()).find_map(decide) == Some(true)
}

impl Placement {
    fn new(source: (DAffine3, Aabb), former: Option<&Self>, step: u64, found: &FoundRooms) -> Self {
        let (to_map, own) = source;
        let centre = to_map.transform_point3(convert::vec3(own.center()).as_dvec3());
        let reach: DVec3 = to_map.matrix3.abs() * convert::vec3(own.size).as_dvec3().abs() / 2.0;
        let now = Bounds { min: centre - reach, max: centre + reach };
        let moved = former.filter(|former| former.source != source);
        let (swept, settles) = moved.map_or((now, u64::MAX), |it| (now.union(it.now), step + INTERPOLATED_STEPS));
        Self { source, now, swept, settles, rooms: found.rooms.rooms_in(swept) }
    }
}

impl CulledMeshes {
    pub fn new(nodes: &Nodes, root: &Gd<Node3D>, found: Rc<FoundRooms>) -> Self {
        let (all, changed_walls, is_seen) = Default::default();
        let mut meshes = Self { found, all, changed_walls, group_sizes: group_sizes(root), next_to_read: 0, is_seen };
        meshes.add_world();
        let of_game = root.get_tree_or_null().map(|tree| tree.get_nodes_in_group(groups()[0])).unwrap_or_default();
        for top in of_game.iter_shared().chain([root.clone().upcast()]) {
            let mut under = with_descendants(top);
            under.retain(|node| !meshes.all.contains_key(&node.instance_id()));
            meshes.add(nodes, &under);
        }
        if let Some(to_global) = meshes.found.to_global() {
            (0..meshes.all.len()).for_each(|index| meshes.check_wall(index, to_global));
        }
        meshes
    }

    /// What a group's node holds may move, and is left to [`Self::add`].
    fn add_world(&mut self) {
        let (found, body) = (&self.found, self.found.world.body.borrow());
        for (chunk, meshes) in body.iter().flat_map(|body| &body.meshes).enumerate() {
            for (part, source) in meshes.parts.iter().zip(&meshes.sources).filter(|(part, _)| part.group.is_none()) {
                let numbers = source.surface_keys.iter().map(|&key| found.contents.number_of(chunk, key));
                match convert::alive(&part.node).and_then(|node| node.try_cast::<MeshInstance3D>().ok()) {
                    Some(node) => {
                        let (id, mesh) =
                            (node.instance_id(), CulledMesh::new(node, &mut found.occlusions.borrow_mut()));
                        self.all.insert(id, (mesh, Place::World(source.clone(), numbers.flatten().collect())));
                    }
                    None => _ = self.changed_walls.insert(part.node.instance_id_unchecked()),
                }
            }
        }
    }

    /// Whether it still has the right rooms, groups and meshes of the world, now that `added` are in the tree.
    pub fn is_for(&self, found: &Rc<FoundRooms>, root: &Gd<Node3D>, added: &[Gd<Node>]) -> bool {
        let has_new_walls = || {
            let added: FxHashSet<InstanceId> = added.iter().map(Gd::instance_id).collect();
            let is_added =
                found.world.with_body(|body| body.parts().any(|it| added.contains(&it.node.instance_id_unchecked())));
            is_added != Some(false)
        };
        Rc::ptr_eq(&self.found, found)
            && self.group_sizes == group_sizes(root)
            && (added.is_empty() || !has_new_walls())
    }

    /// A mesh that is already known has been given another parent, and is looked at anew.
    pub fn add(&mut self, nodes: &Nodes, added: &[Gd<Node>]) {
        let world = self.found.world.active_node_3d().and_then(|node| node.get_world_3d());
        for node in added.iter().filter_map(|node| node.clone().try_cast::<MeshInstance3D>().ok()) {
            let id = node.instance_id();
            self.all.swap_remove(&id);
            if is_culled(nodes, &node.clone().upcast()) && node.get_world_3d() == world {
                let mesh = CulledMesh::new(node, &mut self.found.occlusions.borrow_mut());
                self.all.insert(id, (mesh, Place::Free(None)));
            }
        }
    }

    fn check_wall(&mut self, index: usize, to_global: DAffine3) {
        let Some((&id, (mesh, Place::World(source, _)))) = self.all.get_index(index) else { return };
        let holds = |check: &WallCheck, _: &[_]| {
            mesh.node.is_instance_valid() && check.holds(&mesh.node, source, &mut self.found.occlusions.borrow_mut())
        };
        match self.found.with_wall_check(&self.found.world, to_global, holds) {
            Some(true) => self.changed_walls.remove(&id),
            _ => self.changed_walls.insert(id),
        };
    }

    /// Reads the next few nodes again. Returns whether the world's walls all hide what is behind them, as far as is known.
    pub fn check_some(&mut self, to_global: DAffine3) -> bool {
        for _ in 0..READ_PER_FRAME.min(self.all.len()) {
            self.next_to_read = (self.next_to_read + 1) % self.all.len();
            self.check_wall(self.next_to_read, to_global);
            let (mesh, _) = &mut self.all[self.next_to_read];
            if mesh.node.is_instance_valid() {
                mesh.read(&mut self.found.occlusions.borrow_mut());
            }
        }
        self.changed_walls.is_empty()
    }

    pub fn show_all(&mut self) {
        self.all.retain(|_, (mesh, place)| {
            mesh.show();
            matches!(place, Place::World(..)) || mesh.node.is_instance_valid()
        });
    }

    pub fn show_only(&mut self, sight: &Sight, to_global: DAffine3) {
        let (found, to_map, step) = (&*self.found, to_global.inverse(), Engine::singleton().get_physics_frames());
        self.is_seen.clear();
        self.is_seen.resize(found.contents.surface_count(), false);
        sight.views.iter().for_each(|seen| found.contents.mark_shown(seen, &mut self.is_seen));
        let is_box_seen = |mesh: &CulledMesh, placement: &mut Option<Box<Placement>>| {
            let source = (to_map * convert::precise_affine(mesh.node.get_global_transform()), mesh.local_box());
            let former = placement.take();
            let current = match former {
                Some(former) if former.source == source && step <= former.settles => former,
                former => Box::new(Placement::new(source, former.as_deref(), step, found)),
            };
            let Placement { rooms, swept, .. } = &**placement.insert(current);
            rooms.as_ref().is_none_or(|rooms| sight.views.iter().any(|seen| seen.shows(rooms, *swept)))
        };
        self.all.retain(|_, (mesh, place)| {
            let is_seen = match place {
                Place::World(_, numbers) => mesh.has_own_box() || numbers.iter().any(|&number| self.is_seen[number]),
                Place::Free(_) if !mesh.node.is_instance_valid() || !mesh.node.is_inside_tree() => return false,
                Place::Free(placement) => !mesh.can_hide() || is_box_seen(mesh, placement),
            };
            if is_seen || mesh.layers & sight.unwalled_layers != 0 {
                mesh.show();
            } else if !mesh.is_hidden() && mesh.can_hide() && mesh.node.is_instance_valid() {
                mesh.read(&mut found.occlusions.borrow_mut());
                mesh.hide();
            }
            true
        });
    }
}
