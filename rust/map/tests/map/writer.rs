use std::sync::Arc;

use glam::{DAffine3, DVec3};
use hammerite_map::{Brush, Connection, Dialect, Document, Entity};
use proptest::prelude::*;

use crate::samples::*;

/// Writes and reads `first` with another entity after it, which shows whether any text escaped from its quotes.
fn written_and_read(first: Entity) -> (Entity, Vec<String>) {
    let entities = [Entity::new("worldspawn"), first, Entity::new("last")].map(Arc::new).into();
    let (text, warnings) = write(&Document { entities, ..Document::default() });
    let again = read_map(&text).document;
    assert_eq!(again.entities.len(), 3, "{text}");
    assert_eq!(again.entities[2].properties, Entity::new("last").properties, "{text}");
    ((*again.entities[1]).clone(), warnings)
}

fn awkward_text() -> impl Strategy<Value = String> {
    let pieces =
        ["\"", "\"", "\\", "\n", "\r", " ", "\t", "{", "}", "(", "[", "//", "/*", ";", "#", "%", ",", "a", "é", "\x1b"];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..8).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_value_stays_within_its_quotes(value in awkward_text()) {
        let mut entity = Entity::new("a");
        entity.properties.set("text", &value);
        entity.properties.set("next", "1");
        let (again, warnings) = written_and_read(entity.clone());
        prop_assert_eq!((again.properties.iter().len(), again.properties.get("next")), (3, Some("1")));
        prop_assert!(again.properties == entity.properties || (value.ends_with('\\') && !warnings.is_empty()));
    }

    #[test]
    fn a_key_stays_within_its_quotes(key in awkward_text(), value in awkward_text()) {
        let mut entity = Entity::new("a");
        entity.properties.set(&key, value);
        let (again, warnings) = written_and_read(entity.clone());
        prop_assert_eq!(again.properties.iter().len(), 2);
        prop_assert!(again.properties == entity.properties || !warnings.is_empty());
    }

    #[test]
    fn a_texture_name_stays_on_its_face(name in awkward_text()) {
        let brush = Arc::new(Brush::cuboid(DVec3::ZERO, DVec3::ONE, &name));
        let patch = Arc::new(hammerite_map::Patch {
            texture: name.as_str().into(),
            size: [3, 3],
            points: vec![Default::default(); 9],
            ..Default::default()
        });
        let (again, warnings) = written_and_read(Entity { brushes: vec![brush], patches: vec![patch], ..Entity::new("a") });
        prop_assert_eq!(again.textures().count(), 7);
        prop_assert!(again.textures().all(|(texture, _)| **texture == name) || !warnings.is_empty());
    }

    #[test]
    fn a_connection_stays_one_connection(texts in prop::array::uniform4(awkward_text())) {
        let [output, target, input, parameter] = texts;
        let connection = Connection { output, target, input, parameter, delay: 0.1, times: 2, line: 0 };
        let (again, warnings) = written_and_read(Entity { connections: vec![connection.clone()], ..Entity::new("a") });
        prop_assert_eq!((again.connections.len(), again.properties.iter().len()), (1, 1));
        let again = Connection { line: 0, ..again.connections[0].clone() };
        prop_assert!(again == connection || !warnings.is_empty());
    }
}

#[test]
fn repeated_outputs_get_keys_of_their_own() {
    let connection = |output: &str| Connection {
        output: output.into(),
        target: "a".into(),
        input: "b".into(),
        ..Default::default()
    };
    let (again, warnings) =
        written_and_read(Entity { connections: ["x", "X", "x.2"].map(connection).into(), ..Entity::new("a") });
    assert_eq!(again.connections.iter().map(|c| &c.output).collect::<Vec<_>>(), ["x", "X", "x.2"]);
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn what_a_map_cannot_hold_is_named() {
    let solid = solid("");
    let mut document = read_vmf(&format!(
        r#"world {{ solid {{ side {{ {PLANE} "smoothing_groups" "1" dispinfo {{ "power" "2" }} }} }} }}
        entity {{ "classname" "func_door" "_tb_layer" "1" "out.a" "b,c" {solid} hidden {{ {solid} }} }} {}"#,
        instance("b", "")
    ))
    .document;
    Arc::make_mut(&mut document.entities[1]).state.hidden = true;
    let warnings = write(&document).1;
    for words in ["displacement", "smoothing groups", "omit part of", "hide one", "\"_tb_layer\"", "\"out.a\""] {
        assert_says(&warnings, words);
    }
    assert_says(&warnings, "cordons");
    let coloured = world(&format!("{{ {TOP} a [ 1 1 0 0 ] [ 0 1 0 0 ] 0 1 1 0 0 0 1 2 3 }}"));
    assert_says(&write(&read_map(&coloured).document).1, "colour");
    assert_says(&write(&read_map(&world(r#""worldtype" "0" "message" "é""#)).document).1, "UTF-8");
}

#[test]
fn valve_220_is_declared_in_worldspawn() {
    let (text, warnings) = write(&read_map(&world(BRUSH)).document);
    assert!(text.contains("\n\"mapversion\" \"220\"\n") && warnings.is_empty(), "{text}");
    let (text, warnings) = write(&read_vmf(r#"world { "mapversion" "57" }"#).document);
    assert!(text.contains(r#""mapversion" "220""#), "{text}");
    assert_says(&warnings, "\"57\"");
}

#[test]
fn hexen_2_and_daikatana_faces_are_written_in_their_own_formats() {
    for (format, numbers) in [("Hexen2", "-1"), ("Daikatana", "1 2 3 4 5 6")] {
        let face = format!("{TOP} a 1 2 30 4 5 {numbers}\n");
        let mut document = read_map(&world(&format!("{{ {face} }}"))).document;
        let (text, warnings) = write(&document);
        assert!(text.starts_with(&format!("// Format: {format}\n")) && text.contains(&face), "{text}");
        assert!(!text.contains("mapversion") && warnings.is_empty(), "{warnings:?}");
        Arc::make_mut(&mut document.entities[0]).transform_geometry(&DAffine3::from_translation(DVec3::X));
        assert!(write(&document).0.contains(&format!(" 30 4 5 {numbers}\n")));
    }
}

#[test]
fn hexen_2s_number_is_a_comment_on_a_face_that_needs_axes() {
    let document = read_map(&world(&format!("{{ {TOP} a [ 1 1 0 0 ] [ 0 1 0 0 ] 0 1 1 7 }}"))).document;
    let (text, warnings) = write(&document);
    assert!(text.contains("] 0 1 1 // hexen2 7\n"), "{text}");
    assert_says(&warnings, "Hexen 2's number");
    assert_eq!(write(&read_map(&text).document).0, text);
}

#[test]
fn a_patch_is_written_as_trenchbroom_reads_one() {
    let rows = "( ( 0 0 0 0 0 ) ( 0 1 0 0 0 ) ( 0 2 0 0 0 ) )".repeat(3);
    let patch = format!("{{ patchDef3 {{ a ( 3 3 2 4 0 0 0 ) ( {rows} ) }} }}");
    let (text, warnings) = write(&read_map(&format!("// Format: Quake2\n{}", world(&patch))).document);
    assert!(text.starts_with("// Format: Quake3 (Valve)\n") && !text.contains("patchDef3"), "{text}");
    assert!(text.contains("patchDef2\n{\na\n( 3 3 0 0 0 ) //"), "{text}");
    assert_says(&warnings, "subdivisions");
    let again = read_map(&text).document;
    assert_eq!((again.entities[0].patches[0].subdivisions, again.dialect), (Some([2, 4]), Dialect::Quake2));
}

#[test]
fn nothing_is_written_that_trenchbroom_would_refuse_or_skip() {
    let in_group = solid(r#"editor { "visgroupid" "0" }"#);
    let mut document =
        read_vmf(&format!(r#"visgroups {{ visgroup {{ "visgroupid" "0" }} }} world {{ {in_group} }}"#)).document;
    Arc::make_mut(&mut document.entities[0]).brushes.push(Arc::default());
    let (text, warnings) = write(&document);
    let again = read_map(&text).document;
    assert_eq!((again.groups[0].id, &*again.groups[0].name), (1, "Unnamed"));
    assert_eq!(Vec::from_iter(again.entities[0].brushes.iter().map(|brush| brush.state.group)), [Some(1)]);
    assert_says(&warnings, "no faces");
    assert_says(&warnings, "Unnamed");
}
