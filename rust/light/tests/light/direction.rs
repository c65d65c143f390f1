//! Directional light, as Godot's shaders read it for a normal map.

use glam::{DVec3, Vec3};
use hammerite_light::Scene;
use hammerite_world::Space;

use crate::baked::*;
use crate::shapes::cuboid;

fn bumpy(mut scene: Scene) -> Scene {
    scene.materials.iter_mut().for_each(|material| material.has_normal_map = true);
    scene
}

/// Returns the light on the floor at the origin, with its normal tilted toward the map's +X, not at all, and away.
fn tilted(shown: &Shown) -> [f32; 3] {
    let reading = reading(shown, DVec3::ZERO, DVec3::Z);
    [0.2, 0.0, -0.2].map(|tilt| shown.with_normal(&reading, Space::direction(DVec3::new(tilt, 0.0, 1.0).normalize())).x)
}

#[test]
fn a_tilted_normal_gets_what_the_cosine_gives_it() {
    let flat = scene(vec![floor()], &[&[("origin", "120 0 160"), ("light_energy", "4"), ("range", "900")]]);
    assert!(!mixer(&flat, 0).bake().is_directional);
    let (level, scene) = (direct(&flat, 0.0), bumpy(flat));
    let shown = Shown::new(&scene, &mixer(&scene, 0));
    // The light comes in at a slope of 3 in 4.
    let gain = 0.75 * 0.2 / 1.04f32.sqrt();
    for (found, expected) in tilted(&shown).into_iter().zip([1.0 + gain, 1.0, 1.0 - gain]) {
        assert_about(found, level * expected);
    }
    assert_about(shown.with_normal(&reading(&shown, DVec3::ZERO, DVec3::Z), Vec3::new(0.2, 0.98, 0.0)).x, level);
}

#[test]
fn the_direction_follows_the_lights_that_are_on() {
    let lamp = |origin| [("origin", origin), ("light_energy", "4"), ("range", "900"), ("switchable", "1")];
    let scene = bumpy(scene(vec![floor()], &[&lamp("120 0 160"), &lamp("-120 0 160")]));
    let mut shown = Shown::new(&scene, &mixer(&scene, 0));
    let [toward, _, away] = tilted(&shown);
    assert_about(toward, away);
    shown.lightmap.mixer.modulate(scene.lights.records[0].switch, 0.0);
    shown.lightmap.update(|| true);
    let [toward, _, away] = tilted(&shown);
    assert!(away > toward * 1.25, "{toward} {away}");
}

#[test]
fn light_from_a_wall_has_a_direction_too() {
    let wall = |texture| vec![floor(), cuboid([48, -256, 0], [64, 256, 256], texture)];
    let sun: Keys = &[("classname", "light_environment"), ("light_energy", "1"), ("angles", "0 0 0")];
    let mut glowing = scene(wall("lamp"), &[]);
    material(&mut glowing, "lamp").emission = glam::Vec3A::ONE;
    for scene in [scene(wall("wall"), &[sun]), glowing].map(bumpy) {
        let [toward, _, away] = tilted(&Shown::new(&scene, &mixer(&scene, 1)));
        assert!(toward > away * 1.3, "{toward} {away}");
    }
}
