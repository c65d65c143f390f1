//! Makes, changes and frees a level's nodes as a plan says.

use std::rc::Rc;

use hammerite_edit::EntityId;
use hammerite_map::Warnings;
use hammerite_world::Atmosphere;
use hammerite_world::plan::{Plan, Step};

use super::build_plan::{BuiltModel, PlannedEntity};
use super::new_node::NewNode;
use super::nodes::BuiltEntity;
use super::retire::retire;
use super::visuals::Visuals;
use super::{BuildPlan, Level, Stopwatch, body_nodes, collision, lightmap_gi};
use crate::engine::scheduler::{Job, Scheduler};

use crate::entity::{Body, Host, ResolvedType};
use crate::types::COMPONENTS_KEY;

/// One pass over a plan.
pub struct Assembly<'a> {
    level: &'a Rc<Level>,
    scheduler: &'a Scheduler,
    warnings: &'a mut Warnings,
    stopwatch: &'a mut Stopwatch,
    /// The world's meshes, until they are in place.
    world_visuals: Option<Job<Visuals>>,
    has_new_groups: bool,
}

/// Whether making the entity's node runs a script that may look at the world's meshes.
fn needs_world_meshes(entity: &PlannedEntity) -> bool {
    let ResolvedType { definition, components, defaults, .. } = &*entity.entity_type;
    let has_code = definition.entity_script.is_some() || definition.scene.is_some() || !components.is_empty();
    (has_code && definition.needs_world_meshes) || defaults.text(&entity.data, COMPONENTS_KEY).is_some()
}

impl<'a> Assembly<'a> {
    /// It stops early if a script clears, replaces or frees the level.
    pub async fn run(
        level: &'a Rc<Level>,
        mut plan: BuildPlan,
        scheduler: &'a Scheduler,
        warnings: &'a mut Warnings,
        stopwatch: &'a mut Stopwatch,
    ) {
        level.builder.commit(&plan);
        let (world_visuals, has_new_groups) = (plan.world_visuals.take(), plan.plan.has_new_groups);
        let mut assembly = Self { level, scheduler, warnings, stopwatch, world_visuals, has_new_groups };
        assembly.follow(plan.plan, plan.entities).await;
        assembly.stopwatch.lap("nodes");
    }

    async fn follow(&mut self, plan: Plan<EntityId>, planned: Vec<PlannedEntity>) {
        let nodes = &self.level.nodes;
        let is_update = nodes.world().is_some();
        let built = self.update_lists(&plan, &planned);
        if let Some(world) = planned.first() {
            let (keys, context) = (world.entity_type.undeclared_keys(&world.data), &self.level.context);
            self.level.looks.follow_worldspawn(Atmosphere::of(keys, context.rules, context.space));
        }
        if !is_update {
            self.level.light.attach();
        }
        let needs_renaming = is_update
            && nodes.is_editor_active()
            && built.iter().zip(&planned).any(|(built, planned)| nodes.is_misnamed(built, &planned.data));

        let has_new_models = planned.iter().any(|entity| entity.model.is_some());
        let mut made = Vec::new();
        for (index, ((step, planned), built)) in plan.steps.iter().zip(planned).zip(&built).enumerate() {
            self.scheduler.progress.set(index as f64 / plan.steps.len() as f64);
            self.scheduler.yield_if_due().await;
            let is_world = index == 0;
            if !is_world && (step.is_new || step.reshapes) && needs_world_meshes(&planned) {
                self.draw_world().await;
            }
            if !self.level.context.is_shown() {
                break;
            }
            match built.host() {
                Some(host) => self.update_node(&host, step, planned, is_world).await,
                None if step.is_new && (is_world || !step.candidate.joins_world()) => {
                    made.extend(self.make_node(built, step, planned, is_world).await);
                }
                None => {}
            }
        }
        self.draw_world().await;
        self.level.looks.decals.update(self.scheduler, self.warnings).await;

        if is_update && (self.has_new_groups || !made.is_empty()) {
            nodes.put_in_order(&plan.layout.groups, &made);
        }
        // A game's own edits rename no node, so that its paths stay good.
        let has_other_nodes = !made.is_empty() || !plan.removed.is_empty() || self.has_new_groups;
        if needs_renaming || (is_update && nodes.is_editor_active() && has_other_nodes) {
            nodes.rename();
        }
        self.scheduler.yield_if_due().await;
        if !made.is_empty() {
            nodes.note_change();
        }
        self.level.attachments.update();
        self.level.light.note_update();
        self.level.navigation.note_update();
        if has_new_models || !made.is_empty() {
            lightmap_gi::follow(nodes);
        }
        if has_new_models {
            self.level.rooms.note_new_models();
            self.level.culling.start();
        }
        let new = plan.steps.iter().zip(&built).filter(|(step, _)| step.is_new).map(|(_, built)| &**built);
        self.level.wiring.connect_new(new, self.scheduler).await;
        self.level.simulation.add(&made);
    }

    /// Lists the plan's entities in the level, frees the nodes of those that go, and arranges the groups. Returns the
    /// entity of each step.
    fn update_lists(&self, plan: &Plan<EntityId>, planned: &[PlannedEntity]) -> Vec<Rc<BuiltEntity>> {
        let nodes = &self.level.nodes;
        let removed: Vec<_> = plan.removed.iter().filter_map(|&id| nodes.take(id)).collect();
        let list = |(step, planned): (&Step<EntityId>, &PlannedEntity)| {
            let PlannedEntity { id, handle, entity_type, .. } = planned;
            let new = || BuiltEntity::new(*id, handle.clone(), entity_type.clone(), step.candidate.role, false);
            let built = nodes.get(*id).unwrap_or_else(new);
            nodes.put(&built, step.candidate.sort_key);
            built
        };
        let built = plan.steps.iter().zip(planned).map(list).collect();
        // Scripts run as their nodes leave the tree, and by then the lists are complete.
        for entity in removed {
            nodes.free(&entity);
            self.level.wiring.forget(entity.id);
        }
        if plan.has_new_groups && self.level.context.settings.build.split_groups {
            nodes.arrange_groups(&plan.layout.groups);
        }
        built
    }

    /// Waits for the world's meshes, and puts them in place.
    async fn draw_world(&mut self) {
        let Some(job) = self.world_visuals.take() else { return };
        let is_shown = |host: &Rc<Host>| self.level.context.is_shown() && host.active_node().is_some();
        let Some(host) = self.level.nodes.world().filter(is_shown) else { return };
        self.stopwatch.lap("nodes");
        let visuals = self.scheduler.finish(job).await;
        self.stopwatch.lap(if visuals.is_from_cache { "cache" } else { "faces" });
        self.draw(&host, visuals).await;
        body_nodes::arrange(&host);
        host.counter_rotate_body();
        self.stopwatch.lap("meshes");
    }

    async fn draw(&mut self, host: &Host, mut visuals: Visuals) {
        self.warnings.append(std::mem::take(&mut visuals.warnings));
        self.level.light.mesh_maker().draw(host, visuals, self.scheduler).await;
    }

    async fn update_node(&mut self, host: &Host, step: &Step<EntityId>, planned: PlannedEntity, is_world: bool) {
        if self.has_new_groups && !is_world {
            host.update_visibility();
        }
        if !step.reshapes || host.active_node().is_none() {
            return;
        }
        let former_pivot = host.with_body(|body| body.pivot());
        // A group's node may have gone, and taken parts of the world with it.
        if !is_world || (self.has_new_groups && self.level.context.settings.build.split_groups) {
            let former = host.body.take();
            for part in former.iter().flat_map(Body::parts) {
                retire(&part.node);
            }
        }
        if let Some(model) = planned.model {
            self.give_body(host, &planned.entity_type, model, is_world).await;
            self.make_collision(host, &planned.entity_type).await;
        }
        if former_pivot == host.with_body(|body| body.pivot()) {
            host.counter_rotate_body();
        } else {
            host.follow_pivot();
        }
    }

    /// Gives the node its model, and its meshes too unless it is the world.
    async fn give_body(&mut self, host: &Host, entity_type: &ResolvedType, built: BuiltModel, is_world: bool) {
        let (BuiltModel { model, members, visuals }, context) = (built, &self.level.context);
        match &mut *host.body.borrow_mut() {
            Some(body) => {
                (body.model, body.members) = (model, members);
                body.clear_caches();
            }
            none => {
                let options = entity_type.body(&context.settings, is_world);
                *none = Some(Body::new(model, members, context.space, options, is_world));
            }
        }
        if let Some(visuals) = visuals {
            self.stopwatch.lap("nodes");
            self.draw(host, visuals).await;
            self.stopwatch.lap("meshes");
        }
    }

    async fn make_collision(&mut self, host: &Host, entity_type: &ResolvedType) {
        self.stopwatch.lap("nodes");
        collision::update(&self.level.nodes, host, entity_type.factory.class, self.scheduler).await;
        self.stopwatch.lap("collision");
    }

    async fn make_node(
        &mut self,
        built: &BuiltEntity,
        step: &Step<EntityId>,
        planned: PlannedEntity,
        is_world: bool,
    ) -> Option<Rc<Host>> {
        let (level, entity_type) = (self.level, &*built.entity_type);
        // With no script to wait for it, the world's collision enters the tree a chunk at a time.
        let is_gradual = is_world && !needs_world_meshes(&planned);
        let new = NewNode::new(level, built, &planned.data)?;
        let host = new.host.clone();
        if let Some(model) = planned.model {
            if let Some(node) = host.node_3d() {
                collision::set_layers(&node, entity_type, &level.context.settings, is_world);
            }
            self.give_body(&host, entity_type, model, is_world).await;
        }
        if !is_gradual && host.body.borrow().is_some() {
            self.make_collision(&host, entity_type).await;
        }
        if is_world && !is_gradual {
            self.draw_world().await;
        }
        new.give_entity(self.warnings);

        let group = step.group.filter(|_| !is_world).and_then(|id| level.nodes.group_node(id));
        new.add_to(group.or_else(|| level.context.root())?.upcast());
        if is_gradual {
            self.make_collision(&host, entity_type).await;
        } else if is_world {
            self.stopwatch.lap("collision");
        }
        let node = host.active_node().filter(|_| level.context.is_shown())?;
        // A parent refuses children while it enters or leaves the tree.
        if node.get_parent().is_none() {
            level.context.request_rebuild(built.id);
            return None;
        }
        host.set_editor_active(level.nodes.is_editor_active());
        Some(host)
    }
}
