//! The page in the zip that says what it needs.

use std::fs;

use anyhow::{Context, Result};

use super::library::Library;
use super::{FOLDER, notices};
use crate::repo;

/// The one that Godot itself enforces.
fn oldest_godot() -> Result<String> {
    let extension = fs::read_to_string(repo::root().join(FOLDER).join("hammerite.gdextension"))?;
    let version = extension.lines().find_map(|line| line.strip_prefix("compatibility_minimum")?.split('"').nth(1));
    Ok(version.context("hammerite.gdextension has no compatibility_minimum")?.to_owned())
}

pub fn text(libraries: &[Library]) -> Result<String> {
    let row =
        |Library { platform, needs, .. }: &Library| format!("| {} | {needs} | {} |\n", platform.name, platform.tested);
    Ok(format!(
        "# Hammerite {version}

Brush-based levels for Godot: `.map` and `.vmf` files as meshes, collision and entities.

Unzip it into a project, so that this folder is `res://{FOLDER}`. There is no plugin to enable. Add a
`HammeriteMap3D` to a scene and give it a map. Every class is in Godot's own help.

It needs Godot {godot} or later. This copy runs, and exports games, only for:

| Platform | Needs | Tested |
| --- | --- | --- |
{rows}
Hammerite's licence is in `LICENSE`, and those of the code in its library are in `{notices}`.
A game that ships the library has to ship both, so an export puts them beside it, in `hammerite-licenses`.
",
        version = env!("CARGO_PKG_VERSION"),
        godot = oldest_godot()?,
        rows = libraries.iter().map(row).collect::<String>(),
        notices = notices::FILE,
    ))
}
