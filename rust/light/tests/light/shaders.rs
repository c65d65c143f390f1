//! The light of Quake 3's shaders, against q3map2's formulas. A value of 64 shows a texture in its own colour.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::DVec3;
use hammerite_light::{Body, Lights, Scene, Shadow};
use hammerite_map::material::Shaders;
use hammerite_map::{Brush, Read, Warnings};
use hammerite_world::BuildOptions;

use crate::baked::*;
use crate::level::{Level, WORLD};
use crate::shapes::{cuboid, document, entity};

/// The texture `lamp` has a shader with these statements.
fn scene_with_lamp(statements: &str, lamp: Brush) -> Scene {
    let mut shaders = Shaders::default();
    shaders.add("", format!("lamp {{ {statements} }}").as_bytes(), &mut Warnings::default());
    let read = Read { document: document([entity("worldspawn", &[], [floor(), lamp])]), warnings: Warnings::default() };
    let mut level = Level::build_with_shaders(read, "", &BuildOptions::default(), WORLD, &shaders).unwrap();
    let body = Body { drawing: level.models.remove(0).drawing, is_chunked: false, is_lit: true, shadow: Shadow::Fixed };
    let (lights, props, materials) =
        (Lights::default().with_shaders(&level.context.textures, &[]), Vec::new(), Vec::new());
    Scene { context: Arc::new(level.context), bodies: vec![body], props, materials, lights, fingerprint: 1 }
}

#[test]
fn each_kind_of_light_is_as_bright_as_in_q3map2() {
    let (panel, sky) =
        (cuboid([-16, -16, 128], [16, 16, 129], "lamp"), cuboid([-9999, -9999, 128], [9999, 9999, 144], "lamp"));
    let of_panel = 3000.0 * 0.75 * 1024.0 / (1024.0 + PI * 128.0 * 128.0);
    for (statements, lamp, expected) in [
        ("q3map_surfacelight 3000\nq3map_backsplash 0 0", &panel, of_panel),
        ("q3map_surfacelight 3000", &panel, of_panel + 3000.0 * 0.25 * 1024.0 * 0.05 / (105.0 * 105.0)),
        ("surfaceparm sky\nq3map_sun 1 1 1 100 40 30", &sky, 50.0),
        ("surfaceparm sky\nq3map_skylight 100 3", &sky, 100.0 * (8.0 * 0.259 + 8.0 * 0.707 + 1.0) / 17.0),
        ("surfaceparm sky\nq3map_surfacelight 80", &sky, 60.0),
    ] {
        let scene = scene_with_lamp(statements, lamp.clone());
        let found = on_floor(&scene, &mixer(&scene, 0), DVec3::ZERO).sqrt() * 64.0;
        assert!(scene.has_light() && (found / expected - 1.0).abs() < 0.05, "{statements}: {found} is not {expected}");
    }
    assert!(!scene_with_lamp("surfaceparm sky", sky).has_light());
}
