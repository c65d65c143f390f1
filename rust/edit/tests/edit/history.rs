use glam::DVec3;
use hammerite_edit::commands::{entities, transforms};
use hammerite_edit::{ChangeSet, Conflict, Draft, History, LiveDocument, Object, Refusal, groups};
use hammerite_map::Entity;
use proptest::prelude::*;

use crate::editor::{Editor, small_map};
use crate::random::actions;
use crate::{cuboid, seeded};

fn nudge(editor: &mut Editor) -> ChangeSet {
    editor.selection = vec![Object::Part(editor.world_brush(1))];
    editor.run(|command| transforms::translate(command, DVec3::X)).unwrap()
}

#[test]
fn a_new_step_cuts_off_what_was_undone() {
    let mut editor = Editor::new(small_map());
    nudge(&mut editor);
    nudge(&mut editor);
    editor.undo().unwrap();
    nudge(&mut editor);
    assert!(editor.redo().is_none());
    assert_eq!(std::iter::from_fn(|| editor.undo()).count(), 2);
}

#[test]
fn the_oldest_steps_are_forgotten_to_stay_within_the_memory() {
    let mut editor = Editor::new(small_map());
    nudge(&mut editor);
    let step_bytes = editor.history.bytes();
    editor.history = History::new(step_bytes * 10);
    for _ in 0..25 {
        nudge(&mut editor);
    }
    assert_eq!(editor.history.bytes(), step_bytes * 10);
    assert_eq!(std::iter::from_fn(|| editor.undo()).count(), 10);

    editor.history = History::new(1);
    nudge(&mut editor);
    assert!(editor.undo().is_some(), "the newest step is kept, however large");
}

#[test]
fn a_step_holds_only_what_it_changed() {
    let mut large = small_map();
    std::sync::Arc::make_mut(&mut large.entities[0]).brushes.resize(5000, cuboid([0; 3], [8; 3]).into());
    large.entities.resize(5000, Entity::new("light").into());
    let [in_small, in_large] = [small_map(), large].map(|map| nudge(&mut Editor::new(map)));
    assert_eq!((in_large.parts.len(), in_large.entities.len()), (1, 0));
    assert_eq!(in_large.bytes(), in_small.bytes());
}

#[test]
fn a_command_that_fails_halfway_changes_nothing() {
    let mut editor = Editor::new(small_map());
    editor.selection = vec![Object::Entity(editor.entity(1)), Object::Entity(editor.entity(2))];
    let (door, selection) = (editor.entity(1), editor.selection.clone());
    let text_for = |id, _: &Entity| if id == door { Ok(Some("5".to_owned())) } else { Err(Refusal::Numbers) };
    assert_eq!(editor.run(|command| entities::set_key(command, &selection, "speed", text_for)), Err(Refusal::Numbers));
    assert_eq!((editor.document.to_document(), &editor.selection), (small_map(), &selection));
    assert!(editor.undo().is_none());
}

#[test]
fn an_undo_keeps_what_the_game_has_changed_since() {
    let mut editor = Editor::new(small_map());
    let lamp = editor.entity(2);
    editor.selection = vec![Object::Entity(lamp)];
    editor.run(|command| transforms::translate(command, DVec3::X)).unwrap();
    editor.edit_outside(|draft| draft.edit_entity(lamp, |record| record.properties.set("style", "3")));
    editor.undo().unwrap();
    let keys = &editor.document.entity(lamp).unwrap().properties;
    assert_eq!((keys.get("origin"), keys.get("style")), (Some("0 0 128"), Some("3")));
}

#[test]
fn a_deleted_object_comes_back_under_its_id() {
    let mut editor = Editor::new(small_map());
    let (door, brush) = (editor.entity(1), editor.world_brush(1));
    editor.selection = vec![Object::Entity(door), Object::Part(brush)];
    editor.run(entities::delete).unwrap();
    assert!(editor.document.entity(door).is_none() && editor.document.part(brush).is_none());
    editor.undo().unwrap();
    assert_eq!((editor.entity(1), editor.world_brush(1)), (door, brush));
}

#[test]
fn a_change_set_for_another_state_is_refused_whole() {
    let mut editor = Editor::new(small_map());
    let changes = nudge(&mut editor);
    let after = editor.document.to_document();
    assert_eq!(editor.document.apply(&changes), Err(Conflict));
    assert_eq!(editor.document.to_document(), after);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn undoing_everything_gives_the_first_document_and_redoing_it_the_last(actions in actions()) {
        let mut editor = Editor::new(small_map());
        for action in &actions {
            action.run(&mut editor);
        }
        let (last, steps) = (editor.document.to_document(), std::iter::from_fn(|| editor.undo()).count());
        prop_assert_eq!(editor.document.to_document(), small_map());
        for _ in 0..steps {
            editor.redo().unwrap();
        }
        prop_assert_eq!(editor.document.to_document(), last);
    }

    #[test]
    fn the_change_sets_bring_another_copy_to_the_same_document(actions in actions()) {
        let (mut editor, mut sum) = (Editor::new(small_map()), ChangeSet::default());
        let [mut one_by_one, mut at_once] = [small_map(), small_map()].map(LiveDocument::new);
        for changes in actions.iter().filter_map(|action| action.run(&mut editor)) {
            one_by_one.apply(&changes).unwrap();
            sum.append(&changes);
        }
        at_once.apply(&sum).unwrap();
        prop_assert_eq!(one_by_one.to_document(), editor.document.to_document());
        prop_assert_eq!(at_once.to_document(), editor.document.to_document());
    }

    #[test]
    fn undo_leaves_a_sound_document_whatever_the_game_has_done(actions in actions(), outside in actions()) {
        let mut editor = Editor::new(small_map());
        for (action, outside) in actions.iter().zip(outside.iter().cycle()) {
            action.run(&mut editor);
            outside.run_outside(&mut editor);
        }
        while editor.undo().is_some() {
            let draft = Draft::new(&editor.document);
            let orphans = groups::objects_where(&draft, |state| state.group.is_some_and(|id| draft.group(id).is_none()));
            prop_assert_eq!(orphans, []);
            prop_assert!(editor.document.to_document().entities[0].is("worldspawn"));
        }
    }
}
