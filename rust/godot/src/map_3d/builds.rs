//! Starts, cancels and ends the builds, bakes and updates of one map node.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Weak};
use std::task::Poll;

use godot::classes::Camera3D;
use godot::global::Error;
use godot::prelude::*;
use hammerite_map::{Budget, Warnings};

use super::build::{self, Request};
use super::current_level::{CurrentLevel, Depth};
use super::level_change::Visited;
use super::reloading::Reloader;
use super::reporter::Reporter;
use super::task::{Interruption, Job, Outcome, Task, Work};
use super::update_timer::UpdateTimer;
use super::{HammeriteMap3D, in_godot_editor};
use crate::engine::convert::active;
use crate::engine::frames::call_next_frame;
use crate::engine::scheduler::{Scheduler, block_on, wait_for_cancelled};
use crate::engine::script::name;
use crate::level::{Assembly, Level, LevelOwner, RetiredNodes, Stopwatch};

/// How deep scripts may start builds from within builds.
const MAX_DEPTH: u32 = 4;

/// Nothing of it is borrowed while a script runs. It may outlive its node, if a script frees that during a build.
pub struct Builds {
    pub reporter: Reporter,
    pub level: CurrentLevel,
    pub reloader: Reloader,
    pub visited: Visited,
    /// Whether each level only shows the state of a co-op host.
    pub is_replica: Cell<bool>,
    task: RefCell<Option<Rc<Task>>>,
    will_resume_task: Cell<bool>,
    update_timer: UpdateTimer,
    /// Set when the node is given a map, until that is built.
    has_unbuilt_map: Cell<bool>,
    /// How many builds have got as far as replacing the level.
    count: Cell<u64>,
    /// The number of the build that is making all of its nodes in this frame, until a signal has ended it.
    unfinished: Cell<Option<u64>>,
    /// The builds, bakes and updates that are on the call stack, with the handlers of their signals.
    depth: Depth,
}

impl LevelOwner for Weak<Builds> {
    fn schedule_update(&self) {
        if let Some(builds) = self.upgrade() {
            builds.schedule_update();
        }
    }

    fn add_warning(&self, line: &str) {
        if let Some(builds) = self.upgrade() {
            builds.reporter.add_warning(line);
        }
    }

    fn light_follows_edits(&self) -> bool {
        let node = self.upgrade().and_then(|builds| builds.reporter.node());
        node.is_some_and(|node| HammeriteMap3D::current_settings(&node).bind().light_follows_edits)
    }

    fn visibility_culling(&self) -> bool {
        let node = self.upgrade().and_then(|builds| builds.reporter.node());
        node.is_some_and(|node| HammeriteMap3D::current_settings(&node).bind().visibility_culling)
    }

    fn light_camera(&self) -> Option<Gd<Camera3D>> {
        let node = self.upgrade()?.reporter.node().filter(|node| node.is_inside_tree())?;
        let chosen = node.bind().light_camera.and_then(|id| Gd::try_from_instance_id(id).ok());
        chosen.or_else(in_godot_editor::camera).or_else(|| node.get_viewport()?.get_camera_3d())
    }

    fn announce(&self, signal: &StringName) {
        if let Some(builds) = self.upgrade() {
            builds.reporter.emit(signal, &[]);
        }
    }
}

impl Builds {
    pub fn new(reporter: Reporter) -> Self {
        let (level, reloader, task, will_resume_task, update_timer, has_unbuilt_map, count, unfinished, depth) =
            Default::default();
        Self {
            reporter,
            level,
            reloader,
            visited: Visited::default(),
            is_replica: Cell::new(false),
            task,
            will_resume_task,
            update_timer,
            has_unbuilt_map,
            count,
            unfinished,
            depth,
        }
    }

    /// The node is being freed. Nothing is reported.
    pub fn shut_down(&self) {
        self.level.forget();
        if let Some(task) = self.task.take() {
            task.cancel();
        }
        wait_for_cancelled();
    }

    pub fn count(&self) -> u64 {
        self.count.get()
    }

    /// What is going on over frames.
    pub fn background_job(&self) -> Option<Job> {
        self.task.borrow().as_ref().map(|task| task.job)
    }

    /// How far the bake in the background has got, if there is one.
    pub fn bake_progress(&self) -> Option<f64> {
        self.task.borrow().as_ref().filter(|task| task.job == Job::Bake).map(|task| task.progress().1)
    }

    pub fn is_idle(&self) -> bool {
        self.depth.get() == 0 && self.background_job().is_none() && !self.has_unbuilt_map.get()
    }

    /// Whether the level lacks some of its nodes just now.
    pub fn is_making_nodes(&self) -> bool {
        self.level.assemblies.get() > 0 || self.task.borrow().as_ref().is_some_and(|task| task.has_replaced_level.get())
    }

    /// Whether a build or a bake may start now. If not, the reason is logged.
    pub fn may_start(&self) -> bool {
        // There is no signal for this, since its handler may be the very thing that starts them.
        if !godot::init::is_main_thread() {
            godot_error!("Hammerite: a level is built on the main thread; HammeriteMapFile.read() works on any");
        } else if self.depth.get() >= MAX_DEPTH {
            godot_error!("Hammerite: a build is refused, as each one starts another");
        } else {
            return true;
        }
        false
    }

    /// Loads `path`, or with `None` builds the node's map.
    pub fn build(self: &Arc<Self>, path: Option<String>) -> Error {
        let Some(request) = self.request(path, None) else { return Error::ERR_BUSY };
        // A build that is making its nodes further up the stack goes on, unless this one gets as far as replacing them.
        self.run_now(Job::Build, async |scheduler| build::run(self, request, scheduler).await)
    }

    /// With a `landmark`, which may be empty, it is a level change.
    pub fn build_in_background(self: &Arc<Self>, path: Option<String>, landmark: Option<String>) {
        let is_change = landmark.is_some();
        let Some(request) = self.request(path, landmark) else { return };
        let (builds, had_unbuilt_map) = (self.clone(), self.has_unbuilt_map.take());
        let work = async move |scheduler: Rc<Scheduler>| {
            let outcome = build::run(&builds, request, &scheduler).await;
            if had_unbuilt_map && matches!(outcome, Err(Interruption::Failed(_))) {
                builds.note_new_map();
            }
            outcome
        };
        self.run_in_background(Job::Build, |scheduler| Box::pin(async move { work(scheduler).await }));
        self.visited.set_changing(is_change);
    }

    fn request(&self, path: Option<String>, landmark: Option<String>) -> Option<Request> {
        let node = self.reporter.node().filter(|_| self.may_start())?;
        self.has_unbuilt_map.set(self.has_unbuilt_map.get() && path.is_some());
        Some(Request::new(&node, path, landmark))
    }

    /// Cuts short whatever is going on in the background.
    pub fn run_now(self: &Arc<Self>, job: Job, work: impl AsyncFnOnce(&Scheduler) -> Outcome) -> Error {
        self.replace_task(None);
        let _depth = self.depth.enter();
        let outcome = block_on(work(&Scheduler::default()));
        self.conclude(job, outcome)
    }

    /// Its first step is in the next frame, so the caller can still connect to the signals.
    pub fn run_in_background(&self, job: Job, start: impl FnOnce(Rc<Scheduler>) -> Work) {
        self.resume_next_frame();
        self.replace_task(Some(Task::new(job, start)));
    }

    /// Cuts short the task that there was, and frees whatever it had made.
    pub fn replace_task(&self, task: Option<Rc<Task>>) {
        let Some(former) = self.task.replace(task) else { return };
        self.visited.set_changing(false);
        let _depth = self.depth.enter();
        if former.has_replaced_level.get() {
            drop(self.replace_level(None));
        }
        former.cancel();
        match former.job {
            Job::Build => self.reporter.build_cut_short(),
            Job::Bake => self.reporter.bake_cut_short(),
        }
    }

    fn resume_next_frame(&self) {
        if self.will_resume_task.replace(true) {
            return;
        }
        if !call_next_frame(&self.reporter.callable(Self::resume_task)) {
            self.will_resume_task.set(false);
            self.reporter.callable(|builds| builds.resume_next_frame()).call_deferred(&[]);
        }
    }

    fn resume_task(self: &Arc<Self>) {
        self.will_resume_task.set(false);
        let Some(task) = self.task.borrow().clone() else { return };
        let (_depth, assembly, (_, fraction_before)) =
            (self.depth.enter(), self.level.assemblies.enter(), task.progress());
        let state = task.advance();
        drop(assembly);
        match state {
            None => {}
            Some(Poll::Pending) => {
                self.resume_next_frame();
                let (stage, fraction) = task.progress();
                if fraction > fraction_before {
                    self.reporter.progress(stage, fraction);
                }
            }
            Some(Poll::Ready(outcome)) => {
                self.task.take();
                if self.level.get().is_some_and(|level| level.is_out_of_date()) {
                    self.schedule_update();
                }
                let has_arrived = self.visited.is_changing() && outcome.is_ok();
                self.visited.set_changing(has_arrived);
                self.conclude(task.job, outcome);
                if self.task.borrow().is_none() {
                    self.visited.set_changing(false);
                }
                if has_arrived {
                    self.reporter.emit(name!(c"level_changed"), &[]);
                }
            }
        }
    }

    fn conclude(&self, job: Job, outcome: Outcome) -> Error {
        let (completed, failed) = match job {
            Job::Build => (name!(c"built"), name!(c"build_failed")),
            Job::Bake => (name!(c"baked"), name!(c"bake_failed")),
        };
        if job == Job::Build && !matches!(outcome, Err(Interruption::CutShort)) {
            self.reloader.watch(self, outcome.is_err());
        }
        let code = match outcome {
            Ok(()) => {
                self.reporter.emit(completed, &[]);
                Error::OK
            }
            Err(Interruption::Failed(failure)) => self.reporter.fail(failed, &failure),
            Err(Interruption::CutShort) => Error::ERR_SKIP,
        };
        in_godot_editor::mark_built_nodes(self);
        in_godot_editor::update_notices(self);
        code
    }

    /// Reports the build that is making its nodes further up the stack as cut short.
    pub fn cancel_unfinished(&self) {
        if self.unfinished.take().is_some() {
            self.reporter.build_cut_short();
        }
    }

    /// A build is about to replace the level. Returns its number.
    pub fn note_replacement(&self, scheduler: &Scheduler) -> u64 {
        self.count.set(self.count() + 1);
        self.unfinished.set((!scheduler.runs_over_frames()).then_some(self.count()));
        if let Some(task) = self.task.borrow().as_ref().filter(|_| scheduler.runs_over_frames()) {
            task.has_replaced_level.set(true);
        }
        self.count()
    }

    /// The build of that number has made its nodes. It has completed unless something has cut it short meanwhile.
    pub fn finish(&self, number: u64, scheduler: &Scheduler) -> Outcome {
        let is_unfinished = self.unfinished.get() == Some(number);
        if is_unfinished {
            self.unfinished.set(None);
        }
        let is_complete = if scheduler.runs_over_frames() { !scheduler.is_cancelled() } else { is_unfinished };
        if is_complete && self.reporter.node().is_some() { Ok(()) } else { Err(Interruption::CutShort) }
    }

    pub fn replace_level(&self, level: Option<Rc<Level>>) -> Option<RetiredNodes> {
        self.has_unbuilt_map.set(false);
        self.level.replace(level)
    }

    pub fn clear(&self) {
        drop(self.replace_level(None));
        self.replace_task(None);
        self.cancel_unfinished();
        self.reloader.stop();
        in_godot_editor::update_notices(self);
    }

    /// The node has been given another map, or none.
    pub fn note_new_map(&self) {
        self.has_unbuilt_map.set(true);
        self.visited.forget();
        self.schedule_update();
    }

    /// Builds the map that the node has just been given, if there is one.
    pub fn build_new_map(self: &Arc<Self>) {
        if self.has_unbuilt_map.get() && self.reporter.node().is_some_and(|node| node.bind().map.is_some()) {
            self.build(None);
        }
    }

    pub fn on_ready(self: &Arc<Self>) {
        in_godot_editor::free_copied_nodes(self);
        let is_playing = self.reporter.node().is_some_and(|node| !HammeriteMap3D::is_editor_active(&node));
        if self.level.starts_when_ready.take()
            && is_playing
            && let Some(level) = self.level.get()
        {
            level.simulation.start();
        }
        self.catch_up();
    }

    fn schedule_update(&self) {
        self.update_timer.start(self.depth.get() > 0, || {
            self.reporter.callable(|builds| {
                builds.update_timer.stop();
                builds.catch_up();
            })
        });
    }

    /// Brings the level up to date with the node's map. Within a build, that is put off until the next frame.
    pub fn catch_up(self: &Arc<Self>) {
        let Some(node) = self.reporter.node().as_ref().and_then(active) else { return };
        let is_making_nodes = self.task.borrow().as_ref().is_some_and(|task| task.has_replaced_level.get());
        match self.level.get().filter(|level| level.is_out_of_date()) {
            _ if self.depth.get() > 0 => self.schedule_update(),
            _ if self.has_unbuilt_map.get() && node.bind().map.is_none() => self.clear(),
            _ if self.has_unbuilt_map.get() && node.is_node_ready() => _ = self.build(None),
            // That build looks for edits when it ends.
            _ if is_making_nodes => {}
            Some(level) if level.has_other_store() => self.reloader.build(self),
            Some(level) if level.has_other_scale_or_rules() => _ = self.build(None),
            Some(level) => self.update(&level),
            None => {}
        }
    }

    /// The same, but within a build it does nothing.
    pub fn catch_up_if_idle(self: &Arc<Self>) {
        if self.depth.get() == 0 {
            self.catch_up();
        }
    }

    /// Builds only what has been edited.
    pub fn update(&self, level: &Rc<Level>) {
        let guards = (self.depth.enter(), self.level.assemblies.enter());
        let (scheduler, mut warnings, mut stopwatch) =
            (Scheduler::default(), Warnings::default(), Stopwatch::default());
        match block_on(level.plan(&mut Budget::default(), &scheduler, &mut warnings, &mut stopwatch)) {
            Ok(mut plan) if level.context.is_shown() => {
                plan.begin_drawing(&scheduler);
                block_on(Assembly::run(level, plan, &scheduler, &mut warnings, &mut stopwatch));
            }
            Ok(_) => {}
            Err(error) => {
                godot_error!("{error}");
                self.reporter.set_error(&error.to_string());
            }
        }
        drop(guards);
        self.reporter.add_new_warnings(warnings.lines());
        in_godot_editor::mark_built_nodes(self);
    }
}
