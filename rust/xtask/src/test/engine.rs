//! The tests that run inside Godot, in a project made for the run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use tempfile::TempDir;

use super::judge::Judge;
use super::{Pass, Suite, Tally, export, godot_editor, render, sharing};
use crate::godot::Godot;
use crate::package::{Addon, Profile};
use crate::project::{SETTINGS_FILE, Scratch};
use crate::{files, process, repo};

const LIMIT: Duration = Duration::from_secs(15 * 60);

/// The name that `scripts/empty_project.gd` reports.
const EMPTY_PROJECT_TEST: &str = "the_package_builds_a_map_in_an_empty_project";

/// The tests that go through a whole game's use of the addon, and open the files that another machine has saved.
const PLATFORM_TESTS: [&str; 2] = ["test_platform::", "data/test_version_"];

/// A release template runs only a main scene, not `--script`.
const RUNNER_SCENE: &str = r#"[gd_scene format=3]

[ext_resource type="Script" path="res://tests/runner.gd" id="1"]

[node name="Runner" type="Node"]
script = ExtResource("1")
"#;

/// As in `tests/runner.gd`.
const SPACE_CLASS_VARIABLE: &str = "HAMMERITE_SPACE_CLASS";

/// Godot falls back to its default engine without a word, so the runner checks which one it got.
struct Physics {
    setting: &'static str,
    /// The class of `World3D.direct_space_state` under this engine.
    space_class: &'static str,
}

const GODOT_PHYSICS: Physics = Physics { setting: "GodotPhysics3D", space_class: "GodotPhysicsDirectSpaceState3D" };
const JOLT: Physics = Physics { setting: "Jolt Physics", space_class: "JoltPhysicsDirectSpaceState3D" };

/// Godot, and the addon's zip. Every pass unzips that into a project of its own, as a user does.
pub struct Engine {
    godot: Godot,
    pub zip: PathBuf,
    _folder: TempDir,
}

impl Engine {
    /// With no `zip`, it builds one.
    pub fn prepare(profile: Profile, zip: Option<&Path>) -> Result<Engine> {
        let (godot, folder) = (Godot::find()?, TempDir::with_prefix("hammerite-")?);
        let zip = match zip {
            Some(zip) => repo::existing(zip)?,
            None => Addon::build(profile)?.package_into(folder.path())?,
        };
        println!("Godot {}", godot.version);
        Ok(Engine { godot, zip, _folder: folder })
    }

    pub fn run(&self, suite: &Suite, pass: Pass) -> Result<Tally> {
        if !has_tests(pass, suite.filter.as_deref())? {
            return Ok(Tally::default());
        }
        let scratch = Scratch::new()?;
        scratch.unzip(&self.zip)?;
        let mut command = match pass {
            Pass::GodotEditor => godot_editor::command(&scratch, &self.godot)?,
            Pass::EmptyProject => {
                scratch.import(&self.godot)?;
                scratch.script(&self.godot, include_str!("../../scripts/empty_project.gd"))?
            }
            _ => self.game_command(&scratch, pass)?,
        };
        command.envs(suite.corpus.iter().map(|corpus| (repo::CORPUS_VARIABLE, corpus)));
        match (&suite.filter, pass) {
            // Emulation is too slow for all of the tests.
            (None, Pass::Arm64) => command.arg("--").args(PLATFORM_TESTS),
            (filter, _) => command.arg("--").args(filter),
        };
        command.args(sharing::left_out(pass, &suite.passes).iter().map(|part| format!("!{part}")));
        let mut judge = Judge::new(|report: &str| {
            pass.print(report);
            if report.starts_with("FAILED") {
                _ = suite.failures.send((pass, report.to_owned()));
            }
        });
        let ending = process::watch(command, LIMIT, |line| judge.read(line))?;
        Ok(judge.finish((!ending.is_success()).then(|| format!("Godot {ending}"))))
    }

    fn game_command(&self, scratch: &Scratch, pass: Pass) -> Result<Command> {
        let (godot, physics) = (&self.godot, if pass == Pass::Game { GODOT_PHYSICS } else { JOLT });
        add_tests(scratch)?;
        scratch.add_settings(&format!("[physics]\n3d/physics_engine={:?}", physics.setting))?;
        scratch.import(godot)?;
        let mut command = match (pass, render::renderer(pass), godot.release_template()?) {
            (_, Some(renderer), _) => render::command(scratch, godot, pass, renderer),
            (Pass::Arm64, ..) => export::for_arm64(godot, scratch)?,
            (Pass::Export, _, Some(template)) => export::for_x86_64(godot, scratch, &template)?,
            (Pass::Export, _, None) => {
                pass.print("runs in the editor build: install the release template, or set GODOT_TEMPLATE");
                scratch.editor(godot)
            }
            _ => scratch.editor(godot),
        };
        command.env(SPACE_CLASS_VARIABLE, physics.space_class);
        Ok(command)
    }
}

/// Starting a renderer or the editor takes seconds, which a filter that keeps none of their tests should not cost.
fn has_tests(pass: Pass, filter: Option<&str>) -> Result<bool> {
    let Some(filter) = filter else { return Ok(true) };
    match pass {
        Pass::EmptyProject => Ok(EMPTY_PROJECT_TEST.contains(filter)),
        Pass::GodotEditor => matches_test_in(godot_editor::FOLDER, filter),
        _ if render::renderer(pass).is_some() => matches_test_in(render::FOLDER, filter),
        _ => Ok(true),
    }
}

fn matches_test_in(folder: &str, filter: &str) -> Result<bool> {
    for entry in fs::read_dir(repo::root().join("tests").join(folder))? {
        let path = entry?.path();
        let Some(file) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".gd")) else { continue };
        let text = fs::read_to_string(&path)?;
        let mut methods = text.lines().filter_map(|line| line.strip_prefix("func test_")?.split('(').next());
        if methods.any(|method| format!("{folder}/{file}::test_{method}").contains(filter)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn add_tests(scratch: &Scratch) -> Result<()> {
    let (root, project) = (repo::root(), scratch.project());
    scratch.add_demo()?;
    files::copy_folder(&root.join("tests"), &project.join("tests"), &[SETTINGS_FILE, godot_editor::FOLDER])?;
    if root.join("docs").is_dir() {
        files::copy_folder(&root.join("docs"), &project.join("docs"), &[])?;
    }
    files::copy(&root.join("tests").join(SETTINGS_FILE), &project.join(SETTINGS_FILE))?;
    files::write(&project.join("runner.tscn"), RUNNER_SCENE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_is_matched_against_files_and_methods() {
        for filter in [None, Some("render/"), Some("test_sunlight::test_")] {
            assert!(has_tests(Pass::Mobile, filter).unwrap(), "{filter:?}");
        }
        assert!(!has_tests(Pass::Mobile, Some("test_document")).unwrap());
    }
}
