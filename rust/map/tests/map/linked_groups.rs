use std::sync::Arc;

use glam::{DAffine3, DVec3};
use hammerite_map::{Brush, Document, Entity, Group, Projection, State, linked_groups};

use crate::samples::*;

/// Three linked groups, each with a brush and a lamp: one as it was made, one moved, and one turned and mirrored.
fn three_copies() -> Document {
    let changes = [
        DAffine3::IDENTITY,
        DAffine3::from_translation(DVec3::X * 100.0),
        DAffine3::from_rotation_z(0.5) * DAffine3::from_scale(DVec3::new(-2.0, 1.0, 1.0)),
    ];
    let (mut document, mut world) = (Document::default(), Entity::new("worldspawn"));
    for (id, change) in (1..).zip(changes) {
        let state = State { group: Some(id), ..State::default() };
        let mut group = Group { id, name: format!("copy {id}"), ..Group::default() };
        group.properties.set("_tb_linked_group_id", "{a}");
        group.transform_link(&change);
        let mut brush = Brush { state, ..Brush::cuboid(DVec3::ZERO, DVec3::splat(64.0), "wall") };
        brush.transform(&change);
        let mut lamp = Entity { state, ..Entity::new("light") };
        lamp.properties.set_numbers("origin", &change.transform_point3(DVec3::ONE).to_array());
        world.brushes.push(brush.into());
        document.entities.push(lamp.into());
        document.groups.push(group);
    }
    document.entities.insert(0, world.into());
    document
}

/// Which groups still have the first link id once they are written.
fn linked_after_writing(document: &Document) -> Vec<bool> {
    let (text, warnings) = write(document);
    let linked: Vec<_> = read_map(&text).document.groups.iter().map(|group| group.link_id() == Some("{a}")).collect();
    let unlinked = document.groups.iter().filter(|group| group.link_id().is_some()).zip(&linked).filter(|it| !it.1);
    assert_eq!(warnings.len(), unlinked.count(), "{warnings:?}");
    linked
}

fn second_brush(document: &mut Document) -> &mut Brush {
    Arc::make_mut(&mut Arc::make_mut(&mut document.entities[0]).brushes[1])
}

fn shift_texture(document: &mut Document, texels: f64) {
    let Projection::Valve { offset, .. } = &mut second_brush(document).faces[0].projection else { panic!() };
    offset.x += texels;
}

#[test]
fn a_transformation_is_written_row_by_row_and_follows_each_change() {
    let mut group = three_copies().groups.remove(1);
    group.transform_link(&DAffine3::from_cols(DVec3::Y, DVec3::NEG_X, DVec3::Z, DVec3::Z * 8.0));
    assert_eq!(group.properties.get("_tb_transformation"), Some("0 -1 0 0 1 0 0 100 0 0 1 8 0 0 0 1"));
}

#[test]
fn true_copies_stay_linked() {
    let mut document = three_copies();
    shift_texture(&mut document, 64.0);
    second_brush(&mut document).faces.reverse();
    for (id, index) in [(1, 1), (2, 4), (3, 5)] {
        let mut other = Entity { state: State { group: Some(id), ..State::default() }, ..Entity::new("func_wall") };
        other.brushes.push(document.entities[0].brushes[id as usize - 1].clone());
        document.entities.insert(index, other.into());
    }
    let lamp = &mut Arc::make_mut(&mut document.entities[3]).properties;
    lamp.set("targetname", "own");
    lamp.set("_tb_protected_properties", "style;targetname");
    assert_eq!(linked_after_writing(&document), [true; 3]);
}

#[test]
fn a_copy_that_was_edited_alone_is_unlinked() {
    let edits: [fn(&mut Document); 7] = [
        |it| second_brush(it).transform(&DAffine3::from_translation(DVec3::Z)),
        |it| second_brush(it).faces[0].texture = "other".into(),
        |it| shift_texture(it, 16.0),
        |it| second_brush(it).state.group = None,
        |it| Arc::make_mut(&mut it.entities[2]).properties.set("light", "9"),
        |it| Arc::make_mut(&mut it.entities[2]).properties.set("origin", "101 1 2"),
        |it| drop(it.entities.remove(2)),
    ];
    for (index, edit) in edits.iter().enumerate() {
        let mut document = three_copies();
        edit(&mut document);
        assert_eq!(linked_after_writing(&document), [true, false, true], "edit {index}");
    }
}

#[test]
fn an_edit_in_a_nested_group_unlinks_the_copy_around_it() {
    let mut document = three_copies();
    for id in 1..=3 {
        let state = State { group: Some(id), ..State::default() };
        document.groups.push(Group { id: id + 3, name: "inner".into(), state, ..Group::default() });
        Arc::make_mut(&mut document.entities[id as usize]).state.group = Some(id + 3);
    }
    assert_eq!(linked_after_writing(&document)[..3], [true; 3]);
    Arc::make_mut(&mut document.entities[1]).properties.set("light", "9");
    assert_eq!(linked_after_writing(&document)[..3], [false, true, true]);
}

#[test]
fn duplicates_are_linked_only_to_each_other() {
    let mut copies = three_copies().groups;
    linked_groups::separate(&mut copies, &["{b}".to_owned()].into());
    assert_eq!(copies[0].link_id(), Some("{a}"));
    linked_groups::separate(&mut copies, &["{a}".to_owned()].into());
    assert!(copies[0].link_id().is_some_and(|id| id != "{a}") && copies[0].link_id() == copies[2].link_id());
}
