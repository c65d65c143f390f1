//! One declared key: its type, and how its text becomes a value.

use godot::prelude::*;
use godot::register::info::PropertyHint;
use hammerite_map::value::{Choice, Kind, Value};
use hammerite_map::{Message, limits};
use hammerite_world::Space;

use super::spelling::{kind_of, plain, spell, variant};
use crate::convert::object_of;
use crate::document::Home;
use crate::script::{self, field};

/// What a property's value means beyond its type.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Measure {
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
}

impl Measure {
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
    pub measure: Measure,
    pub default: Variant,
    /// While the default is this, it is only shown, and the key counts as missing.
    pub placeholder: Option<Variant>,
    pub help: String,
}

/// Reads `A,B:4,C`, in which a name with no number follows from the one before.
fn choices(hint_text: &str, is_flags: bool) -> Vec<Choice> {
    let mut next = 0;
    let choice = |(place, part): (usize, &str)| {
        let (name, number) = part.split_once(':').map_or((part, None), |(name, n)| (name, n.trim().parse().ok()));
        let number = number.unwrap_or(if is_flags { 1 << place.min(62) } else { next });
        next = i64::saturating_add(number, 1);
        (name.trim().to_owned(), number)
    };
    hint_text.split(',').enumerate().map(choice).filter(|(name, _)| !name.is_empty()).collect()
}

pub(super) fn hint_of(number: i64) -> PropertyHint {
    // `@export_file_path`, which is newer than the API that we build against.
    const FILE_PATH: i64 = 44;
    let known = i32::try_from(number).ok().and_then(PropertyHint::try_from_ord);
    if number == FILE_PATH { PropertyHint::FILE } else { known.unwrap_or(PropertyHint::NONE) }
}

impl Property {
    /// `None` for a type that a key cannot hold.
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
            measure: Measure::of_key(key),
            default: Variant::nil(),
            placeholder: None,
            help: String::new(),
        })
    }

    /// From Godot's description of an exported variable.
    pub fn of_variable(info: &VarDictionary) -> Option<Self> {
        let hint = hint_of(field(info, "hint"));
        let (key, hint_text): (GString, GString) = (field(info, "name"), field(info, "hint_string"));
        let property =
            Self::new(&key.to_string(), VariantType::try_from_ord(field(info, "type"))?, hint, &hint_text.to_string())?;
        Some(Self { variable: Some(property.name.clone()), ..property })
    }

    pub fn origin() -> Option<Self> {
        let origin = Self::new("origin", VariantType::VECTOR3, PropertyHint::NONE, "")?;
        Some(Self { measure: Measure::Position, default: Vector3::ZERO.to_variant(), ..origin })
    }

    pub fn is_resource(&self) -> bool {
        self.variant_type == VariantType::OBJECT
    }

    /// Whether both accept the same texts.
    pub fn reads_like(&self, other: &Self) -> bool {
        (self.variant_type, self.hint, &self.hint_text) == (other.variant_type, other.hint, &other.hint_text)
    }

    pub fn is_file(&self) -> bool {
        use PropertyHint as Hint;
        let hints =
            [Hint::FILE, Hint::DIR, Hint::GLOBAL_FILE, Hint::GLOBAL_DIR, Hint::SAVE_FILE, Hint::GLOBAL_SAVE_FILE];
        self.kind == Kind::Text && hints.contains(&self.hint)
    }

    /// Between map units and axes and Godot's, in either direction.
    fn measured(&self, value: Value, space: Space, to_godot: bool) -> Value {
        let scale = |number: f64| match (self.measure.scales(), to_godot) {
            (false, _) => number,
            (true, true) => number / space.units_per_meter,
            (true, false) => number * space.units_per_meter,
        };
        match value {
            Value::Float(number) => Value::Float(scale(number)),
            Value::Numbers(mut numbers) if self.measure != Measure::None && self.kind != Kind::Color => {
                numbers.iter_mut().for_each(|number| *number = scale(*number));
                if numbers.len() == 3 {
                    numbers.rotate_left(if to_godot { 1 } else { 2 });
                }
                Value::Numbers(numbers)
            }
            other => other,
        }
    }

    /// The ends of an `@export_range` that may not be passed.
    fn range(&self) -> Option<(f64, f64)> {
        let mut parts = self.hint_text.split(',').map(str::trim).filter(|_| self.hint == PropertyHint::RANGE);
        let (least, most): (f64, f64) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        let passes = |word| self.hint_text.contains(word);
        let range =
            (if passes("or_less") { f64::MIN } else { least }, if passes("or_greater") { f64::MAX } else { most });
        (range.0 <= range.1).then_some(range)
    }

    /// The value of `text`, unless the default stands; and what was wrong with it.
    pub fn read(&self, text: &str, home: &Home) -> (Option<Variant>, Option<String>) {
        // Editors write an empty value for a key that was never filled in.
        let is_free_text = self.kind == Kind::Text && !self.is_resource();
        if text.trim().is_empty() && !is_free_text {
            return (None, None);
        }
        let value = if self.is_resource() {
            self.read_resource(text, home)
        } else if self.is_file() && !text.trim().is_empty() {
            home.trust().file(text).map(|path| variant(&Value::Text(path), self.variant_type))
        } else {
            return self.read_plain(text, home.space());
        };
        value.map_or_else(|error| (None, Some(format!("{error}, so the default is used"))), |value| (value, None))
    }

    fn read_plain(&self, text: &str, space: Space) -> (Option<Variant>, Option<String>) {
        // Quake gives a direction as a single angle.
        let as_angle = |error| match (self.measure, text.trim().parse::<f64>()) {
            (Measure::Direction, Ok(angle)) if angle.is_finite() && self.kind == Kind::Vector(3) => {
                Ok(Value::Numbers(hammerite_map::orientation::from_angle(angle).x_axis.to_array()[..].into()))
            }
            _ => Err(error),
        };
        let value = match self.kind.parse(text).or_else(as_angle) {
            Ok(Value::Numbers(at))
                if matches!(self.measure, Measure::Position | Measure::Offset)
                    && at.iter().any(|n| n.abs() > limits::COORDINATE) =>
            {
                let limit = limits::COORDINATE;
                return (
                    None,
                    Some(format!("{} is over {limit} units away, so the default is used", Message::quote(text))),
                );
            }
            Ok(value) => self.measured(value, space, true),
            Err(error) => return (None, Some(format!("{error}, so the default is used"))),
        };
        let number = match value {
            Value::Int(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        };
        match number.zip(self.range()).map(|(number, (least, most))| (number, number.clamp(least, most))) {
            Some((number, held)) if number != held => {
                let held = variant(&Value::Float(held), self.variant_type).unwrap_or_default();
                let complaint =
                    format!("{} is out of range, so {} is used", Message::quote(text), self.to_text(&held, space));
                (Some(held), Some(complaint))
            }
            _ => (variant(&value, self.variant_type), None),
        }
    }

    fn read_resource(&self, text: &str, home: &Home) -> Result<Option<Variant>, String> {
        let resource = home.trust().resource(text, &self.hint_text)?.to_variant();
        let wrong = || format!("{} is not a {}", Message::quote(text), self.hint_text);
        self.coerce(&resource).map(Some).ok_or_else(wrong)
    }

    /// A script's value in this property's own type; `None` if it is of another sort, or not finite.
    pub fn coerce(&self, value: &Variant) -> Option<Variant> {
        if !self.is_resource() {
            let plain = plain(value).filter(|plain| match plain {
                Value::Float(number) => number.is_finite(),
                Value::Numbers(numbers) => numbers.iter().all(|number| number.is_finite()),
                _ => true,
            });
            return variant(&plain?, self.variant_type);
        }
        // What a data file could only carry is no value for a key, even one that takes any resource.
        let resource = object_of::<Resource>(value).filter(|it| !it.is_class("HammeriteUnknownData"))?;
        self.hint_text.split(',').any(|class| script::is_a(&resource, class.trim())).then(|| value.clone())
    }

    /// `value` as a `.map` would spell it.
    pub fn to_text(&self, value: &Variant, space: Space) -> String {
        plain(value).map_or_else(|| spell(value), |plain| self.kind.format(&self.measured(plain, space, false)))
    }

    /// Whether [`Self::to_text`] is enough to give `value` back.
    pub fn text_holds(&self, value: &Variant) -> bool {
        let back = || variant(&self.kind.parse(&spell(value)).ok()?, self.variant_type);
        !self.is_resource() && (self.kind != Kind::Color || back().as_ref() == Some(value))
    }
}
