//! Copies of objects: duplicates, text for the clipboard, and prefabs.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::DVec3;
use godot::prelude::*;
use hammerite_edit::commands::Command;
use hammerite_edit::commands::clipboard::{self, Clipboard};
use hammerite_edit::geometry::tidy;
use hammerite_edit::names::Renames;
use hammerite_edit::selection::Members;
use hammerite_edit::{Draft, EntityId, Part, Refusal};
use hammerite_map::{Group, GroupId};
use hammerite_world::{Bounds, PickShape};
use indexmap::IndexMap;

use super::session::Session;
use super::units::Units;
use crate::document::handles;
use crate::document::parts::{self, PartHandle};
use crate::document::{Area, HammeriteBrush, HammeriteEntity, HammeriteMap, HammeritePatch, Store, commit, transfer};
use crate::engine::convert::object_of;
use crate::files::data::{self, HammeritePrefabSet};

/// Copies that are in no map, with the scripts and metadata of their entities.
#[derive(Default)]
struct Copies {
    /// Brushes and patches, each with a store that has its scale.
    parts: Vec<(Part, Arc<Store>)>,
    /// Each with the group that its original was in.
    entities: Vec<(Gd<HammeriteEntity>, Option<GroupId>)>,
    groups: Vec<Group>,
}

/// The text that the editor last copied, and what that holds. Pasting it needs none of the checks that other text gets.
#[derive(Default)]
pub struct LastCopy(RefCell<Option<Rc<(String, Copies)>>>);

impl Copies {
    fn of(store: &Arc<Store>, members: &Members) -> Self {
        let (copied, scale) = (Clipboard::copy(&Draft::new(&store.document()), members), store.empty_copy());
        let copy = |(&id, data): (&EntityId, &hammerite_map::Entity)| {
            (transfer::loose_copy(&handles::get(store, id)), data.state.group)
        };
        Self {
            parts: copied.parts.into_iter().map(|(part, _)| (part, scale.clone())).collect(),
            entities: members.entities.iter().zip(&copied.entities).map(copy).collect(),
            groups: copied.groups,
        }
    }

    fn of_selection(session: &Session) -> Result<Self, Refusal> {
        Ok(Self::of(&session.store, &session.draft(|command| command.selected())?.value))
    }

    fn of_map(map: &Gd<HammeriteMap>) -> Self {
        let store = map.bind().store();
        let everything = Members::all(&Draft::new(&store.document()));
        Self::of(&store, &everything)
    }

    /// Takes the objects as they are, so they must be copies already.
    fn of_objects(objects: impl IntoIterator<Item = Variant>) -> Self {
        fn part_of<H: PartHandle>(object: &Variant) -> Option<(Part, Arc<Store>)> {
            let handle = Gd::<H>::try_from_instance_id(object_of::<RefCounted>(object)?.instance_id()).ok()?;
            Some((handle.bind().loose_part(), handle.bind().link().store()))
        }
        let mut copies = Self::default();
        for object in objects {
            copies.parts.extend(part_of::<HammeriteBrush>(&object).or_else(|| part_of::<HammeritePatch>(&object)));
            copies.entities.extend(object_of(&object).map(|entity| (entity, None)));
        }
        copies
    }

    fn to_objects(&self) -> VarArray {
        let part = |(part, store): &(Part, Arc<Store>)| match part.clone().without_group() {
            brush @ Part::Brush(_) => parts::new_loose::<HammeriteBrush>(store, brush).to_variant(),
            patch => parts::new_loose::<HammeritePatch>(store, patch).to_variant(),
        };
        self.parts.iter().map(part).chain(self.entities.iter().map(|(entity, _)| entity.to_variant())).collect()
    }

    fn copy_again(&self) -> Self {
        let entities = self.entities.iter().map(|(entity, group)| (transfer::loose_copy(entity), *group)).collect();
        Self { parts: self.parts.clone(), entities, groups: self.groups.clone() }
    }

    /// Returns the objects as `store` has to hold them, and the handle of each entity.
    fn for_store(mut self, store: &Store) -> (Clipboard, Vec<Gd<HammeriteEntity>>) {
        self.entities.retain(|(entity, _)| !entity.bind().data().is("worldspawn"));
        let entity = |(entity, group): &(Gd<HammeriteEntity>, Option<GroupId>)| {
            let mut data = transfer::converted_entity(entity, store);
            data.state.group = *group;
            data
        };
        let parts = self.parts.into_iter().map(|(part, from)| (transfer::converted_part(part, &from, store), None));
        let clipboard = Clipboard {
            parts: parts.collect(),
            entities: self.entities.iter().map(entity).collect(),
            groups: self.groups,
        };
        (clipboard, self.entities.into_iter().map(|(entity, _)| entity).collect())
    }
}

/// Makes each copy the handle of the entity that `changes` add for it.
fn adopt(
    store: &Arc<Store>,
    changes: &hammerite_edit::ChangeSet,
    copies: impl IntoIterator<Item = (Gd<HammeriteEntity>, EntityId)>,
) {
    for (mut copy, id) in copies {
        let (former, added) = (copy.bind().data(), changes.entities.get(&id).and_then(|change| change.after.as_ref()));
        // A key that has got a new text, such as a name, loses the value that a script gave it.
        let is_kept = |key: &str| added.is_some_and(|added| added.properties.get(key) == former.properties.get(key));
        copy.bind_mut().values.retain(|(key, _)| is_kept(key));
        transfer::adopt(&copy, store, id);
    }
}

/// Runs a command that returns each entity that it has copied, with its copy. The copies get the originals' scripts
/// and metadata.
pub fn run_copying(
    session: &Session,
    work: impl FnOnce(&mut Command) -> Result<Vec<(EntityId, EntityId)>, Refusal>,
) -> Result<(), Refusal> {
    let (store, done, mut originals) = (&session.store, session.draft(work)?, IndexMap::new());
    for &(source, copy) in &done.value {
        // A repeat can copy a copy.
        originals.insert(copy, originals.get(&source).copied().unwrap_or(source));
    }
    // Only an entity that has a handle can have a script or metadata.
    let copy = |(id, original): (_, EntityId)| Some((transfer::loose_copy(&handles::find(store, original)?), id));
    let copies: Vec<_> = originals.into_iter().filter_map(copy).collect();
    adopt(store, &done.changes, copies.iter().cloned());
    session.commit(done, Vec::new());
    Ok(())
}

/// Returns the selection as the text of a data file that holds a map.
pub fn copy(session: &Session, last_copy: &LastCopy) -> Result<GString, Refusal> {
    let (copies, map) = (Copies::of_selection(session)?, HammeriteMap::new_gd());
    let store = map.bind().store();
    store.set_space(session.store.space());
    let (clipboard, entities) = copies.copy_again().for_store(&store);
    let (inserted, changes) = store.draft(Area::Map, |draft| clipboard.insert(draft, |_| None));
    adopt(&store, &changes, entities.iter().cloned().zip(inserted.entities));
    commit(&store, Area::Map, changes, Vec::new());
    let text = data::to_text(Some(&map.upcast())).map_err(|failure| failure.text)?;
    let result = GString::from(&text);
    drop(last_copy.0.replace(Some(Rc::new((text, copies)))));
    Ok(result)
}

pub fn paste(session: &Session, last_copy: &LastCopy, text: &str, offset: DVec3) -> Result<(), Refusal> {
    // A clipboard may change the line ends.
    let own = last_copy.0.borrow().clone().filter(|own| own.0.lines().eq(text.lines()));
    let copies = match own {
        Some(own) => own.1.copy_again(),
        None => read_text(text, &session.store)?,
    };
    let (clipboard, entities) = copies.for_store(&session.store);
    add(session, clipboard, entities, Renames::Wired, offset)
}

fn read_text(text: &str, store: &Store) -> Result<Copies, Refusal> {
    if !data::is_data_text(text) {
        let read = hammerite_map::parse_fragment(text, data::TEXT).map_err(|error| error.to_string())?;
        let map = HammeriteMap::from_document(read.document, data::TEXT);
        map.bind().store().set_space(store.space());
        return Ok(Copies::of_map(&map));
    }
    let (resource, _) =
        data::from_bytes(text.as_bytes(), data::TEXT, data::Access::default()).map_err(|failure| failure.text)?;
    match resource.try_cast::<HammeriteMap>().map_err(Gd::try_cast::<HammeriteEntity>) {
        Ok(map) => Ok(Copies::of_map(&map)),
        Err(Ok(entity)) => Ok(Copies::of_objects([entity.to_variant()])),
        Err(Err(_)) => Err("The text holds no map or entity".into()),
    }
}

fn add(
    session: &Session,
    clipboard: Clipboard,
    entities: Vec<Gd<HammeriteEntity>>,
    renames: Renames,
    offset: DVec3,
) -> Result<(), Refusal> {
    let done = session.draft(|command| clipboard::paste(command, clipboard, renames, offset))?;
    adopt(&session.store, &done.changes, entities.iter().cloned().zip(done.value.iter().copied()));
    session.commit(done, Vec::new());
    Ok(())
}

pub fn save_prefab(session: &Session, prefabs: Option<Gd<HammeritePrefabSet>>, name: &GString) -> Result<(), Refusal> {
    let name = Some(name.strip_edges()).filter(|name| !name.is_empty()).ok_or("A prefab needs a name")?;
    let objects = Copies::of_selection(session)?.to_objects();
    HammeritePrefabSet::set_prefab(prefabs.ok_or("There is no prefab set")?, name, objects.upcast_any_array());
    Ok(())
}

/// The least corner of the prefab's box goes to `position`.
pub fn place_prefab(
    session: &Session,
    prefabs: Option<Gd<HammeritePrefabSet>>,
    name: &GString,
    position: DVec3,
) -> Result<(), Refusal> {
    let prefabs = prefabs.filter(|set| set.bind().has_prefab(name.clone())).ok_or("There is no such prefab")?;
    let objects = prefabs.bind().get_prefab(name.clone());
    let (clipboard, entities) = Copies::of_objects(objects.iter_shared()).for_store(&session.store);
    let bounds = bounds_of(&clipboard, session.units());
    let offset = (position - if bounds.is_empty() { DVec3::ZERO } else { bounds.min }).map(tidy);
    add(session, clipboard.grouped(&name.to_string()), entities, Renames::All, offset)
}

fn bounds_of(clipboard: &Clipboard, units: Units) -> Bounds {
    let (mut bounds, mut parts): (_, Vec<Part>) =
        (Bounds::default(), clipboard.parts.iter().map(|(part, _)| part.clone()).collect());
    for entity in &clipboard.entities {
        parts.extend(entity.brushes.iter().cloned().map(Part::Brush));
        parts.extend(entity.patches.iter().cloned().map(Part::Patch));
        if !entity.has_geometry() {
            let aabb = HammeriteEntity::aabb_of(&entity.clone().into(), units.0);
            bounds = bounds.union(PickShape::of_box(units.exact_bounds(aabb)).bounds);
        }
    }
    parts.iter().fold(bounds, |bounds, part| match part {
        Part::Brush(brush) => bounds.union(PickShape::of_brush(brush).bounds),
        Part::Patch(patch) => bounds.union(PickShape::of_patch(patch).bounds),
        Part::Connection(_) => bounds,
    })
}
