//! Hammer's `.vmf` format.

pub(crate) mod blocks;
mod solid;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use blocks::{Blocks, Item};

use crate::counts::Counts;
use crate::{
    Connection, Dialect, Document, Entity, Group, GroupId, GroupKind, Message, Properties, Read, State, Warnings,
};

struct Parser<'a> {
    blocks: Blocks<'a>,
    counts: Counts,
    warnings: Warnings,
    file: Arc<str>,
    entities: Vec<Entity>,
    visgroups: Vec<Group>,
    visgroup_ids: HashSet<GroupId>,
    /// Hammer's unnamed groups. They matter only because their members inherit their visgroup.
    hammer_groups: HashMap<i64, Membership>,
    /// Each member of a Hammer group: the entity's index, the brush's index if the member is a brush, and the group's
    /// id.
    grouped: Vec<(usize, Option<usize>, i64)>,
}

/// The groups that an `editor` block assigns its owner to.
#[derive(Clone, Copy, Default)]
struct Membership {
    visgroup: Option<GroupId>,
    hammer_group: Option<i64>,
}

pub fn read(text: &str, file: &str) -> Result<Read, Message> {
    let mut parser = Parser {
        blocks: Blocks::new(text, file),
        counts: Counts::default(),
        warnings: Warnings::default(),
        file: file.into(),
        entities: Vec::new(),
        visgroups: Vec::new(),
        visgroup_ids: HashSet::new(),
        hammer_groups: HashMap::new(),
        grouped: Vec::new(),
    };
    parser.top_level(false)?;
    if parser.entities.is_empty() {
        return Err(parser.blocks.error("the file ends with no world and no entity"));
    }
    parser.inherit_visgroups();
    let mut warnings = parser.warnings;
    let document = Document::assemble(parser.entities, parser.visgroups, file, &mut warnings)?;
    Ok(Read { document: Document { dialect: Dialect::Source, ..document }, warnings })
}

impl Parser<'_> {
    fn top_level(&mut self, omit: bool) -> Result<(), Message> {
        while let Some(item) = self.blocks.next()? {
            match item {
                _ if item.opens("world") => self.entity(true, omit)?,
                _ if item.opens("entity") => self.entity(false, omit)?,
                _ if item.opens("hidden") => self.top_level(true)?,
                _ if item.opens("visgroups") => self.visgroup(None)?,
                other => self.blocks.skip(&other)?,
            }
        }
        Ok(())
    }

    /// Reads the visgroup at `index`. With `None`, reads the block that lists the visgroups.
    fn visgroup(&mut self, index: Option<usize>) -> Result<(), Message> {
        let mut children = Vec::new();
        let mut id = None;
        while let Some(item) = self.blocks.next()? {
            if item.opens("visgroup") {
                self.counts.entity().map_err(|e| self.blocks.error(e))?;
                children.push(self.visgroups.len());
                self.visgroups.push(Group { kind: GroupKind::Visgroup, line: self.blocks.line(), ..Group::default() });
                self.visgroup(children.last().copied())?;
            } else if let (Some(index), Some(name)) = (index, item.value_of("name")) {
                self.visgroups[index].name = name.to_owned();
            } else if let Some(text) = item.value_of("visgroupid") {
                id = text.trim().parse().ok();
            } else {
                self.blocks.skip(&item)?;
            }
        }
        if let Some(index) = index {
            // Hammer's ids are positive, so a made-up one is negative.
            let id = id.filter(|&id| id >= 0 && self.visgroup_ids.insert(id)).unwrap_or(-1 - index as GroupId);
            self.visgroups[index].id = id;
            children.into_iter().for_each(|child| self.visgroups[child].state.group = Some(id));
        }
        Ok(())
    }

    fn entity(&mut self, is_world: bool, omit: bool) -> Result<(), Message> {
        self.counts.entity().map_err(|e| self.blocks.error(e))?;
        let line = self.blocks.line();
        let mut entity =
            Entity { file: self.file.clone(), line, state: State { omit, ..State::default() }, ..Entity::default() };
        let mut pairs = Vec::new();
        self.entity_body(&mut entity, &mut pairs, false)?;
        entity.properties = Properties::from_pairs(pairs, |key| {
            self.warnings.add(
                &self.file,
                line,
                format!("the key {} is repeated; its last value is kept", Message::quote(key)),
            );
        });
        if is_world && !entity.is("worldspawn") {
            entity.properties.set("classname", "worldspawn");
        }
        self.entities.push(entity);
        Ok(())
    }

    fn entity_body(
        &mut self,
        entity: &mut Entity,
        pairs: &mut Vec<(String, String)>,
        omit: bool,
    ) -> Result<(), Message> {
        while let Some(item) = self.blocks.next()? {
            match item {
                Item::Pair(key, value) => {
                    self.counts.key(pairs.len() + entity.connections.len()).map_err(|e| self.blocks.error(e))?;
                    pairs.push((key.into_owned(), value.into_owned()));
                }
                _ if item.opens("solid") => {
                    let (mut brush, membership) = self.solid()?;
                    brush.state = State { group: membership.visgroup, omit, hidden: false };
                    self.note_group(membership, Some(entity.brushes.len()));
                    entity.brushes.push(Arc::new(brush));
                }
                _ if item.opens("hidden") => self.entity_body(entity, pairs, true)?,
                _ if item.opens("connections") => self.connections(entity, pairs.len())?,
                _ if item.opens("group") => self.hammer_group()?,
                _ if item.opens("editor") => {
                    let membership = self.editor()?;
                    entity.state.group = membership.visgroup;
                    self.note_group(membership, None);
                }
                other => self.blocks.skip(&other)?,
            }
        }
        Ok(())
    }

    fn connections(&mut self, entity: &mut Entity, keys: usize) -> Result<(), Message> {
        while let Some(item) = self.blocks.next()? {
            let Item::Pair(output, value) = &item else {
                self.blocks.skip(&item)?;
                continue;
            };
            self.counts.key(keys + entity.connections.len()).map_err(|e| self.blocks.error(e))?;
            match Connection::parse(output, value, self.blocks.line()) {
                Ok(connection) => entity.connections.push(connection),
                Err(problem) => {
                    self.warnings.push(
                        self.blocks
                            .error(format!("the connection from {} is skipped: {problem}", Message::quote(output))),
                    );
                }
            }
        }
        Ok(())
    }

    fn editor(&mut self) -> Result<Membership, Message> {
        let mut membership = Membership::default();
        while let Some(item) = self.blocks.next()? {
            let id = |key| item.value_of(key).and_then(|text| text.trim().parse().ok());
            membership.visgroup = membership.visgroup.or(id("visgroupid"));
            membership.hammer_group = membership.hammer_group.or(id("groupid"));
            self.blocks.skip(&item)?;
        }
        Ok(membership)
    }

    fn hammer_group(&mut self) -> Result<(), Message> {
        self.counts.entity().map_err(|e| self.blocks.error(e))?;
        let (mut id, mut membership) = (None, Membership::default());
        while let Some(item) = self.blocks.next()? {
            id = id.or(item.value_of("id").and_then(|text| text.trim().parse().ok()));
            if item.opens("editor") {
                membership = self.editor()?;
            } else {
                self.blocks.skip(&item)?;
            }
        }
        self.hammer_groups.extend(id.map(|id| (id, membership)));
        Ok(())
    }

    fn note_group(&mut self, membership: Membership, brush: Option<usize>) {
        if let Membership { visgroup: None, hammer_group: Some(group) } = membership {
            self.grouped.push((self.entities.len(), brush, group));
        }
    }

    fn inherit_visgroups(&mut self) {
        let mut inherited = HashMap::new();
        for &(entity, brush, group) in &self.grouped {
            let visgroup = *inherited.entry(group).or_insert_with(|| {
                let chain =
                    std::iter::successors(self.hammer_groups.get(&group), |m| self.hammer_groups.get(&m.hammer_group?));
                chain.take(crate::limits::NESTING).find_map(|membership| membership.visgroup)
            });
            let entity = &mut self.entities[entity];
            match brush {
                Some(brush) => Arc::make_mut(&mut entity.brushes[brush]).state.group = visgroup,
                None => entity.state.group = visgroup,
            }
        }
    }
}
