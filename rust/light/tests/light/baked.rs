//! Bakes a test map, and reads the light at a position. Positions are in map space.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec3A};
use hammerite_light::*;
use hammerite_map::{Brush, Dialect, Entity};
use hammerite_world::{Space, Surface};

use crate::level::{Level, SPACE};
use crate::shapes::{cuboid, document, entity};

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
pub fn scene_of(mut world: Entity, dialect: Dialect, others: &[Keys]) -> Scene {
    world.properties.set("_light_gamma", "1");
    let others: Vec<_> = others.iter().map(|keys| entity("light", keys, [])).collect();
    let kind = |it: &Entity| match it.properties.get("classname")? {
        "light" => Some(Kind::Point),
        "light_spot" => Some(Kind::Spot),
        "light_environment" => Some(Kind::Sun),
        _ => None,
    };
    let lamps = others.iter().filter_map(|it| Some((it, kind(it)?)));
    let lights = Lights::read([&world].into_iter().chain(&others), lamps, dialect, SPACE);
    let mut level = Level::of(document([world]));
    let drawing = Arc::new(level.models.remove(0).drawing);
    let bodies = vec![Body { drawing, is_chunked: false, is_lit: true, casts_shadow: true }];
    let grey = Material { albedo: Vec3A::splat(0.5), ..Material::default() };
    let materials = vec![grey; level.context.textures.infos.len()];
    Scene { context: Arc::new(level.context), bodies, props: Vec::new(), materials, lights }
}

pub fn material<'a>(scene: &'a mut Scene, texture: &str) -> &'a mut Material {
    &mut scene.materials[scene.context.textures.infos.iter().position(|it| &*it.name == texture).unwrap()]
}

/// With its top at a height of 0.
pub fn floor() -> Brush {
    cuboid([-256, -256, -16], [256, 256, 0], "wall")
}

pub fn options(bounces: u32) -> Options {
    Options { luxel_size: 0.5, bounces, quality: Quality::NORMAL, glows: true }
}

pub fn mixer(scene: &Scene, bounces: u32) -> Mixer {
    Mixer::new(Arc::new(bake(scene, &options(bounces), &Progress::default()).unwrap()))
}

pub fn colour(texel: [u8; 4]) -> Vec3 {
    let bits = u32::from_le_bytes(texel);
    Vec3::from([0, 9, 18].map(|shift| (bits >> shift & 511) as f32)) * 2f32.powi((bits >> 27) as i32 - 24)
}

/// What one triangle shows at a point, filtered bilinearly. It is in Godot's space.
pub struct Reading {
    pub light: Vec3,
    pub normal: Vec3,
    pub mesh: usize,
    pub texel: Vec2,
}

/// The world's meshes, with their lightmap.
pub struct Shown {
    pub meshes: Vec<Unwrapped>,
    texels: Vec<[u8; 4]>,
    side: u32,
}

impl Shown {
    pub fn new(scene: &Scene, mixer: &Mixer) -> Self {
        let (atlas, body) = (&mixer.bake.atlas, &scene.bodies[0]);
        let chunks = body.drawing.faces.chunks(if body.is_chunked { 1 } else { usize::MAX });
        let meshes = chunks.map(|chunks| atlas.surfaces(chunks, DVec3::ZERO, &scene.context)).collect();
        Self { meshes, texels: mixer.slices(), side: atlas.side }
    }

    /// Each with its mesh.
    pub fn triangles(&self) -> impl Iterator<Item = (usize, &Surface, [usize; 3])> {
        let surfaces =
            self.meshes.iter().enumerate().flat_map(|(mesh, it)| it.surfaces.iter().map(move |it| (mesh, it)));
        surfaces.flat_map(|(mesh, surface)| {
            surface.indices.as_chunks().0.iter().map(move |it| (mesh, surface, it.map(|at| at as usize)))
        })
    }

    /// Returns the light of every triangle that contains the point, which is in Godot's space.
    pub fn readings(&self, point: Vec3) -> impl Iterator<Item = Reading> {
        self.triangles().filter_map(move |(mesh, surface, corners)| {
            let [a, b, c] = corners.map(|at| surface.positions[at] - point);
            let flat = (c - a).cross(b - a).try_normalize()?;
            let areas = Vec3::from([c.cross(b), a.cross(c), b.cross(a)].map(|it| it.dot(flat)));
            let weights =
                Some(areas / areas.element_sum()).filter(|it| it.min_element() > -1e-4 && a.dot(flat).abs() < 1e-3)?;
            let normal = (0..3).map(|at| surface.normals[corners[at]] * weights[at]).sum::<Vec3>().normalize();
            let texel = (0..3).map(|at| surface.uv2s[corners[at]] * weights[at]).sum::<Vec2>() * self.side as f32 - 0.5;
            let term = |step: Vec2| {
                let near = texel.floor() + step;
                let index = (self.meshes[mesh].slice * self.side + near.y as u32) * self.side + near.x as u32;
                colour(self.texels[index as usize]) * (1.0 - (texel - near).abs()).element_product()
            };
            Some(Reading {
                light: [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(term).iter().sum(),
                normal,
                mesh,
                texel,
            })
        })
    }
}

pub fn on_face(scene: &Scene, mixer: &Mixer, point: DVec3, normal: DVec3) -> Vec3 {
    let (shown, normal) = (Shown::new(scene, mixer), Space::direction(normal));
    shown.readings(SPACE.position(point)).find(|it| it.normal.dot(normal) > 0.9).unwrap().light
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
