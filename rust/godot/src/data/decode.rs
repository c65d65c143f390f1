//! The tree to Variants and objects.

use std::collections::{HashMap, HashSet};

use godot::classes::ResourceLoader;
use godot::prelude::*;
use hammerite_data::{CLASS, File, Node, VERSION_KEY, limits};
use hammerite_map::{Message, Warnings, files};

use super::catalog::Classes;
use super::collections::{self, ARRAY, DICTIONARY, ItemType, TYPE_KEYS};
use super::unknown::{HammeriteUnknownData, ITEMS};
use super::{HammeriteReferences, RESOURCE, plain, upgrade};
use crate::convert::object_of;
use crate::document::{HammeriteEntity, HammeriteMap, Home};
use crate::files::PROJECT;

pub(super) struct Decoder<'a> {
    pub file: &'a File,
    pub path: &'a str,
    pub classes: Classes,
    pub reader: hammerite_data::document::Reader,
    /// For an upgrade, which may make no object.
    is_plain: bool,
    is_in_key: bool,
    depth: usize,
    shared: HashMap<&'a str, Variant>,
    /// The shared entry that the next value made is, so that it can refer to itself.
    naming: Option<&'a str>,
    /// Of the maps that are being read.
    pub homes: Vec<std::sync::Arc<Home>>,
    pub warnings: Warnings,
    /// Each carried class, and its version.
    carried: Vec<(String, i64)>,
    /// What has been given a reference, and where, to undo any cycle if the file is refused.
    pub links: Vec<(Variant, Option<StringName>)>,
    collections: usize,
    /// Items of shared collections that have been copied.
    pub copies: usize,
    /// The images that textures have taken.
    pub shown: HashSet<InstanceId>,
    /// The records that a map lists as its entities.
    pub listed: HashSet<*const Node>,
    /// Each value beside a key's text in a map that is not trusted.
    pub foreign_values: Vec<(Gd<HammeriteEntity>, String, Variant)>,
}

/// Names where an error lies, unless it is long already.
pub(super) fn within(place: &str, error: String) -> String {
    const LONGEST: usize = 300;
    let place: String = place.chars().filter(|c| !c.is_control()).take(LONGEST / 4).collect();
    if error.len() < LONGEST { format!("{place}: {error}") } else { error }
}

/// A path that a file may name, normalised.
pub(super) fn resource_path(path: &str) -> Result<String, String> {
    let normal = files::normalise(path);
    // A system may pass over what follows a name's last letter, or take a colon for a stream.
    let is_odd = |rest: &str| rest.contains(|c: char| c == ':' || c.is_control()) || rest.ends_with([' ', '.']);
    match files::relative_to(PROJECT, &normal) {
        Some(rest) if !is_odd(rest) && !crate::trust::is_script(&normal) => Ok(normal),
        Some(_) => Err(format!("{} names a script, or is no plain path", Message::quote(path))),
        None => Err(format!("{} is not under {PROJECT}", Message::quote(path))),
    }
}

pub fn decode(mut file: File, path: &str) -> Result<(Gd<Resource>, Warnings), String> {
    let classes = Classes::new();
    upgrade::prepare(&mut file, &classes)?;
    let mut decoder = Decoder { classes, ..Decoder::new(&file, path) };
    let is_record = file.follow(&file.root)?.map_or(&file.root, |(_, entry)| entry).get(CLASS).is_some();
    let root = if is_record { decoder.value(&file.root) } else { Ok(Variant::nil()) };
    match root.and_then(|root| object_of::<Resource>(&root).ok_or_else(|| "its root is not a resource".to_owned())) {
        Ok(root) => {
            decoder.bar_scenes();
            decoder.warn_of_carried(&root);
            Ok((root, decoder.warnings))
        }
        Err(error) => {
            decoder.unlink();
            Err(error)
        }
    }
}

/// `None` for a value that is or holds an object of the file.
pub fn decode_plain(node: &Node, file: &File) -> Option<Variant> {
    let mut decoder = Decoder { is_plain: true, ..Decoder::new(file, super::TEXT) };
    decoder.value(node).inspect_err(|_| decoder.unlink()).ok()
}

impl<'a> Decoder<'a> {
    fn new(file: &'a File, path: &'a str) -> Self {
        Self {
            file,
            path,
            classes: Classes::new(),
            reader: hammerite_data::document::Reader::new(path),
            is_plain: false,
            is_in_key: false,
            depth: 0,
            shared: HashMap::new(),
            naming: None,
            homes: Vec::new(),
            warnings: Warnings::default(),
            carried: Vec::new(),
            links: Vec::new(),
            collections: 0,
            copies: 0,
            shown: HashSet::new(),
            listed: HashSet::new(),
            foreign_values: Vec::new(),
        }
    }

    fn unlink(&self) {
        for (holder, property) in &self.links {
            match (object_of::<Object>(holder), property) {
                (Some(mut object), Some(property)) => object.set(property, &Variant::nil()),
                (Some(object), None) => {
                    object.try_cast::<HammeriteEntity>().into_iter().for_each(|mut it| it.bind_mut().values.clear())
                }
                _ => drop(holder.call("clear", &[])),
            }
        }
    }

    fn warn_of_carried(&mut self, root: &Gd<Resource>) {
        let references = root.clone().try_cast::<HammeriteMap>().ok().and_then(|map| map.bind().references.clone());
        for (class, version) in std::mem::take(&mut self.carried) {
            let provider = references.as_ref().and_then(|it| HammeriteReferences::provider(&it.bind().classes, &class));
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
        let value = match node {
            Node::Null => Ok(Variant::nil()),
            Node::Bool(on) => Ok(on.to_variant()),
            Node::Int(whole) => Ok(whole.to_variant()),
            Node::Float(number) => Ok(number.to_variant()),
            Node::Text(text) => Ok(plain::string(text).to_variant()),
            Node::Bytes(_) => Err("bytes have no mark".to_owned()),
            Node::Numbers(_) | Node::Rows(_) | Node::List(_) => self.collection(vec![None], node),
            Node::Table(fields) => self.table(node, fields),
        };
        self.depth -= 1;
        value
    }

    pub fn field(&mut self, name: &str, node: &Node) -> Result<Variant, String> {
        self.value(node).map_err(|error| within(name, error))
    }

    /// Each object and collection calls this once it exists, and before it is filled.
    pub fn made(&mut self, value: &Variant) {
        if let Some(name) = self.naming.take() {
            self.shared.insert(name, value.clone());
        }
    }

    fn table(&mut self, node: &Node, fields: &[(String, Node)]) -> Result<Variant, String> {
        let Some((mark, marked)) = fields.iter().find(|(key, _)| key.starts_with('$')) else {
            return self.collection(vec![None, None], node);
        };
        if let Some(class) = node.field(CLASS, Node::as_text)? {
            let was_in_key = std::mem::replace(&mut self.is_in_key, false);
            let record = self.record(class, node);
            self.is_in_key = was_in_key;
            return record;
        }
        for (mark, keys) in [ARRAY, DICTIONARY].into_iter().zip(TYPE_KEYS) {
            if let Some(items) =
                node.get(mark).filter(|_| fields.iter().all(|(key, _)| key == mark || keys.contains(&key.as_str())))
            {
                let names = keys.iter().map(|key| Ok(node.field(key, Node::as_text)?.map(str::to_owned)));
                return self.collection(names.collect::<Result<_, String>>()?, items);
            }
        }
        if fields.len() > 1 {
            return Err(format!("the mark {} has other keys beside it", Message::quote(mark)));
        }
        match self.file.follow(node)? {
            Some((name, entry)) => self.reference(name, entry),
            None if mark == RESOURCE => self.resource(marked.as_text()?),
            None => plain::read(mark, marked).map_err(|error| within(mark, error)),
        }
    }

    fn reference(&mut self, name: &'a str, entry: &'a Node) -> Result<Variant, String> {
        let is_record = entry.get(CLASS).is_some();
        let is_collection = || match entry {
            Node::Table(fields) => {
                let is_plain = !fields.iter().any(|(key, _)| key.starts_with('$'));
                is_plain || entry.get(ARRAY).or(entry.get(DICTIONARY)).is_some()
            }
            other => matches!(other, Node::Numbers(_) | Node::Rows(_) | Node::List(_)),
        };
        // Anything else would be copied for each reference to it.
        if !is_record && !is_collection() {
            return Err(format!("the shared entry {} is no record, array or dictionary", Message::quote(name)));
        }
        if self.is_in_key && !is_record {
            return Err("a dictionary's key refers to a shared collection".to_owned());
        }
        if let Some(value) = self.shared.get(name) {
            return Ok(value.clone());
        }
        self.naming = Some(name);
        // A reference is no level of its own.
        self.depth -= 1;
        let value = self.value(entry);
        self.depth += 1;
        self.naming = None;
        value.inspect(|value| drop(self.shared.insert(name, value.clone())))
    }

    fn resource(&mut self, path: &str) -> Result<Variant, String> {
        let (path, mut loader) = (resource_path(path)?, ResourceLoader::singleton());
        if !loader.exists(&path) {
            self.warnings.add(
                self.path,
                0,
                format!("{} is missing, so only its path is carried", Message::quote(&path)),
            );
            let mut unknown = HammeriteUnknownData::new_gd();
            unknown.bind_mut().missing_path = (&path).into();
            return Ok(unknown.to_variant());
        }
        match loader.load(&path) {
            Some(resource) if resource.is_class("Script") => Err(format!("{} is a script", Message::quote(&path))),
            Some(resource) => Ok(resource.to_variant()),
            None => Err(format!("{} cannot be loaded", Message::quote(&path))),
        }
    }

    /// An array for one type, and a dictionary for two, from a table or from a list of pairs.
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
        self.made(&collection);
        self.links.push((collection.clone(), None));
        let contents = self.contents(items, names.len() == 2)?;
        // Loading the items may have brought the script of their type.
        let types = early.clone().or_else(|| resolve(&self.classes));
        let is_lost = |(item, kind): (&Variant, &ItemType)| {
            object_of::<HammeriteUnknownData>(item).is_some() && kind.admit(item.clone()).is_err()
        };
        if let Some(types) = types.filter(|types| !contents.iter().zip(types.iter().cycle()).any(is_lost)) {
            if early.is_none() {
                // Its items may refer to the untyped one.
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
            "a typed collection names or holds what this game lacks, so it is only carried",
        );
        unknown.bind_mut().values = VarDictionary::from_iter([(ITEMS.to_variant(), plain)]).into();
        unknown.bind_mut().item_types = names;
        unknown.bind_mut().stand_in = collection;
        Ok(unknown.to_variant())
    }

    fn contents(&mut self, items: &Node, is_dictionary: bool) -> Result<Vec<Variant>, String> {
        let mut contents = Vec::new();
        match items {
            Node::Table(fields) if is_dictionary => {
                for (key, value) in fields {
                    contents.extend([plain::string(key).to_variant(), self.field(key, value)?]);
                }
            }
            _ if is_dictionary => {
                for pair in items.as_list()?.iter() {
                    let [key, value] = &pair.as_list()?[..] else {
                        return Err("expected a key and its value".to_owned());
                    };
                    let was_in_key = std::mem::replace(&mut self.is_in_key, true);
                    contents.push(self.value(key)?);
                    self.is_in_key = was_in_key;
                    contents.push(self.field(key.as_text().unwrap_or("a value"), value)?);
                }
            }
            _ => {
                for (place, item) in items.as_list()?.iter().enumerate() {
                    contents.push(self.value(item).map_err(|error| within(&place.to_string(), error))?);
                }
            }
        }
        Ok(contents)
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
        self.made(&object.to_variant());
        let own =
            self.fill_document(&object, node)?.map_or_else(|| self.fill_engine(&object, node), |own| Ok(Some(own)))?;
        self.fill_stored(&object, class, node, own.as_deref())?;
        super::engine_records::check_gradient(&object).map(|()| object.to_variant())
    }

    /// Leaves out the fields that have been `read`.
    pub fn unknown(&mut self, class: &str, version: i64, node: &Node, read: &[&str]) -> Result<Variant, String> {
        let (mut unknown, mut values) = (HammeriteUnknownData::new_gd(), VarDictionary::new());
        {
            let mut it = unknown.bind_mut();
            (it.missing_class, it.version, it.values) =
                ((&plain::string(class)).into(), version, values.clone().into());
        }
        self.made(&unknown.to_variant());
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
