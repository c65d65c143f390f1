//! Scenes whose correct light can be calculated.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{DVec3, UVec2, Vec3, Vec3A};
use hammerite_light::Mask;

use crate::baked::*;
use crate::level::SPACE;
use crate::shapes::{cuboid, room};

#[test]
fn a_light_over_a_plane_follows_its_formula() {
    // 200 units away, at a cosine of 0.8.
    let quake = 0.9 / 256.0;
    let cases: [(Keys, f32); 9] = [
        (&[], 100.0 * quake),
        (&[("wait", "0.5")], 200.0 * quake),
        (&[("delay", "1")], 300.0 * 0.64 * quake),
        (&[("delay", "2")], 300.0 * 0.64 * 0.64 * quake),
        (&[("delay", "3"), ("_anglescale", "1"), ("_color", "0.5 1 1")], 150.0 * 0.8 / 256.0),
        (&[("delay", "4")], 300.0 / 256.0),
        (&[("delay", "5")], 300.0 * (128.0f32 / 328.0).powi(2) * quake),
        (&[("_light", "255 255 255 100")], 1e5 / 4e4 * 0.8 / 128.0),
        (&[("light_energy", "2"), ("range", "400")], 2.0 * (15.0f32 / 16.0).powi(2) / 6.25 * 0.8),
    ];
    for (keys, expected) in cases {
        let scene = scene(vec![floor()], &[&[keys, &[("origin", "0 0 160")]].concat()]);
        let found = on_floor(&scene, &mixer(&scene, 0), DVec3::X * 120.0);
        assert!((found / expected - 1.0).abs() < 0.02, "{keys:?}: {found} is not {expected}");
    }
}

#[test]
fn a_glowing_box_converges_on_its_energy() {
    let mut scene = scene(room(64), &[]);
    scene.materials.iter_mut().for_each(|it| it.emission = Vec3A::ONE);
    for (bounces, expected) in [(0, 1.0), (1, 1.5), (8, 2.0)] {
        let mixer = mixer(&scene, bounces);
        let found = on_floor(&scene, &mixer, DVec3::new(5.0, 9.0, -64.0));
        assert!((found / expected - 1.0).abs() < 0.02, "{bounces}: {found}");
    }
}

#[test]
fn a_sealed_room_stays_black() {
    for (thickness, at) in [1, 8, 16].into_iter().flat_map(|it| [-23, 0, 7, 40].map(|at| (it, at))) {
        let mut brushes = room(128);
        brushes.push(cuboid([at - thickness, -128, -128], [at, 128, 128], "wall"));
        let scene = scene(brushes, &[&[("origin", "-80 0 -64")]]);
        let mixer = mixer(&scene, 2);
        let light = |x: i32, y: f64| {
            let probe = SPACE.position(DVec3::new(x.into(), y, y));
            [on_floor(&scene, &mixer, DVec3::new(x.into(), y, -128.0)), mixer.sample(probe, Vec3::ZERO).x]
        };
        assert!(light(-80, 0.0).iter().all(|&it| it > 0.05));
        for (step, y) in [1, 9, 50].into_iter().flat_map(|it| [-120.0, -50.0, 3.0, 110.0].map(|y| (it, y))) {
            assert_eq!(light(at + step, y), [0.0; 2], "{thickness} thick at {at}: {step}, {y}");
        }
    }
}

#[test]
fn spots_and_suns_shine_where_they_are_aimed() {
    let light = |keys: Keys, x: f64| {
        let keys = [keys, &[("origin", "0 0 160"), ("delay", "3"), ("light", "256"), ("mangle", "0 -45 0")]].concat();
        let scene = scene(vec![floor()], &[&keys]);
        on_floor(&scene, &mixer(&scene, 0), DVec3::X * x)
    };
    let expected = 0.5 + 0.5 * 0.5f32.sqrt();
    assert!((light(&[], 160.0) - expected).abs() < 0.01);
    assert_eq!(light(&[], 0.0), 0.0);
    assert!((light(&[("_sun", "1")], -200.0) - expected).abs() < 0.01);
}

#[test]
fn shadows_are_hard_soft_or_missing() {
    // The edge of the shadow is at an x of 0.
    let light = |texture: &str, size: &str| {
        let brushes = vec![floor(), cuboid([-256, -256, 120], [0, 256, 128], texture)];
        let scene = scene(brushes, &[&[("origin", "0 0 160"), ("delay", "3"), ("_deviance", size)]]);
        on_floor(&scene, &mixer(&scene, 0), DVec3::X * -30.0)
    };
    let [hard, soft, none] = [light("wall", "0"), light("wall", "32"), light("glass", "0")];
    assert!(hard == 0.0 && soft > 0.1 && soft < none / 2.0 && none > 1.1, "{hard} {soft} {none}");
}

#[test]
fn a_closet_smaller_than_the_probes_spacing_stays_black() {
    for at in [-41.0, -10.0, 0.0, 17.0, 33.0, 52.0] {
        let (mut brushes, centre) = (room(160), DVec3::new(at, at / 2.0, -at));
        brushes
            .extend(room(20).into_iter().map(|it| crate::shapes::moved(it, glam::DAffine3::from_translation(centre))));
        let scene = scene(brushes, &[&[("origin", "-120 -120 120"), ("delay", "3")]]);
        let mixer = mixer(&scene, 1);
        assert!(mixer.sample(SPACE.position(DVec3::splat(-120.0)), Vec3::ZERO).x > 0.1);
        assert_eq!(on_floor(&scene, &mixer, centre - DVec3::Z * 20.0), 0.0, "{at}");
        for step in [-15.0, 0.0, 15.0] {
            assert_eq!(mixer.sample(SPACE.position(centre + step), Vec3::ZERO).x, 0.0, "{at} {step}");
        }
    }
}

#[test]
fn a_cut_out_casts_the_shadow_of_its_solid_texels() {
    let mut scene =
        scene_with(&[("_sunlight", "256")], vec![floor(), cuboid([-256, -256, 60], [256, 256, 64], "{fence")], &[]);
    let size = scene.context.textures.infos.iter().find(|it| &*it.name == "{fence").unwrap().size.x;
    material(&mut scene, "{fence").mask = Some(Arc::new(Mask { size: UVec2::new(2, 1), is_solid: vec![true, false] }));
    for repeat in [-2.0, 0.0, 1.0] {
        assert_eq!(direct(&scene, (repeat + 0.25) * size), 0.0);
        assert_about(direct(&scene, (repeat + 0.75) * size), 1.0);
    }
}

#[test]
fn a_bounce_has_the_colour_of_what_it_left() {
    // The sun falls on the floor alone, which fills half of what the wall sees.
    let brushes =
        vec![cuboid([-1024, -1024, -16], [1024, 1024, 0], "soil"), cuboid([-16, -64, 0], [0, 64, 64], "wall")];
    let mut scene = scene_with(&[("_sunlight", "256"), ("_anglescale", "1"), ("_bouncescale", "0.5")], brushes, &[]);
    material(&mut scene, "soil").albedo = Vec3A::new(0.8, 0.4, 0.0);
    let found = on_face(&scene, &mixer(&scene, 1), DVec3::Z * 24.0, DVec3::X);
    assert!(found.abs_diff_eq(Vec3::new(0.2, 0.1, 0.0), 0.01), "{found}");
}

#[test]
fn a_glowing_face_lights_by_its_area_whether_it_is_small_or_large() {
    for half in [8, 32, 48] {
        let mut drawn_face = cuboid([-half, -half, 160], [half, half, 168], "wall");
        drawn_face.faces[4].texture = "lamp".into();
        let mut scene = scene(vec![floor(), drawn_face], &[]);
        material(&mut scene, "lamp").emission = Vec3A::splat(10.0);
        // The form factor of a square, from under its middle.
        let slope = half as f32 / (half as f32).hypot(160.0);
        let (found, expected) = (direct(&scene, 0.0), 10.0 * 4.0 / PI * slope * slope.atan());
        assert!((found / expected - 1.0).abs() < if half < 48 { 0.02 } else { 0.1 }, "{half}: {found} {expected}");
    }
}

#[test]
fn the_bounce_of_a_hot_spot_is_smooth_and_keeps_its_energy() {
    // The lamp is just under the ceiling, which it alone lights: its cone misses the floor.
    let lamp: Keys = &[("origin", "8 8 252"), ("delay", "2"), ("light", "100"), ("mangle", "0 90 0"), ("angle", "170")];
    let scene = scene(vec![floor(), cuboid([-256, -256, 256], [256, 256, 272], "wall")], &[lamp]);
    let (shown, ceiling) = (Shown::new(&scene, &mixer(&scene, 1)), Shown::new(&scene, &mixer(&scene, 0)));
    let at = |shown: &Shown, point: DVec3| shown.readings(SPACE.position(point)).next().unwrap().light.x;
    let grid = |half: i32, step: f64| {
        (-half..=half).flat_map(move |x| (-half..=half).map(move |y| DVec3::new(x.into(), y.into(), 0.0) * step))
    };
    let energy: f32 = grid(6, 16.0).map(|it| at(&ceiling, it + DVec3::new(8.0, 8.0, 256.0)) * 256.0).sum();
    let error = |point: DVec3| {
        let expected = 0.5 * energy / PI * (256.0 / point.distance_squared(DVec3::new(8.0, 8.0, 256.0)) as f32).powi(2);
        (at(&shown, point) / expected - 1.0).powi(2)
    };
    let error = (grid(5, 20.0).map(error).sum::<f32>() / 121.0).sqrt();
    assert!(error < 0.25, "{error}");
}
