//! Finding a Godot to run.

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod debian;
pub mod log;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::{process, repo};

const MIN_VERSION: (u32, u32) = (4, 4);

const HOW_TO_INSTALL: &str = "Godot 4.4 or later is needed. Download it from https://godotengine.org/download, \
    then put it on PATH as `godot`, or set GODOT to the program's path";

pub struct Godot {
    pub editor: PathBuf,
    /// The version as `--version` prints it.
    pub version: String,
    /// The release template that came with the editor.
    template: Option<PathBuf>,
}

impl Godot {
    /// Tries `$GODOT`, then `PATH`, then a private copy of Debian's.
    pub fn find() -> Result<Godot> {
        if let Some(named) = env::var_os("GODOT").filter(|named| !named.is_empty()) {
            let found = which::which(&named).map_err(anyhow::Error::from).and_then(|path| Godot::at(&path));
            return found.with_context(|| format!("GODOT is {}", named.display()));
        }
        for path in ["godot", "godot4"].into_iter().filter_map(|name| which::which(name).ok()) {
            match Godot::at(&path) {
                Ok(godot) => return Ok(godot),
                Err(error) => eprintln!("Passing over {}: {error:#}", path.display()),
            }
        }
        Godot::fetch().context(HOW_TO_INSTALL)
    }

    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    fn fetch() -> Result<Godot> {
        let programs = debian::programs()?;
        Ok(Godot { template: Some(programs.template), ..Godot::at(&programs.editor)? })
    }

    #[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
    fn fetch() -> Result<Godot> {
        anyhow::bail!("it is fetched only on Debian for x86-64")
    }

    fn at(editor: &Path) -> Result<Godot> {
        let mut command = Command::new(editor);
        command.args(["--headless", "--version"]);
        let (ending, lines) = process::collect(command, Duration::from_secs(60))?;
        let found = lines.into_iter().find_map(|line| Some((parse_version(&line)?, line)));
        let (number, version) = found.with_context(|| format!("it printed no version, and {ending}"))?;
        ensure!(number >= MIN_VERSION, "version {version} is older than {}.{}", MIN_VERSION.0, MIN_VERSION.1);
        Ok(Godot { editor: std::path::absolute(editor)?, template: installed_template(&version), version })
    }

    /// The Linux release template: `$GODOT_TEMPLATE`, or the one that belongs to this editor.
    pub fn release_template(&self) -> Result<Option<PathBuf>> {
        match env::var_os("GODOT_TEMPLATE").filter(|named| !named.is_empty()) {
            Some(named) => repo::existing(named.as_ref()).context("GODOT_TEMPLATE").map(Some),
            None => Ok(self.template.clone()),
        }
    }
}

/// Returns Debian's release template for arm64, and the root folder that holds its libraries.
pub fn arm64_template() -> Result<(PathBuf, PathBuf)> {
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    return debian::arm64_template();
    #[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
    anyhow::bail!("it is fetched only on Debian for x86-64")
}

pub fn has_display() -> bool {
    let named = |variable| env::var_os(variable).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || named("DISPLAY") || named("WAYLAND_DISPLAY")
}

fn parse_version(line: &str) -> Option<(u32, u32)> {
    let mut parts = line.split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

/// Looks where the editor's template manager installs templates, in a folder such as `4.4.1.stable`.
fn installed_template(version: &str) -> Option<PathBuf> {
    let numbers = version.split('.').take_while(|part| part.parse::<u32>().is_ok()).count();
    let release = version.split('.').take(numbers + 1).collect::<Vec<_>>().join(".");
    let path = dirs::data_dir()?.join("godot/export_templates").join(release).join("linux_release.x86_64");
    (cfg!(all(target_os = "linux", target_arch = "x86_64")) && path.is_file()).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_as_numbers() {
        assert!(parse_version("4.10.stable.official.abcdef") > Some(MIN_VERSION));
        assert_eq!(parse_version("4.4.1.stable"), Some(MIN_VERSION));
        assert_eq!(parse_version("3.6.stable"), Some((3, 6)));
        assert_eq!(parse_version("WARNING: Started the engine as root."), None);
    }
}
