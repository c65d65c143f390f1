//! Doors, and other things that move.

use glam::{Affine3A, DVec3, Vec3, Vec3A};
use hammerite_light::*;
use hammerite_map::Dialect;

use crate::baked::*;
use crate::level::SPACE;
use crate::shapes::{cuboid, entity, room};

const FAR_FLOOR: DVec3 = DVec3::new(64.0, 0.0, -128.0);

/// A wall from an x of 0 to 16 divides the room. It has a doorway with a door, and the lamp is before it.
fn rooms(lamp: Keys) -> Scene {
    let wall = |from: [i32; 2], to: [i32; 2]| cuboid([0, from[0], from[1]], [16, to[0], to[1]], "wall");
    let frame = [wall([-128, -128], [-32, 128]), wall([32, -128], [128, 128]), wall([-32, -32], [32, 128])];
    let door = entity("func_door", &[], [wall([-32, -128], [32, -32])]);
    let lamp = [lamp, &[("origin", "-64 0 -64"), ("light_energy", "4"), ("range", "600")]].concat();
    scene_with_models(
        entity("worldspawn", &[], room(128).into_iter().chain(frame)),
        vec![door],
        Dialect::Quake,
        &[&lamp],
    )
}

fn key(scene: &Scene) -> u64 {
    door_key(&scene.bodies[1].drawing.model)
}

#[test]
fn a_shut_door_stops_light_and_an_open_one_is_not_there() {
    let (scene, mut without) = (rooms(&[]), rooms(&[]));
    without.bodies.pop();
    let (mut mixer, open) = (mixer(&scene, 1), mixer(&without, 1));
    let corner = DVec3::new(100.0, 100.0, -128.0);
    assert_eq!([FAR_FLOOR, corner, FAR_FLOOR.with_x(26.0)].map(|point| on_floor(&scene, &mixer, point)), [0.0; 3]);
    assert_eq!(mixer.sample(SPACE.position(FAR_FLOOR + DVec3::Z * 30.0), Vec3::ZERO), Vec3::ZERO);
    for openness in [0.5, 1.0] {
        mixer.open(key(&scene), openness);
        assert_about(on_floor(&scene, &mixer, FAR_FLOOR), on_floor(&without, &open, FAR_FLOOR) * openness);
    }
    assert!(on_floor(&scene, &mixer, corner) > 0.003, "the bounce comes through too");
    assert!(mixer.sample(SPACE.position(FAR_FLOOR + DVec3::Z * 30.0), Vec3::ZERO).x > 0.01);
}

#[test]
fn no_dark_line_runs_along_a_shut_door() {
    let scene = rooms(&[]);
    let options = Options { luxel_size: 0.25, ..options(0) };
    let mixer = mixer_of(&bake(scene.clone(), options, &Progress::default()).unwrap());
    let [at_door, at_wall] = [16.0, 48.0].map(|y| on_floor(&scene, &mixer, DVec3::new(-0.5, y, -128.0)));
    assert!(at_door > at_wall * 0.95, "{at_door} {at_wall}");
    assert_eq!(on_floor(&scene, &mixer, FAR_FLOOR.with_x(16.5)), 0.0);
}

#[test]
fn a_switched_light_needs_both_its_switch_and_the_door() {
    let scene = rooms(&[("switchable", "1")]);
    let mut mixer = mixer(&scene, 1);
    for (modulation, openness) in [(1.0, 0.0), (0.0, 1.0), (1.0, 1.0)] {
        mixer.modulate(mixer.bake().records[0].switch, modulation);
        mixer.open(key(&scene), openness);
        assert_eq!(on_floor(&scene, &mixer, FAR_FLOOR) > 0.0, modulation * openness > 0.0);
    }
}

#[test]
fn a_door_matches_its_wall_on_both_sides() {
    let scene = rooms(&[]);
    let mixer = mixer(&scene, 1);
    let [door, wall] = [31.99, 32.01].map(|y| on_face(&scene, &mixer, DVec3::new(0.0, y, -70.0), DVec3::NEG_X).x);
    assert!(door > 0.5 && (door / wall - 1.0).abs() < 0.005, "{door} {wall}");
    assert_eq!(on_face(&scene, &mixer, DVec3::new(16.0, 0.0, -70.0), DVec3::X), Vec3::ZERO);
}

#[test]
fn a_door_is_as_open_as_the_doorway_that_it_has_left() {
    let bounds = [Vec3A::ZERO, Vec3A::new(2.0, 3.0, 0.25)];
    let turned = |degrees: f32| Affine3A::from_rotation_y(degrees.to_radians());
    let moved = |x, y, z| Affine3A::from_translation(Vec3::new(x, y, z));
    let cases = [
        (moved(0.0, 0.0, 0.0), 0.0),
        (moved(0.0, 1.5, 0.0), 0.5),
        (moved(-2.0, 0.0, 0.0), 1.0),
        (moved(0.0, 0.0, 0.25), 0.0),
        (moved(0.0, 0.0, 9.0), 1.0),
    ];
    for (motion, expected) in cases {
        assert!((openness(bounds, motion) - expected).abs() < 1e-4, "{motion}");
    }
    assert!(openness(bounds, turned(10.0)) < 0.1 && openness(bounds, turned(90.0)) > 0.85);
}

#[test]
fn a_lift_is_lit_for_where_it_is() {
    // The shaft is lit only at its top, and the lift's underside starts on the floor.
    let lift = entity("func_plat", &[], [cuboid([-48, -48, -256], [48, 48, -240], "wall")]);
    let lamp: Keys = &[("origin", "90 0 180"), ("light_energy", "8"), ("range", "330")];
    let scene = scene_with_models(entity("worldspawn", &[], room(256)), vec![lift], Dialect::Quake, &[lamp]);
    let mut shown = Shown::new(&scene, &mixer(&scene, 1));
    let mut faces_after = |rise: f32| {
        let motion = (rise > 0.0).then(|| Affine3A::from_translation(Vec3::Y * rise / 32.0));
        shown.lightmap.set_motion(shown.meshes[1].page, motion);
        shown.lightmap.update(|| true);
        [(-240.0, DVec3::Z), (-256.0, DVec3::NEG_Z)].map(|(z, normal)| reading(&shown, DVec3::Z * z, normal).light.x)
    };
    let ([at_rest, hidden], [barely, _], [raised, under], [back, _]) =
        (faces_after(0.0), faces_after(1.0), faces_after(320.0), faces_after(0.0));
    let in_the_air = shown.lightmap.mixer.sample(SPACE.position(DVec3::Z * 86.0), Vec3::Y).x;
    assert!((raised / in_the_air - 1.0).abs() < 0.1 && raised > at_rest * 5.0, "{at_rest} {raised} {in_the_air}");
    assert!(hidden == 0.0 && under > 0.0, "{hidden} {under}");
    assert_about(barely, at_rest);
    assert_eq!(back, at_rest);
}

#[test]
fn light_passes_a_row_of_doors_only_while_all_are_open() {
    let door = |x: i32| entity("func_door", &[], [cuboid([x, -128, -128], [x + 8, 128, 128], "wall")]);
    let lamp: Keys = &[("origin", "-112 0 -64"), ("light_energy", "4"), ("range", "600")];
    let [scene, without] = [[-88, -56, -24, 8].map(door).to_vec(), Vec::new()]
        .map(|doors| scene_with_models(entity("worldspawn", &[], room(128)), doors, Dialect::Quake, &[lamp]));
    let (open, mut mixer) = (on_floor(&without, &mixer(&without, 0), FAR_FLOOR), mixer(&scene, 0));
    for shut in 0..scene.bodies.len() {
        for (index, body) in scene.bodies.iter().enumerate().skip(1) {
            mixer.open(door_key(&body.drawing.model), if index == shut { 0.0 } else { 1.0 });
        }
        assert_about(on_floor(&scene, &mixer, FAR_FLOOR), if shut == 0 { open } else { 0.0 });
    }
}
