//! Joins tiles into one mesh. Godot connects two triangles only if they share both ends of an edge, and two tiles
//! seldom have the same vertices on the line between them.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::grid::TILE;
use super::tile::Tile;
use super::{Grid, Mesh};

/// Cells. A vertex this near the side of its tile is on it.
const ON_SIDE: f32 = 0.01;

struct Stitcher {
    vertices: Vec<Vec3>,
    /// The vertices on the sides of tiles, by their X and Z. Each floor of the level has its own.
    on_sides: FxHashMap<[i32; 2], Vec<u32>>,
    /// Two vertices that differ by no more than this in height are on the same floor.
    tolerance: f32,
}

fn is_on_side(coordinate: f32) -> bool {
    (coordinate - (coordinate / TILE as f32).round() * TILE as f32).abs() <= ON_SIDE
}

impl Stitcher {
    fn find(&self, point: Vec3) -> Option<u32> {
        let gap = |index: &u32| (self.vertices[*index as usize].y - point.y).abs();
        let column = self.on_sides.get(&[point.x.round() as i32, point.z.round() as i32])?;
        column.iter().copied().filter(|it| gap(it) <= self.tolerance).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// A vertex on a side moves to the nearest corner of a cell, and is merged with any that is already there.
    fn add(&mut self, mut vertex: Vec3) -> u32 {
        let index = self.vertices.len() as u32;
        if is_on_side(vertex.x) || is_on_side(vertex.z) {
            vertex = vertex.round().with_y(vertex.y);
            if let Some(known) = self.find(vertex) {
                return known;
            }
            self.on_sides.entry([vertex.x as i32, vertex.z as i32]).or_default().push(index);
        }
        self.vertices.push(vertex);
        index
    }

    /// Returns the first vertex that lies within an edge along the side of a tile.
    fn vertex_within(&self, ends: [u32; 2]) -> Option<u32> {
        let [from, to] = ends.map(|index| self.vertices[index as usize]);
        let is_along = |axis: usize| from[axis] == to[axis] && is_on_side(from[axis]);
        let cells = if is_along(0) || is_along(2) { (to - from).with_y(0.0).abs().max_element() } else { 0.0 };
        (1..cells as u32).find_map(|step| self.find(from.lerp(to, step as f32 / cells)))
    }

    /// Adds a triangle, cut at each vertex that lies within one of its edges.
    fn split(&self, triangle: [u32; 3], triangles: &mut Vec<[u32; 3]>) {
        let mut waiting = vec![triangle];
        while let Some([a, b, c]) = waiting.pop() {
            let [from, middle, to] = [a, b, c].map(|index| self.vertices[index as usize]);
            let is_in_line = |axis: usize| from[axis] == middle[axis] && middle[axis] == to[axis];
            if a == b || b == c || c == a || [0, 2].into_iter().any(|axis| is_in_line(axis) && is_on_side(to[axis])) {
                continue;
            }
            let mut turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
            match turns.find_map(|[a, b, c]| self.vertex_within([a, b]).map(|within| (a, within, b, c))) {
                Some((a, within, b, c)) => waiting.extend([[a, within, c], [within, b, c]]),
                None => triangles.push([a, b, c]),
            }
        }
    }
}

/// Recast now and then lays a triangle over another, and Godot warns of an edge that has three.
fn remove_overlaps(triangles: &mut Vec<[u32; 3]>) {
    let mut uses: FxHashMap<[u32; 2], u8> = FxHashMap::default();
    triangles.retain(|&[a, b, c]| {
        let edges = [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)]);
        let fits = edges.iter().all(|edge| uses.get(edge).is_none_or(|&count| count < 2));
        edges.into_iter().filter(|_| fits).for_each(|edge| *uses.entry(edge).or_default() += 1);
        fits
    });
}

/// Returns the kept triangles of all the tiles, in cell space.
pub(super) fn join<'a>(tiles: impl Iterator<Item = ([i32; 2], &'a Arc<Tile>)>, grid: &Grid) -> Mesh {
    // The agent's radius keeps the mesh away from every ledge, so floors that meet at a side are connected.
    let step = grid.max_climb + grid.cell_height * 0.5;
    let tolerance = if grid.radius > 0.0 { step.max(grid.height * 0.5) } else { step } as f32;
    let mut stitcher = Stitcher { vertices: Vec::new(), on_sides: FxHashMap::default(), tolerance };
    let mut whole = Vec::new();
    for (index, tile) in tiles {
        let (origin, mut added) = (Grid::origin(index).as_vec3(), vec![None; tile.mesh.vertices.len()]);
        let mut add =
            |at: u32| *added[at as usize].get_or_insert_with(|| stitcher.add(origin + tile.mesh.vertices[at as usize]));
        whole.extend(tile.kept().map(|triangle| triangle.map(&mut add)));
    }
    let mut triangles = Vec::with_capacity(whole.len());
    whole.into_iter().for_each(|triangle| stitcher.split(triangle, &mut triangles));
    remove_overlaps(&mut triangles);
    Mesh { vertices: stitcher.vertices, triangles }
}
