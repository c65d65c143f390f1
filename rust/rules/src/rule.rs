//! The words that the tables are written in. A rule is a condition on the map's keys, and an action on the keys that
//! the stock class gets.

use std::cell::Cell;

pub(crate) const FLAGS_KEY: &str = "spawnflags";

/// A rule names a key of worldspawn with this before it.
pub const WORLD_PREFIX: &str = "worldspawn.";

type Key = &'static str;

/// Gives the map's number in a key, which is 0 if the key is missing.
pub(crate) type Numbers<'a> = &'a dyn Fn(Key) -> f64;

/// A condition always looks at the keys as the map has them.
#[derive(Clone, Copy)]
pub(crate) enum When {
    Always,
    /// The entity has any of these spawnflags.
    Flag(i64),
    /// It has none of them.
    NoFlag(i64),
    Has(Key),
    /// The key is missing or empty.
    Lacks(Key),
    Is(Key, f64),
    /// The key is missing or empty, or is 0.
    Unset(Key),
    /// The key is a number above 0.
    Positive(Key),
    /// The key is a number from the first to the second.
    Between(Key, f64, f64),
}

#[derive(Clone, Copy)]
pub(crate) enum Action {
    Set(Key, &'static str),
    Default(Key, &'static str),
    Remove(Key),
    Copy(Key, Key),
    Scale(Key, f64),
    Convert(Key, Key, fn(f64) -> f64),
    Compute(Key, fn(Numbers) -> Option<f64>),
    Choose(Key, Key, &'static [&'static str]),
    Prefix(Key, Key, &'static str),
    SetFlags(i64),
    ClearFlags(i64),
}

pub struct Rule {
    pub(crate) when: When,
    pub(crate) action: Action,
}

impl Rule {
    /// Whether it may give `key` a fixed value.
    pub fn sets(&self, key: &str) -> bool {
        matches!(self.action, Action::Set(own, _) | Action::Default(own, _) if own == key)
    }

    /// The key that it changes, if that change depends on the map's `key`.
    pub fn key_derived_from(&self, key: &str) -> Option<&'static str> {
        let (from, to) = match self.action {
            Action::Set(own, _) | Action::Default(own, _) | Action::Remove(own) | Action::Scale(own, _) => (own, own),
            Action::Copy(from, to)
            | Action::Convert(from, to, _)
            | Action::Choose(from, to, _)
            | Action::Prefix(from, to, _) => (from, to),
            Action::SetFlags(_) | Action::ClearFlags(_) => (FLAGS_KEY, FLAGS_KEY),
            Action::Compute(own, function) => (if reads(function, key) { key } else { own }, own),
        };
        self.when.key().into_iter().chain([from]).any(|own| own.eq_ignore_ascii_case(key)).then_some(to)
    }
}

/// A function of [`Action::Compute`] has to ask for all of its keys, whatever their values are.
fn reads(function: fn(Numbers) -> Option<f64>, key: &str) -> bool {
    let is_read = Cell::new(false);
    function(&|asked| {
        is_read.set(is_read.get() || asked.eq_ignore_ascii_case(key));
        0.0
    });
    is_read.get()
}

pub(crate) fn number(text: Option<&str>) -> Option<f64> {
    hammerite_map::parse_numbers(text?)?.first().copied()
}

pub(crate) fn flags(text: Option<&str>) -> i64 {
    number(text).unwrap_or_default() as i64
}

impl When {
    fn key(self) -> Option<Key> {
        match self {
            Self::Always => None,
            Self::Flag(_) | Self::NoFlag(_) => Some(FLAGS_KEY),
            Self::Has(key) | Self::Lacks(key) | Self::Unset(key) | Self::Positive(key) => Some(key),
            Self::Is(key, _) | Self::Between(key, ..) => Some(key),
        }
    }

    pub fn holds<'a>(self, map_key: impl Fn(&str) -> Option<&'a str>) -> bool {
        let text = |key| map_key(key).filter(|text| !text.trim().is_empty());
        match self {
            Self::Always => true,
            Self::Flag(bits) => flags(text(FLAGS_KEY)) & bits != 0,
            Self::NoFlag(bits) => flags(text(FLAGS_KEY)) & bits == 0,
            Self::Has(key) => text(key).is_some(),
            Self::Lacks(key) => text(key).is_none(),
            Self::Is(key, value) => number(text(key)) == Some(value),
            Self::Unset(key) => number(text(key)).unwrap_or_default() == 0.0,
            Self::Positive(key) => number(text(key)).is_some_and(|value| value > 0.0),
            Self::Between(key, min, max) => number(text(key)).is_some_and(|value| (min..=max).contains(&value)),
        }
    }

    pub const fn set(self, key: Key, text: &'static str) -> Rule {
        Rule { when: self, action: Action::Set(key, text) }
    }

    /// Sets the key, unless the map gives it a value of its own.
    pub const fn default(self, key: Key, text: &'static str) -> Rule {
        Rule { when: self, action: Action::Default(key, text) }
    }

    /// The class's own default then applies.
    pub const fn remove(self, key: Key) -> Rule {
        Rule { when: self, action: Action::Remove(key) }
    }

    /// Gives `to` the map's value of `from`.
    pub const fn copy(self, from: Key, to: Key) -> Rule {
        Rule { when: self, action: Action::Copy(from, to) }
    }

    /// Multiplies the value that the key has after the rules before this one.
    pub const fn scale(self, key: Key, factor: f64) -> Rule {
        Rule { when: self, action: Action::Scale(key, factor) }
    }

    /// Gives `to` a function of the map's number in `from`, if that has one.
    pub const fn convert(self, from: Key, to: Key, function: fn(f64) -> f64) -> Rule {
        Rule { when: self, action: Action::Convert(from, to, function) }
    }

    /// Gives `to` a function of several of the map's numbers, if the function has a result.
    pub const fn compute(self, to: Key, function: fn(Numbers) -> Option<f64>) -> Rule {
        Rule { when: self, action: Action::Compute(to, function) }
    }

    /// Gives `to` the one of `texts` that the map's number in `from` chooses, unless the map gives `to` a text of its own.
    /// A missing number is 0.
    pub const fn choose(self, from: Key, to: Key, texts: &'static [&'static str]) -> Rule {
        Rule { when: self, action: Action::Choose(from, to, texts) }
    }

    /// Gives `to` the map's value of `from`, if that has one, with the same exception.
    pub const fn copy_text(self, from: Key, to: Key) -> Rule {
        self.prefix(from, to, "")
    }

    /// The same, with `text` before the value.
    pub const fn prefix(self, from: Key, to: Key, text: &'static str) -> Rule {
        Rule { when: self, action: Action::Prefix(from, to, text) }
    }

    pub const fn set_flags(self, bits: i64) -> Rule {
        Rule { when: self, action: Action::SetFlags(bits) }
    }

    pub const fn clear_flags(self, bits: i64) -> Rule {
        Rule { when: self, action: Action::ClearFlags(bits) }
    }
}

pub(crate) const fn default(key: Key, text: &'static str) -> Rule {
    When::Always.default(key, text)
}

pub(crate) const fn convert(from: Key, to: Key, function: fn(f64) -> f64) -> Rule {
    When::Always.convert(from, to, function)
}

pub(crate) const fn choose(from: Key, to: Key, texts: &'static [&'static str]) -> Rule {
    When::Always.choose(from, to, texts)
}

/// The game's name for a key.
pub(crate) const fn alias(from: Key, to: Key) -> Rule {
    When::Has(from).copy(from, to)
}

/// The same, where the game takes 0 to mean that the key is not set.
pub(crate) const fn alias_unless_zero(from: Key, to: Key) -> Rule {
    When::Positive(from).copy(from, to)
}

/// The game takes 0 to mean the default, which is the class's own.
pub(crate) const fn zero_is_default(key: Key) -> Rule {
    When::Is(key, 0.0).remove(key)
}

/// The class's own meaning of these spawnflags does not hold in the game.
pub(crate) const fn ignore_flags(bits: i64) -> Rule {
    When::Always.clear_flags(bits)
}
