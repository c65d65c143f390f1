//! All the properties of a type or a component, gathered from its script.

use std::sync::Arc;

use godot::classes::Script;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::entity_type::Edit;
use super::property::Measure;
use super::{HammeriteEntityType, Property};
use crate::entity::Maker;
use crate::script::{self, field};

#[derive(Default)]
pub struct Schema {
    /// An entity's begin with `origin`.
    pub properties: Vec<Property>,
}

impl Schema {
    pub fn get(&self, key: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.key.eq_ignore_ascii_case(key))
    }

    fn get_mut(&mut self, key: &str) -> Option<&mut Property> {
        self.properties.iter_mut().find(|property| property.key.eq_ignore_ascii_case(key))
    }

    fn of_entity() -> Self {
        Self { properties: Property::origin().into_iter().collect() }
    }

    /// Adds the script's exported variables, with the values that a fresh `sample` of it has. An
    /// exported game keeps no other record of defaults; the Godot editor gives no sample.
    pub fn add_exports(&mut self, script: &Gd<Script>, sample: Option<&Gd<Node>>) {
        let wanted = PropertyUsageFlags::SCRIPT_VARIABLE.ord() | PropertyUsageFlags::EDITOR.ord();
        // Each script's list repeats those of the scripts that it extends.
        let mut seen = std::collections::HashSet::new();
        for info in script::lineage(script)
            .iter()
            .flat_map(|script| script.get_script_property_list().iter_shared().collect::<Vec<_>>())
        {
            let is_exported = field::<i64>(&info, "usage") as u64 & wanted == wanted;
            let is_new = is_exported && seen.insert(field::<GString>(&info, "name"));
            let Some(mut property) = is_new.then(|| Property::of_variable(&info)).flatten() else { continue };
            let default = match sample.and_then(crate::convert::alive) {
                Some(sample) => sample.get(&property.name),
                None => script.clone().get_property_default_value(&property.name),
            };
            let zero = || godot::global::type_convert(&"".to_variant(), property.variant_type.ord().into());
            // A script may mean INF, though no key can say it.
            let fits = property.is_resource() || default.get_type() == property.variant_type;
            property.default = if fits { default } else { property.coerce(&default).unwrap_or_else(zero) };
            match self.get_mut(&property.key) {
                Some(origin) if origin.key == "origin" && property.variant_type == VariantType::VECTOR3 => {
                    origin.variable = property.variable;
                }
                None if !property.key.eq_ignore_ascii_case("classname") => self.properties.push(property),
                _ => {}
            }
        }
    }

    fn apply(&mut self, edit: &Edit) -> Result<(), String> {
        let missing = |key: &str| format!("it has no property \"{key}\"");
        // A base script's edit may name a variable that has since been given another key.
        let place = |key: &str| {
            let by_key = self.properties.iter().position(|property| property.key.eq_ignore_ascii_case(key));
            by_key.or_else(|| self.properties.iter().position(|p| p.variable.as_ref().is_some_and(|v| *v == key)))
        };
        match edit {
            Edit::Add(added) => match self.get_mut(&added.key) {
                Some(held) if held.key == "origin" => return Err("\"origin\" is built in".to_owned()),
                Some(held) => *held = Property { variable: held.variable.take(), ..added.clone() },
                None => self.properties.push(added.clone()),
            },
            Edit::Rekey { key, variable } => {
                let place = place(variable).filter(|&place| place > 0).ok_or_else(|| missing(variable))?;
                let is_taken = self.get(key).is_some_and(|held| !std::ptr::eq(held, &self.properties[place]));
                if is_taken || key.is_empty() || key.eq_ignore_ascii_case("classname") {
                    return Err(format!("\"{variable}\" cannot have the key \"{key}\""));
                }
                let property = &mut self.properties[place];
                if property.variable.is_none() {
                    return Err(format!("\"{variable}\" is no variable of its script"));
                }
                (property.key, property.name) = (key.clone(), key.into());
                if property.measure == Measure::None {
                    property.measure = Measure::of_key(key);
                }
            }
            Edit::Measure(key, measure) => {
                let place = place(key).ok_or_else(|| missing(key))?;
                self.properties[place].measure = *measure;
            }
            Edit::Help(key, help) => {
                let place = place(key).ok_or_else(|| missing(key))?;
                self.properties[place].help.clone_from(help);
            }
            Edit::Placeholder(key, value) => {
                let place = place(key).ok_or_else(|| missing(key))?;
                self.properties[place].placeholder = self.properties[place].coerce(value);
            }
            Edit::Default(key, value) => {
                let place = place(key).ok_or_else(|| missing(key))?;
                let property = &mut self.properties[place];
                property.default = property.coerce(value).ok_or_else(|| format!("\"{key}\" cannot be {value}"))?;
                property.placeholder = None;
            }
        }
        Ok(())
    }
}

/// For no type, that of an entity whose classname nothing defines.
pub fn schema_of(kind: Option<&Gd<HammeriteEntityType>>) -> Arc<Schema> {
    let Some(mut kind) = kind.cloned() else { return Arc::new(Schema::of_entity()) };
    if let Some(schema) = &kind.bind().schema {
        return schema.clone();
    }
    // Stands in if the sample's own `_init` asks for it.
    kind.bind_mut().schema = Some(Arc::new(Schema::of_entity()));
    let (maker, edits, tags) = (Maker::of(&kind.bind()), kind.bind().edits.clone(), kind.bind().components.clone());
    let mut schema = Schema::of_entity();
    maker.with_sample(|script, sample| schema.add_exports(script, sample));
    for component in tags.iter().filter_map(|tag| super::component(tag)) {
        let new: Vec<_> = component.schema.properties.iter().filter(|own| schema.get(&own.key).is_none()).collect();
        schema.properties.extend(new.into_iter().map(|own| Property { variable: None, ..own.clone() }));
    }
    for edit in &edits {
        if let Err(error) = schema.apply(edit) {
            godot_error!("Hammerite: the entity type {}: {error}", kind.bind().classname);
        }
    }
    let schema = Arc::new(schema);
    kind.bind_mut().schema = Some(schema.clone());
    schema
}
