use hammerite_data::{Encoding, File, Node};

pub const ENCODINGS: [Encoding; 2] = [Encoding::Text, Encoding::Binary];

pub fn table<const N: usize>(fields: [(&str, Node); N]) -> Node {
    Node::Table(fields.map(|(key, value)| (key.to_owned(), value)).into())
}

pub fn file_of(value: Node) -> File {
    File { root: table([("value", value)]), ..File::default() }
}

/// A text file whose root has these fields.
pub fn text(fields: &str, shared: &str) -> String {
    format!(r#"{{"format": "hammerite", "version": 1, "root": {{{fields}}}, "shared": {{{shared}}}}}"#)
}

pub fn parse(text: &str) -> File {
    File::read(text.as_bytes(), "a.hmap").unwrap()
}

/// Makes a binary file of at least `size` bytes, as docs/data-format.md describes it.
pub fn seal(version: u32, unpacked: usize, frame: &[u8], size: usize) -> Vec<u8> {
    let words = [version, unpacked as u32, frame.len() as u32].map(u32::to_le_bytes);
    let mut bytes = [b"\x89HMR\r\n\x1a\n", words.as_flattened(), frame].concat();
    bytes.resize(bytes.len().max(size), 0);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// A binary file whose root holds this MessagePack under `key`.
pub fn packed(key: &str, value: &[u8], size: usize) -> Vec<u8> {
    let head = b"\x83\xa6format\xa9hammerite\xa7version\x01\xa4root\x81";
    let payload = [head, &[0xa0 + key.len() as u8][..], key.as_bytes(), value].concat();
    seal(1, payload.len(), &zstd::bulk::compress(&payload, 1).unwrap(), size)
}

#[track_caller]
pub fn assert_refused(bytes: impl AsRef<[u8]>, cause: &str) {
    let error = File::read(bytes.as_ref(), "a.hmap").map(drop).expect_err(cause).to_string();
    assert!(error.starts_with("a.hmap:") && error.contains(cause), "{error}");
}
