//! The map document in a data file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;
use hammerite_data::document::{self, Reader};
use hammerite_data::{Encoding, File, Node};
use hammerite_map::files::Disk;
use hammerite_map::{Brush, Document, Entity};

use crate::samples::*;

fn maps_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_map = |path: &PathBuf| path.extension().is_some_and(|it| it == "map" || it == "vmf");
    paths.flat_map(|path| if path.is_dir() { maps_under(&path) } else { vec![path] }).filter(is_map).collect()
}

fn without_lines(mut document: Document) -> Document {
    document.groups.iter_mut().for_each(|group| group.line = 0);
    for entity in document.entities.iter_mut().map(Arc::make_mut) {
        (entity.line, entity.file) = (0, "a".into());
        entity.connections.iter_mut().for_each(|connection| connection.line = 0);
        entity.patches.iter_mut().for_each(|patch| Arc::make_mut(patch).line = 0);
        for brush in entity.brushes.iter_mut().map(Arc::make_mut) {
            brush.line = 0;
            brush.faces.iter_mut().for_each(|face| face.line = 0);
        }
    }
    document
}

/// Checks each map under `folder`, and returns how many of them could be read.
fn round_trips(folder: &Path) -> usize {
    let check = |path: &PathBuf| {
        let map = without_lines(hammerite_map::read(&Disk, path.to_str()?).ok()?.document);
        let size = std::fs::metadata(path).unwrap().len();
        for encoding in ENCODINGS {
            let bytes = File { root: Node::Table(document::whole(&map)), ..File::default() }.write(encoding).unwrap();
            let read = Reader::new("a").whole(&File::read(&bytes, "a").unwrap().root);
            assert!(read.as_ref() == Ok(&map), "{path:?} as {encoding:?}: {:?}", read.err());
            assert!(encoding == Encoding::Text || size < 10_000 || bytes.len() as u64 <= size / 4, "{path:?}");
        }
        Some(())
    };
    maps_under(folder).iter().filter_map(check).count()
}

#[test]
fn each_case_is_the_same_document() {
    assert!(round_trips(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases")) > 20);
}

#[test]
#[ignore = "needs HAMMERITE_CORPUS"]
fn each_corpus_map_is_the_same_document() {
    let corpus = std::env::var_os("HAMMERITE_CORPUS").expect("HAMMERITE_CORPUS should be set");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(corpus).join("maps");
    assert_eq!(round_trips(&folder), maps_under(&folder).len());
}

#[test]
fn brushes_keep_their_order_however_they_are_shared_among_workers() {
    for count in [0, 1, 127, 128, 129, 768, 1000] {
        let brush = |at: u32| Brush::cuboid(DVec3::ZERO, DVec3::splat(f64::from(at + 1)), &format!("wall{}", at % 300));
        let world = Entity { brushes: (0..count).map(brush).map(Arc::new).collect(), ..Entity::new("worldspawn") };
        let map = without_lines(Document { entities: vec![world.into()], ..Document::default() });
        let file = File { root: Node::Table(document::whole(&map)), ..File::default() };
        let root = File::read(&file.write(Encoding::Binary).unwrap(), "a").unwrap().root;
        assert!(Reader::new("a").whole(&root) == Ok(map), "{count} brushes");
    }
}

#[test]
fn a_mistake_is_named_with_its_location_in_both_encodings() {
    let face = |rest: &str| format!(r#""brushes": [{{"faces": [["a", [0,0,0, 1,0,0, 0,1,0], {rest}]]}}]"#);
    for (entity, cause) in [
        (face("[1, 2]"), "entities: 0: brushes: 0: faces: 0: a projection has 5, 8 or 11 numbers"),
        (face("[0,0,0,1,1], [-1, 0, 0]"), "a whole number in range"),
        (face(r#"[0,0,0,1,1], {"displacement": {"power": 9, "start": [0,0,0]}}"#), "power is not 2 to 4"),
        (face(r#"[0,0,0,1,1], {"displacement": {"power": 2, "start": [0,0,0], "alphas": [1]}}"#), "does not match"),
        (r#""brushes": [{"face": []}]"#.into(), "is not one of its fields"),
        (r#""brushes": [{"group": 7}]"#.into(), "the group 7, which the map does not have"),
        (r#""keys": [["a", 1]]"#.into(), "keys: 0: expected text, found 1"),
        (r#""keys": [["a", "1"], ["A", "2"]]"#.into(), "has two values"),
        (r#""connections": [["a", "b", "c", "", "nan", 1]]"#.into(), "not finite"),
        (r#""omit": "yes""#.into(), "expected true or false"),
    ] {
        let file = parse(&text(&format!(r#""entities": [{{{entity}}}]"#), ""));
        for encoding in ENCODINGS {
            let file = File::read(&file.clone().write(encoding).unwrap(), "a").unwrap();
            let error = Reader::new("a").whole(&file.root).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}

#[test]
fn comments_and_hexen_2s_numbers_are_stored() {
    let text = r#"// world
        { "classname" "worldspawn"
        /* brush */ { ( 0 0 16 ) ( 0 64 16 ) ( 64 0 16 ) wall 0 0 0 1 1 -1 } }
        // group
        { "classname" "func_group" "_tb_type" "_tb_group" "_tb_name" "g" "_tb_id" "1" }"#;
    let map = hammerite_map::parse_map(text.as_bytes(), "").unwrap().document;
    for encoding in [hammerite_data::Encoding::Text, hammerite_data::Encoding::Binary] {
        let root = hammerite_data::Node::Table(hammerite_data::document::whole(&map));
        let bytes = hammerite_data::File { root, ..Default::default() }.write(encoding).unwrap();
        let root = hammerite_data::File::read(&bytes, "").unwrap().root;
        let again = hammerite_data::document::Reader::new("").whole(&root).unwrap();
        let (world, brush) = (&again.entities[0], &again.entities[0].brushes[0]);
        let comments = [&world.comments, &brush.comments, &again.groups[0].comments].map(|it| it.text());
        assert_eq!(comments, [" world", " brush", " group"].map(Some));
        assert_eq!(brush.faces[0].hexen2_number, Some(-1.0));
    }
}
