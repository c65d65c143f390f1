//! All the properties of a type or a component, gathered from its script.

use std::sync::Arc;

use godot::classes::Script;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::exported::{Exported, has_usage, is_exported, variables};
use super::key_edit::Edit;
use super::property::KeyMark;
use super::{HammeriteEntityType, NodeFactory, Property};
use crate::engine::convert;
use crate::engine::script::field;

#[derive(Default)]
pub struct Schema {
    /// For an entity, the first property is `origin`.
    pub properties: Vec<Property>,
    /// Every exported variable, whether or not a key can hold its type.
    pub exported: Arc<[Exported]>,
    /// The script's other variables.
    pub unexported: Vec<StringName>,
}

impl Schema {
    /// Returns the keys whose default is a placeholder, each with its text. An editor writes them into a new entity, so that
    /// the values which it shows are those that count.
    pub fn placeholders(&self, space: hammerite_world::Space) -> Vec<(String, String)> {
        let shown = self.properties.iter().filter(|property| property.placeholder.as_ref() == Some(&property.default));
        shown.map(|property| (property.key.clone(), property.to_text(&property.default, space))).collect()
    }

    pub fn get(&self, key: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.key.eq_ignore_ascii_case(key))
    }

    fn get_mut(&mut self, key: &str) -> Option<&mut Property> {
        self.properties.iter_mut().find(|property| property.key.eq_ignore_ascii_case(key))
    }

    fn of_entity() -> Self {
        Self { properties: Property::origin().into_iter().collect(), ..Self::default() }
    }

    /// Adds the script's exported variables, with the values that a fresh `sample` of it has. An
    /// exported game keeps no other record of defaults; the Godot editor gives no sample.
    pub fn add_exports(&mut self, script: &Gd<Script>, sample: Option<&Gd<Node>>) {
        let (exported, others): (Vec<_>, Vec<_>) = variables(script).into_iter().partition(is_exported);
        self.exported = exported.iter().map(Exported::new).collect();
        self.unexported = others.iter().map(|info| field(info, "name")).collect();
        for info in exported.iter().filter(|info| has_usage(info, PropertyUsageFlags::EDITOR)) {
            let Some(mut property) = Property::of_variable(info) else { continue };
            let default = match sample.and_then(convert::alive) {
                Some(sample) => sample.get(&property.name),
                None => script.clone().get_property_default_value(&property.name),
            };
            let zero = || godot::global::type_convert(&"".to_variant(), property.variant_type.ord().into());
            // A default may be INF on purpose, although no key's text can be.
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
        let index_of = |key: &str| {
            let by_key = self.properties.iter().position(|property| property.key.eq_ignore_ascii_case(key));
            by_key.or_else(|| self.properties.iter().position(|p| p.variable.as_ref().is_some_and(|v| *v == key)))
        };
        match edit {
            Edit::Add(added) => match self.get_mut(&added.key) {
                Some(existing) if existing.key == "origin" => return Err("\"origin\" is built in".to_owned()),
                Some(existing) => *existing = Property { variable: existing.variable.take(), ..Property::clone(added) },
                None => self.properties.push(Property::clone(added)),
            },
            Edit::Rekey { key, variable } => {
                let index = index_of(variable).filter(|&index| index > 0).ok_or_else(|| missing(variable))?;
                let is_taken = self.get(key).is_some_and(|existing| !std::ptr::eq(existing, &self.properties[index]));
                if is_taken || key.is_empty() || key.eq_ignore_ascii_case("classname") {
                    return Err(format!("\"{variable}\" cannot have the key \"{key}\""));
                }
                let property = &mut self.properties[index];
                if property.variable.is_none() {
                    return Err(format!("\"{variable}\" is no variable of its script"));
                }
                (property.key, property.name) = (key.clone(), key.into());
                if property.mark == KeyMark::None {
                    property.mark = KeyMark::of_key(key);
                }
            }
            Edit::Mark(key, mark) => {
                let index = index_of(key).ok_or_else(|| missing(key))?;
                self.properties[index].mark = *mark;
            }
            Edit::Help(key, help) => {
                let index = index_of(key).ok_or_else(|| missing(key))?;
                self.properties[index].help.clone_from(help);
            }
            Edit::Placeholder(key, value) => {
                let index = index_of(key).ok_or_else(|| missing(key))?;
                self.properties[index].placeholder = self.properties[index].coerce(value);
            }
            Edit::Default(key, value) => {
                let index = index_of(key).ok_or_else(|| missing(key))?;
                let property = &mut self.properties[index];
                property.default = property.coerce(value).ok_or_else(|| format!("\"{key}\" cannot be {value}"))?;
                property.placeholder = None;
            }
        }
        Ok(())
    }
}

/// Returns the type's schema. With no type, it returns the schema of an entity whose classname nothing defines.
pub fn schema_of(entity_type: Option<&Gd<HammeriteEntityType>>) -> Arc<Schema> {
    let Some(mut entity_type) = entity_type.cloned() else { return Arc::new(Schema::of_entity()) };
    if let Some(schema) = &entity_type.bind().schema {
        return schema.clone();
    }
    // This temporary schema stops a recursion if the sample's own `_init` asks for the schema.
    entity_type.bind_mut().schema = Some(Arc::new(Schema::of_entity()));
    let (factory, edits, tags) =
        (NodeFactory::of(&entity_type.bind()), entity_type.bind().edits.clone(), entity_type.bind().components.clone());
    let mut schema = Schema::of_entity();
    factory.with_sample(|script, sample| schema.add_exports(script, sample));
    if !entity_type.bind().exports_are_keys {
        schema.properties = Schema::of_entity().properties;
    }
    for component in tags.iter().filter_map(|tag| super::component(tag)) {
        let new: Vec<_> = component.schema.properties.iter().filter(|own| schema.get(&own.key).is_none()).collect();
        schema.properties.extend(new.into_iter().map(|own| Property { variable: None, ..own.clone() }));
    }
    for edit in &edits {
        if let Err(error) = schema.apply(edit) {
            godot_error!("Hammerite: the entity type {}: {error}", entity_type.bind().classname);
        }
    }
    let schema = Arc::new(schema);
    entity_type.bind_mut().schema = Some(schema.clone());
    schema
}
