//! A build is written once, as an `async fn`. Its scheduler decides whether that runs at once or over frames.

use std::cell::Cell;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError, channel};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use godot::classes::RenderingServer;
use godot::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How long a background build may use the main thread in one frame.
const TIME_SLICE: Duration = Duration::from_millis(3);

/// The pool for background builds and bakes, which may take minutes.
static BACKGROUND_POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(pool);
/// The pool for work that a blocking build on the main thread will soon wait for.
static BLOCKING_POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(pool);
/// The pool for navigation meshes, so that a door's lock need not wait for a bake of light.
static NAVIGATION_POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(pool);
/// The pool for finding rooms, until which a level is drawn whole.
static ROOMS_POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(pool);

/// For each job that may still be running: its cancel flag, and a channel that closes when the job ends.
static JOBS: Mutex<Vec<(Arc<AtomicBool>, Receiver<()>)>> = Mutex::new(Vec::new());

#[derive(Default)]
pub struct Scheduler {
    /// When this frame's time slice ends. It is `None` for a blocking build.
    deadline: Cell<Option<Instant>>,
    /// Tells workers that their results are no longer wanted.
    pub cancelled: Arc<AtomicBool>,
    /// How much of the nodes or of the bake is done, from 0 to 1.
    pub progress: Cell<f64>,
}

/// Work that is under way on other threads.
pub struct Job<T>(Receiver<std::thread::Result<T>>);

impl<T> Job<T> {
    /// Returns the result if the work has ended.
    pub fn try_take(&self) -> Option<T> {
        self.0.try_recv().ok().map(|result| result.unwrap_or_else(|panic| resume_unwind(panic)))
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// Makes a thread pool that leaves one core to the main thread.
fn pool() -> Option<ThreadPool> {
    let threads = rayon::current_num_threads().saturating_sub(1).max(1);
    ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("hammerite {index}")).build().ok()
}

/// Runs a future to its end. Its scheduler must be a blocking one, so that the future never waits for a frame.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(result) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
    }
}

/// Waits for the cancelled jobs, so that none outlives what it calls.
pub fn wait_for_cancelled() {
    let mut jobs = JOBS.lock().unwrap_or_else(PoisonError::into_inner);
    let cancelled: Vec<_> = jobs.extract_if(.., |(cancelled, _)| cancelled.load(Ordering::Relaxed)).collect();
    drop(jobs);
    for (_, end) in cancelled {
        // A job that is loading a resource may itself be waiting for the renderer.
        while end.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
            RenderingServer::singleton().force_sync();
        }
    }
}

impl Scheduler {
    pub fn over_frames() -> Self {
        let scheduler = Self::default();
        scheduler.deadline.set(Some(Instant::now()));
        scheduler
    }

    pub fn runs_over_frames(&self) -> bool {
        self.deadline.get().is_some()
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Polls `future` for this frame's time slice.
    pub fn advance<T>(&self, future: Pin<&mut dyn Future<Output = T>>) -> Poll<T> {
        self.deadline.set(Some(Instant::now() + TIME_SLICE));
        future.poll(&mut Context::from_waker(Waker::noop()))
    }

    /// Whether this frame's time slice is used up.
    pub fn is_due(&self) -> bool {
        self.deadline.get().is_some_and(|deadline| self.is_cancelled() || Instant::now() >= deadline)
    }

    /// Waits for the next frame if this frame's time slice is used up. It never resumes once the build is cancelled.
    pub async fn yield_if_due(&self) {
        poll_fn(|_| if self.is_due() { Poll::Pending } else { Poll::Ready(()) }).await;
    }

    /// Starts `work` on another thread. If the main thread `is_idle` meanwhile, its core may be used too.
    pub fn spawn<T: Send + 'static>(&self, is_idle: bool, work: impl FnOnce() -> T + Send + 'static) -> Job<T> {
        let pool = if self.runs_over_frames() {
            BACKGROUND_POOL.as_ref()
        } else if is_idle {
            None
        } else {
            BLOCKING_POOL.as_ref()
        };
        self.spawn_in(pool, work)
    }

    /// Starts `work` on the threads that make navigation meshes.
    pub fn spawn_navigation<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Job<T> {
        self.spawn_in(NAVIGATION_POOL.as_ref(), work)
    }

    /// Starts `work` on the threads that find rooms.
    pub fn spawn_rooms<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Job<T> {
        self.spawn_in(ROOMS_POOL.as_ref(), work)
    }

    fn spawn_in<T: Send + 'static>(
        &self,
        pool: Option<&ThreadPool>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Job<T> {
        let ((sender, receiver), (running, end)) = (channel(), channel::<()>());
        let mut jobs = JOBS.lock().unwrap_or_else(PoisonError::into_inner);
        jobs.retain(|(_, end)| end.try_recv() == Err(TryRecvError::Empty));
        jobs.push((self.cancelled.clone(), end));
        drop(jobs);
        let run = move || {
            drop(sender.send(catch_unwind(AssertUnwindSafe(work))));
            drop((sender, running));
        };
        match pool {
            Some(pool) => pool.spawn(run),
            None => rayon::spawn(run),
        }
        Job(receiver)
    }

    pub async fn finish<T>(&self, job: Job<T>) -> T {
        let poll = |_: &mut Context| {
            let result = if self.runs_over_frames() { job.0.try_recv().ok() } else { job.0.recv().ok() };
            result.filter(|_| !(self.runs_over_frames() && self.is_cancelled())).map_or(Poll::Pending, Poll::Ready)
        };
        poll_fn(poll).await.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Runs `work` on a worker in a background build, and on this thread in a blocking one.
    pub async fn work<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> T {
        if self.runs_over_frames() { self.finish(self.spawn(false, work)).await } else { work() }
    }

    /// Like [`Self::work`], and keeps `progress` up to date from `fraction`.
    pub async fn watch<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
        fraction: impl Fn() -> f64,
    ) -> T {
        let mut work = pin!(self.work(work));
        poll_fn(|context| {
            self.progress.set(fraction().min(0.99));
            work.as_mut().poll(context)
        })
        .await
    }
}
