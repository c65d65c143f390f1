//! Decodes the tree of a data file into Variants and objects.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use godot::classes::ResourceLoader;
use godot::prelude::*;

use super::{TEXT, engine_records, references};
pub(super) use hammerite_data::value::within;
use hammerite_data::value::{self, Item, Value};
use hammerite_data::{CLASS, File, Node, VERSION_KEY, limits};
use hammerite_map::{Message, Warnings};

use super::catalog::Classes;
use super::collections::{self, ItemType};
use super::unknown::{HammeriteUnknownData, ITEMS};
use super::{Access, plain, upgrade};
use crate::document::{HammeriteEntity, HammeriteMap, Store};
use crate::engine::convert::object_of;
use crate::trust::resources::{self, ResourceFile};

pub(super) struct Decoder<'a> {
    pub file: &'a File,
    pub path: &'a str,
    pub classes: Classes,
    pub reader: hammerite_data::document::Reader,
    /// This is true in an upgrade, which may not make objects.
    is_plain: bool,
    is_in_key: bool,
    depth: usize,
    shared: HashMap<&'a str, Variant>,
    /// The name of the shared entry that is being decoded. The next value gets it, so that the value can refer to
    /// itself.
    pending_name: Option<&'a str>,
    /// The stores of the maps that are being read.
    pub stores: Vec<Arc<Store>>,
    pub warnings: Warnings,
    /// Each class that is kept as unknown data, and its version.
    carried: Vec<(String, i64)>,
    /// Each holder of a reference, and its property. They are cleared to break any cycle if the file is refused.
    pub links: Vec<(Variant, Option<StringName>)>,
    collections: usize,
    /// How many items of shared collections have been copied.
    pub copies: usize,
    /// The images that are already used by a texture.
    pub used_images: HashSet<InstanceId>,
    /// The records that a map lists as its entities.
    pub listed: HashSet<*const Node>,
    pub access: Access,
    /// The classes that the game has declared for the property that is being read, separated by commas.
    pub declared: String,
    /// A cache of loaded resources, by path and declared classes.
    resources: HashMap<(String, Option<String>), Variant>,
}

/// Normalises a resource's path, and refuses one that a data file may not name.
pub(super) fn resource_path(path: &str) -> Result<String, String> {
    let normal = value::resource_path(path)?;
    if resources::is_script(&normal) { Err(format!("{} names a script", Message::quote(path))) } else { Ok(normal) }
}

pub fn decode(mut file: File, path: &str, access: Access) -> Result<(Gd<Resource>, Warnings), String> {
    let (classes, access) = (Classes::new(), access.for_file(&file, path));
    upgrade::prepare(&mut file, &classes, &access)?;
    let mut decoder = Decoder { classes, ..Decoder::new(&file, path, access) };
    let is_record = file.follow(&file.root)?.map_or(&file.root, |(_, entry)| entry).get(CLASS).is_some();
    let root = if is_record { decoder.value(&file.root) } else { Ok(Variant::nil()) };
    match root.and_then(|root| object_of::<Resource>(&root).ok_or_else(|| "its root is not a resource".to_owned())) {
        Ok(root) => {
            decoder.warn_of_carried(&root);
            Ok((root, decoder.warnings))
        }
        Err(error) => {
            decoder.unlink();
            Err(error)
        }
    }
}

/// Returns `None` for a value that is or holds an object of the file.
pub fn decode_plain(node: &Node, file: &File, access: Access) -> Option<Variant> {
    let mut decoder = Decoder { is_plain: true, ..Decoder::new(file, TEXT, access) };
    decoder.value(node).inspect_err(|_| decoder.unlink()).ok()
}

impl<'a> Decoder<'a> {
    fn new(file: &'a File, path: &'a str, access: Access) -> Self {
        Self {
            file,
            path,
            classes: Classes::new(),
            reader: hammerite_data::document::Reader::new(path),
            is_plain: false,
            is_in_key: false,
            depth: 0,
            shared: HashMap::new(),
            pending_name: None,
            stores: Vec::new(),
            warnings: Warnings::default(),
            carried: Vec::new(),
            links: Vec::new(),
            collections: 0,
            copies: 0,
            used_images: HashSet::new(),
            listed: HashSet::new(),
            access,
            declared: String::new(),
            resources: HashMap::new(),
        }
    }

    fn unlink(&self) {
        for (holder, property) in &self.links {
            match (object_of::<Object>(holder), property) {
                (Some(mut object), Some(property)) => object.set(property, &Variant::nil()),
                (Some(object), None) => {
                    if let Ok(mut entity) = object.try_cast::<HammeriteEntity>() {
                        entity.bind_mut().values.clear();
                    }
                }
                _ => drop(holder.call("clear", &[])),
            }
        }
    }

    fn warn_of_carried(&mut self, root: &Gd<Resource>) {
        let references = root.clone().try_cast::<HammeriteMap>().ok().and_then(|map| map.bind().references.clone());
        for (class, version) in std::mem::take(&mut self.carried) {
            let provider = references.as_ref().and_then(|it| references::provider(&it.bind().classes, &class));
            let hint =
                provider.map(|provider| format!("; it comes with {}", Message::quote(&provider))).unwrap_or_default();
            let text = format!(
                "this game lacks version {version} of the class {}, so it is only carried{hint}",
                Message::quote(&class)
            );
            self.warnings.add(self.path, 0, text);
        }
    }

    pub fn value(&mut self, node: &Node) -> Result<Variant, String> {
        limits::check(self.depth, limits::DEPTH, "levels of values within values")?;
        self.depth += 1;
        let value = self.make_value(node);
        self.depth -= 1;
        value
    }

    pub fn field(&mut self, name: &str, node: &Node) -> Result<Variant, String> {
        self.value(node).map_err(|error| within(name, error))
    }

    /// Each object and collection calls this once it exists, and before it is filled.
    pub fn register_shared(&mut self, value: &Variant) {
        if let Some(name) = self.pending_name.take() {
            self.shared.insert(name, value.clone());
        }
    }

    fn make_value(&mut self, node: &Node) -> Result<Variant, String> {
        match self.file.value(node, self.is_in_key)? {
            Value::Null => Ok(Variant::nil()),
            Value::Bool(on) => Ok(on.to_variant()),
            Value::Int(number) => Ok(number.to_variant()),
            Value::Float(number) => Ok(number.to_variant()),
            Value::Text(text) => Ok(plain::string(text).to_variant()),
            Value::Collection { types, items } => self.collection(types, items),
            Value::Record(class) => {
                let outer = (std::mem::take(&mut self.is_in_key), std::mem::take(&mut self.declared));
                let record = self.record(class, node);
                (self.is_in_key, self.declared) = outer;
                record
            }
            Value::Shared { name, entry } => self.reference(name, entry),
            Value::Resource(path) => self.resource(&path, Some(self.declared.clone())),
            Value::Plain { mark, content } => plain::read(mark, content).map_err(|error| within(mark, error)),
        }
    }

    fn reference(&mut self, name: &'a str, entry: &'a Node) -> Result<Variant, String> {
        if let Some(value) = self.shared.get(name) {
            return Ok(value.clone());
        }
        self.pending_name = Some(name);
        // A reference does not count as a level of nesting.
        self.depth -= 1;
        let value = self.value(entry);
        self.depth += 1;
        self.pending_name = None;
        value.inspect(|value| drop(self.shared.insert(name, value.clone())))
    }

    /// Loads the resource, or else keeps its path as unknown data. `declared` is `None` for a value that is stored
    /// beside a key's text. A build checks that text against the key's type and its own settings, so less is loaded
    /// here.
    pub fn resource(&mut self, path: &str, declared: Option<String>) -> Result<Variant, String> {
        let key = (resource_path(path)?, declared);
        if let Some(known) = self.resources.get(&key) {
            return Ok(known.clone());
        }
        let value = match self.load(&key.0, key.1.as_deref())? {
            Some(resource) => resource.to_variant(),
            None => {
                let mut unknown = HammeriteUnknownData::new_gd();
                unknown.bind_mut().missing_path = (&key.0).into();
                unknown.to_variant()
            }
        };
        self.resources.insert(key, value.clone());
        Ok(value)
    }

    fn load(&mut self, path: &str, declared: Option<&str>) -> Result<Option<Gd<Resource>>, String> {
        let (quoted, mut loader) = (Message::quote(path), ResourceLoader::singleton());
        if !loader.exists(path) {
            self.warnings.add(self.path, 0, format!("{quoted} is missing, so only its path is carried"));
            return Ok(None);
        }
        if !self.access.is_trusted {
            let file = ResourceFile::at(path);
            if file.is_script() {
                return Err(format!("{quoted} is a script"));
            }
            if !Access::allows(&file, declared.unwrap_or_default()) {
                if declared.is_none() {
                    return Ok(None);
                }
                if !self.access.is_shared(path) {
                    let reason = "uses a script or a scene and is outside the settings' shared_dirs";
                    let text = format!("the file is not trusted, and {quoted} {reason}, so only its path is carried");
                    self.warnings.add(self.path, 0, text);
                    return Ok(None);
                }
            }
        }
        match loader.load(path) {
            Some(resource) if resource.is_class("Script") => Err(format!("{quoted} is a script")),
            Some(resource) => Ok(Some(resource)),
            None => Err(format!("{quoted} cannot be loaded")),
        }
    }

    /// Decodes an array if there is one type, and a dictionary if there are two.
    fn collection(&mut self, names: Vec<Option<String>>, items: &Node) -> Result<Variant, String> {
        self.collections += 1;
        limits::check(self.collections, limits::COLLECTIONS, "arrays and dictionaries")?;
        let resolve = |classes: &Classes| -> Option<Vec<ItemType>> {
            names
                .iter()
                .map(|name| name.as_ref().map_or(Some(ItemType::default()), |name| ItemType::named(name, classes)))
                .collect()
        };
        let (untyped, early) = (vec![ItemType::default(); names.len()], resolve(&self.classes));
        let mut collection = collections::empty(early.as_ref().unwrap_or(&untyped));
        self.register_shared(&collection);
        self.links.push((collection.clone(), None));
        let contents = self.contents(items, names.len() == 2)?;
        // Decoding the items may have loaded the script of their type.
        let types = early.clone().or_else(|| resolve(&self.classes));
        let is_lost = |(item, item_type): (&Variant, &ItemType)| {
            object_of::<HammeriteUnknownData>(item).is_some() && item_type.convert(item.clone()).is_err()
        };
        if let Some(types) = types.filter(|types| !contents.iter().zip(types.iter().cycle()).any(is_lost)) {
            if early.is_none() {
                // The items may refer to the untyped collection.
                collections::fill(&collection, &untyped, contents.clone())?;
                collection = collections::empty(&types);
                self.links.push((collection.clone(), None));
            }
            let entries = contents.len() / types.len();
            collections::fill(&collection, &types, contents)?;
            if types.len() == 2 && collections::size(&collection) < entries {
                self.warnings.add(self.path, 0, "a dictionary has one key twice, and keeps the later value");
            }
            return Ok(collection);
        }
        let (mut unknown, plain) = (HammeriteUnknownData::new_gd(), collections::empty(&untyped));
        collections::fill(&plain, &untyped, contents)?;
        self.links.push((plain.clone(), None));
        self.warnings.add(
            self.path,
            0,
            "a typed collection names or holds what this game lacks or has not loaded, so it is only carried",
        );
        unknown.bind_mut().values = VarDictionary::from_iter([(ITEMS.to_variant(), plain)]).into();
        unknown.bind_mut().item_types = names;
        unknown.bind_mut().placeholder = collection;
        Ok(unknown.to_variant())
    }

    fn contents(&mut self, items: &Node, is_dictionary: bool) -> Result<Vec<Variant>, String> {
        value::visit_items(items, is_dictionary, |item| match item {
            Item::Name(name) => Ok(plain::string(name).to_variant()),
            Item::Key(key) => {
                let was_in_key = std::mem::replace(&mut self.is_in_key, true);
                let key = self.value(key);
                self.is_in_key = was_in_key;
                key
            }
            Item::Value(value) => self.value(value),
        })
    }

    fn record(&mut self, class: &str, node: &Node) -> Result<Variant, String> {
        if self.is_plain {
            return Err("it is an object".to_owned());
        }
        let version = node.field(VERSION_KEY, Node::as_int)?.unwrap_or(1);
        if self.classes.is_carried(class, version)? {
            return match self.listed.contains(&std::ptr::from_ref(node)) {
                true => self.carried_entity(class, version, node),
                false => self.unknown(class, version, node, &[]),
            };
        }
        if let Some(part) = self.part(class, node).map_err(|error| within(class, error))? {
            return Ok(part);
        }
        let object = self.make(class)?;
        self.register_shared(&object.to_variant());
        let own =
            self.fill_document(&object, node)?.map_or_else(|| self.fill_engine(&object, node), |own| Ok(Some(own)))?;
        self.fill_stored(&object, class, node, own.as_deref())?;
        engine_records::check_gradient(&object).map(|()| object.to_variant())
    }

    /// Keeps a record as unknown data, except for the fields that have been `read`.
    pub fn unknown(&mut self, class: &str, version: i64, node: &Node, read: &[&str]) -> Result<Variant, String> {
        let (mut unknown, mut values) = (HammeriteUnknownData::new_gd(), VarDictionary::new());
        {
            let mut it = unknown.bind_mut();
            (it.missing_class, it.version, it.values) =
                ((&plain::string(class)).into(), version, values.clone().into());
        }
        self.register_shared(&unknown.to_variant());
        self.links.push((values.to_variant(), None));
        if self.carried.len() < hammerite_map::limits::WARNINGS
            && !self.carried.iter().any(|it| it.0 == class && it.1 == version)
        {
            self.carried.push((class.to_owned(), version));
        }
        for (key, value) in node.as_table()?.iter().filter(|(key, _)| !key.starts_with('$') && !read.contains(&&**key))
        {
            values.set(&plain::string(key), &self.field(key, value)?);
        }
        Ok(unknown.to_variant())
    }
}
