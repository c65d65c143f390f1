//! The points at which light is worked out: those on faces, and six for each probe. A luxel keeps its number while
//! the faces around it are cut anew.

use std::ops::Range;

use glam::{IVec3, Vec3A};
use rayon::prelude::*;

use crate::bounds::Bounds;

/// The number of a luxel that is always dark, and stands for none.
pub const NONE: u32 = 0;
/// The most luxels in a group. It is a multiple of a probe's faces, and an index fits in a byte.
pub const GROUP_SIZE: usize = 252;

/// A position on a surface, with its normals.
#[derive(Clone, Copy, Default)]
pub struct SurfacePoint {
    pub position: Vec3A,
    /// The smoothed normal that is used for shading.
    pub normal: Vec3A,
    /// The geometric normal of the surface. It is zero for the face of a probe.
    pub flat: Vec3A,
}

/// What a luxel takes from its face. The colours are packed.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Finish {
    /// The fraction of its light that it reflects.
    pub albedo: u32,
    pub minlight: u32,
    pub takes_dirt: bool,
    pub takes_light: bool,
}

impl Finish {
    /// Whether faces with these finishes can share a luxel.
    pub fn is_lit_like(self, other: Self) -> bool {
        Self { albedo: other.albedo, ..self } == other
    }
}

#[derive(Clone, Copy, Default)]
pub struct Luxel {
    pub surface: SurfacePoint,
    pub finish: Finish,
    /// Its position in a tile of three by three luxels, each of which casts rays in different directions.
    pub phase: u8,
    /// A small face has few luxels to average over, so their number of rays is doubled this many times.
    pub doublings: u8,
    /// False once its face has gone.
    pub is_alive: bool,
}

impl Luxel {
    /// Luxels with equal keys get the same light.
    pub fn key(&self) -> (IVec3, IVec3, Finish) {
        let rounded = |vector: Vec3A, steps: f32| (vector * steps + 0.37).floor().as_ivec3();
        (rounded(self.surface.position, 512.0), rounded(self.surface.normal, 256.0), self.finish)
    }
}

/// Luxels that are near each other, and are worked on together.
pub struct Group {
    pub luxels: Range<u32>,
    pub bounds: Bounds,
    pub is_of_probes: bool,
    /// Metres to the farthest neighbour of any of its luxels.
    pub spacing: f32,
}

pub struct Luxels {
    pub all: Vec<Luxel>,
    /// Each luxel's neighbours along its row and its column, in both directions. Where there is none, or a wall or a
    /// door is in between, it is [`NONE`].
    pub links: Vec<[u32; 4]>,
    pub group_of: Vec<u32>,
    pub groups: Vec<Group>,
    pub dead: usize,
}

impl Default for Luxels {
    fn default() -> Self {
        Self { all: vec![Luxel::default()], links: vec![[NONE; 4]], group_of: vec![0], groups: Vec::new(), dead: 0 }
    }
}

impl std::ops::Index<u32> for Luxels {
    type Output = Luxel;

    #[inline]
    fn index(&self, luxel: u32) -> &Luxel {
        &self.all[luxel as usize]
    }
}

/// Returns a number that is close for cells that are close.
fn morton(cell: IVec3) -> u64 {
    let spread = |coord: i32| {
        let masks = [
            (32, 0x1f_0000_0000_ffff),
            (16, 0x1f_0000_ff00_00ff),
            (8, 0x100f_00f0_0f00_f00f),
            (4, 0x10c3_0c30_c30c_30c3),
            (2, 0x1249_2492_4924_9249),
        ];
        masks
            .into_iter()
            .fold(coord.wrapping_add(1 << 20) as u64 & 0x1f_ffff, |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2
}

impl Luxels {
    /// Metres.
    #[inline]
    pub fn spacing_of(&self, luxel: u32) -> f32 {
        self.groups[self.group_of[luxel as usize] as usize].spacing
    }

    /// Adds luxels in new groups, one for each cube of side `cell` that holds any. Each comes with the distance to its
    /// neighbours. Returns their numbers.
    pub fn add(&mut self, new: &[(&Luxel, f32)], cell: f32, is_of_probes: bool) -> Vec<u32> {
        // The odd offset keeps walls at round coordinates away from the sides of the cubes.
        let cube = |luxel: &Luxel| morton((luxel.surface.position / cell + 0.43).floor().as_ivec3());
        let mut order: Vec<(u64, u32)> =
            new.par_iter().enumerate().map(|(index, it)| (cube(it.0), index as u32)).collect();
        order.par_sort_unstable();
        let mut numbers = vec![NONE; new.len()];
        self.all.reserve(new.len());
        for members in order.chunk_by(|a, b| a.0 == b.0).flat_map(|cube| cube.chunks(GROUP_SIZE)) {
            let first = self.all.len() as u32;
            let mut group = Group {
                luxels: first..first + members.len() as u32,
                bounds: Bounds::default(),
                is_of_probes,
                spacing: 0.0,
            };
            for (number, &(_, index)) in (first..).zip(members) {
                let (luxel, spacing) = new[index as usize];
                numbers[index as usize] = number;
                (group.bounds, group.spacing) = (group.bounds.with(luxel.surface.position), group.spacing.max(spacing));
                self.all.push(Luxel { is_alive: true, ..*luxel });
            }
            self.group_of.resize(self.all.len(), self.groups.len() as u32);
            self.groups.push(group);
        }
        self.links.resize(self.all.len(), [NONE; 4]);
        numbers
    }

    pub fn remove(&mut self, luxel: u32) {
        self.all[luxel as usize].is_alive = false;
        self.links[luxel as usize] = [NONE; 4];
        self.dead += 1;
    }
}
