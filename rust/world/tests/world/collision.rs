//! Collision shapes, and finding the face that a ray hit.

use glam::{DVec3, Vec3};
use hammerite_map::{Brush, Document};
use hammerite_world::rules::Contents;
use hammerite_world::{BuildOptions, Collision, HullShape, ModelOptions, Part, SHAPES_PER_BODY};

use crate::level::{Level, WORLD};
use crate::shapes::*;

fn shapes(document: &Document, collision: Collision) -> Vec<(Contents, &'static str, usize)> {
    let level = Level::with(document.clone(), &BuildOptions::default(), ModelOptions { collision, ..WORLD });
    let hulls = level.models[0].colliders.iter().flat_map(|c| c.hulls.iter().map(|hull| (c.contents, &hull.shape)));
    let describe = |(contents, shape): (Contents, &HullShape)| match shape {
        HullShape::Box(_) => (contents, "box", 8),
        HullShape::Convex(corners) => (contents, "convex", corners.len()),
        HullShape::Triangles { corners, two_sided } => {
            (contents, if *two_sided { "sheet" } else { "shell" }, corners.len() / 3)
        }
    };
    hulls.map(describe).collect()
}

#[test]
fn each_kind_of_collision_gives_its_shapes() {
    use Contents::*;
    let brushes = [cube([5.0; 3], "a"), prism(5), cube([9.0; 3], "*water"), displaced([7.0; 3], |_, _| 0.0)];
    let document = world(&[], brushes);
    let (block, pillar, water) = ((Solid, "box", 8), (Solid, "convex", 10), (Water, "box", 8));
    assert_eq!(shapes(&document, Collision::None), []);
    assert_eq!(shapes(&document, Collision::Convex), [block, pillar, (Solid, "sheet", 32), water]);
    let shelled = [block, pillar, (Solid, "shell", 16), (Solid, "sheet", 32), water];
    assert_eq!(shapes(&document, Collision::ConvexInShell), shelled);
    assert_eq!(shapes(&document, Collision::Concave), [(Solid, "shell", 28), (Solid, "sheet", 32), water]);
    assert_eq!(shapes(&document, Collision::OnlyConvex), [block, pillar, (Solid, "convex", 50), water]);
}

#[test]
fn many_brushes_are_split_among_bodies_and_none_is_lost() {
    let count = SHAPES_PER_BODY * 3;
    let level = Level::of(world(&[], (0..count).map(|n| cube([(n * 7 % count) as f64, 0.0, 0.0], "a"))));
    let colliders = &level.models[0].colliders;
    let mut primitives: Vec<usize> = level.models[0]
        .chunks
        .iter()
        .flat_map(|chunk| {
            chunk.colliders.iter().flat_map(|c| &c.hulls).map(|hull| chunk.primitives[hull.primitives[0]])
        })
        .collect();
    primitives.sort_unstable();
    assert_eq!(primitives, Vec::from_iter(0..count));
    assert!(
        colliders.iter().all(|c| c.hulls.iter().all(|h| h.centre.distance(c.hulls[0].centre) < SHAPES_PER_BODY as f32))
    );
}

#[test]
fn a_curve_is_solid_from_below_too() {
    let level = Level::of(world(&[], [displaced([0.0; 3], |_, _| 16.0)]));
    assert_eq!(level.ray(Vec3::new(0.25, -0.5, 0.5), Vec3::new(0.25, 3.5, 0.5)), Some(Vec3::new(0.25, 1.5, 0.5)));
}

#[test]
fn a_pick_finds_the_seen_face_that_agrees_with_the_normal() {
    let omitted = Brush { state: hammerite_map::State { omit: true, ..Default::default() }, ..cube([0.0; 3], "gone") };
    let brushes = [omitted, cube([0.0; 3], "clip"), cube([0.0; 3], "wall"), displaced([2.0, 0.0, 0.0], |_, _| 16.0)];
    let level = Level::of(world(&[], brushes));
    let geometry = &level.models[0].geometry;
    let pick = |point: [f64; 3], normal| geometry.surface_at(point.into(), normal, 1.0).map(|hit| hit.part);
    let face = |brush, face| Some(Part::Face { member: 0, brush, face });
    assert_eq!(pick([32.0, 9.0, 32.0], DVec3::Z), face(2, 5));
    assert_eq!(pick([32.0, 9.0, 32.0], DVec3::X), face(2, 1));
    assert_eq!(pick([70.0, 9.0, 48.5], DVec3::Z), face(3, 5));
    assert_eq!(
        [pick([40.0, 9.0, 32.0], DVec3::Z), pick([70.0, 9.0, 32.0], DVec3::Z), pick([f64::NAN; 3], DVec3::Z)],
        [None; 3]
    );
    assert_eq!((geometry.faces().count(), geometry.texture(face(2, 5).unwrap())), (13, "wall"));
}
