//! The user's cache folder, where the tools that the commands fetch are kept.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;

/// Returns the folder `name`. If no earlier run has completed it, `install` has to fill it first.
pub fn folder(name: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let cache = dirs::cache_dir().context("there is no cache folder")?.join("hammerite");
    let folder = cache.join(name);
    // The marker is written last, so that the next run starts again after an interrupted one.
    let marker = folder.join("complete");
    if !marker.exists() {
        files::make_folder(&cache)?;
        let lock = File::create(cache.join(format!("{name}.lock")))?;
        lock.lock()?;
        if !marker.exists() {
            files::remove_folder(&folder)?;
            install(&folder)?;
            files::write(&marker, "")?;
        }
    }
    Ok(folder)
}
