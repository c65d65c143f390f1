//! Light is continuous where two charts meet.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use hammerite_light::Scene;
use hammerite_map::{Dialect, Entity};

use crate::baked::*;
use crate::shapes::{cuboid, entity, moved, patch, prism, room};

const LAMP: Keys = &[("origin", "150 70 90"), ("light", "400"), ("_anglescale", "1")];

/// Checks every edge that has the same normal on both sides. At least one of them must satisfy `is_seam`.
#[track_caller]
fn assert_seamless(scene: &Scene, tolerance: f32, is_seam: impl Fn(&Reading, &Reading) -> bool) {
    let (shown, mut seams, mut worst) = (Shown::new(scene, &mixer(scene, 1)), 0, 0f32);
    for (_, surface, corners) in shown.triangles() {
        for (edge, share) in (0..3).flat_map(|edge| [0.2, 0.45].map(|share| (edge, share))) {
            let point = surface.positions[corners[edge]].lerp(surface.positions[corners[(edge + 1) % 3]], share);
            let all: Vec<Reading> = shown.readings(point).collect();
            for (a, b) in
                all.iter().flat_map(|a| all.iter().map(move |b| (a, b))).filter(|(a, b)| a.normal.dot(b.normal) > 0.99)
            {
                seams += usize::from(a.light.x > 0.1 && is_seam(a, b));
                worst = worst.max((a.light - b.light).abs().max_element());
            }
        }
    }
    assert!(seams > 0 && worst < tolerance, "{seams} lit points on seams, with a step of up to {worst}");
}

fn are_apart(a: &Reading, b: &Reading) -> bool {
    a.uv2.distance(b.uv2) > 0.01
}

#[test]
fn a_floor_of_two_textures_has_no_seam() {
    let mut brushes = room(128);
    brushes.extend([cuboid([-128; 3], [5, 128, -120], "wall"), cuboid([5, -128, -128], [128, 128, -120], "soil")]);
    let scene = scene(brushes, &[&[("origin", "40 0 -64")]]);
    let mixer = mixer(&scene, 1);
    for y in [-100.0, -7.0, 60.0] {
        let [left, right] = [4.99, 5.01].map(|x| on_floor(&scene, &mixer, DVec3::new(x, y, -120.0)));
        assert!((left / right - 1.0).abs() < 0.002, "{left} {right}");
    }
}

#[test]
fn a_smoothed_pillar_has_no_seam() {
    let pillar = moved(prism(8), DAffine3::from_scale(DVec3::splat(2.0)));
    assert_seamless(&scene_with(&[("_phong", "1")], vec![pillar], &[LAMP]), 0.01, are_apart);
}

#[test]
fn patches_that_meet_have_no_seam() {
    let half = |side: f64| {
        let across = [[0.0, 0.0], [side * 50.0, 0.0], [side * 100.0, -40.0]];
        patch([3, 3], |i, j| {
            let [x, z] = across[if side > 0.0 { j } else { 2 - j }];
            [x, i as f64 * 60.0, z]
        })
    };
    // Either order of the rows may be the one that faces the lamp.
    let under: Keys = &[("origin", "60 30 -120"), ("light", "400")];
    let world = Entity { patches: [-1.0, 1.0].map(half).map(Arc::new).into(), ..Entity::new("worldspawn") };
    assert_seamless(&scene_of(world, Dialect::Quake, &[LAMP, under]), 0.01, are_apart);
}

#[test]
fn a_floor_across_chunks_has_no_seam() {
    let tiles = (-8..8).map(|x| cuboid([x * 200 + 5, -64, -16], [x * 200 + 205, 64, 0], "wall"));
    let world = entity("worldspawn", &[], tiles.chain([cuboid([-1595, 64, 0], [1605, 80, 64], "wall")]));
    let mut scene = scene_of(world, Dialect::Quake, &[&[("origin", "90 0 60"), ("delay", "1"), ("light", "900")]]);
    scene.bodies[0].is_chunked = true;
    assert_seamless(&scene, 0.002, |a, b| a.mesh != b.mesh);
}
