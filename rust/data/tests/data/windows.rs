//! Saving on Windows, which does not let a file be replaced while another program has it open.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hammerite_data::replace_file;
use tempfile::TempDir;

fn old_file() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("level.hmap");
    fs::write(&path, "old").unwrap();
    (folder, path)
}

/// Opens the file as most programs do, which lets others read and write it but not delete it.
fn open_as_another_program(path: &Path) -> File {
    const SHARE_READ_AND_WRITE: u32 = 3;
    File::options().read(true).share_mode(SHARE_READ_AND_WRITE).open(path).unwrap()
}

#[test]
fn a_file_that_stays_open_is_left_whole_and_the_error_says_why() {
    let (folder, path) = old_file();
    let _open = open_as_another_program(&path);
    assert_eq!(replace_file(&path, b"new").unwrap_err().to_string(), "it is open in another program, or is read-only");
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "a temporary file is left");
}

#[test]
fn a_file_that_is_open_for_a_moment_is_replaced() {
    let (folder, path) = old_file();
    let open = open_as_another_program(&path);
    let scanner = std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(100));
        drop(open);
    });
    replace_file(&path, b"new").unwrap();
    scanner.join().unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "a temporary file is left");
}

#[test]
fn a_file_is_saved_under_a_path_of_over_260_characters() {
    let (folder, _) = old_file();
    let deep = (0..12).fold(folder.path().to_owned(), |path, _| path.join("a_folder_with_a_very_long_name"));
    fs::create_dir_all(&deep).unwrap();
    let path = deep.join("level.hmap").to_string_lossy().replace('\\', "/");
    for bytes in [b"old", b"new"] {
        replace_file(path.as_ref(), bytes).unwrap();
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}
