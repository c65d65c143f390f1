//! One declared key: its type, and how its text becomes a value.

use godot::prelude::*;
use godot::register::info::PropertyHint;
use hammerite_map::value::{Choice, Kind, Value};
use hammerite_map::{Message, limits};
use hammerite_world::Space;

use super::key_values::{kind_of, to_map_text, value_to_variant, variant_to_value};
use crate::engine::convert::object_of;
use crate::engine::script::{self, field};
use crate::trust::Trust;

/// What a property's value means beyond its type, as set by one of the `mark_` methods.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum KeyMark {
    #[default]
    None,
    /// A distance or a speed.
    Length,
    Position,
    /// A position or a velocity that is relative to the entity, and so turns with it.
    Offset,
    Direction,
    /// The name of other entities.
    Target,
    /// The map of another level.
    Level,
    /// The name of a sound.
    Sound,
}

impl KeyMark {
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Length => "length",
            Self::Position => "position",
            Self::Offset => "offset",
            Self::Direction => "direction",
            Self::Target => "target",
            Self::Level => "level",
            Self::Sound => "sound",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Length, Self::Position, Self::Offset, Self::Direction, Self::Target, Self::Level, Self::Sound]
            .into_iter()
            .find(|it| it.name() == name)
    }

    pub fn of_key(key: &str) -> Self {
        if ["target", "killtarget"].contains(&key) { Self::Target } else { Self::None }
    }

    pub fn scales(self) -> bool {
        matches!(self, Self::Length | Self::Position | Self::Offset)
    }
}

#[derive(Clone)]
pub struct Property {
    pub key: String,
    pub name: StringName,
    /// The node's variable that takes the value.
    pub variable: Option<StringName>,
    pub variant_type: VariantType,
    pub kind: Kind,
    pub hint: PropertyHint,
    pub hint_text: String,
    pub mark: KeyMark,
    pub default: Variant,
    /// While the default is this, it is only shown, and the key counts as missing.
    pub placeholder: Option<Variant>,
    pub help: String,
}

/// Parses `A,B:4,C`. A name with no number gets the number after the previous one, or for flags its own bit.
fn choices(hint_text: &str, is_flags: bool) -> Vec<Choice> {
    let mut next = 0;
    let choice = |(index, part): (usize, &str)| {
        let (name, number) = part.split_once(':').map_or((part, None), |(name, n)| (name, n.trim().parse().ok()));
        let number = number.unwrap_or(if is_flags { 1 << index.min(62) } else { next });
        next = i64::saturating_add(number, 1);
        (name.trim().to_owned(), number)
    };
    hint_text.split(',').enumerate().map(choice).filter(|(name, _)| !name.is_empty()).collect()
}

pub(super) fn hint_of(number: i64) -> PropertyHint {
    // This is the hint of `@export_file_path`, which is newer than the API that we build against.
    const FILE_PATH: i64 = 44;
    let known = i32::try_from(number).ok().and_then(PropertyHint::try_from_ord);
    if number == FILE_PATH { PropertyHint::FILE } else { known.unwrap_or(PropertyHint::NONE) }
}

impl Property {
    /// Returns `None` for a type that a key cannot hold.
    pub fn new(key: &str, variant_type: VariantType, hint: PropertyHint, hint_text: &str) -> Option<Self> {
        let kind = match (kind_of(variant_type), hint) {
            (Some(Kind::Int), PropertyHint::ENUM) => Kind::Choice(choices(hint_text, false)),
            (Some(Kind::Int), PropertyHint::FLAGS) => Kind::Flags(choices(hint_text, true)),
            (Some(Kind::Text), PropertyHint::ENUM) => {
                Kind::TextChoice(hint_text.split(',').map(|name| name.trim().to_owned()).collect())
            }
            (None, PropertyHint::RESOURCE_TYPE) if variant_type == VariantType::OBJECT => Kind::Text,
            (kind, _) => kind?,
        };
        Some(Self {
            key: key.to_owned(),
            name: key.into(),
            variable: None,
            variant_type,
            kind,
            hint,
            hint_text: hint_text.to_owned(),
            mark: KeyMark::of_key(key),
            default: Variant::nil(),
            placeholder: None,
            help: String::new(),
        })
    }

    /// Makes a property from Godot's description of an exported variable.
    pub fn of_variable(info: &VarDictionary) -> Option<Self> {
        let hint = hint_of(field(info, "hint"));
        let (key, hint_text): (GString, GString) = (field(info, "name"), field(info, "hint_string"));
        let property =
            Self::new(&key.to_string(), VariantType::try_from_ord(field(info, "type"))?, hint, &hint_text.to_string())?;
        Some(Self { variable: Some(property.name.clone()), ..property })
    }

    pub fn origin() -> Option<Self> {
        let origin = Self::new("origin", VariantType::VECTOR3, PropertyHint::NONE, "")?;
        Some(Self { mark: KeyMark::Position, default: Vector3::ZERO.to_variant(), ..origin })
    }

    pub fn is_resource(&self) -> bool {
        self.variant_type == VariantType::OBJECT
    }

    /// Whether both properties accept the same texts.
    pub fn reads_like(&self, other: &Self) -> bool {
        (self.variant_type, self.hint, &self.hint_text) == (other.variant_type, other.hint, &other.hint_text)
    }

    pub fn is_file(&self) -> bool {
        use PropertyHint as Hint;
        let hints =
            [Hint::FILE, Hint::DIR, Hint::GLOBAL_FILE, Hint::GLOBAL_DIR, Hint::SAVE_FILE, Hint::GLOBAL_SAVE_FILE];
        self.kind == Kind::Text && hints.contains(&self.hint)
    }

    /// Converts from map units and axes to Godot's, or back.
    fn convert_units(&self, value: Value, space: Space, to_godot: bool) -> Value {
        let scale = |number: f64| match (self.mark.scales(), to_godot) {
            (false, _) => number,
            (true, true) => number / space.units_per_meter,
            (true, false) => number * space.units_per_meter,
        };
        match value {
            Value::Float(number) => Value::Float(scale(number)),
            Value::Numbers(mut numbers) if self.mark != KeyMark::None && self.kind != Kind::Color => {
                for number in numbers.iter_mut() {
                    *number = scale(*number);
                }
                if numbers.len() == 3 {
                    numbers.rotate_left(if to_godot { 1 } else { 2 });
                }
                Value::Numbers(numbers)
            }
            other => other,
        }
    }

    /// Returns the limits of an `@export_range`. An end with `or_less` or `or_greater` has no limit.
    fn range(&self) -> Option<(f64, f64)> {
        let mut parts = self.hint_text.split(',').map(str::trim).filter(|_| self.hint == PropertyHint::RANGE);
        let (min, max): (f64, f64) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        let has_word = |word| self.hint_text.contains(word);
        let range =
            (if has_word("or_less") { f64::MIN } else { min }, if has_word("or_greater") { f64::MAX } else { max });
        (range.0 <= range.1).then_some(range)
    }

    /// Parses `text`. Returns the value, or `None` if the default applies, and a warning if the text was wrong.
    pub fn read(&self, text: &str, space: Space, trust: &Trust) -> (Option<Variant>, Option<String>) {
        // Editors write an empty value for a key that was never filled in.
        let is_free_text = self.kind == Kind::Text && !self.is_resource();
        if text.trim().is_empty() && !is_free_text {
            return (None, None);
        }
        let value = if self.is_resource() {
            self.read_resource(text, trust)
        } else if self.is_file() && !text.trim().is_empty() {
            trust.file(text).map(|path| value_to_variant(&Value::Text(path), self.variant_type))
        } else {
            return self.read_plain(text, space);
        };
        value.map_or_else(|error| (None, Some(format!("{error}, so the default is used"))), |value| (value, None))
    }

    fn read_plain(&self, text: &str, space: Space) -> (Option<Variant>, Option<String>) {
        // Quake gives a direction as a single angle.
        let as_angle = |error| match (self.mark, text.trim().parse::<f64>()) {
            (KeyMark::Direction, Ok(angle)) if angle.is_finite() && self.kind == Kind::Vector(3) => {
                Ok(Value::Numbers(hammerite_map::orientation::from_angle(angle).x_axis.to_array()[..].into()))
            }
            _ => Err(error),
        };
        let value = match self.kind.parse(text).or_else(as_angle) {
            Ok(Value::Numbers(numbers))
                if matches!(self.mark, KeyMark::Position | KeyMark::Offset)
                    && numbers.iter().any(|n| n.abs() > limits::COORDINATE) =>
            {
                let limit = limits::COORDINATE;
                return (
                    None,
                    Some(format!("{} is over {limit} units away, so the default is used", Message::quote(text))),
                );
            }
            Ok(value) => self.convert_units(value, space, true),
            Err(error) => return (None, Some(format!("{error}, so the default is used"))),
        };
        let number = match value {
            Value::Int(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        };
        match number.zip(self.range()).map(|(number, (min, max))| (number, number.clamp(min, max))) {
            Some((number, clamped)) if number != clamped => {
                let clamped = value_to_variant(&Value::Float(clamped), self.variant_type).unwrap_or_default();
                let warning =
                    format!("{} is out of range, so {} is used", Message::quote(text), self.to_text(&clamped, space));
                (Some(clamped), Some(warning))
            }
            _ => (value_to_variant(&value, self.variant_type), None),
        }
    }

    fn read_resource(&self, text: &str, trust: &Trust) -> Result<Option<Variant>, String> {
        let resource = trust.resource(text, &self.hint_text)?.to_variant();
        let wrong = || format!("{} is not a {}", Message::quote(text), self.hint_text);
        self.coerce(&resource).map(Some).ok_or_else(wrong)
    }

    /// Converts a script's value to this property's type. Returns `None` if it is incompatible or not finite.
    pub fn coerce(&self, value: &Variant) -> Option<Variant> {
        if !self.is_resource() {
            let plain = variant_to_value(value).filter(|plain| match plain {
                Value::Float(number) => number.is_finite(),
                Value::Numbers(numbers) => numbers.iter().all(|number| number.is_finite()),
                _ => true,
            });
            return value_to_variant(&plain?, self.variant_type);
        }
        // Unknown data is never a valid value, even for a key that takes any resource.
        let resource = object_of::<Resource>(value).filter(|it| !it.is_class("HammeriteUnknownData"))?;
        self.hint_text.split(',').any(|class| script::is_a(&resource, class.trim())).then(|| value.clone())
    }

    /// Returns `value` as the text of a `.map`.
    pub fn to_text(&self, value: &Variant, space: Space) -> String {
        variant_to_value(value)
            .map_or_else(|| to_map_text(value), |plain| self.kind.format(&self.convert_units(plain, space, false)))
    }

    /// Whether `value` survives a round trip through [`Self::to_text`].
    pub fn text_holds(&self, value: &Variant) -> bool {
        let back = || value_to_variant(&self.kind.parse(&to_map_text(value)).ok()?, self.variant_type);
        !self.is_resource() && (self.kind != Kind::Color || back().as_ref() == Some(value))
    }
}
