use glam::{DAffine3, DVec2, DVec3};

use crate::{Comments, State, TextureName};

/// Quadratic Bézier surfaces, one for each 3x3 block of control points.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    pub texture: TextureName,
    /// Both odd, and at least 3.
    pub size: [usize; 2],
    /// Point (i, j) is at `i * size[1] + j`.
    pub points: Vec<PatchPoint>,
    /// patchDef3: the steps across each block, whatever its curvature.
    pub subdivisions: Option<[u32; 2]>,
    pub state: State,
    pub comments: Comments,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PatchPoint {
    pub position: DVec3,
    /// In repeats.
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
        // A mirror would turn it inside out.
        if transform.matrix3.determinant() < 0.0 {
            self.points.chunks_mut(self.size[1].max(1)).for_each(<[_]>::reverse);
        }
    }
}

/// A grid of points pushed off a four-sided face.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Displacement {
    /// 2 to 4.
    pub power: u8,
    /// Near the corner where row 0 and column 0 meet.
    pub start: DVec3,
    /// Along the face's normal.
    pub elevation: f64,
    /// From the flat grid, row by row. Empty stands for all zeros.
    pub offsets: Vec<DVec3>,
    /// 0 to 255, the blend to the second texture. Empty stands for all zeros.
    pub alphas: Vec<f64>,
}

impl Displacement {
    /// Points along one side.
    pub fn side(&self) -> usize {
        (1 << self.power.min(4)) + 1
    }

    pub(crate) fn transform(&mut self, transform: &DAffine3) {
        self.start = transform.transform_point3(self.start);
        self.elevation *= transform.matrix3.x_axis.length();
        for offset in &mut self.offsets {
            *offset = transform.transform_vector3(*offset);
        }
        // The face's corners now run the other way from `start`, which makes rows of the columns.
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
