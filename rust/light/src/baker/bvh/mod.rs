//! The BVH that rays are traced through. obvhs builds it, and this module lays it out four boxes and four triangles
//! wide for SSE or NEON.
//!
//! The traversal is written by hand because a whole bake of id_dm4, id_e1m1 or lqdm1 takes 28 to 43 % more CPU time
//! with that of obvhs's `CwBvh`, and 43 to 65 % more with that of its `Bvh2`.

mod stream;

use std::time::Duration;

use glam::{BVec4A, Vec2, Vec3A, Vec4};
use obvhs::BvhBuildParams;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::builder::build_bvh2_from_tris;
use smallvec::SmallVec;

use crate::bounds::Bounds;

/// Triangles are enlarged by this fraction of their size, so that no ray slips between two of them.
const OVERLAP: f32 = 1e-5;
/// This bit is set in a child index that refers to a packet.
const IS_PACKET: u32 = 1 << 31;

/// Four vectors, axis by axis.
type Wide = [Vec4; 3];

#[derive(Clone, Copy)]
struct Node {
    /// For each axis, the minimum and the maximum of each child.
    bounds: [[Vec4; 2]; 3],
    children: [u32; 4],
}

impl Node {
    const EMPTY: Self = Self { bounds: [[Vec4::splat(1e15), Vec4::splat(-1e15)]; 3], children: [0; 4] };

    fn set_bounds(&mut self, lane: usize, Bounds { min, max }: Bounds) {
        for (axis, bounds) in self.bounds.iter_mut().enumerate() {
            (bounds[0][lane], bounds[1][lane]) = (min[axis], max[axis]);
        }
    }
}

/// Up to four triangles. Unused lanes have no area, so rays never hit them.
struct Packet {
    corner: Wide,
    edges: [Wide; 2],
    normal: Wide,
    triangles: [u32; 4],
    /// Whether each of them stops every ray that hits it.
    is_plain: bool,
}

/// Where a ray crosses the planes of a packet's triangles.
struct Crossing {
    is_hit: BVec4A,
    distances: Vec4,
    /// The barycentric weights of the second and third corners.
    weights: [Vec4; 2],
    /// It is positive for a ray from behind.
    scale: Vec4,
}

/// The corners of triangles, which run clockwise, and whether each stops every ray that hits it.
#[derive(Clone, Copy)]
pub struct Triangles<'a> {
    pub corners: &'a [[Vec3A; 3]],
    pub is_plain: &'a [bool],
}

#[derive(Default)]
pub struct Bvh {
    nodes: Vec<Node>,
    packets: Vec<Packet>,
    root: u32,
    /// How many nodes and packets the main tree has. Those of the triangles that edits have added follow them.
    main_size: (usize, usize),
}

#[derive(Clone, Copy)]
pub struct Intersection {
    pub triangle: u32,
    pub packet: u32,
    pub distance: f32,
    /// The barycentric weights of the second and third corners.
    pub weights: Vec2,
    pub is_from_behind: bool,
}

pub struct Ray {
    origin: Wide,
    direction: Wide,
}

/// `array::map` is not inlined in the loops here.
#[inline(always)]
fn each_axis<T>(of: impl Fn(usize) -> T) -> [T; 3] {
    [of(0), of(1), of(2)]
}

#[inline]
fn wide(vector: Vec3A) -> Wide {
    each_axis(|axis| Vec4::splat(vector[axis]))
}

#[inline]
fn dot(a: &Wide, b: &Wide) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

impl Ray {
    #[inline]
    pub fn new(origin: Vec3A, direction: Vec3A) -> Self {
        Self { origin: wide(origin), direction: wide(direction) }
    }
}

/// Collects the triangles under a node, and returns whether there are at most four.
fn collect_up_to_four(tree: &Bvh2, node: usize, depth: u32, found: &mut SmallVec<[u32; 8]>) -> bool {
    let (node, first) = (&tree.nodes[node], tree.nodes[node].first_index as usize);
    if !node.is_leaf() {
        return depth < 4
            && collect_up_to_four(tree, first, depth + 1, found)
            && collect_up_to_four(tree, first + 1, depth + 1, found);
    }
    for &triangle in &tree.primitive_indices[first..first + node.prim_count as usize] {
        found.extend((!found.contains(&triangle)).then_some(triangle));
    }
    found.len() <= 4
}

impl Bvh {
    /// Boxes are grown by `margin`, for rounding.
    pub fn new(all: Triangles, margin: f32) -> Self {
        let mut bvh = Self::default();
        bvh.add_tree(all, &(0..all.corners.len() as u32).collect::<Vec<_>>(), margin);
        bvh.main_size = (bvh.nodes.len(), bvh.packets.len());
        bvh
    }

    /// Takes triangles out of the main tree, and puts `added` in a small tree beside it, in place of those that were
    /// added before.
    pub fn edit(&mut self, all: Triangles, is_removed: impl Fn(u32) -> bool, added: &[u32], margin: f32) {
        self.nodes.truncate(self.main_size.0);
        self.packets.truncate(self.main_size.1);
        for packet in &mut self.packets {
            for lane in (0..4).filter(|&lane| is_removed(packet.triangles[lane])) {
                packet.normal.iter_mut().for_each(|axis| axis[lane] = 0.0);
            }
        }
        let mut root = Node { children: [0, self.nodes.len() as u32, 0, 0], ..Node::EMPTY };
        let bounds: Bounds = added.iter().flat_map(|&triangle| all.corners[triangle as usize]).collect();
        root.set_bounds(0, Bounds { min: Vec3A::splat(-1e15), max: Vec3A::splat(1e15) });
        root.set_bounds(1, bounds.grown(margin));
        self.add_tree(all, added, margin);
        self.root = self.nodes.len() as u32;
        self.nodes.push(root);
    }

    /// The root of the new tree is the first node that this adds.
    fn add_tree(&mut self, all: Triangles, triangles: &[u32], margin: f32) {
        let mut waiting = vec![(self.nodes.len(), 0)];
        self.nodes.push(Node::EMPTY);
        if triangles.is_empty() {
            return;
        }
        let shapes = triangles.iter().map(|&triangle| all.corners[triangle as usize]);
        let shapes: Vec<_> = shapes.map(|[v0, v1, v2]| obvhs::triangle::Triangle { v0, v1, v2 }).collect();
        let parameters =
            BvhBuildParams { max_prims_per_leaf: 1, reinsertion_batch_ratio: 0.1, ..BvhBuildParams::medium_build() };
        let tree = build_bvh2_from_tris(&shapes, parameters, &mut Duration::default());
        while let Some((index, top)) = waiting.pop() {
            // The largest child is replaced by its own two children until there are four.
            let mut children: SmallVec<[usize; 4]> = smallvec::smallvec![top];
            let opens =
                |node: usize| !tree.nodes[node].is_leaf() && !collect_up_to_four(&tree, node, 0, &mut SmallVec::new());
            while children.len() < 4 {
                let areas = (0..children.len())
                    .filter(|&at| opens(children[at]))
                    .map(|at| (at, tree.nodes[children[at]].aabb.half_area()));
                let Some((at, _)) = areas.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
                children[at] = tree.nodes[children[at]].first_index as usize;
                children.push(children[at] + 1);
            }
            for (lane, child) in children.into_iter().enumerate() {
                let (aabb, mut found) = (tree.nodes[child].aabb, SmallVec::new());
                self.nodes[index].set_bounds(lane, Bounds { min: aabb.min, max: aabb.max }.grown(margin));
                self.nodes[index].children[lane] =
                    if collect_up_to_four(&tree, child, 0, &mut found) || tree.nodes[child].is_leaf() {
                        found.iter_mut().for_each(|index| *index = triangles[*index as usize]);
                        self.packets.push(Packet::new(&found, all));
                        (self.packets.len() as u32 - 1) | IS_PACKET
                    } else {
                        waiting.push((self.nodes.len(), child));
                        self.nodes.push(Node::EMPTY);
                        self.nodes.len() as u32 - 1
                    };
            }
        }
    }

    /// Returns the nearest intersection in one packet that is closer than `length` and that `stops` accepts.
    #[inline(always)]
    pub fn in_packet(
        &self,
        index: u32,
        ray: &Ray,
        mut length: f32,
        stops: &impl Fn(u32, Vec2) -> bool,
    ) -> Option<Intersection> {
        let packet = self.packets.get(index as usize)?;
        let Crossing { is_hit, distances, weights: [u, v], scale } = packet.crossing(ray);
        let mut lanes = (is_hit & distances.cmplt(Vec4::splat(length))).bitmask();
        let mut nearest = None;
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize & 3;
            lanes &= lanes - 1;
            let (distance, scale) = (distances[lane], scale[lane]);
            let (triangle, weights) = (packet.triangles[lane], Vec2::new(u[lane], v[lane]));
            if distance < length && (packet.is_plain || stops(triangle, weights)) {
                (length, nearest) = (
                    distance,
                    Some(Intersection { triangle, packet: index, distance, weights, is_from_behind: scale > 0.0 }),
                );
            }
        }
        nearest
    }

    /// Returns the nearest intersection. With `ANY`, returns the first one that is found.
    #[inline]
    pub fn trace<const ANY: bool>(
        &self,
        ray: &Ray,
        mut length: f32,
        stops: &impl Fn(u32, Vec2) -> bool,
    ) -> Option<Intersection> {
        // The inverse is clamped so that the distance to a box is never NaN.
        let inverse =
            each_axis(|axis| (Vec4::ONE / ray.direction[axis]).min(Vec4::splat(1e20)).max(Vec4::splat(-1e20)));
        let near_sides = each_axis(|axis| usize::from(inverse[axis].x < 0.0));
        let (mut stack, mut next, mut nearest) = (SmallVec::<[(u32, f32); 32]>::new(), self.root, None);
        loop {
            if next & IS_PACKET == 0 {
                let node = self.nodes.get(next as usize)?;
                let to = |axis: usize, far: usize| {
                    (node.bounds[axis][(near_sides[axis] ^ far) & 1] - ray.origin[axis]) * inverse[axis]
                };
                let enter = to(0, 0).max(to(1, 0)).max(to(2, 0).max(Vec4::ZERO));
                let mut lanes = enter.cmple(to(0, 1).min(to(1, 1)).min(to(2, 1).min(Vec4::splat(length)))).bitmask();
                if lanes != 0 {
                    let (enter, first) = (enter.to_array(), lanes.trailing_zeros() as usize & 3);
                    let mut best = (node.children[first], enter[first]);
                    lanes &= lanes - 1;
                    while lanes != 0 {
                        let lane = lanes.trailing_zeros() as usize & 3;
                        lanes &= lanes - 1;
                        let other = (node.children[lane], enter[lane]);
                        let is_nearer = !ANY && other.1 < best.1;
                        stack.push(std::hint::select_unpredictable(is_nearer, best, other));
                        best = std::hint::select_unpredictable(is_nearer, other, best);
                    }
                    next = best.0;
                    continue;
                }
            } else if let Some(intersection) = self.in_packet(next & !IS_PACKET, ray, length, stops) {
                (length, nearest) = (intersection.distance, Some(intersection));
                if ANY {
                    return nearest;
                }
            }
            next = loop {
                match stack.pop() {
                    Some((child, enter)) if enter <= length => break child,
                    Some(_) => {}
                    None => return nearest,
                }
            };
        }
    }
}

impl Packet {
    #[inline(always)]
    fn crossing(&self, Ray { origin, direction }: &Ray) -> Crossing {
        let way: Wide = each_axis(|axis| self.corner[axis] - origin[axis]);
        let cross = |a: usize, b: usize| direction[a] * way[b] - direction[b] * way[a];
        let across = [cross(1, 2), cross(2, 0), cross(0, 1)];
        let scale = Vec4::ONE / dot(&self.normal, direction);
        let (u, v) = (dot(&across, &self.edges[1]) * scale, -dot(&across, &self.edges[0]) * scale);
        let (distances, slack) = (dot(&self.normal, &way) * scale, Vec4::splat(-OVERLAP));
        let is_within = u.cmpge(slack) & v.cmpge(slack) & (u + v).cmple(Vec4::splat(1.0 + OVERLAP));
        Crossing { is_hit: is_within & distances.cmpgt(Vec4::ZERO), distances, weights: [u, v], scale }
    }

    fn new(triangles: &[u32], Triangles { corners, is_plain }: Triangles) -> Self {
        let of_lanes = |part: fn([Vec3A; 3]) -> Vec3A| {
            let parts: [Vec3A; 4] =
                std::array::from_fn(|lane| triangles.get(lane).map_or(Vec3A::ZERO, |&it| part(corners[it as usize])));
            [0, 1, 2].map(|axis| Vec4::from(parts.map(|part| part[axis])))
        };
        Self {
            corner: of_lanes(|[a, ..]| a),
            edges: [of_lanes(|[a, b, _]| b - a), of_lanes(|[a, _, c]| c - a)],
            normal: of_lanes(|[a, b, c]| (c - a).cross(b - a)),
            triangles: std::array::from_fn(|lane| triangles.get(lane).copied().unwrap_or(0)),
            is_plain: triangles.iter().all(|&triangle| is_plain[triangle as usize]),
        }
    }
}
