//! Exporting the tests as a game, because the release template frees and checks less gently than the editor.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;
use crate::godot::Godot;
use crate::project::{self, Scratch};

/// Answers with the game's program.
pub fn export(godot: &Godot, scratch: &Scratch, template: &Path) -> Result<PathBuf> {
    // Scripts stay text, so that the runner finds them by name; the filter takes in maps and manual pages.
    let preset = format!(
        r#"[preset.0]
name="Tests"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter="*"
exclude_filter="addons/hammerite/bin/*"
script_export_mode=0

[preset.0.options]
custom_template/release={:?}
binary_format/architecture="x86_64"
"#,
        files::with_slashes(template)
    );
    files::write(&scratch.project().join("export_presets.cfg"), &preset)?;
    let game = scratch.beside("game/tests.x86_64");
    files::make_parent(&game)?;
    let mut editor = scratch.editor(godot);
    editor.args(["--export-release", "Tests"]).arg(&game);
    project::run_cleanly(editor).context("cannot export the tests")?;
    Ok(game)
}
