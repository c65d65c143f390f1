//! Works out what a level has to change in order to show its map: which entities get new nodes, which lose theirs,
//! and which models are built again.
//!
//! A first build looks at every entity. After an edit, a plan looks only at worldspawn and the edited entities, so its
//! cost does not grow with the map.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use hammerite_map::{Document, Entity, Group, GroupId, GroupStates, State};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{BuildOptions, Member, Model, ModelInput, ModelOptions, Role};

/// Sorts entities as the map lists them. The second number counts the entities that an instance places.
pub type SortKey = (u64, usize);

/// What follows from the map's groups and layers. When it changes, every entity has to be planned again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// The groups that are not omitted.
    pub groups: Vec<Group>,
    pub states: GroupStates,
    /// Whether what the author has hidden is left undrawn. It is false if nothing is hidden, so that opening an editor
    /// builds nothing again.
    pub hides_hidden: bool,
    inherited_keys: Vec<(String, String)>,
}

/// An entity that is to be in the level, with what its type makes of it.
#[derive(Clone)]
pub struct Candidate<Id> {
    pub id: Id,
    pub sort_key: SortKey,
    /// The entity, with its type's defaults for the keys that shape it.
    pub entity: Arc<Entity>,
    /// Tells types apart. An entity whose type changes gets a new node.
    pub type_id: usize,
    pub role: Role,
    /// Whether it gets a new node though it may not have changed.
    pub is_forced: bool,
}

/// Which entities a plan is about.
pub enum Scope<Id> {
    /// The candidates are all that is to be in the level.
    Everything,
    /// The candidates are worldspawn and the edited entities. These others were edited, and are not to be in the level.
    Edited { gone: Vec<Id> },
}

/// An entity, before its type is known.
pub type Listed<Id> = (Id, SortKey, Arc<Entity>);

pub struct Request<'a, Id> {
    /// Worldspawn first, and the rest in the map's order.
    pub candidates: Vec<Candidate<Id>>,
    pub scope: Scope<Id>,
    pub layout: Arc<Layout>,
    pub options: &'a BuildOptions,
    pub world_options: ModelOptions,
    /// The world's model as it is now. With `None`, the world is built from nothing.
    pub world_model: Option<Arc<Model>>,
}

/// What is to be done for one candidate.
#[derive(Clone)]
pub struct Step<Id> {
    pub candidate: Candidate<Id>,
    /// The group that it is in, if that exists.
    pub group: Option<GroupId>,
    /// Whether it gets a new node.
    pub is_new: bool,
    /// Whether its meshes and shapes are replaced, by those of a new model or by none.
    pub reshapes: bool,
}

/// A model that has to be built.
pub struct PlannedModel<Id> {
    /// The index of its step.
    pub step: usize,
    pub input: ModelInput,
    /// The id of each of the input's members.
    pub members: Vec<Id>,
}

pub struct Plan<Id> {
    /// One for each candidate.
    pub steps: Vec<Step<Id>>,
    /// The entities that lose their nodes, in the map's order. One that gets a new node is among them.
    pub removed: Vec<Id>,
    pub layout: Arc<Layout>,
    pub has_new_groups: bool,
    /// Whether the world's model is built from nothing.
    pub is_world_fresh: bool,
}

/// Remembers what the level holds.
pub struct Planner<Id> {
    built: FxHashMap<Id, Step<Id>>,
    world: Option<Id>,
    /// The entities whose brushes are part of the world.
    world_members: BTreeMap<SortKey, Id>,
    layout: Arc<Layout>,
}

impl<Id> Default for Planner<Id> {
    fn default() -> Self {
        Self { built: FxHashMap::default(), world: None, world_members: BTreeMap::new(), layout: Arc::default() }
    }
}

fn has_hidden_part(entity: &Entity) -> bool {
    let parts = entity.brushes.iter().map(|brush| brush.state).chain(entity.patches.iter().map(|patch| patch.state));
    entity.has_geometry() && parts.chain([entity.state]).any(|state| state.hidden)
}

/// The keys of worldspawn that shape other entities too.
fn inherited_keys(world: &Entity) -> Vec<(String, String)> {
    let keys = world.properties.iter().map(|(key, value)| (key.to_ascii_lowercase(), value.to_owned()));
    keys.filter(|(key, _)| key.starts_with(crate::context::INHERITED_KEY)).collect()
}

impl Layout {
    /// An editor `shows_author`, who does not see what is hidden.
    pub fn new(document: &Document, shows_author: bool) -> Self {
        let states = GroupStates::new(document);
        let state_in = |group| states.of_part(State::default(), State { group, ..State::default() });
        let has_hidden = || {
            state_in(None).hidden
                || document.groups.iter().any(|group| group.state.hidden)
                || document.entities.iter().any(|entity| has_hidden_part(entity))
        };
        let groups = document.groups.iter().filter(|group| !state_in(Some(group.id)).omit).cloned().collect();
        let inherited_keys = document.entities.first().map(|world| inherited_keys(world)).unwrap_or_default();
        Self { groups, hides_hidden: shows_author && has_hidden(), states, inherited_keys }
    }

    /// Whether the entity is part of the level, and is not omitted.
    pub fn includes(&self, entity: &Entity) -> bool {
        !self.states.of_entity(entity).omit || entity.is("worldspawn")
    }
}

fn are_same_parts<T>(a: &[Arc<T>], b: &[Arc<T>]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| Arc::ptr_eq(a, b))
}

/// Whether both build to the same meshes and shapes.
fn have_same_shape(a: &Arc<Entity>, b: &Arc<Entity>, options: &BuildOptions) -> bool {
    let is_shaping = |(key, _): &(&str, &str)| key.eq_ignore_ascii_case("origin") || options.is_shaping_key(key);
    Arc::ptr_eq(a, b)
        || (!a.has_geometry() && !b.has_geometry())
        || (a.state == b.state
            && are_same_parts(&a.brushes, &b.brushes)
            && are_same_parts(&a.patches, &b.patches)
            && a.properties.iter().filter(is_shaping).eq(b.properties.iter().filter(is_shaping)))
}

impl<Id> Candidate<Id> {
    pub fn joins_world(&self) -> bool {
        matches!(self.role, Role::World { .. })
    }

    fn member(&self) -> Member {
        Member::new(self.entity.clone(), self.role)
    }
}

impl<Id: Copy + Eq + Hash> Planner<Id> {
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    /// Returns what a plan has to look at after edits of the `dirty` entities: worldspawn and those, and the scope.
    /// `find` gives an entity as it is now. `None` if the edits bear on other entities too.
    pub fn select_edited(
        &self,
        world: Id,
        dirty: impl Iterator<Item = Id>,
        shows_author: bool,
        find: impl Fn(Id) -> Option<(SortKey, Arc<Entity>)>,
    ) -> Option<(Vec<Listed<Id>>, Scope<Id>)> {
        let (sort_key, data) = find(world).filter(|_| self.world == Some(world))?;
        let (mut entities, mut gone) = (vec![(world, sort_key, data)], Vec::new());
        for id in dirty {
            let found = find(id);
            if !self.keeps_layout(id, found.as_ref().map(|(_, data)| &**data), shows_author) {
                return None;
            }
            match found.filter(|(_, data)| self.layout.includes(data)) {
                _ if id == world => {}
                Some((sort_key, data)) => entities.push((id, sort_key, data)),
                None => gone.push(id),
            }
        }
        entities.sort_by_key(|(_, sort_key, _)| *sort_key);
        Some((entities, Scope::Edited { gone }))
    }

    /// Whether the layout still holds after an edit of this entity, which is `None` if it is gone.
    fn keeps_layout(&self, id: Id, entity: Option<&Entity>, shows_author: bool) -> bool {
        let former = self.built.get(&id).map(|step| &*step.candidate.entity);
        let is_world = self.world == Some(id);
        let is_same_world = |(former, entity): (&Entity, &Entity)| {
            former.classname() == entity.classname()
                && Role::fallback(former) == Role::fallback(entity)
                && inherited_keys(former) == inherited_keys(entity)
                && GroupStates::default_layer(former) == GroupStates::default_layer(entity)
        };
        (!is_world || former.zip(entity).is_some_and(is_same_world))
            && (!shows_author || former.is_some_and(has_hidden_part) == entity.is_some_and(has_hidden_part))
    }

    /// Returns the plan and the models to build for it. Nothing changes until [`Self::commit`], so a build that fails
    /// can be planned again.
    pub fn plan(&self, request: Request<Id>) -> (Plan<Id>, Vec<PlannedModel<Id>>) {
        let Request { candidates, scope, layout, options, world_options, world_model } = request;
        let reshapes_all = !Arc::ptr_eq(&layout, &self.layout) && layout != self.layout;
        let has_new_groups = reshapes_all && layout.groups != self.layout.groups;
        let mut steps: Vec<Step<Id>> =
            candidates.into_iter().map(|candidate| self.step(candidate, &layout, options, reshapes_all)).collect();
        let removed = self.removed(&steps, scope);

        let mut models = Vec::new();
        // The shapes in the former model were made for another layout.
        let previous = world_model.filter(|_| !reshapes_all && steps.first().is_some_and(|world| !world.is_new));
        let is_world_fresh = previous.is_none();
        if is_world_fresh || self.changes_world(&steps, &removed) {
            let (ids, members) = self.world_members(&steps, &removed).into_iter().unzip();
            let input = ModelInput { members, options: world_options, previous };
            models.extend(steps.first().map(|_| PlannedModel { step: 0, input, members: ids }));
        }
        if let Some(world) = steps.first_mut() {
            world.reshapes = !models.is_empty();
        }
        for (index, Step { candidate, .. }) in steps.iter().enumerate().skip(1).filter(|(_, step)| step.reshapes) {
            if let Role::Model(options) = candidate.role {
                let input = ModelInput { members: vec![candidate.member()], options, previous: None };
                models.push(PlannedModel { step: index, input, members: vec![candidate.id] });
            }
        }
        (Plan { steps, removed, layout, has_new_groups, is_world_fresh }, models)
    }

    fn step(&self, candidate: Candidate<Id>, layout: &Layout, options: &BuildOptions, reshapes_all: bool) -> Step<Id> {
        let group = layout.states.of_entity(&candidate.entity).group;
        let kept = self.built.get(&candidate.id).filter(|former| {
            let has_same_parent = !options.split_groups || former.group == group;
            let Candidate { type_id, role, .. } = former.candidate;
            has_same_parent && (type_id, role) == (candidate.type_id, candidate.role) && !candidate.is_forced
        });
        let reshapes = match kept {
            Some(former) if !have_same_shape(&former.candidate.entity, &candidate.entity, options) => true,
            // The order of the world's members decides which of two faces in one place is drawn.
            Some(former) if candidate.joins_world() && former.candidate.sort_key != candidate.sort_key => true,
            Some(_) => reshapes_all && candidate.entity.has_geometry(),
            None => candidate.entity.has_geometry(),
        };
        Step { candidate, group, is_new: kept.is_none(), reshapes }
    }

    fn removed(&self, steps: &[Step<Id>], scope: Scope<Id>) -> Vec<Id> {
        let mut removed = match scope {
            Scope::Everything => {
                let wanted: FxHashSet<Id> = steps.iter().map(|step| step.candidate.id).collect();
                self.built.keys().copied().filter(|id| !wanted.contains(id)).collect()
            }
            Scope::Edited { gone } => gone,
        };
        removed.extend(steps.iter().filter(|step| step.is_new).map(|step| step.candidate.id));
        removed.retain(|id| self.built.contains_key(id));
        removed.sort_by_key(|id| self.built.get(id).map(|step| step.candidate.sort_key));
        removed
    }

    fn changes_world(&self, steps: &[Step<Id>], removed: &[Id]) -> bool {
        steps.iter().any(|step| step.candidate.joins_world() && (step.reshapes || step.is_new))
            || removed.iter().filter_map(|id| self.built.get(id)).any(|former| former.candidate.joins_world())
    }

    fn world_members(&self, steps: &[Step<Id>], removed: &[Id]) -> Vec<(Id, Member)> {
        let replaced: FxHashSet<Id> =
            steps.iter().map(|step| step.candidate.id).chain(removed.iter().copied()).collect();
        let kept = self.world_members.values().filter(|id| !replaced.contains(id)).filter_map(|id| self.built.get(id));
        let mut members: Vec<_> = kept.chain(steps).map(|step| &step.candidate).filter(|it| it.joins_world()).collect();
        members.sort_by_key(|member| member.sort_key);
        members.into_iter().map(|member| (member.id, member.member())).collect()
    }

    /// Takes note that the level now follows `plan`.
    pub fn commit(&mut self, plan: &Plan<Id>) {
        for id in plan.removed.iter().chain(plan.steps.iter().map(|step| &step.candidate.id)) {
            if let Some(former) = self.built.remove(id) {
                self.world_members.remove(&former.candidate.sort_key);
            }
        }
        for step in &plan.steps {
            if step.candidate.joins_world() {
                self.world_members.insert(step.candidate.sort_key, step.candidate.id);
            }
            self.built.insert(step.candidate.id, step.clone());
        }
        self.world = plan.steps.first().map(|world| world.candidate.id);
        self.layout = plan.layout.clone();
    }
}
