//! Divides a model's brushes and curves among the cells of a fixed grid. A crowded cell is split in half. That depends
//! only on the cell's own contents, so an edit does not change other cells.

use std::sync::Arc;

use glam::DVec3;
use hammerite_map::limits;
use rayon::prelude::*;

use crate::{Bounds, Collider, Context, Geometry, Model, ModelOptions, SHAPES_PER_BODY, collision};

/// The maximum distance between the centres of a chunk's brushes along any axis, in map units.
const MAX_WIDTH: f64 = 2048.0;
/// After this many splits, a cell is 8 units wide.
const MAX_DEPTH: u32 = 57;

/// Brushes and curves that are near each other. Each belongs whole to the chunk that contains its centre.
pub struct Chunk {
    /// Identifies the chunk's grid cell.
    pub key: u64,
    /// Sorted indices into the model's brushes followed by its curves.
    pub primitives: Vec<usize>,
    /// These are shared with the previous model if they have not changed.
    pub colliders: Arc<[Collider]>,
}

fn divide(items: &mut [(usize, DVec3)], mut cell: Bounds, mut key: u64, found: &mut Vec<(u64, Vec<usize>)>) {
    let spread: Bounds = items.iter().map(|&(_, centre)| centre).collect();
    if items.is_empty() {
        return;
    }
    let fits = items.len() <= SHAPES_PER_BODY && (spread.max - spread.min).max_element() <= MAX_WIDTH;
    // Near the root, one half usually contains every item, so those levels are skipped without partitioning.
    while !fits && key.ilog2() < MAX_DEPTH {
        let axis = key.ilog2() as usize % 3;
        match cell.centre()[axis] {
            middle if spread.max[axis] < middle => (cell.max[axis], key) = (middle, key * 2),
            middle if spread.min[axis] >= middle => (cell.min[axis], key) = (middle, key * 2 + 1),
            _ => break,
        }
    }
    let depth = key.ilog2();
    if depth == MAX_DEPTH || fits {
        let mut primitives: Vec<usize> = items.iter().map(|&(primitive, _)| primitive).collect();
        primitives.sort_unstable();
        return found.push((key, primitives));
    }
    let axis = depth as usize % 3;
    let (middle, mut count) = (cell.centre()[axis], 0);
    for index in 0..items.len() {
        if items[index].1[axis] < middle {
            items.swap(index, count);
            count += 1;
        }
    }
    let ((low, high), mut halves) = (items.split_at_mut(count), [cell; 2]);
    (halves[0].max[axis], halves[1].min[axis]) = (middle, middle);
    divide(low, halves[0], key * 2, found);
    divide(high, halves[1], key * 2 + 1, found);
}

pub(crate) fn chunks(
    geometry: &Geometry,
    options: &ModelOptions,
    previous: Option<&Model>,
    context: &Context,
) -> Vec<Chunk> {
    // Maps cluster around the origin. This offset keeps the origin a third of the way across a cell of any size.
    let size = limits::COORDINATE * 4.0;
    let root = Bounds { min: DVec3::splat(-size / 3.0), max: DVec3::splat(size * 2.0 / 3.0) };
    let mut centres: Vec<_> = geometry.all_bounds().map(Bounds::centre).enumerate().collect();
    let mut cells = Vec::new();
    divide(&mut centres, root, 1, &mut cells);
    cells.sort_unstable_by_key(|&(key, _)| key);

    let previous = previous.filter(|model| model.geometry.pivot == geometry.pivot && model.options == *options);
    let make = |(key, primitives): (u64, Vec<usize>)| {
        let known = previous.and_then(|model| Some((&model.geometry, &model.chunks[model.index_of(key)?])));
        let colliders = match known {
            Some((before, chunk)) if is_same(before, &chunk.primitives, geometry, &primitives) => {
                chunk.colliders.clone()
            }
            _ => {
                let made = collision::colliders(geometry, &primitives, options, context.space);
                known.map(|(_, chunk)| chunk.colliders.clone()).filter(|old| **old == *made).unwrap_or(made.into())
            }
        };
        Chunk { key, primitives, colliders }
    };
    cells.into_par_iter().map(make).collect()
}

/// Whether both lists refer to the same shared shapes and curves.
fn is_same(a: &Geometry, of_a: &[usize], b: &Geometry, of_b: &[usize]) -> bool {
    let address = |geometry: &Geometry, primitive: usize| match geometry.brushes.get(primitive) {
        Some(brush) => Arc::as_ptr(&brush.shape).addr(),
        None => Arc::as_ptr(&geometry.curves.all[primitive - geometry.brushes.len()].curved).addr(),
    };
    of_a.iter().map(|&primitive| address(a, primitive)).eq(of_b.iter().map(|&primitive| address(b, primitive)))
}

impl Model {
    /// Returns the index of the chunk that has this key.
    pub(crate) fn index_of(&self, key: u64) -> Option<usize> {
        self.chunks.binary_search_by_key(&key, |chunk| chunk.key).ok()
    }
}
