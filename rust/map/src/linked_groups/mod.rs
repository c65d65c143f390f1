//! TrenchBroom's linked groups.
//!
//! Groups that share a link id are copies of each other, and each has a transformation. When one is edited,
//! TrenchBroom replaces the contents of the others with its own, moved from its transformation to theirs.

mod compare;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};

use glam::{DAffine3, DMat4, DVec2};

pub use self::compare::Contents;
use crate::{Document, Group, GroupKind, Properties};

const LINK_KEY: &str = "_tb_linked_group_id";
/// 16 numbers, row by row. It is left out for the identity.
const TRANSFORMATION_KEY: &str = "_tb_transformation";
/// This key of an entity lists the keys that may differ between copies, separated by `;`.
pub const PROTECTED_KEY: &str = "_tb_protected_properties";

pub fn protected_keys(keys: &Properties) -> impl Iterator<Item = &str> {
    keys.get(PROTECTED_KEY).unwrap_or_default().split(';').filter(|key| !key.is_empty())
}

pub fn is_protected(keys: &Properties, key: &str) -> bool {
    protected_keys(keys).any(|it| it.eq_ignore_ascii_case(key))
}

pub fn protect(keys: &mut Properties, key: &str) {
    if !is_protected(keys, key) {
        let list = protected_keys(keys).chain([key]).collect::<Vec<_>>().join(";");
        keys.set(PROTECTED_KEY, list);
    }
}

impl Group {
    /// TrenchBroom gives one to every group, even if it has no copy.
    pub fn link_id(&self) -> Option<&str> {
        self.properties.get(LINK_KEY).filter(|id| !id.is_empty() && self.kind == GroupKind::Group)
    }

    /// Gives it a link id that no other group has.
    pub fn start_link(&mut self) {
        self.properties.set(LINK_KEY, link_id_from(RandomState::new().hash_one(self.id)));
    }

    pub fn link_to(&mut self, id: &str) {
        self.properties.set(LINK_KEY, id);
    }

    /// Where this copy is, among those that it is linked to.
    pub fn transformation(&self) -> DAffine3 {
        let rows = self.properties.numbers::<16>(TRANSFORMATION_KEY);
        rows.map_or(DAffine3::IDENTITY, |rows| DAffine3::from_mat4(DMat4::from_cols_array(&rows).transpose()))
    }

    /// Records that all of the group's contents have been transformed by `change`.
    pub fn transform_link(&mut self, change: &DAffine3) {
        if self.link_id().is_none() {
            return;
        }
        let moved = *change * self.transformation();
        if moved.abs_diff_eq(DAffine3::IDENTITY, 1e-12) {
            self.properties.remove(TRANSFORMATION_KEY);
        } else {
            self.properties.set_numbers(TRANSFORMATION_KEY, &DMat4::from(moved).transpose().to_cols_array());
        }
    }
}

/// Derives a link id in TrenchBroom's format from `seed`.
fn link_id_from(seed: impl Hash) -> String {
    let [high, low] = [0, 1].map(|half| {
        let mut hasher = DefaultHasher::new();
        (half, &seed).hash(&mut hasher);
        hasher.finish()
    });
    let hex = format!("{high:016x}{low:016x}");
    format!("{{{}-{}-{}-{}-{}}}", &hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..])
}

/// Replaces the link ids of `copies` that are in `taken`. Copies that were linked to each other stay linked.
pub fn separate(copies: &mut [Group], taken: &HashSet<String>) {
    let random = RandomState::new();
    for group in copies {
        if let Some(id) = group.link_id().filter(|&id| taken.contains(id)) {
            let id = link_id_from(random.hash_one(id));
            group.properties.set(LINK_KEY, id);
        }
    }
}

/// The indices of the groups that share each link id, where there are several.
fn link_sets(groups: &[Group]) -> Vec<Vec<usize>> {
    let mut sets: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, group) in groups.iter().enumerate() {
        if let Some(id) = group.link_id() {
            sets.entry(id).or_default().push(index);
        }
    }
    sets.into_values().filter(|set| set.len() > 1).collect()
}

/// Whether any two of `groups` are linked.
pub fn has_links(groups: &[Group]) -> bool {
    !link_sets(groups).is_empty()
}

/// Unlinks each group that is no longer a copy of the others, because TrenchBroom would overwrite the difference. The
/// largest set of identical copies keeps the link id. Returns the names of the unlinked groups.
pub(crate) fn unlink_edited(document: &mut Document, texture_size: &dyn Fn(&str) -> Option<DVec2>) -> Vec<String> {
    /// A group is compared with at most this many others, which keeps the time linear.
    const MAX_COMPARED: usize = 16;
    let sets = link_sets(&document.groups);
    if sets.is_empty() {
        return Vec::new();
    }
    let (groups, contents) = (&document.groups, Contents::new(document, texture_size));
    let mut new_ids = HashMap::new();
    for set in sets {
        let mut variants: Vec<Vec<usize>> = Vec::new();
        for index in set {
            let is_copy = |variant: &&mut Vec<usize>| contents.are_copies(&groups[variant[0]], &groups[index]);
            match variants.iter_mut().take(MAX_COMPARED).find(is_copy) {
                Some(variant) => variant.push(index),
                None => variants.push(vec![index]),
            }
        }
        variants.sort_by_key(|variant| std::cmp::Reverse(variant.len()));
        for variant in &variants[1..] {
            let first = &groups[variant[0]];
            let id = link_id_from((first.link_id(), first.id));
            new_ids.extend(variant.iter().map(|&index| (index, id.clone())));
        }
    }
    let mut names = Vec::new();
    for (index, group) in document.groups.iter_mut().enumerate() {
        if let Some(id) = new_ids.remove(&index) {
            group.properties.set(LINK_KEY, id);
            names.push(group.name.clone());
        }
    }
    names
}
