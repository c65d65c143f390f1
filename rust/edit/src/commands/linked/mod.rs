//! TrenchBroom's linked groups: copies of one group, each in its own place. An edit of one reaches the others.

mod contents;
mod own_names;
mod update;

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::DVec3;
use hammerite_map::linked_groups::protect;
use hammerite_map::{Group, GroupId, GroupKind, State};

use self::contents::Tree;
use self::update::Update;
use super::repeat::Repeatable;
use super::{Command, clipboard};
use crate::change_set::differing_keys;
use crate::groups::ancestry;
use crate::selection::{Members, group_of};
use crate::{Change, Draft, EntityId, EntityRecord, Object, PartRecord, Refusal};

/// The groups that share each link id, where there are several.
fn link_sets(draft: &Draft) -> BTreeMap<String, Vec<GroupId>> {
    let mut sets: BTreeMap<String, Vec<GroupId>> = BTreeMap::new();
    for group in draft.groups() {
        if let Some(link) = group.link_id() {
            sets.entry(link.to_owned()).or_default().push(group.id);
        }
    }
    sets.retain(|_, set| set.len() > 1);
    sets
}

/// The other groups that `group` is linked to.
pub fn copies_of(draft: &Draft, group: GroupId) -> Vec<GroupId> {
    let set = draft.group(group).and_then(Group::link_id).and_then(|link| link_sets(draft).remove(link));
    set.into_iter().flatten().filter(|&id| id != group).collect()
}

pub(super) fn has_copies(draft: &Draft, groups: &[GroupId]) -> bool {
    !groups.is_empty() && link_sets(draft).values().flatten().any(|id| groups.contains(id))
}

fn selected_groups(command: &Command) -> Result<Members, Refusal> {
    let is_group = |object: &Object| match *object {
        Object::Group(id) => command.draft.group(id).is_some_and(|group| group.kind == GroupKind::Group),
        _ => false,
    };
    if command.selection.iter().all(is_group) { command.selected() } else { Err("Select only whole groups".into()) }
}

/// Adds linked copies of the selected groups, and selects them. Returns each entity that was copied, with its copy.
pub fn duplicate(command: &mut Command, offset: DVec3) -> Result<Vec<(EntityId, EntityId)>, Refusal> {
    let originals = selected_groups(command)?.groups;
    for &id in &originals {
        command.draft.edit_group(id, |group| {
            if group.link_id().is_none() {
                group.start_link();
            }
        });
    }
    let copies = clipboard::duplicate(command, offset)?;
    command.repeatable.pop();
    command.repeatable.push(Repeatable::DuplicateLinked(offset));
    // Both lists are in the map's order, in which the copies were made.
    for (original, copy) in originals.into_iter().zip(command.selected()?.groups) {
        let link = command.draft.group(original).and_then(Group::link_id).unwrap_or_default().to_owned();
        command.draft.edit_group(copy, |group| group.link_to(&link));
    }
    // The names that the copy has been given, so that its wires stay its own, are kept through later edits.
    for &(original, copy) in &copies {
        let Some((original, renamed)) = command.draft.entity(original).zip(command.draft.entity(copy)) else {
            continue;
        };
        let is_placement = |key: &&str| ["origin", "BasisOrigin"].iter().any(|it| key.eq_ignore_ascii_case(it));
        let keys = differing_keys(&original.properties, &renamed.properties).into_iter().filter(|it| !is_placement(it));
        let wires = original.connections.iter().zip(&renamed.connections).filter(|(a, b)| a.target != b.target);
        for key in keys.map(str::to_owned).chain(wires.map(|(wire, _)| wire.key(1))) {
            command.draft.edit_entity(copy, |record| protect(&mut record.properties, &key));
        }
    }
    Ok(copies)
}

/// Takes the selected groups out of their links. Those that were linked to each other stay so.
pub fn separate(command: &mut Command) -> Result<(), Refusal> {
    let groups = selected_groups(command)?.groups;
    let mut is_any_separated = false;
    for set in link_sets(&command.draft).into_values().filter(|set| !set.iter().all(|id| groups.contains(id))) {
        let mut new = Group::default();
        new.start_link();
        for id in set.into_iter().filter(|id| groups.contains(id)) {
            command.draft.edit_group(id, |group| group.link_to(new.link_id().unwrap_or_default()));
            is_any_separated = true;
        }
    }
    if is_any_separated { Ok(()) } else { Err("No selected group is linked to another".into()) }
}

/// The groups whose contents the draft has changed. Hiding is no change, as each copy is hidden by itself.
fn edited_groups(draft: &Draft, also: Option<Object>) -> HashSet<GroupId> {
    let (changes, before) = (draft.changes(), Draft::new(draft.base()));
    let shown = |state: State| State { hidden: false, ..state };
    let is_same_part = |change: &Change<PartRecord>| {
        let plain = |it: &PartRecord| (it.entity, it.part.clone().with_state(shown(it.part.state())));
        change.before.as_ref().map(plain) == change.after.as_ref().map(plain)
    };
    let is_same_entity =
        |(a, b): (&EntityRecord, &EntityRecord)| a.properties == b.properties && shown(a.state) == shown(b.state);
    let is_same_group =
        |(a, b): (&Group, &Group)| (&a.name, &a.properties, shown(a.state)) == (&b.name, &b.properties, shown(b.state));
    let parts = changes.parts.iter().filter(|(_, change)| !is_same_part(change)).map(|(&id, _)| Object::Part(id));
    let entities = changes.entities.iter().filter(|(_, it)| !it.both().is_some_and(|(a, b)| is_same_entity((a, b))));
    let groups =
        changes.groups.iter().filter(|(_, it)| !it.both().is_some_and(|(a, b)| is_same_group((&a.group, &b.group))));
    let objects =
        parts.chain(entities.map(|(&id, _)| Object::Entity(id))).chain(groups.map(|(&id, _)| Object::Group(id)));
    let mut edited = HashSet::new();
    for object in objects.chain(also) {
        for state in [&before, draft] {
            edited.extend(ancestry(state, group_of(state, object)).filter(|it| it.link_id().is_some()).map(|it| it.id));
        }
    }
    // A copy that is new, or has been moved as a whole, holds what it held.
    let is_in_place = |(a, b): (&Group, &Group)| a.transformation() == b.transformation();
    edited.retain(|&id| before.group(id).zip(draft.group(id)).is_some_and(is_in_place));
    edited
}

/// Brings the copies of each linked group that the command has edited up to date. `also` is an object that has been
/// edited by other means.
pub fn update_copies(command: &mut Command, also: Option<Object>) -> Result<(), Refusal> {
    let edited = edited_groups(&command.draft, also);
    if edited.is_empty() {
        return Ok(());
    }
    let depth = |id: &GroupId| ancestry(&command.draft, Some(*id)).count();
    let depths: HashMap<GroupId, usize> = edited.iter().map(|id| (*id, depth(id))).collect();
    let mut sets: Vec<_> =
        link_sets(&command.draft).into_values().filter(|set| set.iter().any(|id| edited.contains(id))).collect();
    if sets.is_empty() {
        return Ok(());
    }
    sets.sort_by_key(|set| std::cmp::Reverse(set.iter().filter_map(|id| depths.get(id)).max().copied()));
    let before = Tree::new(&Draft::new(command.draft.base()));
    for set in sets {
        let (sources, targets): (Vec<GroupId>, Vec<GroupId>) = set.into_iter().partition(|id| edited.contains(id));
        let now = Tree::new(&command.draft);
        if !now.are_copies(&command.draft, &sources) {
            return Err("Edit one copy of a linked group at a time".into());
        }
        for target in targets {
            Update::new(command, &before, &now, [sources[0], target])?.run()?;
        }
    }
    Ok(())
}
