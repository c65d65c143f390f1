//! The open leaves of the BSP tree, and the portals between them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use rayon::prelude::*;

use super::bsp::{Node, Split};
use crate::winding::ON_PLANE;

/// A gap between walls that is narrower than this many map units is rounding error, not a leak.
const NARROWEST: f64 = 0.02;

struct Portal {
    rooms: [usize; 2],
    centre: DVec3,
}

pub struct Rooms {
    /// For each room, a point where it borders the void.
    void_exits: Vec<Option<DVec3>>,
    /// Each portal is listed once in each direction, sorted by the room that it leads from.
    portals: Vec<Portal>,
    /// The index of each room's first portal, followed by the total number of portals.
    starts: Vec<usize>,
}

fn collect_splits<'a>(node: &'a Node, found: &mut Vec<&'a Split>) {
    if let Node::Split(split) = node {
        found.push(split);
        split.children.iter().for_each(|child| collect_splits(child, found));
    }
}

fn portals_on(Split { winding, children: [front, back], .. }: &Split) -> Vec<Portal> {
    let mut portals = Vec::new();
    if matches!(back, Node::Wall) || winding.0.len() < 3 {
        return portals;
    }
    front.any_room(winding, ON_PLANE, &mut |first, part| {
        back.any_room(part, ON_PLANE, &mut |second, shared| {
            if !shared.is_sliver(NARROWEST) {
                let (a, b, centre) = (first.number, second.number, shared.centre());
                portals.extend([[a, b], [b, a]].map(|rooms| Portal { rooms, centre }));
            }
            false
        })
    });
    portals
}

impl Rooms {
    pub fn new(root: &mut Node) -> Self {
        let (mut void_exits, mut all) = (Vec::new(), Vec::new());
        root.number(&mut void_exits);
        collect_splits(root, &mut all);
        let mut portals: Vec<Portal> = all.into_par_iter().flat_map_iter(portals_on).collect();
        portals.par_sort_by_key(|portal| portal.rooms[0]);
        let starts = (0..=void_exits.len()).map(|room| portals.partition_point(|it| it.rooms[0] < room)).collect();
        Self { void_exits, portals, starts }
    }

    fn exits(&self, room: usize) -> &[Portal] {
        &self.portals[self.starts[room]..self.starts[room + 1]]
    }

    /// For each room, whether it can be reached from one of `seeds`.
    pub fn flood(&self, mut seeds: Vec<usize>) -> Vec<bool> {
        let mut is_reached = vec![false; self.void_exits.len()];
        while let Some(room) = seeds.pop() {
            if !std::mem::replace(&mut is_reached[room], true) {
                seeds.extend(self.exits(room).iter().map(|portal| portal.rooms[1]));
            }
        }
        is_reached
    }

    /// For each room, whether it is part of the void.
    pub fn outside(&self) -> Vec<bool> {
        self.flood((0..self.void_exits.len()).filter(|&room| self.void_exits[room].is_some()).collect())
    }

    /// Finds a short path to the void from one of `seeds`, each of which is a room and a point in it. Returns that
    /// seed's index and the path.
    pub fn path_to_void(&self, seeds: &[(usize, DVec3)]) -> Option<(usize, Vec<DVec3>)> {
        // Each step is a room, where it was entered, and the step before. The seeds come first.
        let mut steps: Vec<(usize, DVec3, Option<usize>)> = seeds.iter().map(|&(room, at)| (room, at, None)).collect();
        // The bits of positive numbers sort as the numbers do.
        let mut queue: BinaryHeap<Reverse<(u64, usize)>> = (0..steps.len()).map(|step| Reverse((0, step))).collect();
        let mut is_done = vec![false; self.void_exits.len()];
        while let Some(Reverse((length, step))) = queue.pop() {
            let (room, point, _) = steps[step];
            if let Some(end) = self.void_exits[room] {
                let back: Vec<usize> = std::iter::successors(Some(step), |&step| steps[step].2).collect();
                return Some((*back.last()?, back.iter().rev().map(|&step| steps[step].1).chain([end]).collect()));
            }
            if !std::mem::replace(&mut is_done[room], true) {
                for portal in self.exits(room).iter().filter(|portal| !is_done[portal.rooms[1]]) {
                    let length = f64::from_bits(length) + point.distance(portal.centre);
                    queue.push(Reverse((length.to_bits(), steps.len())));
                    steps.push((portal.rooms[1], portal.centre, Some(step)));
                }
            }
        }
        None
    }
}
