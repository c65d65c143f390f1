//! One build, from reading the file to starting the world. Any script that it reaches may cut it short.

use std::rc::Rc;
use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use hammerite_map::{Cost, Message, Warnings};

use super::HammeriteMap3D;
use super::builds::Builds;
use super::level_change::Crossing;
use super::reporter::log_warnings;
use super::task::Interruption::CutShort;
use super::task::{Interruption, Outcome};
use crate::document::HammeriteMap;
use crate::engine::Failure;
use crate::engine::scheduler::Scheduler;
use crate::files::data::Access;
use crate::files::{map_file, source};
use crate::level::{Assembly, Level, Stopwatch, check_body_count};
use crate::settings::BuildSettings;
use crate::trust::Trust;

/// What is to be built, as it was when the build was asked for.
pub struct Request {
    /// The file to load in place of `map`.
    path: Option<String>,
    map: Option<Gd<HammeriteMap>>,
    settings: BuildSettings,
    /// For a level change, its landmark, which may be empty.
    landmark: Option<String>,
}

impl Request {
    pub fn new(node: &Gd<HammeriteMap3D>, path: Option<String>, landmark: Option<String>) -> Self {
        let map = node.bind().map.clone();
        Self { path, map, settings: BuildSettings::new(&HammeriteMap3D::current_settings(node)), landmark }
    }
}

pub async fn run(builds: &Arc<Builds>, mut request: Request, scheduler: &Scheduler) -> Outcome {
    let (reporter, mut stopwatch, mut file_bytes) = (builds.reporter, Stopwatch::default(), 0);
    let progress = async |stage: &str, fraction: f64| {
        reporter.progress(stage, fraction);
        scheduler.yield_if_due().await;
    };
    let is_new_game = request.path.is_some() && request.landmark.is_none();
    let (map, mut warnings) = match (request.path, request.map) {
        (Some(path), _) => {
            progress("read", 0.0).await;
            let mut trust = Trust::default();
            trust.read_from(&path);
            let (access, mut budget) =
                (Access::sharing(request.settings.shared_folders.clone()), request.settings.budget(&trust));
            let loaded = map_file::load(&path, access, &mut budget, scheduler).await?;
            file_bytes = budget.spent(Cost::FileBytes);
            stopwatch.lap("read");
            loaded
        }
        (None, Some(map)) => (map.clone(), source::check(&map)?),
        (None, None) => return Err(Failure::new(Error::ERR_UNCONFIGURED, "there is no map to build").into()),
    };

    progress("geometry", 0.25).await;
    let node = reporter.node().ok_or(CutShort)?;
    let (editor_active, mut budget) =
        (HammeriteMap3D::is_editor_active(&node), request.settings.budget(&map.bind().store().trust()));
    if request.landmark.is_some()
        && let Some(play) = builds.visited.play_in(&map.bind().store().trust().path, builds.level.get().as_deref())
    {
        request.settings.play = play;
    }
    let level =
        Level::new(node.upcast(), Box::new(Arc::downgrade(builds)), map, request.settings.into(), editor_active);
    let refusal = |error| Failure::new(Error::ERR_INVALID_DATA, error);
    level.light.load(&mut budget, scheduler, &mut warnings).await.map_err(refusal)?;
    let mut plan = level.plan(&mut budget, scheduler, &mut warnings, &mut stopwatch).await.map_err(refusal)?;
    _ = budget.reach(Cost::FileBytes, file_bytes);
    reporter.node().ok_or(CutShort)?.bind_mut().costs = budget;
    plan.begin_drawing(scheduler);

    progress("nodes", 0.5).await;
    builds.cancel_unfinished();
    let former = builds.level.get();
    let crossing = request.landmark.map(|landmark| Crossing::leave(&builds.visited, former.as_deref(), landmark));
    if is_new_game {
        builds.visited.forget();
    }
    drop(former);
    let number = show(builds, &level, editor_active, scheduler).await?;
    stopwatch.lap("clear");
    // A task counts as an assembly only while it is running, and not between its frames.
    let assembly = (!scheduler.runs_over_frames()).then(|| builds.level.assemblies.enter());
    Assembly::run(&level, plan, scheduler, &mut warnings, &mut stopwatch).await;
    drop(assembly);
    scheduler.yield_if_due().await;

    if level.context.is_shown() {
        start(builds, &level, &warnings, crossing);
        stopwatch.lap("nodes");
        reporter.progress("done", 1.0);
    }
    builds.finish(number, scheduler)?;
    reporter.node().ok_or(CutShort)?.bind_mut().times = stopwatch;
    Ok(())
}

/// Replaces the node's level and map with `level`, which was planned for `editor_active`. Returns the build's number.
async fn show(
    builds: &Builds,
    level: &Rc<Level>,
    editor_active: bool,
    scheduler: &Scheduler,
) -> Result<u64, Interruption> {
    // The former level's nodes will stay for some frames, and must not go on working.
    if let Some(former) =
        builds.level.get().filter(|former| scheduler.runs_over_frames() && former.simulation.is_running())
    {
        former.simulation.stop();
        // A script that was stopped may have started another load, which may fail and leave that level in place.
        if scheduler.is_cancelled() && former.context.is_shown() {
            former.simulation.start();
        }
    }
    let mut node = builds.reporter.node().filter(|_| !scheduler.is_cancelled()).ok_or(CutShort)?;
    let number = builds.note_replacement(scheduler);
    let former_map = node.bind_mut().map.replace(level.context.map.clone());
    let is_active_now = HammeriteMap3D::is_editor_active(&node);
    level.simulation.set_replica(builds.is_replica.get());
    let retired = builds.replace_level(Some(level.clone()));
    if is_active_now != editor_active {
        level.set_editor_active(is_active_now);
    }
    if let Some(retired) = retired.filter(|_| scheduler.runs_over_frames()) {
        retired.free_gradually(scheduler).await;
    }
    drop(former_map);
    Ok(number)
}

/// Reports the build's warnings, and starts the world unless an editor is open.
fn start(builds: &Builds, level: &Rc<Level>, warnings: &Warnings, crossing: Option<Crossing>) {
    let lines = warnings.lines();
    builds.reporter.set_outcome("", &lines);
    log_warnings(&lines);

    let Some(mut node) = builds.reporter.node().filter(|_| level.context.is_shown()) else { return };
    let is_playing = !HammeriteMap3D::is_editor_active(&node) && !godot::init::is_editor_hint();
    builds.level.starts_when_ready.set(is_playing && !node.is_inside_tree());
    if !node.is_inside_tree() {
        node.request_ready();
    } else if is_playing {
        level.simulation.start();
    }
    if let Some(crossing) = crossing.filter(|_| level.context.is_shown()) {
        crossing.arrive(&builds.visited, level);
    }
    if let Some(text) = level.context.root().as_ref().and_then(check_body_count) {
        level.context.add_warning(&Message::new(&level.context.store.trust().path, 0, text).to_string());
    }
}
