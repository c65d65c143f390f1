//! Random brushes, from fixed seeds.

use glam::{DAffine3, DQuat, DVec3};
use hammerite_map::Brush;
use proptest::prelude::*;

use crate::shapes::moved;

pub const OPAQUE: &[&str] = &["a", "b", "c"];
pub const MIXED: &[&str] = &["a", "a", "b", "b", "c", "caulk", "skip", "glass", "{fence", "*water", "*lava", "clip"];

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = prop::test_runner::RngSeed::Fixed(1);
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// SplitMix64.
pub struct SeededRng(pub u64);

impl SeededRng {
    /// From 0 to 1.
    pub fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    /// From -1 to 1 along each axis.
    pub fn vector(&mut self) -> DVec3 {
        DVec3::new(self.unit(), self.unit(), self.unit()) * 2.0 - 1.0
    }

    pub fn rotation(&mut self) -> DAffine3 {
        DAffine3::from_quat(DQuat::from_scaled_axis(self.vector() * 3.0))
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Pose {
    Square,
    /// By eighths of a turn about the vertical, so that tops and bottoms stay on the grid.
    Turned(u8),
    Tumbled(u64),
    /// Off the grid by up to this many map units.
    Nudged(u64, f64),
}

/// A box on a grid of 16 units, within 100 of the origin.
#[derive(Clone, Debug)]
pub struct RandomBox {
    min: [i32; 3],
    size: [i32; 3],
    pose: Pose,
    texture: &'static str,
    /// A side with a texture of its own.
    odd: Option<(usize, &'static str)>,
}

impl RandomBox {
    pub fn brush(&self) -> Brush {
        let [min, size] = [self.min, self.size].map(|cells| DVec3::from(cells.map(f64::from)) * 16.0);
        let mut brush = Brush::cuboid(-size / 2.0, size / 2.0, self.texture);
        if let Some((side, texture)) = self.odd {
            brush.faces[side].texture = texture.into();
        }
        let pose = match self.pose {
            Pose::Square => DAffine3::IDENTITY,
            Pose::Turned(eighths) => DAffine3::from_rotation_z(f64::from(eighths) * std::f64::consts::FRAC_PI_4),
            Pose::Tumbled(seed) => SeededRng(seed).rotation(),
            Pose::Nudged(seed, by) => {
                let mut rng = SeededRng(seed);
                DAffine3::from_rotation_translation(
                    DQuat::from_scaled_axis(rng.vector() * by / 32.0),
                    rng.vector() * by,
                )
            }
        };
        moved(brush, DAffine3::from_translation(min + size / 2.0) * pose)
    }
}

pub fn clear_pose() -> impl Strategy<Value = Pose> {
    prop_oneof![3 => Just(Pose::Square), 1 => (1..8u8).prop_map(Pose::Turned), 1 => any::<u64>().prop_map(Pose::Tumbled)]
}

pub fn any_pose() -> impl Strategy<Value = Pose> {
    let by = prop::sample::select(&[1e-4, 0.003, 0.01, 0.03, 0.2][..]);
    prop_oneof![2 => clear_pose(), 1 => (any::<u64>(), by).prop_map(|(seed, by)| Pose::Nudged(seed, by))]
}

pub fn random_box(
    pose: impl Strategy<Value = Pose>,
    textures: &'static [&'static str],
) -> impl Strategy<Value = RandomBox> {
    let texture = || prop::sample::select(textures);
    let odd = prop::option::weighted(0.4, (0..6usize, texture()));
    ([-3..2, -3..2, -2..1], [1..5, 1..5, 1..4], pose, texture(), odd)
        .prop_map(|(min, size, pose, texture, odd)| RandomBox { min, size, pose, texture, odd })
}

pub fn pile(
    pose: impl Strategy<Value = Pose>,
    textures: &'static [&'static str],
) -> impl Strategy<Value = Vec<RandomBox>> {
    prop::collection::vec(random_box(pose, textures), 1..16)
}
