//! Whatever stops a writer, the old file or the new one is whole. Each test runs itself again as the writer.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, ErrorKind};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use hammerite_data::{Encoding, File, Node, replace_file};
use tempfile::TempDir;

use crate::samples::file_of;

const TARGET: &str = "HAMMERITE_WRITES_TO";
const READY: &str = "ready to write";
const NOBODY: u32 = 65534;

fn random(seed: u64) -> impl Iterator<Item = u8> {
    std::iter::successors(Some(seed), |state| Some(state.wrapping_mul(6364136223846793005).wrapping_add(1)))
        .map(|state| (state >> 56) as u8)
}

/// Two files that do not compress, and differ in size.
fn versions() -> [Vec<u8>; 2] {
    [1, 2].map(|size| {
        file_of(Node::Bytes(random(size).take(size as usize * 400_000).collect())).write(Encoding::Binary).unwrap()
    })
}

fn target() -> Option<PathBuf> {
    std::env::var_os(TARGET).map(PathBuf::from)
}

fn folder_with_old_file() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.hmap");
    replace_file(&path, &versions()[0]).unwrap();
    (folder, path)
}

fn as_writer<'a>(command: &'a mut Command, test: &str, path: &Path) -> &'a mut Command {
    command.args(["--exact", "--nocapture", &format!("disk::{test}")]).env(TARGET, path)
}

fn assert_passes_and_changes_nothing(writer: &mut Command, path: &Path) {
    let output = writer.output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains(" 1 passed"), "{output:?}");
    assert!(fs::read(path).unwrap() == versions()[0]);
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_killed_writer() {
    let versions = versions();
    if let Some(path) = target() {
        println!("{READY}");
        // Bounded, should the test itself be killed.
        return versions.iter().cycle().skip(1).take(10_000).for_each(|bytes| replace_file(&path, bytes).unwrap());
    }
    let (_folder, path) = folder_with_old_file();
    for (round, moment) in random(3).take(30).enumerate() {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let mut writer = as_writer(&mut command, "a_killed_writer", &path).stdout(Stdio::piped()).spawn().unwrap();
        let mut said = BufReader::new(writer.stdout.take().unwrap()).lines();
        assert!(said.any(|line| line.unwrap().contains(READY)));
        // Every tenth kill waits for a change, so that a slow disk cannot make the test an empty one.
        let size = || fs::metadata(&path).unwrap().len();
        let before = size();
        while round % 10 == 0 && size() == before && writer.try_wait().unwrap().is_none() {}
        std::thread::sleep(Duration::from_micros(100 * u64::from(moment)));
        writer.kill().unwrap();
        assert_eq!(writer.wait().unwrap().code(), None, "it ended before it was killed");
        let left = fs::read(&path).unwrap();
        assert!(File::read(&left, "a.hmap").is_ok());
        assert!(versions.contains(&left));
    }
}

#[test]
fn a_full_disk() {
    if let Some(path) = target() {
        rlimit::Resource::FSIZE.set(100_000, 100_000).unwrap();
        return assert_eq!(replace_file(&path, &versions()[1]).unwrap_err().kind(), ErrorKind::FileTooLarge);
    }
    let (_folder, path) = folder_with_old_file();
    // With the signal ignored, the write fails part way, as on a full disk.
    let mut shell = Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; exec \"$@\"", "sh"]).arg(std::env::current_exe().unwrap());
    assert_passes_and_changes_nothing(as_writer(&mut shell, "a_full_disk", &path), &path);
}

#[test]
fn an_unwritable_folder() {
    if let Some(path) = target() {
        return assert_eq!(replace_file(&path, &versions()[1]).unwrap_err().kind(), ErrorKind::PermissionDenied);
    }
    let (folder, path) = folder_with_old_file();
    let set_mode = |mode| fs::set_permissions(folder.path(), Permissions::from_mode(mode)).unwrap();
    // This path also works for a user who cannot access the executable's real path.
    let mut writer = Command::new("/proc/self/exe");
    // Root may write anywhere.
    if fs::metadata(&path).unwrap().uid() == 0 {
        writer.uid(NOBODY);
    }
    set_mode(0o555);
    assert_passes_and_changes_nothing(as_writer(&mut writer, "an_unwritable_folder", &path), &path);
    set_mode(0o755);
}

#[test]
fn a_symbolic_link_stays_and_its_file_is_replaced() {
    let (folder, path) = folder_with_old_file();
    let [near, far, dangling, endless] = ["near", "far", "dangling", "endless"].map(|name| folder.path().join(name));
    for (target, link) in
        [(Path::new("a.hmap"), &near), (&near, &far), (Path::new("new"), &dangling), (&endless, &endless)]
    {
        std::os::unix::fs::symlink(target, link).unwrap();
    }
    replace_file(&far, b"through two").unwrap();
    replace_file(&dangling, b"made").unwrap();
    assert!(replace_file(&endless, b"").is_err());
    assert!([near, far, dangling, endless].iter().all(|link| link.is_symlink()));
    assert_eq!(fs::read(path).unwrap(), b"through two");
    assert_eq!(fs::read(folder.path().join("new")).unwrap(), b"made");
}
