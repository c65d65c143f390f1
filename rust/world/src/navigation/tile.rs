//! One square of the navigation mesh.

use glam::{DVec3, Vec3};

use super::grid::TILE;
use super::source::{Bin, Source, clipped_to, is_floor};
use super::{BakeError, Grid, Mesh};
use crate::Bounds;

/// Recast keeps a height in 13 bits.
const MAX_LAYERS: f64 = 8000.0;
/// Recast searches a column of cells for each face that it adds. With this many faces over each other, the search
/// costs as much as the rest.
const SEARCH_DEPTH: u64 = 32;
/// The most faces over each other, on average. A tile cannot be cancelled, and takes seconds at this depth.
const MAX_DEPTH: u64 = 160;

/// The input for one tile, in cell space, with the tile's corner at the origin.
pub struct TileFaces {
    /// Three for each triangle, clockwise seen from the front.
    pub corners: Vec<Vec3>,
    /// The box to bake, which includes the border.
    pub min: Vec3,
    pub max: Vec3,
}

pub(super) struct Tile {
    /// A hash of the tile's index, its faces and the parameters.
    pub key: u64,
    /// Identifies the inside of the map that `is_kept` was found for.
    pub interior_key: u64,
    /// X and Z are relative to the tile's corner.
    pub mesh: Mesh,
    /// For each triangle, whether an agent can be there.
    pub is_kept: Vec<bool>,
}

/// What a tile is made from.
pub(super) struct TilePlan<'a> {
    pub index: [i32; 2],
    pub key: u64,
    pub bins: Vec<(&'a Source, &'a Bin)>,
}

impl Tile {
    pub fn kept(&self) -> impl Iterator<Item = [u32; 3]> {
        self.mesh.triangles.iter().zip(&self.is_kept).filter(|(_, is_kept)| **is_kept).map(|(&triangle, _)| triangle)
    }
}

impl<'a> TilePlan<'a> {
    /// Returns `None` for a tile that has no floor.
    pub fn new(index: [i32; 2], bins: Vec<(&'a Source, &'a Bin)>, grid: &Grid) -> Option<Self> {
        let faces = bins.iter().fold(0u64, |sum, (_, bin)| sum.wrapping_add(bin.hash));
        let parts = [grid.key, faces, index[0] as u64, index[1] as u64].map(u64::to_le_bytes);
        let key = xxhash_rust::xxh3::xxh3_64(parts.as_flattened());
        bins.iter().any(|(_, bin)| bin.has_floor).then_some(Self { index, key, bins })
    }

    /// The work of the bake, in cells.
    pub fn cost(&self, grid: &Grid) -> Result<u64, BakeError> {
        let area = (TILE + grid.border() * 2.0).powi(2) as u64;
        let covered: u64 = self.bins.iter().map(|(_, bin)| bin.cells).sum();
        let depth = covered / area;
        if depth > MAX_DEPTH { Err(BakeError::TooDeep) } else { Ok(area + covered + covered * depth / SEARCH_DEPTH) }
    }

    pub fn bake(&self, grid: &Grid, find_floors: impl Fn(&TileFaces) -> Mesh) -> Result<Mesh, BakeError> {
        let around = grid.surroundings(self.index);
        let all = self.bins.iter().flat_map(|(source, bin)| bin.faces.iter().map(|&index| &source.faces[index]));
        let faces: Vec<_> = all.map(|face| clipped_to(face, around)).collect();
        let floors: Bounds = faces.iter().filter(|face| is_floor(face, grid)).flat_map(|it| it.0.clone()).collect();
        if floors.is_empty() {
            return Ok(Mesh::default());
        }
        // All tiles have their layers at the same heights.
        let bottom = ((floors.min.y / grid.cell_height).floor() - 1.0) * grid.cell_height;
        let top = floors.max.y + grid.height + grid.cell_height * 2.0;
        if top - bottom > MAX_LAYERS * grid.cell_height {
            return Err(BakeError::TooTall);
        }
        let origin = Grid::origin(self.index).with_y(bottom);
        let local = |point: DVec3| (point - origin).as_vec3();
        let corners = faces.iter().flat_map(|face| face.triangles()).flatten().map(local).collect();
        let (min, max) = (local(around.min.with_y(bottom)), local(around.max.with_y(top)));
        let mut mesh = find_floors(&TileFaces { corners, min, max });
        // Recast puts its mesh one layer above the cells that it has found.
        mesh.vertices.iter_mut().for_each(|vertex| vertex.y += (bottom - grid.cell_height) as f32);
        Ok(Some(mesh).filter(Mesh::is_valid_tile).unwrap_or_default())
    }
}

impl Mesh {
    pub(super) fn is_valid_tile(&self) -> bool {
        let is_in_tile = |coordinate: f32| (-1.0..=TILE as f32 + 1.0).contains(&coordinate);
        self.vertices.iter().all(|vertex| is_in_tile(vertex.x) && is_in_tile(vertex.z) && vertex.y.abs() < 1e7)
            && self.triangles.as_flattened().iter().all(|&index| (index as usize) < self.vertices.len())
    }

    pub(super) fn corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|index| self.vertices[index as usize].as_dvec3())
    }
}
