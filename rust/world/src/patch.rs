//! Tessellates Bézier patches.

use glam::{DVec2, DVec3};
use hammerite_map::{Patch, PatchPoint, limits};
use rustc_hash::FxHashMap;

use crate::flaw::Flaw;
use crate::sheet::Sheet;
use crate::weld::{SAME_POINT, Welder};

const MAX_STEPS: usize = 16;
const MAX_FIXED_STEPS: usize = 64;
/// Weighs a UV's error, in repeats, against a position's, in map units.
const UNITS_PER_REPEAT: f64 = 64.0;

/// The steps across each block, along i and along j.
pub type Steps = [Vec<usize>; 2];

/// Why the patch cannot be built, if it cannot.
pub fn flaw(patch: &Patch) -> Option<(u32, Flaw)> {
    check(patch).err().map(|error| (patch.line, Flaw::Patch(error)))
}

fn check(patch: &Patch) -> Result<(), String> {
    Patch::check_size(patch.size)?;
    if !patch.is_well_formed() {
        return Err("its points do not fill its size".to_owned());
    }
    let in_range =
        |point: &PatchPoint| point.position.abs().cmple(DVec3::splat(limits::COORDINATE)).all() && point.uv.is_finite();
    if !patch.points.iter().all(in_range) {
        return Err(format!("it reaches past {} units", limits::COORDINATE));
    }
    Ok(())
}

/// Returns the control point at index `along` on `axis`, and at index `row` on the other axis.
fn point(patch: &Patch, axis: usize, along: usize, row: usize) -> PatchPoint {
    let [i, j] = if axis == 0 { [along, row] } else { [row, along] };
    patch.points[i * patch.size[1] + j]
}

fn own_steps(patch: &Patch, axis: usize, block: usize, tolerance: f64) -> usize {
    if let Some(fixed) = patch.subdivisions.map(|steps| steps[axis] as usize).filter(|&steps| steps > 0) {
        return fixed.min(MAX_FIXED_STEPS);
    }
    let error = |terms: &[(f64, usize, usize)]| {
        let points = terms.iter().map(|&(weight, along, row)| (weight, point(patch, axis, block * 2 + along, row)));
        let (position, uv) =
            points.fold((DVec3::ZERO, DVec2::ZERO), |(p, t), (w, point)| (p + point.position * w, t + point.uv * w));
        position.length().max(uv.length() * UNITS_PER_REPEAT) / 4.0
    };
    let rows = patch.size[1 - axis];
    let bends = (0..rows).map(|row| error(&[(1.0, 0, row), (-2.0, 1, row), (1.0, 2, row)]));
    let twists = (0..rows - 2)
        .step_by(2)
        .map(|row| error(&[(1.0, 0, row), (-1.0, 2, row), (-1.0, 0, row + 2), (1.0, 2, row + 2)]));
    // A chord's error falls with the square of the steps.
    ((bends.chain(twists).fold(0.0, f64::max) / tolerance).sqrt().ceil() as usize).clamp(1, MAX_STEPS)
}

/// Enough steps to stay within `tolerance` of each curve, in map units. Patches that share an edge
/// take the same steps along it, so no crack opens between them.
pub fn choose_steps(patches: &[&Patch], tolerance: f64) -> Vec<Steps> {
    let mut welder = Welder::new(SAME_POINT);
    let mut edges: FxHashMap<[usize; 3], usize> = FxHashMap::default();
    // A union-find structure of the spans that must have equal steps. Each root holds the number of steps.
    let (mut parents, mut steps): (Vec<usize>, Vec<usize>) = Default::default();
    fn root(parents: &mut [usize], mut span: usize) -> usize {
        while parents[span] != span {
            parents[span] = parents[parents[span]];
            span = parents[span];
        }
        span
    }
    let mut spans_of = |patch: &Patch, axis: usize| {
        let first = parents.len();
        for block in 0..patch.size[axis] / 2 {
            let span = parents.len();
            parents.push(span);
            steps.push(own_steps(patch, axis, block, tolerance));
            for row in [0, patch.size[1 - axis] - 1].into_iter().filter(|_| patch.subdivisions.is_none()) {
                let [a, b, c] = [0, 1, 2].map(|along| welder.weld(point(patch, axis, block * 2 + along, row).position));
                if a != c {
                    let other = root(&mut parents, *edges.entry([a.min(c), b, a.max(c)]).or_insert(span));
                    parents[other] = span;
                    steps[span] = steps[span].max(steps[other]);
                }
            }
        }
        first..parents.len()
    };
    let spans: Vec<_> = patches.iter().map(|patch| [spans_of(patch, 0), spans_of(patch, 1)]).collect();
    spans
        .into_iter()
        .map(|axes| axes.map(|spans| spans.map(|span| steps[root(&mut parents, span)]).collect()))
        .collect()
}

pub fn triangle_count(steps: &Steps) -> usize {
    2 * steps[0].iter().sum::<usize>() * steps[1].iter().sum::<usize>()
}

fn weights(t: f64) -> [f64; 3] {
    [(1.0 - t) * (1.0 - t), 2.0 * t * (1.0 - t), t * t]
}

fn slopes(t: f64) -> [f64; 3] {
    [2.0 * (t - 1.0), 2.0 - 4.0 * t, 2.0 * t]
}

fn blend(patch: &Patch, block: [usize; 2], along_i: [f64; 3], along_j: [f64; 3]) -> PatchPoint {
    let mut sum = PatchPoint::default();
    for (i, j) in (0..3).flat_map(|i| (0..3).map(move |j| (i, j))) {
        let (point, weight) = (point(patch, 0, block[0] * 2 + i, block[1] * 2 + j), along_i[i] * along_j[j]);
        sum.position += point.position * weight;
        sum.uv += point.uv * weight;
    }
    sum
}

fn normal(patch: &Patch, block: [usize; 2], s: f64, t: f64) -> DVec3 {
    // Sampling just inside the block gives a direction even where an edge has collapsed to a point.
    let [s, t] = [s, t].map(|parameter| parameter.clamp(1e-4, 1.0 - 1e-4));
    let along_i = blend(patch, block, slopes(s), weights(t)).position;
    along_i.cross(blend(patch, block, weights(s), slopes(t)).position).normalize_or_zero()
}

pub fn tessellate(patch: &Patch, steps: &Steps) -> Sheet {
    let [rows, columns] = [0, 1].map(|axis| steps[axis].iter().sum::<usize>() + 1);
    let mut sheet = Sheet {
        positions: vec![DVec3::ZERO; rows * columns],
        normals: vec![DVec3::ZERO; rows * columns],
        uvs: vec![DVec2::ZERO; rows * columns],
        columns,
        ..Sheet::default()
    };
    // Each sample is its index in the grid, its block, and its fraction across that block.
    let [along_i, along_j] = [0, 1].map(|axis| {
        let mut samples = Vec::new();
        for (block, &count) in steps[axis].iter().enumerate() {
            let start = samples.last().map_or(0, |&(index, _, _)| index);
            samples.extend((0..=count).map(|step| (start + step, block, step as f64 / count as f64)));
        }
        samples
    });
    for &(row, block_i, s) in &along_i {
        for &(column, block_j, t) in &along_j {
            let (index, block) = (row * columns + column, [block_i, block_j]);
            let sample = blend(patch, block, weights(s), weights(t));
            (sheet.positions[index], sheet.uvs[index]) = (sample.position, sample.uv);
            sheet.normals[index] += normal(patch, block, s, t);
        }
    }
    sheet.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(DVec3::Z));
    for q in (0..(rows - 1) * columns).filter(|q| q % columns != columns - 1) {
        sheet.add_triangle([q, q + 1, q + columns]);
        sheet.add_triangle([q + 1, q + columns + 1, q + columns]);
    }
    sheet
}
