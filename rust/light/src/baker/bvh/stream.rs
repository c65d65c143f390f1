//! Traces many rays from one place together. Each node is tested against all the rays that reach it, in a loop with no
//! branches, which the processor overlaps. One ray alone waits at every node for a branch that it cannot predict.

use std::hint::select_unpredictable;

use glam::{UVec4, Vec2, Vec3A, Vec4};

use super::{Bvh, IS_PACKET, Intersection, Node, Packet, Ray, each_axis, wide};

/// The most rays that go through the tree together.
const BATCH: usize = 512;
/// A ray's entry in a list is the distance at which it enters the node, with its index in the lowest bits.
const INDEX: u32 = BATCH as u32 - 1;

#[derive(Clone, Copy, Default)]
struct StreamRay {
    origin: Vec3A,
    direction: Vec3A,
    inverse: Vec3A,
    /// The distance to the nearest intersection so far, and the packet that has it.
    length: f32,
    packet: u32,
    /// Its index among all the rays.
    number: u32,
}

/// Rays whose directions have the same signs.
struct Batch {
    rays: Box<[StreamRay; BATCH]>,
    /// The lists of the nodes that are waiting, one after another.
    lists: Vec<u32>,
    /// Each of those nodes, where its list begins and ends, and where the free part of `lists` begins for it.
    waiting: Vec<(u32, usize, usize, usize)>,
}

impl Bvh {
    /// Returns the nearest intersection of each ray, which is given as an origin and a direction. `stops` is also given
    /// the index of the ray, and is asked only about the triangles that are not plain.
    pub fn trace_all(
        &self,
        rays: &[[Vec3A; 2]],
        stops: impl Fn(usize, u32, Vec2) -> bool,
    ) -> Vec<Option<Intersection>> {
        let mut by_signs: [Vec<u32>; 8] = Default::default();
        for (number, [_, direction]) in (0..).zip(rays) {
            by_signs[direction.is_negative_bitmask() as usize & 7].push(number);
        }
        let mut batch = Batch { rays: Box::new([StreamRay::default(); BATCH]), lists: Vec::new(), waiting: Vec::new() };
        let mut found = vec![None; rays.len()];
        for (signs, numbers) in
            by_signs.iter().enumerate().flat_map(|(signs, all)| all.chunks(BATCH).map(move |it| (signs, it)))
        {
            for (ray, &number) in batch.rays.iter_mut().zip(numbers) {
                let [origin, direction] = rays[number as usize];
                // The inverse is clamped so that the distance to a box is never NaN.
                let inverse = direction.recip().min(Vec3A::splat(1e20)).max(Vec3A::splat(-1e20));
                *ray = StreamRay { origin, direction, inverse, length: f32::MAX, packet: u32::MAX, number };
            }
            batch.trace(self, numbers.len(), each_axis(|axis| signs >> axis & 1), &stops);
            for ray in &batch.rays[..numbers.len()] {
                let stops = |triangle, weights| stops(ray.number as usize, triangle, weights);
                found[ray.number as usize] =
                    self.in_packet(ray.packet, &Ray::new(ray.origin, ray.direction), f32::MAX, &stops);
            }
        }
        found
    }
}

impl Batch {
    fn trace(&mut self, bvh: &Bvh, count: usize, near_sides: [usize; 3], stops: &impl Fn(usize, u32, Vec2) -> bool) {
        self.lists.resize(self.lists.len().max(count), 0);
        self.lists.iter_mut().zip(0..count as u32).for_each(|(entry, index)| *entry = index);
        self.waiting.push((bvh.root, 0, count, count));
        while let Some((next, first, end, free)) = self.waiting.pop() {
            let end = first + self.drop_finished(first, end);
            if first == end {
                continue;
            }
            if next & IS_PACKET == 0 {
                if let Some(node) = bvh.nodes.get(next as usize) {
                    self.visit_node(node, near_sides, first..end, free);
                }
                continue;
            }
            let (index, list) = (next & !IS_PACKET, &self.lists[first..end]);
            let packet = &bvh.packets[index as usize];
            for entry in list {
                let ray = &mut self.rays[(entry & INDEX) as usize];
                let distance = match packet.is_plain {
                    true => nearest_distance(packet, ray),
                    false => {
                        let stops = |triangle, weights| stops(ray.number as usize, triangle, weights);
                        bvh.in_packet(index, &Ray::new(ray.origin, ray.direction), ray.length, &stops)
                            .map_or(f32::MAX, |it| it.distance)
                    }
                };
                ray.packet = select_unpredictable(distance < ray.length, index, ray.packet);
                ray.length = if distance < ray.length { distance } else { ray.length };
            }
        }
    }

    /// Removes from a list the rays that have since hit something nearer, and returns how many are left.
    #[inline]
    fn drop_finished(&mut self, first: usize, end: usize) -> usize {
        let (list, mut count) = (&mut self.lists[first..end], 0);
        for index in 0..list.len() {
            let entry = list[index];
            list[count] = entry;
            count += usize::from(entry & !INDEX <= self.rays[(entry & INDEX) as usize].length.to_bits());
        }
        count
    }

    /// Makes a list for each child, and has the child that is nearest on average visited first.
    #[inline]
    fn visit_node(&mut self, node: &Node, near_sides: [usize; 3], list: std::ops::Range<usize>, free: usize) {
        let count = list.len();
        if self.lists.len() < free + count * 4 {
            self.lists.resize(free + count * 8, 0);
        }
        let (used, lists) = self.lists.split_at_mut(free);
        let [near, far] = [0, 1].map(|far| each_axis(|axis| node.bounds[axis][(near_sides[axis] ^ far) & 1]));
        let (mut ends, mut distances) = ([0, count, count * 2, count * 3], Vec4::ZERO);
        for entry in &used[list] {
            let ray = &self.rays[(entry & INDEX) as usize];
            let (origin, inverse) = (wide(ray.origin), wide(ray.inverse));
            let to = |sides: &[Vec4; 3], axis: usize| (sides[axis] - origin[axis]) * inverse[axis];
            let enter = to(&near, 0).max(to(&near, 1)).max(to(&near, 2).max(Vec4::ZERO));
            let is_hit = enter.cmple(to(&far, 0).min(to(&far, 1)).min(to(&far, 2).min(Vec4::splat(ray.length))));
            distances += Vec4::select(is_hit, enter, Vec4::ZERO);
            let (entries, lanes) =
                (UVec4::from(enter.to_array().map(f32::to_bits)) & !INDEX | entry & INDEX, is_hit.bitmask() as usize);
            for (lane, end) in ends.iter_mut().enumerate() {
                lists[*end] = entries[lane];
                *end += lanes >> lane & 1;
            }
        }
        // Each key is the mean distance, with the lane in its lowest bits.
        let key =
            |lane: usize| (distances[lane] / (ends[lane] - lane * count).max(1) as f32).to_bits() & !3 | lane as u32;
        let mut order = [key(0), key(1), key(2), key(3)];
        for [a, b] in [[0, 1], [2, 3], [0, 2], [1, 3], [1, 2]] {
            (order[a], order[b]) = (order[a].max(order[b]), order[a].min(order[b]));
        }
        for lane in order.map(|key| key as usize & 3).into_iter().filter(|&lane| ends[lane] > lane * count) {
            self.waiting.push((node.children[lane], free + lane * count, free + ends[lane], free + count * 4));
        }
    }
}

/// Returns `f32::MAX` if the ray misses every triangle.
#[inline(always)]
fn nearest_distance(packet: &Packet, ray: &StreamRay) -> f32 {
    let crossing = packet.crossing(&Ray::new(ray.origin, ray.direction));
    Vec4::select(crossing.is_hit, crossing.distances, Vec4::MAX).min_element()
}
