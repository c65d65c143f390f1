//! Makes, replaces and frees a level's nodes as a plan says.

use std::cell::OnceCell;
use std::rc::Rc;

use godot::prelude::*;
use hammerite_map::{Entity, Group, GroupId, Warnings};
use hammerite_world::{Model, Role};

use super::plan::Step;
use super::{Item, Level, Plan, Stopwatch, retire};
use crate::convert::alive;
use crate::document::{Change, HammeriteEntity};
use crate::entity::{Body, Host};
use crate::script::name;

/// Characters. A key may hold far more than a name can use.
const LONGEST_NAME: usize = 120;

impl Level {
    /// Stops early if a script clears, replaces or frees the level.
    pub fn assemble(self: &Rc<Self>, plan: Plan, warnings: &mut Warnings, stopwatch: &mut Stopwatch) {
        let Plan { steps, groups, instances, hides_hidden } = plan;
        let (former, regrouped) = {
            let mut built = self.built.borrow_mut();
            let former = std::mem::replace(&mut built.items, steps.iter().map(|step| step.item.clone()).collect());
            built.by_entity = steps.iter().map(|step| (step.item.entity.instance_id(), step.item.clone())).collect();
            (built.instances, built.hides_hidden) = (instances, hides_hidden);
            (former, std::mem::replace(&mut built.groups, groups.clone()) != groups)
        };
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
        let mut made = Vec::new();
        for (place, step) in steps.into_iter().enumerate().take_while(|_| self.owner().is_some()) {
            if step.reshapes {
                step.item.shaped.replace(step.data.has_geometry().then(|| step.data.clone()));
            }
            match step.item.host() {
                None if step.is_new && (place == 0 || !matches!(step.item.role, Role::World { .. })) => {
                    made.extend(self.make(step, place == 0, warnings, stopwatch));
                }
                Some(host) => self.update(&host, step, place == 0, regrouped, stopwatch),
                None => {}
            }
        }
        self.home.note(Change::Name);
        self.wire_all();
        self.enlist(&made);
        stopwatch.lap("nodes");
    }

    fn remove(&self, host: &Host) {
        let in_groups = host
            .body
            .borrow()
            .as_ref()
            .map(|body| body.nodes.iter().filter_map(|(node, _)| alive(node)).collect::<Vec<_>>());
        let Some(node) = host.node() else { return };
        let is_elsewhere = |part: &Gd<Node3D>| !node.is_ancestor_of(part);
        let parts: Vec<_> = in_groups.into_iter().flatten().filter(is_elsewhere).collect();
        parts.iter().chain([&node]).for_each(|node| retire(node, false));
    }

    fn update(&self, host: &Host, step: Step, is_world: bool, regrouped: bool, stopwatch: &mut Stopwatch) {
        if regrouped && !is_world {
            host.update_visibility();
        }
        if !step.reshapes || host.standing().is_none() {
            return;
        }
        let former = host.body.take();
        former.iter().flat_map(|body| &body.nodes).for_each(|(node, _)| retire(node, false));
        if let Some(model) = step.model {
            self.give_body(host, &step.item, model, is_world, stopwatch);
        }
        if former.as_ref().map(Body::pivot) == host.body.borrow().as_ref().map(Body::pivot) {
            host.keep_body_as_drawn();
        } else {
            host.follow_pivot();
        }
    }

    fn give_body(
        &self,
        host: &Host,
        item: &Item,
        model: (Model, Vec<Gd<HammeriteEntity>>),
        is_world: bool,
        stopwatch: &mut Stopwatch,
    ) {
        let ((model, members), options) = (model, item.blueprint.body(&self.recipe, is_world));
        let mut body = Body {
            geometry: model.geometry,
            members,
            space: self.space,
            mesh_instance: None,
            occluder: None,
            shapes: Vec::new(),
            nodes: Vec::new(),
            counter_turn: Basis::IDENTITY,
            shape_array: OnceCell::new(),
            metadata: OnceCell::new(),
        };
        stopwatch.lap("nodes");
        let mut parts = self.meshes(model.surfaces, model.occluder, &options, &mut body);
        stopwatch.lap("meshes");
        parts.extend(self.bodies(model.colliders, &options, item.blueprint.maker.class, is_world, &mut body));
        body.nodes = parts.iter().map(|(part, _)| (part.clone(), part.get_position())).collect();
        host.body.replace(Some(body));
        for (part, group) in parts {
            let parent = group.filter(|_| is_world).and_then(|id| self.group_node(id)).or_else(|| host.node());
            match parent {
                Some(mut parent) => parent.add_child_ex(&part).force_readable_name(true).done(),
                None => part.free(),
            }
        }
        stopwatch.lap("collision");
    }

    fn make(
        self: &Rc<Self>,
        step: Step,
        is_world: bool,
        warnings: &mut Warnings,
        stopwatch: &mut Stopwatch,
    ) -> Option<Rc<Host>> {
        let Step { item, data, model, .. } = step;
        let host = item.blueprint.maker.make()?;
        let mut node = host.node()?;
        let Some(owner) = self.owner() else {
            node.queue_free();
            return None;
        };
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
            self.give_body(&host, &item, model, is_world, stopwatch);
        }

        host.complaints.replace(Some(Vec::new()));
        host.hook(name!(c"set_map_3d"), &[alive(&owner).to_variant()]);
        if self.owner().is_some() {
            host.set_entity(Some(item.entity.clone()));
        }
        host.complaints.take().into_iter().flatten().for_each(|complaint| warnings.push(complaint));

        let mut node = host.standing()?;
        let group = item.state.get().group.filter(|_| !is_world).and_then(|id| self.group_node(id));
        match self.owner().map(|owner| group.unwrap_or_else(|| owner.upcast())) {
            Some(mut parent) if node.get_parent().is_none() => parent.add_child(&node),
            Some(_) => {}
            None => node.queue_free(),
        }
        if is_world {
            stopwatch.lap("collision");
        }
        let mut node = self.owner().and(host.standing())?;
        // A parent refuses children while it enters or leaves the tree.
        if node.get_parent().is_none() {
            node.queue_free();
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
        node.connect(name!(c"rebuild_requested"), &answer);
    }

    fn node_name(&self, item: &Item, data: &Entity) -> String {
        let own_key = item.blueprint.kind.node_name_key.to_string();
        let key = if own_key.is_empty() { &self.recipe.node_name_key } else { &own_key };
        let names = [data.properties.get(key).unwrap_or_default().trim(), data.classname(), "entity"];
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

    fn release_name(&self, name: &str) {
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
