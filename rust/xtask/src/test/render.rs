//! The in-engine tests that look at pixels. They run once in each of Godot's renderers.

use std::process::Command;

use super::Pass;
use crate::godot::{self, Godot};
use crate::project::Scratch;

pub const FOLDER: &str = "render";

/// As in `tests/runner.gd`.
const RENDERER_VARIABLE: &str = "HAMMERITE_RENDERER";

/// Godot's name for the pass's renderer. `None` for a pass that runs headless.
pub fn renderer(pass: Pass) -> Option<&'static str> {
    match pass {
        Pass::Compatibility => Some("gl_compatibility"),
        Pass::Mobile => Some("mobile"),
        Pass::ForwardPlus => Some("forward_plus"),
        _ => None,
    }
}

pub fn can_draw() -> bool {
    which::which("xvfb-run").is_ok() || godot::has_display()
}

/// It runs under Xvfb if that is installed, so that no window opens.
pub fn command(scratch: &Scratch, godot: &Godot, pass: Pass, renderer: &str) -> Command {
    let mut command = match which::which("xvfb-run") {
        Ok(xvfb) => {
            // Two passes that start together would otherwise take the same free display.
            let first_display = 100 + 20 * pass as u32;
            let mut command = Command::new(xvfb);
            command.arg(format!("--server-num={first_display}")).arg("--auto-servernum").arg(&godot.editor);
            command
        }
        Err(_) => Command::new(&godot.editor),
    };
    scratch.confine(&mut command);
    command.env(RENDERER_VARIABLE, renderer).arg("--path").arg(scratch.project());
    command.args(["--audio-driver", "Dummy", "--resolution", "64x64", "--rendering-method", renderer]);
    command
}
