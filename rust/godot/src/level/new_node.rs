//! The steps in which an entity gets its node, whether a build makes it or the game spawns it.

use std::rc::{Rc, Weak};

use godot::classes::GeometryInstance3D;
use godot::classes::geometry_instance_3d::GiMode;
use godot::prelude::*;
use hammerite_map::{Entity, Warnings};
use hammerite_state::identity::Identity;

use super::Level;
use super::nodes::BuiltEntity;
use crate::engine::connect::Connect;
use crate::engine::convert::alive;
use crate::engine::script::name;
use crate::entity::{Host, HostLevel};
use crate::materials::Style;

/// If this is dropped before the node has a parent, as in a build that is cancelled, the node is freed.
pub(super) struct NewNode<'a> {
    level: &'a Rc<Level>,
    built: &'a BuiltEntity,
    pub host: Rc<Host>,
    /// How many entities the level had spawned before the node was made.
    spawn_count: usize,
}

impl Drop for NewNode<'_> {
    fn drop(&mut self) {
        if let Some(mut node) = self.host.node().filter(|node| node.get_parent().is_none()) {
            node.queue_free();
        }
    }
}

/// A mesh is static by default, and then gets no light at all from a bake that it has no lightmap in.
fn light_by_probes(node: &Gd<Node>) {
    if let Some(mut mesh) =
        node.clone().try_cast::<GeometryInstance3D>().ok().filter(|it| it.get_gi_mode() == GiMode::STATIC)
    {
        mesh.set_gi_mode(GiMode::DYNAMIC);
    }
    for child in node.get_children().iter_shared() {
        light_by_probes(&child);
    }
}

impl<'a> NewNode<'a> {
    /// Makes the node, ties it to the level, and gives it its name and its Godot groups. `None` if the level or the node
    /// is gone.
    pub fn new(level: &'a Rc<Level>, built: &'a BuiltEntity, data: &Entity) -> Option<Self> {
        let new = Self {
            level,
            built,
            spawn_count: level.nodes.spawn_count(),
            host: Host::make(&built.entity_type.factory)?,
        };
        let (context, host, mut node) = (&level.context, &new.host, new.host.node()?);
        host.map_3d.replace(Some(context.root()?));
        host.built_by.replace(Some((Rc::downgrade(level) as Weak<dyn HostLevel>, built.id)));
        host.entity_type.replace(Some(built.entity_type.clone()));
        host.style.set(Style { look: built.entity_type.look(data, &[], context.rules), ..Style::default() });
        built.host.replace(Some(host.clone()));
        if !built.is_spawned {
            built.identity.get_or_init(|| Identity::new(data));
        }
        node.set_name(&level.nodes.take_name(built, data));
        let own_groups = built.entity_type.definition.node_groups.as_slice().iter().filter(|group| !group.is_empty());
        for group in own_groups.map(StringName::from).chain(context.settings.node_groups.iter().cloned()) {
            node.add_to_group(&group);
        }
        if built.entity_type.definition.plain_root_class.is_none() || node.has_signal(name!(c"rebuild_requested")) {
            let (level, id) = (Rc::downgrade(level), built.id);
            let rebuild = Callable::from_fn("rebuild_entity", move |_| {
                if let Some(level) = level.upgrade() {
                    level.request_rebuild(id);
                }
            });
            node.connect_to(name!(c"rebuild_requested"), &rebuild);
        }
        Some(new)
    }

    /// This is where the node's script first hears of its entity. What is wrong with the keys goes to `warnings`.
    pub fn give_entity(&self, warnings: &mut Warnings) {
        let host = &self.host;
        host.key_warnings.replace(Some(Vec::new()));
        let map_3d = host.map_3d.borrow().as_ref().and_then(alive);
        host.hook(name!(c"set_map_3d"), &[map_3d.to_variant()]);
        if self.level.context.is_shown() {
            host.set_entity(Some(self.built.entity.clone()));
        }
        for complaint in host.key_warnings.take().into_iter().flatten() {
            warnings.push(complaint);
        }
    }

    /// Its brushes have the look already. This is for its decal, and for the meshes of its scene or its script.
    fn give_look(&self) {
        if self.host.style.get().look.is_plain() && !self.built.entity_type.definition.is_decal {
            return;
        }
        self.level.looks.update(&self.host);
        // A level that is built outside the tree runs each `_ready` later.
        if let Some(mut node) = self.host.node().filter(|node| !node.is_node_ready()) {
            let (level, host) = (Rc::downgrade(self.level), Rc::downgrade(&self.host));
            let update = Callable::from_fn("update_look", move |_| {
                if let Some((level, host)) = level.upgrade().zip(host.upgrade()) {
                    level.looks.update(&host);
                }
            });
            node.connect_to(name!(c"ready"), &update);
        }
    }

    /// A node that its script has given a parent keeps that.
    pub fn add_to(&self, parent: Gd<Node>) {
        let Some(node) = self.host.active_node().filter(|_| self.level.context.is_shown()) else { return };
        if let Some(mut parent) = alive(&parent).filter(|_| node.get_parent().is_none()) {
            parent.add_child(&node);
        }
        let entity_type = &self.built.entity_type;
        let moves = self.built.is_spawned || (entity_type.factory.is_actor && entity_type.factory.class.moves());
        if let Some(node) = self.host.node().filter(|_| moves && entity_type.definition.gi_mode < 0) {
            light_by_probes(&node);
        }
        self.give_look();
        self.host.has_spawned.set(self.level.nodes.spawn_count() != self.spawn_count);
        self.host.record_built_state();
        self.level.simulation.hold_if_stopped(&self.host);
    }
}
