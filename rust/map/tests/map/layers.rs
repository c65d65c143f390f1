//! TrenchBroom's layers and groups.

use hammerite_map::{Document, GroupKind, GroupStates};

use crate::samples::*;

const OMIT: &str = r#""_tb_layer_omit_from_export" "1""#;

fn omitted_brushes(document: &Document) -> Vec<bool> {
    let (states, world) = (GroupStates::new(document), &document.entities[0]);
    world.brushes.iter().map(|brush| states.of_part(world.state, brush.state).omit).collect()
}

#[test]
fn groups_form_a_tree_and_their_brushes_join_the_world() {
    let group = tb_group("group", 2, &format!("\"_tb_layer\" \"1\" \"_tb_transformation\" \"x\" {BRUSH}"));
    let text =
        [world(""), entity("light", r#""_tb_group" "2""#), group, tb_group("layer", 1, r#""_tb_layer_hidden" "1""#)];
    let document = without_warnings(read_map(&text.concat()));
    let groups: Vec<_> = document.groups.iter().map(|g| (g.kind, g.id, &*g.name, g.state.group)).collect();
    assert_eq!(groups, [(GroupKind::Group, 2, "group 2", Some(1)), (GroupKind::Layer, 1, "layer 1", None)]);
    assert_eq!(document.groups[0].properties.iter().collect::<Vec<_>>(), [("_tb_transformation", "x")]);
    assert_eq!((document.entities.len(), document.entities[0].brushes[0].state.group), (2, Some(2)));
    let light = GroupStates::new(&document).of_entity(&document.entities[1]);
    assert_eq!((light.group, light.hidden, light.omit), (Some(2), true, false));
}

#[test]
fn omitting_the_default_layer_spares_the_others() {
    let text = [world(&format!("{OMIT} {BRUSH}")), tb_group("layer", 1, BRUSH), tb_group("group", 2, BRUSH)];
    assert_eq!(omitted_brushes(&read_map(&text.concat()).document), [true, false, true]);
}

#[test]
fn omission_reaches_any_depth() {
    let nested = |id: usize| tb_group("group", id, &format!("\"_tb_group\" \"{}\" {BRUSH}", id - 1));
    let text = [world(BRUSH), tb_group("layer", 1, OMIT), nested(2), nested(3)];
    assert_eq!(omitted_brushes(&read_map(&text.concat()).document), [false, true, true]);
}

#[test]
fn broken_links_are_cut_with_a_warning() {
    let text = [
        tb_group("group", 1, r#""_tb_group" "2""#),
        tb_group("group", 2, r#""_tb_group" "1""#),
        tb_group("group", 2, r#""_tb_group" "9""#),
        entity("light", r#""_tb_layer" "9""#),
    ];
    let read = read_map(&text.concat());
    let links: Vec<_> = read.document.groups.iter().map(|group| (group.id, group.state.group)).collect();
    assert_eq!(links, [(1, Some(2)), (2, None), (3, None)]);
    assert_eq!(read.document.entities[1].state.group, None);
    for words in ["is inside itself", "is given one", "is in a group or layer that", "names a group or layer"] {
        assert_says(&read.warnings.lines(), words);
    }
}
