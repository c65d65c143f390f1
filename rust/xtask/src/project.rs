//! Godot projects: importing one, and making one for a single run.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::godot::{Godot, log};
use crate::{files, package, process, repo};

pub const SETTINGS_FILE: &str = "project.godot";
pub const DEMO_FOLDER: &str = "godot-project";
pub const EDITOR_LIMIT: Duration = Duration::from_secs(600);

/// A project in the system's temporary folder, removed when dropped.
pub struct Scratch {
    folder: TempDir,
}

impl Scratch {
    pub fn new() -> Result<Scratch> {
        let scratch = Scratch { folder: TempDir::with_prefix("hammerite-")? };
        files::write(&scratch.project().join(SETTINGS_FILE), "config_version=5\n")?;
        Ok(scratch)
    }

    pub fn project(&self) -> PathBuf {
        self.beside("project")
    }

    /// Returns a path outside the project that is removed with it.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn unzip(&self, zip: &Path) -> Result<()> {
        let extract = || Ok::<_, anyhow::Error>(zip::ZipArchive::new(File::open(zip)?)?.extract(self.project())?);
        extract().with_context(|| format!("cannot unzip {}", zip.display()))
    }

    /// Copies the demo's files to the paths that they have in its own project.
    pub fn add_demo(&self) -> Result<()> {
        files::copy_folder(&repo::root().join(DEMO_FOLDER), &self.project(), &["addons", SETTINGS_FILE])
    }

    /// Appends to the project's settings; a later value wins.
    pub fn add_settings(&self, settings: &str) -> Result<()> {
        let path = self.project().join(SETTINGS_FILE);
        files::write(&path, &format!("{}\n{settings}\n", fs::read_to_string(&path)?))
    }

    /// Makes Godot run one physics step per frame without waiting, and keeps it out of the user's own Godot folders.
    pub fn confine(&self, command: &mut Command) {
        for variable in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA"] {
            command.env(variable, self.beside("home"));
        }
        command.envs(cfg!(target_os = "macos").then(|| ("HOME", self.beside("home"))));
        // Under `RUST_BACKTRACE`, a debug gdext would walk the stack each time that an object is bound.
        command.env("RUST_LIB_BACKTRACE", "0");
        command.env("GODOT_SILENCE_ROOT_WARNING", "1").args(["--no-header", "--fixed-fps", "60"]);
    }

    /// Returns a command that runs `program` headless.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        self.confine(command.arg("--headless"));
        command
    }

    pub fn editor(&self, godot: &Godot) -> Command {
        let mut command = self.command(&godot.editor);
        command.arg("--path").arg(self.project());
        command
    }

    /// Returns a command that runs a script from outside the project.
    pub fn script(&self, godot: &Godot, source: &str) -> Result<Command> {
        let path = self.beside("script.gd");
        files::write(&path, source)?;
        let mut command = self.editor(godot);
        command.arg("--script").arg(path);
        Ok(command)
    }

    pub fn import(&self, godot: &Godot) -> Result<()> {
        import(self.editor(godot), &self.project())
    }
}

/// Imports `project` with a command that opens it, and fails on any error in the log.
pub fn import(mut editor: Command, project: &Path) -> Result<()> {
    // Godot aborts on exit if it first meets an extension in the middle of an import.
    let extension = format!("{}/hammerite.gdextension", package::FOLDER);
    if project.join(&extension).exists() {
        files::write(&project.join(".godot/extension_list.cfg"), &format!("res://{extension}\n"))?;
    }
    editor.arg("--import");
    run_cleanly(editor).context("cannot import the project")
}

/// Runs the editor, and shows its log only if something went wrong.
pub fn run_cleanly(editor: Command) -> Result<()> {
    let (ending, lines) = process::collect(editor, EDITOR_LIMIT)?;
    ensure!(ending.is_success(), "Godot {ending}:\n{}", lines.join("\n"));
    let faults = log::faults(&lines);
    ensure!(faults.is_empty(), "Godot reported:\n{}", faults.join("\n"));
    Ok(())
}
