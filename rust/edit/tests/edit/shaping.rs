//! Extruding, vertices, shearing, dropping and repeating.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec3, dvec3};
use hammerite_edit::Object;
use hammerite_edit::commands::{brushes, clipboard, repeat, textures, transforms, vertices};
use hammerite_edit::geometry::{Primitive, PrimitiveShape};
use hammerite_world::Bounds;

use crate::editor::Editor;
use crate::{assert_near, volume};

fn volumes(editor: &Editor) -> Vec<f64> {
    editor.world().brushes.iter().map(|brush| volume([&**brush]).round()).collect()
}

fn with_all_selected(boxes: &[([i32; 3], [i32; 3])]) -> Editor {
    let mut editor = Editor::of_boxes(boxes);
    editor.selection = (0..boxes.len()).map(|index| Object::Part(editor.world_brush(index))).collect();
    editor
}

#[test]
fn extruding_adds_a_brush_outward_and_splits_one_inward() {
    for (distance, expected, bottom) in [(4.0, [1000.0, 400.0], 10.0), (-4.0, [600.0, 400.0], 6.0)] {
        let mut editor = Editor::of_boxes(&[([0; 3], [10; 3])]);
        let top = [editor.face(0, DVec3::Z)];
        editor.run(|command| brushes::extrude(command, &top, distance)).unwrap();
        assert_eq!((volumes(&editor), editor.selected_bounds().min.z), (expected.to_vec(), bottom));
        assert!(editor.run(|command| brushes::extrude(command, &top, -64.0)).is_err());
    }
}

#[test]
fn intersecting_keeps_what_is_common_or_is_refused() {
    let mut editor = with_all_selected(&[([0; 3], [10; 3]), ([5; 3], [20; 3])]);
    editor.run(brushes::intersect).unwrap();
    assert_eq!(volumes(&editor), [125.0]);
    assert!(with_all_selected(&[([0; 3], [10; 3]), ([10; 3], [20; 3])]).run(brushes::intersect).is_err());
}

#[test]
fn cones_and_spheres_fill_their_box() {
    let bounds = Bounds { min: DVec3::ZERO, max: DVec3::splat(512.0) };
    for (shape, share) in [(PrimitiveShape::Cone, PI / 12.0), (PrimitiveShape::Sphere, PI / 6.0)] {
        let (mut editor, primitive) =
            (Editor::of_boxes(&[]), Primitive { shape, count: 24, direction: DVec3::ZERO, thickness: 0.0 });
        editor.run(|command| brushes::create(command, primitive, bounds, "wall")).unwrap();
        let made = editor.selected_bounds();
        assert!(made.min.abs_diff_eq(bounds.min, 0.01) && made.max.abs_diff_eq(bounds.max, 0.01), "{made:?}");
        assert!((volumes(&editor)[0] / 512_f64.powi(3) / share - 1.0).abs() < 0.04, "{shape:?}");
    }
}

#[test]
fn vertices_are_deleted_and_snapped() {
    let mut editor = with_all_selected(&[([1; 3], [7; 3])]);
    editor.run(|command| vertices::delete(command, &[DVec3::ONE])).unwrap();
    assert_eq!(volumes(&editor), [180.0]);
    editor.run(|command| vertices::snap(command, &[], 6.0)).unwrap();
    assert_eq!(editor.selected_bounds(), Bounds { min: DVec3::ZERO, max: DVec3::splat(6.0) });
    assert!(editor.run(|command| vertices::snap(command, &[], 64.0)).is_err(), "nothing would be left");
}

#[test]
fn a_shear_keeps_the_opposite_side_and_the_volume() {
    let mut editor = with_all_selected(&[([0, 0, 10], [10, 10, 20])]);
    let bounds = editor.selected_bounds();
    editor.run(|command| transforms::shear(command, DVec3::Z, dvec3(8.0, 0.0, 5.0), bounds)).unwrap();
    assert_eq!(
        (editor.selected_bounds(), volumes(&editor)),
        (Bounds { max: dvec3(18.0, 10.0, 20.0), ..bounds }, vec![1000.0])
    );
}

#[test]
fn each_object_drops_to_the_floor_under_it() {
    let floors = [([0, 0, -8], [64, 64, 0]), ([32, 0, 0], [64, 64, 16])];
    let mut editor = Editor::of_boxes(&[floors[0], floors[1], ([24, 0, 50], [32, 8, 58]), ([40, 0, 90], [48, 8, 98])]);
    let crates = [2, 3].map(|index| Object::Part(editor.world_brush(index)));
    editor.selection = crates.to_vec();
    editor.run_in_scene(|command, scene, _| transforms::drop_to_floor(command, scene)).unwrap();
    assert_eq!(crates.map(|it| editor.scene().get(it).unwrap().bounds.min.z), [0.0, 16.0]);
}

#[test]
fn a_repeat_builds_a_spiral_stair_and_another_edit_begins_a_new_run() {
    let mut editor = with_all_selected(&[([0, 0, 0], [64, 16, 8])]);
    let again = |editor: &mut Editor| {
        let repeats = editor.repeats.clone();
        editor.run(|command| repeat::again(command, &repeats))
    };
    assert!(again(&mut editor).is_err());
    editor.run(|command| clipboard::duplicate(command, DVec3::ZERO)).unwrap();
    editor.run(|command| transforms::translate(command, DVec3::Z * 8.0)).unwrap();
    editor.run(|command| transforms::rotate(command, DVec3::ZERO, DVec3::Z, FRAC_PI_2)).unwrap();
    (0..3).for_each(|_| drop(again(&mut editor).unwrap()));
    let top = Bounds { min: dvec3(0.0, 0.0, 32.0), max: dvec3(64.0, 16.0, 40.0) };
    assert_eq!((volumes(&editor).len(), editor.selected_bounds()), (5, top));

    editor.run(|command| textures::paint(command, "wood")).unwrap();
    editor.run(|command| transforms::translate(command, DVec3::X)).unwrap();
    again(&mut editor).unwrap();
    assert_eq!(volumes(&editor).len(), 5);
    assert_near(editor.selected_bounds().min.x, 2.0);
}
