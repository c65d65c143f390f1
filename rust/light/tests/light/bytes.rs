//! Reading a saved bake that is damaged or malicious.

use std::cell::Cell;
use std::sync::Arc;

use glam::Vec3;
use hammerite_light::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

use crate::baked::*;
use crate::shapes::room;

#[derive(Clone, Debug)]
enum Corruption {
    Flip(u8),
    /// Replaces one variable-length number, so that the following bytes stay aligned.
    Number(u64),
    Float(f32),
    Cut,
}

impl Corruption {
    fn any() -> impl Strategy<Value = Self> {
        prop_oneof![
            2 => (0..8u8).prop_map(Self::Flip),
            4 => (0..34u32, 0..3u64).prop_map(|(bits, less)| Self::Number((1u64 << bits).wrapping_sub(less))),
            2 => select(&[f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e-44, 0.0, -1.0][..]).prop_map(Self::Float),
            1 => Just(Self::Cut),
        ]
    }

    fn apply(&self, bytes: &mut Vec<u8>, at: usize) {
        let Some(rest) = bytes.get(at..).filter(|rest| !rest.is_empty()) else { return };
        let (length, new) = match *self {
            Self::Flip(bit) => (1, vec![rest[0] ^ 1 << bit]),
            Self::Number(number) => {
                (rest.iter().take_while(|&&it| it > 127).count() + 1, postcard::to_stdvec(&number).unwrap())
            }
            Self::Float(float) => (4, float.to_le_bytes().into()),
            Self::Cut => (rest.len(), Vec::new()),
        };
        bytes.splice(at..bytes.len().min(at + length), new);
    }
}

/// Does all that a level does with a bake.
fn show(bake: Bake, scene: &Scene) {
    let (capture, mut shown) = (Capture::new(&bake), Shown::unlit(scene, &Mixer::new(Arc::new(bake))));
    shown.lightmap.update(|| true);
    let mixer = &mut shown.lightmap.mixer;
    let earlier = mixer.modulations();
    mixer.bake().clone().records.iter().for_each(|record| mixer.modulate(record.switch, 0.5));
    capture.harmonics(mixer, Some(&earlier), |terms, _| assert!(terms.iter().all(|it| it.is_finite())));
    assert!(capture.points.iter().all(|&point| point.is_finite() && mixer.sample(point, Vec3::Y).is_finite()));
    shown.lightmap.update(|| true);
}

#[test]
fn corrupt_bytes_are_refused_or_harmless() {
    let scene = scene(room(24), &[&[("origin", "9 0 0"), ("style", "1")]]);
    let version_1 = std::fs::read(crate::level::repository().join("tests/data/version_1/bake.bin")).unwrap();
    for bytes in [mixer(&scene, 0).bake().to_bytes(), version_1] {
        assert_harmless(&bytes, &scene);
    }
}

fn assert_harmless(bytes: &[u8], scene: &Scene) {
    let (accepted, cases) = (Cell::new(0), 1500);
    // The counts and sizes are at the two ends.
    let index =
        prop_oneof![0..100usize, any::<Index>().prop_map(|it| it.index(bytes.len())), bytes.len() - 100..bytes.len()];
    let config = ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
    let outcome =
        TestRunner::new(config).run(&prop::collection::vec((index, Corruption::any()), 1..3), |corruptions| {
            let mut bytes = bytes.to_vec();
            corruptions.iter().for_each(|(at, corruption)| corruption.apply(&mut bytes, *at));
            let memory = allocation_counter::measure(|| {
                if let Ok(bake) = Bake::from_bytes(&bytes) {
                    show(bake, scene);
                    accepted.set(accepted.get() + 1);
                }
            });
            prop_assert!(memory.bytes_max < 160 << 20, "{} bytes", memory.bytes_max);
            Ok(())
        });
    outcome.unwrap();
    assert!((cases / 20..cases * 3 / 4).contains(&accepted.get()), "{accepted:?}");
}

#[test]
fn only_a_higher_version_is_called_later() {
    let is_later = |bytes: &[u8]| Bake::from_bytes(bytes).unwrap_err().contains("later");
    assert_eq!([&[][..], &[0], &[1], &[2], &[3]].map(is_later), [false, false, false, false, true]);
}
