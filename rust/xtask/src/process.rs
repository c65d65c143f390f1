//! Running other programs.

use std::fmt;
use std::io::{self, BufRead, BufReader};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait_timeout::ChildExt;

/// How a watched program ended.
#[derive(Clone, Copy, Debug)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut(Duration),
}

impl Ending {
    pub fn is_success(self) -> bool {
        matches!(self, Ending::Exited(status) if status.success())
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Ending::Exited(status) => write!(formatter, "ended with {status}"),
            Ending::TimedOut(limit) => write!(formatter, "was stopped after {} s", limit.as_secs()),
        }
    }
}

/// Runs a program that must succeed, and returns its standard output. Its error stream goes to ours.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "{program} ended with {}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Calls `on_line` for each line of both streams, in the order written. The program is killed at the time limit.
pub fn watch(mut command: Command, limit: Duration, mut on_line: impl FnMut(&str)) -> Result<Ending> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = command.spawn().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    // The command holds the pipe's writing ends, which would keep the reader waiting.
    drop(command);

    let (sender, lines) = mpsc::sync_channel(1024);
    thread::spawn(move || {
        BufReader::new(reader).split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let started = Instant::now();
    let left = || limit.saturating_sub(started.elapsed());
    while !left().is_zero()
        && let Ok(line) = lines.recv_timeout(left())
    {
        on_line(String::from_utf8_lossy(&line).trim_end_matches('\r'));
    }
    if let Some(status) = child.wait_timeout(left())? {
        return Ok(Ending::Exited(status));
    }
    child.kill()?;
    child.wait()?;
    Ok(Ending::TimedOut(limit))
}

/// Like [`watch`], but returns the lines.
pub fn collect(command: Command, limit: Duration) -> Result<(Ending, Vec<String>)> {
    let mut lines = Vec::new();
    let ending = watch(command, limit, |line| lines.push(line.to_owned()))?;
    Ok((ending, lines))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str, limit: Duration) -> (Ending, Vec<String>) {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        collect(command, limit).unwrap()
    }

    #[test]
    fn both_streams_arrive_in_order() {
        let (ending, lines) = shell("echo a; echo b >&2; echo c; exit 3", Duration::from_secs(60));
        assert_eq!(lines, ["a", "b", "c"]);
        assert!(matches!(ending, Ending::Exited(status) if status.code() == Some(3)));
    }

    #[test]
    fn the_limit_stops_a_silent_program_and_a_noisy_one() {
        for script in ["exec sleep 60", "exec yes"] {
            assert!(matches!(shell(script, Duration::from_millis(100)).0, Ending::TimedOut(_)), "{script}");
        }
    }
}
