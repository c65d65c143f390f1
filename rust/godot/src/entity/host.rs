//! Ties a node to its entity.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use godot::classes::MeshInstance3D;
use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_map::Message;
use hammerite_world::{Context, Drawing};

use super::hooks::CachedAabb;
use super::{Body, HammeriteEntityComponent, ResolvedType};
use crate::document::HammeriteEntity;
use crate::engine::check_main_thread;
use crate::engine::connect::Connect;
use crate::engine::convert::{self, alive, text_of};
use crate::engine::script::{self, name};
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
}

/// The state behind every entity base class. It outlives a node that a script frees during a call.
pub struct Host {
    node: Gd<Node3D>,
    /// The root of the type's scene, if that does not extend an entity base class. It has the exported variables.
    pub(super) scene_root: RefCell<Option<Gd<Node>>>,
    pub(super) entity: RefCell<Option<Gd<HammeriteEntity>>>,
    /// The build sets this before `set_entity`. Otherwise `set_entity` sets it.
    pub entity_type: RefCell<Option<Rc<ResolvedType>>>,
    pub map_3d: RefCell<Option<Gd<Node3D>>>,
    pub built_by: RefCell<Option<(Weak<dyn HostLevel>, EntityId)>>,
    pub body: RefCell<Option<Body>>,
    pub components: RefCell<Vec<Gd<HammeriteEntityComponent>>>,
    /// Whether any component has variables or is initialised. Until then, no component needs to be told of a property.
    pub(super) components_need_properties: Cell<bool>,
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
}

impl Host {
    pub fn new(node: Gd<Node3D>) -> Rc<Self> {
        Rc::new(Self {
            node,
            scene_root: RefCell::default(),
            entity: RefCell::default(),
            entity_type: RefCell::default(),
            map_3d: RefCell::default(),
            built_by: RefCell::default(),
            body: RefCell::default(),
            components: RefCell::default(),
            components_need_properties: Cell::default(),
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
        })
    }

    /// Returns `None` unless `node` is of an entity base class.
    pub fn of(node: &Gd<Node>) -> Option<Rc<Self>> {
        Some(node.clone().try_dynify::<dyn HasHost>().ok()?.dyn_bind().get_host())
    }

    /// Makes a node. Returns `None` if its script freed it at once.
    pub fn make(factory: &NodeFactory) -> Option<Rc<Self>> {
        let (node, scene_root) = factory.make()?;
        let host = Self::of(&node)?;
        host.scene_root.replace(scene_root);
        Some(host)
    }

    pub fn node(&self) -> Option<Gd<Node3D>> {
        alive(&self.node)
    }

    /// The node, unless it is freed or about to be.
    pub fn active_node(&self) -> Option<Gd<Node3D>> {
        convert::active(&self.node)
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

    pub fn entity_type(&self) -> Option<Rc<ResolvedType>> {
        self.entity_type.borrow().clone()
    }

    pub fn hook(&self, method: &StringName, arguments: &[Variant]) -> Option<Variant> {
        script::hook(&self.node, method, arguments)
    }

    pub fn variable_holder(&self) -> Option<Gd<Node>> {
        self.scene_root.borrow().as_ref().map_or_else(|| self.node().map(Gd::upcast), alive)
    }

    pub(super) fn set_variable(&self, variable: &StringName, value: &Variant) {
        if let Some(holder) = self.variable_holder() {
            script::set(holder, variable, value);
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
        self.rest.set(self.node().map(|node| node.get_transform()).unwrap_or_default());
    }

    /// Finds the type of a node that no level built. That is its entity's type, unless that type has another script.
    fn own_type(&self, entity: &Gd<HammeriteEntity>) -> ResolvedType {
        let script = self.node().and_then(|node| script::script_of(&node));
        let named = HammeriteEntity::get_type(entity.clone());
        let fits =
            |entity_type: &Gd<HammeriteEntityType>| script.is_none() || entity_type.bind().entity_script == script;
        let scripted = || script.clone().filter(|s| NodeClass::of_script(s).is_some());
        match named.filter(fits).or_else(|| HammeriteEntityType::from_script(Some(scripted()?))) {
            Some(entity_type) => ResolvedType::new(&entity_type, entity.bind().store().space()),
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
        if let Some(mut node) = self.node() {
            node.emit_signal(name!(c"rebuild_requested"), &[]);
        }
    }

    pub fn components(&self) -> Vec<Gd<HammeriteEntityComponent>> {
        self.components.borrow().iter().filter_map(alive).collect()
    }

    pub fn component(&self, tag: &str) -> Option<Gd<HammeriteEntityComponent>> {
        self.components().into_iter().find(|component| component.bind().has_tag(tag))
    }

    fn add_components(self: &Rc<Self>, entity: &Gd<HammeriteEntity>) {
        let (Some(entity_type), data) = (self.entity_type(), entity.bind().data()) else { return };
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
        match (should_hide, self.was_visible.get(), self.node()) {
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

    fn preview_drag(&self) {
        let (Some(entity), Some(mut node)) = (self.entity(), self.node()) else { return };
        let preview = entity.bind().drag_preview;
        if preview == Transform3D::IDENTITY {
            return self.end_drag();
        }
        let before = self.before_drag.get().unwrap_or_else(|| node.get_transform());
        self.before_drag.set(Some(before));
        node.set_transform(preview * before);
    }

    pub(super) fn end_drag(&self) {
        if let (Some(before), Some(mut node)) = (self.before_drag.take(), self.node()) {
            node.set_transform(before);
        }
    }
}
