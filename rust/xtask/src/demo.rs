//! `cargo xtask demo`.

use std::path::{self, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::godot::{Godot, has_display, log};
use crate::package::{Addon, Profile};
use crate::{files, process, project, repo};

/// The time limit for a run that nobody is playing.
const UNATTENDED_TIMEOUT: Duration = Duration::from_secs(10 * 60);
const PLAYING_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

#[derive(clap::Args)]
pub struct Options {
    /// A .map or .vmf file [default: the demo's own level]
    map: Option<PathBuf>,
    /// A folder of images or WADs; may be repeated
    #[arg(long, value_name = "DIR")]
    textures: Vec<PathBuf>,
    /// Drop the faces that no entity can reach; if the map leaks, draw the way out in red
    #[arg(long)]
    unreachable: bool,
    /// Do not bake the light; a map of your own then gets daylight and the headlamp
    #[arg(long)]
    no_bake: bool,
    /// Save the view as a PNG file, and exit
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Start flying with the eye here, in map units and axes
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<3>)]
    position: Option<String>,
    /// Look this way, in degrees as a map's `angles` key has them: positive pitch is down
    #[arg(long, value_name = "PITCH,YAW", allow_hyphen_values = true, value_parser = numbers::<2>)]
    angles: Option<String>,
    /// Let other players join
    #[arg(long, conflicts_with = "join")]
    host: bool,
    /// Join the game of the host at this address
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "127.0.0.1")]
    join: Option<String>,
    /// The UDP port of the host [default: 27650]
    #[arg(long)]
    port: Option<u16>,
    /// Use the debug library, which builds sooner
    #[arg(long)]
    debug: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let arguments = game_arguments(options)?;
    let display = has_display();
    ensure!(display || options.screenshot.is_none(), "a screenshot needs a display; `xvfb-run -a` makes one");

    let godot = Godot::find()?;
    let folder = repo::root().join(project::DEMO_FOLDER);
    Addon::build(Profile::from_flag(options.debug))?.install(&folder)?;
    let open = |headless: bool| {
        let mut command = Command::new(&godot.editor);
        command.arg("--path").arg(&folder).args(headless.then_some("--headless"));
        command
    };
    project::import(open(true), &folder)?;

    let playing = (display || options.host || options.join.is_some()) && options.screenshot.is_none();
    let mut command = open(!display);
    if !playing {
        command.args(["--audio-driver", "Dummy", "--fixed-fps", "60"]);
    }
    command.arg("--").args(arguments);
    let mut faults = 0;
    let ending = process::watch(command, if playing { PLAYING_TIMEOUT } else { UNATTENDED_TIMEOUT }, |line| {
        println!("{line}");
        faults += usize::from(log::fault(line).is_some());
    })?;
    ensure!(ending.is_success(), "the demo {ending}");
    // A player's machine may log errors of its own, such as having no sound card.
    ensure!(playing || faults == 0, "Godot reported errors");
    Ok(())
}

/// Returns the arguments that `godot-project/options.gd` reads.
fn game_arguments(options: &Options) -> Result<Vec<String>> {
    let mut arguments = Vec::new();
    if let Some(map) = &options.map {
        arguments.push(format!("--map={}", files::with_slashes(&repo::existing(map)?)));
    }
    for folder in &options.textures {
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
        arguments.push(format!("--textures={}", files::with_slashes(&repo::existing(folder)?)));
    }
    arguments.extend(options.unreachable.then(|| "--unreachable".to_owned()));
    arguments.extend(options.no_bake.then(|| "--no-bake".to_owned()));
    arguments.extend(options.host.then(|| "--host".to_owned()));
    arguments.extend(options.join.iter().map(|address| format!("--join={address}")));
    arguments.extend(options.port.map(|port| format!("--port={port}")));
    if let Some(file) = &options.screenshot {
        arguments.push(format!("--screenshot={}", files::with_slashes(&path::absolute(file)?)));
    }
    // Godot would take `--position` as the window's position.
    arguments.extend(options.position.iter().map(|position| format!("--eye={position}")));
    arguments.extend(options.angles.iter().map(|angles| format!("--angles={angles}")));
    Ok(arguments)
}

fn numbers<const COUNT: usize>(text: &str) -> Result<String> {
    let parts: Vec<_> = text.split([',', ' ']).filter(|part| !part.is_empty()).collect();
    let finite = parts.iter().all(|part| part.parse().is_ok_and(f64::is_finite));
    ensure!(parts.len() == COUNT && finite, "expected {COUNT} numbers, separated by commas");
    Ok(parts.join(","))
}
