//! Turns brush sides into triangles. Covered parts are clipped away, and the remaining pieces are merged within each
//! chunk. Then corners are welded and T-junctions are fixed, including those between chunks.

mod csg;
mod cut;
mod merge;
mod points;
mod smooth;
mod stitch;
mod triangulate;
mod visibility;

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, IVec3};
use hammerite_map::{Mapping, Plane};

pub(crate) use self::csg::{BrushCsg, TOUCHING};
pub(crate) use self::cut::{ClippedBrush, Piece};
pub(crate) use self::merge::MergedChunk;
pub(crate) use self::smooth::Smoothing;
pub(crate) use self::stitch::{restitch, stitch};
pub(crate) use self::visibility::VisibleFaces;
use crate::curves::Curved;
use crate::{FaceLighting, SurfaceKey};

/// Lattice steps in one map unit. Corners are rounded to this integer lattice so that they can be compared exactly.
const LATTICE: f64 = 1024.0;
/// Corners within this many lattice steps are welded, and a corner this close to an edge is on it.
const NEAR: i32 = 24;

fn to_lattice(point: DVec3) -> IVec3 {
    // The offset makes the cast round down. `round` would be a library call on baseline x86-64.
    const SHIFT: i64 = 1 << 32;
    ((point * LATTICE + (SHIFT as f64 + 0.5)).as_i64vec3() - SHIFT).as_ivec3()
}

fn from_lattice(point: IVec3) -> DVec3 {
    point.as_dvec3() / LATTICE
}

/// The drawn geometry of one chunk, in map space.
#[derive(Default, PartialEq)]
pub struct Faces {
    pub(crate) facets: Vec<Facet>,
    pub(crate) points: Vec<DVec3>,
    pub(crate) normals: Vec<DVec3>,
    /// Clockwise triangles. The indices are relative to the facet's first point.
    pub(crate) triangles: Vec<[u32; 3]>,
    /// The true corners of each polygon, as indices relative to the facet's first point.
    pub(crate) corners: Vec<u32>,
    /// For each convex polygon, where its triangles and its corners end.
    pub(crate) polygon_ends: Vec<[u32; 2]>,
    pub(crate) curves: Vec<(SurfaceKey, Arc<Curved>)>,
}

impl Faces {
    /// Ends a polygon whose triangles have just been added. A polygon with no triangles is dropped.
    fn end_polygon(&mut self, corners: impl Iterator<Item = u32>) {
        if self.triangles.len() as u32 > self.polygon_ends.last().map_or(0, |ends| ends[0]) {
            self.corners.extend(corners);
            self.polygon_ends.push([self.triangles.len() as u32, self.corners.len() as u32]);
        }
    }
}

/// Coplanar triangles that have the same material and alignment, and share their vertices.
#[derive(PartialEq)]
pub(crate) struct Facet {
    /// The index into its chunk's merged groups.
    pub group: usize,
    pub surface_key: SurfaceKey,
    pub lighting: FaceLighting,
    pub plane: Plane,
    pub mapping: Mapping,
    pub points: Range<usize>,
    /// One for each point, or none if it is shaded flat.
    pub normals: Range<usize>,
    pub triangles: Range<usize>,
}
