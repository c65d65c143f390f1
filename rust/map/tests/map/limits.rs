//! Input that exceeds a limit is rejected before it has cost much work or memory.

use hammerite_map::files::Disk;
use hammerite_map::limits::*;
use hammerite_map::texture::{SearchOptions, Wad, Wal};
use hammerite_map::{Message, parse_map, parse_vmf};

use crate::disk::MemoryDisk;
use crate::instances::expand;
use crate::samples::*;
use crate::textures::with_search;
use crate::work::{MaxWork, assert_work_within};

#[track_caller]
fn assert_over<T>(result: Result<T, impl ToString>, limit: impl std::fmt::Display) {
    let error = result.err().expect("it should be refused").to_string();
    assert!(error.contains(&format!("limit of {limit}")), "{error}");
}

fn map(text: &str) -> Result<(), Message> {
    parse_map(text.as_bytes(), "a.map").map(drop)
}

fn vmf(text: &str) -> Result<(), Message> {
    parse_vmf(text.as_bytes(), "a.vmf").map(drop)
}

fn numbered(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

/// Expands a tree of instances, `width` in each of `depth` files, with `leaf` at its tips.
fn tree(depth: usize, width: usize, keys: &str, leaf: &str) -> Result<usize, Message> {
    let level = |level: usize| instance(&level.to_string(), keys).repeat(width);
    let disk = MemoryDisk::default().with("/game/maps/a/1.vmf", leaf);
    let disk = (2..=depth).fold(disk, |disk, at| disk.with(&format!("/game/maps/a/{at}.vmf"), level(at - 1)));
    expand(&disk, &level(depth), false).map(|(placed, _)| placed.len())
}

#[test]
fn file_bytes() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 400 }, || {
        let path = format!("{}/too_large.map", env!("CARGO_TARGET_TMPDIR"));
        std::fs::File::create(&path).unwrap().set_len(FILE_BYTES + 1).unwrap();
        let read = hammerite_map::read(&Disk, &path);
        std::fs::remove_file(&path).unwrap();
        assert_over(read, FILE_BYTES);
        assert_over(parse_map(&vec![0; FILE_BYTES as usize + 1], "a.map"), FILE_BYTES);
    });
}

#[test]
fn entities() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 400 }, || {
        assert_over(map(&"{}".repeat(ENTITIES + 1)), ENTITIES);
        assert_over(vmf(&"entity{}".repeat(ENTITIES + 1)), ENTITIES);
        assert_over(vmf(&format!("visgroups{{{}}}", "visgroup{}".repeat(ENTITIES + 1))), ENTITIES);
    });
}

#[test]
fn primitives() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 2500 }, || {
        assert_over(map(&world(&"{}".repeat(PRIMITIVES + 1))), PRIMITIVES);
        assert_over(vmf(&format!("world{{{}}}", "solid{}".repeat(PRIMITIVES + 1))), PRIMITIVES);
    });
}

#[test]
fn faces_per_brush() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 5 }, || {
        let brush = |faces| world(&format!("{{{}}}", format!("{TOP} a 0 0 0 1 1").repeat(faces)));
        assert_eq!(map(&brush(FACES_PER_BRUSH)), Ok(()));
        assert_over(map(&brush(FACES_PER_BRUSH + 1)), FACES_PER_BRUSH);
        let sides = format!("side{{{PLANE}}}").repeat(FACES_PER_BRUSH + 1);
        assert_over(vmf(&format!("world{{solid{{{sides}}}}}")), FACES_PER_BRUSH);
    });
}

#[test]
fn patch_side() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 4 }, || {
        for size in [format!("{} 3", PATCH_SIDE + 2), "3 1e300".to_owned()] {
            assert_over(map(&world(&format!("{{ patchDef2 {{ a ( {size} 0 0 0 ) ( ) }} }}"))), PATCH_SIDE);
        }
    });
}

#[test]
fn displacements() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 800 }, || {
        let row = "0 ".repeat(17);
        let side =
            format!(r#"side{{{PLANE} dispinfo{{"power" "4" distances{{"row0" "{row}"}} alphas{{"row0" "{row}"}}}}}}"#);
        let solids = |count| format!("world{{{}}}", format!("solid{{{side}}}").repeat(count));
        assert_over(vmf(&solids(DISPLACEMENTS + 1)), DISPLACEMENTS);
        assert_over(tree(2, 64, "", &solids(16)), DISPLACEMENTS);
    });
}

#[test]
fn keys_per_entity() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 30 }, || {
        let keys = |count| numbered(count, |n| format!("\"{n}\" \"a,b\"\n"));
        assert_eq!(map(&world(&keys(KEYS_PER_ENTITY - 1))), Ok(()));
        assert_over(map(&world(&keys(KEYS_PER_ENTITY))), KEYS_PER_ENTITY);
        assert_over(vmf(&format!("world{{connections{{{}}}}}", keys(KEYS_PER_ENTITY + 1))), KEYS_PER_ENTITY);
    });
}

#[test]
fn keys() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 500 }, || {
        let entity = world(&numbered(1000, |n| format!("\"{n}\" \"a\"\n")));
        assert_over(map(&entity.repeat(KEYS / 1000)), KEYS);
    });
}

#[test]
fn text_bytes() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 25 }, || {
        let text = "a".repeat(TEXT_BYTES + 1);
        assert_over(map(&world(&format!("\"a\" \"{text}\""))), TEXT_BYTES);
        assert_over(vmf(&format!("world {{ \"{text}\" \"a\" }}")), TEXT_BYTES);
        assert_over(vmf(&format!("world {{ {text} \"a\" }}")), TEXT_BYTES);
    });
}

#[test]
fn texture_names() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 150 }, || {
        assert_over(map(&world(&BRUSH.replace("wall", &"a".repeat(TEXTURE_NAME_BYTES + 1)))), TEXTURE_NAME_BYTES);
        assert_over(map(&world(&numbered(TEXTURES + 1, |n| BRUSH.replace("wall", &n.to_string())))), TEXTURES);
    });
}

#[test]
fn textures_from_instances() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 60 }, || {
        let file = |first| {
            format!("world{{{}}}", numbered(TEXTURES / 2 + 1, |n| solid("").replace("wall", &format!("{first}{n}"))))
        };
        let disk = MemoryDisk::default().with("/game/maps/a/b.vmf", file("b")).with("/game/maps/a/c.vmf", file("c"));
        assert_over(expand(&disk, &(instance("b", "") + &instance("c", "")), false), TEXTURES);
    });
}

#[test]
fn nesting() {
    assert_work_within(MaxWork { million_steps: 3, allocated_mb: 150 }, || {
        for block in ["a{", "hidden{"] {
            assert_over(vmf(&block.repeat(1_000_000)), NESTING);
        }
        let chain = |length| numbered(length, |n| tb_group("group", n + 1, &format!("\"_tb_group\" \"{}\"", n + 2)));
        assert_eq!(map(&chain(NESTING)), Ok(()));
        assert_over(map(&chain(20_000)), NESTING);
    });
}

#[test]
fn instance_depth() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 4 }, || {
        const LEAF: &str = r#"entity { "classname" "a" }"#;
        assert_eq!(tree(INSTANCE_DEPTH, 1, "", LEAF), Ok(1));
        assert_over(tree(INSTANCE_DEPTH + 1, 1, "", LEAF), INSTANCE_DEPTH);
    });
}

#[test]
fn instance_expansion() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 4 }, || {
        assert_over(tree(INSTANCE_DEPTH, 10, "", "world {}"), ENTITIES);
        assert_over(tree(2, 100, "", &format!("world{{{}}}", "solid{}".repeat(101))), PRIMITIVES);
        let sides = format!("side{{{PLANE}}}").repeat(500);
        assert_over(tree(2, 100, "", &format!("world{{solid{{{sides}}}}}")), INSTANCE_GEOMETRY);
    });
}

#[test]
fn instance_text_bytes() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 250 }, || {
        let leaf = format!(r#"entity {{ "classname" "a" "text" "{}" }}"#, "$".repeat(100_000));
        assert_over(tree(2, 100, "", &leaf), INSTANCE_TEXT_BYTES);
        assert_over(tree(1, 1, &format!(r#""replace01" "$ {}""#, "a".repeat(100_000)), &leaf), INSTANCE_TEXT_BYTES);
    });
}

#[test]
fn instance_search_bytes() {
    assert_work_within(MaxWork { million_steps: 500, allocated_mb: 15 }, || {
        let leaf = format!(r#"entity {{ "classname" "a" "text" "{}" }}"#, "a".repeat(TEXT_BYTES));
        let variables = numbered(1000, |n| format!("\"replace{n}\" \"${n} b\" "));
        assert_over(tree(1, 1, &variables, &leaf), INSTANCE_SEARCH_BYTES);
    });
}

#[test]
fn image_side() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 4 }, || {
        for side in [IMAGE_SIDE + 1, u32::MAX] {
            let mut bytes = wal("");
            bytes[32..40].copy_from_slice(&side.to_le_bytes().repeat(2));
            assert!(Wal::parse(&bytes).unwrap_err().contains(&format!("1 to {IMAGE_SIDE}")));
        }
    });
}

#[test]
fn image_pixels() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 1000 }, || {
        let names: Vec<String> = (0..10_000).map(|n| n.to_string()).collect();
        let entries: Vec<_> = names.iter().map(|name| (name.as_str(), 0x44, 0)).collect();
        let disk = MemoryDisk::default().with("/maps/a.wad", wad("WAD2", &[mip_texture(2048, 0, None)], &entries));
        with_search(&disk, &SearchOptions::default(), "", |search| {
            let found = names.iter().filter(|name| !search.find(name).frames.is_empty()).count();
            assert_eq!(found as u64, IMAGE_PIXELS / (2048 * 2048));
            assert_says(&search.warnings.lines(), &format!("limit of {IMAGE_PIXELS}"));
        });
    });
}

#[test]
fn wad_entries() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 40 }, || {
        let of = |count| Wad::parse(wad("WAD2", &[mip_texture(8, 0, None)], &vec![("a", 0x44, 0); count]));
        assert!(of(WAD_ENTRIES).is_ok());
        assert_over(of(WAD_ENTRIES + 1), WAD_ENTRIES);
    });
}

#[test]
fn wads() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 8 }, || {
        let list = numbered(100_000, |n| format!("{n};"));
        let lost =
            with_search(&MemoryDisk::default(), &SearchOptions::default(), &list, |search| search.missing_wads.len());
        assert_eq!(lost, WADS);
    });
}

#[test]
fn warnings() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 200 }, || {
        let lines = read_map(&"{}\n".repeat(100_000)).warnings.lines();
        assert_eq!(lines[WARNINGS..], [format!("a.map:0: and {} more warnings", 100_000 - WARNINGS)]);
    });
}

#[test]
fn text_that_invites_rescanning_is_read_in_one_pass() {
    assert_work_within(MaxWork { million_steps: 15, allocated_mb: 300 }, || {
        assert_eq!(map(&world(&BRUSH.replace("wall", "/*a").repeat(50_000))), Ok(()));
        assert_eq!(map(&world(&format!("\"a\" \"{}x\"", "\\\"".repeat(400_000)))), Ok(()));
        assert_eq!(map(&world(&format!("\"a\" \"{}\"", "\\".repeat(1_000_000)))), Ok(()));
        assert_eq!(map(&tb_group("group", 1, "").repeat(20_000)), Ok(()));
    });
}

#[test]
fn a_long_texture_path_takes_little_work_to_search_for() {
    assert_work_within(MaxWork { million_steps: 1, allocated_mb: 400 }, || {
        let name = "a/".repeat(TEXTURE_NAME_BYTES / 2);
        with_search(&MemoryDisk::default(), &SearchOptions::default(), &name.repeat(1000), |search| {
            assert!((0..50).all(|_| search.find(&name).frames.is_empty()));
        });
    });
}
