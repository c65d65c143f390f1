//! A plan with all that it takes to carry it out: each entity's handle and type, and the models that are new.

use std::rc::Rc;
use std::sync::Arc;

use glam::DVec3;
use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_map::{Budget, Entity, Message, Warnings};
use hammerite_world::plan::Plan;
use hammerite_world::rooms::{EntityModel, Rooms, Source};
use hammerite_world::{Cache, Context, Drawing, HiddenFaces, Model, ModelInput};
use rayon::prelude::*;

use super::costs::{self, PlannedBody};
use super::instances::Instances;
use super::visuals::{DrawRequest, Visuals};
use crate::document::HammeriteEntity;
use crate::engine::scheduler::{Job, Scheduler};
use crate::entity::ResolvedType;
use crate::files::data::cache;

pub struct BuildPlan {
    pub(super) plan: Plan<EntityId>,
    /// One for each of the plan's steps.
    pub(super) entities: Vec<PlannedEntity>,
    pub(super) context: Arc<Context>,
    pub(super) instances: Rc<Instances>,
    /// How the world is to be drawn, until that has begun.
    pub(super) world_request: DrawRequest,
    pub(super) world_visuals: Option<Job<Visuals>>,
}

pub(super) struct PlannedEntity {
    pub id: EntityId,
    pub handle: Gd<HammeriteEntity>,
    pub data: Arc<Entity>,
    pub entity_type: Rc<ResolvedType>,
    pub model: Option<BuiltModel>,
}

pub(super) struct BuiltModel {
    pub model: Arc<Model>,
    /// The entity of each of the model's members.
    pub members: Vec<EntityId>,
    /// The world has none here, as its meshes are made while the nodes are.
    pub visuals: Option<Visuals>,
}

impl BuildPlan {
    fn world_model(&self) -> Option<Arc<Model>> {
        Some(self.entities.first()?.model.as_ref()?.model.clone())
    }

    /// Has workers make the world's meshes while the main thread makes nodes. That cannot fail.
    pub fn begin_drawing(&mut self, scheduler: &Scheduler) {
        let Some(model) = self.world_model() else { return };
        let (request, context) = (std::mem::take(&mut self.world_request), self.context.clone());
        // The main thread will only wait if there are few nodes to make, as after an edit, or if there is a long search.
        let searches = || context.options.hidden_faces == HiddenFaces::Unreachable && !cache::exists(&request.path);
        let is_main_thread_idle = request.previous.is_some() || searches();
        self.world_visuals =
            Some(scheduler.spawn(is_main_thread_idle, move || Visuals::new(&model, request, &context)));
    }

    /// Returns the search, for a worker to run.
    pub(super) fn into_leak_search(self) -> impl FnOnce() -> Vec<DVec3> + Send {
        let (model, mut context) = (self.world_model(), Context::clone(&self.context));
        context.options.hidden_faces = HiddenFaces::Unreachable;
        let entities = self.world_request.entities;
        move || model.map(|it| Drawing::new(&it, entities.as_deref(), &context).leak().to_vec()).unwrap_or_default()
    }

    /// What a later load can reuse of a plan of the whole map.
    pub fn cache(&self) -> Option<(Cache, Arc<Rooms>)> {
        let entities = self.world_request.entities.as_deref().unwrap_or_default();
        let world = Arc::new(Drawing::new(&self.world_model()?, Some(entities), &self.context));
        let models = self.entities.iter().skip(1).filter_map(|entity| entity.model.as_ref());
        let models = models.map(|BuiltModel { model, visuals, .. }| EntityModel {
            model: model.clone(),
            drawing: visuals.as_ref().map(|visuals| visuals.drawing.clone()),
        });
        let rooms = Rooms::find(&Source::new(world.clone(), models.collect(), entities), None, &self.context);
        Some((Cache::new(&world, entities, &self.context), rooms))
    }
}

/// A model for a worker to build, and to draw too if it has a request.
pub(super) struct ModelJob {
    pub step: usize,
    pub input: ModelInput,
    pub request: Option<DrawRequest>,
}

type BuiltModels = Vec<(Arc<Model>, Option<Visuals>)>;

pub(super) fn build_models(
    jobs: Vec<ModelJob>,
    bodies: &[PlannedBody],
    context: &Arc<Context>,
    mut budget: Budget,
) -> Result<(BuiltModels, Budget, Warnings), Message> {
    let mut warnings = Warnings::default();
    let (steps, inputs, requests): (Vec<_>, Vec<_>, Vec<_>) =
        jobs.into_iter().map(|job| (job.step, job.input, job.request)).collect();
    let models = hammerite_world::build_within(inputs, context, &mut budget, &mut warnings)?;
    if !bodies.is_empty() {
        let by_step = steps.into_iter().zip(models.iter().map(|model| &**model)).collect();
        costs::count_physics(bodies, &by_step, &mut budget)?;
    }
    let draw = |(model, request): (Arc<Model>, Option<DrawRequest>)| {
        let visuals = request.map(|request| Visuals::new(&model, request, context));
        (model, visuals)
    };
    Ok((models.into_par_iter().zip(requests).map(draw).collect(), budget, warnings))
}
