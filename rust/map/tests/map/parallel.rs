//! A large `.map` is parsed in chunks on several threads, which must not change the result.

use hammerite_map::{Document, Message, limits, parse_map};
use proptest::prelude::*;

/// The size of the parser's chunks. A smaller file is parsed on one thread.
const CHUNK_BYTES: usize = 64 << 10;
const FACE: &str = "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )";
const PARTS: [&str; 16] = [
    "{\nFACE a 0 0 0 1 1\nFACE {b [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1\n}\n",
    "{ // first\r\nFACE c 0 0 0 1 1 1 2 3 ; second\r\n}\r\n",
    "{ FACE d nan 0 0 1 1 }\n",
    "{\nFACE /*e 0 0 0 1 1\n}\n",
    "{\nFACE \"f\\\" 0 0 0 1 1 //TX1\n}\n",
    "{\nbrushDef\n{\nFACE ( ( 1 0 0 ) ( 0 1 0 ) ) g\n}\n// last\n}\n",
    "{\nbrushDef3\n{\n( 0 0 1 8 ) ( ( 1 0 0 ) ( 0 1 0 ) ) \"h\"\n}\n}\n",
    "{\npatchDef2\n{\ni\n( 1 1 0 0 0 )\n(\n( ( 1 2 3 4 5 ) )\n)\n}\n}\n",
    "/*\n{\nFACE j 0 0 0 1 1 1 2 3\n}\n*/\n",
    "// { FACE k 0 0 0 1 1 }\n",
    "\"key\" \"\n{\nFACE l 0 0 0 1 1\n}\n\"\n",
    "}\n{\n\"classname\" \"é\"\n\"origin\" \"1 2 3\"\n",
    "// */\n",
    "\r",
    "{\nFACE m 0 0\n}\n",
    "{\n}\n",
];

/// Parses an entity that has `padding` spaces on its first line.
fn parse(body: &str, padding: usize) -> Result<(Document, Vec<String>), Message> {
    let text = format!("{}{{\n{body}}}\n", " ".repeat(padding));
    parse_map(text.as_bytes(), "a.map").map(|read| (read.document, read.warnings.lines()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_map_reads_the_same_wherever_a_chunk_ends(
        parts in prop::collection::vec(prop::sample::select(&PARTS[..]), 0..12),
        boundary: prop::sample::Index,
    ) {
        let body = parts.concat().replace("FACE", FACE);
        prop_assert_eq!(parse(&body, CHUNK_BYTES - boundary.index(body.len() + 1)), parse(&body, 0));
    }
}

#[test]
fn only_real_textures_count_towards_the_limit() {
    let brushes: String = (0..=limits::TEXTURES).map(|n| format!("{{\n{FACE} t{n} 0 0 0 1 1\n}}\n")).collect();
    let last_face_line = limits::TEXTURES as u32 * 3 + 3;
    assert_eq!(parse(&brushes, 0).unwrap_err().line, last_face_line);
    let commented_out = format!("/*\n{brushes}*/\n{}", PARTS[0].replace("FACE", FACE));
    assert_eq!(parse(&commented_out, 0).unwrap().0.entities[1].brushes.len(), 1);
}
