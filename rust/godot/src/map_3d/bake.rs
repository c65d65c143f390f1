//! Bakes the light of the node's level, or takes it away.

use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use hammerite_light::Options;
use hammerite_map::Warnings;

use super::HammeriteMap3D;
use super::builds::Builds;
use super::task::{Job, Outcome};
use crate::engine::Failure;
use crate::engine::scheduler::Scheduler;

/// If the light may not change now, the reason is logged.
fn may_change_light(builds: &Builds) -> bool {
    if !builds.may_start() {
        return false;
    }
    let is_building = builds.level.assemblies.get() > 0 || builds.background_job() == Some(Job::Build);
    if is_building {
        godot_error!("Hammerite: light cannot be baked while the level is being built; wait for `built`");
    }
    !is_building
}

/// Builds a map that has just been set, and returns the options of the bake. `None` if no bake may start now.
fn prepare(builds: &Arc<Builds>) -> Option<Options> {
    let node = builds.reporter.node().filter(|_| may_change_light(builds))?;
    let options = HammeriteMap3D::current_settings(&node).bind().light_options();
    builds.build_new_map();
    Some(options)
}

async fn run(builds: &Builds, options: Options, scheduler: &Scheduler) -> Outcome {
    builds.reporter.progress("light", 0.0);
    scheduler.yield_if_due().await;
    let level = builds.level.get().ok_or(Failure::new(Error::ERR_UNCONFIGURED, "there is no level to bake"))?;
    // The bake is made for the faces that a load would draw.
    level.search_for_unreachable_faces();
    if level.is_out_of_date() {
        builds.update(&level);
    }
    let mut warnings = Warnings::default();
    level.light.bake_and_show(options, scheduler, &mut warnings).await?;
    builds.reporter.add_new_warnings(warnings.lines());
    builds.reporter.set_error("");
    builds.reporter.progress("light", 1.0);
    Ok(())
}

pub fn now(builds: &Arc<Builds>) -> Error {
    let Some(options) = prepare(builds) else { return Error::ERR_BUSY };
    builds.run_now(Job::Bake, async |scheduler| run(builds, options, scheduler).await)
}

pub fn in_background(builds: &Arc<Builds>) {
    if let Some(options) = prepare(builds).filter(|_| builds.reporter.node().is_some()) {
        let own = builds.clone();
        builds.run_in_background(Job::Bake, |scheduler| Box::pin(async move { run(&own, options, &scheduler).await }));
    }
}

pub fn cancel(builds: &Builds) {
    if builds.background_job() == Some(Job::Bake) {
        builds.replace_task(None);
    }
}

pub fn clear_light(builds: &Builds) {
    let Some(node) = builds.reporter.node().filter(|_| may_change_light(builds)) else { return };
    if let Some(mut map) = node.bind().map.clone() {
        map.bind_mut().baked_light = Default::default();
    }
    builds.replace_task(None);
    if let Some(level) = builds.level.get().filter(|level| level.light.is_baked()) {
        level.light.clear();
    }
}
