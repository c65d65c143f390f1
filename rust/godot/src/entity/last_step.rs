//! Reads and restores how a kinematic body moved in the last physics step. Physics carries a mover's riders by that
//! motion in the next frame, and areas then report where the body was before it.

use godot::builtin::math::ApproxEq;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::timer::TimerProcessCallback;
use godot::classes::{AnimatableBody3D, Engine, PhysicsBody3D, PhysicsServer3D, Timer, node::InternalMode};
use godot::prelude::*;

use super::motion::{self, Velocity};
use crate::engine::connect::Connect;
use crate::engine::convert::{self, alive};
use crate::engine::script::name;

/// The last step before the entities next process.
pub struct LastStep {
    /// The body's global transform before the step.
    pub from: Transform3D,
    /// The global transform that physics has for it now.
    pub in_physics: Transform3D,
    pub velocity: Velocity,
    /// Whether the body has been moved in this physics frame, so that the step is still to come.
    pub is_pending: bool,
}

fn state<T: FromGodot + Default>(rid: Rid, state: BodyState) -> T {
    PhysicsServer3D::singleton().body_get_state(rid, state).try_to().unwrap_or_default()
}

/// `None` if the body is not kinematic.
pub fn of(body: &Gd<PhysicsBody3D>) -> Option<LastStep> {
    let (server, rid) = (PhysicsServer3D::singleton(), body.get_rid());
    if !body.is_inside_tree() || server.body_get_mode(rid) != BodyMode::KINEMATIC {
        return None;
    }
    let (in_physics, delta) =
        (state::<Transform3D>(rid, BodyState::TRANSFORM), body.get_physics_process_delta_time() as f32);
    let present = body.get_global_transform();
    if Engine::singleton().is_in_physics_frame() && delta > 0.0 && !present.approx_eq(&in_physics) {
        let turn = convert::rotation(present.basis)? * convert::rotation(in_physics.basis)?.transpose();
        let turn = glam::Quat::from_mat3(&turn);
        let angular = convert::vector(if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis()) / delta;
        let velocity = Velocity { linear: (present.origin - in_physics.origin) / delta, angular };
        return Some(LastStep { from: in_physics, in_physics, velocity, is_pending: true });
    }
    let velocity =
        Velocity { linear: state(rid, BodyState::LINEAR_VELOCITY), angular: state(rid, BodyState::ANGULAR_VELOCITY) };
    let turn_back = glam::Quat::from_scaled_axis(convert::vec3(velocity.angular) * -delta);
    let basis = convert::basis(glam::Mat3::from_quat(turn_back)) * in_physics.basis;
    let from = Transform3D { basis, origin: in_physics.origin - velocity.linear * delta };
    Some(LastStep { from, in_physics, velocity, is_pending: false })
}

/// The velocity at which a mover carries its riders in the next frame. It is zero for any other node.
pub fn mover_velocity(node: &Gd<Node3D>) -> Velocity {
    let step = node.clone().try_cast::<AnimatableBody3D>().ok().and_then(|mover| of(&mover.upcast()));
    step.map(|step| step.velocity).unwrap_or_default()
}

fn set_surface_velocity(mover: &Gd<AnimatableBody3D>, velocity: Velocity) {
    let (mut server, rid) = (PhysicsServer3D::singleton(), mover.get_rid());
    server.body_set_state(rid, BodyState::LINEAR_VELOCITY, &velocity.linear.to_variant());
    server.body_set_state(rid, BodyState::ANGULAR_VELOCITY, &velocity.angular.to_variant());
}

fn restore_surface_velocity(mover: &Gd<AnimatableBody3D>) {
    let own = Velocity { linear: mover.get_constant_linear_velocity(), angular: mover.get_constant_angular_velocity() };
    set_surface_velocity(mover, own);
}

/// Ends a node's jump as [`motion::finish_jump`] does. If it is a mover, it carries its riders at `velocity` when they
/// next process.
pub fn resume(node: &Gd<Node3D>, velocity: Velocity) {
    motion::finish_jump(node);
    let Some(mut mover) = alive(node).and_then(|node| node.try_cast::<AnimatableBody3D>().ok()) else { return };
    // A mover with many brushes, or with clip brushes, has further bodies.
    let parts = mover.get_children_ex().include_internal(true).done();
    let mut bodies: Vec<Gd<AnimatableBody3D>> = parts.iter_shared().filter_map(|it| it.try_cast().ok()).collect();
    for part in &bodies {
        motion::finish_jump(&part.clone().upcast());
    }
    bodies.push(mover.clone());
    bodies.retain(Gd::is_instance_valid);
    if velocity == Velocity::default() || !mover.is_instance_valid() || !mover.is_inside_tree() {
        return bodies.iter().for_each(restore_surface_velocity);
    }
    // A kinematic body can be given only a surface velocity. The next step would add its real motion to that, so it is
    // taken back after all the other nodes have processed.
    for body in &bodies {
        set_surface_velocity(body, velocity);
    }
    let mut timer = Timer::new_alloc();
    timer.set_timer_process_callback(TimerProcessCallback::PHYSICS);
    timer.set_physics_process_priority(i32::MAX);
    timer.set_wait_time(f64::MIN_POSITIVE);
    timer.set_one_shot(true);
    timer.set_autostart(true);
    let this = timer.clone();
    let take_back = Callable::from_linked_fn("take_back_velocity", &timer, move |_| {
        bodies.iter().filter(|body| body.is_instance_valid()).for_each(restore_surface_velocity);
        this.clone().queue_free();
    });
    timer.connect_to(name!(c"timeout"), &take_back);
    mover.add_child_ex(&timer).internal(InternalMode::BACK).done();
    if alive(&timer).is_some_and(|timer| timer.get_parent().is_none()) {
        take_back.callv(&VarArray::new());
    }
}
