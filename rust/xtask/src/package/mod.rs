//! The addon as users install it: its scripts, its libraries and their licences.

pub mod library;
mod mach_o;
mod notices;
pub mod platform;
mod readme;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use self::library::Library;
use crate::cross::Toolchain;
use crate::{files, process, repo};

/// Where the addon lives, in the repository and in a project.
pub const FOLDER: &str = "addons/hammerite";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Debug,
    Release,
}

impl Profile {
    pub fn from_flag(debug: bool) -> Profile {
        if debug { Profile::Debug } else { Profile::Release }
    }
}

#[derive(clap::Args)]
pub struct Options {
    /// Build the libraries of all platforms; this needs Linux and micromamba, and takes much longer
    #[arg(long)]
    all_platforms: bool,
    /// A built library to pack in place of building one; give one for each platform
    #[arg(long = "library", value_name = "FILE", conflicts_with = "all_platforms")]
    libraries: Vec<PathBuf>,
}

/// Returns the zip's path.
pub fn run(options: &Options) -> Result<PathBuf> {
    let paths = match &options.libraries[..] {
        [] if options.all_platforms => Toolchain::get()?.build_libraries()?,
        [] => vec![Addon::build(Profile::Release)?.library],
        given => given.to_vec(),
    };
    let libraries = paths.iter().map(|path| Library::read(path)).collect::<Result<Vec<_>>>()?;
    for Library { platform, needs, flaws, .. } in &libraries {
        eprintln!("{}: {needs}", platform.name);
        // A developer's own Mac or Windows builds a library that is good enough for that machine.
        let is_for_users = options.all_platforms || !options.libraries.is_empty();
        ensure!(
            flaws.is_empty() || !is_for_users,
            "the library for {} is refused: {}",
            platform.name,
            flaws.join("; ")
        );
    }
    package(libraries, &repo::target_dir()?.join("package"))
}

/// The addon for this platform.
pub struct Addon {
    library: PathBuf,
}

impl Addon {
    pub fn build(profile: Profile) -> Result<Addon> {
        Ok(Addon { library: build_library(profile, &library_name())? })
    }

    /// Replaces the project's copy, so that a deleted script does not linger there.
    pub fn install(&self, project: &Path) -> Result<()> {
        let folder = project.join(FOLDER);
        files::remove_folder(&folder)?;
        files::copy(&self.library, &folder.join(Library::read(&self.library)?.platform.file))?;
        files::write(&folder.join(notices::FILE), &notices::text(&[&repo::host_target()?])?)?;
        sources()?.iter().try_for_each(|(name, source)| files::copy(source, &folder.join(name)))
    }

    /// Writes the zip into `folder`, and returns its path.
    pub fn package_into(&self, folder: &Path) -> Result<PathBuf> {
        package(vec![Library::read(&self.library)?], folder)
    }
}

fn library_name() -> String {
    format!("{DLL_PREFIX}hammerite{DLL_SUFFIX}")
}

/// What comes from the repository: each file's path inside the addon, and its source.
fn sources() -> Result<Vec<(String, PathBuf)>> {
    let folder = repo::root().join(FOLDER);
    let listed = files::list(&folder, &["bin", "LICENSE"])?;
    let listed = listed.iter().map(|file| (files::with_slashes(file), folder.join(file)));
    Ok(listed.chain([("LICENSE".to_owned(), repo::root().join("LICENSE"))]).collect())
}

fn package(libraries: Vec<Library>, folder: &Path) -> Result<PathBuf> {
    let name = format!("hammerite-{}.zip", env!("CARGO_PKG_VERSION"));
    files::make_folder(folder)?;
    // Renamed into place, so that nobody reads half a zip.
    let staging = tempfile::tempdir_in(folder)?;
    let (draft, path) = (staging.path().join(&name), folder.join(&name));
    write_zip(&draft, libraries).with_context(|| format!("cannot write {}", path.display()))?;
    fs::rename(draft, &path)?;
    Ok(path)
}

/// Godot's asset installer keeps a top folder only if it is `addons`, so everything is under [`FOLDER`].
fn write_zip(path: &Path, mut libraries: Vec<Library>) -> Result<()> {
    libraries.sort_by_key(|library| library.platform.name);
    for pair in libraries.windows(2) {
        ensure!(pair[0].platform.name != pair[1].platform.name, "two libraries are for {}", pair[0].platform.name);
    }
    let mut zip = ZipWriter::new(File::create(path)?);
    let mut add = |name: &str, mode: u32, bytes: &[u8]| -> Result<()> {
        zip.start_file(format!("{FOLDER}/{name}"), SimpleFileOptions::default().unix_permissions(mode))?;
        Ok(zip.write_all(bytes)?)
    };
    add("README.md", 0o644, readme::text(&libraries)?.as_bytes())?;
    let targets: Vec<_> = libraries.iter().flat_map(|library| library.platform.targets).copied().collect();
    add(notices::FILE, 0o644, notices::text(&targets)?.as_bytes())?;
    for (name, source) in sources()? {
        add(&name, 0o644, &fs::read(&source).with_context(|| format!("cannot read {}", source.display()))?)?;
    }
    libraries.iter().try_for_each(|library| add(library.platform.file, 0o755, &library.bytes))?;
    zip.finish()?;
    Ok(())
}

/// Cargo says where the library went, which depends on the target folder and the platform.
fn build_library(profile: Profile, name: &str) -> Result<PathBuf> {
    #[derive(Deserialize)]
    struct Artifact {
        filenames: Vec<PathBuf>,
    }

    let mut command = repo::cargo("build");
    command.arg("--message-format=json-render-diagnostics").args(match profile {
        // The dependencies then have the same features as for the Rust tests, and are not built twice.
        Profile::Debug => ["--workspace", "--lib"],
        Profile::Release => ["--package=hammerite", "--release"],
    });
    let messages = process::output(&mut command).context("cannot build the extension")?;
    let artifacts = messages.lines().filter_map(|line| serde_json::from_str::<Artifact>(line).ok());
    let library = artifacts.flat_map(|artifact| artifact.filenames).find(|file| file.ends_with(name));
    library.with_context(|| format!("cargo built no {name}"))
}

#[cfg(test)]
mod tests {
    use std::io::read_to_string;

    use super::platform::{LINUX, LINUX_ARM64, MACOS, WINDOWS};
    use super::*;

    fn library(platform: &'static platform::Platform, needs: &str) -> Library {
        Library { platform, needs: needs.to_owned(), flaws: Vec::new(), bytes: platform.name.into() }
    }

    #[test]
    fn one_zip_holds_every_platform_where_the_extension_looks() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("addon.zip");
        write_zip(&path, [&MACOS, &LINUX, &WINDOWS, &LINUX_ARM64].map(|it| library(it, "its system")).into()).unwrap();
        let mut zip = zip::ZipArchive::new(File::open(path).unwrap()).unwrap();
        assert!(zip.file_names().all(|name| name.starts_with("addons/hammerite/")));
        let mut read = |name: &str| read_to_string(zip.by_name(&format!("{FOLDER}/{name}")).unwrap()).unwrap();

        let extension = read("hammerite.gdextension");
        for (key, platform) in
            [("linux.x86_64", LINUX), ("linux.arm64", LINUX_ARM64), ("windows.x86_64", WINDOWS), ("macos", MACOS)]
        {
            let file = extension.lines().find_map(|line| line.strip_prefix(key)?.split('"').nth(1)).unwrap();
            assert_eq!(read(file), platform.name);
        }
        assert!(read("LICENSE").contains("MIT"));
        let readme = read("README.md");
        assert!(
            readme.contains("Godot 4.4 or later") && readme.contains("| macOS | its system | Never run |"),
            "{readme}"
        );
        assert!(extension.contains(&format!("entry_symbol = \"{}\"", library::ENTRY_SYMBOL)));
        assert!(read(notices::FILE).contains("godot-core "));
    }

    #[test]
    fn a_platform_has_one_library() {
        let folder = tempfile::tempdir().unwrap();
        let twins = vec![library(&LINUX, ""), library(&MACOS, ""), library(&LINUX, "")];
        let error = write_zip(&folder.path().join("addon.zip"), twins).unwrap_err();
        assert_eq!(error.to_string(), "two libraries are for Linux on x86-64");
    }
}
