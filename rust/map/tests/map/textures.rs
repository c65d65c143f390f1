use hammerite_map::Entity;
use hammerite_map::files::{Files, Finder};
use hammerite_map::texture::{Found, Indexed, Palette, Picture, Search, SearchOptions, Wad};

use crate::disk::MemoryDisk;
use crate::samples::*;

const RED: [u8; 3] = [200, 0, 0];
const BLUE: [u8; 3] = [0, 0, 200];

pub fn options() -> SearchOptions {
    SearchOptions {
        folders: vec!["res://textures".into(), "/art".into()],
        image_extensions: ["png", "jpg", "wal"].map(String::from).into(),
        material_extensions: vec!["tres".into()],
        albedo_patterns: vec!["%s/%s_albedo".into()],
        map_patterns: vec![("normal".into(), vec!["%s_normal".into()])],
        ..SearchOptions::default()
    }
}

/// Searches for an untrusted `/maps/a.map`, whose `wad` key is `wads`.
pub fn with_search<T>(disk: &dyn Files, options: &SearchOptions, wads: &str, ask: impl FnOnce(&mut Search) -> T) -> T {
    let mut world = Entity { file: "/maps/a.map".into(), ..Entity::new("worldspawn") };
    world.properties.set("wad", wads);
    let mut finder = Finder::new(disk, &world.file, &options.folders, false);
    ask(&mut Search::new(&mut finder, options, Some(&world)))
}

fn find(disk: &MemoryDisk, wads: &str, name: &str) -> Found {
    with_search(disk, &options(), wads, |search| search.find(name))
}

pub fn paths(found: &Found) -> Vec<&str> {
    found.frames.iter().map(|frame| if let Picture::File(path) = frame { path } else { "indexed" }).collect()
}

fn image(found: &Found) -> &Indexed {
    let Some(Picture::Indexed(image)) = found.frames.first() else { panic!("{found:?}") };
    image
}

fn colour(found: &Found) -> [u8; 3] {
    *image(found).rgba(false).first_chunk().unwrap()
}

fn wad2(name: &str, index: u8) -> Vec<u8> {
    wad("WAD2", &[mip_texture(8, index, None)], &[(name, 0x44, 0)])
}

fn wad3(name: &str, colour: [u8; 3]) -> Vec<u8> {
    wad("WAD3", &[mip_texture(8, 230, Some(colour))], &[(name, 0x43, 0)])
}

#[test]
fn an_image_is_found_however_its_name_is_spelled() {
    for (name, path) in [
        ("base/WALL", "/art/Base/Wall.PNG"),
        ("base\\wall", "/art/base/wall.jpg"),
        ("*water", "/art/#water.png"),
        ("*water", "/art/water.png"),
        ("#water", "/art/*water.png"),
        ("textures/base/wall", "res://textures/base/wall.png"),
        ("base/wall", "/maps/textures/base/wall.png"),
        ("wall", "/art/deep/down/wall.png"),
        ("wall", "/art/wall/wall_albedo.png"),
        ("wall.png", "/art/wall.png"),
        ("CAFÉ", "/art/cafe\u{301}.png"),
    ] {
        assert_eq!(paths(&find(&MemoryDisk::of_empty_files(&[path]), "", name)), [path], "{name}");
    }
}

#[test]
fn folders_count_before_extensions_and_images_before_wads() {
    let disk = MemoryDisk::of_empty_files(&[
        "res://textures/a.jpg",
        "/art/a.png",
        "/art/b.jpg",
        "/art/b.png",
        "/art/b_normal.jpg",
    ])
    .with("/maps/a.wad", wad3("b", RED));
    assert_eq!(paths(&find(&disk, "", "a")), ["res://textures/a.jpg"]);
    assert_eq!(paths(&find(&disk, "", "b")), ["/art/b.png"]);
    assert_eq!(find(&disk, "", "b").maps, [("normal".into(), "/art/b_normal.jpg".into())]);
    assert!(find(&disk, "", "c").frames.is_empty());
}

#[test]
fn materials_come_only_from_the_project() {
    let disk = MemoryDisk::of_empty_files(&["res://textures/A.tres", "/art/b.tres", "/maps/b.tres"]);
    assert_eq!(find(&disk, "", "a").material.as_deref(), Some("res://textures/A.tres"));
    assert_eq!(find(&disk, "", "b").material, None);
}

#[test]
fn an_animation_runs_to_its_first_gap() {
    let disk =
        MemoryDisk::of_empty_files(&["/art/+0a.png", "/art/+1a.png", "/art/+3a.png", "/art/+Aa.png", "/art/+ba.png"]);
    assert_eq!(paths(&find(&disk, "", "+1A")), ["/art/+0a.png", "/art/+1a.png"]);
    assert_eq!(paths(&find(&disk, "", "+aa")), ["/art/+Aa.png", "/art/+ba.png"]);
    assert_eq!(paths(&find(&disk, "", "+3a")), ["/art/+3a.png"]);
}

#[test]
fn a_wad_is_found_by_a_path_from_another_machine() {
    let disk = MemoryDisk::default().with("/art/a.wad", wad3("*x", RED)).with("/art/old/B.wad", wad3("*X\0junk", BLUE));
    assert_eq!(colour(&find(&disk, ";C:\\quake\\b.WAD;a.wad", "*x")), BLUE);
    assert_eq!(colour(&find(&disk, "", "*x")), RED);
    assert_eq!(with_search(&disk, &options(), "a.wad; gone.wad", |search| search.missing_wads.clone()), ["gone.wad"]);
}

#[test]
fn a_wad2_takes_the_chosen_palette_else_its_neighbour_else_its_own_else_grey() {
    let own = wad("WAD2", &[mip_texture(8, 7, None), palette([1, 2, 3])], &[("x", 0x44, 0), ("palette", 0x40, 1)]);
    let disk = MemoryDisk::default().with("/maps/a.wad", wad2("x", 7));
    let (found, warnings) = with_search(&disk, &options(), "", |search| (search.find("x"), search.warnings.lines()));
    assert_eq!(colour(&found), [7; 3]);
    assert_says(&warnings, "has no palette");
    let disk = disk.with("/maps/a.wad", own);
    assert_eq!(colour(&find(&disk, "", "x")), [1, 2, 3]);
    let disk = disk.with("/maps/PALETTE.LMP", palette(RED)).with("/chosen.lmp", palette(BLUE));
    assert_eq!(colour(&find(&disk, "", "x")), RED);
    let chosen = SearchOptions { palette: "/chosen.lmp".into(), ..options() };
    assert_eq!(colour(&with_search(&disk, &chosen, "", |search| search.find("x"))), BLUE);
}

#[test]
fn the_last_index_is_clear_only_when_cut_out_and_only_quake_glows() {
    let decode = |bytes| Wad::parse(bytes).unwrap().texture("x").unwrap().unwrap();
    let last = decode(wad2("x", 255));
    assert_eq!((last.size, last.rgba(true)[3], last.rgba(false)[3]), ([8, 8], 0, 255));
    assert!(last.fullbright_rgba(true).is_none() && last.fullbright_rgba(false).is_some());
    assert!(decode(wad2("x", 223)).fullbright_rgba(false).is_none());
    assert!(decode(wad3("x", RED)).fullbright_rgba(false).is_none());
}

#[test]
fn a_long_name_matches_what_a_wad_can_hold_of_it() {
    let wad = Wad::parse(wad3("fifteen_letters", RED)).unwrap();
    assert!(wad.texture("FIFTEEN_LETTERS_and_more").is_some() && wad.texture("fifteen").is_none());
}

#[test]
fn a_wad_cut_short_is_a_warning() {
    let whole = wad3("x", RED);
    for length in [0, 3, 11, 100, whole.len() - 1] {
        let disk = MemoryDisk::default().with("/maps/a.wad", &whole[..length]);
        let (found, warnings) =
            with_search(&disk, &options(), "", |search| (search.find("x"), search.warnings.lines()));
        assert!(found.frames.is_empty());
        assert_says(&warnings, "/maps/a.wad:0: ");
    }
}

#[test]
fn a_wal_brings_its_flags_its_frames_and_the_games_palette() {
    let pcx = [vec![0x0A; 200], vec![0x0C], palette(BLUE)].concat();
    let disk = MemoryDisk::default()
        .with("/art/textures/e1/a.wal", wal("e1/b"))
        .with("/art/textures/e1/b.wal", wal("e1/a"))
        .with("/art/pics/colormap.pcx", pcx);
    let found = find(&disk, "", "e1/a");
    assert_eq!((found.frames.len(), image(&found).size, colour(&found)), (2, [8, 8], BLUE));
    assert_eq!(found.flags.map(|flags| (flags.surface, flags.contents)), Some((8, 32)));
    assert_eq!(Palette::parse(&[0; 767]), None);
}

#[test]
fn an_untrusted_map_touches_nothing_outside_its_folders() {
    let outside =
        ["/private/", "../private/", "..\\private\\", "a/../../private/", "/maps/../private/", "res://../private/"];
    for folder in
        outside.into_iter().chain(["/maps-other/", "user://", "C:/private/", "//private/", "textures/../../private/"])
    {
        let mut disk = MemoryDisk::default().with("/maps/frame.wal", wal(&format!("{folder}x")));
        for root in ["/private/", "/maps-other/", "user://", "C:/private/", "//private/"] {
            for (file, bytes) in [("x.png", vec![]), ("x.tres", vec![]), ("x.wal", wal("")), ("x.wad", wad3("y", RED))]
            {
                disk = disk.with(&format!("{root}{file}"), bytes);
            }
        }
        let found = find(&disk, "", &format!("{folder}x"));
        assert!(found.frames.is_empty() && found.material.is_none(), "{folder}");
        assert!(find(&disk, &format!("{folder}x.wad"), "y").frames.is_empty(), "{folder}");
        assert_eq!(find(&disk, "", "frame").frames.len(), 1, "{folder}");
        for path in disk.touched.lock().unwrap().iter() {
            let is_within = |root: &&str| hammerite_map::files::relative_to(root, path).is_some();
            assert!(["res://", "/art", "/maps"].iter().any(is_within), "{folder}: {path}");
        }
    }
}

#[test]
fn an_animation_has_the_other_series_as_its_alternate() {
    let alternates =
        ["+0lamp", "base/+3lamp", "+Blamp", "lamp", "+", "+zlamp", "+é"].map(hammerite_map::texture::alternate_name);
    let expected = [Some("+alamp"), Some("base/+alamp"), Some("+0lamp"), None, None, None, None];
    assert_eq!(alternates.each_ref().map(Option::as_deref), expected);
}

#[test]
fn half_lifes_decals_have_one_colour_and_an_opacity_in_each_index() {
    let rgba = |file: &str, last| {
        let palette = Some(Palette(std::array::from_fn(|index| if index == 255 { last } else { [7; 3] })).into());
        Indexed { size: [2, 1], indices: vec![64, 255], palette, has_fullbrights: false, file: file.into() }.rgba(true)
    };
    assert_eq!(rgba("/valve/DECALS.wad", RED), [200, 0, 0, 64, 200, 0, 0, 255]);
    for cut_out in [rgba("/valve/halflife.wad", RED), rgba("/valve/decals.wad", [0, 0, 255])] {
        assert_eq!(cut_out, [7, 7, 7, 255, 0, 0, 0, 0]);
    }
}
