//! Builds a BSP tree from the faces of walls.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::DVec3;
use hammerite_map::{Brush, Plane, limits};

use super::splits::{self, Divider, Fragment};
use super::{Leaf, Node, Split};
use crate::brush::BrushShape;
use crate::winding::{ON_PLANE, Side};
use crate::{Bounds, Context, Geometry, Solid, Winding};

/// The empty space that is added around the walls, in map units.
const MARGIN: f64 = 64.0;
/// Map units that a cell may stand out of a wall, and still be taken for part of it.
const WITHIN_WALL: f64 = 0.02;
/// A cell thicker than this many map units keeps fragments of every wall that it crosses.
const THIN: f64 = 2.0;
/// A cell at this depth is treated as open, which can only keep more faces.
pub(crate) const MAX_DEPTH: usize = 256;
/// The limit on cells: a fixed number, and a further number for each face.
const MAX_CELLS: [usize; 2] = [100_000, 32];
/// Testing this many walls for one cell counts as one more cell, which bounds the work in a pile of walls.
const WALLS_PER_CELL: usize = 8;

/// What a tree is built from.
#[derive(Clone, Copy)]
pub(crate) struct Walls<'a> {
    pub geometry: &'a Geometry,
    pub is_wall: fn(&BrushShape) -> bool,
}

/// A convex region, by its sides.
struct Cell(Vec<CellSide>);

#[derive(Clone)]
struct CellSide {
    plane: Plane,
    winding: Winding,
    is_outermost: bool,
}

impl Cell {
    fn corners(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.0.iter().flat_map(|side| &side.winding.0).copied()
    }

    /// Returns the cross-section, and the cells in front of the plane and behind it.
    fn split(self, plane: Plane) -> (Winding, [Self; 2]) {
        let mut cut = Winding::whole(plane);
        let [mut front, mut back] = [(); 2].map(|()| Vec::with_capacity(self.0.len() + 1));
        for side in self.0 {
            if cut.side(side.plane, ON_PLANE) != Side::Back {
                cut = cut.clipped(side.plane);
            }
            match side.winding.side(plane, ON_PLANE) {
                Side::Front => front.push(side),
                Side::Back => back.push(side),
                Side::On if side.plane.normal.dot(plane.normal) > 0.0 => front.push(side),
                Side::On => back.push(side),
                Side::Across => {
                    let [ahead, behind] = side.winding.split(plane, ON_PLANE);
                    front.push(CellSide { winding: ahead, ..side });
                    back.push(CellSide { winding: behind, ..side });
                }
            }
        }
        front.push(CellSide { plane: plane.flipped(), winding: cut.clone(), is_outermost: false });
        back.push(CellSide { plane, winding: cut.clone(), is_outermost: false });
        (cut, [Self(front), Self(back)])
    }
}

struct BspBuilder<'a> {
    walls: Walls<'a>,
    context: &'a Context,
    cells: AtomicUsize,
    max_cells: usize,
}

impl BspBuilder<'_> {
    fn is_in_wall(&self, cell: &Cell, bounds: Bounds) -> bool {
        let holds = |index: usize| {
            let brush = &self.walls.geometry.brushes[index];
            let is_behind = |plane: Plane| cell.corners().all(|corner| plane.height(corner) <= WITHIN_WALL);
            let reach = brush.bounds.grown(1.0);
            (self.walls.is_wall)(brush)
                && reach.contains(bounds.min)
                && reach.contains(bounds.max)
                && brush.solid.polygons.iter().all(|polygon| is_behind(polygon.plane))
        };
        let centre = bounds.centre();
        self.find_near(Bounds { min: centre, max: centre }, |index| holds(index).then_some(())).is_some()
    }

    /// Calls `test` with each brush that touches `bounds`, and returns its first `Some`.
    fn find_near<T>(&self, bounds: Bounds, test: impl Fn(usize) -> Option<T>) -> Option<T> {
        let mut tried = 0;
        let found = self.walls.geometry.find_touching(bounds.grown(WITHIN_WALL), |index| {
            tried += 1;
            test(index)
        });
        if tried >= WALLS_PER_CELL {
            self.cells.fetch_add(tried / WALLS_PER_CELL, Ordering::Relaxed);
        }
        found
    }

    /// Returns a side of a wall that a thin cell crosses. Between nearly coincident planes, the wall's fragments are
    /// too narrow to be kept, and the cell would otherwise be a tunnel through the wall.
    fn crossing_wall(&self, cell: &Cell, bounds: Bounds) -> Option<Plane> {
        if !cell.0.iter().any(|side| cell.corners().all(|corner| side.plane.height(corner) > -THIN)) {
            return None;
        }
        self.find_near(bounds, |index| {
            let brush = Some(&self.walls.geometry.brushes[index]).filter(|brush| (self.walls.is_wall)(brush))?;
            let mut crossing = None;
            for plane in brush.solid.polygons.iter().map(|polygon| polygon.plane) {
                if cell.corners().any(|corner| plane.height(corner) > WITHIN_WALL) {
                    cell.corners().find(|&corner| plane.height(corner) < -WITHIN_WALL)?;
                    crossing = Some(plane);
                }
            }
            crossing
        })
    }

    /// `dividers` is `None` for a cell that is not to be divided into rooms.
    fn divide(&self, cell: Cell, fragments: Vec<Fragment>, dividers: Option<Vec<Divider>>, depth: usize) -> Node {
        let bounds: Bounds = cell.corners().collect();
        let is_over = self.cells.fetch_add(1, Ordering::Relaxed) >= self.max_cells || self.context.is_cancelled();
        if is_over || bounds.is_empty() || self.is_in_wall(&cell, bounds) {
            return Node::Wall;
        }
        let room_split = dividers.as_ref().and_then(|dividers| splits::room_split(dividers, &fragments, bounds));
        let plane =
            room_split.or_else(|| splits::wall_split(&fragments, bounds)).or_else(|| self.crossing_wall(&cell, bounds));
        let Some(plane) = plane.filter(|_| depth < MAX_DEPTH) else {
            let void_exit = cell.0.iter().find(|side| side.is_outermost).map(|side| side.winding.centre());
            return Node::Open(Leaf { number: 0, void_exit });
        };
        let (is_crowded, divides_rooms) = (fragments.len() > 256, room_split.is_some());
        let [ahead, behind] = splits::split_fragments(fragments, plane);
        let [dividers_ahead, dividers_behind] = match dividers.filter(|_| divides_rooms) {
            Some(dividers) => splits::split_dividers(dividers, plane).map(Some),
            None => [None, None],
        };
        let (winding, [front, back]) = cell.split(plane);
        let front = || self.divide(front, ahead, dividers_ahead, depth + 1);
        let back = || self.divide(back, behind, dividers_behind, depth + 1);
        let children = if is_crowded { rayon::join(front, back) } else { (front(), back()) };
        match children {
            // Most of a terrain's splits end like this, and keeping them would take hundreds of megabytes.
            (Node::Wall, Node::Wall) => Node::Wall,
            _ => Node::Split(Box::new(Split { plane, winding, divides_rooms, children: children.into() })),
        }
    }
}

impl Walls<'_> {
    pub fn brushes(&self) -> impl Iterator<Item = &BrushShape> {
        self.geometry.brushes.iter().map(|brush| &*brush.shape).filter(|brush| (self.is_wall)(brush))
    }

    /// The box that a tree of these walls fills, if it is to hold `points` too.
    pub fn space(&self, points: impl Iterator<Item = DVec3>) -> Bounds {
        let all = points.collect::<Bounds>().union(self.geometry.bounds).grown(MARGIN);
        let most = DVec3::splat(limits::COORDINATE);
        Bounds { min: all.min.max(-most), max: all.max.min(most) }
    }

    /// Partitions `space`. Returns `None` if that takes too many cells. Only with `dividers` does a split divide rooms.
    pub fn build(self, space: Bounds, dividers: Option<Vec<Divider>>, context: &Context) -> Option<Node> {
        let polygons = self.brushes().flat_map(|brush| &brush.solid.polygons);
        let fragments: Vec<_> = polygons.map(|it| Fragment { plane: it.plane, winding: it.winding.clone() }).collect();
        let sides = Solid::new(&Brush::cuboid(space.min, space.max, "")).ok()?.polygons.into_iter();
        let sides = sides.map(|it| CellSide { plane: it.plane, winding: it.winding, is_outermost: true });
        let max_cells = MAX_CELLS[0] + MAX_CELLS[1] * fragments.len();
        let builder = BspBuilder { walls: self, context, cells: AtomicUsize::new(0), max_cells };
        let root = builder.divide(Cell(sides.collect()), fragments, dividers, 0);
        (builder.cells.into_inner() <= max_cells).then_some(root)
    }
}
