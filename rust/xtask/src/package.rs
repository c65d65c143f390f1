//! The addon as users install it: its scripts, its library and the licence.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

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

pub struct Addon {
    /// Each file's path inside the addon, and its source.
    contents: Vec<(String, PathBuf)>,
}

impl Addon {
    pub fn build(profile: Profile) -> Result<Addon> {
        let source = repo::root().join(FOLDER);
        let library = format!("{DLL_PREFIX}hammerite{DLL_SUFFIX}");
        let mut contents = vec![
            (format!("bin/{library}"), build_library(profile, &library)?),
            ("LICENSE".to_owned(), repo::root().join("LICENSE")),
        ];
        for file in files::list(&source, &["bin", "LICENSE"])? {
            contents.push((files::with_slashes(&file), source.join(file)));
        }
        Ok(Addon { contents })
    }

    /// Replaces the project's copy, so that a deleted script does not linger there.
    pub fn install(&self, project: &Path) -> Result<()> {
        let folder = project.join(FOLDER);
        files::remove_folder(&folder)?;
        self.contents.iter().try_for_each(|(name, source)| files::copy(source, &folder.join(name)))
    }

    /// Writes the zip, and answers with its path.
    pub fn package(&self) -> Result<PathBuf> {
        let name = format!("hammerite-{}.zip", env!("CARGO_PKG_VERSION"));
        let folder = repo::target_dir()?.join("package");
        files::make_folder(&folder)?;
        // Renamed into place, so that nobody reads half a zip.
        let staging = tempfile::tempdir_in(&folder)?;
        let (draft, path) = (staging.path().join(&name), folder.join(&name));
        self.write_zip(&draft).with_context(|| format!("cannot write {}", path.display()))?;
        std::fs::rename(draft, &path)?;
        Ok(path)
    }

    fn write_zip(&self, path: &Path) -> Result<()> {
        let mut zip = ZipWriter::new(File::create(path)?);
        for (name, source) in &self.contents {
            zip.start_file(format!("{FOLDER}/{name}"), SimpleFileOptions::default())?;
            let mut file = File::open(source).with_context(|| format!("cannot read {}", source.display()))?;
            io::copy(&mut file, &mut zip)?;
        }
        zip.finish()?;
        Ok(())
    }
}

/// Cargo says where the library went, which depends on the target folder and the platform.
fn build_library(profile: Profile, name: &str) -> Result<PathBuf> {
    #[derive(Deserialize)]
    struct Artifact {
        filenames: Vec<PathBuf>,
    }

    let mut command = repo::cargo("build");
    command.args(["--package=hammerite", "--message-format=json-render-diagnostics"]);
    command.args((profile == Profile::Release).then_some("--release"));
    let messages = process::output(&mut command).context("cannot build the extension")?;
    let artifacts = messages.lines().filter_map(|line| serde_json::from_str::<Artifact>(line).ok());
    let library = artifacts.flat_map(|artifact| artifact.filenames).find(|file| file.ends_with(name));
    library.with_context(|| format!("cargo built no {name}"))
}
