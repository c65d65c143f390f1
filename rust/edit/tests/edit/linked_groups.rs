//! Linked groups, and the edits of entities that others have to follow.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DVec3, dvec3};
use hammerite_edit::commands::{clipboard, entities, groups, linked, renaming, textures, transforms};
use hammerite_edit::{Draft, Object};
use hammerite_map::{Entity, GroupId};
use proptest::prelude::*;

use crate::editor::{Editor, small_map};
use crate::random::actions;
use crate::seeded;

/// The group of [`small_map`], with the door added, and a turned copy of it. The copy's brush is the world's fifth.
fn with_a_copy() -> (Editor, GroupId) {
    let mut editor = Editor::new(small_map());
    editor.selection = vec![Object::Entity(editor.entity(1))];
    editor.run(|command| groups::move_to_group(command, Some(1))).unwrap();
    editor.selection = vec![Object::Group(1)];
    editor.run(|command| linked::duplicate(command, DVec3::X * 1000.0)).unwrap();
    editor.run(|command| transforms::rotate(command, DVec3::X * 1000.0, DVec3::Z, FRAC_PI_2)).unwrap();
    let Object::Group(copy) = editor.selection[0] else { panic!("no group") };
    (editor, copy)
}

fn of_class(editor: &Editor, classname: &str) -> Vec<Arc<Entity>> {
    editor.document.entities().map(|(_, entity)| entity.clone()).filter(|entity| entity.is(classname)).collect()
}

/// The warnings say so if a copy has had to be unlinked.
fn written(editor: &Editor) -> (String, Vec<String>) {
    let (text, warnings) = hammerite_map::write_map(&editor.document.to_document(), "a.map", &|_| None);
    (text, warnings.lines())
}

#[test]
fn an_edit_of_one_copy_reaches_the_other_in_its_own_place() {
    let (mut editor, _) = with_a_copy();
    let (original, copy) = (Object::Part(editor.world_brush(3)), Object::Part(editor.world_brush(4)));
    let before = editor.scene().get(copy).unwrap().bounds;
    editor.selection = vec![original];
    editor.run(|command| transforms::translate(command, DVec3::X * 16.0)).unwrap();
    assert_eq!(editor.scene().get(copy).unwrap().bounds.min, before.min + DVec3::Y * 16.0);
    editor.selection = vec![copy];
    editor.run(entities::delete).unwrap();
    assert_eq!(editor.world().brushes.len(), 3);
}

#[test]
fn each_copy_keeps_its_own_names_and_wires() {
    let (mut editor, _) = with_a_copy();
    let lamp = [Object::Entity(editor.entity(2))];
    editor.run(|command| entities::set_key(command, &lamp, "light", |_, _| Ok(Some("99".into())))).unwrap();
    let (lamps, doors) = (of_class(&editor, "light"), of_class(&editor, "func_door"));
    for (lamp, door) in lamps.iter().zip(&doors) {
        assert_eq!(lamp.properties.get("targetname"), Some(&*door.connections[0].target));
        assert_eq!(lamp.properties.get("light"), Some("99"));
    }
    assert_ne!(doors[0].connections[0].target, doors[1].connections[0].target);
    assert_eq!(lamps[1].origin(), Some(dvec3(1000.0, 0.0, 128.0)));
}

/// For each door, the groups of the lamps that its wire reaches, and its own group.
fn reach_of_doors(editor: &Editor) -> Vec<(Vec<Option<GroupId>>, Option<GroupId>)> {
    let lamps = of_class(editor, "light");
    let reach = |door: Arc<Entity>| {
        let reached = lamps.iter().filter(|it| it.properties.get("targetname") == Some(&*door.connections[0].target));
        (reached.map(|lamp| lamp.state.group).collect(), door.state.group)
    };
    of_class(editor, "func_door").into_iter().map(reach).collect()
}

fn in_group(editor: &Editor, group: GroupId, classnames: &[&str]) -> Vec<Object> {
    let is_wanted = |entity: &Entity| entity.state.group == Some(group) && classnames.contains(&entity.classname());
    editor.document.entities().filter(|(_, entity)| is_wanted(entity)).map(|(id, _)| Object::Entity(id)).collect()
}

#[test]
fn what_is_duplicated_in_either_copy_is_wired_within_each_copy() {
    for (classnames, door_count, lamps_each) in [(&["light"][..], 2, 2), (&["light", "func_door"], 4, 1)] {
        for is_in_copy in [false, true] {
            let (mut editor, copy) = with_a_copy();
            editor.selection = in_group(&editor, if is_in_copy { copy } else { 1 }, classnames);
            editor.run(|command| clipboard::duplicate(command, DVec3::Z * 64.0)).unwrap();
            let reach = reach_of_doors(&editor);
            assert_eq!(reach.len(), door_count);
            for (lamps, own) in reach {
                assert_eq!(lamps, vec![own; lamps_each], "{classnames:?}, in the copy: {is_in_copy}");
            }
            let (text, warnings) = written(&editor);
            assert_eq!(text.matches("_tb_linked_group_id").count(), 2, "{warnings:?}");
        }
    }
}

#[test]
fn a_first_name_is_each_copys_own_only_if_the_group_refers_to_it() {
    for (lamp_target, expected) in [("gate", ["gate", "gate_2"]), ("other", ["gate", "gate"])] {
        let (mut editor, _) = with_a_copy();
        let [door, lamp] = ["func_door", "light"].map(|classname| in_group(&editor, 1, &[classname]));
        let changes =
            [(&door, "targetname", None), (&lamp, "target", Some(lamp_target)), (&door, "targetname", Some("gate"))];
        for (objects, key, text) in changes {
            _ = editor.run(|command| entities::set_key(command, objects, key, |_, _| Ok(text.map(str::to_owned))));
        }
        let texts = |classname, key| {
            Vec::from_iter(of_class(&editor, classname).iter().map(|it| it.properties.get(key).unwrap().to_owned()))
        };
        assert_eq!(texts("func_door", "targetname"), expected);
        assert_eq!(texts("light", "target") == expected, lamp_target == "gate");
    }
}

#[test]
fn grouping_and_ungrouping_within_one_copy_keeps_the_names_and_wires_of_the_other() {
    let (mut editor, _) = with_a_copy();
    let wiring = |editor: &Editor| {
        let names = of_class(editor, "light").into_iter().map(|it| it.properties.get("targetname").unwrap().to_owned());
        names.zip(of_class(editor, "func_door").into_iter().map(|it| it.connections[0].target.clone())).collect()
    };
    let before: Vec<(String, String)> = wiring(&editor);
    editor.selection = vec![Object::Entity(editor.entity(2))];
    editor.run(|command| groups::group(command, "inner")).unwrap();
    assert_eq!(wiring(&editor), before);
    editor.run(groups::ungroup).unwrap();
    assert_eq!(wiring(&editor), before);
}

#[test]
fn a_turned_copy_of_a_mover_stays_linked_in_a_file() {
    let (mut editor, _) = with_a_copy();
    let door = [Object::Entity(editor.entity(1))];
    for (key, value) in [("travel", "64 0 0"), ("movedir", "0 0 0"), ("BasisOrigin", "1 2 3")] {
        editor.run(|command| entities::set_key(command, &door, key, |_, _| Ok(Some(value.into())))).unwrap();
    }
    assert_eq!(of_class(&editor, "func_door")[1].properties.get("travel"), Some("0 64 0"));
    let (text, warnings) = written(&editor);
    assert_eq!(text.matches("_tb_linked_group_id").count(), 2, "{warnings:?}");
}

#[test]
fn the_link_survives_a_file_and_ends_when_the_copy_is_unlinked() {
    let (mut editor, copy) = with_a_copy();
    editor.selection = vec![Object::Part(editor.world_brush(4))];
    editor.run(|command| textures::paint(command, "moss")).unwrap();
    let (text, warnings) = written(&editor);
    assert_eq!(text.matches("_tb_linked_group_id").count(), 2, "{warnings:?}");
    let read = Editor::new(hammerite_map::parse_map(text.as_bytes(), "a.map").unwrap().document);
    assert_eq!(linked::copies_of(&Draft::new(&read.document), 1).len(), 1);

    editor.selection = vec![Object::Group(copy)];
    editor.run(linked::separate).unwrap();
    editor.selection = vec![Object::Part(editor.world_brush(4))];
    editor.run(|command| textures::paint(command, "wood")).unwrap();
    assert_eq!(&*editor.world().brushes[3].faces[0].texture, "moss");
}

#[test]
fn different_edits_of_two_copies_at_once_are_refused() {
    let (mut editor, _) = with_a_copy();
    editor.selection = [3, 4].map(|index| Object::Part(editor.world_brush(index))).into();
    assert!(editor.run(|command| transforms::translate(command, DVec3::X)).is_err());
    assert!(editor.run(|command| transforms::translate(command, DVec3::Z)).is_ok());
}

#[test]
fn wires_and_keys_follow_a_rename_unless_the_old_name_is_still_in_use() {
    let mut editor = Editor::new(small_map());
    let keys = [("targetname", "LAMP"), ("target", "lamp")].map(|(key, text)| (key.to_owned(), text.to_owned()));
    editor.run(|command| entities::create_point_entity(command, "light", DVec3::ZERO, &keys)).unwrap();
    for (entity, expected) in [(2, "lamp"), (4, "torch")] {
        let id = editor.entity(entity);
        editor.run(|command| renaming::rename(command, &[id], " torch ")).unwrap();
        assert_eq!(of_class(&editor, "func_door")[0].connections[0].target, expected);
        assert_eq!(of_class(&editor, "light")[1].properties.get("target"), Some(expected));
    }
}

#[test]
fn a_brush_that_joins_a_trigger_takes_its_texture_and_one_that_joins_a_door_does_not() {
    let mut editor = Editor::new(small_map());
    let door = editor.entity(1);
    editor.selection = vec![Object::Part(editor.world_brush(1))];
    editor.run(|command| entities::move_to_entity(command, door)).unwrap();
    let door = of_class(&editor, "func_door").remove(0);
    assert_eq!((door.connections.len(), &*door.brushes[2].faces[0].texture), (1, "wall"));
    editor.selection = vec![Object::Part(editor.world_brush(1))];
    editor.run(|command| entities::create_brush_entity(command, "trigger_once")).unwrap();
    assert!(of_class(&editor, "trigger_once")[0].brushes[0].faces.iter().all(|face| &*face.texture == "trigger"));
}

#[test]
#[ignore = "needs HAMMERITE_CORPUS"]
fn the_groups_that_trenchbroom_has_linked_stay_linked_when_each_is_edited() {
    let path = format!("{}/maps/valve220/lq_e0m1.map", std::env::var("HAMMERITE_CORPUS").unwrap());
    let mut editor = Editor::new(hammerite_map::parse_map(&std::fs::read(&path).unwrap(), &path).unwrap().document);
    let count_links = |editor: &Editor| written(editor).0.matches("_tb_linked_group_id").count();
    let (links, mut seen) = (count_links(&editor), std::collections::HashSet::new());
    for group in editor.document.to_document().groups {
        let draft = Draft::new(&editor.document);
        let copies = linked::copies_of(&draft, group.id);
        let member = hammerite_edit::groups::objects_where(&draft, |state| state.group == Some(group.id)).pop();
        if !copies.is_empty() && seen.insert(group.link_id().map(str::to_owned)) {
            editor.selection = Vec::from_iter(member);
            let changes = editor.run(|command| transforms::translate(command, dvec3(8.0, 0.0, 4.0))).unwrap();
            assert!(changes.parts.len() + changes.entities.len() > copies.len(), "{}", group.name);
        }
    }
    assert!(seen.len() > 3);
    assert_eq!(count_links(&editor), links, "{:?}", written(&editor).1);
}

proptest! {
    #![proptest_config(seeded(192))]

    #[test]
    fn copies_stay_alike_through_any_commands(actions in actions()) {
        let (mut editor, _) = with_a_copy();
        for action in &actions {
            action.run(&mut editor);
            let (_, warnings) = written(&editor);
            prop_assert!(!warnings.iter().any(|it| it.contains("differs from its copies")), "{action:?} {warnings:?}");
        }
    }
}
