//! Converts parameters, placeholders and a signal's values to the Variants that a method takes.

use godot::classes::Json;
use godot::global::{Error, type_convert, type_string};
use godot::prelude::*;
use hammerite_map::value::{Kind, Value};
use hammerite_wiring::arguments::{ArgumentKind, Values};
use hammerite_wiring::{Placeholder, guess_value};

use super::Parameter;
use super::targets::{Access, Caller, Targets, node_of};
use crate::engine::convert::{alive, items, object_of, text_of};
use crate::engine::script::{self, field};
use crate::entity::Host;
use crate::files::data::typed_copy;
use crate::types::{self, kind_of};

pub fn parse_parameter(text: &str) -> Parameter {
    Parameter::parse(text, |text| {
        let mut json = Json::new_gd();
        let array = (json.parse(text) == Error::OK).then(|| json.get_data().try_to::<AnyArray>().ok())??;
        Some(array.iter_shared().map(int_if_whole).collect())
    })
}

/// JSON has no integers of its own.
fn int_if_whole(item: Variant) -> Variant {
    let float = (item.get_type() == VariantType::FLOAT).then(|| item.try_to::<f64>().ok()).flatten();
    float
        .filter(|number| number.fract() == 0.0 && number.abs() < 9e15)
        .map_or(item, |number| (number as i64).to_variant())
}

/// `value` is text as a connection has it, an array of arguments, or any other single argument.
pub fn parameter_from_variant(value: &Variant) -> Parameter {
    match value.get_type() {
        VariantType::NIL => Parameter::None,
        VariantType::STRING => parse_parameter(&value.to_string()),
        VariantType::ARRAY => Parameter::Values(items(value)),
        _ => Parameter::Values(vec![value.clone()]),
    }
}

fn guess(text: &str) -> Variant {
    match guess_value(text) {
        Value::Bool(value) => value.to_variant(),
        Value::Int(value) => value.to_variant(),
        Value::Float(value) => value.to_variant(),
        numbers @ Value::Numbers(_) => {
            types::value_to_variant(&numbers, VariantType::VECTOR3).unwrap_or_else(|| text.to_variant())
        }
        Value::Text(text) => text.to_variant(),
    }
}

pub struct ArgumentType {
    /// `NIL` for an untyped argument.
    variant_type: VariantType,
    /// The class of an object, or the types in a typed collection.
    class: String,
}

impl ArgumentType {
    pub fn from_info(info: &VarDictionary) -> Self {
        let variant_type = VariantType::try_from_ord(field(info, "type")).unwrap_or(VariantType::NIL);
        let class =
            field::<GString>(info, if variant_type == VariantType::OBJECT { "class_name" } else { "hint_string" });
        Self { variant_type, class: class.to_string() }
    }

    pub fn kind(&self) -> ArgumentKind {
        match self.variant_type {
            VariantType::NIL => ArgumentKind::Untyped,
            VariantType::ARRAY => ArgumentKind::Array,
            VariantType::OBJECT => ArgumentKind::Object,
            other if kind_of(other) == Some(Kind::Text) => ArgumentKind::Text,
            _ => ArgumentKind::Other,
        }
    }

    fn cast(&self, value: &Variant) -> Option<Variant> {
        use VariantType as Type;
        match (value.get_type(), self.variant_type) {
            (_, Type::NIL) | (Type::NIL, Type::OBJECT) => Some(value.clone()),
            (Type::OBJECT, Type::OBJECT) => object_of(value)
                .is_none_or(|object| script::is_a::<Object>(&object, &self.class))
                .then(|| object_of::<Object>(value).to_variant()),
            (Type::ARRAY, Type::ARRAY) | (Type::DICTIONARY, Type::DICTIONARY) if !self.class.is_empty() => {
                typed_copy(value, &self.class)
            }
            (found, wanted) if found == wanted => Some(value.clone()),
            (Type::BOOL | Type::INT | Type::FLOAT, Type::BOOL | Type::INT | Type::FLOAT) => {
                Some(type_convert(value, self.variant_type.ord().into()))
            }
            (Type::OBJECT | Type::NIL, _) | (_, Type::OBJECT) => None,
            (Type::ARRAY, wanted) => {
                let numbers = items(value).iter().map(|it| it.try_to_relaxed::<f64>().ok()).collect::<Option<_>>()?;
                types::value_to_variant(&Value::Numbers(numbers), wanted)
            }
            (_, wanted) => match text_of(value) {
                Some(text) => self.parse(&text),
                None if kind_of(wanted) == Some(Kind::Text) => self.parse(&types::to_map_text(value)),
                None => types::value_to_variant(&types::variant_to_value(value)?, wanted),
            },
        }
    }

    fn parse(&self, text: &str) -> Option<Variant> {
        let Some(kind) = kind_of(self.variant_type) else {
            return (self.variant_type == VariantType::NIL).then(|| guess(text));
        };
        let exact = kind.parse(text).ok().and_then(|value| types::value_to_variant(&value, self.variant_type));
        exact.or_else(|| self.cast(&Some(guess(text)).filter(|guess| text_of(guess).is_none())?))
    }
}

/// One call of an input on one node.
pub struct Call<'a> {
    pub targets: &'a Targets,
    pub caller: Caller,
    pub receiver: &'a Gd<Node>,
}

impl Call<'_> {
    /// The parameter as one value, which is how the built-in input `trigger` takes it.
    pub fn single_value(&self, parameter: &Parameter) -> Variant {
        match parameter {
            Parameter::None => Variant::nil(),
            Parameter::Text(text) => Placeholder::parse(text).map_or_else(|| guess(text), |it| self.placeholder(it)),
            Parameter::Values(values) if values.len() == 1 => values[0].clone(),
            Parameter::List(_, values) | Parameter::Values(values) => self.list(values),
        }
    }
}

fn name_of(node: &Gd<Node>) -> String {
    let data = Host::of(node).and_then(|host| host.entity()).map(|entity| entity.bind().data());
    let targetname = data.as_ref().and_then(|data| data.properties.get("targetname"));
    targetname.map_or_else(|| node.get_name().to_string(), str::to_owned)
}

fn position_of(node: Gd<Node>) -> Vector3 {
    let node = node.try_cast::<Node3D>().ok().filter(|node| node.is_inside_tree());
    node.map(|node| node.get_global_position()).unwrap_or_default()
}

impl Values for Call<'_> {
    type Value = Variant;
    type Type = ArgumentType;

    fn null(&self) -> Variant {
        Variant::nil()
    }

    fn list(&self, items: &[Variant]) -> Variant {
        VarArray::from(items).to_variant()
    }

    fn placeholder(&self, placeholder: Placeholder) -> Variant {
        match (placeholder, alive(self.receiver)) {
            (Placeholder::Activator, _) => node_of(self.caller.activator).to_variant(),
            (Placeholder::Receiver, Some(node)) => node.to_variant(),
            (Placeholder::ReceiverName, Some(node)) => name_of(&node).to_variant(),
            (Placeholder::ReceiverPosition, Some(node)) => position_of(node).to_variant(),
            (_, None) => Variant::nil(),
        }
    }

    fn text_of(&self, value: &Variant) -> Option<String> {
        text_of(value)
    }

    fn cast(&self, value: &Variant, wanted: &ArgumentType) -> Option<Variant> {
        wanted.cast(value)
    }

    fn parse(&self, text: &str, wanted: &ArgumentType) -> Option<Variant> {
        if wanted.variant_type != VariantType::OBJECT {
            return wanted.parse(text);
        }
        let Self { targets, caller, .. } = *self;
        let mut nodes = targets.find_all(text, caller.sender, caller.activator).into_iter();
        wanted.cast(&nodes.find(|node| targets.access(node, caller) != Access::None)?.to_variant())
    }

    fn spell(&self, value: &Variant) -> String {
        types::to_map_text(value)
    }

    fn type_name(&self, wanted: &ArgumentType) -> String {
        match wanted.variant_type {
            VariantType::OBJECT => wanted.class.clone(),
            other => type_string(other.ord().into()).to_string(),
        }
    }
}
