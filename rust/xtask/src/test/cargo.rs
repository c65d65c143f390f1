//! The tests of the crates that need no engine.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Pass, Suite, Tally};
use crate::{process, repo};

const LIMIT: Duration = Duration::from_secs(20 * 60);

/// Building the debug library in the same run keeps both cores busy while gdext compiles.
pub fn build(with_library: bool) -> Result<()> {
    let mut command = repo::cargo("build");
    command.args(["--workspace", "--tests"]).args(with_library.then_some("--lib"));
    process::output(&mut command).map(drop).context("cannot build the tests")
}

pub fn run(suite: &Suite) -> Result<Tally> {
    let mut command = repo::cargo("test");
    command.arg("--workspace");
    run_tests(suite, Pass::Rust, command)
}

/// `command` is a `cargo test` that has chosen its packages.
pub fn run_tests(suite: &Suite, pass: Pass, mut command: Command) -> Result<Tally> {
    command.args(["--tests", "--no-fail-fast", "--", "--quiet"]).args(&suite.filter);
    // The only ignored tests are those that need the corpus. Without one, they are counted as skipped.
    if let Some(corpus) = &suite.corpus {
        command.arg("--include-ignored").env(repo::CORPUS_VARIABLE, corpus);
    }
    let mut tally = Tally::default();
    let ending = process::watch(command, LIMIT, |line| {
        pass.print(line);
        tally += parse_result(line).unwrap_or_default();
    })?;
    if !ending.is_success() && tally.failed == 0 {
        pass.print(&format!("FAILED: cargo test {ending}"));
        tally.failed = 1;
    }
    Ok(tally)
}

fn parse_result(line: &str) -> Option<Tally> {
    let counts = line.strip_prefix("test result: ")?.split_once(". ")?.1;
    let count = |word| counts.split("; ").find_map(|part| part.strip_suffix(word)?.trim().parse().ok());
    Some(Tally { passed: count("passed")?, failed: count("failed")?, skipped: count("ignored")? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_line_gives_its_counts() {
        let line = "test result: FAILED. 12 passed; 2 failed; 1 ignored; 0 measured; 4 filtered out; finished in 0.1s";
        assert_eq!(parse_result(line), Some(Tally { passed: 12, failed: 2, skipped: 1 }));
        assert_eq!(parse_result("running 15 tests"), None);
    }
}
