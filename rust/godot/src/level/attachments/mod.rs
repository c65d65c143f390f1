//! Makes an entity move with the one that its `parentname` names.
//!
//! The children of an entity are under a carrier, a node that makes the same moves as the parent. So their own
//! transforms stay in the map's space, as their scripts expect, and they outlive a new node of the parent's.

mod changes;

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::RemoteTransform3D;
use godot::prelude::*;
use hammerite_edit::EntityId;
use rustc_hash::{FxHashMap, FxHashSet};

use self::changes::Change;
use super::retire::retire;
use super::target_names::TargetNames;
use super::{BuiltEntity, Nodes};
use crate::engine::convert::active;

pub const PARENT_KEY: &str = "parentname";
const REMOTE_NAME: &str = "Children";
/// A longer chain of parents is a circle, or as good as one.
const MAX_DEPTH: usize = 32;

pub struct Attachments {
    nodes: Rc<Nodes>,
    names: Option<TargetNames>,
    /// The parent that the map gives each child.
    parents: RefCell<FxHashMap<EntityId, EntityId>>,
    /// The entities that `SetParent` or `ClearParent` has reached.
    changes: RefCell<FxHashMap<EntityId, Change>>,
}

impl Attachments {
    pub(super) fn new(nodes: Rc<Nodes>) -> Rc<Self> {
        let names = nodes.context.table().has_parents.then(|| TargetNames::new(nodes.clone()));
        Rc::new(Self { nodes, names, parents: RefCell::default(), changes: RefCell::default() })
    }

    /// `None` too if the map's game has no such key.
    pub(super) fn parent_name(&self, entity: &BuiltEntity) -> Option<String> {
        self.names.as_ref()?;
        // A comma is followed by a place on the parent's model.
        let data = entity.data();
        let name = data.properties.get(PARENT_KEY)?.split(',').next().filter(|name| !name.trim().is_empty())?;
        Some(name.to_owned())
    }

    fn named_parent(&self, entity: &BuiltEntity) -> Option<Rc<BuiltEntity>> {
        self.names.as_ref()?.entities(&self.parent_name(entity)?).into_iter().find(|parent| parent.host().is_some())
    }

    /// The entity that `child` moves with now.
    fn parent_of(&self, child: EntityId) -> Option<EntityId> {
        match self.changes.borrow().get(&child) {
            Some(change) => change.parent,
            None => self.parents.borrow().get(&child).copied(),
        }
    }

    /// Attaches each entity to its parent, and takes back those that have none any more.
    pub(super) fn update(&self) {
        self.follow_keys();
        self.renew_changes();
    }

    fn follow_keys(&self) {
        let Some(root) = self.nodes.context.root().filter(|_| self.names.is_some()) else { return };
        let (mut parents, former_parents) = (FxHashMap::default(), self.parents.take());
        for entity in self.nodes.map_entities() {
            let ancestors = std::iter::successors(self.named_parent(&entity), |parent| self.named_parent(parent));
            let ancestors: Vec<_> = ancestors.take(MAX_DEPTH).collect();
            // Physics moves such a body by itself.
            let is_free = entity.entity_type.factory.class.has_velocity();
            let parent = ancestors.first().filter(|_| ancestors.len() < MAX_DEPTH && !is_free);
            let holder = match parent.and_then(|parent| Some((parent.id, self.carrier_of(parent, &root)?))) {
                Some((parent, carrier)) => {
                    parents.insert(entity.id, parent);
                    carrier
                }
                None if former_parents.contains_key(&entity.id) => root.clone(),
                None => continue,
            };
            if let Some(change) = self.changes.borrow_mut().get_mut(&entity.id) {
                change.home = holder.upcast();
                continue;
            }
            let Some(mut node) = entity.host().and_then(|host| host.active_node()) else { continue };
            if node.get_parent().is_some_and(|it| it != holder.clone().upcast() && self.nodes.is_own_parent(&it)) {
                node.reparent_ex(&holder).keep_global_transform(false).done();
            }
        }
        let used: FxHashSet<_> = parents.values().copied().collect();
        let unused: Vec<_> = self.nodes.carriers.borrow_mut().extract_if(|id, _| !used.contains(id)).collect();
        for (_, carrier) in unused {
            retire(&carrier);
        }
        // The path from a parent to its carrier is known only once the parent has its own place in the tree.
        for parent in used.iter().filter_map(|&id| self.nodes.get(id)) {
            self.tie_carrier(&parent);
        }
        self.parents.replace(parents);
    }

    /// Makes the carrier if there is none.
    fn carrier_of(&self, parent: &BuiltEntity, root: &Gd<Node3D>) -> Option<Gd<Node3D>> {
        let known = self.nodes.carriers.borrow().get(&parent.id).and_then(active);
        known.or_else(|| {
            let node = parent.host()?.active_node_3d()?;
            let mut carrier = Node3D::new_alloc();
            carrier.set_name(&format!("{}_children", node.get_name()));
            root.clone().add_child(&carrier);
            self.nodes.carriers.borrow_mut().insert(parent.id, carrier.clone());
            Some(carrier)
        })
    }

    /// Has the parent's present node move its carrier.
    fn tie_carrier(&self, parent: &BuiltEntity) {
        let (Some(host), Some(carrier)) =
            (parent.host(), self.nodes.carriers.borrow().get(&parent.id).and_then(active))
        else {
            return;
        };
        let Some(mut node) = host.active_node_3d().filter(|node| node.get_parent().is_some()) else { return };
        let mut remote = node.try_get_node_as::<RemoteTransform3D>(REMOTE_NAME).unwrap_or_else(|| {
            let mut remote = RemoteTransform3D::new_alloc();
            remote.set_name(REMOTE_NAME);
            node.add_child(&remote);
            remote
        });
        // A door that starts open is not where it is drawn, and its children are drawn beside it.
        let drawn = host.with_body(|body| Transform3D::new(Basis::IDENTITY, body.pivot()));
        let drawn = drawn.filter(|_| !parent.entity_type.definition.turns).unwrap_or(host.rest_transform());
        if drawn.basis.determinant() != 0.0 {
            remote.set_transform(drawn.affine_inverse());
        }
        let path = remote.get_path_to(&carrier);
        remote.set_remote_node(&path);
    }

    /// Frees the entities that are attached to `node`, and those that are attached to them.
    pub fn kill_children(&self, node: &Gd<Node>) {
        let mut by_parent = FxHashMap::<_, Vec<_>>::default();
        for &child in self.parents.borrow().keys().chain(self.changes.borrow().keys()) {
            by_parent.entry(self.parent_of(child)).or_default().push(child);
        }
        let mut parents = Vec::from_iter(self.nodes.of_node(node).map(|entity| entity.id));
        while let Some(parent) = parents.pop() {
            let children = by_parent.remove(&Some(parent)).unwrap_or_default();
            for mut node in children.iter().filter_map(|&id| self.nodes.get(id)?.host()?.active_node()) {
                node.queue_free();
            }
            parents.extend(children);
        }
    }
}
