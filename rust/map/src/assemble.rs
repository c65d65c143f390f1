//! From what a reader found to a sound document.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::{Document, Entity, Group, GroupId, Message, State, Warnings, limits};

impl Document {
    /// Puts what a reader found in order: one worldspawn, first, and groups that form a tree.
    pub(crate) fn assemble(
        found: Vec<Entity>,
        mut groups: Vec<Group>,
        file: &str,
        warnings: &mut Warnings,
    ) -> Result<Self, Message> {
        let known = link_groups(&mut groups, file, warnings)?;
        let mut world: Option<Entity> = None;
        let mut entities = Vec::with_capacity(found.len() + 1);
        for mut entity in found {
            let mut lost = false;
            let mut check = |state: &mut State| lost |= state.group.take_if(|id| !known.contains(id)).is_some();
            check(&mut entity.state);
            entity.for_each_part_state(check);
            if lost {
                warnings.push(entity.message(entity.line, "names a group or layer that the file does not have"));
            }
            if entity.classname().is_empty() {
                warnings.push(entity.message(entity.line, "has no classname"));
            }
            if let Some(text) =
                entity.properties.get("origin").filter(|t| !t.trim().is_empty() && entity.origin().is_none())
            {
                let text =
                    format!("origin {} is not three numbers within {}", Message::quote(text), limits::COORDINATE);
                warnings.push(entity.message(entity.line, text));
            }
            match &mut world {
                _ if !entity.is("worldspawn") => entities.push(Arc::new(entity)),
                None => world = Some(entity),
                Some(world) => {
                    warnings.push(entity.message(
                        entity.line,
                        "is the second one; its brushes join the first, and its keys are dropped",
                    ));
                    world.brushes.append(&mut entity.brushes);
                    world.patches.append(&mut entity.patches);
                }
            }
        }
        let world = world.unwrap_or_else(|| Entity { file: file.into(), ..Entity::new("worldspawn") });
        entities.insert(0, Arc::new(world));
        Ok(Self { entities, groups, ..Self::default() })
    }
}

/// Cuts parents that are missing or circular, and answers with the ids in use.
fn link_groups(groups: &mut [Group], file: &str, warnings: &mut Warnings) -> Result<HashSet<GroupId>, Message> {
    let places: HashMap<GroupId, usize> = groups.iter().enumerate().map(|(place, group)| (group.id, place)).collect();
    for place in 0..groups.len() {
        let (mut at, mut depth) = (place, 1);
        while let Some(parent) = groups[at].state.group {
            let problem = match places.get(&parent) {
                None => "is in a group or layer that the file does not have",
                Some(&parent) if parent == place => "is inside itself",
                Some(_) if depth >= limits::NESTING && in_ring(groups, &places, at) => "is inside itself",
                Some(&parent) => {
                    (at, depth) = (parent, depth + 1);
                    limits::check(depth, limits::NESTING, "groups within groups")
                        .map_err(|e| Message::new(file, groups[place].line, e))?;
                    continue;
                }
            };
            warnings.add(file, groups[at].line, format!("group {} {problem}", Message::quote(&groups[at].name)));
            groups[at].state.group = None;
            (at, depth) = (place, 1);
        }
    }
    Ok(places.into_keys().collect())
}

fn in_ring(groups: &[Group], places: &HashMap<GroupId, usize>, start: usize) -> bool {
    let parent = |&at: &usize| places.get(&groups[at].state.group?).copied();
    std::iter::successors(parent(&start), parent).take(limits::NESTING).any(|at| at == start)
}
