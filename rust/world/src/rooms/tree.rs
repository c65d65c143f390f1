//! What is kept of the BSP tree: just enough to tell which room a point is in.

use glam::{DVec3, Vec4};
use serde::{Deserialize, Serialize};

use super::{RoomId, packed, unpacked};
use crate::winding::Side;
use crate::{Bounds, Winding, bsp};

/// Map units. A polygon this near a plane is on both of its sides. It is more than a wall's surface can be off by.
pub(super) const ON_SURFACE: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Node {
    /// A wall, or the outside of the map.
    #[default]
    NoRoom,
    Room(RoomId),
    /// An index into the tree's splits.
    Split(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Split {
    plane: Vec4,
    /// Front, then back.
    children: [Node; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Tree {
    root: Node,
    /// Each comes after its children.
    splits: Vec<Split>,
}

impl Tree {
    /// `rooms` has the room of each open leaf.
    pub fn new(root: &bsp::Node, rooms: &[Option<RoomId>]) -> Self {
        let mut tree = Self::default();
        tree.root = tree.add(root, rooms);
        tree
    }

    fn add(&mut self, node: &bsp::Node, rooms: &[Option<RoomId>]) -> Node {
        match node {
            bsp::Node::Wall => Node::NoRoom,
            bsp::Node::Open(leaf) => rooms[leaf.number].map_or(Node::NoRoom, Node::Room),
            bsp::Node::Split(split) => {
                let children = split.children.each_ref().map(|child| self.add(child, rooms));
                if children[0] == children[1] {
                    return children[0];
                }
                self.splits.push(Split { plane: packed(split.plane), children });
                Node::Split(self.splits.len() as u32 - 1)
            }
        }
    }

    /// Whether it is a tree of bounded depth, whose leaves name only rooms that exist.
    pub fn is_valid(&self, room_count: usize) -> bool {
        let mut depths: Vec<Option<usize>> = Vec::with_capacity(self.splits.len());
        // Taking a split's depth keeps it from having two parents.
        let take_depth = |depths: &mut Vec<Option<usize>>, node: Node| match node {
            Node::NoRoom => Some(0),
            Node::Room(room) => ((room as usize) < room_count).then_some(0),
            Node::Split(index) => depths.get_mut(index as usize)?.take(),
        };
        for Split { children: [front, back], .. } in &self.splits {
            let below = take_depth(&mut depths, *front).zip(take_depth(&mut depths, *back));
            depths.push(below.map(|(a, b)| a.max(b) + 1).filter(|&depth| depth <= bsp::MAX_DEPTH));
        }
        take_depth(&mut depths, self.root).is_some()
    }

    pub fn room_at(&self, point: DVec3) -> Option<RoomId> {
        let mut node = self.root;
        loop {
            match node {
                Node::NoRoom => return None,
                Node::Room(room) => return Some(room),
                Node::Split(index) => {
                    let split = &self.splits[index as usize];
                    node = split.children[usize::from(unpacked(split.plane).height(point) < 0.0)];
                }
            }
        }
    }

    /// Calls `visit` with each part of `winding` that is in one leaf, and that leaf's room.
    pub fn for_each_part(&self, winding: &Winding, tolerance: f64, visit: &mut impl FnMut(Option<RoomId>, &Winding)) {
        self.visit_parts(self.root, winding, tolerance, visit);
    }

    fn visit_parts(
        &self,
        node: Node,
        winding: &Winding,
        tolerance: f64,
        visit: &mut impl FnMut(Option<RoomId>, &Winding),
    ) {
        let Split { plane, children: [front, back] } = match node {
            Node::NoRoom => return visit(None, winding),
            Node::Room(room) => return visit(Some(room), winding),
            Node::Split(index) => &self.splits[index as usize],
        };
        match winding.side(unpacked(*plane), tolerance) {
            Side::Front => self.visit_parts(*front, winding, tolerance, visit),
            Side::Back => self.visit_parts(*back, winding, tolerance, visit),
            Side::On => {
                self.visit_parts(*front, winding, tolerance, visit);
                self.visit_parts(*back, winding, tolerance, visit);
            }
            Side::Across => {
                let [ahead, behind] = winding.split(unpacked(*plane), tolerance);
                self.visit_parts(*front, &ahead, tolerance, visit);
                self.visit_parts(*back, &behind, tolerance, visit);
            }
        }
    }

    /// Returns the rooms that a box may touch, sorted, or `None` if that takes more than `max_steps`.
    pub fn rooms_in(&self, bounds: Bounds, max_steps: usize) -> Option<Vec<RoomId>> {
        let (centre, reach) = (bounds.centre(), (bounds.max - bounds.min) / 2.0 + ON_SURFACE);
        let (mut rooms, mut waiting, mut steps) = (Vec::new(), vec![self.root], 0..max_steps);
        while let Some(node) = waiting.pop() {
            steps.next()?;
            match node {
                Node::NoRoom => {}
                Node::Room(room) => rooms.push(room),
                Node::Split(index) => {
                    let Split { plane, children: [front, back] } = &self.splits[index as usize];
                    let plane = unpacked(*plane);
                    let (height, radius) = (plane.height(centre), plane.normal.abs().dot(reach));
                    waiting.extend((height > -radius).then_some(*front));
                    waiting.extend((height < radius).then_some(*back));
                }
            }
        }
        rooms.sort_unstable();
        rooms.dedup();
        Some(rooms)
    }
}
