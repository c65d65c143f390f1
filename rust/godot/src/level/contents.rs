//! Finds what fills a point of the level.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{DVec3, Mat3};
use godot::classes::CollisionObject3D;
use godot::prelude::*;
use hammerite_world::{Collision, ModelOptions, Role, rules};

use super::Nodes;
use crate::engine::convert;
use crate::entity::{Body, Host};

pub struct Contents {
    nodes: Rc<Nodes>,
    /// The hosts that have brushes, and the version of `nodes` at which they were listed.
    hosts: RefCell<(Option<u64>, Vec<Rc<Host>>)>,
}

/// Returns where a global `position` is among a body's brushes, in map units, and the global basis of those brushes.
pub(super) fn point_in_model(body: &Body, node: &Gd<Node3D>, position: Vector3) -> Option<(DVec3, Mat3)> {
    let transform = if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() };
    let basis = convert::mat3(transform.basis * body.counter_rotation);
    let inverse = Some(basis).filter(|basis| basis.determinant().is_normal())?.inverse();
    let point =
        body.space.map_position(inverse * convert::vec3(position - transform.origin)) + body.model.geometry.pivot;
    point.is_finite().then_some((point, basis))
}

/// The physics layers that an entity's brushes are solid on now. An entity that is broken has left its layers.
pub(super) fn solid_layers(body: &Body, node: &Gd<Node3D>) -> u32 {
    if body.model.options.is_trigger || body.model.options.collision == Collision::None {
        return 0;
    }
    node.clone().try_cast::<CollisionObject3D>().map_or(body.options.layer, |object| object.get_collision_layer())
}

fn contents_of(host: &Host, position: Vector3) -> Option<rules::Contents> {
    let (body, node) = (host.body.borrow(), host.active_node_3d()?);
    let body = body.as_ref()?;
    let (point, _) = point_in_model(body, &node, position)?;
    // The layers are asked for only when they matter, which is seldom.
    Some(match body.model.geometry.contents_at(point, true) {
        rules::Contents::Solid if !body.is_world && solid_layers(body, &node) == 0 => {
            body.model.geometry.contents_at(point, false)
        }
        contents => contents,
    })
}

impl Contents {
    pub(super) fn new(nodes: Rc<Nodes>) -> Self {
        Self { nodes, hosts: RefCell::default() }
    }

    /// `position` is in global space.
    pub fn at(&self, position: Vector3) -> rules::Contents {
        let (version, hosts) = &mut *self.hosts.borrow_mut();
        if version.replace(self.nodes.version()) != Some(self.nodes.version()) {
            // A trigger may have any texture, even that of a liquid.
            let is_empty =
                |role| matches!(role, Role::Point | Role::Model(ModelOptions { is_trigger: true, drawn: false, .. }));
            *hosts = self.nodes.entities().iter().filter(|it| !is_empty(it.role)).filter_map(|it| it.host()).collect();
        }
        let all = hosts.iter().filter_map(|host| contents_of(host, position));
        all.fold(rules::Contents::Empty, rules::Contents::strongest)
    }
}
