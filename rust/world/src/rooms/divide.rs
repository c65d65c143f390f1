//! Finds the rooms: joins the BSP tree's open leaves within each cell, and the openings between cells into portals.

use std::collections::BTreeMap;
use std::sync::Arc;

use disjoint::DisjointSet;
use glam::{DVec3, Vec3, Vec4};
use hammerite_map::Plane;
use rayon::prelude::*;

use super::source::{DoorFace, Faces};
use super::tree::Tree;
use super::{DoorId, Portal, Room, RoomId, Rooms, Source, packed};
use crate::bsp::{Node, Split};
use crate::flood::{IN_FRONT, in_front};
use crate::winding::{ON_PLANE, Side};
use crate::{BoundsTree, Context, Winding};

/// Map units. A door covers an opening if it leaves nothing wider than this.
const COVERS: f64 = 0.02;

/// An opening between two leaves, on a split that divides rooms.
struct Opening {
    /// Front, then back.
    leaves: [usize; 2],
    winding: Winding,
}

/// Those of one split.
type Openings = (Plane, Box<[Opening]>);

/// A portal, before it is stored.
struct Exit {
    from: RoomId,
    to: Option<RoomId>,
    door: Option<DoorId>,
    plane: Vec4,
    corners: Box<[Vec3]>,
}

impl Exit {
    /// It is as small as it can be while it holds `points`.
    fn new(from: RoomId, to: Option<RoomId>, door: Option<DoorId>, plane: Plane, points: Vec<DVec3>) -> Self {
        let corners = Winding::around(points, plane).0.iter().map(|corner| corner.as_vec3()).collect();
        Self { from, to, door, plane: packed(plane), corners }
    }
}

/// Which open leaves are joined to each other.
struct Joins {
    /// Those in one room.
    rooms: DisjointSet,
    /// Those that any way leads between.
    regions: DisjointSet,
}

struct Doors<'a> {
    faces: Vec<DoorFace<'a>>,
    tree: BoundsTree,
}

impl Doors<'_> {
    /// The door whose faces hide all of `opening` from a viewer in front of `plane`.
    fn covering(&self, opening: &Winding, plane: Plane) -> Option<DoorId> {
        /// An opening that a door's faces cut into more pieces is left open.
        const MAX_PIECES: usize = 64;
        let near = self.tree.touching(opening.bounds().grown(COVERS)).map(|index| &self.faces[index]);
        let mut faces: Vec<&DoorFace> = near
            .filter(|face| face.plane.normal.dot(plane.normal) > 0.0 && opening.side(face.plane, COVERS) == Side::On)
            .collect();
        faces.sort_by_key(|face| face.door);
        let covers = |faces: &&[&DoorFace]| {
            let mut uncovered = vec![opening.clone()];
            for face in faces.iter().take_while(|_| faces.len() <= MAX_PIECES) {
                uncovered = uncovered.into_iter().flat_map(|piece| outside(piece, face)).collect();
                if uncovered.len() > MAX_PIECES {
                    return false;
                }
            }
            uncovered.is_empty()
        };
        faces.chunk_by(|a, b| a.door == b.door).find(covers).map(|faces| faces[0].door)
    }
}

/// The parts of `piece` that `face` does not cover.
fn outside(mut piece: Winding, face: &DoorFace) -> Vec<Winding> {
    let mut parts = Vec::new();
    for edge in face.winding.edge_planes(face.plane.normal) {
        let [beyond, within] = piece.split(edge, ON_PLANE);
        parts.extend(Some(beyond).filter(|part| !part.is_sliver(COVERS)));
        piece = within;
    }
    parts
}

/// Returns the openings of each of `splits` that divides rooms.
fn join_leaves(splits: &[&Split], leaf_count: usize) -> (Joins, Vec<Openings>) {
    let (dividing, within): (Vec<&Split>, Vec<&Split>) = splits.iter().partition(|split| split.divides_rooms);
    let pairs_of = |split: &Split| {
        let mut pairs = Vec::new();
        split.for_each_opening(|leaves, _| pairs.push(leaves));
        pairs
    };
    let openings_of = |split: &Split| {
        let mut openings = Vec::new();
        split.for_each_opening(|leaves, winding| openings.push(Opening { leaves, winding: winding.clone() }));
        (split.plane, openings.into_boxed_slice())
    };
    let mut rooms = DisjointSet::with_len(leaf_count);
    for [a, b] in within.into_par_iter().flat_map_iter(pairs_of).collect::<Vec<_>>() {
        rooms.join(a, b);
    }
    let (mut regions, all): (_, Vec<_>) = (rooms.clone(), dividing.into_par_iter().map(openings_of).collect());
    for &Opening { leaves: [a, b], .. } in all.iter().flat_map(|(_, openings)| openings) {
        regions.join(a, b);
    }
    (Joins { rooms, regions }, all)
}

/// For each region, by its root leaf, whether it is part of the map.
fn find_inside(source: &Source, root: &Node, void_exits: &[Option<DVec3>], regions: &DisjointSet) -> Vec<bool> {
    let mut is_void = vec![false; void_exits.len()];
    (0..void_exits.len()).filter(|&leaf| void_exits[leaf].is_some()).for_each(|it| is_void[regions.root_of(it)] = true);
    // In a sealed drawing, only the space that an entity stands in has its faces.
    let is_sealed = source.world.is_sealed();
    let mut is_inside: Vec<bool> = is_void.iter().map(|is_void| !is_void && !is_sealed).collect();
    for &seed in &source.seeds {
        let about = root.leaves_about(seed).map(|leaf| leaf.map(|leaf| regions.root_of(leaf)));
        let leaks = !is_sealed && about.iter().all(|region| region.is_some_and(|region| is_void[region]));
        about.into_iter().flatten().for_each(|region| is_inside[region] |= leaks || !is_void[region]);
    }
    is_inside
}

/// Makes one portal in each direction of all the openings that join the same two rooms.
fn exits_on(plane: Plane, openings: &[Opening], rooms: &[Option<RoomId>], doors: &Doors) -> Vec<Exit> {
    let mut points: BTreeMap<(bool, [RoomId; 2], Option<DoorId>), Vec<DVec3>> = BTreeMap::new();
    for Opening { leaves, winding } in openings {
        let [Some(front), Some(back)] = leaves.map(|leaf| rooms[leaf]) else { continue };
        points.entry((true, [front, back], doors.covering(winding, plane))).or_default().extend(&winding.0);
        points.entry((false, [back, front], doors.covering(winding, plane.flipped()))).or_default().extend(&winding.0);
    }
    let exit = |((is_from_front, [from, to], door), points): ((bool, [RoomId; 2], _), _)| {
        let plane = if is_from_front { plane.flipped() } else { plane };
        Exit::new(from, Some(to), door, plane, points)
    };
    points.into_iter().map(exit).collect()
}

/// Makes a portal for each room that has some of an undrawn side in its walls.
fn exits_through(plane: Plane, window: &Winding, root: &Node, rooms: &[Option<RoomId>]) -> Vec<Exit> {
    let mut points: BTreeMap<RoomId, Vec<DVec3>> = BTreeMap::new();
    root.any_leaf(&in_front(window, plane), IN_FRONT / 8.0, &mut |leaf, part| {
        if let Some(room) = rooms[leaf.number].filter(|_| !part.is_sliver(COVERS)) {
            points.entry(room).or_default().extend(part.0.iter().map(|&corner| corner - plane.normal * IN_FRONT));
        }
        false
    });
    points.into_iter().map(|(from, points)| Exit::new(from, None, None, plane.flipped(), points)).collect()
}

impl Rooms {
    /// Returns the first of `known` that was found from the same faces, and otherwise does the work. A level that is too
    /// intricate gets no rooms.
    pub fn find(source: &Source, known: impl IntoIterator<Item = Arc<Self>>, context: &Context) -> Arc<Self> {
        let faces = source.faces();
        let key = source.key(&faces);
        let same = known.into_iter().find(|rooms| rooms.key == key);
        same.unwrap_or_else(|| Arc::new(Self::divide(source, faces, key, context)))
    }

    fn divide(source: &Source, faces: Faces, key: u128, context: &Context) -> Self {
        let space = faces.walls.space(source.seeds.iter().copied());
        let root = faces.walls.build(space, Some(faces.dividers), context).filter(|_| !context.is_cancelled());
        let Some(mut root) = root else { return Self { key, ..Self::default() } };
        let mut void_exits = Vec::new();
        root.number(&mut void_exits);
        let (joins, openings) = join_leaves(&root.splits(), void_exits.len());
        let is_inside = find_inside(source, &root, &void_exits, &joins.regions);

        let (mut rooms, mut of_leaves) = (Vec::new(), vec![None; void_exits.len()]);
        for leaf in 0..of_leaves.len() {
            let (first, region) = (joins.rooms.root_of(leaf), joins.regions.root_of(leaf));
            if is_inside[region] && of_leaves[first].is_none() {
                of_leaves[first] = Some(rooms.len() as RoomId);
                rooms.push(Room { portals: 0..0, region: region as u32 });
            }
            of_leaves[leaf] = of_leaves[first];
        }

        let tree = BoundsTree::new(faces.doors.iter().map(|face| face.winding.bounds()).enumerate());
        let doors = Doors { faces: faces.doors, tree };
        let windows =
            faces.windows.par_iter().flat_map_iter(|&(plane, it)| exits_through(plane, it, &root, &of_leaves));
        let mut exits: Vec<Exit> = windows.collect();
        let mut found =
            Self { key, space: [space.min, space.max], tree: Tree::new(&root, &of_leaves), rooms, ..Self::default() };
        drop(root);
        exits.par_extend(
            openings.into_par_iter().flat_map_iter(|(plane, own)| exits_on(plane, &own, &of_leaves, &doors)),
        );
        found.add_portals(exits);
        found
    }

    fn add_portals(&mut self, mut exits: Vec<Exit>) {
        exits.sort_by_key(|exit| exit.from);
        for of_room in exits.chunk_by(|a, b| a.from == b.from) {
            let first = self.portals.len() as u32;
            for &Exit { to, door, plane, ref corners, .. } in of_room {
                let start = self.corners.len() as u32;
                self.corners.extend(corners);
                self.portals.push(Portal { to, door, plane, corners: start..self.corners.len() as u32 });
            }
            self.rooms[of_room[0].from as usize].portals = first..self.portals.len() as u32;
        }
    }
}
