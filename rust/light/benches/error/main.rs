//! Measures how far each quality is from a converged bake, on real maps from the folder that `HAMMERITE_CORPUS` names.
//!
//! If `HAMMERITE_ERICW_TOOLS` names a folder with `qbsp` and `light`, that baker is also compared with its own
//! `-extra4`. The two bakers bounce light differently, so neither can be the reference for the other.

#[allow(dead_code)]
#[path = "../../../world/tests/world/level.rs"]
mod level;
mod peer;
mod readings;

use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use hammerite_light::*;
use hammerite_world::rules::Draw;
use hammerite_world::{BuildOptions, HiddenFaces};

use crate::readings::Readings;

/// Each map, with the rays and the blur that it needs to converge. The second has inverse-square lights close to its
/// walls.
const MAPS: [(&str, u32, u32); 2] = [("standard/id_e1m1", 1024, 0), ("valve220/lqdm11", 4096, 1)];

fn scene(path: &str) -> Scene {
    let read = hammerite_map::read(&hammerite_map::files::Disk, path).unwrap();
    let options = BuildOptions { hidden_faces: HiddenFaces::Unreachable, ..BuildOptions::default() };
    let level = level::Level::build(read, path, &options, level::WORLD).unwrap();
    let lamps = level.points.iter().filter(|it| it.classname_starts_with("light")).map(|it| (&**it, Kind::Point));
    let lights =
        Lights::read(level.document.entities.iter().map(|it| &**it), lamps, level.document.dialect, level::SPACE);
    let world = level.models.into_iter().next().unwrap().drawing;
    let bodies = vec![Body { drawing: Arc::new(world), is_chunked: true, is_lit: true, casts_shadow: true }];
    Scene { context: Arc::new(level.context), bodies, props: Vec::new(), materials: Vec::new(), lights }
}

fn read(scene: &Scene, quality: Quality) -> Readings {
    let baked = bake(scene, &Options { luxel_size: 0.5, bounces: 1, quality, glows: true }, &Progress::default());
    let shown = |bits: u32| {
        let linear =
            Vec3::from([0, 9, 18].map(|shift| (bits >> shift & 511) as f32)) * 2f32.powi((bits >> 27) as i32 - 24);
        linear.map(f32::sqrt).element_sum() / 3.0 * 128.0
    };
    let (mixer, mut readings) = (Mixer::new(baked.unwrap().into()), Readings::default());
    let texels: Vec<f32> = mixer.slices().into_iter().map(u32::from_le_bytes).map(shown).collect();
    let (atlas, side) = (&mixer.bake.atlas, mixer.bake.atlas.side as usize);
    for chunk in scene.bodies[0].drawing.faces.chunks(1) {
        let mesh = atlas.surfaces(chunk, DVec3::ZERO, &scene.context);
        assert!(mesh.is_complete);
        let slice = &texels[mesh.slice as usize * side * side..][..side * side];
        let walls = mesh.surfaces.iter().filter(|it| {
            !it.surface_key.shadow_only && !matches!(it.surface_key.material_key.draw, Draw::Sky | Draw::Liquid)
        });
        for surface in walls {
            for corners in surface.indices.as_chunks().0.iter().map(|it| it.map(|at| at as usize)) {
                let points = corners.map(|at| level::SPACE.map_position(surface.positions[at]).as_vec3());
                readings.add(points, corners.map(|at| surface.uv2s[at] * side as f32 - 0.5), slice, side);
            }
        }
    }
    readings
}

fn main() {
    let Some(corpus) = std::env::var_os("HAMMERITE_CORPUS") else { return println!("Set HAMMERITE_CORPUS.") };
    println!("In Quake's brightness, where 128 shows a texture in its own colour.\n");
    println!("| Map | Bake | Against | Mean light | RMS error | Of the mean | 99th percentile |");
    println!("| --- | --- | --- | ---: | ---: | ---: | ---: |");
    for (map, gather_rays, blur) in MAPS {
        let path = level::repository().join(&corpus).join(format!("maps/{map}.map"));
        let (name, scene) = (path.file_stem().unwrap().display(), scene(path.to_str().unwrap()));
        let converged = Quality { gather_rays, blur, shadow_rays: 64, probe_rays: 6 };
        // Shows how much of an error is the converged bake's own.
        let quarter = Quality { gather_rays: gather_rays / 4, ..converged };
        let right = read(&scene, converged);
        for (title, quality) in [
            ("Draft", Quality::DRAFT),
            ("Normal", Quality::NORMAL),
            ("Fine", Quality::FINE),
            ("Converged, with a quarter of the rays", quarter),
        ] {
            println!("| {name} | {title} | Converged | {} |", read(&scene, quality).against(&right));
        }
        if let Some(tools) = std::env::var_os("HAMMERITE_ERICW_TOOLS") {
            let [found, right] = [&[][..], &["-extra4"]].map(|more| peer::read(Path::new(&tools), &path, more));
            println!("| {name} | `light -bounce 1` | Its own `-extra4` | {} |", found.against(&right));
        }
    }
}
