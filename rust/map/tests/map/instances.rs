use glam::DVec3;
use hammerite_map::files::Finder;
use hammerite_map::{Entity, Message, Warnings, instance};

use crate::disk::MemoryDisk;
use crate::samples::*;

/// All that the instances of `text` place, were it `/game/maps/a/a.vmf`, and the warnings.
pub fn expand(disk: &MemoryDisk, text: &str, trusted: bool) -> Result<(Vec<Entity>, Vec<String>), Message> {
    const PATH: &str = "/game/maps/a/a.vmf";
    let document = hammerite_map::parse_vmf(text.as_bytes(), PATH)?.document;
    let instances: Vec<&Entity> = document.entities.iter().map(|e| &**e).filter(|e| instance::is_instance(e)).collect();
    let mut warnings = Warnings::default();
    let placed = instance::expand(&instances, &mut Finder::new(disk, PATH, &[], trusted), &[], &mut warnings)?;
    Ok((placed.into_iter().flatten().collect(), warnings.lines()))
}

fn place(contents: &str, keys: &str) -> Vec<Entity> {
    expand(&MemoryDisk::default().with("/game/maps/a/Part.vmf", contents), &instance("part", keys), false).unwrap().0
}

#[test]
fn contents_move_and_turn_with_their_textures() {
    let solid = solid("");
    let contents = format!(
        r#"world {{ {solid} hidden {{ {solid} }} }} hidden {{ entity {{ "classname" "gone" }} }}
        entity {{ "classname" "a" "origin" "8 0 0" }} entity {{ "classname" "func_door" "movedir" "0 0 0" {solid} }}"#
    );
    let placed = place(&contents, r#""origin" "100 0 4" "angles" "0 90 0""#);
    let [world, point, door] = &placed[..] else { panic!("{placed:?}") };
    assert_eq!((world.classname(), world.brushes.len()), ("func_group", 1));
    let face = &world.brushes[0].faces[0];
    assert_eq!((face.plane().unwrap().distance, texel(face, [84.0, 8.0, 20.0])), (20.0, [8.0, -16.0]));
    assert_eq!((point.origin(), point.orientation().x_axis), (Some(DVec3::new(100.0, 8.0, 4.0)), DVec3::Y));
    assert_eq!((door.properties.get("movedir"), door.properties.get("angles")), (Some("0 90 0"), None));
}

#[test]
fn names_are_made_the_instances_own() {
    let contents = r#"entity { "classname" "a" "targetname" "n" connections { "O" "n,I" "O" "@g,I" "O" "!self,I" } }"#;
    for (keys, name) in [
        (r#""targetname" "F""#, "F-n"),
        (r#""name" "F" "fixup_style" "1""#, "n-F"),
        (r#""targetname" "F" "fixup_style" "2""#, "n"),
        ("", "InstanceAuto1-n"),
    ] {
        let placed = &place(contents, keys)[0];
        assert_eq!(placed.properties.get("targetname"), Some(name));
        assert_eq!(placed.connections.iter().map(|c| &c.target).collect::<Vec<_>>(), [name, "@g", "!self"]);
    }
}

#[test]
fn variables_are_replaced_in_any_case_before_names_are_fixed() {
    let contents = r#"entity { "classname" "a" "message" "$A, $ab" connections { "O" "$ab,I,$a,0,1" } }"#;
    let placed = &place(contents, r#""targetname" "F" "replace01" "$a one two" "replace02" "$AB x""#)[0];
    assert_eq!(placed.properties.get("message"), Some("one two, x"));
    assert_eq!((&*placed.connections[0].target, &*placed.connections[0].parameter), ("F-x", "one two"));
}

#[test]
fn instances_nest() {
    let disk = MemoryDisk::default()
        .with("/game/maps/a/parts/outer.vmf", instance("inner", r#""origin" "8 0 0" "targetname" "I""#))
        .with("/game/maps/a/parts/inner.vmf", r#"entity { "classname" "a" "origin" "1 0 0" "targetname" "n" }"#);
    let (placed, _) =
        expand(&disk, &instance("PARTS\\outer.vmf", r#""angles" "0 90 0" "targetname" "O""#), false).unwrap();
    assert_eq!((placed[0].origin(), placed[0].properties.get("targetname")), (Some(DVec3::Y * 9.0), Some("O-I-n")));
}

#[test]
fn a_loop_is_an_error_and_a_missing_file_a_warning() {
    let disk = MemoryDisk::default()
        .with("/game/maps/a/b.vmf", instance("c", ""))
        .with("/game/maps/a/c.vmf", instance("B", ""));
    assert!(expand(&disk, &instance("b", ""), false).unwrap_err().text.contains("an instance of itself"));
    assert_says(&expand(&disk, &instance("d", ""), false).unwrap().1, "was not found");
}

#[test]
fn only_a_trusted_map_reaches_outside_its_folder() {
    for file in ["../b", "/game/maps/b.vmf", "x\\..\\..\\b", "b"] {
        let disk = MemoryDisk::default().with("/game/maps/b.vmf", r#"entity { "classname" "a" }"#);
        let (placed, warnings) = expand(&disk, &instance(file, ""), false).unwrap();
        assert_eq!((placed.len(), warnings.len()), (0, 1), "{file}");
        assert!(disk.touched.lock().unwrap().iter().all(|path| path.starts_with("/game/maps/a")), "{file}");
        assert_eq!(expand(&disk, &instance(file, ""), true).unwrap().0.len(), 1, "{file}");
    }
}
