//! The nodes that give the navigation server a level's mesh and links, and the wait until it has taken them in.

use godot::classes::node::InternalMode;
use godot::classes::{NavigationLink3D, NavigationMesh, NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;
use hammerite_world::navigation::{Grid, Link};

use super::hooks::LinkRequest;
use crate::engine::convert::{self, active};
use crate::engine::script::name;

/// The server builds a region on one thread and then its map on another, and says only when each build has ended.
#[derive(Clone, Copy)]
enum Wait {
    /// Holds the region's iteration from before the change.
    Region(Option<i64>),
    /// The first build of the map to end may have begun before the region was ready, so the wait is for two.
    Map { iteration: u32, builds_left: u8 },
}

pub struct Region {
    node: Gd<NavigationRegion3D>,
    links: Vec<(LinkRequest, Link, Gd<NavigationLink3D>)>,
    wait: Option<Wait>,
}

/// Godot 4.4 does not count them, and builds its regions with their map.
fn region_iteration(region: Rid) -> Option<i64> {
    let (mut server, method) = (NavigationServer3D::singleton(), name!(c"region_get_iteration_id"));
    server.has_method(method).then(|| server.call(method, &[region.to_variant()]).try_to().ok())?
}

/// Makes the server build `map` again, though nothing in it has changed.
fn request_build(map: Rid) {
    let mut server = NavigationServer3D::singleton();
    let link = server.link_create();
    server.link_set_map(link, map);
    server.free_rid(link);
}

/// Godot complains of a mesh whose cells differ from its map's, because the map merges vertices that share a cell.
/// The mesh claims the map's cells, and the map is made to merge finely enough for the true ones.
fn fit_to_map(mesh: &mut Gd<NavigationMesh>, map: Rid, grid: &Grid) {
    let mut server = NavigationServer3D::singleton();
    let (size, height) = (server.map_get_cell_size(map), server.map_get_cell_height(map));
    mesh.set_cell_size(size);
    mesh.set_cell_height(height);
    let scale = (grid.cell_size as f32 / size).min((grid.cell_size * grid.cell_height) as f32 / height) / 2.0;
    if scale < server.map_get_merge_rasterizer_cell_scale(map) {
        server.map_set_merge_rasterizer_cell_scale(map, scale);
    }
}

fn new_link(request: &LinkRequest, link: Link) -> Gd<NavigationLink3D> {
    let mut node = NavigationLink3D::new_alloc();
    node.set_start_position(convert::vector(link.start));
    node.set_end_position(convert::vector(link.end));
    node.set_bidirectional(request.is_bidirectional);
    node.set_travel_cost(request.travel_cost);
    node.set_navigation_layers(request.navigation_layers);
    if let Ok(entity) = Gd::<Node>::try_from_instance_id(request.owner) {
        node.set_meta(name!(c"entity"), &entity.to_variant());
    }
    node
}

impl Region {
    /// The node is an internal child of `root`, since it is not part of the map.
    pub fn new(root: &mut Gd<Node3D>) -> Self {
        let mut node = NavigationRegion3D::new_alloc();
        node.set_name("Navigation");
        // The search for near edges takes quadratic time, and finds nothing within one region.
        node.set_use_edge_connections(false);
        root.add_child_ex(&node).internal(InternalMode::BACK).done();
        Self { node, links: Vec::new(), wait: None }
    }

    /// Returns `None` if the game has freed it.
    pub fn node(&self) -> Option<Gd<NavigationRegion3D>> {
        active(&self.node)
    }

    pub fn is_waiting(&self) -> bool {
        self.wait.is_some()
    }

    pub fn show(
        &mut self,
        mut mesh: Gd<NavigationMesh>,
        links: impl Iterator<Item = (LinkRequest, Link)>,
        grid: &Grid,
    ) {
        let Some(mut node) = self.node() else { return };
        let map = node.get_navigation_map();
        if map.is_valid() {
            fit_to_map(&mut mesh, map, grid);
        }
        self.wait = Some(Wait::Region(region_iteration(node.get_rid())));
        node.set_navigation_mesh(&mesh);

        // A link that has not changed keeps its node, which an agent's path may refer to.
        let mut former = std::mem::take(&mut self.links);
        for (request, link) in links {
            let same = former.iter().position(|it| (it.0, it.1) == (request, link) && active(&it.2).is_some());
            self.links
                .push(same.map_or_else(|| (request, link, new_link(&request, link)), |at| former.swap_remove(at)));
        }
        for mut link in former.iter().filter_map(|(.., link)| active(link)) {
            link.set_enabled(false);
            link.queue_free();
        }
        for link in self.links.iter().filter_map(|(.., link)| active(link)).filter(|it| it.get_parent().is_none()) {
            // The game may have put the region on a map of its own.
            if node.is_inside_tree() && node.get_world_3d().is_some_and(|world| world.get_navigation_map() != map) {
                link.clone().set_navigation_map(map);
            }
            node.add_child(&link);
        }
    }

    /// Call it in each frame. It returns true once, when the server begins to find paths on the last mesh.
    pub fn has_become_ready(&mut self) -> bool {
        let Some((node, wait)) = self.node().filter(|node| node.is_inside_tree()).zip(self.wait) else { return false };
        let map = node.get_navigation_map();
        let now = NavigationServer3D::singleton().map_get_iteration_id(map);
        let builds_left = match wait {
            Wait::Region(before) if before.is_some() && before == region_iteration(node.get_rid()) => return false,
            Wait::Region(_) => 2,
            Wait::Map { iteration, .. } if iteration == now => return false,
            Wait::Map { builds_left, .. } => builds_left - 1,
        };
        self.wait = (builds_left > 0).then_some(Wait::Map { iteration: now, builds_left });
        if self.is_waiting() {
            request_build(map);
        }
        !self.is_waiting()
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        // The next level's mesh may be on the map before these nodes are freed.
        for mut link in self.links.iter().filter_map(|(.., link)| active(link)) {
            link.set_enabled(false);
        }
        if let Some(mut node) = self.node() {
            node.set_enabled(false);
            node.set_name(&format!("retired_{}", self.node.instance_id()));
            node.queue_free();
        }
    }
}
