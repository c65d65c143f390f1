use crate::samples::*;

const COMMENTED: &str = r#"// Game: Mine
// Format: Valve
// Generator: An editor
// Free to share
// entity 0
{
"classname" "worldspawn" // the whole level
// brush 0
; the floor
{
( 0 0 16 ) ( 0 64 16 ) ( 64 0 16 ) wall 0 0 0 1 1 // its top
}
}
/* a group,
   of nothing */
{
"classname" "func_group" "_tb_type" "_tb_group" "_tb_name" "g" "_tb_id" "1"
}
# a lamp
{
"classname" "light"
}
/// the end
"#;

#[test]
fn comments_stay_with_their_objects() {
    for text in [COMMENTED.to_owned(), format!("\u{feff}{}", COMMENTED.replace('\n', "\r\n"))] {
        let document = without_warnings(read_map(&text));
        let world = &document.entities[0];
        assert_eq!(world.comments.text(), Some(" Free to share\n the whole level"));
        assert_eq!(world.brushes[0].comments.text(), Some(" the floor\n its top"));
        assert_eq!(document.groups[0].comments.text(), Some(" a group,\n   of nothing"));
        assert_eq!(document.entities[1].comments.text(), Some(" a lamp\n/ the end"));
    }
}

#[test]
fn comments_are_written_before_their_objects() {
    let (text, warnings) = write(&read_map(COMMENTED).document);
    let parts = [
        "Valve\n// Free to share\n// the whole level\n{\n",
        "// the floor\n// its top\n{\n(",
        "// a group,\n//   of nothing\n{\n\"classname\" \"func_group\"",
        "// a lamp\n// / the end\n{\n\"classname\" \"light\"",
    ];
    assert!(parts.iter().all(|part| text.contains(part)) && warnings.is_empty(), "{text}");
    assert_eq!(write(&read_map(&text).document).0, text);
}

#[test]
fn a_comment_does_not_become_the_header() {
    let again = read_map(&write(&read_map(&world("// Game: Quake")).document).0).document;
    assert_eq!((again.game.as_deref(), again.entities[0].comments.text()), (None, Some(" Game: Quake")));
}

#[test]
fn what_only_another_editor_understands_becomes_a_comment() {
    let brush = r#"{ brushDef3 { "editor" "x" ( 0 0 1 -8 ) ( ( 1 0 0 ) ( 0 1 0 ) ) "a" 0 4 0 } }"#;
    let text = write(&read_map(&world(brush)).document).0;
    assert!(text.contains("// \"editor\" \"x\"\n// numbers after a face: 0 4 0\n"), "{text}");
}
