//! Turns a script's values into data, with each node as a reference that can be followed in another run.

use std::cell::OnceCell;
use std::rc::Rc;

use godot::classes::RandomNumberGenerator;
use godot::global::var_to_bytes;
use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_state::{MAX_DEPTH, NodeRef, Value};
use rustc_hash::FxHashMap;

use super::{Purpose, item_classes, resources};
use crate::engine::convert::{self, object_of};
use crate::entity::is_file;
use crate::files::data::type_hint;
use crate::level::{BuiltEntity, Level, players};

pub struct Writer<'a> {
    pub(super) level: &'a Level,
    pub(super) purpose: Purpose,
    ids: &'a FxHashMap<EntityId, u32>,
    players: OnceCell<Vec<InstanceId>>,
}

/// Numbers the `entities` in their order.
pub fn number(entities: &[Rc<BuiltEntity>]) -> FxHashMap<EntityId, u32> {
    entities.iter().zip(0..).map(|(entity, id)| (entity.id, id)).collect()
}

impl<'a> Writer<'a> {
    pub fn new(level: &'a Level, purpose: Purpose, ids: &'a FxHashMap<EntityId, u32>) -> Self {
        Self { level, purpose, ids, players: OnceCell::new() }
    }

    pub fn id(&self, entity: EntityId) -> Option<u32> {
        self.ids.get(&entity).copied()
    }

    /// `None` for a node that cannot be found again.
    pub fn node(&self, node: &Gd<Node>) -> Option<NodeRef> {
        let find_players = || players::all(&self.level.context).iter().map(Gd::instance_id).collect();
        if let Some(index) = self.players.get_or_init(find_players).iter().position(|&id| id == node.instance_id()) {
            return Some(NodeRef::Player(node.get_name().to_string(), index as u32));
        }
        for ancestor in std::iter::successors(Some(node.clone()), |node| node.get_parent()) {
            if let Some(id) = self.level.nodes.of_node(&ancestor).and_then(|entity| self.id(entity.id)) {
                let path = if ancestor == *node { String::new() } else { ancestor.get_path_to(node).to_string() };
                return Some(NodeRef::Entity(id, path));
            }
        }
        (node.is_inside_tree() && self.purpose == Purpose::Save).then(|| NodeRef::Path(node.get_path().to_string()))
    }

    /// The error says what the value holds that is not data.
    pub fn value(&self, value: &Variant) -> Result<Value, String> {
        self.nested_value(value, "", 0)
    }

    /// The same for a variable that takes only resources of these `classes`.
    pub(super) fn value_of(&self, value: &Variant, classes: &str) -> Result<Value, String> {
        self.nested_value(value, classes, 0)
    }

    fn nested_value(&self, value: &Variant, classes: &str, depth: usize) -> Result<Value, String> {
        Ok(match value.get_type() {
            VariantType::NIL => Value::Null,
            VariantType::BOOL => Value::Bool(value.booleanize()),
            VariantType::INT => Value::Int(value.try_to().unwrap_or_default()),
            VariantType::FLOAT => Value::Float(value.try_to().unwrap_or_default()),
            VariantType::STRING => Value::Text(convert::text_of(value).unwrap_or_default()),
            VariantType::OBJECT => self.object(value, classes)?,
            VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => {
                return Err("it holds a Callable, a Signal or an RID".to_owned());
            }
            VariantType::ARRAY | VariantType::DICTIONARY if depth >= MAX_DEPTH => {
                return Err(format!("it is nested more than {MAX_DEPTH} deep"));
            }
            kind @ (VariantType::ARRAY | VariantType::DICTIONARY) => {
                // Most are empty, and to begin an iteration is slow.
                let contents = if value.booleanize() { convert::contents(value) } else { Vec::new() };
                let hint = type_hint(value);
                let typed = contents.iter().zip(item_classes(&hint));
                let contents =
                    typed.map(|(it, class)| self.nested_value(it, class, depth + 1)).collect::<Result<_, _>>()?;
                let collection = if kind == VariantType::ARRAY { Value::Array } else { Value::Dictionary };
                collection(hint, contents)
            }
            _ => Value::Encoded(var_to_bytes(value).to_vec()),
        })
    }

    fn object(&self, value: &Variant, classes: &str) -> Result<Value, String> {
        let Some(object) = object_of::<Object>(value) else { return Ok(Value::Null) };
        if let Some(node) = object_of::<Node>(value) {
            return Ok(self.node(&node).map(Value::Node).unwrap_or_default());
        }
        if let Some(random) = object_of::<RandomNumberGenerator>(value) {
            let is_saved = self.purpose == Purpose::Save;
            return Ok(if is_saved { Value::Random(random.get_seed(), random.get_state()) } else { Value::Null });
        }
        match object_of::<Resource>(value).filter(is_file) {
            Some(resource) => Ok(Value::Resource(resources::note_used(self.level, &resource, classes))),
            None => Err(format!("it holds a {} that is no file of its own", object.get_class())),
        }
    }
}
