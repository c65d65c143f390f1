//! Finds the bounding boxes that touch a given box, with obvhs.

use hammerite_map::steps;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::ploc::morton::morton_encode_u64_unorm;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};

use crate::Bounds;

/// obvhs takes quadratic time to build a BVH of boxes that coincide, as a hostile map's may. Limiting the size of
/// each BVH keeps the total linear.
const MAX_BOXES_PER_BVH: usize = 2048;

/// Boxes, each with an index that the caller chooses. Every edit makes a new tree, so it uses the fastest builder.
#[derive(Default)]
pub struct BoundsTree {
    boxes: Vec<(usize, Bounds)>,
    /// The `first_index` of a leaf is an index into `boxes`.
    bvhs: Vec<Bvh2>,
}

/// Rounding to `f32` keeps the order of numbers, so boxes that touch still touch.
fn to_aabb(bounds: Bounds) -> Aabb {
    Aabb::new(bounds.min.as_vec3a(), bounds.max.as_vec3a())
}

impl BoundsTree {
    pub fn new(boxes: impl Iterator<Item = (usize, Bounds)>) -> Self {
        // obvhs panics on a box whose area is not finite.
        let has_area = |bounds: Bounds| !bounds.is_empty() && to_aabb(bounds).half_area().is_finite();
        let mut boxes: Vec<_> = boxes.filter(|&(_, bounds)| has_area(bounds)).collect();
        if boxes.len() > MAX_BOXES_PER_BVH {
            // Nearby boxes then share a BVH, so a query skips most of the others at the root.
            let all: Bounds = boxes.iter().map(|(_, bounds)| bounds.centre()).collect();
            let size = (all.max - all.min).max_element() + 1.0;
            boxes.sort_by_cached_key(|(_, bounds)| morton_encode_u64_unorm((bounds.centre() - all.min) / size));
        }
        let mut builder = PlocBuilder::new();
        let build = |(batch, first): (&[(usize, Bounds)], u32)| {
            let aabbs: Vec<Aabb> = batch.iter().map(|&(_, bounds)| to_aabb(bounds)).collect();
            let indices = (first..).take(batch.len()).collect();
            let bvh = builder.build(PlocSearchDistance::Minimum, &aabbs, indices, SortPrecision::U64, 0);
            // The builder makes at most one pass over the boxes for each level.
            steps::add(batch.len() * bvh.max_depth);
            bvh
        };
        let bvhs = boxes.chunks(MAX_BOXES_PER_BVH).zip((0..).step_by(MAX_BOXES_PER_BVH)).map(build).collect();
        Self { boxes, bvhs }
    }

    /// Calls `visit` with each box that touches `bounds`, in no fixed order, and returns its first `Some`.
    pub fn find_map<'a, T>(
        &'a self,
        bounds: Bounds,
        mut visit: impl FnMut(&'a (usize, Bounds)) -> Option<T>,
    ) -> Option<T> {
        let (aabb, mut found) = (to_aabb(bounds), None);
        for bvh in self.bvhs.iter().filter(|bvh| bvh.nodes[0].aabb().intersect_aabb(&aabb)) {
            bvh.aabb_traverse(aabb, |bvh, leaf| {
                steps::add(1);
                let entry = &self.boxes[bvh.nodes[leaf as usize].first_index as usize];
                if entry.1.touches(bounds) {
                    found = visit(entry);
                }
                found.is_none()
            });
            if found.is_some() {
                break;
            }
        }
        found
    }

    pub fn touches_any(&self, bounds: Bounds) -> bool {
        self.find_map(bounds, Some).is_some()
    }

    /// The indices of all the boxes that touch `bounds`, in no fixed order.
    pub fn touching(&self, bounds: Bounds) -> impl Iterator<Item = usize> + use<> {
        let mut indices = Vec::new();
        self.find_map(bounds, |&(index, _)| {
            indices.push(index);
            None::<()>
        });
        indices.into_iter()
    }
}
