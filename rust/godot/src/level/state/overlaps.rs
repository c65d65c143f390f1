//! Works out which characters an area will report when the entities next process.
//!
//! A physics step finds the overlaps, and the next physics frame reports them. A save that is made in between has to
//! hold the new ones, and Godot does not give those out.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{
    Area3D, CharacterBody3D, Engine, PhysicsServer3D, PhysicsShapeQueryParameters3D, ProjectSettings,
};
use godot::prelude::*;

use crate::engine::script::field;
use crate::entity::last_step;
use crate::level::{Level, players};

/// How many shapes of bodies one shape of an area may hold.
const MAX_HITS: i32 = 1024;

struct Character {
    body: Gd<CharacterBody3D>,
    /// The transform from where the step found the body to where physics has it now.
    since_step: Transform3D,
    /// Its global bounds in the step, if they are known.
    bounds: Option<Aabb>,
}

thread_local! {
    /// The characters whose overlaps are not reported yet, while a state is being captured.
    static UNREPORTED: RefCell<Rc<[Character]>> = RefCell::default();
}

/// `None` for a kind of shape that is rarely used.
fn shape_bounds(shape: Rid) -> Option<Aabb> {
    let server = PhysicsServer3D::singleton();
    let around = |half: Vector3| Aabb::new(-half, half * 2.0);
    match server.shape_get_type(shape) {
        ShapeType::BOX => server.shape_get_data(shape).try_to().ok().map(around),
        ShapeType::SPHERE => server.shape_get_data(shape).try_to().ok().map(Vector3::splat).map(around),
        ShapeType::CAPSULE | ShapeType::CYLINDER => {
            let data: VarDictionary = server.shape_get_data(shape).try_to().ok()?;
            let (radius, height) = (field(&data, "radius"), field::<f32>(&data, "height"));
            Some(around(Vector3::new(radius, height / 2.0, radius)))
        }
        ShapeType::CONVEX_POLYGON => {
            let points: PackedVector3Array = server.shape_get_data(shape).try_to().ok()?;
            points.as_slice().iter().map(|&point| Aabb::new(point, Vector3::ZERO)).reduce(Aabb::merge)
        }
        _ => None,
    }
}

fn unreported(body: Gd<CharacterBody3D>) -> Option<Character> {
    let step = last_step::of(&body.clone().upcast())?;
    if !step.is_pending && Engine::singleton().is_in_physics_frame() || step.from.basis.determinant() == 0.0 {
        return None;
    }
    let (server, rid) = (PhysicsServer3D::singleton(), body.get_rid());
    let shapes = (0..server.body_get_shape_count(rid)).map(|index| {
        Some(step.from * server.body_get_shape_transform(rid, index) * shape_bounds(server.body_get_shape(rid, index))?)
    });
    let bounds = shapes.reduce(|all, next| Some(all?.merge(next?)))?;
    Some(Character { body, since_step: step.in_physics * step.from.affine_inverse(), bounds })
}

/// Runs `capture`, during which [`bodies_in`] looks ahead for the level's characters and players.
pub(super) fn looking_ahead<R>(level: &Level, capture: impl FnOnce() -> R) -> R {
    let is_threaded = ProjectSettings::singleton().get_setting("physics/3d/run_on_separate_thread").booleanize();
    // Physics on a thread of its own answers queries only during a physics frame.
    if is_threaded && !Engine::singleton().is_in_physics_frame() {
        return capture();
    }
    let actors = level.nodes.hosts().filter(|host| host.is_actor()).filter_map(|host| host.active_node());
    let bodies = actors.chain(players::all(&level.context)).filter_map(|node| node.try_cast().ok());
    let former = UNREPORTED.replace(bodies.filter_map(unreported).collect());
    let captured = capture();
    UNREPORTED.set(former);
    captured
}

/// Whether a shape of an area, at a global `transform`, held the character in the step.
fn holds(shape: Rid, transform: Transform3D, character: &Character) -> bool {
    let (mut server, rid) = (PhysicsServer3D::singleton(), character.body.get_rid());
    let Some(mut space) =
        Some(server.body_get_space(rid)).filter(Rid::is_valid).and_then(|it| server.space_get_direct_state(it))
    else {
        return false;
    };
    // The body cannot be moved back without disturbing the game, so the shape is moved along with it.
    let mut query = PhysicsShapeQueryParameters3D::new_gd();
    query.set_shape_rid(shape);
    query.set_transform(character.since_step * transform);
    query.set_collision_mask(character.body.get_collision_layer());
    let hits = space.intersect_shape_ex(&query).max_results(MAX_HITS).done();
    hits.iter_shared().any(|hit| hit.get("rid").is_some_and(|hit| hit == rid.to_variant()))
}

pub fn bodies_in(area: &Gd<Area3D>) -> Array<Gd<Node3D>> {
    if !area.is_monitoring() || !area.is_inside_tree() {
        return Array::new();
    }
    let (mut bodies, characters) = (area.get_overlapping_bodies(), UNREPORTED.with_borrow(Rc::clone));
    if characters.is_empty() {
        return bodies;
    }
    let (server, rid, to_global) = (PhysicsServer3D::singleton(), area.get_rid(), area.get_global_transform());
    let placed = |index| {
        let (shape, transform) =
            (server.area_get_shape(rid, index), to_global * server.area_get_shape_transform(rid, index));
        (shape, transform, shape_bounds(shape).map(|bounds| transform * bounds))
    };
    let is_in_space = server.area_get_space(rid).is_valid();
    let shapes: Vec<_> = (0..server.area_get_shape_count(rid)).filter(|_| is_in_space).map(placed).collect();
    for character in characters.iter().filter(|character| character.body.is_instance_valid()) {
        let is_near = |bounds: Option<Aabb>| bounds.zip(character.bounds).is_none_or(|(a, b)| a.intersects(b));
        let is_inside = shapes.iter().any(|&(shape, at, bounds)| is_near(bounds) && holds(shape, at, character))
            && area.get_collision_mask() & character.body.get_collision_layer() != 0;
        let body = character.body.clone().upcast::<Node3D>();
        match (bodies.find(&body, None), is_inside) {
            (None, true) => bodies.push(&body),
            (Some(index), false) => _ = bodies.remove(index),
            _ => {}
        }
    }
    bodies
}
