//! A BSP tree of a model's walls. Each convex leaf is either inside a wall or outside all walls.

mod build;
mod splits;

use glam::DVec3;
use hammerite_map::Plane;

pub(crate) use self::build::{MAX_DEPTH, Walls};
pub(crate) use self::splits::Divider;
use crate::Winding;
use crate::winding::{ON_PLANE, Side};

/// A gap between walls that is narrower than this many map units is rounding error, not an opening.
const NARROWEST: f64 = 0.02;
/// An entity within this many map units of a wall could be on either side of it.
const WALL_TOLERANCE: f64 = 0.25;

pub(crate) enum Node {
    Wall,
    Open(Leaf),
    Split(Box<Split>),
}

pub(crate) struct Leaf {
    /// The number is assigned once the tree is complete.
    pub number: usize,
    /// The centre of a side that borders the void, if the leaf has one.
    pub void_exit: Option<DVec3>,
}

pub(crate) struct Split {
    pub plane: Plane,
    /// The plane's part within the cell.
    pub winding: Winding,
    /// Whether the leaves on its two sides belong to different rooms. If not, no split below it divides rooms either.
    pub divides_rooms: bool,
    /// Front, then back.
    pub children: [Node; 2],
}

impl Split {
    /// Calls `visit` with each opening in the plane, after the leaf in front of it and the leaf behind it.
    pub fn for_each_opening(&self, mut visit: impl FnMut([usize; 2], &Winding)) {
        let [front, back] = &self.children;
        if matches!(back, Node::Wall) || self.winding.0.len() < 3 {
            return;
        }
        front.any_leaf(&self.winding, ON_PLANE, &mut |first, part| {
            back.any_leaf(part, ON_PLANE, &mut |second, shared| {
                if !shared.is_sliver(NARROWEST) {
                    visit([first.number, second.number], shared);
                }
                false
            })
        });
    }
}

impl Node {
    /// Calls `visit` with each open leaf that `winding` passes through and the part that is in it, until `visit`
    /// returns true.
    pub fn any_leaf(&self, winding: &Winding, tolerance: f64, visit: &mut impl FnMut(&Leaf, &Winding) -> bool) -> bool {
        let mut node = self;
        loop {
            let Split { plane, children: [front, back], .. } = match node {
                Node::Wall => return false,
                Node::Open(leaf) => return visit(leaf, winding),
                Node::Split(split) => &**split,
            };
            match winding.side(*plane, tolerance) {
                Side::Front => node = front,
                Side::Back => node = back,
                Side::On => {
                    return front.any_leaf(winding, tolerance, visit) || back.any_leaf(winding, tolerance, visit);
                }
                Side::Across => {
                    let [ahead, behind] = winding.split(*plane, tolerance);
                    return front.any_leaf(&ahead, tolerance, visit) || back.any_leaf(&behind, tolerance, visit);
                }
            }
        }
    }

    pub fn leaf_at(&self, point: DVec3) -> Option<&Leaf> {
        match self {
            Node::Wall => None,
            Node::Open(leaf) => Some(leaf),
            Node::Split(split) => split.children[usize::from(split.plane.height(point) < 0.0)].leaf_at(point),
        }
    }

    /// The numbers of the leaves that an entity at `point` may be in. `None` stands for a wall.
    pub fn leaves_about(&self, point: DVec3) -> [Option<usize>; 8] {
        let offset = |is_set: bool| if is_set { WALL_TOLERANCE } else { -WALL_TOLERANCE };
        let corner = |bits: usize| DVec3::from_array([1, 2, 4].map(|bit| offset(bits & bit != 0)));
        std::array::from_fn(|bits| self.leaf_at(point + corner(bits)).map(|leaf| leaf.number))
    }

    /// Numbers the open leaves, and appends each one's exit to the void to `void_exits`.
    pub fn number(&mut self, void_exits: &mut Vec<Option<DVec3>>) {
        match self {
            Node::Wall => {}
            Node::Open(leaf) => {
                leaf.number = void_exits.len();
                void_exits.push(leaf.void_exit);
            }
            Node::Split(split) => split.children.iter_mut().for_each(|child| child.number(void_exits)),
        }
    }

    pub fn splits(&self) -> Vec<&Split> {
        let (mut found, mut waiting) = (Vec::new(), vec![self]);
        while let Some(node) = waiting.pop() {
            if let Node::Split(split) = node {
                found.push(&**split);
                waiting.extend(split.children.iter().rev());
            }
        }
        found
    }
}
