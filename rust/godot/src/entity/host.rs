//! Ties a node to its entity.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use godot::classes::MeshInstance3D;
use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_map::{Entity, Message};
use hammerite_rules::Translation;
use hammerite_world::{Context, Drawing};
use rustc_hash::FxHashMap;

use super::hooks::CachedAabb;
use super::style::RestyledNode;
use super::{Body, BuiltState, HammeriteEntityComponent, Pause, ResolvedType};
use crate::document::HammeriteEntity;
use crate::document::handles::{self, Link};
use crate::engine::check_main_thread;
use crate::engine::connect::Connect;
use crate::engine::convert::{self, alive, text_of};
use crate::engine::script::{self, name};
use crate::materials::Style;
use crate::settings::BodyOptions;
use crate::types::{self, COMPONENTS_KEY, Component, HammeriteEntityType, NodeClass, NodeFactory};

/// Every entity base class implements this.
pub trait HasHost {
    fn get_host(&self) -> Rc<Host>;
}

/// What a node needs of the level that built it.
pub trait HostLevel {
    /// Returns a node outside the tree, with the walls of every chunk in one mesh.
    fn joined_mesh(&self, drawing: &Drawing, context: &Context, options: &BodyOptions) -> Option<Gd<MeshInstance3D>>;

    /// Scales the baked light that an entity gave.
    fn modulate_light(&self, entity: EntityId, modulation: f64);

    /// Reads the keys of the entity's look and of its decal again.
    fn update_look(&self, host: &Host);

    /// Gives the entity's brushes the materials of another style.
    fn restyle(&self, host: &Host, style: Style);

    /// Has the next update give the entity a new node.
    fn request_rebuild(&self, entity: EntityId);
}

thread_local! {
    /// The hosts of the scene roots that extend no entity base class, and of each other node that has been asked for its
    /// host. Asking the node itself takes ten times as long.
    static OF_NODES: RefCell<FxHashMap<InstanceId, Weak<Host>>> = RefCell::default();
}

/// The state behind every entity's node. It outlives a node that a script frees during a call.
pub struct Host {
    node: Gd<Node>,
    /// The same node, if it is 3D. A cast asks the engine each time.
    node_3d: Option<Gd<Node3D>>,
    pub(super) entity: RefCell<Option<Gd<HammeriteEntity>>>,
    /// Binding the entity's handle costs a system call, and asking its link does not.
    entity_link: RefCell<Option<Arc<Link<EntityId>>>>,
    /// The build sets this before `set_entity`. Otherwise `set_entity` sets it.
    pub entity_type: RefCell<Option<Rc<ResolvedType>>>,
    pub map_3d: RefCell<Option<Gd<Node3D>>>,
    pub built_by: RefCell<Option<(Weak<dyn HostLevel>, EntityId)>>,
    pub body: RefCell<Option<Body>>,
    pub style: Cell<Style>,
    pub(super) restyled: RefCell<Vec<RestyledNode>>,
    pub components: RefCell<Vec<Gd<HammeriteEntityComponent>>>,
    /// Whether any component has variables or is initialised. Until then, no component needs to be told of a property.
    pub(super) components_need_properties: Cell<bool>,
    /// The keys that the rules of the map's game put in place of the entity's.
    pub(super) translation: RefCell<Translation>,
    /// The values that components and inputs have set. They last until a reset.
    pub(super) overrides: RefCell<Vec<(String, Variant)>>,
    /// The connections to the entity's signals, from the latest `set_entity`.
    links: RefCell<Vec<(&'static StringName, Callable)>>,
    /// While this is `Some`, it collects the warnings about the entity's keys for the build. Otherwise they are logged.
    pub key_warnings: RefCell<Option<Vec<Message>>>,
    pub(super) editor_active: Cell<bool>,
    pub is_running: Cell<bool>,
    /// The cached result of `_draws_editor_gizmos_only_when_picked`.
    pub(super) only_when_picked: Cell<Option<bool>>,
    pub(super) cached_aabb: Cell<Option<CachedAabb>>,
    /// While the mapper has hidden the entity, whether its node was visible before.
    was_visible: Cell<Option<bool>>,
    before_drag: Cell<Option<Transform3D>>,
    /// The transform that the map gives the node, which a reset restores.
    pub(super) rest: Cell<Transform3D>,
    pub pause: Pause,
    /// It is shared, as a script that is asked for its state may come back here.
    pub(super) built_state: RefCell<Option<Rc<BuiltState>>>,
    /// Whether it has spawned entities as it was built or started. Only a new node would do that again.
    pub has_spawned: Cell<bool>,
    /// Set by each input and property that the node gets, and cleared by whoever sends its state to clients.
    pub has_news: Cell<bool>,
}

impl Drop for Host {
    fn drop(&mut self) {
        _ = OF_NODES.try_with(|hosts| hosts.borrow_mut().remove(&self.node.instance_id_unchecked()));
    }
}

impl Host {
    pub fn new(node: Gd<Node3D>) -> Rc<Self> {
        Self::with_nodes(node.clone().upcast(), Some(node))
    }

    fn with_nodes(node: Gd<Node>, node_3d: Option<Gd<Node3D>>) -> Rc<Self> {
        Rc::new(Self {
            node,
            node_3d,

            entity: RefCell::default(),
            entity_link: RefCell::default(),
            entity_type: RefCell::default(),
            map_3d: RefCell::default(),
            built_by: RefCell::default(),
            body: RefCell::default(),
            style: Cell::default(),
            restyled: RefCell::default(),
            components: RefCell::default(),
            components_need_properties: Cell::default(),
            translation: RefCell::default(),
            overrides: RefCell::default(),
            links: RefCell::default(),
            key_warnings: RefCell::default(),
            editor_active: Cell::default(),
            is_running: Cell::default(),
            only_when_picked: Cell::default(),
            cached_aabb: Cell::default(),
            was_visible: Cell::default(),
            before_drag: Cell::default(),
            rest: Cell::default(),
            pause: Pause::default(),
            built_state: RefCell::default(),
            has_spawned: Cell::default(),
            has_news: Cell::default(),
        })
    }

    /// Returns `None` unless `node` is of an entity base class, or is the root of an entity's scene.
    pub fn of(node: &Gd<Node>) -> Option<Rc<Self>> {
        Self::listed_for(node.instance_id_unchecked()).or_else(|| {
            let host = node.clone().try_dynify::<dyn HasHost>().ok()?.dyn_bind().get_host();
            Some(host.listed())
        })
    }

    pub fn listed_for(node: InstanceId) -> Option<Rc<Self>> {
        OF_NODES.with_borrow(|hosts| hosts.get(&node)?.upgrade())
    }

    fn listed(self: Rc<Self>) -> Rc<Self> {
        OF_NODES.with_borrow_mut(|hosts| hosts.insert(self.node.instance_id_unchecked(), Rc::downgrade(&self)));
        self
    }

    /// Makes a node. Returns `None` if its script freed it at once.
    pub fn make(factory: &NodeFactory) -> Option<Rc<Self>> {
        let node = factory.make()?;
        Self::of(&node).or_else(|| Some(Self::with_nodes(node.clone(), node.clone().try_cast().ok()).listed()))
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        alive(&self.node)
    }

    /// It stays the same when the node has been freed.
    pub fn node_id(&self) -> InstanceId {
        self.node.instance_id_unchecked()
    }

    /// The node, unless it is freed or about to be.
    pub fn active_node(&self) -> Option<Gd<Node>> {
        convert::active(&self.node)
    }

    /// `None` too for the root of a scene that is not 3D.
    pub fn node_3d(&self) -> Option<Gd<Node3D>> {
        alive(self.node_3d.as_ref()?)
    }

    pub fn active_node_3d(&self) -> Option<Gd<Node3D>> {
        convert::active(self.node_3d.as_ref()?)
    }

    /// It is empty for a node that no level has made.
    pub fn built_state(&self) -> Rc<BuiltState> {
        self.built_state.borrow().clone().unwrap_or_default()
    }

    /// Takes the node as it is now for how it was built.
    pub fn record_built_state(&self) {
        let state = BuiltState::new(self);
        self.built_state.replace(Some(state.into()));
    }

    /// See [`NodeFactory::is_actor`].
    pub fn is_actor(&self) -> bool {
        self.entity_type.borrow().as_ref().is_some_and(|it| it.factory.is_actor)
    }

    /// The transform that the map gives the node.
    pub fn rest_transform(&self) -> Transform3D {
        self.rest.get()
    }

    /// The level that built the node, and the id of its entity there. It is `None` on any thread but the main one.
    pub(super) fn level(&self) -> Option<(Rc<dyn HostLevel>, EntityId)> {
        if !check_main_thread() {
            return None;
        }
        let (level, id) = self.built_by.borrow().clone()?;
        Some((level.upgrade()?, id))
    }

    /// The id of the node's entity in the level that built it.
    pub fn built_id(&self) -> Option<EntityId> {
        Some(self.built_by.borrow().as_ref()?.1)
    }

    pub fn entity(&self) -> Option<Gd<HammeriteEntity>> {
        self.entity.borrow().clone()
    }

    /// The entity as it is now.
    pub(super) fn data(&self) -> Option<Arc<Entity>> {
        Some(self.entity_link.borrow().as_ref()?.data())
    }

    /// Whether the entity itself has the key.
    pub(super) fn has_key(&self, key: &str) -> bool {
        self.data().is_some_and(|data| data.properties.get(key).is_some())
    }

    pub fn entity_type(&self) -> Option<Rc<ResolvedType>> {
        self.entity_type.borrow().clone()
    }

    pub fn hook(&self, method: &StringName, arguments: &[Variant]) -> Option<Variant> {
        script::hook(&self.node, method, arguments)
    }

    pub(super) fn set_variable(&self, variable: &StringName, value: &Variant) {
        if let Some(node) = self.node() {
            script::set(node, variable, value);
        }
    }

    pub(super) fn warn(&self, message: Message) {
        match &mut *self.key_warnings.borrow_mut() {
            Some(key_warnings) => key_warnings.push(message),
            None => godot_warn!("{message}"),
        }
    }

    pub fn set_entity(self: &Rc<Self>, entity: Option<Gd<HammeriteEntity>>) {
        let previous = self.entity.replace(entity.clone());
        self.entity_link.replace(entity.as_ref().map(handles::link_of));
        for (signal, callable) in self.links.take() {
            if let Some(mut previous) = previous.clone().filter(|previous| previous.is_connected(signal, &callable)) {
                previous.disconnect(signal, &callable);
            }
        }
        if let Some(entity) = &entity {
            self.follow();
            if self.entity_type().is_none() || previous.is_some_and(|previous| previous != *entity) {
                let entity_type = self.own_type(entity);
                self.entity_type.replace(Some(Rc::new(entity_type)));
            }
            self.add_components(entity);
            self.update_properties();
            self.components_need_properties.set(true);
            for component in self.components() {
                HammeriteEntityComponent::initialize(component);
            }
            self.update_visibility();
        }
        self.hook(name!(c"_set_entity"), &[entity.to_variant()]);
        self.rest.set(self.node_3d().map(|node| node.get_transform()).unwrap_or_default());
    }

    /// Finds the type of a node that no level built. That is its entity's type, unless that type has another script.
    fn own_type(&self, entity: &Gd<HammeriteEntity>) -> ResolvedType {
        let script = self.node().and_then(|node| script::script_of(&node));
        let named = HammeriteEntity::get_type(entity.clone());
        let fits =
            |entity_type: &Gd<HammeriteEntityType>| script.is_none() || entity_type.bind().entity_script == script;
        let scripted = || script.clone().filter(|s| NodeClass::of_script(s).is_some());
        match named.filter(fits).or_else(|| HammeriteEntityType::from_script(Some(scripted()?))) {
            Some(entity_type) => {
                let store = entity.bind().store();
                let rules = store.document().game_rules();
                ResolvedType::new(&entity_type, store.space(), rules)
            }
            None => ResolvedType::fallback(&entity.bind().data()),
        }
    }

    fn link(self: &Rc<Self>, signal: &'static StringName, handler: fn(&Host, &[&Variant])) {
        let is_linked = self.links.borrow().iter().any(|(linked, _)| std::ptr::eq(*linked, signal));
        let (false, Some(node), Some(mut entity)) = (is_linked, self.node(), self.entity()) else { return };
        let host = Rc::downgrade(self);
        let callable = Callable::from_linked_fn("follow_entity", &node, move |arguments| {
            if let Some(host) = host.upgrade() {
                handler(&host, arguments);
            }
        });
        entity.connect_to(signal, &callable);
        self.links.borrow_mut().push((signal, callable));
    }

    fn follow(self: &Rc<Self>) {
        self.link(name!(c"property_changed"), |host, arguments| {
            if let Some(key) = arguments.first().and_then(|key| text_of(key)) {
                host.on_key_changed(&key);
            }
        });
        self.link(name!(c"drag_previewed"), |host, _| host.preview_drag());
        self.follow_visibility();
    }

    /// Visibility matters only while an editor is open, so a game does not pay for this connection.
    pub(super) fn follow_visibility(self: &Rc<Self>) {
        if self.editor_active.get() {
            self.link(name!(c"visibility_changed"), |host, _| host.update_visibility());
        }
    }

    pub fn request_rebuild(&self) {
        match (self.node(), self.level()) {
            (Some(mut node), _) if node.has_signal(name!(c"rebuild_requested")) => {
                node.emit_signal(name!(c"rebuild_requested"), &[]);
            }
            (Some(_), Some((level, entity))) => level.request_rebuild(entity),
            _ => {}
        }
    }

    pub fn components(&self) -> Vec<Gd<HammeriteEntityComponent>> {
        self.components.borrow().iter().filter_map(alive).collect()
    }

    pub fn component(&self, tag: &str) -> Option<Gd<HammeriteEntityComponent>> {
        self.components().into_iter().find(|component| component.bind().has_tag(tag))
    }

    fn add_components(self: &Rc<Self>, entity: &Gd<HammeriteEntity>) {
        let (Some(entity_type), Some(data)) = (self.entity_type(), self.data()) else { return };
        let tags = entity_type.defaults.text(&data, COMPONENTS_KEY).unwrap_or_default();
        let tags = tags.split(|c: char| c.is_whitespace() || c == ',' || c == ';').filter(|tag| !tag.is_empty());
        let extra: Vec<(String, Option<Arc<Component>>)> =
            tags.map(|tag| (tag.to_owned(), types::component(tag))).collect();
        for (tag, definition) in
            entity_type.components.iter().chain(&extra).filter(|(tag, _)| self.component(tag).is_none())
        {
            match definition {
                None => self.warn(data.message(data.line, format!("no component has the tag {}", Message::quote(tag)))),
                Some(definition) => HammeriteEntityComponent::attach(definition, self, entity),
            }
        }
    }

    /// Hides the node in an editor if the mapper has hidden its entity. Otherwise `visible` is left to the script.
    pub fn update_visibility(&self) {
        let is_hidden = |entity: Gd<HammeriteEntity>| {
            let entity = entity.bind();
            entity.store().is_hidden(entity.data().state)
        };
        let should_hide = self.editor_active.get() && self.entity().is_some_and(is_hidden);
        match (should_hide, self.was_visible.get(), self.node_3d()) {
            (true, None, Some(mut node)) => {
                self.was_visible.set(Some(node.is_visible()));
                node.hide();
            }
            (false, Some(was_visible), Some(mut node)) => {
                self.was_visible.set(None);
                node.set_visible(was_visible);
            }
            _ => {}
        }
    }

    /// Whether the node is visible, or would be if the mapper had not hidden it.
    pub fn is_visible_to_players(&self) -> bool {
        self.was_visible.get().unwrap_or_else(|| self.node_3d().is_none_or(|node| node.is_visible()))
    }

    fn preview_drag(&self) {
        let (Some(entity), Some(mut node)) = (self.entity(), self.node_3d()) else { return };
        let preview = entity.bind().drag_preview;
        if preview == Transform3D::IDENTITY {
            return self.end_drag();
        }
        let before = self.before_drag.get().unwrap_or_else(|| node.get_transform());
        self.before_drag.set(Some(before));
        node.set_transform(preview * before);
    }

    pub(super) fn end_drag(&self) {
        if let (Some(before), Some(mut node)) = (self.before_drag.take(), self.node_3d()) {
            node.set_transform(before);
        }
    }
}
