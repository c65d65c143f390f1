//! What an author sees and points at of a brush, a patch or a point entity.

use glam::{DVec2, DVec3};
use hammerite_map::{Brush, Patch, Plane};

use crate::sheet::{Sheet, area_vector};
use crate::{Bounds, Polygon, Solid, Winding, displacement, patch};

#[derive(Default)]
pub struct PickShape {
    /// Empty for a brush or a patch that is not valid.
    pub bounds: Bounds,
    solid: Option<Solid>,
    /// Each with the face that it stands for.
    sheets: Vec<(usize, Sheet)>,
}

fn enter_triangle([a, b, c]: [DVec3; 3], origin: DVec3, direction: DVec3) -> Option<(f64, DVec3)> {
    let normal = area_vector([a, b, c]).normalize_or_zero();
    let distance = normal.dot(a - origin) / normal.dot(direction);
    let point = origin + direction * distance;
    // A ray through an edge or a corner must not slip between the triangles there.
    let is_inside =
        [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| area_vector([from, to, point]).dot(normal) >= -1e-6);
    (distance.is_finite() && distance > 0.0 && is_inside).then(|| (distance, normal * -normal.dot(direction).signum()))
}

impl PickShape {
    pub fn of_brush(brush: &Brush) -> Self {
        let Ok(solid) = Solid::new(brush) else { return Self::default() };
        let displaced = solid.polygons.iter().filter_map(|polygon| {
            let face = &brush.faces[polygon.face];
            let mapping = face.projection.mapping(polygon.plane.normal, DVec2::ONE);
            Some((polygon.face, displacement::tessellate(face.displacement.as_ref()?, polygon, mapping).ok()?))
        });
        let sheets: Vec<_> = displaced.collect();
        let terrain: Bounds = sheets.iter().flat_map(|(_, sheet)| &sheet.positions).copied().collect();
        Self { bounds: solid.bounds.union(terrain), solid: Some(solid), sheets }
    }

    pub fn of_patch(patch: &Patch) -> Self {
        /// Map units from the true curve.
        const TOLERANCE: f64 = 2.0;
        /// A finer patch is drawn by its control points alone.
        const MAX_TRIANGLES: usize = 4096;
        if patch::flaw(patch).is_some() {
            return Self::default();
        }
        let steps = patch::choose_steps(&[patch], TOLERANCE).pop();
        let steps = steps.filter(|steps| patch::triangle_count(steps) <= MAX_TRIANGLES);
        let sheet = patch::tessellate(patch, &steps.unwrap_or_else(|| patch.size.map(|side| vec![1; side / 2])));
        Self { bounds: sheet.positions.iter().copied().collect(), solid: None, sheets: vec![(0, sheet)] }
    }

    pub fn of_box(bounds: Bounds) -> Self {
        /// Map units. A flat box could not be pointed at.
        const MIN_SIZE: f64 = 2.0;
        let lack = ((MIN_SIZE - (bounds.max - bounds.min)) / 2.0).max(DVec3::ZERO);
        Self::of_brush(&Brush::cuboid(bounds.min - lack, bounds.max + lack, ""))
    }

    /// Returns the distance at which a ray enters it, the index of the face there, and the normal. A ray that starts
    /// inside a brush misses it.
    pub fn cast_ray(&self, origin: DVec3, direction: DVec3) -> Option<(f64, usize, DVec3)> {
        if !self.sheets.is_empty() {
            let triangles = self.sheets.iter().flat_map(|(face, it)| it.triangle_points().map(move |t| (*face, t)));
            let entries = triangles.filter_map(|(face, corners)| {
                enter_triangle(corners, origin, direction).map(|(distance, normal)| (distance, face, normal))
            });
            return entries.min_by(|a, b| a.0.total_cmp(&b.0));
        }
        let (mut entry, mut exit) = ((f64::MIN, 0, DVec3::ZERO), f64::MAX);
        for polygon in &self.solid.as_ref()?.polygons {
            let (height, climb) = (polygon.plane.height(origin), polygon.plane.normal.dot(direction));
            if climb > 0.0 {
                exit = exit.min(-height / climb);
            } else if climb < 0.0 && -height / climb > entry.0 {
                entry = (-height / climb, polygon.face, polygon.plane.normal);
            } else if climb == 0.0 && height > 0.0 {
                return None;
            }
        }
        (entry.0 > 0.0 && entry.0 <= exit).then_some(entry)
    }

    fn corners(&self) -> impl Iterator<Item = DVec3> {
        let own = self.solid.iter().flat_map(|solid| &solid.polygons).flat_map(|polygon| &polygon.winding.0);
        own.chain(self.sheets.iter().flat_map(|(_, sheet)| &sheet.positions)).copied()
    }

    pub fn is_behind(&self, planes: &[Plane]) -> bool {
        !self.bounds.is_empty() && self.corners().all(|corner| planes.iter().all(|plane| plane.height(corner) <= 0.0))
    }

    /// The corners of the parts of its surface that are behind every one of `planes`.
    pub fn points_behind(&self, planes: &[Plane]) -> impl Iterator<Item = DVec3> {
        self.triangles(None).into_iter().flat_map(|corners| {
            planes.iter().fold(Winding(corners.into_iter().collect()), |kept, &plane| kept.clipped(plane)).0
        })
    }

    /// Whether it is a brush that holds `point`.
    pub fn contains(&self, point: DVec3) -> bool {
        let holds = |solid: &Solid| solid.polygons.iter().all(|polygon| polygon.plane.height(point) <= 0.0);
        self.sheets.is_empty() && self.solid.as_ref().is_some_and(holds)
    }

    pub fn has_terrain(&self) -> bool {
        self.solid.is_some() && !self.sheets.is_empty()
    }

    /// The faces of a brush or a box. A patch has none.
    pub fn polygons(&self) -> &[Polygon] {
        self.solid.as_ref().map_or(&[], |solid| &solid.polygons)
    }

    /// The edges of one face, or else of all. Each is listed once.
    pub fn edges(&self, face: Option<usize>) -> Vec<[DVec3; 2]> {
        let mut edges = Vec::new();
        let polygons = self.solid.iter().flat_map(|solid| &solid.polygons);
        for corners in polygons.filter(|it| face.is_none_or(|face| face == it.face)).map(|it| &it.winding.0) {
            let sides = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]);
            // Two faces run along each edge, in opposite ways. No real edge is square to this one.
            let is_first = |[from, to]: &[DVec3; 2]| (to - from).dot(DVec3::new(1.0, 0.037_1, 0.001_37)) > 0.0;
            edges.extend(sides.filter(|side| face.is_some() || is_first(side)));
        }
        for (_, sheet) in self.sheets.iter().filter(|(own, _)| face.is_none_or(|face| face == *own)) {
            let (points, columns) = (&sheet.positions, sheet.columns);
            edges.extend((1..points.len()).filter(|at| at % columns > 0).map(|at| [points[at - 1], points[at]]));
            edges.extend((columns..points.len()).map(|at| [points[at - columns], points[at]]));
        }
        edges
    }

    /// The triangles of one face, or else of all. They are clockwise seen from outside.
    pub fn triangles(&self, face: Option<usize>) -> Vec<[DVec3; 3]> {
        let is_meant = |own: usize| face.is_none_or(|face| face == own);
        let polygons = self.solid.iter().filter(|_| self.sheets.is_empty()).flat_map(|solid| &solid.polygons);
        let flat = polygons.filter(|polygon| is_meant(polygon.face)).flat_map(|polygon| polygon.winding.triangles());
        flat.chain(self.sheets.iter().filter(|it| is_meant(it.0)).flat_map(|it| it.1.triangle_points())).collect()
    }
}
