//! A project to be measured, with the scripts of `bench/` in it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::FOLDER;
use crate::godot::{Godot, log};
use crate::package::{Addon, Profile};
use crate::project::{DEMO_FOLDER, EDITOR_LIMIT, SETTINGS_FILE, Scratch};
use crate::{files, process, repo};

/// This must match `bench/benchmark.gd`.
const MARKER: &str = "@@bench ";
const TIMEOUT: Duration = Duration::from_secs(10 * 60);

/// Both projects get these settings, whatever the peer's project says.
const SETTINGS: &str = "[physics]\n3d/physics_engine=\"GodotPhysics3D\"";

/// One call of `report()`. A misspelt target is refused, not ignored.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figure {
    pub label: String,
    pub value: f64,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
}

pub struct Subject<'a> {
    godot: &'a Godot,
    scratch: Scratch,
    corpus: Option<PathBuf>,
    /// Whether an error in the log fails the run. That is so for Hammerite, but not for a peer.
    fails_on_errors: bool,
}

impl<'a> Subject<'a> {
    pub fn hammerite(godot: &'a Godot, corpus: Option<PathBuf>) -> Result<Self> {
        let subject = Subject { godot, scratch: Scratch::new()?, corpus, fails_on_errors: true };
        Addon::build(Profile::Release)?.install(&subject.scratch.project())?;
        // The demo's scripts stay out, as a first load would compile them.
        let level = repo::root().join(DEMO_FOLDER).join("level");
        files::copy_folder(&level, &subject.scratch.project().join("level"), &["textures"])?;
        subject.scratch.import(godot)?;
        subject.add_scripts()
    }

    /// Works on a copy, since func_godot writes materials into its project.
    pub fn peer(godot: &'a Godot, project: &Path) -> Result<Self> {
        ensure!(project.join(SETTINGS_FILE).is_file(), "{} has no {SETTINGS_FILE}", project.display());
        let subject = Subject { godot, scratch: Scratch::new()?, corpus: None, fails_on_errors: false };
        files::copy_folder(project, &subject.scratch.project(), &[])?;
        let mut import = subject.scratch.editor(godot);
        import.arg("--import");
        let (ending, lines) = process::collect(import, EDITOR_LIMIT)?;
        ensure!(ending.is_success(), "the import of {} {ending}:\n{}", project.display(), lines.join("\n"));
        subject.add_scripts()
    }

    /// Call this after the import, because each side's scripts name classes that the other side lacks.
    fn add_scripts(self) -> Result<Self> {
        files::copy_folder(&repo::root().join(FOLDER), &self.scratch.project().join(FOLDER), &[])?;
        self.scratch.add_settings(SETTINGS)?;
        Ok(self)
    }

    /// Runs `bench/<script>` in a new Godot process, and returns the figures that it reports.
    pub fn sample(&self, script: &str, arguments: &[String]) -> Result<Vec<Figure>> {
        let mut command = self.scratch.editor(self.godot);
        command.envs(self.corpus.iter().map(|corpus| (repo::CORPUS_VARIABLE, corpus)));
        command.arg("--script").arg(format!("res://{FOLDER}/{script}")).arg("--").args(arguments);
        let (ending, lines) = process::collect(command, TIMEOUT)?;
        let faults = log::faults(&lines);
        let reports: Vec<_> = lines.iter().filter_map(|line| line.strip_prefix(MARKER)).collect();
        ensure!(
            ending.is_success() && !reports.is_empty() && (faults.is_empty() || !self.fails_on_errors),
            "{script} {} reported {} figures, and {ending}:\n{}",
            arguments.join(" "),
            reports.len(),
            faults.join("\n")
        );
        let parse = |report| serde_json::from_str(report).with_context(|| format!("{script} reported {report}"));
        reports.into_iter().map(parse).collect()
    }
}
