use std::sync::Arc;

use glam::{DVec2, DVec3};
use hammerite_map::{Brush, Connection, Document, Entity, write_map};
use proptest::prelude::*;

use crate::samples::*;

fn write(document: &Document) -> (String, Vec<String>) {
    let (text, warnings) = write_map(document, "out.map", &|_| DVec2::splat(64.0));
    (text, warnings.lines())
}

/// `first`, and a second entity that shows whether anything leaked out of it.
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
            subdivisions: None,
            state: Default::default(),
            line: 0,
        });
        let (again, warnings) = written_and_read(Entity { brushes: vec![brush], patches: vec![patch], ..Entity::new("a") });
        prop_assert_eq!(again.textures().count(), 7);
        prop_assert!(again.textures().all(|(texture, _)| **texture == name) || !warnings.is_empty());
    }

    #[test]
    fn a_connection_stays_one_connection(texts in prop::array::uniform4(awkward_text())) {
        let [output, target, input, parameter] = texts;
        let wire = Connection { output, target, input, parameter, delay: 0.1, times: 2, line: 0 };
        let (again, warnings) = written_and_read(Entity { connections: vec![wire.clone()], ..Entity::new("a") });
        prop_assert_eq!((again.connections.len(), again.properties.iter().len()), (1, 1));
        let again = Connection { line: 0, ..again.connections[0].clone() };
        prop_assert!(again == wire || !warnings.is_empty());
    }
}

#[test]
fn repeated_outputs_get_keys_of_their_own() {
    let wire = |output: &str| Connection {
        output: output.into(),
        target: "a".into(),
        input: "b".into(),
        ..Default::default()
    };
    let (again, warnings) =
        written_and_read(Entity { connections: ["x", "X", "x.2"].map(wire).into(), ..Entity::new("a") });
    assert_eq!(again.connections.iter().map(|c| &c.output).collect::<Vec<_>>(), ["x", "X", "x.2"]);
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn a_quake_entity_with_an_origin_does_not_creep() {
    let document = read_map(&entity("func_door", &format!("\"origin\" \"0 0 8\" {BRUSH}"))).document;
    let again = read_map(&write(&document).0).document;
    assert_eq!(again.entities[1].brushes[0].faces[0].plane().unwrap().distance, 24.0);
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
    assert_says(&write(&read_map(&world(&format!("{{ {TOP} a 0 0 0 1 1 0 0 0 1 2 3 }}"))).document).1, "colour");
}
