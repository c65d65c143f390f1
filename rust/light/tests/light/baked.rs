//! Bakes a test map, and reads the light at a position. Positions are in map space.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3A};
use hammerite_light::*;
use hammerite_map::{Brush, Dialect, Document, Entity};
use hammerite_world::Space;

use crate::level::{Level, SPACE};
use crate::shapes::{cuboid, document, entity};
pub use crate::shown::*;

pub type Keys<'a> = &'a [(&'a str, &'a str)];

/// Its faces pass on half of their light, and its lights add up linearly.
pub fn scene(brushes: Vec<Brush>, lamps: &[Keys]) -> Scene {
    scene_with(&[], brushes, lamps)
}

/// `keys` are worldspawn's.
pub fn scene_with(keys: Keys, brushes: Vec<Brush>, lamps: &[Keys]) -> Scene {
    scene_of(entity("worldspawn", keys, brushes), Dialect::Quake, lamps)
}

/// Each of `others` is a `light`, unless it has a classname.
pub fn scene_of(world: Entity, dialect: Dialect, others: &[Keys]) -> Scene {
    scene_with_models(world, Vec::new(), dialect, others)
}

/// Of the `models`, a `func_door` is a door, and any other casts no shadow.
pub fn scene_with_models(mut world: Entity, models: Vec<Entity>, dialect: Dialect, others: &[Keys]) -> Scene {
    if world.properties.get("_light_gamma").is_none() {
        world.properties.set("_light_gamma", "1");
    }
    let others: Vec<_> = others.iter().map(|keys| entity("light", keys, [])).collect();
    let kind = |it: &Entity| match it.properties.get("classname")? {
        "light" => Some(Kind::Point),
        "light_spot" => Some(Kind::Spot),
        "light_environment" => Some(Kind::Sun),
        _ => None,
    };
    let lamps = others.iter().filter_map(|it| Some((it, kind(it)?)));
    let lights =
        Lights::read([&world].into_iter().chain(&others), lamps, hammerite_map::GameRules::Hammerite, dialect, SPACE);
    let level = Level::of(Document { dialect, ..document([world].into_iter().chain(models)) });
    let body = |model: crate::level::Built| {
        let shadow = match model.geometry.members[0].entity.classname() {
            "worldspawn" => Shadow::Fixed,
            "func_door" => Shadow::Door,
            _ => Shadow::None,
        };
        Body { drawing: model.drawing, is_chunked: false, is_lit: true, shadow }
    };
    let grey = Material { albedo: Vec3A::splat(0.5), ..Material::default() };
    let (materials, bodies) =
        (vec![grey; level.context.textures.infos.len()], level.models.into_iter().map(body).collect());
    Scene { context: Arc::new(level.context), bodies, props: Vec::new(), materials, lights, fingerprint: 1 }
}

pub fn material<'a>(scene: &'a mut Scene, texture: &str) -> &'a mut Material {
    &mut scene.materials[scene.context.textures.infos.iter().position(|it| &*it.name == texture).unwrap()]
}

/// With its top at a height of 0.
pub fn floor() -> Brush {
    cuboid([-256, -256, -16], [256, 256, 0], "wall")
}

pub fn options(bounces: u32) -> Options {
    Options { luxel_size: 0.5, bounces, quality: Quality::NORMAL }
}

pub fn baker(scene: &Scene, bounces: u32) -> Baker {
    bake(scene.clone(), options(bounces), &Progress::default()).unwrap()
}

pub fn mixer_of(baker: &Baker) -> Mixer {
    Mixer::new(Arc::new(baker.bake().clone()))
}

pub fn mixer(scene: &Scene, bounces: u32) -> Mixer {
    mixer_of(&baker(scene, bounces))
}

pub fn on_face(scene: &Scene, mixer: &Mixer, point: DVec3, normal: DVec3) -> Vec3 {
    reading(&Shown::new(scene, mixer), point, normal).light
}

pub fn reading(shown: &Shown, point: DVec3, normal: DVec3) -> Reading {
    shown.readings(SPACE.position(point)).find(|it| it.normal.dot(Space::direction(normal)) > 0.9).unwrap()
}

/// The red light there.
pub fn on_floor(scene: &Scene, mixer: &Mixer, point: DVec3) -> f32 {
    on_face(scene, mixer, point, DVec3::Z).x
}

/// Returns the red direct light on the floor, at a position on the X axis.
pub fn direct(scene: &Scene, x: f64) -> f32 {
    on_floor(scene, &mixer(scene, 0), DVec3::X * x)
}

/// To within 2 %.
#[track_caller]
pub fn assert_about(found: f32, expected: f32) {
    assert!((found - expected).abs() <= expected * 0.02, "{found} is not {expected}");
}
