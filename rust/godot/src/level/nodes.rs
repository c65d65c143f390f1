//! The entities and groups that a level holds, with their nodes.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_map::{Entity, Group, GroupId};
use hammerite_state::identity::Identity;
use hammerite_world::plan::SortKey;
use hammerite_world::{Drawing, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::LevelContext;
use super::body_nodes::move_child;
use super::node_names::{NodeNames, rename_all};
use super::retire::retire;
use crate::document::HammeriteEntity;
use crate::document::handles::{self, Link};
use crate::engine::convert::{self, alive};

use crate::entity::{GizmoPass, HammeriteGizmoBuffer, Host, NAME_KEY, ResolvedType};

/// The first part of a spawned entity's sort key.
const SPAWNED_ORDER: u64 = u64::MAX;

/// One entity that is part of the level.
pub struct BuiltEntity {
    pub id: EntityId,
    pub entity: Gd<HammeriteEntity>,
    /// Binding the handle costs a system call, and asking its link does not.
    link: Arc<Link<EntityId>>,
    pub entity_type: Rc<ResolvedType>,
    pub role: Role,
    /// Whether the running game has made it. It is then no part of the map, nor of its baked light.
    pub is_spawned: bool,
    /// `None` for an entity that is part of the world, or whose node is yet to be made.
    pub(super) host: RefCell<Option<Rc<Host>>>,
    /// What a saved game knows an entity of the map by. A game's own edits are not saved, so they do not change it.
    pub(super) identity: OnceCell<Identity>,
    sort_key: Cell<SortKey>,
    /// The text that its node is named after, and the name. That stays taken even once the game has freed the node.
    name: RefCell<(String, String)>,
}

impl BuiltEntity {
    pub(super) fn new(
        id: EntityId,
        entity: Gd<HammeriteEntity>,
        entity_type: Rc<ResolvedType>,
        role: Role,
        is_spawned: bool,
    ) -> Rc<Self> {
        let (host, identity, sort_key, name) = Default::default();
        let link = handles::link_of(&entity);
        Rc::new(Self { id, entity, link, entity_type, role, is_spawned, host, identity, sort_key, name })
    }

    pub fn host(&self) -> Option<Rc<Host>> {
        self.host.borrow().clone()
    }

    /// Its host, unless the node is freed or about to be.
    pub fn living_host(&self) -> Option<Rc<Host>> {
        self.host().filter(|host| host.active_node().is_some())
    }

    /// The entity as it is now.
    pub fn data(&self) -> Arc<Entity> {
        self.link.data()
    }
}

pub struct Nodes {
    pub(super) context: Rc<LevelContext>,
    /// In the map's order, with what each instance places in the place of that instance.
    in_order: RefCell<BTreeMap<SortKey, Rc<BuiltEntity>>>,
    by_id: RefCell<FxHashMap<EntityId, Rc<BuiltEntity>>>,
    group_nodes: RefCell<HashMap<GroupId, Gd<Node3D>>>,
    /// The node that holds the children of each entity that a `parentname` names.
    pub(super) carriers: RefCell<FxHashMap<EntityId, Gd<Node3D>>>,
    /// The nodes that each hold one entity to which an input has given another parent.
    pub(super) holders: RefCell<FxHashSet<InstanceId>>,
    names: RefCell<NodeNames>,
    version: Cell<u64>,
    standing_spawns: Cell<u64>,
    spawn_count: Cell<usize>,
    editor_active: Cell<bool>,
}

impl Nodes {
    pub(super) fn new(context: Rc<LevelContext>, editor_active: bool) -> Self {
        let (in_order, by_id, group_nodes, names, version, standing_spawns, spawn_count) = Default::default();
        Self {
            context,
            in_order,
            by_id,
            group_nodes,
            carriers: RefCell::default(),
            holders: RefCell::default(),
            names,
            version,
            standing_spawns,
            spawn_count,
            editor_active: Cell::new(editor_active),
        }
    }

    /// Grows whenever nodes are made, freed, renamed or reset, so that what was worked out from them can be worked out again.
    pub fn version(&self) -> u64 {
        self.version.get()
    }

    pub(super) fn note_change(&self) {
        self.version.set(self.version.get() + 1);
    }

    /// Grows whenever a spawned entity comes or goes whose class does not move, and so may stand in the way.
    pub(super) fn standing_spawns(&self) -> u64 {
        self.standing_spawns.get()
    }

    /// Sets a key of a running entity until a reset. The entity is then found by a name that this gives it.
    pub(super) fn override_value(&self, host: &Host, key: &StringName, value: &Variant) {
        host.override_value(key, value);
        if *key == NAME_KEY {
            self.note_change();
        }
    }

    /// A game may spawn something in every frame, so a spawned entity changes the version only if it has a name.
    pub(super) fn note_change_of(&self, entity: &BuiltEntity) {
        if entity.is_spawned && !entity.entity_type.factory.class.moves() {
            self.standing_spawns.set(self.standing_spawns() + 1);
        }
        if !entity.is_spawned || entity.entity_type.defaults.text(&entity.data(), "targetname").is_some() {
            self.note_change();
        }
    }

    /// The entities of the map that the skill or the game mode has left out.
    pub fn left_out(&self) -> Vec<(EntityId, Arc<Entity>)> {
        let (ids, store) = (self.context.left_out.borrow(), &self.context.store);
        ids.iter().filter_map(|&id| Some((id, store.document().entity(id)?.clone()))).collect()
    }

    /// Those of the map in its order, and then the spawned ones in theirs.
    pub fn entities(&self) -> Vec<Rc<BuiltEntity>> {
        self.in_order.borrow().values().cloned().collect()
    }

    pub fn map_entities(&self) -> Vec<Rc<BuiltEntity>> {
        self.in_order.borrow().range(..(SPAWNED_ORDER, 0)).map(|(_, entity)| entity.clone()).collect()
    }

    pub fn spawned_entities(&self) -> Vec<Rc<BuiltEntity>> {
        self.in_order.borrow().range((SPAWNED_ORDER, 0)..).map(|(_, entity)| entity.clone()).collect()
    }

    pub fn get(&self, id: EntityId) -> Option<Rc<BuiltEntity>> {
        self.by_id.borrow().get(&id).cloned()
    }

    /// The entity whose node this is.
    pub fn of_node(&self, node: &Gd<Node>) -> Option<Rc<BuiltEntity>> {
        let host = Host::of(&alive(node)?)?;
        self.get(host.built_id()?).filter(|entity| entity.host().is_some_and(|own| Rc::ptr_eq(&own, &host)))
    }

    /// The nodes that have not been freed, in the map's order. Each is checked as its turn comes.
    pub fn hosts(&self) -> impl Iterator<Item = Rc<Host>> {
        let hosts = self.entities().into_iter().filter_map(|entity| entity.host());
        hosts.take_while(|_| self.context.is_shown()).filter(|host| host.active_node().is_some())
    }

    pub fn host(&self, id: EntityId) -> Option<Rc<Host>> {
        self.get(id)?.host()
    }

    pub fn host_of(&self, entity: &Gd<HammeriteEntity>) -> Option<Rc<Host>> {
        self.host(handles::id_in(&self.context.store, entity)?)
    }

    pub fn is_left_out(&self, entity: &Gd<HammeriteEntity>) -> bool {
        handles::id_in(&self.context.store, entity).is_some_and(|id| self.context.left_out.borrow().contains(&id))
    }

    pub(super) fn world(&self) -> Option<Rc<Host>> {
        self.in_order.borrow().values().next()?.host()
    }

    pub(super) fn world_drawing(&self) -> Option<Arc<Drawing>> {
        Some(self.world()?.with_body(|body| body.drawing.clone())??.0)
    }

    /// The leak that the last search found, in the map's space.
    pub fn leak(&self) -> PackedVector3Array {
        let drawing = self.world_drawing();
        convert::vectors(drawing.iter().flat_map(|it| it.leak()).map(|&point| self.context.space.position(point)))
    }

    pub fn group_node(&self, id: GroupId) -> Option<Gd<Node3D>> {
        self.group_nodes.borrow().get(&id).and_then(alive)
    }

    /// Whether the level itself puts entities under `node`.
    pub fn is_own_parent(&self, node: &Gd<Node>) -> bool {
        let is_it = |other: &Gd<Node3D>| other.instance_id_unchecked() == node.instance_id_unchecked();
        self.context.root().as_ref().is_some_and(is_it)
            || self.holders.borrow().contains(&node.instance_id_unchecked())
            || self.carriers.borrow().values().any(is_it)
            || self.group_nodes.borrow().values().any(is_it)
    }

    /// The nodes of the groups, the carriers, the holders and the entities.
    pub fn all(&self) -> Vec<Gd<Node>> {
        let (groups, carriers) = (self.group_nodes.borrow(), self.carriers.borrow());
        let groups: Vec<_> = groups.values().chain(carriers.values()).filter_map(alive).map(Gd::upcast).collect();
        let holders: Vec<_> =
            self.holders.borrow().iter().filter_map(|&id| Gd::try_from_instance_id(id).ok()).collect();
        groups
            .into_iter()
            .chain(holders)
            .chain(self.entities().iter().filter_map(|entity| entity.host()?.node()))
            .collect()
    }

    pub(super) fn take_all(&self) -> Vec<Gd<Node>> {
        let all = self.all();
        drop((self.in_order.take(), self.by_id.take(), self.group_nodes.take()));
        self.note_change();
        all
    }

    /// Adds the entity, or moves it to another place in the order.
    pub(super) fn put(&self, entity: &Rc<BuiltEntity>, sort_key: SortKey) {
        let is_known = self.by_id.borrow_mut().insert(entity.id, entity.clone()).is_some();
        let former_key = entity.sort_key.replace(sort_key);
        if is_known && former_key == sort_key {
            return;
        }
        let mut in_order = self.in_order.borrow_mut();
        if is_known {
            in_order.remove(&former_key);
        }
        in_order.insert(sort_key, entity.clone());
        self.note_change_of(entity);
    }

    pub(super) fn put_spawned(&self, entity: &Rc<BuiltEntity>) {
        self.put(entity, (SPAWNED_ORDER, self.spawn_count.replace(self.spawn_count() + 1)));
    }

    /// How many entities have ever been spawned.
    pub(super) fn spawn_count(&self) -> usize {
        self.spawn_count.get()
    }

    /// Takes the entity out of the lists. Its nodes stay until they are given to [`Self::free`].
    pub(super) fn take(&self, id: EntityId) -> Option<Rc<BuiltEntity>> {
        let entity = self.by_id.borrow_mut().remove(&id)?;
        self.in_order.borrow_mut().remove(&entity.sort_key.get());
        self.note_change_of(&entity);
        Some(entity)
    }

    pub(super) fn free(&self, entity: &BuiltEntity) {
        let Some(host) = entity.host() else { return };
        self.names.borrow_mut().release(&entity.name.take().1);
        let Some(node) = host.node() else { return };
        // The world's meshes and shapes may be under the nodes of groups.
        let body_nodes = host.with_body(|body| body.parts().filter_map(|part| alive(&part.node)).collect::<Vec<_>>());
        let elsewhere: Vec<_> = body_nodes.into_iter().flatten().filter(|part| !node.is_ancestor_of(part)).collect();
        elsewhere.iter().for_each(retire);
        retire(&node);
    }

    /// The text that the entity's node is to be named after.
    fn name_text<'a>(&self, entity: &'a BuiltEntity, data: &'a Entity) -> &'a str {
        let own_key = entity.entity_type.definition.node_name_key.to_string();
        let key = if own_key.is_empty() { &self.context.settings.node_name_key } else { &own_key };
        let texts = [entity.entity_type.defaults.text(data, key).unwrap_or_default().trim(), data.classname()];
        texts.into_iter().find(|text| !text.is_empty()).unwrap_or("entity")
    }

    /// Returns a name for the entity's node that no other node has.
    pub(super) fn take_name(&self, entity: &BuiltEntity, data: &Entity) -> String {
        let text = self.name_text(entity, data);
        let name = self.names.borrow_mut().take(text);
        entity.name.replace((text.to_owned(), name.clone()));
        name
    }

    /// Whether the entity has a node that is named after another text than a full build would use.
    pub(super) fn is_misnamed(&self, entity: &BuiltEntity, data: &Entity) -> bool {
        entity.host().is_some() && entity.name.borrow().0 != self.name_text(entity, data)
    }

    /// Gives the nodes the names that a full build would.
    pub(super) fn rename(&self) {
        let with_nodes: Vec<_> = self.entities().into_iter().filter(|entity| entity.host().is_some()).collect();
        for entity in &with_nodes {
            self.names.borrow_mut().release(&entity.name.borrow().1);
        }
        self.names.borrow_mut().restart_numbers();
        let mut renamed = Vec::new();
        for entity in with_nodes {
            let former = entity.name.borrow().1.clone();
            let name = self.take_name(&entity, &entity.data());
            if name != former {
                renamed.extend(entity.host().and_then(|host| host.active_node()).map(|node| (node, name)));
            }
        }
        if !renamed.is_empty() {
            self.note_change();
        }
        rename_all(&renamed);
    }

    /// Gives each group a node under its parent's. What a group that is gone held is about to be made again.
    pub(super) fn arrange_groups(&self, groups: &[Group]) {
        let mut former = self.group_nodes.take();
        for group in groups {
            let mut node = former.remove(&group.id).as_ref().and_then(alive).unwrap_or_else(Node3D::new_alloc);
            self.names.borrow_mut().release(&node.get_name().to_string());
            let kind = format!("{:?}", group.kind).to_lowercase();
            let name = self.names.borrow_mut().take(&format!("{kind}_{}_{}", group.id, group.name));
            node.set_name(&name);
            self.group_nodes.borrow_mut().insert(group.id, node);
        }
        // All leave their old parents first, so that no parent is ever put under its own child.
        let mut moves = Vec::new();
        for group in groups {
            let parent = group.state.group.and_then(|id| self.group_node(id)).or_else(|| self.context.root());
            let (Some(node), Some(parent)) = (self.group_node(group.id), parent) else { continue };
            match node.get_parent() {
                Some(former_parent) if former_parent.instance_id() == parent.instance_id() => continue,
                Some(mut former_parent) => former_parent.remove_child(&node),
                None => {}
            }
            moves.push((node, parent));
        }
        for (node, parent) in moves {
            if let (Some(node), Some(mut parent)) = (alive(&node), alive(&parent)) {
                parent.add_child(&node);
            }
        }
        for node in former.values() {
            retire(node);
        }
    }

    /// Moves the nodes of the groups, and those that an update has `made`, ahead of the ones that follow them in the map.
    pub(super) fn put_in_order(&self, groups: &[Group], made: &[Rc<Host>]) {
        let made: FxHashSet<_> = made.iter().map(Rc::as_ptr).collect();
        let groups = groups.iter().filter_map(|group| Some((self.group_node(group.id)?.upcast(), true)));
        let entities = self.hosts().filter_map(|host| Some((host.node()?, made.contains(&Rc::as_ptr(&host)))));
        let nodes: Vec<_> = groups.chain(entities).collect();
        let mut next_by_parent: HashMap<InstanceId, Gd<Node>> = HashMap::new();
        for (node, may_move) in nodes.iter().rev().filter_map(|(node, may_move)| Some((alive(node)?, *may_move))) {
            let Some(mut parent) = node.get_parent() else { continue };
            let next = next_by_parent.insert(parent.instance_id(), node.clone()).as_ref().and_then(alive);
            if let Some(next) = next.filter(|next| may_move && next.get_index() < node.get_index()) {
                move_child(&mut parent, &node, next.get_index());
            }
        }
    }

    pub(super) fn is_editor_active(&self) -> bool {
        self.editor_active.get()
    }

    pub(super) fn set_editor_active(&self, active: bool) {
        self.editor_active.set(active);
        self.note_change();
        // A node that is told may change it again.
        for host in self.hosts().take_while(|_| self.editor_active.get() == active) {
            host.set_editor_active(active);
        }
    }

    /// Whether the author sees the node's entity.
    pub fn is_visible(&self, host: &Host) -> bool {
        host.entity().is_some_and(|entity| !self.context.store.is_hidden(entity.bind().data().state))
    }

    pub fn draw_gizmos(&self, gizmos: &Gd<HammeriteGizmoBuffer>, picked: &[Gd<HammeriteEntity>]) {
        let (picked, pass): (FxHashSet<_>, _) = (picked.iter().map(Gd::instance_id).collect(), GizmoPass::new(gizmos));
        for host in self.hosts().filter(|host| self.is_visible(host)) {
            let is_picked = host.entity().is_some_and(|entity| picked.contains(&entity.instance_id()));
            if is_picked || !host.draws_editor_gizmos_only_when_picked() {
                pass.draw(&host, is_picked);
            }
        }
    }
}
