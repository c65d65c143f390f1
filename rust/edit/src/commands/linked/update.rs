//! Makes one linked group a copy of another again. Its objects keep their ids, so only what has changed is built anew.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DAffine3;
use hammerite_map::linked_groups::{Contents, PROTECTED_KEY, is_protected, protect, protected_keys};
use hammerite_map::{Connection, Document, Entity, Group, GroupId, State, limits};
use indexmap::IndexSet;

use super::contents::Tree;
use super::own_names::OwnNames;
use crate::commands::{Command, KeyKind, transforms};
use crate::geometry::transform;
use crate::{Draft, EntityId, Object, Part, PartData, PartId, PartKind, Refusal, names};

pub(super) struct Update<'a, 'b> {
    command: &'a mut Command<'b>,
    /// The map as it was before the command.
    before: Draft<'b>,
    now: &'a Tree,
    groups: [GroupId; 2],
    /// From the source's place to the target's.
    change: DAffine3,
    /// The target's object that each of the source's matched before the command.
    partners: HashMap<Object, Object>,
    /// The target's objects that none of the source's has taken as its partner yet.
    left_over: IndexSet<Object>,
    /// Each of the source's entities, with the target's.
    entities: Vec<[EntityId; 2]>,
}

/// Each of the source's wires with the target's that it matched before, and the target's wires that are left over.
fn pair_wires(
    before: [Vec<PartId>; 2],
    [source, target]: [Vec<PartId>; 2],
) -> (Vec<(PartId, Option<PartId>)>, Vec<PartId>) {
    let partners: HashMap<PartId, PartId> = before[0].iter().copied().zip(before[1].iter().copied()).collect();
    let mut unpaired: IndexSet<PartId> = target.into_iter().collect();
    let pairs = source.iter().map(|id| (*id, partners.get(id).and_then(|it| unpaired.swap_take(it)))).collect();
    (pairs, unpaired.into_iter().collect())
}

impl<'a, 'b> Update<'a, 'b> {
    /// `groups` are the source and the target.
    pub fn new(
        command: &'a mut Command<'b>,
        before: &Tree,
        now: &'a Tree,
        groups: [GroupId; 2],
    ) -> Result<Self, Refusal> {
        if now.with_descendants(groups[0]).contains(&groups[1]) || now.with_descendants(groups[1]).contains(&groups[0])
        {
            return Err("A linked group cannot hold one of its own copies".into());
        }
        let [from, to] = groups.map(|id| command.draft.group(id).map_or(DAffine3::IDENTITY, Group::transformation));
        let change = to * from.inverse();
        transform::check(&change)?;
        let (base, left_over) = (Draft::new(command.draft.base()), now.objects_within(&command.draft, groups[1]));
        let is_new = base.group(groups[1]).is_none();
        let partners = if is_new { now.partners(&command.draft, groups) } else { before.partners(&base, groups) };
        Ok(Self { command, before: base, now, groups, change, partners, left_over, entities: Vec::new() })
    }

    pub fn run(mut self) -> Result<(), Refusal> {
        // The target may have gone with an outer group's update.
        if self.groups.iter().all(|&id| self.command.draft.group(id).is_some()) {
            self.group(self.groups, 0)?;
            self.remove_left_over();
        }
        let own_names = OwnNames::new(self.command, &self.before, &self.entities);
        for pair in std::mem::take(&mut self.entities) {
            self.keys_and_wires(pair, &own_names)?;
        }
        Ok(())
    }

    /// The partner stays the same object when the source's moves to another inner group or entity.
    fn take_partner(&mut self, source: Object) -> Option<Object> {
        self.left_over.swap_take(self.partners.get(&source)?)
    }

    fn group(&mut self, [source, target]: [GroupId; 2], depth: usize) -> Result<(), Refusal> {
        if depth > limits::NESTING {
            return Err("The groups are too deep".into());
        }
        let (children, world, group) = (self.now.children(source), self.command.world()?, Some(target));
        for &part in children.brushes.iter().chain(&children.patches) {
            self.part(part, world, group)?;
        }
        for &source in &children.entities {
            let target = match self.take_partner(Object::Entity(source)) {
                Some(Object::Entity(id)) => id,
                _ => self.command.draft.add_entity(&Entity::default()),
            };
            let omit = self.command.draft.entity_state(source).is_some_and(|state| state.omit);
            self.command.draft.edit_entity(target, |record| record.state = State { group, omit, ..record.state });
            for part in self.command.draft.geometry(source) {
                self.part(part, target, None)?;
            }
            self.entities.push([source, target]);
        }
        for &source in &children.groups {
            let Some(mut copy) = self.command.draft.group(source).cloned() else { continue };
            copy.transform_link(&self.change);
            let target = match self.take_partner(Object::Group(source)) {
                Some(Object::Group(id)) => id,
                _ => self.command.draft.add_group(Group::default()),
            };
            self.command.draft.edit_group(target, |own| {
                *own = Group { id: own.id, state: State { group, hidden: own.state.hidden, ..copy.state }, ..copy }
            });
            self.group([source, target], depth + 1)?;
        }
        Ok(())
    }

    fn remove_left_over(&mut self) {
        for object in std::mem::take(&mut self.left_over) {
            match object {
                Object::Part(id) | Object::Face(id, _) => self.command.draft.remove_part(id),
                Object::Entity(id) => self.command.draft.remove_entity(id),
                Object::Group(id) => self.command.draft.remove_group(id),
            }
        }
    }

    fn part(&mut self, source: PartId, owner: EntityId, group: Option<GroupId>) -> Result<(), Refusal> {
        let target = match self.take_partner(Object::Part(source)) {
            Some(Object::Part(id)) => Some(id),
            _ => None,
        };
        let (draft, nothing) = (&mut self.command.draft, Document::default());
        let Some(part) = draft.part(source).map(|record| record.part) else { return Ok(()) };
        let present = target.and_then(|id| draft.part(id)).map(|record| record.part);
        let moved = match (&part, &present) {
            // One that was not edited keeps the rounding that TrenchBroom has given it.
            (Part::Brush(a), Some(Part::Brush(b)))
                if !draft.changes().parts.contains_key(&source)
                    && Contents::new(&nothing, &|_| None).brushes_match(a, b, &self.change) =>
            {
                Part::Brush(b.clone())
            }
            (Part::Brush(brush), _) => Part::Brush(transform::brush(brush, &self.change, true)?.into()),
            (Part::Patch(patch), _) => Part::Patch(transform::patch(patch, &self.change)?.into()),
            (Part::Connection(_), _) => return Ok(()),
        };
        let hidden = present.as_ref().is_some_and(|it| it.state().hidden);
        let moved = moved.with_state(State { group, hidden, ..part.state() });
        let Some(target) = target else {
            draft.add_part(owner, moved);
            return Ok(());
        };
        if draft.owner(target) != Some(owner) {
            draft.move_part(target, owner);
        }
        if present.as_ref() != Some(&moved) {
            draft.set_part(target, moved);
        }
        Ok(())
    }

    fn keys_and_wires(&mut self, [source, target]: [EntityId; 2], own_names: &OwnNames) -> Result<(), Refusal> {
        let (draft, types) = (&mut self.command.draft, self.command.types);
        let Some(original) = draft.entity(source) else { return Ok(()) };
        let plain = transforms::with_transformed_keys(Arc::clone(&original), &self.change, types)?;
        // A new entity starts with the source's protected keys too.
        if draft.keys(target).is_some_and(|keys| keys.get("classname").is_none()) {
            draft.edit_entity(target, |record| record.properties = plain.properties.clone());
        }
        if let Some(name) = own_names.first_name_of(target) {
            draft.edit_entity(target, |record| {
                record.properties.set("targetname", name);
                protect(&mut record.properties, "targetname");
            });
        }
        let Some(own) = draft.entity(target) else { return Ok(()) };
        let (mut copy, mut kept) = (plain.clone(), own.properties.clone());
        for key in protected_keys(&original.properties).chain(protected_keys(&own.properties)) {
            match own.properties.get(key) {
                Some(text) => copy.properties.set(key, text),
                None => drop(copy.properties.remove(key)),
            }
        }
        let is_kept = |key: &str| is_protected(&original.properties, key) || is_protected(&own.properties, key);
        let wires = |draft: &Draft| [source, target].map(|id| draft.parts(id, PartKind::Connection));
        let (pairs, left_over) = pair_wires(wires(&self.before), wires(draft));
        for (wire, (id, partner)) in copy.connections.iter_mut().zip(&pairs) {
            let is_retargeted = self.before.part_data::<Connection>(*id).is_none_or(|old| old.target != wire.target);
            if let Some(present) = partner
                .and_then(|id| draft.part_data::<Connection>(id))
                .filter(|_| !is_retargeted && is_kept(&wire.key(1)))
            {
                wire.target = present.target;
            }
        }
        // What names one of the source's entities names the target's own.
        for name in names::targets(&mut copy, &|classname, key| types.key_kind(classname, key) == Some(KeyKind::Target))
        {
            if let Some(own_name) = own_names.in_place_of(name) {
                own_name.clone_into(name);
            }
        }
        let keys = copy
            .properties
            .iter()
            .filter(|&(key, text)| plain.properties.get(key) != Some(text))
            .map(|(key, _)| key.to_owned());
        let retargeted = copy.connections.iter().zip(&plain.connections).filter(|(a, b)| a.target != b.target);
        keys.chain(retargeted.map(|(wire, _)| wire.key(1)))
            .filter(|key| !is_kept(key))
            .for_each(|key| protect(&mut kept, &key));
        match kept.get(PROTECTED_KEY) {
            Some(list) => copy.properties.set(PROTECTED_KEY, list),
            None => drop(copy.properties.remove(PROTECTED_KEY)),
        }

        if !crate::change_set::differing_keys(&copy.properties, &own.properties).is_empty() {
            draft.edit_entity(target, |record| record.properties = copy.properties);
        }
        left_over.into_iter().for_each(|id| draft.remove_part(id));
        for (wire, (_, partner)) in copy.connections.into_iter().zip(pairs) {
            match partner {
                Some(id) => draft.set_part(id, wire.into_part()),
                None => _ = draft.add_part(target, wire.into_part()),
            }
        }
        Ok(())
    }
}
