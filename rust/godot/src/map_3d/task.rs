//! A build or a bake that goes on over frames.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

use crate::engine::Failure;
use crate::engine::scheduler::Scheduler;

#[derive(Clone, Copy, PartialEq)]
pub enum Job {
    Build,
    Bake,
}

/// Why a build or a bake has not completed.
pub enum Interruption {
    Failed(Failure),
    /// Something else has cut it short, and has reported that.
    CutShort,
}

impl From<Failure> for Interruption {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

pub type Outcome = Result<(), Interruption>;
pub type Work = Pin<Box<dyn Future<Output = Outcome>>>;

pub struct Task {
    pub job: Job,
    pub scheduler: Rc<Scheduler>,
    /// `None` while it is running.
    work: RefCell<Option<Work>>,
    /// Whether it has replaced the former level with its own.
    pub has_replaced_level: Cell<bool>,
}

impl Task {
    pub fn new(job: Job, start: impl FnOnce(Rc<Scheduler>) -> Work) -> Rc<Self> {
        let scheduler = Rc::new(Scheduler::over_frames());
        let work = RefCell::new(Some(start(scheduler.clone())));
        Rc::new(Self { job, scheduler, work, has_replaced_level: Cell::new(false) })
    }

    /// Frees whatever it holds. If it is running, that happens when it next yields.
    pub fn cancel(&self) {
        self.scheduler.cancel();
        drop(self.work.take());
    }

    /// Gives it this frame's share of time. `None` if it has been cancelled or is running already.
    pub fn advance(&self) -> Option<Poll<Outcome>> {
        let mut work = self.work.take()?;
        let state = self.scheduler.advance(work.as_mut());
        if self.scheduler.is_cancelled() {
            return None;
        }
        if state.is_pending() {
            self.work.replace(Some(work));
        }
        Some(state)
    }

    /// The stage and the fraction for `build_progress`.
    pub fn progress(&self) -> (&'static str, f64) {
        match self.job {
            Job::Build => ("nodes", 0.5 + self.scheduler.progress.get() / 2.0),
            Job::Bake => ("light", self.scheduler.progress.get()),
        }
    }
}
