//! `cargo xtask test`.

mod cargo;
mod engine;
mod export;
mod godot_editor;
mod judge;
mod render;
mod sharing;
mod tally;
mod wine;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender};
use std::time::Instant;

use anyhow::Result;
use clap::ValueEnum;
use rayon::prelude::*;

use self::engine::Engine;
use self::tally::Tally;
use crate::package::Profile;
use crate::repo;

#[derive(clap::Args)]
pub struct Options {
    /// Run only the tests whose name contains this; an in-engine test is named `file::method`
    filter: Option<String>,
    /// Run this pass in place of the usual ones; it can be given more than once
    #[arg(long = "pass", value_name = "PASS")]
    passes: Vec<Pass>,
    /// Run every pass but those of other platforms
    #[arg(long, conflicts_with = "passes")]
    all: bool,
    /// Test the release library, which takes several minutes longer to build
    #[arg(long)]
    release: bool,
    /// Test this zip in place of building one
    #[arg(long, value_name = "FILE", conflicts_with = "release")]
    zip: Option<PathBuf>,
}

/// One run of some of the tests. The longest come first, so that the cores stay busy to the end.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Pass {
    /// The in-engine tests, in the editor build with Godot Physics
    Game,
    /// The in-engine tests, exported with the release template and Jolt
    Export,
    /// tests/render, in the Forward+ renderer
    ForwardPlus,
    /// tests/render, in the Mobile renderer
    Mobile,
    /// tests/render, in the Compatibility renderer
    Compatibility,
    /// tests/godot_editor, inside the Godot editor
    GodotEditor,
    /// The tests of the crates that need no engine
    Rust,
    /// One map, built in a project that holds nothing but the addon
    EmptyProject,
    /// Some of the in-engine tests, exported for Linux on arm64 and run under QEMU; it needs a --zip of all platforms
    Arm64,
    /// The Rust tests built for Windows, and the loading of the DLL, under Wine; it needs a --zip of all platforms
    Wine,
}

const USUAL_PASSES: [Pass; 5] = [Pass::Game, Pass::Compatibility, Pass::GodotEditor, Pass::Rust, Pass::EmptyProject];

impl Options {
    fn passes(&self) -> &[Pass] {
        match &self.passes[..] {
            [] if self.all => &Pass::value_variants()[..Pass::Arm64 as usize],
            [] => &USUAL_PASSES,
            chosen => chosen,
        }
    }
}

impl Pass {
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// Passes run side by side, so each line says which it is from.
    fn print(self, text: &str) {
        println!("[{}] {text}", self.name());
    }
}

/// What every pass is given.
struct Suite {
    filter: Option<String>,
    passes: Vec<Pass>,
    corpus: Option<PathBuf>,
    /// `None` if only the Rust tests are run.
    engine: Option<Engine>,
    /// Takes the reports of the in-engine tests that fail. They are repeated at the end, where a long log is read.
    failures: Sender<(Pass, String)>,
}

impl Suite {
    /// A pass that cannot start counts as a failure, so that the closing line tells the truth.
    fn run(&self, pass: Pass) -> Tally {
        let began = Instant::now();
        let outcome = match (pass, &self.engine) {
            (Pass::Rust, _) | (_, None) => cargo::run(self),
            (Pass::Wine, Some(engine)) => wine::run(self, &engine.zip),
            (_, Some(engine)) => engine.run(self, pass),
        };
        let tally = outcome.unwrap_or_else(|error| {
            pass.print(&format!("FAILED: {error:#}"));
            Tally { failed: 1, ..Tally::default() }
        });
        pass.print(&format!("took {} s", began.elapsed().as_secs()));
        tally
    }
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let (mut passes, corpus, profile) =
        (options.passes().to_vec(), repo::corpus()?, Profile::from_flag(!options.release));
    if !render::can_draw() {
        for pass in passes.extract_if(.., |pass| render::renderer(*pass).is_some()) {
            pass.print("is left out: there is no display, and no xvfb-run");
        }
    }
    let needs_engine = passes.iter().any(|&pass| pass != Pass::Rust);
    if passes.contains(&Pass::Rust) {
        cargo::build(needs_engine && profile == Profile::Debug && options.zip.is_none())?;
    }
    let engine = needs_engine.then(|| Engine::prepare(profile, options.zip.as_deref())).transpose()?;
    let (failures, failure_reports) = mpsc::channel();
    let suite = Suite { filter: options.filter.clone(), passes: passes.clone(), corpus, engine, failures };
    let mut results: Vec<_> = passes.iter().par_bridge().map(|&pass| (pass, suite.run(pass))).collect();
    results.sort_by_key(|&(pass, _)| pass as u8);

    println!();
    for (pass, report) in failure_reports.try_iter() {
        pass.print(&report);
    }
    let mut total = Tally::default();
    for (pass, tally) in &results {
        println!("{}: {tally}", pass.name());
        total += *tally;
    }
    if let Some(name) = find_empty_pass(&results, suite.filter.is_some()) {
        println!("FAILED: no test ran in {name}");
        total.failed += 1;
    }
    println!("{total}");
    Ok(if total.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A filter may leave single passes empty, but not all of them.
fn find_empty_pass(results: &[(Pass, Tally)], has_filter: bool) -> Option<String> {
    if results.iter().all(|(_, tally)| tally.ran_nothing()) {
        return Some("any pass".to_owned());
    }
    results.iter().find(|(_, tally)| !has_filter && tally.ran_nothing()).map(|(pass, _)| pass.name())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_of_no_tests_is_noticed() {
        let find = |passed: [usize; 2], has_filter| {
            let tallies = passed.map(|passed| Tally { passed, ..Tally::default() });
            find_empty_pass(&[(Pass::Rust, tallies[0]), (Pass::Game, tallies[1])], has_filter)
        };
        assert_eq!(find([3, 1], false), None);
        assert_eq!(find([3, 0], false).as_deref(), Some("game"));
        assert_eq!(find([3, 0], true), None);
        assert_eq!(find([0, 0], true).as_deref(), Some("any pass"));
    }
}
