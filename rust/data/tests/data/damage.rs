//! A damaged file is refused, with its cause.

use hammerite_data::{Encoding, File, Node};

use crate::samples::*;

fn small(encoding: Encoding) -> Vec<u8> {
    file_of(Node::List(vec!["wall".into(), Node::Float(0.5), Node::Bytes(vec![7; 40])])).write(encoding).unwrap()
}

#[test]
fn every_truncation_is_refused() {
    for encoding in ENCODINGS {
        let bytes = small(encoding);
        let whole = if encoding == Encoding::Text { bytes.trim_ascii_end() } else { &bytes };
        assert_refused([], "empty");
        (1..whole.len()).for_each(|length| assert_refused(&whole[..length], "cut short"));
    }
}

#[test]
fn every_flipped_bit_of_a_binary_file_is_refused() {
    let whole = small(Encoding::Binary);
    for bit in 0..whole.len() * 8 {
        let mut bytes = whole.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert_refused(&bytes, if bit / 8 >= 20 { "checksum" } else { "" });
    }
}

#[test]
fn a_binary_file_that_was_taken_for_text_is_refused() {
    let mut bytes = small(Encoding::Binary);
    bytes.remove(4);
    assert_refused(bytes, "line ends");
}

#[test]
fn another_version_is_refused() {
    assert_refused(text("", "").replace(": 1", ": 2"), "version 2 of the format");
    assert_refused(text("", "").replace(": 1", ": 0"), "0 is no version");
    assert_refused(seal(2, 1, b"what version 2 will hold", 0), "version 2 of the format");
    assert_refused(seal(0, 1, b"", 0), "0 is no version");
}

#[test]
fn a_payload_must_be_what_its_header_says() {
    let frame = zstd::bulk::compress(&[0xc0; 9], 1).unwrap();
    assert_refused(seal(1, 8, &frame, 0), "cannot be unpacked");
    assert_refused(seal(1, 10, &frame, 0), "the size that it states");
    assert_refused(seal(1, 9, &frame, 0), "past its end");
}

#[test]
fn a_payload_holds_only_what_json_can() {
    let nan = [&b"\x91\x91\x91\xcb"[..], &f64::NAN.to_be_bytes()].concat();
    let too_large = [&[0xcf][..], &[0xff; 8]].concat();
    for key in ["value", "faces", "brushes"] {
        for value in [&nan[..], &too_large, b"\xd4\x01\x00", b"\x81\x01\x01", b"\x92\x90"] {
            assert_refused(packed(key, value, 0), "not plain MessagePack");
        }
        assert_refused(packed(key, b"\x91\x91\xa1\xff", 0), "not UTF-8");
        assert_refused(packed(key, b"\x91\x82\xa4omit\xc3\xa4omit\xc2", 0), "comes twice");
    }
}

#[test]
fn mistakes_in_text_are_named_with_their_line() {
    assert_refused(text("\n\"a\": 1,\n", ""), ":3: trailing comma");
    assert_refused(text("\n<<<<<<< HEAD\n", ""), ":2: a merge conflict");
    assert_refused(text(r#""a": 1, "a": 1"#, ""), "\"a\" comes twice");
    assert_refused(text(r#""a": 9223372036854775808"#, ""), "too large");
    assert_refused(b"{\n\"caf\xe9\": 1}", ":2: the text is not UTF-8");
    for other in ["{}", "[gd_resource]", "RSRC"] {
        assert_refused(other, "not a Hammerite data file");
    }
}

#[test]
fn a_reference_must_lead_somewhere() {
    let root = r#""a": {"$ref": "1"}"#;
    for shared in ["", r#""1": {"$ref": "1"}"#, r#""1": [{"$ref": "2"}]"#] {
        assert_refused(text(root, shared), "leads to nothing");
    }
    let dangling = File { shared: Default::default(), ..parse(&text(root, r#""1": []"#)) };
    assert!(dangling.write(Encoding::Binary).unwrap_err().contains("leads to nothing"));
}
