//! Choosing objects, hiding and locking them, and what a view names.

use glam::{DVec3, dvec3};
use hammerite_edit::commands::groups::Setting;
use hammerite_edit::commands::selecting::{self, Overlap};
use hammerite_edit::commands::{entities, visibility};
use hammerite_edit::{Filter, Object, in_view};

use crate::editor::{Editor, small_map};

const ALL: Filter = Filter { tools: true, points: true, locked: false };

fn brushes<const N: usize>(editor: &Editor, indices: [usize; N]) -> Vec<Object> {
    indices.map(|index| Object::Part(editor.world_brush(index))).into()
}

fn pickable(editor: &Editor) -> usize {
    editor.scene().objects(ALL, |_| true).len()
}

#[test]
fn a_brush_selects_what_it_touches_or_holds_and_is_deleted() {
    let boxes =
        [([0; 3], [64; 3]), ([8; 3], [16; 3]), ([64, 0, 0], [96, 8, 8]), ([-99; 3], [99; 3]), ([70; 3], [80; 3])];
    for (overlap, expected) in [(Overlap::Inside, 1), (Overlap::Touching, 3)] {
        let mut editor = Editor::of_boxes(&boxes);
        let others = brushes(&editor, [1, 2, 3]);
        editor.selection = brushes(&editor, [0]);
        editor.run_in_scene(|command, scene, filter| selecting::by_brushes(command, scene, filter, overlap)).unwrap();
        assert_eq!((&editor.selection[..], editor.world().brushes.len()), (&others[..expected], 4));
    }
}

#[test]
fn the_inverse_takes_whole_groups_and_entities() {
    let mut editor = Editor::new(small_map());
    editor.selection = brushes(&editor, [0, 1, 2]);
    editor.run_in_scene(selecting::inverse).unwrap();
    assert_eq!(
        editor.selection,
        [Object::Group(1), Object::Entity(editor.entity(1)), Object::Entity(editor.entity(3))]
    );
}

#[test]
fn the_same_class_is_found_in_any_letter_case() {
    let mut editor = Editor::new(small_map());
    editor.run(|command| entities::create_point_entity(command, "LIGHT", DVec3::ZERO, &[])).unwrap();
    editor.run_in_scene(selecting::same_class).unwrap();
    assert_eq!(editor.selection, [2, 4].map(|index| Object::Entity(editor.entity(index))));
}

#[test]
fn faces_in_one_plane_are_selected_as_far_as_they_are_joined() {
    let tile = |x: i32, top: i32| ([x, 0, 0], [x + 8, 8, top]);
    let mut editor = Editor::of_boxes(&[tile(0, 8), tile(8, 8), tile(16, 8), tile(24, 16), tile(32, 8)]);
    editor.selection = vec![editor.face(0, DVec3::Z)];
    editor.run_in_scene(selecting::coplanar_faces).unwrap();
    assert_eq!(editor.selection, [0, 1, 2].map(|brush| editor.face(brush, DVec3::Z)));
    editor.run(selecting::brush_faces).unwrap();
    assert_eq!(editor.selection.len(), 18);
}

#[test]
fn what_is_isolated_hidden_or_locked_cannot_be_picked() {
    let mut editor = Editor::new(small_map());
    assert_eq!(pickable(&editor), 8);
    editor.selection = brushes(&editor, [3]);
    editor.run_in_scene(|command, scene, _| visibility::isolate(command, scene)).unwrap();
    assert_eq!(editor.scene().objects(ALL, |_| true), editor.selection);
    for setting in [Setting::Visible(false), Setting::Locked(true)] {
        editor.undo();
        editor.run(|command| visibility::set_class(command, "FUNC_DOOR", &setting)).unwrap();
        assert_eq!(pickable(&editor), 6);
        editor.undo();
        editor.run(|command| visibility::set_default_layer(command, &setting)).unwrap();
        assert_eq!((pickable(&editor), editor.selection.len()), (0, 0));
    }
}

#[test]
fn a_view_names_the_nearest_entities_first_and_none_behind_a_wall() {
    let editor = Editor::new(small_map());
    let (scene, lamp) = (editor.scene(), editor.entity(2));
    let found = in_view::entities(&scene, &[], dvec3(0.0, 0.0, 200.0), ALL);
    assert_eq!((found[0], found.len()), ((lamp, dvec3(0.0, 0.0, 128.0)), 4));
    assert_eq!(
        [200.0, -200.0].map(|z| in_view::is_seen(&scene, dvec3(-9.0, -9.0, z), lamp, found[0].1)),
        [true, false]
    );
}
