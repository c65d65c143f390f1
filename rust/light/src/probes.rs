//! Light probes, and the tree that finds the probes for a position.
//!
//! Space is divided into boxes, which are smallest near surfaces and have a probe at each corner. If a wall runs
//! through a box, the box is split along that wall, and each side uses only the probes on its own side.

use glam::{BVec3, IVec3, Vec3, Vec3A, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::direct::on_disc;
use crate::placement::SurfacePoint;
use crate::tracer::{ShadowCache, Tracer};

/// The faces of a probe. Each has the light that a surface facing that way would get.
pub const FACES: [Vec3A; 6] = [Vec3A::X, Vec3A::NEG_X, Vec3A::Y, Vec3A::NEG_Y, Vec3A::Z, Vec3A::NEG_Z];
/// The value of a child that is neither a split nor a leaf.
pub const EMPTY: i32 = i32::MIN;
/// If more boxes than this contain a surface, the spacing is increased.
const MAX_BOXES: usize = 30_000;
/// The maximum number of nested walls that one box is split along.
const MAX_DEPTH: u32 = 4;
/// The distance in metres from a surface to a probe that is placed next to it.
const SURFACE_OFFSET: f32 = 0.3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Split {
    /// A normal and a distance.
    pub plane: Vec4,
    /// The children in front and behind. Each is a later split, `!leaf` or [`EMPTY`].
    pub children: [i32; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leaf {
    /// Its box, in steps of the spacing.
    pub min: IVec3,
    pub max: IVec3,
    /// The probe of each corner. The lowest bit of a corner's index is x.
    pub probes: [u32; 8],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Probes {
    pub origin: Vec3,
    /// The size of the smallest box, in metres.
    pub spacing: f32,
    /// The size of the whole grid, in steps of `spacing`.
    pub size: IVec3,
    pub root: i32,
    pub splits: Vec<Split>,
    pub leaves: Vec<Leaf>,
    pub count: u32,
}

pub fn corner(min: IVec3, max: IVec3, bits: usize) -> IVec3 {
    IVec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), max, min)
}

/// Returns one of `count` directions that are spread evenly over the sphere.
pub fn on_sphere(number: u32, count: u32) -> Vec3A {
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
    /// For each smallest box that contains a surface, one surface point for each of the six directions.
    surface_points: FxHashMap<IVec3, [Option<&'a SurfacePoint>; 6]>,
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
            let Some(hit) = self.tracer.first(point, direction, f32::MAX) else { continue };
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
        let by_surface = |surface: &&SurfacePoint| {
            let (from, position) = (
                surface.position + surface.flat * self.tracer.ray_bias,
                surface.position + surface.flat * SURFACE_OFFSET,
            );
            self.tracer
                .is_clear(from, position + surface.flat * 0.1, &mut ShadowCache::default())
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
                .first(first.position, way, other.position.distance(first.position))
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
        filled: &[DraftNode],
        numbers: &mut FxHashMap<[u32; 3], u32>,
    ) -> i32 {
        match draft {
            DraftNode::Empty => EMPTY,
            DraftNode::Box(number) => self.finish(&filled[*number], self.boxes[*number], filled, numbers),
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

impl Probes {
    /// Lays out the probes, and also returns their positions. `surface_points` must cover the map's surfaces.
    pub fn new(
        tracer: &Tracer,
        surface_points: &[&SurfacePoint],
        mut spacing: f32,
        should_continue: impl Fn() -> bool + Sync,
    ) -> (Self, Vec<Vec3A>) {
        let [min, max] = [Vec3A::min, Vec3A::max]
            .map(|pick| surface_points.iter().map(|surface| surface.position).reduce(pick).unwrap_or_default());
        let mut layout = loop {
            // The grid avoids the round coordinates where walls stand, and leaves room for objects that fly over an
            // open map.
            let origin = ((min / spacing).floor() - 2.0 + Vec3A::new(0.23, 0.37, 0.29)) * spacing;
            let size = ((max - origin) / spacing).ceil().as_ivec3().saturating_add(IVec3::new(2, 4, 2));
            let mut found: FxHashMap<IVec3, [Option<&SurfacePoint>; 6]> = FxHashMap::default();
            for &surface in surface_points {
                let position =
                    |surface: &SurfacePoint| (surface.position + surface.flat * SURFACE_OFFSET - origin) / spacing;
                let off_centre = |surface: &SurfacePoint| {
                    (position(surface) - position(surface).as_ivec3().as_vec3a() - 0.5).length_squared()
                };
                let axis = surface.flat.abs().max_position();
                let existing = &mut found.entry(position(surface).as_ivec3()).or_default()
                    [axis * 2 + usize::from(surface.flat[axis] < 0.0)];
                if existing.is_none_or(|existing| off_centre(surface) < off_centre(existing)) {
                    *existing = Some(surface);
                }
            }
            if found.len() <= MAX_BOXES && size.max_element() < 1 << 20 {
                let probes = Self { origin: origin.into(), spacing, size, ..Self::default() };
                let test_directions = (0..12).map(|number| on_sphere(number, 12)).collect();
                break Layout { tracer, probes, boxes: Vec::new(), surface_points: found, test_directions };
            }
            spacing *= (found.len() as f32 / MAX_BOXES as f32).sqrt().max(1.25);
        };
        let draft = layout.divide(IVec3::ZERO, layout.probes.size, layout.surface_points.keys().copied().collect());
        let corners =
            layout.boxes.iter().flat_map(|&[min, max]| (0..8).map(move |bits| (corner(min, max, bits), None)));
        let mut corner_positions: FxHashMap<IVec3, Option<Vec3A>> = corners.collect();
        let move_out_of_wall = |(corner, position): (&IVec3, &mut Option<Vec3A>)| {
            *position =
                should_continue().then(|| layout.move_out_of_wall(layout.probes.position(*corner).into())).flatten();
        };
        corner_positions.par_iter_mut().for_each(move_out_of_wall);
        let filled: Vec<DraftNode> =
            layout.boxes.par_iter().map(|&cell| layout.fill(cell, &corner_positions)).collect();
        let mut numbers = FxHashMap::default();
        layout.probes.root = layout.finish(&draft, [IVec3::ZERO; 2], &filled, &mut numbers);
        let mut positions = vec![Vec3A::ZERO; numbers.len()];
        numbers.into_iter().for_each(|(bits, number)| positions[number as usize] = bits.map(f32::from_bits).into());
        (Self { count: positions.len() as u32, ..layout.probes }, positions)
    }

    pub fn position(&self, steps: IVec3) -> Vec3 {
        self.origin + steps.as_vec3() * self.spacing
    }

    /// The probes that light `point`, each with its weight. Deep in a wall there are none.
    pub fn around(&self, point: Vec3) -> Option<[(u32, f32); 8]> {
        let mut node = self.root;
        while let Some(split) = usize::try_from(node).ok().and_then(|index| self.splits.get(index)) {
            node = split.children[usize::from(point.extend(-1.0).dot(split.plane) <= 0.0)];
        }
        let leaf = self.leaves.get(usize::try_from(!node).ok()?)?;
        let [min, max] = [leaf.min, leaf.max].map(|corner| self.position(corner));
        let fraction = ((point - min) / (max - min)).max(Vec3::ZERO).min(Vec3::ONE);
        let weight =
            |bits: usize| (1.0 - (fraction - corner(IVec3::ZERO, IVec3::ONE, bits).as_vec3()).abs()).element_product();
        Some(std::array::from_fn(|bits| (leaf.probes[bits], weight(bits))))
    }
}
