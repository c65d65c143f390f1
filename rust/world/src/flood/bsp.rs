//! Builds a BSP tree from the faces of walls. Each convex leaf is either inside a wall or outside all walls.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::DVec3;
use hammerite_map::{Brush, Plane};

use crate::brush::Occlusion;
use crate::winding::{ON_PLANE, Side};
use crate::{Bounds, Context, Geometry, Solid, Winding};

/// Map units. A face this near a dividing plane is on it.
const ON_SPLIT_PLANE: f64 = 0.002;
/// Map units that a cell may stand out of a wall, and still be taken for part of it.
const WITHIN_WALL: f64 = 0.02;
/// A cell with more faces than this is split along an axis, so that the planes of distant faces do not cut it.
const MANY_FACES: usize = 24;
/// A cell narrower than this many map units gains nothing from an axial split.
const NARROW: f64 = 24.0;
/// A cell thicker than this many map units keeps fragments of every wall that it crosses.
const THIN: f64 = 2.0;
/// A cell at this depth is treated as open, which can only keep more faces.
const MAX_DEPTH: usize = 256;
/// The limit on cells: a fixed number, and a further number for each face.
const MAX_CELLS: [usize; 2] = [100_000, 32];
/// Testing this many walls for one cell counts as one more cell, which bounds the work in a pile of walls.
const WALLS_PER_CELL: usize = 8;

pub enum Node {
    Wall,
    Open(Room),
    Split(Box<Split>),
}

#[derive(Default)]
pub struct Room {
    /// The number is assigned once the tree is complete.
    pub number: usize,
    /// The centre of a side that borders the void, if the room has one.
    pub void_exit: Option<DVec3>,
}

pub struct Split {
    pub plane: Plane,
    /// The plane's part within the cell.
    pub winding: Winding,
    /// Front, then back.
    pub children: [Node; 2],
}

/// A convex region, by its sides.
struct Cell(Vec<CellSide>);

#[derive(Clone)]
struct CellSide {
    plane: Plane,
    winding: Winding,
    is_outermost: bool,
}

/// The part of a wall's face that is within a cell.
struct Fragment {
    plane: Plane,
    winding: Winding,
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
    geometry: &'a Geometry,
    context: &'a Context,
    cells: AtomicUsize,
    max_cells: usize,
}

impl BspBuilder<'_> {
    fn is_in_wall(&self, cell: &Cell, bounds: Bounds) -> bool {
        let holds = |index: usize| {
            let brush = &self.geometry.brushes[index];
            let is_behind = |plane: Plane| cell.corners().all(|corner| plane.height(corner) <= WITHIN_WALL);
            let reach = brush.bounds.grown(1.0);
            brush.occlusion != Occlusion::None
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
        let found = self.geometry.find_touching(bounds.grown(WITHIN_WALL), |index| {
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
            let brush = Some(&self.geometry.brushes[index]).filter(|brush| brush.occlusion != Occlusion::None)?;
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

    fn divide(&self, cell: Cell, fragments: Vec<Fragment>, depth: usize) -> Node {
        let bounds: Bounds = cell.corners().collect();
        let is_over = self.cells.fetch_add(1, Ordering::Relaxed) >= self.max_cells || self.context.is_cancelled();
        if is_over || bounds.is_empty() || self.is_in_wall(&cell, bounds) {
            return Node::Wall;
        }
        let plane = choose(&fragments, bounds).or_else(|| self.crossing_wall(&cell, bounds));
        let Some(plane) = plane.filter(|_| depth < MAX_DEPTH) else {
            let void_exit = cell.0.iter().find(|side| side.is_outermost).map(|side| side.winding.centre());
            return Node::Open(Room { number: 0, void_exit });
        };
        let (count, mut ahead, mut behind) = (fragments.len(), Vec::new(), Vec::new());
        for fragment in fragments {
            match fragment.winding.side(plane, ON_SPLIT_PLANE) {
                Side::On => {}
                Side::Front => ahead.push(fragment),
                Side::Back => behind.push(fragment),
                Side::Across => {
                    let [front, back] = fragment.winding.split(plane, ON_SPLIT_PLANE);
                    ahead.push(Fragment { winding: front, ..fragment });
                    behind.push(Fragment { winding: back, ..fragment });
                }
            }
        }
        let (winding, [front, back]) = cell.split(plane);
        let (front, back) = (|| self.divide(front, ahead, depth + 1), || self.divide(back, behind, depth + 1));
        let children = if count > 256 { rayon::join(front, back) } else { (front(), back()) };
        Node::Split(Box::new(Split { plane, winding, children: children.into() }))
    }
}

fn choose(fragments: &[Fragment], bounds: Bounds) -> Option<Plane> {
    let size = bounds.max - bounds.min;
    let axis = size.max_position();
    if fragments.len() > MANY_FACES && size[axis] > NARROW {
        // A face near the middle is preferred, because splitting there adds no new plane.
        let middle = bounds.centre()[axis];
        let square = fragments.iter().filter(|fragment| fragment.plane.normal[axis].abs() == 1.0);
        let positions = square.map(|fragment| fragment.plane.distance * fragment.plane.normal[axis]);
        let nearest = positions.min_by(|a, b| (a - middle).abs().total_cmp(&(b - middle).abs()));
        let distance = nearest.filter(|position| (position - middle).abs() < size[axis] / 4.0).unwrap_or(middle);
        return Some(Plane { normal: DVec3::AXES[axis], distance });
    }
    // A large face is the likeliest to close off a wall.
    let areas = fragments.iter().map(|fragment| (fragment.winding.area(), fragment.plane));
    areas.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plane)| plane)
}

/// Partitions `space`, which must contain all the walls. Returns `None` if that takes too many cells.
pub fn build_bsp(geometry: &Geometry, space: Bounds, context: &Context) -> Option<Node> {
    let walls = geometry.brushes.iter().filter(|brush| brush.occlusion != Occlusion::None);
    let polygons = walls.flat_map(|brush| &brush.solid.polygons);
    let fragments: Vec<_> = polygons.map(|it| Fragment { plane: it.plane, winding: it.winding.clone() }).collect();
    let sides = Solid::new(&Brush::cuboid(space.min, space.max, "")).ok()?.polygons.into_iter();
    let cell = Cell(sides.map(|it| CellSide { plane: it.plane, winding: it.winding, is_outermost: true }).collect());
    let max_cells = MAX_CELLS[0] + MAX_CELLS[1] * fragments.len();
    let builder = BspBuilder { geometry, context, cells: AtomicUsize::new(0), max_cells };
    let root = builder.divide(cell, fragments, 0);
    (builder.cells.into_inner() <= max_cells).then_some(root)
}

impl Node {
    /// Calls `visit` with each room that `winding` passes through and the part that is in it, until `visit` returns
    /// true.
    pub fn any_room(&self, winding: &Winding, tolerance: f64, visit: &mut impl FnMut(&Room, &Winding) -> bool) -> bool {
        let mut node = self;
        loop {
            let Split { plane, children: [front, back], .. } = match node {
                Node::Wall => return false,
                Node::Open(room) => return visit(room, winding),
                Node::Split(split) => &**split,
            };
            match winding.side(*plane, tolerance) {
                Side::Front => node = front,
                Side::Back => node = back,
                Side::On => {
                    return front.any_room(winding, tolerance, visit) || back.any_room(winding, tolerance, visit);
                }
                Side::Across => {
                    let [ahead, behind] = winding.split(*plane, tolerance);
                    return front.any_room(&ahead, tolerance, visit) || back.any_room(&behind, tolerance, visit);
                }
            }
        }
    }

    pub fn room_at(&self, point: DVec3) -> Option<&Room> {
        match self {
            Node::Wall => None,
            Node::Open(room) => Some(room),
            Node::Split(split) => split.children[usize::from(split.plane.height(point) < 0.0)].room_at(point),
        }
    }

    /// Numbers the rooms, and appends each room's exit to the void to `void_exits`.
    pub fn number(&mut self, void_exits: &mut Vec<Option<DVec3>>) {
        match self {
            Node::Wall => {}
            Node::Open(room) => {
                room.number = void_exits.len();
                void_exits.push(room.void_exit);
            }
            Node::Split(split) => split.children.iter_mut().for_each(|child| child.number(void_exits)),
        }
    }
}
