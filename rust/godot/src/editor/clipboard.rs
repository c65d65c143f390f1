//! Copies of objects: duplicates, text for the clipboard, and prefabs.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use godot::prelude::*;
use hammerite_map::{Entity, Group, GroupId, GroupKind, linked_groups};
use hammerite_world::edit::names::{self, Renames};

use super::HammeriteEditor;
use super::objects::{Members, Object, parts_of};
use super::session::{Outcome, Refused, Session};
use crate::data::{self, HammeritePrefabSet};
use crate::document::{HammeriteEntity, HammeriteGroup, HammeriteMap, Part};
use crate::types::{self, Measure};

/// Entities, brushes and patches that are in no map, each with the id of its group.
#[derive(Default)]
struct Clip {
    objects: Vec<(Object, Option<GroupId>)>,
    groups: Vec<Group>,
}

/// The editor's own last copy, which needs none of the checks that a stranger's text gets.
pub struct Copied {
    text: String,
    clip: Clip,
}

fn copy(object: &Object) -> Option<Object> {
    Some(match object {
        Object::Entity(entity) => Object::Entity(HammeriteEntity::loose_copy(entity)),
        Object::Brush(brush) => Object::Brush(brush.bind().link().loose_copy()),
        Object::Patch(patch) => Object::Patch(patch.bind().link().loose_copy()),
        Object::Face(..) | Object::Group(_) => return None,
    })
}

impl Clip {
    fn of(members: &Members) -> Self {
        let objects = (members.brushes.iter().cloned().map(Object::Brush))
            .chain(members.patches.iter().cloned().map(Object::Patch))
            .chain(members.entities.iter().cloned().map(Object::Entity));
        let group = |object: &Object| object.state().group.or_else(|| object.entity()?.bind().data.state.group);
        // A layer is not copied, unless what it holds would then no longer be omitted.
        let groups = members.groups.iter().map(|group| group.bind().data.clone());
        let groups = groups.filter(|group| group.kind == GroupKind::Group || group.state.omit);
        Self {
            objects: objects.filter_map(|object| Some((copy(&object)?, group(&object)))).collect(),
            groups: groups.map(|group| Group { kind: GroupKind::Group, ..group }).collect(),
        }
    }

    fn of_map(map: &Gd<HammeriteMap>) -> Self {
        let mut members = Members { groups: map.bind().group_list.clone(), ..Members::default() };
        if let Some((world, others)) = map.bind().list().split_first() {
            members.entities.extend(others.iter().cloned());
            members.brushes.extend(parts_of(world));
            members.patches.extend(parts_of(world));
        }
        Self::of(&members)
    }

    fn again(&self) -> Self {
        let objects = self.objects.iter().filter_map(|(object, group)| Some((copy(object)?, *group)));
        Self { objects: objects.collect(), groups: self.groups.clone() }
    }

    /// Its own groups get new ids, and `outer` says what stands for any other. Answers with the outermost objects.
    fn enter(self, map: &Gd<HammeriteMap>, outer: impl Fn(Option<GroupId>) -> Option<GroupId>) -> Vec<Object> {
        let home = map.bind().home.clone();
        let add = |data: &Group| {
            let mut group = HammeriteGroup::new_gd();
            group.bind_mut().data = Group { id: 0, ..data.clone() };
            HammeriteMap::add_group(map.clone(), Some(group.clone()));
            (data.id, group)
        };
        let groups: HashMap<_, _> = self.groups.iter().map(add).collect();
        let inner = |id: Option<GroupId>| groups.get(&id?).cloned();
        let (mut brushes, mut patches, mut outermost) = (Vec::new(), Vec::new(), Vec::new());
        let own = self.groups.iter().map(|group| (Object::Group(groups[&group.id].clone()), group.state.group));
        for (object, id) in own.chain(self.objects) {
            let group = inner(id).or_else(|| home.group(outer(id)));
            match &object {
                Object::Group(own) => HammeriteGroup::set_parent(own.clone(), group),
                Object::Entity(entity) => {
                    HammeriteMap::add_entity(map.clone(), Some(entity.clone()));
                    HammeriteEntity::set_group(entity.clone(), group);
                }
                Object::Brush(brush) => {
                    brush.bind().link().set_group(group, |data| &mut Arc::make_mut(data).state);
                    brushes.push(brush.clone());
                }
                Object::Patch(patch) => {
                    patch.bind().link().set_group(group, |data| &mut Arc::make_mut(data).state);
                    patches.push(patch.clone());
                }
                Object::Face(..) => {}
            }
            outermost.extend(inner(id).is_none().then_some(object));
        }
        if let Some(world) = { map.bind().list().first().cloned() } {
            HammeriteEntity::append_parts(&world, brushes);
            HammeriteEntity::append_parts(&world, patches);
        }
        outermost
    }

    /// Nobody listens to its entities yet, so they are changed without a word.
    fn rename(&self, held: &HashSet<String>, renames: Renames) {
        let entities =
            self.objects.iter().filter_map(|(it, _)| if let Object::Entity(it) = it { Some(it) } else { None });
        let mut copies: Vec<Entity> = entities.clone().map(|entity| Entity::clone(&entity.bind().data)).collect();
        names::make_unique(&mut copies, held, renames, |classname, key| {
            types::schema_of(types::find(classname).as_ref()).get(key).is_some_and(|it| it.measure == Measure::Target)
        });
        for (mut entity, data) in entities.cloned().zip(copies) {
            HammeriteEntity::replace_keys(&entity, data.properties.clone(), None);
            let home = entity.bind().home.clone();
            entity.bind_mut().replace(Arc::new(data), &home);
        }
    }
}

impl Session {
    /// Adds the clip's objects, and selects them.
    fn insert(&self, mut clip: Clip, renames: Renames, outer: impl Fn(Option<GroupId>) -> Option<GroupId>) -> Outcome {
        clip.objects.retain(|(it, _)| !matches!(it, Object::Entity(entity) if entity.bind().data.is("worldspawn")));
        if clip.objects.is_empty() {
            return Err("There is nothing to place".into());
        }
        clip.rename(
            &self.entities().iter().filter_map(|entity| names::name_of(&entity.bind().data)).collect(),
            renames,
        );
        let link_id = |group: &Gd<HammeriteGroup>| group.bind().data.link_id().map(str::to_owned);
        let taken = self.map.bind().group_list.iter().filter_map(link_id).collect();
        linked_groups::separate(&mut clip.groups, &taken);
        self.select(clip.enter(&self.map, outer));
        Ok(())
    }

    fn shift(&self, offset: DVec3) -> Outcome {
        self.transform(&self.selected()?, &DAffine3::from_translation(offset))
    }

    fn read_text(&self, text: &str) -> Outcome<Clip> {
        // Clipboards change line ends.
        let own = self.option(|editor| editor.copied.clone()).filter(|own| own.text.lines().eq(text.lines()));
        if let Some(own) = own {
            return Ok(own.clip.again());
        }
        if !data::is_data_text(text) {
            let read = hammerite_map::parse_fragment(text, data::TEXT).map_err(|error| Refused(error.to_string()))?;
            let map = HammeriteMap::from_document(read.document, data::TEXT);
            map.bind().home.lock().space = self.space();
            return Ok(Clip::of_map(&map));
        }
        let (resource, _) = data::from_bytes(text.as_bytes(), data::TEXT, data::Access::default())
            .map_err(|failure| Refused(failure.text))?;
        match resource.try_cast::<HammeriteMap>().map_err(Gd::try_cast::<HammeriteEntity>) {
            Ok(map) => Ok(Clip::of_map(&map)),
            Err(Ok(entity)) => Ok(Clip { objects: vec![(Object::Entity(entity), None)], groups: Vec::new() }),
            Err(Err(_)) => Err("The text holds no map or entity".into()),
        }
    }
}

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Adds copies of the selection, moved by `offset`, and selects them. Copies that are wired to each other get
    /// new names, and stay so.
    #[func(gd_self)]
    fn duplicate_selection(this: Gd<Self>, #[opt(default = Vector3::ZERO)] offset: Vector3) -> bool {
        let duplicate = |session: &Session| {
            let members = session.selected()?;
            let mut clip = Clip::of(&members);
            // A part of a brush entity stays in it.
            let sources = members
                .brushes
                .iter()
                .cloned()
                .map(Object::Brush)
                .chain(members.patches.iter().cloned().map(Object::Patch));
            let owners: Vec<_> =
                sources.zip(&clip.objects).map(|(source, (copy, _))| (copy.clone(), source.entity())).collect();
            clip.groups.iter_mut().for_each(|group| group.set_locked(false));
            session.insert(clip, Renames::Wired, |group| group)?;
            for (copy, owner) in owners.into_iter().filter(|(_, owner)| *owner != session.entity(0)) {
                match (copy, owner) {
                    (Object::Brush(brush), Some(owner)) => HammeriteEntity::add_part(owner, Some(brush)),
                    (Object::Patch(patch), Some(owner)) => HammeriteEntity::add_part(owner, Some(patch)),
                    _ => {}
                }
            }
            session.shift(session.point(offset)?)
        };
        Self::command(&this, "Duplicate", duplicate).is_some()
    }

    /// The selection as `HammeriteDataFile` text, which holds a map; "" if it is refused. It is no step of undo.
    #[func(gd_self)]
    fn copy_selection(this: Gd<Self>) -> GString {
        let copy = |session: &Session| {
            let (clip, map) = (Clip::of(&session.selected()?), HammeriteMap::new_gd());
            map.bind().home.lock().space = session.space();
            clip.again().enter(&map, |_| None);
            let text = data::to_text(Some(&map.upcast())).map_err(|failure| Refused(failure.text))?;
            Ok(Copied { text, clip })
        };
        let Some((copied, mut this)) = Self::act(&this, copy).zip(crate::convert::alive(&this)) else {
            return GString::new();
        };
        let text = GString::from(&copied.text);
        this.bind_mut().copied = Some(Rc::new(copied));
        text
    }

    /// Adds what `text` holds, moved by `offset`, and selects it. The text is a `HammeriteDataFile`'s, or a whole
    /// `.map` or a part of one. Unless this editor has just copied it, it is checked as a stranger's.
    #[func(gd_self)]
    fn paste(this: Gd<Self>, text: GString, #[opt(default = Vector3::ZERO)] offset: Vector3) -> bool {
        let paste = |session: &Session| {
            let layer = session.layer()?;
            session.insert(session.read_text(&text.to_string())?, Renames::Wired, |_| layer)?;
            session.shift(session.point(offset)?)
        };
        Self::command(&this, "Paste", paste).is_some()
    }

    /// Stores the selection in `prefabs` under `name`. It is no step of undo, and writes no file.
    #[func(gd_self)]
    fn save_prefab(this: Gd<Self>, prefabs: Option<Gd<HammeritePrefabSet>>, name: GString) -> bool {
        let save = |session: &Session| {
            let name = Some(name.strip_edges()).filter(|name| !name.is_empty()).ok_or("A prefab needs a name")?;
            let objects: VarArray = Clip::of(&session.selected()?).objects.iter().map(|(it, _)| it.variant()).collect();
            HammeritePrefabSet::set_prefab(prefabs.ok_or("There is no prefab set")?, name, objects.upcast_any_array());
            Ok(())
        };
        Self::act(&this, save).is_some()
    }

    /// Adds a prefab as a new group, with the least corner of its box at `position`, and selects it. Names that the
    /// map has already are changed, and so are the wires inside it that lead to them.
    #[func(gd_self)]
    fn place_prefab(this: Gd<Self>, prefabs: Option<Gd<HammeritePrefabSet>>, name: GString, position: Vector3) -> bool {
        let place = |session: &Session| {
            let prefabs = prefabs.filter(|set| set.bind().has_prefab(name.clone())).ok_or("There is no such prefab")?;
            let objects = prefabs.bind().get_prefab(name.clone());
            let clip = Clip {
                objects: objects.iter_shared().filter_map(|it| Some((Object::of(&it)?, Some(1)))).collect(),
                groups: vec![Group { id: 1, name: name.to_string(), ..Group::default() }],
            };
            let layer = session.layer()?;
            session.insert(clip, Renames::All, |_| layer)?;
            let corner = Some(session.bounds_of(&session.selected()?)).filter(|it| !it.is_empty()).map(|it| it.min);
            session.shift((session.point(position)? - corner.unwrap_or_default()).map(hammerite_world::edit::tidy))
        };
        Self::command(&this, "Place prefab", place).is_some()
    }
}
