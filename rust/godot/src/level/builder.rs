//! Works out what a level should hold, and builds the geometry that it lacks. It touches no node.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use hammerite_edit::{EntityId, LiveDocument};

use hammerite_map::{Budget, Entity, GameRules, Message, Warnings, instance};
use hammerite_rules::{Play, Table};
use hammerite_world::plan::{Candidate, Layout, Listed, PlannedModel, Planner, Request, Scope, SortKey};
use hammerite_world::{BuildOptions, Context, Decal, Drawing, ModelOptions, Pivot, Role, SkyName, Space, Textures};

use super::Stopwatch;
use super::build_plan::{BuildPlan, BuiltModel, ModelJob, PlannedEntity, build_models};
use super::costs;
use super::instances::Instances;
use super::pending::{Pending, Work};
use super::untyped;
use super::visuals::DrawRequest;
use crate::document::{HammeriteMap, Store, handles};
use crate::engine::convert;
use crate::engine::scheduler::Scheduler;
use crate::entity::ResolvedType;
use crate::materials::MaterialLibrary;
use crate::settings::BuildSettings;
use crate::types;

pub struct Builder {
    pub(super) store: Arc<Store>,
    pub(super) space: Space,
    pub(super) rules: GameRules,
    pub(super) settings: Rc<BuildSettings>,
    pub(super) pending: Pending,
    pub(super) play: Cell<Play>,
    /// The entities that the skill or the game mode leaves out.
    pub(super) left_out: Rc<RefCell<BTreeSet<EntityId>>>,
    pub(super) library: RefCell<MaterialLibrary>,
    /// By classname, and by whether the entity has brushes, which decides the type of an unknown class.
    entity_types: RefCell<HashMap<(String, bool), Rc<ResolvedType>>>,
    planner: RefCell<Planner<EntityId>>,
    instances: RefCell<Rc<Instances>>,
    /// The context of the last plan, once the level follows that. Until then, the next plan looks at everything.
    context: RefCell<Option<Arc<Context>>>,
}

/// What the level shows now, as far as a plan needs to know.
#[derive(Default)]
pub(super) struct Shown {
    pub world: Option<Arc<Drawing>>,
    /// The size of a luxel in map units, if it has baked light.
    pub luxel: Option<f64>,
}

/// The entities that a plan is about, before their types are known.
struct Selection {
    entities: Vec<Listed<EntityId>>,
    scope: Scope<EntityId>,
    layout: Arc<Layout>,
    context: Context,
    instances: Rc<Instances>,
}

impl Builder {
    /// The map takes its search paths from the settings, and its scale too unless it has its own.
    pub fn new(map: &Gd<HammeriteMap>, settings: Rc<BuildSettings>) -> Self {
        map.clone().bind_mut().follow(&settings);
        let (store, library) = (map.bind().store(), MaterialLibrary::new(settings.materials.clone()));
        Self::with_library(store, settings, library)
    }

    fn with_library(store: Arc<Store>, settings: Rc<BuildSettings>, library: MaterialLibrary) -> Self {
        let rules = settings.game_rules(&store.document());
        Self {
            space: store.space(),
            rules,
            pending: Pending::new(&store),
            play: settings.play.into(),
            left_out: Rc::default(),
            store,
            settings,
            library: library.into(),
            entity_types: RefCell::default(),
            planner: RefCell::default(),
            instances: RefCell::default(),
            context: RefCell::default(),
        }
    }

    /// A builder of the same map that has built nothing, and has the textures and types that this one has found.
    pub fn fork(&self) -> Self {
        let fork = Self::with_library(self.store.clone(), self.settings.clone(), self.library.borrow().clone());
        Self {
            space: self.space,
            rules: self.rules,
            play: self.play.clone(),
            entity_types: self.entity_types.clone(),
            ..fork
        }
    }

    pub fn textures(&self) -> Textures {
        self.library.borrow().textures.clone()
    }

    /// The context of the plan that the level follows.
    pub(super) fn context(&self) -> Option<Arc<Context>> {
        self.context.borrow().clone()
    }

    /// Whether what the author has hidden is left undrawn.
    pub(super) fn hides_hidden(&self) -> bool {
        self.planner.borrow().layout().hides_hidden
    }

    /// The files that the level's instances were read from.
    pub fn instance_files(&self) -> BTreeSet<String> {
        self.instances.borrow().files()
    }

    /// Plans the whole map as a player sees it, with no budget and for no level.
    pub async fn plan_alone(&self, scheduler: &Scheduler) -> Result<BuildPlan, Message> {
        let (mut budget, mut warnings) = (Budget::default(), Warnings::default());
        self.plan(Shown::default(), &mut budget, scheduler, &mut warnings, &mut Stopwatch::default()).await
    }

    /// Returns the points of a line from an entity out to the void, whatever the settings say of hidden faces. Call it
    /// on a [`Self::fork`].
    pub async fn find_leak(&self, scheduler: &Scheduler) -> PackedVector3Array {
        let Ok(plan) = self.plan_alone(scheduler).await else { return PackedVector3Array::new() };
        let path = scheduler.work(plan.into_leak_search()).await;
        convert::vectors(path.into_iter().map(|point| self.space.position(point)))
    }

    pub(super) async fn plan(
        &self,
        shown: Shown,
        budget: &mut Budget,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
        stopwatch: &mut Stopwatch,
    ) -> Result<BuildPlan, Message> {
        let work = self.pending.take();
        let world_model = shown.world.as_ref().filter(|_| !work.fresh_world).map(|drawing| drawing.model.clone());
        let last_context = self.context.take().filter(|_| world_model.is_some());
        let selection = match last_context.and_then(|context| self.select_edited(&work, &context)) {
            Some(selection) => selection,
            None => self.select_everything(budget, scheduler, warnings).await?,
        };
        let Selection { mut entities, mut scope, layout, mut context, instances } = selection;
        self.leave_out(&mut entities, &mut scope, warnings);
        let (candidates, mut entities) = self.find_types(entities, &work, scheduler, warnings).await;
        if shown.world.is_none() {
            untyped::warn(&entities, &self.store.trust().path, warnings);
        }
        let world_options = entities.first().map(|world| self.world_options(&world.entity_type)).unwrap_or_default();
        let request = Request { candidates, scope, layout, options: &context.options, world_options, world_model };
        let (plan, models) = self.planner.borrow().plan(request);
        if plan.is_world_fresh {
            self.pending.note_search();
        }
        let bodies = costs::count_entities(&plan, &entities, self.space, budget, scheduler).await?;
        stopwatch.lap("entity types");

        for PlannedEntity { entity_type, data, .. } in &entities {
            if let Some(decal) = entity_type.decal(data, self.rules) {
                self.library.borrow_mut().want_decal(&decal, data);
            }
        }
        if !models.is_empty() || self.library.borrow().has_wanted() {
            context.textures = self.find_textures(&models, entities.first(), budget, scheduler, warnings).await?;
        }
        if let Some(world) = entities.first().filter(|_| self.settings.shows_sky) {
            self.find_sky(world, budget, scheduler, warnings).await?;
        }
        context.cancelled = scheduler.cancelled.clone();
        stopwatch.lap("textures");

        let (context, mut jobs, mut members) = (Arc::new(context), Vec::new(), Vec::new());
        for PlannedModel { step, input, members: ids } in models {
            let is_lightmapped =
                entities[step].entity_type.is_lightmapped(plan.steps[step].candidate.role, &self.settings);
            let request = DrawRequest { luxel: shown.luxel.filter(|_| is_lightmapped), ..DrawRequest::default() };
            jobs.push(ModelJob { step, input, request: (step > 0).then_some(request) });
            members.push((step, ids));
        }
        let (shared_context, own_budget) = (context.clone(), budget.clone());
        let (built, spent, own_warnings) =
            scheduler.work(move || build_models(jobs, &bodies, &shared_context, own_budget)).await?;
        *budget = spent;
        warnings.append(own_warnings);
        for ((step, members), (model, visuals)) in members.into_iter().zip(built) {
            entities[step].model = Some(BuiltModel { model, members, visuals });
        }
        stopwatch.lap("geometry");

        let trust = self.store.trust();
        let world_request = DrawRequest {
            entities: plan.is_world_fresh.then(|| entities.iter().map(|entity| entity.data.clone()).collect()),
            previous: shown.world.filter(|_| !plan.is_world_fresh),
            is_chunked: true,
            luxel: shown.luxel,
            path: trust.path.clone(),
            is_trusted: trust.trusted,
        };
        Ok(BuildPlan { plan, entities, context, instances, world_request, world_visuals: None })
    }

    /// Takes note that the level now follows `plan`.
    pub(super) fn commit(&self, plan: &BuildPlan) {
        self.planner.borrow_mut().commit(&plan.plan);
        self.context.replace(Some(plan.context.clone()));
        self.instances.replace(plan.instances.clone());
    }

    /// Worldspawn and the edited entities. `None` if the edits bear on other entities too.
    fn select_edited(&self, work: &Work, context: &Context) -> Option<Selection> {
        let (document, planner, instances) = (self.store.document(), self.planner.borrow(), self.instances.borrow());
        let world = document.world().filter(|world| !work.forced.contains(world))?;
        let find = |id| self.find_entity(&document, &instances, id);
        let is_instance = |&id: &EntityId| {
            !instances.placed_by(id).is_empty() || find(id).is_some_and(|(_, it)| instance::is_instance(&it))
        };
        if work.everything || work.dirty.groups || work.dirty.ids.iter().any(is_instance) {
            return None;
        }
        let dirty = work.dirty.ids.iter().copied();
        let (entities, scope) = planner.select_edited(world, dirty, self.pending.is_editor_active(), find)?;
        let (layout, instances) = (planner.layout().clone(), instances.clone());
        Some(Selection { entities, scope, layout, context: context.clone(), instances })
    }

    /// An entity of the map, or one that an instance has placed.
    fn find_entity(
        &self,
        document: &LiveDocument,
        instances: &Instances,
        id: EntityId,
    ) -> Option<(SortKey, Arc<Entity>)> {
        let (listed, number) = instances.origin_of(id).filter(|_| document.entity(id).is_none()).unwrap_or((id, 0));
        Some(((document.entity_order(listed)?, number), self.store.entity(id)?))
    }

    async fn select_everything(
        &self,
        budget: &mut Budget,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) -> Result<Selection, Message> {
        let live = self.store.document();
        let (document, path) = (live.to_document(), self.store.trust().path.clone());
        for complaint in &self.settings.warnings {
            warnings.add(&path, 0, complaint);
        }
        budget.add_entities(document.entities.iter().map(|entity| &**entity))?;
        let layout = Arc::new(Layout::new(&document, self.pending.is_editor_active()));
        let included = || live.entities().filter(|(_, data)| layout.includes(data));

        let references: Vec<_> =
            included().filter(|(_, data)| instance::is_instance(data)).map(|(id, data)| (id, data.clone())).collect();
        let mut instances = self.instances.borrow().clone();
        if instances.references() != references {
            let expanded = Instances::expand(references, &self.store, &self.settings, budget, scheduler, warnings);
            instances = Rc::new(expanded.await?);
        }
        let mut entities = Vec::with_capacity(document.entities.len());
        for (id, data) in included() {
            let order = live.entity_order(id).unwrap_or_default();
            if !instance::is_instance(data) {
                entities.push((id, (order, 0), data.clone()));
            }
            // A script may have taken a placed entity into this map or another.
            let placed = instances.placed_by(id).iter().filter_map(|entity| handles::id_in(&self.store, entity));
            for id in placed.filter(|&id| live.entity(id).is_none()) {
                entities.extend(self.find_entity(&live, &instances, id).map(|(sort_key, data)| (id, sort_key, data)));
            }
        }
        let options = BuildOptions { hide_hidden: layout.hides_hidden, ..self.settings.build.clone() };
        let context = Context::new(&document, self.textures(), options, self.space);
        Ok(Selection { entities, scope: Scope::Everything, layout, context, instances })
    }

    /// Takes out the entities that the skill or the game mode leaves out. A compiler keeps lights and the world's brushes.
    fn leave_out(&self, entities: &mut Vec<Listed<EntityId>>, scope: &mut Scope<EntityId>, warnings: &mut Warnings) {
        let is_left_out = |(_, _, data): &mut Listed<EntityId>| {
            Table::of(self.rules).leaves_out(&data.properties, self.play.get()) && {
                let entity_type = self.entity_type(data, warnings);
                entity_type.definition.light == 0
                    && !matches!(entity_type.role(data, &self.settings), Role::World { .. })
            }
        };
        let ids: Vec<_> = entities.extract_if(.., is_left_out).map(|(id, ..)| id).collect();
        let mut left_out = self.left_out.borrow_mut();
        match scope {
            Scope::Everything => left_out.clear(),
            Scope::Edited { gone } => gone.extend(&ids),
        }
        for (id, ..) in entities {
            left_out.remove(id);
        }
        left_out.extend(ids);
    }

    async fn find_types(
        &self,
        entities: Vec<Listed<EntityId>>,
        work: &Work,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) -> (Vec<Candidate<EntityId>>, Vec<PlannedEntity>) {
        let (mut candidates, mut planned) = (Vec::with_capacity(entities.len()), Vec::with_capacity(entities.len()));
        for (id, sort_key, data) in entities {
            scheduler.yield_if_due().await;
            let entity_type = self.entity_type(&data, warnings);
            let (has_geometry, role) = (data.has_geometry(), entity_type.role(&data, &self.settings));
            let is_see_through = has_geometry && entity_type.look(&data, &[], self.rules).is_see_through();
            candidates.push(Candidate {
                id,
                sort_key,
                entity: entity_type.with_shaping_keys(&data, &self.settings.build),
                type_id: Rc::as_ptr(&entity_type).addr(),
                role: if is_see_through { role.see_through() } else { role },
                is_forced: work.forced.contains(&id),
            });
            planned.push(PlannedEntity { id, handle: handles::get(&self.store, id), data, entity_type, model: None });
        }
        (candidates, planned)
    }

    pub(super) fn entity_type(&self, data: &Entity, warnings: &mut Warnings) -> Rc<ResolvedType> {
        // Worldspawn keeps its type, and so its node, when it gets its first brush.
        let key = (data.classname().to_owned(), data.has_geometry() || data.is("worldspawn"));
        if let Some(known) = self.entity_types.borrow().get(&key) {
            return known.clone();
        }
        let entity_type = Rc::new(match types::find(data.classname()) {
            Some(kind) => ResolvedType::new(&kind, self.space, self.rules),
            None => ResolvedType::fallback(data),
        });
        if let Some(reason) = entity_type.is_fallback.then(|| types::explain_unknown(data.classname())).flatten() {
            warnings.push(data.message(data.line, reason));
        }
        if entity_type.factory.is_broken() {
            warnings.push(data.message(data.line, "its script has an error, or an _init() that needs arguments"));
        }
        self.entity_types.borrow_mut().insert(key, entity_type.clone());
        entity_type
    }

    fn world_options(&self, world_type: &ResolvedType) -> ModelOptions {
        let body = world_type.body(&self.settings, true);
        ModelOptions {
            collision: body.collision,
            pivot: Pivot::MapOrigin,
            occludes: body.occludes,
            ..Default::default()
        }
    }

    /// Loads the textures that the models use and that have not been looked for yet.
    async fn find_textures(
        &self,
        models: &[PlannedModel<EntityId>],
        world: Option<&PlannedEntity>,
        budget: &mut Budget,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) -> Result<Textures, Message> {
        // Loading a material can run a script, so the library is not borrowed meanwhile.
        let (mut library, rules) = (self.library.take(), &self.settings.rules);
        for PlannedModel { step, input, .. } in models {
            let known = input.previous.as_ref().map_or(&[][..], |model| &model.geometry.members);
            for (index, member) in input.members.iter().enumerate() {
                let known = known.get(index).map(|member| &*member.entity);
                library.textures.collect_new(&member.entity, known, input.options.drawn, rules);
                library.note_terrain(&member.entity, self.space);
                if *step > 0 && input.options.drawn {
                    library.want_alternates(&member.entity);
                }
            }
        }
        let world = world.map(|world| world.entity_type.defaults.fill(&world.data, |_| true));
        let finder = self.settings.finder(&self.store.trust());
        let found = library.find_new(finder, world, rules, budget, scheduler, warnings).await;
        self.library.replace(library);
        found.map(|()| self.textures())
    }

    async fn find_sky(
        &self,
        world: &PlannedEntity,
        budget: &mut Budget,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) -> Result<(), Message> {
        let keys = world.entity_type.undeclared_keys(&world.data);
        let name = SkyName::of(keys, self.rules, &self.library.borrow().textures);
        if self.library.borrow().has_looked_for_sky(name.as_ref()) {
            return Ok(());
        }
        let (mut library, finder) = (self.library.take(), self.settings.finder(&self.store.trust()));
        let found = library.find_sky((name, &world.data), finder, budget, scheduler, warnings).await;
        self.library.replace(library);
        found
    }

    /// Loads the textures of decals that no plan has seen. If that is over the budget, they stay missing.
    pub(super) async fn find_decal_textures(
        &self,
        decals: impl Iterator<Item = (&Decal, Arc<Entity>)>,
        world: Option<Arc<Entity>>,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) {
        for (decal, entity) in decals {
            self.library.borrow_mut().want_decal(decal, &entity);
        }
        if self.library.borrow().has_wanted() {
            let (mut library, trust) = (self.library.take(), self.store.trust());
            let (finder, mut budget) = (self.settings.finder(&trust), self.settings.budget(&trust));
            library.count_loaded(&mut budget);
            let found = library.find_new(finder, world, &self.settings.rules, &mut budget, scheduler, warnings).await;
            self.library.replace(library);
            if let Err(refusal) = found {
                warnings.push(refusal);
            }
        }
    }
}
