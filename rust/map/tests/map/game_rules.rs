use hammerite_map::{Document, GameRules, parse_map, write_map};

const CUBE: &str = "{\n( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) TEXTURE\n( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) TEXTURE\n\
                    ( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) TEXTURE\n( 8 8 8 ) ( 8 9 8 ) ( 9 8 8 ) TEXTURE\n\
                    ( 8 8 8 ) ( 9 8 8 ) ( 8 8 9 ) TEXTURE\n( 8 8 8 ) ( 8 8 9 ) ( 8 9 8 ) TEXTURE\n}";

fn read(header: &str, world: &str, others: &str) -> Document {
    let text = format!("{header}\n{{\n\"classname\" \"worldspawn\"\n{world}\n}}\n{others}");
    parse_map(text.as_bytes(), "a.map").unwrap().document
}

fn saved(document: &Document) -> String {
    write_map(document, "b.map", &|_| None).0
}

#[test]
fn the_key_comes_first_then_the_header_and_then_the_contents() {
    use GameRules::*;
    let [quake_2, quake_3] =
        ["e1u1/wall", "common/caulk"].map(|name| CUBE.replace("TEXTURE", &format!("{name} 0 0 0 1 1 0 0 0")));
    let wired = r#"{ "classname" "func_button" "out.pressed" "door,open" }"#;
    for (header, world, others, expected) in [
        ("", "", "", Hammerite),
        ("// Game: Quake", "", "", Quake),
        ("//game:  quake 2 ", "", "", Quake2),
        ("// Game: Quake 3", "", "", Quake3),
        ("// Game: Half-Life", "", "", HalfLife),
        ("// Game: My Game", r#""worldtype" "1""#, "", Hammerite),
        ("// Game: My Game", &quake_3, "", Hammerite),
        ("// Game: Generic", r#""worldtype" "1""#, "", Quake),
        ("// Game: Quake", r#""_Game_Rules" " Source ""#, "", Source),
        ("// Game: Quake", r#""_game_rules" """#, "", Quake),
        ("", r#""wad" "GFX\base.wad""#, "", Quake),
        ("", "", r#"{ "classname" "item_armorInv" }"#, Quake),
        ("", r#""wad" "\valve\halflife.wad""#, "", HalfLife),
        ("", "", r#"{ "classname" "monster_barney" }"#, HalfLife),
        ("", "", r#"{ "classname" "multi_manager" }"#, Hammerite),
        ("", &quake_2, "", Quake2),
        ("", &quake_3, "", Quake3),
        ("", &quake_3, wired, Hammerite),
    ] {
        let document = read(header, world, others);
        assert_eq!(document.game_rules(), expected, "{header} {world} {others}");
        assert_eq!(parse_map(saved(&document).as_bytes(), "b.map").unwrap().document.game_rules(), expected);
    }
}

#[test]
fn a_save_names_the_rules_only_if_an_edit_has_hidden_them() {
    let mut document = read("", "", r#"{ "classname" "monster_army" }"#);
    assert!(!saved(&document).contains(GameRules::KEY));
    document.entities.pop();
    assert!(saved(&document).contains(r#""_game_rules" "quake""#));
}

#[test]
fn a_wired_map_that_was_stored_without_its_rules_is_hammerites() {
    let stored = |others| Document { detected_rules: None, ..read("// Game: Quake 3", "", others) }.game_rules();
    assert_eq!(stored(r#"{ "classname" "func_button" "out.pressed" "door,open" }"#), GameRules::Hammerite);
    assert_eq!(stored(""), GameRules::Quake3);
}

#[test]
fn a_patch_among_faces_with_no_flags_is_no_sign_of_quake_3() {
    let row = "( ( 0 0 0 0 0 ) ( 0 8 0 0 0 ) ( 8 8 0 0 0 ) )";
    let patch = format!("{{ patchDef2 {{ wall ( 3 3 0 0 0 ) ( {row} {row} {row} ) }} }}");
    for (flags, expected) in [("", GameRules::Hammerite), (" 0 0 0", GameRules::Quake3)] {
        let cube = CUBE.replace("TEXTURE", &format!("wall 0 0 0 1 1{flags}"));
        assert_eq!(read("", &format!("{cube}\n{patch}"), "").game_rules(), expected);
    }
}
