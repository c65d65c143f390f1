//! Makes entities while the game runs. They are objects of the map's store that are not in the map.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use godot::prelude::*;
use hammerite_map::{Cost, Entity, Message, Warnings};
use hammerite_world::Role;

use super::Level;
use super::new_node::NewNode;
use super::nodes::BuiltEntity;
use crate::document::{HammeriteEntity, handles, keys};
use crate::engine::script::{self, name};
use crate::entity::ResolvedType;
use crate::types::{self, HammeriteEntityType};

/// How many spawned entities are listed before the freed ones among them are first dropped.
const FIRST_SWEEP: usize = 64;

/// What to make the node of.
pub enum Source {
    /// The type of the entity's classname.
    Classname,
    Scene(Gd<PackedScene>),
}

#[derive(Default)]
pub struct Spawner {
    /// How many are listed, with those whose nodes have been freed since the last sweep.
    listed: Cell<usize>,
    next_sweep: Cell<usize>,
    /// By the scene, which each type holds.
    scene_types: RefCell<HashMap<InstanceId, Rc<ResolvedType>>>,
}

/// Returns an entity for [`Spawner::spawn`]. The keys are set as `set_property` sets them.
pub fn new_entity(level: &Level, data: &Entity, keys: &[(String, Variant)]) -> Gd<HammeriteEntity> {
    let entity = HammeriteEntity::new_detached(&level.context.store, data);
    for (key, value) in keys.iter().filter(|(key, _)| !key.eq_ignore_ascii_case("classname")) {
        keys::set(&entity, key, value);
    }
    entity
}

impl Spawner {
    /// The node goes under `parent`, or else under the level's own node.
    pub fn spawn(
        &self,
        level: &Rc<Level>,
        entity: Gd<HammeriteEntity>,
        source: Source,
        parent: Option<Gd<Node>>,
    ) -> Result<Rc<BuiltEntity>, String> {
        let (data, mut warnings) = (entity.bind().data(), Warnings::default());
        let entity_type = match source {
            Source::Classname => find_type(level, &data, &mut warnings)?,
            Source::Scene(scene) => self.scene_type(level, scene)?,
        };
        self.make_room(level)?;
        let built = BuiltEntity::new(handles::locate(&entity).1, entity, entity_type, Role::Point, true);
        level.nodes.put_spawned(&built);
        self.listed.set(self.listed.get() + 1);
        // A node's `_ready` may spawn another of its kind.
        let made = script::nested(|| make_node(level, &built, parent, &mut warnings)).flatten();
        for line in warnings.lines() {
            level.context.add_warning_once(&line);
        }
        if made.is_none() {
            level.nodes.take(built.id);
            level.nodes.free(&built);
            return Err("its node was freed at once, or its parent takes no child just now".to_owned());
        }
        Ok(built)
    }

    fn scene_type(&self, level: &Level, scene: Gd<PackedScene>) -> Result<Rc<ResolvedType>, String> {
        if let Some(known) = self.scene_types.borrow().get(&scene.instance_id()) {
            return Ok(known.clone());
        }
        let mut definition = HammeriteEntityType::from_scene(Some(scene.clone())).ok_or("the scene is empty")?;
        definition.bind_mut().is_spawned_scene = true;
        let entity_type = Rc::new(ResolvedType::new(&definition, level.context.space, level.context.rules));
        self.scene_types.borrow_mut().insert(scene.instance_id(), entity_type.clone());
        Ok(entity_type)
    }

    /// Drops the entities whose nodes have been freed, whenever the list has doubled or is full.
    fn make_room(&self, level: &Level) -> Result<(), String> {
        let mut budget = level.context.settings.budget(&level.context.store.trust());
        let is_full = self.listed.get() as u64 >= budget.limit(Cost::Entities);
        if is_full || self.listed.get() >= self.next_sweep.get().max(FIRST_SWEEP) {
            self.remove(level, |entity| entity.host().is_some_and(|host| host.node().is_none()));
        }
        budget.add(Cost::Entities, self.listed.get() + 1)
    }

    /// Frees the spawned entities that are `unwanted`.
    pub fn remove(&self, level: &Level, is_unwanted: impl Fn(&BuiltEntity) -> bool) {
        let (unwanted, kept): (Vec<_>, Vec<_>) =
            level.nodes.spawned_entities().into_iter().partition(|entity| is_unwanted(entity));
        self.listed.set(kept.len());
        self.next_sweep.set(kept.len() * 2);
        for entity in &unwanted {
            level.nodes.take(entity.id);
        }
        // Godot renumbers the children that come after one that is removed, so the last goes first.
        for entity in unwanted.iter().rev() {
            level.nodes.free(entity);
            level.wiring.forget(entity.id);
        }
    }
}

fn find_type(level: &Level, data: &Entity, warnings: &mut Warnings) -> Result<Rc<ResolvedType>, String> {
    let classname = Message::quote(data.classname());
    let Some(definition) = types::find(data.classname()) else {
        return Err(
            types::explain_unknown(data.classname()).unwrap_or(format!("no type has the classname {classname}"))
        );
    };
    if definition.bind().is_brush() {
        return Err(format!("{classname} is made of brushes"));
    }
    let entity_type = level.builder.entity_type(data, warnings);
    // The map may have used the classname before the game registered it.
    Ok(if entity_type.is_fallback {
        Rc::new(ResolvedType::new(&definition, level.context.space, level.context.rules))
    } else {
        entity_type
    })
}

fn make_node(level: &Rc<Level>, built: &BuiltEntity, parent: Option<Gd<Node>>, warnings: &mut Warnings) -> Option<()> {
    let new = NewNode::new(level, built, &built.data())?;
    new.give_entity(warnings);
    level.nodes.note_change_of(built);
    new.add_to(parent.or_else(|| Some(level.context.root()?.upcast()))?);
    new.host.node()?.get_parent()?;
    new.host.set_editor_active(level.nodes.is_editor_active());
    level.simulation.add(std::slice::from_ref(&new.host));
    if let Some(node) = new.host.active_node() {
        level.context.root()?.emit_signal(name!(c"entity_spawned"), &[node.to_variant()]);
    }
    new.host.node().map(drop)
}
