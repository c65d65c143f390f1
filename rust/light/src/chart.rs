//! A chart is a face unwrapped onto a grid of luxels. Coplanar faces share one grid, so their light has no seam.

use glam::{DVec2, DVec3, I64Vec2, I64Vec3, UVec2, Vec2};
use hammerite_map::Plane;
use hammerite_world::{DrawnFace, FaceShape};
use smallvec::SmallVec;

use crate::chart_light::Site;
use crate::stored::hash;

/// Luxels on each side that only Godot's bicubic filter reads.
pub const BORDER: u32 = 1;
/// Charts are clamped to this many luxels across, so that their area cannot overflow. A chart this wide is never baked.
const MAX_WIDTH: f64 = 1e6;

pub struct Chart {
    /// A hash of the face's shape and position, so that the face finds its light again after an edit elsewhere.
    pub key: u64,
    pub size: UVec2,
    /// The coordinates of each of the face's points. The centres of luxels are at whole numbers.
    pub coords: SmallVec<[Vec2; 6]>,
    pub grid: Option<Grid>,
}

/// Where a flat chart lies.
#[derive(Clone, Copy)]
pub struct Grid {
    /// Coplanar charts whose luxels have the same size have equal keys.
    pub plane_key: u64,
    pub normal: DVec3,
    /// The coordinates of the chart's first luxel in the grid of the whole plane.
    pub first: I64Vec2,
    /// That luxel's centre, and the steps to the next, in map space.
    pub corner: DVec3,
    pub steps: [DVec3; 2],
}

/// Quantises a vector. The odd offset keeps round numbers away from the rounding boundaries.
pub fn rounded(value: DVec3, steps: f64) -> I64Vec3 {
    (value * steps + 0.37).floor().as_i64vec3()
}

impl Chart {
    /// `luxel` is in map units. A saved bake whose keys no longer match is baked again, so a change to
    /// the coordinates needs a change to the key.
    pub fn new(drawn_face: &DrawnFace, luxel: f64) -> Self {
        let scale = drawn_face.lighting.luxel_scale();
        let luxel = luxel * scale;
        let (coords, grid, key) = match drawn_face.shape {
            FaceShape::Flat { plane, corners } => {
                let (coords, grid) = project(drawn_face, plane, corners, luxel);
                (coords, Some(grid), key(&drawn_face.points[..corners], plane.normal))
            }
            FaceShape::Curved { columns } => {
                (unroll(&drawn_face.points, columns, luxel), None, key(&drawn_face.points, drawn_face.normals[0]))
            }
        };
        Self::sized(if scale == 1.0 { key } else { hash(&(key, scale)) }, coords, grid)
    }

    /// Makes the chart of a part of a prop.
    pub fn of_coords(key: u64, coords: &[Vec2]) -> Self {
        Self::sized(key, coords.iter().map(|it| it.as_dvec2()).collect(), None)
    }

    fn sized(key: u64, coords: SmallVec<[DVec2; 6]>, grid: Option<Grid>) -> Self {
        let last = coords.iter().copied().fold(DVec2::ZERO, DVec2::max).min(DVec2::splat(MAX_WIDTH));
        // A point on an edge may stray a little from it, and must not add a row.
        let size = (last - 0.01).ceil().as_uvec2() + 1 + BORDER;
        Self {
            key,
            size: size.max(UVec2::splat(2 + 2 * BORDER)),
            coords: coords.into_iter().map(DVec2::as_vec2).collect(),
            grid,
        }
    }

    pub fn site(&self) -> Option<Site> {
        self.grid.map(|grid| Site { plane: grid.plane_key, first: grid.first.as_ivec2() })
    }

    pub fn area(&self) -> u64 {
        self.size.as_u64vec2().element_product()
    }
}

/// The hash does not depend on which point comes first.
fn key(points: &[DVec3], normal: DVec3) -> u64 {
    let hash = |point: I64Vec3| xxhash_rust::xxh3::xxh3_64(point.to_array().map(i64::to_le_bytes).as_flattened());
    points
        .iter()
        .map(|&point| hash(rounded(point, 16.0)))
        .fold(hash(rounded(normal, 4.0)).rotate_left(7), u64::wrapping_add)
}

fn project(drawn_face: &DrawnFace, plane: Plane, corners: usize, luxel: f64) -> (SmallVec<[DVec2; 6]>, Grid) {
    let plane_key = (rounded(plane.normal, 1e5), rounded(DVec3::splat(plane.distance), 64.0).x);
    let (right, up) = Plane { normal: plane_key.0.as_dvec3().normalize_or(DVec3::Z), distance: 0.0 }.axes();
    // Walls mostly stand on multiples of the luxel's size, so the centres go between those.
    let coord = |point: &DVec3| DVec2::new(right.dot(*point), up.dot(*point)) / luxel - 0.5;
    let least = drawn_face.points[..corners.max(1)].iter().map(coord).fold(DVec2::INFINITY, DVec2::min);
    let first = (least + 0.01).floor() - f64::from(BORDER);
    let on_plane = |way: DVec3| way - plane.normal * plane.normal.dot(way);
    let corner = on_plane((right * (first.x + 0.5) + up * (first.y + 0.5)) * luxel) + plane.normal * plane.distance;
    // The grid's axes are those of the rounded normal, which matters far from the origin.
    let miss = first - coord(&corner);
    let steps = [right, up].map(|axis| on_plane(axis) * luxel);
    let (I64Vec3 { x, y, z }, distance) = plane_key;
    let key_bytes = [x, y, z, distance, luxel.to_bits() as i64].map(i64::to_le_bytes);
    let grid = Grid {
        plane_key: xxhash_rust::xxh3::xxh3_64(key_bytes.as_flattened()),
        normal: plane.normal,
        first: first.as_i64vec2(),
        corner: corner + steps[0] * miss.x + steps[1] * miss.y,
        steps,
    };
    (drawn_face.points.iter().map(|point| coord(point) - first).collect(), grid)
}

/// Unwraps a curve. Each row and column is as wide as its widest part, and the edges fall on luxel centres.
fn unroll(points: &[DVec3], columns: usize, luxel: f64) -> SmallVec<[DVec2; 6]> {
    let rows = points.len() / columns;
    let along = |count: usize, stride: usize, lines: usize, line_stride: usize| {
        let mut offsets = vec![0.0; count];
        for at in 1..count {
            let step = |line: usize| {
                points[line * line_stride + at * stride].distance(points[line * line_stride + (at - 1) * stride])
            };
            offsets[at] = offsets[at - 1] + (0..lines).map(step).fold(1e-6, f64::max);
        }
        let (length, border) = (offsets[count - 1], f64::from(BORDER));
        offsets.into_iter().map(|coord| coord / length * (length / luxel).ceil() + border).collect::<Vec<f64>>()
    };
    let (across, down) = (along(columns, 1, rows, columns), along(rows, columns, columns, 1));
    (0..points.len()).map(|point| DVec2::new(across[point % columns], down[point / columns])).collect()
}
