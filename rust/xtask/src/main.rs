//! The repository's commands, run as `cargo xtask <command>`.

mod bench;
mod cache;
mod check_scripts;
mod cross;
mod demo;
mod demo_sounds;
mod files;
mod godot;
#[cfg(test)]
mod module_order;
mod package;
mod process;
mod project;
mod repo;
mod stock_entities;
mod test;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Builds, runs, tests, measures and packages Hammerite.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Walk through a map; with no display, build it and print what was built
    Demo(demo::Options),
    /// Synthesise the demo's sounds again
    DemoSounds,
    /// Run the Rust tests and the in-engine tests; HAMMERITE_CORPUS adds real maps
    Test(test::Options),
    /// Measure the release build, and print Markdown tables
    Bench(bench::Options),
    /// Write the addon's zip into target/package
    Package(package::Options),
    /// Write the reference in docs/stock-entities.md from the stock entities' scripts
    StockEntities,
    /// Have Godot compile the addon's and the demo's scripts, refusing untyped declarations
    CheckScripts(check_scripts::Options),
    /// Check that the library compiles for the other platforms; it needs Linux and micromamba
    CheckPlatforms,
    /// Print the path of the Godot that the other commands use, fetching it if needed
    Godot,
}

fn main() -> ExitCode {
    run(Task::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(task: Task) -> Result<ExitCode> {
    match task {
        Task::Demo(options) => demo::run(&options)?,
        Task::DemoSounds => demo_sounds::run()?,
        Task::Test(options) => return test::run(&options),
        Task::Bench(options) => bench::run(&options)?,
        Task::Package(options) => println!("{}", package::run(&options)?.display()),
        Task::StockEntities => stock_entities::run()?,
        Task::CheckScripts(options) => check_scripts::run(&options)?,
        Task::CheckPlatforms => cross::check()?,
        Task::Godot => println!("{}", godot::Godot::find()?.editor.display()),
    }
    Ok(ExitCode::SUCCESS)
}
