//! Brings a bake up to date in the background, and shows each step of that.

use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::task::Poll;

use glam::Vec3;
use hammerite_light::{Bake, BakeError, Baker, Lights, Mixer, Progress, Scene};

use super::display::Display;
use super::probes::PreparedProbes;
use super::shown::ShownLight;
use super::survey::Survey;
use crate::document::KeptBaker;
use crate::engine::scheduler::Scheduler;
use crate::level::LevelContext;

pub struct Relight {
    scheduler: Rc<Scheduler>,
    work: Pin<Box<dyn Future<Output = Result<(), String>>>>,
}

/// What can be asked of a relight, even while it is running.
#[derive(Clone)]
pub struct Control {
    pub progress: Arc<Progress>,
    should_stop: Arc<AtomicBool>,
}

impl Control {
    /// Has it end after its present step, with nothing lost.
    pub fn stop(&self) {
        self.should_stop.store(true, Ordering::Relaxed);
    }
}

/// The light after one step, with its probes if those are new.
type Step = (Arc<Bake>, Option<PreparedProbes>);

pub struct Request {
    pub context: Rc<LevelContext>,
    pub survey: Rc<Survey>,
    pub shown: Rc<ShownLight>,
    pub lights: Lights,
    /// What the level shows now.
    pub mixer: Mixer,
    pub eye: Vec3,
}

impl Relight {
    pub fn start(request: Request) -> (Self, Control) {
        let scheduler = Rc::new(Scheduler::over_frames());
        let control =
            Control { progress: Progress::new(scheduler.cancelled.clone()).into(), should_stop: Arc::default() };
        (Self { work: Box::pin(run(request, control.clone(), scheduler.clone())), scheduler }, control)
    }

    /// Gives it this frame's share of time.
    pub fn advance(&mut self) -> Poll<Result<(), String>> {
        self.scheduler.advance(self.work.as_mut())
    }
}

async fn run(request: Request, control: Control, scheduler: Rc<Scheduler>) -> Result<(), String> {
    let Request { context, survey, shown, lights, mixer, eye } = request;
    let scene = survey.scene(lights, &scheduler).await.map_err(|error| error.text)?;
    let ((sender, steps), kept) = (channel(), context.map.bind().baked_light.baker());
    let job = scheduler.spawn(false, move || work(scene, mixer, eye, &kept, &control, &sender));
    while let Some((bake, probes)) = latest(&steps).await {
        let probes = match probes {
            Some(probes) => Some(probes.into_shown(&scheduler).await),
            None => None,
        };
        let mut map = context.map.clone();
        let followed = map.bind().baked_light.followed_by(bake.clone());
        // The map may have been read again, with the light of its file.
        if Arc::ptr_eq(&context.store, &map.bind().store()) && !map.bind().baked_light.is_empty() {
            map.bind_mut().baked_light = followed;
        }
        shown.with_display(|display| display.set_bake(bake, probes));
        let refresh = |display: &mut Display| display.refresh(|| !scheduler.is_due());
        while shown.with_display(refresh) == Some(false) {
            scheduler.yield_if_due().await;
        }
    }
    scheduler.finish(job).await.map_err(|error| error.to_string())
}

/// Waits for a step, and skips to the latest. Returns `None` once the worker has ended.
async fn latest(steps: &Receiver<Step>) -> Option<Step> {
    let first = poll_fn(|_| match steps.try_recv() {
        Err(TryRecvError::Empty) => Poll::Pending,
        result => Poll::Ready(result.ok()),
    });
    Some(steps.try_iter().fold(first.await?, |(_, earlier), (bake, probes)| (bake, probes.or(earlier))))
}

fn work(
    scene: Scene,
    mut mixer: Mixer,
    eye: Vec3,
    kept: &KeptBaker,
    control: &Control,
    steps: &Sender<Step>,
) -> Result<(), BakeError> {
    let mut baker = kept.take().unwrap_or_else(|| Baker::new(Bake::clone(mixer.bake())));
    let result = baker.set_scene(scene.or_fully_lit());
    while result.is_ok() {
        let has_more = baker.step(Some(eye), &control.progress);
        let (bake, former_probes) = (Arc::new(baker.bake().clone()), mixer.bake().probes.clone());
        mixer.set_bake(bake.clone());
        let probes = (!Arc::ptr_eq(&bake.probes, &former_probes)).then(|| PreparedProbes::new(&mixer));
        if steps.send((bake, probes)).is_err() || !has_more || control.should_stop.load(Ordering::Relaxed) {
            break;
        }
    }
    kept.put(baker);
    result
}
