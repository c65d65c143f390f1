//! Turns data back into a script's values.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use godot::classes::RandomNumberGenerator;
use godot::global::bytes_to_var;
use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_map::Message;
use hammerite_state::{NodeRef, Value};

use super::{Purpose, item_classes, resources};

use crate::engine::convert::{active, object_of};
use crate::engine::script;
use crate::files::data::{conform, typed_copy, typed_like};
use crate::level::{BuiltEntity, Level, players};
use crate::trust::Trust;

pub struct Reader {
    pub level: Rc<Level>,
    pub(super) purpose: Purpose,
    pub(super) trust: Trust,
    pub(super) loader: resources::Loader,
    /// By the ids that the data uses.
    entities: RefCell<HashMap<u32, Rc<BuiltEntity>>>,
    /// By path and classes. Deciding on a resource reads files.
    resources: RefCell<HashMap<(String, String), Variant>>,
}

/// `bytes_to_var` would also make collections, and handles of objects.
fn holds_plain_value(bytes: &[u8]) -> bool {
    use VariantType as Type;
    let kind =
        bytes.first().and_then(|&kind| Type::try_from_ord(kind.into())).filter(|kind| kind.ord() < Type::MAX.ord());
    kind.is_some_and(|kind| {
        ![Type::OBJECT, Type::CALLABLE, Type::SIGNAL, Type::RID, Type::ARRAY, Type::DICTIONARY].contains(&kind)
    })
}

/// Godot logs an error for a path with an empty subname.
fn node_at(from: &Gd<Node>, path: &str) -> Option<Gd<Node>> {
    from.get_node_or_null(Some(path).filter(|path| !path.contains(':'))?)
}

impl Reader {
    pub(super) fn new(level: Rc<Level>, purpose: Purpose, entities: HashMap<u32, Rc<BuiltEntity>>) -> Self {
        let trust = resources::untrusted(&level);
        Self {
            level,
            purpose,
            trust,
            loader: Default::default(),
            entities: entities.into(),
            resources: RefCell::default(),
        }
    }

    pub fn entity(&self, id: u32) -> Option<Rc<BuiltEntity>> {
        self.entities.borrow().get(&id).cloned()
    }

    pub(super) fn ids(&self) -> HashSet<EntityId> {
        self.entities.borrow().values().map(|entity| entity.id).collect()
    }

    pub fn id_of(&self, entity: &Rc<BuiltEntity>) -> Option<u32> {
        self.entities.borrow().iter().find(|(_, other)| Rc::ptr_eq(other, entity)).map(|(&id, _)| id)
    }

    pub(super) fn add_entity(&self, id: u32, entity: Rc<BuiltEntity>) {
        self.entities.borrow_mut().insert(id, entity);
    }

    pub(super) fn remove_entity(&self, id: u32) {
        let former = self.entities.borrow_mut().remove(&id);
        drop(former);
    }

    pub fn node(&self, reference: &NodeRef) -> Option<Gd<Node>> {
        let found = match reference {
            NodeRef::Entity(id, path) if path.is_empty() => self.entity(*id)?.host()?.node(),
            NodeRef::Entity(id, path) => {
                let node = self.entity(*id)?.host()?.node()?;
                node_at(&node, Some(path).filter(|path| !path.starts_with('/'))?)
                    .filter(|found| node.is_ancestor_of(found))
            }
            NodeRef::Player(name, index) => {
                let players = players::all(&self.level.context);
                players
                    .iter()
                    .find(|player| player.get_name() == name.as_str())
                    .or(players.get(*index as usize))
                    .cloned()
            }
            NodeRef::Path(path) => {
                let root =
                    self.level.context.root().filter(|root| root.is_inside_tree() && self.purpose == Purpose::Save);
                node_at(&root?.upcast(), path)
            }
        };
        active(&found?)
    }

    /// A resource that may not be loaded is null, so that the rest of a collection is kept.
    fn resource(&self, path: &str, classes: &str) -> Variant {
        let key = (path.to_owned(), classes.to_owned());
        if let Some(known) = self.resources.borrow().get(&key) {
            return known.clone();
        }
        let loaded = self.loader.load(&self.level, path, classes).inspect_err(|reason| {
            let message = Message::new(&self.trust.path, 0, format!("a resource is not restored: {reason}"));
            self.level.context.add_warning_once(&message.to_string());
        });
        let value = loaded.map(|resource| resource.to_variant()).unwrap_or_default();
        self.resources.borrow_mut().insert(key, value.clone());
        value
    }

    /// `classes` are those that a resource may have, separated by commas, or "" for any.
    pub fn value(&self, value: &Value, classes: &str) -> Result<Variant, String> {
        Ok(match value {
            Value::Null => Variant::nil(),
            Value::Bool(value) => value.to_variant(),
            Value::Int(value) => value.to_variant(),
            Value::Float(value) => value.to_variant(),
            Value::Text(text) => text.to_variant(),
            Value::Encoded(bytes) if holds_plain_value(bytes) => bytes_to_var(&bytes.as_slice().into()),
            Value::Encoded(_) => return Err("it is not plain data".to_owned()),
            Value::Array(hint, items) => {
                self.collection(hint, items, |items| VarArray::from(&items[..]).to_variant())?
            }
            Value::Dictionary(hint, contents) => self.collection(hint, contents, |contents| {
                let entries = contents.as_chunks().0.iter().map(|[key, value]| (key.clone(), value.clone()));
                entries.collect::<VarDictionary>().to_variant()
            })?,
            Value::Node(node) => self.node(node).map(|node| node.to_variant()).unwrap_or_default(),
            Value::Resource(path) => self.resource(path, classes),
            Value::Random(..) if self.purpose == Purpose::Share => Variant::nil(),
            Value::Random(seed, state) => {
                let mut random = RandomNumberGenerator::new_gd();
                random.set_seed(*seed);
                random.set_state(*state);
                random.to_variant()
            }
        })
    }

    fn collection(&self, hint: &str, contents: &[Value], make: fn(Vec<Variant>) -> Variant) -> Result<Variant, String> {
        let classes = item_classes(hint);
        let plain =
            make(contents.iter().zip(classes).map(|(it, class)| self.value(it, class)).collect::<Result<_, _>>()?);
        let sides = if plain.get_type() == VariantType::ARRAY { 1 } else { 2 };
        let is_typed = !hint.is_empty() && hint.split(';').count() == sides;
        Ok(is_typed.then(|| typed_copy(&plain, hint)).flatten().unwrap_or(plain))
    }

    /// Reads a value for a variable of the type `wanted`, which now holds `present`.
    pub(super) fn value_for(
        &self,
        value: &Value,
        wanted: VariantType,
        classes: &str,
        present: &Variant,
    ) -> Result<Variant, String> {
        let value = conform(&self.value(value, classes)?, wanted);
        let fitted = match wanted {
            VariantType::ARRAY | VariantType::DICTIONARY if present.get_type() == wanted => {
                value.and_then(|value| typed_like(&value, present))
            }
            _ => value.filter(|value| {
                object_of::<Object>(value)
                    .is_none_or(|it| classes.split(',').any(|class| script::is_a(&it, class.trim())))
            }),
        };
        fitted.ok_or_else(|| "it has another type now".to_owned())
    }
}
