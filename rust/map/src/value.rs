//! Converts a key's text to a typed value and back, accepting the spellings that mappers use.

use smallvec::{SmallVec, smallvec};

use crate::{Message, format_numbers, parse_numbers};

/// A name, and the number that it stands for.
pub type Choice = (String, i64);

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Bool,
    Int,
    Float,
    Text,
    /// Holds the number of components.
    Vector(usize),
    IntVector(usize),
    Color,
    Choice(Vec<Choice>),
    TextChoice(Vec<String>),
    Flags(Vec<Choice>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    /// A vector's components, or a colour's four from 0 to 1.
    Numbers(SmallVec<[f64; 4]>),
}

/// Returns the form in which identifiers are compared, so that `WallTorch`, `wall_torch` and `Wall Torch` are equal.
pub fn identifier_key(name: &str) -> String {
    let mut key = crate::files::fold(name);
    key.retain(|c| c != '_' && !c.is_whitespace());
    key
}

impl Kind {
    /// The error starts with the quoted text, as in `"x" is not a number`.
    pub fn parse(&self, text: &str) -> Result<Value, String> {
        let word = text.trim();
        let value = match self {
            Self::Text => Some(Value::Text(text.to_owned())),
            Self::Bool => boolean(word).map(Value::Bool),
            Self::Int => integer(word).map(Value::Int),
            Self::Float => number(word).map(Value::Float),
            Self::Vector(size) => components(word, *size).map(Value::Numbers),
            Self::IntVector(size) => components(word, *size)
                .filter(|numbers| numbers.iter().all(|&n| f64::from(n as i32) == n))
                .map(Value::Numbers),
            Self::Color => colour(word).map(Value::Numbers),
            Self::Choice(choices) => {
                let listed = |number: &i64| choices.iter().any(|(_, choice)| choice == number);
                integer(word).filter(listed).or_else(|| named(choices, word)).map(Value::Int)
            }
            Self::TextChoice(choices) => {
                let alike = |choice: &&String| identifier_key(choice) == identifier_key(word);
                let choice = choices.iter().find(|choice| *choice == text).or_else(|| choices.iter().find(alike));
                choice.or_else(|| choices.get(word.parse::<usize>().ok()?)).cloned().map(Value::Text)
            }
            Self::Flags(flags) => integer(word).or_else(|| flag_names(flags, word)).map(Value::Int),
        };
        value.ok_or_else(|| format!("{} is not {}", Message::quote(text), self.expectation()))
    }

    fn expectation(&self) -> String {
        let names = |choices: &[Choice]| {
            choices.iter().map(|(name, number)| format!("{name} ({number})")).collect::<Vec<_>>().join(", ")
        };
        match self {
            Self::Text => "text".to_owned(),
            Self::Bool => "1, 0, true or false".to_owned(),
            Self::Int => "a whole number".to_owned(),
            Self::Float => "a number, such as 1.5".to_owned(),
            Self::Vector(size) => format!("{size} numbers"),
            Self::IntVector(size) => format!("{size} whole numbers"),
            Self::Color => "a colour, such as 255 128 0, 1 0.5 0 or #ff8000".to_owned(),
            Self::Choice(choices) => format!("one of {}", names(choices)),
            Self::TextChoice(choices) => format!("one of {}", choices.join(", ")),
            Self::Flags(flags) => format!("a sum of {}", names(flags)),
        }
    }

    /// Formats a value as it would be written in a `.map`.
    pub fn format(&self, value: &Value) -> String {
        match value {
            Value::Bool(on) => u8::from(*on).to_string(),
            Value::Int(number) => number.to_string(),
            Value::Float(number) => format_numbers(&[*number]),
            Value::Text(text) => text.clone(),
            Value::Numbers(numbers) if *self == Self::Color => format_colour(numbers),
            Value::Numbers(numbers) if matches!(self, Self::IntVector(_)) => format_numbers(numbers),
            Value::Numbers(numbers) => format_singles(numbers),
        }
    }
}

/// Godot's vectors are `f32`, whose 3.2 would otherwise print as 3.200000047683716.
fn format_singles(numbers: &[f64]) -> String {
    numbers.iter().map(|&number| (number as f32 + 0.0).to_string()).collect::<Vec<_>>().join(" ")
}

fn format_colour(rgba: &[f64]) -> String {
    let shown = if rgba.get(3) == Some(&1.0) { &rgba[..3] } else { rgba };
    let bytes: Vec<f64> = shown.iter().map(|channel| (channel * 255.0).round()).collect();
    let exact = shown.iter().zip(&bytes).all(|(channel, byte)| (channel * 255.0 - byte).abs() < 1e-3);
    // Bytes of 0 and 1 alone would be read back as fractions.
    if exact && bytes.iter().take(3).any(|&byte| byte > 1.0) { format_numbers(&bytes) } else { format_singles(shown) }
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

fn integer(word: &str) -> Option<i64> {
    word.parse().ok().or_else(|| number(word).filter(|n| n.fract() == 0.0 && n.abs() < 9e18).map(|n| n as i64))
}

pub(crate) fn boolean(word: &str) -> Option<bool> {
    match word.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        // The compilers use -1 for "off".
        _ => number(word).map(|number| number > 0.0),
    }
}

fn components(word: &str, size: usize) -> Option<SmallVec<[f64; 4]>> {
    // If there are as many parts as components, a comma cannot be a decimal comma.
    let by_commas = || word.trim_matches(['(', ')', '[', ']']).split(',').map(|part| number(part.trim())).collect();
    let numbers: SmallVec<[f64; 4]> = parse_numbers(word).map(|all| all.into_iter().collect()).or_else(by_commas)?;
    (numbers.len() == size && numbers.iter().all(|&number| (number as f32).is_finite())).then_some(numbers)
}

fn colour(word: &str) -> Option<SmallVec<[f64; 4]>> {
    if let Some(hex) = word.strip_prefix('#') {
        let is_hex = matches!(hex.len(), 6 | 8) && hex.bytes().all(|digit| digit.is_ascii_hexdigit());
        let bits = u32::from_str_radix(hex, 16).ok().filter(|_| is_hex)?;
        let bits = if hex.len() == 6 { bits << 8 | 0xff } else { bits };
        return Some(bits.to_be_bytes().iter().map(|&byte| f64::from(byte) / 255.0).collect());
    }
    let numbers = components(word, 3).or_else(|| components(word, 4))?;
    let full = if numbers[..3].iter().any(|&channel| channel > 1.0) { 255.0 } else { 1.0 };
    let alpha = numbers.get(3).map_or(1.0, |&alpha| if alpha > 1.0 { alpha / 255.0 } else { alpha / full });
    let rgba = smallvec![numbers[0] / full, numbers[1] / full, numbers[2] / full, alpha.min(1.0)];
    numbers.iter().all(|&channel| channel >= 0.0).then_some(rgba)
}

fn named(choices: &[Choice], word: &str) -> Option<i64> {
    let key = identifier_key(word);
    choices.iter().find(|(name, _)| identifier_key(name) == key).map(|&(_, number)| number)
}

fn flag_names(flags: &[Choice], word: &str) -> Option<i64> {
    word.split(['|', ',', '+']).map(str::trim).try_fold(0, |sum, part| {
        let by_blanks = || part.split_whitespace().try_fold(0, |sum, name| Some(sum | named(flags, name)?));
        Some(sum | integer(part).or_else(|| named(flags, part)).or_else(by_blanks)?)
    })
}
