//! Turns the entities and groups that a reader found into a valid document.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::{Comments, Document, Entity, Group, GroupId, Message, State, Warnings, limits, steps};

impl Document {
    /// Makes a document that has exactly one worldspawn, as its first entity, and whose groups form a tree.
    pub(crate) fn assemble(
        found: Vec<Entity>,
        mut groups: Vec<Group>,
        file: &str,
        warnings: &mut Warnings,
    ) -> Result<Self, Message> {
        let known = link_groups(&mut groups, file, warnings)?;
        let mut world: Option<Entity> = None;
        let mut comments = Vec::new();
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
                    let owner = entity.state;
                    entity.for_each_part_state(|state| *state = state.within(owner));
                    comments.extend(entity.comments.text().map(str::to_owned));
                    world.brushes.append(&mut entity.brushes);
                    world.patches.append(&mut entity.patches);
                }
            }
        }
        let mut world = world.unwrap_or_else(|| Entity { file: file.into(), ..Entity::new("worldspawn") });
        world.comments.append(&Comments::new(&comments.join("\n")));
        entities.insert(0, Arc::new(world));
        Ok(Self { entities, groups, ..Self::default() })
    }
}

/// Removes parent links that are missing or circular, and returns the ids of all groups.
fn link_groups(groups: &mut [Group], file: &str, warnings: &mut Warnings) -> Result<HashSet<GroupId>, Message> {
    let indices: HashMap<GroupId, usize> = groups.iter().enumerate().map(|(index, group)| (group.id, index)).collect();
    // A depth is 0 until it is known, so that each link is followed only once.
    let mut depths = vec![0; groups.len()];
    let mut met = vec![false; groups.len()];
    let mut chain = Vec::new();
    for start in 0..groups.len() {
        let mut next = Some(start);
        while let Some(at) = next.filter(|&at| depths[at] == 0) {
            steps::add(1);
            met[at] = true;
            chain.push(at);
            let group = &mut groups[at];
            next = group.state.group.and_then(|id| indices.get(&id).copied());
            let problem = match next {
                None if group.state.group.is_some() => "is in a group or layer that the file does not have",
                Some(parent) if met[parent] && depths[parent] == 0 => "is inside itself",
                _ => continue,
            };
            warnings.add(file, group.line, format!("group {} {problem}", Message::quote(&group.name)));
            (group.state.group, next) = (None, None);
        }
        let known = next.map_or(0, |at| depths[at]);
        for (depth, at) in (known + 1..).zip(chain.drain(..).rev()) {
            limits::check(depth, limits::NESTING, "groups within groups")
                .map_err(|e| Message::new(file, groups[at].line, e))?;
            depths[at] = depth;
        }
    }
    Ok(indices.into_keys().collect())
}
