//! Threads, limits and bad input.

use std::sync::atomic::Ordering;

use glam::{DVec3, Vec3};
use hammerite_light::*;

use crate::baked::*;
use crate::shapes::{cuboid, room};

const LAMP: Keys = &[("origin", "9 0 0"), ("style", "1")];

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let scene = scene(room(272), &[LAMP]);
    let [one, two, five] = [1, 2, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| mixer(&scene, 1).bake().to_bytes())
    });
    assert!(one == two && one == five);
}

#[test]
fn a_bake_can_be_empty_refused_or_cancelled() {
    assert_eq!(Bake::from_bytes(&mixer(&scene(Vec::new(), &[]), 1).bake().to_bytes()).unwrap().texels(), 0);
    let scene = scene(room(2048), &[]);
    let progress = Progress::default();
    let run = |luxel_size| bake(scene.clone(), Options { luxel_size, ..options(0) }, &progress).err();
    assert!(matches!(run(0.01), Some(BakeError::TooLarge { .. })));
    progress.cancelled.store(true, Ordering::Relaxed);
    assert_eq!(run(8.0), Some(BakeError::Cancelled));
}

#[test]
fn a_light_that_hardly_fades_is_bright() {
    let scene = scene(room(64), &[&[("delay", "2"), ("wait", "1e-30")]]);
    let mixer = mixer(&scene, 1);
    assert!(on_floor(&scene, &mixer, DVec3::Z * -64.0) > 1.0);
    assert!(mixer.sample(Vec3::ONE, Vec3::ZERO).x > 1.0);
}

#[test]
fn odd_keys_give_finite_light() {
    let keys =
        ["light", "_light", "wait", "_color", "_falloff", "range", "light_energy", "_deviance", "mangle", "angle"];
    for key in keys {
        for value in ["", "junk", "0", "-1e300", "1e-30", "1e300 1e300 1e300 1e300"] {
            let mixer = mixer(&scene(room(8), &[&[("delay", "2"), (key, value)]]), 1);
            assert!(mixer.sample(Vec3::ZERO, Vec3::Y).is_finite(), "{key} {value}");
        }
    }
}

#[test]
fn the_luxel_size_that_a_refusal_suggests_fits() {
    // Too long for one slice, and yet quick to bake.
    let mut scene = scene(vec![cuboid([0; 3], [16_000, 4, 4], "wall")], &[]);
    scene.bodies[0].shadow = Shadow::None;
    let run = |luxel_size| bake(scene.clone(), Options { luxel_size, ..options(0) }, &Progress::default()).err();
    assert_eq!(run(0.02), Some(BakeError::TooLarge { fitting: 0.15 }));
    assert_eq!((run(0.1), run(0.15)), (run(0.02), None));
}
