//! Textures in `.pk3`, `.pak` and `.vpk` files.

use std::io::{Cursor, Write};

use hammerite_map::files::archive::{self, WithArchives};
use hammerite_map::files::{FileError, Files, Finder};
use hammerite_map::texture::Search;
use hammerite_map::{Budget, Cost};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::disk::MemoryDisk;
use crate::samples::assert_says;
use crate::textures::{options, paths, with_search};

type Contents<'a> = &'a [(&'a str, &'a [u8])];

fn pk3(contents: Contents) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in contents {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn numbers(all: &[usize]) -> Vec<u8> {
    all.iter().flat_map(|&number| (number as u32).to_le_bytes()).collect()
}

fn pak(contents: Contents) -> Vec<u8> {
    let (mut data, mut list) = (Vec::new(), Vec::new());
    for (name, bytes) in contents {
        list.extend(name.bytes().chain([0; 56]).take(56).chain(numbers(&[12 + data.len(), bytes.len()])));
        data.extend(*bytes);
    }
    [b"PACK".to_vec(), numbers(&[12 + data.len(), list.len()]), data, list].concat()
}

/// Returns a directory of version 2 and its part 7. Each file's first byte is in the list, and the rest of every other
/// one is in the part.
fn vpk(contents: Contents) -> [Vec<u8>; 2] {
    let (mut tree, mut data) = (Vec::new(), [Vec::new(), Vec::new()]);
    for (index, (name, bytes)) in contents.iter().enumerate() {
        let ((folder, name), data) = (name.rsplit_once('/').unwrap_or((" ", name)), &mut data[index % 2]);
        let ((stem, extension), part) = (name.rsplit_once('.').unwrap(), [0x7FFF, 7][index % 2]);
        tree.extend(format!("{extension}\0{folder}\0{stem}\0").bytes());
        tree.extend(numbers(&[0, 1 | part << 16, data.len(), bytes.len() - 1]));
        tree.extend([0xFF, 0xFF, bytes[0], 0, 0]);
        data.extend(&bytes[1..]);
    }
    tree.push(0);
    let [own, part] = data;
    [[numbers(&[0x55AA_1234, 2, tree.len(), own.len(), 0, 0, 0]), tree, own].concat(), part]
}

const FILES: Contents =
    &[("Textures/Base/Wall.png", b"wall"), ("textures\\base/\u{e9}t\u{e9}.png", b"summer"), ("a.txt", b"top")];

#[test]
fn each_format_reads_like_a_folder() {
    let [directory, part] = vpk(FILES);
    let disk = MemoryDisk::default().with("/a.PK3", pk3(FILES)).with("/a.pak", pak(FILES));
    let files = WithArchives::new(disk.with("/a_dir.vpk", directory).with("/a_007.vpk", part));
    for archive in ["/a.PK3", "/a.pak", "/a_dir.vpk"] {
        assert_eq!(files.list(archive), (vec!["a.txt".into()], vec!["textures".into()]));
        assert_eq!(files.list(&format!("{archive}/textures/base")).0, ["wall.png", "\u{e9}t\u{e9}.png"]);
        for (name, bytes) in FILES {
            assert_eq!(files.read(&format!("{archive}/{}", name.replace('\\', "/")), 6).unwrap(), *bytes);
        }
        assert_eq!(files.read_part(&format!("{archive}/a.txt"), 1, 9).unwrap(), b"op");
        assert!(matches!(files.read(&format!("{archive}/a.txt"), 2), Err(FileError::TooLarge { size: 3, .. })));
    }
    assert_eq!(archive::files_of(&files, "/a_dir.vpk/a.txt"), ["/a_dir.vpk", "/a_007.vpk"]);
}

#[test]
fn they_are_searched_in_the_games_order() {
    let order = ["textures/wall.png", "z.pk3", "A.pk3", "pak10.pak", "pak9.pak", "a.vpk", "b_dir.vpk"];
    for first in 0..order.len() {
        let contents: Contents = &[("textures/wall.png", b"x")];
        let add = |disk: MemoryDisk, name: &&str| {
            let bytes = match name.rsplit('.').next() {
                Some("pk3") => pk3(contents),
                Some("pak") => pak(contents),
                _ => vpk(contents)[0].clone(),
            };
            disk.with(&format!("/art/{name}"), bytes)
        };
        let files = WithArchives::new(order[first..].iter().fold(MemoryDisk::default(), add));
        let found = with_search(&files, &options(), "", |search| search.find("Wall"));
        assert!(paths(&found)[0].starts_with(&format!("/art/{}", order[first])), "{found:?}");
    }
}

#[test]
fn the_browser_lists_their_textures_and_a_material_in_one_is_not_loaded() {
    let contents: Contents = &[
        ("textures/a/wall.png", b""),
        ("textures/a/wall_gloss.png", b""),
        ("textures/a/wall.tres", b""),
        ("gfx/menu.png", b""),
        ("scripts/a.shader", b"textures/a/lamp { }"),
    ];
    let files = WithArchives::new(MemoryDisk::default().with("res://textures/a.pk3", pk3(contents)));
    let (names, found) = with_search(&files, &options(), "", |search| (search.names(), search.find("a/wall")));
    assert_eq!((names, found.material), (vec!["a/lamp".to_owned(), "a/wall".to_owned()], None));
}

#[test]
fn a_bad_one_gives_a_warning_and_the_others_are_still_searched() {
    let good = pak(&[("wall.png", b"x")]);
    let disk = MemoryDisk::default().with("/art/good.pak", good.clone()).with("/art/short.pak", &good[..20]);
    let files = WithArchives::new(disk.with("/art/text.pk3", "text").with("/art/text.vpk", "text"));
    let (found, warnings) =
        with_search(&files, &options(), "", |search| (search.find("wall"), search.warnings.lines()));
    assert_eq!((paths(&found), warnings.len()), (vec!["/art/good.pak/wall.png"], 3));
    assert_says(&warnings, "/art/short.pak:0: cannot be read: its list of files is cut short");
}

#[test]
fn no_path_leads_out_of_one() {
    let names = ["../up.png", "a/../../up.png", "C:/up.png", "./in.png"].map(|name| (name, &b"x"[..]));
    let files = WithArchives::new(MemoryDisk::default().with("/a.pak", pak(&names)));
    assert_eq!(files.list("/a.pak"), (vec!["in.png".to_owned()], Vec::new()));
}

#[test]
fn a_download_is_charged_for_what_it_unpacks_to() {
    let zeros = vec![0; 600_000];
    let archive = pk3(&[("a.png", &zeros), ("b.png", &zeros)]);
    for (folder, is_refused) in [("/maps", true), ("/art", false)] {
        let (files, options) =
            (WithArchives::new(MemoryDisk::default().with(&format!("{folder}/a.pk3"), archive.clone())), options());
        let mut finder = Finder::new(&files, "/maps/a.map", &options.folders, false);
        finder.budget = Budget::new(|cost| if cost == Cost::FileBytes { 1_000_000 } else { u64::MAX });
        let mut search = Search::new(&mut finder, &options, None);
        assert_eq!(["a", "a", "b"].map(|name| search.find(name).frames.len()), [1; 3]);
        assert_eq!(finder.refusal.map(|it| it.file), is_refused.then(|| "/maps/a.pk3/b.png".to_owned()));
    }
}

#[test]
fn a_file_that_is_larger_than_it_says_is_not_unpacked() {
    let mut archive = pk3(&[("a.png", &[0; 100_000])]);
    let entry = archive.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    archive[entry + 24..][..4].copy_from_slice(&numbers(&[10]));
    let files = WithArchives::new(MemoryDisk::default().with("/a.pk3", archive));
    assert!(matches!(files.read("/a.pk3/a.png", 1000), Err(FileError::Unreadable(_))));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_one_never_gives_more_than_the_limit(changes in prop::collection::vec((any::<usize>(), any::<u8>()), 1..4)) {
        for (path, mut bytes) in [("/a.pk3", pk3(FILES)), ("/a.pak", pak(FILES)), ("/a.vpk", vpk(FILES)[0].clone())] {
            let length = bytes.len();
            changes.iter().for_each(|&(at, byte)| bytes[at % length] = byte);
            let files = WithArchives::new(MemoryDisk::default().with(path, bytes));
            for name in files.list(path).0 {
                let read = files.read(&format!("{path}/{name}"), 8);
                prop_assert!(read.unwrap_or_default().len() <= 8);
            }
        }
    }
}
