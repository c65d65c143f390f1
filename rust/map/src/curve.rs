use glam::{DAffine3, DVec2, DVec3};

use crate::{Comments, State, TextureName};

/// Quadratic Bézier surfaces, one for each 3x3 block of control points.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    pub texture: TextureName,
    /// The number of control points along each side. Both are odd, and at least 3.
    pub size: [usize; 2],
    /// Point (i, j) is at `i * size[1] + j`.
    pub points: Vec<PatchPoint>,
    /// The fixed number of steps across each block of a `patchDef3`, whatever its curvature.
    pub subdivisions: Option<[u32; 2]>,
    pub state: State,
    pub comments: Comments,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PatchPoint {
    pub position: DVec3,
    /// The unit is one repeat of the texture.
    pub uv: DVec2,
}

impl Patch {
    pub fn check_size(size: [usize; 2]) -> Result<(), String> {
        for side in size {
            crate::limits::check(side, crate::limits::PATCH_SIDE, "points along a patch")?;
        }
        if size.iter().any(|&side| side < 3 || side % 2 == 0) {
            return Err(format!("a patch is {} by {} points, and both must be odd and at least 3", size[0], size[1]));
        }
        Ok(())
    }

    pub fn is_well_formed(&self) -> bool {
        Self::check_size(self.size).is_ok() && self.points.len() == self.size[0] * self.size[1]
    }

    pub fn transform(&mut self, transform: &DAffine3) {
        for point in &mut self.points {
            point.position = transform.transform_point3(point.position);
        }
        // Mirroring would turn the patch inside out.
        if transform.matrix3.determinant() < 0.0 {
            self.points.chunks_mut(self.size[1].max(1)).for_each(<[_]>::reverse);
        }
    }
}

/// A grid of points that are offset from a four-sided face.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Displacement {
    /// From 2 to 4. The grid has 2 to this power cells along each side.
    pub power: u8,
    /// A point near the corner where row 0 and column 0 meet.
    pub start: DVec3,
    /// Map units along the face's normal, added to every point.
    pub elevation: f64,
    /// Each point's offset from the flat grid, row by row. An empty list means that all are zero.
    pub offsets: Vec<DVec3>,
    /// Each point's blend to the second texture, from 0 to 255. An empty list means that all are zero.
    pub alphas: Vec<f64>,
}

impl Displacement {
    /// Returns the number of points along one side.
    pub fn side(&self) -> usize {
        (1 << self.power.min(4)) + 1
    }

    pub(crate) fn transform(&mut self, transform: &DAffine3) {
        self.start = transform.transform_point3(self.start);
        self.elevation *= transform.matrix3.x_axis.length();
        for offset in &mut self.offsets {
            *offset = transform.transform_vector3(*offset);
        }
        // Mirroring reverses the order of the face's corners, which swaps rows and columns.
        if transform.matrix3.determinant() < 0.0 {
            let side = self.side();
            transpose(&mut self.offsets, side);
            transpose(&mut self.alphas, side);
        }
    }
}

fn transpose<T>(grid: &mut [T], side: usize) {
    if grid.len() == side * side {
        (0..side).for_each(|row| (0..row).for_each(|column| grid.swap(row * side + column, column * side + row)));
    }
}
