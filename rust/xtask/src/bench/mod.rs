//! `cargo xtask bench`: the figures of the manual's performance page, as Markdown.
//!
//! A benchmark is a module with an entry in [`BENCHMARKS`]. It runs scripts from `bench/` through
//! [`Subject::sample`], and prints a table of what they report.

mod load;
mod statistics;
mod subject;

use std::path::PathBuf;
use std::thread;

use anyhow::{Context, Result, ensure};

use self::subject::Subject;
use crate::godot::Godot;
use crate::repo;

/// Prints its tables, and answers whether every target was met.
type Benchmark = fn(&Bench) -> Result<bool>;

const BENCHMARKS: [(&str, Benchmark); 1] = [("load", load::run)];

#[derive(clap::Args)]
pub struct Options {
    /// Run only this benchmark
    #[arg(value_parser = BENCHMARKS.map(|(name, _)| name))]
    benchmark: Option<String>,
    /// The folder that holds maps/ [default: $HAMMERITE_CORPUS]
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// A Godot project with func_godot in it, to compare with; it is copied, not changed
    #[arg(long, value_name = "PROJECT_DIR")]
    func_godot: Option<PathBuf>,
    /// Measure only the maps whose name contains this
    #[arg(long, value_name = "NAME")]
    map: Option<String>,
    /// Runs of each measurement, of which the median counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

struct Bench<'a> {
    options: &'a Options,
    corpus: PathBuf,
    hammerite: Subject<'a>,
    func_godot: Option<Subject<'a>>,
}

pub fn run(options: &Options) -> Result<()> {
    let corpus = match &options.corpus {
        Some(folder) => repo::corpus_at(folder)?,
        None => repo::corpus()?.context("name the maps' folder with --corpus or HAMMERITE_CORPUS")?,
    };
    let godot = Godot::find()?;
    let func_godot = options.func_godot.as_ref().map(|project| Subject::peer(&godot, project)).transpose()?;
    let bench = Bench { options, corpus, hammerite: Subject::hammerite(&godot)?, func_godot };

    let cores = thread::available_parallelism()?;
    println!(
        "Godot {}, headless, {cores} cores. Medians of {} runs, each a fresh process.",
        godot.version, options.runs
    );
    let mut met = true;
    for (name, benchmark) in BENCHMARKS {
        if options.benchmark.as_ref().is_none_or(|chosen| chosen == name) {
            met &= benchmark(&bench)?;
        }
    }
    ensure!(met, "a target was missed");
    Ok(())
}

/// The first column is text, and the others figures.
fn print_table(title: &str, header: &[&str], rows: &[Vec<String>]) {
    println!("\n### {title}\n\n| {} |\n| --- |{}", header.join(" | "), " ---: |".repeat(header.len() - 1));
    for row in rows {
        println!("| {} |", row.join(" | "));
    }
}
