//! Gathers from a level what the baker needs.

use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3A;
use godot::classes::MeshInstance3D;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::prelude::*;
use hammerite_light::{Body, Fingerprint, Kind, Lights, Scene};
use hammerite_map::{Entity, GroupStates, Message, Warnings};
use hammerite_world::{Drawing, Role};
use rayon::prelude::*;

use crate::engine::convert;
use crate::engine::scheduler::Scheduler;
use crate::entity::ResolvedType;
use crate::level::build_plan::PlannedEntity;
use crate::level::nodes::BuiltEntity;
use crate::level::{Builder, LevelContext, Nodes};
use hammerite_edit::EntityId;
use hammerite_world::plan::Step;

/// Hammerite's keys for what a compiler's `light` or `_light` says in its own way.
const OWN_KEYS: [&str; 4] = ["light_energy", "light_color", "range", "spot_angle"];
/// How many triangles of props may cast shadows. Further props cast none.
const MAX_PROP_TRIANGLES: usize = 4_000_000;

/// An entity of the level, as it was at one moment.
pub(super) struct Snapshot {
    id: EntityId,
    data: Arc<Entity>,
    entity_type: Rc<ResolvedType>,
    role: Role,
}

impl Snapshot {
    /// The level's entities as they are now.
    pub fn all(nodes: &Nodes) -> Vec<Self> {
        let snapshot = |it: Rc<BuiltEntity>| Self {
            id: it.id,
            data: it.data(),
            entity_type: it.entity_type.clone(),
            role: it.role,
        };
        nodes.entities().into_iter().map(snapshot).collect()
    }

    fn casts_shadow(&self) -> bool {
        self.entity_type.casts_baked_shadow(&self.data)
    }

    fn is_lightmapped(&self, context: &LevelContext) -> bool {
        self.entity_type.is_lightmapped(self.role, &context.settings)
    }
}

/// Adds the shadow-casting triangles of `node` and its children, with `transform` as its transform.
fn add_triangles(node: &Gd<Node>, transform: Transform3D, triangles: &mut Vec<[Vec3A; 3]>) {
    let casts = |it: &Gd<MeshInstance3D>| it.is_visible() && it.get_cast_shadows_setting() != ShadowCastingSetting::OFF;
    let corners = node
        .clone()
        .try_cast::<MeshInstance3D>()
        .ok()
        .filter(casts)
        .and_then(|it| it.get_mesh())
        .map(|mesh| mesh.get_faces());
    if let Some(corners) = corners.filter(|corners| triangles.len() + corners.len() / 3 <= MAX_PROP_TRIANGLES) {
        triangles.extend(
            corners
                .as_slice()
                .as_chunks()
                .0
                .iter()
                .map(|corners| corners.map(|it| convert::vec3(transform * it).into())),
        );
    }
    for child in node.get_children().iter_shared().filter(|child| !child.is_queued_for_deletion()) {
        let own = child.clone().try_cast::<Node3D>().map_or(Transform3D::IDENTITY, |child| child.get_transform());
        add_triangles(&child, transform * own, triangles);
    }
}

/// If the entity is a light, returns it with its type's defaults written in, since the baker reads only keys.
fn as_light(Snapshot { data, entity_type, role, .. }: &Snapshot) -> Option<(Arc<Entity>, Kind)> {
    let kind = match entity_type.definition.light {
        1 => Kind::Point,
        2 => Kind::Spot,
        3 => Kind::Sun,
        _ if entity_type.is_fallback && *role == Role::Point && data.classname_starts_with("light") => Kind::Point,
        _ => return None,
    };
    let has_compiler_keys = data.properties.get("light").or(data.properties.get("_light")).is_some();
    let mut data = entity_type.defaults.fill(data, |key| match key {
        "switchable" => !entity_type.definition.always_switchable,
        _ => !(has_compiler_keys && OWN_KEYS.contains(&key)),
    });
    if entity_type.definition.always_switchable
        && !entity_type.is_fallback
        && data.properties.get("switchable").is_none()
    {
        Arc::make_mut(&mut data).properties.set("switchable", "1");
    }
    Some((data, kind))
}

/// Returns the lights, and the entity of each of their records.
pub(super) fn lights(context: &LevelContext, all: &[Snapshot]) -> (Lights, Vec<EntityId>) {
    let (sources, entities): (Vec<_>, _) = all.iter().filter_map(|it| Some((as_light(it)?, it.id))).unzip();
    let (sources, dialect) = (sources.iter().map(|(data, kind)| (&**data, *kind)), context.store.document().dialect());
    let world = all.first().map(|world| world.entity_type.defaults.fill(&world.data, |_| true));
    let others = all.iter().skip(1).map(|it| &*it.data);
    (Lights::read(world.as_deref().into_iter().chain(others), sources, dialect, context.space), entities)
}

/// A hash of all that a bake depends on.
pub(super) fn fingerprint(context: &LevelContext, all: &[Snapshot], lights: &Lights) -> u64 {
    let mut fingerprint = Fingerprint::new(lights, context.space);
    let states = GroupStates::new(&context.store.document().world_and_groups());
    for entity in all.iter().filter(|it| it.is_lightmapped(context) || it.casts_shadow()) {
        fingerprint.add(&entity.data, &states);
    }
    fingerprint.finish()
}

/// Returns the scene and its fingerprint. It comes from a plan of its own, as the level may hide brushes from their
/// author, or may have kept unreachable faces after an edit.
pub(super) async fn gather(
    nodes: &Nodes,
    builder: &Builder,
    scheduler: &Scheduler,
    warnings: &mut Warnings,
) -> Result<(Scene, u64), Message> {
    let (level, builder) = (&*nodes.context, builder.fork());
    let plan = builder.plan_alone(scheduler).await?;
    let snapshot = |(step, it): (&Step<EntityId>, &PlannedEntity)| Snapshot {
        id: it.id,
        data: it.data.clone(),
        entity_type: it.entity_type.clone(),
        role: step.candidate.role,
    };
    let all: Vec<Snapshot> = plan.plan.steps.iter().zip(&plan.entities).map(snapshot).collect();
    let (lights, mut props) = (lights(level, &all).0, Vec::new());
    let fingerprint = fingerprint(level, &all, &lights);
    for prop in all.iter().filter(|it| it.role == Role::Point && it.casts_shadow()) {
        scheduler.yield_if_due().await;
        if let Some(host) = nodes.host(prop.id)
            && let Some(node) = host.active_node()
        {
            add_triangles(&node.upcast(), host.rest_transform(), &mut props);
        }
    }
    let mut materials = Vec::new();
    for texture in 0..plan.context.textures.infos.len() {
        scheduler.yield_if_due().await;
        materials.push(builder.library.borrow_mut().appearance(texture).unwrap_or_default());
    }
    let mut models = Vec::new();
    for (index, (planned, entity)) in plan.entities.iter().zip(&all).enumerate() {
        let (is_world, is_lit) = (index == 0, entity.is_lightmapped(level));
        let casts_shadow = is_world || entity.casts_shadow();
        if let Some(built) = planned.model.as_ref().filter(|_| is_lit || casts_shadow) {
            models.push((built.model.clone(), is_world, is_lit, casts_shadow));
        }
    }
    let (context, entities): (_, Vec<_>) = (plan.context.clone(), all.into_iter().map(|it| it.data).collect());
    let draw = move || {
        let mut warnings = Warnings::default();
        let body = |(model, is_world, is_lit, casts_shadow): (_, bool, _, _)| {
            let drawing = Arc::new(Drawing::new(&model, is_world.then_some(&entities), &context));
            Body { drawing, is_chunked: is_world, is_lit, casts_shadow }
        };
        let bodies: Vec<Body> = models.into_par_iter().map(body).collect();
        for body in &bodies {
            body.drawing.warn(&entities, &mut warnings);
        }
        (Scene { context, bodies, props, materials, lights }, warnings)
    };
    let (scene, own_warnings) = scheduler.work(draw).await;
    warnings.append(own_warnings);
    Ok((scene, fingerprint))
}
