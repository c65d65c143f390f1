//! Exporting the tests as a game, because the release template frees and checks less gently than the editor.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::files;
use crate::godot::{self, Godot};
use crate::project::{self, Scratch};

/// Returns the command that runs the game.
pub fn for_x86_64(godot: &Godot, scratch: &Scratch, template: &Path) -> Result<Command> {
    let mut command = scratch.command(&export(godot, scratch, template, "x86_64")?);
    command.current_dir(scratch.beside("game"));
    Ok(command)
}

/// Returns the command that runs the game under QEMU.
pub fn for_arm64(godot: &Godot, scratch: &Scratch) -> Result<Command> {
    let qemu = which::which("qemu-aarch64").ok().context("QEMU is needed; on Debian, install the package qemu-user")?;
    let (template, root) = godot::arm64_template()?;
    let mut command = Command::new(qemu);
    command.arg("-L").arg(root).arg(export(godot, scratch, &template, "arm64")?).arg("--headless");
    scratch.confine(command.current_dir(scratch.beside("game")));
    Ok(command)
}

/// Returns the game's path.
fn export(godot: &Godot, scratch: &Scratch, template: &Path, architecture: &str) -> Result<PathBuf> {
    // Scripts stay text, so that the runner finds them by name. The filters are Godot's defaults.
    let preset = format!(
        r#"[preset.0]
name="Tests"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
script_export_mode=0

[preset.0.options]
custom_template/release={:?}
binary_format/architecture="{architecture}"
"#,
        files::with_slashes(template)
    );
    files::write(&scratch.project().join("export_presets.cfg"), &preset)?;
    let game = scratch.beside(&format!("game/tests.{architecture}"));
    files::make_parent(&game)?;
    let mut editor = scratch.editor(godot);
    editor.args(["--export-release", "Tests"]).arg(&game);
    project::run_cleanly(editor).context("cannot export the tests")?;
    // Some tests read the manual, which is no resource. A game looks in its working folder for what is not packed.
    files::copy_folder(&scratch.project().join("docs"), &scratch.beside("game/docs"), &[])?;
    Ok(game)
}
