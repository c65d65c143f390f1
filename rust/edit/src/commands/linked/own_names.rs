//! The targetnames that one copy of a linked group has in place of another's, so that its wires stay its own.

use std::collections::{HashMap, HashSet};

use hammerite_map::Entity;
use hammerite_map::files::fold;
use hammerite_map::linked_groups::is_protected;

use crate::commands::{Command, KeyKind};
use crate::{Draft, EntityId, names};

#[derive(Default)]
pub(super) struct OwnNames {
    /// By the source's folded name.
    in_place: HashMap<String, String>,
    /// For the target's entities that get a name of their own in this update.
    first: HashMap<EntityId, String>,
}

/// The folded names that the source's entities refer to.
fn targeted(command: &Command, pairs: &[[EntityId; 2]]) -> HashSet<String> {
    let is_target_key = |classname: &str, key: &str| command.types.key_kind(classname, key) == Some(KeyKind::Target);
    let mut targeted = HashSet::new();
    for entity in pairs.iter().filter_map(|&[source, _]| command.draft.entity(source)) {
        let mut entity = Entity::clone(&entity);
        targeted.extend(names::targets(&mut entity, &is_target_key).into_iter().map(|name| fold(name.trim())));
    }
    targeted
}

impl OwnNames {
    /// `pairs` has each of the source's entities with the target's, which has no keys yet if it is new.
    pub fn new(command: &Command, before: &Draft, pairs: &[[EntityId; 2]]) -> Self {
        let (draft, mut own) = (&command.draft, Self::default());
        let (mut shared, mut newly_named) = (HashSet::new(), Vec::new());
        for &[source, target] in pairs {
            let Some((from, to)) = draft.keys(source).zip(draft.keys(target)) else { continue };
            let Some((name, spelled)) = names::name_of(from).zip(from.get("targetname")) else { continue };
            let keeps_name = is_protected(from, "targetname") || is_protected(to, "targetname");
            let was_unnamed = before.keys(source).and_then(names::name_of).is_none();
            match to.get("targetname") {
                None if to.get("classname").is_none() || (was_unnamed && !keeps_name) => {
                    newly_named.push((target, name, spelled.trim(), keeps_name));
                }
                Some(kept) if keeps_name => _ = own.in_place.insert(name, kept.to_owned()),
                _ => _ = shared.insert(name),
            }
        }
        if newly_named.is_empty() {
            return own;
        }
        // As in a duplicate, a name that nothing in the group refers to is shared, so that one switch reaches all copies.
        let targeted = targeted(command, pairs);
        let (mut taken, mut last_numbers) = (names::in_map(draft), HashMap::new());
        for (target, name, spelled, is_protected) in newly_named {
            if !own.in_place.contains_key(&name)
                && !shared.contains(&name)
                && (is_protected || targeted.contains(&name))
            {
                own.in_place.insert(name.clone(), names::take_next(spelled, &mut taken, &mut last_numbers));
            }
            own.first.extend(own.in_place.get(&name).map(|own_name| (target, own_name.clone())));
        }
        own
    }

    pub fn in_place_of(&self, source_name: &str) -> Option<&str> {
        self.in_place.get(&fold(source_name.trim())).map(String::as_str)
    }

    pub fn first_name_of(&self, target: EntityId) -> Option<&str> {
        self.first.get(&target).map(String::as_str)
    }
}
