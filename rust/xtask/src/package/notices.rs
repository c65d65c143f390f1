//! The licences of the crates in the library, from the locked dependency graph.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use spdx::{Expression, Licensee, ParseMode};

use crate::{process, repo};

pub const FILE: &str = "THIRD-PARTY-NOTICES.txt";

/// What a closed game may ship, the most wanted first.
const ACCEPTED: [&str; 9] =
    ["MIT", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "Zlib", "BSL-1.0", "Unicode-3.0", "ZPL-2.1", "MPL-2.0"];

#[derive(Default, Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    authors: Vec<String>,
    repository: Option<String>,
    /// Our own crates have none.
    source: Option<String>,
    manifest_path: PathBuf,
}

/// Macros count, as their output is compiled in; build scripts and tests do not.
fn packages(targets: &[&str]) -> Result<Vec<Package>> {
    #[derive(Deserialize)]
    struct Metadata {
        packages: Vec<Package>,
    }

    // Unlike `metadata`, `tree` leaves out what only another member's features bring in.
    let mut tree = repo::cargo("tree");
    tree.args(["--locked", "--package=hammerite", "--edges=normal", "--prefix=none"]);
    let tree = process::output(tree.args(targets.iter().map(|target| format!("--target={target}"))))?;
    // The filter keeps Cargo from downloading the crates of other platforms.
    let mut metadata = repo::cargo("metadata");
    metadata.args(["--locked", "--format-version=1"]);
    let metadata = process::output(metadata.args(targets.iter().map(|target| format!("--filter-platform={target}"))))?;
    let mut packages = serde_json::from_str::<Metadata>(&metadata)?.packages;
    packages.retain(|Package { name, version, source, .. }| {
        source.is_some() && tree.lines().any(|line| line.split(' ').take(2).eq([name, &format!("v{version}")]))
    });
    packages.sort_by(|a, b| (&a.name, &a.version).cmp(&(&b.name, &b.version)));
    Ok(packages)
}

impl Package {
    /// The licences under which we take it.
    fn chosen(&self) -> Result<Vec<spdx::LicenseId>> {
        let offered = self.license.as_deref().context("it names no licence")?;
        let accepted = ACCEPTED.iter().map(|name| Licensee::parse(name)).collect::<Result<Vec<_>, _>>()?;
        let chosen = Expression::parse_mode(offered, ParseMode::LAX)?.minimized_requirements(&accepted);
        let chosen = chosen.map_err(|_| anyhow!("{offered} is not among the accepted licences"))?;
        Ok(chosen.iter().filter_map(|requirement| requirement.license.id()).collect())
    }

    /// Its own files, which carry the copyright lines; else the standard texts.
    fn texts(&self) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for entry in self.manifest_path.parent().map(fs::read_dir).transpose()?.into_iter().flatten() {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_ascii_uppercase();
            let is_notice = ["LICEN", "UNLICEN", "COPY", "NOTICE"].iter().any(|start| name.starts_with(start));
            paths.extend((is_notice && entry.path().is_file()).then(|| entry.path()));
        }
        paths.sort();
        if paths.is_empty() {
            return Ok(self.chosen()?.iter().map(|licence| licence.text().to_owned()).collect());
        }
        paths.iter().map(|path| Ok(String::from_utf8_lossy(&fs::read(path)?).replace('\r', ""))).collect()
    }

    fn entry(&self) -> Result<String> {
        let licences: Vec<_> = self.chosen()?.iter().map(|licence| licence.name).collect();
        let mut entry = format!("{} ({})\n", self.title(), licences.join(" and "));
        if !self.authors.is_empty() {
            entry += &format!("    By {}\n", self.authors.join(", "));
        }
        entry.extend(self.repository.iter().map(|address| format!("    Source: {address}\n")));
        if licences.contains(&"MPL-2.0") {
            self.repository.as_ref().context("the MPL needs an address for its source")?;
            entry +=
                "    Used unchanged. Its Source Code Form is available there under the Mozilla Public License 2.0.\n";
        }
        Ok(entry)
    }

    fn title(&self) -> String {
        format!("{} {}", self.name, self.version).trim_end().to_owned()
    }
}

/// What is in the library without being in Cargo's graph of it.
fn unlisted() -> [Package; 4] {
    let package = |name: &str, authors: &str, repository: &str| Package {
        name: name.into(),
        license: Some("MIT".into()),
        authors: vec![authors.into()],
        repository: Some(repository.into()),
        ..Package::default()
    };
    [
        package("Rust's standard library", "The Rust Project Developers", "https://github.com/rust-lang/rust"),
        package("Godot's extension API", "Godot Engine contributors", "https://github.com/godotengine/godot"),
        package("Zig's compiler runtime", "Zig contributors", "https://ziglang.org"),
        Package {
            license: Some("ZPL-2.1".into()),
            ..package(
                "The mingw-w64 runtime, on Windows",
                "the mingw-w64 project, copyright 2009 to 2013",
                "https://www.mingw-w64.org",
            )
        },
    ]
}

pub fn text(targets: &[&str]) -> Result<String> {
    let mut notices =
        "The Hammerite library is built with the software below. The licences' texts follow.\n\n".to_owned();
    // By their words, as many copies of one text differ only in white space.
    let mut texts = BTreeMap::<String, (String, Vec<String>)>::new();
    for package in packages(targets)?.iter().chain(&unlisted()) {
        let context = || format!("cannot write the notice of {}", package.title());
        notices += &package.entry().with_context(context)?;
        for text in package.texts().with_context(context)? {
            texts.entry(text.split_whitespace().collect()).or_insert((text, Vec::new())).1.push(package.title());
        }
    }
    let rule = "=".repeat(80);
    for (text, users) in texts.values() {
        notices += &format!("\n{rule}\n{}\n{rule}\n\n{}\n", users.join("\n"), text.trim_matches('\n'));
    }
    Ok(notices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_notices_cover_the_library_and_no_more() {
        let notices = text(super::super::platform::LINUX.targets).unwrap();
        let entry = notices.split("\ngodot-core ").nth(1).unwrap().lines().take(4).collect::<Vec<_>>().join("\n");
        assert!(
            entry.contains("(MPL-2.0)") && entry.contains("godot-rust/gdext") && entry.contains("Source Code Form")
        );
        // A standard text, a crate's own, and that of the C code in one.
        for part in ["Mozilla Public License Version 2.0", "Andrew Gallant", "For Zstandard software"] {
            assert!(notices.contains(part), "{part}");
        }
        for absent in ["proptest", "clap", "hammerite-map", "windows-sys"] {
            assert!(!notices.contains(&format!("\n{absent} ")), "{absent}");
        }
    }

    #[test]
    fn a_licence_that_a_game_could_not_ship_is_refused() {
        let entry = |license: &str| Package { license: Some(license.into()), ..Package::default() }.entry();
        assert_eq!(entry("GPL-3.0-only OR MIT").unwrap(), " (MIT)\n");
        assert!(entry("GPL-3.0-only AND MIT").is_err());
    }
}
