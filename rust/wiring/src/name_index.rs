use std::collections::BTreeMap;

use hammerite_map::files::fold;

/// Finds values by targetname, in any letter case. A target that ends in `*` finds every name with that start.
pub struct NameIndex<T>(BTreeMap<String, Vec<T>>);

impl<T> Default for NameIndex<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> NameIndex<T> {
    /// An empty name is ignored.
    pub fn insert(&mut self, name: &str, value: T) {
        if !name.trim().is_empty() {
            self.0.entry(fold(name.trim())).or_default().push(value);
        }
    }

    /// In the order of their names, and then in the order in which they were inserted.
    pub fn find<'a>(&'a self, target: &str) -> impl Iterator<Item = &'a T> + use<'a, T> {
        let target = fold(target.trim());
        let from = self.0.range(target.strip_suffix('*').unwrap_or(&target).to_owned()..);
        let is_meant = move |name: &str| target.strip_suffix('*').map_or(name == target, |stem| name.starts_with(stem));
        from.take_while(move |(name, _)| is_meant(name)).flat_map(|(_, values)| values)
    }
}
