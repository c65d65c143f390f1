//! Layers, and what a game does with them.

use glam::{DVec3, Vec3};

use crate::baked::*;
use crate::shapes::{cuboid, room};

#[test]
fn a_light_modulated_to_nothing_was_never_there() {
    let steady: Keys = &[("origin", "-30 0 0")];
    let without = mixer(&scene(room(64), &[steady]), 2);
    let mut with = mixer(&scene(room(64), &[steady, &[("origin", "30 9 0"), ("targetname", "lamp")]]), 2);
    let mut texels = with.slices();
    assert!(texels != without.slices());
    with.modulate(1, 0.0);
    let area = with.bake.atlas.side.pow(2) as usize;
    with.flush(|slice, at, texel| texels[slice * area + at] = texel);
    assert!(texels == with.slices() && texels == without.slices());
    assert_eq!(with.sample(Vec3::ONE, Vec3::Y), without.sample(Vec3::ONE, Vec3::Y));
}

#[test]
fn a_steady_light_can_be_separated() {
    let steady: Keys = &[("origin", "-30 0 0")];
    let (mut both, one) = (scene(room(64), &[steady, &[("origin", "30 9 0")]]), scene(room(64), &[steady]));
    let mut with = mixer(&both, 1);
    both.lights = both.lights.only_light(both.lights.records[1].key);
    let layer = with.separate(&mixer(&both, 1).bake).unwrap();
    with.modulate(layer, 0.0);
    let mut pairs = with.slices().into_iter().zip(mixer(&one, 1).slices());
    assert!(pairs.all(|(found, expected)| (colour(found).x - colour(expected).x).abs() < 0.02));
}

#[test]
fn a_flush_keeps_the_modulations_that_came_before_a_separation() {
    let lamp: Keys = &[("origin", "-30 0 0"), ("targetname", "lamp")];
    let mut both = scene(room(64), &[lamp, &[("origin", "30 9 0"), ("light", "70")]]);
    let mut with = mixer(&both, 0);
    with.modulate(1, 0.25);
    with.flush(|_, _, _| ());
    let (mut texels, area) = (with.slices(), with.bake.atlas.side.pow(2) as usize);
    both.lights = both.lights.only_light(both.lights.records[1].key);
    let layer = with.separate(&mixer(&both, 0).bake).unwrap();
    with.modulate(layer, 0.5);
    with.flush(|slice, at, texel| texels[slice * area + at] = texel);
    assert!(texels == with.slices());
}

#[test]
fn a_liquid_keeps_its_minlight_when_a_steady_light_is_put_out() {
    let mut scene = scene(vec![cuboid([-64, -64, -16], [64, 64, 0], "*water")], &[&[("origin", "0 0 64")]]);
    let mut with = mixer(&scene, 0);
    assert!(on_floor(&scene, &with, DVec3::ZERO) > 0.8);
    scene.lights = scene.lights.only_light(scene.lights.records[0].key);
    let layer = with.separate(&mixer(&scene, 0).bake).unwrap();
    with.modulate(layer, 0.0);
    assert_about(on_floor(&scene, &with, DVec3::ZERO), 0.5);
}

#[test]
fn a_negative_light_is_baked_as_it_starts() {
    let cases =
        [("message", "steady", 0.75), ("targetname", "gloom", 0.75), ("spawnflags", "1", 1.0), ("start_on", "0", 1.0)];
    for (key, value, expected) in cases {
        let gloom: Keys = &[("origin", "0 0 160"), ("light", "-64"), ("delay", "3"), (key, value)];
        assert_about(direct(&scene_with(&[("_sunlight", "256")], vec![floor()], &[gloom]), 0.0), expected);
    }
}

#[test]
fn the_lights_of_a_group_share_a_modulation() {
    let lamp = |group, light| [("origin", "0 0 160"), ("delay", "3"), ("light", light), ("light_group", group)];
    let scene = scene(vec![floor()], &[&lamp("hall", "32"), &lamp("yard", "64"), &lamp(" Hall", "128")]);
    let mut mixer = mixer(&scene, 0);
    let layers: Vec<u16> = mixer.bake.records.iter().map(|it| it.layer).collect();
    assert_eq!(layers, [1, 2, 1]);
    mixer.modulate(1, 0.25);
    assert_about(on_floor(&scene, &mixer, DVec3::ZERO), (64.0 + 160.0 * 0.25) / 256.0);
}

/// A saved bake may have been packed by an earlier release.
#[test]
fn a_steady_light_can_be_separated_however_the_atlas_was_packed() {
    let tiles = (-8..8).map(|x| cuboid([x * 400, 0, -16], [x * 400 + 64, 160 + x * 16, 0], "wall"));
    let mut scene = scene(tiles.collect(), &[&[("origin", "32 32 64")]]);
    let mut with = mixer(&scene, 0);
    let point = DVec3::new(32.0, 32.0, 0.0);
    assert!(on_floor(&scene, &with, point) > 0.5);

    scene.lights = scene.lights.only_light(scene.lights.records[0].key);
    scene.bodies[0].is_chunked = true;
    let repacked = mixer(&scene, 0);
    scene.bodies[0].is_chunked = false;
    assert!(repacked.slices() != mixer(&scene, 0).slices());

    let layer = with.separate(&repacked.bake).unwrap();
    with.modulate(layer, 0.0);
    assert_eq!(on_floor(&scene, &with, point), 0.0);
}

#[test]
fn a_light_is_not_separated_with_a_bake_of_other_faces() {
    let lamp: Keys = &[("origin", "0 0 0"), ("targetname", "lamp")];
    let [mut a, b] = [8, 9].map(|height| {
        let mut brushes = room(64);
        brushes.push(cuboid([16, 16, -64], [32, 32, height - 64], "wall"));
        mixer(&scene(brushes, &[lamp]), 0)
    });
    assert_eq!(a.separate(&b.bake), None);
}
