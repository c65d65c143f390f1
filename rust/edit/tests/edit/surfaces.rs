//! Wrapped textures, patches and terrain.

use glam::{DVec2, DVec3, dvec2, dvec3};
use hammerite_edit::commands::{brushes, patches, terrain, textures, vertices};
use hammerite_edit::geometry::patches::PatchShape;
use hammerite_edit::geometry::terrain::{Effect, Stroke};
use hammerite_edit::geometry::uv::{Adjustment, Alignment};
use hammerite_edit::geometry::{Primitive, PrimitiveShape};
use hammerite_edit::{Draft, Filter, Object};
use hammerite_world::{Bounds, PickShape, Polygon, Solid};
use proptest::prelude::*;

use crate::editor::Editor;
use crate::seeded;

const SIZE: DVec2 = dvec2(64.0, 32.0);

fn polygon_and_alignment(editor: &Editor, face: Object) -> (Polygon, Alignment) {
    let Object::Face(id, index) = face else { panic!("no face") };
    let brush = Draft::new(&editor.document).part_data::<std::sync::Arc<hammerite_map::Brush>>(id).unwrap();
    let polygon = Solid::new(&brush).unwrap().polygons.into_iter().find(|it| it.face == index).unwrap();
    let alignment = Alignment::of(brush.faces[index].projection, polygon.plane.normal, SIZE);
    (polygon, alignment)
}

/// Returns how many corners the two faces share.
#[track_caller]
fn assert_texture_runs_on(editor: &Editor, faces: [Object; 2]) -> usize {
    let [(a, first), (b, second)] = faces.map(|face| polygon_and_alignment(editor, face));
    let shared: Vec<_> =
        a.winding.0.iter().filter(|it| b.winding.0.iter().any(|own| own.distance(**it) < 1e-3)).collect();
    for &&corner in &shared {
        assert!(first.texel(corner).abs_diff_eq(second.texel(corner), 0.01), "a seam at {corner}");
    }
    // It is neither stretched nor mirrored.
    let along = b.winding.0[1] - b.winding.0[0];
    let texels = (second.texel(b.winding.0[1]) - second.texel(b.winding.0[0])) * second.scale;
    assert!((texels.length() - along.length()).abs() < 0.01);
    assert_eq!(first.looks_mirrored(), second.looks_mirrored());
    shared.len()
}

fn adjust(editor: &mut Editor, face: Object, adjustment: Adjustment) -> (Polygon, Alignment) {
    editor.selection = vec![face];
    editor.run(|command| textures::adjust(command, adjustment, |_| SIZE)).unwrap();
    polygon_and_alignment(editor, face)
}

#[test]
fn a_texture_wraps_round_a_corner() {
    let mut editor = Editor::of_boxes(&[([8, 16, 0], [72, 48, 96])]);
    let [from, side, top] = [DVec3::X, DVec3::Y, DVec3::Z].map(|normal| editor.face(0, normal));
    for adjustment in [Adjustment::Shift(dvec2(5.0, 9.0)), Adjustment::Rotate(0.3), Adjustment::Scale(dvec2(2.0, 0.5))]
    {
        adjust(&mut editor, from, adjustment);
    }
    editor.run(|command| textures::copy(command, from, &[side, top])).unwrap();
    assert_eq!([side, top].map(|face| assert_texture_runs_on(&editor, [from, face])), [2, 2]);
}

#[test]
fn a_texture_runs_along_an_arch_whatever_the_order_of_its_faces() {
    let mut editor = Editor::of_boxes(&[]);
    let arch = Primitive { shape: PrimitiveShape::Arch, count: 6, direction: DVec3::X, thickness: 16.0 };
    let bounds = Bounds { min: dvec3(0.0, -64.0, 0.0), max: dvec3(32.0, 64.0, 64.0) };
    editor.run(|command| brushes::create(command, arch, bounds, "wall")).unwrap();
    let inner_face = |stone: usize| {
        let inward = -DVec2::from_angle(std::f64::consts::PI * (stone as f64 + 0.5) / 6.0);
        editor.face(stone, dvec3(0.0, inward.x, inward.y))
    };
    let faces: Vec<Object> = (0..6).map(inner_face).collect();
    adjust(&mut editor, faces[0], Adjustment::AlignToEdge(Some(0)));
    editor.run(|command| textures::copy(command, faces[0], &[4, 2, 5, 1, 3].map(|at| faces[at]))).unwrap();
    for pair in faces.windows(2) {
        assert_eq!(assert_texture_runs_on(&editor, [pair[0], pair[1]]), 2);
    }
}

#[test]
fn typed_numbers_are_read_back_and_a_typed_rotation_turns_the_texture() {
    let mut editor = Editor::of_boxes(&[([0; 3], [64; 3])]);
    for normal in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let face = editor.face(0, normal);
        adjust(&mut editor, face, Adjustment::SetOffset(1, 7.0));
        let (polygon, before) = adjust(&mut editor, face, Adjustment::SetScale(0, -2.0));
        let (_, after) = adjust(&mut editor, face, Adjustment::SetRotation(90.0));
        assert_eq!((after.offset, after.scale, after.rotation), (dvec2(0.0, 7.0), dvec2(-2.0, 1.0), 90.0));
        let edge = |it: Alignment| (it.texel(polygon.winding.0[1]) - it.texel(polygon.winding.0[0])) * it.scale;
        assert!(edge(before).dot(edge(after)).abs() < 1e-6);
    }
}

#[test]
fn justify_meets_the_face_and_aligning_goes_from_edge_to_edge() {
    let mut editor = Editor::of_boxes(&[([3, 5, 0], [43, 25, 10])]);
    let top = editor.face(0, DVec3::Z);
    let (polygon, justified) = adjust(&mut editor, top, Adjustment::Justify([Some(1.0), Some(0.0)]));
    let texels = || polygon.winding.0.iter().map(|&corner| justified.texel(corner));
    let (min, max) = (texels().reduce(DVec2::min).unwrap(), texels().reduce(DVec2::max).unwrap());
    assert_eq!(dvec2(max.x, min.y).rem_euclid(SIZE), DVec2::ZERO);

    let mut starts = Vec::new();
    for _ in 0..4 {
        let (polygon, aligned) = adjust(&mut editor, top, Adjustment::AlignToEdge(None));
        let start = (0..4).find(|&at| aligned.texel(polygon.winding.0[at]).length() < 1e-6).unwrap();
        assert!(aligned.texel(polygon.winding.0[(start + 1) % 4]).y.abs() < 1e-6 && !aligned.looks_mirrored());
        starts.push(start);
    }
    starts.sort();
    assert_eq!(starts, [0, 1, 2, 3]);
}

#[test]
fn a_texture_is_replaced_in_the_selection_or_else_everywhere() {
    let mut editor = Editor::of_boxes(&[([0; 3], [8; 3]), ([16; 3], [24; 3])]);
    let count = |editor: &Editor, name: &str| {
        editor.world().brushes.iter().flat_map(|it| &it.faces).filter(|face| &*face.texture == name).count()
    };
    editor.selection = vec![editor.face(0, DVec3::Z)];
    editor.run(|command| textures::replace(command, "WALL", "moss")).unwrap();
    editor.selection.clear();
    editor.run(|command| textures::replace(command, "wall", "brick")).unwrap();
    assert_eq!([count(&editor, "moss"), count(&editor, "brick")], [1, 11]);
    assert!(editor.run(|command| textures::replace(command, "wall", "brick")).is_err());
}

/// Where a ray toward `centre` meets the map's first patch, and the normal of its front there.
fn hit_patch(editor: &Editor, from: DVec3, centre: DVec3) -> (DVec3, DVec3) {
    let shape = PickShape::of_patch(&editor.world().patches[0]);
    let point = from + (centre - from).normalize() * shape.cast_ray(from, (centre - from).normalize()).unwrap().0;
    let distance = |it: &[DVec3; 3]| (it.iter().sum::<DVec3>() / 3.0).distance(point);
    let [a, b, c] = shape.triangles(None).into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
    (point, (c - a).cross(b - a).normalize())
}

#[test]
fn a_new_patch_fills_its_box_and_faces_the_same_way_as_a_brush_there() {
    let bounds = Bounds { min: DVec3::ZERO, max: dvec3(64.0, 96.0, 128.0) };
    let [a, b, c] = PickShape::of_box(bounds).triangles(None)[0];
    assert!((c - a).cross(b - a).dot(a - bounds.centre()) > 0.0, "the helper's idea of a front");
    for shape in [PatchShape::Flat, PatchShape::Bevel, PatchShape::HalfCylinder, PatchShape::Cylinder] {
        for direction in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let mut editor = Editor::of_boxes(&[]);
            editor.run(|command| patches::create(command, (shape, direction), bounds, "wall", |_| SIZE)).unwrap();
            let outward = if shape == PatchShape::Flat { direction } else { DVec3::ONE - direction.abs() };
            let (_, normal) = hit_patch(&editor, bounds.centre() + outward * 200.0 + 0.1, bounds.centre());
            assert!(normal.dot(outward) > 0.3, "{shape:?} along {direction}");
            let made = editor.selected_bounds();
            assert!(
                shape == PatchShape::Flat
                    || made.max.abs_diff_eq(bounds.max, 0.1) && made.min.abs_diff_eq(bounds.min, 0.1)
            );
        }
    }
}

#[test]
fn a_new_patchs_texture_is_upright_and_not_mirrored() {
    let bounds = Bounds { min: DVec3::ZERO, max: DVec3::splat(64.0) };
    for (shape, direction) in [(PatchShape::Flat, DVec3::X), (PatchShape::Bevel, DVec3::ZERO)] {
        let patch = shape.patch(bounds, direction, "wall".into(), SIZE).unwrap();
        // Seen from +X, +Y is to the right.
        let uv_at = |y: f64, z: f64| patch.points.iter().find(|it| it.position == dvec3(64.0, y, z)).unwrap().uv;
        let (right, down) = (uv_at(64.0, 0.0) - uv_at(0.0, 0.0), uv_at(0.0, 0.0) - uv_at(0.0, 64.0));
        assert!(right.x > 0.5 && right.y == 0.0 && down == dvec2(0.0, 2.0), "{shape:?}: {right} {down}");
    }
}

#[test]
fn a_face_becomes_a_patch_that_is_bent_subdivided_and_inverted() {
    let mut editor = Editor::of_boxes(&[([0; 3], [64; 3])]);
    let (top, middle, above) = (editor.face(0, DVec3::Z), dvec3(32.0, 32.0, 64.0), dvec3(32.0, 32.0, 300.0));
    editor.run(|command| patches::from_faces(command, &[top], |_| SIZE)).unwrap();
    assert!(editor.world().brushes.is_empty() && hit_patch(&editor, above, middle).1.z > 0.99);
    editor.run(|command| vertices::translate(command, &[middle], DVec3::Z * 64.0)).unwrap();
    editor.run(|command| patches::subdivide(command, 0)).unwrap();
    editor.run(patches::invert).unwrap();
    let (point, normal) = hit_patch(&editor, above, middle);
    assert_eq!(editor.world().patches[0].size, [5, 3]);
    assert!((point.z - 80.0).abs() < 2.0 && normal.z < -0.9, "{point} {normal}");
}

/// Two squares side by side, of which the second has the finer grid.
fn two_fields() -> Editor {
    let mut editor = Editor::of_boxes(&[([0, 0, -16], [128, 128, 0]), ([128, 0, -16], [256, 128, 0])]);
    for (brush, power) in [(0, 2), (1, 3)] {
        let faces = [editor.face(brush, DVec3::Z)];
        editor.run_in_scene(|command, scene, filter| terrain::create(command, scene, filter, &faces, power)).unwrap();
    }
    editor
}

fn sculpt(editor: &mut Editor, effect: Effect, centre: DVec3, radius: f64) {
    let stroke = Stroke { effect, centre, radius, direction: DVec3::Z };
    editor.run_in_scene(|command, scene, filter| terrain::sculpt(command, scene, filter, stroke)).ok();
}

fn height(editor: &Editor, x: f64, y: f64) -> f64 {
    editor.scene().pick(dvec3(x, y, 4096.0), DVec3::NEG_Z, Filter::default(), false).unwrap().point.z
}

#[test]
fn terrain_is_raised_smoothed_blended_and_removed() {
    let (mut editor, centre) = (two_fields(), dvec3(64.0, 64.0, 0.0));
    sculpt(&mut editor, Effect::Raise(40.0), centre, 20.0);
    assert_eq!([height(&editor, 64.0, 64.0), height(&editor, 96.0, 64.0)].map(f64::round), [40.0, 0.0]);
    sculpt(&mut editor, Effect::Smooth(1.0), centre.with_z(40.0), 20.0);
    assert_eq!(height(&editor, 64.0, 64.0).round(), 20.0);
    sculpt(&mut editor, Effect::Blend(0.5), centre.with_z(20.0), 20.0);
    let world = editor.world();
    let alphas = &world.brushes[0].faces.iter().find_map(|face| face.displacement.as_ref()).unwrap().alphas;
    assert_eq!((alphas[12], alphas.iter().sum::<f64>()), (127.5, 127.5));
    editor.selection = vec![Object::Part(editor.world_brush(0))];
    editor.run(terrain::remove).unwrap();
    assert_eq!(height(&editor, 64.0, 64.0), 0.0);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_seam_between_two_grids_stays_shut(strokes in prop::collection::vec((64..192_i32, 0..128_i32, 24..96_i32, -16..48_i32), 1..6)) {
        let mut editor = two_fields();
        for (x, y, radius, rise) in strokes {
            let effect = if rise % 3 == 0 { Effect::Smooth(0.7) } else { Effect::Raise(rise.into()) };
            sculpt(&mut editor, effect, dvec3(x.into(), y.into(), 0.0), radius.into());
        }
        for y in (4..128).step_by(8).map(f64::from) {
            prop_assert!((height(&editor, 127.999, y) - height(&editor, 128.001, y)).abs() < 0.05);
        }
    }
}
