//! Paths as each system spells them. The tests on the real disk show most when they run on Windows.

use std::fs;

use hammerite_map::files::{Disk, Files, Finder, is_special_on_windows, join, normalise, parent, really_lies_in};
use hammerite_map::trenchbroom::installed_games_folder;
use tempfile::TempDir;

use crate::disk::MemoryDisk;

#[test]
fn each_spelling_of_a_windows_path_comes_to_one() {
    let cases = [
        (r"c:\Maps\.\old\..\a.map", "C:/Maps/a.map"),
        (r"\\?\C:\Maps\a.map", "C:/Maps/a.map"),
        (r"\\server\share\Maps\a.map", "//server/share/Maps/a.map"),
        (r"\\?\UNC\server\share\a.map", "//server/share/a.map"),
        (r"\\server\share", "//server/share/"),
        (r"\\.\pipe\name", "//./pipe/name"),
    ];
    for (given, plain) in cases {
        assert_eq!([normalise(given), normalise(plain)], [plain, plain]);
    }
    assert_eq!([parent("C:/a.map"), parent("//server/share/a.map")], ["C:/", "//server/share/"]);
    assert_eq!(join("C:/Maps", r"d:\a.wad"), "D:/a.wad");
}

#[test]
fn a_trusted_map_finds_files_on_another_drive_and_on_a_network_share() {
    let disk = MemoryDisk::of_empty_files(&["//server/share/Wads/a.wad", "D:/Wads/b.wad"]);
    let mut finder = Finder::new(&disk, "C:/Maps/a.map", &[], true);
    assert_eq!(finder.find("C:/Maps", r"\\server\share\wads\A.wad").unwrap(), "//server/share/Wads/a.wad");
    assert_eq!(finder.find("C:/Maps", r"d:\wads\b.wad").unwrap(), "D:/Wads/b.wad");
}

#[test]
fn an_untrusted_map_touches_no_other_drive_server_or_device() {
    let disk = MemoryDisk::of_empty_files(&["//server/share/a.wad", "D:/a.wad", "C:/a.wad"]);
    let mut finder = Finder::new(&disk, "C:/Maps/a.map", &[], false);
    for path in [r"\\server\share\a.wad", r"D:\a.wad", r"\\?\C:\a.wad", r"\\.\pipe\a.wad", r"..\a.wad", r"\a.wad"] {
        assert_eq!(finder.find("C:/Maps", path), None, "{path}");
    }
    assert!(disk.touched.lock().unwrap().is_empty());
}

#[test]
fn the_names_that_windows_reserves_are_known() {
    for name in
        ["CON", "nul.png", "com1 .txt", "LPT²", "conin$", "aux/a.png", "a.png:stream", "C:a.png", "a.gd.", "a.gd "]
    {
        assert!(is_special_on_windows(&join("C:/Maps", name)), "{name}");
    }
    for path in ["C:/Maps/console.png", "res://com10.png", "user://a.b/.c", "//server/share/a.png", "../a.png"] {
        assert!(!is_special_on_windows(path), "{path}");
    }
}

/// A download in `Maps`, with a secret beside that folder. Returns the folder that holds both too.
fn download() -> (TempDir, String) {
    let folder = TempDir::new().unwrap();
    let root = normalise(&folder.path().to_string_lossy());
    fs::create_dir_all(join(&root, "Maps/Textures")).unwrap();
    fs::write(join(&root, "Maps/Textures/Wall.png"), "wall").unwrap();
    fs::write(join(&root, "secret.png"), "secret").unwrap();
    (folder, root)
}

#[test]
fn a_download_finds_its_own_files_in_any_spelling_and_no_others() {
    let (_folder, root) = download();
    let maps = join(&root, "Maps");
    let mut finder = Finder::new(&Disk, &join(&maps, "a.map"), &[], false);
    let wall = finder.find(&maps, r"TEXTURES\wall.PNG").unwrap();
    assert_eq!((Disk.read(&wall, 9).unwrap(), wall), (b"wall".to_vec(), join(&maps, "Textures/Wall.png")));
    let (secret, shouted) = (join(&root, "secret.png"), join(&root, "MAPS/../SECRET.PNG"));
    let reserved = ["CON", "NUL.png", "Textures/Wall.png:stream", "Textures/Wall.png::$DATA", "Textures/Wall.png."];
    for path in [r"..\secret.png", r".. \secret.png", &secret, &shouted].into_iter().chain(reserved) {
        assert_eq!(finder.find(&maps, path), None, "{path}");
    }
}

#[test]
fn a_folder_holds_a_file_in_whatever_letter_case_the_disk_accepts() {
    let (_folder, root) = download();
    let ignores_case = fs::exists(join(&root, "MAPS")).unwrap();
    assert!(ignores_case || !cfg!(windows));
    assert_eq!(really_lies_in(&Disk, &join(&root, "Maps"), &join(&root, "MAPS/new/a.hmap")), ignores_case);
    assert!(!really_lies_in(&Disk, &join(&root, "Maps"), &join(&root, "Maps2/a.hmap")));
}

#[test]
fn files_are_found_under_a_path_of_over_260_characters() {
    let (_folder, root) = download();
    let maps = join(&root, &["a_folder_with_a_very_long_name"; 12].join("/"));
    fs::create_dir_all(&maps).unwrap();
    fs::write(join(&maps, "wall.png"), "wall").unwrap();
    let find = |is_trusted| Finder::new(&Disk, &join(&maps, "a.map"), &[], is_trusted).find(&maps, "WALL.png");
    assert_eq!(Disk.read(&find(true).unwrap(), 9).unwrap(), b"wall");
    // Wine 8 cannot follow the links in so long a path. An untrusted map must then be refused the file.
    assert_eq!(find(false).is_some(), fs::canonicalize(&maps).is_ok());
}

#[test]
fn a_device_is_not_read() {
    for path in ["CON", "NUL", "/dev/zero"] {
        assert!(Disk.read(path, 9).is_err(), "{path}");
    }
}

#[test]
fn trenchbrooms_games_are_in_the_users_own_folder() {
    let end = match std::env::consts::OS {
        "windows" => "/AppData/Roaming/TrenchBroom/games",
        "macos" => "/Library/Application Support/TrenchBroom/games",
        _ => "/.TrenchBroom/games",
    };
    let folder = installed_games_folder();
    assert!(folder.ends_with(end) && std::path::Path::new(&folder).is_absolute(), "{folder}");
}
