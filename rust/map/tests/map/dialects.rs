//! `.map` syntax, and what each dialect means by it.

use glam::{DVec2, DVec3};
use hammerite_map::{Dialect, Face, FaceFlags, parse_map};

use crate::samples::*;

fn face(text: &str) -> (Face, Dialect) {
    let document = without_warnings(read_map(&world(&format!("{{\n{text}\n}}"))));
    (document.entities[0].brushes[0].faces[0].clone(), document.dialect)
}

fn top(rest: &str) -> (Face, Dialect) {
    face(&format!("{TOP} {rest}"))
}

#[test]
fn standard_faces_turn_then_scale_then_shift() {
    let (face, dialect) = top("wall 3 5 90 2 4");
    assert_eq!((face.normal(), dialect, face.flags), (DVec3::Z, Dialect::Quake, None));
    assert_eq!(texel(&face, [8.0, 16.0, 16.0]), [11.0, 7.0]);
}

#[test]
fn valve_axes_are_used_as_written() {
    assert_eq!(texel(&top("wall [ 0 2 0 1 ] [ 1 0 0 2 ] 45 1 0.5").0, [8.0, 16.0, 16.0]), [33.0, 18.0]);
}

#[test]
fn valve_axes_that_do_not_span_the_face_are_reset() {
    assert_eq!(texel(&top("wall [ 0 0 1 7 ] [ 1 0 0 7 ] 0 1 1").0, [8.0, 16.0, 16.0]), [8.0, -16.0]);
}

#[test]
fn numbers_after_a_face_are_flags_unless_there_is_only_one() {
    let flags = FaceFlags { contents: 0x8000_0000, surface: 4, value: 300.0, colour: None };
    let read = |tail: &str| {
        let (face, dialect) = top(&format!("wall 0 0 0 1 1 {tail}"));
        (face.flags, dialect)
    };
    assert_eq!(read("-1"), (None, Dialect::Quake));
    assert_eq!(read("-2147483648 4 300"), (Some(flags), Dialect::Quake2));
    assert_eq!(read("2147483648 4 300 1 2 3").0, Some(FaceFlags { colour: Some([1, 2, 3]), ..flags }));
    assert_eq!(top("common/caulk 0 0 0 1 1 0 4 0").1, Dialect::Quake3);
}

#[test]
fn the_header_names_the_game_and_the_dialect() {
    let document = read_map(&format!("// Game: Keep\n// Format: Quake3 (Valve)\n{}", world(BRUSH))).document;
    assert_eq!((document.game.as_deref(), document.dialect), (Some("Keep"), Dialect::Quake3));
}

#[test]
fn quark_comments_pin_texels_to_the_points() {
    let corners =
        |mark| [[0.0, 64.0, 16.0], [64.0, 0.0, 16.0]].map(|p| texel(&top(&format!("a 0 0 0 1 1 {mark}")).0, p));
    assert_eq!(corners("//TX1"), [[0.0, -128.0], [128.0, 0.0]]);
    assert_eq!(corners("//TX2"), [[128.0, 0.0], [0.0, -128.0]]);
}

#[test]
fn brush_def_uvs_ignore_the_size_of_the_image() {
    let (face, dialect) = face(&format!("brushDef {{ {TOP} ( ( 0.5 0 1 ) ( 0 0.25 2 ) ) wall 0 0 0 }}"));
    let uv = face.projection.mapping(DVec3::Z, DVec2::new(512.0, 8.0)).uv(DVec3::new(8.0, 16.0, 16.0));
    assert_eq!((uv, dialect), (DVec2::new(9.0, 4.0), Dialect::Quake3));
}

#[test]
fn brush_def3_planes_are_relative_to_the_origin() {
    let body =
        r#""origin" "0 0 100" { brushDef3 { "editor" "x" ( 0 0 -2 -64 ) ( ( 1 0 0 ) ( 0 1 0 ) ) "a b" 0 0 0 } }"#;
    let document = without_warnings(read_map(&format!("Version 2\n{}", entity("func_static", body))));
    let plane = document.entities[1].brushes[0].faces[0].plane().unwrap();
    assert_eq!((plane.normal, plane.distance), (DVec3::NEG_Z, -68.0));
}

#[test]
fn only_in_quake_does_an_origin_key_move_brushes() {
    let height = |start: &str, classname, extra: &str| {
        let text = format!("{start}\n{}", entity(classname, &format!("\"origin\" \"0 0 8\" {BRUSH} {extra}")));
        let [read, again] = [read_map(&text).document, read_map(&write(&read_map(&text).document).0).document]
            .map(|document| document.entities[1].brushes[0].faces[0].plane().unwrap().distance);
        assert_eq!(read, again, "{start}");
        read
    };
    let (quake, world_type) = ("// Game: Quake\n// Format: Valve", world(r#""worldtype" "0""#));
    for start in [quake, &world_type, &world(r#""wad" "GFX\base.wad""#)] {
        assert_eq!(height(start, "func_door", ""), 24.0, "{start}");
    }
    assert_eq!(height(quake, "func_door", &BRUSH.replace("wall", "ORIGIN")), 16.0);
    assert_eq!(height(quake, "func_detail", ""), 16.0);
    let others = [
        "",
        "// Format: Valve",
        "// Game: Generic\n// Format: Standard",
        "// Game: Half-Life\n// Format: Valve",
        "// Game: Quake 3\n// Format: Quake3",
        &world(r#""wad" "textures/mine.wad""#),
        &format!("// Game: My Game\n{world_type}"),
    ];
    for start in others {
        assert_eq!(height(start, "func_door", ""), 16.0, "{start}");
    }
}

#[test]
fn patches_and_brush_styles_mix_in_one_entity() {
    let rows =
        |count| (0..count).map(|i| format!("( ( {i} 0 0 0 0 ) ( {i} 1 0 0 0 ) ( {i} 2 0 7 8 ) )")).collect::<String>();
    let (five, three) = (rows(5), rows(3));
    let text = format!(
        "{{ patchDef2 {{ a ( 5 3 0 0 0 ) ( {five} ) }} }} {BRUSH} {{ patchDef3 {{ \"b\" ( 3 3 2 4 0 0 0 ) ( {three} ) }} }}
        {{ {TOP} a [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1 {TOP} a 0 0 0 1 1 }}"
    );
    let world = &without_warnings(read_map(&world(&text))).entities[0];
    assert_eq!(world.brushes.iter().map(|brush| brush.faces.len()).collect::<Vec<_>>(), [1, 2]);
    let [a, b] = &world.patches[..] else { panic!() };
    assert_eq!((a.size, a.subdivisions, b.subdivisions), ([5, 3], None, Some([2, 4])));
    assert_eq!((a.points[5].position, a.points[5].uv), (DVec3::new(1.0, 2.0, 0.0), DVec2::new(7.0, 8.0)));
}

#[test]
fn comments_and_number_spellings_change_nothing() {
    let text = "; a\n# b\n(+0 -0 1.6e+001)/* c\n*/(.0 64. 16)// d\n(64\t0\u{a0}16) #wall 0 0 0 1 1";
    let (odd, _) = face(text);
    assert_eq!((odd.points, &*odd.texture), (top("a 0 0 0 1 1").0.points, "#wall"));
}

#[test]
fn numbers_of_every_length_read_exactly() {
    for text in ["7", "-7", "007", "1234567", "-123456", "-1234567", "99999999999", "12.5", "12e1", "0.1"] {
        let (face, _) = face(&format!("( {text} 0 0 ) ( 0 0 0 ) ( 0 0 0 ) a 0 0 0 1 1"));
        assert_eq!(face.points[0].x, text.parse::<f64>().unwrap());
    }
    assert!(parse_map(world(&BRUSH.replace("64", "-")).as_bytes(), "a.map").is_err());
}

#[test]
fn a_texture_name_may_look_like_anything() {
    for name in ["{a", "(a", "[a]", "-1", "}a", "a(1)", "a\\b", "!a", "é"] {
        assert_eq!(&*top(&format!("{name} 0 0 0 1 1")).0.texture, name);
    }
    assert_eq!(&*top("[ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1").0.texture, "");
}

#[test]
fn a_texture_number_that_is_not_finite_counts_as_zero() {
    for word in ["nan", "-nan(ind)", "1.#QNAN", "-inf"] {
        let read = read_map(&world(&format!("{{ {TOP} a {word} 5 0 1 1 }}")));
        assert_eq!(texel(&read.document.entities[0].brushes[0].faces[0], [0.0; 3]), [0.0, 5.0]);
        assert_says(&read.warnings.lines(), "a.map:3: a texture coordinate is not finite");
    }
}

#[test]
fn a_value_reads_the_same_in_any_encoding() {
    let text = world("\"message\" \"Château d'été\"");
    let utf16 = |to: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(to).collect();
    let latin1 = text.chars().map(|c| c as u8).collect();
    for bytes in [text.clone().into_bytes(), latin1, utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let document = without_warnings(parse_map(&bytes, "a.map").unwrap());
        assert_eq!(document.entities[0].properties.get("message"), Some("Château d'été"));
    }
}

#[test]
fn a_doubtful_encoding_is_named() {
    let warnings = |value: &[u8]| {
        let bytes = [b"{ \"classname\" \"worldspawn\" \"a\" \"", value, b"\" }"].concat();
        parse_map(&bytes, "a.map").unwrap().warnings.lines()
    };
    assert!(warnings(b"\xab\xe0\xbb")[0].contains("its encoding is a guess"));
    assert!(warnings(b"T\xfcr").is_empty() && warnings("«à»".as_bytes()).is_empty());
}

#[test]
fn a_word_or_two_of_latin_1_is_enough() {
    let read = |value: &str| {
        let bytes: Vec<u8> = world(&format!("\"a\" \"{value}\"")).chars().map(|c| c as u8).collect();
        parse_map(&bytes, "a.map").unwrap().document.entities[0].properties.get("a").unwrap().to_owned()
    };
    let words = [
        "é",
        "Tür",
        "Größe",
        "Ñandú",
        "Smörgås",
        "Þórður",
        "ÄÖÜ",
        "90°",
        "© 1996",
        "½ ± ¼",
        "São João",
        "¿Qué?",
        "Blåbærsyltetøy",
        "più",
        "µs",
        "£5",
        "Hyvää yötä",
        "m²",
    ];
    assert_eq!(words.map(read), words);
}

#[test]
fn blanks_at_the_ends_of_lines_and_the_case_of_the_extension_change_nothing() {
    let text = world(&format!("\"a\" \"d:\\\"\n\"b\" \"c\"\n{BRUSH}"));
    let disk = crate::disk::MemoryDisk::default().with("/é b/a.MAP", text.replace('\n', " \t\r\n") + "\n \n");
    let found = without_warnings(hammerite_map::read(&disk, "/é b/a.MAP").unwrap());
    let (found, expected) = (&found.entities[0], &read_map(&text).document.entities[0]);
    assert_eq!((found.properties.get("a"), &found.brushes), (Some("d:\\"), &expected.brushes));
}

#[test]
fn only_a_quote_is_escaped() {
    let document =
        read_map(&world(concat!(r#""a" "say \"hi\" now" "b" "x\ny" "c" "d:\maps\""#, "\n\"d\" \"e\""))).document;
    let values: Vec<_> = document.entities[0].properties.iter().skip(1).map(|(_, value)| value).collect();
    assert_eq!(values, ["say \"hi\" now", "x\\ny", "d:\\maps\\", "e"]);
}

#[test]
fn a_repeated_key_keeps_its_last_value() {
    let read = read_map(&world(r#""a" "1" "A" "2""#));
    assert_eq!(read.document.entities[0].properties.get("a"), Some("2"));
    assert_says(&read.warnings.lines(), "is repeated");
}

#[test]
fn there_is_one_worldspawn_and_it_is_first() {
    let read = read_map(&[entity("light", ""), world(BRUSH), world(BRUSH)].concat());
    let entities: Vec<_> = read.document.entities.iter().map(|e| (e.classname(), e.brushes.len())).collect();
    assert_eq!(entities, [("worldspawn", 2), ("light", 0)]);
    assert_says(&read.warnings.lines(), "is the second one");
    assert!(read_map(&entity("light", "")).document.entities[0].is("worldspawn"));
}

#[test]
fn out_keys_are_connections() {
    let read = read_map(&world(r#""out.lit" "a,b" "OUT.lit.2" "c,d,one, two,1.5,3" "out.bad" "nothing""#));
    let world = &read.document.entities[0];
    let connections: Vec<_> =
        world.connections.iter().map(|c| (&*c.output, &*c.target, &*c.parameter, c.delay, c.times)).collect();
    assert_eq!(connections, [("lit", "a", "", 0.0, -1), ("lit", "c", "one, two", 1.5, 3)]);
    assert_eq!(world.properties.get("out.bad"), Some("nothing"));
    assert_says(&read.warnings.lines(), "is kept as a plain key");
}

#[test]
fn each_key_that_turns_an_entity_is_read_and_written_its_own_way() {
    let (up, down) = (DVec3::Z, DVec3::NEG_Z);
    for (classname, keys, forward) in [
        ("a", r#""angle" "90""#, DVec3::Y),
        ("a", r#""angles" "0 0 0" "angle" "-1""#, up),
        ("a", r#""angles" "90 0 0""#, down),
        ("a", r#""mangle" "90 0 0""#, down),
        ("light", r#""mangle" "0 90 0""#, up),
        ("light_spot", r#""angles" "0 0 0" "pitch" "-90""#, down),
        ("a", r#""angle" "0" "rotation" "0 2 0 -2 0 0 0 0 2""#, DVec3::Y),
    ] {
        let mut entity = (*read_map(&entity(classname, keys)).document.entities[1]).clone();
        assert!(entity.orientation().x_axis.abs_diff_eq(forward, 1e-9), "{keys}");
        let turn = hammerite_map::orientation::from_angles(DVec3::new(10.0, 200.0, 30.0));
        entity.set_orientation(turn);
        assert!(entity.orientation().abs_diff_eq(turn, 1e-6), "{keys}");
    }
}

#[test]
fn an_error_names_its_line_with_any_line_end() {
    for (text, line, words) in [
        (" \n".to_owned(), 1, "the file is empty"),
        (world("\"a\" \"b\n\"c\" \"d\""), 3, "closing quote"),
        (world("\"a \"b\"\n\"c\" \"d\""), 3, "a value in quotes"),
        (world("\u{201c}a\u{201d} \"b\""), 3, "curly quote"),
        (world(&format!("{{\n{TOP} a 0 0 0 1\n{TOP} a 0 0 0 1 1\n}}")), 4, "cut short"),
        (world("{\n( 0,5 0 0 )"), 4, "\"0,5\""),
        (world("{\n( 1e999 0 0 )"), 4, "a number"),
        (format!("{{\n{}", world("")), 3, "missing its '}'"),
        (world("") + "}", 5, "to begin an entity"),
    ] {
        for end in ["\n", "\r\n", "\r"] {
            let error = parse_map(text.replace('\n', end).as_bytes(), "a.map").unwrap_err().to_string();
            assert!(error.starts_with(&format!("a.map:{line}: ")) && error.contains(words), "{error}\n{text}");
        }
    }
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let text = world(&format!("\"é\" \"b\" {BRUSH}"));
    for length in 0..text.trim_end().len() {
        assert!(parse_map(&text.as_bytes()[..length], "a.map").is_err(), "{length}");
    }
}

#[test]
fn the_build_reads_a_key_as_a_script_does() {
    let keys = |text: &str| {
        let mut keys = hammerite_map::Properties::default();
        keys.set("key", text);
        keys
    };
    for text in ["1 2 3", "1,2,3", "(1,2,3)", " 1, 2, 3 "] {
        assert_eq!(keys(text).numbers("key"), Some([1.0, 2.0, 3.0]), "{text}");
    }
    for text in ["1,5 2,5 3,5", "1,5 2", "1,5"] {
        assert_eq!(hammerite_map::parse_numbers(text), None, "{text}");
    }
    let flags = ["1", "true", "Yes", " on", "0", "-1", "no", "off", ""].map(|text| keys(text).flag("key"));
    assert_eq!(flags, [true, true, true, true, false, false, false, false, false]);
}
