//! Triangulates a convex polygon that has extra points along its edges.

use glam::DVec3;

/// With this many points or more, the first valid ear is cut, because choosing the best takes quadratic time.
const MANY: usize = 64;

/// Each point, and whether the outline turns there.
pub type Outline = Vec<(u32, bool)>;

/// Returns the previous index, `at` and the next index.
fn around(at: usize, count: usize) -> [usize; 3] {
    [if at == 0 { count - 1 } else { at - 1 }, at, if at + 1 == count { 0 } else { at + 1 }]
}

/// Removes spikes with no area. They arise when a point close to a sharp corner lies on both of its edges.
fn drop_spikes(outline: &mut Outline) {
    let (mut at, mut passed) = (0, 0);
    while passed < outline.len() && outline.len() >= 3 {
        at = if at < outline.len() { at } else { 0 };
        let [before, _, after] = around(at, outline.len());
        if outline[before].0 == outline[after].0 {
            outline[before].1 = true;
            outline.remove(at.max(after));
            outline.remove(at.min(after));
            (at, passed) = (at.saturating_sub(1), 0);
        } else {
            (at, passed) = (at + 1, passed + 1);
        }
    }
}

/// Triangulates with every point and without degenerate triangles. It consumes the contents of `outline`.
pub fn triangulate(outline: &mut Outline, position: impl Fn(u32) -> DVec3, mut add: impl FnMut([u32; 3])) {
    drop_spikes(outline);
    let turns = |outline: &Outline, at: usize| {
        let [a, b, c] = around(at, outline.len()).map(|at| position(outline[at].0));
        (b - a).cross(c - a) != DVec3::ZERO
    };
    // Welding may have straightened a corner.
    (0..outline.len()).for_each(|at| outline[at].1 = outline[at].1 && turns(outline, at));
    let mut corners = outline.iter().filter(|(_, turns)| *turns).count();
    while outline.len() >= 3 {
        let (count, mut best) = (outline.len(), (f64::INFINITY, 1));
        for at in (0..count).rev().filter(|&at| count > 3 && outline[at].1) {
            let [before, _, after] = around(at, count).map(|at| outline[at]);
            // Cutting off a corner makes corners of its neighbours. With fewer than three, the rest would be a line.
            if corners + usize::from(!before.1) + usize::from(!after.1) > 3 {
                let diagonal = position(before.0).distance_squared(position(after.0));
                best = if diagonal < best.0 { (diagonal, at) } else { best };
                if count >= MANY {
                    break;
                }
            }
        }
        let indices = around(best.1, count);
        let [a, b, c] = indices.map(|at| outline[at].0);
        if a != b && b != c && a != c {
            add([a, b, c]);
        }
        corners -= usize::from(outline.remove(best.1).1);
        for at in [indices[0], indices[2]].into_iter().filter(|_| count > 4) {
            let at = at - usize::from(at > best.1);
            let is_corner = turns(outline, at);
            corners = corners + usize::from(is_corner) - usize::from(std::mem::replace(&mut outline[at].1, is_corner));
        }
    }
}
