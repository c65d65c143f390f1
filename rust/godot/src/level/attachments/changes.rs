//! The inputs `SetParent` and `ClearParent`.
//!
//! An entity that they reach is put under a holder of its own, a node that the parent moves. The holder takes up the
//! difference, so the entity stays where it is, and its own transform stays as its script expects.

use godot::classes::RemoteTransform3D;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use hammerite_edit::EntityId;

use super::{Attachments, MAX_DEPTH};
use crate::engine::convert::{active, alive};
use crate::engine::frames::is_in_physics_callback;
use crate::level::BuiltEntity;

pub(super) struct Change {
    pub parent: Option<EntityId>,
    /// The node that the map puts the entity under.
    pub home: Gd<Node>,
    holder: Gd<Node3D>,
    /// The holder's transform as seen from the parent.
    offset: Transform3D,
    /// It is under the parent's node, and moves the holder.
    remote: Option<Gd<RemoteTransform3D>>,
}

impl Change {
    /// Leaves the holder where it is.
    fn release(&mut self) {
        self.parent = None;
        if let Some(mut remote) = self.remote.take().as_ref().and_then(alive) {
            remote.set_remote_node(&NodePath::default());
            remote.queue_free();
        }
    }
}

/// Godot lets no body leave the tree during a physics callback.
fn put_under(mut node: Gd<Node>, parent: &Gd<Node>) {
    match node.get_parent() {
        Some(present) if present == *parent => {}
        Some(present) if is_in_physics_callback(&present) => {
            node.call_deferred("reparent", &[parent.to_variant(), false.to_variant()]);
        }
        Some(_) => node.reparent_ex(parent).keep_global_transform(false).done(),
        None => {}
    }
}

impl Attachments {
    /// The node's transform in the level's space. The level need not be in the tree.
    fn transform_of(&self, node: Gd<Node>) -> Transform3D {
        let root = self.nodes.context.root().map(Gd::upcast::<Node>);
        let ancestors = std::iter::successors(Some(node), |node| node.get_parent());
        let spatial =
            ancestors.take_while(|it| Some(it) != root.as_ref()).filter_map(|it| it.try_cast::<Node3D>().ok());
        spatial.fold(Transform3D::IDENTITY, |inner, node| node.get_transform() * inner)
    }

    fn node_of(&self, entity: EntityId) -> Option<Gd<Node3D>> {
        self.nodes.host(entity)?.active_node_3d()
    }

    fn can_attach(&self, child: EntityId, parent: Option<EntityId>) -> bool {
        let ancestors: Vec<_> = std::iter::successors(parent, |&id| self.parent_of(id)).take(MAX_DEPTH).collect();
        ancestors.len() < MAX_DEPTH && !ancestors.contains(&child)
    }

    /// Makes `node` move with `parent` from where both are now, or with nothing.
    pub fn set_parent(&self, node: &Gd<Node>, parent: Option<&Gd<Node>>) -> Result<(), String> {
        let child = self.nodes.of_node(node).ok_or("only an entity has a parent")?;
        if parent.is_none() && self.parent_of(child.id).is_none() {
            return Ok(());
        }
        let parent_space = parent.map(|parent| self.transform_of(parent.clone())).unwrap_or_default();
        if parent_space.basis.determinant() == 0.0 {
            return Err("the parent has no size".to_owned());
        }
        let space = node.get_parent().map(|holder| self.transform_of(holder)).unwrap_or_default();
        self.attach(&child, parent, parent_space.affine_inverse() * space)
    }

    /// `offset` is the space of the child's own transform, as seen from the parent or else from the level.
    pub fn attach(&self, child: &BuiltEntity, parent: Option<&Gd<Node>>, offset: Transform3D) -> Result<(), String> {
        let entity_of = |node| self.nodes.of_node(node).map(|it| it.id).filter(|&id| self.node_of(id).is_some());
        let parent = parent.map(|node| entity_of(node).ok_or("only an entity can be a parent")).transpose()?;
        let (Some(node), Some(mut root)) = (self.node_of(child.id), self.nodes.context.root()) else { return Ok(()) };
        let home = node.get_parent().filter(|home| self.nodes.is_own_parent(home));
        let home = home.filter(|_| !child.entity_type.factory.class.has_velocity());
        let home = home.ok_or("physics or the game moves the entity, so it has no parent")?;
        if !self.can_attach(child.id, parent) {
            return Err(format!("the parents would form a circle, or a chain of over {MAX_DEPTH}"));
        }
        let known = self.changes.borrow_mut().remove(&child.id);
        let mut change = known.filter(|change| change.holder.is_instance_valid()).unwrap_or_else(|| {
            let mut holder = Node3D::new_alloc();
            holder.set_name(&format!("{}_holder", node.get_name()));
            root.add_child(&holder);
            self.nodes.holders.borrow_mut().insert(holder.instance_id());
            Change { parent, home, holder, offset, remote: None }
        });
        change.release();
        (change.parent, change.offset) = (parent, offset);
        let Some(mut holder) = alive(&change.holder) else { return Ok(()) };
        match parent.and_then(|parent| self.node_of(parent)) {
            Some(mut parent) => {
                holder.set_transform(self.transform_of(parent.clone().upcast()) * offset);
                let mut remote = RemoteTransform3D::new_alloc();
                remote.set_transform(offset);
                parent.add_child_ex(&remote).internal(InternalMode::BACK).done();
                if let Some(mut remote) = alive(&remote).filter(|_| holder.is_instance_valid()) {
                    let path = remote.get_path_to(&holder);
                    remote.set_remote_node(&path);
                }
                change.remote = Some(remote);
            }
            None => holder.set_transform(offset),
        }
        self.changes.borrow_mut().insert(child.id, change);
        if let Some((node, holder)) = alive(&node).zip(alive(&holder)) {
            put_under(node.upcast(), &holder.upcast());
        }
        Ok(())
    }

    /// The arguments with which [`Self::attach`] would make the entity as it is. `None` if no input has changed it.
    pub fn change_of(&self, child: EntityId) -> Option<(Option<Gd<Node>>, Transform3D)> {
        let changes = self.changes.borrow();
        let change = changes.get(&child)?;
        Some(match change.parent.and_then(|parent| self.node_of(parent)) {
            Some(parent) => (Some(parent.upcast()), change.offset),
            None => (None, alive(&change.holder)?.get_transform()),
        })
    }

    /// Detaches the entity from its parent, so that it forms no circle while others get theirs.
    pub fn release(&self, child: &BuiltEntity) {
        if let Some(node) = self.node_of(child.id) {
            _ = self.set_parent(&node.upcast(), None);
        }
    }

    /// Gives the entity the parent that the map gives it.
    pub fn undo_change(&self, child: EntityId) {
        let parent = self.parents.borrow().get(&child).copied();
        if self.changes.borrow().contains_key(&child) && self.can_attach(child, parent) {
            self.remove_change(child);
        }
    }

    fn remove_change(&self, child: EntityId) {
        let Some(mut change) = self.changes.borrow_mut().remove(&child) else { return };
        change.release();
        let home = active(&change.home).or_else(|| self.nodes.context.root().map(Gd::upcast));
        if let Some((node, home)) = self.node_of(child).zip(home) {
            put_under(node.upcast(), &home);
        }
        self.nodes.holders.borrow_mut().remove(&change.holder.instance_id_unchecked());
        if let Some(mut holder) = alive(&change.holder) {
            holder.queue_free();
        }
    }

    fn changed_entities(&self) -> Vec<EntityId> {
        self.changes.borrow().keys().copied().collect()
    }

    pub fn reset(&self) {
        for child in self.changed_entities() {
            self.remove_change(child);
        }
    }

    /// Follows an update, which may have given a child or a parent a new node, or have removed it.
    pub(super) fn renew_changes(&self) {
        for id in self.changed_entities() {
            let renewed = self.nodes.get(id).filter(|_| self.node_of(id).is_some()).zip(self.change_of(id));
            if renewed.is_none_or(|(child, (parent, offset))| self.attach(&child, parent.as_ref(), offset).is_err()) {
                self.remove_change(id);
            }
        }
    }
}
