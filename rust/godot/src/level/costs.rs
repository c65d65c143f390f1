//! What a level's entities would cost, worked out before any node is made.

use std::collections::HashMap;
use std::sync::Arc;

use godot::classes::{ClassDb, ProjectSettings, SceneState};
use godot::prelude::*;
use hammerite_map::{Budget, Cost, Entity, Message};
use hammerite_world::physics_cost::{self, Kind, Shape};
use hammerite_world::{Bounds, Model, Role, Space};

use super::build_plan::PlannedEntity;
use crate::document::keys;
use crate::engine::convert::{self, object_of};
use crate::engine::scheduler::Scheduler;
use crate::engine::script::{self, field, name};
use crate::types::{self, DEFAULT_AABB, NodeClass, NodeFactory};
use hammerite_edit::EntityId;
use hammerite_world::plan::Plan;

/// What a scene holds, with the scenes within it.
#[derive(Clone, Copy, Default)]
struct SceneCost {
    nodes: usize,
    bodies: usize,
    rigid_bodies: usize,
    lights: usize,
}

/// The cost of each scene. The scenes are held, so that each is loaded once and no other can get its id.
#[derive(Default)]
struct Scenes(HashMap<InstanceId, (Gd<PackedScene>, SceneCost)>);

impl Scenes {
    fn cost(&mut self, scene: &Gd<PackedScene>) -> SceneCost {
        if let Some((_, cost)) = self.0.get(&scene.instance_id()) {
            return *cost;
        }
        let cost = scene.get_state().map(|state| self.read(&state)).unwrap_or_default();
        self.0.insert(scene.instance_id(), (scene.clone(), cost));
        cost
    }

    fn read(&mut self, state: &Gd<SceneState>) -> SceneCost {
        let (mut cost, classes) = (SceneCost::default(), ClassDb::singleton());
        for index in 0..state.get_node_count() {
            let class = state.get_node_type(index);
            let is = |base: &str| usize::from(!class.is_empty() && classes.is_parent_class(&class, base));
            let own = SceneCost {
                nodes: 1,
                bodies: is("CollisionObject3D"),
                rigid_bodies: is("RigidBody3D"),
                lights: is("Light3D"),
            };
            let node = state.get_node_instance(index).map_or(own, |inner| self.cost(&inner));
            cost.nodes += node.nodes;
            cost.bodies += node.bodies;
            cost.rigid_bodies += node.rigid_bodies;
            cost.lights += node.lights;
        }
        cost
    }
}

/// An entity that physics will know of, in a form that a worker can take.
pub(super) struct PlannedBody {
    /// The index of its step in the plan.
    index: usize,
    entity: Arc<Entity>,
    kind: Kind,
    /// `None` for the shapes of its brushes.
    bounds: Option<Bounds>,
    copies: usize,
    roams: bool,
}

fn kind_of(class: NodeClass) -> Kind {
    match class {
        NodeClass::Point | NodeClass::BrushStatic => Kind::Static,
        NodeClass::BrushArea => Kind::Area,
        NodeClass::PointAnimatable | NodeClass::PointCharacter | NodeClass::BrushAnimatable => Kind::Mover,
        NodeClass::PointRigid | NodeClass::BrushRigid => Kind::Rigid,
    }
}

/// Counts what follows from the entities' types, and returns the bodies that there will be.
pub(super) async fn count_entities(
    plan: &Plan<EntityId>,
    entities: &[PlannedEntity],
    space: Space,
    budget: &mut Budget,
    scheduler: &Scheduler,
) -> Result<Vec<PlannedBody>, Message> {
    if !budget.is_limited() {
        return Ok(Vec::new());
    }
    let mut counter = Counter { space, budget, scenes: Scenes::default(), bodies: Vec::new() };
    for (index, (step, entity)) in plan.steps.iter().zip(entities).enumerate() {
        scheduler.yield_if_due().await;
        counter
            .count(index, entity, step.candidate.role)
            .map_err(|text| entity.data.message(entity.data.line, text))?;
    }
    Ok(counter.bodies)
}

struct Counter<'a> {
    space: Space,
    budget: &'a mut Budget,
    scenes: Scenes,
    bodies: Vec<PlannedBody>,
}

impl Counter<'_> {
    /// `index` is that of the entity's step.
    fn count(&mut self, index: usize, planned: &PlannedEntity, role: Role) -> Result<(), String> {
        let PlannedEntity { handle: entity, entity_type, data, .. } = planned;
        let Self { space, budget, scenes, bodies } = self;
        let values = entity.bind().values.clone();
        for (_, value) in &values {
            budget.add_text(types::map_text_bytes(value))?;
        }
        let result = entity_type
            .definition
            .cost_script
            .as_ref()
            .map(|script| script::call(script, name!(c"_get_cost"), &[entity.to_variant()]));
        let declared = result.and_then(|result| result.try_to::<VarDictionary>().ok());
        let number = |key: &str| {
            declared.as_ref().map_or(1, |declared| field::<i64>(declared, key).clamp(1, u32::MAX.into()) as usize)
        };
        budget.add(Cost::Entities, number("entities") - 1)?;
        budget.add(Cost::Lights, usize::from(entity_type.definition.light != 0))?;

        let roams = declared.as_ref().is_some_and(|declared| field(declared, "roams"));
        let mut add_body = |kind: Kind, has_brushes: bool, copies: usize| {
            let bounds = (!has_brushes).then(|| {
                let own = declared
                    .as_ref()
                    .and_then(|declared| declared.get("aabb")?.try_to::<Aabb>().ok())
                    .filter(|aabb| aabb.is_finite());
                bounds_at(
                    *space,
                    data,
                    own.unwrap_or(if entity_type.is_fallback { DEFAULT_AABB } else { entity_type.definition.aabb }),
                )
            });
            bodies.push(PlannedBody { index, entity: data.clone(), kind, bounds, copies, roams });
        };
        match role {
            Role::World { .. } if index == 0 => add_body(Kind::Static, true, 1),
            Role::World { .. } => {}
            Role::Model(_) => {
                budget.reach(Cost::EntityBrushes, (data.brushes.len() + data.patches.len()) as u64)?;
                add_body(kind_of(entity_type.factory.class), true, 1);
            }
            Role::Point if entity_type.factory.class != NodeClass::Point => {
                add_body(kind_of(entity_type.factory.class), false, 1)
            }
            Role::Point => {}
        }
        let resource_keys = entity_type.schema.properties.iter().filter(|property| property.is_resource());
        let values =
            resource_keys.map(|property| keys::read(entity, property).0.unwrap_or_else(|| property.default.clone()));
        let spawned =
            declared.as_ref().and_then(|declared| types::find(&field::<GString>(declared, "spawns").to_string()));
        let spawned = spawned.map(|definition| definition.bind().clone());
        if let Some(definition) = &spawned {
            budget.add(Cost::Entities, number("copies"))?;
            budget.add(Cost::Lights, usize::from(definition.light != 0) * number("copies"))?;
            let class = NodeFactory::of(definition).class;
            if class != NodeClass::Point && definition.scene.is_none() {
                add_body(kind_of(class), false, number("copies"));
            }
        }
        let scenes_in_keys = values.filter_map(|value| object_of(&value));
        let placed = scenes_in_keys.chain(spawned.and_then(|it| it.scene)).map(|scene| (scene, number("copies")));
        for (scene, copies) in placed.chain(entity_type.definition.scene.clone().map(|scene| (scene, 1))) {
            let cost = scenes.cost(&scene);
            budget.add(Cost::SceneNodes, cost.nodes * copies)?;
            budget.add(Cost::Lights, cost.lights * copies)?;
            // The root of a type's own scene has been counted as its class.
            let is_own =
                entity_type.definition.scene.as_ref() == Some(&scene) && entity_type.factory.class != NodeClass::Point;
            let rigid = cost
                .rigid_bodies
                .saturating_sub(usize::from(is_own && kind_of(entity_type.factory.class) == Kind::Rigid));
            let others = cost.bodies.saturating_sub(usize::from(is_own) + rigid);
            for (kind, count) in
                [(Kind::Rigid, rigid), (Kind::Area, others)].into_iter().filter(|(_, count)| *count > 0)
            {
                add_body(kind, false, count * copies);
            }
        }
        Ok(())
    }
}

/// An entity's own box, at its origin and in map units.
fn bounds_at(space: Space, entity: &Entity, aabb: Aabb) -> Bounds {
    let origin = entity.origin().unwrap_or_default();
    [aabb.position, aabb.end()].into_iter().map(|corner| origin + space.map_position(convert::vec3(corner))).collect()
}

/// A warning, if the level has more bodies than the physics engine can hold.
pub fn check_body_count(root: &Gd<Node3D>) -> Option<String> {
    const SETTING: &str = "physics/jolt_physics_3d/limits/max_bodies";
    let project = ProjectSettings::singleton();
    let is_jolt = project.get_setting_with_override("physics/3d/physics_engine").to_string() == "Jolt Physics";
    let limit = is_jolt.then(|| project.get_setting_with_override(SETTING).try_to_relaxed::<i64>().ok())??;
    let count = root.find_children_ex("*").type_("CollisionObject3D").owned(false).done().len();
    (count as i64 > limit).then(|| {
        format!(
            "the level has {count} physics bodies, and Jolt holds only {limit}; raise the project setting {SETTING}"
        )
    })
}

/// `models` has the model of each step, if it has one.
pub(super) fn count_physics(
    bodies: &[PlannedBody],
    models: &HashMap<usize, &Model>,
    budget: &mut Budget,
) -> Result<(), Message> {
    let bodies = bodies.iter().filter_map(|body| {
        let shape = match body.bounds {
            Some(bounds) => Shape::Box(bounds),
            None if body.index == 0 => Shape::World(models.get(&body.index)?),
            None => Shape::Brushes(models.get(&body.index)?),
        };
        Some(physics_cost::Body {
            entity: &body.entity,
            kind: body.kind,
            shape,
            copies: body.copies,
            roams: body.roams,
        })
    });
    physics_cost::count(&bodies.collect::<Vec<_>>(), budget)
}
