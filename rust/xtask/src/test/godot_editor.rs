//! The in-engine tests that run inside the Godot editor, as it opens a project for the first time.

use std::process::Command;

use anyhow::Result;

use crate::godot::Godot;
use crate::project::Scratch;
use crate::{files, repo};

pub const FOLDER: &str = "godot_editor";

/// As in `tests/godot_editor/export_case.gd`.
const TEMPLATE_VARIABLE: &str = "HAMMERITE_TEMPLATE";

const PLUGIN: &str = r#"[plugin]
name="Tests"
description=""
author=""
version=""
script="../../tests/godot_editor/plugin.gd"
"#;

/// `scratch` must hold the addon. The one plugin that is enabled is the tests' runner.
pub fn command(scratch: &Scratch, godot: &Godot) -> Result<Command> {
    let (from, project) = (repo::root().join("tests"), scratch.project());
    for file in ["runner.gd", "test_case.gd", "map_case.gd", "other_games.gd"] {
        files::copy(&from.join(file), &project.join("tests").join(file))?;
    }
    for folder in [FOLDER, "packed", "func_godot/stand_in"] {
        files::copy_folder(&from.join(folder), &project.join("tests").join(folder), &["test_packed.gd"])?;
    }
    files::write(&project.join("addons/tests/plugin.cfg"), PLUGIN)?;
    scratch.add_settings("[editor_plugins]\nenabled=PackedStringArray(\"res://addons/tests/plugin.cfg\")")?;
    let mut command = scratch.editor(godot);
    command.arg("--editor").envs(godot.release_template()?.map(|template| (TEMPLATE_VARIABLE, template)));
    Ok(command)
}
