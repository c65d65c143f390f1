//! Converts the probes to Godot's capture data: points with spherical harmonics, tetrahedra, and a BSP tree.

use glam::{IVec3, Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::lists::Lists;
use super::{Mixer, Modulations};
use crate::Bake;
use crate::probes::{EMPTY, Split, corner};

/// The six orders of the axes. Each defines one tetrahedron, as a path from a box's minimum corner to its maximum.
const AXIS_ORDERS: [[usize; 2]; 6] = [[0, 1], [0, 2], [2, 0], [1, 0], [1, 2], [2, 1]];
/// The five splits of a box. Each has the axes that it compares and its children, which are a later split or
/// `!tetrahedron`.
const SPLITS: [([usize; 2], [i32; 2]); 5] =
    [([0, 1], [1, 3]), ([1, 2], [!0, 2]), ([0, 2], [!1, !2]), ([0, 2], [!3, 4]), ([1, 2], [!4, !5])];

pub struct Capture {
    pub bounds: [Vec3; 2],
    pub points: Vec<Vec3>,
    pub tetrahedra: Vec<i32>,
    /// Six numbers for each node: the bits of its plane, and its two children.
    pub tree: Vec<i32>,
    /// For each probe, the points that use its light. A corner that is behind a wall uses a probe in front of the wall.
    uses: Lists<u32>,
}

impl Capture {
    pub fn new(bake: &Bake) -> Self {
        let probes = &bake.probes.layout;
        let (mut numbers, mut points, mut tetrahedra) =
            (FxHashMap::default(), Vec::<(IVec3, u32)>::new(), Vec::<i32>::new());
        let first = |leaf: i32| probes.splits.len() as i32 + leaf * SPLITS.len() as i32;
        let onward = |child: i32| if child < 0 && child != EMPTY { first(!child) } else { child };
        let mut splits: Vec<Split> =
            probes.splits.iter().map(|split| Split { children: split.children.map(onward), ..*split }).collect();
        for (index, leaf) in (0..).zip(&probes.leaves) {
            let corners: [i32; 8] = std::array::from_fn(|bits| {
                let key: (IVec3, u32) = (corner(leaf.min, leaf.max, bits), leaf.probes[bits]);
                *numbers.entry(key).or_insert_with(|| {
                    points.push(key);
                    points.len() as i32 - 1
                })
            });
            tetrahedra.extend(
                AXIS_ORDERS.iter().flat_map(|[a, b]| [0, 1 << a, 1 << a | 1 << b, 7].map(|bits: usize| corners[bits])),
            );
            let (min, size) = (probes.position(leaf.min), (leaf.max - leaf.min).as_vec3());
            splits.extend(SPLITS.map(|([a, b], children)| {
                let normal = (Vec3::AXES[a] / size[a] - Vec3::AXES[b] / size[b]).normalize();
                let children =
                    children.map(|child| if child < 0 { !(index * 6 + !child) } else { first(index) + child });
                Split { plane: normal.extend(normal.dot(min)), children }
            }));
        }
        // Sorting the points by probe lets a change of light be written sequentially.
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by_key(|&point| points[point].1);
        let mut renumbered = vec![0; points.len()];
        order.iter().zip(0..).for_each(|(&point, number)| renumbered[point] = number);
        tetrahedra.iter_mut().for_each(|point| *point = renumbered[*point as usize]);
        let points: Vec<(IVec3, u32)> = order.into_iter().map(|point| points[point]).collect();
        let numbers =
            |split: &Split| split.plane.to_array().map(|it| it.to_bits() as i32).into_iter().chain(split.children);
        Self {
            bounds: [probes.origin, probes.position(probes.size)],
            points: points.iter().map(|&(corner, _)| probes.position(corner)).collect(),
            tetrahedra,
            tree: splits.iter().flat_map(numbers).collect(),
            uses: Lists::new(probes.count as usize, || points.iter().map(|&(_, probe)| probe).zip(0..)),
        }
    }

    /// Calls `write` with the nine coefficients of each probe and the points that have them. With `earlier`
    /// modulations, it leaves out the probes that have not changed since.
    pub fn harmonics(&self, mixer: &Mixer, earlier: Option<&Modulations>, mut write: impl FnMut([Vec3A; 9], &[u32])) {
        let (light, response) = (&mixer.bake().probes.light, mixer.bake().response);
        let mut write_probe = |probe: usize, terms| {
            let faces = mixer.sum(light, probe, terms).colours();
            write(
                Self::coefficients(|face| response.linear(faces[face].max(Vec3A::ZERO))),
                self.uses.get(probe as u32),
            );
        };
        if let Some(earlier) = earlier {
            return mixer.changed_bundles(light, earlier).for_each(|(probe, terms)| write_probe(probe, terms));
        }
        let mut terms = 0..0;
        for probe in 0..light.bundles() {
            terms = light.terms_from(terms.end, probe);
            write_probe(probe, terms.clone());
        }
    }

    #[inline(always)]
    fn coefficients(face: impl Fn(usize) -> Vec3A) -> [Vec3A; 9] {
        // What Godot's shaders multiply the constant, the linear and two of the square terms by.
        const SCALES: [f32; 4] = [0.886_227, 1.023_327, 0.247_708, 0.429_043];
        let [east, west, top, bottom, near, far] = [face(0), face(1), face(2), face(3), face(4), face(5)];
        // These coefficients reproduce each face's light exactly along its axis.
        let [x, y, z] = [(east + west) / 2.0, (top + bottom) / 2.0, (near + far) / 2.0];
        let slope = |rise: Vec3A| rise / (2.0 * SCALES[1]);
        let [right, up, back] = [slope(east - west), slope(top - bottom), slope(near - far)];
        let (mean, none) = ((x + y + z) / 3.0, Vec3A::ZERO);
        let squares = [(z - mean) / (2.0 * SCALES[2]), (x - y) / (2.0 * SCALES[3])];
        [mean / SCALES[0], up, back, right, none, none, squares[0], none, squares[1]]
    }
}
