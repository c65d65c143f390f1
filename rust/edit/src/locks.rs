//! What the author has locked, so that the editor neither picks nor cuts it.

use std::collections::HashSet;
use std::hash::BuildHasher;

use hammerite_map::{GroupId, GroupKind, GroupStates, Properties};
use rustc_hash::FxBuildHasher;

use crate::{Draft, groups};

/// This key of worldspawn lists the classnames that are locked, with spaces between them.
const CLASSES_KEY: &str = "_locked_classes";

/// Stands for a classname in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClassKey(u64);

impl ClassKey {
    pub fn of(classname: &str) -> Self {
        Self(FxBuildHasher.hash_one(classname.trim().to_ascii_lowercase()))
    }
}

pub fn locked_classes(world: &Properties) -> impl Iterator<Item = &str> {
    world.get(CLASSES_KEY).unwrap_or_default().split_whitespace()
}

pub(crate) fn set_class_locked(world: &mut Properties, classname: &str, is_locked: bool) {
    let others = locked_classes(world).filter(|other| !other.eq_ignore_ascii_case(classname));
    match others.chain(is_locked.then_some(classname)).collect::<Vec<_>>().join(" ") {
        list if list.is_empty() => drop(world.remove(CLASSES_KEY)),
        list => world.set(CLASSES_KEY, list),
    }
}

#[derive(Default)]
pub(crate) struct Locks {
    /// `None` stands for the default layer.
    groups: HashSet<Option<GroupId>>,
    classes: HashSet<ClassKey>,
}

impl Locks {
    pub fn new(draft: &Draft) -> Self {
        let Some(world) = draft.world().and_then(|world| draft.keys(world)) else { return Self::default() };
        let is_default_locked = GroupStates::is_default_layer_locked(world);
        let is_locked = |&id: &Option<GroupId>| {
            let is_in_default = groups::ancestry(draft, id).all(|group| group.kind == GroupKind::Group);
            (is_default_locked && is_in_default) || groups::ancestry(draft, id).any(|group| group.is_locked())
        };
        let all = draft.groups().into_iter().map(|group| Some(group.id)).chain([None]);
        Self { groups: all.filter(is_locked).collect(), classes: locked_classes(world).map(ClassKey::of).collect() }
    }

    pub fn holds(&self, group: Option<GroupId>, class: ClassKey) -> bool {
        self.groups.contains(&group) || self.classes.contains(&class)
    }
}
