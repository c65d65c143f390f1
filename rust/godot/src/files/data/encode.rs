//! Encodes Variants and objects as the tree of a data file.

use std::collections::{BTreeSet, HashMap, HashSet};

use godot::prelude::*;
use hammerite_data::{CLASS, Fields, File, Graph, Node, VERSION_KEY, limits};
use hammerite_map::Message;

use super::catalog::{self, ClassOrigin, Classes};
use super::collections::{self, ARRAY, DICTIONARY, ItemType, TYPE_KEYS};
use super::unknown::{HammeriteUnknownData, OWN_CLASS};
use super::{RESOURCE, decode, plain, properties};
use crate::disk;
use crate::document::{HammeriteMap, extras};
use crate::engine::convert::{self, object_of, text_of};
use crate::engine::script;
use crate::trust::data_files;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    File,
    /// The tree is for an upgrade. Nothing is shared, and no record is made.
    Plain,
    /// The walk only collects class names. Nothing is refused.
    Survey,
}

pub(super) struct Encoder {
    pub purpose: Purpose,
    classes: Classes,
    graph: Graph,
    /// Each entry keeps its value alive, so that no other value can get the same identity.
    objects: HashMap<InstanceId, (usize, Variant)>,
    collections: HashMap<usize, (usize, Variant)>,
    /// The collections that have been written inline. `copies` counts their items that have been written again.
    unshared: HashSet<usize>,
    copies: usize,
    collection_count: usize,
    pub depth: usize,
    /// A dictionary hashes its keys' whole contents, so a collection within a key is never shared.
    is_in_key: bool,
    /// The maps whose entities are being written.
    pub open_maps: Vec<InstanceId>,
    /// The `_original_map` key for the next worldspawn that is written.
    pub original: Option<String>,
    /// Whether the file will be under `res://`, where an untrusted map has to be marked as such.
    pub is_for_project: bool,
    pub known: BTreeSet<String>,
    pub unknown: BTreeSet<String>,
}

/// `original` is added to the worldspawn of a map that is the root.
pub fn encode(root: &Gd<Resource>, original: Option<String>, is_for_project: bool) -> Result<File, String> {
    let mut encoder = Encoder { original, is_for_project, ..Encoder::new(Purpose::File) };
    let root = encoder.record(root.clone().upcast())?;
    Ok(encoder.graph.finish(root))
}

/// Encodes what `map` has besides its document, its light and its references. The result is only for comparing.
pub fn extras_of(map: &Gd<HammeriteMap>) -> Result<File, String> {
    let mut encoder = Encoder::new(Purpose::File);
    // The map gets an empty slot, so that `custom_data` which refers to the map does not pull all of it in.
    let slot = encoder.graph.reserve();
    encoder.objects.insert(map.instance_id(), (slot, map.to_variant()));
    encoder.graph.fill(slot, Node::Null);
    let mut fields = encoder.fields_except(&map.clone().upcast(), true, &["_baked_light", "references"])?;
    fields.push((CLASS.to_owned(), class_of(&map.clone().upcast()).into()));
    let entities = map.bind().existing_handles();
    for (index, entity) in entities.into_iter().enumerate().filter_map(|(index, entity)| Some((index, entity?))) {
        let values = entity.bind().values.clone();
        let mut own: Fields = values.iter().map(|(key, value)| encoder.field(key, value)).collect::<Result<_, _>>()?;
        if extras::has_resource_properties(&entity) {
            let object = entity.upcast();
            own.push((CLASS.to_owned(), class_of(&object).into()));
            own.extend(encoder.stored_fields(&object, true)?);
        }
        fields.extend((!own.is_empty()).then(|| (index.to_string(), Node::Table(own))));
    }
    Ok(encoder.graph.finish(Node::Table(fields)))
}

/// Returns the classes of everything in `root`: those that the game has, and those that are kept as unknown data.
pub fn survey(root: &Gd<Resource>) -> (BTreeSet<String>, BTreeSet<String>) {
    let mut encoder = Encoder::new(Purpose::Survey);
    drop(encoder.record(root.clone().upcast()));
    (encoder.known, encoder.unknown)
}

/// Returns the `class_name` of the object's script, or else the object's own class.
pub fn class_of(object: &Gd<Object>) -> String {
    match script::script_of(object).map(|script| (script.get_global_name().to_string(), script.get_path())) {
        Some((name, path)) if name.is_empty() => format!("{path}, a script with no class_name"),
        Some((name, _)) => name,
        None => object.get_class().to_string(),
    }
}

impl Encoder {
    pub fn new(purpose: Purpose) -> Self {
        Self {
            purpose,
            classes: Classes::new(),
            graph: Graph::default(),
            objects: HashMap::new(),
            collections: HashMap::new(),
            unshared: HashSet::new(),
            copies: 0,
            collection_count: 0,
            depth: 0,
            is_in_key: false,
            open_maps: Vec::new(),
            original: None,
            is_for_project: false,
            known: BTreeSet::new(),
            unknown: BTreeSet::new(),
        }
    }

    pub fn value(&mut self, value: &Variant) -> Result<Node, String> {
        self.depth += 1;
        let node =
            limits::check(self.depth, limits::DEPTH, "levels of values within values").and_then(|()| {
                match value.get_type() {
                    VariantType::OBJECT => object_of(value).map_or(Ok(Node::Null), |object| self.object(object)),
                    VariantType::ARRAY | VariantType::DICTIONARY => self.shared_collection(value),
                    _ if self.purpose == Purpose::Survey => Ok(Node::Null),
                    other => plain::write(value)
                        .ok_or_else(|| format!("a {} cannot be saved", godot::global::type_string(other.ord().into()))),
                }
            });
        self.depth -= 1;
        if self.purpose == Purpose::Survey { node.or(Ok(Node::Null)) } else { node }
    }

    /// Encodes a named value, and adds the name to any error.
    pub fn field(&mut self, name: &str, value: &Variant) -> Result<(String, Node), String> {
        self.value(value).map(|node| (name.to_owned(), node)).map_err(|error| decode::within(name, error))
    }

    fn shared_collection(&mut self, value: &Variant) -> Result<Node, String> {
        let types: Vec<_> = ItemType::all_of(value).iter().map(ItemType::name).collect::<Result<_, _>>()?;
        let identity = collections::identity(value).ok_or("a collection cannot be read")?;
        if self.is_in_key || self.purpose == Purpose::Plain {
            // Each level of a few arrays that share the next would double the work.
            self.copies += if self.unshared.insert(identity) { 0 } else { collections::size(value) };
            limits::check(self.copies, limits::COPIES, "items copied from shared collections")?;
            return self.collection(&types, convert::contents(value));
        }
        if let Some(&(slot, _)) = self.collections.get(&identity) {
            return Ok(self.graph.refer(slot));
        }
        let slot = self.graph.reserve();
        self.collections.insert(identity, (slot, value.clone()));
        let node = self.collection(&types, convert::contents(value))?;
        self.graph.fill(slot, node);
        Ok(self.graph.refer(slot))
    }

    /// Encodes an array if there is one type, and a dictionary if there are two.
    pub fn collection(&mut self, types: &[Option<String>], contents: Vec<Variant>) -> Result<Node, String> {
        self.collection_count += 1;
        limits::check(self.collection_count, limits::COLLECTIONS, "arrays and dictionaries")?;
        let named = TYPE_KEYS[types.len() - 1].iter().zip(types);
        let mut marks: Fields =
            named.filter_map(|(key, name)| Some(((*key).to_owned(), name.as_ref()?.into()))).collect();
        if types.len() == 1 {
            let items = Node::List(contents.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?);
            if marks.is_empty() {
                return Ok(items);
            }
            marks.push((ARRAY.to_owned(), items));
            return Ok(Node::Table(marks));
        }
        let pairs: &[[Variant; 2]] = contents.as_chunks().0;
        let text = |[key, _]: &[Variant; 2]| (key.get_type() == VariantType::STRING).then(|| key.to_string());
        // A table has no order of its own, so it can stand only for a dictionary that is sorted.
        let keys: Option<Vec<String>> =
            pairs.iter().map(|pair| text(pair).filter(|key| !key.starts_with('$'))).collect();
        if let Some(keys) = keys.filter(|keys| marks.is_empty() && keys.is_sorted()) {
            return keys
                .iter()
                .zip(pairs)
                .map(|(key, [_, value])| self.field(key, value))
                .collect::<Result<_, _>>()
                .map(Node::Table);
        }
        let mut row = |pair @ [key, value]: &[Variant; 2]| {
            let was_in_key = std::mem::replace(&mut self.is_in_key, true);
            let key = self.value(key);
            self.is_in_key = was_in_key;
            Ok(Node::List(vec![key?, self.field(&text(pair).unwrap_or_else(|| "a value".to_owned()), value)?.1]))
        };
        marks.push((DICTIONARY.to_owned(), Node::List(pairs.iter().map(&mut row).collect::<Result<_, String>>()?)));
        Ok(Node::Table(marks))
    }

    fn object(&mut self, object: Gd<Object>) -> Result<Node, String> {
        let unknown = object.clone().try_cast::<HammeriteUnknownData>().map(|it| it.bind().missing_path.to_string());
        let own = || {
            object.clone().try_cast::<Resource>().map(|resource| resource.get_path().to_string()).unwrap_or_default()
        };
        let path = unknown.ok().filter(|path| !path.is_empty()).unwrap_or_else(own);
        if object.is_class("Script") {
            return Err("a script cannot be saved".to_owned());
        }
        // The root is among `objects`, and is never written as its own path.
        if !self.objects.contains_key(&object.instance_id()) && path.starts_with(disk::PROJECT) && !path.contains("::")
        {
            return Ok(Node::mark(RESOURCE, decode::resource_path(&path)?.into()));
        }
        if self.purpose == Purpose::Plain {
            return Err(format!(
                "{} is an object that the file would have to hold",
                Message::quote(&class_of(&object))
            ));
        }
        self.record(object)
    }

    pub fn record(&mut self, object: Gd<Object>) -> Result<Node, String> {
        if let Some(&(slot, _)) = self.objects.get(&object.instance_id()) {
            return Ok(self.graph.refer(slot));
        }
        let slot = self.graph.reserve();
        self.objects.insert(object.instance_id(), (slot, object.to_variant()));
        let was_in_key = std::mem::replace(&mut self.is_in_key, false);
        let node = match object.try_cast::<HammeriteUnknownData>() {
            Ok(unknown) => self.unknown(&unknown, slot),
            Err(object) => self.known(&object),
        };
        self.is_in_key = was_in_key;
        self.graph.fill(slot, node?);
        Ok(self.graph.refer(slot))
    }

    fn head(class: &str, version: i64) -> Fields {
        let version = (version != 1).then(|| (VERSION_KEY.to_owned(), Node::Int(version)));
        [(CLASS.to_owned(), class.into())].into_iter().chain(version).collect()
    }

    fn known(&mut self, object: &Gd<Object>) -> Result<Node, String> {
        let class = class_of(object);
        if !self.known.contains(&class) {
            if self.purpose != Purpose::Survey
                && !(data_files::is_allowed(&class) && catalog::can_be_data(&object.get_class().to_string()))
            {
                return Err(catalog::not_allowed(&class));
            }
            self.known.insert(class.clone());
        }
        let mut fields = match properties::carried(object).get(OWN_CLASS).as_ref().and_then(object_of) {
            Some(own_class) => self.unknown_fields(&own_class)?,
            None => Self::head(&class, self.classes.version(&class)),
        };
        let own =
            self.document_fields(object)?.map_or_else(|| self.engine_fields(object), |fields| Ok(Some(fields)))?;
        let stored = self.stored_fields(object, own.is_some())?;
        fields.retain(|(carried, _)| !stored.iter().chain(own.iter().flatten()).any(|(key, _)| key == carried));
        fields.extend(stored.into_iter().chain(own.into_iter().flatten()));
        Ok(Node::Table(fields))
    }

    fn unknown(&mut self, unknown: &Gd<HammeriteUnknownData>, slot: usize) -> Result<Node, String> {
        let (items, types, placeholder) = {
            let it = unknown.bind();
            (it.items(), it.item_types.clone(), it.placeholder.clone())
        };
        let Some(items) = items else { return self.unknown_fields(unknown).map(Node::Table) };
        self.collections.extend(collections::identity(&placeholder).map(|identity| (identity, (slot, placeholder))));
        let is_lacking = |name: &&String| {
            matches!(self.classes.origin(name), ClassOrigin::Missing) && ItemType::named(name, &self.classes).is_none()
        };
        let lacking: Vec<String> = types.iter().flatten().filter(is_lacking).cloned().collect();
        self.unknown.extend(lacking);
        self.collection(&types, convert::contents(&items))
    }

    fn unknown_fields(&mut self, unknown: &Gd<HammeriteUnknownData>) -> Result<Fields, String> {
        let (class, version, values) = {
            let it = unknown.bind();
            (it.missing_class.to_string(), it.version, it.values.0.clone())
        };
        if class.is_empty() {
            return Err("a HammeriteUnknownData can only come from a file".to_owned());
        }
        let mut fields = Self::head(&class, version);
        for (key, value) in values.iter_shared() {
            match key.to_string() {
                name if name.starts_with('$') || text_of(&key).is_none() => {
                    return Err(format!("{} cannot be the name of a property", Message::quote(&name)));
                }
                name => fields.push(self.field(&name, &value)?),
            }
        }
        self.unknown.insert(class);
        Ok(fields)
    }
}
