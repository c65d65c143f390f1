use std::borrow::Cow;

use hammerite_map::format_numbers;

use crate::rule::{Action, FLAGS_KEY, Rule, flags, number};

/// The keys that a stock class gets in place of the map's. One with no text counts as missing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Translation(Vec<(&'static str, Option<Cow<'static, str>>)>);

impl Translation {
    /// `map_key` gives the text of one of the entity's keys.
    pub fn new<'a>(rules: &[&Rule], map_key: impl Fn(&str) -> Option<&'a str>) -> Self {
        let mut translation = Self::default();
        for rule in rules.iter().filter(|rule| rule.when.holds(&map_key)) {
            let present = |key| translation.get(key).unwrap_or_else(|| map_key(key));
            let with_flags =
                |bits: i64| (bits != flags(present(FLAGS_KEY))).then(|| (FLAGS_KEY, Some(bits.to_string().into())));
            let lacks_text = |key| map_key(key).is_none_or(|own| own.trim().is_empty() || number(Some(own)).is_some());
            let change = match rule.action {
                Action::Set(key, text) => Some((key, Some(text.into()))),
                Action::Default(key, text) => {
                    map_key(key).is_none_or(|own| own.trim().is_empty()).then(|| (key, Some(text.into())))
                }
                Action::Remove(key) => Some((key, None)),
                Action::Copy(from, to) => Some((to, map_key(from).map(|text| text.to_owned().into()))),
                Action::Scale(key, factor) => {
                    number(present(key)).map(|value| (key, Some(format_numbers(&[value * factor]).into())))
                }
                Action::Convert(from, to, function) => {
                    number(map_key(from)).map(|value| (to, Some(format_numbers(&[function(value)]).into())))
                }
                Action::Compute(to, function) => function(&|key| number(map_key(key)).unwrap_or_default())
                    .map(|value| (to, Some(format_numbers(&[value]).into()))),
                Action::Choose(from, to, texts) => {
                    let chosen = texts.get(number(map_key(from)).unwrap_or_default() as usize);
                    lacks_text(to).then(|| (to, chosen.map(|&text| text.into())))
                }
                Action::Prefix(from, to, text) => {
                    let own = map_key(from).filter(|_| lacks_text(to));
                    own.map(|own| (to, Some(format!("{text}{}", own.trim()).into())))
                }
                Action::SetFlags(bits) => with_flags(flags(present(FLAGS_KEY)) | bits),
                Action::ClearFlags(bits) => with_flags(flags(present(FLAGS_KEY)) & !bits),
            };
            if let Some(change) = change {
                translation.0.retain(|(key, _)| *key != change.0);
                translation.0.push(change);
            }
        }
        translation
    }

    /// `None` if the key is as the map has it, and `Some(None)` if it counts as missing.
    pub fn get(&self, key: &str) -> Option<Option<&str>> {
        self.0.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, text)| text.as_deref())
    }

    /// The keys that `other` has otherwise.
    pub fn differences(&self, other: &Self) -> Vec<&'static str> {
        let only_other = other.0.iter().filter(|(key, _)| self.get(key).is_none());
        self.0.iter().chain(only_other).map(|(key, _)| *key).filter(|key| self.get(key) != other.get(key)).collect()
    }
}
