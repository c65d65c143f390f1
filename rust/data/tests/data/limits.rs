//! Input that exceeds a limit is rejected before it has cost much work or memory.

use std::io::Read;

use hammerite_data::document::Reader;
use hammerite_data::limits::*;
use hammerite_data::{Encoding, File, Node};
use hammerite_map::limits as map;

use crate::samples::*;
use crate::work::{MaxWork, assert_work_within};

fn over(limit: usize) -> String {
    format!("limit of {limit}")
}

/// MessagePack.
fn list(count: usize, item: &[u8]) -> Vec<u8> {
    [&[0xdd][..], &(count as u32).to_be_bytes(), &item.repeat(count)].concat()
}

#[test]
fn the_size_of_a_file() {
    // Pages of zeros that are never touched take no memory.
    assert_refused(vec![0; BYTES + 1], &over(BYTES));
}

#[test]
fn a_decompression_bomb() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 15 }, || {
        let frame = zstd::encode_all(std::io::repeat(0).take(BYTES as u64 + 1), 1).unwrap();
        assert_refused(seal(1, BYTES + 1, &frame, 0), "a file of its size may unpack to");
        assert_refused(seal(1, BYTES + 1, &frame, BYTES / EXPANSION), &over(BYTES));
        assert_refused(seal(1, 1000, &frame, 0), "cannot be unpacked");
    });
}

#[test]
fn a_small_file_holds_few_values() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 100 }, || {
        for (key, item) in [("value", &b"\xc0"[..]), ("value", b"\x90"), ("faces", b"\x90"), ("brushes", b"\x80")] {
            let bytes = packed(key, &list(FREE_BYTES / 2, item), 0);
            assert!(bytes.len() < 1000);
            assert_refused(bytes, "values that a file of its size may hold");
            assert!(File::read(&packed(key, &list(FREE_BYTES / VALUE_BYTES - 100, item), 0), "a").is_ok());
        }
    });
}

#[test]
fn a_stated_length_is_not_trusted() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 150 }, || {
        for first in [0xdd, 0xdf] {
            assert_refused(packed("value", &[first, 0xff, 0xff, 0xff, 0xff], 8 << 20), &over(VALUES));
        }
        assert_refused(packed("value", &[0xdd, 0x01, 0, 0, 0].repeat(90), 8 << 20), "cut short");
        assert_refused(packed("value", &[0xc6, 0xff, 0xff, 0xff, 0xff], 0), "cut short");
    });
}

#[test]
fn values() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 300 }, || {
        assert_refused(packed("faces", &list(VALUES + 1, b"\x90"), 8 << 20), &over(VALUES))
    });
}

#[test]
fn what_packs_too_well_is_padded_so_that_it_can_be_read() {
    for value in [Node::Bytes(vec![0; 4 * FREE_BYTES]), Node::List(vec![Node::Null; FREE_BYTES / 8])] {
        let file = file_of(value);
        assert!(File::read(&file.clone().write(Encoding::Binary).unwrap(), "a").unwrap() == file);
    }
}

#[test]
fn nesting() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 15 }, || {
        assert_refused(text(&format!("\"a\": {}", "[".repeat(1_000_000)), ""), &over(NESTING));
        assert_refused(packed("value", &[0x91].repeat(1_000_000), 0), &over(NESTING));
        let nested = |levels| file_of((0..levels).fold(Node::Null, |inner, _| Node::List(vec![inner])));
        for encoding in ENCODINGS {
            assert!(File::read(&nested(NESTING - 2).write(encoding).unwrap(), "a").is_ok());
            assert!(nested(NESTING - 1).write(encoding).unwrap_err().contains(&over(NESTING)));
        }
    });
}

/// Each entry refers to the next `width` times.
fn chain(length: usize, width: usize) -> String {
    let entry = |at: usize| format!("\"{at}\": [{}],", vec![format!("{{\"$ref\": \"{}\"}}", at + 1); width].join(","));
    text(r#""a": {"$ref": "0"}"#, &format!("{} \"{length}\": []", (0..length).map(entry).collect::<String>()))
}

#[test]
fn a_chain_of_references() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 200 }, || {
        assert_refused(chain(100_000, 1), &over(DEPTH));
        assert_eq!(parse(&chain(DEPTH - 2, 1)).shared.len(), DEPTH - 1);
    });
}

#[test]
fn a_shared_entry_is_checked_only_once() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 4 }, || {
        // There are 2²² paths to the last entry.
        assert_eq!(parse(&chain(22, 2)).shared.len(), 23);
    });
}

#[test]
fn a_cycle_that_is_written_can_be_read() {
    // A line with links both ways is twice as deep from its end as from its middle.
    let link = |at: usize| format!("{{\"$ref\": \"{}\"}}", at.min(600));
    let entry = |at: usize| format!("\"{at}\": [{}, {}]", link(at.saturating_sub(1)), link(at + 1));
    let mut file = parse(&text("", &(0..=600).map(entry).collect::<Vec<_>>().join(",")));
    file.root = table([("z", Node::mark("$ref", "300".into())), ("a", Node::mark("$ref", "0".into()))]);
    assert!(file.write(Encoding::Text).unwrap_err().contains(&over(DEPTH)));
}

#[test]
fn records() {
    assert_work_within(MaxWork { million_steps: 3, allocated_mb: 400 }, || {
        assert_refused(packed("value", &list(RECORDS + 1, b"\x81\xa6$class\xa0"), 1 << 20), &over(RECORDS))
    });
}

#[test]
fn a_map_is_held_to_the_limits_of_a_map_file() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 600 }, || {
        let many = |count: usize, item: &dyn Fn(usize) -> String| (0..count).map(item).collect::<Vec<_>>().join(",");
        let face = |texture: &str| format!(r#"["{texture}", [0,0,0, 1,0,0, 0,1,0], [0,0,0,1,1]]"#);
        let brush = |faces: String| format!(r#"{{"faces": [{faces}]}}"#);
        let entity = |key: &str, items: String| format!(r#""entities": [{{"{key}": [{items}]}}]"#);
        let group = |id: usize| format!(r#"{{"id": {id}, "group": {}}}"#, (id + 1) % 3);
        for (fields, limit) in [
            (format!(r#""entities": [{}]"#, many(map::ENTITIES + 1, &|_| "{}".into())), map::ENTITIES),
            (entity("brushes", brush(many(map::FACES_PER_BRUSH + 1, &|_| face("a")))), map::FACES_PER_BRUSH),
            (entity("brushes", many(map::TEXTURES + 1, &|at| brush(face(&at.to_string())))), map::TEXTURES),
            (entity("brushes", brush(face(&"a".repeat(map::TEXTURE_NAME_BYTES + 1)))), map::TEXTURE_NAME_BYTES),
            (entity("keys", many(map::KEYS_PER_ENTITY + 1, &|_| r#"["a", ""]"#.into())), map::KEYS_PER_ENTITY),
            (entity("patches", r#"{"texture": "a", "size": [3, 99999999999]}"#.into()), map::PATCH_SIDE),
            (format!(r#""groups": [{}]"#, many(3, &group)), map::NESTING),
        ] {
            let file = parse(&text(&fields, ""));
            for file in [File::read(&file.clone().write(Encoding::Binary).unwrap(), "a").unwrap(), file] {
                let error = Reader::new("a").whole(&file.root).map(drop).unwrap_err();
                assert!(error.contains(&over(limit)), "{error}");
            }
        }
    });
}
