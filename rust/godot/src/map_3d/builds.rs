//! When a level is built or brought up to date, and how that is reported.

use std::rc::Rc;

use godot::classes::Engine;
use godot::classes::object::ConnectFlags;
use godot::global::Error;
use godot::prelude::*;
use hammerite_map::{Cost, Message, Warnings};

use super::HammeriteMap3D;
use super::task::Task;
use crate::connect::Connect;
use crate::convert::{self, alive};
use crate::document::HammeriteMap;
use crate::files::Failure;
use crate::level::{Level, Ruins, Stopwatch};
use crate::map_file;
use crate::pace::{Pace, at_once};
use crate::script::name;
use crate::settings::{HammeriteMapSettings, Recipe};
use crate::source::Source;
use crate::trust::Trust;

/// Builds started by scripts from within builds.
const DEEPEST: u32 = 4;
/// Updates in one frame, after which the next waits for the next frame.
const UPDATES_PER_FRAME: u32 = 8;
/// Of a build's warnings, in Godot's log.
const WARNINGS_LOGGED: usize = 8;

#[derive(Default)]
pub(super) struct Progress {
    /// `map` has been set, and not yet built.
    pub wants_build: bool,
    pub starts_when_ready: bool,
    /// The number of the build that is yet to be ended by a signal.
    open: Option<u64>,
    pub started: u64,
    /// Builds that are under way, with the handlers of their signals.
    pub depth: u32,
    /// Passes that are making nodes.
    pub assembling: u32,
    /// The build that is going on over frames.
    pub task: Option<Task>,
    pub will_resume: bool,
    is_scheduled: bool,
    /// A frame, and how many updates were scheduled in it.
    scheduled: (u64, u32),
    /// Connected to the built map's `changed`.
    listener: Option<Callable>,
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.task = None;
        crate::pace::wait_for_cancelled();
    }
}

/// What is to be built, as it was when the build was asked for.
pub(super) struct Request {
    path: Option<String>,
    map: Option<Gd<HammeriteMap>>,
    recipe: Recipe,
}

/// The error is `None` for a build that was cut short, and has been reported as such.
pub(super) type Outcome = Result<Stopwatch, Option<Failure>>;

impl HammeriteMap3D {
    /// Does nothing once the node is gone.
    pub(super) fn callable(id: InstanceId, action: fn(Gd<Self>)) -> Callable {
        Callable::from_sync_fn("HammeriteMap3D", move |_| {
            let _lock = crate::document_lock::hold_on_main_thread();
            if let Ok(this) = Gd::try_from_instance_id(id) {
                action(this);
            }
        })
    }

    /// `None` once a script has freed the node.
    pub(super) fn with<R>(this: &Gd<Self>, change: impl FnOnce(&mut Self) -> R) -> Option<R> {
        Some(change(&mut alive(this)?.bind_mut()))
    }

    pub(super) fn emit(this: &Gd<Self>, signal: &StringName, arguments: &[Variant]) {
        if let Some(mut this) = alive(this) {
            this.emit_signal(signal, arguments);
        }
    }

    pub(super) fn settings(this: &Gd<Self>) -> Gd<HammeriteMapSettings> {
        let settings = Self::get_settings(this.clone()).unwrap_or_else(HammeriteMapSettings::project_default);
        // There the project's defaults change while a scene is open.
        if godot::init::is_editor_hint() {
            HammeriteMapSettings::follow_project_default(&settings);
        }
        settings
    }

    pub(super) fn report(this: &Gd<Self>, error: &str, warnings: &[String]) {
        Self::with(this, |node| (node.error, node.warnings) = (error.into(), convert::packed(warnings)));
    }

    /// For what goes wrong while the level runs.
    pub fn add_warning(mut this: Gd<Self>, line: &str) {
        this.bind_mut().warnings.push(line);
        godot_warn!("{line}");
    }

    pub(super) fn on_ready(this: Gd<Self>) {
        Self::free_copied_nodes(&this);
        if Self::with(&this, |node| std::mem::take(&mut node.progress.starts_when_ready) && !node.editor_active)
            == Some(true)
        {
            Self::level(&this).into_iter().for_each(|level| level.start());
        }
        Self::update_if_idle(&this);
    }

    /// Ends the build that is making nodes at once, if any.
    fn cancel(this: &Gd<Self>) {
        if Self::with(this, |node| node.progress.open.take()).flatten().is_some() {
            Self::report_cut_short(this);
        }
    }

    pub(super) fn report_cut_short(this: &Gd<Self>) {
        let error = "the build was cut short by another, or by clear()";
        Self::report(this, error, &[]);
        Self::emit(this, name!(c"build_failed"), &[error.to_variant()]);
    }

    pub(super) fn replace_level(this: &Gd<Self>, level: Option<Rc<Level>>) -> Option<Ruins> {
        let listener = level.as_ref().map(|level| {
            let listener = Callable::from_linked_fn("follow_map", this, {
                let level = Rc::downgrade(level);
                move |_| {
                    let Some(level) = level.upgrade() else { return };
                    level.follow_wiring();
                    level.owner().filter(|_| level.is_out_of_date()).into_iter().for_each(Self::schedule_update);
                }
            });
            level.map.clone().connect_to(name!(c"changed"), &listener);
            listener
        });
        let former = Self::with(this, |node| {
            (node.progress.wants_build, node.progress.starts_when_ready) = (false, false);
            let listener = std::mem::replace(&mut node.progress.listener, listener);
            Some((std::mem::replace(&mut node.level, level)?, listener?, node.progress.assembling > 0))
        });
        let (level, listener, is_busy) = former.flatten()?;
        if level.map.is_connected(name!(c"changed"), &listener) {
            level.map.clone().disconnect(name!(c"changed"), &listener);
        }
        Some(level.retire(is_busy))
    }

    pub(super) fn discard(this: &Gd<Self>) {
        if !crate::level::is_on_main_thread() {
            return;
        }
        drop(Self::replace_level(this, None));
        Self::replace_task(this, None);
        Self::cancel(this);
        Self::with(this, |node| node.watch.built = None);
        Self::update_notices(this);
    }

    /// Whether no build or bake may start, which is logged.
    pub(super) fn is_refused(this: &Gd<Self>) -> bool {
        let refusal = if !godot::init::is_main_thread() {
            Some("a level is built on the main thread; HammeriteMapFile.read() works on any")
        } else {
            (this.bind().progress.depth >= DEEPEST).then_some("a build is refused, as each one starts another")
        };
        // No signal: its handler may be the very thing that starts them.
        refusal.inspect(|refusal| godot_error!("Hammerite: {refusal}")).is_some()
    }

    /// To load `path`, or to build `map`.
    pub(super) fn request(this: &Gd<Self>, path: Option<String>) -> Option<Request> {
        if Self::is_refused(this) {
            return None;
        }
        let map = Self::with(this, |node| {
            node.progress.wants_build &= path.is_some();
            node.map.clone()
        });
        Some(Request { path, map: map.flatten(), recipe: Recipe::new(&Self::settings(this)) })
    }

    pub(super) fn run(this: Gd<Self>, path: Option<String>) -> Error {
        let Some(request) = Self::request(&this, path) else { return Error::ERR_BUSY };
        Self::replace_task(&this, None);
        Self::with(&this, |node| node.progress.depth += 1);
        // One that is making nodes goes on unless this one gets as far as replacing them.
        let code = Self::conclude(&this, at_once(Self::attempt(&this, request, &Pace::default())));
        Self::with(&this, |node| node.progress.depth -= 1);
        code
    }

    pub(super) fn conclude(this: &Gd<Self>, outcome: Outcome) -> Error {
        if !matches!(outcome, Err(None)) {
            Self::watch_files(this, outcome.is_err());
        }
        let code = match outcome {
            Ok(stopwatch) => {
                Self::with(this, |node| node.stopwatch = stopwatch);
                Self::emit(this, name!(c"built"), &[]);
                Error::OK
            }
            Err(None) => Error::ERR_SKIP,
            Err(Some(failure)) => Self::fail(this, name!(c"build_failed"), &failure),
        };
        Self::mark_built_nodes(this);
        Self::update_notices(this);
        code
    }

    pub(super) fn fail(this: &Gd<Self>, signal: &StringName, failure: &Failure) -> Error {
        Self::report(this, &failure.text, &[]);
        if failure.code != Error::ERR_SKIP && alive(this).is_some_and(|node| !node.has_connections(signal)) {
            godot_error!("{}", failure.text);
        }
        Self::emit(this, signal, &[failure.text.to_variant()]);
        failure.code
    }

    pub(super) async fn attempt(this: &Gd<Self>, request: Request, pace: &Pace) -> Outcome {
        let mut stopwatch = Stopwatch::default();
        let progress = async |stage: &str, fraction: f64| {
            Self::emit(this, name!(c"build_progress"), &[stage.to_variant(), fraction.to_variant()]);
            pace.breathe().await;
        };
        let mut file_bytes = 0;
        let (map, mut warnings) = match (request.path, request.map) {
            (Some(path), _) => {
                progress("read", 0.0).await;
                let access = crate::data::Access::sharing(request.recipe.shared_folders.clone());
                let mut trust = Trust::default();
                trust.read_from(&path);
                let mut budget = request.recipe.budget(&trust);
                let loaded = map_file::load(&path, access, &mut budget, pace).await?;
                file_bytes = budget.spent(Cost::FileBytes);
                stopwatch.lap("read");
                loaded
            }
            (None, Some(map)) => (map.clone(), Source::check(&map)?),
            (None, None) => return Err(Some(Failure::new(Error::ERR_UNCONFIGURED, "there is no map to build"))),
        };
        progress("geometry", 0.25).await;
        let editor_active = Self::with(this, |node| node.editor_active).ok_or(None)?;
        let mut budget = request.recipe.budget(&map.bind().home.trust());
        let level = Level::new(this.clone(), map.clone(), request.recipe.into(), editor_active);
        let refusal = |error| Failure::new(Error::ERR_INVALID_DATA, error);
        level.load_light(&mut budget, pace, &mut warnings).await.map_err(refusal)?;
        let mut plan = level.plan_within(&mut budget, pace, &mut warnings, &mut stopwatch).await.map_err(refusal)?;
        _ = budget.reach(Cost::FileBytes, file_bytes);
        Self::with(this, |node| node.budget = budget);
        plan.begin_drawing(pace);
        progress("nodes", 0.5).await;

        Self::cancel(this);
        let is_at_once = !pace.is_by_frames();
        // Its nodes will linger for some frames, and must not go on working.
        let running = Self::level(this).filter(|former| !is_at_once && former.is_running.get());
        running.iter().for_each(|former| former.stop());
        // No frame may end between that and its removal, or a load that cut in and failed would leave it stopped.
        if pace.is_cancelled() {
            running.iter().filter(|former| former.owner().is_some()).for_each(|former| former.start());
            return Err(None);
        }
        drop(running);
        let (number, former, is_active) = Self::with(this, |node| {
            node.progress.started += 1;
            node.progress.open = is_at_once.then_some(node.progress.started);
            node.progress.task.iter_mut().for_each(|task| task.has_replaced |= !is_at_once);
            (node.progress.open, node.map.replace(map), node.editor_active)
        })
        .ok_or(None)?;
        let ruins = Self::replace_level(&alive(this).ok_or(None)?, Some(level.clone()));
        if is_active != editor_active {
            level.set_editor_active(is_active);
        }
        if let Some(ruins) = ruins.filter(|_| !is_at_once) {
            ruins.clear_away(pace).await;
        }
        drop(former);
        stopwatch.lap("clear");
        Self::with(this, |node| node.progress.assembling += u32::from(is_at_once));
        level.assemble(plan, pace, &mut warnings, &mut stopwatch).await;
        Self::with(this, |node| node.progress.assembling -= u32::from(is_at_once));
        pace.breathe().await;

        let warnings = warnings.lines();
        if let Some(mut owner) = level.owner() {
            Self::report(this, "", &warnings);
            log(&warnings);
            let starts = !owner.bind().editor_active && !godot::init::is_editor_hint();
            // Until then its entities have no tree to run in.
            let is_ready = owner.is_inside_tree();
            owner.bind_mut().progress.starts_when_ready = starts && !is_ready;
            if !is_ready {
                owner.request_ready();
            }
            if starts && is_ready {
                level.start();
            }
            if let Some((owner, text)) = level.owner().zip(level.check_body_count()) {
                Self::add_warning(owner, &Message::new(&level.home.trust().path, 0, text).to_string());
            }
            stopwatch.lap("nodes");
            Self::emit(this, name!(c"build_progress"), &["done".to_variant(), 1.0.to_variant()]);
        }
        let is_ours = |node: &mut Self| match is_at_once {
            true => node.progress.open.take_if(|open| Some(*open) == number).is_some(),
            false => !pace.is_cancelled(),
        };
        Self::with(this, is_ours).filter(|&is_ours| is_ours).map(|_| stopwatch).ok_or(None)
    }

    pub fn schedule_update(mut this: Gd<Self>) {
        if std::mem::replace(&mut this.bind_mut().progress.is_scheduled, true) {
            return;
        }
        let update = Self::callable(this.instance_id(), |mut this| {
            this.bind_mut().progress.is_scheduled = false;
            Self::update_if_idle(&this);
        });
        let is_busy = {
            let (progress, frame) = (&mut this.bind_mut().progress, Engine::singleton().get_process_frames());
            progress.scheduled = (frame, if progress.scheduled.0 == frame { progress.scheduled.1 + 1 } else { 1 });
            progress.depth > 0 || progress.scheduled.1 > UPDATES_PER_FRAME
        };
        match Engine::singleton().get_main_loop().filter(|main| is_busy && main.has_signal(name!(c"process_frame"))) {
            // A deferred call would run within this same frame, and for ever if each update asks for another.
            Some(mut tree) => tree.connect_with(name!(c"process_frame"), &update, ConnectFlags::ONE_SHOT),
            None => update.call_deferred(&[]),
        }
    }

    /// Builds the edits so far, unless that would be within another build.
    pub fn follow_now(this: &Gd<Self>) {
        if this.bind().progress.depth == 0 {
            Self::update_if_idle(this);
        }
    }

    pub(super) fn update_if_idle(this: &Gd<Self>) {
        let Some(node) = convert::standing(this) else { return };
        let (wants_build, has_map, depth) =
            (node.bind().progress.wants_build, node.bind().map.is_some(), node.bind().progress.depth);
        let level = Self::level(this).filter(|level| level.is_out_of_date());
        let is_assembling = node.bind().progress.task.as_ref().is_some_and(|task| task.has_replaced);
        match level {
            _ if depth > 0 => Self::schedule_update(node),
            _ if wants_build && !has_map => Self::discard(this),
            _ if wants_build && node.is_node_ready() => drop(Self::run(node, None)),
            // It looks for edits when it ends.
            _ if is_assembling => {}
            Some(level) if level.space != level.home.space() => drop(Self::run(node, None)),
            Some(level) => Self::update(this, &level),
            None => {}
        }
    }

    pub(super) fn update(this: &Gd<Self>, level: &Rc<Level>) {
        let (mut warnings, mut stopwatch) = (Warnings::default(), Stopwatch::default());
        Self::with(this, |node| (node.progress.depth += 1, node.progress.assembling += 1));
        let pace = Pace::default();
        match at_once(level.plan(&pace, &mut warnings, &mut stopwatch)) {
            Ok(mut plan) if level.owner().is_some() => {
                plan.begin_drawing(&pace);
                at_once(level.assemble(plan, &pace, &mut warnings, &mut stopwatch));
            }
            Ok(_) => {}
            Err(error) => {
                godot_error!("{error}");
                Self::with(this, |node| node.error = (&error.to_string()).into());
            }
        }
        let news = Self::with(this, |node| {
            node.progress.depth -= 1;
            node.progress.assembling -= 1;
            let known: std::collections::HashSet<_> = convert::strings(&node.warnings).into_iter().collect();
            let room = hammerite_map::limits::WARNINGS.saturating_sub(known.len());
            let news: Vec<_> = warnings.lines().into_iter().filter(|line| !known.contains(line)).take(room).collect();
            node.warnings.extend(news.iter().map(GString::from));
            news
        });
        log(&news.unwrap_or_default());
        Self::mark_built_nodes(this);
    }
}

/// As one entry, since a map whose WAD is missing has hundreds.
fn log(warnings: &[String]) {
    let (shown, rest) = warnings.split_at(warnings.len().min(WARNINGS_LOGGED));
    let more = (!rest.is_empty()).then(|| format!("and {} more, in HammeriteMap3D.warnings", rest.len()));
    if !shown.is_empty() {
        godot_warn!("{}", shown.iter().chain(&more).cloned().collect::<Vec<_>>().join("\n"));
    }
}
