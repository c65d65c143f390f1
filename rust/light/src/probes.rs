//! The tree that finds the light probes for a position.
//!
//! Space is divided into boxes, which are smallest near surfaces and have a probe at each corner. If a wall runs
//! through a box, the box is split along that wall, and each side uses only the probes on its own side.

use glam::{BVec3, IVec3, Vec3, Vec3A, Vec4};
use serde::{Deserialize, Serialize};

/// The faces of a probe. Each has the light that a surface facing that way would get.
pub const FACES: [Vec3A; 6] = [Vec3A::X, Vec3A::NEG_X, Vec3A::Y, Vec3A::NEG_Y, Vec3A::Z, Vec3A::NEG_Z];
/// The value of a child that is neither a split nor a leaf.
pub const EMPTY: i32 = i32::MIN;
/// The limit on splits and leaves in a tree that is read from a file.
const MAX_NODES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Split {
    /// A normal and a distance.
    pub plane: Vec4,
    /// The children in front and behind. Each is a later split, `!leaf` or [`EMPTY`].
    pub children: [i32; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leaf {
    /// Its box, in steps of the spacing.
    pub min: IVec3,
    pub max: IVec3,
    /// The probe of each corner. The lowest bit of a corner's index is x.
    pub probes: [u32; 8],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probes {
    pub origin: Vec3,
    /// The size of the smallest box, in metres.
    pub spacing: f32,
    /// The size of the whole grid, in steps of `spacing`.
    pub size: IVec3,
    pub root: i32,
    pub splits: Vec<Split>,
    pub leaves: Vec<Leaf>,
    pub count: u32,
}

pub fn corner(min: IVec3, max: IVec3, bits: usize) -> IVec3 {
    IVec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), max, min)
}

impl Default for Probes {
    fn default() -> Self {
        let (origin, splits, leaves, count) = Default::default();
        Self { origin, spacing: 1.0, size: IVec3::ONE, root: EMPTY, splits, leaves, count }
    }
}

/// Returns how much each face of a probe counts for a surface. With no normal, they count equally.
pub fn face_shares(normal: Vec3A) -> [f32; 6] {
    normal.try_normalize().map_or([1.0 / 6.0; 6], |normal| FACES.map(|face| face.dot(normal).max(0.0).powi(2)))
}

impl Probes {
    pub fn position(&self, steps: IVec3) -> Vec3 {
        self.origin + steps.as_vec3() * self.spacing
    }

    /// The probes that light `point`, each with its weight. Deep in a wall there are none.
    pub fn around(&self, point: Vec3) -> Option<[(u32, f32); 8]> {
        let mut node = self.root;
        while let Some(split) = usize::try_from(node).ok().and_then(|index| self.splits.get(index)) {
            node = split.children[usize::from(point.extend(-1.0).dot(split.plane) <= 0.0)];
        }
        let leaf = self.leaves.get(usize::try_from(!node).ok()?)?;
        let [min, max] = [leaf.min, leaf.max].map(|corner| self.position(corner));
        let fraction = ((point - min) / (max - min)).max(Vec3::ZERO).min(Vec3::ONE);
        let weight =
            |bits: usize| (1.0 - (fraction - corner(IVec3::ZERO, IVec3::ONE, bits).as_vec3()).abs()).element_product();
        Some(std::array::from_fn(|bits| (leaf.probes[bits], weight(bits))))
    }

    pub fn is_valid(&self) -> bool {
        let leads_on = |from: i32, child: i32| match child {
            EMPTY => true,
            0.. => child > from && (child as usize) < self.splits.len(),
            _ => (!child as usize) < self.leaves.len(),
        };
        let is_leaf_valid = |leaf: &Leaf| {
            leaf.min.cmpge(IVec3::ZERO).all()
                && leaf.min.cmplt(leaf.max).all()
                && leaf.max.cmple(self.size).all()
                && leaf.probes.iter().all(|&probe| probe < self.count)
        };
        let is_split_valid =
            |(at, split): (i32, &Split)| split.plane.is_finite() && split.children.iter().all(|&it| leads_on(at, it));
        self.splits.len() + self.leaves.len() <= MAX_NODES
            && self.spacing > 0.0
            && self.position(self.size).is_finite()
            && self.size.cmpgt(IVec3::ZERO).all()
            && (self.root <= 0 && leads_on(-1, self.root))
            && (0..).zip(&self.splits).all(is_split_valid)
            && self.leaves.iter().all(is_leaf_valid)
    }
}
