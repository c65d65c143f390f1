//! Works out what a level should hold, and builds the geometry that it lacks.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use hammerite_map::files::Finder;
use hammerite_map::{Budget, Document, Entity, Group, GroupStates, Message, State, Warnings, instance};
use hammerite_world::{
    BuildOptions, Cache, Context, Drawing, HiddenFaces, Member, Model, ModelOptions, Pivot, Role, Source, Textures,
};
use rayon::prelude::*;

use super::costs::{PlannedBody, count_physics};
use super::visuals::{Order, Visuals};
use super::{Item, Level, Stopwatch};
use crate::data::cache;
use crate::document::{Change, HammeriteEntity};
use crate::entity::Blueprint;
use crate::pace::{Job, Pace};
use crate::types;

type Instances = Vec<(Arc<Entity>, Vec<Gd<HammeriteEntity>>)>;

pub struct Plan {
    pub(super) steps: Vec<Step>,
    /// `None` if the nodes are to stay as they are. The steps are then only the world's and those that reshape.
    pub(super) layout: Option<Layout>,
    /// Of the document, so far.
    pub(super) edits: u64,
    pub(super) context: Arc<Context>,
    /// How the world is to be drawn, until that has begun.
    order: Order,
    pub(super) drawing: Option<Job<Visuals>>,
}

pub(super) struct Layout {
    pub groups: Vec<Group>,
    pub instances: Instances,
    pub hides_hidden: bool,
}

/// The models to build: each one's step, its source, and its members' entities unless those stay.
pub(super) type Sources = Vec<(usize, Source, Option<Vec<Gd<HammeriteEntity>>>)>;

/// A plan with no textures or geometry yet.
pub(super) struct Outline {
    pub steps: Vec<Step>,
    pub layout: Option<Layout>,
    pub sources: Sources,
    pub context: Context,
    /// What is drawn of the world, if that is of use.
    pub drawn: Option<Arc<Drawing>>,
}

pub(super) struct Shaped {
    pub model: Arc<Model>,
    /// The entity of each of the model's members; `None` for the same as before.
    pub members: Option<Vec<Gd<HammeriteEntity>>>,
    /// The world's come later.
    pub visuals: Option<Visuals>,
}

impl Step {
    /// Its entity as the geometry is built from it, with its type's defaults.
    pub fn member(&self, options: &BuildOptions) -> Member {
        let entity = self.item.blueprint.defaults.fill(&self.data, |key| options.is_shaping_key(key));
        Member::new(entity, self.item.role)
    }
}

impl Plan {
    fn world(&self) -> Option<Arc<Model>> {
        Some(self.steps.first()?.model.as_ref()?.model.clone())
    }

    /// Has workers make the world's meshes while the main thread makes nodes. That cannot fail.
    pub fn begin_drawing(&mut self, pace: &Pace) {
        let (order, context) = (std::mem::take(&mut self.order), self.context.clone());
        // There are few nodes to make after an edit, and a search takes longer than any.
        let searches = || context.options.hidden_faces == HiddenFaces::Unreachable && !cache::exists(&order.path);
        let is_idle = order.previous.is_some() || searches();
        self.drawing = self.world().map(|model| pace.spawn(is_idle, move || Visuals::new(&model, order, &context)));
    }

    /// Of a level's first plan, whatever the settings say of hidden faces.
    pub fn leak(&self) -> Vec<glam::DVec3> {
        let mut context = Context::clone(&self.context);
        context.options.hidden_faces = HiddenFaces::Unreachable;
        let entities = self.order.entities.as_deref();
        self.world().map(|model| Drawing::new(&model, entities, &context).leak().to_vec()).unwrap_or_default()
    }

    /// Of a level's first plan.
    pub fn cache(&self) -> Cache {
        let entities = self.order.entities.as_deref().unwrap_or_default();
        let of_world =
            |model| Cache::new(&Drawing::new(&model, Some(entities), &self.context), entities, &self.context);
        self.world().map(of_world).unwrap_or_default()
    }
}

pub(super) struct Step {
    /// The one that is already built, if it can stay.
    pub item: Rc<Item>,
    pub is_new: bool,
    pub data: Arc<Entity>,
    /// Whether its meshes and shapes are to be replaced, by those of `model` or by none.
    pub reshapes: bool,
    pub model: Option<Shaped>,
}

fn same_parts<T>(a: &[Arc<T>], b: &[Arc<T>]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| Arc::ptr_eq(a, b))
}

/// Whether both build to the same meshes and shapes.
pub(super) fn same_shape(a: &Entity, b: &Entity, options: &BuildOptions) -> bool {
    let shaping = |(key, _): &(&str, &str)| key.eq_ignore_ascii_case("origin") || options.is_shaping_key(key);
    a.state == b.state
        && same_parts(&a.brushes, &b.brushes)
        && same_parts(&a.patches, &b.patches)
        && a.properties.iter().filter(shaping).eq(b.properties.iter().filter(shaping))
}

pub(super) fn has_hidden_part(entity: &Entity) -> bool {
    let parts = entity.brushes.iter().map(|brush| brush.state).chain(entity.patches.iter().map(|patch| patch.state));
    entity.has_geometry() && parts.chain([entity.state]).any(|state| state.hidden)
}

fn has_hidden(document: &Document) -> bool {
    let default_layer = GroupStates::new(document).of_part(Default::default(), Default::default());
    default_layer.hidden
        || document.groups.iter().any(|group| group.state.hidden)
        || document.entities.iter().any(|entity| has_hidden_part(entity))
}

/// The sources of those that are no part of the world.
pub(super) fn brush_entities(steps: &[Step], build: &BuildOptions) -> Sources {
    let source = |(place, step): (usize, &Step)| {
        let Role::Model(options) = step.item.role else { return None };
        let members = vec![step.member(build)];
        Some((place, Source { members, options, previous: None }, Some(vec![step.item.entity.clone()])))
    };
    steps.iter().enumerate().skip(1).filter(|(_, step)| step.reshapes).filter_map(source).collect()
}

type Models = Vec<(Arc<Model>, Option<Visuals>)>;

/// Builds each model, and draws those that have an order. Each comes with the index of its step.
fn shape(
    sources: Vec<(usize, Source)>,
    orders: Vec<Option<Order>>,
    bodies: &[PlannedBody],
    context: &Arc<Context>,
    mut budget: Budget,
) -> Result<(Models, Budget, Warnings), Message> {
    let mut warnings = Warnings::default();
    let draw = |(model, order): (Arc<Model>, Option<Order>)| {
        let visuals = order.map(|order| Visuals::new(&model, order, context));
        (model, visuals)
    };
    let (indices, sources): (Vec<usize>, _) = sources.into_iter().unzip();
    let models = hammerite_world::build_within(sources, context, &mut budget, &mut warnings)?;
    if !bodies.is_empty() {
        count_physics(bodies, &indices.into_iter().zip(models.iter().map(|model| &**model)).collect(), &mut budget)?;
    }
    Ok((models.into_par_iter().zip(orders).map(draw).collect(), budget, warnings))
}

impl Level {
    pub async fn plan(&self, pace: &Pace, warnings: &mut Warnings, stopwatch: &mut Stopwatch) -> Result<Plan, Message> {
        self.plan_within(&mut Budget::default(), pace, warnings, stopwatch).await
    }

    /// A first plan, which fails as soon as it is known to cost more than `budget`.
    pub async fn plan_within(
        &self,
        budget: &mut Budget,
        pace: &Pace,
        warnings: &mut Warnings,
        stopwatch: &mut Stopwatch,
    ) -> Result<Plan, Message> {
        self.revision.set(self.home.revision(Change::Layout));
        let (is_stale, edits, trust) = (self.is_stale.take(), self.home.edits(), self.home.trust());
        let assembled = self.assembled.take().filter(|_| !is_stale);
        let Outline { mut steps, layout, sources, mut context, drawn: previous } =
            match assembled.and_then(|(edits, context)| self.outline_reshaped(edits, &context)) {
                Some(outline) => outline,
                None => self.outline(budget, pace, warnings).await?,
            };
        let bodies = self.count_types(&steps, budget, pace).await?;
        stopwatch.lap("entity types");

        let mut library = self.library.take();
        for (_, source, _) in &sources {
            let known = source.previous.as_ref().map_or(&[][..], |model| &model.geometry.members);
            for (place, member) in source.members.iter().enumerate() {
                let known = known.get(place).map(|it| &*it.entity);
                library.textures.collect_new(&member.entity, known, source.options.drawn, &self.recipe.rules);
            }
        }
        let world = steps.first().map(|step| step.item.blueprint.defaults.fill(&step.data, |_| true));
        library.find_new(self.recipe.finder(&trust), world, &self.recipe.rules, budget, pace, warnings).await?;
        (context.textures, context.cancelled) = (library.textures.clone(), pace.cancelled.clone());
        self.library.replace(library);
        stopwatch.lap("textures");

        let (places, sources): (Vec<_>, Vec<_>) =
            sources.into_iter().map(|(place, source, of)| ((place, of), (place, source))).unzip();
        let order = |&(place, _): &(usize, _)| {
            let bake = self.bake().filter(|_| self.is_lightmapped(&steps[place].item));
            (place > 0).then(|| Order { bake, ..Order::default() })
        };
        let (context, orders) = (Arc::new(context), places.iter().map(order).collect());
        let (shared, own_budget) = (context.clone(), budget.clone());
        let (models, spent, own_warnings) =
            pace.work(move || shape(sources, orders, &bodies, &shared, own_budget)).await?;
        *budget = spent;
        warnings.append(own_warnings);
        for ((place, members), (model, visuals)) in places.into_iter().zip(models) {
            steps[place].model = Some(Shaped { model, members, visuals });
        }
        stopwatch.lap("geometry");
        let entities = layout.is_some().then(|| steps.iter().map(|step| step.data.clone()).collect());
        let order = Order {
            entities,
            previous,
            is_chunked: true,
            bake: self.bake(),
            path: trust.path,
            is_trusted: trust.trusted,
        };
        Ok(Plan { steps, layout, edits, context, order, drawing: None })
    }

    /// Looks at every entity.
    async fn outline(&self, budget: &mut Budget, pace: &Pace, warnings: &mut Warnings) -> Result<Outline, Message> {
        let (document, entities) = (self.map.bind().document(), self.map.bind().list().to_vec());
        let trust = self.home.trust();
        self.recipe.complaints.iter().for_each(|complaint| warnings.add(&trust.path, 0, complaint));
        budget.add_entities(document.entities.iter().map(|entity| &**entity))?;
        let states = GroupStates::new(&document);
        let is_built = |data: &Entity| !states.of_entity(data).omit || data.is("worldspawn");

        let references = document.entities.iter().filter(|data| instance::is_instance(data) && is_built(data));
        let instances =
            self.expand(references.cloned().collect(), self.recipe.finder(&trust), budget, pace, warnings).await?;
        let mut placed = instances.iter().map(|(_, placed)| placed);
        let mut wanted = Vec::with_capacity(entities.len());
        for (entity, data) in entities.into_iter().zip(&document.entities).filter(|(_, data)| is_built(data)) {
            match instance::is_instance(data) {
                true => wanted.extend(placed.next().into_iter().flatten().map(|e| (e.clone(), e.bind().data.clone()))),
                false => wanted.push((entity, data.clone())),
            }
        }

        let hides_hidden = self.editor_active.get() && has_hidden(&document);
        let options = BuildOptions { hide_hidden: hides_hidden, ..self.recipe.build.clone() };
        let is_kept =
            |group: &Group| !states.of_part(State::default(), State { group: Some(group.id), ..State::default() }).omit;
        let context = Context::new(&document, Textures::default(), options, self.space);
        let groups: Vec<Group> = document.groups.into_iter().filter(is_kept).collect();
        let regrouped = self.built.borrow().groups != groups;
        let reshapes_all = regrouped || self.built.borrow().hides_hidden != hides_hidden;
        let mut steps: Vec<Step> = Vec::with_capacity(wanted.len());
        for (entity, data) in wanted {
            pace.breathe().await;
            let mut step = self.step(entity, data, &states, &context.options, warnings);
            step.reshapes |= reshapes_all && step.data.has_geometry();
            steps.push(step);
        }

        // The shapes in it were made for other options.
        let searches = self.wants_search.take();
        steps.iter_mut().take(1).for_each(|world| world.reshapes |= searches);
        let world = steps.first().and_then(|step| step.item.host()).filter(|_| !reshapes_all && !searches);
        if world.is_none() {
            self.searched.set(self.home.edits());
        }
        let previous = world.and_then(|host| host.with_body(|body| body.drawing.clone())?).map(|(drawing, _)| drawing);
        let sources = self.sources(&mut steps, previous.as_ref().map(|drawing| drawing.model.clone()));
        let layout = Some(Layout { groups, instances, hides_hidden });
        Ok(Outline { steps, layout, sources, context, drawn: previous })
    }

    async fn expand(
        &self,
        references: Vec<Arc<Entity>>,
        mut finder: Finder<'static>,
        budget: &mut Budget,
        pace: &Pace,
        warnings: &mut Warnings,
    ) -> Result<Instances, Message> {
        let known = self.built.borrow().instances.clone();
        if known.iter().map(|(data, _)| data).eq(&references) {
            return Ok(known);
        }
        let (all, shared) = (references.clone(), self.recipe.shared_folders.clone());
        finder.budget = budget.clone();
        let expand = move || {
            let (all, mut warnings): (Vec<&Entity>, _) =
                (all.iter().map(|data| &**data).collect(), Warnings::default());
            let placed = instance::expand(&all, &mut finder, &shared, &mut warnings)?;
            finder.budget.add_entities(placed.iter().flatten())?;
            Ok::<_, Message>((placed, finder.budget, warnings))
        };
        let (placed, spent, own_warnings) = pace.work(expand).await?;
        *budget = spent;
        warnings.append(own_warnings);
        let mut instances = Vec::with_capacity(references.len());
        for (reference, placed) in references.into_iter().zip(placed) {
            pace.breathe().await;
            let handles = placed.into_iter().map(|data| HammeriteEntity::of(data.into(), &self.home, false));
            instances.push((reference, handles.collect()));
        }
        Ok(instances)
    }

    fn blueprint(&self, data: &Entity, warnings: &mut Warnings) -> Rc<Blueprint> {
        let key = (data.classname().to_owned(), data.has_geometry());
        if let Some(blueprint) = self.blueprints.borrow().get(&key) {
            return blueprint.clone();
        }
        let blueprint = Rc::new(
            types::find(&key.0).map_or_else(|| Blueprint::fallback(data), |kind| Blueprint::new(&kind, self.space)),
        );
        if blueprint.maker.is_broken() {
            warnings.push(data.message(data.line, "its script has an error, or an _init() that needs arguments"));
        }
        self.blueprints.borrow_mut().insert(key, blueprint.clone());
        blueprint
    }

    fn step(
        &self,
        entity: Gd<HammeriteEntity>,
        data: Arc<Entity>,
        states: &GroupStates,
        options: &BuildOptions,
        warnings: &mut Warnings,
    ) -> Step {
        let (known, state) =
            (self.built.borrow().by_entity.get(&entity.instance_id()).cloned(), states.of_entity(&data));
        let is_untouched = |item: &&Rc<Item>| item.planned.borrow().as_ptr() == Arc::as_ptr(&data);
        let (blueprint, role) = match known.as_ref().filter(is_untouched) {
            Some(item) => (item.blueprint.clone(), item.role),
            None => {
                let blueprint = self.blueprint(&data, warnings);
                (blueprint.clone(), blueprint.role(&data, &self.recipe))
            }
        };
        let stays = |item: &Rc<Item>| {
            let is_same_type = Rc::ptr_eq(&item.blueprint, &blueprint)
                || data.is("worldspawn") && item.blueprint.kind.classname == blueprint.kind.classname;
            let is_moved = options.split_groups && item.state.get().group != state.group;
            is_same_type && item.role == role && !is_moved && !item.wants_rebuild.get()
        };
        let kept = known.filter(stays);
        let is_new = kept.is_none();
        let item = kept.unwrap_or_else(|| {
            let (shaped, host) = (RefCell::default(), RefCell::default());
            Rc::new(Item {
                entity,
                blueprint,
                role,
                state: Cell::new(state),
                planned: RefCell::default(),
                shaped,
                host,
                name: RefCell::default(),
                wants_rebuild: Cell::default(),
                outlets: RefCell::default(),
            })
        });
        item.state.set(state);
        item.planned.replace(Arc::downgrade(&data));
        let reshapes = match &*item.shaped.borrow() {
            Some(shaped) => !Arc::ptr_eq(shaped, &data) && !same_shape(shaped, &data, options),
            None => data.has_geometry(),
        };
        Step { item, is_new, data, reshapes, model: None }
    }

    fn sources(&self, steps: &mut [Step], previous: Option<Arc<Model>>) -> Sources {
        let mut sources = Vec::new();
        let in_world = |step: &&Step| matches!(step.item.role, Role::World { .. });
        let world: Vec<&Step> = steps.iter().filter(in_world).collect();
        let members: Vec<_> = world.iter().map(|step| step.item.entity.clone()).collect();
        if let Some(first) = steps.first() {
            let built = first.item.host().and_then(|host| Some(host.body.borrow().as_ref()?.members == members));
            let reshapes = built != Some(true) || world.iter().any(|step| step.reshapes || step.is_new);
            if reshapes {
                let body = first.item.blueprint.body(&self.recipe, true);
                let options = ModelOptions {
                    collision: body.collision,
                    pivot: Pivot::MapOrigin,
                    occludes: body.occludes,
                    ..ModelOptions::default()
                };
                let parts = world.iter().map(|step| step.member(&self.recipe.build)).collect();
                sources.push((0, Source { members: parts, options, previous }, Some(members)));
            }
            steps[0].reshapes = reshapes;
        }
        sources.extend(brush_entities(steps, &self.recipe.build));
        sources
    }
}
