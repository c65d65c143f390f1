//! `cargo xtask check-scripts`: Godot's own compiler, with untyped declarations as errors.

use anyhow::{Result, ensure};

use crate::godot::{Godot, log};
use crate::package::{self, Addon, Profile};
use crate::project::{EDITOR_LIMIT, Scratch};
use crate::{files, process};

/// Godot spares addons by default: up to 4.5 through `exclude_addons`, since then through `directory_rules`.
const STRICT: &str = r#"[debug]
gdscript/warnings/untyped_declaration=2
gdscript/warnings/exclude_addons=false
gdscript/warnings/directory_rules={"res://addons": 1}"#;

#[derive(clap::Args)]
pub struct Options {
    /// Check against the debug library, which builds sooner
    #[arg(long)]
    debug: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let godot = Godot::find()?;
    let scratch = Scratch::new()?;
    Addon::build(Profile::from_flag(options.debug))?.install(&scratch.project())?;
    scratch.add_demo()?;
    scratch.import(&godot)?;
    scratch.add_settings(STRICT)?;

    let mut scripts: Vec<_> =
        files::list(&scratch.project(), &[])?.iter().map(|path| files::with_slashes(path)).collect();
    scripts.retain(|path| path.ends_with(".gd"));
    ensure!(!scripts.is_empty(), "there is no script to check");
    let faults = compile(&godot, &scratch, &scripts)?;
    ensure!(faults.is_empty(), "Godot refuses some scripts:\n{}", faults.join("\n"));

    // The settings have been renamed before, and an unknown one is ignored in silence.
    let untyped = format!("{}/untyped.gd", package::FOLDER);
    files::write(&scratch.project().join(&untyped), "extends Node\n\nvar speed = 1\n")?;
    let refused = compile(&godot, &scratch, &[untyped])?.iter().any(|fault| fault.contains("no static type"));
    ensure!(refused, "Godot {} accepts an untyped declaration, so this check proves nothing", godot.version);

    println!("{} scripts compile, with every declaration typed", scripts.len());
    Ok(())
}

fn compile(godot: &Godot, scratch: &Scratch, scripts: &[String]) -> Result<Vec<String>> {
    let mut command = scratch.script(godot, include_str!("../scripts/compile_all.gd"))?;
    command.arg("--").args(scripts.iter().map(|path| format!("res://{path}")));
    let (ending, lines) = process::collect(command, EDITOR_LIMIT)?;
    let finished = ending.is_success() && lines.iter().any(|line| line == "compiled");
    ensure!(finished, "Godot {ending} before it compiled every script:\n{}", lines.join("\n"));
    Ok(log::faults(&lines))
}
