//! The faces of one solid thing, in cell space, and sorted into tiles.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, DMat3, DVec3, Vec3, Vec3Swizzles};
use hammerite_map::Plane;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Grid;
use crate::brush::BrushSettings;
use crate::rules::{Contents, Draw};
use crate::sheet::area_vector;
use crate::winding::{ON_PLANE, Side};
use crate::{Bounds, Geometry, Model, Space, Winding};

/// Cells. Each solid is shrunk by this, so that a face on the line between two cells does not fill the outer one.
const SHRINK: f64 = 0.01;
/// Cells. Further out, an `f32` is too coarse for a mesh, and faces are left out.
const MAX_COORDINATE: f64 = 1e6;
/// Map units. A floor is in a liquid if the liquid covers it by this much.
const MIN_DEPTH: f64 = 0.5;
/// Testing a face against a plane or a liquid counts as this many cells.
const CELLS_PER_TEST: u64 = 4;

#[derive(Clone)]
pub enum Shape {
    /// Its pivot is at the origin.
    Model(Arc<Model>),
    /// Clockwise seen from outside, in metres.
    Triangles(Arc<[[Vec3; 3]]>),
}

/// Something that agents walk around, or on.
#[derive(Clone, PartialEq)]
pub struct Obstacle {
    pub shape: Shape,
    /// Places the shape in the level.
    pub transform: Affine3A,
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Triangles(own), Self::Triangles(other)) => Arc::ptr_eq(own, other) || own == other,
            _ => self.address() == other.address(),
        }
    }
}

impl Shape {
    pub fn cuboid(min: Vec3, max: Vec3) -> Self {
        let side = |index: usize| {
            let [u, v] = [1, 2].map(|step| Vec3::AXES[(index + step) % 3].cmpeq(Vec3::ONE));
            let (first, last, u, v) = if index < 3 { (max, min, v, u) } else { (min, max, u, v) };
            let [b, c, d] = [u, u | v, v].map(|axes| Vec3::select(axes, last, first));
            [[first, b, c], [first, c, d]]
        };
        Self::Triangles((0..6).flat_map(side).collect())
    }

    pub(super) fn address(&self) -> usize {
        match self {
            Self::Model(model) => Arc::as_ptr(model).addr(),
            Self::Triangles(triangles) => Arc::as_ptr(triangles).addr(),
        }
    }
}

pub(super) struct Source {
    pub obstacle: Obstacle,
    /// From cell space to the shape's own, which for a model is map space.
    pub to_shape: DAffine3,
    pub faces: Vec<Winding>,
    pub bins: FxHashMap<[i32; 2], Bin>,
    /// What it has cost to find the faces, and about what it will cost to bake them.
    pub cells: u64,
    bounds: Bounds,
}

/// The faces of a source that bear on one tile.
#[derive(Default)]
pub(super) struct Bin {
    pub faces: Vec<usize>,
    /// It does not depend on the order of the faces.
    pub hash: u64,
    /// At most how many cells the faces cover, counted once for each face.
    pub cells: u64,
    pub has_floor: bool,
}

/// Returns the part of `winding` that is inside `bounds`.
pub(super) fn clipped_to(winding: &Winding, bounds: Bounds) -> Winding {
    let sides = |axis: usize| {
        let normal = DVec3::AXES[axis];
        [Plane { normal, distance: bounds.max[axis] }, Plane { normal: -normal, distance: -bounds.min[axis] }]
    };
    let cutters = (0..3).flat_map(sides).filter(|&plane| winding.side(plane, ON_PLANE) != Side::Back);
    cutters.fold(winding.clone(), |winding, plane| winding.clipped(plane))
}

pub(super) fn is_floor(face: &Winding, grid: &Grid) -> bool {
    face.triangles().map(area_vector).sum::<DVec3>().normalize_or_zero().y >= grid.min_rise
}

fn cells_under(bounds: Bounds) -> u64 {
    let size = (bounds.max - bounds.min).max(DVec3::ZERO) + 1.0;
    (size.x * size.z) as u64
}

fn stops_agents(model: &Model, settings: &BrushSettings, contents: Contents, grid: &Grid) -> bool {
    match contents {
        _ if model.options.is_trigger => true,
        Contents::Solid | Contents::MonsterClip => settings.collides,
        Contents::PlayerClip => settings.collides && grid.is_stopped_by_player_clip,
        _ => false,
    }
}

/// Fills a source. Its methods return `None` once the source costs too much.
struct SourceBuilder<'a> {
    source: Source,
    to_cells: DAffine3,
    grid: &'a Grid,
    max_cells: u64,
}

impl SourceBuilder<'_> {
    fn spend(&mut self, cells: u64) -> Option<()> {
        self.source.cells = self.source.cells.saturating_add(cells);
        (self.source.cells <= self.max_cells).then_some(())
    }

    /// `corners` and `centre` are in the shape's space. A face with no `centre` is not the side of a known solid.
    fn add_face(&mut self, corners: &[DVec3], centre: Option<DVec3>) -> Option<()> {
        let centre = centre.map(|centre| self.to_cells.transform_point3(centre));
        let shrink = DVec3::new(SHRINK, SHRINK * self.grid.cell_height, SHRINK);
        let place = |&corner: &DVec3| {
            let corner = self.to_cells.transform_point3(corner);
            corner - shrink * centre.map_or(DVec3::Y, |centre| (corner - centre).signum())
        };
        let mut face = Winding(corners.iter().map(place).collect());
        if self.to_cells.matrix3.determinant() < 0.0 {
            face.0.reverse();
        }
        if !face.0.iter().all(|corner| corner.is_finite()) {
            return Some(());
        }
        let face = clipped_to(&face, self.grid.limits.unwrap_or(Bounds::point(DVec3::ZERO).grown(MAX_COORDINATE)));
        if face.0.len() < 3 {
            return Some(());
        }
        // Each triangle of the fan is rasterised by itself.
        let (bounds, triangles) = (face.bounds(), face.0.len() as u64 - 2);
        self.spend(cells_under(bounds).saturating_add(triangles))?;
        let hash_corner =
            |seed, corner: &DVec3| xxh3_64_with_seed(corner.to_array().map(f64::to_le_bytes).as_flattened(), seed);
        let (hash, has_floor) = (face.0.iter().fold(0, hash_corner), is_floor(&face, self.grid));
        for index in self.grid.tiles_near(bounds) {
            let (bin, around) = (self.source.bins.entry(index).or_default(), self.grid.surroundings(index));
            let inside = Bounds { min: bounds.min.max(around.min), max: bounds.max.min(around.max) };
            let outline = (inside.max - inside.min).xz().element_sum().max(0.0) as u64;
            bin.faces.push(self.source.faces.len());
            bin.hash = bin.hash.wrapping_add(hash);
            bin.cells += cells_under(inside) + triangles * outline;
            bin.has_floor |= has_floor;
        }
        self.source.bounds = self.source.bounds.union(bounds);
        self.source.faces.push(face);
        Some(())
    }

    /// Adds the parts of an upward face that are not under lava or slime, so that agents keep out of those.
    fn add_floor(&mut self, floor: Winding, centre: Option<DVec3>, geometry: &Geometry) -> Option<()> {
        let mut near: Vec<usize> = geometry.brushes_touching(floor.bounds().grown(MIN_DEPTH)).collect();
        self.spend(near.len() as u64 * CELLS_PER_TEST)?;
        near.retain(|&index| matches!(geometry.brushes[index].contents, Contents::Lava | Contents::Slime));
        near.sort_unstable();
        let mut dry = vec![floor];
        for liquid in near.into_iter().map(|index| &geometry.brushes[index].solid) {
            for mut rest in std::mem::take(&mut dry) {
                self.spend((liquid.polygons.len() * rest.0.len()) as u64 * CELLS_PER_TEST)?;
                let lowered = |plane: Plane| Plane { distance: plane.distance - plane.normal.z * MIN_DEPTH, ..plane };
                let planes = || liquid.polygons.iter().map(|polygon| lowered(polygon.plane));
                if planes().any(|plane| matches!(rest.side(plane, ON_PLANE), Side::Front | Side::On)) {
                    dry.push(rest);
                    continue;
                }
                for plane in planes() {
                    let [outside, inside] = rest.split(plane, ON_PLANE);
                    dry.extend(Some(outside).filter(|part| !part.is_sliver(ON_PLANE)));
                    rest = inside;
                }
            }
        }
        dry.iter().try_for_each(|part| self.add_face(&part.0, centre))
    }

    fn add_model(&mut self, model: &Model) -> Option<()> {
        let (geometry, grid) = (&model.geometry, self.grid);
        let has_hazard = geometry.brushes.iter().any(|it| matches!(it.contents, Contents::Lava | Contents::Slime));
        let mut add = |face: &Winding, centre: Option<DVec3>, normal: DVec3, draw: Draw| match normal.z > 0.0 {
            // Nothing is meant to stand on the sky.
            true if draw == Draw::Sky => Some(()),
            true if has_hazard => self.add_floor(face.clone(), centre, geometry),
            _ => self.add_face(&face.0, centre),
        };
        for brush in geometry.brushes.iter().filter(|it| stops_agents(model, &it.settings, it.contents, grid)) {
            for (polygon, material) in brush.solid.polygons.iter().zip(&brush.materials) {
                add(&polygon.winding, Some(brush.solid.bounds.centre()), polygon.plane.normal, material.traits.draw)?;
            }
        }
        let curves = geometry.curves.all.iter();
        for curve in curves.filter(|it| stops_agents(model, &it.settings, it.material.traits.contents, grid)) {
            for corners in curve.sheet.triangle_points() {
                add(&Winding(corners.into_iter().collect()), None, area_vector(corners), curve.material.traits.draw)?;
            }
        }
        Some(())
    }
}

impl Source {
    /// Returns `None` if it would cost more than `max_cells`.
    pub fn new(obstacle: &Obstacle, grid: &Grid, space: Space, max_cells: u64) -> Option<Self> {
        let mut to_cells =
            DAffine3::from_scale(DVec3::splat(grid.cell_size.recip())) * obstacle.transform.as_daffine3();
        if let Shape::Model(model) = &obstacle.shape {
            let to_metres = DMat3::from_cols(DVec3::Z, DVec3::X, DVec3::Y) / space.units_per_meter;
            to_cells = to_cells * DAffine3::from_mat3(to_metres) * DAffine3::from_translation(-model.geometry.pivot);
        }
        let (faces, bins, cells, bounds) = Default::default();
        let source = Self { obstacle: obstacle.clone(), to_shape: to_cells.inverse(), faces, bins, cells, bounds };
        let mut builder = SourceBuilder { source, to_cells, grid, max_cells };
        match &obstacle.shape {
            Shape::Model(model) => builder.add_model(model)?,
            Shape::Triangles(triangles) => {
                let centre = triangles.as_flattened().iter().map(|it| it.as_dvec3()).collect::<Bounds>().centre();
                triangles.iter().try_for_each(|it| builder.add_face(&it.map(|it| it.as_dvec3()), Some(centre)))?;
            }
        }
        Some(builder.source)
    }

    /// Whether a point in cell space is inside the obstacle. `bin` is that of the point's tile.
    pub fn contains(&self, point: DVec3, bin: &Bin, grid: &Grid) -> bool {
        if !self.bounds.contains(point) {
            return false;
        }
        let Shape::Model(model) = &self.obstacle.shape else {
            // A line upwards from inside closed shapes leaves them more often than it enters them.
            return bin.faces.iter().map(|&index| crossing_above(point, &self.faces[index])).sum::<i32>() > 0;
        };
        let point = self.to_shape.transform_point3(point);
        let holds = |index: usize| {
            let brush = &model.geometry.brushes[index];
            (stops_agents(model, &brush.settings, brush.contents, grid) && brush.solid.contains(point)).then_some(())
        };
        model.geometry.find_touching(Bounds::point(point), holds).is_some()
    }
}

/// Returns 1 if `face` is over `point` and faces up, -1 if it is over it and faces down, and otherwise 0.
fn crossing_above(point: DVec3, face: &Winding) -> i32 {
    let normal: DVec3 = face.triangles().map(area_vector).sum();
    let edges = face.0.iter().zip(face.0.iter().cycle().skip(1));
    let is_over = edges.into_iter().all(|(&from, &to)| area_vector([from, to, point]).y * normal.y > 0.0);
    if is_over && (face.0[0] - point).dot(normal) * normal.y > 0.0 { normal.y.signum() as i32 } else { 0 }
}
