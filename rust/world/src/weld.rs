use glam::{DVec3, I64Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Map units. Corners of different brushes this near are the same corner.
pub const SAME_POINT: f64 = 0.02;

/// Gives points that are near each other the same index.
pub struct Welder {
    distance: f64,
    cells: FxHashMap<I64Vec3, SmallVec<[u32; 4]>>,
    pub points: Vec<DVec3>,
}

impl Welder {
    pub fn new(distance: f64) -> Self {
        Self { distance: distance.max(1e-6), cells: FxHashMap::default(), points: Vec::new() }
    }

    /// Cells are wider than the distance, so that most points need look in only one.
    fn cell(&self, point: DVec3) -> I64Vec3 {
        (point / (self.distance * 8.0) + 0.5).floor().as_i64vec3()
    }

    /// The index of the first point given that is near `point`.
    pub fn weld(&mut self, point: DVec3) -> usize {
        let (low, high) = (self.cell(point - self.distance), self.cell(point + self.distance));
        let cells = (low.x..=high.x)
            .flat_map(|x| (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| I64Vec3::new(x, y, z))));
        let nearby = cells.filter_map(|cell| self.cells.get(&cell)).flatten().map(|&index| index as usize);
        nearby
            .filter(|&index| self.points[index].distance_squared(point) <= self.distance * self.distance)
            .min()
            .unwrap_or_else(|| {
                self.cells.entry(self.cell(point)).or_default().push(self.points.len() as u32);
                self.points.push(point);
                self.points.len() - 1
            })
    }
}
