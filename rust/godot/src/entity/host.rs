//! Ties a node to its entity.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use hammerite_map::Message;

use super::{Blueprint, Body, HammeriteEntityComponent};
use crate::connect::Connect;
use crate::convert::{self, alive, text_of};
use crate::document::{COMPONENTS_KEY, HammeriteEntity};
use crate::map_3d::HammeriteMap3D;
use crate::script::{self, name};
use crate::types::{self, Component, HammeriteEntityType};

/// The state of any of the entity bases. It outlives a node that a script frees in mid-call.
pub struct Host {
    node: Gd<Node3D>,
    /// The root of a scene that is no entity base, which has the exported variables.
    pub(super) holder: RefCell<Option<Gd<Node>>>,
    pub(super) entity: RefCell<Option<Gd<HammeriteEntity>>>,
    /// Set by the build before `set_entity`, and otherwise by it.
    pub blueprint: RefCell<Option<Rc<Blueprint>>>,
    pub map_3d: RefCell<Option<Gd<HammeriteMap3D>>>,
    pub body: RefCell<Option<Body>>,
    pub components: RefCell<Vec<Gd<HammeriteEntityComponent>>>,
    /// Whether a component has variables or is initialised. Until then, none need hear of a property.
    pub(super) has_listener: Cell<bool>,
    /// What components have set, until a reset.
    pub(super) running_values: RefCell<Vec<(String, Variant)>>,
    /// The entity's signals that it follows, from the latest `set_entity`.
    links: RefCell<Vec<(&'static StringName, Callable)>>,
    /// While `Some`, the build is gathering what was wrong with the entity's keys.
    pub complaints: RefCell<Option<Vec<Message>>>,
    pub(super) editor_active: Cell<bool>,
    pub is_running: Cell<bool>,
    /// What it last said of drawing gizmos only when picked.
    pub(super) shyness: Cell<Option<bool>>,
    pub(super) known_box: Cell<Option<super::hooks::KnownBox>>,
    /// Whether it was visible before the author hid it.
    concealed: Cell<Option<bool>>,
    before_drag: Cell<Option<Transform3D>>,
    /// Where the map has it.
    pub(super) rest: Cell<Transform3D>,
}

impl Host {
    pub(super) fn new(node: Gd<Node3D>) -> Rc<Self> {
        Rc::new(Self {
            node,
            holder: RefCell::default(),
            entity: RefCell::default(),
            blueprint: RefCell::default(),
            map_3d: RefCell::default(),
            body: RefCell::default(),
            components: RefCell::default(),
            has_listener: Cell::default(),
            running_values: RefCell::default(),
            links: RefCell::default(),
            complaints: RefCell::default(),
            editor_active: Cell::default(),
            is_running: Cell::default(),
            shyness: Cell::default(),
            known_box: Cell::default(),
            concealed: Cell::default(),
            before_drag: Cell::default(),
            rest: Cell::default(),
        })
    }

    pub fn node(&self) -> Option<Gd<Node3D>> {
        alive(&self.node)
    }

    /// The node, unless it is freed or about to be.
    pub fn standing(&self) -> Option<Gd<Node3D>> {
        convert::standing(&self.node)
    }

    /// Where the map has it.
    pub fn rest(&self) -> Transform3D {
        self.rest.get()
    }

    pub fn level(&self) -> Option<Rc<crate::level::Level>> {
        HammeriteMap3D::level(&self.map_3d.borrow().as_ref().and_then(alive)?)
    }

    pub fn entity(&self) -> Option<Gd<HammeriteEntity>> {
        self.entity.borrow().clone()
    }

    pub fn blueprint(&self) -> Option<Rc<Blueprint>> {
        self.blueprint.borrow().clone()
    }

    pub fn hook(&self, method: &StringName, arguments: &[Variant]) -> Option<Variant> {
        script::hook(&self.node, method, arguments)
    }

    pub fn variable_holder(&self) -> Option<Gd<Node>> {
        self.holder.borrow().as_ref().map_or_else(|| self.node().map(Gd::upcast), alive)
    }

    pub(super) fn set_variable(&self, variable: &StringName, value: &Variant) {
        if let Some(holder) = self.variable_holder() {
            script::set(holder, variable, value);
        }
    }

    pub(super) fn complain(&self, message: Message) {
        match &mut *self.complaints.borrow_mut() {
            Some(complaints) => complaints.push(message),
            None => godot_warn!("{message}"),
        }
    }

    pub fn set_entity(self: &Rc<Self>, entity: Option<Gd<HammeriteEntity>>) {
        let former = self.entity.replace(entity.clone());
        for (signal, callable) in self.links.take() {
            if let Some(mut former) = former.clone().filter(|former| former.is_connected(signal, &callable)) {
                former.disconnect(signal, &callable);
            }
        }
        if let Some(entity) = &entity {
            self.follow();
            if self.blueprint().is_none() || former.is_some_and(|former| former != *entity) {
                let blueprint = self.own_blueprint(entity);
                self.blueprint.replace(Some(Rc::new(blueprint)));
            }
            self.add_components(entity);
            self.update_properties();
            self.has_listener.set(true);
            self.components().into_iter().for_each(HammeriteEntityComponent::initialize);
            self.update_visibility();
        }
        self.hook(name!(c"_set_entity"), &[entity.to_variant()]);
        self.rest.set(self.node().map(|node| node.get_transform()).unwrap_or_default());
    }

    /// For a node that no map built: its entity's type, unless that is another script's.
    fn own_blueprint(&self, entity: &Gd<HammeriteEntity>) -> Blueprint {
        let script = self.node().and_then(|node| script::script_of(&node));
        let named = HammeriteEntity::get_type(entity.clone());
        let fits = |kind: &Gd<HammeriteEntityType>| script.is_none() || kind.bind().entity_script == script;
        let scripted = || script.clone().filter(|s| super::NodeClass::of_script(s).is_some());
        match named.filter(fits).or_else(|| HammeriteEntityType::from_script(Some(scripted()?))) {
            Some(kind) => Blueprint::new(&kind, entity.bind().home.space()),
            None => Blueprint::fallback(&entity.bind().data),
        }
    }

    fn link(self: &Rc<Self>, signal: &'static StringName, answer: fn(&Host, &[&Variant])) {
        let is_linked = self.links.borrow().iter().any(|(linked, _)| std::ptr::eq(*linked, signal));
        let (false, Some(node), Some(mut entity)) = (is_linked, self.node(), self.entity()) else { return };
        let host = Rc::downgrade(self);
        let callable = Callable::from_linked_fn("follow_entity", &node, move |arguments| {
            if let Some(host) = host.upgrade() {
                answer(&host, arguments);
            }
        });
        entity.connect_to(signal, &callable);
        self.links.borrow_mut().push((signal, callable));
    }

    fn follow(self: &Rc<Self>) {
        self.link(name!(c"property_changed"), |host, arguments| {
            arguments.first().and_then(|key| text_of(key)).into_iter().for_each(|key| host.follow_key(&key));
        });
        self.link(name!(c"drag_previewed"), |host, _| host.preview_drag());
        self.follow_visibility();
    }

    /// Only an author is shown what is hidden, so a game does not pay for this connection.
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
        let (Some(blueprint), data) = (self.blueprint(), entity.bind().data.clone()) else { return };
        let tags = blueprint.defaults.text(&data, COMPONENTS_KEY).unwrap_or_default();
        let tags = tags.split(|c: char| c.is_whitespace() || c == ',' || c == ';').filter(|tag| !tag.is_empty());
        let extra: Vec<(String, Option<Arc<Component>>)> =
            tags.map(|tag| (tag.to_owned(), types::component(tag))).collect();
        for (tag, definition) in
            blueprint.components.iter().chain(&extra).filter(|(tag, _)| self.component(tag).is_none())
        {
            match definition {
                None => {
                    self.complain(data.message(data.line, format!("no component has the tag {}", Message::quote(tag))))
                }
                Some(definition) => HammeriteEntityComponent::attach(definition, self, entity),
            }
        }
    }

    /// Hides the node from the author who hid its entity, and otherwise leaves `visible` to the script.
    pub fn update_visibility(&self) {
        let is_hidden = |entity: Gd<HammeriteEntity>| {
            let entity = entity.bind();
            entity.home.is_hidden(entity.data.state)
        };
        let conceal = self.editor_active.get() && self.entity().is_some_and(is_hidden);
        match (conceal, self.concealed.get(), self.node()) {
            (true, None, Some(mut node)) => {
                self.concealed.set(Some(node.is_visible()));
                node.hide();
            }
            (false, Some(was_visible), Some(mut node)) => {
                self.concealed.set(None);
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
