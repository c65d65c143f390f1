//! A private copy of Debian testing's Godot, since Debian stable has no Godot 4.
//!
//! The packages and all their libraries are unpacked into the cache, and the programs pointed at
//! them, so nothing is installed on the system and root is not needed.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::{cache, files, process};

const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const LIBRARIES: &str = "root/usr/lib/x86_64-linux-gnu";
const LOADER: &str = "ld-linux-x86-64.so.2";

/// Each is the name of a package and of its program.
const EDITOR: &str = "godot";
const TEMPLATE: &str = "godot-template-release";

/// The tool that repoints programs, and what Godot loads to open a window, software rendering included.
const EXTRAS: [&str; 10] = [
    "patchelf",
    "libgl1",
    "libgl1-mesa-dri",
    "libvulkan1",
    "mesa-vulkan-drivers",
    "libxcursor1",
    "libxi6",
    "libxinerama1",
    "libxrandr2",
    "libxkbcommon0",
];

pub struct Programs {
    /// A script that starts the editor with the private drivers.
    pub editor: PathBuf,
    /// The binary itself, as an export needs it.
    pub template: PathBuf,
}

pub fn programs() -> Result<Programs> {
    let prefix = cache::folder(&format!("godot-{SUITE}"), install).context("cannot fetch Debian's Godot")?;
    Ok(Programs { editor: prefix.join(EDITOR), template: binary(&prefix, TEMPLATE)? })
}

/// Returns the release template for arm64, and the root folder that holds its libraries.
pub fn arm64_template() -> Result<(PathBuf, PathBuf)> {
    let prefix = cache::folder(&format!("godot-{SUITE}-arm64"), |prefix| {
        unpack(prefix, "arm64", &[TEMPLATE])?;
        // A program names its loader under `/lib`, which on Debian is a link.
        Ok(symlink("usr/lib", prefix.join("root/lib"))?)
    });
    let prefix = prefix.context("cannot fetch Debian's Godot for arm64")?;
    Ok((binary(&prefix, TEMPLATE)?, prefix.join("root")))
}

/// Unpacks the packages and all that they depend on into `root` in `prefix`.
fn unpack(prefix: &Path, architecture: &str, packages: &[&str]) -> Result<()> {
    ensure!(Path::new(KEYRING).exists(), "this system does not have Debian's archive keys");
    eprintln!("Unpacking Godot from Debian {SUITE} into {}, once", prefix.display());
    let apt = prefix.join("apt");
    download(&apt, architecture, packages)?;
    for entry in fs::read_dir(apt.join("archives"))? {
        let archive = entry?.path();
        if archive.extension().is_some_and(|extension| extension == "deb") {
            process::output(Command::new("dpkg").arg("-x").arg(archive).arg(prefix.join("root")))?;
        }
    }
    files::remove_folder(&apt)
}

fn install(prefix: &Path) -> Result<()> {
    unpack(prefix, "amd64", &[&[EDITOR, TEMPLATE][..], &EXTRAS].concat())?;
    clear_search_paths(prefix)?;
    for program in [EDITOR, TEMPLATE] {
        add_launcher(prefix, program)?;
    }
    process::output(Command::new(prefix.join(EDITOR)).arg("--version")).map(drop)
}

/// Apt is told that nothing is installed, so that it fetches every library down to libc.
fn download(apt: &Path, architecture: &str, packages: &[&str]) -> Result<()> {
    for folder in ["lists/partial", "archives/partial", "parts"] {
        files::make_folder(&apt.join(folder))?;
    }
    files::write(&apt.join("sources.list"), &format!("deb [signed-by={KEYRING}] {} {SUITE} main\n", mirror()?))?;
    files::write(&apt.join("status"), "")?;
    let user = process::output(Command::new("id").arg("-un"))?;
    let apt_get = || {
        let mut command = Command::new("apt-get");
        for (option, path) in [
            ("Etc::SourceList", "sources.list"),
            ("Etc::SourceParts", "parts"),
            ("State::Lists", "lists"),
            ("State::Status", "status"),
            ("Cache", ""),
        ] {
            command.arg(format!("-oDir::{option}={}", apt.join(path).display()));
        }
        command.args([format!("-oAPT::Architecture={architecture}"), format!("-oAPT::Architectures={architecture}")]);
        command.args(["-qq", "-oDebug::NoLocking=true", "-oAcquire::Retries=3"]);
        command.arg(format!("-oAPT::Sandbox::User={}", user.trim()));
        command
    };
    process::output(apt_get().args(["update", "--error-on=any"]))?;
    let install = ["install", "--download-only", "--no-install-recommends", "-y"];
    process::output(apt_get().args(install).args(packages))?;
    Ok(())
}

/// Returns the mirror that the system uses. With `--no-release-info`, this works before apt's first update too.
fn mirror() -> Result<String> {
    let arguments = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"];
    let sources = process::output(Command::new("apt-get").args(arguments))?;
    let mirror = sources.lines().find(|source| source.ends_with("/debian/"));
    Ok(mirror.context("apt's sources name no Debian mirror")?.to_owned())
}

/// A library with a search path of its own would look in the system's folders instead.
fn clear_search_paths(prefix: &Path) -> Result<()> {
    for entry in WalkDir::new(prefix.join(LIBRARIES)) {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy();
        if entry.file_type().is_file() && name.starts_with("lib") && name.contains(".so") {
            let printed = patchelf(prefix).arg("--print-rpath").arg(entry.path()).stderr(Stdio::null()).output()?;
            if !printed.stdout.trim_ascii().is_empty() {
                process::output(patchelf(prefix).arg("--remove-rpath").arg(entry.path()))?;
            }
        }
    }
    Ok(())
}

fn add_launcher(prefix: &Path, program: &str) -> Result<()> {
    let (binary, libraries) = (binary(prefix, program)?, prefix.join(LIBRARIES));
    let mut repoint = patchelf(prefix);
    repoint.arg("--set-interpreter").arg(libraries.join(LOADER)).args(["--force-rpath", "--set-rpath"]);
    process::output(repoint.arg(format!("{0}:{0}/pulseaudio", libraries.display())).arg(&binary))?;

    let quoted = |path: &Path| format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"));
    let script = format!(
        "#!/bin/sh\nexport LIBGL_DRIVERS_PATH={} VK_DRIVER_FILES={}\nexport GODOT_SILENCE_ROOT_WARNING=1\nexec {} \"$@\"\n",
        quoted(&libraries.join("dri")),
        quoted(&prefix.join("root/usr/share/vulkan/icd.d/lvp_icd.json")),
        quoted(&binary),
    );
    let launcher = prefix.join(program);
    files::write(&launcher, &script)?;
    Ok(fs::set_permissions(launcher, Permissions::from_mode(0o755))?)
}

fn binary(prefix: &Path, program: &str) -> Result<PathBuf> {
    let candidates = ["root/usr/bin", "root/usr/games"].map(|folder| prefix.join(folder).join(program));
    let found = candidates.into_iter().find(|path| path.is_file());
    found.with_context(|| format!("{} holds no {program}; remove it to fetch it again", prefix.display()))
}

fn patchelf(prefix: &Path) -> Command {
    let libraries = prefix.join(LIBRARIES);
    let mut command = Command::new(libraries.join(LOADER));
    command.arg("--library-path").arg(libraries).arg(prefix.join("root/usr/bin/patchelf"));
    command
}
