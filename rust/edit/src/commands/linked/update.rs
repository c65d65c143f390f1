//! Makes one linked group a copy of another again. Its objects keep their ids, so only what has changed is built anew.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;

use glam::DAffine3;
use hammerite_map::files::fold;
use hammerite_map::linked_groups::{Contents, PROTECTED_KEY, is_protected, protect, protected_keys};
use hammerite_map::{Connection, Document, Entity, Group, GroupId, State, limits};

use super::contents::Tree;
use crate::commands::{Command, KeyKind, transforms};
use crate::geometry::transform;
use crate::{Draft, EntityId, Part, PartData, PartId, PartKind, Refusal, names};

pub(super) struct Update<'a, 'b> {
    command: &'a mut Command<'b>,
    /// The map as it was before the command, when the two groups' objects matched each other by their order.
    before: (Draft<'b>, &'a Tree),
    now: &'a Tree,
    groups: [GroupId; 2],
    /// From the source's place to the target's.
    change: DAffine3,
    /// Each of the source's entities, with the target's.
    entities: Vec<[EntityId; 2]>,
}

/// Each of the source's objects with the target's that it matched before, and the target's objects that are left over.
fn pair<T: Copy + Eq + Hash>(before: [&[T]; 2], [source, target]: [&[T]; 2]) -> (Vec<(T, Option<T>)>, Vec<T>) {
    let partners: HashMap<T, T> = before[0].iter().copied().zip(before[1].iter().copied()).collect();
    let mut unpaired: HashSet<T> = target.iter().copied().collect();
    let pairs = source.iter().map(|id| (*id, partners.get(id).and_then(|partner| unpaired.take(partner)))).collect();
    (pairs, target.iter().copied().filter(|id| unpaired.contains(id)).collect())
}

impl<'a, 'b> Update<'a, 'b> {
    /// `groups` are the source and the target.
    pub fn new(
        command: &'a mut Command<'b>,
        before: &'a Tree,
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
        let before = (Draft::new(command.draft.base()), before);
        Ok(Self { command, before, now, groups, change, entities: Vec::new() })
    }

    pub fn run(mut self) -> Result<(), Refusal> {
        // The target may have gone with an outer group's update.
        if self.groups.iter().all(|&id| self.command.draft.group(id).is_some()) {
            self.group(self.groups, 0)?;
        }
        let name = |id| self.command.draft.keys(id)?.get("targetname");
        let renamed = |&[from, to]: &[EntityId; 2]| {
            let keeps_name = [from, to]
                .iter()
                .filter_map(|&id| self.command.draft.keys(id))
                .any(|it| is_protected(it, "targetname"));
            Some((fold(name(from)?.trim()), name(to).filter(|_| keeps_name)?.to_owned()))
        };
        let own_names = self.entities.iter().filter_map(renamed).collect();
        for pair in std::mem::take(&mut self.entities) {
            self.keys_and_wires(pair, &own_names)?;
        }
        Ok(())
    }

    fn group(&mut self, groups: [GroupId; 2], depth: usize) -> Result<(), Refusal> {
        if depth > limits::NESTING {
            return Err("The groups are too deep".into());
        }
        let (old, new) = (groups.map(|id| self.before.1.children(id)), groups.map(|id| self.now.children(id)));
        let (world, group) = (self.command.world()?, Some(groups[1]));
        self.parts(pair(old.map(|it| &it.brushes[..]), new.map(|it| &it.brushes[..])), world, group)?;
        self.parts(pair(old.map(|it| &it.patches[..]), new.map(|it| &it.patches[..])), world, group)?;

        let (pairs, left_over) = pair(old.map(|it| &it.entities[..]), new.map(|it| &it.entities[..]));
        left_over.into_iter().for_each(|id| self.command.draft.remove_entity(id));
        for (source, target) in pairs {
            let draft = &mut self.command.draft;
            let target = target.unwrap_or_else(|| draft.add_entity(&Entity::default()));
            let omit = draft.entity_state(source).is_some_and(|state| state.omit);
            draft.edit_entity(target, |record| record.state = State { group, omit, ..record.state });
            for kind in [PartKind::Brush, PartKind::Patch] {
                let [old, new] =
                    [&self.before.0, &self.command.draft].map(|it| [source, target].map(|id| it.parts(id, kind)));
                self.parts(pair([&old[0], &old[1]], [&new[0], &new[1]]), target, None)?;
            }
            self.entities.push([source, target]);
        }

        let (pairs, left_over) = pair(old.map(|it| &it.groups[..]), new.map(|it| &it.groups[..]));
        left_over.into_iter().for_each(|id| self.remove_group(id));
        for (source, target) in pairs {
            let draft = &mut self.command.draft;
            let Some(mut copy) = draft.group(source).cloned() else { continue };
            copy.transform_link(&self.change);
            let target = target.unwrap_or_else(|| draft.add_group(Group::default()));
            draft.edit_group(target, |own| {
                *own = Group { id: own.id, state: State { group, hidden: own.state.hidden, ..copy.state }, ..copy }
            });
            self.group([source, target], depth + 1)?;
        }
        Ok(())
    }

    fn remove_group(&mut self, group: GroupId) {
        for id in self.now.with_descendants(group) {
            let (draft, children) = (&mut self.command.draft, self.now.children(id));
            children.brushes.iter().chain(&children.patches).for_each(|&part| draft.remove_part(part));
            children.entities.iter().for_each(|&entity| draft.remove_entity(entity));
            draft.remove_group(id);
        }
    }

    fn parts(
        &mut self,
        (pairs, left_over): (Vec<(PartId, Option<PartId>)>, Vec<PartId>),
        owner: EntityId,
        group: Option<GroupId>,
    ) -> Result<(), Refusal> {
        let (draft, nothing) = (&mut self.command.draft, Document::default());
        let comparer = Contents::new(&nothing, &|_| None);
        left_over.into_iter().for_each(|id| draft.remove_part(id));
        for (source, target) in pairs {
            let Some(part) = draft.part(source).map(|record| record.part) else { continue };
            let present = target.and_then(|id| draft.part(id)).map(|record| record.part);
            let moved = match (&part, &present) {
                // One that was not edited keeps the rounding that TrenchBroom has given it.
                (Part::Brush(a), Some(Part::Brush(b)))
                    if !draft.changes().parts.contains_key(&source) && comparer.brushes_match(a, b, &self.change) =>
                {
                    continue;
                }
                (Part::Brush(brush), _) => Part::Brush(transform::brush(brush, &self.change, true)?.into()),
                (Part::Patch(patch), _) => Part::Patch(transform::patch(patch, &self.change)?.into()),
                (Part::Connection(_), _) => continue,
            };
            let moved =
                moved.with_state(State { group, hidden: present.is_some_and(|it| it.state().hidden), ..part.state() });
            match target {
                Some(id) => draft.set_part(id, moved),
                None => _ = draft.add_part(owner, moved),
            }
        }
        Ok(())
    }

    /// `own_names` has the targetnames that the target's entities keep, by the folded names of the source's.
    fn keys_and_wires(
        &mut self,
        [source, target]: [EntityId; 2],
        own_names: &HashMap<String, String>,
    ) -> Result<(), Refusal> {
        let (draft, types) = (&mut self.command.draft, self.command.types);
        let Some((original, own)) = draft.entity(source).zip(draft.entity(target)) else { return Ok(()) };
        let plain = transforms::with_transformed_keys(Arc::clone(&original), &self.change, types)?;
        let (mut copy, mut kept) = (plain.clone(), own.properties.clone());
        for key in protected_keys(&original.properties).chain(protected_keys(&own.properties)) {
            match own.properties.get(key) {
                Some(text) => copy.properties.set(key, text),
                None => drop(copy.properties.remove(key)),
            }
        }
        let is_kept = |key: &str| is_protected(&original.properties, key) || is_protected(&own.properties, key);
        let wires = [&self.before.0, &*draft].map(|it| [source, target].map(|id| it.parts(id, PartKind::Connection)));
        let (pairs, left_over) = pair([&wires[0][0], &wires[0][1]], [&wires[1][0], &wires[1][1]]);
        for (wire, (id, partner)) in copy.connections.iter_mut().zip(&pairs) {
            let is_retargeted = self.before.0.part_data::<Connection>(*id).is_none_or(|old| old.target != wire.target);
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
            if let Some(own_name) = own_names.get(&fold(name.trim())) {
                name.clone_from(own_name);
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
