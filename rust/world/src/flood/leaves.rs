//! The open leaves of the BSP tree, and the portals between them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use rayon::prelude::*;

use crate::bsp::{Node, Split};

struct Portal {
    leaves: [usize; 2],
    centre: DVec3,
}

pub struct Leaves {
    /// For each leaf, a point where it borders the void.
    void_exits: Vec<Option<DVec3>>,
    /// Each portal is listed once in each direction, sorted by the leaf that it leads from.
    portals: Vec<Portal>,
    /// The index of each leaf's first portal, followed by the total number of portals.
    starts: Vec<usize>,
}

fn portals_on(split: &Split) -> Vec<Portal> {
    let mut portals = Vec::new();
    split.for_each_opening(|[a, b], opening| {
        let centre = opening.centre();
        portals.extend([[a, b], [b, a]].map(|leaves| Portal { leaves, centre }));
    });
    portals
}

impl Leaves {
    pub fn new(root: &mut Node) -> Self {
        let mut void_exits = Vec::new();
        root.number(&mut void_exits);
        let mut portals: Vec<Portal> = root.splits().into_par_iter().flat_map_iter(portals_on).collect();
        portals.par_sort_by_key(|portal| portal.leaves[0]);
        let starts = (0..=void_exits.len()).map(|leaf| portals.partition_point(|it| it.leaves[0] < leaf)).collect();
        Self { void_exits, portals, starts }
    }

    fn exits(&self, leaf: usize) -> &[Portal] {
        &self.portals[self.starts[leaf]..self.starts[leaf + 1]]
    }

    /// For each leaf, whether it can be reached from one of `seeds`.
    pub fn flood(&self, mut seeds: Vec<usize>) -> Vec<bool> {
        let mut is_reached = vec![false; self.void_exits.len()];
        while let Some(leaf) = seeds.pop() {
            if !std::mem::replace(&mut is_reached[leaf], true) {
                seeds.extend(self.exits(leaf).iter().map(|portal| portal.leaves[1]));
            }
        }
        is_reached
    }

    /// For each leaf, whether it is part of the void.
    pub fn outside(&self) -> Vec<bool> {
        self.flood((0..self.void_exits.len()).filter(|&leaf| self.void_exits[leaf].is_some()).collect())
    }

    /// Finds a short path to the void from one of `seeds`, each of which is a leaf and a point in it. Returns that
    /// seed's index and the path.
    pub fn path_to_void(&self, seeds: &[(usize, DVec3)]) -> Option<(usize, Vec<DVec3>)> {
        // Each step is a leaf, where it was entered, and the step before. The seeds come first.
        let mut steps: Vec<(usize, DVec3, Option<usize>)> = seeds.iter().map(|&(leaf, at)| (leaf, at, None)).collect();
        // The bits of positive numbers sort as the numbers do.
        let mut queue: BinaryHeap<Reverse<(u64, usize)>> = (0..steps.len()).map(|step| Reverse((0, step))).collect();
        let mut is_done = vec![false; self.void_exits.len()];
        while let Some(Reverse((length, step))) = queue.pop() {
            let (leaf, point, _) = steps[step];
            if let Some(end) = self.void_exits[leaf] {
                let back: Vec<usize> = std::iter::successors(Some(step), |&step| steps[step].2).collect();
                return Some((*back.last()?, back.iter().rev().map(|&step| steps[step].1).chain([end]).collect()));
            }
            if !std::mem::replace(&mut is_done[leaf], true) {
                for portal in self.exits(leaf).iter().filter(|portal| !is_done[portal.leaves[1]]) {
                    let length = f64::from_bits(length) + point.distance(portal.centre);
                    queue.push(Reverse((length.to_bits(), steps.len())));
                    steps.push((portal.leaves[1], portal.centre, Some(step)));
                }
            }
        }
        None
    }
}
