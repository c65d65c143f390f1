//! Helpers that make small test files.

use glam::{DVec2, DVec3};
use hammerite_map::{Document, Face, Read, parse_map, parse_vmf, write_map};

/// The plane z = 16, facing up.
pub const TOP: &str = "( 0 0 16 ) ( 0 64 16 ) ( 64 0 16 )";
pub const BRUSH: &str = "{\n( 0 0 16 ) ( 0 64 16 ) ( 64 0 16 ) wall 0 0 0 1 1\n}";
pub const PLANE: &str = r#""plane" "(0 0 16) (0 64 16) (64 0 16)""#;

pub fn entity(classname: &str, body: &str) -> String {
    format!("{{\n\"classname\" \"{classname}\"\n{body}\n}}\n")
}

pub fn world(body: &str) -> String {
    entity("worldspawn", body)
}

pub fn tb_group(kind: &str, id: usize, body: &str) -> String {
    entity(
        "func_group",
        &format!("\"_tb_type\" \"_tb_{kind}\" \"_tb_name\" \"{kind} {id}\" \"_tb_id\" \"{id}\" {body}"),
    )
}

pub fn solid(body: &str) -> String {
    format!("solid {{ side {{ {PLANE} \"material\" \"wall\" }} {body} }}\n")
}

pub fn instance(file: &str, keys: &str) -> String {
    format!("entity {{ \"classname\" \"func_instance\" \"file\" \"{file}\" {keys} }}\n")
}

pub fn read_map(text: &str) -> Read {
    parse_map(text.as_bytes(), "a.map").unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn read_vmf(text: &str) -> Read {
    parse_vmf(text.as_bytes(), "a.vmf").unwrap()
}

pub fn write(document: &Document) -> (String, Vec<String>) {
    let (text, warnings) = write_map(document, "out.map", &|_| Some(DVec2::splat(64.0)));
    (text, warnings.lines())
}

#[track_caller]
pub fn without_warnings(read: Read) -> Document {
    assert_eq!(read.warnings.lines(), [""; 0]);
    read.document
}

#[track_caller]
pub fn assert_says(lines: &[String], words: &str) {
    assert!(lines.iter().any(|line| line.contains(words)), "{words:?} is not in {lines:?}");
}

/// In texels of a 64x64 image.
pub fn texel(face: &Face, point: [f64; 3]) -> [f64; 2] {
    let uv = face.projection.mapping(face.normal(), DVec2::splat(64.0)).uv(DVec3::from(point));
    ((uv * 64e6).round() / 1e6).to_array()
}

pub fn palette(colour: [u8; 3]) -> Vec<u8> {
    colour.repeat(256)
}

fn padded(name: &str, length: usize) -> Vec<u8> {
    name.bytes().chain(std::iter::repeat(0)).take(length).collect()
}

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// A square texture of one palette index, with its mips, and a WAD3's palette after them.
pub fn mip_texture(side: u32, index: u8, own_palette: Option<[u8; 3]>) -> Vec<u8> {
    let tail = own_palette.map(|colour| [vec![0, 1], palette(colour)].concat()).unwrap_or_default();
    [padded("", 16), words(&[side, side, 40, 0, 0, 0]), vec![index; (side * side) as usize * 85 / 64], tail].concat()
}

/// Each entry is a name, a type and an index into `lumps`.
pub fn wad(magic: &str, lumps: &[Vec<u8>], entries: &[(&str, u8, usize)]) -> Vec<u8> {
    let start = |index: usize| 12 + lumps[..index].iter().map(Vec::len).sum::<usize>() as u32;
    let mut bytes = [magic.into(), words(&[entries.len() as u32, start(lumps.len())]), lumps.concat()].concat();
    for &(name, kind, index) in entries {
        let length = lumps[index].len() as u32;
        bytes.extend([words(&[start(index), length, length, kind.into()]), padded(name, 16)].concat());
    }
    bytes
}

/// An 8x8 texture of index 1, with the surface flag 8 and the contents 32.
pub fn wal(next_frame: &str) -> Vec<u8> {
    [padded("", 32), words(&[8, 8, 100, 0, 0, 0]), padded(next_frame, 32), words(&[8, 32, 0]), vec![1; 85]].concat()
}
