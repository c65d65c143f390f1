//! Maps that are within the limits, but that a naive builder would need quadratic time or worse to build.

use glam::{DAffine3, DQuat, DVec3};
use hammerite_map::{Brush, Document, Entity, Group, Patch, Properties, Read, State, Warnings, limits};
use hammerite_world::{BuildOptions, HiddenFaces, Solid};

use crate::level::{Level, WORLD};
use crate::piles::SeededRng;
use crate::shapes::*;
use crate::work::{MaxWork, assert_work_within};

fn build(document: Document) -> Result<Level, hammerite_map::Message> {
    Level::build(Read { document, warnings: Warnings::default() }, "", &BuildOptions::default(), WORLD)
}

/// Returns as many keys as an entity may have. Each is as long as `classname`, which comes last.
fn most_keys() -> Properties {
    let keys: String = (1..limits::KEYS_PER_ENTITY).map(|n| format!("\"{n:09}\" \"\"")).collect();
    let text = format!("{{ {keys} \"classname\" \"worldspawn\" }}");
    hammerite_map::parse_map(text.as_bytes(), "").unwrap().document.entities[0].properties.clone()
}

#[test]
fn too_many_curve_triangles_are_refused() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 5 }, || {
        let fine =
            Patch { subdivisions: Some([64, 64]), ..patch([limits::PATCH_SIDE; 2], |i, j| [i as f64, j as f64, 0.0]) };
        let error = build(patches([fine])).err().unwrap();
        assert!(error.text.contains(&format!("limit of {}", limits::CURVE_TRIANGLES)), "{error}");
    });
}

#[test]
fn many_keys_beside_many_bad_parts() {
    assert_work_within(MaxWork { million_steps: 2, allocated_mb: 25 }, || {
        let brushes = (0..2000).map(|line| Brush { line, ..Brush::default() });
        let patches = vec![patch([1, 1], |_, _| [0.0; 3]).into(); 2000];
        let world = document([Entity { properties: most_keys(), patches, ..entity("", &[], brushes) }]);
        hammerite_world::check(&world, &mut Warnings::default());
        assert_eq!(build(world).unwrap().warnings.len(), limits::WARNINGS + 1);
    });
}

#[test]
fn many_keys_on_a_group_of_many_brushes() {
    assert_work_within(MaxWork { million_steps: 2, allocated_mb: 40 }, || {
        let brush = Brush { state: State { group: Some(1), ..State::default() }, ..cube([0.0; 3], "a") };
        let world = Entity { properties: most_keys(), brushes: vec![brush.into(); 1000], ..Entity::default() };
        let groups = vec![Group { id: 1, properties: most_keys(), ..Group::default() }];
        let read = Read { document: Document { groups, ..document([world]) }, warnings: Warnings::default() };
        let options = BuildOptions { hidden_faces: HiddenFaces::Keep, ..BuildOptions::default() };
        assert_eq!(Level::build(read, "", &options, WORLD).unwrap().triangles().count(), 1000 * 12);
    });
}

#[test]
fn brushes_with_too_many_neighbours_are_kept_whole() {
    assert_work_within(MaxWork { million_steps: 50, allocated_mb: 1100 }, || {
        let brushes = (0..8000).map(|_| cube([0.0; 3], "a"));
        assert_eq!(build(world(&[], brushes)).unwrap().triangles().count(), 8000 * 12);
    });
}

#[test]
fn many_caps_on_a_prism_of_many_sides() {
    assert_work_within(MaxWork { million_steps: 30, allocated_mb: 400 }, || {
        let half = limits::FACES_PER_BRUSH / 2;
        for step in [0.0, 1.0] {
            let mut brush = prism(half - 2);
            brush.faces.splice(
                half - 2..half - 2,
                from_planes((0..half).rev().map(|n| (DVec3::Z, 32.0 + n as f64 * step))).faces,
            );
            for _ in 0..4 {
                assert_eq!(Solid::new(&brush).unwrap().polygons.len(), half);
            }
        }
    });
}

#[test]
fn many_liquids_whose_bounds_all_overlap() {
    assert_work_within(MaxWork { million_steps: 15, allocated_mb: 500 }, || {
        let slab = |n: usize| {
            let min = DVec3::X * n as f64;
            moved(Brush::cuboid(min, min + DVec3::new(0.5, 50_000.0, 64.0), "*water"), DAffine3::from_rotation_z(0.8))
        };
        assert_eq!(build(world(&[], (0..4000).map(slab))).unwrap().triangles().count(), 4000 * 12);
    });
}

#[test]
fn many_smoothed_faces_at_each_corner() {
    assert_work_within(MaxWork { million_steps: 6, allocated_mb: 100 }, || {
        let brushes = (0..3 * 680).map(|n| cube([(n / 680 * 2) as f64, 0.0, 0.0], "a"));
        assert_eq!(build(world(&[("_phong", "1")], brushes)).unwrap().triangles().count(), 3 * 12);
    });
}

#[test]
fn many_smoothed_faces_at_each_corner_and_none_hidden() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 200 }, || {
        let brushes = (0..100).map(|_| cube([0.0; 3], "a"));
        let level = Level::hiding(&world(&[("_phong", "1")], brushes), HiddenFaces::Keep);
        assert_eq!(level.triangles().count(), 100 * 12);
    });
}

#[test]
fn faces_that_would_be_too_many_pieces_are_kept_whole() {
    assert_work_within(MaxWork { million_steps: 40, allocated_mb: 1500 }, || {
        // Each sheet of water is crossed by a lattice of walls.
        let cell = |n: usize| {
            let slab = move |min: [f64; 3], size: [f64; 3], texture| {
                let min = DVec3::from(min) + DVec3::X * (n * 100) as f64;
                Brush::cuboid(min, min + DVec3::from(size), texture)
            };
            let sheets = (1..100).map(move |z| slab([0.0, 0.0, z as f64], [64.0, 64.0, 0.5], "*water"));
            let walls = (1..8).map(|at| at as f64 * 8.0).flat_map(move |at| {
                [slab([at, 0.0, 0.0], [1.0, 64.0, 101.0], "a"), slab([0.0, at, 0.0], [64.0, 1.0, 101.0], "a")]
            });
            sheets.chain(walls)
        };
        let level = build(world(&[], (0..200).flat_map(cell))).unwrap();
        assert!(matches!(&level.warnings[..], [line] if line.contains("too many pieces")), "{:?}", level.warnings);
        assert_eq!(level.triangles().count(), 200 * (99 + 14) * 12);
    });
}

/// Builds the brushes inside a room, and returns their number of drawn triangles. The flood fill may give up, but must
/// not find a leak.
fn drawn(brushes: impl Iterator<Item = Brush>, half: i32, mode: HiddenFaces) -> usize {
    let level = Level::hiding(&lit(brushes.chain(room(half)), &[&format!("{0} {0} {0}", half - 4)]), mode);
    assert_eq!(level.models[0].drawing.leak(), []);
    level.triangles_with_keys().filter(|&(_, surface_key)| level.texture(surface_key) == "a").count()
}

/// [`HiddenFaces::Unreachable`] does all the work of the other, so the slowest cases have only that.
const MODES: [HiddenFaces; 2] = [HiddenFaces::Covered, HiddenFaces::Unreachable];

fn heap(pose: impl Fn(&mut SeededRng) -> DAffine3, mode: HiddenFaces) -> usize {
    let mut rng = SeededRng(1);
    drawn((0..1000).map(|_| moved(cuboid([-32; 3], [32; 3], "a"), pose(&mut rng))), 128, mode)
}

#[test]
fn a_thousand_brushes_in_one_spot() {
    assert_work_within(MaxWork { million_steps: 8, allocated_mb: 100 }, || {
        assert_eq!(MODES.map(|mode| heap(|_| DAffine3::IDENTITY, mode)), [12; 2])
    });
}

#[test]
fn a_thousand_jittered_brushes() {
    assert_work_within(MaxWork { million_steps: 150, allocated_mb: 4000 }, || {
        assert!(heap(|rng| DAffine3::from_translation(rng.vector() * 4.0), HiddenFaces::Unreachable) >= 12)
    });
}

#[test]
fn a_thousand_brushes_nearly_in_one_spot() {
    let pose = |rng: &mut SeededRng| DAffine3::from_quat(DQuat::from_scaled_axis(rng.vector() * 0.002));
    assert_work_within(MaxWork { million_steps: 300, allocated_mb: 2500 }, || {
        assert!(heap(pose, HiddenFaces::Unreachable) >= 12)
    });
}

#[test]
fn a_thousand_tumbled_brushes() {
    assert_work_within(MaxWork { million_steps: 400, allocated_mb: 2500 }, || {
        assert!(heap(SeededRng::rotation, HiddenFaces::Unreachable) >= 12)
    });
}

#[test]
fn a_lattice_of_long_bars() {
    assert_work_within(MaxWork { million_steps: 50, allocated_mb: 800 }, || {
        let bar = |n: usize| {
            let (axis, mut min, mut max) = (n % 3, [-200; 3], [200; 3]);
            for (across, at) in [((axis + 1) % 3, n / 3 % 18), ((axis + 2) % 3, n / 54)] {
                (min[across], max[across]) = (at as i32 * 16 - 150, at as i32 * 16 - 146);
            }
            cuboid(min, max, "a")
        };
        assert!(drawn((0..3 * 18 * 18).map(bar), 256, HiddenFaces::Unreachable) > 18 * 18 * 18 * 12);
    });
}

#[test]
fn a_grating_of_crossed_sheets() {
    assert_work_within(MaxWork { million_steps: 100, allocated_mb: 2000 }, || {
        let sheet = |n: usize| {
            let (mut min, mut max) = ([-900; 3], [900; 3]);
            (min[n % 3], max[n % 3]) = (n as i32 - 500, n as i32 - 499);
            cuboid(min, max, "a")
        };
        assert!(drawn((0..1000).map(sheet), 1024, HiddenFaces::Unreachable) >= 12);
    });
}

#[test]
fn spheres_of_many_sides() {
    assert_work_within(MaxWork { million_steps: 60, allocated_mb: 400 }, || {
        let mut rng = SeededRng(1);
        let mut sphere = from_planes((0..limits::FACES_PER_BRUSH).map(|_| (rng.vector(), 256.0)));
        sphere.faces.iter_mut().for_each(|face| face.texture = "a".into());
        let spheres = (0..3).map(|_| moved(sphere.clone(), DAffine3::from_translation(rng.vector() * 16.0)));
        assert!(drawn(spheres, 512, HiddenFaces::Unreachable) > limits::FACES_PER_BRUSH);
    });
}

#[test]
fn brushes_far_apart() {
    assert_work_within(MaxWork { million_steps: 5, allocated_mb: 200 }, || {
        let (mut rng, half) = (SeededRng(1), limits::COORDINATE - 64.0);
        let position = |n: i32| (rng.vector() * 0.1 + DVec3::ONE * 0.8) * half * 0.99f64.powi(n % 500);
        let brushes: Vec<_> =
            (0..1000).map(position).map(|at| Brush::cuboid(at.round(), at.round() + 1.0, "a")).collect();
        assert_eq!(MODES.map(|mode| drawn(brushes.iter().cloned(), half as i32, mode)), [12_000; 2]);
    });
}
