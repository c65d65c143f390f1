//! Recast sees only faces, so it finds floors inside solids and on the roof of a sealed map. This module removes them.

use disjoint::DisjointSet;
use glam::DVec3;

use super::source::Source;
use super::tile::TilePlan;
use super::{Grid, Mesh};
use crate::flood::Interior;
use crate::sheet::area_vector;

/// An island is judged by this many of its largest triangles. One could mislead, since the mesh cuts corners.
const SAMPLES: usize = 7;

/// Returns the island of each triangle. Triangles that share a vertex are in one island.
fn find_islands(mesh: &Mesh) -> Vec<usize> {
    let mut sets = DisjointSet::with_len(mesh.vertices.len());
    for [a, b, c] in mesh.triangles.iter().map(|triangle| triangle.map(|vertex| vertex as usize)) {
        sets.join(a, b);
        sets.join(a, c);
    }
    mesh.triangles.iter().map(|triangle| sets.root_of(triangle[0] as usize)).collect()
}

/// Returns, for each of a tile's triangles, whether an agent can be there.
pub(super) fn find_kept(
    mesh: &Mesh,
    plan: &TilePlan,
    world: &Source,
    interior: Option<&Interior>,
    grid: &Grid,
) -> Vec<bool> {
    let is_open = |triangle: usize| {
        let centre = mesh.corners(mesh.triangles[triangle]).iter().sum::<DVec3>() / 3.0;
        // The small offsets keep the point off the seams between faces.
        let waist = Grid::origin(plan.index) + centre + DVec3::new(0.013, grid.height * 0.45, 0.029);
        interior.is_none_or(|interior| interior.contains(world.to_shape.transform_point3(waist)))
            && !plan.bins.iter().any(|(source, bin)| source.contains(waist, bin, grid))
    };
    let islands = find_islands(mesh);
    let areas: Vec<f64> = mesh.triangles.iter().map(|&it| area_vector(mesh.corners(it)).y.abs()).collect();
    let mut order: Vec<usize> = (0..islands.len()).collect();
    order.sort_by(|&a, &b| islands[a].cmp(&islands[b]).then(areas[b].total_cmp(&areas[a])));
    let mut is_kept = vec![false; islands.len()];
    for island in order.chunk_by(|&a, &b| islands[a] == islands[b]) {
        let votes = island.iter().take(SAMPLES).map(|&it| if is_open(it) { areas[it] } else { -areas[it] });
        if votes.sum::<f64>() > 0.0 {
            island.iter().for_each(|&triangle| is_kept[triangle] = true);
        }
    }
    is_kept
}
