//! Each compiler's keys give what its formulas do.

use glam::{DVec3, Vec3};
use hammerite_light::{Page, Scene};
use hammerite_map::fgd::OptionalKeys;
use hammerite_map::{Dialect, FaceFlags};

use crate::baked::*;
use crate::shapes::{cuboid, entity, room};

/// From an x of 120 on the floor, it is 200 units away at a cosine of 0.8.
const ABOVE: (&str, &str) = ("origin", "0 0 160");

fn over_floor(dialect: Dialect, keys: Keys) -> Scene {
    scene_of(entity("worldspawn", &[], [floor()]), dialect, &[&[keys, &[ABOVE]].concat()])
}

#[test]
fn sources_lights_have_their_brightness_at_100_units() {
    let cases: [(Keys, f32); 4] = [
        (&[], 1.0),
        (&[("_linear_attn", "3")], 0.5),
        (&[("_quadratic_attn", "1")], 0.25),
        (&[("_constant_attn", "10000"), ("_quadratic_attn", "1")], 0.4),
    ];
    for (keys, share) in cases {
        let scene = over_floor(Dialect::Source, &[keys, &[("_light", "128 255 255 510")]].concat());
        assert_about(direct(&scene, 120.0), (128.0f32 / 255.0).powf(2.2) * 2.0 * share * 0.8);
    }
}

#[test]
fn valves_cones_are_half_angles() {
    for (dialect, [inner, outer]) in
        [(Dialect::Source, ["_inner_cone", "_cone"]), (Dialect::Quake, ["_cone", "_cone2"])]
    {
        let lamp: Keys = &[("_light", "255 255 255 200"), ("pitch", "-90"), (inner, "20"), (outer, "50")];
        let [bare, spot] =
            ["light", "light_spot"].map(|class| over_floor(dialect, &[lamp, &[("classname", class)]].concat()));
        let [inner, outer] = [20f32, 50.0].map(|angle| angle.to_radians().cos());
        for (x, share) in [(40.0, 0.97), (120.0, 0.8 * (0.8 - outer) / (inner - outer)), (220.0, 0.0)] {
            assert_about(direct(&spot, x), direct(&bare, x) * share);
        }
    }
}

#[test]
fn valves_suns_bring_a_sky() {
    for (dialect, sky, full) in [(Dialect::Source, "_ambient", 255.0), (Dialect::Quake, "_diffuse_light", 128.0)] {
        let sun = [
            ("classname", "light_environment"),
            ("pitch", "-30"),
            ("_light", "255 255 255 200"),
            (sky, "255 255 255 50"),
        ];
        assert_about(direct(&over_floor(dialect, &sun), 0.0), (200.0 * 0.5 + 50.0) / full);
    }
}

#[test]
fn worldspawn_scales_brightness_and_distance() {
    for (key, expected) in [(("_range", "1.5"), 3.0 * 100.0), (("_dist", "0.5"), 200.0)] {
        assert_about(direct(&scene_with(&[key], vec![floor()], &[&[ABOVE]]), 120.0), expected * 0.9 / 256.0);
    }
}

#[test]
fn a_light_with_a_target_is_a_spot_whose_angle_is_its_whole_width() {
    let target: Keys = &[("classname", "info_null"), ("targetname", "mark"), ("origin", "120 0 0")];
    let scene = scene(vec![floor()], &[&[ABOVE, ("delay", "3"), ("target", "mark"), ("angle", "30")], target]);
    assert_about(direct(&scene, 120.0), 300.0 * 0.9 / 256.0);
    // 23 degrees off its axis.
    assert_eq!(direct(&scene, 40.0), 0.0);
}

#[test]
fn a_sky_dome_gives_what_ericw_tools_suns_do() {
    // Its 65 suns: four rings of 16, and one overhead.
    let ring = |elevation: f64| {
        (0..16).map(move |step| (elevation.to_radians(), (f64::from(step) + 0.5) * 22.5f64.to_radians()))
    };
    let toward = |(up, around): (f64, f64)| DVec3::new(around.cos() * up.cos(), around.sin() * up.cos(), up.sin());
    let suns: Vec<DVec3> = [9.0, 27.0, 45.0, 63.0].into_iter().flat_map(ring).map(toward).chain([DVec3::Z]).collect();
    for (key, up, scale) in [("_sunlight2", 1.0, 0.5), ("_sunlight2", 1.0, 1.0), ("_sunlight3", -1.0, 0.5)] {
        let (block, scale_text) = (|| vec![cuboid([-128; 3], [128; 3], "wall")], scale.to_string());
        let of_world = scene_with(&[(key, "256"), ("_anglescale", &scale_text)], block(), &[]);
        let of_entity = scene(block(), &[&[(key, "1"), ("light", "256"), ("_anglescale", &scale_text)]]);
        for (scene, normal) in
            [&of_world, &of_entity].into_iter().flat_map(|it| [DVec3::Z, DVec3::X, DVec3::NEG_Z].map(|way| (it, way)))
        {
            let cosines = suns.iter().map(|sun| sun.with_z(sun.z * up).dot(normal)).filter(|&cosine| cosine >= 0.0);
            let expected = cosines.map(|cosine| 1.0 - scale + scale * cosine).sum::<f64>() / 65.0;
            assert_about(on_face(scene, &mixer(scene, 0), normal * 128.0, normal).x, expected as f32);
        }
    }
}

#[test]
fn minlight_raises_the_dark_and_adds_nothing() {
    let scene = scene_with(&[("_minlight", "64"), ("_minlight_color", "1 0.5 0")], vec![floor()], &[&[ABOVE]]);
    let mixer = mixer(&scene, 0);
    assert_about(on_floor(&scene, &mixer, DVec3::X * 120.0), 100.0 * 0.9 / 256.0);
    let dark = on_face(&scene, &mixer, DVec3::new(240.0, 240.0, 0.0), DVec3::Z);
    assert!(dark.abs_diff_eq(Vec3::new(0.25, 0.125, 0.0), 1e-3), "{dark}");
}

#[test]
fn dirt_darkens_by_how_near_other_faces_are() {
    // Under a ceiling at a height `h`, the mean of `1 - distance / depth` is `(1 - h / depth)²`.
    let cases: [(Keys, f32); 5] = [
        (&[], 0.25),
        (&[("_dirtdepth", "256")], 0.5625),
        (&[("_dirtdepth", "60")], 0.0),
        (&[("_dirtscale", "2")], 0.5),
        (&[("_dirtgain", "2")], 0.0625),
    ];
    for (keys, dirt) in cases {
        let brushes = vec![floor(), cuboid([-256, -256, 64], [256, 256, 80], "wall")];
        let lamp: Keys = &[("origin", "0 0 32"), ("delay", "3"), ("light", "256"), ("_anglescale", "0")];
        assert_about(direct(&scene_with(&[keys, &[("_dirt", "1")]].concat(), brushes, &[lamp]), 0.0), 1.0 - dirt);
    }
}

#[test]
fn a_surface_light_is_copied_over_its_texture() {
    // The ceiling's four parts get a copy each, and the entity itself gives nothing.
    let mut brushes = room(128);
    brushes[5].faces[4].texture = "lamp".into();
    let lamp: Keys = &[("_surface", "LAMP"), ("_surface_offset", "56"), ("_anglescale", "0")];
    let scene = scene(brushes, &[lamp]);
    let expected = 4.0 * (300.0 - Vec3::new(64.0, 64.0, 200.0).length()) / 256.0;
    assert_about(on_floor(&scene, &mixer(&scene, 0), DVec3::Z * -128.0), expected);
}

#[test]
fn sources_spots_suns_and_distances_have_vrads_defaults() {
    let white = ("_light", "255 255 255 255");
    let spot = |keys: Keys, x| {
        direct(
            &over_floor(Dialect::Source, &[keys, &[white, ("classname", "light_spot"), ("pitch", "-90")]].concat()),
            x,
        )
    };
    assert_eq!(spot(&[], 60.0), 0.0);
    let fringe = (0.8 - 50f32.to_radians().cos()) / (10f32.to_radians().cos() - 50f32.to_radians().cos());
    assert_about(spot(&[("_cone", "50"), ("_exponent", "2")], 120.0), 0.8 * 0.8 * fringe * fringe);
    let sun = over_floor(Dialect::Source, &[white, ("classname", "light_environment"), ("pitch", "-90")]);
    assert_about(direct(&sun, 0.0), 1.5);
    let halved = |keys: Keys| direct(&over_floor(Dialect::Source, &[keys, &[white]].concat()), 120.0);
    assert_about(halved(&[("_fifty_percent_distance", "200"), ("_zero_percent_distance", "4000")]), 0.4);
    assert_eq!(halved(&[("_fifty_percent_distance", "90"), ("_hardfalloff", "1")]), 0.0);
    assert_about(direct(&over_floor(Dialect::Source, &[("_light", "128")]), 0.0), (128f32 / 255.0).powf(2.2));
}

#[test]
fn quake_3s_lights_follow_q3map() {
    let light = |keys: Keys| direct(&over_floor(Dialect::Quake3, keys), 120.0);
    let plain = 300.0 * 7500.0 / 64.0 / 200.0 / 200.0;
    let cases: [(Keys, f32); 7] = [
        (&[], plain * 0.8),
        (&[("_color", "0.2 0.1 0.1")], plain * 0.8),
        (&[("_color", "0.2 0.1 0.1"), ("spawnflags", "32")], plain * 0.8 * 0.2),
        (&[("scale", "2"), ("spawnflags", "2")], plain * 2.0),
        (&[("_anglescale", "0.9")], plain * 0.8 / 0.9),
        (&[("spawnflags", "1")], (300.0 * 0.9375 - 200.0) / 64.0),
        (&[("spawnflags", "1"), ("fade", "0.5")], (300.0 * 0.9375 - 100.0) / 64.0),
    ];
    for (keys, expected) in cases {
        assert_about(light(keys), expected);
    }
    let world = entity("worldspawn", &[("ambient", "16")], [floor()]);
    let lamp: Keys = &[ABOVE, ("target", "mark"), ("radius", "120")];
    let spot = scene_of(
        world,
        Dialect::Quake3,
        &[lamp, &[("classname", "info_null"), ("targetname", "mark"), ("origin", "0 0 0")]],
    );
    assert!(direct(&spot, 90.0) > 1.0);
    assert_about(direct(&spot, 160.0), 0.25);
}

#[test]
fn a_quake_2_face_with_the_light_flag_gives_its_value() {
    let mut panel = cuboid([-16, -16, 160], [16, 16, 168], "wall");
    panel.faces[4].flags = Some(FaceFlags { surface: 1, value: 5000.0, ..FaceFlags::default() });
    let scene = scene_of(entity("worldspawn", &[], [floor(), panel]), Dialect::Quake2, &[]);
    assert_about(direct(&scene, 0.0), 0.5 * 5000.0 * 0.65 / 128.0 * 32.0 * 32.0 / 159.0 / 159.0);
    assert_about(direct(&over_floor(Dialect::Quake2, &[]), 120.0), 100.0 * 0.9 / 128.0);
}

#[test]
fn a_sun_straight_overhead_lights_upright_walls() {
    let scene = scene_with(&[("_sunlight", "256")], vec![floor(), cuboid([0; 3], [64; 3], "wall")], &[]);
    assert_about(on_face(&scene, &mixer(&scene, 0), DVec3::new(0.0, 32.0, 32.0), DVec3::NEG_X).x, 0.5);
}

#[test]
fn a_brush_entity_has_its_own_minlight_dirt_and_luxels() {
    let block = |keys: Keys| entity("func_wall", keys, [cuboid([0; 3], [128; 3], "wall")]);
    let with = |world: Keys, keys: Keys| {
        scene_with_models(entity("worldspawn", world, [floor()]), vec![block(keys)], Dialect::Quake, &[])
    };
    let foot = |scene: &Scene| on_face(scene, &mixer(scene, 0), DVec3::new(0.0, 64.0, 8.0), DVec3::NEG_X);
    let own = with(&[], &[("_minlight", "128"), ("_minlight_color", "255 0 255")]);
    assert_eq!((foot(&own), direct(&own, -64.0)), (Vec3::new(0.5, 0.0, 0.5), 0.0));
    let dirty: Keys = &[("_minlight", "128"), ("_dirt", "1")];
    assert!(foot(&with(dirty, &[])).x < 0.4);
    assert_eq!(foot(&with(dirty, &[("_dirt", "-1")])).x, 0.5);

    let texels = |keys: Keys| mixer(&with(&[("_lightmapscale", "64")], keys), 0).bake().texels() as f32;
    let [plain, fine] = [texels(&[]), texels(&[("_lightmapscale", "0.25")])];
    assert!((6.0..16.0).contains(&(fine / plain)), "{plain} {fine}");
}

#[test]
fn a_sides_lightmap_scale_sets_its_luxels() {
    let with = |lightmap_scale: u16| {
        let mut brush = floor();
        brush.faces[5].lightmap_scale = lightmap_scale;
        scene(vec![brush], &[&[ABOVE]])
    };
    let (fine, plain) = (with(4), mixer(&with(16), 0));
    assert!(mixer(&fine, 0).bake().texels() > plain.bake().texels() * 5);
    assert!(!plain.bake().covers(&Page::unwrap(&fine.bodies[0].drawing.faces, DVec3::ZERO, &fine.context, 16.0).0));
    assert_about(direct(&fine, 120.0), 100.0 * 0.9 / 256.0);
}

#[test]
fn quakes_bounce_ignores_the_texture_and_flickering_lights() {
    let bounce = |lamp: Keys, world: Keys, albedo: f32| {
        let mut scene = scene_with(
            &[world, &[("_light_gamma", "2")]].concat(),
            room(256),
            &[&[lamp, &[("delay", "3"), ("light", "64")]].concat()],
        );
        scene.materials.iter_mut().for_each(|material| material.albedo = glam::Vec3A::splat(albedo));
        let [with, without] = [1, 0].map(|bounces| on_floor(&scene, &mixer(&scene, bounces), DVec3::Z * -256.0).sqrt());
        with - without
    };
    assert!(bounce(&[], &[], 0.01) > 0.15);
    assert_eq!(bounce(&[], &[], 0.01), bounce(&[], &[], 0.9));
    assert!(bounce(&[], &[("_bouncecolorscale", "1")], 0.01) < 0.05);
    assert_eq!(bounce(&[("style", "1")], &[], 0.5), 0.0);
    assert!(bounce(&[("style", "1")], &[("_bouncestyled", "1")], 0.5) > 0.15);
}

#[test]
fn our_own_light_keeps_its_formula_among_quakes() {
    let lamp: Keys = &[ABOVE, ("light_energy", "2"), ("range", "400")];
    let [linear, squared] =
        ["1", "2"].map(|gamma| direct(&scene_with(&[("_light_gamma", gamma)], vec![floor()], &[lamp]), 120.0));
    assert_about(squared, linear);
}

#[test]
fn our_own_spot_fades_as_godots_does() {
    let lamp: Keys = &[("light_energy", "2"), ("range", "400"), ("angles", "90 0 0"), ("spot_angle", "60")];
    let [bare, spot] =
        ["light", "light_spot"].map(|class| over_floor(Dialect::Quake, &[lamp, &[("classname", class)]].concat()));
    assert_about(direct(&spot, 120.0), direct(&bare, 120.0) * (1.0 - 0.2 / 0.5));
}

#[test]
fn map_editors_offer_every_key_that_is_read() {
    // Those that the stock lights declare, and other spellings of keys that are offered.
    let others = "classname targetname spawnflags origin start_on style mixed range spot_angle light_energy light_color \
        light_size light_group pattern switchable sun_angle sky_energy sky_color lightJunior _anglesense _dirty ambient \
        _mincolor _sun_light _sun_color _sun_mangle _sun_angle _sunlight_color2 _sunlight_color3 added";
    let offered = |kinds: &[OptionalKeys], source: &str| {
        let keys: Vec<String> = kinds.iter().flat_map(|kind| kind.keys()).map(|key| key.name).collect();
        for text in source.split('"').skip(1).step_by(2) {
            assert!(keys.iter().any(|key| key == text) || others.split(' ').any(|key| key == text), "{text}");
        }
    };
    offered(&[OptionalKeys::World], &include_str!("../../src/keys/world.rs").replace("\"light\"", ""));
    for source in [
        include_str!("../../src/keys/own.rs"),
        include_str!("../../src/keys/quake3.rs"),
        include_str!("../../src/keys/valve.rs"),
    ] {
        offered(&[OptionalKeys::Light, OptionalKeys::Sun], source);
    }
    for source in [
        include_str!("../../src/keys/mod.rs"),
        include_str!("../../src/keys/quake.rs"),
        include_str!("../../src/lights.rs"),
    ] {
        offered(&[OptionalKeys::Light, OptionalKeys::Sun, OptionalKeys::World], source);
    }
}
