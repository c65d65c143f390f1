//! A build after an edit equals a full build, and shares the chunks that are far from the edit with the previous build.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use hammerite_map::{Brush, Document, Entity, Patch, Warnings};
use hammerite_world::{Collider, Context, Drawing, HiddenFaces, Member, ModelInput, Role, Surface, build};

use crate::level::{Level, WORLD};
use crate::piles::{MIXED, SeededRng};
use crate::shapes::*;

/// Returns a brush in a dense pile 600 units across, or sometimes one that is scattered further out.
fn random_brush(rng: &mut SeededRng) -> Brush {
    let spread = if rng.below(16) == 0 { DVec3::splat(200.0) } else { DVec3::new(18.0, 18.0, 3.0) };
    let (min, size) = ((rng.vector() * spread).round() * 16.0, (rng.vector() * 2.0 + 3.0).round() * 16.0);
    let mut brush = Brush::cuboid(DVec3::ZERO, size, MIXED[rng.below(MIXED.len())]);
    if rng.below(3) == 0 {
        brush.faces[rng.below(6)].texture = "caulk".into();
    }
    let pose = match rng.below(8) {
        0 => rng.rotation(),
        1 => DAffine3::from_translation(rng.vector() * 0.03),
        _ => DAffine3::IDENTITY,
    };
    // The offset centres the pile on a border between chunks.
    moved(brush, DAffine3::from_translation(min + DVec3::new(680.0, 680.0, 0.0)) * pose)
}

fn random_patch(rng: &mut SeededRng) -> Arc<Patch> {
    let (x, bulge) = (rng.below(4) as f64 * 64.0, rng.below(3) as f64 * 40.0);
    patch([3, 3], |i, j| [x + i as f64 * 32.0, j as f64 * 32.0, if j == 1 { bulge } else { 0.0 }]).into()
}

fn random_displacement(rng: &mut SeededRng) -> Brush {
    let height = rng.unit() * 8.0;
    displaced([rng.below(4) as f64, 0.0, 0.0], |row, column| (row * column % 3) as f64 * height)
}

/// Returns a world that has several chunks.
pub fn random_world(rng: &mut SeededRng) -> Document {
    let brushes = (0..400).map(|_| random_brush(rng)).collect::<Vec<_>>();
    let mut world = entity("worldspawn", &[], brushes.into_iter().chain([random_displacement(rng)]));
    world.patches.push(random_patch(rng));
    document([world, entity("func_detail", &[], (0..40).map(|_| random_brush(rng)))])
}

fn edit(entity: &mut Entity, rng: &mut SeededRng) {
    let [at, other] = [(); 2].map(|()| rng.below(entity.brushes.len()));
    let mut toggle = |key: &str, on: &str| {
        let value = if entity.properties.flag(key) { "0" } else { on };
        entity.properties.set(key, value);
    };
    match rng.below(20) {
        0 => toggle("_phong", "1"),
        1 => toggle("_vertex_merge_distance", "1"),
        2 => toggle("_cull_interior_faces", "1"),
        3 => toggle("_shadow", "-1"),
        4 => entity.patches.insert(0, random_patch(rng)),
        5 => drop(entity.patches.pop()),
        6 => entity.brushes.insert(at, random_displacement(rng).into()),
        7 | 8 => entity.brushes.insert(at, random_brush(rng).into()),
        9 => entity.brushes.insert(other, entity.brushes[at].clone()),
        10 | 11 => drop(entity.brushes.remove(at)),
        12 => entity.brushes.swap(at, other),
        13 => entity.brushes[at.min(other)..at.max(other)].reverse(),
        14..17 => {
            let faces = &mut Arc::make_mut(&mut entity.brushes[at]).faces;
            faces[rng.below(6)].texture = MIXED[rng.below(MIXED.len())].into();
        }
        _ => Arc::make_mut(&mut entity.brushes[at]).transform(&DAffine3::from_translation(rng.vector().round() * 16.0)),
    }
}

fn draw(document: &Document, previous: Option<&Drawing>, context: &Context) -> Drawing {
    let members = document.entities.iter().map(|it| Member::new(it.clone(), Role::fallback(it))).collect();
    let input = ModelInput { members, options: WORLD, previous: previous.map(|drawing| drawing.model.clone()) };
    let model = &build(vec![input], context, &mut Warnings::default()).unwrap()[0];
    previous.map_or_else(|| Drawing::new(model, None, context), |drawing| drawing.after(model, context))
}

/// All that the engine is given of each chunk.
pub fn output(drawing: &Drawing, context: &Context) -> Vec<(u64, Vec<Surface>, Arc<[Collider]>)> {
    let surfaces = drawing.faces.chunks(1).map(|faces| drawing.surfaces(faces, context));
    drawing.model.chunks.iter().zip(surfaces).map(|(it, surfaces)| (it.key, surfaces, it.colliders.clone())).collect()
}

#[test]
fn any_edits_give_what_a_full_build_does() {
    let seeds = std::env::var("PROPTEST_CASES").map_or(4, |cases| cases.parse::<u64>().unwrap() / 100);
    for seed in 0..seeds {
        let mut rng = SeededRng(seed);
        let mut document = random_world(&mut rng);
        let context =
            Level::hiding(&document, if seed % 4 == 3 { HiddenFaces::Keep } else { HiddenFaces::Covered }).context;
        let mut drawing = draw(&document, None, &context);
        assert!(drawing.model.chunks.len() >= 4);
        for step in 0..20 {
            for _ in 0..=rng.below(3) {
                edit(Arc::make_mut(&mut document.entities[rng.below(3) / 2]), &mut rng);
            }
            drawing = draw(&document, Some(&drawing), &context);
            let full = draw(&document, None, &context);
            // The faces hold the polygons, by which a bake finds its light.
            let is_same = output(&drawing, &context) == output(&full, &context) && drawing.faces == full.faces;
            assert!(is_same, "seed {seed}, step {step}");
        }
    }
}

#[test]
fn a_surface_that_is_split_keeps_its_triangles() {
    let corners = |it: &Surface| -> Vec<_> {
        it.indices
            .iter()
            .map(|&index| index as usize)
            .map(|at| (it.positions[at], it.normals[at], it.uvs[at]))
            .collect()
    };
    let level = Level::of(random_world(&mut SeededRng(1)));
    assert!(level.models[0].surfaces.iter().any(|surface| surface.indices.len() > 100));
    for surface in &level.models[0].surfaces {
        let pieces = surface.clone().split(7);
        assert!(pieces.iter().all(|piece| piece.indices.len() <= 21));
        assert_eq!(pieces.iter().flat_map(corners).collect::<Vec<_>>(), corners(surface));
    }
}

#[test]
fn covering_an_undrawn_side_reaches_the_brushes_beyond() {
    let mut tube = cuboid([0, 0, 0], [256, 32, 32], "a");
    tube.faces[0].texture = "caulk".into();
    let mut document = world(&[], [tube, cuboid([256, 0, 0], [288, 32, 32], "b")]);
    let context = Level::of(document.clone()).context;
    let before = draw(&document, None, &context);
    Arc::make_mut(&mut document.entities[0]).brushes.push(cube([-1.0, 0.0, 0.0], "a").into());
    assert!(
        output(&draw(&document, Some(&before), &context), &context)
            == output(&draw(&document, None, &context), &context)
    );
}

#[test]
fn a_corner_put_on_an_edge_of_another_chunk_is_stitched_into_it() {
    let mut document = world(&[], [cuboid([0; 3], [8000, 32, 32], "a"), cube([0.0, 9.0, 0.0], "a")]);
    let context = Level::of(document.clone()).context;
    let before = draw(&document, None, &context);
    Arc::make_mut(&mut document.entities[0]).brushes.push(cube([1.0; 3], "a").into());
    let after = draw(&document, Some(&before), &context);
    assert_eq!(after.faces.len(), 2);
    assert!(output(&after, &context) == output(&draw(&document, None, &context), &context));
}

#[test]
fn chunks_far_from_an_edit_are_shared() {
    let pair = |n: i32| [0.0, 0.5].map(|by| cube([f64::from(n) * 100.0 + by, by, 0.0], "a"));
    let mut document = world(&[], (0..8).flat_map(pair));
    let context = Level::of(document.clone()).context;
    let before = draw(&document, None, &context);
    Arc::make_mut(&mut document.entities[0]).brushes.remove(6);
    let after = draw(&document, Some(&before), &context);
    assert_eq!([before.faces.len(), after.faces.len()], [8; 2]);
    for (index, chunk) in before.model.chunks.iter().enumerate() {
        let is_far = !chunk.primitives.contains(&6);
        assert_eq!(Arc::ptr_eq(&before.faces[index], &after.faces[index]), is_far);
        assert_eq!(Arc::ptr_eq(&chunk.colliders, &after.model.chunks[index].colliders), is_far);
    }
}
