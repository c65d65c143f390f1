//! Light that follows edits.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use glam::{DVec3, Vec3};
use hammerite_light::*;
use hammerite_map::Dialect;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::baked::*;
use crate::level::SPACE;
use crate::shapes::{cuboid, entity, room};

const LAMP: Keys = &[("origin", "-40 0 40"), ("light_energy", "2"), ("range", "600")];

/// The places of two crates, a door and two lights, in steps of 24 units.
type Layout = [[i32; 3]; 5];

fn scene_of_layout(layout: Layout) -> Scene {
    let [first, second, door, lamp, switched] = layout.map(|steps| steps.map(|step| step * 24));
    let block = |[x, y, z]: [i32; 3], [a, b, c]: [i32; 3]| cuboid([x, y, z - 72], [x + a, y + b, z - 72 + c], "wall");
    let brushes = room(128).into_iter().chain([block(first, [40; 3]), block(second, [16, 90, 70])]);
    let [lamp, switched] = [lamp, switched].map(|[x, y, z]| format!("{} {} {}", x + 3, y + 5, z + 30));
    let lamps: [Keys; 2] =
        [&[("origin", &lamp), ("delay", "1")], &[("origin", &switched), ("light_energy", "3"), ("style", "1")]];
    let door = entity("func_door", &[], [block(door, [64, 8, 96])]);
    scene_with_models(entity("worldspawn", &[("_dirt", "1")], brushes), vec![door], Dialect::Quake, &lamps)
}

fn finish(baker: &mut Baker) {
    while baker.step(Some(Vec3::ZERO), &Progress::default()) {}
}

/// Returns the root mean square of the difference over the middles of all triangles, as a share of the mean light.
fn difference(scene: &Scene, bakers: [&Baker; 2], openness: f32) -> f32 {
    let [a, b] = bakers.map(|baker| {
        let mut mixer = mixer_of(baker);
        mixer.open(door_key(&scene.bodies[1].drawing.model), openness);
        let shown = Shown::new(scene, &mixer);
        let middle = |triangle @ (_, surface, corners): (_, &hammerite_world::Surface, [usize; 3])| {
            let point = corners.iter().map(|&at| surface.positions[at]).sum::<Vec3>() / 3.0;
            shown.reading(triangle, point, 1e-3).map_or(0.0, |it| it.light.x)
        };
        shown.triangles().map(middle).collect::<Vec<f32>>()
    });
    let mean = |all: &mut dyn Iterator<Item = f32>| all.sum::<f32>() / a.len() as f32;
    mean(&mut a.iter().zip(&b).map(|(a, b)| (a - b).powi(2))).sqrt() / mean(&mut b.iter().copied())
}

#[test]
fn after_any_edits_the_light_is_that_of_a_fresh_bake() {
    let config =
        ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
    let place = || [-4..4, -4..3, -3..3];
    // Each edit moves one thing, and then gets some steps of work, which may not be enough.
    let edits = prop::collection::vec((0..5usize, place(), 0..5), 1..10);
    let outcome =
        TestRunner::new(config).run(&([place(), place(), place(), place(), place()], edits), |(mut layout, edits)| {
            let mut baker = baker(&scene_of_layout(layout), 2);
            for (moved, place, steps) in edits {
                layout[moved] = place;
                baker.set_scene(scene_of_layout(layout)).unwrap();
                (0..steps).for_each(|_| _ = baker.step(Some(Vec3::ONE), &Progress::default()));
            }
            finish(&mut baker);
            let scene = scene_of_layout(layout);
            let fresh = crate::baked::baker(&scene, 2);
            for openness in [0.0, 1.0] {
                let difference = difference(&scene, [&baker, &fresh], openness);
                prop_assert!(difference < 0.02, "{difference}");
            }
            let [found, right] = [&baker, &fresh].map(|it| mixer_of(it).sample(Vec3::new(0.5, 3.0, 3.4), Vec3::ZERO).x);
            prop_assert!((found - right).abs() <= right * 0.05, "{found} {right}");
            prop_assert_eq!((baker.bake().texels(), baker.bake().fingerprint), (fresh.bake().texels(), Some(1)));
            Ok(())
        });
    outcome.unwrap();
}

/// Two rooms, 4096 units apart, with a light in each.
fn two_rooms(heights: [&str; 2]) -> Scene {
    let far =
        room(512).into_iter().map(|it| crate::shapes::moved(it, glam::DAffine3::from_translation(DVec3::X * 4096.0)));
    let origins = [format!("0 0 {}", heights[0]), format!("4096 0 {}", heights[1])];
    let lamps = origins.each_ref().map(|origin| [("origin", &**origin), ("light", "2000")]);
    scene(room(512).into_iter().chain(far).collect(), &[&lamps[0], &lamps[1]])
}

#[test]
fn the_nearest_light_comes_first_and_the_rest_keeps_what_it_had() {
    let (before, after) = (two_rooms(["0", "0"]), two_rooms(["-400", "-400"]));
    let floors = [0.0, 4096.0].map(|x| DVec3::new(x, 0.0, -512.0));
    let options = Options { luxel_size: 0.7, quality: Quality::DRAFT, bounces: 0 };
    let read = |baker: &Baker| floors.map(|point| on_floor(&after, &mixer_of(baker), point));
    let mut warm = bake(before, options, &Progress::default()).unwrap();
    let old = read(&warm);
    // A baker that has only a saved bake does the same.
    let mut cold = Baker::new(Bake::from_bytes(&warm.bake().to_bytes()).unwrap());
    for (baker, near) in [(&mut warm, 0), (&mut cold, 1)] {
        baker.set_scene(after.clone()).unwrap();
        baker.step(Some(SPACE.position(floors[near])), &Progress::default());
        let first = read(baker);
        assert!(first[near] > old[near] * 1.2 && first[1 - near] == old[1 - near], "{old:?} {first:?}");
        assert_eq!(baker.bake().fingerprint, None);
        finish(baker);
        assert_about(read(baker)[1 - near], first[near]);
    }
}

#[test]
fn an_edit_leaves_the_charts_of_another_room_alone() {
    let options = Options { luxel_size: 2.0, ..options(1) };
    let (scene, mut baker) =
        (two_rooms(["0", "0"]), bake(two_rooms(["0", "0"]), options, &Progress::default()).unwrap());
    let far_floor = |baker: &Baker| on_floor(&scene, &mixer_of(baker), DVec3::new(4096.0, 0.0, -512.0));
    let (before, progress) = (far_floor(&baker), Progress::default());
    let steps = |baker: &mut Baker, scene: Scene| {
        baker.set_scene(scene).unwrap();
        std::iter::from_fn(|| baker.step(None, &progress).then_some(())).count()
    };
    assert_eq!(steps(&mut baker, two_rooms(["0", "0"])), 0);
    assert!(steps(&mut baker, two_rooms(["64", "0"])) > 0);
    assert_eq!(far_floor(&baker), before);
}

#[test]
fn a_cancelled_step_loses_nothing() {
    let layout = [[0, 0, -2], [2, -2, -2], [-3, 1, -2], [0; 3], [-2, -2, 1]];
    let (mut baker, scene, progress) =
        (baker(&scene_of_layout([[1; 3]; 5]), 1), scene_of_layout(layout), Progress::default());
    baker.set_scene(scene.clone()).unwrap();
    progress.cancelled.store(true, Ordering::Relaxed);
    assert!(!baker.step(None, &progress) && baker.bake().fingerprint.is_none());
    finish(&mut baker);
    assert!(difference(&scene, [&baker, &crate::baked::baker(&scene, 1)], 0.0) < 0.02);
}

#[test]
fn new_faces_borrow_the_light_that_stood_there() {
    let (before, mut brushes) = (scene(room(128), &[LAMP]), room(128));
    brushes.push(cuboid([0, 0, -128], [32, 32, -96], "wall"));
    let (after, mixer) = (scene(brushes, &[LAMP]), mixer(&before, 1));
    let page = Page::unwrap(&after.bodies[0].drawing.faces, DVec3::ZERO, &after.context, mixer.bake().luxel).0;
    assert!(!mixer.bake().covers(&page));
    for point in [[-100.0, 10.0], [-4.0, 10.0], [40.0, 40.0], [110.0, -110.0]].map(|[x, y]| DVec3::new(x, y, -128.0)) {
        assert_about(on_floor(&after, &mixer, point), on_floor(&before, &mixer, point));
    }
    let top = DVec3::new(16.0, 16.0, -96.0);
    let in_the_air = mixer.sample(SPACE.position(top), Vec3::Y).x;
    assert!((on_floor(&after, &mixer, top) / in_the_air - 1.0).abs() < 0.1);
}

#[test]
fn a_lightmap_takes_new_light_a_part_at_a_time() {
    let (dim, bright) = (scene(room(64), &[&[("light", "100")]]), scene(room(64), &[&[("light", "300")]]));
    let (mut shown, point) = (Shown::new(&dim, &mixer(&dim, 0)), DVec3::Z * -64.0);
    let before = reading(&shown, point, DVec3::Z).light.x;
    shown.lightmap.set_bake(Arc::new(baker(&bright, 0).bake().clone()));
    assert!(shown.lightmap.update(|| false).is_unfinished);
    assert_eq!(reading(&shown, point, DVec3::Z).light.x, before);
    assert!(!shown.lightmap.update(|| true).is_unfinished);
    assert!(reading(&shown, point, DVec3::Z).light.x > before * 3.0);
}

#[test]
fn a_scene_that_is_too_large_is_refused_and_the_light_stays() {
    let small = scene(room(64), &[LAMP]);
    let mut baker = baker(&small, 0);
    let before = baker.bake().to_bytes();
    let long = scene(vec![cuboid([-40_000, 0, 0], [40_000, 4, 4], "wall")], &[LAMP]);
    assert!(matches!(baker.set_scene(long), Err(BakeError::TooLarge { .. })));
    assert!(baker.bake().to_bytes() == before);
}
