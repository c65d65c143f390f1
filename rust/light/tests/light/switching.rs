//! Layers, and what a game does with them.

use glam::{DVec3, Vec3};
use hammerite_light::{Mixer, Progress};

use crate::baked::*;
use crate::shapes::{cuboid, room};

fn modulate(mixer: &mut Mixer, record: usize, modulation: f32) {
    mixer.modulate(mixer.bake().records[record].switch, modulation);
}

#[test]
fn a_light_modulated_to_nothing_was_never_there() {
    let steady: Keys = &[("origin", "-30 0 0")];
    let (one, both) =
        (scene(room(64), &[steady]), scene(room(64), &[steady, &[("origin", "30 9 0"), ("switchable", "1")]]));
    let (without, mut with) =
        (Shown::new(&one, &mixer(&one, 2)).lightmap, Shown::new(&both, &mixer(&both, 2)).lightmap);
    assert!(with.atlas.layers != without.atlas.layers);
    modulate(&mut with.mixer, 1, 0.0);
    assert_eq!(with.update(|| true).layers, [0]);
    assert!(with.atlas.layers == without.atlas.layers);
    assert_eq!(with.mixer.sample(Vec3::ONE, Vec3::Y), without.mixer.sample(Vec3::ONE, Vec3::Y));
    assert!(with.update(|| true).layers.is_empty());
}

#[test]
fn a_steady_light_can_be_given_a_switch() {
    let mut brushes = room(64);
    brushes.push(cuboid([-64, -64, -64], [-32, 64, -48], "*water"));
    let steady: Keys = &[("origin", "-30 0 0"), ("light", "120")];
    let (mut both, one) = (scene(brushes.clone(), &[steady, &[("origin", "30 9 0")]]), scene(brushes, &[steady]));
    let mut baker = baker(&both, 1);
    both.lights.add_switch(1);
    baker.set_scene(both.clone()).unwrap();
    while baker.step(None, &Progress::default()) {}
    let (mut with, without) = (mixer_of(&baker), mixer(&one, 1));
    modulate(&mut with, 1, 0.0);
    for point in [DVec3::new(-8.0, 0.0, -64.0), DVec3::new(-48.0, 0.0, -48.0)] {
        assert_about(on_floor(&both, &with, point), on_floor(&one, &without, point));
    }
}

#[test]
fn a_negative_light_switches_and_darkens_switched_light_too() {
    let lamp = |light| [("origin", "0 0 160"), ("light", light), ("delay", "3"), ("switchable", "1")];
    let scene = scene(vec![floor()], &[&lamp("256"), &lamp("-64")]);
    let mut mixer = mixer(&scene, 0);
    for (modulations, expected) in [([1.0, 1.0], 0.75), ([1.0, 0.0], 1.0), ([1.0, 2.0], 0.5), ([0.0, 1.0], 0.0)] {
        (0..2).for_each(|record| modulate(&mut mixer, record, modulations[record]));
        assert_about(on_floor(&scene, &mixer, DVec3::ZERO), expected);
    }
}

#[test]
fn the_lights_of_a_group_share_a_modulation() {
    let lamp = |group, light| [("origin", "0 0 160"), ("delay", "3"), ("light", light), ("light_group", group)];
    let scene = scene(vec![floor()], &[&lamp("hall", "32"), &lamp("yard", "64"), &lamp(" Hall", "128")]);
    let mut mixer = mixer(&scene, 0);
    modulate(&mut mixer, 0, 0.25);
    assert_about(on_floor(&scene, &mixer, DVec3::ZERO), (64.0 + 160.0 * 0.25) / 256.0);
}

#[test]
fn two_lights_that_are_alike_switch_apart() {
    let lamp: Keys = &[("origin", "0 0 160"), ("delay", "3"), ("light", "128"), ("style", "1")];
    let scene = scene(vec![floor()], &[lamp, lamp]);
    let mut mixer = mixer(&scene, 0);
    modulate(&mut mixer, 1, 0.0);
    assert_about(on_floor(&scene, &mixer, DVec3::ZERO), 0.5);
}

#[test]
fn only_the_bounce_of_a_mixed_light_is_baked() {
    let light = |mixed, bounces| {
        let scene = scene(room(64), &[&[("light_energy", "2"), ("mixed", mixed)]]);
        on_floor(&scene, &mixer(&scene, bounces), DVec3::Z * -64.0)
    };
    assert_eq!(light("1", 0), 0.0);
    assert_about(light("1", 1), light("0", 1) - light("0", 0));
}
