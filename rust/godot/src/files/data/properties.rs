//! The properties that a class saves, which are all that a file may set.

use std::collections::{BTreeMap, HashSet};

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use hammerite_data::{Fields, Node, REFERENCE, limits};
use hammerite_map::Message;

use super::collections::{self, ItemType, conform, mismatch};
use super::decode::{Decoder, within};
use super::encode::Encoder;
use super::unknown::{CARRIED, HammeriteUnknownData};
use super::{document, engine_records};
use crate::document::extras;
use crate::engine::convert::{self, object_of};
use crate::engine::script::{self, field};

const METADATA: &str = "metadata/";
/// These properties are written only when they are set.
const RESOURCE_PROPERTIES: [&str; 3] = ["resource_name", "resource_local_to_scene", "_baked_light"];
/// A class that has fields of its own in the format also stores these two properties.
const BESIDE_OWN_FIELDS: [&str; 2] = ["custom_data", "references"];

struct StoredProperty {
    name: String,
    variant_type: VariantType,
    /// The classes that an object may be, separated by commas.
    classes: String,
}

fn stored(object: &Gd<Object>, has_own_fields: bool) -> Vec<StoredProperty> {
    let describe = |info: VarDictionary| {
        let (name, usage) = (field::<GString>(&info, "name").to_string(), field::<i64>(&info, "usage") as u64);
        let is_added = usage & PropertyUsageFlags::SCRIPT_VARIABLE.ord() != 0
            || name.starts_with(METADATA)
            || RESOURCE_PROPERTIES.iter().chain(&BESIDE_OWN_FIELDS).any(|known| *known == name);
        // The Godot editor records a custom type as a script in the metadata.
        let is_code = name == "script" || name == "metadata/_custom_type_script";
        let is_saved = usage & PropertyUsageFlags::STORAGE.ord() != 0 && !is_code && (is_added || !has_own_fields);
        let is_resource = field::<i32>(&info, "hint") == PropertyHint::RESOURCE_TYPE.ord();
        let classes = field::<GString>(&info, if is_resource { "hint_string" } else { "class_name" }).to_string();
        let variant_type = VariantType::try_from_ord(field(&info, "type"))?;
        is_saved.then_some(StoredProperty { name, variant_type, classes })
    };
    object.get_property_list().iter_shared().filter_map(describe).collect()
}

/// The fields that the format itself gives a record of this object's class.
pub(super) fn own_names(object: &Gd<Object>) -> Vec<&'static str> {
    let classes = document::OWN_FIELDS.iter().chain(&engine_records::OWN_FIELDS);
    classes.filter(|(class, _)| object.is_class(*class)).flat_map(|(_, names)| names.concat()).collect()
}

pub(super) fn carried(object: &Gd<Object>) -> VarDictionary {
    if !object.has_meta(CARRIED) {
        return VarDictionary::new();
    }
    let table = object.get_meta(CARRIED).try_to::<AnyDictionary>().ok();
    table.and_then(|table| table.try_cast_var_dictionary().ok()).unwrap_or_default()
}

impl Encoder {
    pub(super) fn stored_fields(&mut self, object: &Gd<Object>, has_own_fields: bool) -> Result<Fields, String> {
        self.fields_except(object, has_own_fields, &[])
    }

    pub(super) fn fields_except(
        &mut self,
        object: &Gd<Object>,
        has_own_fields: bool,
        skipped: &[&str],
    ) -> Result<Fields, String> {
        if object.clone().try_cast().is_ok_and(|entity| !extras::has_resource_properties(&entity)) {
            return Ok(Fields::new());
        }
        let (mut fields, carried, mut seen) = (Fields::new(), carried(object), HashSet::new());
        let mut all = stored(object, has_own_fields);
        all.retain(|property| !skipped.contains(&property.name.as_str()));
        // Metadata goes last, which is the order in which the properties are read.
        all.sort_by_cached_key(|it| it.name.strip_prefix(METADATA).map(str::to_owned));
        if has_own_fields && !object.is_class("Resource") && (script::script_of(object).is_some() || !all.is_empty()) {
            return Err("a brush, a patch or a connection cannot be saved with a script or metadata".to_owned());
        }
        for StoredProperty { name, .. } in all {
            let value = object.get(&name);
            let is_unset = RESOURCE_PROPERTIES.contains(&name.as_str()) && !value.booleanize();
            if is_unset || name.strip_prefix(METADATA) == Some(CARRIED) || !seen.insert(name.clone()) {
                continue;
            }
            if name.starts_with('$') || own_names(object).contains(&name.as_str()) {
                return Err(format!("the format has a use of its own for the name {}", Message::quote(&name)));
            }
            fields.push(match carried.get(name.as_str()).as_ref().and_then(object_of) {
                Some(unknown) => self.with_carried(&name, &value, unknown)?,
                None => self.field(&name, &value)?,
            });
        }
        Ok(fields)
    }

    /// Encodes a property that has unknown data. What the game has set since is added to that data, or replaces it.
    fn with_carried(
        &mut self,
        name: &str,
        value: &Variant,
        unknown: Gd<HammeriteUnknownData>,
    ) -> Result<(String, Node), String> {
        let (items, types) = (unknown.bind().items(), unknown.bind().item_types.clone());
        let Some(items) = items.filter(|items| items.get_type() == value.get_type()) else {
            return self.field(name, &if value.booleanize() { value.clone() } else { unknown.to_variant() });
        };
        let (all, mut now) = (convert::contents(&items), convert::contents(value));
        if usable(&all, &ItemType::all_of(value)) == now {
            return self.field(name, &unknown.to_variant());
        }
        now.extend(all.chunks(types.len()).filter(|row| row.iter().any(is_unknown)).flatten().cloned());
        Ok((name.to_owned(), self.collection(&types, now)?))
    }
}

fn is_unknown(value: &Variant) -> bool {
    object_of::<HammeriteUnknownData>(value).is_some()
}

/// Returns a collection's contents without the entries that are unknown data.
fn usable(contents: &[Variant], types: &[ItemType]) -> Vec<Variant> {
    contents.chunks(types.len()).filter(|row| !row.iter().any(is_unknown)).flatten().cloned().collect()
}

impl StoredProperty {
    /// Returns the classes that the property takes, alone or in a typed collection, separated by commas.
    fn declared(&self, object: &Gd<Object>) -> String {
        let is_collection = matches!(self.variant_type, VariantType::ARRAY | VariantType::DICTIONARY);
        let present = is_collection.then(|| object.get(&self.name)).filter(|it| it.get_type() == self.variant_type);
        let Some(present) = present else { return self.classes.clone() };
        let names: Vec<String> = ItemType::all_of(&present).iter().filter_map(ItemType::class_name).collect();
        names.join(",")
    }

    /// Converts `value` to this property's type. `present` gives the current value, which shows a collection's item
    /// type.
    fn convert(&self, value: &Variant, present: impl Fn() -> Variant) -> Result<Variant, String> {
        let wanted = || match self.classes.as_str() {
            classes if self.variant_type == VariantType::OBJECT && !classes.is_empty() => classes.to_owned(),
            _ => godot::global::type_string(self.variant_type.ord().into()).to_string(),
        };
        // Some of the engine's hidden properties are declared as one type and hold another.
        let as_current_type = || (!value.is_nil() && present().get_type() == value.get_type()).then(|| value.clone());
        let value =
            conform(value, self.variant_type).or_else(as_current_type).ok_or_else(|| mismatch(&wanted(), value))?;
        if let Some(object) = object_of::<Object>(&value).filter(|_| self.variant_type == VariantType::OBJECT) {
            return if self.classes.split(',').any(|class| script::is_a(&object, class.trim())) {
                Ok(value)
            } else {
                Err(mismatch(&wanted(), &value))
            };
        }
        let is_collection = matches!(self.variant_type, VariantType::ARRAY | VariantType::DICTIONARY);
        let present = is_collection.then(&present).filter(|present| present.get_type() == self.variant_type);
        match present.map(|present| ItemType::all_of(&present)) {
            Some(types) if types.iter().any(|it| *it != ItemType::default()) && types != ItemType::all_of(&value) => {
                let typed = collections::empty(&types);
                collections::fill(&typed, &types, convert::contents(&value)).map(|()| typed)
            }
            _ => Ok(value),
        }
    }
}

impl Decoder<'_> {
    /// Sets the stored properties. `own` lists the format's own fields for this class, which have been read already.
    pub(super) fn fill_stored(
        &mut self,
        object: &Gd<Object>,
        class: &str,
        node: &Node,
        own: Option<&[&str]>,
    ) -> Result<(), String> {
        let is_left =
            |(key, _): &&(String, Node)| !key.starts_with('$') && !own.is_some_and(|own| own.contains(&key.as_str()));
        let mut left: BTreeMap<&str, &Node> =
            node.as_table()?.iter().filter(is_left).map(|(k, v)| (k.as_str(), v)).collect();
        if left.contains_key("script") {
            return Err(format!("{class}: a data file may not set \"script\""));
        }
        // Properties are set in the class's own order. The pass repeats, because setting one property may add others.
        while !left.is_empty() {
            let count = left.len();
            for property in stored(object, own.is_some()).iter().filter(|property| !property.name.starts_with(METADATA))
            {
                if let Some(node) = left.remove(property.name.as_str()) {
                    self.declared = if self.access.is_trusted { String::new() } else { property.declared(object) };
                    let value = self.field(&property.name, node)?;
                    self.declared.clear();
                    self.set(object.clone(), property, value, node.get(REFERENCE).is_some())
                        .map_err(|error| within(&format!("{class}.{}", property.name), error))?;
                }
            }
            if left.len() == count {
                break;
            }
        }
        for (key, node) in left {
            let is_name = |name: &&str| {
                GString::from(*name).is_valid_identifier() && ![CARRIED, "_custom_type_script"].contains(name)
            };
            if let Some(name) = key.strip_prefix(METADATA).filter(is_name) {
                let value = self.field(key, node)?;
                self.links.push((object.to_variant(), Some(key.into())));
                object.clone().set_meta(name, &value);
            } else {
                self.warnings.add(
                    self.path,
                    0,
                    format!("{class} does not save {}, so that is dropped", Message::quote(key)),
                );
            }
        }
        Ok(())
    }

    fn set(
        &mut self,
        mut object: Gd<Object>,
        property: &StoredProperty,
        value: Variant,
        is_shared: bool,
    ) -> Result<(), String> {
        let name = StringName::from(&property.name);
        if value.get_type() == VariantType::OBJECT {
            self.links.push((object.to_variant(), Some(name.clone())));
        }
        let (converted, unknown) =
            (property.convert(&value, || object.get(&name)), object_of::<HammeriteUnknownData>(&value));
        if is_shared && converted.as_ref().ok().map(collections::identity) != Some(collections::identity(&value)) {
            self.copies +=
                collections::size(&unknown.as_ref().and_then(|it| it.bind().items()).unwrap_or(value.clone()));
            limits::check(self.copies, limits::COPIES, "items copied from shared collections")?;
        }
        let Some(unknown) = unknown.filter(|_| converted.is_err()) else {
            return converted.map(|value| self.assign(object, &name, value));
        };
        let items = unknown.bind().items();
        if items.as_ref().map_or(VariantType::OBJECT, Variant::get_type) != property.variant_type {
            return converted.map(drop);
        }
        let mut table = carried(&object);
        table.set(property.name.as_str(), &value);
        object.set_meta(CARRIED, &table.to_variant());
        self.links.push((table.to_variant(), None));
        let mut usable_part = Variant::nil();
        if let Some(items) = items {
            let untyped = ItemType::all_of(&items);
            usable_part = collections::empty(&untyped);
            collections::fill(&usable_part, &untyped, usable(&convert::contents(&items), &untyped))?;
        }
        property.convert(&usable_part, || object.get(&name)).map(|value| self.assign(object, &name, value))
    }

    fn assign(&mut self, mut object: Gd<Object>, name: &StringName, value: Variant) {
        object.set(name, &value);
        // The value may be a typed copy of the collection that was read.
        self.links.extend(collections::identity(&value).map(|_| (value, None)));
    }
}
