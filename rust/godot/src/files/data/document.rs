//! The records of a map, its entities and their parts.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use godot::prelude::*;
use hammerite_data::document::{self, ENTITY_FIELDS, MAP_FIELDS, Reader};
use hammerite_data::value::Value;
use hammerite_data::{Fields, Node};
use hammerite_edit::{Part, PartData};
use hammerite_map::{Brush, Document, Patch};
use hammerite_world::Space;

use super::decode::{Decoder, within};
use super::encode::{Encoder, Purpose};
use super::unknown::{CARRIED, OWN_CLASS};
use super::{RESOURCE, collections};
use crate::document::handles::{self, Handle};
use crate::document::parts::{self, PartHandle};
use crate::document::{
    HammeriteBrush, HammeriteConnection, HammeriteEntity, HammeriteMap, HammeritePatch, Store, transfer,
};
use crate::engine::convert::object_of;
use crate::settings::{SCALES, project};
use crate::trust::Trust;
use crate::types;

const SCALE: &str = "units_per_meter";
const ENTITIES: &str = "entities";
const CONNECTION: &str = "connection";
pub(super) const OWN_FIELDS: [(&str, &[&[&str]]); 2] =
    [("HammeriteMap", &[&MAP_FIELDS, &[SCALE, ENTITIES]]), ("HammeriteEntity", &[&ENTITY_FIELDS, &[SCALE]])];

/// One of a map's entities, with a handle if it needs one.
type ListedEntity = (Option<Gd<HammeriteEntity>>, Arc<hammerite_map::Entity>);

/// Whether a record is an entity that needs nothing of the engine, as nearly all of a map's are.
fn is_bare(record: &Node) -> bool {
    let is_own = |(key, value): &(String, Node)| match key.as_str() {
        hammerite_data::CLASS => value.as_text() == Ok("HammeriteEntity"),
        "keys" => value.children().all(|row| row.children().count() == 2),
        key => ENTITY_FIELDS.contains(&key),
    };
    record.get(hammerite_data::CLASS).is_some() && record.as_table().is_ok_and(|fields| fields.iter().all(is_own))
}

fn scale(store: &Store) -> (String, Node) {
    (SCALE.to_owned(), Node::number(store.space().units_per_meter))
}

fn space(node: &Node) -> Result<Option<Space>, String> {
    match node.field(SCALE, Node::as_number)? {
        Some(scale) if !SCALES.contains(&scale) => Err(format!("{SCALE} cannot be {scale}")),
        scale => Ok(scale.map(|units_per_meter| Space { units_per_meter })),
    }
}

impl Encoder {
    /// Returns `None` for an object that is not a map or a part of one.
    pub(super) fn document_fields(&mut self, object: &Gd<Object>) -> Result<Option<Fields>, String> {
        Ok(Some(if let Ok(entity) = object.clone().try_cast() {
            self.entity(&entity)?
        } else if let Ok(map) = object.clone().try_cast() {
            self.map(&map)?
        } else if let Ok(brush) = object.clone().try_cast::<HammeriteBrush>() {
            let data = <Arc<Brush>>::from_part(brush.bind().loose_part()).unwrap_or_default();
            document::check_brush(&data)?;
            [vec![scale(&brush.bind().link().store())], document::brush(&data)].concat()
        } else if let Ok(patch) = object.clone().try_cast::<HammeritePatch>() {
            let data = <Arc<Patch>>::from_part(patch.bind().loose_part()).unwrap_or_default();
            document::check_patch(&data)?;
            [vec![scale(&patch.bind().link().store())], document::patch(&data)].concat()
        } else if let Ok(connection) = object.clone().try_cast::<HammeriteConnection>() {
            vec![(CONNECTION.to_owned(), document::connection(&connection.bind().data()))]
        } else {
            return Ok(None);
        }))
    }

    fn map(&mut self, map: &Gd<HammeriteMap>) -> Result<Fields, String> {
        if self.is_for_project {
            HammeriteMap::check_entities(map);
        }
        let (data, entities, store) = (map.bind().document(), map.bind().get_entities(), map.bind().store());
        if self.purpose != Purpose::Survey {
            document::check_map(&data)?;
        }
        self.open_maps.push(map.instance_id());
        self.depth += 1;
        let records: Result<Vec<Node>, String> =
            entities.iter_shared().map(|entity| self.record(entity.upcast())).collect();
        self.depth -= 1;
        self.open_maps.pop();
        let mut fields = [vec![scale(&store)], document::map(&data)].concat();
        fields.push((ENTITIES.to_owned(), Node::List(records?)));
        Ok(fields)
    }

    fn entity(&mut self, entity: &Gd<HammeriteEntity>) -> Result<Fields, String> {
        let (mut data, values, (store, id)) =
            (entity.bind().data(), entity.bind().values.clone(), handles::locate(entity));
        let mut given = HashMap::new();
        for (key, value) in &values {
            given
                .insert(key, self.value(value).map_err(|error| within(&format!("{} key {key}", data.label()), error))?);
        }
        if self.purpose == Purpose::Survey {
            return Ok(Fields::new());
        }
        if store.document().world() == Some(id) {
            store.trust().mark(&mut data, self.is_for_project);
        }
        if let Some(original) = self.original.take_if(|_| data.is("worldspawn") && self.open_maps.len() == 1) {
            Arc::make_mut(&mut data).properties.set(hammerite_map::files::ORIGINAL_KEY, original);
        }
        document::check_entity(&data).map_err(|error| within(&data.label(), error))?;
        let mut fields = document::entity(&data);
        if let Some((_, Node::List(rows))) = fields.first_mut().filter(|_| !given.is_empty()) {
            for (row, (key, _)) in rows.iter_mut().zip(data.properties.iter()) {
                if let Node::List(row) = row {
                    row.extend(given.remove(&key.to_ascii_lowercase()));
                }
            }
        }
        if !HammeriteEntity::map_of(entity).is_some_and(|map| self.open_maps.contains(&map.instance_id())) {
            fields.insert(0, scale(&store));
        }
        Ok(fields)
    }
}

impl Decoder<'_> {
    /// Makes an empty store with the file's trust. With no `space`, it has the project's scale.
    fn new_store(&self, space: Option<Space>) -> Arc<Store> {
        let mut trust = Trust::default();
        trust.read_from(self.path);
        trust.trusted = self.access.is_trusted;
        Store::new(Document::default(), space.unwrap_or_else(project::space), trust.into())
    }

    /// Returns the store for an object that is in no map, or whose map is still being read.
    fn store_for(&self, node: &Node) -> Result<Arc<Store>, String> {
        let space = space(node)?;
        Ok(self.stores.last().filter(|_| space.is_none()).cloned().unwrap_or_else(|| self.new_store(space)))
    }

    pub(super) fn make(&self, class: &str) -> Result<Gd<Object>, String> {
        self.classes.make(class).map(Gd::upcast)
    }

    /// Decodes a brush, a patch or a connection that is in no entity. Returns `None` for any other class.
    pub(super) fn part(&mut self, class: &str, node: &Node) -> Result<Option<Variant>, String> {
        let own = || {
            Node::Table(node.as_table().unwrap_or_default().iter().filter(|(key, _)| key != SCALE).cloned().collect())
        };
        Ok(Some(match class {
            "HammeriteBrush" => {
                let brush = Part::Brush(self.reader.brush(&own())?.into());
                parts::new_loose::<HammeriteBrush>(&self.store_for(node)?, brush).to_variant()
            }
            "HammeritePatch" => {
                let patch = Part::Patch(self.reader.patch(&own())?.into());
                parts::new_loose::<HammeritePatch>(&self.store_for(node)?, patch).to_variant()
            }
            "HammeriteConnection" => {
                let connection = node.required(CONNECTION, Reader::connection)?.into_part();
                parts::new_loose::<HammeriteConnection>(&self.store_for(node)?, connection).to_variant()
            }
            _ => return Ok(None),
        }))
    }

    /// Fills a map or an entity, and returns the fields that it has read. Returns `None` for any other object.
    pub(super) fn fill_document(
        &mut self,
        object: &Gd<Object>,
        node: &Node,
    ) -> Result<Option<Vec<&'static str>>, String> {
        let (index, filled) = if let Ok(entity) = object.clone().try_cast() {
            (1, self.entity(entity, node))
        } else if let Ok(map) = object.clone().try_cast() {
            (0, self.map(map, node))
        } else {
            return Ok(None);
        };
        filled.map(|()| Some(OWN_FIELDS[index].1.concat()))
    }

    /// An entity of a subclass that the game lacks becomes a plain entity, which keeps the rest of its record.
    pub(super) fn carried_entity(&mut self, class: &str, version: i64, node: &Node) -> Result<Variant, String> {
        let mut entity = self.make("HammeriteEntity")?;
        self.register_shared(&entity.to_variant());
        let read = self.fill_document(&entity, node)?.unwrap_or_default();
        let rest = self.unknown(class, version, node, &read)?;
        entity.set_meta(CARRIED, &VarDictionary::from_iter([(OWN_CLASS.to_variant(), rest)]).to_variant());
        Ok(entity.to_variant())
    }

    fn map(&mut self, map: Gd<HammeriteMap>, node: &Node) -> Result<(), String> {
        let mut data = Reader::map(node)?;
        let store = self.new_store(Some(space(node)?.ok_or_else(|| format!("\"{SCALE}\" is missing"))?));
        self.stores.push(store.clone());
        let (bare, others): (Vec<_>, Vec<_>) =
            node.get(ENTITIES).into_iter().flat_map(Node::children).partition(|entity| is_bare(entity));
        for entity in others {
            self.listed.insert(self.file.follow(entity)?.map_or(entity, |(_, entry)| entry));
        }
        let (mut seen, mut ahead) = (HashSet::new(), bare.iter().zip(self.reader.entities(&bare)).peekable());
        let read = |entity: &Node| match ahead.next_if(|(next, _)| std::ptr::eq(**next, entity)) {
            Some((_, data)) => data.map(|data| (None, data)),
            None => self.listed_entity(entity, &mut seen),
        };
        let listed = node.required(ENTITIES, |all| all.each(read));
        self.stores.pop();
        let entities: Vec<_>;
        (entities, data.entities) = listed?.into_iter().unzip();
        document::check_map(&data)?;
        if entities.is_empty() {
            return Err("a map has at least its worldspawn".to_owned());
        }
        let handles: Vec<_> = entities.into_iter().enumerate().filter_map(|(index, it)| Some((index, it?))).collect();
        HammeriteMap::load(&map, data, store.space(), store.trust(), &handles);
        // The game may have vouched for a map that is marked as untrusted.
        map.bind().store().edit_trust(|trust| trust.trusted = self.access.is_trusted);
        Ok(())
    }

    fn listed_entity(&mut self, node: &Node, seen: &mut HashSet<InstanceId>) -> Result<ListedEntity, String> {
        let value = self.value(node)?;
        let entity =
            object_of::<HammeriteEntity>(&value).ok_or_else(|| collections::mismatch("HammeriteEntity", &value))?;
        let is_free = seen.insert(entity.instance_id()) && HammeriteEntity::map_of(&entity).is_none();
        // An entity that was loaded by its path is the game's own, and is shared.
        if !is_free || !entity.get_path().is_empty() {
            return Err("an entity is in two places".to_owned());
        }
        let data = entity.bind().data();
        Ok((Some(entity), data))
    }

    fn entity(&mut self, mut entity: Gd<HammeriteEntity>, node: &Node) -> Result<(), String> {
        let data = self.reader.entity(node)?;
        transfer::reset_entity(&entity, &self.store_for(node)?, &data);
        for row in node.get("keys").map(Node::as_list).transpose()?.unwrap_or_default().iter() {
            let [key, text, given] = &row.as_list()?[..] else { continue };
            let key = key.as_text()?;
            let value = match self.file.value(given, false) {
                Ok(Value::Resource(path)) => self.resource(&path, None).map_err(|error| within(key, error))?,
                _ => self.field(key, given)?,
            };
            let is_edited = match given.field(RESOURCE, Node::as_text)? {
                Some(path) => !text.as_text()?.is_empty() && text.as_text()? != path,
                None => types::kind_of(value.get_type()).is_some() && types::to_map_text(&value) != text.as_text()?,
            };
            if !is_edited && !value.is_nil() {
                self.links.push((entity.to_variant(), None));
                entity.bind_mut().values.push((key.to_ascii_lowercase(), value));
            }
        }
        Ok(())
    }
}
