//! The parameters of a game's `NavigationMesh`, as plain values that any thread may use.

use godot::classes::NavigationMesh;
use godot::classes::navigation_mesh::SamplePartitionType;
use godot::prelude::*;
use hammerite_world::navigation::{Agent, Grid};

use crate::engine::convert;

#[derive(Clone)]
pub struct NavigationSettings {
    /// The error names a parameter that cannot be used.
    pub grid: Result<Grid, String>,
    pub recast: RecastOptions,
    /// Agents are stopped by what is solid on these physics layers.
    pub collision_mask: u32,
}

/// The parameters that are only passed on to Godot's baker. Lengths are in cells.
#[derive(Clone, Copy, Debug)]
pub struct RecastOptions {
    max_slope: f32,
    partition: SamplePartitionType,
    region_min_size: f32,
    region_merge_size: f32,
    edge_max_length: f32,
    edge_max_error: f32,
    vertices_per_polygon: f32,
    detail_sample_distance: f32,
    detail_sample_max_error: f32,
    filters_low_hanging_obstacles: bool,
    filters_ledge_spans: bool,
    filters_low_height_spans: bool,
}

impl NavigationSettings {
    pub fn new(mesh: &Gd<NavigationMesh>, player_clip_layer: u32) -> Self {
        let (collision_mask, limits) = (mesh.get_collision_mask(), mesh.get_filter_baking_aabb());
        let corners =
            [limits.position, limits.end()].map(|it| convert::vec3(it + mesh.get_filter_baking_aabb_offset()));
        let agent = Agent {
            cell_size: mesh.get_cell_size(),
            cell_height: mesh.get_cell_height(),
            height: mesh.get_agent_height(),
            radius: mesh.get_agent_radius(),
            max_climb: mesh.get_agent_max_climb(),
            max_slope: mesh.get_agent_max_slope(),
            is_stopped_by_player_clip: player_clip_layer & collision_mask != 0,
            limits: (limits.has_volume() && corners.iter().all(|it| it.is_finite())).then_some(corners),
        };
        // Godot warns of each value that it has to round.
        let recast = RecastOptions {
            max_slope: agent.max_slope,
            partition: mesh.get_sample_partition_type(),
            region_min_size: mesh.get_region_min_size().round(),
            region_merge_size: mesh.get_region_merge_size().round(),
            edge_max_length: (mesh.get_edge_max_length() / agent.cell_size).floor(),
            edge_max_error: mesh.get_edge_max_error(),
            vertices_per_polygon: mesh.get_vertices_per_polygon().floor(),
            detail_sample_distance: mesh.get_detail_sample_distance().max(1.0),
            detail_sample_max_error: mesh.get_detail_sample_max_error(),
            filters_low_hanging_obstacles: mesh.get_filter_low_hanging_obstacles(),
            filters_ledge_spans: mesh.get_filter_ledge_spans(),
            filters_low_height_spans: mesh.get_filter_walkable_low_height_spans(),
        };
        Self { grid: Grid::new(agent, format!("{recast:?}")), recast, collision_mask }
    }
}

impl RecastOptions {
    /// Returns an empty mesh that bakes a tile in cell space.
    pub fn new_mesh(&self, grid: &Grid) -> Gd<NavigationMesh> {
        /// Godot rounds the height up to whole cells and the climb down, and must not go a cell further.
        const SLACK: f64 = 1e-6;
        let mut mesh = NavigationMesh::new_gd();
        mesh.set_cell_size(1.0);
        mesh.set_cell_height(grid.cell_height as f32);
        mesh.set_border_size(grid.border() as f32);
        mesh.set_agent_height((grid.height * (1.0 - SLACK)) as f32);
        mesh.set_agent_radius(grid.radius as f32);
        mesh.set_agent_max_climb((grid.max_climb * (1.0 + SLACK)) as f32);
        mesh.set_agent_max_slope(self.max_slope);
        mesh.set_sample_partition_type(self.partition);
        mesh.set_region_min_size(self.region_min_size);
        mesh.set_region_merge_size(self.region_merge_size);
        mesh.set_edge_max_length(self.edge_max_length);
        mesh.set_edge_max_error(self.edge_max_error);
        mesh.set_vertices_per_polygon(self.vertices_per_polygon);
        mesh.set_detail_sample_distance(self.detail_sample_distance);
        mesh.set_detail_sample_max_error(self.detail_sample_max_error);
        mesh.set_filter_low_hanging_obstacles(self.filters_low_hanging_obstacles);
        mesh.set_filter_ledge_spans(self.filters_ledge_spans);
        mesh.set_filter_walkable_low_height_spans(self.filters_low_height_spans);
        mesh
    }
}
