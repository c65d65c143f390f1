//! The BVH that rays are traced through. obvhs builds it, and this module lays it out four boxes and four triangles
//! wide for SSE or NEON.
//!
//! The traversal is written by hand because a whole bake of id_dm4, id_e1m1 or lqdm1 takes 28 to 43 % more CPU time
//! with that of obvhs's `CwBvh`, and 43 to 65 % more with that of its `Bvh2`.

use std::time::Duration;

use glam::{Vec2, Vec3A, Vec4};
use obvhs::BvhBuildParams;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::builder::build_bvh2_from_tris;
use smallvec::SmallVec;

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

/// Up to four triangles. Unused lanes have no area, so rays never hit them.
struct Packet {
    corner: Wide,
    edges: [Wide; 2],
    normal: Wide,
    triangles: [u32; 4],
}

#[derive(Default)]
pub struct Bvh {
    nodes: Vec<Node>,
    packets: Vec<Packet>,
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
    /// The corners run clockwise. Boxes are grown by `margin`, for rounding.
    pub fn new(corners: &[[Vec3A; 3]], margin: f32) -> Self {
        let mut bvh = Self::default();
        if corners.is_empty() {
            return bvh;
        }
        let triangles: Vec<_> = corners.iter().map(|&[v0, v1, v2]| obvhs::triangle::Triangle { v0, v1, v2 }).collect();
        let parameters = BvhBuildParams { max_prims_per_leaf: 1, ..BvhBuildParams::medium_build() };
        let tree = build_bvh2_from_tris(&triangles, parameters, &mut Duration::default());
        let empty = Node { bounds: [[Vec4::MAX, Vec4::MIN]; 3], children: [0; 4] };
        bvh.nodes.push(empty);
        let mut waiting = vec![(0, 0)];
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
                for (axis, bounds) in bvh.nodes[index].bounds.iter_mut().enumerate() {
                    (bounds[0][lane], bounds[1][lane]) = (aabb.min[axis] - margin, aabb.max[axis] + margin);
                }
                bvh.nodes[index].children[lane] =
                    if collect_up_to_four(&tree, child, 0, &mut found) || tree.nodes[child].is_leaf() {
                        bvh.packets.push(Packet::new(&found, corners));
                        (bvh.packets.len() as u32 - 1) | IS_PACKET
                    } else {
                        waiting.push((bvh.nodes.len(), child));
                        bvh.nodes.push(empty);
                        bvh.nodes.len() as u32 - 1
                    };
            }
        }
        bvh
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
        let (packet, direction) = (self.packets.get(index as usize)?, &ray.direction);
        let way: Wide = each_axis(|axis| packet.corner[axis] - ray.origin[axis]);
        let cross = |a: usize, b: usize| direction[a] * way[b] - direction[b] * way[a];
        let across = [cross(1, 2), cross(2, 0), cross(0, 1)];
        let scale = Vec4::ONE / dot(&packet.normal, direction);
        let (u, v) = (dot(&across, &packet.edges[1]) * scale, -dot(&across, &packet.edges[0]) * scale);
        let (distances, slack) = (dot(&packet.normal, &way) * scale, Vec4::splat(-OVERLAP));
        let is_within = u.cmpge(slack) & v.cmpge(slack) & (u + v).cmple(Vec4::splat(1.0 + OVERLAP));
        let mut lanes = (is_within & distances.cmpgt(Vec4::ZERO) & distances.cmplt(Vec4::splat(length))).bitmask();
        let mut nearest = None;
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize & 3;
            lanes &= lanes - 1;
            let (distance, scale) = (distances[lane], scale[lane]);
            let (triangle, weights) = (packet.triangles[lane], Vec2::new(u[lane], v[lane]));
            if distance < length && stops(triangle, weights) {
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
        let (mut stack, mut next, mut nearest) = (SmallVec::<[(u32, f32); 32]>::new(), 0, None);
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
    fn new(triangles: &[u32], corners: &[[Vec3A; 3]]) -> Self {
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
        }
    }
}
