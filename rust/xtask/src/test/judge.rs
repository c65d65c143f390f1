//! Decides the result of each in-engine test from Godot's log, which mixes the runner's markers with the engine's
//! errors.

use std::mem;

use super::Tally;
use crate::godot::log::{self, Fault};

/// This must match `tests/test_case.gd`.
const MARKER: &str = "@@test ";

/// How many lines of the log are shown for one failure. A test of the corpus may print thousands.
const MAX_LOG_LINES: usize = 80;

/// The stretch of the log that belongs to one test, or to none.
#[derive(Default)]
struct Section {
    lines: Vec<String>,
    expected: Vec<String>,
    failures: Vec<String>,
    skipped: Option<String>,
}

impl Section {
    fn problems(&self) -> Vec<String> {
        let mut problems = self.failures.clone();
        let mut errors = Vec::new();
        for line in &self.lines {
            match log::fault(line) {
                Some(Fault::Error) if self.expected.iter().any(|part| line.contains(part)) => errors.push(line),
                Some(_) => problems.push(format!("unexpected: {line}")),
                None => {}
            }
        }
        let missing = self.expected.iter().filter(|part| !errors.iter().any(|line| line.contains(*part)));
        problems.extend(missing.map(|part| format!("no error contained {part:?}")));
        problems
    }
}

pub struct Judge<Report> {
    report: Report,
    tally: Tally,
    test: Option<(String, Section)>,
    outside: Section,
    closed: bool,
}

impl<Report: FnMut(&str)> Judge<Report> {
    pub fn new(report: Report) -> Self {
        Judge { report, tally: Tally::default(), test: None, outside: Section::default(), closed: false }
    }

    pub fn read(&mut self, line: &str) {
        // A marker may follow output that had no line break.
        let Some((before, marker)) = line.split_once(MARKER) else {
            return self.section().lines.push(line.to_owned());
        };
        if !before.is_empty() {
            self.read(before);
        }
        let (kind, text) = marker.split_once(' ').unwrap_or((marker, ""));
        match kind {
            "begin" => {
                self.abandon_test();
                self.test = Some((text.to_owned(), Section::default()));
            }
            "end" => self.end_test(),
            "expect" => self.section().expected.push(text.to_owned()),
            "fail" => self.section().failures.push(text.to_owned()),
            "skip" => self.section().skipped = Some(text.to_owned()),
            "done" => self.closed = true,
            _ => self.section().failures.push(format!("unknown marker: {line}")),
        }
    }

    /// `bad_ending` says how Godot ended, unless that was with success.
    pub fn finish(mut self, bad_ending: Option<String>) -> Tally {
        self.abandon_test();
        let mut outside = mem::take(&mut self.outside);
        outside.failures.extend(bad_ending);
        outside.failures.extend((!self.closed).then(|| "the runner's closing line is missing".to_owned()));
        let problems = outside.problems();
        if !problems.is_empty() {
            self.fail("outside any test", &problems, &outside.lines);
        }
        self.tally
    }

    fn section(&mut self) -> &mut Section {
        self.test.as_mut().map_or(&mut self.outside, |(_, section)| section)
    }

    fn abandon_test(&mut self) {
        if let Some((_, section)) = &mut self.test {
            section.failures.push("the test did not end".to_owned());
            self.end_test();
        }
    }

    fn end_test(&mut self) {
        let Some((name, section)) = self.test.take() else { return };
        let problems = section.problems();
        if !problems.is_empty() {
            self.fail(&name, &problems, &section.lines);
        } else if let Some(reason) = section.skipped {
            self.tally.skipped += 1;
            (self.report)(&format!("skipped {name}: {reason}"));
        } else {
            self.tally.passed += 1;
            (self.report)(&format!("ok      {name}"));
        }
    }

    fn fail(&mut self, name: &str, problems: &[String], lines: &[String]) {
        self.tally.failed += 1;
        (self.report)(&format!("FAILED  {name}"));
        // The log is shown from its first fault, which warnings would otherwise push out of sight.
        let start = lines.iter().position(|line| log::fault(line).is_some()).unwrap_or(0);
        for (indent, texts) in [("    ", problems), ("      | ", &lines[start..])] {
            for text in texts.iter().take(MAX_LOG_LINES) {
                (self.report)(&format!("{indent}{text}"));
            }
            if texts.len() > MAX_LOG_LINES {
                (self.report)(&format!("{indent}... and {} more", texts.len() - MAX_LOG_LINES));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the passed, failed and skipped counts, and the report. `@` stands for the marker.
    fn judge_ending(log: &str, bad_ending: Option<&str>) -> ([usize; 3], String) {
        let mut report = String::new();
        let mut judge = Judge::new(|line: &str| report += line);
        for line in log.replace('@', MARKER).lines() {
            judge.read(line);
        }
        let tally = judge.finish(bad_ending.map(str::to_owned));
        ([tally.passed, tally.failed, tally.skipped], report)
    }

    fn judge(log: &str) -> [usize; 3] {
        judge_ending(log, None).0
    }

    fn one_test(body: &str) -> [usize; 3] {
        judge(&format!("@begin a\n{body}\n@end\n@done"))
    }

    const PASSED: [usize; 3] = [1, 0, 0];
    const FAILED: [usize; 3] = [0, 1, 0];

    #[test]
    fn warnings_and_printing_are_tolerated() {
        assert_eq!(one_test("WARNING: e1m1.map:3: the map leaks\n   at: build\nno ERROR: here"), PASSED);
    }

    #[test]
    fn a_failed_check_is_reported_with_its_test() {
        let (counts, report) = judge_ending("@begin a::b\nunbroken@fail a.gd:7: no\n@end\n@done", None);
        assert_eq!(counts, FAILED);
        assert!(report.contains("a::b") && report.contains("a.gd:7: no"), "{report}");
    }

    #[test]
    fn an_unexpected_error_fails_only_its_test() {
        for error in ["ERROR: no", "SCRIPT ERROR: no", "USER ERROR: no", "thread 'x' panicked at a.rs:1:1:"] {
            assert_eq!(judge(&format!("@begin a\n{error}\n@end\n@begin b\n@end\n@done")), [1, 1, 0], "{error}");
        }
    }

    #[test]
    fn an_expected_error_is_allowed_and_required() {
        assert_eq!(one_test("@expect bad brush\nERROR: a bad brush"), PASSED);
        assert_eq!(one_test("SCRIPT ERROR: a bad brush\n@expect bad brush"), PASSED);
        assert_eq!(one_test("@expect bad brush"), FAILED);
        assert_eq!(one_test("@expect bad brush\nWARNING: a bad brush"), FAILED);
        assert_eq!(one_test("@expect bad brush\nERROR: a bad brush\nERROR: other"), FAILED);
    }

    #[test]
    fn an_expectation_ends_with_its_test() {
        assert_eq!(judge("@begin a\n@expect x\nERROR: x\n@end\n@begin b\nERROR: x\n@end\n@done"), [1, 1, 0]);
    }

    #[test]
    fn a_panic_cannot_be_expected() {
        assert_eq!(one_test("@expect index\nERROR: [panic src/lib.rs:4] index out of bounds"), FAILED);
    }

    #[test]
    fn a_skip_hides_no_failure() {
        assert_eq!(one_test("@skip no corpus"), [0, 0, 1]);
        assert_eq!(one_test("@skip no corpus\n@fail no"), FAILED);
    }

    #[test]
    fn faults_outside_the_tests_fail_the_run() {
        assert_eq!(judge("ERROR: Can't open dynamic library\n@begin a\n@end\n@done"), [1, 1, 0]);
        for leak in [
            "WARNING: ObjectDB instances leaked at exit (run with --verbose for details).",
            "WARNING: 1 RID of type \"CanvasItem\" was leaked.",
            "ERROR: 2 resources still in use at exit",
        ] {
            assert_eq!(judge(&format!("@begin a\n@end\n@done\n{leak}")), [1, 1, 0], "{leak}");
        }
    }

    #[test]
    fn a_run_that_stops_short_fails() {
        assert_eq!(judge(""), FAILED);
        assert_eq!(judge("@begin a\n@end"), [1, 1, 0]);
        assert_eq!(judge("@begin a\n@begin b\n@end\n@done"), [1, 1, 0]);
        assert_eq!(judge_ending("@begin a\n@end\n@done", Some("signal 6")).0, [1, 1, 0]);
        assert!(judge_ending("@begin a::b", Some("signal 11")).1.contains("FAILED  a::b"));
    }
}
