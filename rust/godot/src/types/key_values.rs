//! Converts between Variants, the engine-free [`Value`], and the text of a key.

use godot::prelude::*;
use hammerite_map::limits;
use hammerite_map::value::{Kind, Value};

use crate::engine::convert::{self, object_of, text_of};

/// Returns `None` for a type that a key cannot hold.
pub fn kind_of(variant_type: VariantType) -> Option<Kind> {
    Some(match variant_type {
        VariantType::BOOL => Kind::Bool,
        VariantType::INT => Kind::Int,
        VariantType::FLOAT => Kind::Float,
        VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH => Kind::Text,
        VariantType::VECTOR2 => Kind::Vector(2),
        VariantType::VECTOR3 => Kind::Vector(3),
        VariantType::VECTOR4 => Kind::Vector(4),
        VariantType::VECTOR2I => Kind::IntVector(2),
        VariantType::VECTOR3I => Kind::IntVector(3),
        VariantType::VECTOR4I => Kind::IntVector(4),
        VariantType::COLOR => Kind::Color,
        _ => return None,
    })
}

pub fn variant_to_value(variant: &Variant) -> Option<Value> {
    fn numbers<T: Into<f64>, const N: usize>(numbers: [T; N]) -> Value {
        Value::Numbers(numbers.into_iter().map(Into::into).collect())
    }
    Some(match variant.get_type() {
        VariantType::BOOL => Value::Bool(variant.booleanize()),
        VariantType::INT => Value::Int(variant.try_to().ok()?),
        VariantType::FLOAT => Value::Float(variant.try_to().ok()?),
        VariantType::VECTOR2 => numbers(variant.try_to::<Vector2>().ok()?.to_array()),
        VariantType::VECTOR3 => numbers(variant.try_to::<Vector3>().ok()?.to_array()),
        VariantType::VECTOR4 => numbers(variant.try_to::<Vector4>().ok()?.to_array()),
        VariantType::VECTOR2I => numbers(variant.try_to::<Vector2i>().ok()?.to_array()),
        VariantType::VECTOR3I => numbers(variant.try_to::<Vector3i>().ok()?.to_array()),
        VariantType::VECTOR4I => numbers(variant.try_to::<Vector4i>().ok()?.to_array()),
        VariantType::COLOR => variant.try_to::<Color>().map(|c| numbers([c.r, c.g, c.b, c.a])).ok()?,
        _ => Value::Text(text_of(variant)?),
    })
}

/// Returns `None` if `value` cannot be converted to that type.
pub fn value_to_variant(value: &Value, variant_type: VariantType) -> Option<Variant> {
    Some(match (value, variant_type) {
        (Value::Bool(on), VariantType::BOOL) => on.to_variant(),
        (Value::Bool(on), VariantType::INT) => i64::from(*on).to_variant(),
        (Value::Int(number), VariantType::BOOL) => (*number != 0).to_variant(),
        (Value::Int(number), VariantType::INT) => number.to_variant(),
        (Value::Int(number), VariantType::FLOAT) => (*number as f64).to_variant(),
        (Value::Float(number), VariantType::INT) => (number.round() as i64).to_variant(),
        (Value::Float(number), VariantType::FLOAT) => number.to_variant(),
        (Value::Text(text), VariantType::STRING) => text.to_variant(),
        (Value::Text(text), VariantType::STRING_NAME) => StringName::from(text).to_variant(),
        (Value::Text(text), VariantType::NODE_PATH) => NodePath::from(text).to_variant(),
        (Value::Numbers(numbers), _) => {
            let (real, whole) = (|index: usize| numbers[index] as f32, |index: usize| numbers[index].round() as i32);
            match (variant_type, numbers.len()) {
                (VariantType::VECTOR2, 2) => Vector2::new(real(0), real(1)).to_variant(),
                (VariantType::VECTOR3, 3) => Vector3::new(real(0), real(1), real(2)).to_variant(),
                (VariantType::VECTOR4, 4) => Vector4::new(real(0), real(1), real(2), real(3)).to_variant(),
                (VariantType::VECTOR2I, 2) => Vector2i::new(whole(0), whole(1)).to_variant(),
                (VariantType::VECTOR3I, 3) => Vector3i::new(whole(0), whole(1), whole(2)).to_variant(),
                (VariantType::VECTOR4I, 4) => Vector4i::new(whole(0), whole(1), whole(2), whole(3)).to_variant(),
                (VariantType::COLOR, 4) => Color::from_rgba(real(0), real(1), real(2), real(3)).to_variant(),
                _ => return None,
            }
        }
        _ => return None,
    })
}

/// Returns any value as the text of a `.map`, with no change of units. A resource becomes its path.
pub fn to_map_text(value: &Variant) -> String {
    match (kind_of(value.get_type()), variant_to_value(value)) {
        (Some(kind), Some(plain)) => kind.format(&plain),
        _ if matches!(value.get_type(), VariantType::OBJECT | VariantType::NIL) => {
            object_of::<Resource>(value).map(|resource| resource.get_path().to_string()).unwrap_or_default()
        }
        _ if map_text_bytes(value) > limits::TEXT_BYTES => "[...]".to_owned(),
        _ => value.stringify().to_string(),
    }
}

/// Estimates how long `value` is as text, where a shared collection is written out each time it occurs. The count stops
/// once it is past the longest text that a key can hold.
pub fn map_text_bytes(value: &Variant) -> usize {
    /// The bytes that each item is assumed to need, with its comma.
    const ITEM_BYTES: usize = 8;
    let (mut waiting, mut bytes) = (vec![value.clone()], 0);
    while let Some(value) = waiting.pop().filter(|_| bytes <= limits::TEXT_BYTES) {
        let is_list = value.get_type().ord() >= VariantType::DICTIONARY.ord();
        let size = if is_list { value.call("size", &[]).try_to::<u32>().unwrap_or(u32::MAX) as usize } else { 0 };
        bytes += size.saturating_mul(ITEM_BYTES).saturating_add(text_of(&value).map_or(0, |text| text.len()));
        if bytes > limits::TEXT_BYTES {
            break;
        }
        match value.get_type() {
            VariantType::ARRAY | VariantType::DICTIONARY => waiting.extend(convert::contents(&value)),
            VariantType::PACKED_STRING_ARRAY => {
                bytes += value
                    .try_to::<PackedStringArray>()
                    .iter()
                    .flat_map(|all| all.as_slice())
                    .map(GString::len)
                    .sum::<usize>();
            }
            _ => {}
        }
    }
    bytes
}
