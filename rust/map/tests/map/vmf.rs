use glam::DVec3;
use hammerite_map::{Dialect, GroupKind, parse_vmf};

use crate::samples::*;

fn displaced(body: &str) -> String {
    format!("world {{ solid {{ side {{ {PLANE}\ndispinfo {{ {body} }} }} }} }}")
}

#[test]
fn a_side_is_read_in_any_order_and_letter_case() {
    let side = format!(
        r#""VAxis" "[0 -1 0 2] 0.5" vertices_plus {{ "v" "0 0 0" }} "uaxis" "[1 0 0 1] 0.25" "Material" "A/B"
        "smoothing_groups" "5" "lightmapscale" " 4 " {PLANE}"#
    );
    let document =
        without_warnings(read_vmf(&format!("// a\nversioninfo{{}}World{{SOLID{{side{{{side}}}}}}}cameras{{}}")));
    let face = &document.entities[0].brushes[0].faces[0];
    assert_eq!((document.dialect, &*face.texture, face.smoothing_groups), (Dialect::Source, "A/B", 5));
    assert_eq!(face.lightmap_scale, 4);
    assert_eq!((face.normal(), texel(face, [8.0, 16.0, 16.0])), (DVec3::Z, [33.0, -30.0]));
}

#[test]
fn a_key_named_solid_is_no_brush_and_a_backslash_is_no_escape() {
    let document = without_warnings(read_vmf(r#"entity { "classname" "prop" "solid" "6" "path" "a\" "b" "c" }"#));
    let prop = &document.entities[1];
    assert_eq!((prop.properties.get("solid"), prop.properties.get("path")), (Some("6"), Some("a\\")));
    assert!(prop.brushes.is_empty());
}

#[test]
fn hidden_blocks_are_kept_as_omitted() {
    let solid = solid("");
    let text = format!(
        r#"world {{ hidden {{ {solid} }} {solid} }} hidden {{ entity {{ "classname" "a" }} }} entity {{ "classname" "b" }}"#
    );
    let document = without_warnings(read_vmf(&text));
    assert_eq!(document.entities[0].brushes.iter().map(|b| b.state.omit).collect::<Vec<_>>(), [true, false]);
    assert_eq!(document.entities.iter().map(|e| e.state.omit).collect::<Vec<_>>(), [false, true, false]);
}

#[test]
fn visgroups_nest_and_reach_through_hammer_groups() {
    let (direct, grouped) = (solid(r#"editor { "visgroupid" "1" }"#), solid(r#"editor { "groupid" "7" }"#));
    let document = without_warnings(read_vmf(&format!(
        r#"visgroups {{ visgroup {{ visgroup {{ "name" "In" "visgroupid" "2" }} "name" "Out" "visgroupid" "1" }} }}
        world {{ {direct} {grouped} group {{ "id" "7" editor {{ "groupid" "8" }} }} group {{ "id" "8" editor {{ "visgroupid" "2" }} }} }}
        entity {{ "classname" "a" editor {{ "groupid" "7" }} }}"#
    )));
    let groups: Vec<_> = document.groups.iter().map(|g| (g.kind, &*g.name, g.state.group)).collect();
    assert_eq!(groups, [(GroupKind::Visgroup, "Out", None), (GroupKind::Visgroup, "In", Some(1))]);
    assert_eq!(document.entities[0].brushes.iter().map(|b| b.state.group).collect::<Vec<_>>(), [Some(1), Some(2)]);
    assert_eq!(document.entities[1].state.group, Some(2));
}

#[test]
fn a_displacement_sums_its_blocks_and_missing_rows_are_zero() {
    let (up, east) = ("0 0 1 ".repeat(5), "2 0 0 ".repeat(5));
    let document = without_warnings(read_vmf(&displaced(&format!(
        r#"normals {{ "row1" "{up}" }} distances {{ "row1" "1 2 3 4 5" }} offsets {{ "row1" "{east}" }}
        alphas {{ "row4" "0 0 0 0 255" }} "power" "2" "startposition" "[1 2 3]" "elevation" "4""#
    ))));
    let grid = document.entities[0].brushes[0].faces[0].displacement.as_ref().unwrap();
    assert_eq!((grid.side(), grid.start, grid.elevation), (5, DVec3::new(1.0, 2.0, 3.0), 4.0));
    assert_eq!((grid.offsets[0], grid.offsets[7], grid.alphas[24]), (DVec3::ZERO, DVec3::new(2.0, 0.0, 3.0), 255.0));
}

#[test]
fn a_bad_connection_is_skipped_and_the_others_kept() {
    let read = read_vmf(
        "world { connections {\n\"A\" \"x,y,,soon,1\"\n\"A\" \"x\x1by\x1b1,2\x1b0.5\x1b-1\" \"A\" \"x,,,0,0\" } }",
    );
    let connections: Vec<_> =
        read.document.entities[0].connections.iter().map(|c| (&*c.input, &*c.parameter, c.delay)).collect();
    assert_eq!(connections, [("y", "1,2", 0.5), ("", "", 0.0)]);
    assert_says(&read.warnings.lines(), "a.vmf:2: the connection from \"A\" is skipped");
}

#[test]
fn an_error_names_its_line() {
    for (text, line, words) in [
        (String::new(), 1, "no world"),
        ("versioninfo {}".to_owned(), 1, "no world"),
        ("world\n{\nsolid {\n".to_owned(), 4, "block of line 3"),
        ("world { solid {\nside { } } }".to_owned(), 2, "no plane"),
        ("world { solid { side {\n\"plane\" \"(0 0 0)\" } } }".to_owned(), 2, "9 numbers"),
        ("world {\n\"a\" \"b\n\"c\" \"d\" }".to_owned(), 2, "closing quote"),
        (displaced(r#""power" "30""#), 2, "power"),
        (displaced("\"power\" \"2\" distances {\n\"row0\" \"1 2\" }"), 3, "should be 5 numbers"),
    ] {
        let error = parse_vmf(text.as_bytes(), "a.vmf").unwrap_err();
        assert!(error.line == line && error.text.contains(words), "{error}");
    }
}
