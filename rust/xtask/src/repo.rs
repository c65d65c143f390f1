//! Where things are in and around the repository.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process;

pub const CORPUS_VARIABLE: &str = "HAMMERITE_CORPUS";

pub fn root() -> PathBuf {
    // Cargo's value at run time is still right after the checkout has moved.
    let mut folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()));
    folder.pop();
    folder.pop();
    folder
}

/// The command keeps the caller's working folder, because a relative `CARGO_TARGET_DIR` starts there.
pub fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(subcommand).arg("--manifest-path").arg(root().join("Cargo.toml"));
    command
}

pub fn target_dir() -> Result<PathBuf> {
    let metadata = process::output(cargo("metadata").args(["--no-deps", "--format-version=1"]))?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    Ok(metadata["target_directory"].as_str().context("cargo names no target directory")?.into())
}

/// Returns the host's target triple, such as `x86_64-unknown-linux-gnu`.
pub fn host_target() -> Result<String> {
    let version = process::output(Command::new(env::var_os("CARGO").unwrap_or("cargo".into())).arg("-vV"))?;
    Ok(version.lines().find_map(|line| line.strip_prefix("host: ")).context("cargo names no host")?.to_owned())
}

/// Returns the corpus that the environment names. A wrong path is an error, so that its tests are not skipped
/// unnoticed.
pub fn corpus() -> Result<Option<PathBuf>> {
    let named = env::var_os(CORPUS_VARIABLE).filter(|folder| !folder.is_empty());
    named.map(|folder| corpus_at(folder.as_ref()).context(CORPUS_VARIABLE)).transpose()
}

pub fn corpus_at(folder: &Path) -> Result<PathBuf> {
    for part in ["maps", "cases"] {
        ensure!(folder.join(part).is_dir(), "{} is no corpus: it has no {part}/ folder", folder.display());
    }
    existing(folder)
}

/// Returns the absolute path of an existing file, because Godot and Cargo's tests each run in a folder of their own.
pub fn existing(path: &Path) -> Result<PathBuf> {
    let resolved = path.canonicalize().with_context(|| format!("cannot find {}", path.display()))?;
    // On Windows a canonical path has a prefix that Godot does not read.
    Ok(if cfg!(windows) { path::absolute(path)? } else { resolved })
}
