//! Chooses where the probes stand. After an edit, only the boxes near it are filled again.

use glam::{IVec3, Vec3, Vec3A, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::luxels::{Luxels, SurfacePoint};
use super::tracer::{ShadowCache, Tracer, on_disc};
use crate::bounds::Bounds;
use crate::layer::Doors;
use crate::probes::{EMPTY, Leaf, Probes, Split, corner};

/// If more boxes than this contain a surface, the spacing is increased.
const MAX_BOXES: usize = 30_000;
/// The maximum number of nested walls that one box is split along.
const MAX_DEPTH: u32 = 4;
/// The distance in metres from a surface to a probe that is placed next to it.
const SURFACE_OFFSET: f32 = 0.3;

/// For each smallest box that contains a surface, one surface point for each of the six directions.
type SurfacePoints = FxHashMap<IVec3, [Option<SurfacePoint>; 6]>;

/// What has been worked out so far.
#[derive(Default)]
pub struct ProbeLayout {
    /// It has the grid, but no tree.
    grid: Probes,
    surface_points: SurfacePoints,
    /// Where the probe of each corner stands, if anywhere.
    corners: FxHashMap<IVec3, Option<Vec3A>>,
    filled: FxHashMap<[IVec3; 2], DraftNode>,
}

/// Returns one of `count` directions that are spread evenly over the sphere.
fn on_sphere(number: u32, count: u32) -> Vec3A {
    let height = 1.0 - (2 * number + 1) as f32 / count as f32;
    let around = on_disc(number, count).normalize_or_zero() * (1.0 - height * height).sqrt();
    Vec3A::new(around.x, height, around.y)
}

/// A node of the tree under construction, whose probes are still only positions.
enum DraftNode {
    Empty,
    /// The index of a box that has not been filled with probes yet.
    Box(usize),
    Leaf(Box<[Vec3A; 8]>),
    Split(Vec4, Box<[DraftNode; 2]>),
}

/// A possible probe position in open space within a box.
#[derive(Clone, Copy)]
struct Candidate {
    position: Vec3A,
    /// The corner that it belongs to. A candidate with no corner becomes a probe only if its side of a wall has no
    /// other.
    corner: Option<usize>,
}

struct Layout<'a> {
    tracer: &'a Tracer,
    probes: Probes,
    boxes: Vec<[IVec3; 2]>,
    surface_points: &'a SurfacePoints,
    test_directions: Vec<Vec3A>,
}

impl Layout<'_> {
    /// Subdivides a box. `near` lists the nearby cells that contain a surface.
    fn divide(&mut self, min: IVec3, max: IVec3, mut near: Vec<IVec3>) -> DraftNode {
        let (size, within) =
            (max - min, |cell: &IVec3, margin: i32| cell.cmpge(min - margin).all() && cell.cmplt(max + margin).all());
        let (axis, longest) = (size.max_position(), size.max_element());
        near.retain(|cell| within(cell, longest / 2));
        if near.is_empty() || longest == 1 || (longest == 2 && !near.iter().any(|cell| within(cell, 0))) {
            self.boxes.push([min, max]);
            return DraftNode::Box(self.boxes.len() - 1);
        }
        let (mut low_max, mut high_min) = (max, min);
        (low_max[axis], high_min[axis]) = (min[axis] + longest / 2, min[axis] + longest / 2);
        let plane = Vec3::AXES[axis].extend(self.probes.position(high_min)[axis]);
        DraftNode::Split(plane, Box::new([self.divide(high_min, max, near.clone()), self.divide(min, low_max, near)]))
    }

    /// Checks that `point` is in open space. If it is inside a wall, the error holds the distance to the nearest exit
    /// and a position outside.
    fn check_open(&self, point: Vec3A) -> Result<(), (f32, Vec3A)> {
        let (mut balance, mut way_out) = (0, (f32::INFINITY, point));
        for &direction in &self.test_directions {
            let Some(hit) = self.tracer.first_with_doors_shut(point, direction, f32::MAX) else { continue };
            balance += if hit.is_back { -3 } else { 1 };
            if hit.is_back && hit.distance < way_out.0 {
                let depth = hit.distance * direction.dot(hit.normal());
                way_out = (hit.distance, point + hit.normal() * (depth + SURFACE_OFFSET));
            }
        }
        if balance >= 0 { Ok(()) } else { Err(way_out) }
    }

    /// Returns `point` if it is in open space, and otherwise a nearby position that is.
    fn move_out_of_wall(&self, point: Vec3A) -> Option<Vec3A> {
        match self.check_open(point) {
            Ok(()) => Some(point),
            Err((distance, out)) => (distance < self.probes.spacing && self.check_open(out).is_ok()).then_some(out),
        }
    }

    fn fill(&self, [min, max]: [IVec3; 2], corner_positions: &FxHashMap<IVec3, Option<Vec3A>>) -> DraftNode {
        let corners: [Vec3A; 8] = std::array::from_fn(|bits| self.probes.position(corner(min, max, bits)).into());
        let of_corner =
            |bits: usize| Some(Candidate { position: corner_positions[&corner(min, max, bits)]?, corner: Some(bits) });
        let by_surface = |surface: &SurfacePoint| {
            let (from, position) = (
                surface.position + surface.flat * self.tracer.ray_bias,
                surface.position + surface.flat * SURFACE_OFFSET,
            );
            (self.tracer.passes(from, position + surface.flat * 0.1, &mut ShadowCache::default()) == Some(Doors::NONE))
                .then_some(Candidate { position, corner: None })
        };
        let surface_points =
            self.surface_points.get(&min).filter(|_| max - min == IVec3::ONE).into_iter().flatten().flatten();
        let mut candidates: SmallVec<[Candidate; 14]> =
            (0..8).filter_map(of_corner).chain(surface_points.filter_map(by_surface)).collect();
        let centre = (corners[0] + corners[7]) / 2.0;
        if candidates.is_empty() && self.check_open(centre).is_ok() {
            candidates.push(Candidate { position: centre, corner: None });
        }
        self.separate(&candidates, &corners, 0)
    }

    fn separate(&self, candidates: &[Candidate], corners: &[Vec3A; 8], depth: u32) -> DraftNode {
        let Some(first) = candidates.first() else { return DraftNode::Empty };
        let wall = |other: &Candidate| {
            let way = (other.position - first.position).try_normalize()?;
            let hit = self
                .tracer
                .first_with_doors_shut(first.position, way, other.position.distance(first.position))
                .filter(|hit| hit.info.is_large)?;
            // A little way into the wall, so that a point on its face is on the right side.
            let normal = if hit.is_back { hit.normal() } else { hit.normal() * -hit.normal().dot(way).signum() };
            Some(normal.extend(normal.dot(first.position + way * hit.distance) - 0.01))
        };
        for plane in candidates[1..].iter().filter(|_| depth < MAX_DEPTH).filter_map(wall) {
            let is_ahead = |candidate: &Candidate| candidate.position.extend(-1.0).dot(plane) > 0.0;
            let (ahead, behind): (Vec<Candidate>, Vec<Candidate>) =
                candidates.iter().partition(|candidate| is_ahead(candidate));
            if !ahead.is_empty() && !behind.is_empty() {
                return DraftNode::Split(
                    plane,
                    Box::new([ahead, behind].map(|side| self.separate(&side, corners, depth + 1))),
                );
            }
        }
        let probe = |bits: usize| {
            let mismatch = |it: &&Candidate| {
                if it.corner == Some(bits) { 0.0 } else { it.position.distance_squared(corners[bits]) }
            };
            candidates
                .iter()
                .filter(|it| it.corner.is_some())
                .min_by(|a, b| mismatch(a).total_cmp(&mismatch(b)))
                .unwrap_or(first)
                .position
        };
        DraftNode::Leaf(Box::new(std::array::from_fn(probe)))
    }

    /// Flattens the tree. `filled` holds each box's subtree, and `numbers` maps the bits of a position to its probe.
    fn finish(
        &mut self,
        draft: &DraftNode,
        cell: [IVec3; 2],
        filled: &FxHashMap<[IVec3; 2], DraftNode>,
        numbers: &mut FxHashMap<[u32; 3], u32>,
    ) -> i32 {
        match draft {
            DraftNode::Empty => EMPTY,
            DraftNode::Box(number) => self.finish(&filled[&self.boxes[*number]], self.boxes[*number], filled, numbers),
            DraftNode::Leaf(positions) => {
                let probes = positions.map(|position| {
                    let next = numbers.len() as u32;
                    *numbers.entry(position.to_array().map(f32::to_bits)).or_insert(next)
                });
                self.probes.leaves.push(Leaf { min: cell[0], max: cell[1], probes });
                !(self.probes.leaves.len() as i32 - 1)
            }
            DraftNode::Split(plane, halves) => {
                let index = self.probes.splits.len();
                self.probes.splits.push(Split { plane: *plane, children: [EMPTY; 2] });
                let children = [0, 1].map(|half| self.finish(&halves[half], cell, filled, numbers));
                self.probes.splits[index].children = children;
                if children == [EMPTY; 2] { self.probes.splits.pop().map_or(EMPTY, |_| EMPTY) } else { index as i32 }
            }
        }
    }
}

impl ProbeLayout {
    /// Lays out the probes, and also returns their positions. `changes` cover what is new since the last call, and
    /// `spacing` is the least distance between probes. `is_open` tells the luxels that are not inside a wall.
    pub fn update(
        &mut self,
        tracer: &Tracer,
        luxels: &Luxels,
        is_open: impl Fn(u32) -> bool,
        changes: &[Bounds],
        mut spacing: f32,
    ) -> (Probes, Vec<Vec3A>) {
        let on_faces = || luxels.groups.iter().filter(|group| !group.is_of_probes);
        let all = on_faces().map(|group| group.bounds).reduce(Bounds::union);
        let all = all.unwrap_or(Bounds::from_iter([Vec3A::ZERO]));
        let covered = self.bounds(IVec3::ZERO, self.grid.size).grown(-self.grid.spacing);
        let mut is_fresh = self.filled.is_empty() || covered.union(all) != covered;
        // A probe's position depends on what is around it.
        let changes: Vec<Bounds> = changes.iter().map(|it| it.grown(self.grid.spacing + SURFACE_OFFSET)).collect();
        self.forget(&changes);
        loop {
            if is_fresh {
                *self = Self { grid: grid_around(all, spacing), ..Self::default() };
            }
            let near =
                on_faces().filter(|it| is_fresh || it.bounds.grown(self.grid.spacing * 1.2).touches_any(&changes));
            for luxel in near.flat_map(|group| group.luxels.clone()).filter(|&luxel| is_open(luxel)).collect::<Vec<_>>()
            {
                self.add_surface_point(luxels[luxel].surface);
            }
            if self.surface_points.len() <= MAX_BOXES && self.grid.size.max_element() < 1 << 20 {
                return self.build(tracer);
            }
            spacing = self.grid.spacing * (self.surface_points.len() as f32 / MAX_BOXES as f32).sqrt().max(1.25);
            is_fresh = true;
        }
    }

    fn bounds(&self, min: IVec3, max: IVec3) -> Bounds {
        box_of(&self.grid, min, max)
    }

    fn forget(&mut self, changes: &[Bounds]) {
        let is_kept = |min: IVec3, max: IVec3| !box_of(&self.grid, min, max).touches_any(changes);
        self.surface_points.retain(|&cell, _| is_kept(cell, cell + 1));
        self.corners.retain(|&corner, _| is_kept(corner, corner));
        self.filled.retain(|&[min, max], _| is_kept(min, max));
    }

    /// Keeps the point if it is the nearest to the middle of its box, of those that face its way.
    fn add_surface_point(&mut self, surface: SurfacePoint) {
        let (origin, scale) = (Vec3A::from(self.grid.origin), self.grid.spacing.recip());
        let position = |surface: &SurfacePoint| (surface.position + surface.flat * SURFACE_OFFSET - origin) * scale;
        let cell = position(&surface).as_ivec3();
        let off_centre = |surface: &SurfacePoint| (position(surface) - cell.as_vec3a() - 0.5).length_squared();
        let axis = surface.flat.abs().max_position();
        let kept = &mut self.surface_points.entry(cell).or_default()[axis * 2 + usize::from(surface.flat[axis] < 0.0)];
        if kept.is_none_or(|kept| off_centre(&surface) < off_centre(&kept)) {
            *kept = Some(surface);
        }
    }

    fn build(&mut self, tracer: &Tracer) -> (Probes, Vec<Vec3A>) {
        let mut layout = Layout {
            tracer,
            probes: self.grid.clone(),
            boxes: Vec::new(),
            surface_points: &self.surface_points,
            test_directions: (0..12).map(|number| on_sphere(number, 12)).collect(),
        };
        let draft = layout.divide(IVec3::ZERO, self.grid.size, self.surface_points.keys().copied().collect());
        let new_boxes: Vec<[IVec3; 2]> =
            layout.boxes.iter().copied().filter(|it| !self.filled.contains_key(it)).collect();
        let mut new_corners: Vec<IVec3> = Vec::new();
        for corner in new_boxes.iter().flat_map(|&[min, max]| (0..8).map(move |bits| corner(min, max, bits))) {
            self.corners.entry(corner).or_insert_with(|| {
                new_corners.push(corner);
                None
            });
        }
        let place = |corner: IVec3| (corner, layout.move_out_of_wall(layout.probes.position(corner).into()));
        self.corners.par_extend(new_corners.into_par_iter().map(place));
        self.filled.par_extend(new_boxes.into_par_iter().map(|cell| (cell, layout.fill(cell, &self.corners))));
        let mut numbers = FxHashMap::default();
        layout.probes.root = layout.finish(&draft, [IVec3::ZERO; 2], &self.filled, &mut numbers);
        let mut positions = vec![Vec3A::ZERO; numbers.len()];
        for (bits, number) in numbers {
            positions[number as usize] = bits.map(f32::from_bits).into();
        }
        (Probes { count: positions.len() as u32, ..layout.probes }, positions)
    }
}

fn box_of(grid: &Probes, min: IVec3, max: IVec3) -> Bounds {
    Bounds { min: grid.position(min).into(), max: grid.position(max).into() }
}

/// The grid avoids the round coordinates where walls stand, and leaves room for objects that fly over an open map.
fn grid_around(bounds: Bounds, spacing: f32) -> Probes {
    let origin = ((bounds.min / spacing).floor() - 2.0 + Vec3A::new(0.23, 0.37, 0.29)) * spacing;
    let size = ((bounds.max - origin) / spacing).ceil().as_ivec3().saturating_add(IVec3::new(2, 4, 2));
    Probes { origin: origin.into(), spacing, size, ..Probes::default() }
}
