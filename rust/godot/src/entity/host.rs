//! Ties a node to its entity, and brings the entity's properties to it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use hammerite_map::{Message, orientation};
use hammerite_world::Space;

use super::{Blueprint, Body, HammeriteEntityComponent};
use crate::convert::{self, alive, text_of};
use crate::document::{COMPONENTS_KEY, HammeriteEntity, SCALE_KEYS};
use crate::map_3d::HammeriteMap3D;
use crate::script::{self, name};
use crate::types::{self, Component, HammeriteEntityType, Property};

/// The state of any of the entity bases. It outlives a node that a script frees in mid-call.
pub struct Host {
    node: Gd<Node3D>,
    /// The root of a scene that is no entity base, which has the exported variables.
    pub(super) holder: RefCell<Option<Gd<Node>>>,
    entity: RefCell<Option<Gd<HammeriteEntity>>>,
    /// Set by the build before `set_entity`, and otherwise by it.
    pub blueprint: RefCell<Option<Rc<Blueprint>>>,
    pub map_3d: RefCell<Option<Gd<HammeriteMap3D>>>,
    pub body: RefCell<Option<Body>>,
    pub components: RefCell<Vec<Gd<HammeriteEntityComponent>>>,
    /// What components have set, until a reset.
    running_values: RefCell<Vec<(StringName, Variant)>>,
    /// The entity's signals that it follows, from the latest `set_entity`.
    links: RefCell<Vec<(&'static StringName, Callable)>>,
    /// While `Some`, the build is gathering what was wrong with the entity's keys.
    pub complaints: RefCell<Option<Vec<Message>>>,
    pub(super) editor_active: Cell<bool>,
    pub is_running: Cell<bool>,
    /// Whether it was visible before the author hid it.
    concealed: Cell<Option<bool>>,
    before_drag: Cell<Option<Transform3D>>,
    /// Where the map has it.
    pub(super) rest: Cell<Transform3D>,
}

fn is_any(key: &str, names: &[&str]) -> bool {
    names.iter().any(|name| key.eq_ignore_ascii_case(name))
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
            running_values: RefCell::default(),
            links: RefCell::default(),
            complaints: RefCell::default(),
            editor_active: Cell::default(),
            is_running: Cell::default(),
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

    fn complain(&self, message: Message) {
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
            self.follow(entity);
            if self.blueprint().is_none() || former.is_some_and(|former| former != *entity) {
                let blueprint = self.own_blueprint(entity);
                self.blueprint.replace(Some(Rc::new(blueprint)));
            }
            self.add_components(entity);
            self.update_properties();
            self.rest.set(self.node().map(|node| node.get_transform()).unwrap_or_default());
            self.components().into_iter().for_each(HammeriteEntityComponent::initialize);
            self.update_visibility();
        }
        self.hook(name!(c"_set_entity"), &[entity.to_variant()]);
    }

    /// For a node that no map built: its entity's type, unless that is another script's.
    fn own_blueprint(&self, entity: &Gd<HammeriteEntity>) -> Blueprint {
        let script = self.node().and_then(|node| script::script_of(&node));
        let named = HammeriteEntity::get_type(entity.clone());
        let fits = |kind: &Gd<HammeriteEntityType>| script.is_none() || kind.bind().entity_script == script;
        let scripted = || script.clone().filter(|s| super::NodeClass::of_script(s).is_some());
        match named.filter(fits).or_else(|| HammeriteEntityType::from_script(Some(scripted()?))) {
            Some(kind) => Blueprint::new(&kind),
            None => Blueprint::fallback(&entity.bind().data),
        }
    }

    fn follow(self: &Rc<Self>, entity: &Gd<HammeriteEntity>) {
        let Some(node) = self.node() else { return };
        let link = |signal: &'static StringName, answer: fn(&Host, &[&Variant])| {
            let host = Rc::downgrade(self);
            let callable = Callable::from_linked_fn("follow_entity", &node, move |arguments| {
                if let Some(host) = host.upgrade() {
                    answer(&host, arguments);
                }
            });
            entity.clone().connect(signal, &callable);
            (signal, callable)
        };
        self.links.replace(vec![
            link(name!(c"property_changed"), Self::on_property_changed),
            link(name!(c"visibility_changed"), |host, _| host.update_visibility()),
            link(name!(c"drag_previewed"), |host, _| host.preview_drag()),
        ]);
    }

    fn on_property_changed(&self, arguments: &[&Variant]) {
        let ([key, value], Some(_)) = (arguments, self.standing()) else { return };
        let Some(key) = text_of(key) else { return };
        if is_any(&key, &["classname", COMPONENTS_KEY]) {
            return self.request_rebuild();
        }
        let (moves, turns) = (is_any(&key, &["origin"]), is_any(&key, &orientation::KEYS) || is_any(&key, &SCALE_KEYS));
        if moves || turns {
            self.end_drag();
        }
        let key = StringName::from(&key);
        self.running_values.borrow_mut().retain(|(held, _)| *held != key);
        self.apply_entity_property(&key, value);
        let (Some(node), mut rest) = (self.node(), self.rest.get()) else { return };
        rest.origin = if moves { node.get_position() } else { rest.origin };
        rest.basis = if turns { node.get_basis() } else { rest.basis };
        self.rest.set(rest);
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
        let tags = data.properties.get(COMPONENTS_KEY).unwrap_or_default();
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

    /// The entity's value, or the type's default.
    pub(super) fn authored(&self, entity: &Gd<HammeriteEntity>, property: &Property) -> Variant {
        let (value, complaint) = HammeriteEntity::read(entity, property);
        complaint.filter(|_| self.complaints.borrow().is_some()).into_iter().for_each(|message| self.complain(message));
        match &*self.body.borrow() {
            Some(body) if property.key == "origin" => body.pivot().to_variant(),
            _ => value.unwrap_or_else(|| property.default.clone()),
        }
    }

    pub fn update_properties(&self) {
        if let (Some(entity), Some(blueprint)) = (self.entity(), self.blueprint()) {
            self.place(&blueprint, &entity, None);
            for property in &blueprint.schema.properties {
                // Read one by one, as a hook may have changed a later one.
                self.apply(&property.name, Some(property), &self.authored(&entity, property));
            }
        }
        self.hook(name!(c"_update_properties"), &[]);
    }

    /// Scales and turns the node as its entity's keys say, with one of them `changed`.
    fn place(&self, blueprint: &Blueprint, entity: &Gd<HammeriteEntity>, changed: Option<(&str, &Variant)>) {
        let concerns = |keys: &[&str]| changed.is_none_or(|(key, _)| is_any(key, keys));
        let (sizes, turns) =
            (blueprint.kind.sizes && concerns(&SCALE_KEYS), blueprint.kind.turns && concerns(&orientation::KEYS));
        if !sizes && !turns {
            return;
        }
        let mut data = entity.bind().data.clone();
        if let Some((key, value)) = changed {
            let mut keys = data.properties.clone();
            keys.set(key, types::spell(value));
            data = Arc::new(hammerite_map::Entity { properties: keys, ..Default::default() });
        }
        if let Some(mut node) = self.node().filter(|_| sizes) {
            node.set_scale(HammeriteEntity::scale_of(&data));
        }
        if turns {
            self.turn_to(convert::basis(Space::basis(data.orientation())));
            self.keep_body_as_drawn();
        }
    }

    pub fn keep_body_as_drawn(&self) {
        let turns = self.blueprint().is_some_and(|blueprint| blueprint.kind.turns);
        let Some(node) = self.node().filter(|_| turns) else { return };
        if let Some(body) = &mut *self.body.borrow_mut() {
            body.stay_as_drawn(Basis::from_euler(node.get_rotation_order(), node.get_rotation()));
        }
    }

    /// The brushes have changed, and their pivot with them.
    pub fn follow_pivot(&self) {
        let Some(pivot) = self.body.borrow().as_ref().map(Body::pivot) else { return };
        self.keep_body_as_drawn();
        self.on_property_changed(&[&"origin".to_variant(), &pivot.to_variant()]);
    }

    pub fn apply_entity_property(&self, name: &StringName, value: &Variant) {
        let (key, blueprint) = (name.to_string(), self.blueprint());
        if is_any(&key, &["classname"]) {
            return;
        }
        if let (Some(blueprint), Some(entity)) = (&blueprint, self.entity()) {
            self.place(blueprint, &entity, Some((&key, value)));
        }
        // Before `set_entity` there is no type, but a script's variables are plain to see.
        let schema = blueprint.map_or_else(|| types::schema_of(self.script_type().as_ref()), |b| b.schema.clone());
        let property = schema.get(&key);
        let value = property.and_then(|property| property.coerce(value)).unwrap_or_else(|| value.clone());
        self.apply(property.map_or(name, |property| &property.name), property, &value);
    }

    fn script_type(&self) -> Option<Gd<HammeriteEntityType>> {
        let script = script::script_of(&self.node()?).filter(|script| super::NodeClass::of_script(script).is_some());
        HammeriteEntityType::from_script(Some(script?))
    }

    fn apply(&self, name: &StringName, property: Option<&Property>, value: &Variant) {
        if property.is_some_and(|property| property.key == "origin")
            && let (Some(mut node), Ok(position)) = (self.node(), value.try_to())
        {
            node.set_position(position);
        }
        if let (Some(variable), Some(mut holder)) = (property.and_then(|p| p.variable.as_ref()), self.variable_holder())
        {
            holder.set(variable, value);
        }
        for component in self.components() {
            HammeriteEntityComponent::hear(component, name, value);
        }
        self.hook(name!(c"_apply_entity_property"), &[name.to_variant(), value.clone()]);
    }

    /// A property as the running entity has it.
    pub fn running_value(&self, name: &StringName) -> Option<Variant> {
        let (key, blueprint) = (name.to_string(), self.blueprint()?);
        let property = blueprint.schema.get(&key);
        if property.is_some_and(|property| property.key == "origin") {
            return Some(self.node()?.get_position().to_variant());
        }
        if let Some(variable) = property.and_then(|property| property.variable.as_ref()) {
            return Some(self.variable_holder()?.get(variable));
        }
        let set = self.running_values.borrow().iter().find(|(held, _)| held == name).map(|(_, value)| value.clone());
        set.or_else(|| self.authored_value(&key))
    }

    fn authored_value(&self, key: &str) -> Option<Variant> {
        let (entity, blueprint) = (self.entity()?, self.blueprint()?);
        let of_component = || self.components().iter().find_map(|component| component.bind().property(key));
        match blueprint.schema.get(key).cloned().or_else(of_component) {
            Some(property) => Some(self.authored(&entity, &property)),
            None => entity.bind().undeclared(key),
        }
    }

    pub fn set_running_value(&self, name: &StringName, value: &Variant) {
        self.running_values.borrow_mut().retain(|(held, _)| held != name);
        self.running_values.borrow_mut().push((name.clone(), value.clone()));
        self.apply_entity_property(name, value);
    }

    pub(super) fn forget_running_values(&self) {
        for (name, _) in self.running_values.take() {
            self.apply_entity_property(&name, &self.authored_value(&name.to_string()).unwrap_or_default());
        }
    }

    /// Hides the node from the author who hid its entity, and otherwise leaves `visible` to the script.
    pub fn update_visibility(&self) {
        let is_hidden = |entity: Gd<HammeriteEntity>| entity.bind().home.is_hidden(entity.bind().data.state);
        let conceal = self.editor_active.get() && self.entity().is_some_and(is_hidden);
        let Some(mut node) = self.node() else { return };
        match (conceal, self.concealed.get()) {
            (true, None) => {
                self.concealed.set(Some(node.is_visible()));
                node.hide();
            }
            (false, Some(was_visible)) => {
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

    fn end_drag(&self) {
        if let (Some(before), Some(mut node)) = (self.before_drag.take(), self.node()) {
            node.set_transform(before);
        }
    }
}
