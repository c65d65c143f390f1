//! Keeps a level's navigation mesh up to date with its brushes and its entities, on worker threads.

mod hooks;
mod recast;
mod region;
mod watcher;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use godot::classes::NavigationRegion3D;
use godot::prelude::*;
use hammerite_map::{Cost, Message};
use hammerite_world::Context;
use hammerite_world::navigation::{BakeError, Baker, Grid, Link};
use parking_lot::Mutex;

use self::recast::MeshResource;
use self::region::Region;
use self::watcher::{MAX_LINKS, Survey, Watcher};
use super::{Builder, Nodes};
use crate::engine::frames::EachFrame;
use crate::engine::scheduler::{Job, Scheduler};
use crate::engine::script::name;
use crate::files::data::cache;

type Outcome = Result<(MeshResource, Vec<Option<Link>>), BakeError>;

pub struct Navigation {
    this: Weak<Self>,
    nodes: Rc<Nodes>,
    builder: Rc<Builder>,
    watcher: Watcher,
    /// Cancels the bake when the level ends.
    scheduler: Scheduler,
    /// The first bake makes it, and reads the cache into it.
    baker: Arc<Mutex<Option<Baker>>>,
    /// What the last bake was started for.
    survey: RefCell<Option<Survey>>,
    /// Whether the level may differ from that.
    needs_survey: Cell<bool>,
    job: RefCell<Option<Job<Outcome>>>,
    region: RefCell<Option<Region>>,
    last_warning: RefCell<String>,
    each_frame: RefCell<Option<EachFrame>>,
}

impl Navigation {
    pub(super) fn new(nodes: Rc<Nodes>, builder: Rc<Builder>) -> Rc<Self> {
        let collision_mask = nodes.context.settings.navigation.as_ref().map_or(0, |it| it.collision_mask);
        let watcher = Watcher::new(nodes.clone(), collision_mask);
        let (scheduler, baker, survey, needs_survey, job, region, last_warning, each_frame) = Default::default();
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            nodes,
            builder,
            watcher,
            scheduler,
            baker,
            survey,
            needs_survey,
            job,
            region,
            last_warning,
            each_frame,
        })
    }

    /// The level has been built, or has caught up with edits.
    pub(super) fn note_update(&self) {
        let Some(root) = self.nodes.context.root().filter(|_| self.nodes.context.settings.navigation.is_some()) else {
            return;
        };
        self.watcher.note_update();
        self.needs_survey.set(true);
        // Nothing walks in the Godot editor.
        if self.each_frame.borrow().is_none() && !godot::init::is_editor_hint() {
            let this = self.this.clone();
            let advance = move || this.upgrade().iter().for_each(|this| this.advance());
            self.each_frame.replace(EachFrame::new(&root.upcast(), advance));
        }
    }

    /// Takes the mesh out of a level that has ended.
    pub(super) fn remove(&self) {
        self.scheduler.cancel();
        self.watcher.forget();
        drop((self.each_frame.take(), self.job.take(), self.survey.take(), self.region.take()));
    }

    pub fn region(&self) -> Option<Gd<NavigationRegion3D>> {
        self.region.try_borrow().ok()?.as_ref()?.node()
    }

    /// Whether the server's paths are not yet those of the level as it is. It calls the entities' scripts.
    pub fn is_out_of_date(&self) -> bool {
        if self.each_frame.borrow().is_none() || self.grid().is_none() {
            return false;
        }
        let is_loading = self.region.try_borrow().map_or(true, |it| it.as_ref().is_some_and(Region::is_waiting));
        if self.job.borrow().is_some() || is_loading {
            return true;
        }
        let has_changed = self.watcher.survey() != *self.survey.borrow();
        // The watcher has now heard any news, and will not report it again.
        self.needs_survey.set(has_changed);
        has_changed
    }

    /// Returns the tiles of the level as it is, for the cache. It bakes those that are missing, and waits for that.
    pub fn tiles_to_store(&self) -> Vec<u8> {
        self.needs_survey.set(true);
        let Some(work) = self.grid().and_then(|_| self.watcher.survey()).and_then(|it| self.work(&it)) else {
            return Vec::new();
        };
        let is_baked = work().is_ok();
        self.baker.lock().as_ref().filter(|_| is_baked).map(Baker::store).unwrap_or_default()
    }

    fn grid(&self) -> Option<&Grid> {
        self.nodes.context.settings.navigation.as_ref()?.grid.as_ref().ok()
    }

    fn advance(&self) {
        if self.nodes.context.root().is_none_or(|root| !root.is_inside_tree()) {
            return;
        }
        let outcome = self.job.borrow().as_ref().map(Job::try_take);
        match outcome {
            Some(None) => return,
            Some(Some(outcome)) => {
                self.job.take();
                self.show(outcome);
            }
            None => {}
        }
        // The next mesh waits for this one, or a level that never stops changing would never be ready.
        let state = self.region.borrow_mut().as_mut().filter(|it| it.is_waiting()).map(Region::has_become_ready);
        match state {
            Some(true) => self.nodes.context.announce(name!(c"navigation_updated")),
            Some(false) if self.region().is_none() => drop((self.region.take(), self.survey.take())),
            Some(false) => {}
            None if self.builder.pending.has_work() => {}
            None if self.needs_survey.take() || self.watcher.has_news() => self.start_bake(),
            None => {}
        }
    }

    fn start_bake(&self) {
        if let Some(Err(why)) = self.nodes.context.settings.navigation.as_ref().map(|it| &it.grid) {
            self.each_frame.take();
            return self.warn(&format!("the settings' navigation_mesh cannot be used: {why}"));
        }
        let Some(survey) = self.watcher.survey().filter(|it| self.survey.borrow().as_ref() != Some(it)) else { return };
        let Some(work) = self.work(&survey) else { return };
        if survey.has_too_many_links {
            self.warn(&format!("only the first {MAX_LINKS} navigation links are used"));
        }
        self.job.replace(Some(self.scheduler.spawn_navigation(work)));
        self.survey.replace(Some(survey));
    }

    /// Returns the bake of `survey`, for a worker to run.
    fn work(&self, survey: &Survey) -> Option<impl FnOnce() -> Outcome + Send + use<>> {
        let (level, grid) = (&self.nodes.context, self.grid()?.clone());
        let (options, trust) = (level.settings.navigation.as_ref()?.recast, level.store.trust());
        let max_cells = level.settings.allowance(Cost::NavigationCells, &trust);
        let (path, is_trusted) = (trust.path.clone(), trust.trusted);
        let (_, context) = self.nodes.world()?.with_body(|body| body.drawing.clone())??;
        let (scene, baker, cancelled) = (survey.scene.clone(), self.baker.clone(), self.scheduler.cancelled.clone());
        Some(move || {
            let mut context = Context::clone(&context);
            context.cancelled = cancelled;
            let mut baker = baker.lock();
            let baker = baker.get_or_insert_with(|| {
                let mut new = Baker::new(grid.clone(), max_cells);
                new.restore(&cache::read_part(&path, cache::NAVIGATION, is_trusted).unwrap_or_default());
                new
            });
            let baked = baker.bake(&scene, &context, |faces| recast::find_floors(faces, &grid, &options));
            baked.map(|baked| (MeshResource::new(&baked.mesh), baked.links))
        })
    }

    fn show(&self, outcome: Outcome) {
        let (Some(mut root), Some(grid)) = (self.nodes.context.root(), self.grid()) else { return };
        let region = self.region.take().filter(|region| region.node().is_some());
        let (mesh, links) = match outcome {
            Ok(baked) => baked,
            Err(why) => return self.warn(&format!("the level has no navigation mesh: {why}")),
        };
        let requests = self.survey.borrow().as_ref().map(|survey| survey.links.clone()).unwrap_or_default();
        let mut region = region.unwrap_or_else(|| Region::new(&mut root));
        let links = requests.into_iter().zip(links).filter_map(|(request, link)| Some((request, link?)));
        region.show(mesh.into_inner(), links, grid);
        // A script that heard of the new nodes may have ended the level.
        self.region.replace(Some(region).filter(|_| self.nodes.context.is_shown()));
    }

    fn warn(&self, text: &str) {
        let context = &self.nodes.context;
        if self.last_warning.replace(text.to_owned()) != text {
            context.add_warning(&Message::new(&context.store.trust().path, 0, text).to_string());
        }
    }
}
