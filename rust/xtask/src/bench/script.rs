//! The benchmarks that are one script each, and the table of what such a script reports.

use anyhow::{Result, ensure};

use super::statistics::median;
use super::subject::Figure;
use super::table::{self, verdict};
use super::{Bench, FOLDER};
use crate::{files, repo};

const BASE_SCRIPT: &str = "benchmark.gd";

/// Returns the benchmarks' names. Scripts in subfolders are helpers, and are not listed.
pub fn names() -> Result<Vec<String>> {
    let paths = files::list(&repo::root().join(FOLDER), &[BASE_SCRIPT])?;
    let name = |path: &std::path::PathBuf| Some(files::with_slashes(path).strip_suffix(".gd")?.to_owned());
    Ok(paths.iter().filter_map(name).filter(|name| !name.contains('/')).collect())
}

/// Returns whether every target was met.
pub fn run(bench: &Bench, name: &str) -> Result<bool> {
    eprintln!("Measuring {name}");
    let script = format!("{name}.gd");
    let tools = bench.options.ericw_tools.as_deref().map(std::path::absolute).transpose()?;
    let arguments: Vec<_> =
        tools.iter().map(|folder| format!("--ericw-tools={}", files::with_slashes(folder))).collect();
    let runs =
        (0..bench.options.runs).map(|_| bench.hammerite.sample(&script, &arguments)).collect::<Result<Vec<_>>>()?;
    let medians = medians(&runs)?;
    table::print(name, &["Figure", "Median", "Target"], &medians.iter().map(row).collect::<Vec<_>>());
    Ok(medians.iter().all(meets_target))
}

fn medians(runs: &[Vec<Figure>]) -> Result<Vec<Figure>> {
    let labels = |run: &[Figure]| run.iter().map(|figure| figure.label.clone()).collect::<Vec<_>>();
    ensure!(runs.iter().all(|run| labels(run) == labels(&runs[0])), "the runs report different figures");
    let summary = |(index, figure): (usize, &Figure)| Figure {
        value: median(runs.iter().map(|run| run[index].value)),
        ..figure.clone()
    };
    Ok(runs[0].iter().enumerate().map(summary).collect())
}

fn meets_target(figure: &Figure) -> bool {
    figure.at_least.is_none_or(|least| figure.value >= least) && figure.at_most.is_none_or(|most| figure.value <= most)
}

fn row(figure: &Figure) -> Vec<String> {
    let bounds = [("at least", figure.at_least), ("at most", figure.at_most)];
    let bounds: Vec<_> = bounds.iter().filter_map(|(words, bound)| Some(format!("{words} {}", (*bound)?))).collect();
    let target = if bounds.is_empty() {
        String::new()
    } else {
        format!("{}: {}", bounds.join(", "), verdict(meets_target(figure)))
    };
    vec![figure.label.clone(), table::three_digits(figure.value), target]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_figure(label: &str, value: f64) -> Vec<Figure> {
        vec![Figure { label: label.to_owned(), value, at_least: Some(1.0), at_most: Some(5.0) }]
    }

    #[test]
    fn the_median_is_held_to_the_target() {
        let target = |values: [f64; 3]| row(&medians(&values.map(|value| one_figure("a", value))).unwrap()[0]);
        assert_eq!(target([90.0, 2.0, 3.0]), ["a", "3.00", "at least 1, at most 5: met"]);
        assert!(target([6.0, 2.0, 7.0])[2].ends_with("MISSED"));
        assert!(target([0.5, 2.0, 0.7])[2].ends_with("MISSED"));
    }

    #[test]
    fn runs_must_report_the_same_figures() {
        assert!(medians(&[one_figure("a", 1.0), one_figure("b", 1.0)]).is_err());
    }
}
