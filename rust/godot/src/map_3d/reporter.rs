//! Sets the map node's `error` and `warnings`, and emits its signals to handlers that may free it.

use std::collections::HashSet;
use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use hammerite_map::limits;

use super::HammeriteMap3D;
use super::builds::Builds;
use crate::engine::script::name;
use crate::engine::{Failure, convert, document_lock};

/// How many of a build's warnings go to Godot's log.
const MAX_LOGGED: usize = 8;

/// Each method does nothing once the node has been freed.
#[derive(Clone, Copy)]
pub struct Reporter(pub InstanceId);

impl Reporter {
    pub fn node(self) -> Option<Gd<HammeriteMap3D>> {
        Gd::try_from_instance_id(self.0).ok()
    }

    /// For Godot to call later, from a signal or deferred.
    pub fn callable(self, action: fn(&Arc<Builds>)) -> Callable {
        Callable::from_sync_fn("HammeriteMap3D", move |_| {
            let _lock = document_lock::hold_on_main_thread();
            if let Some(builds) = self.node().map(|node| node.bind().builds.clone()) {
                action(&builds);
            }
        })
    }

    pub fn emit(self, signal: &StringName, arguments: &[Variant]) {
        if let Some(mut node) = self.node() {
            node.emit_signal(signal, arguments);
        }
    }

    pub fn progress(self, stage: &str, fraction: f64) {
        self.emit(name!(c"build_progress"), &[stage.to_variant(), fraction.to_variant()]);
    }

    pub fn set_error(self, error: &str) {
        if let Some(mut node) = self.node() {
            node.bind_mut().error = error.into();
        }
    }

    /// Replaces both the error and the warnings.
    pub fn set_outcome(self, error: &str, warnings: &[String]) {
        self.set_error(error);
        if let Some(mut node) = self.node() {
            node.bind_mut().warnings = convert::packed(warnings);
        }
    }

    /// Logs it too.
    pub fn add_warning(self, line: &str) {
        if let Some(mut node) = self.node() {
            node.bind_mut().warnings.push(line);
            godot_warn!("{line}");
        }
    }

    /// Adds and logs those of `lines` that the node does not have yet.
    pub fn add_new_warnings(self, mut lines: Vec<String>) {
        let Some(mut node) = self.node().filter(|_| !lines.is_empty()) else { return };
        let known: HashSet<String> = convert::strings(&node.bind().warnings).into_iter().collect();
        lines.retain(|line| !known.contains(line));
        lines.truncate(limits::WARNINGS.saturating_sub(known.len()));
        node.bind_mut().warnings.extend(lines.iter().map(GString::from));
        log_warnings(&lines);
    }

    /// Emits `signal`. If nothing listens to that, the failure is logged, unless the work was only cut short.
    pub fn fail(self, signal: &StringName, failure: &Failure) -> Error {
        self.set_outcome(&failure.text, &[]);
        if failure.code != Error::ERR_SKIP && self.node().is_some_and(|node| !node.has_connections(signal)) {
            godot_error!("{}", failure.text);
        }
        self.emit(signal, &[failure.text.to_variant()]);
        failure.code
    }

    pub fn build_cut_short(self) {
        self.fail(
            name!(c"build_failed"),
            &Failure::new(Error::ERR_SKIP, "the build was cut short by another, or by clear()"),
        );
    }

    pub fn bake_cut_short(self) {
        self.fail(name!(c"bake_failed"), &Failure::new(Error::ERR_SKIP, "the bake was cut short"));
    }
}

/// They make one entry in the log, since a map whose WAD is missing has hundreds.
pub fn log_warnings(warnings: &[String]) {
    let (shown, rest) = warnings.split_at(warnings.len().min(MAX_LOGGED));
    let more = (!rest.is_empty()).then(|| format!("and {} more, in HammeriteMap3D.warnings", rest.len()));
    if !shown.is_empty() {
        godot_warn!("{}", shown.iter().chain(&more).cloned().collect::<Vec<_>>().join("\n"));
    }
}
