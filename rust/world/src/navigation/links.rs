//! Puts the ends of links on the mesh. Godot connects an end only if it is very near.

use glam::{DVec3, Vec3, Vec3Swizzles};

use super::grid::TILE;
use super::source::clipped_to;
use super::{Grid, Mesh};
use crate::sheet::area_vector;
use crate::tree::BoundsTree;
use crate::{Bounds, Winding};

/// Of two floors that are equally near the middle of an end, the higher wins by this much for each metre.
const HEIGHT_WEIGHT: f64 = 0.25;

/// Where an agent's feet may be at one end of a link, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkEnd {
    /// On the floor that is at most the agent's height below this point.
    Point(Vec3),
    /// Holds the lowest and the highest corner.
    Box([Vec3; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub start: Vec3,
    pub end: Vec3,
}

/// Returns the point of a floor that is nearest to `target`, seen from above.
fn nearest_on(floor: &Winding, target: DVec3) -> Option<DVec3> {
    let edges = || floor.0.iter().copied().zip(floor.0.iter().copied().cycle().skip(1));
    let normal: DVec3 = floor.triangles().map(area_vector).sum();
    if normal.y > 0.0 && edges().all(|(from, to)| area_vector([from, to, target]).y >= 0.0) {
        return Some(target + DVec3::Y * ((floor.0[0] - target).dot(normal) / normal.y));
    }
    let on_edge = |(from, to): (DVec3, DVec3)| {
        let along = (to - from).xz();
        from.lerp(to, ((target - from).xz().dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0))
    };
    let distance = |point: &DVec3| point.xz().distance_squared(target.xz());
    edges().map(on_edge).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

fn place_end(end: LinkEnd, mesh: &Mesh, tree: &BoundsTree, grid: &Grid) -> Option<Vec3> {
    let [min, max] = match end {
        LinkEnd::Point(point) => [point - Vec3::Y * (grid.height * grid.cell_size) as f32, point],
        LinkEnd::Box(corners) => corners,
    };
    // The mesh stops short of each wall and ledge by the agent's radius, and by up to two cells more.
    let margin = DVec3::splat(grid.radius + 2.0).with_y(grid.max_climb + grid.cell_height) * grid.cell_size;
    let reach = Bounds { min: min.as_dvec3() - margin, max: max.as_dvec3() + margin };
    let target = reach.centre().with_y(max.y.into());
    // A box as wide as the map would make each link search the whole mesh.
    let most = DVec3::splat(TILE * grid.cell_size).with_y(f64::INFINITY);
    let reach = Bounds { min: reach.min.max(target - most), max: reach.max.min(target + most) };
    let floor = |index: usize| clipped_to(&Winding(mesh.corners(mesh.triangles[index]).into_iter().collect()), reach);
    let cost = |point: &DVec3| point.xz().distance(target.xz()) + (point.y - target.y).abs() * HEIGHT_WEIGHT;
    let points = tree.touching(reach).filter_map(|index| nearest_on(&floor(index), target));
    points.min_by(|a, b| cost(a).total_cmp(&cost(b))).map(|point| point.as_vec3())
}

/// `mesh` is in metres.
pub(super) fn place(links: &[[LinkEnd; 2]], mesh: &Mesh, grid: &Grid) -> Vec<Option<Link>> {
    if links.is_empty() {
        return Vec::new();
    }
    let tree = BoundsTree::new(mesh.triangles.iter().map(|&it| mesh.corners(it).into_iter().collect()).enumerate());
    let link = |ends: &[LinkEnd; 2]| {
        let [start, end] = ends.map(|end| place_end(end, mesh, &tree, grid));
        Some(Link { start: start?, end: end? }).filter(|link| link.start != link.end)
    };
    links.iter().map(link).collect()
}
