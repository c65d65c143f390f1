//! The work of a bake grows no faster than the map. It is counted in the bytes that the bake allocates.

use glam::DVec3;
use hammerite_light::*;

use crate::baked::*;
use crate::shapes::cuboid;

/// Also returns the bytes.
fn measured(scene: &Scene, bounces: u32) -> (Mixer, f64) {
    let options = Options { luxel_size: 1.0, bounces, quality: Quality::DRAFT };
    let (pool, mut baker) = (rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap(), None);
    let run = || baker = bake(scene.clone(), options, &Progress::default()).ok();
    let bytes = pool.install(|| allocation_counter::measure(run).bytes_total);
    (mixer_of(&baker.unwrap()), bytes as f64)
}

fn hall(half: i32, floor: &str) -> Vec<hammerite_map::Brush> {
    let mut below = cuboid([-half, -half, -16], [half, half, 0], "wall");
    below.faces[5].texture = floor.into();
    vec![below, cuboid([-half, -half, 128], [half, half, 144], "wall")]
}

#[test]
fn a_glowing_floor_costs_as_its_area_and_lights_as_all_its_copies_would() {
    let lamp: Keys = &[("_surface", "lava"), ("delay", "2"), ("light", "100")];
    let [small, large] = [1024, 2048].map(|half| scene(hall(half, "lava"), &[lamp]));
    let ((_, few), (mixer, many)) = (measured(&small, 0), measured(&large, 0));
    assert!(many < few * 6.5, "{few} {many}");
    let copies = (-16..16).flat_map(|x| (-16..16).map(move |y| DVec3::new(x.into(), y.into(), 0.0) * 128.0 + 64.0));
    let of_copy = |copy: DVec3| {
        let distance = copy.with_z(126.0).length();
        100.0 / 256.0 * (128.0 / distance).powi(2) * (0.5 + 0.5 * 126.0 / distance)
    };
    let (found, expected) =
        (on_face(&large, &mixer, DVec3::Z * 128.0, DVec3::NEG_Z).x, copies.map(of_copy).sum::<f64>());
    assert!((f64::from(found) / expected - 1.0).abs() < 0.05, "{found} {expected}");
}

#[test]
fn every_one_of_many_flickering_lights_has_its_own_switch() {
    let with_lights = |side: i32| {
        let origins: Vec<String> = (0..side * side)
            .map(|at| format!("{} {} 64", at % side * 64 - side * 32, at / side * 64 - side * 32))
            .collect();
        let lamps: Vec<_> = origins
            .iter()
            .map(|it| [("origin", &**it), ("style", "1"), ("light_energy", "1"), ("range", "100")])
            .collect();
        scene(hall(side * 32, "wall"), &lamps.iter().map(|it| &it[..]).collect::<Vec<_>>())
    };
    let (fewer, more) = (with_lights(30), with_lights(36));
    let ((_, few), (mut mixer, many)) = (measured(&fewer, 1), measured(&more, 1));
    assert!(many < few * 1.44 * 1.25, "{few} {many}");
    let under_last = |mixer: &Mixer| on_floor(&more, mixer, DVec3::new(1088.0, 1088.0, 0.0));
    let lit = under_last(&mixer);
    mixer.modulate(more.lights.records[36 * 36 - 1].switch, 0.0);
    assert!(under_last(&mixer) < lit * 0.7);
}
