//! Reading a saved bake that is damaged or malicious.

use std::cell::Cell;
use std::sync::Arc;

use glam::{DVec3, Vec3};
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
fn show(bake: Bake, scene: &Scene, alone: &Bake) {
    bake.atlas.surfaces(&scene.bodies[0].drawing.faces, DVec3::ZERO, &scene.context);
    let (capture, mut mixer) = (Capture::new(&bake), Mixer::new(Arc::new(bake)));
    for layer in mixer.separate(alone).into_iter().chain([1]) {
        mixer.modulate(layer, 0.5);
    }
    let mut texels = mixer.slices();
    assert_eq!(texels.len(), mixer.bake.atlas.texels());
    let area = mixer.bake.atlas.side.pow(2) as usize;
    for probe in mixer.flush(|slice, at, texel| texels[slice * area + at] = texel) {
        assert!(capture.harmonics(&mixer, probe).0.iter().all(|it| it.is_finite()));
    }
    assert!(capture.points.iter().all(|&point| point.is_finite() && mixer.sample(point, Vec3::Y).is_finite()));
}

#[test]
fn corrupt_bytes_are_refused_or_harmless() {
    let scene = scene(room(24), &[&[("origin", "9 0 0"), ("style", "1")]]);
    let intact = mixer(&scene, 0).bake;
    let (bytes, accepted, cases) = (intact.to_bytes(), Cell::new(0), 3000);
    // The counts and sizes are at the two ends.
    let index =
        prop_oneof![0..100usize, any::<Index>().prop_map(|it| it.index(bytes.len())), bytes.len() - 100..bytes.len()];
    let config = ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
    let outcome =
        TestRunner::new(config).run(&prop::collection::vec((index, Corruption::any()), 1..3), |corruptions| {
            let mut bytes = bytes.clone();
            corruptions.iter().for_each(|(at, corruption)| corruption.apply(&mut bytes, *at));
            let memory = allocation_counter::measure(|| {
                if let Ok(bake) = Bake::from_bytes(&bytes) {
                    show(bake, &scene, &intact);
                    accepted.set(accepted.get() + 1);
                }
            });
            prop_assert!(memory.bytes_total < 8 << 20, "{} bytes", memory.bytes_total);
            Ok(())
        });
    outcome.unwrap();
    assert!((cases / 20..cases / 2).contains(&accepted.get()), "{accepted:?}");
}

#[test]
fn only_a_higher_version_is_called_later() {
    let is_later = |bytes: &[u8]| Bake::from_bytes(bytes).unwrap_err().contains("later");
    assert_eq!([&[][..], &[0], &[1], &[2]].map(is_later), [false, false, false, true]);
}
