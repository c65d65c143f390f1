//! Makes, replaces and frees a level's nodes as a plan says.

use std::rc::Rc;

use godot::prelude::*;
use hammerite_map::{Entity, Group, GroupId, Warnings};
use hammerite_world::Role;

use super::plan::{Layout, Shaped, Step};
use super::visuals::Visuals;
use super::{Item, Level, Plan, Stopwatch, retire};
use crate::connect::Connect;
use crate::convert::alive;
use crate::document::{COMPONENTS_KEY, Change};
use crate::entity::{Blueprint, Body, Host};
use crate::pace::{Job, Pace};
use crate::script::name;

/// Characters. A key may hold far more than a name can use.
const LONGEST_NAME: usize = 120;

/// What one pass over a plan carries along.
struct Pass<'a> {
    pace: &'a Pace,
    warnings: &'a mut Warnings,
    stopwatch: &'a mut Stopwatch,
    /// The world's meshes, until they are in place.
    drawing: Option<Job<Visuals>>,
}

/// Frees a node that is yet to get a parent, if the build is dropped before it does.
struct Unplaced(Gd<Node3D>);

impl Drop for Unplaced {
    fn drop(&mut self) {
        alive(&self.0).filter(|node| node.get_parent().is_none()).into_iter().for_each(|mut node| node.queue_free());
    }
}

/// Whether making its node runs a script that may look at the world's meshes.
fn needs_world_meshes(step: &Step) -> bool {
    let Blueprint { kind, components, defaults, .. } = &*step.item.blueprint;
    let has_code = kind.entity_script.is_some() || kind.scene.is_some() || !components.is_empty();
    (has_code && kind.needs_world_meshes) || defaults.text(&step.data, COMPONENTS_KEY).is_some()
}

impl Level {
    /// Stops early if a script clears, replaces or frees the level.
    pub async fn assemble(
        self: &Rc<Self>,
        plan: Plan,
        pace: &Pace,
        warnings: &mut Warnings,
        stopwatch: &mut Stopwatch,
    ) {
        let Plan { steps, layout, edits, context, drawing, .. } = plan;
        let mut pass = Pass { pace, warnings, stopwatch, drawing };
        let (is_update, is_laid_out) = (!self.built.borrow().items.is_empty(), layout.is_some());
        let regrouped = layout.is_some_and(|layout| self.lay_out(&steps, layout));
        let new: Vec<_> = steps
            .iter()
            .filter(|step| step.is_new || !step.item.outlets.borrow().are_of(&step.data))
            .map(|step| step.item.clone())
            .collect();
        let (mut made, count) = (Vec::new(), steps.len());
        for (place, step) in steps.into_iter().enumerate() {
            pace.made.set(place as f64 / count as f64);
            pace.breathe().await;
            if place > 0 && (step.is_new || step.reshapes) && needs_world_meshes(&step) {
                self.draw_world(&mut pass).await;
            }
            if self.owner().is_none() {
                break;
            }
            if step.reshapes {
                step.item.shaped.replace(step.data.has_geometry().then(|| step.data.clone()));
            }
            match step.item.host() {
                None if step.is_new && (place == 0 || !matches!(step.item.role, Role::World { .. })) => {
                    made.extend(self.make(step, place == 0, &mut pass).await);
                }
                Some(host) => self.update(&host, step, place == 0, regrouped, &mut pass).await,
                None => {}
            }
        }
        self.draw_world(&mut pass).await;
        if is_update && (regrouped || !made.is_empty()) {
            self.put_in_order(&made);
        }
        if is_update && is_laid_out && self.editor_active.get() {
            self.rename_nodes();
        }
        pace.breathe().await;
        if is_laid_out {
            self.home.note(Change::Name);
        }
        self.assembled.replace(Some((edits, context)));
        self.wire_new(&new, pace).await;
        self.enlist(&made);
        pass.stopwatch.lap("nodes");
    }

    /// Removes the nodes that have no step, and arranges the groups. Answers whether those have changed.
    fn lay_out(&self, steps: &[Step], Layout { groups, instances, hides_hidden }: Layout) -> bool {
        let (former, regrouped) = {
            let mut built = self.built.borrow_mut();
            let former = std::mem::replace(&mut built.items, steps.iter().map(|step| step.item.clone()).collect());
            built.by_entity = steps.iter().map(|step| (step.item.entity.instance_id(), step.item.clone())).collect();
            (built.instances, built.hides_hidden) = (instances, hides_hidden);
            (former, std::mem::replace(&mut built.groups, groups.clone()) != groups)
        };
        if former.is_empty() {
            self.bind_light();
        }
        for item in former {
            let stays =
                self.built.borrow().by_entity.get(&item.entity.instance_id()).is_some_and(|now| Rc::ptr_eq(now, &item));
            if let Some(host) = item.host().filter(|_| !stays) {
                self.release_name(&item.name.take());
                self.remove(&host);
            }
        }
        self.home.note(Change::Name);
        if regrouped && self.recipe.build.split_groups {
            self.arrange_groups(&groups);
        }
        regrouped
    }

    /// Waits for the world's meshes, and puts them in place.
    async fn draw_world(&self, pass: &mut Pass<'_>) {
        let Some(job) = pass.drawing.take() else { return };
        let Some(host) = self.world().filter(|host| self.owner().is_some() && host.standing().is_some()) else {
            return;
        };
        pass.stopwatch.lap("nodes");
        let mut visuals = pass.pace.finish(job).await;
        pass.stopwatch.lap(if visuals.is_from_cache { "cache" } else { "faces" });
        pass.warnings.append(std::mem::take(&mut visuals.warnings));
        self.draw(&host, visuals, pass.pace).await;
        self.arrange(&host);
        host.keep_body_as_drawn();
        pass.stopwatch.lap("meshes");
    }

    fn remove(&self, host: &Host) {
        let in_groups = host.with_body(|body| body.parts().filter_map(|part| alive(&part.node)).collect::<Vec<_>>());
        let Some(node) = host.node() else { return };
        let is_elsewhere = |part: &Gd<Node3D>| !node.is_ancestor_of(part);
        let parts: Vec<_> = in_groups.into_iter().flatten().filter(is_elsewhere).collect();
        parts.iter().chain([&node]).for_each(|node| retire(node, false));
    }

    async fn update(&self, host: &Host, step: Step, is_world: bool, regrouped: bool, pass: &mut Pass<'_>) {
        if regrouped && !is_world {
            host.update_visibility();
        }
        if !step.reshapes || host.standing().is_none() {
            return;
        }
        let former_pivot = host.with_body(|body| body.pivot());
        // A group's node may have gone, and taken parts of the world with it.
        if !is_world || (regrouped && self.recipe.build.split_groups) {
            host.body.take().iter().flat_map(Body::parts).for_each(|part| retire(&part.node, false));
        }
        if let Some(shaped) = step.model {
            self.give_body(host, &step.item, shaped, is_world, pass).await;
            self.solidify(host, &step.item, pass).await;
        }
        if former_pivot == host.with_body(|body| body.pivot()) {
            host.keep_body_as_drawn();
        } else {
            host.follow_pivot();
        }
    }

    /// With its meshes, unless it is the world.
    async fn give_body(&self, host: &Host, item: &Item, shaped: Shaped, is_world: bool, pass: &mut Pass<'_>) {
        let Shaped { model, members, visuals } = shaped;
        let options = item.blueprint.body(&self.recipe, is_world);
        match &mut *host.body.borrow_mut() {
            Some(body) => {
                (body.model, _) = (model, body.note_change());
                members.into_iter().for_each(|members| body.members = members);
            }
            none => *none = Some(Body::new(model, members.unwrap_or_default(), self.space, options, is_world)),
        }
        if let Some(mut visuals) = visuals {
            pass.stopwatch.lap("nodes");
            pass.warnings.append(std::mem::take(&mut visuals.warnings));
            self.draw(host, visuals, pass.pace).await;
            pass.stopwatch.lap("meshes");
        }
    }

    async fn solidify(&self, host: &Host, item: &Item, pass: &mut Pass<'_>) {
        pass.stopwatch.lap("nodes");
        self.fit_solids(host, item.blueprint.maker.class, pass.pace).await;
        pass.stopwatch.lap("collision");
    }

    async fn make(self: &Rc<Self>, step: Step, is_world: bool, pass: &mut Pass<'_>) -> Option<Rc<Host>> {
        // With no script to wait for it, the world's body enters the tree a chunk at a time.
        let is_gradual = is_world && !needs_world_meshes(&step);
        let Step { item, data, model, .. } = step;
        let host = item.blueprint.maker.make()?;
        let mut node = host.node()?;
        let _unplaced = Unplaced(node.clone());
        let owner = self.owner()?;
        item.host.replace(Some(host.clone()));
        host.blueprint.replace(Some(item.blueprint.clone()));
        host.map_3d.replace(Some(owner.clone()));
        item.name.replace(self.node_name(&item, &data));
        node.set_name(item.name.borrow().as_str());
        let groups =
            item.blueprint.kind.node_groups.as_slice().iter().filter(|group| !group.is_empty()).map(StringName::from);
        groups.chain(self.recipe.node_groups.iter().cloned()).for_each(|group| node.add_to_group(&group));
        self.answer_rebuild_requests(&mut node, &item);
        if let Some(model) = model {
            self.set_layers(&node, &item.blueprint, is_world);
            self.give_body(&host, &item, model, is_world, pass).await;
        }
        if !is_gradual && host.body.borrow().is_some() {
            self.solidify(&host, &item, pass).await;
        }
        if is_world && !is_gradual {
            self.draw_world(pass).await;
        }

        host.complaints.replace(Some(Vec::new()));
        host.hook(name!(c"set_map_3d"), &[alive(&owner).to_variant()]);
        if self.owner().is_some() {
            host.set_entity(Some(item.entity.clone()));
        }
        host.complaints.take().into_iter().flatten().for_each(|complaint| pass.warnings.push(complaint));

        let node = host.standing()?;
        let group = item.state.get().group.filter(|_| !is_world).and_then(|id| self.group_node(id));
        let mut parent = self.owner().map(|owner| group.unwrap_or_else(|| owner.upcast()))?;
        if node.get_parent().is_none() {
            parent.add_child(&node);
        }
        if is_gradual {
            self.solidify(&host, &item, pass).await;
        } else if is_world {
            pass.stopwatch.lap("collision");
        }
        let node = self.owner().and(host.standing())?;
        // A parent refuses children while it enters or leaves the tree.
        if node.get_parent().is_none() {
            item.wants_rebuild.set(true);
            self.mark_stale();
            return None;
        }
        host.set_editor_active(self.editor_active.get());
        Some(host)
    }

    fn answer_rebuild_requests(self: &Rc<Self>, node: &mut Gd<Node3D>, item: &Rc<Item>) {
        let (level, item) = (Rc::downgrade(self), Rc::downgrade(item));
        let answer = Callable::from_fn("rebuild_entity", move |_| {
            if let (Some(level), Some(item)) = (level.upgrade(), item.upgrade()) {
                item.wants_rebuild.set(true);
                level.mark_stale();
            }
        });
        node.connect_to(name!(c"rebuild_requested"), &answer);
    }

    pub(super) fn node_name(&self, item: &Item, data: &Entity) -> String {
        let own_key = item.blueprint.kind.node_name_key.to_string();
        let key = if own_key.is_empty() { &self.recipe.node_name_key } else { &own_key };
        let names = [item.blueprint.defaults.text(data, key).unwrap_or_default().trim(), data.classname(), "entity"];
        self.unique_name(names.into_iter().find(|name| !name.is_empty()).unwrap_or_default())
    }

    /// Godot's own search for a free name is quadratic.
    fn unique_name(&self, text: &str) -> String {
        let is_syntax = |c: char| c.is_control() || ".:@/\"%".contains(c);
        let name: String = text.chars().take(LONGEST_NAME).map(|c| if is_syntax(c) { '_' } else { c }).collect();
        let names = &mut self.built.borrow_mut().node_names;
        let mut unique = name.clone();
        while names.contains_key(&unique) {
            let count = names.entry(name.clone()).or_default();
            *count += 1;
            unique = format!("{name}_{count}");
        }
        names.insert(unique.clone(), 1);
        unique
    }

    pub(super) fn release_name(&self, name: &str) {
        self.built.borrow_mut().node_names.remove(name);
    }

    /// Gives each group a node under its parent's. What a vanished group held is about to be made again.
    fn arrange_groups(&self, groups: &[Group]) {
        let mut former = std::mem::take(&mut self.built.borrow_mut().group_nodes);
        let mut node_of = |group: &Group| {
            let mut node = former.remove(&group.id).as_ref().and_then(alive).unwrap_or_else(Node3D::new_alloc);
            self.release_name(&node.get_name().to_string());
            let kind = format!("{:?}", group.kind).to_lowercase();
            node.set_name(&self.unique_name(&format!("{kind}_{}_{}", group.id, group.name)));
            (group.id, node)
        };
        let nodes: std::collections::HashMap<GroupId, _> = groups.iter().map(&mut node_of).collect();
        self.built.borrow_mut().group_nodes = nodes;
        // All leave their old places first, so that no parent is ever put under its own child.
        let mut moves = Vec::new();
        for group in groups {
            let parent = group.state.group.and_then(|id| self.group_node(id)).or_else(|| self.owner().map(Gd::upcast));
            let (Some(node), Some(parent)) = (self.group_node(group.id), parent) else { continue };
            if node.get_parent() != Some(parent.clone().upcast()) {
                node.get_parent().into_iter().for_each(|mut old| old.remove_child(&node));
                moves.push((node, parent));
            }
        }
        for (node, parent) in moves {
            alive(&parent).zip(alive(&node)).into_iter().for_each(|(mut parent, node)| parent.add_child(&node));
        }
        former.values().for_each(|node| retire(node, false));
    }
}
