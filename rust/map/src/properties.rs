use glam::DVec3;
use smallvec::SmallVec;

use crate::steps;

/// An entity's keys and their text, in file order. A key is found in any letter case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(Vec<(String, String)>);

impl Properties {
    /// Keeps the last value of a repeated key, as the compilers do. Calls `repeated` with the key whenever a different
    /// value is dropped.
    pub fn from_pairs(mut pairs: Vec<(String, String)>, mut repeated: impl FnMut(&str)) -> Self {
        /// Up to this many, comparing every two keys is cheaper than hashing each.
        const FEW: usize = 24;
        let is_new = |at: usize| {
            steps::add(at);
            pairs[..at].iter().all(|(existing, _)| !existing.eq_ignore_ascii_case(&pairs[at].0))
        };
        if pairs.len() <= FEW && (1..pairs.len()).all(is_new) {
            pairs.shrink_to_fit();
            return Self(pairs);
        }
        let mut indices = std::collections::HashMap::with_capacity(pairs.len());
        let mut kept: Vec<(String, String)> = Vec::with_capacity(pairs.len());
        for (key, value) in pairs {
            let index = *indices.entry(key.to_ascii_lowercase()).or_insert(kept.len());
            match kept.get_mut(index) {
                None => kept.push((key, value)),
                Some((_, old)) if *old == value => {}
                Some((_, old)) => {
                    repeated(&key);
                    *old = value;
                }
            }
        }
        kept.shrink_to_fit();
        Self(kept)
    }

    fn index_of(&self, key: &str) -> Option<usize> {
        steps::add(self.0.len());
        self.0.iter().position(|(existing, _)| existing.eq_ignore_ascii_case(key))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.index_of(key).map(|index| self.0[index].1.as_str())
    }

    pub fn set(&mut self, key: &str, value: impl Into<String>) {
        match self.index_of(key) {
            Some(index) => self.0[index].1 = value.into(),
            None => self.0.push((key.to_owned(), value.into())),
        }
    }

    /// A flag that is off has no key.
    pub fn set_flag(&mut self, key: &str, is_on: bool) {
        if is_on { self.set(key, "1") } else { drop(self.remove(key)) }
    }

    pub fn remove(&mut self, key: &str) -> Option<String> {
        self.index_of(key).map(|index| self.0.remove(index).1)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut String)> {
        self.0.iter_mut().map(|(key, value)| (key.as_str(), value))
    }

    /// Returns `None` unless the key holds exactly `N` numbers.
    pub fn numbers<const N: usize>(&self, key: &str) -> Option<[f64; N]> {
        parse_numbers(self.get(key)?)?.as_slice().try_into().ok()
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.numbers(key).map(|[number]| number)
    }

    pub fn vector(&self, key: &str) -> Option<DVec3> {
        self.numbers(key).map(DVec3::from_array)
    }

    /// Whether the key is true, by the same rules as a `bool` property.
    pub fn flag(&self, key: &str) -> bool {
        self.get(key).and_then(|text| crate::value::boolean(text.trim())).unwrap_or_default()
    }

    pub fn set_numbers(&mut self, key: &str, numbers: &[f64]) {
        self.set(key, format_numbers(numbers));
    }
}

/// Parses finite numbers separated by whitespace, or by a comma and whitespace, with optional brackets. A comma between
/// digits could be a decimal comma, so it is rejected unless the text is a single word with several commas.
pub fn parse_numbers(text: &str) -> Option<SmallVec<[f64; 9]>> {
    let is_by_commas = text.matches(',').nth(1).is_some() && !text.trim().contains(char::is_whitespace);
    text.split(|c: char| c.is_whitespace() || matches!(c, '(' | ')' | '[' | ']') || (is_by_commas && c == ','))
        .map(|word| word.strip_suffix(',').unwrap_or(word))
        .filter(|word| !word.is_empty())
        .map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()))
        .collect()
}

/// Formats each number with the fewest digits that read back exactly.
pub fn format_numbers(numbers: &[f64]) -> String {
    // Adding zero turns -0 into 0.
    numbers.iter().map(|number| (number + 0.0).to_string()).collect::<Vec<_>>().join(" ")
}
